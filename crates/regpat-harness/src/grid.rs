//! The cells of a sweep: what each holds, and how it runs a trial.

pub(crate) mod source;
pub(crate) mod target;

use regpat_core::{Pattern, Source};
use regpat_learners::{Anchored, Learner, Lrp, Told, Unfit, bounds};
use regpat_sampling::{Distribution, PlainSource, SkippingSource, Stream};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::registry::Configured;
use crate::results::columns::is_column;
use crate::{Bound, Published, Replay, Settings, Trial, TrialId, Verdict};
use source::{Method, Supply};
use target::Target;

/// One point of the grid.
pub(crate) struct Cell {
    pub(crate) target: Target,
    pub(crate) distribution: Distribution,
    pub(crate) method: Method,
    /// An index into the sweep's learners.
    pub(crate) learner: usize,
    pub(crate) anchored: bool,
    pub(crate) told: Told,
    pub(crate) settings: Settings,
    pub(crate) published: Option<Published>,
}

impl Cell {
    pub(crate) fn new(
        target: &Target,
        source: &Supply,
        distribution: &Distribution,
        learner: &Configured,
        index: usize,
    ) -> Self {
        let mut settings = Settings::default();
        settings.set("learner", learner.name.as_str());
        settings.0.extend(target.settings.0.clone().into_iter().chain(source.settings.0.clone()));
        for (name, value) in &learner.settings.0 {
            let taken = settings.0.contains_key(name) || is_column(name);
            settings
                .set(&if taken { format!("learner_{name}") } else { name.clone() }, value.clone());
        }
        let needs_wrapper =
            || learner.learner.assumes_open_ends() && target.specimen().is_anchored();
        Self {
            target: target.clone(),
            distribution: distribution.clone(),
            method: source.method,
            learner: index,
            anchored: learner.anchored.unwrap_or_else(needs_wrapper),
            told: Told {
                alphabet: target.alphabet.clone(),
                block_length: target.block_length,
                pol: distribution.lengths.pol().unwrap_or_default(),
            },
            settings,
            published: None,
        }
    }

    /// What a learner is told once the targets' ends are trimmed, and the terminals that are left.
    pub(crate) fn trimmed(&self) -> (Told, usize) {
        let specimen = self.target.specimen();
        let ends = specimen.prefix().len() + specimen.suffix().len();
        let pol = self.told.pol.after_trimming(self.told.alphabet.size(), ends);
        (Told { pol, ..self.told.clone() }, specimen.terminal_count() - ends)
    }

    pub(crate) fn check(&self, learner: &Configured) -> Result<(), Unfit> {
        let (told, terminals) = self.trimmed();
        learner.learner.check(if self.anchored { &told } else { &self.told }, terminals)
    }

    /// A trial's target, and its source. The cell's place is no part of their key, so every learner
    /// and source meets the same targets.
    pub(crate) fn open(&self, seed: u64, trial: u32, method: Method) -> (Pattern, Box<dyn Source>) {
        let key = format!("{seed}\n{trial}\n{}", self.target.key());
        let hash = |purpose| xxh3_128_with_seed(key.as_bytes(), purpose);
        let target = self.target.draw(&mut Stream::new(hash(0), hash(1)));
        let (law, stream) = (&self.distribution, Stream::new(hash(2), hash(3)));
        let checked = "the config's check covers the hardest target";
        let source: Box<dyn Source> = match method {
            Method::Plain => Box::new(PlainSource::new(&target, law, stream).expect(checked)),
            Method::Skipping => Box::new(SkippingSource::new(&target, law, stream).expect(checked)),
        };
        (target, source)
    }

    /// Has `learner` learn `target` from `source`, and judges its answer.
    pub(crate) fn run(
        &self,
        id: TrialId,
        learner: &dyn Learner,
        (target, mut source): (Pattern, Box<dyn Source>),
    ) -> Replay {
        let learner: &dyn Learner = if self.anchored { &Anchored::new(learner) } else { learner };
        let outcome = learner.learn(&self.told, &mut *source);

        let alphabet = self.told.alphabet.clone();
        let verdict = match &outcome.hypothesis {
            Ok(found) if target.same_language(found, &alphabet) => Verdict::Correct,
            Ok(found) if target.terminals().eq(found.terminals()) => Verdict::WrongVariables,
            Ok(_) => Verdict::WrongTerminals,
            Err(_) => Verdict::GaveUp,
        };
        let counts = source.counts();
        let row = Trial {
            id,
            target: target.to_string(),
            hypothesis: outcome.hypothesis.as_ref().ok().map(Pattern::to_string),
            verdict,
            repetitions: outcome.repetitions,
            without_pause: counts.positives,
            with_pause: counts.draws,
            used: counts.used,
        };
        Replay { row, alphabet, target, hypothesis: outcome.hypothesis }
    }

    /// The proven size, where its theorem covers the cell.
    pub(crate) fn upper_bound(&self, bound: Bound) -> Option<f64> {
        self.distribution.lengths.pol().filter(|_| self.distribution.frequencies.is_uniform())?;
        let (told, terminals) = self.trimmed();
        let (c, delta) = (told.block_length?, self.settings.number("delta"));
        let delta = delta.and_then(|delta| delta.try_into().ok()).unwrap_or(Lrp::default().delta);
        let size = match bound {
            Bound::Theorem1 => {
                bounds::theorem1(&told.alphabet, c, told.pol, terminals / c + 1, delta)
            }
            Bound::Theorem3 if bounds::theorem3_applies(&told.alphabet, c, told.pol) => {
                bounds::theorem3(2 * terminals, delta)
            }
            Bound::Theorem3 => return None,
        };
        size.is_finite().then_some(size)
    }
}

/// The names of the cells' settings, with repeats.
pub(crate) fn setting_names(cells: &[Cell]) -> impl Iterator<Item = &str> {
    cells.iter().flat_map(|cell| cell.settings.0.keys().map(String::as_str))
}
