//! One line, as a terminal would show it and as its program wrote it.

use std::borrow::Cow;

use memchr::{memchr, memchr3};
use regpat_core::{is_blank, without_colour, without_line_end};
use xxhash_rust::xxh3::xxh3_64;

use crate::lex::fields::{Form, members};
use crate::outcome::wording::has_failure;
use crate::record::envelope::Envelope;
use crate::record::layout::Layout;

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();
const BACKSPACE: u8 = 0x08;
/// A CR and then a code that clears the line.
const ERASURES: [&[u8]; 3] = [b"\r\x1B[K", b"\r\x1B[0K", b"\r\x1B[2K"];

#[derive(Clone, Debug)]
pub(super) struct Line<'t> {
    /// As it stands in the file. That is `count` lines if a runtime has cut it into pieces.
    pub(super) written: &'t [u8],
    pub(super) count: u32,
    pub(super) is_partial: bool,
    /// Out of Docker's JSON, and without terminal codes, NULs and earlier redraws.
    pub(super) shown: Cow<'t, [u8]>,
    /// Where the program's own text starts in `shown`, after the envelopes.
    pub(super) inside: u32,
    /// The number of envelopes.
    pub(super) depth: u8,
    /// A hash of the programs that the envelopes name, or 0.
    pub(super) source: u32,
    pub(super) layout: Layout,
}

impl<'t> Line<'t> {
    #[inline]
    pub(super) fn new(written: &'t [u8]) -> Self {
        Self::of(written, plain_length(written) == written.len())
    }

    /// The same, for a caller who knows whether all of `written` [is plain](plain_length).
    #[inline(always)]
    pub(super) fn of(written: &'t [u8], is_plain: bool) -> Self {
        let (shown, mut is_partial) = match out_of_docker(written) {
            Some(inner) => {
                let is_partial = !inner.ends_with(b"\n") && inner.len() >= DOCKER_PIECE;
                (drawn(without_line_end(&inner)).into(), is_partial)
            }
            None if is_plain && !written.starts_with(BYTE_ORDER_MARK) => (written.into(), false),
            None => (Cow::Owned(drawn(written)), false),
        };
        let (mut inside, mut depth, mut source) = (0, 0u8, 0);
        while let Some(envelope) = Envelope::at(&shown, inside as usize) {
            if !envelope.source.is_empty() {
                source ^= xxh3_64(&shown[envelope.source]) as u32;
            }
            (inside, depth) = (envelope.end as u32, depth.saturating_add(1));
            is_partial |= envelope.is_partial;
        }
        Self {
            written,
            count: 1,
            is_partial,
            shown,
            inside,
            depth,
            source,
            layout: Layout::Undecided,
        }
    }

    /// What its program wrote.
    #[inline]
    pub(super) fn inner(&self) -> &[u8] {
        &self.shown[self.inside as usize..]
    }

    /// Adds the next piece of a line that a runtime has cut. `written` is now all of its pieces.
    pub(super) fn append(&mut self, written: &'t [u8], piece: &Self) {
        let (inside, shown) = (self.inside as usize, self.shown.to_mut());
        // The CRI marks a whole line with F.
        if let [.., b' ', tag @ b'P', b' '] = &mut shown[..inside] {
            *tag = b'F';
        }
        shown.extend(piece.inner());
        (self.written, self.count, self.is_partial) = (written, self.count + 1, piece.is_partial);
    }
}

/// Docker cuts a line into pieces of this many bytes.
const DOCKER_PIECE: usize = 16 << 10;

/// The text that Docker's `json-file` driver has wrapped in `line`, if it has.
#[inline]
fn out_of_docker(line: &[u8]) -> Option<Cow<'_, [u8]>> {
    (line.starts_with(b"{\"log\"") || line.starts_with(b"{\"stream\"")).then_some(())?;
    let member = |key: &[u8]| members(line, 0).find(|member| line[member.key.clone()] == *key);
    Some(member(b"stream").and(member(b"log")).filter(|log| log.form == Form::Quoted)?.text(line))
}

/// The length of the start of `text` that a terminal shows as it is written.
#[inline]
pub(super) fn plain_length(text: &[u8]) -> usize {
    let end = memchr3(0x1B, b'\r', 0, text).unwrap_or(text.len());
    memchr(BACKSPACE, &text[..end]).unwrap_or(end)
}

/// `line` without terminal codes, a byte order mark and NULs, such as the hole that rotation leaves
/// in a log. Of a line that was redrawn after CRs, it has the envelope and the last drawing. What was
/// erased is gone, unless it tells of a failure.
#[cold]
fn drawn(line: &[u8]) -> Vec<u8> {
    let mut plain = without_colour(line).into_owned();
    if memchr(0, &plain).is_some() {
        plain.retain(|&byte| byte != 0);
    }
    let plain = plain.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&plain);
    if ERASURES.iter().any(|code| line.ends_with(code)) && !has_failure(plain) {
        return Vec::new();
    }
    let last = plain.rsplit(|&byte| byte == b'\r').find(|drawing| !is_blank(drawing));
    let last = last.unwrap_or_default();
    let is_bare = last.as_ptr() != plain.as_ptr() && Envelope::at(last, 0).is_none();
    let envelope = Envelope::at(plain, 0).filter(|_| is_bare).map_or(0, |envelope| envelope.end);
    let mut shown = plain[..envelope].to_vec();
    for part in last.split(|&byte| byte == BACKSPACE) {
        if part.as_ptr() != last.as_ptr() {
            shown.truncate(shown.iter().rposition(|byte| byte & 0xC0 != 0x80).unwrap_or(0));
        }
        shown.extend_from_slice(part);
    }
    shown
}
