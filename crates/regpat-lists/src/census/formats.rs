//! What a census shows: whether its lines are a list, and their formats.

use std::cmp::Reverse;

use foldhash::HashMap;
use regpat_core::Template;

use crate::census::CellCensus;
use crate::fit::Fitter;
use crate::group::{formats, one_format};
use crate::part::{Part, distinct};
use crate::position::{DIGIT, Position};
use crate::row::{Likeness, Row};
use crate::tuning::{FEW, PROSE_SHARE};

impl CellCensus {
    /// One format for the values that were not [released](Self::release), if there are any.
    pub fn leftovers(&self) -> Option<Template> {
        let cells = self.cells();
        let mut format = one_format(&cells.parts(), &[], self.fitter())?;
        cells.rows.iter().for_each(|row| count_in(&mut format, row));
        Some(format)
    }

    /// Whether the lines are values, and not all the same. A few may be prose, as a title is.
    pub fn is_list(&self) -> bool {
        let Some(prose) = &self.prose else { return false };
        let [values, prose] = [&self.values, prose]
            .map(|rows| rows.values().map(|row| row.count).sum::<u64>() as f64);
        (self.values.len() > 1 || self.likeness > Likeness::Bytes)
            && prose <= PROSE_SHARE * (values + prose)
    }

    /// Whether the values are so few words that each deserves a template of its own.
    pub fn is_few_words(&self) -> bool {
        self.values.len() as u64 <= FEW && {
            let cells = self.cells();
            distinct(&cells.parts()) <= FEW
                && cells.parts().iter().all(|part| part.groups() & DIGIT == 0)
        }
    }

    /// The formats with their counts and examples, the commonest first. Each line fits one, and is
    /// counted under the first in the order of their [`looseness`](Template::looseness).
    ///
    /// None if the census is closed, or the lines have too little in common.
    pub fn formats(&self) -> Option<Vec<Template>> {
        let cells = self.is_open().then(|| self.cells())?;
        let (mut formats, places) = formats(&cells.rows, &cells.parts(), self.fitter())?;
        cells.rows.iter().zip(places).for_each(|(row, at)| count_in(&mut formats[at], row));
        formats.retain(|format| format.count > 0);
        formats.sort_by_key(|format| Reverse(format.count));
        Some(formats)
    }

    /// One format for all lines, which may miss up to `tolerated` lines of the rarest formats. With it
    /// comes the format that also leaves out the odd lines, if that is a different one.
    ///
    /// With `literal`, digits that never varied are constants.
    pub fn format(
        &self,
        mut tolerated: u64,
        literal: bool,
    ) -> Option<(Template, Option<Template>)> {
        let (cells, fitter) = (self.cells(), Fitter { literal, ..self.fitter() });
        let parts = cells.parts();
        let (mut formats, places) = formats(&cells.rows, &parts, self.fitter()).unwrap_or_default();
        parts.iter().zip(&places).for_each(|(part, &at)| formats[at].count += part.count);
        let mut rarest: Vec<_> = (0..formats.len()).collect();
        rarest.sort_by_key(|&at| formats[at].count);
        rarest.pop();
        let mut is_missed = vec![false; formats.len()];
        for at in rarest {
            let Some(left) = tolerated.checked_sub(formats[at].count) else { break };
            (tolerated, is_missed[at]) = (left, true);
        }
        let total = formats.iter().map(|format| format.count).sum();
        let missed: Vec<_> = places.iter().map(|&at| is_missed[at]).collect();
        let odd: Vec<_> =
            places.iter().map(|&at| is_missed[at] || formats[at].is_odd(total)).collect();
        let format = one_format(&parts, &missed, fitter)?;
        let usual = (odd != missed).then(|| one_format(&parts, &odd, fitter)).flatten();
        let usual = usual.filter(|usual| *usual != format);
        Some((format, usual))
    }

    fn fitter(&self) -> Fitter {
        Fitter::new(self.is_calendar)
    }

    fn cells(&self) -> Cells<'_> {
        let mut rows: Vec<_> =
            self.prose.iter().chain([&self.values]).flat_map(HashMap::values).collect();
        rows.sort_unstable();
        Cells { positions: rows.iter().map(|row| row.positions()).collect(), rows }
    }
}

/// The rows in one order, each with its positions.
struct Cells<'c> {
    rows: Vec<&'c Row>,
    positions: Vec<Vec<Position>>,
}

impl Cells<'_> {
    fn parts(&self) -> Vec<Part<'_>> {
        self.positions
            .iter()
            .zip(&self.rows)
            .map(|(text, row)| Part::whole(text, row.count))
            .collect()
    }
}

/// Counts `row` under `format`. The rows come sorted, so the example does not depend on the input's order.
fn count_in(format: &mut Template, row: &Row) {
    if format.count == 0 {
        format.example = row.example.to_vec();
    }
    format.count += row.count;
}
