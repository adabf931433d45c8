//! Gives the values of a slot one type, which no batch of lines can change.

use regpat_core::{Class, Run, Slot, SlotKind};
use regpat_templates::{Quantity, is_null};

use crate::time::Time;

/// From here on, a real no longer holds every integer.
const MAX_EXACT: u64 = 1 << f64::MANTISSA_DIGITS;
/// The last words of keys whose numbers are names: 3.10 is not 3.1, nor 02134 2134.
const NAMING_KEYS: [&str; 12] = [
    "version", "ver", "v", "release", "revision", "rev", "build", "id", "zip", "postcode", "phone",
    "mode",
];

/// What the values of a variable become in a [`Table`](crate::Table).
///
/// In all but text, a value that stands for a missing one, such as `-` or `null`, is an empty cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum ValueType {
    /// The bytes as they are.
    Text,
    /// A whole number of 64 bits.
    Integer,
    /// A real. Durations are in milliseconds, and sizes in bytes.
    Number,
    /// Microseconds since 1970, in UTC if it has a zone. A missing year or date is that of 1 January 2000.
    Time,
}

impl ValueType {
    /// The type that suits `slot`, which follows the constant `before`.
    pub fn of(slot: &Slot, before: &[u8]) -> Self {
        let is_digits = |run: &Run| matches!(run, Run::Symbols { class: Class::DIGITS, .. });
        match slot.kind {
            SlotKind::Number if ends_in_naming_key(before) => Self::Text,
            SlotKind::Number if slot.runs().iter().all(is_digits) => Self::Integer,
            SlotKind::Number | SlotKind::Quantity => Self::Number,
            SlotKind::Time => Self::Time,
            _ => Self::Text,
        }
    }
}

fn ends_in_naming_key(constant: &[u8]) -> bool {
    let key = constant.rsplit(|byte| !byte.is_ascii_alphabetic()).find(|word| !word.is_empty());
    let key = key.unwrap_or_default();
    let last_capital = key.iter().rposition(u8::is_ascii_uppercase).unwrap_or(0);
    let is_naming =
        |word: &[u8]| NAMING_KEYS.iter().any(|key| key.as_bytes().eq_ignore_ascii_case(word));
    is_naming(key) || is_naming(&key[last_capital..])
}

/// The cell for `value`. None if `parse` refuses it.
pub(super) fn cell<T>(value: &[u8], parse: fn(&str) -> Option<T>) -> Option<Option<T>> {
    let value = value.trim_ascii();
    let is_missing = || is_null(value) || value.eq_ignore_ascii_case(b"nan");
    let parsed = str::from_utf8(value).ok().and_then(parse);
    (parsed.is_some() || is_missing()).then_some(parsed)
}

pub(super) fn integer(text: &str) -> Option<i64> {
    match text.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// None for an integer that a real would round.
pub(super) fn real(text: &str) -> Option<f64> {
    let is_whole = text.starts_with("0x") || text.bytes().skip(1).all(|byte| byte.is_ascii_digit());
    if is_whole && !text.starts_with('.') {
        return integer(text).filter(|n| n.unsigned_abs() <= MAX_EXACT).map(|n| n as f64);
    }
    Quantity::of(text.as_bytes()).map(|quantity| quantity.number)
}

pub(super) fn time(text: &str) -> Option<i64> {
    Some(Time::of_text(text.as_bytes())?.timestamp().as_microsecond())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_exact_or_refused() {
        let number = |text: &str| cell(text.as_bytes(), real);
        let rows = [(" -12", -12.0), (".5", 0.5), ("0x1F", 31.0), ("1,200", 1200.0), ("2s", 2e3)];
        for (text, expected) in rows {
            assert_eq!(number(text), Some(Some(expected)), "{text}");
        }
        for missing in ["-", "", "None", "NaN"] {
            assert_eq!(number(missing), Some(None), "{missing}");
        }
        for odd in ["inf", "1e999", "many", "9007199254740993", "99999999999999999999"] {
            assert_eq!(number(odd), None, "{odd}");
        }
        assert_eq!(cell(b"0.4", integer), None);
    }

    #[test]
    fn a_time_is_never_guessed() {
        assert_eq!(time("1970-01-01T02:00:01.5+02:00"), Some(1_500_000));
        assert_eq!(time("Jan  2 00:00:00"), time("2000-01-02"));
        assert_eq!(time("13/05/2031"), time("2031-05-13"));
        assert_eq!((time("09/05/2031"), time("2031-13-01"), time("soon")), (None, None, None));
    }

    #[test]
    fn a_number_that_names_something_is_text() {
        let of = |before: &str| ValueType::of(&Slot::new(SlotKind::Number), before.as_bytes());
        for before in ["python version=", "\"appVersion\": ", " user_id=", "ID ", "ZIP: "] {
            assert_eq!(of(before), ValueType::Text, "{before}");
        }
        for before in ["", " pid=", "paid ", "server="] {
            assert_eq!(of(before), ValueType::Number, "{before}");
        }
    }
}
