//! FASTA and FASTQ: from a file's lines to one line a record.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};

use super::block::Record;
use super::lines::Lines;
use super::{Block, Kind, Line, MAX_LENGTH, reserve};

const AS_LINES: &str = "`--input lines` reads plain lines";

/// Gathers lines into records.
pub(super) struct Sequences {
    kind: Kind,
    /// The file's own lines, as last read.
    unparsed: Block,
    /// The record being read: the number of its header line, its lines, and its sequence.
    line: u64,
    written: Vec<u8>,
    sequence: Vec<u8>,
    expected: Part,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Header,
    Sequence,
    /// This many more quality scores.
    Quality(usize),
}

impl Sequences {
    pub(super) fn new(kind: Kind) -> Self {
        let (unparsed, written, sequence) = Default::default();
        Self { kind, unparsed, line: 0, written, sequence, expected: Part::Header }
    }

    /// Reads until a record is whole, and says whether there was one.
    pub(super) fn fill(&mut self, lines: &mut Lines<impl Read>, block: &mut Block) -> Result<bool> {
        block.text.clear();
        block.records.clear();
        block.written.clear();
        let mut unparsed = std::mem::take(&mut self.unparsed);
        while block.records.is_empty() {
            if !lines.fill(&mut unparsed)? {
                match self.expected {
                    Part::Header => return Ok(false),
                    _ if self.kind == Kind::Fasta => self.end_record(block),
                    _ => bail!("line {}: the file ends inside this FASTQ record", self.line),
                }
            }
            for line in unparsed.lines().filter(|line| !line.is_blank()) {
                self.add(line, block).with_context(|| format!("line {}", line.number))?;
            }
        }
        self.unparsed = unparsed;
        Ok(true)
    }

    fn add(&mut self, line: Line, block: &mut Block) -> Result<()> {
        let text = line.text.trim_ascii();
        match (self.kind, self.expected, text[0]) {
            (Kind::Fasta, _, b';') => return Ok(()),
            (Kind::Fasta, _, b'>') | (Kind::Fastq, Part::Header, b'@') => {
                if self.expected != Part::Header {
                    self.end_record(block);
                }
                (self.line, self.expected) = (line.number, Part::Sequence);
            }
            (Kind::Fasta, Part::Header, _) => {
                bail!("a FASTA record must start with `>`; {AS_LINES}")
            }
            (_, Part::Header, _) => bail!("a FASTQ record must start with `@`; {AS_LINES}"),
            (Kind::Fastq, Part::Sequence, b'@') => bail!("the record above lacks its `+` line"),
            (Kind::Fastq, Part::Sequence, b'+') => {
                self.expected = Part::Quality(self.sequence.len())
            }
            (_, Part::Sequence, _) => self.extend_sequence(text)?,
            (_, Part::Quality(left), _) => {
                let left = left.checked_sub(text.len()).with_context(|| {
                    format!("the record at line {} needs one quality score a symbol", self.line)
                })?;
                self.expected = Part::Quality(left);
            }
        }
        reserve(&mut self.written, text.len() + 1)?;
        self.written.extend(text);
        self.written.push(b'\n');
        if self.expected == Part::Quality(0) {
            self.end_record(block);
        }
        Ok(())
    }

    fn extend_sequence(&mut self, text: &[u8]) -> Result<()> {
        reserve(&mut self.sequence, text.len())?;
        // Some programs write the symbols in groups of ten.
        if memchr::memchr2(b' ', b'\t', text).is_some() {
            let symbols = text.iter().filter(|byte| !byte.is_ascii_whitespace());
            self.sequence.extend(symbols.map(u8::to_ascii_uppercase));
        } else {
            self.sequence.extend(text.iter().map(u8::to_ascii_uppercase));
        }
        let (fits, limit) = (self.sequence.len() <= MAX_LENGTH, MAX_LENGTH >> 20);
        ensure!(fits, "the sequence is longer than the limit of {limit} MiB");
        Ok(())
    }

    fn end_record(&mut self, block: &mut Block) {
        // The sequence and the scores of an empty read are blank lines, which FASTQ needs.
        if self.kind == Kind::Fastq && self.sequence.is_empty() {
            let header = memchr::memchr(b'\n', &self.written).unwrap_or_default();
            self.written.insert(header, b'\n');
            self.written.push(b'\n');
        }
        let start = block.written.len();
        move_to_end(&mut self.written, &mut block.written);
        block.records.push(Record { line: self.line, written: start..block.written.len() - 1 });
        move_to_end(&mut self.sequence, &mut block.text);
        block.text.push(b'\n');
        self.expected = Part::Header;
    }
}

/// A chromosome is the first record of its block, and so is not copied.
fn move_to_end(from: &mut Vec<u8>, to: &mut Vec<u8>) {
    if to.is_empty() { std::mem::swap(from, to) } else { to.append(from) }
}
