//! The words in dates and times: days, months, zones and halves of the day.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::lex::bytes::{CHUNK, DIGIT, LETTER, run_end};
use crate::tuning::MAX_TIME_LENGTH;

/// The halves of the day that are more than a run of ASCII letters.
pub(crate) const HALVES: [&str; 8] =
    ["a.m.", "p.m.", "上午", "下午", "午前", "午後", "오전", "오후"];

/// Whether `word` names a day or a month in English, in full or in three letters.
pub(super) fn is_calendar(word: &[u8]) -> bool {
    const NAMES: [&str; 19] = [
        "Monday",
        "Tuesday",
        "Wednesday",
        "Thursday",
        "Friday",
        "Saturday",
        "Sunday",
        "January",
        "February",
        "March",
        "April",
        "May",
        "June",
        "July",
        "August",
        "September",
        "October",
        "November",
        "December",
    ];
    let is_named = |name: &&str| name.as_bytes() == word || name.as_bytes()[..3] == *word;
    matches!(word, [b'A'..=b'W', b'a'..=b'z', _, ..]) && NAMES.iter().any(is_named)
}

/// Whether `word` may stand in a date, in some language and any letter case. It may mean more.
pub(super) fn may_be_in_date(word: &[u8]) -> bool {
    macro_rules! names {
        ($($locale:ident)*) => {
            [$({
                use pure_rust_locales::$locale::LC_TIME::{ABDAY, ABMON, DAY, MON};
                [ABDAY, ABMON, DAY, MON]
            }),*]
        };
    }
    static NAMES: LazyLock<HashSet<String>> = LazyLock::new(|| {
        let lists = names!(
            cs_CZ da_DK de_AT de_DE en_US es_ES fi_FI fr_FR hu_HU it_IT ja_JP
            ko_KR nb_NO nl_NL pl_PL pt_BR ro_RO ru_RU sv_SE tr_TR uk_UA zh_CN
        );
        let names = lists.into_iter().flatten().flatten().chain(&HALVES);
        names.map(|name| name.trim_end_matches('.').to_lowercase()).collect()
    });
    is_calendar(word)
        || is_zone(word)
        || str::from_utf8(word).is_ok_and(|word| NAMES.contains(&word.to_lowercase()))
}

/// The end of what starts at `at`, if it belongs to the time of day before it: a zone, or a half of the day.
pub(super) fn zone_end(line: &[u8], at: usize) -> Option<usize> {
    let (rest, letters) = (&line[at..], run_end(line, at, LETTER));
    match line[letters..run_end(line, letters, CHUNK)] {
        [] | [b'.'] if is_zone(&line[at..letters]) => Some(letters),
        [b'+' | b'-', b'0'..=b'9', ..] if matches!(&line[at..letters], b"GMT" | b"UTC") => {
            let hours = run_end(line, letters + 1, DIGIT);
            let has_minutes = matches!(line[hours..], [b':', b'0'..=b'9', b'0'..=b'9', ..]);
            Some(if has_minutes { hours + 3 } else { hours })
        }
        _ if letters > at + 1 => None,
        // JavaScript spells the zone out: `(Central European Summer Time)`.
        _ if rest.starts_with(b"(") => {
            let name =
                &rest[1..rest.iter().take(MAX_TIME_LENGTH).position(|&byte| byte == b')')?];
            (is_zone(name) || name.ends_with(b" Time")).then_some(at + name.len() + 2)
        }
        _ => {
            HALVES.iter().find(|half| rest.starts_with(half.as_bytes())).map(|half| at + half.len())
        }
    }
}

/// Whether `word` is a zone, or a half of the day in plain letters.
fn is_zone(word: &[u8]) -> bool {
    matches!(
        word,
        b"UTC"
            | b"GMT"
            | b"MSK"
            | b"HKT"
            | b"SGT"
            | b"BRT"
            | b"AM"
            | b"PM"
            | b"am"
            | b"pm"
            | [b'A'..=b'Z', b'S' | b'D', b'T']
            | [b'C' | b'E' | b'W', b'E', b'T']
            | [b'C' | b'E' | b'W', b'E', b'S', b'T']
            | [b'A', b'C' | b'E' | b'K' | b'W', b'S' | b'D', b'T']
            | [b'N', b'Z', b'S' | b'D', b'T']
    )
}
