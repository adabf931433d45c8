//! Tells what each stretch of a template's reads is for.
//!
//! A barcode's values recur, which [`recurrence`] measures. A UMI is short, and its values do not.
//! What is longer may be the insert, and [`insert`] settles which stretch is, and whether constant
//! blocks belong to it. Where that is in doubt, more is taken for insert, since the rest gets trimmed.

mod insert;
mod recurrence;

use std::collections::BTreeMap;

use regpat_core::{LengthCounts, Part, Pattern, Role, Template, UsualLengths};

use self::recurrence::{Columns, count_barcodes, without_duplicates};
use crate::label::ReadLabeler;
use crate::model::is_run;
use crate::tuning::{BARCODE, COPIES, LONGEST_TAGS, READS_FOR_ROLES, READS_FOR_UMIS, STAGGER};

/// What one read has in each variable, unless it ends too early; and how often the read came.
type Row = (Vec<Option<Vec<u8>>>, u64);

/// What the reads have in one variable.
struct Variable {
    lengths: UsualLengths,
    /// The last part takes what the others leave.
    parts: Vec<Part>,
    /// Whether the last part's values recur.
    recurs: bool,
    /// Whether the reads mostly agree on each of its bases, as the variants of a gene do.
    is_conserved: bool,
}

/// `templates` of DNA, with the roles that `reads` show, each of which came so many times. Roles that
/// are already known stay. Junk gets roles only if it is most of the reads.
pub(crate) fn with_roles<'a>(
    templates: Vec<Template>,
    reads: impl Iterator<Item = (&'a [u8], u64)>,
) -> Vec<Template> {
    let mut labeler = ReadLabeler::new(templates.clone());
    let mut rows = vec![Vec::<Row>::new(); templates.len()];
    for (read, copies) in reads {
        if let Some(label) = labeler.label(read) {
            let values = label.whole_values().map(|value| value.map(<[u8]>::to_ascii_uppercase));
            rows[label.index].push((values.collect(), copies));
        }
    }
    let all: usize = rows.iter().map(Vec::len).sum();
    let with_roles = |(template, rows): (Template, Vec<Row>)| {
        let count = rows.iter().map(|(_, copies)| copies).sum::<u64>();
        let is_rest = template.pattern.terminal_count() == 0 && 2 * rows.len() < all;
        let is_shown = count >= READS_FOR_ROLES && !is_rest;
        let reads = template.reads.clone();
        let Some(mut reads) = reads.filter(|r| is_shown && r.parts.is_empty() && r.gene.is_empty())
        else {
            return template;
        };
        let mut variables = variables(&template.pattern, &rows, count >= READS_FOR_UMIS);
        reads.gene = insert::settle(&template.pattern, &mut variables);
        reads.parts = variables.into_iter().flat_map(|variable| variable.parts).collect();
        Template::of_reads(template.pattern, reads)
    };
    templates.into_iter().zip(rows).map(with_roles).collect()
}

/// Divides each variable into parts, going by its own values alone. Values that do not recur show a
/// UMI only if the reads `are_many`.
fn variables(pattern: &Pattern, rows: &[Row], are_many: bool) -> Vec<Variable> {
    let measure = |index: usize| {
        let mut lengths = LengthCounts::default();
        values(rows, index).for_each(|(value, _)| lengths.add(value.len(), 1));
        lengths.usual()
    };
    let lengths: Vec<_> = (0..pattern.variable_count()).map(measure).collect();
    // A run such as poly-T varies in length, so the columns after it do not line up.
    let width = |(before, own): (&Vec<u8>, &UsualLengths)| {
        if before.last_chunk().is_some_and(is_run) { 0 } else { own.low.min(LONGEST_TAGS) }
    };
    let widths: Vec<_> = pattern.constants().iter().zip(&lengths).map(width).collect();

    let mut copies = BTreeMap::<_, u64>::new();
    rows.iter().for_each(|(values, count)| *copies.entry(values).or_default() += count);
    let common = copies.values().filter(|&&count| count >= COPIES);
    let are_copied = 2 * common.sum::<u64>() > copies.values().sum();
    // Among many copies, the rare rows are misreadings of them.
    let read_well = rows.iter().filter(|(values, _)| !are_copied || copies[values] >= COPIES);
    let molecules = without_duplicates(read_well, &lengths, &widths);
    let divide = |index: usize| {
        let values: Vec<_> = values(&molecules, index).map(|(value, _)| value).collect();
        Variable::new(&values, lengths[index], widths[index], are_many)
    };
    let mut variables: Vec<_> = (0..lengths.len()).map(divide).collect();

    // Reads that are nothing but a barcode were removed as duplicates above, so they are counted here.
    let is_plain = |v: &Variable| v.lengths.high <= LONGEST_TAGS && v.parts.len() == 1 && !v.recurs;
    let are_barcodes = are_copied && variables.iter().all(is_plain);
    for (index, variable) in variables.iter_mut().enumerate() {
        let starts =
            values(rows, index).filter_map(|(own, n)| Some((own.get(..widths[index])?, n)));
        let (count, recurring_share) = count_barcodes(starts);
        variable.recurs |= widths[index] > BARCODE && recurring_share > 0.5;
        if are_barcodes && matches!(variable.role(), Some(Role::Umi) | None) {
            variable.parts = vec![barcode(count)];
        }
    }
    variables
}

/// What `rows` have in one variable, and how often.
fn values(rows: &[Row], variable: usize) -> impl Iterator<Item = (&[u8], u64)> {
    rows.iter().filter_map(move |(values, copies)| Some((values[variable].as_deref()?, *copies)))
}

impl Variable {
    /// Its first `width` bases are searched for barcodes.
    fn new(values: &[&[u8]], lengths: UsualLengths, width: usize, are_many: bool) -> Self {
        let UsualLengths { low, high, .. } = lengths;
        let columns = Columns::new(values, width);
        let is_short = high <= LONGEST_TAGS && high - low <= STAGGER;
        let free = |shortest: usize, longest: usize| {
            let role = match longest {
                ..=BARCODE if shortest <= 2 => Some(Role::Spacer),
                ..=BARCODE => are_many.then_some(Role::Umi),
                _ => (are_many || !is_short).then_some(Role::Insert),
            };
            Part::new(role, None)
        };
        let mut variable = Self {
            lengths,
            parts: Vec::new(),
            recurs: false,
            is_conserved: columns.are_conserved(),
        };
        let mut at = 0;
        for stretch in columns.recurring() {
            let tags = values.iter().filter_map(|value| Some((value.get(stretch.clone())?, 1)));
            let (count, recurring_share) = count_barcodes(tags);
            let before = stretch.start - at;
            let is_barcode = match stretch.end == columns.len() {
                true => is_short && (stretch.len() <= BARCODE || (before > 0 && low == high)),
                // Small RNAs recur too, but they are longer than a barcode and vary in length.
                false if is_short && stretch.len() > BARCODE && high - low > 2 => false,
                false => high <= BARCODE || columns.are_free_after(&stretch),
            };
            // A few values recur in any insert. If only a minority does, that shows a barcode only at the
            // start of a short slot.
            let is_shown = recurring_share > 0.5 || (is_barcode && is_short && before == 0);
            if before > BARCODE || !is_shown {
                break;
            }
            if before > 0 {
                variable.push(free(before, before), before);
            }
            // A stagger beside a barcode goes with it.
            variable.recurs = !is_barcode || stretch.end == low;
            let part =
                if is_barcode { barcode(count) } else { Part::new(Some(Role::Insert), None) };
            if variable.recurs {
                variable.parts.push(part);
                return variable;
            }
            variable.push(part, stretch.len());
            at = stretch.end;
        }
        variable.parts.push(free(low - at, high - at));
        variable
    }

    fn push(&mut self, mut part: Part, length: usize) {
        part.length = Some(length);
        self.parts.push(part);
    }

    /// The role of the last part.
    fn role(&self) -> Option<Role> {
        self.parts.last().and_then(|part| part.role)
    }

    fn set_role(&mut self, role: Option<Role>) {
        self.parts.pop();
        self.parts.push(Part::new(role, None));
    }
}

fn barcode(count: u64) -> Part {
    let mut part = Part::new(Some(Role::Barcode), None);
    part.barcodes = Some(count);
    part
}
