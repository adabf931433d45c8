//! Gathers the lines that are one event, such as a compiler's message, into a finding.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::counts::Part;
use crate::lines::{Line, Lines};
use crate::report::finding::{Change, Finding};
use crate::report::result::Diff;
use crate::score::signs::Sign;
use crate::statistics::{Pair, chance_of_as_many};
use crate::survey::Survey;
use crate::tuning::{
    AFTERMATH, CHANCE_OF_A_VALUE, CONTEXT, LIKELY, MAX_GAP, MAX_GAP_IN_FAILURE, MAX_INDENTED,
};

/// The lines of a finding, by their places, each with whether it is only context.
type Event = Vec<(usize, bool)>;

/// A finding for each event among `lines`. One that comes again is listed once, with all its lines.
pub(crate) fn findings(lines: &Lines, survey: &Survey, diff: &Diff) -> Vec<Finding> {
    let (all, likely) = (&lines.all[..], likely(&lines.all));
    let (mut events, mut owners) = (Vec::<Event>::new(), HashMap::default());
    for stretch in stretches(all, &likely) {
        let kinds = || all[stretch.clone()].iter().filter_map(|line| line.record.news);
        let mut news = stretch.clone().filter(|&at| all[at].record.news.is_some());
        let between = news.next().unwrap_or(0)..news.next_back().unwrap_or(0);
        let first_kind = kinds().next();
        let is_mixed = kinds().any(|kind| Some(kind) != first_kind);
        // Known lines between the repeats of a single error are unrelated to it.
        let is_context = |at: usize| {
            let record = &all[at].record;
            let belongs = record.is_new && likely[at] || is_mixed && between.contains(&at);
            record.news.is_none() && (record.is_routine || record.is_echo || !belongs)
        };
        if first_kind.is_some() && kinds().all(|kind| owners.contains_key(&kind)) {
            let owned = stretch.filter_map(|at| Some((at, owners[&all[at].record.news?])));
            owned.for_each(|(at, owner): (_, usize)| events[owner].push((at, false)));
        } else if !stretch.clone().all(is_context) {
            kinds().for_each(|kind| _ = owners.entry(kind).or_insert(events.len()));
            let near = if likely[stretch.start] { around(all, &stretch) } else { stretch.clone() };
            events.push(near.map(|at| (at, !stretch.contains(&at) || is_context(at))).collect());
        }
    }
    // The records that were too many to keep count for the first finding of their template.
    let mut unkept: HashMap<_, _> = HashMap::default();
    for (template, _) in all.iter().filter(|line| !line.continues).filter_map(|l| l.record.news) {
        let count = unkept.entry(template).or_insert(survey.counts.get(template, Part::New));
        *count = count.saturating_sub(1);
    }
    let finding = |event: Event| {
        let mut finding = finding(&event, lines, diff);
        finding.new_count +=
            finding.templates.iter().filter_map(|at| unkept.remove(at)).sum::<u64>();
        judge_value(&mut finding, diff);
        finding.is_likely = event.iter().any(|&(at, is_context)| likely[at] && !is_context);
        finding
    };
    events.into_iter().map(finding).collect()
}

/// For each line, whether its record is a new failure, or has a line that may well be the cause of one.
fn likely(lines: &[Line]) -> Vec<bool> {
    let is_new_failure = |line: &Line| line.record.news.is_some() && line.record.has_failed;
    let best = lines.iter().map(|line| line.score).fold(f32::MIN, f32::max);
    let least = if lines.iter().any(is_new_failure) { best - LIKELY } else { f32::MAX };
    let records = lines.chunk_by(|_, next| next.continues);
    let is_likely = |record: &[Line]| record.iter().any(|l| is_new_failure(l) || l.score >= least);
    records.flat_map(|record| std::iter::repeat_n(is_likely(record), record.len())).collect()
}

/// Cuts the lines into stretches of likely ones, and stretches of other news between them.
fn stretches(lines: &[Line], likely: &[bool]) -> Vec<Range<usize>> {
    let is_news = |at: usize| lines[at].record.news.is_some();
    let (mut stretches, mut end) = (Vec::new(), 0);
    while let Some(start) = (end..lines.len()).find(|&at| likely[at] || is_news(at)) {
        let (mut last, mut last_likely, mut indented) = (start, start, 0);
        for at in start + 1..lines.len() {
            let since = |earlier: usize| lines[at].position - lines[earlier].position;
            let most = if likely[start] { MAX_GAP_IN_FAILURE } else { MAX_GAP };
            // The indented lines of a message do not end it, however little they say.
            let is_inside = likely[start] && lines[at].signs.has(Sign::Indented);
            indented = if is_inside && since(at - 1) == 1 { indented + 1 } else { indented };
            let is_far = since(last) > 1 + most + indented.min(MAX_INDENTED);
            if !lines[at].continues && (is_far || likely[at] && !likely[start]) {
                break;
            } else if likely[at] || likely[start] && lines[at].record.has_failed && since(last) == 1
            {
                // An error line that the baseline knows does not split the message that it stands in.
                (last, last_likely, indented) = (at, at, 0);
            } else if is_news(at) && (lines[at].continues || since(last) <= 1 + MAX_GAP) {
                last = if !likely[start] || since(last_likely) <= AFTERMATH { at } else { last };
            }
        }
        end = last + 1;
        stretches.push(start..end);
    }
    stretches
}

/// `stretch` with the lines just before and after it that are no news.
fn around(lines: &[Line], stretch: &Range<usize>) -> Range<usize> {
    let is_near = |at: usize, edge: usize| {
        lines[at].record.news.is_none()
            && lines[at].position.abs_diff(lines[edge].position) <= CONTEXT
    };
    let before = (0..stretch.start).rev().take_while(|&at| is_near(at, stretch.start)).count();
    let after = (stretch.end..lines.len()).take_while(|&at| is_near(at, stretch.end - 1)).count();
    stretch.start - before..stretch.end + after
}

fn finding(event: &Event, lines: &Lines, diff: &Diff) -> Finding {
    let own = || event.iter().filter(|(_, is_context)| !is_context).map(|&(at, _)| &lines.all[at]);
    let records = || own().filter(|line| !line.continues);
    let news = || records().filter_map(|line| Some((line.record.news?.0, line)));
    let templates = distinct(news().map(|(template, _)| template));
    let file = lines.all[event[0].0].place.0;
    let mut quoted: Vec<_> =
        event.iter().filter(|&&(at, _)| lines.all[at].place.0 == file).collect();
    quoted.sort_unstable();
    quoted.dedup_by_key(|(at, _)| *at);
    let passage = quoted.into_iter().map(|&(at, is_context)| lines.all[at].quote(is_context));

    let values: Option<Vec<_>> = news().map(|(_, line)| line.record.value.as_deref()).collect();
    let value = values.and_then(|values| {
        let mut first = (*values.first()?).clone();
        let alike = values.iter().filter(|value| value.name == first.name);
        first.new = distinct(alike.flat_map(|value| value.new.clone()));
        Some(first)
    });
    let step = news().find(|(_, line)| line.record.has_failed).and_then(|(_, l)| lines.step_of(l));
    Finding {
        file: Some(lines.files[file].clone()),
        other_files: distinct(own().map(|line| line.place.0)).len() - 1,
        step,
        old_count: templates.iter().map(|&template| diff.old_count(template)).sum(),
        new_count: records().filter(|line| line.record.is_new).count() as u64,
        value,
        has_failed: news().any(|(_, line)| line.record.has_failed),
        ..Finding::new(Change::New, templates, passage.collect())
    }
}

/// A new value counts as a change of its slot if the old logs would hardly lack it by chance, or if
/// it has replaced the old ones. Otherwise its record is merely new.
fn judge_value(finding: &mut Finding, diff: &Diff) {
    if finding.value.is_some() {
        let all: u64 = finding.templates.iter().map(|&template| diff.new_count(template)).sum();
        let these = Pair { old: 0, new: finding.new_count };
        let chance = chance_of_as_many(these, Pair { old: finding.old_count, new: all } - these);
        finding.chance = Some(chance);
        if chance <= CHANCE_OF_A_VALUE || all == finding.new_count {
            finding.change = Change::Value;
        }
    }
}

/// In the order of their first coming.
fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::default();
    items.filter(|item| seen.insert(item.clone())).collect()
}
