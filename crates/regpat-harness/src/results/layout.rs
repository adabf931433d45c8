use serde::{Deserialize, Serialize};

/// A config's `[report]` table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// The setting along the plots' x axis. By default, one is chosen.
    pub x: Option<String>,
    /// A proven sample size to show beside each row.
    pub bound: Option<Bound>,
    /// Shows beside each row the fewest examples that any learner needs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lower_bound: bool,
    /// Asks for a table and plot of the least value of one setting that succeeds.
    pub threshold: Option<Threshold>,
    /// Fits a power of x to each line of the plots of examples, draws and thresholds, and asks
    /// for a table of the exponents.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub exponent: bool,
    /// Asks for a table of each learner's cheapest settings that get this share correct.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cheapest: Option<f64>,
}

/// A proven sample size, for the cell's δ or else for the paper's 1/3. A row in which LRP takes
/// its size from a theorem shows that theorem's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    /// The most that LRP draws under Theorem 1.
    Theorem1,
    /// Theorem 3, with n = 2m, as in the paper's Figure 1.
    Theorem3,
}

/// The least value of `axis` from which on `share` of the trials are correct.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Threshold {
    /// A setting whose values are numbers.
    pub axis: String,
    /// The share that counts as success.
    pub share: f64,
}
