//! Remembers what was found for recent lines, whatever the digits in their values.
//!
//! Most lines of a log differ from an earlier one only in digits. Such a line has the same shape, with
//! its values in the same places, and hashing it is several times faster than reading it.

use xxhash_rust::xxh3::xxh3_128;

use crate::lex::bytes::with_zeros;
use crate::lex::value::Value;
use crate::shape::masked::{Shape, find_masked};
use crate::tuning::{MEMO_LINES, MEMO_REST, MEMO_TRIAL};

/// A table of lines, each with a `T` that depends only on its shape and the places of its values.
#[derive(Clone, Debug)]
pub(crate) struct Memo<T> {
    lex: Lexer,
    /// A line's place is given by its key. The table grows with the lines that it did not know.
    places: Vec<Place>,
    entries: Vec<Line<T>>,
    /// The lines that were looked up in this trial, and those of them that were known.
    tried: usize,
    known: usize,
    /// For how many more lines the table rests, since it knew too few.
    rest: usize,
    /// What was found for the last line, if it got no entry.
    last: T,
    zeroed: Vec<u8>,
    shape: Shape,
    values: Vec<Value>,
}

/// It is small, so that a line which is not known touches little memory.
#[derive(Clone, Copy, Debug, Default)]
struct Place {
    /// The number of its entry, from 1, and some bits of that entry's key.
    entry: u16,
    tag: u16,
    /// Those bits of the last key that led here and was not known. A line gets an entry only when it
    /// comes again, so lines that never do cost little and drive none out.
    caller: u16,
}

#[derive(Clone, Debug, Default)]
struct Line<T> {
    /// A hash of the line with zeros for its digits. It is too wide for two lines to share by chance.
    key: u128,
    /// The digits outside the values, as in `eth0`, with their places.
    digits: Vec<(usize, u8)>,
    found: T,
}

/// Replaces the values with those of a line.
type Lexer = fn(&[u8], &mut Vec<Value>);

impl<T: Default> Default for Memo<T> {
    fn default() -> Self {
        Self::with(find_masked)
    }
}

impl<T: Default> Memo<T> {
    /// A memo of the shapes that `lex` gives, which must not tell one digit from another.
    pub(crate) fn with(lex: Lexer) -> Self {
        let (places, entries, last, zeroed, shape, values) = Default::default();
        Self { lex, places, entries, tried: 0, known: 0, rest: 0, last, zeroed, shape, values }
    }

    /// What is found for `line`. If that is not known, `find` writes it, given its shape and values.
    #[inline]
    pub(crate) fn get(&mut self, line: &[u8], find: impl FnOnce(&Shape, &[Value], &mut T)) -> &T {
        let mut admitted = None;
        if self.rest > 0 {
            self.rest -= 1;
        } else {
            self.review();
            let key = xxh3_128(with_zeros(line, &mut self.zeroed));
            let (size, tag) = (self.places.len(), (key >> 64) as u16);
            let place = &mut self.places[key as usize & (size - 1)];
            let entry = usize::from(place.entry).wrapping_sub(1);
            if place.tag == tag
                && self.entries.get(entry).is_some_and(|entry| entry.knows(key, line))
            {
                self.known += 1;
                return &self.entries[entry].found;
            }
            if std::mem::replace(&mut place.caller, tag) == tag {
                if place.entry == 0 {
                    self.entries.push(Line::default());
                    place.entry = self.entries.len() as u16;
                }
                place.tag = tag;
                admitted = Some((usize::from(place.entry) - 1, key));
            }
        }
        (self.lex)(line, &mut self.values);
        self.shape.mask(line, &self.values);
        let found = admitted.map_or(&mut self.last, |(entry, key)| {
            let entry = &mut self.entries[entry];
            entry.key = key;
            entry.note_digits(line, &self.shape, &self.values);
            &mut entry.found
        });
        find(&self.shape, &self.values, found);
        found
    }

    /// Forgets every line.
    pub(crate) fn clear(&mut self) {
        self.places.fill(Place::default());
        self.entries.clear();
    }

    /// Counts a line, grows the table if it is too small, and lets it rest if it is of no use.
    #[inline]
    fn review(&mut self) {
        let size = self.places.len();
        if size < MEMO_LINES && 8 * (self.tried - self.known) >= size {
            self.places.resize((16 * size).clamp(128, MEMO_LINES), Place::default());
            self.clear();
        }
        if self.tried == MEMO_TRIAL {
            self.rest = if 4 * self.known < self.tried { MEMO_REST } else { 0 };
            (self.tried, self.known) = (0, 0);
        }
        self.tried += 1;
    }
}

impl<T> Line<T> {
    #[inline]
    fn knows(&self, key: u128, line: &[u8]) -> bool {
        self.key == key && self.digits.iter().all(|&(at, digit)| line.get(at) == Some(&digit))
    }

    fn note_digits(&mut self, line: &[u8], shape: &Shape, values: &[Value]) {
        self.digits.clear();
        if shape.text().iter().fold(false, |any, byte| any | byte.is_ascii_digit()) {
            let starts = [0].into_iter().chain(values.iter().map(|value| value.end()));
            let ends = values.iter().map(|value| value.start()).chain([line.len()]);
            let places = starts.zip(ends).flat_map(|(start, end)| start..end);
            self.digits
                .extend(places.map(|at| (at, line[at])).filter(|(_, byte)| byte.is_ascii_digit()));
        }
    }
}
