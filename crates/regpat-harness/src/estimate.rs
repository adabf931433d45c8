//! What a sweep would cost, so that one that cannot end is refused before it starts.

use std::time::{Duration, Instant};

use regpat_learners::Demand;
use regpat_sampling::{Method, Presentation, SkippingSource, Stream};
use sysinfo::System;

use crate::grid::source::Supply;
use crate::grid::{Cell, MAX_SAMPLE_LENGTH};
use crate::{Error, Shard, Sweep, Trial, TrialId};

/// The draws a second of a source that makes each, rounded up from the rates that
/// docs/performance.md gives, so that an estimate errs towards running.
const DRAWS_A_SECOND: f64 = 7e7;
const SECONDS_A_YEAR: f64 = 365.25 * 86_400.0;
/// The examples that are drawn to see how long they are. Lengths are skewed, so it takes some.
const PILOT_EXAMPLES: u32 = 64;
/// A sweep that needs less than this is not worth asking the system about.
const SURELY_FITS: f64 = 64e6;
/// The bytes that a short string takes beyond its text: the least chunk of glibc's allocator.
const ALLOCATION: usize = 32;

/// An estimate for the whole sweep, with the cell that adds most to it.
#[derive(Default)]
struct Cost {
    total: f64,
    worst: (f64, u32),
}

impl Sweep {
    /// Refuses, with the estimate, a run of the sweep or of one shard that would not fit in this
    /// machine's memory on `threads` threads, or would take a year of one core's time.
    pub fn check_cost(&self, shard: Option<Shard>, threads: usize) -> Result<(), Error> {
        let refuse = |cause| Err(Error::TooLarge { sweep: self.name.clone(), cause });
        let trials = f64::from(self.trials) / f64::from(shard.unwrap_or(Shard::WHOLE).count);
        let (mut rows, mut at_work) = (Cost::default(), Cost::default());
        for (cell, number) in self.cells.iter().zip(1..) {
            rows.add(number, trials * row_bytes(cell));
            at_work.add(number, self.guarded(first_trial(number), || self.learner_bytes(cell))?);
        }
        let (learner, cell) = at_work.worst;
        let at_once = (threads as f64).min(trials.ceil());
        let bytes = rows.total + learner * at_once;
        if let Some(room) = shortage(bytes) {
            let cause = match rows.total > learner * at_once {
                true => "the rows of its trials".to_owned(),
                false => format!("cell {cell}, where each thread takes {}", gigabytes(learner)),
            };
            let needed = gigabytes(bytes);
            return refuse(format!(
                "it needs about {needed} of memory, {room}; most is for {cause}"
            ));
        }

        let mut draws = Cost::default();
        for (cell, number) in self.cells.iter().zip(1..) {
            let id = first_trial(number);
            draws.add(number, trials * self.guarded(id, || self.draws_made(cell, id))?);
        }
        match draws.total / DRAWS_A_SECOND / SECONDS_A_YEAR {
            years if years < 1.0 => Ok(()),
            years => refuse(format!(
                "it would take about {} years of one core to make {:.1e} draws one by one, most \
                 of all in cell {}; only method = \"skipping\" without gaps, a Markov background \
                 or noise avoids them",
                rounded(years),
                draws.total,
                draws.worst.1,
            )),
        }
    }

    /// About how many seconds of one core the whole sweep takes. It runs first trials of the cells
    /// until `pilot_time` has passed, and takes cells that it did not reach to be like
    /// those that it did.
    pub fn estimate_seconds(&self, pilot_time: Duration) -> Result<f64, Error> {
        // Costs tend to rise along the grid, so the cells are visited in a scattered order.
        let mut order: Vec<u32> = (1..=self.cells.len() as u32).collect();
        order.sort_by_key(|number| number.reverse_bits());
        let ids = (1..=self.trials)
            .flat_map(|trial| order.iter().map(move |&cell| TrialId { cell, trial }));
        let (start, mut pilots) = (Instant::now(), vec![(0.0, 0.0); self.cells.len()]);
        for id in ids {
            let index = id.cell as usize - 1;
            pilots[index].0 += self.guarded(id, || self.pilot_seconds(&self.cells[index], id))?;
            pilots[index].1 += 1.0;
            if start.elapsed() >= pilot_time {
                break;
            }
        }
        pilots.retain(|&(_, count)| count > 0.0);
        let mean = pilots.iter().map(|(seconds, count)| seconds / count).sum::<f64>()
            / pilots.len() as f64;
        Ok(mean * self.cells.len() as f64 * f64::from(self.trials))
    }

    /// The time of one trial. Draws that would be made one by one are counted, and not made.
    fn pilot_seconds(&self, cell: &Cell, id: TrialId) -> f64 {
        let (draws, start) = (self.draws_made(cell, id), Instant::now());
        if draws < DRAWS_A_SECOND {
            cell.run(
                id,
                &*self.learners[cell.learner],
                cell.task(self.seed, id.trial, &cell.supply),
            );
            return start.elapsed().as_secs_f64();
        }
        draws / DRAWS_A_SECOND
    }

    fn demand(&self, cell: &Cell) -> Demand {
        let (told, terminals) = cell.trimmed();
        let own = self.learners[cell.learner].demand(&told, terminals);
        let Some(count) = cell.examples else { return own };
        // The sample has a vector and a slice for each example.
        let mut demand = Demand::keeping(count as usize, MAX_SAMPLE_LENGTH, 5, u64::MAX);
        demand.overhead += own.overhead;
        demand
    }

    /// The memory that a trial's learner fills with examples, if it says how many it keeps.
    fn learner_bytes(&self, cell: &Cell) -> f64 {
        let demand = self.demand(cell);
        let most = demand.examples * (demand.max_length as f64 + demand.overhead);
        if most < SURELY_FITS {
            return most;
        }
        let mut source = cell.task(self.seed, 1, &cell.supply.skipping()).source;
        let (mut symbols, mut examples) = (0.0, 0.0);
        for _ in 0..PILOT_EXAMPLES {
            let left = (demand.max_draws as u128).saturating_sub(source.draws());
            let Ok(example) = source.next_positive(demand.max_length, left) else { return 0.0 };
            (symbols, examples) = (symbols + example.len() as f64, examples + 1.0);
        }
        let kept = demand.examples.min(examples * demand.max_draws / source.draws() as f64);
        kept * (symbols / examples + demand.overhead)
    }

    /// The draws that a trial's source would make one by one.
    fn draws_made(&self, cell: &Cell, id: TrialId) -> f64 {
        let Supply::BuiltIn(model, method) = &cell.supply else { return 0.0 };
        let asked = if model.is_papers() { 0.0 } else { self.demand(cell).draws };
        if asked > 0.0 || *method == Method::Skipping || model.gaps.is_some() {
            return asked;
        }
        // A trial on the skipping source counts the draws that the plain one would make.
        let task = cell.task(self.seed, id.trial, &cell.supply.skipping());
        let pilot = cell.run(id, &*self.learners[cell.learner], task);
        // Without pauses, the plain source still draws the strings that it throws away.
        let mut text = model.distribution.clone();
        let is_pause_free = std::mem::take(&mut text.presentation) == Presentation::PauseFree;
        let source = SkippingSource::new(&pilot.target, &text, Stream::new(0, 0));
        let kept = source.ok().filter(|_| is_pause_free).map_or(1.0, |s| s.positive_chance());
        pilot.row.with_pause as f64 / kept
    }
}

impl Cost {
    fn add(&mut self, cell: u32, cost: f64) {
        self.total += cost;
        if cost >= self.worst.0 {
            self.worst = (cost, cell);
        }
    }
}

fn first_trial(cell: u32) -> TrialId {
    TrialId { cell, trial: 1 }
}

/// A row holds the target and the hypothesis as text, with a `*` between their blocks.
fn row_bytes(cell: &Cell) -> f64 {
    (size_of::<Trial>() + 2 * (ALLOCATION + cell.target.specimen().to_string().len())) as f64
}

/// Says what there is, if that is less than `bytes` of memory.
fn shortage(bytes: f64) -> Option<String> {
    if bytes < SURELY_FITS {
        return None;
    }
    if let Some(memory) = machine_memory().filter(|&memory| bytes > memory as f64) {
        return Some(format!("and there are {}", gigabytes(memory as f64)));
    }
    // Reserving touches no page, and meets any limit that was set on this process.
    let mut probe = Vec::<u8>::new();
    let is_refused = probe.try_reserve_exact(bytes as usize).is_err();
    std::hint::black_box(probe);
    is_refused.then(|| "more than this process may take".to_owned())
}

/// The bytes of memory in the machine, or in the container if that has fewer.
fn machine_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let memory = system.cgroup_limits().map_or(system.total_memory(), |group| group.total_memory);
    (memory > 0).then_some(memory)
}

fn gigabytes(bytes: f64) -> String {
    format!("{} GB", rounded(bytes / 1e9))
}

fn rounded(value: f64) -> String {
    match value {
        ..10.0 => format!("{value:.1}"),
        ..1e6 => format!("{value:.0}"),
        _ => format!("{value:.1e}"),
    }
}
