//! A pattern as a flat list of elements, which is cheap to edit, hash and compare.

use regpat_core::Pattern;

/// A terminal's byte, or [`VARIABLE`].
pub(crate) type Element = u16;
/// A variable.
pub(crate) const VARIABLE: Element = 256;

/// A pattern with at least one variable, and no two side by side.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Hypothesis(Vec<Element>);

impl Hypothesis {
    /// `*`, which matches everything.
    pub(crate) fn any() -> Self {
        Self(vec![VARIABLE])
    }

    /// `elements` must hold a variable.
    pub(crate) fn new(mut elements: Vec<Element>) -> Self {
        elements.dedup_by(|a, b| *a == VARIABLE && *b == VARIABLE);
        Self(elements)
    }

    /// `pattern` must have a variable.
    pub(crate) fn of(pattern: &Pattern) -> Self {
        let runs = pattern
            .constants()
            .iter()
            .map(|run| run.iter().map(|&symbol| Element::from(symbol)).collect());
        Self::new(runs.collect::<Vec<Vec<_>>>().join(&VARIABLE))
    }

    pub(crate) fn elements(&self) -> &[Element] {
        &self.0
    }

    /// The prefix, the blocks and the suffix.
    pub(crate) fn segments(&self) -> impl DoubleEndedIterator<Item = &[Element]> {
        self.0.split(|&element| element == VARIABLE)
    }

    /// The terminals before the first variable.
    pub(crate) fn prefix(&self) -> &[Element] {
        self.segments().next().unwrap_or_default()
    }

    /// The terminals after the last variable.
    pub(crate) fn suffix(&self) -> &[Element] {
        self.segments().next_back().unwrap_or_default()
    }

    /// The runs of terminals between variables.
    pub(crate) fn blocks(&self) -> impl DoubleEndedIterator<Item = &[Element]> {
        let mut segments = self.segments();
        segments.next();
        segments.next_back();
        segments
    }

    /// Whether this one comes from `other` by filling in its variables, so that it matches no more.
    pub(crate) fn narrows(&self, other: &Self) -> bool {
        let inner =
            self.0.strip_prefix(other.prefix()).and_then(|rest| rest.strip_suffix(other.suffix()));
        let rest = inner.and_then(|inner| {
            other.blocks().try_fold(inner, |rest, block| {
                let at = rest.windows(block.len()).position(|window| window == block)?;
                Some(&rest[at + block.len()..])
            })
        });
        rest.is_some()
    }

    /// Without the block of this index.
    pub(crate) fn without_block(&self, index: usize) -> Self {
        let mut segments: Vec<_> = self.segments().collect();
        segments.remove(index + 1);
        Self(segments.join(&VARIABLE))
    }

    pub(crate) fn pattern(&self) -> Pattern {
        Pattern::from_constants(
            self.segments().map(|run| run.iter().map(|&element| element as u8).collect::<Vec<_>>()),
        )
    }
}
