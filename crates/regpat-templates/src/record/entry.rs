//! One record of a log: its lines as they were written, and the text that a template covers.

use std::borrow::Cow;

use regpat_core::{lines, without_colour};

use crate::level::Level;
use crate::lex::tokenize::tokenize;
use crate::outcome::wording::has_failure;
use crate::record::line::Line;
use crate::shape::shape_of;

/// A line, with the lines that continue it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry<'t> {
    written: &'t [u8],
    line_count: usize,
    /// The text that a template covers.
    pub(crate) covered: Cow<'t, [u8]>,
    /// Where the program's own text starts in that, after the envelopes.
    inside: u32,
    /// The lines that tell of a failure although no template covers them, with an LF after each.
    pub(crate) failure_lines: Vec<u8>,
}

impl<'t> Entry<'t> {
    /// The record of one line, which comes without its line end.
    #[inline]
    pub fn of_line(line: &'t [u8]) -> Self {
        Self::new(Line::new(line))
    }

    #[inline(always)]
    pub(super) fn new(Line { written, count, shown, inside, .. }: Line<'t>) -> Self {
        let is_changed = matches!(shown, Cow::Owned(_));
        let failure_lines = if is_changed { hidden_failures(written) } else { Vec::new() };
        Self { written, line_count: count as usize, covered: shown, inside, failure_lines }
    }

    /// Its first line, as it is.
    pub fn first_line(&self) -> &'t [u8] {
        lines(self.written).next().unwrap_or_default()
    }

    /// All of its lines as they are, but for the last line's end.
    pub fn text(&self) -> &'t [u8] {
        self.written
    }

    /// What its program wrote: the text that a template covers, without a runtime's or a CI's prefix.
    #[inline]
    pub fn inner(&self) -> &[u8] {
        &self.covered[self.inside as usize..]
    }

    /// Whether it is a command that a shell or a CI shows before running it.
    #[inline]
    pub fn is_command(&self) -> bool {
        matches!(self.inner(), [b'$' | b'+', b' ', b'a'..=b'z' | b'.' | b'/', ..])
            || matches!(self.inner(), [b'$', b' ', b'A'..=b'[' | b'(' | b'"' | b'$', ..])
            || self.inner().starts_with(b"##[group]Run ")
    }

    /// Whether it is only a command, or a line of a script that a CI or make shows. That is no failure,
    /// whatever its words.
    #[inline]
    pub fn is_echo(&self) -> bool {
        // GitHub Actions shows a script in bold cyan, after each line's time.
        let is_script = || memchr::memmem::find(self.written, b"Z \x1b[36;1m").is_some();
        // In a recipe, each further line starts with a tab, and a backslash continues it.
        let is_recipe = matches!(self.inner(), [b'\t', .., b' ' | b';', b'\\']);
        self.line_count == 1
            && (self.is_command() || is_recipe || self.written.ends_with(b"\x1b[0m") && is_script())
    }

    /// How many lines it has.
    pub fn line_count(&self) -> usize {
        self.line_count
    }

    /// Its level, if it gives one: under a key, as a word in the header, or as a letter.
    ///
    /// ```
    /// use regpat_templates::{Level, Entry};
    ///
    /// assert_eq!(Entry::of_line(b"07:00:01 [warn] disk is filling").level(), Some(Level::Warn));
    /// assert_eq!(Entry::of_line(br#"{"msg":"lost","level":"error"}"#).level(), Some(Level::Error));
    /// assert_eq!(Entry::of_line(b"no error was found").level(), None);
    /// ```
    pub fn level(&self) -> Option<Level> {
        tokenize(&shape_of(&self.covered)).level
    }

    /// Counts more lines. `written` is now all of them.
    pub(super) fn extend(&mut self, written: &'t [u8], line_count: u32) {
        (self.written, self.line_count) = (written, self.line_count + line_count as usize);
    }

    /// Lets its template cover `line` too.
    pub(super) fn cover(&mut self, separator: &[u8], line: &[u8]) {
        self.covered.to_mut().extend(separator.iter().chain(line.trim_ascii()));
    }

    /// Keeps `line` for the outcome, if it `is_cause` or tells of a failure.
    pub(super) fn note(&mut self, line: &[u8], is_cause: bool) {
        if is_cause || has_failure(line) {
            self.failure_lines.extend(line.iter().chain(b"\n"));
        }
    }
}

/// The earlier drawings of the line `written` that tell of a failure, with an LF after each.
fn hidden_failures(written: &[u8]) -> Vec<u8> {
    let plain = if written.contains(&b'\r') { without_colour(written) } else { return Vec::new() };
    let drawings = plain.rsplit(|&byte| byte == b'\r').skip_while(|text| text.is_empty());
    let failures = drawings.skip(1).filter(|drawing| has_failure(drawing));
    failures.flat_map(|drawing| drawing.iter().chain(b"\n")).copied().collect()
}
