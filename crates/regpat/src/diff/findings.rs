//! From what the logs hold to what has changed.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use regpat_core::Template;
use regpat_templates::Entry;

use super::alarm::Alarm;
use super::baseline::{Baseline, Few};
use super::events::{Line, events};
use super::finding::{Change, Finding, Quote};
use super::frequency::{Counts, Shift};
use super::marks::{Mark, Marks, News};
use super::statistics::{Pair, chance_of_as_many, threshold};
use super::tuning::{FALSE_DISCOVERY_RATE, MAX_GAP_IN_GONE};
use super::watch::Watch;

/// All that is known of the logs.
pub(super) struct Evidence<'a> {
    pub(super) templates: &'a [Template],
    pub(super) counts: &'a Counts,
    pub(super) baseline: &'a Baseline,
    pub(super) watches: &'a [Vec<Watch<'a>>],
    pub(super) marks: &'a Marks,
    /// Whether the lines' order means anything.
    pub(super) have_order: bool,
}

impl Evidence<'_> {
    pub(super) fn findings(&self) -> Vec<Finding> {
        let shifts: HashMap<_, _> = self.counts.shifts().into_iter().collect();
        let mut findings = self.new_templates();
        findings.extend(self.new_values(&findings));
        findings.extend(self.gone(&shifts));
        let present = shifts.iter().filter(|&(&template, _)| self.counts.new[template] > 0);
        findings.extend(present.map(|(&template, shift)| self.shifted(template, shift)));
        findings
    }

    fn new_templates(&self) -> Vec<Finding> {
        let (mut findings, mut counted) = (Vec::new(), HashSet::default());
        let kept = self.marks.news.iter().filter(|m| m.news == News::Template && !m.continues);
        let mut unkept = self.counts.new.clone();
        kept.for_each(|mark| unkept[mark.template] -= 1);
        for lines in events(&self.marks.news, self.have_order) {
            let new = || lines.iter().map(|line| line.mark).filter(|m| m.news == News::Template);
            let templates = distinct(new().map(|mark| mark.template));
            let first = templates.iter().filter(|&&template| counted.insert(template));
            let count = first.map(|&template| unkept[template]).sum::<u64>()
                + new().filter(|mark| !mark.continues).count() as u64;
            let alarm = lines.iter().filter(|line| line.is_news()).map(|line| line.alarm).max();
            if !templates.is_empty() {
                let finding = self.finding(Change::New, templates, quotes(&lines));
                findings.push(Finding {
                    new_count: count,
                    alarm: alarm.unwrap_or_default(),
                    ..finding
                });
            }
        }
        findings
    }

    /// The values that are too many for chance, and the worse ones that none of `events` has.
    /// The same values in several templates, such as a new version's number, are one finding.
    fn new_values(&self, events: &[Finding]) -> Vec<Finding> {
        let told: HashSet<_> = events.iter().flat_map(Finding::lines).collect();
        let mut slots = Vec::new();
        for (&(template, slot), new) in &self.marks.values {
            let watch = self.watches[template].iter().find(|watch| watch.old.slot == slot);
            let Some((watch, few)) = watch.zip(new.few.as_ref()) else { continue };
            let all = self.counts.pair(template);
            let chance = |(_, new): &(_, u64)| {
                chance_of_as_many(Pair { old: 0, new: *new }, Pair { new: all.new - new, ..all })
            };
            let chances: Vec<_> = few.values.iter().map(chance).collect();
            slots.push((template, watch, few, &new.marks, chances));
        }
        let settled = slots.iter().filter(|(_, watch, ..)| watch.is_settled);
        let chances: Vec<_> = settled.flat_map(|(.., chances)| chances).copied().collect();
        let old = self.watches.iter().flatten().filter(|watch| watch.is_settled);
        let tests = chances.len() + old.map(|watch| watch.old.values.len()).sum::<usize>();
        let threshold = threshold(chances, tests, FALSE_DISCOVERY_RATE);

        let mut alike: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (template, watch, few, marks, chances) in slots {
            let is_untold = !marks.iter().all(|mark| told.contains(&mark.line));
            let chance = chances
                .iter()
                .copied()
                .reduce(f64::min)
                .filter(|&c| watch.is_settled && c <= threshold);
            let is_worse = few.values.iter().any(|(value, _)| watch.is_worse(value));
            if chance.is_some() || is_worse && is_untold {
                let name = self.templates[template].slots[few.slot].name.clone();
                let slot =
                    ChangedSlot { template, old: watch.old, new: few, marks, chance, is_worse };
                alike.entry((name, few.sorted())).or_default().push(slot);
            }
        }
        alike.into_iter().map(|((name, new), slots)| self.new_value(name, new, &slots)).collect()
    }

    fn new_value(&self, name: Option<String>, new: Vec<Vec<u8>>, slots: &[ChangedSlot]) -> Finding {
        let change =
            Change::Value { name, old: distinct(slots.iter().flat_map(|s| s.old.sorted())), new };
        let marks = slots.iter().flat_map(|slot| slot.marks).map(|mark| (mark.line, mark));
        let marks: BTreeMap<_, _> = marks.collect();
        let lines: Vec<_> =
            marks.into_values().map(|mark| Line { mark, alarm: Alarm::Calm }).collect();
        let mut counts: BTreeMap<_, u64> = BTreeMap::new();
        for slot in slots {
            let count = counts.entry(slot.template).or_default();
            *count = (*count).max(slot.new.values.iter().map(|(_, count)| count).sum());
        }
        Finding {
            new_count: counts.values().sum(),
            chance: slots.iter().filter_map(|slot| slot.chance).reduce(f64::min),
            alarm: if slots.iter().any(|slot| slot.is_worse) {
                Alarm::Failure
            } else {
                Alarm::Calm
            },
            ..self.finding(change, counts.into_keys().collect(), quotes(&lines))
        }
    }

    /// Templates that first came one after another, as the steps of a job do, are one finding.
    fn gone(&self, shifts: &HashMap<usize, Shift>) -> Vec<Finding> {
        let firsts = self
            .baseline
            .0
            .iter()
            .enumerate()
            .filter_map(|(at, seen)| Some((seen.first.as_ref()?, at)));
        let mut in_order: Vec<_> = firsts.collect();
        in_order.sort_unstable_by_key(|&((line, _), template)| (*line, template));
        let is_gone =
            |at: usize| self.counts.new[at] == 0 && self.counts.old.iter().all(|log| log[at] > 0);
        let gone: Vec<_> = (0..in_order.len()).filter(|&rank| is_gone(in_order[rank].1)).collect();
        // A saved template has the line 0, and so no place.
        let are_near = |&a: &usize, &b: &usize| {
            self.have_order && b - a <= 1 + MAX_GAP_IN_GONE && in_order[a].0.0 > 0
        };
        let finding = |ranks: &[usize]| {
            let (firsts, templates): (Vec<_>, Vec<_>) =
                ranks.iter().map(|&rank| in_order[rank]).unzip();
            let quote = |(_, text): &(u64, Vec<u8>)| Quote {
                line: None,
                text: text.clone(),
                redundancy: 0,
            };
            let chances = templates.iter().filter_map(|template| shifts.get(template));
            let chance = chances.map(|shift| shift.chance).reduce(f64::min);
            Finding {
                chance,
                ..self.finding(Change::Gone, templates, firsts.into_iter().map(quote).collect())
            }
        };
        gone.chunk_by(are_near).map(finding).collect()
    }

    fn shifted(&self, template: usize, &Shift { factor, chance }: &Shift) -> Finding {
        let firsts = &self.marks.firsts[template];
        let quote = |(line, text): &(u64, Vec<u8>)| Quote {
            line: Some(*line),
            text: text.clone(),
            redundancy: u8::MAX,
        };
        let change = if factor > 1.0 { Change::More(factor) } else { Change::Less(factor) };
        Finding {
            chance: Some(chance),
            alarm: Alarm::of(&firsts[0].1, Entry::of_line(&firsts[0].1).level()),
            ..self.finding(change, vec![template], firsts.iter().map(quote).collect())
        }
    }

    fn finding(&self, change: Change, templates: Vec<usize>, quotes: Vec<Quote>) -> Finding {
        let pairs = || templates.iter().map(|&template| self.counts.pair(template));
        let (old_count, new_count) = (pairs().map(|p| p.old).sum(), pairs().map(|p| p.new).sum());
        let (shown, chance, alarm) = Default::default();
        Finding { change, shown, templates, old_count, new_count, quotes, chance, alarm }
    }
}

/// A slot whose new values are a finding.
struct ChangedSlot<'a> {
    template: usize,
    old: &'a Few,
    new: &'a Few,
    marks: &'a [Mark],
    chance: Option<f64>,
    is_worse: bool,
}

/// A kind of record says most the first time, and then its lines of failure most of all.
fn quotes(lines: &[Line]) -> Vec<Quote> {
    let (mut quoted, mut is_repeat) = (HashSet::default(), false);
    let quote = |line: &Line| {
        let Mark { line: number, template, continues, text, .. } = line.mark;
        is_repeat = if *continues { is_repeat } else { !quoted.insert(*template) };
        let redundancy = match line.alarm {
            _ if is_repeat => u8::MAX,
            Alarm::Failure if line.is_news() => 0,
            _ if line.is_news() && !continues => 1,
            _ => 2,
        };
        Quote { line: Some(*number), text: text.clone(), redundancy }
    };
    lines.iter().map(quote).collect()
}

/// In the order of their first coming.
fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::default();
    items.filter(|item| seen.insert(item.clone())).collect()
}
