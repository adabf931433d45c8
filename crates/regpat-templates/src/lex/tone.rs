//! The words by which any program tells that something went wrong.

use crate::lex::bytes::lower_case;

/// The letters in the longest word that has a tone.
const LONGEST: usize = 12;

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
    /// The tone of `word`, in any letter case. The name of a bad state, such as `OOMKilled`, is a refusal.
    pub fn of(word: &[u8]) -> Self {
        if is_bad_state(word) { Self::Refusal } else { Self::of_plain(word) }
    }

    fn of_plain(word: &[u8]) -> Self {
        lower_case(word, &mut [0; LONGEST]).map_or(Self::Calm, Self::of_lower_case)
    }

    #[inline]
    pub(super) fn of_lower_case(word: &[u8]) -> Self {
        match word {
            b"abort" | b"aborted" | b"aborting" | b"crash" | b"crashed" | b"err" | b"error"
            | b"errored" | b"errors" | b"exception" | b"fail" | b"failed" | b"failing"
            | b"failure" | b"failures" | b"fatal" | b"killed" | b"panic" | b"panicked"
            | b"segfault" | b"segmentation" | b"traceback" => Self::Failure,

            b"broken" | b"cannot" | b"corrupt" | b"corrupted" | b"critical" | b"denied"
            | b"fails" | b"forbidden" | b"invalid" | b"nan" | b"refused" | b"rejected"
            | b"severe" | b"timed" | b"timedout" | b"timeout" | b"unable" | b"unauthorized"
            | b"unavailable" | b"unhealthy" | b"unreachable" => Self::Refusal,

            b"assertion" | b"can't" | b"canceled" | b"cancelled" | b"conflict" | b"couldn't"
            | b"deadlock" | b"exceeded" | b"exhausted" | b"illegal" | b"lost" | b"mismatch"
            | b"missing" | b"no" | b"not" | b"undefined" | b"unexpected" | b"unresolved"
            | b"wrong" => Self::Doubt,

            _ => Self::Calm,
        }
    }
}

/// Whether `name` has several parts, of which one tells of a failure that happened, or is in capitals:
/// `OOMKilled`, `login_failed`, `ERR_RESET`. Others, as in `onError`, say what a thing is for.
#[inline]
pub(super) fn is_bad_state(name: &[u8]) -> bool {
    let is_bad = |part: &[u8]| part.len() < name.len() && Tone::of_plain(part) >= Tone::Refusal;
    match name {
        [_, rest @ ..] if rest.iter().all(u8::is_ascii_lowercase) => false,
        _ if name.iter().any(u8::is_ascii_lowercase) => (2..=name.len()).any(|end| {
            name[..end].ends_with(b"ed")
                && !name.get(end).is_some_and(u8::is_ascii_lowercase)
                && is_bad(last_part(&name[..end]))
        }),
        _ if name.contains(&b'_') => {
            !name.ends_with(b"NO_ERROR") && name.split(|&byte| byte == b'_').any(is_bad)
        }
        // Error numbers run their words together, as in `ECONNREFUSED`, and so does `SERVFAIL`.
        [b'E', ..] | [.., b'F', b'A', b'I', b'L'] => {
            (name.len().saturating_sub(LONGEST)..name.len()).any(|start| is_bad(&name[start..]))
        }
        _ => false,
    }
}

/// The small letters that end `name`, with the capital before them.
fn last_part(name: &[u8]) -> &[u8] {
    let other = name.iter().rposition(|byte| !byte.is_ascii_lowercase());
    &name[other.map_or(0, |at| at + usize::from(!name[at].is_ascii_uppercase()))..]
}
