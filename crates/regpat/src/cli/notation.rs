//! Patterns and alphabets as they are typed.

use std::ffi::OsStr;

use anyhow::{Context, Result, bail, ensure};
use regpat_jobs::prose::quoted;

use crate::{Alphabet, Pattern};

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
