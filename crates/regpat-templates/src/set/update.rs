//! Saves templates over a file that a person may have edited.

use foldhash::{HashMap, HashSet};
use regpat_core::{SlotKind, Template, TemplateId, is_blank, lines};

use crate::set::file::{
    Caption, HEADER, HEADER_OF_FORMAT_1, as_written, captioned, check_of, format_of, parse_template,
};
use crate::set::syntax::upgrade_line;

/// The text of a template file that holds `templates`, and all that a person wrote in `old`.
///
/// The templates that regpat wrote there are replaced. A comment on one of them stays with it, and
/// what stands above the header stays there. Other comments, and the patterns that a person added or
/// changed, follow the templates in their order. Saving the same templates again changes nothing.
/// The text has format 2, whatever `old` has.
///
/// ```
/// use regpat_templates::{mine, update_templates};
///
/// let mut file = update_templates(b"", mine(["lap 1"]).templates())?;
/// file.extend(b"# on Sundays\nbackup * finished\n");
/// let file = update_templates(&file, mine(["bell"]).templates())?;
/// assert!(file.ends_with(b"\nbell\n\n# on Sundays\nbackup * finished\n"));
/// # Ok::<(), regpat_templates::NotATemplateFile>(())
/// ```
///
/// # Errors
///
/// If `old` is not blank, and lacks a header that this version of regpat or an earlier one writes.
pub fn update_templates(old: &[u8], templates: &[Template]) -> Result<Vec<u8>, NotATemplateFile> {
    let edits = Edits::read(&as_written(old))?;
    let mut text = Vec::new();
    push_lines(&mut text, &edits.above);
    text.extend(HEADER.as_bytes());
    let mut written = HashSet::default();
    for template in templates.iter().filter(|template| !edits.added.contains(&meaning(template))) {
        text.push(b'\n');
        if written.insert(template.id) {
            let ids = [&template.id]
                .into_iter()
                .chain(template.former_ids.iter().filter(|&&id| written.insert(id)));
            let notes = ids.filter_map(|id| edits.notes.get(id)).flatten();
            notes.for_each(|&paragraph| push_lines(&mut text, &edits.paragraphs[paragraph].1));
        }
        text.extend(captioned(template).as_bytes());
    }
    for (subject, paragraph) in &edits.paragraphs {
        if subject.is_none_or(|id| !written.contains(&id)) {
            text.push(b'\n');
            push_lines(&mut text, paragraph);
        }
    }
    Ok(text)
}

/// Text that regpat did not write, and so does not replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is not a template file that regpat wrote")]
#[non_exhaustive]
pub struct NotATemplateFile;

/// What a person wrote in a template file.
#[derive(Default)]
struct Edits {
    /// Whether the file has format 2.
    has_slots: bool,
    /// The lines above the header.
    above: Vec<Vec<u8>>,
    /// Runs of the other lines, each with the template of regpat's that it stood on, if any.
    paragraphs: Vec<(Option<TemplateId>, Vec<Vec<u8>>)>,
    /// The paragraphs on each template, by number.
    notes: HashMap<TemplateId, Vec<usize>>,
    /// What the person's templates mean.
    added: HashSet<(TemplateId, Vec<SlotKind>)>,
}

impl Edits {
    fn read(text: &[u8]) -> Result<Self, NotATemplateFile> {
        let lines: Vec<_> = lines(text).collect();
        let format = lines.iter().find_map(|line| format_of(line));
        let mut edits = Self { has_slots: format.is_some(), ..Self::default() };
        if is_blank(text) {
            return Ok(edits);
        }
        let is_header = |line: &[u8]| {
            let mut own = HEADER.lines().chain(HEADER_OF_FORMAT_1.lines());
            own.any(|own| own.as_bytes() == line.trim_ascii())
        };
        let header = lines.iter().position(|line| is_header(line) || format_of(line).is_some());
        let header =
            header.filter(|_| format.is_none_or(|format| format == "2")).ok_or(NotATemplateFile)?;
        edits.above = lines[..header].iter().map(|line| edits.adopt(line)).collect();
        let rest: Vec<_> =
            lines[header..].iter().copied().filter(|line| !is_header(line)).collect();
        rest.split(|line| is_blank(line)).for_each(|paragraph| edits.read_paragraph(paragraph));
        Ok(edits)
    }

    fn read_paragraph(&mut self, paragraph: &[&[u8]]) {
        let mut kept = Vec::new();
        for entry in paragraph.split_inclusive(|line| !line.starts_with(b"#")) {
            let Some((&last, comments)) = entry.split_last() else { continue };
            let is_unchanged = |template: &Template| {
                let mut captions = comments.iter().filter_map(|line| Caption::parse(line));
                captions.any(|caption| {
                    caption.id == template.id
                        && caption.check == self.has_slots.then(|| check_of(last))
                })
            };
            let own = self.template(last).filter(is_unchanged);
            let lines = if own.is_some() { comments } else { entry };
            let by_person = lines
                .iter()
                .filter(|line| !is_caption(line))
                .map(|line| self.adopt(line))
                .collect();
            match own {
                Some(template) => self.keep(Some(template.id), by_person),
                None => kept.extend(by_person),
            }
        }
        self.keep(None, kept);
    }

    /// Notes a person's line, and gives it as format 2 has it.
    fn adopt(&mut self, line: &[u8]) -> Vec<u8> {
        let Some(template) = self.template(line) else { return line.to_vec() };
        self.added.insert(meaning(&template));
        if self.has_slots { line.to_vec() } else { upgrade_line(line) }
    }

    fn template(&self, line: &[u8]) -> Option<Template> {
        parse_template(line, self.has_slots).ok().filter(|_| !line.starts_with(b"#"))
    }

    fn keep(&mut self, subject: Option<TemplateId>, lines: Vec<Vec<u8>>) {
        if !lines.is_empty() {
            if let Some(id) = subject {
                self.notes.entry(id).or_default().push(self.paragraphs.len());
            }
            self.paragraphs.push((subject, lines));
        }
    }
}

/// What decides which lines a template takes.
fn meaning(template: &Template) -> (TemplateId, Vec<SlotKind>) {
    (template.id, template.slots.iter().map(|slot| slot.kind).collect())
}

/// Whether `line` is a caption as regpat wrote it.
fn is_caption(line: &[u8]) -> bool {
    Caption::parse(line)
        .is_some_and(|caption| caption.to_string().as_bytes() == line.trim_ascii_end())
}

fn push_lines(text: &mut Vec<u8>, lines: &[Vec<u8>]) {
    lines.iter().for_each(|line| text.extend(line.iter().chain(b"\n")));
}
