use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use crate::numbers::{SCIENTIFIC_FROM, grouped, power_of_ten, readable};
use crate::table::printable;

// These three are what a plot of the usual width has room for.
const MAX_TICKS: usize = 8;
const MAX_CATEGORY_LABELS: usize = 40;
const MAX_LABEL: usize = 24;
/// Values that span this factor get a logarithmic axis.
const WIDE: f64 = 20.0;

/// A linear, logarithmic or categorical axis, with its own ticks. Plotters' logarithmic axes draw
/// none within a decade, and its categories are of another type.
#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub(super) title: String,
    pub(super) is_categorical: bool,
    is_logarithmic: bool,
    /// In logarithms, if the axis is.
    range: Range<f64>,
    pub(super) ticks: Vec<(f64, String)>,
}

impl Axis {
    /// A y axis that holds `centres`, and the error bars' `ends` as far as it can.
    pub(super) fn of_values(centres: Vec<f64>, ends: Vec<f64>, may_be_logarithmic: bool) -> Self {
        let (low, high) = extremes(centres.iter().copied());
        if may_be_logarithmic && low > 0.0 && high / low >= WIDE {
            return Self::logarithmic(low, extremes(ends.into_iter().chain([high])).1);
        }
        let (low, high) = extremes(centres.into_iter().chain(ends));
        // A span of less than 5% would blow chance up into a trend.
        Self::linear(if may_be_logarithmic { 0.0 } else { low.min(0.95 * high) }, high)
    }

    pub(super) fn of_setting(title: String, values: &[f64]) -> Self {
        let (low, high) = extremes(values.iter().copied());
        if low > 0.0 && high / low >= 5.0 * WIDE {
            return Self { title, ..Self::logarithmic(low, high) };
        }
        let mut axis = Self { title, ..Self::linear(low, high) };
        let mut distinct = values.to_vec();
        distinct.sort_by(f64::total_cmp);
        distinct.dedup();
        if distinct.windows(2).all(|pair| pair[1] - pair[0] >= (high - low) / 15.0) {
            axis.ticks = distinct.into_iter().map(|value| (value, tick_label(value))).collect();
        }
        axis
    }

    pub(super) fn of_categories(title: String, labels: Vec<String>) -> Self {
        let step = labels.len().div_ceil(MAX_CATEGORY_LABELS).max(1);
        let range = -0.6..labels.len() as f64 - 0.4;
        let tick = |(place, label): (usize, String)| {
            (place as f64, printable(&label).take(MAX_LABEL).collect())
        };
        let ticks = labels.into_iter().enumerate().step_by(step).map(tick).collect();
        Self { title, is_categorical: true, is_logarithmic: false, range, ticks }
    }

    fn linear(low: f64, high: f64) -> Self {
        let span = if high - low > 1e-9 * high.abs() { high - low } else { high.abs().max(1.0) };
        let range = low - 0.05 * span..high + 0.05 * span;
        // Plotters' search for round ticks needs a span that it can subdivide.
        let sound = (1e-12..1e100).contains(&span);
        let places = sound.then(|| RangedCoordf64::from(range.clone()).key_points(MAX_TICKS));
        let ticks = places.into_iter().flatten().map(|place| (place, tick_label(place))).collect();
        Self { title: String::new(), is_categorical: false, is_logarithmic: false, range, ticks }
    }

    fn logarithmic(low: f64, high: f64) -> Self {
        let (first, last) = (low.log10().floor() as i32, high.log10().ceil() as i32);
        let label =
            |e| if (-3..4).contains(&e) { tick_label(10_f64.powi(e)) } else { power_of_ten(e) };
        let decades = (first..=last).step_by((last - first) as usize / MAX_TICKS + 1);
        let ticks = decades.map(|exponent| (10_f64.powi(exponent), label(exponent))).collect();
        let margin = 0.02 * f64::from(last - first);
        let range = f64::from(first) - margin..f64::from(last) + margin;
        Self { title: String::new(), is_categorical: false, is_logarithmic: true, range, ticks }
    }

    /// The characters in the longest label.
    pub(super) fn label_width(&self) -> usize {
        self.ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0)
    }
}

fn extremes(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let pairs = values.filter(|value| value.is_finite()).map(|value| (value, value));
    pairs.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0))
}

fn tick_label(value: f64) -> String {
    if value >= SCIENTIFIC_FROM {
        return readable(value);
    }
    let text = grouped(value + 1e-12, 8);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (first, last): (i32, i32)) -> i32 {
        let place = if self.is_logarithmic { value.log10() } else { *value };
        let share = (place - self.range.start) / (self.range.end - self.range.start);
        first + (share.clamp(0.0, 1.0) * f64::from(last - first)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.iter().map(|&(place, _)| place).collect()
    }

    fn range(&self) -> Range<f64> {
        let value = |place| if self.is_logarithmic { 10_f64.powf(place) } else { place };
        value(self.range.start)..value(self.range.end)
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|(place, _)| place == value).map(|t| t.1.clone()).unwrap_or_default()
    }
}
