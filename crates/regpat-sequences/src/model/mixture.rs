//! How reads are shared out among layouts and junk.

use crate::tuning::LEAST_EVIDENCE;

/// The layout of each read, at the shares that make the reads likeliest.
#[derive(Clone, Debug)]
pub(crate) struct Mixture {
    /// Each layout's share of the reads, and then that of junk.
    pub(crate) shares: Vec<f64>,
    /// For each read, its likeliest layout; none if junk is likelier.
    pub(crate) owners: Vec<Option<usize>>,
    /// The bits that are saved against taking every read for junk.
    pub(crate) gain: f64,
}

impl Mixture {
    /// Fits the shares by expectation maximisation. `bits[l][r]` is how much better layout `l`
    /// explains read `r` than junk does.
    pub(crate) fn fit(bits: &[&[f64]], reads: usize) -> Self {
        const ROUNDS: usize = 30;
        // Each read's odds, junk's last, scaled to a greatest of 1 so that none overflows.
        let width = bits.len() + 1;
        let mut odds = Vec::with_capacity(reads * width);
        let mut gain = 0.0;
        for read in 0..reads {
            let row = bits.iter().map(|bits| bits[read]).chain([0.0]);
            let top = row.clone().fold(0.0, f64::max);
            odds.extend(row.map(|bits| (bits - top).exp2()));
            gain += top;
        }
        let total = |row: &[f64], shares: &[f64]| -> f64 {
            row.iter().zip(shares).map(|(odds, share)| odds * share).sum()
        };
        let mut shares = vec![1.0 / width as f64; width];
        for _ in 0..ROUNDS {
            let mut counts = vec![0.5; width];
            for row in odds.chunks(width) {
                let scale = total(row, &shares).recip();
                (0..width).for_each(|l| counts[l] += row[l] * shares[l] * scale);
            }
            let all: f64 = counts.iter().sum();
            shares = counts.iter().map(|count| count / all).collect();
        }
        gain += odds.chunks(width).map(|row| total(row, &shares).log2()).sum::<f64>();
        let least_odds = f64::from(LEAST_EVIDENCE).exp2();
        let owner = |row: &[f64]| {
            let weight = |l: usize| row[l] * shares[l];
            let best = (0..width).max_by(|&a, &b| weight(a).total_cmp(&weight(b)))?;
            let is_owned = best < bits.len() && row[best] >= row[bits.len()] * least_odds;
            is_owned.then_some(best)
        };
        let owners = odds.chunks(width).map(owner).collect();
        Self { shares, owners, gain }
    }
}

/// The log-likelihood ratio, in bits, of the rate `hits` / `trials` against `chance`. It is 0 unless
/// that rate is higher.
pub(crate) fn surprise(hits: usize, trials: usize, chance: f64) -> f64 {
    let share = hits as f64 / trials as f64;
    if trials == 0 || share <= chance {
        return 0.0;
    }
    let term = |count: usize, ratio: f64| if count > 0 { count as f64 * ratio.log2() } else { 0.0 };
    term(hits, share / chance) + term(trials - hits, (1.0 - share) / (1.0 - chance))
}
