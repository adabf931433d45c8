//! Times mining, labelling and learning on generated logs: `cargo bench -p regpat-templates`.

use std::num::NonZeroUsize;

use divan::Bencher;
use divan::counter::ItemsCount;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Dxsm;
use regpat_templates::{GeneralizationOptions, Mined, Miner, TemplateSet, learn, update_templates};

/// The numbers of templates and of lines.
const LOGS: [(usize, usize); 3] = [(200, 100_000), (200, 1_000_000), (5000, 1_000_000)];
const SIZES: [usize; 2] = [100_000, 1_000_000];

fn main() {
    divan::Divan::default().sample_count(3).sample_size(1).config_with_args().main();
}

#[divan::bench(args = LOGS)]
fn mine_on_one_thread(bencher: Bencher, (templates, count): (usize, usize)) {
    time_mining(bencher, &log(templates, count), NonZeroUsize::MIN);
}

#[divan::bench(args = LOGS)]
fn mine_and_finish_on_all_cores(bencher: Bencher, (templates, count): (usize, usize)) {
    let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    time_mining(bencher, &log(templates, count), cores);
}

#[divan::bench(args = SIZES)]
fn mine_two_free_names(bencher: Bencher, count: usize) {
    let rng = &mut Pcg64Dxsm::seed_from_u64(1);
    let line = |_| format!("07:00:01 INFO {} hands the baton to {}", word(rng), word(rng));
    time_mining(bencher, &(0..count).map(line).collect::<Vec<_>>(), NonZeroUsize::MIN);
}

#[divan::bench(args = SIZES)]
fn mine_without_structure(bencher: Bencher, count: usize) {
    let rng = &mut Pcg64Dxsm::seed_from_u64(1);
    time_mining(bencher, &(0..count).map(|_| noise(rng)).collect::<Vec<_>>(), NonZeroUsize::MIN);
}

#[divan::bench(args = LOGS)]
fn label(bencher: Bencher, (templates, count): (usize, usize)) {
    let lines = log(templates, count);
    let mined = mine(&blocks(&lines), NonZeroUsize::MIN);
    bencher.counter(ItemsCount::new(count)).bench(|| {
        let mut labeler = mined.labeler();
        assert!(lines.iter().all(|line| labeler.label(line.as_bytes()).is_some()));
    });
}

#[divan::bench(args = LOGS)]
fn label_by_plain_patterns(bencher: Bencher, (templates, count): (usize, usize)) {
    let lines = log(templates, count);
    let mined = mine(&blocks(&lines), NonZeroUsize::MIN);
    let set = TemplateSet::new(mined.templates().iter().map(|t| t.pattern.clone()).collect());
    bencher.counter(ItemsCount::new(count)).bench(|| {
        let mut labeler = set.labeler(&Default::default());
        assert!(lines.iter().all(|line| labeler.label(line.as_bytes()).is_some()));
    });
}

#[divan::bench(args = [30_000, 300_000])]
fn load_templates(bencher: Bencher, count: usize) {
    let rng = &mut Pcg64Dxsm::seed_from_u64(1);
    let mut file = update_templates(b"", &[]).unwrap();
    for _ in 0..count {
        file.extend(
            format!("*{{time}} {} {} *{{number}} {}\n", word(rng), word(rng), word(rng)).bytes(),
        );
    }
    bencher.counter(ItemsCount::new(count)).bench(|| TemplateSet::parse(&file).unwrap());
}

#[divan::bench(args = SIZES)]
fn learn_one_template(bencher: Bencher, count: usize) {
    let lines = log(1, count);
    bencher
        .counter(ItemsCount::new(count))
        .bench(|| learn(&lines, &GeneralizationOptions::default()));
}

fn time_mining(bencher: Bencher, lines: &[String], threads: NonZeroUsize) {
    let blocks = blocks(lines);
    bencher.counter(ItemsCount::new(lines.len())).bench(|| mine(&blocks, threads));
}

fn mine(blocks: &[String], threads: NonZeroUsize) -> Mined {
    let mut miner = Miner::new();
    blocks.iter().for_each(|block| miner.add_block(block.as_bytes()));
    miner.finish_on(threads)
}

fn blocks(lines: &[String]) -> Vec<String> {
    lines.chunks(2000).map(|lines| lines.join("\n")).collect()
}

/// Lines with a header, from templates of five to ten parts, of which a quarter are values.
fn log(templates: usize, lines: usize) -> Vec<String> {
    let rng = &mut Pcg64Dxsm::seed_from_u64(1);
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
