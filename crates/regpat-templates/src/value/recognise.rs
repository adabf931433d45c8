//! Finds the value at a place in a line: by the grammar, and by the few rules that need more than it.

use std::ops::Range;

use regpat_core::SlotKind;

use crate::automaton::Automaton;
use crate::lex::bytes::{is_in_word, run_end, run_start};
use crate::lex::script::word_start;
use crate::tuning::{
    MAX_DATE_LENGTH, MAX_LOOKAHEAD, MAX_SMALL_RUN, MIN_BASE64, MIN_HEX_BYTES, MIN_HEX_WORD,
};
use crate::vocabulary::{Meaning, Role, is_foreign_calendar, is_null};

/// Every kind of value, but for dates with words in them.
static VALUES: Automaton<SlotKind> = include!(concat!(env!("OUT_DIR"), "/values.rs"));
static DATES: Automaton<SlotKind> = include!(concat!(env!("OUT_DIR"), "/dates.rs"));

/// A value's kind and place. The kind `Word` says that the text there is no value.
pub(crate) type Found = (SlotKind, Range<usize>);

/// What starts at `start`. A date or a row of bytes may reach back from there as far as `floor`.
#[inline]
pub(crate) fn recognise(line: &[u8], floor: usize, start: usize) -> Option<Found> {
    if let Some(end) = request_target(line, start) {
        let kind = if line[start] == b'/' { SlotKind::Path } else { SlotKind::Url };
        return Some((kind, start..end));
    } else if let Some(end) = base64(line, start) {
        return Some((SlotKind::Id, start..end));
    }
    // The last of a row of dots is no decimal point.
    if line[start] == b'.' && line[..start].ends_with(b".") {
        return None;
    }
    let (kind, end) = VALUES.longest(line, start, MAX_LOOKAHEAD)?;
    // A day or a date in digits may have words around it: `May 9`, `Fri 2031-05-09 07:00`.
    let is_spaced_time =
        || kind == SlotKind::Time && start > floor && line[start..end].contains(&b' ');
    let may_have_words = end - start <= "2031-05-09".len() || is_spaced_time();
    let date = || {
        (may_have_words && line[start].is_ascii_digit()).then(|| worded_date(line, floor, start))?
    };
    let bytes = || (end - start == 2).then(|| hex_bytes(line, floor, start))?;
    Some(match kind {
        _ if let Some(date) = date() => (SlotKind::Time, date),
        _ if let Some(bytes) = bytes() => (SlotKind::Id, bytes),
        // klog's letter is the level, and no part of the time.
        SlotKind::Time if !line[start].is_ascii_digit() => (kind, start + 1..end),
        SlotKind::Number => (kind, start..number_end(line, start..end)),
        _ => (kind, start..end),
    })
}

/// The kind of a value that is known to be all of `text`, however it is built.
pub(crate) fn kind_of(text: &[u8]) -> SlotKind {
    let whole = (!text.is_empty()).then(|| recognise(text, 0, 0)).flatten();
    match whole.filter(|(_, place)| place.len() == text.len()) {
        Some((kind, _)) if kind != SlotKind::Word => kind,
        _ if is_null(text) => SlotKind::Null,
        _ if memchr::memchr(b' ', text).is_some() => match leading_time(text) == Some(text.len()) {
            true => SlotKind::Time,
            false => SlotKind::Quoted,
        },
        _ if text[0] == b'/' => SlotKind::Path,
        _ if text.iter().any(u8::is_ascii_digit) => SlotKind::Id,
        _ => spelled_kind(text).unwrap_or(SlotKind::Word),
    }
}

/// The length of the date or the time of day that `text` starts with, if it does.
///
/// ```
/// assert_eq!(regpat_templates::leading_time(b"May  9 14:05:00 host"), Some(15));
/// ```
pub fn leading_time(text: &[u8]) -> Option<usize> {
    let digit = text.iter().take(MAX_DATE_LENGTH).position(u8::is_ascii_digit)?;
    // klog puts one letter before it.
    let is_klog = digit == 1 && text[0].is_ascii_uppercase();
    let (kind, place) = recognise(text, 0, if is_klog { 0 } else { digit })?;
    (kind == SlotKind::Time && place.start <= usize::from(is_klog)).then_some(place.end)
}

/// The kind of a value that is one word without digits: `true`, `null`, `cafebabe`.
#[inline]
pub(crate) fn spelled_kind(word: &[u8]) -> Option<SlotKind> {
    match word.len() {
        ..=5 if word.first().is_some_and(|first| b"ntfNTF".contains(first)) => {
            let meaning = Meaning::of(word);
            let boolean = meaning.is(Role::Boolean).then_some(SlotKind::Word);
            meaning.is(Role::Null).then_some(SlotKind::Null).or(boolean)
        }
        MIN_HEX_WORD.. if word.iter().all(u8::is_ascii_hexdigit) => Some(SlotKind::Id),
        _ => None,
    }
}

/// The end of the target of an HTTP request, which may hold any mark.
#[inline]
fn request_target(line: &[u8], start: usize) -> Option<usize> {
    let [before @ .., b'A'..=b'Z', b' '] = &line[..start] else { return None };
    let method = &line[run_start(before, 0, before.len(), is_in_word)..start - 1];
    let is_target = line[start] == b'/' || line[start..].starts_with(b"http");
    let length =
        || memchr::memchr3(b' ', b'"', b'\t', &line[start..]).unwrap_or(line.len() - start);
    (is_target && Meaning::of(method).is(Role::Method)).then(|| start + length())
}

/// A number has commas between its thousands only where it does not stand among columns of CSV.
#[inline]
fn number_end(line: &[u8], place: Range<usize>) -> usize {
    let Some(comma) = line[place.clone()].iter().position(|&byte| byte == b',') else {
        return place.end;
    };
    let is_apart = matches!(line[..place.start], [.., b' ' | b'(' | b'$' | b'=' | 0x80..])
        && !matches!(line[place.end..], [b',', b'!'..=0xFF, ..]);
    if is_apart { place.end } else { place.start + comma }
}

/// The date with words whose first number is at `first`: `Fri May 9`, `Do 9. Okt 07:00`.
fn worded_date(line: &[u8], floor: usize, first: usize) -> Option<Range<usize>> {
    // A name in another language may mean other things, so it needs a time of day beside it.
    let has_clock = || {
        let near = &line[first..line.len().min(first + MAX_DATE_LENGTH)];
        near.windows(3).any(|part| matches!(part, [b'0'..=b'9', b':', b'0'..=b'9']))
    };
    let is_name = |word: &[u8]| match Meaning::of(word) {
        meaning if meaning.is(Role::Calendar) => true,
        meaning => meaning == Meaning::default() && has_clock() && is_foreign_calendar(word),
    };
    let name_before = |&at: &usize| {
        let before = line[floor..at].strip_suffix(b" ")?;
        let end = floor + unmarked(before.strip_suffix(b" ").unwrap_or(before)).len();
        let start = word_start(line, floor, end);
        (start < end && is_name(&line[start..end])).then_some(start)
    };
    let start = std::iter::successors(Some(first), name_before).take(3).last()?;
    let (_, end) = DATES.longest(line, start, MAX_LOOKAHEAD)?;
    let fields = line[first..end].split(|&byte| byte == b' ').map(unmarked);
    let mut words = (fields.take_while(|field| !field.contains(&b':')))
        .filter(|field| field.first().is_some_and(|first| !first.is_ascii_digit()));
    words.all(is_name).then_some(start..end)
}

/// A field of a date, without the dot and the comma that may end it.
fn unmarked(field: &[u8]) -> &[u8] {
    let field = field.strip_suffix(b",").unwrap_or(field);
    field.strip_suffix(b".").unwrap_or(field)
}

/// The end of the base64 at `start`: long, and with capitals and small letters well mixed.
#[inline]
fn base64(line: &[u8], start: usize) -> Option<usize> {
    let is_symbol = |byte: u8| byte.is_ascii_alphanumeric() | (byte == b'+') | (byte == b'/');
    let head: &[u8; MIN_BASE64] = line[start..].first_chunk()?;
    if !head.iter().fold(true, |all, &byte| all & is_symbol(byte))
        || !head.iter().fold(false, |any, byte| any | byte.is_ascii_uppercase())
    {
        return None;
    }
    let text = &line[start..run_end(line, start, is_symbol)];
    let padding = line[start + text.len()..].iter().take(2).take_while(|&&b| b == b'=').count();
    let end = start + text.len() + padding;
    let count = |test: fn(&u8) -> bool| text.iter().filter(|byte| test(byte)).count();
    let rarer_case = count(u8::is_ascii_uppercase).min(count(u8::is_ascii_lowercase));
    let has_word = || text.split(|b| !b.is_ascii_lowercase()).any(|run| run.len() > MAX_SMALL_RUN);
    let is_mixed = match padding {
        0 => 4 * rarer_case >= text.len() && !has_word(),
        _ => 8 * rarer_case >= text.len() && (end - start).is_multiple_of(4),
    };
    (is_mixed && line.get(end).is_none_or(|&next| !is_in_word(next))).then_some(end)
}

/// The bytes in hex, set apart by spaces, of which one is at `first`.
fn hex_bytes(line: &[u8], floor: usize, first: usize) -> Option<Range<usize>> {
    let is_apart = |byte: Option<&u8>| byte.is_none_or(|b| !is_in_word(*b) && !b"-./:".contains(b));
    let is_byte = |at: usize| {
        line.get(at..at + 2).is_some_and(|pair| pair.iter().all(u8::is_ascii_hexdigit))
            && is_apart(line.get(at + 2))
            && is_apart(line[..at].last())
    };
    let (mut start, mut end) = (Some(first).filter(|&first| is_byte(first))?, first + 2);
    while line.get(end) == Some(&b' ') && is_byte(end + 1) {
        end += 3;
    }
    while start >= floor + 3 && line[start - 1] == b' ' && is_byte(start - 3) {
        start -= 3;
    }
    let least = MIN_HEX_BYTES[usize::from(!line[start..end].iter().any(u8::is_ascii_alphabetic))];
    (end - start + 1 >= 3 * least).then_some(start..end)
}

#[cfg(test)]
mod tests {
    use regex_automata::nfa::thompson::{self, pikevm::PikeVM};
    use regex_automata::util::syntax;
    use regex_automata::{Anchored, Input, MatchKind};

    use super::*;
    use crate::value::grammar::rules;

    /// For each rule of the grammar, in order, a value that it decides.
    const SAMPLES: &str = "2031-05-09T07:00:01Z|I0509 07:00:01|-1e-9|1,200.5|1h2m|<nil>|abcd-beef|fade12|eth0|failed-1|\
        java.io.IOException|mx.example.org:25|ada@example.org|ab:cd:00:11:ef:aa|fe80::b|s3://mail/new|curl/8.5+x=y|\
        /srv/mail|src/mail/new|example.org/new|notes.txt:12|1:2.0-1~b|Pool.worker-1|org.bake.Oven$Door";

    #[test]
    fn the_table_agrees_with_trying_each_rule_and_no_rule_is_spare() {
        let compile = |(kind, rule): &(&'static str, String)| {
            let mut builder = PikeVM::builder();
            builder.configure(PikeVM::config().match_kind(MatchKind::All));
            builder.thompson(thompson::Config::new().utf8(false));
            builder.syntax(syntax::Config::new().unicode(false).utf8(false));
            (*kind, builder.build(rule).unwrap())
        };
        let rules: Vec<_> = rules().iter().map(compile).collect();
        let longest = |line: &[u8], start: usize, without: Option<usize>| {
            let input = Input::new(line).range(start..).anchored(Anchored::Yes);
            let others = rules.iter().enumerate().rev().filter(|(at, _)| Some(*at) != without);
            let matches = others.filter_map(|(_, (kind, rule))| {
                Some((kind.to_string(), rule.find(&mut rule.create_cache(), input.clone())?.end()))
            });
            matches.max_by_key(|&(_, end)| end)
        };
        let samples: Vec<_> = SAMPLES.split('|').map(str::as_bytes).collect();
        assert_eq!(samples.len(), rules.len());
        for (at, sample) in samples.iter().enumerate() {
            assert_ne!(longest(sample, 0, Some(at)), longest(sample, 0, None), "rule {at}");
        }
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..1500 {
            let [head, tail] = [(); 2].map(|()| *rng.choice(&samples).unwrap());
            let line =
                [&head[..rng.usize(1..=head.len())], &tail[rng.usize(..=tail.len())..]].concat();
            let start = rng.usize(..line.len().min(3));
            let found = VALUES
                .longest(&line, start, MAX_LOOKAHEAD)
                .map(|(kind, end)| (format!("{kind:?}"), end));
            assert_eq!(found, longest(&line, start, None), "{} from {start}", line.escape_ascii());
        }
    }
}
