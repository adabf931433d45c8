use std::fmt;
use std::sync::Arc;

use regpat_learners::{
    Descriptive, FixedSample, Hlrp, Learner, Likelihood, Lrp, Sequential, Shortest,
};
use regpat_sampling::Simulation;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::de::value::{Error as UnitError, UnitDeserializer};

use crate::Settings;
use crate::document::{Fault, Section};

/// The key, in any learner's table, that turns the wrapper of Theorem 2 on or off.
const ANCHORED: &str = "anchored";

/// The learners and sources that a config can name. The default has the built-in ones.
///
/// ```
/// use regpat_core::{Pattern, Source};
/// use regpat_harness::{Registry, Sweep};
/// use regpat_learners::{Learner, Outcome, Told};
///
/// #[derive(serde::Deserialize, serde::Serialize)]
/// struct Anything;
///
/// impl Learner for Anything {
///     fn learn(&self, _: &Told, _: &mut dyn Source) -> Outcome {
///         Ok(Pattern::from_constants(["", ""])).into()
///     }
/// }
///
/// let mut registry = Registry::default();
/// registry.add::<Anything>("anything");
/// let config = "[target.blocks]\nalphabet = 2\nterminals = [0, 1]\n[learner.anything]";
/// let sweep = Sweep::parse("anything.toml", config, &[], &registry)?;
/// let rows = sweep.summarise(&sweep.run()).rows;
/// assert_eq!((rows[0].summary.correct, rows[1].summary.correct), (1000, 0));
/// # Ok::<(), regpat_harness::Error>(())
/// ```
#[derive(Clone)]
pub struct Registry {
    learners: Vec<(String, Reader<Box<dyn Learner>>)>,
    sources: Vec<(String, Reader<Arc<dyn Simulation>>)>,
}

type Reader<T> = Arc<dyn Fn(&Section) -> Result<(T, Settings), Fault> + Send + Sync>;

/// A learner with one choice of its parameters.
pub(crate) struct Configured {
    pub(crate) name: String,
    pub(crate) learner: Box<dyn Learner>,
    /// `None` leaves it to the targets and the learner.
    pub(crate) anchored: Option<bool>,
    pub(crate) settings: Settings,
}

impl Default for Registry {
    fn default() -> Self {
        let mut registry = Self { learners: Vec::new(), sources: Vec::new() };
        registry.add::<Hlrp>("hlrp");
        registry.add::<Lrp>("lrp");
        registry.add::<Sequential>("sequential");
        registry.add::<Likelihood>("likelihood");
        registry.add::<FixedSample>("fit");
        registry.add::<Descriptive>("descriptive");
        registry.add::<Shortest>("shortest");
        registry
    }
}

impl Registry {
    /// Lets configs ask for `L` with a table `[learner.NAME]`, whose keys are its fields. It takes
    /// the place of any learner of that name.
    pub fn add<L>(&mut self, name: &str) -> &mut Self
    where
        L: Learner + DeserializeOwned + Serialize + 'static,
    {
        self.add_with(name, |learner: L| learner)
    }

    /// As [`add`](Self::add), for a learner that holds more than its parameters. `build` makes it
    /// from each `P` that the config asks for.
    pub fn add_with<P: DeserializeOwned + Serialize, L: Learner + 'static>(
        &mut self,
        name: &str,
        build: impl Fn(P) -> L + Send + Sync + 'static,
    ) -> &mut Self {
        let reader = move |section: &Section| {
            read(section).map(|(parameters, settings)| (Box::new(build(parameters)) as _, settings))
        };
        enter(&mut self.learners, name, Arc::new(reader));
        self
    }

    /// Lets configs ask for examples from `S` with a table `[source.NAME]`, whose keys are its fields.
    pub fn add_source<S>(&mut self, name: &str) -> &mut Self
    where
        S: Simulation + DeserializeOwned + Serialize + 'static,
    {
        let reader = |section: &Section| {
            read::<S>(section).map(|(source, settings)| (Arc::new(source) as _, settings))
        };
        enter(&mut self.sources, name, Arc::new(reader));
        self
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.learners.iter().map(|(name, _)| name.as_str()).collect()
    }

    pub(crate) fn source_names(&self) -> impl Iterator<Item = &str> {
        self.sources.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn build(&self, name: &str, section: &Section) -> Result<Configured, Fault> {
        let mut parameters = section.clone();
        let anchored = parameters.take(ANCHORED)?;
        let (learner, mut settings) = reader(&self.learners, name)(&parameters)?;
        settings.set(ANCHORED, anchored);
        refuse_unknown_keys(section, &settings)?;
        Ok(Configured { name: name.to_owned(), learner, anchored, settings })
    }

    pub(crate) fn build_source(
        &self,
        name: &str,
        section: &Section,
    ) -> Result<(Arc<dyn Simulation>, Settings), Fault> {
        let (source, settings) = reader(&self.sources, name)(section)?;
        refuse_unknown_keys(section, &settings)?;
        Ok((source, settings))
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).entries(self.source_names()).finish()
    }
}

fn enter<T>(readers: &mut Vec<(String, Reader<T>)>, name: &str, reader: Reader<T>) {
    let name = name.to_lowercase();
    readers.retain(|(known, _)| *known != name);
    readers.push((name, reader));
}

fn reader<'r, T>(readers: &'r [(String, Reader<T>)], name: &str) -> &'r Reader<T> {
    &readers.iter().find(|(known, _)| known == name).expect("a name from the registry").1
}

fn read<T: DeserializeOwned + Serialize>(section: &Section) -> Result<(T, Settings), Fault> {
    let unit_struct = T::deserialize(UnitDeserializer::<UnitError>::new());
    let value = unit_struct.or_else(|_| section.read())?;
    let settings = Settings::of(&value).map_err(|error| section.blame("", error))?;
    Ok((value, settings))
}

/// Serde ignores unknown keys unless a struct says otherwise.
fn refuse_unknown_keys(section: &Section, settings: &Settings) -> Result<(), Fault> {
    section.allow_only("key", &settings.0.keys().map(String::as_str).collect::<Vec<_>>())
}
