//! The slots in which a new value would be news.

use regpat_core::{Slot, SlotKind, Template};
use regpat_templates::Level;

use super::alarm::{Alarm, is_outcome};
use super::baseline::{Few, Seen};
use super::tuning::RECORDS_A_VALUE;

/// A slot that had few values in the old logs.
#[derive(Debug)]
pub(super) struct Watch<'b> {
    pub(super) old: &'b Few,
    /// Whether its values came again and again, so that another is a surprise.
    pub(super) is_settled: bool,
    /// Whether it held nothing but zeros, where a zero means that all went well.
    had_no_faults: bool,
    /// The worst class of the HTTP statuses that it held, if it held those.
    worst_status: Option<u8>,
    worst_alarm: Alarm,
    /// Whether it stands where logs give the number of their process or thread.
    pub(super) may_name_a_process: bool,
}

impl<'b> Watch<'b> {
    pub(super) fn all((seen, template): (&'b Seen, &Template)) -> Vec<Self> {
        let watch = |old: &'b Few| {
            let values = || old.values.iter().map(|(value, _)| &value[..]);
            let around = &template.pattern.constants()[old.slot..=old.slot + 1];
            let classes: Option<Vec<_>> = values().map(status_class).collect();
            Self {
                old,
                is_settled: seen.count >= RECORDS_A_VALUE * old.values.len() as u64,
                had_no_faults: values().all(|value| value == b"0")
                    && is_outcome(&around[0], &around[1]),
                worst_status: classes
                    .filter(|_| old.has(b"200"))
                    .and_then(|all| all.into_iter().max()),
                may_name_a_process: may_name_a_process(template, old.slot),
                worst_alarm: values().map(|value| Alarm::of(value, None)).max().unwrap_or_default(),
            }
        };
        seen.few.iter().map(watch).collect()
    }

    /// Whether a new `value` tells of a failure, as the old ones did not: exit code 1 after 0,
    /// status 503 after 200, `FAILED` after `PASSED`.
    pub(super) fn is_worse(&self, value: &[u8]) -> bool {
        if value.strip_prefix(b"-").unwrap_or(value).iter().all(u8::is_ascii_digit) {
            let classes = status_class(value).zip(self.worst_status);
            return self.had_no_faults && !value.is_empty()
                || classes.is_some_and(|(new, old)| new == SERVER_ERROR && old < new);
        }
        self.worst_alarm < Alarm::Failure && Alarm::of(value, None) == Alarm::Failure
    }
}

/// By its name, by its brackets as in `sshd[81]:`, or by standing before all words but the level.
fn may_name_a_process(template: &Template, slot: usize) -> bool {
    let (before, after) = template.pattern.constants().split_at(slot + 1);
    let words = before.iter().flat_map(|text| text.split(|byte| !byte.is_ascii_alphabetic()));
    let is_in_header = { words }.all(|word| word.len() < 2 || Level::named(word).is_some());
    let is_process = |name: &String| PROCESS.iter().any(|key| name.eq_ignore_ascii_case(key));
    let Slot { name, kind, .. } = &template.slots[slot];
    name.as_ref().is_some_and(is_process)
        || *kind == SlotKind::Number
            && (is_in_header || before[slot].ends_with(b"[") && after[0].starts_with(b"]"))
}

const PROCESS: [&str; 6] = ["pid", "ppid", "tid", "process", "process_id", "thread_id"];
const SERVER_ERROR: u8 = b'5';

fn status_class(value: &[u8]) -> Option<u8> {
    if let [class @ b'1'..=b'5', b'0'..=b'2', b'0'..=b'9'] = value { Some(*class) } else { None }
}
