//! The order of the findings, and which of them a short report shows.

use std::cmp::Reverse;

use super::finding::{Change, Finding};
use super::tuning::{MAX_BESIDE_FAILURE, MAX_GONE_SHOWN, MAX_MINOR_KINDS, MAX_SHOWN};
use crate::alarm::Alarm;

/// How much a finding matters, the most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    NewFailure,
    /// A known failure that has become more frequent.
    Flood,
    /// New lines with a word of failure under a milder level.
    Doubtful,
    /// New lines with a warning, or with words of trouble.
    Trouble,
    /// A change that is too large for chance.
    Tested,
    New,
    /// What every run has anew, such as its commit or its process's number.
    Renewed,
    Gone,
}

/// Sorts `findings`, the likeliest cause first, and marks those to show.
pub(super) fn rank(findings: &mut [Finding]) {
    findings.sort_by_cached_key(|finding| {
        let size = match finding.change {
            // A cause comes before its effects.
            _ if class(finding) == Class::NewFailure => 0,
            Change::Value => finding.new_count,
            _ => finding.new_count.abs_diff(finding.old_count),
        };
        (class(finding), Reverse(size), finding.lines().next(), finding.templates.clone())
    });
    let has_failed = findings.first().is_some_and(|first| class(first) == Class::NewFailure);
    let is_minor_news = |finding: &Finding| match class(finding) {
        Class::NewFailure | Class::Flood | Class::Gone => false,
        Class::New | Class::Renewed => true,
        _ => has_failed && matches!(finding.change, Change::New | Change::Value),
    };
    let minor = findings.iter().filter(|finding| is_minor_news(finding)).count();
    let mut kinds_left = if has_failed && minor > MAX_BESIDE_FAILURE { 0 } else { MAX_MINOR_KINDS };
    let (mut left, mut gone_left) = (MAX_SHOWN, MAX_GONE_SHOWN);
    let take = |room: &mut usize, size| room.checked_sub(size).map(|rest| *room = rest).is_some();
    for finding in findings.iter_mut() {
        let fits = match class(finding) {
            Class::Gone => take(&mut gone_left, 1),
            _ => !is_minor_news(finding) || take(&mut kinds_left, finding.templates.len()),
        };
        finding.shown = fits && take(&mut left, 1);
    }
    // A lone piece of news is shown whatever its size.
    if !has_failed && minor == 1 && left > 0 {
        findings
            .iter_mut()
            .filter(|finding| is_minor_news(finding))
            .for_each(|lone| lone.shown = true);
    }
    if left == MAX_SHOWN
        && let Some(first) = findings.first_mut()
    {
        first.shown = true;
    }
}

fn class(finding: &Finding) -> Class {
    match (&finding.change, finding.alarm) {
        (Change::New | Change::Value, Alarm::Failure) => Class::NewFailure,
        (Change::More(_), Alarm::Failure) => Class::Flood,
        (Change::New, Alarm::Doubtful) => Class::Doubtful,
        (Change::New | Change::Value, Alarm::Trouble) => Class::Trouble,
        (Change::New, _) => Class::New,
        (Change::Value, _) if finding.is_renewal => Class::Renewed,
        _ if finding.chance.is_some() => Class::Tested,
        _ => Class::Gone,
    }
}
