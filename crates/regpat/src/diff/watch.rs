//! The slots in which a new value would be news.

use regpat_core::{Slot, SlotKind, Template};
use regpat_templates::Level;

use super::baseline::{Few, Seen};
use super::tuning::RECORDS_A_VALUE;
use crate::alarm::{Alarm, Telling, is_outcome};

/// A slot that had few values in the old logs, or none that told of a failure.
#[derive(Debug)]
pub(super) struct Watch {
    /// It lists no values if they were many.
    pub(super) old: Few,
    /// Whether its values came again and again, so that another is a surprise.
    pub(super) is_settled: bool,
    /// Whether it held nothing but zeros, where a zero means that all went well.
    had_no_faults: bool,
    /// The worst class of the HTTP statuses that it held, if it held those.
    worst_status: Option<u8>,
    telling: Telling,
    worst_alarm: Alarm,
    /// Whether it stands where logs give the number of their process or thread.
    pub(super) may_name_a_process: bool,
}

impl Watch {
    pub(super) fn all((seen, template): (&Seen, &Template)) -> Vec<Self> {
        let few = seen.few.iter().map(|old| Self::of_few(old, seen.count, template));
        let open = seen.worst.iter().filter(|worst| worst.alarm < Alarm::Failure);
        let many = open.filter(|worst| seen.few.iter().all(|few| few.slot != worst.slot));
        few.chain(many.map(|worst| Self::of_many(worst.slot, worst.alarm, template))).collect()
    }

    fn of_few(old: &Few, records: u64, template: &Template) -> Self {
        let values = || old.values.iter().map(|(value, _)| &value[..]);
        let around = &template.pattern.constants()[old.slot..=old.slot + 1];
        let classes: Option<Vec<_>> = values().map(status_class).collect();
        let telling = Telling::of(&template.slots[old.slot]);
        Self {
            old: old.clone(),
            is_settled: records >= RECORDS_A_VALUE * old.values.len() as u64,
            had_no_faults: values().all(|value| value == b"0")
                && is_outcome(&around[0], &around[1]),
            worst_status: classes.filter(|_| old.has(b"200")).and_then(|all| all.into_iter().max()),
            telling,
            worst_alarm: values().map(|value| telling.alarm(value)).max().unwrap_or_default(),
            may_name_a_process: may_name_a_process(template, old.slot),
        }
    }

    fn of_many(slot: usize, worst_alarm: Alarm, template: &Template) -> Self {
        Self {
            old: Few { slot, values: Vec::new() },
            is_settled: false,
            had_no_faults: false,
            worst_status: None,
            telling: Telling::of(&template.slots[slot]),
            worst_alarm,
            may_name_a_process: false,
        }
    }

    /// How much a new `value` tells of a failure, if more than the old ones did: exit code 1 after 0,
    /// status 503 after 200, `FAILED` after `PASSED`.
    pub(super) fn alarm(&self, value: &[u8]) -> Alarm {
        if value.strip_prefix(b"-").unwrap_or(value).iter().all(u8::is_ascii_digit) {
            let classes = status_class(value).zip(self.worst_status);
            let is_worse = self.had_no_faults && !value.is_empty()
                || classes.is_some_and(|(new, old)| new == SERVER_ERROR && old < new);
            return if is_worse { Alarm::Failure } else { Alarm::Calm };
        }
        Some(self.telling.alarm(value))
            .filter(|&alarm| alarm > self.worst_alarm)
            .unwrap_or_default()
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
