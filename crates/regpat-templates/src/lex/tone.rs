//! The words by which any program tells that something went wrong.

use crate::lex::bytes::lower_case;

/// How much a word sounds like a failure, from least to most.
///
/// ```
/// use regpat_templates::Tone;
///
/// assert_eq!(Tone::of(b"FAILED"), Tone::Failure);
/// assert!(Tone::of(b"missing") < Tone::of(b"denied"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Tone {
    /// Any other word.
    Calm,
    /// It often comes with a failure, but may also be a value: `missing`, `undefined`.
    Doubt,
    /// It says that something could not be done: `denied`, `timeout`.
    Refusal,
    /// It says that something failed: `error`, `crashed`.
    Failure,
}

impl Tone {
    /// The tone of `word`, in any letter case.
    pub fn of(word: &[u8]) -> Self {
        lower_case(word, &mut [0; 12]).map_or(Self::Calm, Self::of_lower_case)
    }

    #[inline]
    pub(super) fn of_lower_case(word: &[u8]) -> Self {
        match word {
            b"abort" | b"aborted" | b"aborting" | b"crash" | b"crashed" | b"err" | b"error"
            | b"errored" | b"errors" | b"exception" | b"fail" | b"failed" | b"failing"
            | b"failure" | b"failures" | b"fatal" | b"killed" | b"panic" | b"panicked"
            | b"segfault" | b"segmentation" | b"traceback" => Self::Failure,

            b"broken" | b"cannot" | b"corrupt" | b"corrupted" | b"critical" | b"denied"
            | b"fails" | b"forbidden" | b"invalid" | b"refused" | b"rejected" | b"severe"
            | b"timed" | b"timeout" | b"unable" | b"unauthorized" | b"unavailable"
            | b"unhealthy" | b"unreachable" => Self::Refusal,

            b"assertion" | b"can't" | b"canceled" | b"cancelled" | b"conflict" | b"couldn't"
            | b"deadlock" | b"exceeded" | b"exhausted" | b"illegal" | b"lost" | b"mismatch"
            | b"missing" | b"no" | b"not" | b"undefined" | b"unexpected" | b"unresolved"
            | b"wrong" => Self::Doubt,

            _ => Self::Calm,
        }
    }
}
