//! 95% confidence intervals, for any number of trials.

use statrs::distribution::{Beta, Binomial, ContinuousCDF, Discrete, Normal, StudentsT};

/// The mass outside each end of an interval.
const TAIL: f64 = 0.025;
/// Past this many trials statrs's incomplete beta function is not asked. Near 7.5 million its
/// inverse does not return, and Student's quantile comes out as 1.895 for 1.960.
pub(crate) const LARGE: f64 = 10_000.0;

/// Clopper and Pearson's interval for the chance of success.
pub(crate) fn clopper_pearson(successes: u32, trials: u32) -> (f64, f64) {
    let (k, n) = (f64::from(successes), f64::from(trials));
    if n > LARGE {
        return (least_chance(successes, trials), 1.0 - least_chance(trials - successes, trials));
    }
    let quantile = |a, b, p| Beta::new(a, b).ok().map(|beta| beta.inverse_cdf(p));
    let low = quantile(k, n - k + 1.0, TAIL).unwrap_or(0.0);
    (low, quantile(k + 1.0, n - k, 1.0 - TAIL).unwrap_or(1.0))
}

/// The standard errors from a mean to an end of its interval.
pub(crate) fn student(freedom: f64) -> Option<f64> {
    if freedom > LARGE {
        // Fisher's expansion, whose next term is below 3·10⁻⁸ here.
        let z = Normal::standard().inverse_cdf(1.0 - TAIL);
        return Some(z + (z.powi(3) + z) / (4.0 * freedom));
    }
    Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(1.0 - TAIL))
}

/// The chance under which this many successes or more come with probability [`TAIL`], by bisection.
fn least_chance(successes: u32, trials: u32) -> f64 {
    let (mut low, mut high) = (0.0, f64::from(successes) / f64::from(trials));
    for _ in 0..f64::MANTISSA_DIGITS {
        let chance = f64::midpoint(low, high);
        let Ok(law) = Binomial::new(chance, trials.into()) else { break };
        // Above the mean, the terms only fall.
        let terms = (successes..=trials).map(|k| law.pmf(k.into()));
        let tail: f64 = terms.take_while(|&term| term > TAIL * f64::EPSILON).sum();
        (low, high) = if tail < TAIL { (chance, high) } else { (low, chance) };
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sum_agrees_with_the_beta_quantile() {
        for successes in [0, 1, 17, 500, 999, 1000] {
            let low = clopper_pearson(successes, 1000).0;
            assert!((least_chance(successes, 1000) - low).abs() < 1e-8, "{successes}");
        }
        assert!((student(LARGE).unwrap() - student(LARGE + 1.0).unwrap()).abs() < 1e-6);
    }

    #[test]
    fn millions_of_trials_get_their_intervals() {
        for trials in [7_500_000, 8_000_000, 10_000_000] {
            let (n, all) = (f64::from(trials), TAIL.powf(1.0 / f64::from(trials)));
            assert!((clopper_pearson(trials, trials).0 - all).abs() * n < 1e-3);
            assert!((clopper_pearson(0, trials).1 - (1.0 - all)).abs() * n < 1e-3);
            // One failure has the Poisson interval from 0.0253 to 5.572.
            assert!(((1.0 - clopper_pearson(trials - 1, trials).0) * n - 5.572).abs() < 1e-2);
            let half = (0.5 - clopper_pearson(trials / 2, trials).0) * 2.0 * n.sqrt();
            assert!((half - 1.96).abs() < 1e-3 && (student(n).unwrap() - 1.96).abs() < 1e-3);
        }
    }
}
