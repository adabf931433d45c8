//! Cells of a CSV file, written so that a spreadsheet neither runs nor rewrites them.

use std::borrow::Cow;

/// The significant digits that a spreadsheet keeps of a number.
const KEPT_DIGITS: usize = 15;

/// `cell`, after a `'` if a spreadsheet would run it as a formula, or take an identifier for a
/// number and so lose it. Real numbers are left alone.
///
/// ```
/// let cell = |text: &'static str| regpat_page::disarmed(text.as_bytes().into());
/// assert_eq!(*cell("=1+1"), *b"'=1+1");
/// assert_eq!(*cell("080863e59482"), *b"'080863e59482");
/// assert_eq!(*cell("-2.5e3"), *b"-2.5e3");
/// ```
pub fn disarmed(cell: Cow<[u8]>) -> Cow<[u8]> {
    let is_altered = if is_number(&cell) { is_identifier(&cell) } else { is_formula(&cell) };
    if is_altered { quoted(&cell) } else { cell }
}

/// Like [`disarmed`], for a cell that is known to be text: it stays text even if it spells a number.
pub fn disarmed_text(cell: Cow<[u8]>) -> Cow<[u8]> {
    if is_number(&cell) || is_formula(&cell) { quoted(&cell) } else { cell }
}

fn quoted(cell: &[u8]) -> Cow<'static, [u8]> {
    [b"'", cell].concat().into()
}

fn is_formula(cell: &[u8]) -> bool {
    matches!(cell.first(), Some(b'\t' | b'\r'))
        || matches!(cell.trim_ascii_start().first(), Some(b'=' | b'+' | b'-' | b'@'))
}

fn is_number(cell: &[u8]) -> bool {
    // Rust also parses `inf` and `nan`, which a spreadsheet does not.
    matches!(cell.last(), Some(b'0'..=b'9' | b'.'))
        && str::from_utf8(cell).is_ok_and(|text| text.parse::<f64>().is_ok())
}

/// Whether a number is spelt as no program prints one, or has more digits than would be kept.
fn is_identifier(number: &[u8]) -> bool {
    let mut parts = number.splitn(2, |byte| byte.eq_ignore_ascii_case(&b'e'));
    let (digits, exponent) = (parts.next().unwrap_or_default(), parts.next());
    let is_plain = |part: &[u8]| part.iter().all(u8::is_ascii_digit);
    match exponent {
        _ if !is_plain(digits) => false,
        Some(exponent) => is_plain(exponent) && (digits.len() > 1 || exponent.len() > 2),
        None => {
            matches!(digits, [b'0', _, ..])
                || digits.iter().skip(KEPT_DIGITS).any(|&digit| digit != b'0')
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_and_formulas_become_text_and_numbers_stay() {
        let is_quoted = |disarm: fn(Cow<[u8]>) -> Cow<[u8]>, cell: &str| {
            *disarm(cell.as_bytes().into()) != *cell.as_bytes()
        };
        let identifiers = ["080863e59482", "1234567890e1", "1e0000000012", "007", "12E4"];
        let formulas = ["=A1", " @x", "-inf", "+1+1", "\t1", "1234567890123456789"];
        for cell in identifiers.into_iter().chain(formulas) {
            assert!(is_quoted(disarmed, cell) && is_quoted(disarmed_text, cell), "{cell}");
        }
        let long = ["0.3333333333333333", "5.80000000000e15", "15000000000000000000"];
        for cell in ["0", "-17", "0.5", "1e15", "1e-7", "123456789012"].into_iter().chain(long) {
            assert!(!is_quoted(disarmed, cell) && is_quoted(disarmed_text, cell), "{cell}");
        }
        for cell in ["", "8cd815bf28b3", "nan", "job 4", "10.0.0.1"] {
            assert!(!is_quoted(disarmed, cell) && !is_quoted(disarmed_text, cell), "{cell}");
        }
    }
}
