//! Templates as options for cutadapt.

use regpat_core::{Lengths, Template};

/// Staggers and barcodes are no longer than this, and primers are no shorter.
const TAG: usize = 16;

/// The options with which cutadapt trims reads of these `templates` down to their inserts.
///
/// The insert is a template's longest slot, but an adapter after a slot of many lengths is taken to
/// end the insert, whatever follows. Of a gene with several variable regions, it is all between the
/// primers. The blocks on either side make the adapters, with N for the fixed gaps between them.
/// A template without an insert gives none, since nothing would be left of its reads. None if no
/// template gives one, or if one has other than bases.
///
/// ```
/// use regpat_core::Template;
///
/// let amplicon = Template::new("GATTACA*CCGGTT*".parse()?, []);
/// assert_eq!(regpat_sequences::cutadapt_options(&[amplicon]).unwrap(), "-a ^GATTACA...CCGGTT");
/// # Ok::<(), regpat_core::ParseError>(())
/// ```
pub fn cutadapt_options(templates: &[Template]) -> Option<String> {
    /// Cutadapt's own default.
    const LEAST_RATE: f64 = 0.1;
    let templates: Vec<_> = templates.iter().filter(|t| t.pattern.terminal_count() > 0).collect();
    let is_base = |terminal: u8| b"ACGTUN".contains(&terminal.to_ascii_uppercase());
    let mut options: Vec<_> = templates.iter().filter_map(|template| adapter(template)).collect();
    if options.is_empty() || !templates.iter().flat_map(|t| t.pattern.terminals()).all(is_base) {
        return None;
    }
    let reads = || templates.iter().filter_map(|template| template.reads.as_ref());
    // It is a limit for each read, where the template's rate is a mean.
    let rate = reads().map(|reads| (reads.errors.get() * 60.0).ceil() / 20.0).fold(0.0, f64::max);
    options.extend((rate > LEAST_RATE).then(|| format!("-e {}", rate.min(0.3))));
    options.extend(reads().any(|reads| reads.both_strands).then(|| "--revcomp".into()));
    // Without this, cutadapt does not take the T of a strand that it turned for the U of RNA.
    let is_rna = |t: &&Template| t.pattern.terminals().any(|base| base.eq_ignore_ascii_case(&b'U'));
    options.extend(templates.iter().any(is_rna).then(|| "--match-read-wildcards".into()));
    Some(options.join(" "))
}

fn adapter(template: &Template) -> Option<String> {
    let constants = template.pattern.constants();
    let text =
        |constant: usize| constants[constant].to_ascii_uppercase().escape_ascii().to_string();
    let lengths = lengths(template);
    let longest = insert(&lengths, template.pattern.suffix().is_empty())?;
    // Such reads are one sequence, whose variants differ in a few bases.
    if lengths[longest].high < TAG / 2 && template.pattern.terminal_count() > 4 * TAG {
        return None;
    }
    let (start, end) = gene(constants, &lengths, longest).unwrap_or((longest, longest));
    let fixed = |slot: &usize| lengths[*slot].low == lengths[*slot].high;
    let gap = |slot: usize| format!("N{{{}}}", lengths[slot].low);
    let first = start - (0..start).rev().take_while(fixed).count();
    let mut front: String = (first..start).map(|slot| text(slot) + &gap(slot)).collect();
    front = if first == 0 && start + text(0).len() > 0 { "^" } else { "" }.to_owned()
        + &front
        + &text(start);
    let later =
        (end + 1..lengths.len()).take_while(|slot| fixed(slot) && !constants[slot + 1].is_empty());
    let mut back = text(end + 1);
    back.extend(later.clone().map(|slot| gap(slot) + &text(slot + 1)));
    let is_whole = template.reads.as_ref().is_none_or(|reads| !reads.cut_short);
    if is_whole && !back.is_empty() && end + 1 + later.count() == lengths.len() {
        back.push('$');
    }
    Some(match (front.is_empty(), back.is_empty()) {
        (true, _) => format!("-a {back}"),
        (_, true) => format!("-g {front}"),
        _ => format!("-a {front}...{back}"),
    })
}

/// Each slot's lengths as measured, or else as its template expects them.
fn lengths(template: &Template) -> Vec<Lengths> {
    const ANY: usize = 1000;
    let expected = |slot: usize| {
        let gap = template.reads.as_ref().and_then(|reads| reads.gaps.get(slot).copied());
        let gap = gap.unwrap_or_default();
        let (low, high) = (gap.low, gap.high.unwrap_or(gap.low.saturating_add(ANY)));
        Lengths { low, median: low.midpoint(high), high }
    };
    let slots = template.slots.iter().enumerate();
    slots.map(|(index, slot)| slot.lengths.unwrap_or_else(|| expected(index))).collect()
}

/// The slot that holds the insert. `is_open` says whether the last one ends the read.
fn insert(lengths: &[Lengths], is_open: bool) -> Option<usize> {
    let spread = |slot: usize| lengths[slot].high - lengths[slot].low;
    // Adapter dimers have no insert, and may be most of the reads.
    let inner = 0..lengths.len().saturating_sub(is_open.into());
    let inner = inner.rev().max_by_key(|&slot| lengths[slot].high);
    // What follows an adapter fills the read up, and so varies about as much as the insert does.
    let ends_at_adapter = |&slot: &usize| {
        lengths[slot].high > TAG
            && spread(slot) > 2
            && 4 * spread(slot) >= spread(lengths.len() - 1)
    };
    let longest = (0..lengths.len()).rev().max_by_key(|&slot| lengths[slot].median);
    inner.filter(ends_at_adapter).or(longest)
}

/// The first and the last slot between the primers, if the template is a gene: several slots between
/// blocks are about as long as the `longest`, or there are many, and the read is mostly constant.
fn gene(constants: &[Vec<u8>], lengths: &[Lengths], longest: usize) -> Option<(usize, usize)> {
    /// No design has more barcodes and degenerate bases.
    const MOST_TAGS: usize = 8;
    let terminals = |constants: &[Vec<u8>]| constants.iter().map(Vec::len).sum::<usize>();
    let inner: Vec<_> = (0..lengths.len())
        .filter(|&slot| terminals(&constants[..=slot]) + 1 >= TAG)
        .filter(|&slot| terminals(&constants[slot + 1..]) + 1 >= TAG)
        .collect();
    let most = lengths[longest].median;
    let is_region = |&&slot: &&usize| lengths[slot].median > TAG.max(most / 4);
    let is_gene = inner.iter().filter(is_region).count() > 1
        || (inner.len() > MOST_TAGS && most < terminals(constants));
    Some((*inner.first()?, *inner.last()?)).filter(|_| is_gene)
}
