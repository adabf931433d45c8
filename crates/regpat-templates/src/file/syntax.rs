//! One template as one line of a file of format 2 or 3.
//!
//! It is the pattern, with each slot in braces after its `*`: `job *{number} on port=*{port:number}`.
//! In the format of a list, a slot ends in its form: `PO-*{id [0-9]{4}}`.
//! A template of reads is a plain pattern that ends in its settings:
//! `*GATTACA* *{reads gaps=16-20,8 errors=0.02 both-strands}`.

use std::fmt::Write;

use regpat_core::{FormError, ParseError, Pattern, Reads, ReadsError, Slot, SlotKind, Template};

/// The most runs in the forms of one template. Fitting goes a call deeper for each.
const MAX_RUNS: usize = 1000;

/// What is wrong with a line of a template file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TemplateSyntaxError {
    /// A backslash starts no escape.
    #[error(transparent)]
    Escape(#[from] ParseError),
    /// A slot's brace is not closed.
    #[error(r"the slot at byte {} has no closing brace: a brace of the text after * is written \x7B", .0 + 1)]
    Unclosed(usize),
    /// A slot names no known kind.
    #[error("`{0}` is not a kind of slot: use {kinds}", kinds = SlotKind::ALL.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", "))]
    Kind(String),
    /// A slot's name has other characters than a key may have.
    #[error("`{0}` is not a name for a slot: use letters, digits, _, -, . and @")]
    Name(String),
    /// A slot's form is malformed.
    #[error(transparent)]
    Form(#[from] FormError),
    /// The forms have too many runs.
    #[error("the forms of a template may have at most {MAX_RUNS} classes")]
    Runs,
    /// A setting of reads is unknown, or out of range.
    #[error(transparent)]
    Reads(#[from] ReadsError),
    /// Two variables touch, and one is a slot.
    #[error("the slot at byte {} touches another variable: put text between them", .0 + 1)]
    Touching(usize),
    /// A slot of symbols is in a template of text, or the reverse.
    #[error(
        "a template of reads has plain variables and ends in *{{reads ...}}, and no other has slots of symbols"
    )]
    Mixed,
    /// A line that starts with `#!` or `#=` lacks its count or its wording.
    #[error(
        "a line that starts with #! or #= has a count and then some words, as in `#! 3 ERROR disk full`"
    )]
    Outcome,
    /// A line that starts with `#:` gives this unknown setting.
    #[error("`{0}` is not a setting: after #: write `field NAME` or `single-lines`")]
    Setting(String),
    /// The file says that it has a format that is not known.
    #[error("format {0} is newer than this version of regpat reads")]
    Format(String),
    /// The header has no-break spaces, so the spaces of the templates cannot be trusted either.
    #[error(
        "it has no-break spaces, as text that was copied from a page does: make them plain spaces"
    )]
    NoBreakSpaces,
}

/// The line for `template`. What an editor would trim, or a reader take for a comment, is escaped.
pub(super) fn write_line(template: &Template) -> String {
    let mut text = String::new();
    let mut slots = template.slots.iter();
    for (number, constant) in template.pattern.constants().iter().enumerate() {
        let mut constant = Pattern::from_constants([&constant[..]]).to_string();
        if number > 0 {
            text.push('*');
            match slots.next().filter(|slot| {
                template.reads.is_none()
                    && (slot.kind != SlotKind::Any || slot.name.is_some() || slot.form.is_some())
            }) {
                Some(slot) => write_slot(slot, &mut text),
                None if constant.starts_with('{') => constant.replace_range(..1, r"\x7B"),
                None => {}
            }
        }
        text.push_str(&constant);
    }
    if let Some(reads) = &template.reads {
        let _ = write!(text, " *{{reads {reads}}}");
    }
    if text.ends_with(' ') {
        text.replace_range(text.len() - 1.., r"\x20");
    }
    if let Some(first @ (b'#' | b' ')) = text.bytes().next() {
        text.replace_range(..1, &format!(r"\x{first:02X}"));
    }
    text
}

fn write_slot(Slot { name, kind, form, .. }: &Slot, text: &mut String) {
    let name = name.iter().filter(|name| is_name(name)).map(|name| format!("{name}:"));
    let form = form.as_ref().map(|form| format!(" {form}")).unwrap_or_default();
    let _ = write!(text, "{{{}{kind}{form}}}", name.collect::<String>());
}

/// The template on `line`.
pub(super) fn parse_line(line: &[u8]) -> Result<Template, TemplateSyntaxError> {
    let (line, reads) = split_settings(line)?;
    let (mut constants, mut slots) = (Vec::new(), Vec::<Slot>::new());
    let mut at = 0;
    loop {
        let star = variables(line, at).next().unwrap_or(line.len());
        let shift = |error: ParseError| ParseError { offset: at + error.offset, ..error };
        let constant = Pattern::parse(&line[at..star]).map_err(shift)?.prefix().to_vec();
        let (slot, end) = match line[star..] {
            [] => {
                constants.push(constant);
                break;
            }
            [_, b'{', ..] => {
                let mut depth = 0;
                let close = line[star..].iter().position(|&byte| {
                    depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                    depth == 0 && byte == b'}'
                });
                let close = close.ok_or(TemplateSyntaxError::Unclosed(star))?;
                (
                    parse_slot(&String::from_utf8_lossy(&line[star + 2..star + close]))?,
                    star + close + 1,
                )
            }
            _ => (Slot::default(), star + 1),
        };
        match slots.last().filter(|_| constant.is_empty()) {
            Some(last) if *last == Slot::default() && *last == slot => {}
            Some(_) => return Err(TemplateSyntaxError::Touching(star)),
            None => {
                constants.push(constant);
                slots.push(slot);
            }
        }
        at = end;
    }
    let unfit = |slot: &Slot| {
        if reads.is_some() { slot.kind != SlotKind::Any } else { slot.kind == SlotKind::Symbols }
    };
    if slots.iter().any(unfit) {
        return Err(TemplateSyntaxError::Mixed);
    } else if slots.iter().any(|slot| slot.form.is_some())
        && slots.iter().flat_map(Slot::runs).count() > MAX_RUNS
    {
        return Err(TemplateSyntaxError::Runs);
    }
    let pattern = Pattern::from_constants(constants);
    Ok(match reads {
        Some(reads) => Template::of_reads(pattern, reads),
        None => Template::new(pattern, slots),
    })
}

/// A line of format 1, as format 2 writes the same pattern.
pub(super) fn upgrade_line(line: &[u8]) -> Vec<u8> {
    let (mut upgraded, mut copied) = (Vec::new(), 0);
    for star in variables(line, 0).filter(|star| line.get(star + 1) == Some(&b'{')) {
        upgraded.extend([&line[copied..=star], br"\x7B"].concat());
        copied = star + 2;
    }
    [&upgraded, &line[copied..]].concat()
}

/// The places of the stars from `at` on that are not escaped.
fn variables(line: &[u8], mut at: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        loop {
            let found = at + memchr::memchr2(b'*', b'\\', line.get(at..)?)?;
            at = found + 1 + usize::from(line[found] == b'\\');
            if line[found] == b'*' {
                return Some(found);
            }
        }
    })
}

fn parse_slot(text: &str) -> Result<Slot, TemplateSyntaxError> {
    let form = text.find(['[', '(']).or(text.find(" .").map(|space| space + 1));
    let (text, form) = text.split_at(form.unwrap_or(text.len()));
    let (name, kind) =
        text.split_once(':').map_or((None, text), |(name, kind)| (Some(name.trim()), kind));
    let kind = if kind.trim().is_empty() && !form.is_empty() { "value" } else { kind };
    let known = SlotKind::ALL.iter().find(|known| known.name() == kind.trim());
    let mut slot = Slot::new(*known.ok_or_else(|| TemplateSyntaxError::Kind(kind.into()))?);
    if let Some(name) = name.filter(|name| !is_name(name)) {
        return Err(TemplateSyntaxError::Name(name.into()));
    }
    slot.name = name.map(Into::into);
    slot.form = (!form.is_empty()).then(|| form.trim_end().parse()).transpose()?;
    Ok(slot)
}

/// `line` without the settings of reads that it ends in, and those.
fn split_settings(line: &[u8]) -> Result<(&[u8], Option<Reads>), TemplateSyntaxError> {
    let last = line.ends_with(b"}").then(|| variables(line, 0).last()).flatten().unwrap_or(0);
    match (line[..last].strip_suffix(b" "), line[last..].strip_prefix(b"*{reads")) {
        (Some([]), Some(_)) => Err(TemplateSyntaxError::Mixed),
        (Some(pattern), Some([settings @ .., b'}'])) if matches!(settings, [] | [b' ', ..]) => {
            Ok((pattern, Some(String::from_utf8_lossy(settings).parse()?)))
        }
        _ => Ok((line, None)),
    }
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_in_name)
}

/// Whether the name of a slot may have this character.
pub(crate) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_-.@".contains(c)
}
