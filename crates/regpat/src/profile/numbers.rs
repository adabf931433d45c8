//! The quantiles of a slot that holds numbers, in bounded memory.

use sketches_ddsketch::{Config, DDSketch};

/// The shares of the values below which [`Quantiles::values`] lie.
const SHARES: [f64; 7] = [0.0, 0.05, 0.25, 0.5, 0.75, 0.95, 1.0];
/// The most by which a sketched quantile is off. Half is the sketch's, and half is from rounding to
/// three digits.
const RELATIVE_ERROR: f64 = 0.01;
/// Enough buckets of that width for 35 powers of ten. A sketch has only those that it needs.
const BUCKETS: u32 = 8192;

/// Units that are multiples of one another, each with its size in the first.
const UNITS: [&[(&str, f64)]; 2] = [
    &[
        ("ms", 1.0),
        ("ns", 1e-6),
        ("us", 1e-3),
        ("µs", 1e-3),
        ("μs", 1e-3),
        ("s", 1e3),
        ("sec", 1e3),
        ("min", 6e4),
        ("h", 3.6e6),
    ],
    &[
        ("B", 1.0),
        ("kB", 1e3),
        ("KB", 1e3),
        ("MB", 1e6),
        ("GB", 1e9),
        ("TB", 1e12),
        ("KiB", 1024.0),
        ("MiB", 1_048_576.0),
        ("GiB", 1_073_741_824.0),
    ],
];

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
pub(super) enum Numbers {
    #[default]
    None,
    Some(Box<DDSketch>, String),
    /// It has held something else, or units that cannot be compared.
    Mixed,
}

impl Numbers {
    pub(super) fn add(&mut self, value: &[u8]) {
        // A missing value says nothing of the others.
        if matches!(self, Self::Mixed) || matches!(value, b"" | b"-" | b"null") {
            return;
        }
        match (&mut *self, quantity(value)) {
            (Self::Some(sketch, unit), Some((number, same))) if unit == same => sketch.add(number),
            (Self::None, Some((number, unit))) => {
                let mut sketch = DDSketch::new(Config::new(RELATIVE_ERROR / 2.0, BUCKETS, 1e-12));
                sketch.add(number);
                *self = Self::Some(sketch.into(), unit.into());
            }
            _ => *self = Self::Mixed,
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        match (&mut *self, other) {
            (_, Self::None) => {}
            (Self::None, other) => *self = other,
            (Self::Some(ours, unit), Self::Some(theirs, same)) if *unit == same => {
                ours.merge(&theirs).expect("all sketches have one configuration");
            }
            _ => *self = Self::Mixed,
        }
    }

    /// They are exact if `all` has every value with its count.
    pub(super) fn quantiles(&self, all: Option<&[(Vec<u8>, u64)]>) -> Option<Quantiles> {
        let Self::Some(sketch, unit) = self else { return None };
        let (values, relative_error) = match all {
            Some(all) => (exact(all), 0.0),
            None => (sketched(sketch)?, RELATIVE_ERROR),
        };
        Some(Quantiles { values, unit: unit.clone(), relative_error })
    }
}

fn exact(counts: &[(Vec<u8>, u64)]) -> [f64; 7] {
    let number = |(value, count): &(Vec<u8>, u64)| Some((quantity(value)?.0, *count));
    let mut numbers: Vec<_> = counts.iter().filter_map(number).collect();
    numbers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    SHARES.map(|share| quantile(&numbers, share))
}

fn sketched(sketch: &DDSketch) -> Option<[f64; 7]> {
    let (least, greatest) = (sketch.min()?, sketch.max()?);
    Some(SHARES.map(|share| match sketch.quantile(share) {
        Ok(Some(value)) if 0.0 < share && share < 1.0 => rounded(value, 3).clamp(least, greatest),
        _ if share == 0.0 => least,
        _ => greatest,
    }))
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

/// The number that `value` starts with, and the unit that is the rest of it.
fn quantity(value: &[u8]) -> Option<(f64, &str)> {
    let text = str::from_utf8(value).ok()?.trim_ascii();
    let number = text.trim_end_matches(|c: char| c.is_alphabetic() || c == '%' || c == '/');
    let unit = &text[number.len()..];
    let number = number.trim_ascii_end().parse().ok().filter(|number: &f64| number.is_finite())?;
    let converted = UNITS.iter().filter(|_| !unit.is_empty()).find_map(|units| {
        let (_, size) = units.iter().find(|(name, _)| *name == unit)?;
        // 0.3 µs is 0.0003 ms, not 0.00029999999999999997.
        Some((if *size == 1.0 { number } else { (number * size * 1e9).round() / 1e9 }, units[0].0))
    });
    converted.or(Some((number, unit)))
}

fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}
