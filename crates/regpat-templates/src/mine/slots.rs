//! Gives a pattern its slots: their names, and the narrowest kinds that its lines fit.

use regpat_core::{Pattern, Slot, SlotKind, Template, is_blank};

use crate::lex::level::Level;
use crate::lex::token::Kinds;
use crate::merge::may_be_header;
use crate::set::filling::{Strictness, is_elastic, widenings};
use crate::set::fit::Subject;
use crate::shape::masked::Shape;
use crate::tuning::MAX_NARROWED;

/// The template with this pattern, whose variables held these things.
pub(crate) fn template_of(pattern: Pattern, holds: &[Kinds]) -> Template {
    let slot = |(around, holds): (&[Vec<u8>], &Kinds)| {
        let is_quoted = around[0].ends_with(b"\"") && around[1].starts_with(b"\"");
        let mut slot = Slot::new(match holds.kind() {
            SlotKind::Phrase | SlotKind::Text if is_quoted => SlotKind::Quoted,
            SlotKind::Quoted if !is_quoted => SlotKind::Value,
            kind => kind,
        });
        slot.name = key_at_end(&around[0]).filter(|_| slot.kind != SlotKind::Space);
        slot
    };
    let slots: Vec<_> = pattern.constants().windows(2).zip(holds).map(slot).collect();
    Template::new(pattern, slots)
}

/// Widens the slots of `template` as little as lets the shapes fit, and says which of them do.
///
/// Merges that were each sound can add up to a header and then any words, and no short message would
/// be new again. So only a shape that `is_alone` gets such a slot.
pub(super) fn fit_to(template: &mut Template, shapes: &[&Shape], is_alone: bool) -> Vec<bool> {
    if !is_alone && takes_any_message(template) {
        template.slots.last_mut().expect("the slot of the message").kind = SlotKind::Values;
    }
    let subjects: Vec<_> = shapes.iter().map(|shape| Subject::of_shape(shape)).collect();
    let mut fitted = vec![true; shapes.len()];
    let mut spans = Vec::new();
    // A wider slot may end sooner, and so spoil an earlier fit.
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (subject, fitted) in subjects.iter().zip(&mut fitted).filter(|(_, fitted)| **fitted) {
            let mut fits =
                |template: &Template| subject.fits(template, Strictness::Exact, &mut spans);
            if !fits(template) {
                let narrow = template.slots.clone();
                *fitted =
                    widen(template, is_alone, fits) && (is_alone || !takes_any_message(template));
                has_changed |= *fitted;
                if !*fitted {
                    template.slots = narrow;
                }
            }
        }
    }
    fitted
}

/// Widens every slot in full, and narrows each again as far as the template still `fits`.
///
/// It fails if the template cannot fit, or has too many slots to narrow and `must` not.
fn widen(template: &mut Template, must: bool, mut fits: impl FnMut(&Template) -> bool) -> bool {
    let kinds: Vec<_> = template.slots.iter().map(|slot| slot.kind).collect();
    for slot in &mut template.slots {
        slot.kind = widenings(slot.kind).last().unwrap_or(slot.kind);
    }
    if kinds.len() > MAX_NARROWED && !must || !fits(template) {
        return false;
    }
    let mut order: Vec<_> = (0..kinds.len()).collect();
    order.sort_by_key(|&at| (is_elastic(kinds[at]), kinds[at] == SlotKind::Word));
    for at in order.into_iter().take(MAX_NARROWED) {
        widenings(kinds[at]).any(|kind| {
            template.slots[at].kind = kind;
            fits(template)
        });
    }
    true
}

/// Whether `template` is no more than a header, and then a slot for several words.
fn takes_any_message(template: &Template) -> bool {
    let ([.., before, end], Some(last)) = (template.pattern.constants(), template.slots.last())
    else {
        return false;
    };
    matches!(last.kind, SlotKind::Phrase | SlotKind::Text)
        && is_blank(end)
        && !before.ends_with(b"=")
        && may_be_header(&Shape::of_template(template).tokens())
}

/// The key that `constant` ends in: `port=`, `port: ` or `"port":"`.
fn key_at_end(constant: &[u8]) -> Option<String> {
    fn unquoted(text: &str) -> &str {
        let text = text.strip_suffix(['"', '\'']).unwrap_or(text);
        text.strip_suffix('\\').unwrap_or(text)
    }
    let sign = constant.iter().rfind(|byte| !matches!(byte, b' ' | b'"' | b'\'' | b'\\'));
    sign.filter(|sign| matches!(sign, b'=' | b':'))?;
    let text = constant.utf8_chunks().last().filter(|chunk| chunk.invalid().is_empty())?.valid();
    let text = unquoted(text).trim_end_matches(' ');
    let signed = [":=", " =", "=", ":"].iter().find_map(|sign| text.strip_suffix(sign))?;
    let key =
        unquoted(signed).rsplit(|c: char| !c.is_alphanumeric() && !"_-.@".contains(c)).next()?;
    let key = key.trim_start_matches(['-', '.']);
    let is_level =
        text.ends_with(':') && signed == unquoted(signed) && Level::named(key.as_bytes()).is_some();
    (key.chars().any(char::is_alphabetic) && !is_level).then(|| key.to_owned())
}
