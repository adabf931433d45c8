//! Reads the new log: counts its templates, and keeps the lines that are news and those near them.

use std::collections::{BTreeMap, VecDeque};

use regpat_io::{Error, Input};

use super::baseline::{Baseline, Few};
use super::tuning::{
    FIRST_LINES, MAX_MARKS, MAX_MARKS_OF_A_KIND, MAX_NEW_VALUES, NEAR, WITH_NEIGHBOURS,
};
use super::watch::Watch;
use crate::alarm::Alarm;
use crate::prose::start_of;
use crate::scan::{Row, Scanner};

/// A line of the new log that is not blank.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    pub(super) line: u64,
    /// Its place among such lines.
    pub(super) position: u64,
    pub(super) template: usize,
    /// Whether it continues the record above.
    pub(super) continues: bool,
    pub(super) news: News,
    pub(super) text: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum News {
    None,
    Template,
    /// Values that their slots had not had, each after its slot.
    Values(Vec<(usize, Vec<u8>)>),
}

/// What the new log holds.
#[derive(Debug, Default)]
pub(super) struct Marks {
    pub(super) counts: Vec<u64>,
    /// The first records of each template, rising.
    pub(super) firsts: Vec<Vec<(u64, Vec<u8>)>>,
    /// The lines of new templates and of worse values, and the lines near them; rising.
    pub(super) news: Vec<Mark>,
    /// By template, slot, and how much worse they are than its old values.
    pub(super) values: BTreeMap<(usize, usize, Alarm), NewValues>,
}

/// What a slot has had that it had not in the old logs.
#[derive(Debug)]
pub(super) struct NewValues {
    /// The first of them.
    pub(super) few: Few,
    /// How many records have one.
    pub(super) count: u64,
    pub(super) marks: Vec<Mark>,
}

impl NewValues {
    /// Many are names and no news, unless they raise an `alarm`.
    pub(super) fn are_news(&self, alarm: Alarm) -> bool {
        alarm > Alarm::Calm
            || self.count == self.few.values.iter().map(|(_, count)| count).sum::<u64>()
    }
}

/// One thread's share of [`Marks::counts`] and [`Marks::firsts`].
type Tally = Vec<(u64, Vec<(u64, Vec<u8>)>)>;

impl Marks {
    pub(super) fn read(
        log: &Input,
        scanner: &Scanner,
        baseline: &Baseline,
        watches: &[Vec<Watch>],
    ) -> Result<Self, Error> {
        let size = baseline.0.len();
        let mut keeper = Keeper { watches, kept: vec![0; size], ..Keeper::default() };
        let work = |tally: &mut Tally, rows: &[Row]| Ok(marks(rows, baseline, watches, tally));
        let keep = |(marks, lines): (Vec<Mark>, u64)| {
            marks.into_iter().for_each(|mark| keeper.add(mark));
            keeper.passed += lines;
            Ok::<_, Error>(())
        };
        let tallies = scanner.fold(log, || vec![Default::default(); size], work, keep)?;
        let mut all = Self { counts: vec![0; size], firsts: vec![vec![]; size], ..keeper.marks };
        for (template, (count, firsts)) in
            tallies.into_iter().flat_map(|t| t.into_iter().enumerate())
        {
            all.counts[template] += count;
            all.firsts[template].extend(firsts);
            all.firsts[template].sort_unstable();
            all.firsts[template].truncate(FIRST_LINES);
        }
        Ok(all)
    }
}

/// The marks of a block's news, of the lines near them and of those near its ends, which may be
/// near the news of another block; and its number of lines. Positions count from its start.
fn marks(
    rows: &[Row],
    baseline: &Baseline,
    watches: &[Vec<Watch>],
    tally: &mut Tally,
) -> (Vec<Mark>, u64) {
    let filled = rows.iter().filter(|row| !row.record.is_blank());
    let rows: Vec<_> = filled.filter_map(|row| Some((row, row.template()?))).collect();
    let (mut marks, mut next, mut near_until) = (Vec::new(), 0, NEAR);
    for (at, &(row, template)) in rows.iter().enumerate() {
        let (count, firsts) = &mut tally[template];
        if !row.continues {
            *count += 1;
            if firsts.len() < FIRST_LINES {
                firsts.push((row.record.line, start_of(row.record.text)));
            }
        }
        let is_new = |watch: &&Watch| {
            let value = row.value(watch.old.slot);
            !watch.old.has(value) && (watch.is_settled || watch.alarm(value) > Alarm::Calm)
        };
        let watches = watches[template].iter().filter(|_| !row.continues);
        let values: Vec<_> =
            watches.filter(is_new).map(|w| (w.old.slot, row.value(w.old.slot).into())).collect();
        let news = match baseline.0[template].is_known() {
            false => News::Template,
            true if values.is_empty() => News::None,
            true => News::Values(values),
        };
        let mark = |at: usize, news| {
            let (row, template): (&Row, _) = rows[at];
            let (line, text) = (row.record.line, start_of(row.record.text));
            Mark { line, position: at as u64, template, continues: row.continues, news, text }
        };
        if news != News::None {
            marks.extend((next.max(at.saturating_sub(NEAR))..at).map(|at| mark(at, News::None)));
            near_until = at + 1 + NEAR;
        }
        if at < near_until || at + NEAR >= rows.len() {
            marks.push(mark(at, news));
            next = at + 1;
        }
    }
    (marks, rows.len() as u64)
}

/// Takes the blocks' marks in order, and keeps a bounded number.
#[derive(Default)]
struct Keeper<'w> {
    watches: &'w [Vec<Watch>],
    marks: Marks,
    /// The lines of the blocks before this one.
    passed: u64,
    /// How many marks are kept of each template.
    kept: Vec<usize>,
    total: usize,
    /// The last marks, which are kept only if news follows.
    waiting: VecDeque<Mark>,
    near_until: u64,
}

impl Keeper<'_> {
    fn add(&mut self, mut mark: Mark) {
        mark.position += self.passed;
        let is_news = match &mark.news {
            News::None => false,
            News::Template => true,
            News::Values(values) => self.add_values(&mark, values),
        };
        if !is_news {
            mark.news = News::None;
        } else if self.kept[mark.template] == 0 || self.has_room(self.kept[mark.template]) {
            self.kept[mark.template] += 1;
            let from = mark.position.saturating_sub(NEAR as u64);
            let has_neighbours = self.kept[mark.template] <= WITH_NEIGHBOURS && self.has_room(0);
            let before =
                self.waiting.drain(..).filter(|near| has_neighbours && near.position >= from);
            before.collect::<Vec<_>>().into_iter().for_each(|near| self.keep(near));
            if has_neighbours {
                self.near_until = mark.position + 1 + NEAR as u64;
            }
            return self.keep(mark);
        } else {
            return;
        }
        if mark.position < self.near_until {
            return self.keep(mark);
        }
        self.waiting.push_back(mark);
        if self.waiting.len() > NEAR {
            self.waiting.pop_front();
        }
    }

    /// Says whether one of them tells of a failure, as its slot's old ones did not.
    fn add_values(&mut self, mark: &Mark, values: &[(usize, Vec<u8>)]) -> bool {
        let mut has_failed = false;
        for &(slot, ref value) in values {
            let watch = self.watches[mark.template].iter().find(|watch| watch.old.slot == slot);
            let alarm = watch.map_or(Alarm::Calm, |watch| watch.alarm(value));
            has_failed |= alarm == Alarm::Failure;
            let none = || NewValues { few: Few { slot, values: vec![] }, count: 0, marks: vec![] };
            let new = self.marks.values.entry((mark.template, slot, alarm)).or_insert_with(none);
            new.count += 1;
            if new.few.values.len() < MAX_NEW_VALUES || new.few.has(value) {
                new.few.add(value, 1);
            }
            let has_room = self.total < MAX_MARKS && new.marks.len() < MAX_MARKS_OF_A_KIND;
            if new.are_news(alarm) && (new.marks.is_empty() || has_room) {
                new.marks.push(mark.clone());
                self.total += 1;
            }
        }
        has_failed
    }

    fn has_room(&self, of_its_kind: usize) -> bool {
        self.total < MAX_MARKS && of_its_kind < MAX_MARKS_OF_A_KIND
    }

    fn keep(&mut self, mark: Mark) {
        self.marks.news.push(mark);
        self.total += 1;
    }
}
