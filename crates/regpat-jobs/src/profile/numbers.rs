//! The quantiles of a slot that holds numbers, in bounded memory.

use foldhash::HashMap;
use regpat_templates::{Quantity, is_null};

/// The shares of the values below which [`Quantiles::values`] lie.
const SHARES: [f64; 7] = [0.0, 0.05, 0.25, 0.5, 0.75, 0.95, 1.0];
/// The most by which a sketched quantile is off: 0.4% from its bucket, and 0.5% from rounding to
/// three digits.
const RELATIVE_ERROR: f64 = 0.01;
/// A number's bucket is the number rounded to seven bits of mantissa, so a power of two has 128.
const DROPPED_BITS: u32 = f64::MANTISSA_DIGITS - 1 - 7;
/// It is minutes among durations, and otherwise a unit of its own, such as Kubernetes's thousandths.
const AMBIGUOUS_UNIT: &str = "m";

/// How a slot's numbers are spread.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quantiles {
    /// The least, the 5th, 25th, 50th, 75th and 95th percentiles, and the greatest.
    pub values: [f64; 7],
    /// Their unit, or nothing. Durations are in `ms`, and sizes in `B`.
    pub unit: String,
    /// The most by which a percentile is off, as a share of itself: 0 or 0.01.
    pub relative_error: f64,
}

/// The numbers that a slot has held so far.
#[derive(Clone, Default)]
pub(super) struct Numbers {
    /// One for each unit.
    sketches: Vec<(String, Sketch)>,
    /// Whether it has held something else, or units that cannot be compared.
    is_mixed: bool,
}

#[derive(Clone)]
struct Sketch {
    least: f64,
    greatest: f64,
    /// By the leading bits of a number.
    buckets: HashMap<u32, u64>,
}

impl Numbers {
    pub(super) fn add(&mut self, value: &[u8]) {
        if self.is_mixed {
            return;
        }
        let Some(Quantity { number, unit, .. }) = Quantity::of(value) else {
            // A missing value says nothing of the others.
            self.is_mixed = !is_null(value.trim_ascii());
            return;
        };
        if let Some(sketch) = self.sketch(unit) {
            (sketch.least, sketch.greatest) =
                (sketch.least.min(number), sketch.greatest.max(number));
            let bucket = (number.to_bits() + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS;
            *sketch.buckets.entry(bucket as u32).or_default() += 1;
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.is_mixed |= other.is_mixed;
        for (unit, theirs) in other.sketches {
            let Some(ours) = self.sketch(&unit) else { return };
            ours.least = ours.least.min(theirs.least);
            ours.greatest = ours.greatest.max(theirs.greatest);
            for (bucket, count) in theirs.buckets {
                *ours.buckets.entry(bucket).or_default() += count;
            }
        }
    }

    /// The sketch of `unit`. None if that cannot be compared with the others.
    fn sketch(&mut self, unit: &str) -> Option<&mut Sketch> {
        if self.sketches.iter().all(|(known, _)| known != unit) {
            let is_duration = |unit: &str| unit == AMBIGUOUS_UNIT || unit == Quantity::MINUTE.unit;
            self.is_mixed |=
                self.sketches.iter().any(|(known, _)| !is_duration(known) || !is_duration(unit));
            let empty = Sketch { least: f64::MAX, greatest: f64::MIN, buckets: HashMap::default() };
            self.sketches.extend((!self.is_mixed).then(|| (unit.into(), empty)));
        }
        self.sketches.iter_mut().find(|(known, _)| known == unit).map(|(_, sketch)| sketch)
    }

    /// They are exact if `all` has every value with its count.
    pub(super) fn quantiles(&self, all: Option<&[(Vec<u8>, u64)]>) -> Option<Quantiles> {
        let unit = match &self.sketches[..] {
            _ if self.is_mixed => return None,
            [] => return None,
            [(unit, _)] => unit,
            _ => Quantity::MINUTE.unit,
        };
        let scale = |own: &str| if own == unit { 1.0 } else { Quantity::MINUTE.number };
        let mut numbers = Vec::new();
        for (value, count) in all.unwrap_or_default() {
            numbers.extend(
                Quantity::of(value).map(|value| (value.number * scale(value.unit), *count)),
            );
        }
        let (mut least, mut greatest) = (f64::MAX, f64::MIN);
        for (unit, sketch) in &self.sketches {
            least = least.min(sketch.least * scale(unit));
            greatest = greatest.max(sketch.greatest * scale(unit));
            for (&bucket, &count) in sketch.buckets.iter().filter(|_| all.is_none()) {
                numbers
                    .push((f64::from_bits(u64::from(bucket) << DROPPED_BITS) * scale(unit), count));
            }
        }
        numbers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let values = SHARES.map(|share| match (share, all) {
            (0.0, _) => least,
            (1.0, _) => greatest,
            (_, Some(_)) => quantile(&numbers, share),
            (_, None) => rounded(quantile(&numbers, share), 3).max(least).min(greatest),
        });
        let relative_error = if all.is_some() { 0.0 } else { RELATIVE_ERROR };
        Some(Quantiles { values, unit: unit.into(), relative_error })
    }
}

/// The value below which `share` of the others lie, among rising values with their counts.
fn quantile(counts: &[(f64, u64)], share: f64) -> f64 {
    let total: u64 = counts.iter().map(|(_, count)| count).sum();
    let (rank, mut seen) = ((share * total.saturating_sub(1) as f64) as u64, 0);
    let reached = counts.iter().find(|(_, count)| {
        seen += count;
        seen > rank
    });
    reached.map(|&(value, _)| value).unwrap_or_default()
}

fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sketched quantiles of `values`, which two threads have seen, and the exact ones.
    fn both(values: &[String]) -> [Option<Quantiles>; 2] {
        let mut parts = [Numbers::default(), Numbers::default()];
        values.iter().enumerate().for_each(|(at, value)| parts[at % 2].add(value.as_bytes()));
        let [mut numbers, other] = parts;
        numbers.merge(other);
        let all: Vec<_> = values.iter().map(|value| (value.clone().into_bytes(), 1)).collect();
        [numbers.quantiles(None), numbers.quantiles(Some(&all))]
    }

    #[test]
    fn any_mix_of_known_units_and_any_size_of_number_is_within_the_stated_error() {
        // What follows each of 1 to 299, two more values, and the unit, the median and the greatest.
        let rows = [
            ("ms", ["0s", "1m16s"], ("ms", 150.0, 76e3)),
            (" ms", ["3 µs", "2m"], ("ms", 150.0, 120e3)),
            ("m", ["0m", "500m"], ("m", 150.0, 500.0)),
            (" KB", ["918 bytes", "1GiB"], ("B", 150e3, 1_073_741_824.0)),
            ("e-3", ["-1e300", "3.4e38"], ("", 0.15, 3.4e38)),
            ("e-300", ["0", "1,000"], ("", 150e-300, 1000.0)),
            ("", ["nil", "None"], ("", 150.0, 299.0)),
        ];
        for (end, others, expected) in rows {
            let values = (1..300).map(|n| format!("{n}{end}")).chain(others.map(Into::into));
            let [sketched, exact] = both(&values.collect::<Vec<_>>()).map(Option::unwrap);
            assert_eq!((&exact.unit[..], exact.values[3], exact.values[6]), expected);
            for (near, exact) in sketched.values.into_iter().zip(exact.values) {
                assert!((near - exact).abs() <= RELATIVE_ERROR * exact.abs(), "{near} {exact}");
            }
        }
    }

    #[test]
    fn words_and_units_that_cannot_be_compared_have_no_quantiles() {
        for values in [["1ms", "2KB"], ["1", "2ms"], ["1m", "2"], ["1", "many"], ["-", "null"]] {
            assert_eq!(both(&values.map(Into::into)), [None, None], "{values:?}");
        }
    }
}
