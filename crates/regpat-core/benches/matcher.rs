//! The matcher's throughput beside that of the regex crate and wildmatch.
//!
//! Each engine tests every line of a corpus against some patterns, and all must count the same
//! matches. Patterns are cut from random lines, so some lines match.

use std::fmt;

use divan::Bencher;
use divan::counter::BytesCount;
use fastrand::Rng;
use regex::bytes::RegexBuilder;
use regpat_core::Pattern;
use wildmatch::WildMatch;

const CORPUS_BYTES: usize = 1 << 20;
const PATTERNS_A_CASE: usize = 12;

fn main() {
    divan::Divan::default().sample_count(5).sample_size(1).config_with_args().main();
}

#[derive(Clone, Copy)]
struct Case {
    kind: &'static str,
    length: usize,
    blocks: usize,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} a line, {} blocks", self.kind, self.length, self.blocks)
    }
}

fn cases() -> impl Iterator<Item = Case> {
    let lines = ["text", "DNA"].map(|kind| [30, 100, 1000, 100_000].map(|length| (kind, length)));
    let cases = |(kind, length)| [1, 2, 4].map(|blocks| Case { kind, length, blocks });
    lines.into_iter().flatten().flat_map(cases)
}

#[divan::bench(args = cases())]
fn regpat(bencher: Bencher, case: Case) {
    time(bencher, case, Pattern::matcher, |matcher, line| matcher.is_match(line.as_bytes()));
}

#[divan::bench(args = cases())]
fn regex(bencher: Bencher, case: Case) {
    // Without `^.*` and `.*$` the regex crate can stop early and search for literals: its best form.
    let prepare = |pattern: &Pattern| {
        let regex = String::from_utf8(pattern.to_regex()).unwrap();
        let mut builder = RegexBuilder::new(&regex.replace("^.*", "").replace(".*$", ""));
        builder.unicode(false).dot_matches_new_line(true).build().unwrap()
    };
    time(bencher, case, prepare, |regex, line| regex.is_match(line.as_bytes()));
}

#[divan::bench(args = cases())]
fn wildmatch(bencher: Bencher, case: Case) {
    time(bencher, case, |pattern| WildMatch::new(&pattern.to_string()), WildMatch::matches);
}

fn time<E>(
    bencher: Bencher,
    case: Case,
    prepare: impl Fn(&Pattern) -> E,
    is_match: impl Fn(&E, &str) -> bool,
) {
    let mut rng = Rng::with_seed(1);
    let words: Vec<String> = (0..5000).map(|_| word(&mut rng)).collect();
    let line = |_| match case.kind {
        "text" => sentence(&words, case.length, &mut rng),
        _ => letters(b"ACGT", case.length, &mut rng),
    };
    let lines: Vec<String> = (0..CORPUS_BYTES / case.length).map(line).collect();
    let patterns: Vec<_> =
        (0..PATTERNS_A_CASE).map(|_| pattern(&lines, case.blocks, &mut rng)).collect();
    let engines: Vec<E> = patterns.iter().map(prepare).collect();

    let count = |engine: &E| lines.iter().filter(|line| is_match(engine, line)).count();
    for (pattern, engine) in patterns.iter().zip(&engines) {
        let matcher = pattern.matcher();
        let ours = lines.iter().filter(|line| matcher.is_match(line.as_bytes())).count();
        assert_eq!(count(engine), ours, "the engines disagree on {pattern}");
    }
    let bytes = PATTERNS_A_CASE * lines.iter().map(String::len).sum::<usize>();
    bencher
        .counter(BytesCount::new(bytes))
        .bench_local(|| engines.iter().map(count).sum::<usize>());
}

/// Blocks of 2 to 12 symbols, one from each equal part of a random line.
fn pattern(lines: &[String], blocks: usize, rng: &mut Rng) -> Pattern {
    let line = lines[rng.usize(..lines.len())].as_bytes();
    Pattern::from_blocks(line.chunks_exact(line.len() / blocks).take(blocks).map(|part| {
        let length = rng.usize(2..=12).min(part.len());
        &part[rng.usize(..=part.len() - length)..][..length]
    }))
}

/// Words by Zipf's law, and numbers.
fn sentence(words: &[String], length: usize, rng: &mut Rng) -> String {
    let mut line = String::new();
    let length = rng.usize(length * 3 / 4..length * 5 / 4);
    while line.len() < length {
        match rng.u8(..6) {
            0 => line += &rng.u32(..100_000).to_string(),
            _ => line += &words[(words.len() as f64).powf(rng.f64()) as usize - 1],
        }
        line.push(' ');
    }
    line
}

/// Letters about as frequent as in English.
fn word(rng: &mut Rng) -> String {
    let english = b"eeeeeeeeeeeetttttttttaaaaaaaaoooooooiiiiiiinnnnnnnsssssshhhhhhrrrrrr\
                    ddddllllcccuuummwwffggyyppbvkxq";
    letters(english, rng.usize(2..10), rng)
}

fn letters(symbols: &[u8], length: usize, rng: &mut Rng) -> String {
    (0..length).map(|_| char::from(symbols[rng.usize(..symbols.len())])).collect()
}
