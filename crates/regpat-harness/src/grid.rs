//! The cells of a sweep: what each holds, and how it runs a trial.

pub(crate) mod source;
pub(crate) mod target;

use std::time::Instant;

use regpat_core::{Comparison, Counts, Pattern, Source};
use regpat_learners::bounds::LowerBound;
use regpat_learners::{
    Anchored, Learner, Lrp, Outcome, Probability, Sequential, Told, Unfit, bounds,
};
use regpat_sampling::Stream;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::registry::Configured;
use crate::{Bound, Miss, Published, Replay, Seconds, Settings, Trial, TrialId, TrialVerdict};
use source::Supply;
use target::Target;

/// The longest example of a fixed sample. The paper's lengths have no finite mean, and longer
/// examples tell no learner anything.
pub(crate) const MAX_SAMPLE_LENGTH: usize = 1 << 20;

/// The trials over whose targets a lower bound is averaged. Each new layout of blocks takes about a
/// millisecond.
const BOUNDED_TRIALS: usize = 200;

/// One point of the grid.
pub(crate) struct Cell {
    pub(crate) target: Target,
    pub(crate) supply: Supply,
    /// The size of the fixed sample, if the learner is given one.
    pub(crate) examples: Option<u32>,
    /// An index into the sweep's learners.
    pub(crate) learner: usize,
    anchored: bool,
    told: Told,
    pub(crate) settings: Settings,
    pub(crate) published: Option<Published>,
}

/// What a trial's learner is set to do.
pub(crate) struct Task {
    target: Pattern,
    pub(crate) source: Box<dyn Source>,
    told: Told,
}

impl Cell {
    pub(crate) fn new(
        target: &Target,
        (supply, source): (&Supply, &Settings),
        examples: Option<u32>,
        (index, learner): (usize, &Configured),
    ) -> Self {
        let mut settings = Settings::default();
        settings.set("learner", learner.name.as_str());
        settings.0.extend(target.settings.0.clone().into_iter().chain(source.0.clone()));
        settings.0.extend(examples.map(|count| ("examples".to_owned(), count.into())));
        settings.adopt(&learner.settings, "learner");
        let needs_wrapper =
            || learner.learner.assumes_open_ends() && target.specimen().is_anchored();
        Self {
            target: target.clone(),
            supply: supply.clone(),
            examples,
            learner: index,
            anchored: learner.anchored.unwrap_or_else(needs_wrapper),
            told: Told {
                block_length: target.block_length,
                frequencies: supply.frequencies().cloned(),
                pol: supply.pol().unwrap_or_default(),
                ..Told::new(target.alphabet.clone())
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

    /// A trial's task. The cell's place is no part of its key, so every learner and source meets the
    /// same targets, and a fixed sample is the start of every larger one.
    pub(crate) fn task(&self, seed: u64, trial: u32, supply: &Supply) -> Task {
        let key = format!("{seed}\n{trial}\n{}", self.target.key());
        let hash = |purpose| xxh3_128_with_seed(key.as_bytes(), purpose);
        let target = self.target.draw(&mut Stream::new(hash(0), hash(1)));
        let source = supply.open(&target, &self.told.alphabet, Stream::new(hash(2), hash(3)));
        Task { target, source, told: Told { seed: hash(4), ..self.told.clone() } }
    }

    /// Has `learner` do the task, and judges its answer.
    pub(crate) fn run(&self, id: TrialId, learner: &dyn Learner, task: Task) -> Replay {
        let Task { target, mut source, told } = task;
        let learner: &dyn Learner = if self.anchored { &Anchored::new(learner) } else { learner };
        let sample = self.examples.map(|count| draw_sample(&mut *source, count));
        let start = Instant::now();
        let Outcome { hypothesis, repetitions, confidence } = match &sample {
            Some(sample) => {
                learner.answer(&told, &sample.iter().map(Vec::as_slice).collect::<Vec<_>>())
            }
            None => learner.learn(&told, &mut *source),
        };
        let time = Seconds(start.elapsed().as_secs_f32());
        // That is a bug in the learner, so it stops the run as a panic of its own would.
        if let Some(claim) = confidence.filter(|claim| !(0.0..=1.0).contains(claim)) {
            panic!("the learner's confidence must be from 0 to 1, not {claim}");
        }

        let miss = hypothesis.as_ref().ok().and_then(|found| {
            match found.compare(&target, &told.alphabet) {
                Comparison::Equal => None,
                Comparison::Wider { .. } => Some(Miss::TooWide),
                Comparison::Narrower { .. } => Some(Miss::TooNarrow),
                Comparison::Incomparable { .. } => Some(Miss::Neither),
            }
        });
        let verdict = match &hypothesis {
            Ok(_) if miss.is_none() => TrialVerdict::Correct,
            Ok(found) if target.terminals().eq(found.terminals()) => TrialVerdict::WrongVariables,
            Ok(_) => TrialVerdict::WrongTerminals,
            Err(_) => TrialVerdict::GaveUp,
        };
        let Counts { draws, positives, used } = source.counts();
        let row = Trial {
            id,
            target: target.to_string(),
            hypothesis: hypothesis.as_ref().ok().map(Pattern::to_string),
            verdict,
            repetitions,
            without_pause: if sample.is_some() { used } else { positives },
            with_pause: draws,
            used,
            miss,
            confidence: confidence.filter(|_| hypothesis.is_ok()),
            time,
        };
        Replay { row, alphabet: told.alphabet, target, hypothesis }
    }

    /// The proven size, where a theorem covers the cell.
    pub(crate) fn upper_bound(&self, asked: Bound) -> Option<f64> {
        let model = self.supply.model().filter(|model| model.is_papers())?;
        self.supply.pol().filter(|_| model.distribution.frequencies.is_uniform())?;
        let (told, terminals) = self.trimmed();
        let (c, delta) = (told.block_length?, self.delta().unwrap_or(Lrp::default().delta));
        let size = self.settings.get("size").filter(|_| self.settings.text("learner") == "lrp");
        let bound = size.and_then(|size| serde_json::from_value(size.clone()).ok());
        let size = match bound.unwrap_or(asked) {
            Bound::Theorem1 => bounds::lrp_draws(&told.alphabet, c, told.pol, terminals / c, delta),
            Bound::Theorem3 if bounds::theorem3_applies(&told.alphabet, c, told.pol) => {
                bounds::theorem3(2 * terminals, delta)
            }
            Bound::Theorem3 => return None,
        };
        size.is_finite().then_some(size)
    }

    /// The fewest examples that any learner needs on average for the targets of `trials`, at the
    /// cell's δ or else the sequential learner's.
    pub(crate) fn lower_bound(&self, trials: &[Trial]) -> Option<f64> {
        let model =
            self.supply.model().filter(|model| model.is_papers() && self.examples.is_none())?;
        let (law, delta) =
            (&model.distribution, self.delta().unwrap_or(Sequential::default().delta));
        let mut bound = LowerBound::new(law.frequencies.clone(), |n| law.lengths.tail(n), delta);
        let targets =
            trials.iter().take(BOUNDED_TRIALS).filter_map(|trial| trial.target.parse().ok());
        let each: Vec<f64> = targets.map(|target| bound.on_target(&target)).collect();
        let of_class = self.target.single_terminals().map(|count| bound.on_single_terminals(count));
        let mean = each.iter().sum::<f64>() / each.len() as f64;
        Some(mean.max(of_class.unwrap_or(0.0))).filter(|bound| bound.is_normal())
    }

    fn delta(&self) -> Option<Probability> {
        self.settings.number("delta")?.try_into().ok()
    }

    pub(crate) fn caveat(&self, learner: &dyn Learner) -> Option<&'static str> {
        learner.caveat(&self.told)
    }
}

/// `count` examples, or fewer if the source ends.
fn draw_sample(source: &mut dyn Source, count: u32) -> Vec<Vec<u8>> {
    let mut next = || Some(source.next_positive(MAX_SAMPLE_LENGTH, u128::MAX).ok()?.to_vec());
    (0..count).map_while(|_| next()).collect()
}

/// The names of the cells' settings, with repeats.
pub(crate) fn setting_names(cells: &[Cell]) -> impl Iterator<Item = &str> {
    cells.iter().flat_map(|cell| cell.settings.0.keys().map(String::as_str))
}
