//! What the examples put in a variable.

use std::fmt;

/// What the examples put in one variable of a [`Template`](crate::Template).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Slot {
    /// The key that the text gives the value, such as `port` in `port=80`.
    pub name: Option<String>,
    /// The kind of its values.
    pub kind: SlotKind,
    /// The lengths of its values, if they were measured. For runs of symbols they always are.
    pub lengths: Option<Lengths>,
}

impl Slot {
    /// A slot of this kind, without a name or lengths.
    pub fn new(kind: SlotKind) -> Self {
        Self { name: None, kind, lengths: None }
    }

    /// A gap of these lengths in a run of symbols.
    pub fn symbols(lengths: Lengths) -> Self {
        Self { lengths: Some(lengths), ..Self::new(SlotKind::Symbols) }
    }
}

/// A kind of value. It prints as its [`name`](Self::name).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SlotKind {
    /// Anything at all, like a variable of a plain pattern.
    #[default]
    Any,
    /// A gap in a run of symbols, such as a barcode or an insert in a read.
    Symbols,
}

impl SlotKind {
    /// The kind's name in files and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::Symbols => "symbols",
        }
    }
}

impl fmt::Display for SlotKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The lengths of a slot's values, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lengths {
    /// The 5th percentile.
    pub low: usize,
    /// The 50th percentile.
    pub median: usize,
    /// The 95th percentile.
    pub high: usize,
}
