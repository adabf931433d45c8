//! Templates as options for cutadapt.

use regpat_core::{Lengths, Template};

/// The options with which cutadapt trims reads of these `templates` down to their inserts.
///
/// The insert is a template's longest slot, but an adapter after a slot of many lengths is taken to
/// end the insert, however much follows. The blocks on either side make the adapters, with N for
/// the fixed gaps between them. None if no template has terminals, or one has other than bases.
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
    if templates.is_empty() || !templates.iter().flat_map(|t| t.pattern.terminals()).all(is_base) {
        return None;
    }
    let mut options: Vec<_> = templates.iter().map(|template| adapter(template)).collect();
    let reads = || templates.iter().filter_map(|template| template.reads.as_ref());
    // It is a limit for each read, where the template's rate is a mean.
    let rate = reads().map(|reads| (reads.errors.get() * 60.0).ceil() / 20.0).fold(0.0, f64::max);
    options.extend((rate > LEAST_RATE).then(|| format!("-e {}", rate.min(0.3))));
    options.extend(reads().any(|reads| reads.both_strands).then(|| "--revcomp".into()));
    Some(options.join(" "))
}

fn adapter(template: &Template) -> String {
    let constants = template.pattern.constants();
    let text =
        |constant: usize| constants[constant].to_ascii_uppercase().escape_ascii().to_string();
    let lengths = lengths(template);
    let Some(insert) = insert(&lengths, template.pattern.suffix().is_empty()) else {
        return format!("-g ^{}", text(0));
    };
    let fixed = |slot: &usize| lengths[*slot].low == lengths[*slot].high;
    let gap = |slot: usize| format!("N{{{}}}", lengths[slot].low);
    let first = insert - (0..insert).rev().take_while(fixed).count();
    let mut front: String = (first..insert).map(|slot| text(slot) + &gap(slot)).collect();
    front = if first == 0 && insert + text(0).len() > 0 { "^" } else { "" }.to_owned()
        + &front
        + &text(insert);
    let later = (insert + 1..lengths.len())
        .take_while(|slot| fixed(slot) && !constants[slot + 1].is_empty());
    let mut back = text(insert + 1);
    back.extend(later.clone().map(|slot| gap(slot) + &text(slot + 1)));
    let is_whole = template.reads.as_ref().is_none_or(|reads| !reads.cut_short);
    if is_whole && !back.is_empty() && insert + 1 + later.count() == lengths.len() {
        back.push('$');
    }
    match (front.is_empty(), back.is_empty()) {
        (true, _) => format!("-a {back}"),
        (_, true) => format!("-g {front}"),
        _ => format!("-a {front}...{back}"),
    }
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
    /// Staggers and barcodes are no longer than this.
    const TAG: usize = 16;
    let longest = |slots: usize| (0..slots).rev().max_by_key(|&slot| lengths[slot].median);
    let inner = longest(lengths.len().saturating_sub(is_open.into()));
    let varies = |slot: &usize| {
        let Lengths { low, median, high } = lengths[*slot];
        median > TAG && high - low > 2
    };
    inner.filter(varies).or_else(|| longest(lengths.len()))
}
