//! Counts every read of each template.

use std::cmp::Reverse;

use regpat_core::{LengthCounts, Rate, SlotKind, Template, lines};
use xxhash_rust::xxh3::xxh3_64;

use crate::label::{ReadLabel, ReadLabeler};
use crate::tuning::VIEW;

/// The exact counts, lengths and errors of some templates' reads.
///
/// Give each thread a clone of a new one, and merge them. Its memory does not grow with the number of reads.
#[derive(Clone, Debug)]
pub struct Census {
    labeler: ReadLabeler,
    totals: Vec<Totals>,
}

#[derive(Clone, Debug, Default)]
struct Totals {
    reads: u64,
    bases: u64,
    errors: u64,
    terminals: u64,
    slots: Vec<LengthCounts>,
    /// The best example so far, with its rank.
    example: Option<(Rank, Vec<u8>)>,
}

/// The lowest rank wins: the template's own strand, then few errors, then many terminals in the
/// read. The read's hash breaks a tie, so that the order of the reads does not matter.
type Rank = ((bool, usize, Reverse<usize>), u64);

impl Census {
    /// A census of the templates of `labeler`, with no reads yet.
    pub fn new(labeler: ReadLabeler) -> Self {
        let empty = |template: &Template| Totals {
            slots: vec![LengthCounts::default(); template.slots.len()],
            ..Totals::default()
        };
        Self { totals: labeler.templates().iter().map(empty).collect(), labeler }
    }

    /// Counts each line of `text`.
    pub fn add_lines(&mut self, text: &[u8]) {
        lines(text).for_each(|read| self.add(read));
    }

    /// Counts one read. A blank one is ignored.
    pub fn add(&mut self, read: &[u8]) {
        if let Some(label) = self.labeler.label(read) {
            self.totals[label.index].add(&label, read.trim_ascii());
        }
    }

    /// Adds the reads of `other`, which must be a census of the same templates.
    pub fn merge(&mut self, other: Self) {
        for (totals, other) in self.totals.iter_mut().zip(other.totals) {
            totals.reads += other.reads;
            totals.bases += other.bases;
            totals.errors += other.errors;
            totals.terminals += other.terminals;
            totals.example = totals.example.take().into_iter().chain(other.example).min();
            for (slot, other) in totals.slots.iter_mut().zip(&other.slots) {
                slot.merge(other);
            }
        }
    }

    /// All templates, each with its count, its slots' lengths, its rate of errors and an example of
    /// up to 2,000 symbols. The commonest comes first.
    pub fn templates(&self) -> Vec<Template> {
        let counted =
            self.labeler.templates().iter().zip(&self.totals).map(|(template, totals)| {
                let mut template = template.clone();
                template.count = totals.reads;
                template.example = totals.example.clone().unwrap_or_default().1;
                for (slot, lengths) in template.slots.iter_mut().zip(&totals.slots) {
                    slot.kind = SlotKind::Symbols;
                    slot.lengths = (totals.reads > 0).then(|| lengths.usual());
                }
                let rate = (totals.terminals > 0)
                    .then(|| Rate::new(totals.errors as f64 / totals.terminals as f64));
                if let Some(reads) = &mut template.reads {
                    (reads.error_rate, reads.bases) = (rate, totals.bases);
                }
                template
            });
        let mut templates: Vec<_> = counted.collect();
        templates.sort_by_key(|template| (Reverse(template.count), template.id));
        templates
    }
}

impl Totals {
    fn add(&mut self, label: &ReadLabel, read: &[u8]) {
        let found = &label.found;
        self.reads += 1;
        self.bases += read.len() as u64;
        self.errors += label.misread as u64;
        self.terminals += label.terminals as u64;
        for (slot, value) in self.slots.iter_mut().zip(label.whole_values()) {
            value.inspect(|value| slot.add(value.len(), 1));
        }
        let quality = (found.reversed, found.errors, Reverse(label.terminals));
        if self.example.as_ref().is_none_or(|((best, _), _)| quality <= *best) {
            let rank = (quality, xxh3_64(read));
            if self.example.as_ref().is_none_or(|(best, _)| rank < *best) {
                self.example = Some((rank, read[..read.len().min(VIEW)].to_vec()));
            }
        }
    }
}
