//! Finds the fields of a header without a format.
//!
//! A few hosts or threads recur with many values, just as events do. What gives them away is that
//! they take each other's place in front of messages of every kind.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::outline::Outline;
use crate::score::Member;

/// A word that gives way to others before messages of this many layouts is in the header.
const LAYOUTS: usize = 3;

/// For each word at a place, the layouts of the messages before which it gave way to others.
#[derive(Default)]
pub(crate) struct Header(HashMap<(u64, u64), HashSet<u64>>);

/// A template's one hole, as a possible field of the header.
pub(crate) struct Field {
    number: usize,
    /// Where the hole starts.
    pub(crate) start: usize,
    /// Hashes of the words before the hole and of those in it; None for a variable.
    word: Option<(u64, u64)>,
    layout: Option<u64>,
}

impl Field {
    pub(crate) fn new(member: &Member, outline: &Outline, holes: &[Range<usize>]) -> Option<Self> {
        let ([hole], [filler]) = (holes, &member.fillers[..]) else { return None };
        let (words, layout) = outline.after(hole);
        (words > 0 && filler.is_none_or(|words| !words.is_unlikely())).then(|| Self {
            number: member.number,
            start: hole.start,
            word: filler.map(|words| (outline.before(hole), words.hash)),
            layout: (words > 1).then_some(layout),
        })
    }
}

impl Header {
    /// Notes that templates differ only in `fields`.
    pub(crate) fn note(&mut self, fields: &[Field]) {
        for (word, layout) in fields.iter().filter_map(|field| field.word.zip(field.layout)) {
            self.0.entry(word).or_default().insert(layout);
        }
    }

    /// The templates, by number, that differ only in a field of the header, if several do.
    pub(crate) fn confirm(&self, fields: &[Field]) -> Option<Vec<usize>> {
        let is_field = |word| self.0.get(&word).is_some_and(|layouts| layouts.len() >= LAYOUTS);
        let confirmed = fields.iter().filter(|field| field.word.is_none_or(is_field));
        let numbers: Vec<_> = confirmed.map(|field| field.number).collect();
        (numbers.len() > 1).then_some(numbers)
    }
}
