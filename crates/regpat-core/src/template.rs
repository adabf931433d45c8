//! A pattern with a slot for each variable.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::str::FromStr;

use xxhash_rust::xxh3::xxh3_64;

use crate::{Pattern, Reads, Slot};

/// PCRE takes names of up to 32 characters, and a number may follow the stem.
const MAX_STEM: usize = 26;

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
    /// The ids of the templates that were widened into this one.
    pub former_ids: Vec<TemplateId>,
    /// A pattern that each of the template's records matches, but for the errors of reads.
    ///
    /// Of a record with a stack trace, it covers the first line and, after an LF each, the lines that
    /// name its exceptions.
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
        Self {
            id,
            former_ids: Vec::new(),
            pattern,
            slots,
            reads: None,
            count: 0,
            example: Vec::new(),
        }
    }

    /// Whether `id` is this template's, or was that of one that it replaced.
    pub fn has_id(&self, id: TemplateId) -> bool {
        self.id == id || self.former_ids.contains(&id)
    }

    /// A different name for each slot, fit for a column or a group: its own name, or else its kind.
    ///
    /// ```
    /// let template = regpat_core::Template::new("* to *".parse()?, []);
    /// assert_eq!(template.column_names(), ["any", "any_2"]);
    /// # Ok::<(), regpat_core::ParseError>(())
    /// ```
    pub fn column_names(&self) -> Vec<String> {
        let (mut taken, mut uses) = (HashSet::new(), HashMap::new());
        let name = |slot: &Slot| {
            let name = slot.name.as_deref().unwrap_or_default();
            let name = name.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
            let name = if name.is_empty() { slot.kind.name() } else { name };
            let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
            let stem: String = name.chars().map(plain).take(MAX_STEM).collect();
            let uses = uses.entry(stem.clone()).or_insert(0);
            loop {
                *uses += 1;
                let name = if *uses == 1 { stem.clone() } else { format!("{stem}_{uses}") };
                if taken.insert(name.clone()) {
                    return name;
                }
            }
        };
        self.slots.iter().map(name).collect()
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

impl FromStr for TemplateId {
    type Err = TemplateIdError;

    fn from_str(text: &str) -> Result<Self, TemplateIdError> {
        let is_id = text.len() == 12 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let id = u64::from_str_radix(text, 16).ok().filter(|_| is_id);
        id.map(Self).ok_or_else(|| TemplateIdError(text.into()))
    }
}

/// Text that is no [`TemplateId`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not the id of a template, which is 12 hex digits")]
pub struct TemplateIdError(pub String);
