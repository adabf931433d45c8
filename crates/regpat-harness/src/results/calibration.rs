use serde::{Deserialize, Serialize};

use super::interval::clopper_pearson;
use crate::{Trial, TrialVerdict};

/// The least confidence of each class: one for each further nine.
const CLASSES: [f64; 6] = [0.0, 0.5, 0.9, 0.99, Calibration::SURE, 0.9999];

/// How often answers were wrong, by the confidence that their learner claimed.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Calibration(Vec<Claims>);

/// Some answers that came with a confidence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Claims {
    /// The least confidence of their class.
    pub from: f64,
    /// How many there are.
    pub answers: u32,
    /// How many of them are wrong.
    pub wrong: u32,
    /// How many would be wrong on average, if the claims were exact.
    pub expected: f64,
}

impl Calibration {
    /// The confidence from which an answer counts as *sure*.
    pub const SURE: f64 = 0.999;

    pub(crate) fn of(trials: &[Trial]) -> Self {
        let claim = |trial: &Trial| {
            let (confidence, wrong) =
                (trial.confidence?, u32::from(trial.verdict != TrialVerdict::Correct));
            Some(Claims { from: confidence, answers: 1, wrong, expected: 1.0 - confidence })
        };
        Self::from_iter(trials.iter().filter_map(claim))
    }

    /// The classes that have answers, by rising confidence.
    pub fn classes(&self) -> &[Claims] {
        &self.0
    }

    /// The sure answers together; `None` if no answer came with a confidence.
    pub fn sure(&self) -> Option<Claims> {
        let sure = self.0.iter().filter(|class| class.from >= Self::SURE);
        let none = Claims { from: Self::SURE, ..Claims::default() };
        (!self.0.is_empty()).then(|| sure.fold(none, Claims::and))
    }
}

/// Pools claims, such as those of several rows.
impl FromIterator<Claims> for Calibration {
    fn from_iter<I: IntoIterator<Item = Claims>>(claims: I) -> Self {
        let mut classes = CLASSES.map(|from| Claims { from, ..Claims::default() });
        for claim in claims {
            if let Some(class) = classes.iter_mut().rfind(|class| class.from <= claim.from) {
                *class = class.and(&claim);
            }
        }
        Self(classes.into_iter().filter(|class| class.answers > 0).collect())
    }
}

impl Claims {
    /// A 95% interval for the chance of a wrong answer.
    pub fn interval(&self) -> (f64, f64) {
        clopper_pearson(self.wrong.min(self.answers), self.answers)
    }

    fn and(self, other: &Self) -> Self {
        Self {
            from: self.from,
            answers: self.answers.saturating_add(other.answers),
            wrong: self.wrong.saturating_add(other.wrong),
            expected: self.expected + other.expected,
        }
    }
}
