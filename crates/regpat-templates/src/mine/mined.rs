//! What a miner found.

use regpat_core::Template;

use crate::set::TemplateSet;
use crate::set::labeler::Labeler;

/// The templates of some records.
#[derive(Clone, Debug)]
pub struct Mined {
    pub(super) set: TemplateSet,
    pub(super) given_up: u64,
    pub(super) without_field: u64,
}

impl Mined {
    /// The templates, most frequent first.
    pub fn templates(&self) -> &[Template] {
        self.set.templates()
    }

    /// How many records had rare words taken for values, only because their shapes were too many to keep.
    pub fn given_up(&self) -> u64 {
        self.given_up
    }

    /// How many records were mined whole, since they lack the [field](crate::Reading::field) or it is blank.
    pub fn without_field(&self) -> u64 {
        self.without_field
    }

    /// The templates, prepared for labelling. Each mined record gets the template that counted it.
    pub fn set(&self) -> &TemplateSet {
        &self.set
    }

    /// The templates, prepared for labelling.
    pub fn into_set(self) -> TemplateSet {
        self.set
    }

    /// Labels records, reading them as the miner did. Each thread takes its own labeler.
    pub fn labeler(&self) -> Labeler<'_> {
        self.set.labeler(self.set.reading())
    }
}
