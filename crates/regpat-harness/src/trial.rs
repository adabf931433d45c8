use std::fmt;
use std::str::FromStr;

use regpat_core::{Alphabet, Pattern};
use regpat_learners::GaveUp;
use serde::{Deserialize, Serialize};

/// Names a trial, as the first two columns of `trials.csv` do. As text, `CELL:TRIAL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub struct TrialId {
    /// The cell's place in the grid, from 1.
    pub cell: u32,
    /// The trial's number in its cell, from 1.
    pub trial: u32,
}

/// A row of `trials.csv`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Trial {
    /// Which trial it is.
    pub id: TrialId,
    /// The target, as text.
    pub target: String,
    /// The hypothesis, as text, unless the learner gave up.
    pub hypothesis: Option<String>,
    /// How the two compare.
    pub verdict: TrialVerdict,
    /// The learner's restarts.
    pub repetitions: u32,
    /// The positive examples drawn.
    pub without_pause: u128,
    /// All draws.
    pub with_pause: u128,
    /// The examples that the learner was handed or had tallied.
    pub used: u128,
    /// How a wrong hypothesis is wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub miss: Option<Miss>,
    /// The confidence that the learner claimed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    /// The time that it took, which goes into `times.csv`.
    #[serde(default)]
    pub time: Seconds,
}

/// Time by the clock. It is no part of a trial's outcome, so any two are equal.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Seconds(pub f32);

impl PartialEq for Seconds {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// How a wrong hypothesis's language stands to the target's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Miss {
    /// It holds all of the target's, and more. No positive example can refute it.
    TooWide,
    /// It is a part of the target's.
    TooNarrow,
    /// Each has strings that the other lacks.
    Neither,
}

/// How a trial ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TrialVerdict {
    /// The hypothesis has the target's language.
    Correct,
    /// Its terminals are not the target's.
    WrongTerminals,
    /// Its terminals are right, but not the places of its variables.
    WrongVariables,
    /// There is no hypothesis.
    GaveUp,
}

/// A trial's row, with what is needed to look into it.
#[derive(Clone, Debug)]
pub struct Replay {
    /// The row.
    pub row: Trial,
    /// The cell's alphabet.
    pub alphabet: Alphabet,
    /// The pattern to be learned.
    pub target: Pattern,
    /// The learner's answer.
    pub hypothesis: Result<Pattern, GaveUp>,
}

impl fmt::Display for TrialVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Correct => "correct",
            Self::WrongTerminals => "wrong terminals",
            Self::WrongVariables => "wrong variables",
            Self::GaveUp => "gave up",
        })
    }
}

impl fmt::Display for Miss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::TooWide => "too wide",
            Self::TooNarrow => "too narrow",
            Self::Neither => "neither",
        })
    }
}

impl fmt::Display for TrialId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.cell, self.trial)
    }
}

impl FromStr for TrialId {
    type Err = &'static str;

    /// Also takes the start of a row of `trials.csv`, with its commas.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut numbers = text.split([':', ',']).map(|number| number.trim().parse());
        match (numbers.next(), numbers.next()) {
            (Some(Ok(cell @ 1..)), Some(Ok(trial @ 1..))) => Ok(Self { cell, trial }),
            _ => Err("expected CELL:TRIAL, the first two columns of trials.csv, as in 3:17"),
        }
    }
}
