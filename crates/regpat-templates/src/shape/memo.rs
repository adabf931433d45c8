//! Remembers what was found for recent lines, whatever the digits in their values.
//!
//! Most lines of a log differ from an earlier one only in digits. Such a line has the same shape, with
//! its values in the same places, and hashing it is several times faster than reading it.

use xxhash_rust::xxh3::xxh3_128;

use crate::lex::bytes::with_zeros;
use crate::shape::Value;
use crate::tuning::MEMO_LINES;

/// A table of lines, each with its values and a `T`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memo<T> {
    /// A line's place is given by its key. The table grows with the lines that it did not know.
    places: Vec<Place>,
    /// The first is for a line that is not kept.
    lines: Vec<Line<T>>,
    misses: usize,
    zeroed: Vec<u8>,
}

/// It is small, so that a line which is not known touches little memory.
#[derive(Clone, Copy, Debug, Default)]
struct Place {
    /// The number of its line, and some bits of that line's key.
    line: u16,
    tag: u16,
    /// Those bits of the last key that led here and was not known. A line is kept only when it
    /// comes again, so lines that never do cost little and drive none out.
    last_miss: u16,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Line<T> {
    /// A hash of the line with zeros for its digits. It is too wide for two lines to share by chance.
    key: u128,
    /// The digits outside the values, as in `eth0`, with their places.
    digits: Vec<(u32, u8)>,
    pub(crate) values: Vec<Value>,
    pub(crate) found: T,
}

impl<T: Default> Memo<T> {
    /// The entry for `text`. If that is not known, `read` fills it in and says whether its shape has digits.
    #[inline]
    pub(crate) fn get(
        &mut self,
        text: &[u8],
        read: impl FnOnce(&mut Line<T>) -> bool,
    ) -> &mut Line<T> {
        if self.places.len() < MEMO_LINES && 8 * self.misses >= self.places.len() {
            self.places.resize((16 * self.places.len()).clamp(128, MEMO_LINES), Place::default());
            self.clear();
        }
        let key = xxh3_128(with_zeros(text, &mut self.zeroed));
        let (size, tag) = (self.places.len(), (key >> 64) as u16);
        let place = &mut self.places[key as usize & (size - 1)];
        if place.tag == tag
            && place.line > 0
            && self.lines[usize::from(place.line)].knows(key, text)
        {
            return &mut self.lines[usize::from(place.line)];
        }
        self.misses += 1;
        let is_kept = std::mem::replace(&mut place.last_miss, tag) == tag;
        if is_kept {
            if place.line == 0 {
                place.line = self.lines.len() as u16;
                self.lines.push(Line::default());
            }
            place.tag = tag;
        }
        let line = &mut self.lines[if is_kept { usize::from(place.line) } else { 0 }];
        line.key = key;
        line.digits.clear();
        if read(line) && is_kept {
            line.note_digits(text);
        }
        line
    }

    /// Forgets every line.
    pub(crate) fn clear(&mut self) {
        self.places.fill(Place::default());
        self.lines.resize_with(1, Line::default);
    }
}

impl<T> Line<T> {
    #[inline]
    fn knows(&self, key: u128, text: &[u8]) -> bool {
        self.key == key
            && self.digits.iter().all(|&(at, digit)| text.get(at as usize) == Some(&digit))
    }

    fn note_digits(&mut self, text: &[u8]) {
        let starts = [0].into_iter().chain(self.values.iter().map(|value| value.end()));
        let ends = self.values.iter().map(|value| value.start()).chain([text.len()]);
        let places = starts.zip(ends).flat_map(|(start, end)| start..end);
        self.digits
            .extend(places.filter(|&at| text[at].is_ascii_digit()).map(|at| (at as u32, text[at])));
    }
}
