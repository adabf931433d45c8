//! A record's shape: its text with two bytes in the place of each value.
//!
//! The first of the two is a NUL and the second a [`Tag`]. A NUL in the text is a value itself, so no
//! byte of a line is ever taken for a tag.

pub(crate) mod cache;
pub(crate) mod memo;

use std::ops::Range;

use regpat_core::SlotKind;

use crate::level::Level;
use crate::lex::holds::Holds;
use crate::lex::scan::find_values;
use crate::lex::token::{Kind, Token};
use crate::tuning::{MAX_READ_BYTES, MAX_SHAPE_BYTES};

pub(crate) const ESCAPE: u8 = 0;

/// What stands at a place in a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    /// One value of this kind.
    Value(SlotKind),
    /// Whatever a slot of this kind may have held.
    Slot(SlotKind),
    /// No text: the next word gives this level.
    Level(Level),
    /// No text: an envelope ends here.
    Inside,
}

impl Tag {
    #[inline]
    fn to_byte(self) -> u8 {
        match self {
            Self::Value(kind) => 0x80 | kind as u8,
            Self::Slot(kind) => 0xA0 | kind as u8,
            Self::Level(level) => 0xC0 | level as u8,
            Self::Inside => 0xE0,
        }
    }

    #[inline]
    pub(crate) fn from_byte(byte: u8) -> Option<Self> {
        let number = usize::from(byte & 0x1F);
        match byte & 0xE0 {
            0x80 => SlotKind::ALL.get(number).copied().map(Self::Value),
            0xA0 => SlotKind::ALL.get(number).copied().map(Self::Slot),
            0xC0 => Level::ALL.get(number).copied().map(Self::Level),
            _ => (byte == 0xE0).then_some(Self::Inside),
        }
    }
}

/// The place of a value in a line, with its tag. It may be empty, as in `name=""`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value {
    start: u32,
    end: u32,
    pub(crate) tag: Tag,
}

impl Value {
    #[inline]
    pub(crate) fn new(place: Range<usize>, tag: Tag) -> Self {
        Self { start: place.start as u32, end: place.end as u32, tag }
    }

    #[inline]
    pub(crate) fn start(self) -> usize {
        self.start as usize
    }

    #[inline]
    pub(crate) fn end(self) -> usize {
        self.end as usize
    }
}

/// Replaces `shape` with that of `text`, and `values` with the values that it masks.
#[inline]
pub(crate) fn find_shape(text: &[u8], values: &mut Vec<Value>, shape: &mut Vec<u8>) {
    find_masked(text, values);
    mask(text, values, shape);
}

fn find_masked(text: &[u8], values: &mut Vec<Value>) {
    find_values(&text[..text.len().min(MAX_READ_BYTES)], values);
    if text.len() + 2 * values.len() <= MAX_SHAPE_BYTES {
        return;
    }
    // What does not fit in a shape is one value.
    let (mut room, mut end) = (MAX_SHAPE_BYTES, 0);
    let fits = |value: &&Value| {
        let rest = room.checked_sub(value.start() - end + 2);
        rest.inspect(|&rest| (room, end) = (rest, value.end())).is_some()
    };
    let count = values.iter().take_while(fits).count();
    let last = values.get(count).map_or(text.len().min(MAX_READ_BYTES), |next| next.start());
    let cut = last.min(end + room);
    if cut < text.len() {
        let kind = if text[cut..].contains(&b'\n') { SlotKind::Any } else { SlotKind::Text };
        values.truncate(count);
        values.push(Value::new(cut..text.len(), Tag::Slot(kind)));
    }
}

/// Replaces `shape` with that of `text`, which has these values.
#[inline]
pub(crate) fn mask(text: &[u8], values: &[Value], shape: &mut Vec<u8>) {
    shape.clear();
    let mut copied = 0;
    for value in values {
        shape.extend_from_slice(&text[copied..value.start()]);
        shape.extend([ESCAPE, value.tag.to_byte()]);
        copied = value.end();
    }
    shape.extend_from_slice(&text[copied..]);
}

pub(crate) fn shape_of(text: &[u8]) -> Vec<u8> {
    let mut shape = Vec::new();
    find_shape(text, &mut Vec::new(), &mut shape);
    shape
}

/// The shape that stands for all lines that `tokens` cover.
pub(crate) fn shape_of_tokens(tokens: &[Token]) -> Vec<u8> {
    let (mut shape, mut is_first_line) = (Vec::new(), true);
    for token in tokens {
        is_first_line &= token.text() != b"\n";
        let level = match token.kind {
            Kind::Fixed if is_first_line => Some(Level::Error),
            Kind::Parameter if token.holds.has(Holds::LEVEL) => Some(Level::Info),
            _ => None,
        };
        let escaped = |tag: Tag| [ESCAPE, tag.to_byte()];
        let tags = [token.is_first_inside.then_some(Tag::Inside), level.map(Tag::Level)];
        shape.extend(tags.into_iter().flatten().flat_map(escaped));
        shape.extend(token.padding());
        match token.slot_holds().kind() {
            _ if !token.varies => shape.extend(token.text()),
            SlotKind::Text => shape.extend(escaped(Tag::Slot(token.slot_holds().kind_in_quotes()))),
            kind => shape.extend(escaped(Tag::Slot(kind))),
        }
    }
    shape
}

/// A place in a shape, in a form that finds it in each of the shape's lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Anchor {
    /// How many values come before it, and how many bytes lie between the last of them and it.
    values: u32,
    offset: u32,
}

impl Anchor {
    /// Gives the anchor for the start of a slice of `shape`. The slices must come in their order.
    pub(crate) fn finder(shape: &[u8]) -> impl FnMut(*const u8) -> Self {
        let (mut values, mut last_end, mut searched) = (0, 0, 0);
        move |place| {
            let at = place.addr() - shape.as_ptr().addr();
            for escape in (searched..at).filter(|&at| shape[at] == ESCAPE) {
                (values, last_end) = (values + 1, escape + 2);
            }
            searched = searched.max(at);
            Self { values, offset: (at - last_end) as u32 }
        }
    }

    /// The number of the value that ends here, if one does.
    pub(crate) fn value_before(self) -> Option<usize> {
        (self.values as usize).checked_sub(1).filter(|_| self.offset == 0)
    }

    /// Its place in the line that has these values.
    #[inline]
    pub(crate) fn in_line(self, values: &[Value]) -> usize {
        values[..self.values as usize].last().map_or(0, |last| last.end()) + self.offset as usize
    }
}
