//! Walks a line, and lists its values.
//!
//! Most lines that are mined pass through here, so this works on bytes, and skips plain words unread.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use memchr::{memchr, memchr_iter};
use regpat_core::SlotKind;

use crate::lex::bytes::{CHUNK, DIGIT, LETTER, UNDER, all, chunk_end, find_clue, is, run_start};
use crate::lex::chunk::Chunk;
use crate::lex::json::{Form, Member, members};
use crate::lex::level::{Level, priority};
use crate::lex::lexicon::{Key, has_alarm, key, spelled_kind};
use crate::lex::pairs::{Role, key_before, pair_at};
use crate::lex::quoted::{between_escapes, closing_quote, is_field};
use crate::lex::value::Value;
use crate::lex::{address, id, number, path, time};
use crate::tuning::{MAX_JSON_DEPTH, MAX_TIME_LENGTH, MIN_BASE64};

/// Replaces `values` with those of `text`, in order. None of them reaches over an LF.
pub(crate) fn find_values(text: &[u8], values: &mut Vec<Value>) {
    values.clear();
    let text = &text[..text.len().min(Value::REACH)];
    let mut start = 0;
    for end in memchr_iter(b'\n', text).chain([text.len()]) {
        let from = match start {
            0 => priority(text).map_or(0, |(_, place)| place.end),
            _ => start + class_end(&text[start..end]),
        };
        Scanner { line: &text[..end], start, values, role: None, has_dashes: None }.scan(from, 0);
        start = end + 1;
    }
}

/// The kind of a value that is known to be all of `text`, however it is built.
pub(crate) fn kind_of(text: &[u8]) -> SlotKind {
    let is_word = text.len() < MIN_BASE64 && all(text, LETTER);
    let has_space = !is_word && memchr(b' ', text).is_some();
    let whole = || {
        let chunk = Chunk::new(text, 0, 0, chunk_end(text, 0))?;
        let is_url = chunk.after().starts_with(b"://");
        let value = recognise(&chunk).filter(|value| value.range() == (0..text.len()));
        value.map(|value| value.kind).or(is_url.then_some(SlotKind::Url).filter(|_| !has_space))
    };
    match (!is_word && (!has_space || text.len() <= MAX_TIME_LENGTH)).then(whole).flatten() {
        Some(kind) => kind,
        None if matches!(text, b"" | b"-" | b"[]" | b"{}" | b"<nil>" | b"(null)") => SlotKind::Null,
        None if !has_space && matches!(text, [b'/', ..]) => SlotKind::Path,
        None if !has_space && text.iter().any(u8::is_ascii_digit) => SlotKind::Id,
        None if has_alarm(text) => SlotKind::Text,
        None if has_space => SlotKind::Quoted,
        None => spelled_kind(text).unwrap_or(SlotKind::Word),
    }
}

/// The end of the exception's class that a later line of a record starts with, which is no value.
fn class_end(line: &[u8]) -> usize {
    let name = line.strip_prefix(b"Caused by: ").unwrap_or(line);
    let length =
        name.iter().take_while(|&&byte| is(byte, LETTER) || b".$\\".contains(&byte)).count();
    if matches!(name[length..], [] | [b':', b' ', ..]) {
        line.len() - name.len() + length
    } else {
        0
    }
}

/// The value in a chunk, by the first recogniser that knows it.
#[inline(always)]
fn recognise(chunk: &Chunk) -> Option<Value> {
    let value = if let Some(value) = id::base64(chunk).or_else(|| path::rooted(chunk)) {
        value
    } else if chunk.after().starts_with(b"://")
        && is(chunk.body[0], LETTER)
        && all(chunk.body, LETTER | DIGIT)
    {
        // The URL takes its scheme, such as `s3`.
        return None;
    } else if is(chunk.body[0], DIGIT) {
        if let Some(value) = time::recognise(chunk).or_else(|| id::hex_bytes(chunk)) {
            return Some(value);
        }
        number::recognise(chunk).unwrap_or_else(|| {
            let kind = if address::is_ipv4(chunk.body) { SlotKind::Address } else { SlotKind::Id };
            Value::new(number::signed_start(chunk)..chunk.end, kind)
        })
    } else if let Some(value) = time::after_level(chunk).or_else(|| id::hex_bytes(chunk)) {
        return Some(value);
    } else {
        path::relative(chunk).or_else(|| address::dotted(chunk)).or_else(|| id::code(chunk))?
    };
    Some(address::with_groups(chunk.line, chunk.floor, value))
}

struct Scanner<'a> {
    /// The text up to the end of the line, or of the message in it, that is being read.
    line: &'a [u8],
    start: usize,
    values: &'a mut Vec<Value>,
    /// What is known of the line as a whole, once it was needed.
    role: Option<Role>,
    has_dashes: Option<bool>,
}

impl Scanner<'_> {
    /// Reads from `at` to the end. `depth` counts the objects and messages around.
    fn scan(&mut self, mut at: usize, depth: usize) {
        let line = self.line;
        let mut floor = at;
        // The closing quote of the last quoted text.
        let mut quote = None;
        while let Some(clue) = find_clue(line, at) {
            let end = match line[clue] {
                b'=' => self.pair(floor, clue, depth),
                b'"' if quote.is_some_and(|quote| clue <= quote) => None,
                b'"' => self.quoted(floor, clue, &mut quote, depth),
                b'0'..=b'9' if let Some(time) = time::standard(line, clue) => {
                    self.values.push(time);
                    Some(self.dashes(time.end()))
                }
                _ => {
                    let (start, end) = (run_start(line, at, clue, CHUNK), chunk_end(line, clue));
                    let value = Chunk::new(line, floor, start, end)
                        .map_or_else(|| path::root(line, start), |chunk| recognise(&chunk));
                    at = end;
                    if let Some(value) = value {
                        self.values.push(value);
                        at = self.dashes(value.end());
                        floor = at;
                    }
                    continue;
                }
            };
            at = end.unwrap_or(clue + 1);
            floor = end.unwrap_or(floor);
        }
    }

    /// Reads the pair whose sign is at `sign`, and gives its end. None if it is left to the sentence.
    fn pair(&mut self, floor: usize, sign: usize, depth: usize) -> Option<usize> {
        let line = self.line;
        let name = key_before(line, sign)?;
        let stands_alone = name.start <= self.start || b" \t\"".contains(&line[name.start - 1]);
        let is_enclosed = matches!(line[sign + 1..], [b'"', ..] | [b'{', b'"', ..]);
        if !is_enclosed && !stands_alone {
            return None;
        }
        let role = *self.role.get_or_insert_with(|| Role::of(&line[self.start..]));
        let is_quote_closed = line[sign + 1..].starts_with(b"\"")
            && line[..name.start].ends_with(b"\"")
            && line[sign - 1] != b'"';
        if is_quote_closed {
            return None;
        }
        if !is_enclosed && role == Role::Incidental {
            return self.query(floor, name.start, sign);
        }
        let pair = pair_at(line, sign)?;
        let is_word = || all(&line[pair.value.clone()], LETTER | UNDER);
        if pair.form == Form::Bare && role == Role::Row && is_word() {
            return None;
        }
        self.member(&pair, key(&line[name]), depth);
        Some(pair.end(line))
    }

    /// Reads the query of a URL that stands alone, and gives its end: `a=1&b=2`, or a column after a path.
    fn query(&mut self, floor: usize, start: usize, sign: usize) -> Option<usize> {
        let line = self.line;
        let stop = sign + 1 + line[sign + 1..].iter().position(|byte| b" \t\"&=".contains(byte))?;
        let is_list = line[stop] == b'&' && line.get(stop + 1).is_some_and(u8::is_ascii_alphabetic);
        let follows_path = self
            .values
            .last()
            .is_some_and(|last| last.kind == SlotKind::Path && last.end() + 1 == start);
        if start < floor || !(is_list || follows_path && self.has_dashes()) {
            return None;
        }
        let end = stop + line[stop..].iter().take_while(|byte| !b" \t\"".contains(byte)).count();
        self.values.push(Value::new(start..end, SlotKind::Url));
        Some(end)
    }

    /// Reads the object or the field that the quote at `open` starts, and gives its end.
    fn quoted(
        &mut self,
        floor: usize,
        open: usize,
        quote: &mut Option<usize>,
        depth: usize,
    ) -> Option<usize> {
        let line = self.line;
        let before = line[floor..open].trim_ascii_end();
        if before.ends_with(b"{")
            && depth < MAX_JSON_DEPTH
            && let Some(end) = self.object(floor + before.len() - 1, depth)
        {
            return Some(end);
        }
        let inside = open + 1..closing_quote(line, open + 1);
        let follows_field = quote
            .replace(inside.end)
            .is_some_and(|last| line[open - 1] == b' ' && (open == last + 2 || open == floor + 1));
        is_field(line, &inside, follows_field).then(|| {
            self.push(inside.clone());
            inside.end + 1
        })
    }

    /// Reads the object whose brace is at `open`, and gives the end of its last member.
    fn object(&mut self, open: usize, depth: usize) -> Option<usize> {
        let line = self.line;
        let key_of = |member: &Member| key(&line[member.key.clone()]);
        let has_message = |open| {
            members(line, open)
                .any(|member| member.form == Form::Quoted && key_of(&member) == Key::Message)
        };
        let mut wants_message = depth == 0 && !has_message(open);
        // An object that follows a sentence holds only its details.
        let follows_sentence =
            line[self.start..open].trim_ascii_end().last().is_some_and(u8::is_ascii_alphabetic);
        let mut end = None;
        for member in members(line, open) {
            let (text, start) = (&line[member.value.clone()], member.value.start);
            let holds_level = || {
                key_of(&member) == Key::Message
                    && members(line, start).any(|inner| key_of(&inner) == Key::Level)
            };
            match member.form {
                Form::Nested
                    if wants_message && has_message(start) || depth == 0 && holds_level() =>
                {
                    wants_message &= !has_message(start);
                    self.object(start, depth + 1);
                }
                Form::Quoted if wants_message && !follows_sentence && is_sentence(text) => {
                    wants_message = false;
                    self.member(&member, Key::Message, depth);
                }
                _ => self.member(&member, key_of(&member), depth),
            }
            end = Some(member.end(line));
        }
        end
    }

    /// Reads the value of a key. A level stays, a message is read as a line, and all else is one value.
    fn member(&mut self, member: &Member, key: Key, depth: usize) {
        let value = member.value.clone();
        match (member.form, key) {
            (Form::Nested, _) if value.len() > 2 => {
                self.values.push(Value::new(value, SlotKind::Json))
            }
            (Form::Nested, _) => self.push(value),
            (_, Key::Level) if all(&self.line[value.clone()], LETTER | DIGIT) => {}
            (_, Key::MaybeLevel) if Level::spelled(&self.line[value.clone()]).is_some() => {}
            (_, Key::Message) if depth < MAX_JSON_DEPTH => {
                for Range { start, end } in between_escapes(self.line, value) {
                    let (line, values) = (&self.line[..end], &mut *self.values);
                    Scanner { line, start, values, role: None, has_dashes: None }
                        .scan(start, depth + 1);
                }
            }
            _ => self.push(value),
        }
    }

    /// Reads the dashes that stand for missing fields after the value at `end`, and gives their end.
    #[inline(always)]
    fn dashes(&mut self, mut end: usize) -> usize {
        while let [b' ', b'-', b' ', ref rest @ ..] = self.line[end..] {
            let is_value = |field: &[u8]| {
                matches!(field, [b'0'..=b'9' | b'"' | b'/', ..] | [b'[', b'0'..=b'9', ..])
            };
            let is_among_values =
                rest.starts_with(b"- ") || rest.split(|&byte| byte == b' ').take(2).any(is_value);
            // In an access log, the user's name stands between a dash and the time.
            let name = || {
                rest.iter()
                    .position(|&byte| byte == b' ')
                    .filter(|&end| matches!(rest[end..], [_, b'[', b'0'..=b'9', _, b'/', ..]))
            };
            if let Some(length) = is_among_values.then(name).flatten() {
                self.values.push(Value::new(end + 1..end + 2, SlotKind::Null));
                self.push(end + 3..end + 3 + length);
                return end + 3 + length;
            }
            if !is_among_values || !self.has_dashes() {
                break;
            }
            end += 2;
            self.values.push(Value::new(end - 1..end, SlotKind::Null));
        }
        end
    }

    /// Whether the line has several lone dashes, as one of columns does.
    fn has_dashes(&mut self) -> bool {
        static DASH: LazyLock<Finder> = LazyLock::new(|| Finder::new(b" - "));
        let line = &self.line[self.start..];
        let has_two = || DASH.find(line).is_some_and(|at| DASH.find(&line[at + 2..]).is_some());
        *self.has_dashes.get_or_insert_with(has_two)
    }

    fn push(&mut self, value: Range<usize>) {
        let kind = kind_of(&self.line[value.clone()]);
        self.values.push(Value::new(value, kind));
    }
}

/// Whether `text` starts as a message does, and not as a name or a user agent.
fn is_sentence(text: &[u8]) -> bool {
    let mut words = text.split(|&byte| byte == b' ');
    words.next().is_some_and(|first| !first.is_empty() && all(first, LETTER))
        && words.next().is_some_and(|second| second.first().is_some_and(u8::is_ascii_lowercase))
}
