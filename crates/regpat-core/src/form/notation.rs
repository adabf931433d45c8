//! Forms as text: in a template file, and in regular expressions.

use std::fmt;
use std::str::FromStr;

use crate::format::escaped;
use crate::{Class, Form, Run, Slot, Template};

/// Text that is no [`Form`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0}` is not a form: write classes with their lengths, or words, as in [A-Z][0-9]{{2,4}}(cm|kg)"
)]
pub struct FormError(pub String);

impl Template {
    /// A format as a POSIX extended regular expression, which takes the same lines under `LC_ALL=C grep -E`.
    pub fn format_to_regex(&self) -> Vec<u8> {
        let mut regex = [b"^", &escaped(self.pattern.prefix())[..]].concat();
        for (slot, next) in self.slots.iter().zip(&self.pattern.constants()[1..]) {
            regex.extend(written(slot.runs(), "(", posix_class).bytes().chain(escaped(next)));
        }
        regex.push(b'$');
        regex
    }
}

impl Slot {
    /// Its [runs](Self::runs) for PCRE or Python, on bytes or on characters.
    pub fn runs_to_pcre(&self) -> String {
        written(self.runs(), "(?:", |class| {
            let ascii = Some(listed(class, with_escape)).filter(|listed| !listed.is_empty());
            let wide = class.has(0x80).then_some(r"[^\x00-\x7F]");
            either("(?:", ascii.map(|listed| format!("[{listed}]")), wide)
        })
    }
}

fn written(runs: &[Run], group: &str, class_of: impl Fn(Class) -> String) -> String {
    let run = |run: &Run| match *run {
        Run::Words(ref words) => format!("{group}{})", words.join("|")),
        Run::Symbols { class, least, most } => {
            let lengths = match (least, most) {
                (1, Some(1)) => String::new(),
                (1, None) => "+".into(),
                (_, None) => format!("{{{least},}}"),
                (_, Some(most)) if most == least => format!("{{{least}}}"),
                (_, Some(most)) => format!("{{{least},{most}}}"),
            };
            let class = if class == Class::ALL { ".".into() } else { class_of(class) };
            class + &lengths
        }
    };
    runs.iter().map(run).collect()
}

/// What stands between the brackets for the ASCII bytes of `class`. Its order is the one that POSIX,
/// which has no escapes there, needs: `]` first, `^` late and `-` last.
fn listed(class: Class, byte: fn(u8) -> String) -> String {
    let mut ranges = class.ranges();
    let place = |byte: u8| b"]_[^-".iter().position(|&own| own == byte).unwrap_or(1);
    ranges.sort_by_key(|&(first, _)| (place(first), !first.is_ascii_alphanumeric()));
    let range = |(first, last)| {
        if first == last { byte(first) } else { format!("{}-{}", byte(first), byte(last)) }
    };
    ranges.into_iter().map(range).collect()
}

/// In a template file, a star would start a slot and a brace end one.
fn with_escape(byte: u8) -> String {
    match byte.is_ascii_control() || br"\[]^*{}".contains(&byte) {
        true => format!(r"\x{byte:02X}"),
        false => char::from(byte).into(),
    }
}

fn posix_class(class: Class) -> String {
    // No argument of a command can hold a NUL, and grep takes an LF for the end of an expression.
    let ascii = (1..0x80).filter(|&byte| class.has(byte) && byte != b'\n');
    let ascii = match &listed(Class::of(&Vec::from_iter(ascii)), |byte| char::from(byte).into())[..]
    {
        "" => None,
        "^" => Some(r"\^".into()),
        "^-" => Some("[-^]".into()),
        listed => Some(format!("[{listed}]")),
    };
    either("(", ascii, class.has(0x80).then_some("[^[:cntrl:] -~]"))
}

/// What takes a byte of the class `ascii` or of the class `wide`.
fn either(group: &str, ascii: Option<String>, wide: Option<&str>) -> String {
    match (ascii, wide) {
        (Some(ascii), Some(wide)) => format!("{group}{ascii}|{wide})"),
        (ascii, wide) => ascii.or(wide.map(Into::into)).unwrap_or("(.^)".into()),
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wide = |class: Class| if class.has(0x80) { r"\x80-\xFF" } else { "" };
        f.pad(&written(&self.0, "(", |class| {
            format!("[{}{}]", wide(class), listed(class, with_escape))
        }))
    }
}

impl FromStr for Form {
    type Err = FormError;

    fn from_str(text: &str) -> Result<Self, FormError> {
        let (mut rest, mut runs) = (text, Vec::new());
        while !rest.is_empty() || runs.is_empty() {
            runs.push(run(&mut rest).ok_or_else(|| FormError(text.into()))?);
        }
        Ok(Self(runs))
    }
}

/// Takes the run that `text` starts with.
fn run(text: &mut &str) -> Option<Run> {
    if let Some(words) = between(text, '(', ')') {
        let is_word = |word: &str| !word.is_empty() && word.chars().all(char::is_alphanumeric);
        let words = words.split('|').map(|word| is_word(word).then(|| word.into()));
        return words.collect::<Option<_>>().map(Run::Words);
    }
    let class = if skip(text, '.') { Class::ALL } else { class(between(text, '[', ']')?)? };
    let (least, most) =
        match between(text, '{', '}').map(|all| all.split_once(',').unwrap_or((all, all))) {
            Some((least, "")) => (least.parse().ok()?, None),
            Some((least, most)) => (least.parse().ok()?, Some(most.parse().ok()?)),
            None if skip(text, '+') => (1, None),
            None => (1, Some(1)),
        };
    most.is_none_or(|most| least <= most).then_some(Run::Symbols { class, least, most })
}

fn skip(text: &mut &str, mark: char) -> bool {
    text.strip_prefix(mark).map(|rest| *text = rest).is_some()
}

fn between<'t>(text: &mut &'t str, open: char, close: char) -> Option<&'t str> {
    let (inside, rest) = text.strip_prefix(open)?.split_once(close)?;
    *text = rest;
    Some(inside)
}

/// The class that has `text` between its brackets.
fn class(text: &str) -> Option<Class> {
    fn byte(text: &mut &[u8]) -> Option<u8> {
        if let Some([b'\\', b'x', digits @ ..]) = text.get(..4) {
            *text = &text[4..];
            return u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        }
        text.split_off_first().copied().filter(|byte| byte.is_ascii() && !b"\\^".contains(byte))
    }
    let (mut text, mut class) = (text.as_bytes(), Class::default());
    while !text.is_empty() {
        let (first, is_range) = (byte(&mut text)?, matches!(text, [b'-', _, ..]));
        text = &text[usize::from(is_range)..];
        let last = if is_range { byte(&mut text).filter(|&last| first <= last)? } else { first };
        class = class | Class::range(first, last);
    }
    (class != Class::default()).then_some(class)
}
