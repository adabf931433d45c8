use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use crate::numbers::{SCIENTIFIC_FROM, grouped, power_of_ten, readable};
use crate::table::printable;

// These two are what a plot has room for.
const MAX_TICKS: usize = 8;
const MAX_CATEGORY_LABELS: usize = 48;
/// A longer label loses its middle, and gains its number so that no two look alike.
const MAX_LABEL: usize = 72;
/// Values that span this factor get a logarithmic axis: on a linear one, the least would be lost in
/// the margin of 5%.
const WIDE: f64 = 20.0;
/// Settings that span this factor get one, if it spaces them more evenly.
const DECADE: f64 = 8.0;
/// A setting's own values are its ticks, if no two are nearer than this share of the axis.
const LEAST_TICK_GAP: f64 = 1.0 / 15.0;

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
    /// A linear y axis that holds `centres` and the error bars' `ends`.
    pub(super) fn of_counts(centres: &[f64], ends: &[f64]) -> Self {
        let (low, high) = extremes(centres.iter().chain(ends).copied());
        // A span of less than 5% would blow chance up into a trend.
        Self::linear(low.min(0.95 * high), high)
    }

    /// A y axis from 0, or a logarithmic one, which holds the error bars' `ends` as far as it can.
    pub(super) fn of_amounts(centres: &[f64], ends: &[f64], wants_logarithm: bool) -> Self {
        let (low, high) = extremes(centres.iter().copied().filter(|&value| value > 0.0));
        let top = extremes(centres.iter().chain(ends).copied()).1;
        match top > 0.0 && (wants_logarithm || high / low >= WIDE) {
            true => Self::logarithmic(low, top),
            false => Self::linear(0.0, top),
        }
    }

    pub(super) fn of_setting(title: String, values: &[f64], wants_logarithm: bool) -> Self {
        let mut distinct = values.to_vec();
        distinct.sort_by(f64::total_cmp);
        distinct.dedup();
        let (low, high) = extremes(values.iter().copied());
        let least_gap = |scale: fn(f64) -> f64| {
            let gaps = distinct.windows(2).map(|pair| scale(pair[1]) - scale(pair[0]));
            gaps.fold(f64::INFINITY, f64::min) / (scale(high) - scale(low))
        };
        let (linear, logarithmic) = (least_gap(|x| x), least_gap(f64::ln));
        let is_wide = high / low >= WIDE * DECADE || high / low >= DECADE && logarithmic > linear;
        let is_logarithmic = low > 0.0 && low < high && (wants_logarithm || is_wide);
        let mut axis =
            if is_logarithmic { Self::logarithmic(low, high) } else { Self::linear(low, high) };
        let ticks: Vec<_> = distinct.iter().map(|&value| (value, tick_label(value))).collect();
        // A character takes about a sixtieth of the axis.
        let widest = ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0);
        if (if is_logarithmic { logarithmic } else { linear })
            >= LEAST_TICK_GAP.max(widest as f64 / 60.0)
        {
            axis.ticks = ticks;
        }
        if is_logarithmic {
            let margin = 0.04 * (high / low).log10();
            axis.range = low.log10() - margin..high.log10() + margin;
            let range = axis.range();
            axis.ticks.retain(|(place, _)| range.contains(place));
        }
        axis.titled(&title)
    }

    pub(super) fn of_categories(title: String, labels: Vec<String>) -> Self {
        let step = labels.len().div_ceil(MAX_CATEGORY_LABELS).max(1);
        let range = -0.6..labels.len() as f64 - 0.4;
        let tick = |(place, label): (usize, String)| (place as f64, shortened(&label, place));
        let ticks = labels.into_iter().enumerate().step_by(step).map(tick).collect();
        Self { title, is_categorical: true, is_logarithmic: false, range, ticks }
    }

    pub(super) fn titled(self, title: &str) -> Self {
        Self { title: title.to_owned(), ..self }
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

    /// Ticks at the powers of ten; over fewer than three decades, at their doubles and halves too.
    pub(super) fn logarithmic(low: f64, high: f64) -> Self {
        let (first, last) = (low.log10().floor() as i32, high.log10().ceil() as i32);
        let mut ticks: Vec<(f64, String)> = if high / low < 300.0 && high < 1e7 {
            let places = (first..=last).flat_map(|e| [1.0, 2.0, 5.0].map(|m| m * 10_f64.powi(e)));
            places.map(|place| (place, tick_label(place))).collect()
        } else {
            let is_short = first >= -3 && last <= 5;
            let label = |e| if is_short { tick_label(10_f64.powi(e)) } else { power_of_ten(e) };
            let decades = (first..=last).step_by((last - first) as usize / (MAX_TICKS + 1) + 1);
            decades.map(|exponent| (10_f64.powi(exponent), label(exponent))).collect()
        };
        let start = ticks.iter().rposition(|tick| tick.0 <= low * (1.0 + 1e-9)).unwrap_or(0);
        ticks.truncate(
            ticks.iter().position(|tick| tick.0 >= high).map_or(ticks.len(), |end| end + 1),
        );
        ticks.drain(..start.min(ticks.len()));
        let (low, high) =
            extremes(ticks.iter().map(|tick| tick.0).chain([low, high]).map(f64::log10));
        let margin = 0.02 * (high - low).max(1.0);
        let range = low - margin..high + margin;
        Self { title: String::new(), is_categorical: false, is_logarithmic: true, range, ticks }
    }

    /// The characters in the longest label.
    pub(super) fn label_width(&self) -> usize {
        self.ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0)
    }
}

/// `label` whole, or if it is very long, its two ends and the number that `index` gives it.
pub(super) fn shortened(label: &str, index: usize) -> String {
    let characters: Vec<char> = printable(label).collect();
    if characters.len() <= MAX_LABEL {
        return characters.into_iter().collect();
    }
    let (start, end) =
        (&characters[..MAX_LABEL / 2], &characters[characters.len() - MAX_LABEL / 3..]);
    format!("{}…{} ({})", String::from_iter(start), String::from_iter(end), index + 1)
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
