//! Whether a template knows the outcome of a record that fits it.

use std::ops::Range;

use regpat_core::{SlotKind, Template};

use crate::outcome::RecordOutcome;
use crate::outcome::counts::{find_wording, knows_state};
use crate::outcome::wording::has_failure;
use crate::set::sample::{CALM, SampleLine};
use crate::vocabulary::is_null;

/// Whether `template` has had this outcome.
///
/// One that a person or format 2 gave may not list what it has had. It also knows the failure that its
/// constants spell out, and if it lists no states, it has none to compare with.
#[inline]
pub(super) fn knows(template: &Template, outcome: &RecordOutcome) -> bool {
    let (listed, may_omit) = (&template.outcomes, !template.is_mined);
    match outcome.failure() {
        Some(failure) => {
            find_wording(&listed.failures, failure).is_some()
                || may_omit && spells(template, failure)
        }
        None => {
            may_omit && listed.states.is_empty()
                || outcome.states().all(|state| knows_state(&listed.states, state))
        }
    }
}

/// Whether a plain `*` of `template` covers all that is new in `outcome`. A person writes one to say that
/// anything may stand there. It hides a failure only if the constants tell of one too.
///
/// The template's slots have these `spans` of `text`.
pub(super) fn ignores(
    template: &Template,
    outcome: &RecordOutcome,
    text: &[u8],
    spans: &[Range<usize>],
) -> bool {
    let (mut rest, mut copied) = (Vec::new(), 0);
    let slots = template.slots.iter().zip(spans);
    for (_, span) in slots.filter(|(slot, _)| slot.kind == SlotKind::Any && slot.form.is_none()) {
        rest.extend([&text[copied..span.start], CALM].concat());
        copied = span.end;
    }
    if template.is_mined || rest.is_empty() {
        return false;
    }
    rest.extend(&text[copied..]);
    outcome.failure().is_none()
        || RecordOutcome::of(&rest).failure().is_some_and(|failure| spells(template, failure))
}

/// Whether `failure` is the wording that the constants of `template` give by themselves.
fn spells(template: &Template, failure: &str) -> bool {
    RecordOutcome::of(&SampleLine::of(template).text).failure() == Some(failure)
}

/// Whether no slot for words has a word of failure, and none that held only nulls has anything else.
pub(super) fn takes_values(template: &Template, text: &[u8], spans: &[Range<usize>]) -> bool {
    template.slots.iter().zip(spans).all(|(slot, span)| match slot.kind {
        SlotKind::Text | SlotKind::Quoted | SlotKind::Json | SlotKind::Any => true,
        SlotKind::Null => is_null(&text[span.clone()]),
        _ => !has_failure(&text[span.clone()]),
    })
}
