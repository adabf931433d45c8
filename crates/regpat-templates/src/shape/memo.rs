//! Remembers what was found for recent lines, whatever the digits in their values.
//!
//! Most lines of a log differ from an earlier one only in digits. Such a line has the same shape, with
//! its values in the same places, and hashing it is several times faster than reading it.

use xxhash_rust::xxh3::xxh3_128;

use crate::lex::value::Value;
use crate::shape::masked::{Shape, find_masked};
use crate::tuning::{MEMO_LINES, MEMO_REST, MEMO_TRIAL};

/// A table of lines, each with a `T` that depends only on its shape and the places of its values.
#[derive(Clone, Debug)]
pub(crate) struct Memo<T> {
    lex: Lexer,
    /// A line's place is given by its key. The table grows with the lines that it did not know.
    entries: Vec<Line<T>>,
    /// The lines that were looked up in this trial, and those of them that were known.
    tried: usize,
    known: usize,
    /// For how many more lines the table rests, since it knew too few.
    rest: usize,
    /// What was found for the last line, while the table rests.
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
        let (entries, last, zeroed, shape, values) = Default::default();
        Self { lex, entries, tried: 0, known: 0, rest: 0, last, zeroed, shape, values }
    }

    /// What is found for `line`. If that is not known, `find` writes it, given its shape and values.
    #[inline]
    pub(crate) fn get(&mut self, line: &[u8], find: impl FnOnce(&Shape, &[Value], &mut T)) -> &T {
        if self.rest > 0 {
            self.rest -= 1;
            (self.lex)(line, &mut self.values);
            self.shape.mask(line, &self.values);
            find(&self.shape, &self.values, &mut self.last);
            return &self.last;
        }
        self.review();
        self.zeroed.clear();
        self.zeroed
            .extend(line.iter().map(|&byte| if byte.is_ascii_digit() { b'0' } else { byte }));
        let key = xxh3_128(&self.zeroed);
        let place = key as usize & (self.entries.len() - 1);
        let entry = &mut self.entries[place];
        if entry.key == key && entry.digits.iter().all(|&(at, digit)| line.get(at) == Some(&digit))
        {
            self.known += 1;
        } else {
            (self.lex)(line, &mut self.values);
            self.shape.mask(line, &self.values);
            entry.key = key;
            entry.note_digits(line, &self.shape, &self.values);
            find(&self.shape, &self.values, &mut entry.found);
        }
        &entry.found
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
        }
        if self.tried == MEMO_TRIAL {
            self.rest = if 4 * self.known < self.tried { MEMO_REST } else { 0 };
            (self.tried, self.known) = (0, 0);
        }
        self.tried += 1;
    }
}

impl<T> Line<T> {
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
