//! A pattern with a slot for each variable.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::str::FromStr;

use xxhash_rust::xxh3::xxh3_64;

use crate::{Part, Pattern, Reads, Slot, SlotKind};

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
    /// The id of `pattern`, or of the [drawing](Self::drawing) of a format.
    pub id: TemplateId,
    /// The ids of the templates that were widened into this one.
    pub former_ids: Vec<TemplateId>,
    /// A pattern that each of the template's records matches, but for the errors of reads.
    ///
    /// Of a record with a stack trace, it covers the first line and, after an LF each, the lines that
    /// name its exceptions.
    pub pattern: Pattern,
    /// One slot for each variable, in order; for reads, one for each of the [`parts`](Self::parts).
    pub slots: Vec<Slot>,
    /// How a template of reads is matched. None for a template of text.
    pub reads: Option<Reads>,
    /// The number of its records.
    pub count: u64,
    /// One of its records, the same for any order of them.
    pub example: Vec<u8>,
    /// The failures and states that its records reported. The pattern may have variables in their place.
    pub outcomes: Outcomes,
    /// Whether it is unchanged since it was mined. Such a template is matched against a line's
    /// tokens. Any other is also matched against its bytes, since a person may have written a value in.
    pub is_mined: bool,
}

/// The outcomes of a template's records, each with its count. A record that reports no failure and
/// no state has none.
///
/// In a wording, `*` stands for a word that has varied, such as a name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcomes {
    /// The wordings of failures, such as `ERROR cannot reach cache` or `served status: 5xx`.
    pub failures: BTreeMap<String, u64>,
    /// The states of records that did not fail, such as `phase: Running`. A record may have several.
    pub states: BTreeMap<String, u64>,
}

impl Template {
    /// Which mate of a library its reads are, from 1.
    pub fn mate(&self) -> Option<usize> {
        self.reads.as_ref()?.mate
    }

    /// A template of text that has no records yet. Variables past the end of `slots` take anything.
    pub fn new(pattern: Pattern, slots: impl IntoIterator<Item = Slot>) -> Self {
        let slots = slots.into_iter().chain(std::iter::repeat_with(Slot::default));
        let slots = slots.take(pattern.variable_count()).collect();
        let mut template = Self {
            id: TemplateId::of(&pattern),
            former_ids: Vec::new(),
            pattern,
            slots,
            reads: None,
            count: 0,
            example: Vec::new(),
            outcomes: Outcomes::default(),
            is_mined: false,
        };
        if template.is_format() {
            template.id = TemplateId::of_text(&template.drawing());
        }
        template
    }

    /// A template of reads that has none yet. Its variables are divided as `reads` says.
    ///
    /// ```
    /// use regpat_core::Template;
    ///
    /// let template = Template::of_reads("*TTTT*".parse()?, "roles=barcode:16+umi".parse()?);
    /// assert_eq!(template.slots.len(), 3);
    /// assert!(template.constants().eq([&b""[..], b"", b"TTTT", b""]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn of_reads(pattern: Pattern, reads: Reads) -> Self {
        let mut template = Self { reads: Some(reads), ..Self::new(pattern, []) };
        template.slots = template.parts().map(|_| Slot::new(SlotKind::Symbols)).collect();
        template
    }

    /// What each slot is for. Only a template of reads can know.
    pub fn parts(&self) -> impl Iterator<Item = Part> + Clone {
        let known = self.reads.iter().flat_map(|reads| reads.parts.iter().copied());
        let mut variables = self.pattern.variable_count();
        known.chain(std::iter::repeat(Part::default())).take_while(move |part| {
            let is_left = variables > 0;
            variables -= usize::from(is_left && part.length.is_none());
            is_left
        })
    }

    /// What stands before each slot, and after the last: the pattern's constants, with an empty one
    /// wherever a variable is divided.
    pub fn constants(&self) -> impl Iterator<Item = &[u8]> {
        let mut constants = self.pattern.constants().iter().map(Vec::as_slice);
        let is_constant = [true].into_iter().chain(self.parts().map(|part| part.length.is_none()));
        is_constant.filter_map(move |is| if is { constants.next() } else { Some(&[][..]) })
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
        Self::of_text(&pattern.to_string())
    }

    fn of_text(text: &str) -> Self {
        Self(xxh3_64(text.as_bytes()) >> 16)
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
