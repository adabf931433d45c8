//! Finds the rows of one block.

use regpat_core::{Pattern, Template, lines};
use regpat_io::{Block, Error, Input, Kind, Record};
use regpat_sequences::{Labeler, TolerantMatcher, TolerantOptions};
use regpat_templates::{Mined, TemplateSet};

use super::case::Case;
use super::options::MatchOptions;
use super::placement::{Placement, Placements, Placer};
use super::row::{Label, Row};

/// What records are matched against.
#[derive(Debug)]
pub(super) enum Rule<'m> {
    Pattern(Pattern),
    Templates(Vec<Pattern>),
    /// The templates that these very records gave.
    Mined(&'m Mined),
    Reads(Vec<Template>),
}

/// A [`Rule`], prepared for one kind of input.
#[derive(Debug)]
pub(super) struct Engine<'m> {
    finder: Finder<'m>,
    labels: Vec<Label>,
    case: Case,
    invert: bool,
    is_of_templates: bool,
}

#[derive(Debug)]
enum Finder<'m> {
    /// The only label's own matcher.
    Matcher,
    Set(TemplateSet),
    Placer(Box<Placer>),
    Mined(&'m Mined),
}

impl<'m> Engine<'m> {
    pub(super) fn new(rule: &Rule<'m>, kind: Kind, options: &MatchOptions) -> Self {
        let patterns: Vec<&Pattern> = match rule {
            Rule::Pattern(pattern) => vec![pattern],
            Rule::Templates(patterns) => patterns.iter().collect(),
            Rule::Mined(mined) => mined.templates().iter().map(|t| &t.pattern).collect(),
            Rule::Reads(templates) => templates.iter().map(|t| &t.pattern).collect(),
        };
        let folded_if = |is_folded| if is_folded { Case::Folded } else { Case::Kept };
        // Sequences are read in upper case already.
        let case = folded_if(options.ignore_case && !kind.is_sequences());
        let pattern_case = folded_if(options.ignore_case || kind.is_sequences());
        let seen: Vec<_> =
            patterns.iter().map(|pattern| pattern_case.of_pattern(pattern)).collect();
        let label = |(index, (pattern, seen))| {
            let text = match rule {
                Rule::Reads(templates) => options.format.of_template(&templates[index]),
                _ => options.format.of(pattern),
            };
            Label::new(pattern, seen, case, text)
        };
        let labels = patterns.into_iter().zip(&seen).enumerate().map(label).collect();
        let mut tolerant = TolerantOptions::default();
        (tolerant.errors, tolerant.both_strands) = (options.errors, options.both_strands);
        let finder = match rule {
            Rule::Pattern(_) if tolerant == TolerantOptions::default() => Finder::Matcher,
            Rule::Pattern(_) => {
                Finder::Placer(Placer::Pattern(TolerantMatcher::new(&seen[0], tolerant)).into())
            }
            Rule::Templates(_) => Finder::Set(TemplateSet::new(seen)),
            Rule::Mined(mined) => Finder::Mined(mined),
            Rule::Reads(templates) => {
                Finder::Placer(Placer::Templates(Labeler::new(templates.clone())).into())
            }
        };
        let is_of_templates = !matches!(rule, Rule::Pattern(_));
        Self { finder, labels, case, invert: options.invert, is_of_templates }
    }

    /// The number of records found.
    pub(super) fn count(&self, block: &Block) -> u64 {
        if matches!(self.finder, Finder::Matcher) && !self.invert {
            return self.labels[0].matcher.lines(&self.case.apply(block.text())).count() as u64;
        }
        self.visit(block, &mut Placements::default(), |_, _, _| ())
    }

    /// The rows, and the number of records found.
    pub(super) fn rows<'a>(
        &'a self,
        input: &'a Input,
        block: &'a Block,
        placements: &'a mut Placements,
    ) -> Result<(Vec<Row<'a>>, u64), Error> {
        let (mut rows, is_of_templates) = (Vec::new(), self.is_of_templates);
        let found = self.visit(block, placements, |record, label, placement| {
            rows.push(Row { input, record, label, placement, is_of_templates });
        });
        let is_new = |row: &&Row| row.label.is_none() && !row.record.is_blank();
        match rows.iter().find(is_new).filter(|_| matches!(self.finder, Finder::Mined(_))) {
            Some(unmined) => Err(input.changed_at(unmined.record.line)),
            None => Ok((rows, found)),
        }
    }

    /// Visits the records that get a row, and counts those found.
    fn visit<'a>(
        &'a self,
        block: &'a Block,
        placements: &'a mut Placements,
        mut visit: impl FnMut(Record<'a>, Option<&'a Label>, Option<Placement<'a>>),
    ) -> u64 {
        let seen = self.case.apply(block.text());
        let records = || block.records().zip(lines(&seen));
        let mut found = 0;
        let mut placed = |record, label: Option<usize>, placement| {
            found += u64::from(label.is_some() != self.invert);
            visit(record, label.map(|index| &self.labels[index]), placement);
        };
        let mut row = |record, label| placed(record, label, None);
        match &self.finder {
            Finder::Matcher if self.invert => {
                let matcher = &self.labels[0].matcher;
                let misses = records().filter(|(_, seen)| !matcher.is_match(seen));
                misses.for_each(|(record, _)| row(record, None));
            }
            Finder::Matcher => {
                let matches = block.records_at(self.labels[0].matcher.lines(&seen));
                matches.for_each(|record| row(record, Some(0)));
            }
            Finder::Set(set) => {
                for (record, seen) in records() {
                    let label = set.label(seen).filter(|_| !record.is_blank());
                    if !self.invert || label.is_none() && !record.is_blank() {
                        row(record, label);
                    }
                }
            }
            Finder::Placer(placer) => {
                placements.fill(Placer::clone(placer), block, &seen);
                for (index, record) in block.records().enumerate() {
                    let (label, placement) = placements.get(index, record.text).unzip();
                    let has_row = match (self.is_of_templates, self.invert) {
                        (true, false) => true,
                        (true, true) => label.is_none() && !record.is_blank(),
                        (false, invert) => label.is_some() != invert,
                    };
                    if has_row {
                        placed(record, label, placement);
                    }
                }
            }
            Finder::Mined(mined) => {
                let mut labeler = mined.labeler();
                block.records().for_each(|record| row(record, labeler.label(record.text)));
            }
        }
        found
    }
}
