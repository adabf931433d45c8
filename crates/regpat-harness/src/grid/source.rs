//! The `[source]` table.

use std::sync::Arc;

use regpat_core::{Alphabet, Frequencies, Pattern, Pol, Source};
use regpat_sampling::{
    Distribution, Lengths, Markov, Method, Model, Noise, Presentation, Simulation, Stream,
};
use serde::{Deserialize, Serialize};

use crate::document::{Fault, Section};
use crate::settings::toml_key;
use crate::{Registry, Settings};

/// The kind of a source table that names no registered source.
const BUILT_IN: &str = "";

/// The keys for which people write bare numbers, each with an example of what it takes.
const LAWS: [(&str, &str); 4] = [
    ("lengths", "{ uniform = { min = 20, max = 30 } }"),
    ("gaps", "{ uniform = { min = 5, max = 10 } }"),
    ("frequencies", "{ weights = [0.6, 0.4] }"),
    ("background", "{ markov = [[0.9, 0.1], [0.3, 0.7]] }"),
];

/// One choice from a source table, for any alphabet.
pub(crate) struct SourceChoice {
    kind: Kind,
    pub(crate) settings: Settings,
    /// The table with its defaults written out, as TOML.
    pub(crate) resolved: String,
}

enum Kind {
    BuiltIn(Raw),
    Outside(Arc<dyn Simulation>),
}

/// Where a cell's examples come from.
#[derive(Clone)]
pub(crate) enum Supply {
    BuiltIn(Box<Model>, Method),
    Outside(Arc<dyn Simulation>),
}

/// Keys that are left out make no setting, so that a config of 0.1.0 resolves as it did.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct Raw {
    name: Option<String>,
    lengths: Option<RawLengths>,
    frequencies: Option<RawFrequencies>,
    presentation: Option<Presentation>,
    method: Method,
    gaps: Option<RawLengths>,
    background: Option<RawBackground>,
    errors: Option<f64>,
    junk: Option<f64>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum RawLengths {
    Paper,
    Polynomial { a: u64, k: u32 },
    Geometric { mean: f64 },
    Uniform { min: usize, max: usize },
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum RawFrequencies {
    Equal,
    Weights(Vec<f64>),
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum RawBackground {
    Independent,
    Markov(Vec<Vec<f64>>),
}

/// The tables `[source]` and `[source.NAME]`, each with its kind.
pub(crate) fn tables<'d, 'r>(
    root: &Section<'d>,
    registry: &'r Registry,
) -> Result<Vec<(&'r str, Section<'d>)>, Fault> {
    let mut found = Vec::new();
    let built_in = Settings::of(&Raw::default()).expect("plain values");
    let known: Vec<_> =
        built_in.0.keys().map(String::as_str).chain(registry.source_names()).collect();
    for table in root.tables("source")?.unwrap_or_else(|| vec![root.empty()]) {
        table.allow_only("key", &known)?;
        let before = found.len();
        for name in registry.source_names() {
            found.extend(table.tables(name)?.into_iter().flatten().map(|table| (name, table)));
        }
        let own_key = table.entries().find(|(key, ..)| !registry.source_names().any(|n| n == *key));
        match own_key.map(|(_, span, _)| span) {
            _ if found.len() == before => found.push((BUILT_IN, table)),
            Some(span) => {
                let cause = "this key is the built-in source's; give that a [[source]] of its own";
                return Err(Fault::new(span, cause));
            }
            None => {}
        }
    }
    Ok(found)
}

impl SourceChoice {
    pub(crate) fn read(kind: &str, section: &Section, registry: &Registry) -> Result<Self, Fault> {
        if kind == BUILT_IN {
            let raw = Raw::read(section)?;
            let mut settings = Settings::of(&raw).expect("plain values");
            settings.0.retain(|_, value| !value.is_null());
            let resolved = format!("[[source]]\n{}", settings.to_toml());
            if let Some(name) = &raw.name {
                settings = Settings::default();
                settings.set("source", name.as_str());
            }
            return Ok(Self { kind: Kind::BuiltIn(raw), settings, resolved });
        }
        let (simulation, own) = registry.build_source(kind, section)?;
        let resolved = format!("[[source]]\n[source.{}]\n{}", toml_key(kind), own.to_toml());
        let mut settings = Settings::default();
        settings.set("source", kind);
        settings.adopt(&own, "source");
        Ok(Self { kind: Kind::Outside(simulation), settings, resolved })
    }

    pub(crate) fn supply(&self, alphabet: &Alphabet, section: &Section) -> Result<Supply, Fault> {
        match &self.kind {
            Kind::BuiltIn(raw) => {
                Ok(Supply::BuiltIn(raw.model(alphabet, section)?.into(), raw.method))
            }
            Kind::Outside(simulation) => Ok(Supply::Outside(simulation.clone())),
        }
    }
}

impl Raw {
    /// Reads the table, and writes out the defaults of the keys that play a part.
    fn read(section: &Section) -> Result<Self, Fault> {
        for (key, _, node) in section.entries() {
            let is_law = node.get_ref().is_str() || node.get_ref().is_table();
            if let Some((_, law)) = LAWS.iter().find(|(name, _)| *name == key && !is_law) {
                let cause =
                    format!("write a law, as in {key} = {law}; a list is an axis of the grid");
                return Err(section.blame(key, cause));
            }
        }
        let mut raw: Self = section.read()?;
        let no_effect =
            |key, other| Err(section.blame(key, format!("with `{other}`, this has no effect")));
        match (raw.gaps, raw.lengths, raw.presentation) {
            (Some(_), Some(_), _) => return no_effect("lengths", "gaps"),
            (Some(_), _, Some(_)) => return no_effect("presentation", "gaps"),
            (Some(_), ..) => {}
            (None, ..) => {
                raw.lengths.get_or_insert(RawLengths::Paper);
                raw.presentation.get_or_insert_default();
            }
        }
        match (&raw.background, &raw.frequencies) {
            (Some(RawBackground::Markov(_)), Some(RawFrequencies::Weights(_))) => {
                return no_effect("frequencies", "markov");
            }
            _ => raw.frequencies.get_or_insert(RawFrequencies::Equal),
        };
        Ok(raw)
    }

    fn model(&self, alphabet: &Alphabet, section: &Section) -> Result<Model, Fault> {
        let law = |key, raw: Option<RawLengths>| {
            raw.map(RawLengths::law).transpose().map_err(|error| section.blame(key, error))
        };
        let frequencies = match &self.frequencies {
            Some(RawFrequencies::Weights(weights)) => {
                Frequencies::new(alphabet.clone(), weights)
                    .map_err(|error| section.blame("frequencies", error))?
            }
            _ => Frequencies::uniform(alphabet.clone()),
        };
        let lengths = law("lengths", self.lengths)?.unwrap_or_default();
        let presentation = self.presentation.unwrap_or_default();
        let mut model = Model::new(Distribution { frequencies, lengths, presentation });
        model.gaps = law("gaps", self.gaps)?;
        if let Some(RawBackground::Markov(rows)) = &self.background {
            let markov = Markov::new(alphabet, rows);
            model.markov = Some(markov.map_err(|error| section.blame("background", error))?);
        }
        let noise = Noise::default().with_errors(self.errors.unwrap_or(0.0));
        let noise = noise.map_err(|error| section.blame("errors", error))?;
        let noise = noise.with_junk(self.junk.unwrap_or(0.0));
        model.noise = noise.map_err(|error| section.blame("junk", error))?;
        Ok(model)
    }
}

impl RawLengths {
    fn law(self) -> Result<Lengths, Box<dyn std::error::Error>> {
        Ok(match self {
            Self::Paper => Lengths::default(),
            Self::Polynomial { a, k } => Lengths::polynomial(Pol::new(a, k)?),
            Self::Geometric { mean } => Lengths::geometric(mean)?,
            Self::Uniform { min, max } => Lengths::uniform(min, max)?,
        })
    }
}

impl Supply {
    pub(crate) fn model(&self) -> Option<&Model> {
        match self {
            Self::BuiltIn(model, _) => Some(model),
            Self::Outside(_) => None,
        }
    }

    /// The symbols' frequencies, if they are drawn independently.
    pub(crate) fn frequencies(&self) -> Option<&Frequencies> {
        Some(&self.model().filter(|model| model.markov.is_none())?.distribution.frequencies)
    }

    /// The polynomial of the lengths' law, if that has one.
    pub(crate) fn pol(&self) -> Option<Pol> {
        self.model()?.distribution.lengths.pol()
    }

    /// The same law, by the quicker method.
    pub(crate) fn skipping(&self) -> Self {
        self.model()
            .map_or(self.clone(), |model| Self::BuiltIn(model.clone().into(), Method::Skipping))
    }

    pub(crate) fn check(&self, target: &Pattern, alphabet: &Alphabet) -> Result<(), String> {
        match self {
            Self::BuiltIn(model, _) => model.check(target).map_err(|error| error.to_string()),
            Self::Outside(simulation) => simulation.check(target, alphabet),
        }
    }

    pub(crate) fn open(
        &self,
        target: &Pattern,
        alphabet: &Alphabet,
        stream: Stream,
    ) -> Box<dyn Source> {
        match self {
            Self::BuiltIn(model, method) => (model.source(target, *method, stream))
                .expect("the config's check covers the hardest target"),
            Self::Outside(simulation) => simulation.source(target, alphabet, stream),
        }
    }
}
