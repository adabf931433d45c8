//! Patterns and alphabets as they are typed and printed.

use std::ffi::OsStr;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use regpat::{Alphabet, Pattern};

use crate::terminal::quoted;

/// How patterns are printed.
#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum Format {
    /// `*01*10*`, which every command reads back
    #[default]
    Pattern,
    /// `x0 01 x1 10 x2`
    Paper,
    /// `<*>01<*>10<*>`, with nothing escaped
    Log,
    /// `^.*01.*10.*$`, for `LC_ALL=C grep -E`
    Regex,
}

impl Format {
    pub(crate) fn of(self, pattern: &Pattern) -> Vec<u8> {
        match self {
            Self::Pattern => pattern.to_string().into(),
            Self::Paper => pattern.to_paper().into(),
            Self::Log => pattern.to_log(),
            Self::Regex => pattern.to_regex(),
        }
    }
}

pub(crate) fn pattern(text: &OsStr) -> Result<Pattern> {
    let text = text.as_encoded_bytes();
    Pattern::parse(text).with_context(|| format!("malformed pattern {}", quoted(text)))
}

/// The symbols as they are listed, with the escapes of a pattern.
pub(crate) fn alphabet(text: &str) -> Result<Alphabet> {
    if let Some(wide) = text.chars().find(|c| !c.is_ascii()) {
        bail!(r"a symbol is one byte, and `{wide}` is {}; \xHH writes any byte", wide.len_utf8());
    }
    let symbols = text.parse::<Pattern>()?.constants().join(&b'*');
    ensure!(symbols.len() >= 2, "list two or more symbols, as in 012 or ACGT");
    Ok(Alphabet::new(symbols)?)
}
