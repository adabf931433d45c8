//! Saves templates over a file that a person may have edited.

use foldhash::{HashMap, HashSet};
use regpat_core::{Outcomes, Template, TemplateId, is_blank, lines};

use crate::file::notes::{Caption, Note, captioned, check_of, outcome_lines, settings};
use crate::file::syntax::upgrade_line;
use crate::file::{FORMAT, HEADERS, as_written, format_of, parse_template, stated_format};
use crate::record::reading::Reading;
use crate::set::TemplateSet;
use crate::set::union::{Identity, identity};

/// The text of a template file that holds `templates`, and all that a person wrote in `old`.
///
/// The templates that regpat wrote there are replaced. A comment on one of them stays with it, and
/// what stands above the header stays there. Other comments, and the patterns that a person added or
/// changed, follow the templates in their order. Saving the same templates again changes nothing.
/// The text has format 3, whatever `old` has, and says to read records as `old` does.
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
    let set = TemplateSet::parse(old).ok().filter(|set| !set.is_plain());
    updated(old, templates, set.as_ref().map_or(&Reading::default(), TemplateSet::reading))
}

impl TemplateSet {
    /// As [`update_templates`], for this set's templates and its [reading](Self::reading).
    ///
    /// # Errors
    ///
    /// If `old` is neither blank nor a template file.
    pub fn to_file(&self, old: &[u8]) -> Result<Vec<u8>, NotATemplateFile> {
        updated(old, self.templates(), self.reading())
    }
}

fn updated(
    old: &[u8],
    templates: &[Template],
    reading: &Reading,
) -> Result<Vec<u8>, NotATemplateFile> {
    let edits = Edits::read(&as_written(old), templates)?;
    let mut text = Vec::new();
    push_lines(&mut text, &edits.above);
    text.extend([HEADERS[0], &settings(reading)].concat().bytes());
    let mut written = HashSet::default();
    for template in templates.iter().filter(|template| !edits.added.contains(&identity(template))) {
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
struct Edits<'t> {
    format: u32,
    /// The outcomes that are to be saved, for each template.
    outcomes: HashMap<Identity, &'t Outcomes>,
    /// The lines above the header.
    above: Vec<Vec<u8>>,
    /// Runs of the other lines, each with the template of regpat's that it stood on, if any.
    paragraphs: Vec<(Option<TemplateId>, Vec<Vec<u8>>)>,
    /// The paragraphs on each template, by number.
    notes: HashMap<TemplateId, Vec<usize>>,
    /// The templates that the person added or changed.
    added: HashSet<Identity>,
}

impl<'t> Edits<'t> {
    fn read(text: &[u8], templates: &'t [Template]) -> Result<Self, NotATemplateFile> {
        if is_blank(text) {
            return Ok(Self::default());
        }
        let outcomes =
            templates.iter().map(|template| (identity(template), &template.outcomes)).collect();
        let format = format_of(text).map_err(|_| NotATemplateFile)?;
        let mut edits = Self { format, outcomes, ..Self::default() };
        let lines: Vec<_> = lines(text).collect();
        let header =
            lines.iter().position(|line| stated_format(line).is_some()).ok_or(NotATemplateFile)?;
        edits.above = lines[..header].iter().map(|line| edits.adopt(line)).collect();
        let is_header = |line: &[u8]| {
            let mut own = HEADERS.iter().flat_map(|header| header.lines());
            let note = Note::parse(line, format);
            own.any(|own| own.as_bytes() == line.trim_ascii())
                || stated_format(line).is_some()
                || matches!(note, Ok(Some(Note::Field(_) | Note::SingleLines)))
        };
        let rest: Vec<_> =
            lines[header..].iter().copied().filter(|line| !is_header(line)).collect();
        rest.split(|line| is_blank(line)).for_each(|paragraph| edits.read_paragraph(paragraph));
        Ok(edits)
    }

    fn read_paragraph(&mut self, paragraph: &[&[u8]]) {
        let mut kept = Vec::new();
        for entry in paragraph.split_inclusive(|line| !line.starts_with(b"#")) {
            let Some((&last, comments)) = entry.split_last() else { continue };
            let (template, format) = (self.template(last), self.format);
            let is_unchanged = |template: &&Template| {
                let mut captions = comments.iter().filter_map(|line| Caption::parse(line));
                captions.any(|caption| {
                    caption.id == template.id
                        && caption.check == (format > 1).then(|| check_of(last))
                })
            };
            let own = template.as_ref().filter(is_unchanged).map(|template| template.id);
            // A person's template gets the outcomes that its records have had since.
            let outcomes = template
                .and_then(|template| self.outcomes.get(&identity(&template)))
                .map(|all| outcome_lines(all));
            let is_replaced = |line: &[u8]| {
                is_caption(line)
                    || (own.is_some() || outcomes.is_some())
                        && matches!(Note::parse(line, format), Ok(Some(_)))
            };
            let mut by_person: Vec<_> = comments
                .iter()
                .filter(|line| !is_replaced(line))
                .map(|line| self.adopt(line))
                .collect();
            if own.is_some() {
                self.keep(own, by_person);
                continue;
            }
            by_person.extend(outcomes.iter().flat_map(|text| text.lines()).map(Into::into));
            kept.extend(by_person.into_iter().chain((!is_caption(last)).then(|| self.adopt(last))));
        }
        self.keep(None, kept);
    }

    /// Notes a person's line, and gives it as the latest format has it.
    fn adopt(&mut self, line: &[u8]) -> Vec<u8> {
        // A comment of an earlier format may start as a note does.
        if self.format < FORMAT && Note::parse(line, FORMAT) != Ok(None) {
            return [b"# ", line].concat();
        }
        let Some(template) = self.template(line) else { return line.to_vec() };
        self.added.insert(identity(&template));
        if self.format > 1 { line.to_vec() } else { upgrade_line(line) }
    }

    fn template(&self, line: &[u8]) -> Option<Template> {
        parse_template(line, self.format).ok().filter(|_| !line.starts_with(b"#"))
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

/// Whether `line` is a caption as regpat wrote it.
fn is_caption(line: &[u8]) -> bool {
    Caption::parse(line)
        .is_some_and(|caption| caption.to_string().as_bytes() == line.trim_ascii_end())
}

fn push_lines(text: &mut Vec<u8>, lines: &[Vec<u8>]) {
    lines.iter().for_each(|line| text.extend(line.iter().chain(b"\n")));
}
