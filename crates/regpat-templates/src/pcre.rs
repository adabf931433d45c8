//! A template as a regular expression that captures its values.
//!
//! The expression makes the choices that labelling makes, and atomic groups keep it from
//! taking them back.

use std::fmt::Write;

use regpat_core::{SlotKind, Template};

use crate::set::takes_spaces;
use crate::value::grammar::{SPACED_FOLDERS, time_in_digits, time_in_words};

/// The expression for a time is long, and PCRE limits a pattern's size. So only this many times get it.
const MAX_TIMES: usize = 6;

/// A regular expression for PCRE and for Python from 3.11 on, with a named group for each slot.
///
/// On a line that has the template's constants byte for byte, the groups capture the values that
/// labelling gives. The names are the template's [`column_names`](Template::column_names). It never
/// takes more steps than the line's length times its own. The lines that name a record's exceptions
/// are optional, so that it also matches the first line alone.
///
/// The expression for the format of a list takes exactly the lines that fit it, and may backtrack.
///
/// ```
/// let template = regpat_templates::Template::new("job * of *".parse()?, []);
/// assert_eq!(regpat_templates::to_pcre(&template), "^job (?>(?P<any>.*?) of )(?>(?P<any_2>.*?)$)");
/// # Ok::<(), regpat_core::ParseError>(())
/// ```
pub fn to_pcre(template: &Template) -> String {
    let constants = template.pattern.constants();
    let mut regex = Regex { text: "^".into(), groups: 0, has_causes: false };
    let mut times = 0;
    regex.constant(&constants[0], constants.len() == 1);
    for (number, (slot, name)) in
        template.slots.iter().zip(template.column_names()).enumerate().take(constants.len() - 1)
    {
        let next = &constants[number + 1];
        if template.is_format() {
            let _ = write!(regex.text, "(?P<{name}>{})", slot.runs_to_pcre());
            regex.constant(next, number + 2 == constants.len());
            continue;
        } else if takes_spaces(slot.kind) {
            regex.close(0);
        }
        let outer = regex.groups;
        regex.groups += 1;
        let (before, after) = padding(slot.kind);
        // A time is ambiguous only before a constant that may occur inside it.
        let is_ambiguous = slot.kind == SlotKind::Time
            && !next.is_empty()
            && next.iter().all(|byte| b" :-.,/+".contains(byte));
        times += usize::from(is_ambiguous);
        let value = match is_ambiguous && times <= MAX_TIMES {
            true => format!(r"{}|{}|\S+ \d\d:[\d:.]+|\S+?", time_in_words(), time_in_digits()),
            false => value(slot.kind, next),
        };
        let _ = write!(regex.text, "(?>{before}(?P<{name}>{value}){after}");
        regex.constant(next, number + 2 == constants.len());
        if !takes_spaces(slot.kind) {
            regex.close(outer);
        }
    }
    regex.close(0);
    if regex.has_causes {
        regex.text.push_str(")?");
    }
    regex.text
}

struct Regex {
    text: String,
    /// How many atomic groups are open.
    groups: usize,
    has_causes: bool,
}

impl Regex {
    fn close(&mut self, left_open: usize) {
        self.text.push_str(&")".repeat(self.groups.saturating_sub(left_open)));
        self.groups = self.groups.min(left_open);
    }

    fn constant(&mut self, constant: &[u8], is_last: bool) {
        for chunk in constant.utf8_chunks() {
            for c in chunk.valid().chars() {
                match c {
                    '\n' => {
                        self.text.push_str("(?m:$)");
                        self.close(0);
                        let start =
                            if std::mem::replace(&mut self.has_causes, true) { "" } else { "(?:" };
                        let _ = write!(self.text, r"{start}(?:\n.*)*?\n\s*");
                    }
                    _ if c.is_ascii_control() => self.text += &format!(r"\x{:02X}", c as u8),
                    _ if r"\.[](){}*+?|^$".contains(c) => self.text.extend(['\\', c]),
                    _ => self.text.push(c),
                }
            }
            self.text.extend(chunk.invalid().iter().map(|byte| format!(r"\x{byte:02X}")));
        }
        if is_last {
            self.text.push_str(if self.has_causes { "(?m:$)" } else { "$" });
        }
    }
}

/// What stands before and after a slot's group.
fn padding(kind: SlotKind) -> (&'static str, &'static str) {
    match kind {
        SlotKind::Any | SlotKind::Symbols | SlotKind::Space => ("", ""),
        _ => (" *?", " *?"),
    }
}

/// The expression for the value of a slot that `next` follows.
fn value(kind: SlotKind, next: &[u8]) -> String {
    let holds_words = matches!(kind, SlotKind::Word | SlotKind::Null | SlotKind::Phrase);
    // A value does not end at a mark that joins its parts, if it can end elsewhere.
    let joint = match next {
        [b'-', ..] if holds_words => "(?!-[A-Za-z])",
        _ if holds_words => "",
        [b':', b'0'..=b'9', ..] | [b':'] => r"(?!:\d|:[\w-]+\.\w+\.)",
        [b'.' | b'-' | b'+' | b'/' | b'\\' | b'_' | b'@'] => r"(?![-+./\\_@]\w)",
        _ => "",
    };
    let is_quoted = matches!(next, [b'"' | b'\'', ..]);
    let value = match kind {
        SlotKind::Any | SlotKind::Symbols => ".*?",
        SlotKind::Space => r"\s*?",
        SlotKind::Number => r"\S+?",
        SlotKind::Address | SlotKind::Url if !is_quoted => r"\S*?",
        SlotKind::Path if !is_quoted => &format!(r"(?:[^\s,;]*[/\\]{SPACED_FOLDERS})*+\S*?"),
        SlotKind::Quantity => r"\S+?(?: [A-Za-zµ]+)??",
        SlotKind::Quoted => r#"(?:[^"\\\n]|\\.)*?"#,
        _ => r"(?:[^ ].*?)??",
    };
    if joint.is_empty() { value.into() } else { format!("{value}{joint}|{value}") }
}
