//! The steps of mining reads, and matching with errors, on reads of 100 bases.

use divan::Bencher;
use divan::counter::ItemsCount;
use fastrand::Rng;
use regpat_sequences::{Census, Sample, TolerantMatcher, TolerantOptions};

const READS: usize = 20_000;
const ADAPTER: &str = "CTGAGTCCGATAGCATTCGATGCATCGGACTAA";

fn main() {
    divan::main();
}

/// Inserts of 20 to 140 bases and then the adapter, cut to 100, with one base in a hundred drawn anew.
fn reads() -> Vec<u8> {
    let mut rng = Rng::with_seed(1);
    let mut text = Vec::new();
    for _ in 0..READS {
        let insert = rng.usize(20..=140);
        text.extend((0..100_usize).map(|at| {
            let constant = at.checked_sub(insert).and_then(|at| ADAPTER.as_bytes().get(at));
            *constant.filter(|_| rng.f64() > 0.01).unwrap_or(&b"ACGT"[rng.usize(..4)])
        }));
        text.push(b'\n');
    }
    text
}

fn sample(text: &[u8]) -> Sample {
    let mut sample = Sample::default();
    sample.add_lines(text);
    sample
}

#[divan::bench]
fn sampling(bencher: Bencher) {
    let text = reads();
    bencher.counter(ItemsCount::new(READS)).bench(|| sample(&text));
}

#[divan::bench(sample_count = 10)]
fn fitting(bencher: Bencher) {
    let sample = sample(&reads());
    bencher.bench(|| sample.fit());
}

#[divan::bench(sample_count = 20)]
fn counting(bencher: Bencher) {
    let text = reads();
    let mut census = Census::new(sample(&text).fit());
    bencher.counter(ItemsCount::new(READS)).bench_local(|| census.add_lines(&text));
}

#[divan::bench(args = [1, 3], sample_count = 20)]
fn matching(bencher: Bencher, errors: u8) {
    let text = reads();
    let mut options = TolerantOptions::default();
    options.errors = errors;
    let mut matcher = TolerantMatcher::new(&regpat_core::Pattern::from_blocks([ADAPTER]), options);
    let found = || regpat_core::lines(&text).filter(|read| matcher.find(read).is_some()).count();
    bencher.counter(ItemsCount::new(READS)).bench_local(found);
}
