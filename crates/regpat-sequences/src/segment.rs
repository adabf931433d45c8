//! A template as a row of blocks and slots, each with its role.

use regpat_core::{Role, Template, UsualLengths};

/// A block or a slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment<'a> {
    /// Empty for a slot.
    pub(crate) block: &'a [u8],
    pub(crate) role: Option<Role>,
    /// All 0 for a slot that was not measured.
    pub(crate) lengths: UsualLengths,
    /// About how many values a barcode has.
    pub(crate) barcodes: Option<u64>,
}

/// The segments of `template`, in order.
pub(crate) fn segments(template: &Template) -> Vec<Segment<'_>> {
    let gene = template.reads.as_ref().map_or(0..0, |reads| reads.gene.clone());
    let (mut slots, mut blocks) = (template.slots.iter().zip(template.parts()), 0..);
    let mut segments = Vec::new();
    for block in template.constants() {
        if !block.is_empty() {
            let is_gene = blocks.next().is_some_and(|block| gene.contains(&block));
            let role = Some(if is_gene { Role::Insert } else { Role::Spacer });
            let lengths = UsualLengths { low: block.len(), median: block.len(), high: block.len() };
            segments.push(Segment { block, role, lengths, barcodes: None });
        }
        segments.extend(slots.next().map(|(slot, part)| {
            let lengths = slot.lengths.unwrap_or_default();
            Segment { block: &[], role: part.role, lengths, barcodes: part.barcodes }
        }));
    }
    segments
}

/// The segments before the insert, its own, and those after it. None if there is no insert.
pub(crate) fn around_insert<'a, 'b>(segments: &'a [Segment<'b>]) -> Option<[&'a [Segment<'b>]; 3]> {
    let first = segments.iter().position(Segment::is_insert)?;
    let last = segments.iter().rposition(Segment::is_insert)?;
    Some([&segments[..first], &segments[first..=last], &segments[last + 1..]])
}

/// Joins neighbours that have the same role. Barcodes stay apart, since each has its own count.
pub(crate) fn joined<'a>(segments: &[Segment<'a>]) -> Vec<Segment<'a>> {
    let is_same = |a: &Segment, b: &Segment| a.role == b.role && a.role != Some(Role::Barcode);
    let join = |same: &[Segment<'a>]| {
        let sum =
            |length: fn(&UsualLengths) -> usize| same.iter().map(|own| length(&own.lengths)).sum();
        let lengths =
            UsualLengths { low: sum(|l| l.low), median: sum(|l| l.median), high: sum(|l| l.high) };
        Segment { lengths, ..same[0] }
    };
    segments.chunk_by(is_same).map(join).collect()
}

impl Segment<'_> {
    pub(crate) fn is_insert(&self) -> bool {
        self.role == Some(Role::Insert)
    }

    /// Its length, if nine reads in ten have the same.
    pub(crate) fn length(&self) -> Option<usize> {
        (self.lengths.low == self.lengths.high && self.lengths.low > 0).then_some(self.lengths.low)
    }
}
