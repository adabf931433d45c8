//! The order of the findings, and which of them a short report shows.

use std::cmp::Reverse;

use super::alarm::Alarm;
use super::finding::{Change, Finding};
use super::tuning::{MAX_MINOR_SHOWN, MAX_SHOWN};

/// How much a finding matters, the most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    NewFailure,
    /// A known failure that has become more frequent.
    Flood,
    /// New lines with a warning, or with words of trouble.
    Trouble,
    /// A change that is too large for chance.
    Tested,
    New,
    Gone,
}

/// Sorts `findings`, the likeliest cause first, and marks those to show.
pub(super) fn rank(findings: &mut [Finding]) {
    // A cause comes before its effects; and what the log has much of matters more.
    findings.sort_by_cached_key(|finding| {
        let class = class(finding);
        let size = if class == Class::NewFailure {
            0
        } else {
            finding.new_count.abs_diff(finding.old_count)
        };
        let size = if let Change::Value { .. } = finding.change { finding.new_count } else { size };
        (class, Reverse(size), finding.lines().next(), finding.templates.clone())
    });
    let has_failed = findings.first().is_some_and(|first| class(first) == Class::NewFailure);
    let is_minor = |finding: &Finding| match (&finding.change, class(finding)) {
        (_, Class::NewFailure | Class::Flood) => false,
        (Change::New | Change::Value { .. }, _) if has_failed => true,
        (_, class) => class >= Class::New,
    };
    let minor = findings.iter().filter(|finding| is_minor(finding)).count();
    // Beside a failure, other news is shown only if there is little of it.
    let mut minor_left = if has_failed && minor > MAX_MINOR_SHOWN { 0 } else { MAX_MINOR_SHOWN };
    let mut left = MAX_SHOWN;
    for finding in findings {
        let is_minor = is_minor(finding);
        finding.shown = left > 0 && (!is_minor || minor_left > 0);
        left -= usize::from(finding.shown);
        minor_left -= usize::from(finding.shown && is_minor);
    }
}

fn class(finding: &Finding) -> Class {
    match (&finding.change, finding.alarm) {
        (Change::New | Change::Value { .. }, Alarm::Failure) => Class::NewFailure,
        (Change::More(_), Alarm::Failure) => Class::Flood,
        (Change::New, Alarm::Doubtful | Alarm::Trouble) => Class::Trouble,
        (Change::New, _) => Class::New,
        _ if finding.chance.is_some() => Class::Tested,
        _ => Class::Gone,
    }
}
