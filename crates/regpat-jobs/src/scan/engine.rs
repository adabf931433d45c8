//! Finds the rows of one block.

use regpat_core::{Pattern, Template};
use regpat_io::{Block, Error, Input, Kind};
use regpat_sequences::{ReadLabeler, TolerantMatcher, TolerantOptions};
use regpat_templates::TemplateSet;

use super::case::Case;
use super::labelled::{BlockLabels, Selection};
use super::options::MatchOptions;
use super::row::{Label, Row, Spans};
use super::search::Search;
use super::text::{self, TextLabeler};
use super::tolerant::TolerantLabeler;

/// What records are matched against.
#[derive(Debug)]
pub(super) enum Rule<'m> {
    Pattern(Pattern),
    Text(Box<TemplateSet>),
    /// The templates of text that these very records gave.
    Mined(&'m TemplateSet),
    Reads(Vec<Template>),
}

/// What a [`Rule`] needs beside itself for one kind of input.
#[derive(Debug)]
pub(super) struct Engine {
    finder: Finder,
    pub(super) labels: Vec<Label>,
    selection: Selection,
}

#[derive(Debug)]
enum Finder {
    Exact(Search),
    Tolerant(TolerantLabeler),
    /// The rule's own set does it. If case is ignored, so does this one, on texts in this case.
    Text(Option<(Box<TemplateSet>, Case)>),
}

/// One thread's work with an engine. It keeps what the rows of its last block borrow.
pub(super) struct Worker<'s> {
    engine: &'s Engine,
    job: Job<'s>,
    labelled: BlockLabels,
    /// Whether a record that has no template shows that the input has changed.
    was_mined: bool,
}

enum Job<'s> {
    /// With the last block without its colour codes, if it had any.
    Exact(&'s Search, Vec<u8>),
    Tolerant(TolerantLabeler),
    Text(Box<TextLabeler<'s>>),
}

impl Rule<'_> {
    /// The rule for `set`, if its templates are of reads.
    pub(super) fn of_reads(set: &TemplateSet) -> Option<Self> {
        let are_reads = set.templates().iter().any(|template| template.reads.is_some());
        are_reads.then(|| Self::Reads(set.templates().to_vec()))
    }

    /// Its templates, if they are of text.
    pub(super) fn set(&self) -> Option<&TemplateSet> {
        match self {
            Self::Pattern(_) | Self::Reads(_) => None,
            Self::Text(set) => Some(set),
            Self::Mined(set) => Some(set),
        }
    }
}

impl Engine {
    pub(super) fn new(rule: &Rule, kind: Kind, options: &MatchOptions) -> Self {
        let folded_if = |is_folded| if is_folded { Case::Folded } else { Case::Kept };
        // Sequences are read in upper case already.
        let case = folded_if(options.ignore_case && !kind.is_sequences());
        let ignores_case = options.ignore_case || kind.is_sequences();
        let (finder, templates) = match rule {
            Rule::Pattern(pattern) => {
                let seen = folded_if(ignores_case).of_pattern(pattern);
                (
                    Finder::of_pattern(&seen, case, options),
                    &[Template::new(pattern.clone(), [])][..],
                )
            }
            Rule::Text(set) => (
                Finder::Text(ignores_case.then(|| (text::folded(set).into(), case))),
                set.templates(),
            ),
            Rule::Mined(set) => (Finder::Text(None), set.templates()),
            Rule::Reads(templates) => {
                let junk = templates.iter().position(|one| one.pattern.terminal_count() == 0);
                let labeler =
                    TolerantLabeler::Reads(ReadLabeler::new(templates.clone()).into(), junk);
                (Finder::Tolerant(labeler), &templates[..])
            }
        };
        let is_wanted = |template: &Template| options.ids.iter().any(|&id| template.has_id(id));
        let selection = Selection {
            is_of_templates: !matches!(rule, Rule::Pattern(_)),
            invert: options.invert,
            only: (!options.ids.is_empty()).then(|| templates.iter().map(is_wanted).collect()),
        };
        let label = |(index, template)| Label::new(index, template, options.format);
        Self { finder, labels: templates.iter().enumerate().map(label).collect(), selection }
    }

    pub(super) fn worker<'s>(&'s self, rule: &'s Rule, options: &MatchOptions) -> Worker<'s> {
        let was_mined = matches!(rule, Rule::Mined(_));
        let job = match &self.finder {
            Finder::Exact(search) => Job::Exact(search, Vec::new()),
            Finder::Tolerant(labeler) => Job::Tolerant(labeler.clone()),
            Finder::Text(folded) => {
                let set = rule.set().expect("only a rule with a set has this finder");
                let folded = folded.as_ref().map(|(set, case)| (&**set, *case));
                Job::Text(TextLabeler::new(set, folded, &options.reading, was_mined).into())
            }
        };
        Worker { engine: self, job, labelled: BlockLabels::default(), was_mined }
    }
}

impl Finder {
    fn of_pattern(seen: &Pattern, case: Case, options: &MatchOptions) -> Self {
        let mut tolerance = TolerantOptions::default();
        (tolerance.errors, tolerance.both_strands) = (options.errors, options.both_strands);
        if tolerance == TolerantOptions::default() {
            return Self::Exact(Search::new(seen, case));
        }
        Self::Tolerant(TolerantLabeler::Pattern(TolerantMatcher::new(seen, tolerance).into(), case))
    }
}

impl Worker<'_> {
    /// The number of records found.
    pub(super) fn count(&mut self, block: &Block) -> u64 {
        if let Job::Exact(search, _) = self.job {
            return search.count(block, self.engine.selection.invert);
        }
        self.label(block);
        self.labelled.count(&self.engine.selection)
    }

    pub(super) fn rows<'a>(
        &'a mut self,
        input: &'a Input,
        block: &'a Block,
    ) -> Result<Vec<Row<'a>>, Error> {
        self.label(block);
        let Engine { labels, selection, .. } = self.engine;
        let Job::Exact(search, plain) = &mut self.job else {
            let rows = self.labelled.rows(input, block, labels, selection);
            let unmined = rows.iter().find(|row| self.was_mined && row.is_new());
            return unmined.map(|row| input.changed_at(row.record.line)).map_or(Ok(rows), Err);
        };
        let (mut rows, label) = (Vec::new(), labels.first().filter(|_| !selection.invert));
        let spans = if selection.invert { Spans::Known(&[]) } else { Spans::Later(search) };
        search.visit(block, selection.invert, plain, |record, text| {
            rows.push(Row { label, text, spans, ..Row::bare(input, record) })
        });
        Ok(rows)
    }

    fn label(&mut self, block: &Block) {
        self.labelled.clear();
        match &mut self.job {
            // A search skips most lines unseen.
            Job::Exact(..) => {}
            Job::Tolerant(labeler) => labeler.label(block, &mut self.labelled),
            Job::Text(labeler) => labeler.label(block, &mut self.labelled),
        }
    }
}
