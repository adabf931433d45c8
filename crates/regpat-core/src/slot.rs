//! What the examples put in a variable.

use std::fmt;

use crate::{Form, UsualLengths};

/// What the examples put in one variable of a [`Template`](crate::Template).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Slot {
    /// The key that the text gives the value, such as `port` in `port=80`.
    pub name: Option<String>,
    /// The kind of its values.
    pub kind: SlotKind,
    /// The lengths of its values, if they were measured. For runs of symbols they always are.
    pub lengths: Option<UsualLengths>,
    /// The symbols and lengths that its values must have. Only the slots of a list's format have one.
    pub form: Option<Form>,
}

impl Slot {
    /// A slot of this kind, without a name, lengths or a form.
    pub fn new(kind: SlotKind) -> Self {
        Self { name: None, kind, lengths: None, form: None }
    }

    /// A gap of these lengths in a run of symbols.
    pub fn symbols(lengths: UsualLengths) -> Self {
        Self { lengths: Some(lengths), ..Self::new(SlotKind::Symbols) }
    }
}

/// A kind of value. It prints as its [`name`](Self::name).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SlotKind {
    /// `42`, `-0.5`, `0x1F`.
    Number,
    /// A number with its unit: `12ms`, `3 GB`.
    Quantity,
    /// A date, a time of day or both, with the zone.
    Time,
    /// A code or a name with a number in it: `lease_7`, `rack-12`, a UUID, a version.
    Id,
    /// A host with its port, a mail address or a hardware address.
    Address,
    /// A path, or a file's name.
    Path,
    /// A URL.
    Url,
    /// An object or an array that is the value of a key.
    Json,
    /// A placeholder for a missing value: `null`, `-` or nothing.
    Null,
    /// One word or name, without spaces.
    Word,
    /// Any text between quotes.
    Quoted,
    /// A few words.
    Phrase,
    /// Any text within a line.
    Text,
    /// One value, of any of the kinds that are recognised by their syntax.
    Value,
    /// Any number of values and marks, but no words.
    Values,
    /// White space of varying width.
    Space,
    /// Anything at all, like a variable of a plain pattern.
    #[default]
    Any,
    /// A gap in a run of symbols, such as a barcode or an insert in a read.
    Symbols,
}

impl SlotKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Number,
        Self::Quantity,
        Self::Time,
        Self::Id,
        Self::Address,
        Self::Path,
        Self::Url,
        Self::Json,
        Self::Null,
        Self::Word,
        Self::Quoted,
        Self::Phrase,
        Self::Text,
        Self::Value,
        Self::Values,
        Self::Space,
        Self::Any,
        Self::Symbols,
    ];

    /// The kind's name in files and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Quantity => "quantity",
            Self::Time => "time",
            Self::Id => "id",
            Self::Address => "address",
            Self::Path => "path",
            Self::Url => "url",
            Self::Json => "json",
            Self::Null => "null",
            Self::Word => "word",
            Self::Quoted => "quoted",
            Self::Phrase => "phrase",
            Self::Text => "text",
            Self::Value => "value",
            Self::Values => "values",
            Self::Space => "space",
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
