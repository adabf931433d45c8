/// The polynomial of Definition 5: pol(n) = a·(n + 1)…(n + k).
///
/// A pol-regular distribution gives a string of length n at least the probability |Σ|⁻ⁿ/pol(n).
/// The default is the paper's (n + 1)(n + 2).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pol {
    scale: f64,
    degree: u32,
    shift: usize,
}

/// Why a scale and a degree do not make a [`Pol`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PolError {
    /// a is 0.
    #[error("pol's factor a must be at least 1")]
    Scale,
    /// k is so small that the sum of 1/pol(n) diverges, or so large that pol overflows.
    #[error("pol's degree k must be from 2 to {max}, not {0}", max = Pol::MAX_DEGREE)]
    Degree(u32),
}

impl Pol {
    /// The largest degree. Under it, even the empty string is drawn only once in 10⁸⁹ times.
    pub const MAX_DEGREE: u32 = 64;

    /// pol(n) = `a`·(n + 1)…(n + `k`).
    pub fn new(a: u64, k: u32) -> Result<Self, PolError> {
        if a == 0 {
            return Err(PolError::Scale);
        }
        if !(2..=Self::MAX_DEGREE).contains(&k) {
            return Err(PolError::Degree(k));
        }
        Ok(Self { scale: a as f64, degree: k, shift: 0 })
    }

    /// pol(n). It takes a real number because the theorems' f(n) can pass any integer type.
    pub fn at(&self, n: f64) -> f64 {
        self.scale * self.rising(n, self.degree)
    }

    /// The sum of 1/pol(j) over all j ≥ n.
    pub fn tail(&self, n: f64) -> f64 {
        1.0 / (self.scale * f64::from(self.degree - 1) * self.rising(n, self.degree - 1))
    }

    /// Theorem 2's pol′(n) = |Σ|ᵗ·pol(n + t), which bounds what is left of the examples when
    /// t = `trimmed` constant symbols are cut from their ends.
    #[must_use]
    pub fn after_trimming(self, alphabet_size: usize, trimmed: usize) -> Self {
        let scale = self.scale * (alphabet_size as f64).powf(trimmed as f64);
        Self { scale, shift: self.shift + trimmed, ..self }
    }

    fn rising(&self, n: f64, factors: u32) -> f64 {
        (1..=factors).map(|i| n + self.shift as f64 + f64::from(i)).product()
    }
}

impl Default for Pol {
    fn default() -> Self {
        Self { scale: 1.0, degree: 2, shift: 0 }
    }
}
