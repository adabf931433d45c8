//! Tells FASTA and FASTQ from plain lines.

use std::path::Path;

use regpat_core::{LineKind, lines};

use crate::decode::Archive;

/// The lines within which a first record must start. Comments may come before it.
const MAX_LINES: usize = 100;
/// A FASTA file is judged by this many headers or this many symbols, whichever come first.
const HEADERS: usize = 4;
const SYMBOLS: usize = 100;
/// A run of this many symbols in one case is no word.
const LONGER_THAN_WORDS: usize = 20;
/// GenBank and UniProt write symbols in groups of this many.
const GROUP: usize = 10;

/// What an input holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Kind {
    /// Each line is a record.
    #[default]
    Lines,
    /// Sequences, each under a `>` header.
    Fasta,
    /// Sequences, each under an `@` header, with quality scores.
    Fastq,
}

/// What the first lines of a text say of its kind.
pub(crate) enum Guess {
    Sure(Kind),
    /// They have FASTA's layout, with what may be words for sequences.
    Ambiguous,
}

impl Kind {
    /// Whether the records are sequences.
    pub fn is_sequences(self) -> bool {
        self != Self::Lines
    }

    /// The kind of sequences that the extension names, before any archive's.
    pub(crate) fn named(path: &Path) -> Option<Self> {
        let path = if Archive::named(path).is_some() { &path.with_extension("") } else { path };
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "fasta" | "fa" | "fas" | "fna" | "faa" | "ffn" | "frn" => Some(Self::Fasta),
            "fastq" | "fq" => Some(Self::Fastq),
            _ => None,
        }
    }

    /// `None` if it takes more lines than `start` has, and there may be more. So the guess does
    /// not depend on how a pipe delivers the text, and most texts need one line.
    pub(crate) fn guess(start: &[u8], is_all: bool) -> Option<Guess> {
        let plain = || Some(Guess::Sure(Self::Lines));
        let mut lines = lines(start).map(<[u8]>::trim_ascii).enumerate();
        let first = lines.find(|&(at, line)| at == MAX_LINES || !matches!(line, [] | [b';', ..]));
        let rest = lines.map(|(_, line)| line).filter(|line| !line.is_empty());
        match first {
            Some((_, [b'>', ..])) => guess_fasta(rest, is_all),
            Some((_, [b'@', ..])) => guess_fastq(rest).or_else(|| plain().filter(|_| is_all)),
            Some(_) => plain(),
            None => plain().filter(|_| is_all),
        }
    }
}

/// Symbols and a `+` line must follow the header.
fn guess_fastq<'t>(lines: impl Iterator<Item = &'t [u8]>) -> Option<Guess> {
    let (symbol_lines, next) = lines.enumerate().find(|(_, line)| !is_symbols(line))?;
    let is_fastq = next == b"+" || symbol_lines > 0 && next.starts_with(b"+");
    Some(Guess::Sure(if is_fastq { Kind::Fastq } else { Kind::Lines }))
}

/// Quoted mail and a shell's prompts start with `>` too, so the lines between must be sequences.
fn guess_fasta<'t>(lines: impl Iterator<Item = &'t [u8]>, is_all: bool) -> Option<Guess> {
    let (mut headers, mut symbols, mut longest) = (1, Vec::new(), 0);
    for line in lines {
        match line[0] {
            b'>' => headers += 1,
            b';' => {}
            _ if is_symbols(line) => {
                longest = longest.max(line.len());
                symbols
                    .extend(line.iter().filter(|byte| !byte.is_ascii_whitespace()).take(SYMBOLS));
            }
            _ => return Some(Guess::Sure(Kind::Lines)),
        }
        if headers > HEADERS || symbols.len() >= SYMBOLS {
            return Some(judge(&symbols, longest));
        }
    }
    is_all.then(|| judge(&symbols, longest))
}

fn judge(symbols: &[u8], longest_line: usize) -> Guess {
    let count = |test: fn(&u8) -> bool| symbols.iter().copied().filter(test).count();
    let has_one_case = count(u8::is_ascii_uppercase) == 0 || count(u8::is_ascii_lowercase) == 0;
    if symbols.is_empty() {
        Guess::Sure(Kind::Lines)
    } else if LineKind::is_nucleic(symbols) || has_one_case && longest_line >= LONGER_THAN_WORDS {
        Guess::Sure(Kind::Fasta)
    } else {
        Guess::Ambiguous
    }
}

/// Whether `line` could be part of a sequence, with its gaps and stops.
fn is_symbols(line: &[u8]) -> bool {
    let is_symbol = |byte: &u8| byte.is_ascii_alphanumeric() || b"-.*".contains(byte);
    let groups = || line.rsplit(u8::is_ascii_whitespace);
    groups().flatten().all(is_symbol) && groups().skip(1).all(|group| group.len() == GROUP)
}
