//! What the old logs hold.

use regpat_core::{SlotKind, Template};
use regpat_io::{Error, Input};

use super::tuning::FEW_VALUES;
use crate::alarm::{Alarm, Telling};
use crate::prose::start_of;
use crate::scan::{Row, Scanner};

/// What one or more old logs hold of each template.
#[derive(Clone, Debug)]
pub(super) struct Baseline(pub(super) Vec<Seen>);

#[derive(Clone, Debug, Default)]
pub(super) struct Seen {
    pub(super) count: u64,
    /// The number and the text of its first line.
    pub(super) first: Option<(u64, Vec<u8>)>,
    /// The slots that have had few values.
    pub(super) few: Vec<Few>,
    /// The slots that may tell of a failure, however many values they have had.
    pub(super) worst: Vec<Worst>,
}

/// A slot, and the worst that its values have told.
#[derive(Clone, Debug)]
pub(super) struct Worst {
    pub(super) slot: usize,
    telling: Telling,
    pub(super) alarm: Alarm,
}

/// A slot, and each of its values with its count.
#[derive(Clone, Debug)]
pub(super) struct Few {
    pub(super) slot: usize,
    pub(super) values: Vec<(Vec<u8>, u64)>,
}

impl Baseline {
    pub(super) fn empty(templates: &[Template]) -> Self {
        Self(vec![Seen::default(); templates.len()])
    }

    pub(super) fn read(
        log: &Input,
        scanner: &Scanner,
        templates: &[Template],
    ) -> Result<Self, Error> {
        let new = || Self::empty(templates);
        let add = |baseline: &mut Self, rows: &[Row]| {
            for (row, index) in rows.iter().filter_map(|row| Some((row, row.template_begun()?))) {
                baseline.0[index].add(row, &templates[index]);
            }
            Ok(())
        };
        let parts = scanner.fold(log, new, add, Ok::<(), Error>)?;
        Ok(parts.into_iter().reduce(|all, part| all.merged(part, false)).unwrap_or_else(new))
    }

    /// A file of templates has no values. A template that a person added has no count either.
    pub(super) fn of_saved(saved: &[Template], templates: &[Template]) -> Self {
        let ids =
            |template: &Template| [template.id].into_iter().chain(template.former_ids.clone());
        let places =
            templates.iter().enumerate().flat_map(|(at, t)| ids(t).map(move |id| (id, at)));
        let places: foldhash::HashMap<_, _> = places.collect();
        let Self(mut all) = Self::empty(templates);
        for (template, &at) in saved.iter().filter_map(|t| Some((t, places.get(&t.id)?))) {
            all[at].count += template.count;
            all[at].first = Some((0, template.pattern.to_string().into()));
            // What widened a slot is not known to it.
            let is_widened = |worst: &Worst| {
                let kind = template.slots.get(worst.slot).map(|slot| slot.kind);
                let took_any = kind.is_none_or(|kind| match worst.telling {
                    Telling::Words => {
                        matches!(kind, SlotKind::Text | SlotKind::Quoted | SlotKind::Any)
                    }
                    Telling::Presence => kind != SlotKind::Null,
                    Telling::Denial => true,
                });
                template.slots.len() == templates[at].slots.len() && !took_any
            };
            all[at].worst = Worst::all(&templates[at]).filter(is_widened).collect();
        }
        Self(all)
    }

    pub(super) fn counts(&self) -> Vec<u64> {
        self.0.iter().map(|seen| seen.count).collect()
    }

    /// Both together. If they `are_runs`, a slot whose values differ from run to run has many.
    pub(super) fn merged(mut self, other: Self, are_runs: bool) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(ours, theirs)| ours.merge(theirs, are_runs));
        self
    }
}

impl Seen {
    pub(super) fn is_known(&self) -> bool {
        self.first.is_some()
    }

    fn add(&mut self, row: &Row, template: &Template) {
        if self.count == 0 {
            // A time is always new, and so is a gap in a read.
            let may_be_few =
                |kind| !matches!(kind, SlotKind::Time | SlotKind::Space | SlotKind::Symbols);
            let slots = (0..template.slots.len()).filter(|&at| may_be_few(template.slots[at].kind));
            self.few = slots.map(|slot| Few { slot, values: Vec::new() }).collect();
            self.worst = Worst::all(template).collect();
            self.first = Some((row.record.line, start_of(row.record.text)));
        }
        self.count += 1;
        self.few.retain_mut(|few| few.add(row.value(few.slot), 1));
        for worst in self.worst.iter_mut().filter(|worst| worst.alarm < Alarm::Failure) {
            worst.alarm = worst.alarm.max(worst.telling.alarm(row.value(worst.slot)));
        }
    }

    fn merge(&mut self, other: Self, are_runs: bool) {
        if !self.is_known() {
            *self = other;
        } else if other.is_known() {
            self.count += other.count;
            if !are_runs {
                self.first = self.first.take().min(other.first);
            }
            self.worst.retain_mut(|ours| {
                let theirs = other.worst.iter().find(|theirs| theirs.slot == ours.slot);
                theirs.map(|theirs| ours.alarm = ours.alarm.max(theirs.alarm)).is_some()
            });
            self.few.retain_mut(|ours| {
                let theirs = other.few.iter().find(|theirs| theirs.slot == ours.slot);
                theirs.is_some_and(|theirs| {
                    (!are_runs || theirs.values.iter().any(|(value, _)| ours.has(value)))
                        && theirs.values.iter().all(|(value, count)| ours.add(value, *count))
                })
            });
        }
    }
}

impl Worst {
    fn all(template: &Template) -> impl Iterator<Item = Self> {
        let slots = template.slots.iter().enumerate().filter(|(_, slot)| Telling::may_be_in(slot));
        slots.map(|(at, slot)| Self { slot: at, telling: Telling::of(slot), alarm: Alarm::Calm })
    }
}

impl Few {
    pub(super) fn has(&self, value: &[u8]) -> bool {
        self.values.iter().any(|(known, _)| known == value)
    }

    /// Says whether the values are still few.
    pub(super) fn add(&mut self, value: &[u8], count: u64) -> bool {
        match self.values.iter_mut().find(|(known, _)| known == value) {
            Some((_, known)) => *known += count,
            None => self.values.push((value.into(), count)),
        }
        self.values.len() <= FEW_VALUES
    }

    /// The values, the commonest first.
    pub(super) fn sorted(&self) -> Vec<Vec<u8>> {
        let mut values = self.values.clone();
        values.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        values.into_iter().map(|(value, _)| value).collect()
    }
}
