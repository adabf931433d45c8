//! What a second reading shows of each template: its values, its places and some examples.

mod counter;
mod numbers;
mod timeline;
mod values;

use std::borrow::Borrow;
use std::collections::BTreeMap;

use foldhash::HashMap;
use regpat_core::{SlotKind, Template, without_colour};
use regpat_io::{Error, Input};
use regpat_templates::without_secrets;
use xxhash_rust::xxh3::xxh3_64;

use self::counter::Counter;
pub use self::numbers::Quantiles;
use self::timeline::Timeline;
use self::values::Tally;
pub use self::values::Values;
use crate::prose::start_of;
use crate::scan::{Row, Scanner};

/// The most examples of a template.
const EXAMPLES: usize = 3;

/// What the records of one template hold: what `regpat mine --values` and `--html` show.
///
/// Its memory is bounded for each slot. Only `first` and `timeline` depend on the records' order.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// What each slot held.
    pub slots: Vec<Values>,
    /// The number of its first line, counting on through all inputs.
    pub first: Option<u64>,
    /// Its records in each of at most 64 equal stretches of the inputs' lines.
    pub timeline: Vec<u64>,
    /// The starts of a few different records, as if drawn at random, with `***` for each secret.
    pub examples: Vec<Vec<u8>>,
}

/// A [`Profile`], while it is read.
#[derive(Clone, Default)]
struct Draft {
    slots: Vec<Tally>,
    first: Option<u64>,
    timeline: Timeline,
    /// Those with the least hashes.
    examples: BTreeMap<u64, Vec<u8>>,
}

/// By template and slot.
type Recounts = HashMap<(usize, usize), Counter>;

impl Profile {
    /// The profile of each of `templates`, which are the ones that `scanner` labels by.
    pub(crate) fn all(
        templates: &[Template],
        scanner: &Scanner,
        inputs: &[impl Borrow<Input>],
    ) -> Result<Vec<Self>, Error> {
        let (mut drafts, mut lines) = (vec![Draft::default(); templates.len()], 0);
        for input in inputs.iter().map(Borrow::borrow) {
            let add = |drafts: &mut HashMap<usize, Draft>, rows: &[Row]| {
                for (row, at) in rows.iter().filter_map(|row| Some((row, row.template_begun()?))) {
                    drafts.entry(at).or_default().add(row, &templates[at], lines + row.record.line);
                }
                Ok(rows.last().map_or(0, |row| row.record.line))
            };
            let mut last = 0;
            let note_last = |line| {
                last = line;
                Ok::<_, Error>(())
            };
            let parts = scanner.fold(input, HashMap::default, add, note_last)?;
            parts.into_iter().flatten().for_each(|(at, draft)| drafts[at].merge(draft));
            lines += last;
        }
        let recounts = recount(&drafts, scanner, inputs)?;
        let finish = |(at, draft): (usize, Draft)| {
            let slot = |(slot, tally): (usize, Tally)| tally.finish(recounts.get(&(at, slot)));
            let mut slots: Vec<_> = draft.slots.into_iter().enumerate().map(slot).collect();
            slots.resize_with(templates[at].slots.len(), Values::default);
            let (timeline, examples) = (draft.timeline.counts(lines), draft.examples.into_values());
            Self { slots, first: draft.first, timeline, examples: examples.collect() }
        };
        Ok(drafts.into_iter().enumerate().map(finish).collect())
    }
}

impl Draft {
    fn add(&mut self, row: &Row, template: &Template, line: u64) {
        self.slots.resize_with(template.slots.len(), Tally::default);
        for ((tally, slot), span) in
            self.slots.iter_mut().zip(&template.slots).zip(row.spans().iter())
        {
            let is_code = matches!(
                slot.kind,
                SlotKind::Time | SlotKind::Id | SlotKind::Address | SlotKind::Symbols
            );
            tally.add(&row.text[span.clone()], !is_code);
        }
        self.first.get_or_insert(line);
        self.timeline.add(line - 1);
        let hash = xxh3_64(row.record.text);
        if self.examples.len() < EXAMPLES
            || self.examples.last_key_value().is_some_and(|(&last, _)| hash < last)
        {
            self.examples
                .entry(hash)
                .or_insert_with(|| start_of(&without_secrets(&without_colour(row.record.text))));
            self.keep_few_examples();
        }
    }

    fn merge(&mut self, other: Self) {
        self.slots.resize_with(other.slots.len(), Tally::default);
        self.slots.iter_mut().zip(other.slots).for_each(|(ours, theirs)| ours.merge(theirs));
        self.first = self.first.into_iter().chain(other.first).min();
        self.timeline.merge(other.timeline);
        self.examples.extend(other.examples);
        self.keep_few_examples();
    }

    fn keep_few_examples(&mut self) {
        while self.examples.len() > EXAMPLES {
            self.examples.pop_last();
        }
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
        let recounter = |(slot, tally): (_, &Tally)| Some(((at, slot), tally.counter.recounter()?));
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
