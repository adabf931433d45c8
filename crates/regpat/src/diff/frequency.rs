//! Which templates are more or less frequent.
//!
//! A log may be longer or shorter, and one flood of errors makes every other template a smaller
//! share of it. So a template is measured against the *steady* ones: those that changed as the
//! median template did.

use super::statistics::{Pair, chance_of_as_many, threshold};
use super::tuning::{FALSE_DISCOVERY_RATE, LEAST_FACTOR, LEAST_FOR_SCALE};

/// The records of each template, in each old log and in the new one.
#[derive(Debug)]
pub(super) struct Counts {
    pub(super) old: Vec<Vec<u64>>,
    pub(super) new: Vec<u64>,
}

/// How a template's frequency has changed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shift {
    /// Its frequency in the new log, over that in the old ones. It is 0 if it is gone.
    pub(super) factor: f64,
    /// The chance of so large a change, up or down, if nothing had changed.
    pub(super) chance: f64,
}

impl Counts {
    pub(super) fn pair(&self, template: usize) -> Pair {
        Pair { old: self.old.iter().map(|log| log[template]).sum(), new: self.new[template] }
    }

    /// The old templates whose frequency has changed by more than chance explains, and by more
    /// than it varies among the old logs.
    pub(super) fn shifts(&self) -> Vec<(usize, Shift)> {
        let old = (0..self.new.len()).filter(|&template| self.pair(template).old > 0);
        let (old, steady): (Vec<_>, _) = (old.collect(), self.steady());
        let sum = |log: &Vec<u64>| steady.iter().map(|&template| log[template]).sum::<u64>();
        let (old_sizes, new_size): (Vec<_>, _) =
            (self.old.iter().map(sum).collect(), sum(&self.new));
        let size = Pair { old: old_sizes.iter().sum(), new: new_size };
        let shift = |template: usize| {
            let these = self.pair(template);
            let own = if steady.binary_search(&template).is_ok() { these } else { Pair::default() };
            shift(these, Pair { old: size.old - own.old, new: size.new - own.new })
        };
        let is_beyond_the_old = |template: usize| {
            let frequency = self.new[template] as f64 / new_size as f64;
            let sized = self.old.iter().zip(&old_sizes).filter(|&(_, &size)| size > 0);
            let old = || sized.clone().map(|(log, &size)| log[template] as f64 / size as f64);
            old().all(|old| frequency > old * LEAST_FACTOR)
                || old().all(|old| frequency * LEAST_FACTOR < old)
        };
        let mut shifts: Vec<_> = old.iter().map(|&template| (template, shift(template))).collect();
        let chances = shifts.iter().map(|(_, shift)| shift.chance).collect();
        let threshold = threshold(chances, old.len(), FALSE_DISCOVERY_RATE);
        shifts
            .retain(|&(template, shift)| shift.chance <= threshold && is_beyond_the_old(template));
        shifts
    }

    /// Rising.
    fn steady(&self) -> Vec<usize> {
        let shared = (0..self.new.len()).map(|template| (template, self.pair(template)));
        let shared: Vec<_> = shared.filter(|(_, pair)| pair.old > 0 && pair.new > 0).collect();
        let growth = |pair: &Pair| (pair.new as f64 / pair.old as f64).ln();
        let mut telling: Vec<_> = shared.iter().map(|&(_, pair)| pair).collect();
        telling.retain(|pair| pair.total() >= LEAST_FOR_SCALE);
        telling.sort_by(|a, b| growth(a).total_cmp(&growth(b)));
        // Of two in the middle, the one that changed less is taken for the steady one.
        let middle = [telling.len().saturating_sub(1) / 2, telling.len() / 2];
        let middle = middle.into_iter().filter_map(|at| telling.get(at));
        let median = middle.min_by(|a, b| growth(a).abs().total_cmp(&growth(b).abs()));
        let agrees =
            |pair| median.is_none_or(|&median| shift(pair, median).chance > FALSE_DISCOVERY_RATE);
        shared.into_iter().filter(|&(_, pair)| agrees(pair)).map(|(template, _)| template).collect()
    }
}

fn shift(these: Pair, others: Pair) -> Shift {
    let tail =
        chance_of_as_many(these, others).min(chance_of_as_many(these.swapped(), others.swapped()));
    let factor = (these.new as f64 / others.new as f64) / (these.old as f64 / others.old as f64);
    Shift { factor, chance: (2.0 * tail).min(1.0) }
}
