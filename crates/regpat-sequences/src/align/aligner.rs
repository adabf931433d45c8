//! Scores a read against a layout, summed over all alignments, as the forward algorithm does.

use std::ops::RangeInclusive;

use fastrand::Rng;
use regpat_core::{Gap, Template};

use crate::align::kmers::KmerSet;
use crate::align::motif::{Cell, Motif};
use crate::align::myers::WIDTH;
use crate::align::row::Row;
use crate::model::{GapLaw, Layout, NO_GAP, is_exact, is_solid};
use crate::tuning::{BEAM, ERRORS, GIVE_UP_BITS, JOINED_GAP, VIEW};

/// A [`Layout`], prepared for reads of up to [`VIEW`] symbols.
///
/// It costs a few steps for each motif and each place where that motif may lie.
#[derive(Clone, Debug)]
pub(crate) struct Aligner {
    motifs: Vec<Motif>,
    /// The law of the gap before each motif, and of the one after the last.
    laws: Vec<GapLaw>,
    /// The chance of each length of read; none if reads are cut short, and so of any length.
    lengths: Option<Vec<f64>>,
    terminals: usize,
    pub(crate) both_strands: bool,
}

/// How far to look for a motif.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Only after gaps whose length is not odd. That is quick, and enough for most reads.
    Near,
    Anywhere,
}

/// One alignment of a layout to a read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Alignment {
    /// One for each terminal.
    pub(crate) cells: Vec<Cell>,
    /// The errors in the motifs that the read holds.
    pub(crate) errors: usize,
    /// The terminals whose motif is lost.
    pub(crate) lost: usize,
}

impl Alignment {
    /// Whether more than this `share` of the terminals that the read is long enough for are lost.
    pub(crate) fn lacks(&self, share: f64) -> bool {
        let seen = || self.cells.iter().filter(|&&cell| cell != Cell::Unseen).count();
        self.lost > 0 && self.lost as f64 > share * seen() as f64
    }
}

/// What [`Aligner::weigh`] leaves for [`Aligner::trace`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Workspace {
    /// The row before any motif, and one for each motif that was aligned.
    rows: Vec<Row>,
    /// For each motif, its beam: the likely places of its end, from which the next one is aligned.
    beams: Vec<RangeInclusive<usize>>,
    /// For each row that was filled, what it takes to bring its weights to the scale of the last.
    scales: Vec<f64>,
    sums: Vec<f64>,
    ends: Vec<usize>,
    /// Whether a longer reach would have looked in more places.
    pub(crate) is_clipped: bool,
    /// The places that were weighed so far.
    pub(crate) steps: usize,
}

impl Aligner {
    /// `chance` gives the background's chance of a word's last symbol, after its others.
    pub(crate) fn new(
        layout: &Layout,
        alphabet_size: usize,
        chance: impl Fn(&[u8]) -> f64,
    ) -> Self {
        let errors = layout.errors.clamp(ERRORS.0, 0.5);
        let mut parts: Vec<(Gap, Vec<_>)> = Vec::new();
        for (block, &gap) in layout.blocks.iter().zip(&layout.gaps) {
            for (index, &terminal) in block.iter().enumerate() {
                let gap = if index == 0 { gap } else { NO_GAP };
                let column = Some((terminal, chance(&block[..=index])));
                let fixed = gap.high == Some(gap.low) && gap.low <= JOINED_GAP;
                // Solid blocks can be found, and lost, each on its own.
                let stands = |columns: &[Option<_>]| {
                    let terminals = columns.iter().flatten().count().min(block.len());
                    index == 0 && is_solid(terminals, alphabet_size)
                };
                match parts.last_mut() {
                    Some((_, columns))
                        if fixed && !stands(columns) && columns.len() + gap.low < WIDTH =>
                    {
                        columns.extend(std::iter::repeat_n(None, gap.low).chain([column]));
                    }
                    _ => parts.push((gap, vec![column])),
                }
            }
        }
        let law = |gap: Gap, length: usize| GapLaw::new(gap, 2 + (errors * length as f64) as usize);
        let laws = parts.iter().map(|(gap, columns)| law(*gap, columns.len()));
        let laws: Vec<_> = laws.chain(layout.gaps.last().map(|&gap| law(gap, 0))).collect();
        let motifs: Vec<_> =
            parts.iter().map(|(_, columns)| Motif::new(columns, errors, alphabet_size)).collect();
        let lengths = (!layout.cut_short).then(|| read_lengths(&motifs, &laws));
        Self {
            motifs,
            laws,
            lengths,
            terminals: layout.terminal_count(),
            both_strands: layout.both_strands,
        }
    }

    /// The aligner of a template of reads, for which all symbols are equally likely. None for a
    /// template of text, an exact one, and one without terminals.
    pub(crate) fn of(template: &Template) -> Option<Self> {
        let reads = template
            .reads
            .as_ref()
            .filter(|reads| !is_exact(reads) && template.pattern.terminal_count() > 0)?;
        let size = reads.symbols.max(2).into();
        Some(Self::new(&Layout::of(&template.pattern, reads), size, |_| 1.0 / size as f64))
    }

    /// The most bits that [`weigh`](Self::weigh) can give a read with these `kmers`.
    ///
    /// The gaps add nothing, since their probabilities sum to 1. If reads are cut short, each motif
    /// adds at most one bit for its gap, and one because the read may end in it.
    pub(crate) fn bound(&self, kmers: &KmerSet) -> f64 {
        const ROUNDING: f64 = 1.0;
        let (mut whole, mut cut) = (ROUNDING, f64::NEG_INFINITY);
        for motif in &self.motifs {
            let bits = motif.bound.bits(kmers);
            (whole, cut) = (whole + bits.0, cut.max(whole + bits.1));
        }
        if self.lengths.is_some() { whole } else { cut + 2.0 * self.motifs.len() as f64 }
    }

    /// The bits by which the layout explains `read` better than the background does, given its
    /// length.
    pub(crate) fn weigh(&self, read: &[u8], reach: Reach, space: &mut Workspace) -> f64 {
        let Workspace { rows, beams, scales, sums, is_clipped, steps, .. } = space;
        if rows.len() <= self.motifs.len() {
            rows.resize_with(self.motifs.len() + 1, Row::start);
        }
        beams.clear();
        scales.clear();
        *is_clipped = false;
        let (mut beam, mut total, mut bits) = (0..=0, 0.0, 0.0);
        for (index, (motif, law)) in self.motifs.iter().zip(&self.laws).enumerate() {
            let all = self.ends(motif, &beam, law.all(), read);
            let ends = match reach {
                Reach::Near => self.ends(motif, &beam, law.near(), read),
                Reach::Anywhere => all.clone(),
            };
            // A motif that ends before it could have begun is all errors.
            *is_clipped |= ends.end() < all.end() || *ends.start() > all.start() + motif.len() / 4;
            let [before, row] = &mut rows[index..index + 2] else { break };
            if ends.is_empty() {
                break;
            }
            row.follow((before, beam), (law, motif.len()), ends.clone(), sums);
            *steps += row.weights.len() + motif.len();
            motif.weigh(read, ends, &mut row.weights, &mut row.errors);
            total += self.finish(index, row, read.len());
            let top = row.top().max(total);
            if top == 0.0 {
                break;
            }
            let scale = top.recip();
            row.weights.iter_mut().for_each(|weight| *weight *= scale);
            scales.iter_mut().for_each(|earlier| *earlier *= scale);
            scales.push(1.0);
            (total, bits) = (total * scale, bits + top.log2());
            let last = read.len().saturating_sub(usize::from(self.lengths.is_none()));
            let Some(next) = row.beam(BEAM, last).filter(|_| bits > GIVE_UP_BITS) else { break };
            beams.push(next.clone());
            beam = next;
        }
        let length = self.lengths.as_ref().map_or(1.0, |lengths| lengths[read.len()]);
        if total > 0.0 && length > 0.0 { bits + (total / length).log2() } else { f64::NEG_INFINITY }
    }

    /// Where `motif` may end, if the one before it ends in `beam` and these gaps lie between.
    fn ends(
        &self,
        motif: &Motif,
        beam: &RangeInclusive<usize>,
        gaps: RangeInclusive<isize>,
        read: &[u8],
    ) -> RangeInclusive<usize> {
        let end = |at: usize, gap: isize| (at + motif.len()).saturating_add_signed(gap);
        let beyond = if self.lengths.is_none() { motif.len() - 1 } else { 0 };
        end(*beam.start(), *gaps.start())..=end(*beam.end(), *gaps.end()).min(read.len() + beyond)
    }

    /// The sum of the [`finishes`](Self::finishes).
    fn finish(&self, motif: usize, row: &Row, length: usize) -> f64 {
        if motif + 1 < self.motifs.len() {
            return self.finishes(motif, row, length).map(|(_, weight)| weight).sum();
        }
        if self.lengths.is_none() {
            return row.sum(0..=isize::MAX);
        }
        let (ranges, length) = (self.laws[motif + 1].ranges, length as isize);
        ranges.iter().map(|(low, high, each)| each * row.sum(length - high..=length - low)).sum()
    }

    /// For each end of a motif, the weight of the ways in which it is the last motif in the read.
    fn finishes(
        &self,
        motif: usize,
        row: &Row,
        length: usize,
    ) -> impl Iterator<Item = (usize, f64)> + Clone {
        let (law, is_last) = (&self.laws[motif + 1], motif + 1 == self.motifs.len());
        let cut_short = self.lengths.is_none();
        let ends = match (is_last, cut_short) {
            (true, _) => 0..=isize::MAX,
            (false, true) => length as isize - law.near().end()..=isize::MAX,
            (false, false) => -1..=-1,
        };
        row.within(ends).map(move |(end, weight)| {
            let rest = length as isize - end as isize;
            let chance = match cut_short {
                false => law.chance(rest),
                true if is_last || rest <= 0 => 1.0,
                true => law.chance_from(rest),
            };
            (end, weight * chance)
        })
    }

    /// The likeliest alignment to the read that was just weighed. With `rng`, a short motif takes one
    /// of its likeliest places at random, since always taking the first would bias the consensus.
    pub(crate) fn trace(
        &self,
        read: &[u8],
        space: &mut Workspace,
        mut rng: Option<&mut Rng>,
        alignment: &mut Alignment,
    ) {
        let Workspace { rows, beams, scales, ends, .. } = space;
        let rows = &rows[1..];
        let finishes = scales.iter().enumerate().flat_map(|(motif, &scale)| {
            let finishes = self.finishes(motif, &rows[motif], read.len());
            finishes.map(move |(end, weight)| ((motif, end), weight * scale))
        });
        ends.clear();
        let is_weak = |motif: usize| !self.motifs[motif].is_solid;
        let last_is_weak = is_weak(self.motifs.len() - 1);
        if let Some((last, mut end)) = choose(finishes, rng.as_deref_mut().filter(|_| last_is_weak))
        {
            ends.push(end);
            for motif in (1..=last).rev() {
                let start = end as isize - self.motifs[motif].len() as isize;
                let beam = &beams[motif - 1];
                let before = rows[motif - 1].within(*beam.start() as isize..=*beam.end() as isize);
                let weigh =
                    |(end, weight)| (end, weight * self.laws[motif].chance(start - end as isize));
                let rng = rng.as_deref_mut().filter(|_| is_weak(motif - 1));
                end = choose(before.map(weigh), rng).unwrap_or(rows[motif - 1].first);
                ends.push(end);
            }
        }
        let Alignment { cells, errors, lost } = alignment;
        cells.clear();
        *errors = 0;
        for ((motif, row), &end) in self.motifs.iter().zip(rows).zip(ends.iter().rev()) {
            let distance = row.errors[end - row.first].into();
            if motif.trace(read, end, distance, cells) {
                *errors += distance;
            }
        }
        *lost = cells.iter().filter(|cell| matches!(cell, Cell::Lost(_))).count();
        cells.resize(self.terminals, Cell::Unseen);
    }
}

/// The chance that these motifs and gaps add up to each length.
fn read_lengths(motifs: &[Motif], laws: &[GapLaw]) -> Vec<f64> {
    let (mut before, mut row, mut sums) = (Row::start(), Row::default(), Vec::new());
    for (law, length) in laws.iter().zip(motifs.iter().map(Motif::len).chain([0])) {
        // No motif ends past the read's end.
        let least = if length == 0 { 0 } else { isize::MIN };
        let law =
            &GapLaw { ranges: law.ranges.map(|(low, high, each)| (low.max(least), high, each)) };
        let all = 0..=before.weights.len() - 1;
        row.follow((&before, all), (law, length), 0..=VIEW, &mut sums);
        std::mem::swap(&mut before, &mut row);
    }
    before.weights
}

/// The first of the heaviest choices, or with `rng`, one by weight among those near the heaviest.
fn choose<T>(choices: impl Iterator<Item = (T, f64)> + Clone, rng: Option<&mut Rng>) -> Option<T> {
    const NEAR: f64 = 0.125;
    // Weights within this ratio are a tie, as those of the places along a run such as poly-T are.
    const TIE: f64 = 1.1;
    let heavier = |best: (Option<T>, f64), (choice, weight)| {
        if weight > best.1 * TIE { (Some(choice), weight) } else { best }
    };
    let (mut chosen, top) = choices.clone().fold((None, 0.0), heavier);
    if let Some(rng) = rng {
        let mut sum = 0.0;
        choices.filter(|&(_, weight)| weight > top * NEAR).for_each(|(choice, weight)| {
            sum += weight;
            if rng.f64() * sum < weight {
                chosen = Some(choice);
            }
        });
    }
    chosen
}
