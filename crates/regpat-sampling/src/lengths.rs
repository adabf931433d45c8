use rand::RngExt;
use regpat_core::Pol;

use crate::variates::{Geometric, first_where};
use crate::{Error, MAX_EXAMPLE_LENGTH, Stream};

/// The law of a draw's length. The default is the paper's, 1/((n + 1)(n + 2)).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lengths(Law);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Law {
    Polynomial(Pol),
    Geometric { mean: f64 },
    Uniform { min: usize, max: usize },
}

impl Lengths {
    /// Length n has probability 1/pol(n). What is left of 1 goes to pauses.
    pub fn polynomial(pol: Pol) -> Self {
        Self(Law::Polynomial(pol))
    }

    /// Lengths 0, 1, 2, … fall off geometrically, with this mean. This is not pol-regular.
    pub fn geometric(mean: f64) -> Result<Self, Error> {
        let fits = (0.001..=1e6).contains(&mean);
        Error::check_range(fits, "the mean length", "from 0.001 to 1,000,000", mean)?;
        Ok(Self(Law::Geometric { mean }))
    }

    /// Every length from `min` to `max` is equally likely. This is not pol-regular.
    pub fn uniform(min: usize, max: usize) -> Result<Self, Error> {
        let name = "the greatest length";
        Error::check_range(min <= max, name, "at least the least one", max as f64)?;
        Error::check_range(max <= MAX_EXAMPLE_LENGTH, name, "at most 67,108,864", max as f64)?;
        Ok(Self(Law::Uniform { min, max }))
    }

    /// The polynomial, if the law has one.
    pub fn pol(&self) -> Option<Pol> {
        match self.0 {
            Law::Polynomial(pol) => Some(pol),
            _ => None,
        }
    }

    /// The probability of length `n`.
    pub fn weight(&self, n: usize) -> f64 {
        match self.0 {
            Law::Polynomial(pol) => 1.0 / pol.at(n as f64),
            Law::Geometric { mean } => self.tail(n) / (mean + 1.0),
            Law::Uniform { min, max } => {
                f64::from((min..=max).contains(&n)) / (max - min + 1) as f64
            }
        }
    }

    /// The probability of length `n` or more.
    pub fn tail(&self, n: usize) -> f64 {
        match self.0 {
            Law::Polynomial(pol) => pol.tail(n as f64),
            Law::Geometric { mean } => (mean / (mean + 1.0)).powf(n as f64),
            Law::Uniform { min, max } => {
                (max + 1).saturating_sub(n.max(min)) as f64 / (max - min + 1) as f64
            }
        }
    }

    /// No draw is longer than this.
    pub(crate) fn max(&self) -> usize {
        match self.0 {
            Law::Uniform { max, .. } => max,
            _ => usize::MAX,
        }
    }

    /// A length, or `None` for the mass that the law leaves over.
    pub(crate) fn draw(&self, stream: &mut Stream) -> Option<usize> {
        match self.0 {
            Law::Polynomial(pol) => {
                let u = 1.0 - stream.random::<f64>();
                if pol == Pol::default() {
                    // The tail is 1/(n + 1), which inverts in closed form.
                    return Some((1.0 / u) as usize - 1);
                }
                let mut bound = std::iter::successors(Some(1usize), |n| n.checked_mul(2));
                let bound = bound.find(|&n| self.tail(n) < u).unwrap_or(usize::MAX);
                first_where(0..bound, |n| self.tail(n) < u).checked_sub(1)
            }
            Law::Geometric { mean } => {
                Some(Geometric::new(1.0 / (mean + 1.0)).draw(stream) as usize)
            }
            Law::Uniform { min, max } => Some(stream.random_range(min..=max)),
        }
    }
}

impl Default for Lengths {
    fn default() -> Self {
        Self::polynomial(Pol::default())
    }
}
