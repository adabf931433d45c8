//! Whether a line fits a template and its slots, and where the slots' values are.
//!
//! A slot takes the shortest stretch after which the next constant follows. A slot that may hold
//! spaces also needs the slots to fit that come after it, up to the next such slot. No other choice is
//! ever taken back, so the time is at most the line's length times the template's.

use std::ops::Range;

use regpat_core::{SlotKind, Template};

use crate::lex::bytes::is_in_word;
use crate::lex::level::{Level, find_level};
use crate::lex::lexicon::{Sense, sense};
use crate::lex::script::{Class, is_name, part_at, piece_at};
use crate::lex::value::Value;
use crate::set::filling::{Filling, Piece, Strictness, is_elastic};
use crate::shape::masked::Shape;

/// A line that templates are tried on.
pub(crate) struct Subject<'a> {
    text: &'a [u8],
    values: &'a [Value],
    /// Where the level of an error starts. Only a slot that takes anything takes it.
    error: Option<usize>,
    /// Whether `text` spells its values out, so that a constant may hold them.
    is_spelled: bool,
    is_name: bool,
}

/// A place in the text, and the number of the first value that does not start before it.
#[derive(Clone, Copy)]
struct Cursor {
    at: usize,
    value: usize,
}

impl<'a> Subject<'a> {
    pub(crate) fn of_shape(shape: &'a Shape) -> Self {
        let error = find_level(shape.text()).filter(|(level, _)| *level >= Level::Error);
        Self {
            text: shape.text(),
            values: shape.values(),
            error: error.map(|(_, word)| word.start),
            is_spelled: false,
            is_name: is_name(shape.text()),
        }
    }

    /// `values` are those of `line` that are not empty.
    pub(crate) fn of_line(line: &'a [u8], values: &'a [Value]) -> Self {
        Self { text: line, values, error: None, is_spelled: true, is_name: is_name(line) }
    }

    /// Whether the line fits `template`. If so, `spans` has the place of each slot's value.
    pub(crate) fn fits(
        &self,
        template: &Template,
        strictness: Strictness,
        spans: &mut Vec<Range<usize>>,
    ) -> bool {
        spans.clear();
        Attempt { subject: self, template, strictness, spans }.run().is_some()
    }
}

struct Attempt<'a> {
    subject: &'a Subject<'a>,
    template: &'a Template,
    strictness: Strictness,
    spans: &'a mut Vec<Range<usize>>,
}

impl Attempt<'_> {
    fn run(&mut self) -> Option<()> {
        let mut cursor = self.constant(0, Cursor { at: 0, value: 0 })?;
        while self.spans.len() < self.template.slots.len() {
            cursor = self.slot(cursor)?;
        }
        Some(())
    }

    /// Fills the next slot, and passes the constant after it. An elastic one brings the rigid ones along.
    fn slot(&mut self, start: Cursor) -> Option<Cursor> {
        let (number, slots) = (self.spans.len(), &self.template.slots);
        let kind = slots[number].kind;
        let mut filling = Filling::new(kind, self.strictness, &self.subject.text[..start.at]);
        let mut end = start;
        // Most places are refused by one byte.
        let next = self.template.pattern.constants()[number + 1].first();
        let wanted = next.filter(|_| self.strictness == Strictness::Exact);
        loop {
            if wanted.is_none_or(|wanted| self.subject.text.get(end.at) == Some(wanted))
                && filling.is_complete()
                && let Some(mut cursor) = self.constant(number + 1, end)
            {
                self.spans.push(filling.trim(self.subject.text, start.at..end.at));
                loop {
                    if !is_elastic(kind)
                        || slots.get(self.spans.len()).is_none_or(|slot| is_elastic(slot.kind))
                    {
                        return Some(cursor);
                    }
                    let Some(next) = self.slot(cursor) else { break };
                    cursor = next;
                }
                self.spans.truncate(number);
            }
            let (piece, next) = self.piece(end, filling.reads_words())?;
            filling.take(piece, &self.subject.text[..end.at]).then_some(())?;
            end = next;
        }
    }

    /// The value, word or other byte at `cursor`, and the place after it.
    #[inline]
    fn piece(
        &self,
        Cursor { at, value }: Cursor,
        reads_words: bool,
    ) -> Option<(Piece<'_>, Cursor)> {
        let Subject { text, values, error, is_name, .. } = *self.subject;
        let next = values.get(value);
        if let Some(next) = next.filter(|next| next.start() == at) {
            let piece = if next.is_crowd { Piece::Crowd } else { Piece::Value }(next.kind);
            return Some((piece, Cursor { at: next.end(), value: value + 1 }));
        }
        let (piece, end) = match *text.get(at)? {
            byte if byte == b'\n' || error == Some(at) => (Piece::Barrier, at + 1),
            b'\\' if text.get(at + 1) == Some(&b'"') => (Piece::Mark(b'\\'), at + 2),
            byte if byte.is_ascii_whitespace() => (Piece::Space(byte), at + 1),
            byte if !reads_words => (Piece::Mark(byte), at + 1),
            byte => {
                match part_at(&text[..next.map_or(text.len(), |next| next.start())], at, is_name) {
                    (Class::Letter | Class::Unspaced, end)
                        if error.is_some_and(|error| (at..end).contains(&error)) =>
                    {
                        (Piece::Barrier, end)
                    }
                    (Class::Letter | Class::Unspaced, end) => (Piece::Word(&text[at..end]), end),
                    (Class::Numeral, end) => (Piece::Value(SlotKind::Number), end),
                    (_, end) => (Piece::Mark(byte), end),
                }
            }
        };
        Some((piece, Cursor { at: end, value }))
    }

    /// Passes the constant with this number. The last must end the line.
    #[inline]
    fn constant(&self, number: usize, Cursor { at, mut value }: Cursor) -> Option<Cursor> {
        let Subject { text, values, is_spelled, .. } = *self.subject;
        let constant = &self.template.pattern.constants()[number];
        let open = &text
            [..values.get(value).filter(|_| !is_spelled).map_or(text.len(), |next| next.start())];
        let is_last = number == self.template.slots.len();
        let end = match self.strictness {
            Strictness::Exact if is_last && at + constant.len() != text.len() => return None,
            // Most constants are a byte or none, for which a call of the C library is slow.
            Strictness::Exact if constant.len() < 2 => (constant.is_empty()
                || open.get(at) == constant.first())
            .then_some(at + constant.len())?,
            Strictness::Exact => open[at..].starts_with(constant).then_some(at + constant.len())?,
            Strictness::Loose => {
                let constant = if number > 0 { without_unit(constant) } else { constant };
                let end = pass_loosely(constant, open, at)?;
                (!is_last || text[end..].iter().all(|&byte| is_padding(byte))).then_some(end)?
            }
        };
        while values.get(value).is_some_and(|next| next.start() < end) {
            value += 1;
        }
        Some(Cursor { at: end, value })
    }
}

/// A constant that follows a slot, without the unit that it starts with.
pub(crate) fn without_unit(constant: &[u8]) -> &[u8] {
    let [b' ', _, ..] = constant else { return constant };
    let (_, end) = piece_at(constant, 1);
    if sense(&constant[1..end]) == Sense::Unit { &constant[end..] } else { constant }
}

/// The end of `constant` at `at` in `text`, with any padding, and with or without quotes at its ends.
fn pass_loosely(constant: &[u8], text: &[u8], mut at: usize) -> Option<usize> {
    let is_letter = |byte: Option<&u8>| byte.is_some_and(|&byte| is_in_word(byte));
    if !constant.is_empty()
        && constant.iter().all(|&byte| is_padding(byte))
        && text.get(at).is_some_and(|&byte| !is_padding(byte))
    {
        return None;
    }
    let mut passed = 0;
    while let Some(&wanted) = constant.get(passed) {
        let (before, found) = (text[..at].last(), text.get(at));
        if found == Some(&wanted) {
            (passed, at) = (passed + 1, at + 1);
        } else if is_padding(wanted) && !(is_letter(before) && is_letter(found))
            || wanted == b'"' && (passed == 0 || passed + 1 == constant.len())
        {
            passed += 1;
        } else if is_padding(*found?)
            && !(is_letter(constant[..passed].last()) && is_in_word(wanted))
        {
            at += 1;
        } else {
            return None;
        }
    }
    Some(at)
}

fn is_padding(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}
