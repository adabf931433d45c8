use std::num::NonZeroUsize;

use regpat_core::{NonExhaustive, TemplateId};
use regpat_templates::Reading;

use crate::format::Format;

/// How a [`Scanner`](crate::Scanner) matches.
#[derive(Clone, Debug, Default)]
pub struct MatchOptions {
    /// Give rows only to the records that do not match, or that are new.
    pub invert: bool,
    /// Let letters match in any case, in any script.
    pub ignore_case: bool,
    /// The most substitutions, insertions and deletions in a pattern's constants, up to 254.
    /// [`TolerantMatcher`](regpat_sequences::TolerantMatcher) says which match wins.
    pub errors: u8,
    /// Let a record's reverse complement match a pattern too.
    pub both_strands: bool,
    /// How text is read for templates: as it was when they were mined. A pattern sees each line alone.
    pub reading: Reading,
    /// Give rows only to the records whose template has one of these ids, if there are any.
    pub ids: Vec<TemplateId>,
    /// How [`Label`](crate::Label)s write their templates.
    pub format: Format,
    /// The most threads, or `None` for one a core. The result does not depend on it.
    pub threads: Option<NonZeroUsize>,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}
