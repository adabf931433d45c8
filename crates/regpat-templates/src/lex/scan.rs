//! Walks the text of a record, and lists its values.

use std::ops::Range;

use memchr::{memchr, memchr_iter};
use regpat_core::SlotKind;

use crate::level::Level;
use crate::lex::bytes::{find_clue, is_in_key, is_in_word, run_end, run_start};
use crate::lex::fields::{
    Field, Form, closing_quote, is_call, key_before, members, nested_end, pair_at,
};
use crate::record::envelope::Envelope;
use crate::shape::{Tag, Value};
use crate::tuning::{MAX_JSON_DEPTH, MAX_OPTION_ARGUMENTS, MIN_COMMAND, MIN_OPTIONS};
use crate::value::recognise::{kind_of, recognise};
use crate::value::secret::{next_key_line, password_option, secret_after};
use crate::vocabulary::{Meaning, Role};

/// Replaces `values` with those of `text`, in order. None of them reaches over an LF.
pub(crate) fn find_values(text: &[u8], values: &mut Vec<Value>) {
    values.clear();
    let mut start = 0;
    for end in memchr_iter(b'\n', text).chain([text.len()]) {
        let mut scanner = Scanner::new(&text[..end], start, values);
        match start {
            0 => scanner.envelopes(),
            _ => scanner.start += class_length(&text[start..end]),
        }
        scanner.scan_rest(0);
        start = end + 1;
    }
    // In a shape a NUL starts a tag, so each one in the text must be in a value.
    for nul in memchr_iter(0, text) {
        let at = values.partition_point(|value| value.end() <= nul);
        if values.get(at).is_none_or(|next| next.start() > nul) {
            values.insert(at, Value::new(nul..nul + 1, Tag::Value(SlotKind::Id)));
        }
    }
}

/// The length of the exception's class that a later line of a record starts with. It is no value.
pub(crate) fn class_length(line: &[u8]) -> usize {
    let start = if line.starts_with(b"Caused by: ") { "Caused by: ".len() } else { 0 };
    let end = run_end(line, start, |byte| byte.is_ascii_alphabetic() || b".$\\".contains(&byte));
    if matches!(line[end..], [] | [b':', b' ', ..] | [b'\n', ..]) { end } else { 0 }
}

/// The part that `key=value` pairs play in a line, which decides where their values end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pairs {
    /// They stand in a sentence, so only quotes and brackets say where a value ends.
    Incidental,
    /// The line is a row of them, so a value runs up to the next space.
    Row,
    /// They go with a message or a level, so even a plain word in them is a value.
    Details,
    /// The same, where the message stands in quotes before them.
    AfterMessage,
}

struct Scanner<'a> {
    /// The text up to the end of the line, or of the message in it, that is read from `start` on.
    line: &'a [u8],
    start: usize,
    values: &'a mut Vec<Value>,
    /// These two hold for all of the line, and are worked out when they are first needed.
    pairs: Option<Pairs>,
    has_dashes: Option<bool>,
    /// The closing quote of the last quoted text.
    quote: Option<usize>,
}

impl<'a> Scanner<'a> {
    fn new(line: &'a [u8], start: usize, values: &'a mut Vec<Value>) -> Self {
        Self { line, start, values, pairs: None, has_dashes: None, quote: None }
    }

    /// Reads what runtimes have put before the line, and moves the start to the line itself.
    fn envelopes(&mut self) {
        let line = self.line;
        while let Some(Envelope { priority, origin, end, .. }) = Envelope::at(line, self.start) {
            if let Some(digits) = priority {
                let number =
                    line[digits.clone()].iter().fold(0, |n, d| 10 * n + u16::from(d - b'0'));
                self.mark(digits.start, Tag::Level(Level::of_syslog(number)));
                self.start = digits.end;
            }
            if let Some(origin) = origin {
                self.start = self.scan(origin.start, 0);
                if self.start == origin.start {
                    self.start = self.value(origin, SlotKind::Word);
                }
            }
            (self.start, self.pairs) = (self.scan(end, 0), None);
            self.mark(self.start, Tag::Inside);
        }
    }

    /// Reads all values from the start on. A line of a key is one value, whatever it seems to hold.
    fn scan_rest(&mut self, depth: usize) {
        while let Some(key) = next_key_line(self.line, self.start) {
            self.start = self.scan(key.start, depth);
            if self.start < key.end {
                self.start = self.secret(self.start..key.end);
            }
        }
        self.scan(self.line.len(), depth);
    }

    /// Reads the values that start before `limit`, and gives the place after them and after `limit`.
    /// `depth` counts the objects and messages around.
    fn scan(&mut self, limit: usize, depth: usize) -> usize {
        let (line, mut at) = (self.line, self.start);
        let mut floor = at;
        while let Some(clue) = find_clue(line, at).filter(|&clue| clue < limit) {
            let end = match line[clue] {
                b'=' => self.pair(floor, clue, depth),
                b'"' => self.quoted(floor, clue),
                b'{' => self.object(clue, depth),
                b'`' => self.command(clue),
                b'-' if let Some(end) = self.dash(floor, clue) => Some(end),
                b':' if let Some(secret) = secret_after(line, clue) => Some(self.secret(secret)),
                _ => {
                    let is_joined = |byte| is_in_word(byte) || matches!(byte, b'+' | b'~' | b'@');
                    let start = run_start(line, at, clue, is_joined);
                    let start = run_end(&line[..clue], start, |byte| byte == b'@');
                    match recognise(line, floor, start) {
                        Some((SlotKind::Word, word)) => at = word.end,
                        // A key may have dots, as `grpc.code` does.
                        Some((SlotKind::Path | SlotKind::Address, key))
                            if line.get(key.end) == Some(&b'=')
                                && key_before(line, key.end) == Some(key.clone()) =>
                        {
                            at = key.end;
                        }
                        Some((kind, place)) => (at, floor) = (place.end, self.value(place, kind)),
                        None => at = run_end(line, start, is_in_word).max(start + 1),
                    }
                    continue;
                }
            };
            at = end.unwrap_or(clue + 1);
            floor = end.unwrap_or(floor);
        }
        at.max(limit)
    }

    /// Reads the pair whose sign is at `sign`, and gives its end. None if it is left to the sentence.
    fn pair(&mut self, floor: usize, sign: usize, depth: usize) -> Option<usize> {
        let line = self.line;
        let key = key_before(line, sign)?;
        let before = line[..key.start].last().filter(|_| key.start > self.start);
        // In `"key="`, the quote after the sign closes and does not open.
        if line[sign + 1..].starts_with(b"\"") && before == Some(&b'"') && line[sign - 1] != b'"' {
            return None;
        }
        let stands_alone = before.is_none_or(|byte| b" \t\"".contains(byte));
        let pairs = if stands_alone { self.pairs() } else { Pairs::Incidental };
        let is_enclosed = match line[sign + 1..] {
            [b'"', ..] | [b'{', b'"' | b'\'', ..] => true,
            _ => is_call(line, sign + 1..run_end(line, sign + 1, is_in_key)),
        };
        if pairs == Pairs::Incidental && !is_enclosed {
            let secret = secret_after(line, sign).map(|secret| self.secret(secret));
            return secret.or_else(|| self.query(floor, key.start, sign));
        }
        let pair = pair_at(line, sign)?;
        let is_word =
            line[pair.value.clone()].iter().all(|&b| b.is_ascii_alphabetic() || b == b'_');
        if pair.form == Form::Bare && pairs == Pairs::Row && is_word && !self.is_level(&pair) {
            return secret_after(line, sign).map(|secret| self.secret(secret));
        }
        // After klog's quoted message, `message=` is a detail like any other.
        let meaning = Some(Meaning::of_key(&line[key]))
            .filter(|key| pairs != Pairs::AfterMessage || !key.is(Role::MessageKey));
        self.field(&pair, meaning.unwrap_or_default(), depth);
        Some(pair.end(line))
    }

    /// The part that the pairs of this line play.
    fn pairs(&mut self) -> Pairs {
        let line = &self.line[self.start..];
        let role = |sign: usize| {
            let key = key_before(line, sign)?;
            let meaning = Meaning::of_key(&line[key.clone()]);
            let is_level =
                || line.get(sign + 1).is_some_and(|b| b.is_ascii_alphabetic() || *b == b'[');
            match line[..key.start] {
                [.., b'(' | b'[' | b'{' | b','] => None,
                _ if meaning.is(Role::LevelKey) && is_level() => Some(Pairs::Details),
                [.., b',' | b';', b' '] => None,
                [.., b'"', b' '] if memchr(b'=', &line[..key.start]).is_none() => {
                    Some(Pairs::AfterMessage)
                }
                [.., b'"', b' '] if !meaning.is(Role::MessageKey) => Some(Pairs::Details),
                _ if meaning.is(Role::MessageKey) => Some(Pairs::Details),
                [] => Some(Pairs::Row),
                _ => None,
            }
        };
        *self.pairs.get_or_insert_with(|| {
            let mut roles = memchr_iter(b'=', line).filter_map(role);
            let first = roles.next().unwrap_or(Pairs::Incidental);
            if first == Pairs::Row { roles.next().unwrap_or(first) } else { first }
        })
    }

    /// Reads a query string that stands without its URL, and gives its end: `a=1&b=2`, or a column of a
    /// server's log after the path.
    fn query(&mut self, floor: usize, start: usize, sign: usize) -> Option<usize> {
        let line = self.line;
        let stop = run_end(line, sign + 1, |byte| !b" \t\"&=".contains(&byte));
        let is_list = matches!(line[stop..], [b'&', next, ..] if next.is_ascii_alphabetic());
        let is_path =
            |last: &Value| last.tag == Tag::Value(SlotKind::Path) && last.end() + 1 == start;
        let mut is_column = || self.values.last().is_some_and(is_path) && self.has_dashes();
        (start >= floor && (is_list || is_column())).then(|| {
            self.value(start..run_end(line, stop, |byte| !b" \t\"".contains(&byte)), SlotKind::Url)
        })
    }

    /// Reads the quoted text at `open` if it is a column of its line, and no part of a sentence: a
    /// user agent, or text that follows other quoted text with no word between them.
    fn quoted(&mut self, floor: usize, open: usize) -> Option<usize> {
        let line = self.line;
        self.quote.is_none_or(|close| open > close).then_some(())?;
        let inside = open + 1..closing_quote(line, open + 1);
        let last = self.quote.replace(inside.end);
        let follows_column = last
            .is_some_and(|last| line[open - 1] == b' ' && (open == last + 2 || open == floor + 1));
        let is_agent = || {
            let name = run_end(line, inside.start, |byte| is_in_word(byte) || byte == b'-');
            line[inside.start].is_ascii_alphabetic()
                && matches!(line[name..], [b'/', b'0'..=b'9', ..])
        };
        let is_column = matches!(line[inside.end..], [_] | [_, ..=b'9' | b';' | b'>'.., ..])
            && (follows_column || line[inside.clone()] == *b"-" || is_agent());
        is_column.then(|| self.value(inside.clone(), kind_of(&line[inside])) + 1)
    }

    /// Reads the object whose brace is at `open`, and gives the end of its last member.
    fn object(&mut self, open: usize, depth: usize) -> Option<usize> {
        let line = self.line;
        let first = members(line, open).next()?;
        if line[first.key.start - 1] == b'\'' || depth >= MAX_JSON_DEPTH {
            return Some(self.value(open..nested_end(line, open), SlotKind::Json));
        }
        // An object that follows a sentence holds only its details.
        let follows_sentence =
            line[self.start..open].trim_ascii_end().last().is_some_and(u8::is_ascii_alphabetic);
        let wants = |role| depth == 0 && !has_key(line, open, role, 0);
        let mut wants_message = wants(Role::MessageKey);
        let mut wants_level = None;
        let mut end = None;
        for member in members(line, open) {
            let mut meaning = Meaning::of_key(&line[member.key.clone()]);
            let holds = |role| has_key(line, member.value.start, role, MAX_JSON_DEPTH - 1 - depth);
            let is_opened = member.form == Form::Nested
                && ((wants_message || depth > 0) && holds(Role::MessageKey)
                    || holds(Role::LevelKey)
                        && *wants_level.get_or_insert_with(|| depth > 0 || wants(Role::LevelKey)));
            if is_opened && self.object(member.value.start, depth + 1).is_some() {
                wants_message &= !holds(Role::MessageKey);
            } else {
                let is_prose =
                    member.form == Form::Quoted && is_sentence(&line[member.value.clone()]);
                let lacks_message = || !has_key(line, open, Role::MessageKey, MAX_JSON_DEPTH - 1);
                if wants_message && !follows_sentence && is_prose && lacks_message() {
                    (wants_message, meaning) = (false, Meaning::of(b"message"));
                }
                self.field(&member, meaning, depth);
            }
            end = Some(member.end(line));
        }
        end
    }

    /// Reads the value of a key. A level stays, a message is read as a line, and all else is one value.
    fn field(&mut self, field: &Field, key: Meaning, depth: usize) {
        let (line, value) = (self.line, field.value.clone());
        if key.is_any(&[Role::LevelKey, Role::ShortLevelKey]) && self.is_level(field) {
        } else if field.form == Form::Nested && value.len() > 2 {
            self.value(value, SlotKind::Json);
        } else if key.is(Role::MessageKey) && depth < MAX_JSON_DEPTH {
            for Range { start, end } in between_escapes(line, value) {
                Scanner::new(&line[..end], start, self.values).scan_rest(depth + 1);
            }
        } else {
            self.value(value.clone(), kind_of(&line[value]));
        }
    }

    /// Marks the level that `field` gives, as its value or as the last word in that: `[php:notice]`,
    /// `{"name": "INFO"}`. Says whether the value stays in the shape, unmasked.
    fn is_level(&mut self, field: &Field) -> bool {
        let (line, key) = (self.line, &self.line[field.key.clone()]);
        let meaning = Meaning::of_key(key);
        let name = members(line, field.value.start).find(|name| line[name.key.clone()] == *b"name");
        let value = name.as_ref().map_or(field.value.clone(), |name| name.value.clone());
        let end = run_start(line, value.start, value.end, |byte| byte == b']');
        let word = run_start(line, value.start, end, is_in_word)..end;
        let is_number = !value.is_empty() && line[value.clone()].iter().all(u8::is_ascii_digit);
        let level = match line[value.start..word.start] {
            [] | [b'['] | [b'[', .., b':'] if meaning.is(Role::LevelKey) => {
                Level::under(key, &line[word.clone()])
            }
            [] if meaning.is(Role::ShortLevelKey) => Level::spelled(&line[word.clone()]),
            _ => None,
        };
        if let Some(level) = level.filter(|_| is_number || !line[word.start].is_ascii_digit()) {
            self.mark(word.start, Tag::Level(level));
            return true;
        }
        // Whether a number is a level depends on its digits, so those must stay in any case.
        let has_scale = || Level::under(key, b"3").or(Level::under(key, b"30")).is_some();
        is_number && meaning.is(Role::LevelKey) && has_scale()
    }

    /// Reads what the dash at `at` starts, and gives its end: a missing column, a secret after its
    /// option, or a long run of options.
    fn dash(&mut self, floor: usize, at: usize) -> Option<usize> {
        let line = self.line;
        match line[at.checked_sub(1)?..] {
            [b'\t', _] | [b'\t', _, b'\t', ..] => Some(self.value(at..at + 1, SlotKind::Null)),
            [b' ', _, b' ', ..] if at == floor + 1 || at == self.start => self.column(at),
            [b' ', _, b'-' | b'A'..=b'Z' | b'a'..=b'z', ..] => self.options(at).or_else(|| {
                let space = run_end(line, at, |byte| is_in_word(byte) || byte == b'-');
                let after_long =
                    || line[space..].starts_with(b" ").then(|| secret_after(line, space))?;
                password_option(line, at).or_else(after_long).map(|secret| self.secret(secret))
            }),
            _ => None,
        }
    }

    /// Reads the dash at `at`, which follows a value, as a null if it stands for a missing column.
    fn column(&mut self, at: usize) -> Option<usize> {
        let rest = &self.line[at + 2..];
        let is_value = |field: &[u8]| {
            matches!(field, [b'0'..=b'9' | b'"' | b'/', ..] | [b'[', b'0'..=b'9', ..])
        };
        let mut fields = rest.splitn(3, |&byte| byte == b' ');
        let (next, second) = (fields.next()?, fields.next().unwrap_or_default());
        // In an access log, the user's name stands between a dash and the time.
        let is_user = matches!(second, [b'[', b'0'..=b'9', _, b'/', ..]);
        let mut is_among_values =
            || (next == b"-" || is_value(next) || is_value(second)) && self.has_dashes();
        (is_user || is_among_values()).then(|| {
            let end = self.value(at..at + 1, SlotKind::Null);
            if is_user { self.value(at + 2..at + 2 + next.len(), kind_of(next)) } else { end }
        })
    }

    /// Whether the line has several lone dashes, as one of columns does.
    fn has_dashes(&mut self) -> bool {
        let line = self.line;
        let is_lone = |&at: &usize| matches!(line[at.max(1) - 1..], [b' ', _, b' ', ..]);
        *self
            .has_dashes
            .get_or_insert_with(|| memchr_iter(b'-', line).filter(is_lone).nth(1).is_some())
    }

    /// Reads the options of a command that start at `start` as one value, if they are many.
    fn options(&mut self, start: usize) -> Option<usize> {
        let line = self.line;
        let (mut count, mut last, mut arguments) = (1, start, 0);
        for field in memchr_iter(b' ', &line[start..]).map(|space| start + space + 1) {
            match line[field..] {
                [b'-', b'!'..=0xFF, ..] => (count, last, arguments) = (count + 1, field, 0),
                [b' ', ..] => {}
                _ if arguments == MAX_OPTION_ARGUMENTS => break,
                _ => arguments += 1,
            }
        }
        let end = memchr(b' ', &line[last..]).map_or(line.len(), |length| last + length);
        (count >= MIN_OPTIONS).then(|| self.value(start..end, SlotKind::Values))
    }

    /// Reads the text between the backtick at `open` and the next as one value, if it is long.
    fn command(&mut self, open: usize) -> Option<usize> {
        let length =
            memchr(b'`', &self.line[open + 1..]).filter(|&length| length >= MIN_COMMAND)?;
        let opens = matches!(self.line[..open], [.., b' ']);
        opens.then(|| self.value(open + 1..open + 1 + length, SlotKind::Values) + 1)
    }

    fn secret(&mut self, place: Range<usize>) -> usize {
        let end = self.value(place, SlotKind::Word);
        // A quote that closes the secret opens nothing.
        end + usize::from(self.line[end..].starts_with(b"\""))
    }

    /// Adds a value, and gives its end.
    #[inline]
    fn value(&mut self, place: Range<usize>, kind: SlotKind) -> usize {
        self.values.push(Value::new(place.clone(), Tag::Value(kind)));
        place.end
    }

    /// Adds a tag for what starts at `at`. It goes before any white space there, which is part of a token.
    fn mark(&mut self, at: usize, tag: Tag) {
        let floor = self.values.last().map_or(0, |last| last.end());
        let at = run_start(self.line, floor, at, |byte| byte == b' ' || byte == b'\t');
        self.values.push(Value::new(at..at, tag));
    }
}

/// Whether the object at `open` has a key with this role, looking this many objects deeper.
fn has_key(line: &[u8], open: usize, role: Role, deeper: usize) -> bool {
    members(line, open).any(|member| match member.form {
        Form::Nested if deeper > 0 && has_key(line, member.value.start, role, deeper - 1) => true,
        Form::Nested | Form::Bare if role != Role::LevelKey => false,
        _ => Meaning::of_key(&line[member.key]).is(role),
    })
}

/// Whether `text` starts as a message does, and not as a name or a user agent.
fn is_sentence(text: &[u8]) -> bool {
    let first = run_end(text, 0, |byte| byte.is_ascii_alphabetic());
    first > 0 && matches!(text[first..], [b' ', b'a'..=b'z', ..])
}

/// The stretches of the quoted text at `inside` that lie between its escapes, such as `\"` and `\n`.
fn between_escapes(line: &[u8], inside: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let (line, mut start) = (&line[..inside.end], inside.start);
    std::iter::from_fn(move || {
        let (from, mut at) = (start, start);
        while let Some(escape) = memchr(b'\\', line.get(at..)?).map(|escape| at + escape) {
            at = escape + 2;
            if let Some(b'"' | b'n' | b'r' | b't' | b'u') | None = line.get(escape + 1) {
                start = at + if line.get(escape + 1) == Some(&b'u') { 4 } else { 0 };
                return Some(from..escape);
            }
        }
        start = line.len() + 1;
        Some(from..line.len())
    })
}
