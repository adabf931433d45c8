//! What a second reading shows of each template: its values, its times and some examples.

mod counter;
mod examples;
mod numbers;
mod timeline;
mod values;

use std::borrow::Borrow;
use std::num::NonZeroUsize;

use foldhash::HashMap;
use regpat_core::{SlotKind, Template};
use regpat_io::{Error, Input};
use regpat_templates::TemplateSet;

use self::counter::Counter;
pub use self::examples::Example;
use self::examples::Examples;
pub use self::numbers::Quantiles;
pub use self::timeline::Bar;
use self::timeline::{Stamped, Timelines};
use self::values::SlotDraft;
pub use self::values::Values;
use crate::scan::{MatchOptions, Row, Scanner};
use crate::time::Period;
use crate::time::clock::Clock;
use crate::time::finder::Finder;

/// What the records of one template hold: what `regpat mine --values` and `--html` show.
///
/// Its memory is bounded for each slot.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// What each slot held.
    pub slots: Vec<Values>,
    /// The number of its first line, counting on through all inputs.
    pub first: Option<u64>,
    /// The times of its earliest and its latest record, if the log has times.
    pub period: Option<Period>,
    /// Its records over time. The log's period has at most 80 bars, and the empty ones are left out.
    pub timeline: Vec<Bar>,
    /// How many of its records tell of a failure.
    pub failures: u64,
    /// Its first record, its first failure and two as if drawn at random, in their order.
    pub examples: Vec<Example>,
}

/// A [`Profile`], while it is read.
#[derive(Clone, Default)]
struct Draft {
    slots: Vec<SlotDraft>,
    failures: u64,
    examples: Examples,
}

/// By template and slot.
type Recounts = HashMap<(usize, usize), Counter>;

impl Profile {
    /// The profile of each template of `set`, which has one for every record of `inputs`. It reads
    /// them more than once, so a stream must be [pinned](Input::pin).
    ///
    /// # Errors
    ///
    /// If an input cannot be read, or a record fits no template.
    pub fn of_set(
        set: &TemplateSet,
        inputs: &[Input],
        threads: NonZeroUsize,
    ) -> Result<Vec<Self>, Error> {
        let options = MatchOptions { threads: Some(threads), ..Default::default() };
        Self::all(set.templates(), &Scanner::of_mined(set, &options), inputs)
    }

    /// The profile of each of `templates`, which are the ones that `scanner` labels by.
    pub(crate) fn all(
        templates: &[Template],
        scanner: &Scanner,
        inputs: &[impl Borrow<Input>],
    ) -> Result<Vec<Self>, Error> {
        let (mut drafts, mut lines) = (vec![Draft::default(); templates.len()], 0);
        let mut timelines = Timelines::default();
        for input in inputs.iter().map(Borrow::borrow) {
            let (mut clock, mut last) = (Clock::of(input, None)?, 0);
            let finder = clock.as_ref().map(|clock| clock.finder.clone());
            let add = |(drafts, finder): &mut (HashMap<usize, Draft>, _), rows: &[Row]| {
                let mut last_row = None;
                let records = rows.chunk_by(|_, row| row.continues).filter_map(|rows| {
                    let above = std::mem::replace(&mut last_row, rows.last());
                    let draft = drafts.entry(rows[0].template()?).or_default();
                    draft.add(above, rows, lines + rows[0].record.line, finder)
                });
                Ok((records.collect::<Vec<_>>(), rows.last().map_or(0, |row| row.record.line)))
            };
            let in_order = |(records, line): (Vec<_>, u64)| {
                records.into_iter().for_each(|record| timelines.add(record, clock.as_mut()));
                last = line;
                Ok::<_, Error>(())
            };
            let new = || (HashMap::default(), finder.clone());
            for (part, _) in scanner.fold(input, new, add, in_order)? {
                part.into_iter().for_each(|(at, draft)| drafts[at].merge(draft));
            }
            lines += last;
        }
        let recounts = recount(&drafts, scanner, inputs)?;
        let finish = |(at, draft): (usize, Draft)| {
            let slot = |(slot, draft): (usize, SlotDraft)| draft.finish(recounts.get(&(at, slot)));
            let mut slots: Vec<_> = draft.slots.into_iter().enumerate().map(slot).collect();
            slots.resize_with(templates[at].slots.len(), Values::default);
            let (first, examples) = draft.examples.finish();
            Self { slots, first, failures: draft.failures, examples, ..Self::default() }
        };
        let mut profiles: Vec<_> = drafts.into_iter().enumerate().map(finish).collect();
        timelines.finish(&mut profiles);
        Ok(profiles)
    }
}

impl Draft {
    /// Adds the record of these `rows`, which follows the row `above` and starts at `place` in all inputs
    /// together. Its times are given back.
    fn add(
        &mut self,
        above: Option<&Row>,
        rows: &[Row],
        place: u64,
        finder: &mut Option<Finder>,
    ) -> Option<Stamped> {
        let Row { label, has_failed, .. } = rows[0];
        let (slots, mut values) = (&label?.template().slots, Vec::new());
        let stamp =
            finder.as_mut().and_then(|it| rows.iter().find_map(|row| it.find(row.record.text)));
        self.slots.resize_with(slots.len(), SlotDraft::default);
        for (at, (draft, slot)) in self.slots.iter_mut().zip(slots).enumerate() {
            let value = rows[0].value(at);
            draft.lengths.add(value.len(), 1);
            match slot.kind {
                SlotKind::Time if let Some(time) = Finder::of_value(finder.as_ref(), value) => {
                    values.push((at, time, value.into()));
                }
                SlotKind::Time | SlotKind::Id | SlotKind::Address | SlotKind::Symbols => {
                    draft.add(value, false);
                }
                _ => draft.add(value, true),
            }
        }
        self.failures += u64::from(has_failed);
        self.examples.add(above, rows, place);
        Some(Stamped { template: label?.index(), has_failed, stamp, values })
    }

    fn merge(&mut self, other: Self) {
        self.slots.resize_with(other.slots.len(), SlotDraft::default);
        self.slots.iter_mut().zip(other.slots).for_each(|(ours, theirs)| ours.merge(theirs));
        self.failures += other.failures;
        self.examples.merge(other.examples);
    }
}

/// Counts exactly the values that may be common among countless others. Often there are none.
fn recount(
    drafts: &[Draft],
    scanner: &Scanner,
    inputs: &[impl Borrow<Input>],
) -> Result<Recounts, Error> {
    let mut zeros = Recounts::default();
    for (at, draft) in drafts.iter().enumerate() {
        let recounter =
            |(slot, draft): (_, &SlotDraft)| Some(((at, slot), draft.counter.recounter()?));
        zeros.extend(draft.slots.iter().enumerate().filter_map(recounter));
    }
    let mut all = zeros.clone();
    zeros.retain(|_, counter| !counter.is_empty());
    let add = |recounts: &mut Recounts, rows: &[Row]| {
        for (row, at) in rows.iter().filter_map(|row| Some((row, row.template_begun()?))) {
            for slot in 0..row.spans().len() {
                recounts.get_mut(&(at, slot)).map(|counter| counter.add_if_known(row.value(slot)));
            }
        }
        Ok(())
    };
    for input in inputs.iter().map(Borrow::borrow).filter(|_| !zeros.is_empty()) {
        let parts = scanner.fold(input, || zeros.clone(), add, Ok::<(), Error>)?;
        parts.into_iter().flatten().for_each(|(key, part)| all.entry(key).or_default().merge(part));
    }
    Ok(all)
}
