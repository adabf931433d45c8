//! Mines generated reads whose structure is known.

mod layouts;
mod nothing;
mod passes;
mod roles;
mod search;
mod writing;

use std::ops::RangeInclusive;

use fastrand::Rng;
use regpat_core::Template;
use regpat_sequences::{draw, mine, reverse_complement};

const DNA: &str = "ACGT";
const PROTEIN: &str = "ACDEFGHIKLMNPQRSTVWY";
const LEFT: &str = "CTGAGTCCGATAGCATTCGA";
const RIGHT: &str = "TGCATCGGACTAAGCTCAGT";
const THIRD: &str = "GACCTTAGCGTACGATGGAC";

/// Draws symbols.
struct Dice {
    rng: Rng,
    alphabet: &'static [u8],
}

/// So many reads over `alphabet`.
fn reads(
    alphabet: &'static str,
    count: usize,
    mut read: impl FnMut(&mut Dice) -> String,
) -> Vec<String> {
    let mut dice = Dice { rng: Rng::with_seed(7), alphabet: alphabet.as_bytes() };
    (0..count).map(|_| read(&mut dice)).collect()
}

/// Each template's drawing, and its share of the reads in percent.
fn drawings(reads: &[String]) -> Vec<(String, u64)> {
    let row = |template: &Template| {
        (draw(template, usize::MAX), 100 * template.count / reads.len() as u64)
    };
    mine(reads).iter().map(row).collect()
}

/// The patterns that hold a twentieth of the reads or more, sorted.
fn patterns(reads: &[String]) -> Vec<String> {
    let common =
        mine(reads).into_iter().filter(|template| 20 * template.count >= reads.len() as u64);
    let mut patterns: Vec<_> = common.map(|template| template.pattern.to_string()).collect();
    patterns.sort();
    patterns
}

/// So many random words of this length.
fn words(count: usize, length: usize) -> Vec<String> {
    let mut dice = Dice { rng: Rng::with_seed((count * length) as u64), alphabet: DNA.as_bytes() };
    (0..count).map(|_| dice.fixed(length)).collect()
}

fn other_strand(read: &str) -> String {
    String::from_utf8(reverse_complement(read.as_bytes())).unwrap()
}

impl Dice {
    fn symbol(&mut self) -> char {
        self.alphabet[self.rng.usize(..self.alphabet.len())].into()
    }

    fn any(&mut self, lengths: RangeInclusive<usize>) -> String {
        (0..self.rng.usize(lengths)).map(|_| self.symbol()).collect()
    }

    fn fixed(&mut self, length: usize) -> String {
        self.any(length..=length)
    }

    fn happens(&mut self, chance: f64) -> bool {
        self.rng.f64() < chance
    }

    fn one_of<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.rng.usize(..choices.len())]
    }

    /// One of `words`, the first ones far more often than the last.
    fn skewed(&mut self, words: &[String]) -> String {
        words[(self.rng.f64().powi(2) * words.len() as f64) as usize].clone()
    }

    /// A run of T, as a primer leaves it.
    fn poly_t(&mut self) -> String {
        "T".repeat(self.rng.usize(24..=32))
    }

    fn either_strand(&mut self, read: String) -> String {
        if self.rng.bool() { other_strand(&read) } else { read }
    }

    /// `read` with symbols replaced by others, and with insertions and deletions.
    fn misread(&mut self, read: &str, wrong: f64, slips: f64) -> String {
        let mut misread = String::new();
        for mut symbol in read.chars() {
            if self.happens(wrong) {
                symbol = std::iter::repeat_with(|| self.symbol())
                    .find(|&other| other != symbol)
                    .unwrap();
            }
            match (self.happens(slips), self.rng.bool()) {
                (false, _) => misread.push(symbol),
                (true, true) => misread.extend([symbol, self.symbol()]),
                (true, false) => {}
            }
        }
        misread
    }
}
