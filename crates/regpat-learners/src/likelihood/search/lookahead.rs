//! The search's guess at the part of the pattern that it has not found yet.

use std::rc::Rc;

use foldhash::HashMap;
use wide::f32x4;

use crate::likelihood::model::{Background, Element};
use crate::likelihood::tuning::lookahead::{
    BEYOND, FARTHEST, FINENESS, FLOOR, LEFT_OVER, SHORTEST_BELOW, UNCERTAINTY,
};

/// Gains are added up as integers, in this many parts of a nat.
pub(crate) const NAT: f64 = 4096.0;

/// How many symbols the whole pattern is thought to need.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guess {
    pub mean: f64,
    pub variance: f64,
}

impl Guess {
    /// A little more than the wait for these blocks: a pattern that is partly wrong has to be
    /// shorter than the truth to match.
    pub(crate) fn beyond<'b>(
        blocks: impl Iterator<Item = &'b [Element]>,
        background: &Background,
    ) -> Self {
        let waits = blocks.map(|block| background.wait(block));
        let (mean, variance) =
            waits.fold((0.0, 0.0), |(m, v), wait| (m + wait.mean, v + wait.variance()));
        Self { mean: mean + BEYOND * f64::sqrt(variance), variance }
    }

    /// The wait for single symbols, going by the `shortest` example.
    pub(crate) fn of_single_symbols(shortest: usize, background: &Background) -> Self {
        let spread = (background.symbols().len() as f64 - 1.0).max(1.0);
        let length = shortest.max(1) as f64;
        let mean = length + SHORTEST_BELOW * (spread * length).sqrt();
        Self { mean, variance: spread * mean }
    }

    /// The length that is `deviations` standard deviations above the mean.
    pub(crate) fn reach(self, deviations: f64) -> f64 {
        self.mean + deviations * self.variance.sqrt()
    }
}

/// Tables for the gain of a block: the log of how much likelier the wait for it is if the block
/// comes next.
///
/// With G(r) the guessed chance that the rest of the pattern fits into r symbols, an example that
/// has r symbols left before the block and s after it gains ln G(s) − ln Σ f(t)·G(r − t), where f
/// is the law of the wait for the block. Whatever the guess, a block that is not there gains
/// nothing on average.
pub(crate) struct Lookahead<'a> {
    background: &'a Background,
    guess: Guess,
    size: usize,
    /// G and its log, by the stage of the pattern.
    rests: HashMap<u32, (Vec<f64>, Rc<[i32]>)>,
    /// The table entries made so far.
    pub entries: usize,
    steps: HashMap<(u32, u64), Step>,
}

/// The two terms of a block's gain, each by the symbols left.
pub(crate) struct Step {
    pub before: Rc<[i32]>,
    pub after: Rc<[i32]>,
}

impl<'a> Lookahead<'a> {
    /// For examples of up to `longest` symbols.
    pub(crate) fn new(background: &'a Background, guess: Guess, longest: usize) -> Self {
        // Far beyond the examples' lengths, one guess is as good as another.
        let mean = guess.mean.clamp(1.0, FARTHEST * longest as f64 + 1.0);
        let guess = Guess { mean, variance: guess.variance.clamp(mean / 4.0, mean * mean) };
        Self {
            background,
            guess,
            size: longest + 1,
            rests: HashMap::default(),
            steps: HashMap::default(),
            entries: 0,
        }
    }

    /// The gain of `block`, when the mean wait for the pattern up to its end is `waited`.
    pub(crate) fn step(&mut self, block: &[Element], waited: f64) -> &Step {
        let Self { background, guess, size, rests, steps, entries } = self;
        let spread = guess.variance / guess.mean;
        let stage = (FINENESS * ((guess.mean - waited).max(0.0) / spread).sqrt() + 0.5) as u32;
        steps.entry((stage, background.class(block))).or_insert_with(|| {
            let (fits, after) = rests.entry(stage).or_insert_with(|| {
                // Even at the guessed end a little may be left, and the guess is uncertain itself.
                let mean = ((f64::from(stage) / FINENESS).powi(2) + LEFT_OVER) * spread + 0.5;
                let variance =
                    mean * spread + (UNCERTAINTY * guess.variance).min(0.5 * mean * mean);
                let fits = gamma_distribution(mean, variance, *size);
                let logs = logs(&fits, 0, 0.0);
                (fits, logs)
            });
            *entries += *size;
            let wait = background.wait(block);
            let mut series = fits[..size.saturating_sub(wait.length)].to_vec();
            wait.convolve(&mut series);
            let before = logs(&series, wait.length, wait.log_probability);
            Step { before, after: Rc::clone(after) }
        })
    }
}

/// `zeros` zeros, then ln(value) + `offset` for each of `values`, in parts of a nat.
fn logs(values: &[f64], zeros: usize, offset: f64) -> Rc<[i32]> {
    let mut logs = vec![0; zeros];
    logs.reserve(values.len() + 4);
    for chunk in values.chunks(4) {
        let lanes = f32x4::from(std::array::from_fn(|lane| {
            chunk.get(lane).map_or(1.0, |&value| value as f32)
        }));
        logs.extend(((lanes.ln() + offset as f32) * NAT as f32).fast_round_int().to_array());
    }
    logs.into()
}

/// A gamma law's distribution function at 0, 1, …, `size` − 1, up to a factor, above the floor.
fn gamma_distribution(mean: f64, variance: f64, size: usize) -> Vec<f64> {
    let shape = mean * mean / variance;
    let peak = (shape / std::f64::consts::TAU).sqrt() / mean;
    let mut sum = FLOOR;
    let reach = mean + 8.0 * variance.sqrt();
    let mut values = Vec::with_capacity(size + 4);
    let mut x = f32x4::from([0.5, 1.5, 2.5, 3.5]) / mean as f32;
    while values.len() < size.min(reach as usize) {
        let density = ((shape - 1.0) as f32 * x.ln() - shape as f32 * (x - 1.0))
            .max(f32x4::splat(-60.0))
            .exp();
        values.extend(density.to_array().map(|density| {
            sum += peak * f64::from(density);
            sum
        }));
        x += f32x4::splat(4.0 / mean as f32);
    }
    values.resize(size, sum);
    values
}
