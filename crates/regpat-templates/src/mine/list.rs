//! Records that are one value each wait in a census, in case they are a list.

use regpat_core::Template;
use regpat_lists::{CellCensus, is_prose};

use crate::mine::miner::{Miner, mine};
use crate::mine::summary::Summary;
use crate::outcome::counts;
use crate::outcome::wording::has_failure;
use crate::record::entry::Entry;
use crate::set::TemplateSet;
use crate::set::labeler::Labelled;
use crate::vocabulary::words::ZONES;
use crate::vocabulary::{Meaning, Role, is_foreign_calendar};

pub(crate) fn census() -> CellCensus {
    CellCensus::new(is_calendar)
}

fn is_calendar(word: &[u8]) -> bool {
    Meaning::of(word).is(Role::Calendar)
        || ZONES.split(' ').any(|zone| zone.as_bytes() == word)
        || String::from_utf8_lossy(word).chars().count() > 2 && is_foreign_calendar(word)
}

/// Whether `cell` is only a value. Any other has an outcome, as a line of a log does.
#[inline]
pub(crate) fn is_value(cell: &Entry) -> bool {
    let text = &cell.covered;
    cell.failure_lines.is_empty() && !has_failure(text) && !is_prose(text, is_calendar)
}

impl Miner {
    /// Offers `record` to the census, and says whether that took it for a value. If not, the caller mines it.
    #[inline]
    pub(super) fn add_cell(&mut self, record: &Entry) -> bool {
        let is_value = match &*record.covered {
            text if regpat_core::is_blank(text) => true,
            // A census keeps only the text, and would lose this failure.
            _ if !record.failure_lines.is_empty() => {
                self.cells.close();
                false
            }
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
            row.item.add(&value, outcome);
            row.item.count += count - 1;
            counts::add(&mut row.item.outcomes, outcome, count - 1);
        }
    }

    /// If the records are a list, its formats beside the known ones. They replace the shapes.
    pub(super) fn formats(&mut self) -> Vec<(Template, Summary)> {
        let is_list = match &self.known {
            Some(known) => known.set.is_list(),
            None => self.cells.is_list() && !self.cells.is_few_words(),
        };
        let formats = is_list.then(|| self.cells.formats()).flatten();
        let formats =
            formats.filter(|all| self.known.is_some() || all.iter().any(Template::is_format));
        if formats.is_some() {
            self.reader.shapes.drain();
        } else {
            self.release_cells();
        }
        let with_summary = |mut format: Template| {
            // A format without slots counts as mined if mining its line as a log gives the same pattern.
            let is_same = |line: &Template| line.pattern == format.pattern;
            format.is_mined =
                format.slots.is_empty() && mine([&format.example]).templates().iter().all(is_same);
            let (count, example) = (format.count, format.example.clone());
            (format, Summary { count, example, ..Summary::default() })
        };
        let formats = formats.unwrap_or_else(|| Vec::from_iter(self.cells.leftovers()));
        let mut formats: Vec<_> = formats.into_iter().map(with_summary).collect();
        self.count_outcomes(&mut formats);
        formats
    }

    /// Gives each format the outcomes of its cells that are more than values. A format without slots is
    /// a line like that of a log, and has that line's outcome.
    fn count_outcomes(&self, formats: &mut [(Template, Summary)]) {
        let set = TemplateSet::of_templates(formats.iter().map(|(one, _)| one.clone()).collect());
        let mut labeler = set.labeler(&self.reader.reading);
        let lines = set.templates().iter().filter(|one| one.slots.is_empty());
        let lines = lines.map(|one| (&one.example[..], one.count));
        let values = lines.filter(|(line, _)| is_value(&Entry::of_line(line)));
        for (cell, count) in self.cells.prose().chain(values) {
            if let Some(Labelled { fits: Some(at), outcome, .. }) =
                labeler.read(&Entry::of_line(cell))
            {
                counts::add(&mut formats[at].1.outcomes, outcome, count);
            }
        }
    }
}
