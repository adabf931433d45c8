//! The search's guess at the part of the pattern that it has not found yet.

use std::rc::Rc;

use foldhash::HashMap;

use super::chance::Chance;
use super::shape::{Shape, Token};

/// Gains are added up as integers, in this many parts of a nat.
pub(super) const NAT: f64 = 4096.0;

/// How many symbols the whole pattern is thought to need.
#[derive(Clone, Copy, Debug)]
pub(super) struct Guess {
    pub mean: f64,
    pub variance: f64,
}

impl Guess {
    /// The wait for the blocks of `shape`.
    pub(super) fn like(shape: &Shape, chance: &Chance) -> Self {
        let waits = shape.blocks().map(|block| chance.wait(block));
        let (mean, variance) =
            waits.fold((0.0, 0.0), |(m, v), wait| (m + wait.mean(), v + wait.variance()));
        Self { mean, variance }
    }

    /// The length that is `deviations` standard deviations above the mean.
    pub(super) fn reach(self, deviations: f64) -> f64 {
        self.mean + deviations * self.variance.sqrt()
    }
}

/// Tables for the gain of a block: the log of how much likelier the wait for it is if the block comes next.
///
/// With G(r) the guessed chance that the rest of the pattern fits into r symbols, an example that has
/// r symbols left before the block and s after it gains ln G(s) − ln Σ f(t)·G(r − t), where f is the law
/// of the wait for the block. Whatever the guess, a block that is not there gains nothing on average.
pub(super) struct Outlook<'a> {
    chance: &'a Chance,
    guess: Guess,
    size: usize,
    /// G and its log, by the stage of the pattern.
    rests: HashMap<u32, (Vec<f64>, Rc<[i32]>)>,
    steps: HashMap<(u32, u64), Step>,
}

/// The two terms of a block's gain, each by the symbols left.
#[derive(Clone)]
pub(super) struct Step {
    pub before: Rc<[i32]>,
    pub after: Rc<[i32]>,
}

impl<'a> Outlook<'a> {
    /// For examples of up to `longest` symbols.
    pub(super) fn new(chance: &'a Chance, guess: Guess, longest: usize) -> Self {
        // Far beyond the examples' lengths, one guess is as good as another.
        let mean = guess.mean.clamp(1.0, 8.0 * longest as f64 + 1.0);
        let guess = Guess { mean, variance: guess.variance.clamp(mean / 4.0, mean * mean) };
        Self {
            chance,
            guess,
            size: longest + 1,
            rests: HashMap::default(),
            steps: HashMap::default(),
        }
    }

    /// The gain of `block`, when the mean wait for the pattern up to its end is `waited`.
    pub(super) fn step(&mut self, block: &[Token], waited: f64) -> Step {
        let Self { chance, guess, size, rests, steps } = self;
        // Stages are a fixed part of a standard deviation apart, and each has one table.
        let spread = guess.variance / guess.mean;
        let fine = 16.0f64;
        let stage = (fine * ((guess.mean - waited).max(0.0) / spread).sqrt()).round() as u32;
        let step = steps.entry((stage, chance.class(block))).or_insert_with(|| {
            let (fits, after) = rests.entry(stage).or_insert_with(|| {
                let mean = (f64::from(stage) / fine).powi(2) * spread + 0.25f64 * spread + 0.5;
                let fits = gamma_distribution(
                    mean,
                    mean * spread * 1.0f64 + 0.1f64 * guess.variance.min(mean * mean * 10.0),
                    *size,
                );
                let logs = fits.iter().map(|&fit| (fit.ln() * NAT) as i32).collect();
                (fits, logs)
            });
            let wait = chance.wait(block);
            let mut series = fits[..size.saturating_sub(wait.length)].to_vec();
            wait.convolve(&mut series);
            let logs = series.iter().map(|sum| ((sum.ln() + wait.log_probability) * NAT) as i32);
            let before = std::iter::repeat_n(0, wait.length.min(*size)).chain(logs).collect();
            Step { before, after: Rc::clone(after) }
        });
        step.clone()
    }
}

/// A gamma law's distribution function at 0, 1, …, `size` − 1, up to a factor. It has a floor, so that a
/// bad guess cannot veto the truth.
fn gamma_distribution(mean: f64, variance: f64, size: usize) -> Vec<f64> {
    let (shape, rate) = (mean * mean / variance, mean / variance);
    let peak = (shape / std::f64::consts::TAU).sqrt() / mean;
    let mut sum = 1e-4f64;
    let reach = mean + 8.0 * variance.sqrt();
    let mut values = Vec::with_capacity(size);
    for at in 0..size {
        let x = at as f64 + 0.5;
        if x < reach {
            sum += peak * ((shape - 1.0) * (x / mean).ln() - rate * (x - mean)).exp();
        }
        values.push(sum);
    }
    values
}
