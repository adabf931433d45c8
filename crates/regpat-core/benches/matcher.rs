//! The matcher's throughput beside that of the regex crate and wildmatch, as a Markdown table.
//!
//! Each engine tests every line of a corpus, and all must count the same matches. Patterns are cut
//! from random lines, so some lines match. Each time is the best of five.

use std::hint::black_box;
use std::time::Instant;

use fastrand::Rng;
use regex::bytes::RegexBuilder;
use regpat_core::Pattern;
use wildmatch::WildMatch;

const CORPUS_BYTES: usize = 1 << 20;
const PATTERNS_A_ROW: usize = 12;
const RUNS: usize = 5;

fn main() {
    let mut rng = Rng::with_seed(1);
    let words: Vec<String> = (0..5000).map(|_| word(&mut rng)).collect();
    println!("| Lines | Symbols a line | Blocks | regpat, MB/s | × regex | × wildmatch |");
    println!("|---|--:|--:|--:|--:|--:|");
    let (mut one, mut more) = (Vec::new(), Vec::new());
    for kind in ["text", "DNA"] {
        for length in [30, 100, 1000, 100_000] {
            let line = |_| match kind {
                "text" => sentence(&words, length, &mut rng),
                _ => letters(b"ACGT", length, &mut rng),
            };
            let lines: Vec<String> = (0..CORPUS_BYTES / length).map(line).collect();
            for blocks in [1, 2, 4] {
                let speeds = |_| speeds(&pattern(&lines, blocks, &mut rng), &lines);
                let row: Vec<_> = (0..PATTERNS_A_ROW).map(speeds).collect();
                print_row(&format!("{kind} | {length} | {blocks}"), &row);
                if blocks == 1 { &mut one } else { &mut more }.extend(row);
            }
        }
    }
    print_row("all | | 1", &one);
    print_row("all | | 2 and 4", &more);
}

/// Prints the geometric means.
fn print_row(label: &str, speeds: &[[f64; 3]]) {
    let [ours, regex, wildmatch] = [0, 1, 2].map(|engine| {
        (speeds.iter().map(|speeds| speeds[engine].ln()).sum::<f64>() / speeds.len() as f64).exp()
    });
    println!("| {label} | {ours:.0} | {:.1} | {:.1} |", ours / regex, ours / wildmatch);
}

/// Megabytes a second for regpat, regex and wildmatch.
fn speeds(pattern: &Pattern, lines: &[String]) -> [f64; 3] {
    let matcher = pattern.matcher();
    // Without `^.*` and `.*$` the regex crate can stop early and search for literals: its best form.
    let regex =
        String::from_utf8(pattern.to_regex()).unwrap().replace("^.*", "").replace(".*$", "");
    let regex =
        RegexBuilder::new(&regex).unicode(false).dot_matches_new_line(true).build().unwrap();
    let wildmatch = WildMatch::new(&pattern.to_string());
    let runs = [
        time(lines, |line| matcher.is_match(line.as_bytes())),
        time(lines, |line| regex.is_match(line.as_bytes())),
        time(lines, |line| wildmatch.matches(line)),
    ];
    assert!(runs.iter().all(|run| run.0 == runs[0].0), "the engines disagree on {pattern}");
    let megabytes = lines.iter().map(String::len).sum::<usize>() as f64 / 1e6;
    runs.map(|(_, seconds)| megabytes / seconds)
}

/// The number of matches, and the seconds of the best run.
fn time(lines: &[String], is_match: impl Fn(&str) -> bool) -> (usize, f64) {
    let run = |_| {
        let start = Instant::now();
        let count = black_box(lines).iter().filter(|line| is_match(line)).count();
        (black_box(count), start.elapsed().as_secs_f64())
    };
    (0..RUNS).map(run).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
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
