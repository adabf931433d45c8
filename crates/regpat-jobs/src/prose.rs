//! Counts and users' text, as notes and reports write them.

use regpat_core::without_colour;
use regpat_templates::{Entry, Reading, SECRET_MASK, key_end, without_secrets};

/// About the most bytes that a report keeps of a line.
const KEPT_BYTES: usize = 500;
/// The most characters of a user's text that a note quotes.
const MAX_QUOTED: usize = 200;

/// A user's text in backquotes, cut short if it is long.
pub fn quoted(text: impl AsRef<[u8]>) -> String {
    format!("`{}`", shortened(text.as_ref(), MAX_QUOTED))
}

/// [`shortened`], but an empty value shows too.
pub fn shown_value(value: &[u8], most: usize) -> String {
    if value.is_empty() { "(empty)".into() } else { shortened(value, most) }
}

/// [`printable`], but cut short after `most` characters.
pub fn shortened(text: &[u8], most: usize) -> String {
    let mut shown = printable(&text[..text.len().min(4 * (most + 1))]);
    if let Some((cut, _)) = shown.char_indices().nth(most) {
        shown.replace_range(cut.., "…");
    }
    shown
}

/// `text` with control characters and invalid UTF-8 escaped, so that a terminal only shows it.
pub fn printable(text: &[u8]) -> String {
    escaped(text, |_, _| None)
}

/// As [`printable`], but `instead` may write a control character, given the text that follows it.
pub fn escaped(text: &[u8], instead: impl Fn(char, &str) -> Option<String>) -> String {
    let is_plain = text.iter().fold(true, |all, byte| all & (b' '..=b'~').contains(byte));
    if is_plain && let Ok(plain) = str::from_utf8(text) {
        return plain.into();
    }
    let mut shown = String::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        let mut rest = chunk.valid().chars();
        while let Some(c) = rest.next() {
            // Those that set the direction of writing would turn the text after them around.
            if c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}') {
                let escape = || c.to_string().as_bytes().escape_ascii().to_string();
                shown += &instead(c, rest.as_str()).unwrap_or_else(escape);
            } else {
                shown.push(c);
            }
        }
        shown.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    shown
}

/// As much of `line` as a report keeps, without colour codes. `…` shows a cut.
pub fn start_of(line: &[u8]) -> Vec<u8> {
    let plain = without_colour(&line[..line.len().min(4 * KEPT_BYTES)]);
    if plain.len() <= KEPT_BYTES {
        return plain.into();
    }
    let starts_a_letter = |&at: &usize| plain[at] & 0xC0 != 0x80;
    let end = (KEPT_BYTES - 3..=KEPT_BYTES).rfind(starts_a_letter).unwrap_or(KEPT_BYTES);
    [&plain[..end], "…".as_bytes()].concat()
}

/// Quotes a log's lines in their order, since a secret may go on from one to the next.
#[derive(Default)]
pub struct Quoter {
    /// The line before, without its envelope.
    above: Vec<u8>,
}

impl Quoter {
    /// The [start](start_of) of `line` as a terminal would show it, without its secrets.
    pub fn quote(&mut self, line: &Entry) -> Vec<u8> {
        let text = Reading::default().text(line).unwrap_or_default();
        let end = key_end(&self.above, line.inner());
        let masked = match end.and_then(|end| text.trim_ascii_end().strip_suffix(end)) {
            Some(header) => [&without_secrets(header), SECRET_MASK].concat().into(),
            None => without_secrets(&text),
        };
        line.inner().clone_into(&mut self.above);
        start_of(&masked)
    }
}

/// [`printable`], but with tabs as spaces and without the blanks at its end.
pub fn line_shown(line: &[u8]) -> String {
    escaped(line.trim_ascii_end(), |control, _| (control == '\t').then(|| "    ".into()))
}

/// `1 line`, `2,000 lines`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `2,000`.
pub fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [before @ .., last] if !before.is_empty() => format!("{} and {last}", before.join(", ")),
        _ => items.concat(),
    }
}

/// The first `most` of `items`, [`listed`], and the number of the others: `a, b and 7 more`.
pub fn some_of(mut items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let mut named: Vec<_> = items.by_ref().take(most).collect();
    named.extend((items.len() > 0).then(|| format!("{} more", items.len())));
    listed(&named)
}

/// `count` of `total`, as a percentage. Rounding never makes some records look like none, or like all.
pub fn share(count: u64, total: u64) -> String {
    match 100.0 * count as f64 / total.max(1) as f64 {
        ..0.1 if count > 0 => "<0.1%".into(),
        99.9.. if count < total => ">99.9%".into(),
        percent => format!("{percent:.1}%"),
    }
}
