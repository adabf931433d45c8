//! All that is known of the logs, from which each kind of finding is made.

use foldhash::HashSet;
use regpat_core::Template;

use super::baseline::Baseline;
use super::events::Line;
use super::finding::{Change, Finding, Quote};
use super::frequency::Counts;
use super::marks::{Mark, Marks};
use super::watch::Watch;
use crate::alarm::Alarm;

pub(super) struct Evidence<'a> {
    pub(super) templates: &'a [Template],
    pub(super) counts: &'a Counts,
    pub(super) baseline: &'a Baseline,
    pub(super) watches: &'a [Vec<Watch>],
    pub(super) marks: &'a Marks,
    /// Whether the lines' order means anything.
    pub(super) have_order: bool,
}

impl Evidence<'_> {
    /// A finding of these templates, with their counts.
    pub(super) fn finding(
        &self,
        change: Change,
        templates: Vec<usize>,
        quotes: Vec<Quote>,
    ) -> Finding {
        let pairs = || templates.iter().map(|&template| self.counts.pair(template));
        let (old_count, new_count) = (pairs().map(|p| p.old).sum(), pairs().map(|p| p.new).sum());
        let (shown, chance, value, alarm, is_renewal) = Default::default();
        Finding {
            change,
            shown,
            templates,
            old_count,
            new_count,
            quotes,
            chance,
            alarm,
            value,
            is_renewal,
        }
    }
}

/// A kind of record says most the first time, and then its lines of failure most of all.
pub(super) fn quotes(lines: &[Line]) -> Vec<Quote> {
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
pub(super) fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::default();
    items.filter(|item| seen.insert(item.clone())).collect()
}
