//! The comments that regpat writes in a template file, and reads back.

use std::fmt;

use regpat_core::{Outcomes, Template, TemplateId};
use xxhash_rust::xxh3::xxh3_64;

use crate::file::syntax::{TemplateSyntaxError, write_line};
use crate::record::reading::Reading;
use crate::value::secret::template_without_secrets;

/// A comment that changes which records are known.
#[derive(PartialEq)]
pub(super) enum Note {
    /// `#! 12 ERROR cannot reach cache`, above its template.
    Failure(String, u64),
    /// `#= 40 phase: Running`, likewise.
    State(String, u64),
    /// `#: field msg`
    Field(String),
    /// `#: single-lines`
    SingleLines,
}

impl Note {
    /// The note that `line` is, if it starts as one does in a file of this format.
    pub(super) fn parse(line: &[u8], format: u32) -> Result<Option<Self>, TemplateSyntaxError> {
        let [b'#', sign @ (b'!' | b'=' | b':'), b' ', text @ ..] = line else { return Ok(None) };
        let text = String::from_utf8_lossy(text);
        let (first, rest) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
        let wording = || rest.split_whitespace().collect::<Vec<_>>().join(" ");
        Ok(Some(match (sign, first.parse(), rest) {
            _ if format < 3 => return Ok(None),
            (b':', _, "") if first == "single-lines" => Self::SingleLines,
            (b':', _, name) if first == "field" && !name.is_empty() => {
                Self::Field(name.trim().into())
            }
            (b':', ..) => return Err(TemplateSyntaxError::Setting(text.trim().into())),
            (_, Err(_), _) | (_, _, "") => return Err(TemplateSyntaxError::Outcome),
            (b'!', Ok(count), _) => Self::Failure(wording(), count),
            (_, Ok(count), _) => Self::State(wording(), count),
        }))
    }
}

/// The notes for `reading`.
pub(super) fn settings(reading: &Reading) -> String {
    let field =
        reading.field.iter().map(|name| format!("#: field {}\n", name.replace(['\n', '\r'], " ")));
    field.chain(reading.single_lines.then(|| "#: single-lines\n".into())).collect()
}

/// The notes for `outcomes`.
pub(super) fn outcome_lines(outcomes: &Outcomes) -> String {
    let failures =
        outcomes.failures.iter().map(|(wording, count)| format!("#! {count} {wording}\n"));
    failures
        .chain(outcomes.states.iter().map(|(wording, count)| format!("#= {count} {wording}\n")))
        .collect()
}

/// A template's lines in a file.
pub(super) fn captioned(template: &Template) -> String {
    let template = &*template_without_secrets(template);
    let (line, Template { id, count, former_ids, .. }) = (write_line(template), template);
    let check = Some(check_of(line.as_bytes()));
    let is_carried_over = !template.is_mined && template.reads.is_none() && !template.is_format();
    let caption =
        Caption { id: *id, count: *count, former_ids: former_ids.clone(), is_carried_over, check };
    format!("{caption}\n{}{line}\n", outcome_lines(&template.outcomes))
}

/// Four digits that tell whether a person changed `line`. The id does not, as it leaves the slots out.
pub(super) fn check_of(line: &[u8]) -> u16 {
    xxh3_64(line.trim_ascii_end()) as u16
}

/// The comment that regpat writes above a template: `# 0a1b2c3d4e5f: 12 lines, was 5f4e3d2c1b0a (9c41)`.
pub(super) struct Caption {
    pub(super) id: TemplateId,
    pub(super) count: u64,
    pub(super) former_ids: Vec<TemplateId>,
    /// Whether the template comes from an earlier format or from a program, and was not mined as it stands.
    pub(super) is_carried_over: bool,
    /// The [check digits](check_of) of its line. Format 1 has none.
    pub(super) check: Option<u16>,
}

impl Caption {
    /// The caption that `line` is, or starts with.
    pub(super) fn parse(line: &[u8]) -> Option<Self> {
        let line = line.strip_prefix(b"# ")?.utf8_chunks().next()?.valid();
        let (id, rest) = line.split_once(": ")?;
        let mut words = rest.split([' ', ',']).filter(|word| !word.is_empty()).peekable();
        let (id, count) = (id.parse().ok()?, words.next()?.parse().ok()?);
        words.next();
        let mut former_ids = Vec::new();
        if words.next_if_eq(&"was").is_some() {
            while let Some(id) = words.peek().and_then(|word| word.parse().ok()) {
                former_ids.push(id);
                words.next();
            }
        }
        let is_carried_over = words.next_if_eq(&"carried").is_some();
        let check = words.find_map(|word| {
            u16::from_str_radix(word.strip_prefix('(')?.strip_suffix(')')?, 16).ok()
        });
        Some(Self { id, count, former_ids, is_carried_over, check })
    }
}

impl fmt::Display for Caption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = if self.count == 1 { "line" } else { "lines" };
        write!(f, "# {}: {} {lines}", self.id, self.count)?;
        if !self.former_ids.is_empty() {
            f.write_str(", was")?;
            self.former_ids.iter().try_for_each(|id| write!(f, " {id}"))?;
        }
        if self.is_carried_over {
            f.write_str(", carried over")?;
        }
        self.check.map_or(Ok(()), |check| write!(f, " ({check:04x})"))
    }
}
