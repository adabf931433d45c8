//! The `[source]` table.

use regpat_core::{Frequencies, Pol};
use regpat_sampling::{Distribution, Lengths, Presentation};
use serde::{Deserialize, Serialize};

use super::target::Target;
use crate::Settings;
use crate::document::{Fault, Node, Section};

/// How a cell's examples are drawn, for any alphabet.
pub(crate) struct Supply {
    lengths: Lengths,
    frequencies: RawFrequencies,
    presentation: Presentation,
    pub(crate) method: Method,
    pub(crate) settings: Settings,
}

/// Which source makes the draws. Both have one law.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Method {
    #[default]
    Skipping,
    Plain,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct Raw {
    lengths: RawLengths,
    frequencies: RawFrequencies,
    presentation: Presentation,
    method: Method,
}

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum RawLengths {
    #[default]
    Paper,
    Polynomial {
        a: u64,
        k: u32,
    },
    Geometric {
        mean: f64,
    },
    Uniform {
        min: usize,
        max: usize,
    },
}

#[derive(Default, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum RawFrequencies {
    #[default]
    Equal,
    Weights(Vec<f64>),
}

pub(crate) fn read(section: &Section) -> Result<Supply, Fault> {
    let is_number = |node: &Node| node.get_ref().is_float() || node.get_ref().is_integer();
    if section.entries().any(|(key, _, node)| key == "frequencies" && is_number(node)) {
        let cause = "a list is an axis of the grid; write frequencies = { weights = [0.6, 0.4] }";
        return Err(section.blame("frequencies", cause));
    }
    let raw: Raw = section.read()?;
    let blame = |error: &dyn std::error::Error| section.blame("lengths", error);
    let lengths = match raw.lengths {
        RawLengths::Paper => Lengths::default(),
        RawLengths::Polynomial { a, k } => {
            Lengths::polynomial(Pol::new(a, k).map_err(|e| blame(&e))?)
        }
        RawLengths::Geometric { mean } => Lengths::geometric(mean).map_err(|e| blame(&e))?,
        RawLengths::Uniform { min, max } => Lengths::uniform(min, max).map_err(|e| blame(&e))?,
    };
    let settings = Settings::of(&raw).expect("plain values");
    let Raw { frequencies, presentation, method, .. } = raw;
    Ok(Supply { lengths, frequencies, presentation, method, settings })
}

impl Supply {
    pub(crate) fn distribution(
        &self,
        target: &Target,
        section: &Section,
    ) -> Result<Distribution, Fault> {
        let alphabet = target.alphabet.clone();
        let frequencies = match &self.frequencies {
            RawFrequencies::Equal => Frequencies::uniform(alphabet),
            RawFrequencies::Weights(weights) => {
                Frequencies::new(alphabet, weights).map_err(|e| section.blame("frequencies", e))?
            }
        };
        Ok(Distribution { frequencies, lengths: self.lengths, presentation: self.presentation })
    }
}
