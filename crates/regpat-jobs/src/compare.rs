//! Compares two patterns that a user gave.

use std::fmt;

use regpat_core::{Alphabet, Comparison, Pattern};

use crate::prose::quoted;

/// At worst, comparing takes time and memory in the product of the patterns' lengths.
const MAX_TERMINALS: usize = 4000;

/// How the strings of pattern A stand to those of B: what `regpat compare` finds.
///
/// ```
/// use regpat_core::Alphabet;
/// use regpat_jobs::{Inclusion, Relation};
///
/// let relation = Relation::of(&"*01*".parse()?, &"*0*1*".parse()?, &Alphabet::of_size(3)?)?;
/// assert_eq!((relation.verdict, relation.only_b), (Inclusion::Narrower, Some(b"021".to_vec())));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relation {
    /// What A is, beside B.
    pub verdict: Inclusion,
    /// A shortest string that only A matches.
    pub only_a: Option<Vec<u8>>,
    /// A shortest string that only B matches.
    pub only_b: Option<Vec<u8>>,
}

/// Which of two patterns matches all that the other does. It prints as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inclusion {
    /// They match the same strings.
    Equal,
    /// B matches all that A does, and more.
    Narrower,
    /// A matches all that B does, and more.
    Wider,
    /// Each matches a string that the other does not.
    Incomparable,
}

impl fmt::Display for Inclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// Why a pattern cannot be compared.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CompareError {
    /// It has this symbol, which the alphabet lacks.
    #[error("{} has {}, which is not in the alphabet", quoted(.0.to_string()), quoted([*.1]))]
    Symbol(Pattern, u8),
    /// It is too long.
    #[error(
        "{} has {} terminals, and the limit for comparing is {MAX_TERMINALS}",
        quoted(.0.to_string()),
        .0.terminal_count()
    )]
    TooLong(Pattern),
}

impl Relation {
    /// As [`Pattern::compare`], after checking that it can be done.
    ///
    /// # Errors
    ///
    /// If a pattern has a symbol that is not in `alphabet`, or more than 4,000 terminals.
    pub fn of(a: &Pattern, b: &Pattern, alphabet: &Alphabet) -> Result<Self, CompareError> {
        for pattern in [a, b] {
            if let Some(symbol) = alphabet.missing_from(pattern) {
                return Err(CompareError::Symbol(pattern.clone(), symbol));
            } else if pattern.terminal_count() > MAX_TERMINALS {
                return Err(CompareError::TooLong(pattern.clone()));
            }
        }
        let (verdict, only_a, only_b) = match a.compare(b, alphabet) {
            Comparison::Equal => (Inclusion::Equal, None, None),
            Comparison::Narrower { only_other } => (Inclusion::Narrower, None, Some(only_other)),
            Comparison::Wider { only_self } => (Inclusion::Wider, Some(only_self), None),
            Comparison::Incomparable { only_self, only_other } => {
                (Inclusion::Incomparable, Some(only_self), Some(only_other))
            }
        };
        Ok(Self { verdict, only_a, only_b })
    }
}
