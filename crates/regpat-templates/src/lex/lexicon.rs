//! The prior on words: the few English ones that say whether they, or the next, are a value.

/// What a word is known to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    /// A value that is spelled out: `true`, `null`.
    Literal,
    /// Part of a date, when before a number: `Mon`, `July`.
    Calendar,
    /// Part of a time, when after a number: `PM`, `UTC`.
    Clock,
    /// Part of a quantity, when after a number: `ms`, `bytes`.
    Unit,
    /// A log level: `INFO`.
    Level,
    /// Often followed by a name: `user`, `host`.
    Naming,
    /// The key of the message itself: `msg`.
    Message,
    /// A preposition, and so followed by a thing and not by an event: `for`, `by`.
    Preposition,
    /// Other grammar, or what happened: `not`, `stop`, `paused`. Seldom a value.
    Telling,
    /// Any other word.
    Unknown,
}

impl Sense {
    /// Whether such a word is seldom a value.
    pub(crate) fn is_telling(self) -> bool {
        matches!(self, Self::Telling | Self::Preposition | Self::Level)
    }
}

/// Looks `word` up, in any letter case.
pub(crate) fn sense(word: &[u8]) -> Sense {
    let mut lower = [0; 24];
    let Some(lower) = lower.get_mut(..word.len()) else { return Sense::Unknown };
    lower.copy_from_slice(word);
    lower.make_ascii_lowercase();
    match str::from_utf8(lower).unwrap_or_default() {
        "true" | "false" | "null" | "nil" | "none" | "nan" => Sense::Literal,

        "trace" | "debug" | "info" | "notice" | "warn" | "warning" | "error" | "severe"
        | "critical" | "fatal" => Sense::Level,

        "mon" | "tue" | "wed" | "thu" | "fri" | "sat" | "sun" | "monday" | "tuesday"
        | "wednesday" | "thursday" | "friday" | "saturday" | "sunday" | "jan" | "feb" | "mar"
        | "apr" | "may" | "jun" | "jul" | "aug" | "sep" | "oct" | "nov" | "dec" | "january"
        | "february" | "march" | "april" | "june" | "july" | "august" | "september" | "october"
        | "november" | "december"
            if word[0].is_ascii_uppercase() =>
        {
            Sense::Calendar
        }

        "am" | "pm" | "utc" | "gmt" | "cet" | "cest" | "est" | "edt" | "cst" | "cdt" | "mst"
        | "mdt" | "pst" | "pdt" => Sense::Clock,

        "b" | "kb" | "mb" | "gb" | "tb" | "kib" | "mib" | "gib" | "tib" | "byte" | "bytes"
        | "ns" | "us" | "µs" | "ms" | "s" | "sec" | "secs" | "second" | "seconds" | "min"
        | "mins" | "minute" | "minutes" | "h" | "hour" | "hours" | "day" | "days" => Sense::Unit,

        "user" | "username" | "account" | "group" | "host" | "hostname" | "domain" | "name"
        | "named" | "id" => Sense::Naming,

        "msg" | "message" | "event" => Sense::Message,

        "to" | "for" | "from" | "by" | "with" | "at" | "as" | "via" | "of" => Sense::Preposition,

        "a" | "an" | "the" | "is" | "are" | "was" | "has" | "not" | "no" | "yes" | "and" | "or"
        | "in" | "out" | "on" | "off" | "up" | "down" | "can" | "cannot" | "ok" | "done"
        | "fail" | "failure" | "success" | "successful" | "complete" | "timeout" | "start"
        | "stop" | "begin" | "end" | "open" | "close" | "enter" | "exit" | "add" | "remove"
        | "create" | "delete" | "update" | "get" | "set" | "put" | "post" | "read" | "write"
        | "send" | "sent" | "enable" | "disable" | "login" | "logout" | "left" | "lost"
        | "found" | "unknown" | "invalid" => Sense::Telling,
        word if word.len() > 5 && (word.ends_with("ed") || word.ends_with("ing")) => Sense::Telling,

        _ => Sense::Unknown,
    }
}
