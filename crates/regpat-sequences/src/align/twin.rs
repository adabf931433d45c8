//! Holds the aligner to a plain sum over all ways to lay a layout, and the panel to weighing all
//! of its layouts.

use proptest::prelude::*;
use regpat_core::Gap;

use crate::align::aligner::{Aligner, Reach, Workspace};
use crate::align::kmers::KmerSet;
use crate::align::panel::Panel;
use crate::model::{GapLaw, Layout};
use crate::strand::reverse_complement;
use crate::tuning::LOST;

const ERRORS: f64 = 0.05;

/// The fewest edits that turn `block` into an end of `text`.
fn distance(block: &[u8], text: &[u8]) -> usize {
    let mut row = vec![0; text.len() + 1];
    for &terminal in block {
        let mut corner = row[0];
        row[0] += 1;
        for (at, &symbol) in text.iter().enumerate() {
            let cost = (corner + usize::from(symbol != terminal)).min(row[at].min(row[at + 1]) + 1);
            corner = std::mem::replace(&mut row[at + 1], cost);
        }
    }
    row[text.len()]
}

fn odds(block: &[u8], text: &[u8]) -> f64 {
    let right = (4.0 * (1.0 - ERRORS)).powi(block.len() as i32);
    (right * (ERRORS / (1.0 - ERRORS) / 4.5).powi(distance(block, text) as i32)).max(LOST)
}

/// The weight of all ways to lay `blocks` on `read` from `at` on, with each block's odds by `weigh`.
fn ways(
    layout: &Layout,
    block: usize,
    read: &[u8],
    at: usize,
    weigh: fn(&[u8], &[u8]) -> f64,
) -> f64 {
    let law = GapLaw::new(layout.gaps[block], 2);
    let rest = read.len() as isize - at as isize;
    let Some(terminals) = layout.blocks.get(block) else {
        return if layout.cut_short { 1.0 } else { law.chance(rest) };
    };
    let gap = |end: usize| law.chance(end as isize - (at + terminals.len()) as isize);
    let whole = (0..=read.len()).map(|end| {
        let is_last = layout.cut_short && end == read.len();
        let later = if is_last { 1.0 } else { ways(layout, block + 1, read, end, weigh) };
        gap(end) * weigh(terminals, &read[..end]) * later
    });
    let cut = (1..terminals.len())
        .map(|seen| gap(read.len() + terminals.len() - seen) * weigh(&terminals[..seen], read));
    let unseen = if block > 0 { law.chance_from(rest) } else { 0.0 };
    whole.sum::<f64>() + if layout.cut_short { cut.sum::<f64>() + unseen } else { 0.0 }
}

proptest! {
    #[test]
    fn the_evidence_is_the_sum_over_all_places(
        blocks in prop::collection::vec("[ACGT]{3,6}", 1..3),
        gaps in prop::collection::vec((0..6_usize, 1..8_usize), 3),
        fillings in prop::collection::vec("[ACGT]{2,9}", 3),
        (wrong, cut_short) in (0..30_usize, any::<bool>()),
    ) {
        let parts = fillings.iter().zip(blocks.iter().map(String::as_str).chain([""]));
        let mut read = parts.flat_map(|(a, b)| a.bytes().chain(b.bytes())).collect::<Vec<_>>();
        read.iter_mut().skip(wrong).take(1).for_each(|symbol| *symbol = b'A');
        let gaps = gaps[..=blocks.len()].iter().map(|&(low, more)| Gap { low, high: Some(low + more) });
        let layout = Layout::new(blocks.into_iter().map(Vec::from).collect(), gaps.collect());
        let layout = Layout { errors: ERRORS, cut_short, ..layout };

        let aligner = Aligner::new(&layout, 4, |_| 0.25);
        let bits = aligner.weigh(&read, Reach::Anywhere, &mut Workspace::default());
        let length = if cut_short { 1.0 } else { ways(&layout, 0, &read, 0, |_, _| 1.0) };
        let plain = (ways(&layout, 0, &read, 0, odds) / length).log2();
        // The aligner leaves out the least likely places, and lets a motif end a little too late.
        prop_assert!((bits - plain).abs() < 0.1, "{bits} against {plain}");
    }
}

/// A layout of `blocks`, each after a gap from one of `gaps`.
fn layout((blocks, gaps, flags): Parts) -> Layout {
    let gaps = gaps[..=blocks.len()].iter().map(|&(low, more)| Gap { low, high: Some(low + more) });
    let layout = Layout::new(blocks.into_iter().map(Vec::from).collect(), gaps.collect());
    Layout { errors: 0.01, cut_short: flags.0, both_strands: flags.1, ..layout }
}

type Parts = (Vec<String>, Vec<(usize, usize)>, (bool, bool));

fn parts() -> impl Strategy<Value = Parts> {
    let gap = (0..6_usize, prop_oneof![Just(0), 0..20_usize]);
    (
        prop::collection::vec("[ACGT]{1,24}", 1..4),
        prop::collection::vec(gap, 4),
        any::<(bool, bool)>(),
    )
}

/// The first of the heaviest layouts and strands, with every one of them weighed.
fn heaviest(aligners: &[Aligner], read: &[u8], reach: Reach) -> Option<(usize, bool, f64)> {
    let mut best = None::<(usize, bool, f64)>;
    for (index, aligner) in aligners.iter().enumerate() {
        for reversed in [false, true].into_iter().take(1 + usize::from(aligner.both_strands)) {
            let strand = if reversed { reverse_complement(read) } else { read.to_vec() };
            let space = &mut Workspace::default();
            let mut bits = aligner.weigh(&strand, Reach::Near, space);
            if reach == Reach::Anywhere && space.is_clipped {
                bits = aligner.weigh(&strand, reach, space);
            }
            bits -= f64::from(aligner.both_strands);
            if bits >= 0.0 && best.is_none_or(|best| bits > best.2) {
                best = Some((index, reversed, bits));
            }
        }
    }
    best
}

proptest! {
    #[test]
    fn no_ceiling_is_too_low_and_a_panel_picks_as_if_there_were_none(
        parts in prop::collection::vec(parts(), 2..5),
        fillings in prop::collection::vec("[ACGTacgN]{0,9}", 4),
        (wrong, length) in (prop::collection::vec(0..80_usize, 0..4), 1..150_usize),
    ) {
        let blocks = parts[1].0.iter().map(String::as_str).chain([""]);
        let read = fillings.iter().zip(blocks).flat_map(|(a, b)| a.bytes().chain(b.bytes()));
        let misread = |(at, symbol)| if wrong.contains(&at) { b'A' } else { symbol };
        let read: Vec<_> = read.enumerate().map(misread).take(length).collect();
        let aligner = |parts| Aligner::new(&layout(parts), 4, |_| 0.25);
        let aligners: Vec<_> = parts.into_iter().map(aligner).collect();

        let mut kmers = KmerSet::default();
        kmers.read(&read);
        for aligner in &aligners {
            let bits = aligner.weigh(&read, Reach::Anywhere, &mut Workspace::default());
            prop_assert!(bits <= aligner.bound(&kmers));
        }
        let mut panel = Panel::new(aligners.iter().map(|aligner| (aligner.clone(), 0.0)).collect());
        let picked = panel.pick(&read, None).map(|pick| (pick.layout, pick.reversed));
        let picked = picked.map(|(layout, reversed)| (layout, reversed, panel.bits()));
        let [near, anywhere] = [Reach::Near, Reach::Anywhere].map(|r| heaviest(&aligners, &read, r));
        prop_assert!(picked == anywhere || (near.is_some() && picked == near));
    }
}
