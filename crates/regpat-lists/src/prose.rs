//! Tells a value from a line of a log, a row of fields or a sentence.

use crate::census::IsCalendar;
use crate::tuning::{MAX_CELL, MAX_NAME_IDEOGRAPHS, MAX_NAME_WORDS, MAX_SPACED_BYTES};

/// Whether `line` is more than one value. Dates, phone numbers and names have spaces too, but no
/// words in small letters.
#[inline]
pub fn is_prose(line: &[u8], is_calendar: IsCalendar) -> bool {
    // Most values are told at once.
    let is_plain =
        |byte: &u8| byte.is_ascii_alphanumeric() | matches!(byte, b'-'..=b':' | b'@' | b'_');
    line.len() > MAX_CELL
        || !line.iter().fold(true, |all, byte| all & is_plain(byte))
            && (has_words(line.trim_ascii(), is_calendar) || has_fields(line.trim_ascii()))
}

fn has_fields(line: &[u8]) -> bool {
    let count = |marks: &[u8]| line.iter().filter(|byte| marks.contains(byte)).count();
    let is_url = || line.windows(3).any(|three| three == b"://") && !line.contains(&b' ');
    // Base64 ends in `=`.
    let has_key = line.contains(&b'=') && !line.ends_with(b"=");
    count(b"\"<[|\t\n") > 0
        || (has_key || count(b",;") > 1 && line.iter().any(u8::is_ascii_alphabetic)) && !is_url()
}

fn has_words(line: &[u8], is_calendar: IsCalendar) -> bool {
    let has_digits = line.iter().any(u8::is_ascii_digit);
    // In a script without spaces, the words of a date are one character each, and a name has a few.
    let is_ideograph = |byte: &u8| (0xE3..=0xED).contains(byte);
    let has_word = || line.windows(4).any(|four| is_ideograph(&four[0]) && is_ideograph(&four[3]));
    if has_digits && has_word() && !line.iter().any(u8::is_ascii_alphabetic)
        || line.iter().filter(|byte| is_ideograph(byte)).count() > MAX_NAME_IDEOGRAPHS
    {
        return true;
    } else if !line.contains(&b' ') {
        return false;
    } else if line.len() > MAX_SPACED_BYTES || matches!(line, [b'a'..=b'z', b'a'..=b'z', b' ', ..])
    {
        return true;
    }
    let line = String::from_utf8_lossy(line);
    // Shorter words are units, which never come first, or parts of a code.
    let is_word = |word: &&str| {
        word.chars().all(char::is_alphabetic)
            && word.chars().count() > if has_digits { 2 } else { 0 }
            && !(has_digits && is_calendar(word.as_bytes()))
    };
    let words = line.split(' ').map(|word| word.trim_matches(['.', ',', ':', '!', '?']));
    let words: Vec<_> = words.filter(is_word).collect();
    // Beside a time of day or a path, any word is a message.
    let most = match has_digits {
        _ if line.contains(':') || line.contains(" /") => 0,
        true => 1,
        false => MAX_NAME_WORDS,
    };
    words.len() > most || words.iter().any(|word| word.starts_with(char::is_lowercase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_may_have_spaces_but_no_message() {
        let is_prose = |line: &str| is_prose(line.as_bytes(), |word| word == b"May");
        let values = "+44 20 7946 0000|9 May 2031 07:00|Ada Mae Byron|12 kg|Room 7|$1,200,000.50|\
            https://a.org/b?c=1&d=2|QUJDRA==|2031年5月9日|Łódź|7-B (sold)";
        for value in values.split('|') {
            assert!(!is_prose(value), "{value}");
        }
        let prose = "job 4|Job 4 Started|07:00:01 Started|GET /a|port=80|7,ada,4|{\"a\":1}|\
            会员林芳进入了房间|at A.java:7|温度25度|[7]|сервер запущен|A B C D E";
        for line in prose.split('|').chain([&"7 ".repeat(40)[..], &"7".repeat(300)]) {
            assert!(is_prose(line), "{line}");
        }
    }
}
