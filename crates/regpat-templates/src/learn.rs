//! One template for lines of one kind.

use foldhash::{HashMap, HashSet};
use regpat_core::{NonExhaustive, Pattern, Tolerance};

use crate::lex::lexer::tokens;
use crate::lex::token::{Kind, Token};
use crate::lex::values::{has_extension, numbers, values};
use crate::merge::draft;
use regpat_core::is_blank;

/// The share of the lines that may be named as strays. One line always may.
const STRAY_SHARE: f64 = 0.05;
/// Among fewer different lines than this, none is named as a stray.
const MIN_LINES_FOR_STRAYS: usize = 4;

/// One template for `lines`, which come without their line ends. None if all are blank.
///
/// Blank lines are skipped.
///
/// ```
/// use regpat_templates::{LearnOptions, learn};
///
/// let lines = ["ann paid 12 EUR to shop 7", "bo li paid 340 EUR to shop 7"];
/// let learned = learn(&lines, &LearnOptions::default()).unwrap();
/// assert_eq!(learned.pattern.to_string(), "* paid * EUR to shop *");
/// assert_eq!(learned.widened, [b"7"]);
/// ```
pub fn learn(lines: &[impl AsRef<[u8]>], options: &LearnOptions) -> Option<Generalization> {
    let mut lines: Vec<_> =
        lines.iter().map(AsRef::as_ref).filter(|line| !is_blank(line)).collect();
    lines.sort_unstable();
    let distinct = lines.chunk_by(|a, b| a == b).count();

    let tolerated = options.tolerate.of(lines.len());
    let (pattern, widened) = template(&typical(&lines, tolerated), options.literal)?;
    let few = ((STRAY_SHARE * lines.len() as f64) as usize).max(1);
    let without_strays = (distinct >= MIN_LINES_FOR_STRAYS && few > tolerated)
        .then(|| typical(&lines, few))
        .filter(|rest| rest.len() < lines.len())
        .and_then(|rest| Some(template(&rest, options.literal)?.0))
        .filter(|rest| rest.terminal_count() > 2 * pattern.terminal_count() + 2);
    Some(Generalization { pattern, widened, without_strays })
}

/// How to [`learn`]. The default suits most lines.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LearnOptions {
    /// Keep constants that look like values, and do not widen them.
    pub literal: bool,
    /// The share of the lines that the template may miss.
    pub tolerate: Tolerance,
    /// Leave this to `..Default::default()`.
    pub _non_exhaustive: NonExhaustive,
}

/// What [`learn`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generalization {
    /// Matches every line that is not blank, but for those that [`LearnOptions::tolerate`] allows.
    pub pattern: Pattern,
    /// The constants that every line has, but that became variables since they look like values.
    pub widened: Vec<Vec<u8>>,
    /// The far narrower pattern that the lines give without a few of them, if there is one.
    pub without_strays: Option<Pattern>,
}

/// The template of `lines`, and the constants that were widened in it.
fn template(lines: &[&[u8]], literal: bool) -> Option<(Pattern, Vec<Vec<u8>>)> {
    let mut lines = lines.to_vec();
    lines.dedup();
    let is_one_value = are_single_values(&lines);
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
