//! A config's mistakes: first as a place in its text, then as a message with a caret.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

/// How much of a long line is shown on each side of the caret.
const CONTEXT: usize = 100;
/// The share of a name that must be right for it to be taken for a typo: one letter in three may be
/// wrong, as in the Rust compiler's suggestions. A part of a longer name counts too.
const LIKELY_TYPO: f64 = 0.66;

/// A mistake in a config. It prints as the file, line and cause, then the line with a caret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigError {
    /// The config's path. If the mistake is in an override, it says so.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The character in the line, from 1.
    pub column: usize,
    /// What is wrong.
    pub cause: String,
    excerpt: String,
    marks: String,
}

impl ConfigError {
    pub(crate) fn new(file: &str, text: &str, span: Range<usize>, cause: &str) -> Self {
        let start = text.floor_char_boundary(span.start);
        let before = text[..start].rsplit('\n').next().unwrap_or_default();
        let after = text[start..].lines().next().unwrap_or_default();
        let column = before.chars().count() + 1;
        let hidden = (column - 1).saturating_sub(CONTEXT);
        let shown = before.chars().skip(hidden).chain(after.chars().take(CONTEXT));
        let marked = after.char_indices().take_while(|&(at, _)| at < span.len()).count();
        Self {
            file: file.to_owned(),
            line: text[..start].matches('\n').count() + 1,
            column,
            cause: printable(cause.chars()),
            excerpt: printable(shown),
            marks: " ".repeat(column - 1 - hidden) + &"^".repeat(marked.clamp(1, CONTEXT)),
        }
    }
}

fn printable(text: impl Iterator<Item = char>) -> String {
    text.map(|c| if c.is_control() { ' ' } else { c }).collect()
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, cause, excerpt, marks } = self;
        let gutter = " ".repeat(line.to_string().len());
        write!(f, "{file}:{line}:{column}: {cause}\n {line} | {excerpt}\n {gutter} | {marks}")
    }
}

impl std::error::Error for ConfigError {}

/// A mistake at some bytes of a [`Document`](super::Document).
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) span: Range<usize>,
    pub(crate) cause: String,
}

impl Fault {
    pub(crate) fn new(span: Range<usize>, cause: impl ToString) -> Self {
        Self { span, cause: cause.to_string() }
    }

    /// Words serde's message for a config's author, with the nearest right name.
    pub(crate) fn from_toml(error: &toml::de::Error, fallback: Range<usize>) -> Self {
        let message = error.message();
        let (subject, expected) = (message.rsplit_once("`, expected "))
            .or_else(|| message.rsplit_once("`, there are no "))
            .unwrap_or((message, ""));
        let known = expected.split('`').skip(1).step_by(2);
        let cause = if let Some(key) = subject.strip_prefix("unknown field `") {
            unknown("key", key, known)
        } else if let Some(value) = subject.strip_prefix("unknown variant `") {
            unknown("choice", value, known)
        } else if message == "duplicate key" {
            "this is given twice; a table can be repeated only as [[table]]".to_owned()
        } else {
            let (found, expected) = message.rsplit_once(", expected ").unwrap_or((message, ""));
            let expected = match expected {
                "" => String::new(),
                "usize" | "u64" => ", expected a whole number from 0 to 1.8e19".to_owned(),
                "u32" => format!(", expected a whole number from 0 to {}", u32::MAX),
                "a nonzero usize" | "a nonzero u64" => {
                    ", expected a whole number from 1 to 1.8e19".to_owned()
                }
                "a nonzero u32" => format!(", expected a whole number from 1 to {}", u32::MAX),
                "f64" => ", expected a number".to_owned(),
                _ if expected.starts_with("struct ") => ", expected a table".to_owned(),
                _ => format!(", expected {expected}"),
            };
            found.replacen("missing field", "missing key", 1) + &expected
        };
        Self::new(error.span().unwrap_or(fallback), cause)
    }
}

/// Says that `name` is none of `known`, and which of them it may be a typo for.
pub(crate) fn unknown<'k>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'k str>,
) -> String {
    let known: BTreeSet<&str> = known.into_iter().collect();
    let start: String = name.to_lowercase().chars().take(CONTEXT).collect();
    let likeness = |known: &str| match start.len().min(known.len()) {
        3.. if known.contains(&start) || start.contains(known) => {
            strsim::normalized_damerau_levenshtein(&start, known).max(LIKELY_TYPO)
        }
        _ => strsim::normalized_damerau_levenshtein(&start, known),
    };
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let all = known.iter().copied().collect::<Vec<_>>().join(", ");
    match nearest {
        Some(nearest) if likeness(nearest) >= LIKELY_TYPO => {
            format!("unknown {what} `{name}`; did you mean `{nearest}`? (known: {all})")
        }
        Some(_) => format!("unknown {what} `{name}` (known: {all})"),
        None => format!("unknown {what} `{name}`; there are none to set"),
    }
}
