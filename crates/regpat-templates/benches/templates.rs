//! Times mining, labelling and learning on generated logs: `cargo bench -p regpat-templates`.

use std::convert::Infallible;
use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::Instant;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Dxsm;
use regpat_templates::{LearnOptions, Mined, Miner, TemplateSet, learn};

fn main() {
    let rng = &mut Pcg64Dxsm::seed_from_u64(1);
    let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    for (templates, count) in [(200, 100_000), (200, 1_000_000), (5000, 1_000_000)] {
        let lines = log(rng, templates, count);
        let blocks = blocks(&lines);
        let time = |job: &str, run: &mut dyn FnMut()| {
            report(&format!("{job}, {templates} templates"), count, run);
        };
        time("mine", &mut || drop(mine(&blocks, NonZeroUsize::MIN)));
        time(&format!("mine on {cores} threads"), &mut || drop(mine(&blocks, cores)));

        let mined = mine(&blocks, cores);
        let mut labeler = mined.labeler();
        time("second pass", &mut || label_all(&lines, |line| labeler.label(line)));
        let set = TemplateSet::new(mined.templates().iter().map(|t| t.pattern.clone()).collect());
        time("template set", &mut || label_all(&lines, |line| set.label(line)));
    }
    for count in [100_000, 1_000_000] {
        let lines = log(rng, 1, count);
        report("learn", count, &mut || drop(black_box(learn(&lines, &LearnOptions::default()))));
        let noise: Vec<_> = (0..count).map(|_| noise(rng)).collect();
        let blocks = blocks(&noise);
        report("mine, no structure", count, &mut || drop(mine(&blocks, NonZeroUsize::MIN)));
    }
}

/// Prints the best of three runs.
fn report(job: &str, lines: usize, run: &mut dyn FnMut()) {
    let time = |_| {
        let start = Instant::now();
        run();
        start.elapsed().as_secs_f64()
    };
    let seconds = (0..3).map(time).fold(f64::INFINITY, f64::min);
    let rate = lines as f64 / seconds / 1e6;
    println!("{job:36}{lines:>9} lines{seconds:>9.3} s{rate:>8.2} million lines a second");
}

fn mine(blocks: &[String], threads: NonZeroUsize) -> Mined {
    let mut miner = Miner::new();
    let Ok(()) = miner.add_blocks(blocks.iter().map(Ok::<_, Infallible>), threads);
    black_box(miner.finish())
}

fn label_all(lines: &[String], mut label: impl FnMut(&[u8]) -> Option<usize>) {
    assert!(lines.iter().all(|line| black_box(label(line.as_bytes())).is_some()));
}

fn blocks(lines: &[String]) -> Vec<String> {
    lines.chunks(2000).map(|lines| lines.join("\n")).collect()
}

/// Lines with a header, from templates of five to ten parts, of which a quarter are values.
fn log(rng: &mut Pcg64Dxsm, templates: usize, lines: usize) -> Vec<String> {
    let words: Vec<_> = (0..2000).map(|_| word(rng)).collect();
    let mut template = |_| -> Vec<_> {
        let parts = 0..rng.random_range(5..=10);
        parts.map(|_| words.choose(rng).filter(|_| rng.random_bool(0.75))).collect()
    };
    let templates: Vec<_> = (0..templates).map(&mut template).collect();
    let line = |number: usize| {
        let mut line = format!("2031-05-09 {:02}:{:02}:07 INFO", number / 60 % 24, number % 60);
        for (at, part) in templates[rng.random_range(..templates.len())].iter().enumerate() {
            line.push(' ');
            line.push_str(&part.cloned().unwrap_or_else(|| value(rng, at)));
        }
        line
    };
    (0..lines).map(line).collect()
}

fn value(rng: &mut Pcg64Dxsm, kind: usize) -> String {
    let number: u32 = rng.random();
    match kind % 4 {
        0 => (number % 10_000).to_string(),
        1 => std::net::Ipv4Addr::from(number).to_string(),
        2 => format!("id={number:#x}"),
        _ => format!("/srv/{}/{}.dat", word(rng), number % 100),
    }
}

fn noise(rng: &mut Pcg64Dxsm) -> String {
    let words = 0..rng.random_range(3..15);
    words.map(|_| word(rng) + [" ", " ", " ", ", ", ". "][rng.random_range(..5usize)]).collect()
}

fn word(rng: &mut Pcg64Dxsm) -> String {
    (0..rng.random_range(3..9)).map(|_| rng.random_range('a'..='z')).collect()
}
