//! Which slots have new values.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::baseline::Few;
use super::events::Line;
use super::evidence::{Evidence, distinct, quotes};
use super::finding::{Change, Finding, NewValue};
use super::marks::Mark;
use super::statistics::{Pair, chance_of_as_many, threshold};
use super::tuning::{CHANCE_OF_WORSE, FALSE_DISCOVERY_RATE};
use super::watch::Watch;
use crate::alarm::Alarm;

/// A slot that had few values and has a few more, or that has worse ones.
struct Changed<'a> {
    template: usize,
    watch: &'a Watch,
    new: &'a Few,
    /// How many records have a new value.
    count: u64,
    /// How much worse than the old values those are.
    alarm: Alarm,
    marks: &'a [Mark],
    /// For each new value, the chance that none of its records would be in the old logs.
    chances: Vec<f64>,
}

impl Evidence<'_> {
    /// The values that are too many for chance, and the worse ones that `others` do not tell of.
    /// The same values in several templates, such as a new version's number, are one finding.
    pub(super) fn changed_values(&self, others: &[Finding]) -> Vec<Finding> {
        let slots = self.changed_slots();
        let settled = slots.iter().filter(|slot| slot.watch.is_settled);
        let chances: Vec<_> = settled.flat_map(|slot| &slot.chances).copied().collect();
        // Each old value might have been the one that only the new log has.
        let old = self.watches.iter().flatten().filter(|watch| watch.is_settled);
        let tests = chances.len() + old.map(|watch| watch.old.values.len()).sum::<usize>();
        let threshold = threshold(chances, tests, FALSE_DISCOVERY_RATE);

        let events = others.iter().filter(|finding| finding.change == Change::New);
        let told: HashSet<_> = events.flat_map(Finding::lines).collect();
        let mut alike: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for slot in &slots {
            // Every run has a process of its own.
            let is_restart =
                slot.watch.may_name_a_process && slot.count == self.counts.new[slot.template];
            let is_sure = slot.watch.is_settled && slot.chance() <= threshold && !is_restart;
            if is_sure
                || slot.alarm > Alarm::Calm
                    && !slot.marks.iter().all(|mark| told.contains(&mark.line))
            {
                let name = self.templates[slot.template].slots[slot.new.slot].name.clone();
                alike.entry((name, slot.new.sorted())).or_default().push(slot);
            }
        }
        let finding = |((name, new), slots): (_, Vec<&Changed>)| {
            let old = distinct(slots.iter().flat_map(|slot| slot.watch.old.sorted()));
            self.new_value(NewValue { name, old, new }, &slots)
        };
        let mut findings: Vec<_> = alike.into_iter().map(finding).collect();
        // What else differs in the records of a failure, such as their size, is no finding of its own.
        let failures = findings.iter().filter(|finding| finding.is_failure());
        let failed: HashSet<_> = failures.flat_map(Finding::lines).collect();
        findings.retain(|f| f.is_failure() || !f.lines().all(|line| failed.contains(&line)));
        findings
    }

    fn changed_slots(&self) -> Vec<Changed<'_>> {
        let changed = self.marks.values.iter().filter_map(|(&(template, slot, alarm), values)| {
            let watch = self.watches[template].iter().find(|watch| watch.old.slot == slot)?;
            let values = Some(values).filter(|values| values.are_news(alarm))?;
            let (new, count, all) = (&values.few, values.count, self.counts.pair(template));
            let chance = |&(_, new): &(_, u64)| {
                chance_of_as_many(Pair { old: 0, new }, Pair { new: all.new - new, ..all })
            };
            let chances = new.values.iter().map(chance).collect();
            Some(Changed { template, watch, new, count, alarm, marks: &values.marks, chances })
        });
        changed.collect()
    }

    fn new_value(&self, value: NewValue, slots: &[&Changed]) -> Finding {
        let marks = slots.iter().flat_map(|slot| slot.marks).map(|mark| (mark.line, mark));
        let marks = marks.collect::<BTreeMap<_, _>>().into_values();
        let lines: Vec<_> = marks.map(|mark| Line { mark, alarm: Alarm::Calm }).collect();
        let mut counts: BTreeMap<_, u64> = BTreeMap::new();
        for slot in slots {
            let count = counts.entry(slot.template).or_default();
            *count = (*count).max(slot.count);
        }
        let is_replaced =
            counts.iter().all(|(&template, &count)| count == self.counts.new[template]);
        let chance = slots.iter().map(|slot| slot.chance()).fold(1.0, f64::min);
        let change =
            if chance <= CHANCE_OF_WORSE || is_replaced { Change::Value } else { Change::New };
        Finding {
            new_count: counts.values().sum(),
            chance: Some(chance),
            alarm: slots.iter().map(|slot| slot.alarm).max().unwrap_or_default(),
            is_renewal: is_replaced
                && value.new.iter().all(|new| new.iter().any(u8::is_ascii_digit)),
            value: Some(value),
            ..self.finding(change, counts.into_keys().collect(), quotes(&lines))
        }
    }
}

impl Changed<'_> {
    fn chance(&self) -> f64 {
        self.chances.iter().copied().fold(1.0, f64::min)
    }
}
