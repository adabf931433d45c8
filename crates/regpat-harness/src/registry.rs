use regpat_learners::{Descriptive, Hlrp, Learner, Likelihood, Lrp, Shortest};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::de::value::{Error as UnitError, UnitDeserializer};

use crate::Settings;
use crate::document::{Fault, Section};

/// The key, in any learner's table, that turns the wrapper of Theorem 2 on or off.
const ANCHORED: &str = "anchored";

/// The learners that a config can name. The default has the built-in ones.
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
#[derive(Clone, Debug)]
pub struct Registry {
    readers: Vec<(String, Reader)>,
}

type Reader = fn(&Section) -> Result<(Box<dyn Learner>, Settings), Fault>;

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
        let mut registry = Self { readers: Vec::new() };
        registry.add::<Hlrp>("hlrp");
        registry.add::<Lrp>("lrp");
        registry.add::<Likelihood>("likelihood");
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
        let name = name.to_lowercase();
        self.readers.retain(|(known, _)| *known != name);
        self.readers.push((name, read::<L>));
        self
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.readers.iter().map(|(name, _)| name.as_str()).collect()
    }

    pub(crate) fn build(&self, name: &str, section: &Section) -> Result<Configured, Fault> {
        let (name, read) =
            self.readers.iter().find(|(known, _)| known == name).expect("in names()");
        let mut parameters = section.clone();
        let anchored = parameters.take(ANCHORED)?;
        let (learner, mut settings) = read(&parameters)?;
        settings.set(ANCHORED, anchored);
        // Serde ignores unknown keys unless a struct says otherwise.
        section.allow_only("key", &settings.0.keys().map(String::as_str).collect::<Vec<_>>())?;
        Ok(Configured { name: name.clone(), learner, anchored, settings })
    }
}

fn read<L>(section: &Section) -> Result<(Box<dyn Learner>, Settings), Fault>
where
    L: Learner + DeserializeOwned + Serialize + 'static,
{
    let unit_struct = L::deserialize(UnitDeserializer::<UnitError>::new());
    let learner = unit_struct.or_else(|_| section.read())?;
    let settings = Settings::of(&learner).map_err(|error| section.blame("", error))?;
    Ok((Box::new(learner), settings))
}
