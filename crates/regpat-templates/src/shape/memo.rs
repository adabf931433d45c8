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
    entries: Vec<Line<T>>,
    /// For each place, some bits of the last key that led there and was not known. A line gets an entry
    /// only when it comes again, so lines that never do cost little and drive none out.
    callers: Vec<u16>,
    /// Some bits of each entry's key, which spare most lines a look at the large table.
    tags: Vec<u16>,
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
        let (entries, callers, tags, last, zeroed, shape, values) = Default::default();
        Self {
            lex,
            entries,
            callers,
            tags,
            tried: 0,
            known: 0,
            rest: 0,
            last,
            zeroed,
            shape,
            values,
        }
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
            let (place, tag) = (key as usize & (self.entries.len() - 1), (key >> 64) as u16);
            if self.tags[place] == tag && self.entries[place].knows(key, line) {
                self.known += 1;
                return &self.entries[place].found;
            }
            admitted = (std::mem::replace(&mut self.callers[place], tag) == tag)
                .then_some((place, tag, key));
        }
        (self.lex)(line, &mut self.values);
        self.shape.mask(line, &self.values);
        let found = admitted.map_or(&mut self.last, |(place, tag, key)| {
            let entry = &mut self.entries[place];
            (self.tags[place], entry.key) = (tag, key);
            entry.note_digits(line, &self.shape, &self.values);
            &mut entry.found
        });
        find(&self.shape, &self.values, found);
        found
    }

    /// Forgets every line.
    pub(crate) fn clear(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.key = 0);
    }

    /// Counts a line, grows the table if it is too small, and lets it rest if it is of no use.
    #[inline]
    fn review(&mut self) {
        let size = self.entries.len();
        if size < MEMO_LINES && 8 * (self.tried - self.known) >= size {
            self.entries.resize_with((4 * size).max(16), Line::default);
            self.callers.resize(self.entries.len(), 0);
            self.tags.resize(self.entries.len(), 0);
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
