//! A line that a template stands for, made up from its constants and slots.

use regpat_core::{SlotKind, Template};

use crate::level::Level;
use crate::lex::scan::find_values;
use crate::lex::token::{Kind, Token};
use crate::lex::tokenize::tokenize;
use crate::shape::{Tag, Value, mask};

/// A value that tells of no failure under any key.
pub(super) const CALM: &[u8] = b"0";

/// A template's constants, with a calm value of the right kind in each slot.
pub(crate) struct SampleLine {
    pub(crate) text: Vec<u8>,
    slots: Vec<Value>,
}

impl SampleLine {
    pub(crate) fn of(template: &Template) -> Self {
        let (mut text, mut slots) = (template.pattern.prefix().to_vec(), Vec::new());
        for (slot, constant) in template.slots.iter().zip(&template.pattern.constants()[1..]) {
            let start = text.len();
            text.extend(match slot.kind {
                SlotKind::Space => &b""[..],
                // In syslog's form, after which the most envelopes are known.
                SlotKind::Time => b"May  9 07:00:01",
                SlotKind::Json => b"{}",
                _ => CALM,
            });
            let kind = widest_held(slot.kind);
            let value = Value::new(start..text.len(), Tag::Slot(kind));
            slots.extend((kind != SlotKind::Space).then_some(value));
            text.extend(constant);
        }
        Self { text, slots }
    }

    fn values(&self) -> Vec<Value> {
        let mut values = Vec::new();
        find_values(&self.text, &mut values);
        values
    }

    /// Whether a constant holds a value, as in `GET /health`. Only the line's bytes can fit that.
    pub(crate) fn spells_value(&self) -> bool {
        let is_spelled = |value: &Value| {
            let slot = self.slots.iter().find(|slot| slot.end() > value.start());
            slot.is_none_or(|slot| slot.start() > value.start() || slot.end() < value.end())
        };
        self.values().iter().any(|value| value.start() < value.end() && is_spelled(value))
    }

    /// The shape that stands for all lines of the template. None if a constant holds a NUL.
    pub(crate) fn shape(&self) -> Option<Vec<u8>> {
        let is_between_slots = |tag: &Value| {
            self.slots.iter().all(|slot| !(slot.start() + 1..slot.end()).contains(&tag.start()))
        };
        let mut values = self.values();
        values.retain(|value| {
            matches!(value.tag, Tag::Inside | Tag::Level(_)) && is_between_slots(value)
        });
        values.extend(&self.slots);
        values.sort_by_key(|value| (value.start(), value.end()));
        let mut shape = Vec::new();
        mask(&self.text, &values, &mut shape);
        (!self.text.contains(&0)).then_some(shape)
    }
}

/// The kind of all that a known slot stands for. One that has held only nulls has taken words too.
pub(crate) fn widest_held(kind: SlotKind) -> SlotKind {
    if kind == SlotKind::Null { SlotKind::Word } else { kind }
}

/// The tokens of a template's [shape](SampleLine::shape). Any word that may have been an error's level stays.
pub(crate) fn template_tokens(shape: &[u8]) -> Vec<Token<'_>> {
    let mut tokens = tokenize(shape).all;
    for token in &mut tokens {
        let is_word = matches!(token.kind, Kind::Word | Kind::Parameter);
        if is_word && Level::spelled(token.text()) >= Some(Level::Error) && token.text() != b"F" {
            *token = token.into_fixed();
        }
    }
    tokens
}
