//! How much of a line a template needs to see.

use regpat_core::{Slot, SlotKind, Template};

use crate::lex::scan::find_values;
use crate::lex::value::Value;

/// Whether a line's shape is enough to tell that it fits a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    /// It is, as for nearly all mined templates.
    Shape,
    /// It has a slot inside a name, as in `scan_*{number}.tiff`. Mining gives such templates too, so
    /// its bytes are only tried on a line whose shape fits nothing.
    Maybe,
    /// A person wrote it: it has a variable that takes anything, or a value among its words.
    Literal,
}

impl Detail {
    pub(crate) fn of(template: &Template) -> Self {
        if template.slots.iter().any(|slot| slot.kind == SlotKind::Any) {
            return Self::Literal;
        }
        let constants = template.pattern.constants();
        let is_inside_name = |(slot, before): (&Slot, &Vec<u8>)| {
            let name = before.strip_suffix(b"-").or(before.strip_suffix(b"_")).unwrap_or(before);
            name.last().is_some_and(u8::is_ascii_alphanumeric)
                && matches!(slot.kind, SlotKind::Number | SlotKind::Id | SlotKind::Word)
        };
        // An object ends at its brace, whatever follows it.
        let stand_in = |slot: &Slot| match slot.kind {
            SlotKind::Json => &br#"{"":""}"#[..],
            _ => &[Value::STAND_INS.start],
        };
        let (mut text, mut values) = (constants[0].clone(), Vec::new());
        for (slot, constant) in template.slots.iter().zip(&constants[1..]) {
            text.extend_from_slice(stand_in(slot));
            text.extend_from_slice(constant);
        }
        find_values(&text, &mut values);
        values.retain(|value| text[value.range()].iter().any(u8::is_ascii_alphanumeric));
        // What touches the slot before it may have been part of a word, and a line of one value is looked into.
        let stands_free = |value: &Value| {
            text[..value.start()]
                .iter()
                .rev()
                .take_while(|&&byte| byte != b' ')
                .all(|&byte| byte != Value::STAND_INS.start)
        };
        if values.iter().any(stands_free)
            && text.trim_ascii().contains(&b' ')
            && !is_one_path(constants)
        {
            Self::Literal
        } else if !values.is_empty() || template.slots.iter().zip(constants).any(is_inside_name) {
            Self::Maybe
        } else {
            Self::Shape
        }
    }
}

/// Whether these constants make one path with numbers between them, although it has spaces.
fn is_one_path(constants: &[Vec<u8>]) -> bool {
    let (text, mut values) = (constants.join(&b'0'), Vec::new());
    find_values(text.trim_ascii(), &mut values);
    matches!(values[..], [only] if only.range() == (0..text.trim_ascii().len()))
}
