//! Finds the rows of one block.

use regpat_core::{Pattern, Template};
use regpat_io::{Block, Error, Input, Kind, Record};
use regpat_sequences::{Labeler, TolerantMatcher, TolerantOptions};
use regpat_templates::{Mined, Reading, TemplateSet};

use super::case::Case;
use super::entries::{Entries, Sets};
use super::options::MatchOptions;
use super::placement::{Placements, Placer};
use super::row::{Label, Row, Spans};
use super::search::Search;

/// What records are matched against.
#[derive(Debug)]
pub(super) enum Rule<'m> {
    Pattern(Pattern),
    Templates(Box<TemplateSet>),
    /// The templates that these very records gave.
    Mined(&'m Mined),
    Reads(Vec<Template>),
}

/// What a [`Rule`] needs beside itself for one kind of input.
#[derive(Debug)]
pub(super) struct Engine {
    finder: Finder,
    labels: Vec<Label>,
    invert: bool,
}

#[derive(Debug)]
enum Finder {
    Pattern(Search),
    Templates(Box<Sets>),
    /// With errors, on text in this case.
    Placer(Box<Placer>, Case),
}

/// One thread's work with an engine. It keeps what the rows of its last block borrow.
pub(super) struct Worker<'s> {
    job: Job<'s>,
    labels: &'s [Label],
    invert: bool,
}

enum Job<'s> {
    /// With the last block without its colour codes, if it had any.
    Search(&'s Search, Vec<u8>),
    /// With whether a record that has no template shows that the input has changed.
    Label(Box<Entries<'s>>, bool),
    Place(&'s Placer, Case, Placements),
}

impl Rule<'_> {
    pub(super) fn set(&self) -> Option<&TemplateSet> {
        match self {
            Self::Pattern(_) | Self::Reads(_) => None,
            Self::Templates(set) => Some(set),
            Self::Mined(mined) => Some(mined.set()),
        }
    }

    /// How lines are joined into records, if they are.
    pub(super) fn reading(&self, options: &MatchOptions) -> Option<Reading> {
        Some(self.set()?.labeler(&options.reading).reading().clone())
    }
}

impl Engine {
    pub(super) fn new(rule: &Rule, kind: Kind, options: &MatchOptions) -> Self {
        let folded_if = |is_folded| if is_folded { Case::Folded } else { Case::Kept };
        // Sequences are read in upper case already.
        let case = folded_if(options.ignore_case && !kind.is_sequences());
        let pattern_case = folded_if(options.ignore_case || kind.is_sequences());
        let labels = |templates: &[Template]| {
            templates
                .iter()
                .enumerate()
                .map(|(index, template)| Label::new(index, template, options.format))
                .collect()
        };
        let mut tolerant = TolerantOptions::default();
        (tolerant.errors, tolerant.both_strands) = (options.errors, options.both_strands);
        let (finder, labels) = match rule {
            Rule::Pattern(pattern) => {
                let seen = pattern_case.of_pattern(pattern);
                let finder = if tolerant == TolerantOptions::default() {
                    Finder::Pattern(Search::new(&seen, case))
                } else {
                    Finder::Placer(
                        Placer::Pattern(TolerantMatcher::new(&seen, tolerant)).into(),
                        case,
                    )
                };
                (finder, labels(&[Template::new(pattern.clone(), [])]))
            }
            Rule::Templates(set) => (
                Finder::Templates(Sets::new(set, pattern_case, case).into()),
                labels(set.templates()),
            ),
            Rule::Mined(mined) => (Finder::Templates(Box::default()), labels(mined.templates())),
            Rule::Reads(templates) => {
                let placer = Placer::Templates(Labeler::new(templates.clone()));
                (Finder::Placer(placer.into(), case), labels(templates))
            }
        };
        Self { finder, labels, invert: options.invert }
    }

    pub(super) fn worker<'s>(&'s self, rule: &'s Rule, options: &MatchOptions) -> Worker<'s> {
        let job = match (&self.finder, rule.set()) {
            (Finder::Pattern(search), _) => Job::Search(search, Vec::new()),
            (Finder::Placer(placer, case), _) => Job::Place(placer, *case, Placements::default()),
            (Finder::Templates(sets), set) => {
                let set = set.expect("only a rule with a set has this finder");
                Job::Label(
                    Entries::new(set, sets, &options.reading).into(),
                    matches!(rule, Rule::Mined(_)),
                )
            }
        };
        Worker { job, labels: &self.labels, invert: self.invert }
    }
}

impl Worker<'_> {
    /// The number of records found.
    pub(super) fn count(&mut self, block: &Block) -> u64 {
        match &mut self.job {
            Job::Search(search, _) => search.count(block, self.invert),
            Job::Label(entries, _) => entries.count(block, self.invert),
            Job::Place(placer, case, placements) => {
                placements.fill(Placer::clone(placer), block, &case.apply(block.text()));
                let is_found = |(index, record): &(usize, Record)| {
                    placer.finds(record, placements.get(*index, record.text).is_some(), self.invert)
                };
                block.records().enumerate().filter(is_found).count() as u64
            }
        }
    }

    /// The rows, and the number of records found.
    pub(super) fn rows<'a>(
        &'a mut self,
        input: &'a Input,
        block: &'a Block,
    ) -> Result<(Vec<Row<'a>>, u64), Error> {
        let Self { ref mut job, labels, invert } = *self;
        match job {
            Job::Search(search, plain) => {
                let (mut rows, label) = (Vec::new(), labels.first().filter(|_| !invert));
                let spans = if invert { Spans::Known(&[]) } else { Spans::Later(search) };
                search.visit(block, invert, plain, |record, text| {
                    rows.push(Row { label, text, spans, ..Row::bare(input, record) })
                });
                let found = rows.len() as u64;
                Ok((rows, found))
            }
            Job::Label(entries, is_mined) => {
                let (rows, found) = entries.rows(input, block, labels, invert);
                match rows.iter().find(|row| *is_mined && row.is_new() && !row.lacks_field) {
                    Some(unmined) => Err(input.changed_at(unmined.record.line)),
                    None => Ok((rows, found)),
                }
            }
            Job::Place(placer, case, placements) => {
                placements.fill(Placer::clone(placer), block, &case.apply(block.text()));
                let (mut rows, mut found, is_of_templates) =
                    (Vec::new(), 0, placer.is_of_templates());
                for (index, record) in block.records().enumerate() {
                    let (label, placement) = placements.get(index, record.text).unzip();
                    let is_found = placer.finds(&record, label.is_some(), invert);
                    found += u64::from(is_found);
                    if is_found || is_of_templates && !invert {
                        let (label, is_blank) =
                            (label.map(|index| &labels[index]), record.is_blank());
                        rows.push(Row {
                            label,
                            placement,
                            is_blank,
                            is_of_templates,
                            ..Row::bare(input, record)
                        });
                    }
                }
                Ok((rows, found))
            }
        }
    }
}
