//! The order of the findings, and what a short report shows of them.
//!
//! Its first screen goes to the lines with the best scores. After it come a few other findings.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::finding::{Change, Finding, Quote};
use super::tuning::{
    DISCOUNT, FEW_LINES, MAX_CALM_LINES, MAX_OF_A_KIND, MAX_SHOWN, SCREEN, UNLIKELY,
};

/// The rows of a finding's heading, with the blank one above it.
const HEADING: usize = 2;

/// `findings` with the likeliest cause first, and with what is to be shown marked.
pub(super) fn arranged(mut findings: Vec<Finding>, has_baseline: bool) -> Vec<Finding> {
    findings.sort_by_cached_key(|finding| {
        let weight = finding.example().map_or(0, |quote| quote.weight).into();
        let (order, size): (_, i128) = match finding.change {
            Change::New | Change::Value if finding.is_failure() => (0, weight),
            Change::More(_) if finding.is_failure() => (2, finding.new_count.into()),
            _ if finding.is_likely => (1, weight),
            Change::Value | Change::New if finding.value.is_some() => (3, finding.new_count.into()),
            Change::More(_) | Change::Less(_) => {
                (3, finding.new_count.abs_diff(finding.old_count).into())
            }
            Change::New | Change::Value => (4, weight),
            Change::Gone => (5, 0),
        };
        (order, Reverse(size))
    });
    fill_screen(&mut findings);
    // What is on the first screen comes first.
    findings.sort_by_key(|finding| !finding.shown);

    let (is_alone, has_cause) = (findings.len() == 1, findings.first().is_some_and(|f| f.shown));
    // Without a baseline, the other failures are mostly those that a passing run has too.
    let most_shown = if has_baseline { MAX_SHOWN } else { 0 };
    let mut left = most_shown.saturating_sub(findings.iter().filter(|f| f.shown).count());
    let mut calm_lines = if has_cause { FEW_LINES } else { MAX_CALM_LINES };
    // A long stretch of calm lines is a step's usual output, and is shown only if there is no other news.
    let is_short =
        |finding: &Finding| finding.change != Change::Gone && finding.lines().count() <= calm_lines;
    let mut takes_long = !has_cause && !findings.iter().any(is_short);
    for finding in findings.iter_mut().filter(|finding| !finding.shown) {
        let (size, is_calm) = (finding.lines().count(), !finding.is_failure());
        let most = match finding.change {
            _ if left == 0 => 0,
            Change::Gone | Change::New if is_alone => SCREEN / 2,
            Change::Gone => 1,
            _ if finding.value.is_some() => FEW_LINES,
            Change::New if is_calm && size <= calm_lines => size,
            Change::New if is_calm && !std::mem::take(&mut takes_long) => 0,
            _ => FEW_LINES,
        };
        if most > 0 {
            calm_lines -=
                if finding.change == Change::New && is_calm { size.min(calm_lines) } else { 0 };
            finding.best(most).into_iter().for_each(|at| finding.quotes[at].is_in_brief = true);
            (finding.shown, left) = (true, left - 1);
        }
    }
    let mut last_step = None;
    for finding in findings.iter_mut().filter(|finding| finding.shown) {
        let step = finding.step.as_ref().map(|step| (finding.file.clone(), step.line));
        finding.has_same_step = step == std::mem::replace(&mut last_step, step.clone());
    }
    findings
}

/// Gives the rows of one screen to the best lines of the findings that may hold the cause.
fn fill_screen(findings: &mut [Finding]) {
    let mut lines = Vec::new();
    for (at, finding) in findings.iter().enumerate().filter(|(_, finding)| finding.is_likely) {
        let mut own: Vec<_> = finding.quotes.iter().enumerate().collect();
        own.sort_by_key(|(_, quote)| Reverse(quote.weight));
        // The likeliest finding may yet be the wrong one, so each further line of it is worth less.
        let worth = |((number, quote), rank): ((_, &Quote), i32)| {
            (Reverse(quote.weight - DISCOUNT * rank), at, number)
        };
        lines.extend(own.into_iter().zip(0..).map(worth));
    }
    lines.sort_unstable();
    let least = lines.first().map_or(0, |(Reverse(best), ..)| best - UNLIKELY);
    // A failure comes first even if the lines around it are likelier to say why.
    let first =
        findings.first().filter(|first| first.is_likely).and_then(|first| first.best(1).pop());
    let lines = first
        .map(|number| (0, number))
        .into_iter()
        .chain(lines.into_iter().map(|(_, at, number)| (at, number)));
    let (mut room, mut taken) = (SCREEN - 1, BTreeSet::new());
    let (mut texts, mut kinds) = (HashSet::default(), HashMap::default());
    for (at, number) in lines {
        let (finding, quote) = (&findings[at], &findings[at].quotes[number]);
        let neighbours = [quote.position.wrapping_sub(1), quote.position + 1];
        let touching =
            neighbours.iter().filter(|&&position| taken.contains(&(at, position))).count();
        // A line that touches none takes a row for the gap too, and one between two fills a gap.
        let rows = if finding.shown { 2 - touching } else { HEADING + 1 };
        let repeats: &mut usize = kinds.entry(quote.kind).or_default();
        let is_repeat = *repeats >= MAX_OF_A_KIND || texts.contains(&quote.text);
        if quote.is_in_brief
            || rows > room
            || rows > 0
                && (is_repeat
                    || quote.is_context && !finding.shown
                    || quote.weight < least && !taken.is_empty())
        {
            continue;
        }
        (room, *repeats) = (room - rows, *repeats + 1);
        taken.insert((at, quote.position));
        texts.insert(quote.text.clone());
        (findings[at].shown, findings[at].quotes[number].is_in_brief) = (true, true);
    }
}
