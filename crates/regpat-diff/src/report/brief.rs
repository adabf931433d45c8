//! The order of the findings, and what a short report shows of them.
//!
//! Its first [`screen`] goes to the lines with the best scores. After it come a few other findings.

use std::cmp::Reverse;

use crate::report::finding::{Change, Finding};
use crate::report::screen;
use crate::tuning::{FEW_LINES, MAX_CALM_LINES, MAX_SHOWN, SCREEN};

/// `findings` with the likely causes first, and with what is to be shown marked.
pub(crate) fn arranged(mut findings: Vec<Finding>, has_baseline: bool) -> Vec<Finding> {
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
    screen::fill(&mut findings);
    // What is on the first screen comes first, in the log's order, since errors follow from earlier ones.
    findings.sort_by_key(|finding| {
        let first_shown = finding.passage.iter().find(|quote| quote.is_in_brief);
        first_shown.map_or(u64::MAX, |quote| quote.position)
    });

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
            finding.best(most).into_iter().for_each(|at| finding.passage[at].is_in_brief = true);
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
