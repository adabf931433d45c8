//! Times the entry points of the core, sampling and learner crates as the targets grow tenfold.
//!
//! The targets have three symbols and blocks of two. Each argument is a number of terminals.

use std::cell::Cell;

use divan::{Bencher, black_box};
use rand::SeedableRng;
use regpat_core::{Alphabet, Pattern};
use regpat_learners::{Descriptive, Hlrp, Learner, Likelihood, Lrp, Shortest, Told};
use regpat_sampling::{Distribution, Lengths, Sampler, SkippingSource, Stream, Targets};

const TERMINALS: [usize; 3] = [6, 12, 120];
const BLOCK_LENGTH: usize = 2;

fn main() {
    divan::Divan::default().max_time(std::time::Duration::from_secs(1)).config_with_args().main();
}

fn alphabet() -> Alphabet {
    Alphabet::of_size(3).unwrap()
}

/// Times `job` on one seeded target after another.
fn on_targets<T>(bencher: Bencher, terminals: usize, job: impl Fn(&Pattern, Stream) -> T) {
    let targets = Targets::blocks(alphabet(), BLOCK_LENGTH, terminals / BLOCK_LENGTH).unwrap();
    let seed = Cell::new(0);
    let draw = || {
        let mut stream = Stream::seed_from_u64(seed.replace(seed.get() + 1));
        (targets.draw(&mut stream), stream)
    };
    bencher.with_inputs(draw).bench_local_values(|(target, stream)| job(&target, stream));
}

#[divan::bench(args = TERMINALS)]
fn print_and_parse(bencher: Bencher, terminals: usize) {
    on_targets(bencher, terminals, |target, _| target.to_string().parse::<Pattern>().unwrap());
}

#[divan::bench(args = TERMINALS)]
fn compare_with_its_letters(bencher: Bencher, terminals: usize) {
    let alphabet = alphabet();
    on_targets(bencher, terminals, |target, _| {
        let letters = Pattern::from_blocks(target.terminals().map(|terminal| [terminal]));
        target.compare(&letters, &alphabet)
    });
}

#[divan::bench(args = TERMINALS)]
fn shares_of_1000_lengths(bencher: Bencher, terminals: usize) {
    let frequencies = alphabet().into();
    on_targets(bencher, terminals, |target, _| target.shares(&frequencies).nth(999));
}

#[divan::bench(args = TERMINALS)]
fn new_skipping_source(bencher: Bencher, terminals: usize) {
    let law = Distribution::new(alphabet());
    on_targets(bencher, terminals, |target, stream| SkippingSource::new(target, &law, stream));
}

#[divan::bench(args = TERMINALS)]
fn sample_1000_short_examples(bencher: Bencher, terminals: usize) {
    let frequencies = alphabet().into();
    on_targets(bencher, terminals, |target, mut stream| {
        let mut sampler =
            Sampler::new(target, &frequencies, Lengths::default(), 2 * terminals).unwrap();
        (0..1000).for_each(|_| _ = black_box(sampler.draw(&mut stream)));
    });
}

#[divan::bench(types = [Likelihood, Hlrp, Lrp, Shortest, Descriptive], args = TERMINALS)]
fn a_trial<L: Learner + Default>(bencher: Bencher, terminals: usize) {
    let law = Distribution::new(alphabet());
    let told = Told::new(alphabet()).with_block_length(BLOCK_LENGTH);
    on_targets(bencher, terminals, |target, stream| {
        L::default().learn(&told, &mut SkippingSource::new(target, &law, stream).unwrap())
    });
}
