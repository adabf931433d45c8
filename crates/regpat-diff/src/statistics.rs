//! Fisher's exact test, and Benjamini and Hochberg's bound on false discoveries.

use statrs::function::factorial::ln_binomial;

/// A count in the old logs and in the new one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pair {
    pub(crate) old: u64,
    pub(crate) new: u64,
}

impl Pair {
    pub(crate) fn total(self) -> u64 {
        self.old + self.new
    }

    pub(crate) fn swapped(self) -> Self {
        Self { old: self.new, new: self.old }
    }

    /// By what factor it has grown beside `others`. What never came counts as one.
    pub(crate) fn beside(self, others: Self) -> f64 {
        (self.new as f64 / others.new as f64) / (self.old.max(1) as f64 / others.old.max(1) as f64)
    }
}

impl std::ops::Sub for Pair {
    type Output = Self;

    /// A person may have edited the counts of a saved file, so a part can exceed its whole.
    fn sub(self, part: Self) -> Self {
        Self { old: self.old.saturating_sub(part.old), new: self.new.saturating_sub(part.new) }
    }
}

/// The chance that the new log gets `these.new` or more of these records, if they and the `others`
/// are dealt out at random.
pub(crate) fn chance_of_as_many(these: Pair, others: Pair) -> f64 {
    let (all, dealt) = (these.total() + others.total(), these.new + others.new);
    if u128::from(these.new) * u128::from(all) <= u128::from(these.total()) * u128::from(dealt) {
        // No more than the mean. The true chance is about a half or more, which finds nothing either.
        return 1.0;
    }
    let ways = ln_binomial(these.total(), these.new) + ln_binomial(others.total(), others.new);
    let (mut term, mut sum) = ((ways - ln_binomial(all, dealt)).exp(), 0.0);
    // Each step moves one of these records into the new log, and another out. The terms only fall.
    for moved in 0..=these.old.min(others.new) {
        sum += term;
        term *= (these.old - moved) as f64 * (others.new - moved) as f64;
        term /= (these.new + moved + 1) as f64 * (others.old + moved + 1) as f64;
        if term <= sum * f64::EPSILON {
            break;
        }
    }
    sum.min(1.0)
}

/// The greatest of `chances` that is a discovery, if a share `rate` of the discoveries among this
/// many `tests` may be false on average. It is negative if there is none.
pub(crate) fn threshold(mut chances: Vec<f64>, tests: usize, rate: f64) -> f64 {
    chances.sort_unstable_by(f64::total_cmp);
    let passes = |&(rank, chance): &(usize, f64)| chance <= rate * (rank + 1) as f64 / tests as f64;
    chances.into_iter().enumerate().rfind(passes).map_or(-1.0, |(_, chance)| chance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sum_agrees_with_dealing_in_every_way() {
        const RECORDS: u64 = 12;
        for (marked, dealt) in (1..RECORDS).flat_map(|a| (1..RECORDS).map(move |b| (a, b))) {
            let hands = (0u32..1 << RECORDS).filter(|hand| u64::from(hand.count_ones()) == dealt);
            let held: Vec<u64> =
                hands.map(|hand| (hand % (1 << marked)).count_ones().into()).collect();
            for new in (1..=marked.min(dealt)).filter(|new| new * RECORDS > marked * dealt) {
                let share = held.iter().filter(|&&n| n >= new).count() as f64 / held.len() as f64;
                let others = Pair { old: RECORDS + new - marked - dealt, new: dealt - new };
                let chance = chance_of_as_many(Pair { old: marked - new, new }, others);
                assert!((chance - share).abs() < 1e-12, "{new} of {marked} in {dealt}");
            }
        }
    }

    #[test]
    fn huge_counts_follow_the_normal_law() {
        // Two standard deviations above the mean, of a hundred million.
        let these = Pair { old: 49_990_000, new: 50_010_000 };
        let chance = chance_of_as_many(these, Pair { old: 1 << 36, new: 1 << 36 });
        assert!((chance - 0.0228).abs() < 2e-4, "{chance}");
    }

    #[test]
    fn many_small_chances_help_each_other() {
        assert_eq!(threshold(vec![0.9, 0.02, 0.015], 4, 0.05), 0.02);
        assert!(threshold(vec![0.9, 0.015], 4, 0.05) < 0.0);
    }
}
