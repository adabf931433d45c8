//! Makes numbers of a column's texts, where that loses nothing.

use regpat_templates::is_null;

use super::cells::{Cells, Texts};

/// From here on, a real no longer holds every integer.
const MAX_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// Integers if all `texts` are such or missing, or else reals if they are, or else the texts.
pub(super) fn typed(texts: Texts) -> Cells {
    let real = |text: &str| {
        let is_integer = !text.contains(['.', 'e', 'E']);
        text.parse().ok().filter(|x: &f64| x.is_finite() && (x.abs() < MAX_EXACT || !is_integer))
    };
    (parsed(&texts, |text| text.parse().ok()).map(Cells::Integers))
        .or_else(|| parsed(&texts, real).map(Cells::Reals))
        .unwrap_or(Cells::Texts(texts))
}

/// None unless there is a number, and all others are missing or numbers too.
fn parsed<T>(texts: &Texts, parse: impl Fn(&str) -> Option<T>) -> Option<Vec<Option<T>>> {
    let number = |text: Option<&[u8]>| match text.map(<[u8]>::trim_ascii) {
        None => Some(None),
        Some(text) if is_null(text) => Some(None),
        // The zeros of `007` may matter, so it is a code.
        Some([b'0', b'0'..=b'9', ..] | [b'+' | b'-', b'0', b'0'..=b'9', ..]) => None,
        Some(text) => parse(str::from_utf8(text).ok()?).map(Some),
    };
    let numbers: Vec<_> = texts.iter().map(number).collect::<Option<_>>()?;
    numbers.iter().any(Option::is_some).then_some(numbers)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(all: &[&str]) -> Texts {
        all.iter().map(|text| Some(text.as_bytes())).chain([None]).collect()
    }

    #[test]
    fn a_column_has_the_narrowest_type_that_loses_nothing() {
        let integers = Cells::Integers(vec![Some(0), None, Some(-12), None]);
        for null in ["-", "nil", "None"] {
            assert_eq!(typed(texts(&["0", null, " -12"])), integers);
        }
        assert_eq!(typed(texts(&["7", "0.5"])), Cells::Reals(vec![Some(7.0), Some(0.5), None]));
        for odd in ["007", "0x1F", "nan", "inf", "1e999", "12ms", "99999999999999999999"] {
            assert_eq!(typed(texts(&["1", odd])), Cells::Texts(texts(&["1", odd])));
        }
        assert_eq!(typed(texts(&["-"])), Cells::Texts(texts(&["-"])));
        let large = texts(&["0.5", "9007199254740993"]);
        assert_eq!(typed(large.clone()), Cells::Texts(large));
    }
}
