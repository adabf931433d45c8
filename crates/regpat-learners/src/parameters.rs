//! Numbers that are checked when they are made, so that a learner never meets one out of range.

use serde::{Deserialize, Serialize};

/// A number strictly between 0 and 1, such as δ.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Deserialize, Serialize)]
#[serde(try_from = "f64")]
pub struct Probability(pub(crate) f64);

impl Probability {
    /// The number.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Probability {
    type Error = RangeError;

    fn try_from(value: f64) -> Result<Self, RangeError> {
        RangeError::unless(value > 0.0 && value < 1.0, value, "above 0 and below 1").map(Self)
    }
}

/// A finite number that is `MIN` or more.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Deserialize, Serialize)]
#[serde(try_from = "f64")]
pub struct AtLeast<const MIN: u8>(pub(crate) f64);

impl<const MIN: u8> AtLeast<MIN> {
    /// The number.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl<const MIN: u8> TryFrom<f64> for AtLeast<MIN> {
    type Error = RangeError;

    fn try_from(value: f64) -> Result<Self, RangeError> {
        let holds = value.is_finite() && value >= f64::from(MIN);
        RangeError::unless(holds, value, format!("finite and at least {MIN}")).map(Self)
    }
}

/// A parameter's value is outside its range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{value} is out of range: it must be {range}")]
pub struct RangeError {
    value: f64,
    range: String,
}

impl RangeError {
    pub(crate) fn unless(holds: bool, value: f64, range: impl Into<String>) -> Result<f64, Self> {
        if holds { Ok(value) } else { Err(Self { value, range: range.into() }) }
    }
}
