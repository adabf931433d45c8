//! A pattern as a flat list of tokens, which is cheap to edit, hash and compare.

use regpat_core::Pattern;

/// A terminal's byte, or [`GAP`].
pub(super) type Token = u16;
/// A variable.
pub(super) const GAP: Token = 256;

/// A pattern with at least one variable, and no two side by side.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Shape(Vec<Token>);

impl Shape {
    /// `*`, which matches everything.
    pub(super) fn any() -> Self {
        Self(vec![GAP])
    }

    /// `tokens` must hold a gap. Over two symbols, blocks are split wherever that keeps the
    /// language, so that a language's spellings do not compete.
    pub(super) fn new(mut tokens: Vec<Token>, binary: bool) -> Self {
        tokens.dedup_by(|a, b| *a == GAP && *b == GAP);
        let shape = Self(tokens);
        if !(binary && shape.blocks().any(|block| binary_split(block).is_some())) {
            return shape;
        }
        let mut tokens = [shape.prefix(), &[GAP]].concat();
        for block in shape.blocks() {
            let (left, right) = block.split_at(binary_split(block).unwrap_or(0));
            for part in [left, right].into_iter().filter(|part| !part.is_empty()) {
                tokens.extend(part);
                tokens.push(GAP);
            }
        }
        tokens.extend(shape.suffix());
        Self(tokens)
    }

    /// `pattern` must have a variable.
    pub(super) fn of(pattern: &Pattern, binary: bool) -> Self {
        let runs = pattern
            .constants()
            .iter()
            .map(|run| run.iter().map(|&symbol| Token::from(symbol)).collect());
        Self::new(runs.collect::<Vec<Vec<_>>>().join(&GAP), binary)
    }

    pub(super) fn tokens(&self) -> &[Token] {
        &self.0
    }

    /// The prefix, the blocks and the suffix.
    pub(super) fn segments(&self) -> impl DoubleEndedIterator<Item = &[Token]> {
        self.0.split(|&token| token == GAP)
    }

    /// The terminals before the first variable.
    pub(super) fn prefix(&self) -> &[Token] {
        self.segments().next().unwrap_or_default()
    }

    /// The terminals after the last variable.
    pub(super) fn suffix(&self) -> &[Token] {
        self.segments().next_back().unwrap_or_default()
    }

    /// The runs of terminals between variables.
    pub(super) fn blocks(&self) -> impl DoubleEndedIterator<Item = &[Token]> {
        let mut segments = self.segments();
        segments.next();
        segments.next_back();
        segments
    }

    pub(super) fn pattern(&self) -> Pattern {
        Pattern::from_constants(
            self.segments().map(|run| run.iter().map(|&token| token as u8).collect::<Vec<_>>()),
        )
    }
}

/// Where a block over two symbols takes a variable and keeps its language: `aᵏb` is `aᵏ*b`, and
/// `abᵏ` is `a*bᵏ`.
pub(super) fn binary_split(block: &[Token]) -> Option<usize> {
    let mut changes = (1..block.len()).filter(|&at| block[at - 1] != block[at]);
    changes.next().filter(|&at| changes.next().is_none() && (at == 1 || at == block.len() - 1))
}
