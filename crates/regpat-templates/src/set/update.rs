//! Saves templates over a file that a person may have edited.

use foldhash::{HashMap, HashSet};
use regpat_core::{Pattern, Template, TemplateId, is_blank, lines};

use crate::set::file::{HEADER, entry};

/// The text of a template file that holds `templates`, and all that a person wrote in `old`.
///
/// The templates that regpat wrote there are replaced. A comment on one of them stays with it, and
/// what stands above the header stays there. Other comments, and the patterns that a person added or
/// changed, follow the templates in their order. Saving the same templates again changes nothing.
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
/// If `old` is not blank, and lacks the header that regpat writes.
pub fn update_templates(old: &[u8], templates: &[Template]) -> Result<Vec<u8>, NotATemplateFile> {
    let edits = Edits::read(old.strip_prefix("\u{feff}".as_bytes()).unwrap_or(old))?;
    let mut text = Vec::new();
    push_lines(&mut text, &edits.above);
    text.extend(HEADER.as_bytes());
    let mut written = HashSet::default();
    for template in templates.iter().filter(|template| !edits.added.contains(&template.id)) {
        text.push(b'\n');
        if written.insert(template.id) {
            let notes = edits.notes.get(&template.id).into_iter().flatten();
            notes.for_each(|&paragraph| push_lines(&mut text, &edits.paragraphs[paragraph].1));
        }
        text.extend(entry(template).as_bytes());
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
struct Edits<'f> {
    /// The lines above the header.
    above: Vec<&'f [u8]>,
    /// Runs of the other lines, each with the template of regpat's that it stood on, if any.
    paragraphs: Vec<(Option<TemplateId>, Vec<&'f [u8]>)>,
    /// The paragraphs on each template, by number.
    notes: HashMap<TemplateId, Vec<usize>>,
    /// The ids of the person's patterns.
    added: HashSet<TemplateId>,
}

impl<'f> Edits<'f> {
    fn read(text: &'f [u8]) -> Result<Self, NotATemplateFile> {
        let mut edits = Self::default();
        if is_blank(text) {
            return Ok(edits);
        }
        let is_header = |line: &[u8]| HEADER.lines().any(|own| own.as_bytes() == line.trim_ascii());
        let lines: Vec<_> = lines(text).collect();
        let header = lines.iter().position(|line| is_header(line)).ok_or(NotATemplateFile)?;
        edits.above = lines[..header].to_vec();
        edits.added.extend(edits.above.iter().filter_map(|line| id_of(line)));
        let rest: Vec<_> =
            lines[header..].iter().copied().filter(|line| !is_header(line)).collect();
        rest.split(|line| is_blank(line)).for_each(|paragraph| edits.read_paragraph(paragraph));
        Ok(edits)
    }

    fn read_paragraph(&mut self, paragraph: &[&'f [u8]]) {
        let mut kept = Vec::new();
        for entry in paragraph.split_inclusive(|line| !line.starts_with(b"#")) {
            let Some((&last, comments)) = entry.split_last() else { continue };
            let by_person = |line: &&[u8]| !is_id_comment(line);
            let id = id_of(last);
            let names = |id: &TemplateId| {
                comments.iter().any(|line| line.starts_with(format!("# {id}:").as_bytes()))
            };
            if let Some(id) = id.filter(names) {
                self.keep(Some(id), comments.iter().copied().filter(by_person).collect());
            } else {
                self.added.extend(id);
                kept.extend(entry.iter().copied().filter(by_person));
            }
        }
        self.keep(None, kept);
    }

    fn keep(&mut self, subject: Option<TemplateId>, lines: Vec<&'f [u8]>) {
        if !lines.is_empty() {
            if let Some(id) = subject {
                self.notes.entry(id).or_default().push(self.paragraphs.len());
            }
            self.paragraphs.push((subject, lines));
        }
    }
}

/// The id of the pattern on `line`, if it holds one.
fn id_of(line: &[u8]) -> Option<TemplateId> {
    let pattern = Pattern::parse(line.trim_ascii_end()).ok().filter(|_| !line.starts_with(b"#"))?;
    Some(TemplateId::of(&pattern))
}

/// Whether `line` is a comment with an id and a count, as regpat writes it.
fn is_id_comment(line: &[u8]) -> bool {
    let words: Vec<_> = line.trim_ascii_end().split(|&byte| byte == b' ').collect();
    matches!(words[..], [b"#", [id @ .., b':'], count, b"line" | b"lines"]
        if id.len() == 12 && id.iter().all(u8::is_ascii_hexdigit) && count.iter().all(u8::is_ascii_digit))
}

fn push_lines(text: &mut Vec<u8>, lines: &[&[u8]]) {
    lines.iter().for_each(|line| text.extend(line.iter().chain(b"\n")));
}
