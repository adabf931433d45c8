//! The templates that a miner started from.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::set::ranked::TemplateSet;
use crate::set::recall::Recall;
use crate::shape::seen::Seen;

/// Known templates, as one miner uses them.
#[derive(Clone, Debug)]
pub(super) struct Known {
    pub(super) set: Arc<TemplateSet>,
    pub(super) recall: Recall,
    /// The records of the templates that a shape is not enough for, by the template's place.
    pub(super) seen: BTreeMap<usize, Seen>,
}

impl Known {
    pub(super) fn new(set: Arc<TemplateSet>) -> Self {
        Self { set, recall: Recall::default(), seen: BTreeMap::new() }
    }

    /// Counts `text` if its template is one that its shape could not tell later.
    pub(super) fn takes(&mut self, text: &[u8]) -> bool {
        let fit = self.set.reads_lines().then(|| self.recall.label(&self.set, text).0).flatten();
        let Some(fit) = fit.filter(|&fit| self.set.is_by_line(fit)) else { return false };
        self.seen.entry(self.set.place(fit)).or_insert_with(|| Seen::before(text)).add(text);
        true
    }
}
