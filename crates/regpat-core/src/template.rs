//! A pattern with a slot for each variable.

use std::fmt;

use xxhash_rust::xxh3::xxh3_64;

use crate::{Pattern, Reads, Slot};

/// A pattern with a [`Slot`] for each variable, and the records that it stands for.
///
/// ```
/// use regpat_core::{SlotKind, Template};
///
/// let template = Template::new("job * failed".parse()?, []);
/// assert_eq!(template.slots[0].kind, SlotKind::Any);
/// # Ok::<(), regpat_core::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Template {
    /// The id of `pattern`.
    pub id: TemplateId,
    /// A pattern that each of the template's records matches, but for the errors of reads.
    pub pattern: Pattern,
    /// One slot for each variable, in order.
    pub slots: Vec<Slot>,
    /// How a template of reads is matched. None for a template of text.
    pub reads: Option<Reads>,
    /// The number of its records.
    pub count: u64,
    /// One of its records, the same for any order of them.
    pub example: Vec<u8>,
}

impl Template {
    /// A template of text that has no records yet. Variables past the end of `slots` take anything.
    pub fn new(pattern: Pattern, slots: impl IntoIterator<Item = Slot>) -> Self {
        let slots = slots.into_iter().chain(std::iter::repeat_with(Slot::default));
        let slots = slots.take(pattern.variable_count()).collect();
        let id = TemplateId::of(&pattern);
        Self { id, pattern, slots, reads: None, count: 0, example: Vec::new() }
    }
}

/// A hash of a template's text, the same in every run. It prints as 12 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TemplateId(u64);

impl TemplateId {
    /// The id of `pattern`.
    pub fn of(pattern: &Pattern) -> Self {
        Self(xxh3_64(pattern.to_string().as_bytes()) >> 16)
    }
}

impl fmt::Display for TemplateId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:012x}", self.0))
    }
}
