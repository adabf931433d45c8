//! Records that are one value each wait in a census, in case they are a list.

use regpat_core::Template;
use regpat_lists::Census;

use crate::mine::miner::Miner;
use crate::mine::tally::Tally;
use crate::outcome::wording::has_failure;
use crate::record::entry::Entry;
use crate::set::TemplateSet;
use crate::set::labeler::Labelled;
use crate::vocabulary::words::ZONES;
use crate::vocabulary::{Meaning, Role, is_foreign_calendar};

pub(crate) fn census() -> Census {
    Census::new(|word| {
        Meaning::of(word).is(Role::Calendar)
            || ZONES.split(' ').any(|zone| zone.as_bytes() == word)
            || String::from_utf8_lossy(word).chars().count() > 2 && is_foreign_calendar(word)
    })
}

impl Miner {
    /// Says whether the census, which is open, has taken `record` for a value.
    #[inline]
    pub(super) fn add_cell(&mut self, record: &Entry) -> bool {
        let is_value = match &*record.covered {
            text if regpat_core::is_blank(text) => true,
            // A failure keeps a row of its own, so that its format can know it.
            text if record.line_count() == 1 && !has_failure(text) => self.cells.add(text),
            text => {
                self.cells.add_prose(text);
                false
            }
        };
        if !self.cells.is_open() {
            self.release_cells();
        }
        is_value
    }

    /// Mines the values that have waited as the lines of a log.
    pub(super) fn release_cells(&mut self) {
        for (value, count) in self.cells.release() {
            let (row, _, outcome) = self.reader.shapes.read(&value, b"", |_, _, _| ());
            let mut tally = Tally::default();
            tally.add(&value, outcome);
            let Tally { count: records, outcomes, .. } = &mut tally;
            let counts = outcomes.failures.values_mut().chain(outcomes.states.values_mut());
            counts.chain([records]).for_each(|n| *n *= count);
            row.item.merge(tally);
        }
    }

    /// If the records are a list, its formats beside the known ones. They replace the shapes.
    pub(super) fn formats(&mut self) -> Vec<(Template, Tally)> {
        let is_list = match &self.known {
            Some(known) => known.set.is_list(),
            None => self.cells.is_list() && !self.cells.is_few_words(),
        };
        let formats = is_list.then(|| self.cells.formats()).flatten();
        if formats.is_some() {
            self.reader.shapes.drain();
        } else {
            self.release_cells();
        }
        let with_tally = |mut format: Template| {
            // Without slots it is a line like any other.
            format.is_mined = format.slots.is_empty();
            let (count, example) = (format.count, format.example.clone());
            (format, Tally { count, example, ..Tally::default() })
        };
        let formats = formats.unwrap_or_else(|| Vec::from_iter(self.cells.leftovers()));
        let mut formats: Vec<_> = formats.into_iter().map(with_tally).collect();
        self.count_failures(&mut formats);
        formats
    }

    /// Counts each cell that tells of a failure among the outcomes of its format.
    fn count_failures(&self, formats: &mut [(Template, Tally)]) {
        let set = TemplateSet::of_templates(formats.iter().map(|(one, _)| one.clone()).collect());
        let mut labeler = set.labeler(&self.reader.reading);
        for (cell, count) in self.cells.prose() {
            if let Some(Labelled { fits: Some(at), outcome, .. }) =
                labeler.read(&Entry::of_line(cell))
                && let Some(failure) = outcome.failure()
            {
                *formats[at].1.outcomes.failures.entry(failure.into()).or_default() += count;
            }
        }
    }
}
