//! Templates as options for cutadapt.

use regpat_core::{Pattern, Role, Template, UsualLengths};

use crate::segment::{Segment, around_insert, segments};
use crate::tuning::{CLEAN_ERRORS, LONGEST_TAGS, SHARE_TO_CUT, SHORTEST_ADAPTER, SMALL_RATIO};

/// How cutadapt trims reads down to their inserts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trimming {
    /// The options, between spaces.
    pub options: String,
    /// About what share of the bases they keep.
    pub kept: f64,
}

/// What is taken off the reads of one template.
#[derive(Default)]
struct Flanks {
    /// The adapters before and after the insert. One that cutadapt could not find is empty.
    front: String,
    back: String,
    /// The number of bases to cut before the insert: tags of one length, with no block to find them by.
    cut: usize,
}

impl Trimming {
    /// The trimming of reads with these counted `templates`, of one file or of two mates.
    ///
    /// It takes off what lies before and after the insert, barcodes and UMIs too. A template gives no
    /// option if its insert is not known. None if no template gives one.
    pub fn of(templates: &[Template]) -> Option<Self> {
        let mate = |template: &Template| template.reads.as_ref().and_then(|reads| reads.mate);
        let (mut options, mut settings, mut trimmed) = (Vec::new(), Vec::new(), 0.0);
        for is_second in [false, true] {
            let own = templates.iter().filter(|&t| (mate(t) == Some(2)) == is_second);
            let (own_options, own_settings, bases) = of_file(&own.collect::<Vec<_>>());
            let of_mate =
                |option: String| if is_second { option.to_ascii_uppercase() } else { option };
            options.extend(own_options.into_iter().map(of_mate));
            settings = if settings.is_empty() { own_settings } else { settings };
            trimmed += bases;
        }
        let bases = templates.iter().flat_map(|template| &template.reads).map(|reads| reads.bases);
        let kept = 1.0 - trimmed / bases.sum::<u64>().max(1) as f64;
        (!options.is_empty())
            .then(|| Self { options: [options, settings].concat().join(" "), kept })
    }
}

/// The options of [`Trimming::of`] these `templates`. A template of text is taken as it stands: its
/// insert is its first variable, or all between its ends if both are constant.
///
/// ```
/// use regpat_core::Template;
///
/// let amplicon = Template::new("GATTACA*CCGGTT*".parse()?, []);
/// assert_eq!(regpat_sequences::cutadapt_options(&[amplicon]).unwrap(), "-a ^GATTACA...CCGGTT");
/// # Ok::<(), regpat_core::ParseError>(())
/// ```
pub fn cutadapt_options(templates: &[Template]) -> Option<String> {
    match templates {
        [Template { pattern, reads: None, .. }] => Flanks::of_pattern(pattern)?.option(),
        _ => Trimming::of(templates).map(|trimming| trimming.options),
    }
}

/// The adapters of one file's `templates`, the settings that they need, and the bases that they trim.
fn of_file(templates: &[&Template]) -> (Vec<String>, Vec<String>, f64) {
    let errors = |template: &Template| template.reads.as_ref().map_or(0.0, |r| r.errors.get());
    let is_built = |t: &&&Template| t.slots.len() > 1 || t.pattern.terminal_count() > 0;
    let Some(main) = templates.iter().filter(is_built).max_by_key(|t| (t.count, t.id)) else {
        return Default::default();
    };
    // A small template may be a gene's damaged reads, or failed ones. Its options would apply to all reads.
    let is_gene = main.reads.as_ref().is_some_and(|reads| !reads.gene.is_empty());
    let is_large = |template: &Template| SMALL_RATIO * template.count >= main.count;
    let is_trusted =
        |t: &&&Template| is_large(t) || (!is_gene && errors(t) <= CLEAN_ERRORS.max(errors(main)));
    let trusted = templates.iter().filter(is_trusted);
    let mut flanks: Vec<_> = trusted.filter_map(|&t| Some((t, Flanks::of(t)?))).collect();

    // To cut a fixed number of bases needs no adapter, but shortens every read.
    let all: u64 = templates.iter().map(|template| template.count).sum();
    let cuts = flanks.iter().filter(|(_, flanks)| flanks.cut > 0);
    let is_usual =
        cuts.clone().map(|(t, _)| t.count).sum::<u64>() as f64 >= SHARE_TO_CUT * all as f64;
    let cut =
        cuts.filter(|(t, _)| is_large(t)).map(|(_, flanks)| flanks.cut).min().filter(|_| is_usual);
    flanks.iter_mut().filter(|_| cut.is_some()).for_each(|(_, flanks)| flanks.front.clear());

    let mut options: Vec<_> = cut.iter().map(|cut| format!("-u {cut}")).collect();
    for option in flanks.iter().filter_map(|(_, flanks)| flanks.option()) {
        options.extend((!options.contains(&option)).then_some(option));
    }
    let trimmed: f64 = flanks.iter().map(|(template, flanks)| flanks.trimmed(template)).sum();
    let settings = if options.len() > cut.iter().len() { settings(main) } else { Vec::new() };
    (options, settings, trimmed + (cut.unwrap_or(0) as u64 * all) as f64)
}

/// What cutadapt must allow to find the adapters of the `main` template.
fn settings(main: &Template) -> Vec<String> {
    /// Cutadapt's own default, and the most at which adapters are not found by chance.
    const RATES: (f64, f64) = (0.1, 0.25);
    let Some(reads) = &main.reads else { return Vec::new() };
    // `-e` limits the errors of each read, so it is three times their mean, rounded up to 0.05.
    let rate = (reads.errors.get() * 60.0).ceil() / 20.0;
    // Cutadapt's reverse complement has T for U, which matches an adapter's U only with this option.
    let is_rna = main.pattern.terminals().any(|base| base.eq_ignore_ascii_case(&b'U'));
    let settings = [
        (rate > RATES.0).then(|| format!("-e {}", rate.min(RATES.1))),
        reads.both_strands.then(|| "--revcomp".into()),
        is_rna.then(|| "--match-read-wildcards".into()),
    ];
    settings.into_iter().flatten().collect()
}

impl Flanks {
    fn of(template: &Template) -> Option<Self> {
        let segments = segments(template);
        let [before, _, after] = around_insert(&segments)?;
        let terminals: usize = before.iter().map(|segment| segment.block.len()).sum();
        let length = before.iter().map(Segment::length).sum::<Option<usize>>();
        let front = match length {
            Some(_) if 2 * terminals >= SHORTEST_ADAPTER => format!("^{}", spelled(before.iter())),
            _ => spelled(adapter_of(before.iter().rev()).into_iter().rev()),
        };
        let mut back = spelled(adapter_of(after.iter()));
        // Further on lie the adapter's index and the read's noisy end, which would only add errors.
        if after.first().is_some_and(|first| first.block.len() > LONGEST_TAGS) {
            back.truncate(LONGEST_TAGS);
        }
        // A few constant bases without a tag may be the insert's own, as a restriction site is.
        let has_tag = before.iter().any(|segment| segment.role != Some(Role::Spacer));
        let cut = length.filter(|_| has_tag && terminals < SHORTEST_ADAPTER).unwrap_or(0);
        Some(Self { front, back, cut })
    }

    fn of_pattern(pattern: &Pattern) -> Option<Self> {
        let is_base = |terminal: u8| b"ACGTUN".contains(&terminal.to_ascii_uppercase());
        let text = |constant: &[u8]| constant.to_ascii_uppercase().escape_ascii().to_string();
        let [first, second, rest @ ..] = pattern.constants() else { return None };
        let front = if first.is_empty() { String::new() } else { format!("^{}", text(first)) };
        let is_closed = !pattern.suffix().is_empty() && (rest.is_empty() || !first.is_empty());
        let back = if is_closed { text(pattern.suffix()) + "$" } else { text(second) };
        pattern.terminals().all(is_base).then_some(Self { front, back, cut: 0 })
    }

    fn option(&self) -> Option<String> {
        match (&self.front[..], &self.back[..]) {
            ("", "") => None,
            ("", back) => Some(format!("-a {back}")),
            (front, "") => Some(format!("-g {front}")),
            (front, back) => Some(format!("-a {front}...{back}")),
        }
    }

    /// About how many bases these adapters take off all reads of `template`.
    fn trimmed(&self, template: &Template) -> f64 {
        let segments = segments(template);
        let bases = |segments: &[Segment]| {
            let median = |&Segment { lengths: UsualLengths { median, .. }, .. }| median as f64;
            segments.iter().map(median).sum::<f64>() * template.count as f64
        };
        let [before, insert, _] = around_insert(&segments).unwrap_or_default().map(bases);
        let all = template.reads.as_ref().map_or(0.0, |reads| reads.bases as f64);
        let ends = [(&self.front, before), (&self.back, (all - before - insert).max(0.0))];
        ends.iter().filter(|(adapter, _)| !adapter.is_empty()).map(|(_, bases)| bases).sum()
    }
}

/// The first of `segments`, which lead away from the insert, that together have enough terminals to
/// be an adapter. Empty if one of varying length comes before there are enough.
fn adapter_of<'a>(segments: impl Iterator<Item = &'a Segment<'a>>) -> Vec<&'a Segment<'a>> {
    let (mut taken, mut terminals) = (Vec::new(), 0);
    for segment in segments.take_while(|segment| segment.length().is_some()) {
        taken.push(segment);
        terminals += segment.block.len();
        if terminals >= SHORTEST_ADAPTER {
            return taken;
        }
    }
    Vec::new()
}

/// The blocks of `segments`, with N for the slots.
fn spelled<'a>(segments: impl IntoIterator<Item = &'a Segment<'a>>) -> String {
    let text = |segment: &Segment| match segment.block {
        [] => format!("N{{{}}}", segment.lengths.low),
        block => block.to_ascii_uppercase().escape_ascii().to_string(),
    };
    segments.into_iter().map(text).collect()
}
