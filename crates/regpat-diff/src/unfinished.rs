//! Tells a line that was cut short from a new one.

use regpat_core::{SlotKind, Template};
use regpat_io::{Block, Error, Input};

/// Whether `log` ends without a line end, as one does that is still written to.
pub(crate) fn lacks_last_line_end(log: &Input) -> Result<bool, Error> {
    let (mut reader, mut block) = (log.open()?, Block::default());
    while reader.fill(&mut block)? {}
    Ok(reader.lacks_last_line_end())
}

/// Whether `text` may be the start of a line of `template`. It must have reached one of the template's
/// words, unless it has no word yet.
pub(crate) fn is_cut_short(text: &[u8], template: &Template) -> bool {
    let has_word =
        |text: &[u8]| text.windows(4).any(|four| four.iter().all(u8::is_ascii_alphabetic));
    let slots = [None].into_iter().chain(template.slots.iter().map(|slot| Some(slot.kind)));
    let (mut rest, mut is_anchored) = (text, !has_word(text));
    for (slot, constant) in slots.zip(template.pattern.constants()) {
        let may_hold = |value: &[u8]| match slot {
            None => value.is_empty(),
            Some(SlotKind::Text | SlotKind::Quoted | SlotKind::Json | SlotKind::Any) => true,
            Some(SlotKind::Time | SlotKind::Number | SlotKind::Quantity) => !has_word(value),
            Some(_) => !value.trim_ascii().contains(&b' '),
        };
        let starts = || (0..=rest.len()).take_while(|&at| may_hold(&rest[..at]));
        // A time may hold the constant that follows it, which is mostly a space.
        let mut whole = starts().filter(|&at| rest[at..].starts_with(constant));
        let whole = if slot == Some(SlotKind::Time) { whole.last() } else { whole.next() };
        match whole.filter(|_| slot.is_none() || !constant.is_empty()) {
            Some(at) => rest = &rest[at + constant.len()..],
            None => {
                let is_start = |at: usize| is_anchored || has_word(&rest[at..]);
                return starts().any(|at| constant.starts_with(&rest[at..]) && is_start(at));
            }
        }
        is_anchored |= has_word(constant);
    }
    false
}
