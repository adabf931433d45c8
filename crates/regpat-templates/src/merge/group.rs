//! Shapes that share a template.

use std::cell::OnceCell;

use crate::lex::script::SEPARATORS;
use crate::lex::token::{Kind, Token};
use crate::merge::cuts::{Cuts, Spread};
use crate::merge::draft::join;
use crate::merge::outline::Outline;
use crate::merge::wording::{mix, wording};

/// Shapes that share a template. Few change in a round, so what is read from the tokens is kept.
pub(crate) struct Group<'t> {
    tokens: Vec<Token<'t>>,
    /// The groups that it is the union of; none if it is one shape.
    pub(crate) sources: Vec<Self>,
    /// The number of its first shape.
    first: usize,
    /// How many different lines it has, as far as those were counted.
    pub(super) variety: usize,
    /// A hash that differs from group to group, and from one change to the next.
    version: u64,
    /// A hash of its words.
    pub(super) wording: u64,
    outline: OnceCell<Outline>,
    cuts: Option<Cuts>,
}

impl<'t> Group<'t> {
    pub(super) fn new(mut tokens: Vec<Token<'t>>, shape: usize, variety: usize) -> Self {
        loosen(&mut tokens);
        let (wording, version) = (wording(&tokens), mix(0, shape as u64));
        let (sources, outline, cuts) = Default::default();
        Self { tokens, sources, first: shape, variety, version, wording, outline, cuts }
    }

    /// The group of all the shapes of two or more `sources`.
    pub(super) fn union(mut sources: Vec<Self>) -> Self {
        sources.iter_mut().for_each(|source| (source.outline, source.cuts) = Default::default());
        let both = join(&sources[0].tokens, &sources[1].tokens);
        let tokens = sources[2..].iter().fold(both, |all, source| join(&all, &source.tokens));
        let variety = sources.iter().map(|source| source.variety).sum();
        let version = sources.iter().map(Self::version).fold(0, mix);
        let first = Self::new(tokens, sources[0].first, variety);
        Self { sources, version, ..first }
    }

    /// The numbers of its shapes.
    pub(crate) fn shapes(&self) -> Vec<usize> {
        match &self.sources[..] {
            [] => vec![self.first],
            sources => sources.iter().flat_map(Self::shapes).collect(),
        }
    }

    pub(crate) fn tokens(&self) -> &[Token<'t>] {
        &self.tokens
    }

    /// Lets `change` change its tokens.
    pub(super) fn change(&mut self, change: impl FnOnce(&mut [Token<'t>])) {
        change(&mut self.tokens);
        let changed = Self::new(std::mem::take(&mut self.tokens), self.first, self.variety);
        let sources = std::mem::take(&mut self.sources);
        *self = Self { sources, version: mix(self.version, 0), ..changed };
    }

    pub(super) fn version(&self) -> u64 {
        self.version
    }

    pub(super) fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::new(&self.tokens))
    }

    /// Its cuts, once its words are numbered.
    pub(super) fn cuts(&self) -> Option<&Cuts> {
        self.cuts.as_ref()
    }

    pub(super) fn number_words(&mut self, spread: &mut Spread) {
        if self.cuts.is_none() {
            self.cuts = Some(Cuts::new(self.outline(), spread));
        }
    }

    pub(super) fn choose_cuts(&mut self, spread: &Spread) {
        if let (Some(cuts), Some(outline)) = (&mut self.cuts, self.outline.get()) {
            cuts.choose(outline, &self.tokens, spread);
        }
    }
}

/// Takes the words that are joined to a variable, as in `log.*` and `*:arm64`, for part of it.
///
/// A line that is one name has no other words to be told by.
fn loosen(tokens: &mut [Token]) {
    let inner = tokens.get(1..tokens.len().saturating_sub(1)).unwrap_or_default();
    if !inner.iter().any(|token| token.kind == Kind::Space || token.is_mark(SEPARATORS)) {
        return;
    }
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
            word.kind = Kind::Loose;
        }
    }
}
