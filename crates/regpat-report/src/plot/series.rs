//! One line of a plot.

use std::fmt;

/// The fewest points to which a power is fitted. Two would fit any.
const LEAST_FITTED: usize = 3;

#[derive(Clone, Debug)]
pub(super) struct Series {
    pub(super) name: String,
    pub(super) points: Vec<(f64, Marks)>,
    pub(super) fit: Option<PowerLaw>,
}

/// What one row puts on a plot.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Marks {
    pub(super) value: Option<f64>,
    pub(super) interval: Option<(f64, f64)>,
    pub(super) published: Option<f64>,
    pub(super) bound: Option<f64>,
    pub(super) lower_bound: Option<f64>,
}

/// y = a·xᵇ, fitted by least squares to the logarithms.
#[derive(Clone, Copy, Debug)]
pub(super) struct PowerLaw {
    /// b.
    pub(super) exponent: f64,
    /// Its standard error, from the points' scatter about the line.
    pub(super) error: f64,
    /// The line's two ends.
    pub(super) ends: [(f64, f64); 2],
}

impl fmt::Display for PowerLaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2} ± {:.2}", self.exponent, self.error)
    }
}

impl Series {
    /// The points that have this mark.
    pub(super) fn marked(
        &self,
        mark: fn(&Marks) -> Option<f64>,
    ) -> impl Iterator<Item = (f64, f64)> {
        self.points.iter().filter_map(move |(x, marks)| Some((*x, mark(marks)?)))
    }

    pub(super) fn fit_power_law(&mut self) {
        let positive = self.marked(|marks| marks.value).filter(|&(x, y)| x > 0.0 && y > 0.0);
        let points: Vec<_> = positive.map(|(x, y)| (x.ln(), y.ln())).collect();
        let n = points.len() as f64;
        let sum =
            |term: &dyn Fn(f64, f64) -> f64| points.iter().map(|&(x, y)| term(x, y)).sum::<f64>();
        let (mean_x, mean_y) = (sum(&|x, _| x) / n, sum(&|_, y| y) / n);
        let spread = sum(&|x, _| (x - mean_x).powi(2));
        let exponent = sum(&|x, y| (x - mean_x) * (y - mean_y)) / spread;
        let line = |x: f64| mean_y + exponent * (x - mean_x);
        self.fit = (points.len() >= LEAST_FITTED && exponent.is_finite()).then(|| PowerLaw {
            exponent,
            error: (sum(&|x, y| (y - line(x)).powi(2)) / (n - 2.0) / spread).sqrt(),
            ends: [points[0].0, points[points.len() - 1].0].map(|x| (x.exp(), line(x).exp())),
        });
    }

    pub(super) fn label(&self) -> String {
        let fit = self.fit.map(|fit| format!("exponent {fit}"));
        match (self.name.as_str(), fit) {
            ("", fit) => fit.unwrap_or("measured".to_owned()),
            (name, Some(fit)) => format!("{name}: {fit}"),
            (name, None) => name.to_owned(),
        }
    }
}
