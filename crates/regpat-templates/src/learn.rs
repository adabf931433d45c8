//! One template for lines of one kind.

use foldhash::{HashMap, HashSet};
use regpat_core::Pattern;

use crate::draft;
use crate::lexer::tokens;
use crate::lines::is_blank;
use crate::token::{Kind, Token};
use crate::values::{has_extension, numbers, values};

/// The share of the lines that may be named as strays. One line always may.
const STRAY_SHARE: f64 = 0.05;
/// Among fewer different lines than this, none is named as a stray.
const MIN_LINES_FOR_STRAYS: usize = 4;

/// One template for `lines`, which come without their line ends. None if all are blank.
///
/// Blank lines are skipped, and repeated lines count once.
///
/// ```
/// use regpat_templates::{LearnOptions, learn};
///
/// let lines = ["ann paid 12 EUR to shop 7", "bo li paid 340 EUR to shop 7"];
/// let learned = learn(&lines, &LearnOptions::default()).unwrap();
/// assert_eq!(learned.pattern.to_string(), "* paid * EUR to shop *");
/// assert_eq!(learned.widened, [b"7"]);
/// ```
pub fn learn(lines: &[impl AsRef<[u8]>], options: &LearnOptions) -> Option<Learned> {
    let lines: Vec<&[u8]> = lines.iter().map(AsRef::as_ref).collect();
    let mut distinct: Vec<_> = lines.iter().copied().filter(|line| !is_blank(line)).collect();
    distinct.sort_unstable();
    distinct.dedup();
    let share = |share: f64| (share * distinct.len() as f64 + 1e-9) as usize;
    let misses = |pattern: &Pattern| {
        let matcher = pattern.matcher();
        let misses = |&at: &usize| !is_blank(lines[at]) && !matcher.is_match(lines[at]);
        (0..lines.len()).filter(misses).collect::<Vec<_>>()
    };

    let tolerated = share(options.tolerate);
    let (pattern, widened) = template(&typical(&distinct, tolerated), options.literal)?;
    let few = share(STRAY_SHARE).max(1);
    let strays = (distinct.len() >= MIN_LINES_FOR_STRAYS && few > tolerated)
        .then(|| typical(&distinct, few))
        .filter(|rest| rest.len() < distinct.len())
        .and_then(|rest| template(&rest, options.literal))
        .filter(|(rest, _)| rest.terminal_count() > 2 * pattern.terminal_count() + 2)
        .map(|(pattern, _)| Strays { lines: misses(&pattern), pattern });
    let missed = if tolerated > 0 { misses(&pattern) } else { Vec::new() };
    Some(Learned { pattern, widened, missed, strays })
}

/// How to [`learn`]. The default suits most lines.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LearnOptions {
    /// Keep constants that look like values, and do not widen them.
    pub literal: bool,
    /// The share of the different lines, from 0 to 1, that the template may miss.
    pub tolerate: f64,
}

/// What [`learn`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Learned {
    /// Matches every line that is not blank or in `missed`.
    pub pattern: Pattern,
    /// The constants that every line has, but that became variables since they look like values.
    pub widened: Vec<Vec<u8>>,
    /// The lines, by index, that [`LearnOptions::tolerate`] let the pattern miss.
    pub missed: Vec<usize>,
    /// A few lines that make the pattern far more general than the rest would.
    pub strays: Option<Strays>,
}

/// A few lines unlike the rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strays {
    /// The lines, by index.
    pub lines: Vec<usize>,
    /// The template of the rest.
    pub pattern: Pattern,
}

/// The template of `lines`, and the constants that were widened in it.
fn template(lines: &[&[u8]], literal: bool) -> Option<(Pattern, Vec<Vec<u8>>)> {
    let is_one_value = are_single_values(lines);
    let mut shared = cut(lines.first()?, is_one_value);
    let mut covered = draft::covered(&shared);
    for line in lines {
        if !covered.is_match(line) {
            shared = draft::join(&shared, &cut(line, is_one_value));
            covered = draft::covered(&shared);
        }
    }
    let mut widened = Vec::new();
    if !literal && !is_one_value {
        let constant = shared.iter().filter(|token| token.is_variable() && !token.varies);
        widened.extend(constant.map(|token| token.text.to_vec()));
        shared = draft::widen(shared);
    }
    Some((draft::pattern(&shared), widened))
}

/// Whether most lines are one name, code or address each, so that the template lies inside it.
fn are_single_values(lines: &[&[u8]]) -> bool {
    2 * lines.iter().filter(|line| is_single_value(line.trim_ascii())).count() > lines.len()
}

fn is_single_value(line: &[u8]) -> bool {
    // From 0xE0 on, bytes start the letters of scripts whose sentences have no spaces either.
    let in_name = |byte: &u8| {
        byte.is_ascii_alphanumeric() || b"_-./\\@+~#:".contains(byte) || (0x80..0xE0).contains(byte)
    };
    let is_path = || line.starts_with(b"/") || !line.contains(&b' ');
    line.iter().all(in_name)
        || has_extension(line) && is_path()
        || values(line).next().is_some_and(|value| value.len() == line.len())
}

fn cut(line: &[u8], is_one_value: bool) -> Vec<Token<'_>> {
    if !is_one_value {
        return tokens(line, values(line));
    }
    // Inside a value, every mark parts two words.
    let mut parts = Vec::new();
    for part in line.chunk_by(|a, b| !a.is_ascii_punctuation() && !b.is_ascii_punctuation()) {
        match part {
            b"_" => parts.push(Token { kind: Kind::Mark, text: part, varies: false }),
            _ => parts.extend(tokens(part, numbers(part))),
        }
    }
    parts
}

/// `lines` without at most `most` of them: those that lack what all the others have.
fn typical<'l>(lines: &[&'l [u8]], most: usize) -> Vec<&'l [u8]> {
    let most = most.min(lines.len().saturating_sub(1) / 2);
    if most == 0 {
        return lines.to_vec();
    }
    let is_one_value = are_single_values(lines);
    let constants = |line: &'l [u8]| -> HashSet<&[u8]> {
        let tokens = cut(line, is_one_value).into_iter();
        tokens.filter(|token| !token.is_variable()).map(|token| token.text).collect()
    };
    let mut holders: HashMap<&[u8], usize> = HashMap::default();
    for constant in lines.iter().flat_map(|line| constants(line)) {
        *holders.entry(constant).or_default() += 1;
    }
    holders.retain(|_, holders| *holders < lines.len() && *holders + most >= lines.len());
    if holders.is_empty() {
        return lines.to_vec();
    }
    let lack = |line: &&'l [u8]| {
        holders.len() - constants(line).iter().filter(|text| holders.contains_key(*text)).count()
    };
    let lacks: Vec<_> = lines.iter().map(lack).collect();
    let allowed = *lacks.clone().select_nth_unstable(lines.len() - 1 - most).1;
    lines.iter().zip(lacks).filter(|&(_, lack)| lack <= allowed).map(|(line, _)| *line).collect()
}
