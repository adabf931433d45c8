//! The fewest examples from which any learner can be right.

use foldhash::HashMap;
use regpat_core::{Frequencies, Pattern};

use crate::Probability;
use crate::likelihood::{Background, Hypothesis, wider};

/// A sum over the lengths ends when what is left of it is known to this share.
const PRECISION: f64 = 1e-7;

/// Lower bounds on the mean number of positive examples that a learner reads, if it errs with
/// probability at most δ on every regular pattern and learns nothing from the pauses.
///
/// Let Z(P) be the chance that a draw matches P. An example of a target S gives ln(Z(W)/Z(S)) nats
/// against a wider pattern W, and the learner needs kl(1 − δ, δ) against each. docs/sequential.md has
/// the argument.
///
/// ```
/// use regpat_core::{Alphabet, Pol};
/// use regpat_learners::bounds::LowerBound;
///
/// // Under the paper's law, `*0*` matches the share 2·ln 2 − 1 of the draws, and `*` all.
/// let tail = |length: usize| Pol::default().tail(length as f64);
/// let mut bound = LowerBound::new(Alphabet::of_size(2)?.into(), tail, 0.001.try_into()?);
/// assert_eq!(format!("{:.2}", bound.on_target(&"*0*".parse()?)), "7.25");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct LowerBound<T> {
    frequencies: Frequencies,
    background: Background,
    tail: T,
    delta: f64,
    /// Z, by what it depends on: the laws of the waits for the blocks, in any order, and the ends.
    masses: HashMap<(u64, usize, u64), f64>,
}

impl<T: Fn(usize) -> f64> LowerBound<T> {
    /// For draws whose symbols have these `frequencies`, and whose length is n or more with the
    /// chance `tail(n)`.
    pub fn new(frequencies: Frequencies, tail: T, delta: Probability) -> Self {
        let background = Background::of(&frequencies);
        Self { frequencies, background, tail, delta: delta.get(), masses: HashMap::default() }
    }

    /// The bound on `target`, from the nearest pattern that is one step wider. It is 0 for a target
    /// with no variable or no terminal, and infinite if no length tells the two apart.
    pub fn on_target(&mut self, target: &Pattern) -> f64 {
        if target.variable_count() == 0 || self.delta >= 0.5 {
            return 0.0;
        }
        let spelling = self.background.spelling();
        let hypothesis = spelling.canonical(Hypothesis::of(target));
        let own = self.mass(&hypothesis);
        let others =
            wider(&hypothesis, spelling).filter(|wide| !spelling.are_synonyms(wide, &hypothesis));
        let nearest =
            others.map(|wide| (self.mass(&wide) / own).ln().max(0.0)).fold(f64::INFINITY, f64::min);
        (1.0 - 2.0 * self.delta) * ((1.0 - self.delta) / self.delta).ln() / nearest
    }

    /// Fano's bound, on average over all targets of this many blocks of one terminal. It needs equal
    /// frequencies, so that the lengths say nothing of which target it is, and is 0 otherwise.
    pub fn on_single_terminals(&self, terminals: usize) -> f64 {
        if !self.frequencies.is_uniform() || terminals == 0 {
            return 0.0;
        }
        let (alphabet, delta) = (self.frequencies.alphabet(), self.delta);
        let specimen = Pattern::from_blocks(vec![[alphabet.symbols()[0]]; terminals]);
        let nats = self.sum(&specimen, |share| if share > 0.0 { -share * share.ln() } else { 0.0 });
        let entropy = -delta * delta.ln() - (1.0 - delta) * (-delta).ln_1p();
        let needed = (1.0 - delta) * terminals as f64 * (alphabet.size() as f64).ln() - entropy;
        needed.max(0.0) * self.sum(&specimen, |share| share) / nats
    }

    fn mass(&mut self, hypothesis: &Hypothesis) -> f64 {
        let classes = hypothesis.blocks().map(|block| self.background.class(block));
        let ends = [hypothesis.prefix(), hypothesis.suffix()].concat();
        let chance_of_ends = self.background.log_probability(&ends).to_bits();
        let key = (classes.fold(0, u64::wrapping_add), ends.len(), chance_of_ends);
        if !self.masses.contains_key(&key) {
            self.masses.insert(key, self.sum(&hypothesis.pattern(), |share| share));
        }
        self.masses[&key]
    }

    /// The sum over all lengths of their chance, times `term` of the share of strings that match.
    fn sum(&self, pattern: &Pattern, term: impl Fn(f64) -> f64) -> f64 {
        let limit = self.frequencies.of_word(&[pattern.prefix(), pattern.suffix()].concat());
        let (mut sum, mut tail) = (0.0, (self.tail)(0));
        for (length, share) in pattern.shares(&self.frequencies).enumerate() {
            if share >= limit * (1.0 - PRECISION) || tail <= sum * PRECISION {
                return sum + tail * term(share);
            }
            let longer = (self.tail)(length + 1);
            (sum, tail) = (sum + (tail - longer) * term(share), longer);
        }
        sum
    }
}

#[cfg(test)]
mod tests {
    use regpat_core::Alphabet;

    use super::*;

    /// Every draw has three symbols.
    fn of_three(symbols: usize) -> LowerBound<impl Fn(usize) -> f64> {
        let frequencies = Alphabet::of_size(symbols).unwrap().into();
        LowerBound::new(frequencies, |length| f64::from(length <= 3), Probability(0.1))
    }

    #[test]
    fn the_nearest_wider_language_sets_the_bound() {
        let needed = 0.8 * 9f64.ln();
        // Of 27 strings, 6 hold `01` and 7 match `*0*1*`. Of 8, those are the same 4, and 7 hold `0`.
        for (symbols, target, ratio) in
            [(3, "*01*", 7.0 / 6.0), (2, "*01*", 7.0 / 4.0), (2, "0*", 7.0f64 / 4.0)]
        {
            let bound = of_three(symbols).on_target(&target.parse().unwrap());
            assert!((bound - needed / ratio.ln()).abs() < 1e-9, "{target}: {bound}");
        }
        assert_eq!(of_three(2).on_target(&"*".parse().unwrap()), 0.0);
        assert_eq!(of_three(2).on_target(&"*011*".parse().unwrap()), f64::INFINITY);
    }

    #[test]
    fn fanos_bound_divides_the_targets_entropy_by_that_of_an_example() {
        let entropy = -0.1 * 0.1f64.ln() - 0.9 * 0.9f64.ln();
        let expected = (0.9 * 4f64.ln() - entropy) / 2f64.ln();
        assert!((of_three(2).on_single_terminals(2) - expected).abs() < 1e-9);
    }
}
