//! The prior on words: the few English ones that say whether they, or the next, are a value.

/// What a word is known to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    /// A value that is spelled out: `true`, `null`.
    Literal,
    /// Part of a date, when next to a number: `Mon`, `July`, `UTC`.
    Calendar,
    /// Part of a quantity, when after a number: `ms`, `bytes`.
    Unit,
    /// Often followed by a name: `user`, `host`.
    Naming,
    /// Grammar, or what happened: `not`, `stop`, `paused`. Seldom a value.
    Telling,
    /// Any other word.
    Unknown,
}

/// Looks `word` up, in any letter case.
pub(crate) fn sense(word: &[u8]) -> Sense {
    let mut lower = [0; 24];
    let Some(lower) = lower.get_mut(..word.len()) else { return Sense::Unknown };
    lower.copy_from_slice(word);
    lower.make_ascii_lowercase();
    match str::from_utf8(lower).unwrap_or_default() {
        "true" | "false" | "null" | "nil" => Sense::Literal,

        "mon" | "tue" | "wed" | "thu" | "fri" | "sat" | "sun" | "monday" | "tuesday"
        | "wednesday" | "thursday" | "friday" | "saturday" | "sunday" | "jan" | "feb" | "mar"
        | "apr" | "may" | "jun" | "jul" | "aug" | "sep" | "oct" | "nov" | "dec" | "january"
        | "february" | "march" | "april" | "june" | "july" | "august" | "september" | "october"
        | "november" | "december" | "am" | "pm" | "utc" | "gmt" | "cet" | "cest" | "est"
        | "edt" | "cst" | "cdt" | "mst" | "mdt" | "pst" | "pdt"
            if word[0].is_ascii_uppercase() =>
        {
            Sense::Calendar
        }

        "b" | "kb" | "mb" | "gb" | "tb" | "kib" | "mib" | "gib" | "tib" | "byte" | "bytes"
        | "ns" | "us" | "µs" | "ms" | "s" | "sec" | "secs" | "second" | "seconds" | "min"
        | "mins" | "minute" | "minutes" | "h" | "hour" | "hours" | "day" | "days" => Sense::Unit,

        "user" | "username" | "account" | "group" | "host" | "hostname" | "domain" | "name"
        | "named" | "id" => Sense::Naming,

        "a" | "an" | "the" | "is" | "are" | "was" | "has" | "not" | "no" | "yes" | "and" | "or"
        | "to" | "of" | "for" | "from" | "with" | "by" | "at" | "in" | "out" | "on" | "off"
        | "up" | "down" | "can" | "cannot" | "ok" | "done" | "error" | "fail" | "failure"
        | "success" | "successful" | "complete" | "timeout" | "start" | "stop" | "begin"
        | "end" | "open" | "close" | "enter" | "exit" | "add" | "remove" | "create" | "delete"
        | "update" | "get" | "set" | "put" | "post" | "read" | "write" | "send" | "sent"
        | "enable" | "disable" | "lost" | "found" | "unknown" | "invalid" | "debug" | "info"
        | "warn" | "fatal" => Sense::Telling,
        word if word.len() > 5 && (word.ends_with("ed") || word.ends_with("ing")) => Sense::Telling,

        _ => Sense::Unknown,
    }
}
