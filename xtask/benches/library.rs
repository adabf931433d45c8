//! Times the entry points of the core, sampling and learner crates as the targets grow tenfold.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use rand::SeedableRng;
use regpat_core::{Alphabet, Pattern};
use regpat_learners::{Descriptive, Hlrp, Learner, Likelihood, Lrp, Shortest, Told};
use regpat_sampling::{Distribution, Lengths, Sampler, SkippingSource, Stream, Targets};

const TERMINALS: [usize; 3] = [6, 12, 120];
const BLOCK_LENGTH: usize = 2;
const PATIENCE: Duration = Duration::from_millis(300);

fn main() -> Result<()> {
    let alphabet = Alphabet::of_size(3)?;
    let distribution = Distribution::new(alphabet.clone());
    let (frequencies, told) = (&distribution.frequencies, Told::new(alphabet.clone()));
    let told = told.with_block_length(BLOCK_LENGTH);
    let [small, usual, large] = TERMINALS;
    println!(
        "| Mean µs; 3 symbols, blocks of 2 | {small} terminals | {usual} | {large} |\n|---|--:|--:|--:|"
    );

    let row = |name: &str, job: &dyn Fn(&Pattern, Stream) -> Result<()>| {
        print!("| {name} |");
        for terminals in TERMINALS {
            let targets =
                Targets::blocks(alphabet.clone(), BLOCK_LENGTH, terminals / BLOCK_LENGTH)?;
            let (mut spent, mut runs) = (Duration::ZERO, 0);
            while spent < PATIENCE || runs < 3 {
                let mut stream = Stream::seed_from_u64(runs);
                let (target, start) = (targets.draw(&mut stream), Instant::now());
                job(&target, stream)?;
                (spent, runs) = (spent + start.elapsed(), runs + 1);
            }
            print!(" {:.1} |", spent.as_secs_f64() * 1e6 / runs as f64);
        }
        println!();
        anyhow::Ok(())
    };
    row("print and parse", &|target, _| keep(target.to_string().parse::<Pattern>()?))?;
    row("compare with its letters", &|target, _| {
        let letters = Pattern::from_blocks(target.terminals().map(|terminal| [terminal]));
        keep(target.compare(&letters, &alphabet))
    })?;
    row("shares of 1,000 lengths", &|target, _| keep(target.shares(frequencies).nth(999)))?;
    row("new skipping source", &|target, stream| {
        keep(SkippingSource::new(target, &distribution, stream)?)
    })?;
    row("sample 1,000 short examples", &|target, mut stream| {
        let max_len = 2 * target.terminal_count();
        let mut sampler = Sampler::new(target, frequencies, Lengths::default(), max_len)?;
        (0..1000).try_for_each(|_| keep(sampler.draw(&mut stream)))
    })?;
    let learners: [(&str, &dyn Learner); 5] = [
        ("likelihood", &Likelihood::default()),
        ("hlrp", &Hlrp::default()),
        ("lrp", &Lrp::default()),
        ("shortest", &Shortest::default()),
        ("descriptive", &Descriptive::default()),
    ];
    for (name, learner) in learners {
        row(&format!("a trial of {name}"), &|target, stream| {
            keep(learner.learn(&told, &mut SkippingSource::new(target, &distribution, stream)?))
        })?;
    }
    Ok(())
}

fn keep<T>(value: T) -> Result<()> {
    black_box(value);
    Ok(())
}
