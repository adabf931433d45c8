//! Chooses the cells that share a format, and sets the odd ones apart.

use std::collections::BTreeMap;

use regpat_core::{Class, Form, Pattern, Run, Slot, SlotKind, Template};

use crate::fit::{Fitter, JOINER_SET};
use crate::part::{Part, count};
use crate::position::LETTER;
use crate::row::{Row, byte_groups, word_groups};
use crate::tuning::{
    FEW, MAX_CELL, MAX_FORMATS, MAX_PATTERNS, ODD_SHARE, ONE_LENGTH_SHARE, PROBES, REAL_SHARE,
    SLACK,
};

/// Some rows, by their indices.
type Group = Vec<usize>;
/// Writes a key by which cells are grouped.
type WriteKey = fn(&[u8], &mut Vec<u8>);

/// The formats of `rows`, which have these `cells`, and the index of each row's format. None if most rows
/// are odd, or their formats too many.
pub(crate) fn formats(
    rows: &[&Row],
    cells: &[Part],
    fitter: Fitter,
) -> Option<(Vec<Template>, Vec<usize>)> {
    let (total, places) = (count(cells) as f64, vec![0; rows.len()]);
    let mut grouping =
        Grouping { rows, cells, total, fitter, formats: Vec::new(), places, usual: Vec::new() };
    let (long, all): (Group, Group) = (0..rows.len()).partition(|&at| cells[at].text.is_empty());
    let kinds = grouping.split(&all, |at| kind(cells[at]));
    let odd: Group = kinds.into_iter().flat_map(|kind| grouping.add_usual(kind)).collect();
    if 2.0 * grouping.share(&odd) > 1.0 && odd.len() > PROBES {
        return None;
    }
    for group in grouping.split(&odd, |at| marks_of(cells[at])) {
        grouping.add_odd(&group, &[word_groups, byte_groups])?;
    }
    grouping.relabel();
    grouping.add(long_cells(), &long);
    Some((grouping.formats, grouping.places))
}

/// One format for the `cells` that are not `left_out`. None if there are none, or one is too long.
pub(crate) fn one_format(cells: &[Part], left_out: &[bool], fitter: Fitter) -> Option<Template> {
    let kept = (0..cells.len()).filter(|&at| left_out.get(at) != Some(&true));
    let cells: Vec<_> = kept.map(|at| cells[at]).collect();
    (!cells.is_empty() && cells.iter().all(|cell| !cell.text.is_empty())).then(|| {
        let format = fitter.format(&cells);
        if has_free_words(&format) {
            Fitter { is_free: true, ..fitter }.format(&cells)
        } else {
            format
        }
    })
}

/// The formats that were found so far.
struct Grouping<'r> {
    rows: &'r [&'r Row],
    cells: &'r [Part<'r>],
    total: f64,
    fitter: Fitter,
    formats: Vec<Template>,
    /// The index of each row's format, once it has one.
    places: Vec<usize>,
    /// The rows of the formats that are not odd.
    usual: Group,
}

impl<'r> Grouping<'r> {
    /// Adds the formats that many cells of one [`kind`] have, and gives the other rows.
    fn add_usual(&mut self, mut left: Group) -> Group {
        let fitter = Fitter { slack: SLACK, ..self.fitter };
        // Earlier formats go first: a hash that happens to have no letters belongs with the others.
        for place in 0..self.formats.len() {
            let own = self.take_fitting(&self.formats[place], &mut left);
            own.iter().for_each(|&at| self.places[at] = place);
        }
        while self.share(&left) >= REAL_SHARE {
            let mut group = self.commonest(&left);
            let is_free = has_free_words(&fitter.format(&self.cells(&group)));
            let fitter = Fitter { is_free, ..fitter };
            if is_free {
                group.clone_from(&left);
            }
            // A cell that is wrong in one place may be wrong in others, so the format is fitted again
            // without the cells that the first one leaves out.
            let group = self.take_fitting(&fitter.format(&self.cells(&group)), &mut group);
            if self.share(&group) < REAL_SHARE {
                break;
            }
            let format = fitter.format(&self.cells(&group));
            let own = self.take_fitting(&format, &mut left);
            if own.is_empty() {
                break;
            }
            self.add(format, &own);
            self.usual.extend(own);
        }
        left
    }

    /// The rows with the commonest marks. If those have their letters and digits in only a few
    /// patterns, as postcodes do and hashes do not, it is those with the commonest pattern.
    fn commonest(&self, rows: &[usize]) -> Group {
        let same_marks = self.split(rows, |at| marks_of(self.cells[at])).swap_remove(0);
        let kinds =
            |at: usize| self.cells[at].runs().map(|run| run.text[0].kind()).collect::<Vec<_>>();
        let mut patterns = self.split(&same_marks, kinds);
        let counts = patterns.iter().take(MAX_PATTERNS).map(|pattern| self.count(pattern));
        let covered: u64 = counts.filter(|&count| count >= FEW).sum();
        let are_few = covered as f64 >= ONE_LENGTH_SHARE * self.count(&same_marks) as f64;
        if are_few { patterns.swap_remove(0) } else { same_marks }
    }

    /// Takes the rows that fit `format` out of `rows`.
    fn take_fitting(&self, format: &Template, rows: &mut Group) -> Group {
        rows.extract_if(.., |&mut at| self.fits(format, at)).collect()
    }

    /// Adds a format for `group`. If that would take the cells of a usual format, the group is split by
    /// the first of the `finer` keys instead. None if the formats become too many.
    fn add_odd(&mut self, group: &[usize], finer: &[WriteKey]) -> Option<()> {
        let is_odd = self.share(group) < ODD_SHARE;
        let format = Fitter { is_odd, ..self.fitter }.format(&self.cells(group));
        let is_apart = |&at: &usize| {
            is_odd && self.formats[self.places[at]].looseness() < format.looseness()
                || !self.fits(&format, at)
        };
        let mut probes = self.usual.iter().step_by(self.usual.len() / PROBES + 1);
        let Some((write, finer)) = finer.split_first().filter(|_| !probes.all(is_apart)) else {
            self.add(format, group);
            return (self.formats.len() <= MAX_FORMATS).then_some(());
        };
        let key = |at: usize| {
            let mut key = Vec::new();
            write(&self.rows[at].example, &mut key);
            key
        };
        self.split(group, key).iter().try_for_each(|part| self.add_odd(part, finer))
    }

    fn add(&mut self, format: Template, group: &[usize]) {
        group.iter().for_each(|&at| self.places[at] = self.formats.len());
        self.formats.push(format);
    }

    /// Moves each row to the format that labelling gives it.
    fn relabel(&mut self) {
        let mut ranked: Vec<_> = (0..self.formats.len()).collect();
        ranked.sort_by_cached_key(|&at| self.formats[at].looseness());
        for row in 0..self.rows.len() {
            let own = self.places[row];
            let first = ranked.iter().find(|&&at| at == own || self.fits(&self.formats[at], row));
            self.places[row] = first.copied().unwrap_or(own);
        }
    }

    /// The parts of `group` that have the same key, the largest first.
    fn split<K: Ord>(&self, group: &[usize], key: impl Fn(usize) -> K) -> Vec<Group> {
        let mut parts = BTreeMap::<K, Group>::new();
        group.iter().for_each(|&at| parts.entry(key(at)).or_default().push(at));
        let mut parts: Vec<_> = parts.into_values().collect();
        parts.sort_by_cached_key(|part| std::cmp::Reverse(self.count(part)));
        parts
    }

    fn fits(&self, format: &Template, row: usize) -> bool {
        format.fits(self.cells[row].text, &mut Vec::new())
    }

    fn cells(&self, group: &[usize]) -> Vec<Part<'r>> {
        group.iter().map(|&at| self.cells[at]).collect()
    }

    fn count(&self, group: &[usize]) -> u64 {
        group.iter().map(|&at| self.cells[at].count).sum()
    }

    fn share(&self, group: &[usize]) -> f64 {
        self.count(group) as f64 / self.total.max(1.0)
    }
}

/// What cells must share to have one format: whether they have letters, and which marks other than joiners.
fn kind(cell: Part) -> (bool, u128) {
    (cell.groups() & LETTER != 0, cell.mark_set() & !JOINER_SET)
}

/// The marks of a cell, with a None for each word between them.
fn marks_of(cell: Part) -> Vec<Option<u8>> {
    let mut marks: Vec<_> = cell.text.iter().map(|position| position.mark()).collect();
    marks.dedup_by(|a, b| a.is_none() && b.is_none());
    marks
}

/// Whether `format` has letters of any length.
fn has_free_words(format: &Template) -> bool {
    let letters = Class::SMALL | Class::CAPITALS | Class::WIDE;
    let mut runs = format.slots.iter().flat_map(Slot::runs);
    runs.any(|run| matches!(run, Run::Symbols { class, most: None, .. } if class.meets(letters)))
}

/// The format of the cells that are too long to keep.
fn long_cells() -> Template {
    let run = Run::Symbols { class: Class::ALL, least: MAX_CELL + 1, most: None };
    let mut slot = Slot::new(SlotKind::Value);
    slot.form = Some(Form(vec![run]));
    Template::new(Pattern::from_constants([&b""[..], b""]), [slot])
}
