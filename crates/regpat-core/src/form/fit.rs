//! Whether a text has a format, and where its values then lie.

use std::collections::HashSet;
use std::ops::Range;

use crate::{Class, Run, Template};

/// The most backtracking steps on one text. No cell of a list needs a hundredth of it, and it keeps
/// the time on a huge line linear in its length.
const MAX_BACKTRACKS: usize = 1 << 16;

/// What a text is made of: bytes, or something that stands for several of them.
pub trait Symbol: Copy {
    /// Whether it can only be `byte`.
    fn is(self, byte: u8) -> bool;
    /// Whether it can only be one of `class`.
    fn is_in(self, class: Class) -> bool;
}

impl Symbol for u8 {
    #[inline]
    fn is(self, byte: u8) -> bool {
        self == byte
    }

    #[inline]
    fn is_in(self, class: Class) -> bool {
        class.has(self)
    }
}

impl Template {
    /// Whether all of `text` has the constants and the [forms](crate::Form). If so, `spans` has the
    /// places of its values. Each run takes as much as it can, as in a regular expression.
    pub fn fits<S: Symbol>(&self, text: &[S], spans: &mut Vec<Range<usize>>) -> bool {
        spans.clear();
        let mut fit = Backtracker { template: self, text, spans, tried: None, backtracks: 0 };
        fit.constant(0, 0)
    }
}

struct Backtracker<'a, S> {
    template: &'a Template,
    text: &'a [S],
    spans: &'a mut Vec<Range<usize>>,
    /// The slot, the run and the end of each choice that led nowhere.
    tried: Option<HashSet<(usize, usize, usize)>>,
    backtracks: usize,
}

impl<S: Symbol> Backtracker<'_, S> {
    /// Whether the text from `at` on fits all from the constant before this slot on.
    fn constant(&mut self, slot: usize, at: usize) -> bool {
        let Some(at) = self.after(&self.template.pattern.constants()[slot], at) else {
            return false;
        };
        if slot == self.template.slots.len() {
            return at == self.text.len();
        }
        self.spans.truncate(slot);
        self.spans.push(at..at);
        self.run(slot, 0, at)
    }

    fn run(&mut self, slot: usize, run: usize, at: usize) -> bool {
        match self.template.slots[slot].runs().get(run) {
            None => {
                self.spans[slot].end = at;
                self.constant(slot + 1, at)
            }
            Some(Run::Words(words)) => words.iter().any(|word| {
                self.after(word.as_bytes(), at).is_some_and(|end| self.choose(slot, run, end))
            }),
            Some(&Run::Symbols { class, least, most }) => {
                let rest = self.text[at..].iter().take(most.unwrap_or(usize::MAX));
                let longest = rest.take_while(|symbol| symbol.is_in(class)).count();
                if longest == least {
                    return self.run(slot, run + 1, at + least);
                }
                let lengths = (least..=longest).rev().take(MAX_BACKTRACKS);
                lengths.into_iter().any(|length| self.choose(slot, run, at + length))
            }
        }
    }

    /// Whether the rest fits if this run ends at `end`.
    fn choose(&mut self, slot: usize, run: usize, end: usize) -> bool {
        // Most texts are decided in a few steps, which are not worth remembering.
        const FREE_BACKTRACKS: usize = 64;
        let is_spent = self.backtracks.saturating_mul(1 + self.text.len() / 1024) > MAX_BACKTRACKS;
        if is_spent
            || self.backtracks > FREE_BACKTRACKS
                && !self.tried.get_or_insert_default().insert((slot, run, end))
        {
            return false;
        }
        let fits = self.run(slot, run + 1, end);
        self.backtracks += usize::from(!fits);
        fits
    }

    /// Where `bytes` end, if the text has them at `at`.
    #[inline]
    fn after(&self, bytes: &[u8], at: usize) -> Option<usize> {
        let text = self.text.get(at..at + bytes.len())?;
        text.iter().zip(bytes).all(|(symbol, &byte)| symbol.is(byte)).then_some(at + bytes.len())
    }
}
