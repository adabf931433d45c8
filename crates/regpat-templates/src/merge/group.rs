//! Shapes that share a template.

use std::cell::OnceCell;

use crate::lex::token::{Kind, Token};
use crate::merge::draft::join;
use crate::merge::outline::{Outline, mix, wording};

/// Shapes that share a template. Few change in a round, so what is read from the tokens is kept.
#[derive(Default)]
pub(crate) struct Group<'t> {
    tokens: Vec<Token<'t>>,
    /// The shapes, by number.
    pub(crate) shapes: Vec<usize>,
    /// How many different lines they have, as far as those were counted.
    pub(super) variety: usize,
    /// How often the tokens have changed.
    changes: u64,
    wording: Option<u64>,
    outline: OnceCell<Outline>,
}

impl<'t> Group<'t> {
    pub(super) fn new(tokens: Vec<Token<'t>>, shape: usize, variety: usize) -> Self {
        Self { tokens, shapes: vec![shape], variety, ..Self::default() }
    }

    pub(crate) fn tokens(&self) -> &[Token<'t>] {
        &self.tokens
    }

    pub(super) fn tokens_mut(&mut self) -> &mut Vec<Token<'t>> {
        (self.changes, self.wording, self.outline) = (self.changes + 1, None, OnceCell::new());
        &mut self.tokens
    }

    pub(super) fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::new(&self.tokens))
    }

    /// A hash of the words, once those that are part of a variable were loosened.
    pub(super) fn wording(&mut self) -> u64 {
        *self.wording.get_or_insert_with(|| {
            if loosen(&mut self.tokens) {
                (self.changes, self.outline) = (self.changes + 1, OnceCell::new());
            }
            wording(&self.tokens)
        })
    }

    /// A hash that differs from group to group, and from one change to the next.
    pub(super) fn version(&self) -> u64 {
        mix(mix(0, self.shapes[0] as u64), self.changes)
    }

    pub(super) fn absorb(&mut self, others: impl IntoIterator<Item = Self>) {
        for other in others {
            *self.tokens_mut() = join(&self.tokens, &other.tokens);
            self.shapes.extend(other.shapes);
            self.variety += other.variety;
        }
    }
}

/// Takes the words that are joined to a variable, as in `log.*` and `*:arm64`, for part of it.
///
/// Says whether there were any.
fn loosen(tokens: &mut [Token]) -> bool {
    let mut any = false;
    for at in 2..tokens.len() {
        let [left, mark, right] = &mut tokens[at - 2..=at] else { continue };
        let word = match (left.is_variable(), right.is_variable()) {
            (false, true) if mark.is_mark(b"-.") => left,
            (true, false) if mark.is_mark(b"-.:") => right,
            _ => continue,
        };
        if word.kind == Kind::Word
            && !word.is_fixed
            && !word.is_unspaced()
            && !word.sense.is_telling()
        {
            (word.kind, any) = (Kind::Loose, true);
        }
    }
    any
}
