//! The sample sizes that the paper proves, with natural logarithms, and a [`LowerBound`] for
//! every learner.
//!
//! The paper's pass any integer type for modest patterns, so they are whole numbers in an `f64`, exact to
//! its precision and infinite past its range.
//!
//! ```
//! use regpat_core::{Alphabet, Pol};
//! use regpat_learners::bounds;
//!
//! // Ten terminals over two symbols, with confidence 2/3.
//! let (binary, delta) = (Alphabet::of_size(2)?, (1.0 / 3.0).try_into()?);
//! assert_eq!(format!("{:.1e}", bounds::theorem1(&binary, 1, Pol::default(), 11, delta)), "5.3e15");
//! assert_eq!(format!("{:.1e}", bounds::theorem3(20, delta)), "3.3e12");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod lower;

use regpat_core::{Alphabet, Pattern, Pol};

pub use self::lower::LowerBound;
use crate::Probability;

/// Up to this many blocks, |Σ|ᶜ, the length d is counted out. Past it, a closed form takes over.
const COUNTED_BLOCKS: f64 = 4096.0;

/// The chance that LRP draws more than [`lrp_draws`].
const OVERRUN: f64 = 1e-9;

/// Lemma 1: after ⌈(2/ε²)·ln(1/δ)⌉ draws, an event that is likelier than another by ε has come more
/// often, with probability 1 − δ.
pub fn lemma1(epsilon: f64, delta: f64) -> f64 {
    (2.0 / (epsilon * epsilon) * -delta.ln()).ceil()
}

/// Lemma 2's r(ε, δ, k) = ⌈(2/ε²)·ln((k + 1)/δ)⌉: [`lemma1`] for each of k rivals, and for seeing one
/// event of probability ε. The paper only says that such an r exists.
pub fn lemma2(epsilon: f64, delta: f64, rivals: f64) -> f64 {
    lemma1(epsilon, delta / (rivals + 1.0))
}

/// Proposition 1's d: the least length at which every block of c symbols is in half of all strings.
///
/// The rarest block is one symbol repeated.
pub fn half_length(alphabet: &Alphabet, c: usize) -> f64 {
    if block_count(alphabet, c) <= COUNTED_BLOCKS {
        counted_half_length(alphabet, c)
    } else {
        asymptotic_half_length(alphabet, c)
    }
}

/// Proposition 1's f(m) = d·m²: any pattern of m blocks matches half of the strings of this length.
pub fn proposition1(alphabet: &Alphabet, c: usize, m: usize) -> f64 {
    half_length(alphabet, c) * (m as f64).powi(2)
}

/// Theorem 1: LRP's sample, n·r(ε, δ/n, |Σ|ᶜ) with 1/ε = 2·|Σ|ᶜ·f(n)·pol(f(n)).
///
/// The shortest example must be shorter than c·n, so n = m + 1 at best, for m blocks.
pub fn theorem1(alphabet: &Alphabet, c: usize, pol: Pol, n: usize, delta: Probability) -> f64 {
    n as f64 * theorem1_batch(alphabet, c, pol, n as f64, delta)
}

/// The most that [`Lrp`](crate::Lrp) draws under Theorem 1 for a target of m blocks, but for once in
/// 10⁹ runs. It is rounded up to three digits.
///
/// That is more than [`theorem1`] for n = m + 1. LRP reads one more batch to find n, and for long
/// targets even that batch does not hold the shortest string of the language, so n is larger.
pub fn lrp_draws(alphabet: &Alphabet, c: usize, pol: Pol, m: usize, delta: Probability) -> f64 {
    let batch = |n: f64| theorem1_batch(alphabet, c, pol, n, delta);
    let (blocks, p) = (m as f64, 1.0 / block_count(alphabet, c));
    // A string matches if just m of its `chunks` stretches of c symbols are the next block wanted.
    let is_met = |chunks: f64| {
        let ways: f64 = (0..m).map(|i| ((chunks - i as f64) / (i + 1) as f64).ln()).sum();
        let share = ways + blocks * p.ln() + (chunks - blocks) * (-p).ln_1p();
        share + (batch(chunks + 1.0) / pol.at(chunks * c as f64)).ln() >= (-OVERRUN.ln()).ln()
    };
    let (mut low, mut high) = (blocks, (blocks / p).ceil());
    while high - low >= 1_f64.max(high * 1e-12) && high.is_finite() {
        let middle = low.midpoint(high).floor();
        (low, high) = if is_met(middle) { (low, middle) } else { (middle + 1.0, high) };
    }
    let draws = (high + 2.0) * batch(high + 1.0);
    let unit = 10_f64.powf(draws.log10().floor() - 2.0);
    if draws.is_finite() { (draws / unit).floor().mul_add(unit, unit) } else { f64::INFINITY }
}

fn theorem1_batch(alphabet: &Alphabet, c: usize, pol: Pol, n: f64, delta: Probability) -> f64 {
    let (blocks, f) = (block_count(alphabet, c), half_length(alphabet, c) * n.powi(2));
    lemma2(1.0 / (2.0 * blocks * f * pol.at(f)), delta.get() / n, blocks)
}

/// Theorem 3, for two symbols, c = 1 and the paper's pol: n + 2 batches, each of [`lemma1`]'s size
/// for 1/ε = 2(2n − 1)(2n + 1)(2n + 2) and δ/(n + 2).
///
/// n bounds the number of terminals, m. The paper's worst case, in its Figure 1, is n = 2m.
pub fn theorem3(n: usize, delta: Probability) -> f64 {
    let n = n.max(1) as f64;
    let epsilon = 1.0 / (2.0 * (2.0 * n - 1.0) * (2.0 * n + 1.0) * (2.0 * n + 2.0));
    (n + 2.0) * lemma1(epsilon, delta.get() / (n + 2.0))
}

/// Whether [`theorem3`] covers these targets and examples.
pub fn theorem3_applies(alphabet: &Alphabet, c: usize, pol: Pol) -> bool {
    alphabet.size() == 2 && c == 1 && pol == Pol::default()
}

fn block_count(alphabet: &Alphabet, c: usize) -> f64 {
    (alphabet.size() as f64).powf(c as f64)
}

fn counted_half_length(alphabet: &Alphabet, c: usize) -> f64 {
    let run = Pattern::from_blocks([vec![alphabet.symbols()[0]; c]]);
    run.shares(&alphabet.clone().into()).take_while(|&share| share < 0.5).count() as f64
}

/// The chance of no run in n symbols falls as a·x⁻ⁿ⁻¹, but for an exponentially smaller term, where
/// x is the least positive root of 1 − x + (1 − p)·pᶜ·xᶜ⁺¹.
fn asymptotic_half_length(alphabet: &Alphabet, c: usize) -> f64 {
    let p = 1.0 / alphabet.size() as f64;
    let (rate, c) = ((1.0 - p) / block_count(alphabet, c), c as f64);
    let excess = (0..20).fold(0.0_f64, |excess, _| rate * (1.0 + excess).powf(c + 1.0));
    let a = (1.0 - p * (1.0 + excess)) / ((1.0 - c * excess) * (1.0 - p));
    ((2.0 * a).ln() / excess.ln_1p() - 1.0).ceil()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closed_form_gives_the_counted_length() {
        for (size, c) in [(2, 9), (2, 13), (3, 8), (5, 6), (20, 3), (62, 2)] {
            let alphabet = Alphabet::of_size(size).unwrap();
            assert_eq!(asymptotic_half_length(&alphabet, c), counted_half_length(&alphabet, c));
        }
    }
}
