//! Which templates and outcomes are more frequent, less frequent or gone.
//!
//! A log may be longer or shorter, and one flood of errors makes every other template a smaller
//! share of it. So a template is measured against the *steady* ones: the calm ones that changed as
//! the median one did. An outcome is measured against the other records of its template.

use foldhash::{HashMap, HashSet};
use regpat_core::Template;
use regpat_jobs::prose::start_of;

use crate::counts::{Counts, Part, Place};
use crate::lines::Lines;
use crate::report::finding::{Change, Finding, Measure, Quote};
use crate::statistics::{Pair, chance_of_as_many, threshold};
use crate::tuning::{FALSE_DISCOVERY_RATE, LEAST_FACTOR, LEAST_FOR_SCALE};

/// The records that stand for each run if there is nothing to measure its length by.
const NOMINAL_LENGTH: u64 = 1 << 32;

/// How often each template and outcome came, in each old run and in the new one.
pub(crate) struct CountedRuns<'c> {
    pub(crate) templates: &'c [Template],
    pub(crate) old: &'c [Counts],
    pub(crate) new: &'c Counts,
}

/// How the frequency of a template or an outcome has changed.
pub(crate) struct Shift {
    template: usize,
    part: Part,
    counts: Pair,
    /// Its frequency in the new log, over that in the old ones.
    factor: f64,
    measure: Measure,
    /// The chance of so large a change, up or down, if nothing had changed.
    chance: f64,
    has_failed: bool,
    pub(crate) firsts: Vec<Place>,
}

impl CountedRuns<'_> {
    /// What has changed by more than chance explains, and by more than it varies among the old runs.
    pub(crate) fn shifts(&self) -> Vec<Shift> {
        let mut old = Counts::default();
        self.old.iter().for_each(|run| old.merge(run));
        let pair = |at, part| Pair { old: old.get(at, part), new: self.new.get(at, part) };
        let has_failed = |at| 2 * pair(at, Part::Failed).total() > pair(at, Part::All).total();
        let calm = (0..self.templates.len()).filter(|&at| !has_failed(at));
        let steady = steady(calm.map(|at| (at, pair(at, Part::All))).collect());
        let length = |run: &Counts| match steady.is_empty() {
            true => NOMINAL_LENGTH,
            false => (run.iter().filter(|(at, part, _)| *part == Part::All && steady.contains(at)))
                .map(|(.., records)| records)
                .sum(),
        };
        let (lengths, new_length): (Vec<_>, _) =
            (self.old.iter().map(length).collect(), length(self.new));
        let length = Pair { old: lengths.iter().sum(), new: new_length };

        let test = |(template, part, _): (usize, Part, u64)| {
            let (counts, all) = (pair(template, part), pair(template, Part::All));
            let is_failure = matches!(part, Part::Failure(_)) || has_failed(template);
            let (others, measure) = match part {
                _ if !self.templates.get(template)?.is_mined && all.old == 0 => return None,
                Part::All if steady.is_empty() && !is_failure => return None,
                Part::All if steady.contains(&template) => (length - all, Measure::Log),
                Part::All if steady.is_empty() => (length, Measure::None),
                Part::All => (length, Measure::Log),
                Part::Failure(_) | Part::State(_) => (all - counts, Measure::Template),
                _ => return None,
            };
            // A saved file lists the failures of earlier days with the count 0, and those may flood too.
            (counts.old > 0 || is_failure).then_some(())?;
            let factor = counts.beside(if measure == Measure::Template { all } else { others });
            let (chance, firsts) = (chance(counts, others), self.new.firsts(template, part).into());
            Some(Shift {
                template,
                part,
                counts,
                factor,
                measure,
                chance,
                has_failed: is_failure,
                firsts,
            })
        };
        let mut shifts: Vec<_> = self.new.iter().filter_map(test).collect();
        let chances = shifts.iter().map(|shift| shift.chance).collect();
        let threshold = threshold(chances, shifts.len(), FALSE_DISCOVERY_RATE);
        shifts.retain(|shift| {
            shift.chance <= threshold && self.stands_out(shift, &lengths, new_length)
        });

        // A flood of one outcome is reported as that, and not as one of its template too.
        let mut flooded: HashMap<_, u64> = HashMap::default();
        for shift in shifts.iter().filter(|shift| shift.part != Part::All) {
            *flooded.entry(shift.template).or_default() += shift.counts.new;
        }
        let is_told = |shift: &Shift| {
            let told = flooded.get(&shift.template).unwrap_or(&0)
                + self.new.get(shift.template, Part::New);
            shift.part == Part::All && shift.factor > 1.0 && 2 * told > shift.counts.new
        };
        shifts.retain(|shift| !is_told(shift));
        shifts.sort_by_key(|shift| (shift.template, shift.part));
        shifts
    }

    /// Whether its count has changed, and its share lies well outside those of all old runs.
    fn stands_out(&self, shift: &Shift, lengths: &[u64], new_length: u64) -> bool {
        let &Shift { template, part, counts, has_failed, .. } = shift;
        let share = |run: &Counts, length: u64| {
            let whole = if part == Part::All { length } else { run.get(template, Part::All) };
            (whole > 0).then(|| run.get(template, part) as f64 / whole as f64)
        };
        let new = share(self.new, new_length).unwrap_or_default();
        let old = || self.old.iter().zip(lengths).filter_map(|(run, &length)| share(run, length));
        let is_unchanged = |run: &Counts| {
            let [old, new] = [run.get(template, part), counts.new].map(|count| count as f64);
            old == new || !has_failed && old.max(new) < LEAST_FACTOR * old.min(new)
        };
        let is_less = part == Part::All && old().all(|old| new * LEAST_FACTOR < old);
        !self.old.iter().any(is_unchanged) && (old().all(|old| new > old * LEAST_FACTOR) || is_less)
    }

    /// The templates that every old run has, and the new one does not.
    pub(crate) fn gone(&self) -> Option<Finding> {
        let is_gone = |&at: &usize| {
            self.new.get(at, Part::All) + self.new.get(at, Part::Continued) == 0
                && self.old.iter().all(|run| run.get(at, Part::All) > 0)
        };
        let example = |at: usize| match &self.templates[at] {
            saved if saved.is_format() && saved.example.is_empty() => saved.drawing().into(),
            Template { example, pattern, .. } if example.is_empty() => pattern.to_string().into(),
            Template { example, .. } => start_of(example),
        };
        // Lines that start with their time are then in order.
        let mut gone: Vec<_> =
            (0..self.templates.len()).filter(is_gone).map(|at| (example(at), at)).collect();
        gone.sort_unstable();
        let (texts, templates): (Vec<_>, Vec<_>) = gone.into_iter().unzip();
        let count = |&at: &usize| self.old.iter().map(move |run| run.get(at, Part::All));
        let quote = |(text, position)| Quote { text, position, kind: position, ..Quote::default() };
        (!templates.is_empty()).then(|| Finding {
            old_count: templates.iter().flat_map(count).sum(),
            ..Finding::new(Change::Gone, templates, texts.into_iter().zip(0..).map(quote).collect())
        })
    }
}

impl Shift {
    pub(crate) fn finding(&self, lines: &Lines) -> Finding {
        let Self { factor, counts, has_failed, measure, .. } = *self;
        let change = if factor > 1.0 { Change::More(factor) } else { Change::Less(factor) };
        let file = self.firsts[0].0;
        let firsts = self.firsts.iter().filter(|place| place.0 == file);
        let quotes = firsts.filter_map(|&place| Some(lines.at(place)?.quote(false)));
        Finding {
            file: Some(lines.files[file].clone()),
            old_count: counts.old,
            new_count: counts.new,
            chance: Some(self.chance),
            has_failed,
            measure,
            ..Finding::new(change, vec![self.template], quotes.collect())
        }
    }
}

/// Those of the `calm` templates that changed as the median one did.
fn steady(mut calm: Vec<(usize, Pair)>) -> HashSet<usize> {
    calm.retain(|(_, pair)| pair.old > 0 && pair.new > 0);
    let growth = |pair: &Pair| (pair.new as f64 / pair.old as f64).ln();
    let mut large: Vec<_> = calm.iter().map(|&(_, pair)| pair).collect();
    large.retain(|pair| pair.total() >= LEAST_FOR_SCALE);
    large.sort_by(|a, b| growth(a).total_cmp(&growth(b)));
    // Of two in the middle, the one that changed less is taken for the steady one.
    let middle = [large.len().saturating_sub(1) / 2, large.len() / 2];
    let middle = middle.into_iter().filter_map(|at| large.get(at));
    let median = middle.min_by(|a, b| growth(a).abs().total_cmp(&growth(b).abs()));
    let agrees = |pair| median.is_none_or(|&median| chance(pair, median) > FALSE_DISCOVERY_RATE);
    calm.into_iter().filter(|&(_, pair)| agrees(pair)).map(|(template, _)| template).collect()
}

fn chance(these: Pair, others: Pair) -> f64 {
    let (more, less) =
        (chance_of_as_many(these, others), chance_of_as_many(these.swapped(), others.swapped()));
    (2.0 * more.min(less)).min(1.0)
}
