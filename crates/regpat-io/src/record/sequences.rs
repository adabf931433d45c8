//! FASTA and FASTQ: from a file's lines to one line a record.
//!
//! needletail 0.7, seq_io 0.3 and noodles-fastq 0.24 each refuse FASTQ whose sequences span lines,
//! or that has a blank line between records. The first two refuse FASTA that opens with a comment.

use std::io::Read;

use memchr::{memchr, memchr2};

use super::block::{Block, MAX_LENGTH, Origin, Record};
use super::kind::Kind;
use super::lines::Lines;
use crate::error::{Cause, Fault};

/// Gathers lines into records.
pub(crate) struct Sequences {
    kind: Kind,
    /// The file's own lines, as last read.
    unparsed: Block,
    /// The part of a record that came after the last block's whole ones.
    carried: Block,
    /// The record being read: the number of its header line, and where it starts in its block.
    line: u64,
    text_start: usize,
    written_start: usize,
    expected: Part,
    /// What stopped the reading. It waits until the whole records before it are handed over.
    fault: Option<Fault>,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Header,
    Sequence,
    /// This many more quality scores.
    Scores(usize),
}

impl Sequences {
    pub(crate) fn new(kind: Kind) -> Self {
        let (unparsed, carried, line, text_start, written_start, fault) = Default::default();
        let expected = Part::Header;
        Self { kind, unparsed, carried, line, text_start, written_start, expected, fault }
    }

    /// Reads until a record is whole, and says whether there was one.
    pub(crate) fn fill(
        &mut self,
        lines: &mut Lines<impl Read>,
        block: &mut Block,
    ) -> Result<bool, Fault> {
        std::mem::swap(block, &mut self.carried);
        block.kind = self.kind;
        block.origins.clear();
        (self.text_start, self.written_start) = (0, 0);
        let mut unparsed = std::mem::take(&mut self.unparsed);
        while block.origins.is_empty() {
            self.fault.take().map_or(Ok(()), Err)?;
            if !lines.fill(&mut unparsed)? {
                match (self.kind, self.expected) {
                    (_, Part::Header) => break,
                    (Kind::Fasta, _) => self.end_record(block),
                    _ => return Err(Cause::Unfinished.at(self.line)),
                }
            }
            let add = |line: Record| self.add(line, block).map_err(|cause| cause.at(line.line));
            self.fault = unparsed.records().try_for_each(add).err();
        }
        self.unparsed = unparsed;
        move_end(&mut block.text, self.text_start, &mut self.carried.text)?;
        move_end(&mut block.written, self.written_start, &mut self.carried.written)?;
        Ok(!block.origins.is_empty())
    }

    fn add(&mut self, line: Record, block: &mut Block) -> Result<(), Cause> {
        let text = line.text.trim_ascii();
        let Some(first) = text.first() else { return Ok(()) };
        match (self.kind, self.expected, first) {
            (Kind::Fasta, _, b';') => return Ok(()),
            (Kind::Fasta, _, b'>') | (Kind::Fastq, Part::Header, b'@') => {
                if self.expected != Part::Header {
                    self.end_record(block);
                }
                (self.line, self.expected) = (line.line, Part::Sequence);
            }
            (Kind::Fasta, Part::Header, _) => return Err(Cause::NoFastaHeader),
            (_, Part::Header, _) => return Err(Cause::NoFastqHeader),
            (Kind::Fastq, Part::Sequence, b'@') => return Err(Cause::NoPlusLine),
            (Kind::Fastq, Part::Sequence, b'+') => {
                if text.len() > 1 && id(text) != id(&block.written[self.written_start..]) {
                    return Err(Cause::IdsDiffer(self.line));
                }
                self.expected = Part::Scores(block.text.len() - self.text_start);
            }
            (_, Part::Sequence, _) => self.extend_sequence(text, &mut block.text)?,
            (_, Part::Scores(left), _) => {
                check_scores(text)?;
                let left = left.checked_sub(text.len()).ok_or(Cause::ScoreCount(self.line))?;
                self.expected = Part::Scores(left);
            }
        }
        block.written.try_reserve(text.len() + 1)?;
        block.written.extend(text);
        block.written.push(b'\n');
        if self.expected == Part::Scores(0) {
            self.end_record(block);
        }
        Ok(())
    }

    fn extend_sequence(&self, line: &[u8], text: &mut Vec<u8>) -> Result<(), Cause> {
        text.try_reserve(line.len() + 1)?;
        // Some programs write the symbols in groups of ten.
        if memchr2(b' ', b'\t', line).is_some() {
            let symbols = line.iter().filter(|byte| !byte.is_ascii_whitespace());
            text.extend(symbols.map(u8::to_ascii_uppercase));
        } else {
            text.extend(line.iter().map(u8::to_ascii_uppercase));
        }
        let fits = text.len() - self.text_start <= MAX_LENGTH;
        if fits { Ok(()) } else { Err(Cause::TooLong(MAX_LENGTH)) }
    }

    fn end_record(&mut self, block: &mut Block) {
        let start = self.written_start;
        // The sequence and the scores of an empty read are blank lines, which FASTQ needs.
        if self.kind == Kind::Fastq && block.text.len() == self.text_start {
            let header = memchr(b'\n', &block.written[start..]).unwrap_or_default();
            block.written.insert(start + header, b'\n');
            block.written.push(b'\n');
        }
        block.origins.push(Origin { line: self.line, written: start..block.written.len() - 1 });
        block.text.push(b'\n');
        (self.text_start, self.written_start) = (block.text.len(), block.written.len());
        self.expected = Part::Header;
    }
}

/// The first word after the `@` or `+`. Trimmers add to the header's other words, and not to both.
fn id(line: &[u8]) -> &[u8] {
    line[1..].trim_ascii_start().split(u8::is_ascii_whitespace).next().unwrap_or_default()
}

fn check_scores(scores: &[u8]) -> Result<(), Cause> {
    // A fold has no early exit, and so is vectorised.
    if scores.iter().fold(true, |all, score| all & score.is_ascii_graphic()) {
        return Ok(());
    }
    scores.iter().find(|score| !score.is_ascii_graphic()).map_or(Ok(()), |&s| Err(Cause::Score(s)))
}

/// Replaces `to` with what `from` holds past `start`.
fn move_end(from: &mut Vec<u8>, start: usize, to: &mut Vec<u8>) -> Result<(), Cause> {
    to.clear();
    to.try_reserve(from.len() - start)?;
    to.extend(&from[start..]);
    from.truncate(start);
    Ok(())
}
