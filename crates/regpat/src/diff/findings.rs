//! Which templates are new, gone, more or less frequent.

use foldhash::{HashMap, HashSet};
use regpat_core::Pattern;
use regpat_templates::Entry;

use super::events::events;
use super::evidence::{Evidence, distinct, quotes};
use super::finding::{Change, Finding, Quote};
use super::frequency::Shift;
use super::marks::News;
use super::tuning::MAX_GAP_IN_GONE;
use crate::alarm::Alarm;

impl Evidence<'_> {
    pub(super) fn changed_templates(&self) -> Vec<Finding> {
        let shifts: HashMap<_, _> = self.counts.shifts().into_iter().collect();
        let mut findings = self.new_templates();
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
        // A message that now has a stack trace after it is still there.
        let present = (0..self.templates.len()).filter(|&at| self.counts.new[at] > 0);
        let messages: HashSet<_> =
            present.filter_map(|at| message(&self.templates[at].pattern)).collect();
        let is_gone = |at: usize| {
            self.counts.new[at] == 0
                && self.counts.old.iter().all(|log| log[at] > 0)
                && !messages.contains(&self.templates[at].pattern)
        };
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
}

/// The first line of `pattern`, if it has more.
fn message(pattern: &Pattern) -> Option<Pattern> {
    let constants = pattern.constants();
    let end = |(at, constant): (_, &Vec<u8>)| {
        Some((at, constant.iter().position(|&byte| byte == b'\n')?))
    };
    let (last, end) = constants.iter().enumerate().find_map(end)?;
    let whole = constants[..last].iter().map(Vec::as_slice);
    Some(Pattern::from_constants(whole.chain([&constants[last][..end]])))
}
