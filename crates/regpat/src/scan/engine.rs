//! Finds the rows of one block.

use regpat_core::{Pattern, lines};
use regpat_io::{Block, Error, Input, Kind, Record};
use regpat_templates::{Mined, TemplateSet};

use super::case::Case;
use super::options::MatchOptions;
use super::row::{Label, Row};

/// What records are matched against.
#[derive(Debug)]
pub(super) enum Rule<'m> {
    Pattern(Pattern),
    Templates(Vec<Pattern>),
    /// The templates that these very records gave.
    Mined(&'m Mined),
}

/// A [`Rule`], prepared for one kind of input.
#[derive(Debug)]
pub(super) struct Engine<'m> {
    finder: Finder<'m>,
    labels: Vec<Label>,
    case: Case,
    invert: bool,
}

#[derive(Debug)]
enum Finder<'m> {
    /// The only label's own matcher.
    Matcher,
    Set(TemplateSet),
    Mined(&'m Mined),
}

impl<'m> Engine<'m> {
    pub(super) fn new(rule: &Rule<'m>, kind: Kind, options: &MatchOptions) -> Self {
        let patterns: Vec<&Pattern> = match rule {
            Rule::Pattern(pattern) => vec![pattern],
            Rule::Templates(patterns) => patterns.iter().collect(),
            Rule::Mined(mined) => mined.templates().iter().map(|t| &t.pattern).collect(),
        };
        let folded_if = |is_folded| if is_folded { Case::Folded } else { Case::Kept };
        // Sequences are read in upper case already.
        let case = folded_if(options.ignore_case && !kind.is_sequences());
        let pattern_case = folded_if(options.ignore_case || kind.is_sequences());
        let seen: Vec<_> =
            patterns.iter().map(|pattern| pattern_case.of_pattern(pattern)).collect();
        let label = |(pattern, seen)| Label::new(pattern, seen, case, options.format);
        let labels = patterns.into_iter().zip(&seen).map(label).collect();
        let finder = match rule {
            Rule::Pattern(_) => Finder::Matcher,
            Rule::Templates(_) => Finder::Set(TemplateSet::new(seen)),
            Rule::Mined(mined) => Finder::Mined(mined),
        };
        Self { finder, labels, case, invert: options.invert }
    }

    /// The number of records found.
    pub(super) fn count(&self, block: &Block) -> u64 {
        if matches!(self.finder, Finder::Matcher) && !self.invert {
            return self.labels[0].matcher.lines(&self.case.apply(block.text())).count() as u64;
        }
        self.visit(block, |_, _| ())
    }

    /// The rows, and the number of records found.
    pub(super) fn rows<'a>(
        &'a self,
        input: &'a Input,
        block: &'a Block,
    ) -> Result<(Vec<Row<'a>>, u64), Error> {
        let (mut rows, is_of_templates) = (Vec::new(), !matches!(self.finder, Finder::Matcher));
        let found = self
            .visit(block, |record, label| rows.push(Row { input, record, label, is_of_templates }));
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
        mut visit: impl FnMut(Record<'a>, Option<&'a Label>),
    ) -> u64 {
        let seen = self.case.apply(block.text());
        let records = || block.records().zip(lines(&seen));
        let mut found = 0;
        let mut row = |record, label: Option<usize>| {
            found += u64::from(label.is_some() != self.invert);
            visit(record, label.map(|index| &self.labels[index]));
        };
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
            Finder::Mined(mined) => {
                let mut labeler = mined.labeler();
                block.records().for_each(|record| row(record, labeler.label(record.text)));
            }
        }
        found
    }
}
