//! A line with its values masked.

use std::hash::{Hash, Hasher};

use regpat_core::{SlotKind, Template, is_blank};

use crate::lex::id::find_numbers;
use crate::lex::scan::find_values;
use crate::lex::token::Token;
use crate::lex::tokenize::tokenize;
use crate::lex::value::Value;

/// A line in which one byte stands for each value.
///
/// Only `values` says which bytes those are, so no byte of a line is ever taken for a value.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shape {
    text: Vec<u8>,
    values: Vec<Value>,
}

impl Shape {
    pub(crate) fn of_line(line: &[u8]) -> Self {
        let (mut shape, mut values) = (Self::default(), Vec::new());
        find_masked(line, &mut values);
        shape.mask(line, &values);
        shape
    }

    /// Becomes `line` with these values masked.
    pub(crate) fn mask(&mut self, line: &[u8], values: &[Value]) {
        self.text.clear();
        self.values.clear();
        let mut copied = 0;
        for value in values {
            self.text.extend_from_slice(&line[copied..value.start()]);
            self.push(*value);
            copied = value.end();
        }
        self.text.extend_from_slice(&line[copied..]);
    }

    /// The shape that stands for the lines of `template`.
    pub(crate) fn of_template(template: &Template) -> Self {
        let mut shape = Self::default();
        let mut kinds = template.slots.iter().map(|slot| slot.kind);
        for constant in template.pattern.constants() {
            shape.text.extend(constant);
            if let Some(kind) = kinds.next().filter(|&kind| kind != SlotKind::Space) {
                shape.push(Value::new(0..0, kind));
            }
        }
        shape
    }

    /// This shape with more masked: `masks` rise, and take the place of any values within them.
    pub(crate) fn with_masks(&self, masks: &[Value]) -> Self {
        let is_kept =
            |value: &&Value| !masks.iter().any(|mask| mask.range().contains(&value.start()));
        let mut values: Vec<_> = self.values.iter().filter(is_kept).chain(masks).copied().collect();
        values.sort_unstable();
        let mut shape = Self::default();
        shape.mask(&self.text, &values);
        shape
    }

    pub(crate) fn text(&self) -> &[u8] {
        &self.text
    }

    pub(crate) fn values(&self) -> &[Value] {
        &self.values
    }

    pub(crate) fn tokens(&self) -> Vec<Token<'_>> {
        tokenize(&self.text, &self.values)
    }

    /// Adds a value. Its byte is a control character, one for each kind, so the text hashes well.
    #[inline]
    fn push(&mut self, value: Value) {
        self.values.push(value.moved(self.text.len()..self.text.len() + 1));
        self.text.push(Value::STAND_INS.start + value.kind as u8);
    }
}

impl Hash for Shape {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(&self.text);
    }
}

/// Replaces `values` with those that the shape of `line` masks. One name, path or date alone is looked into.
pub(crate) fn find_masked(line: &[u8], values: &mut Vec<Value>) {
    find_values(line, values);
    if let [value] = values[..]
        && match value.kind {
            SlotKind::Id | SlotKind::Path | SlotKind::Url => true,
            SlotKind::Address => line.contains(&b'@'),
            SlotKind::Time => line.iter().all(|&byte| byte != b':' && !byte.is_ascii_alphabetic()),
            _ => false,
        }
        && is_blank(&line[..value.start()])
        && is_blank(&line[value.end()..])
    {
        find_numbers(line, values);
    }
}
