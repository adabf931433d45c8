//! Reads a shape a word at a time, and notes what to mask in it.

use std::ops::Range;

use regpat_core::SlotKind;
use xxhash_rust::xxh3::xxh3_64;

use crate::lex::level::{Level, find_level};
use crate::lex::lexicon::{Sense, introduces_name, sense};
use crate::lex::quoted::closing_quote;
use crate::lex::script::{Class, is_name, part_at};
use crate::lex::value::Value;
use crate::shape::masked::Shape;
use crate::shape::seen::Seen;
use crate::tuning::MAX_NAME_WORDS;

/// How many words ahead a crowd is judged by, and so the most in one name.
pub(super) const AHEAD: usize = MAX_NAME_WORDS;

/// Reads one shape, a word at a time.
pub(super) struct Reader<'r> {
    pub(super) row: usize,
    pub(super) shape: &'r Shape,
    pub(super) seen: &'r Seen,
    /// Whether the shape has a mask that an earlier crowd left.
    pub(super) has_crowd: bool,
    is_name: bool,
    /// How far it has read, and the last word. That is empty at the end of the shape.
    pub(super) at: usize,
    pub(super) passed: Range<usize>,
    /// The next words.
    pub(super) ahead: [Range<usize>; AHEAD + 1],
    pub(super) masks: Vec<Value>,
    /// Whether a mask is there only for want of room.
    pub(super) is_given_up: bool,
    /// What readers are grouped by.
    pub(super) key: u64,
}

impl<'r> Reader<'r> {
    pub(super) fn new((row, (shape, seen)): (usize, &'r (Shape, Seen))) -> Self {
        let has_crowd = shape.values().iter().any(|value| value.is_crowd);
        let mut reader = Self {
            row,
            shape,
            seen,
            has_crowd,
            is_name: is_name(shape.text()),
            at: 0,
            passed: 0..0,
            ahead: Default::default(),
            masks: Vec::new(),
            is_given_up: false,
            key: 0,
        };
        reader.look_ahead(0);
        reader
    }

    /// Passes the next word, or the mask that starts there, and takes it for the key.
    pub(super) fn step(&mut self) {
        self.passed = self.ahead[0].clone();
        self.key = if self.masked().is_some() { 0 } else { self.hash(self.passed.clone()) };
        match self.masks.last().filter(|mask| mask.start() == self.passed.start) {
            Some(mask) => {
                self.at = mask.end();
                self.look_ahead(0);
            }
            None => {
                self.at = self.passed.end;
                self.ahead.rotate_left(1);
                self.look_ahead(AHEAD);
            }
        }
    }

    fn look_ahead(&mut self, from: usize) {
        for word in from..=AHEAD {
            let at = if word == 0 { self.at } else { self.ahead[word - 1].end };
            self.ahead[word] = next_word(self.shape, at, self.is_name);
        }
    }

    /// The kind of the mask that stands for the next word, if one does.
    pub(super) fn masked(&self) -> Option<SlotKind> {
        let start = self.ahead[0].start;
        let new = self.masks.last().filter(|mask| mask.start() == start).copied();
        Some(new.or_else(|| mask_at(self.shape, start))?.kind)
    }

    /// A hash of the word that follows the next `width`, and of what stands before it.
    pub(super) fn sequel(&self, width: usize) -> u64 {
        let width = if mask_at(self.shape, self.ahead[0].start).is_some() { 1 } else { width };
        self.hash(self.ahead[width - 1].end..self.ahead[width].end)
    }

    /// Whether there are `width` more words, and the first is not masked.
    pub(super) fn is_open(&self, width: usize) -> bool {
        !self.ahead[width - 1].is_empty() && self.masked().is_none()
    }

    /// Whether the next `width` words are what a slot of words takes.
    pub(super) fn is_name(&self, width: usize) -> bool {
        let (text, words) = (self.shape.text(), &self.ahead[..width]);
        let is_plain = |word: &Range<usize>| {
            (sense(&text[word.clone()]) != Sense::Alarm
                || width == 1 && introduces_name(&text[..word.start]))
                && mask_at(self.shape, word.start).is_none()
        };
        let is_joined = |pair: &[Range<usize>]| {
            pair[1].start - pair[0].end <= 1 && mask_at(self.shape, pair[0].end).is_none()
        };
        self.is_open(width) && words.iter().all(is_plain) && words.windows(2).all(is_joined)
    }

    /// Where free text ends that starts at the next word: at its closing quote, or else with the line.
    pub(super) fn end_of_text(&self) -> usize {
        let (text, start) = (self.shape.text(), self.ahead[0].start);
        let end = memchr::memchr(b'\n', &text[start..]).map_or(text.len(), |length| start + length);
        if text[..start].ends_with(b"\"") { closing_quote(&text[..end], start) } else { end }
    }

    pub(super) fn mask(&mut self, end: usize, kind: SlotKind) {
        let place = self.ahead[0].start..end;
        if is_maskable(self.shape, &place) {
            self.masks.push(Value::crowd(place, kind));
        }
    }

    pub(super) fn hash(&self, place: Range<usize>) -> u64 {
        xxh3_64(&self.shape.text()[place])
    }
}

/// The first word or mask from `at` on; at the end of the shape, an empty place.
pub(super) fn next_word(shape: &Shape, mut at: usize, is_name: bool) -> Range<usize> {
    while at < shape.text().len() {
        let (class, end) = part_at(shape.text(), at, is_name);
        if matches!(class, Class::Letter | Class::Unspaced) || mask_at(shape, at).is_some() {
            return at..end;
        }
        at = end;
    }
    at..at
}

/// The mask that an earlier crowd left at `at`.
fn mask_at(shape: &Shape, at: usize) -> Option<Value> {
    shape.text().get(at).filter(|byte| Value::STAND_INS.contains(byte))?;
    let place = shape.values().binary_search_by_key(&at, |value| value.start()).ok()?;
    Some(shape.values()[place]).filter(|value| value.is_crowd)
}

/// Whether `place` may be masked: no slot takes an LF or the level of an error, and no level is a name.
pub(super) fn is_maskable(shape: &Shape, place: &Range<usize>) -> bool {
    !shape.text()[place.clone()].contains(&b'\n')
        && find_level(shape.text()).is_none_or(|(level, word)| {
            !place.contains(&word.start) || level < Level::Error && word != *place
        })
}
