//! Masks the places where countless names, or free text, would give countless shapes.
//!
//! Shapes are read side by side, a word at a time. A *crowd* is a place, between the same start and the
//! same next word, where many different words stand and each has few lines. Events never form one: each
//! has many lines, or is followed by words of its own.

use std::ops::Range;

use foldhash::HashSet;
use regpat_core::SlotKind;
use xxhash_rust::xxh3::xxh3_64;

use crate::lex::level::{Level, find_level};
use crate::lex::lexicon::{Sense, sense};
use crate::lex::script::{Class, piece_at};
use crate::lex::value::Value;
use crate::shape::masked::Shape;
use crate::shape::seen::{Seen, weight};
use crate::tuning::{CROWD, CROWD_OF_PHRASES, CROWD_OF_TEXT, EVENT_VARIETY};

/// How many words ahead a crowd is judged by, and so the most in one name.
const AHEAD: usize = 3;

/// `rows` in order, with every crowd of at least this size masked.
pub(super) fn thin(mut rows: Vec<(Shape, Seen)>, crowd: f64) -> Vec<(Shape, Seen)> {
    let mut readers: Vec<_> = rows.iter().enumerate().map(Reader::new).collect();
    // Readers that have passed the same start, and whether it has a word that tells of an event.
    let mut groups = vec![(0..readers.len(), false)];
    while let Some((range, has_event)) = groups.pop() {
        let mut start = range.start;
        let group = &mut readers[range];
        group
            .iter_mut()
            .for_each(|reader| reader.key = reader.hash(reader.at..reader.ahead[0].start));
        for alike in split(group) {
            mask_crowds(alike, crowd, has_event);
            alike.iter_mut().for_each(Reader::step);
            for alike in split(alike) {
                let Reader { shape, passed, .. } = &alike[0];
                if !passed.is_empty()
                    && (alike.len() as f64 >= crowd || alike.iter().any(|reader| reader.has_crowd))
                    && alike.len() > 1
                {
                    let tells = Level::named(&shape.text()[passed.clone()]).is_none();
                    groups.push((start..start + alike.len(), has_event || tells));
                }
                start += alike.len();
            }
        }
    }
    let masked = readers.into_iter().filter(|reader| !reader.masks.is_empty());
    for (row, masks) in masked.map(|reader| (reader.row, reader.masks)).collect::<Vec<_>>() {
        let (shape, seen) = &mut rows[row];
        *shape = shape.with_masks(&masks);
        if crowd < CROWD {
            seen.given_up = seen.count;
        }
    }
    combine(rows)
}

/// `rows` with the rarest cut short, until they weigh about `room`: after their header, or else wholly.
pub(super) fn fold_rarest(mut rows: Vec<(Shape, Seen)>, room: usize) -> Vec<(Shape, Seen)> {
    for keeps_header in [true, false] {
        rows.sort_by_key(|(_, seen)| std::cmp::Reverse(seen.count));
        let mut total = 0;
        for (shape, seen) in &mut rows {
            total += weight(shape, &seen.example);
            if total > room / (1 + usize::from(keeps_header)) {
                let is_level =
                    |word: &Range<usize>| Level::named(&shape.text()[word.clone()]).is_some();
                let mut word = next_word(shape, 0);
                if is_level(&word) {
                    word = next_word(shape, word.end);
                }
                let (start, kind) = match keeps_header
                    && !word.is_empty()
                    && is_maskable(shape, &(word.start..shape.text().len()))
                {
                    true => (word.start, SlotKind::Text),
                    false => (0, SlotKind::Any),
                };
                *shape = shape.with_masks(&[Value::crowd(start..shape.text().len(), kind)]);
                seen.given_up = seen.count;
            }
        }
        rows = combine(rows);
    }
    rows
}

/// Masks the crowds among readers that stand before a word, after the same start.
fn mask_crowds(readers: &mut [Reader], crowd: f64, has_event: bool) {
    let has_mask =
        |readers: &[Reader], kind| readers.iter().any(|reader| reader.masked() == Some(kind));
    let is_diverse = distinct(&*readers, 0) as f64 >= crowd
        || readers.iter().any(|reader| reader.masked().is_some());
    if !is_diverse {
        return;
    }
    for width in 1..=AHEAD {
        let (kind, least) = if width == 1 {
            (SlotKind::Word, crowd)
        } else {
            (SlotKind::Phrase, crowd * CROWD_OF_PHRASES)
        };
        readers.iter_mut().for_each(|reader| reader.key = reader.sequel(width));
        for alike in split(readers).filter(|alike| alike.len() > 1) {
            let is_open = |reader: &Reader| reader.is_open(width);
            if has_mask(alike, kind)
                || alike.len() as f64 >= least && size(alike, width, is_open) >= least
            {
                alike
                    .iter_mut()
                    .filter(|reader| reader.is_name(width))
                    .for_each(|reader| reader.mask(reader.ahead[width - 1].end, kind));
            }
        }
    }
    let is_rare = |reader: &Reader| reader.is_open(1) && reader.seen.variety() < EVENT_VARIETY;
    let is_text = || size(readers, AHEAD, |reader| reader.is_open(AHEAD)) >= crowd * CROWD_OF_TEXT;
    if has_event && (has_mask(readers, SlotKind::Text) || is_text()) {
        for reader in readers.iter_mut().filter(|reader| is_rare(reader)) {
            let rest = &reader.shape.text()[reader.ahead[0].start..];
            reader.mask(
                reader.ahead[0].start + memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
                SlotKind::Text,
            );
        }
    }
}

/// The size of the crowd in the next `width` words: how many differ, times their share of the lines.
fn size(readers: &[Reader], width: usize, counts: impl Fn(&Reader) -> bool) -> f64 {
    let readers: Vec<_> = readers.iter().filter(|reader| counts(reader)).collect();
    let words = (0..width).map(|ahead| distinct(readers.iter().copied(), ahead)).min().unwrap_or(0);
    let lines: usize = readers.iter().map(|reader| reader.seen.variety()).sum();
    (words * words) as f64 / lines.max(1) as f64
}

fn distinct<'a, 'r: 'a>(readers: impl IntoIterator<Item = &'a Reader<'r>>, ahead: usize) -> usize {
    let words = readers.into_iter().map(|reader| reader.hash(reader.ahead[ahead].clone()));
    words.collect::<HashSet<_>>().len()
}

/// The runs of `readers` that have the same key.
fn split<'a, 'r>(readers: &'a mut [Reader<'r>]) -> impl Iterator<Item = &'a mut [Reader<'r>]> {
    readers.sort_unstable_by_key(|reader| reader.key);
    readers.chunk_by_mut(|a, b| a.key == b.key)
}

/// `rows` in order, and each shape once.
fn combine(mut rows: Vec<(Shape, Seen)>) -> Vec<(Shape, Seen)> {
    rows.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    rows.dedup_by(|next, first| {
        let is_same = next.0 == first.0;
        if is_same {
            first.1.merge(std::mem::take(&mut next.1));
        }
        is_same
    });
    rows
}

/// Reads one shape, a word at a time.
struct Reader<'r> {
    row: usize,
    shape: &'r Shape,
    seen: &'r Seen,
    /// Whether the shape has a mask that an earlier crowd left.
    has_crowd: bool,
    /// How far it has read, and the last word. That is empty at the end of the shape.
    at: usize,
    passed: Range<usize>,
    /// The next words.
    ahead: [Range<usize>; AHEAD + 1],
    masks: Vec<Value>,
    /// What readers are grouped by.
    key: u64,
}

impl<'r> Reader<'r> {
    fn new((row, (shape, seen)): (usize, &'r (Shape, Seen))) -> Self {
        let has_crowd = shape.values().iter().any(|value| value.is_crowd);
        let mut reader = Self {
            row,
            shape,
            seen,
            has_crowd,
            at: 0,
            passed: 0..0,
            ahead: Default::default(),
            masks: Vec::new(),
            key: 0,
        };
        reader.look_ahead(0);
        reader
    }

    /// Passes the next word, or the mask that starts there, and takes it for the key.
    fn step(&mut self) {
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
            self.ahead[word] = next_word(self.shape, at);
        }
    }

    /// The kind of the mask that stands for the next word, if one does.
    fn masked(&self) -> Option<SlotKind> {
        let start = self.ahead[0].start;
        let new = self.masks.last().filter(|mask| mask.start() == start).copied();
        Some(new.or_else(|| mask_at(self.shape, start))?.kind)
    }

    /// A hash of the word that follows the next `width`, and of what stands before it.
    fn sequel(&self, width: usize) -> u64 {
        let width = if mask_at(self.shape, self.ahead[0].start).is_some() { 1 } else { width };
        self.hash(self.ahead[width - 1].end..self.ahead[width].end)
    }

    /// Whether there are `width` more words, and the first is not masked.
    fn is_open(&self, width: usize) -> bool {
        !self.ahead[width - 1].is_empty() && self.masked().is_none()
    }

    /// Whether the next `width` words are what a slot of words takes.
    fn is_name(&self, width: usize) -> bool {
        let (text, words) = (self.shape.text(), &self.ahead[..width]);
        let is_plain = |word: &Range<usize>| {
            !matches!(sense(&text[word.clone()]), Sense::Alarm | Sense::Level)
                && mask_at(self.shape, word.start).is_none()
        };
        let is_joined = |pair: &[Range<usize>]| {
            pair[1].start - pair[0].end <= 1 && mask_at(self.shape, pair[0].end).is_none()
        };
        self.is_open(width) && words.iter().all(is_plain) && words.windows(2).all(is_joined)
    }

    fn mask(&mut self, end: usize, kind: SlotKind) {
        let place = self.ahead[0].start..end;
        if is_maskable(self.shape, &place) {
            self.masks.push(Value::crowd(place, kind));
        }
    }

    fn hash(&self, place: Range<usize>) -> u64 {
        xxh3_64(&self.shape.text()[place])
    }
}

/// The first word or mask from `at` on; at the end of the shape, an empty place.
fn next_word(shape: &Shape, mut at: usize) -> Range<usize> {
    while at < shape.text().len() {
        let (class, end) = piece_at(shape.text(), at);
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

/// Whether a slot may take `place`: none takes an LF, or the level of an error.
fn is_maskable(shape: &Shape, place: &Range<usize>) -> bool {
    !shape.text()[place.clone()].contains(&b'\n')
        && find_level(shape.text())
            .is_none_or(|(level, word)| level < Level::Error || !place.contains(&word.start))
}
