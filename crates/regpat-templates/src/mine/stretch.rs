//! Mines a log that is cut anywhere, even inside a stack trace.

use memchr::{memchr, memchr_iter};

use crate::mine::mined::Mined;
use crate::mine::miner::Miner;
use crate::record::reading::Reading;
use crate::record::split::last_sure_start;
use crate::tuning::MAX_RECORD_BYTES;

/// Single lines are gathered into blocks of this size, since a block is split into records faster.
const BLOCK: usize = 32 << 10;

/// A [`Miner`] for a stretch of a log, whose lines come in pieces of any size.
///
/// The lines at its two ends may belong to records of its neighbours, so it keeps them as they are.
/// Stretches that are [appended](Self::append) in their order give the templates of the whole log,
/// wherever it was cut. If no record was cut, or lines are not joined, any order does.
///
/// ```
/// use regpat_templates::{Miner, Stretch};
///
/// let (mut first, mut second) = (Stretch::new(Miner::new()), Stretch::new(Miner::new()));
/// first.add(b"job 1 failed\njava.io.IOException: full\n");
/// second.add(b"\tat a.Sink.put(Sink.java:9)\n");
/// first.append(Stretch::from_bytes(&second.to_bytes())?)?;
/// assert_eq!(first.finish().templates().len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stretch {
    /// The lines before the first that surely starts a record. Until one is found, they are the tail.
    pub(super) head: Option<Vec<u8>>,
    pub(super) miner: Miner,
    /// The lines that later ones may continue, and those that wait for a block to fill.
    pub(super) tail: Vec<u8>,
    /// The length at which the tail is next looked at.
    due: usize,
}

/// Stretches that read their lines in different ways, and so cannot be joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the miners differ in their field, their joining of lines or their known templates")]
#[non_exhaustive]
pub struct UnlikeMiners;

impl Stretch {
    /// A stretch without lines, whose records go to `miner`.
    pub fn new(miner: Miner) -> Self {
        let head = (!miner.reader.reading.joins_lines()).then(Vec::new);
        Self { head, miner, tail: Vec::new(), due: BLOCK }
    }

    /// A stretch that reads as this one does, and has no lines.
    #[must_use]
    pub fn fresh(&self) -> Self {
        Self::new(self.miner.fresh())
    }

    /// How it reads text.
    pub fn reading(&self) -> &Reading {
        &self.miner.reader.reading
    }

    /// Adds the next lines. The last needs no LF.
    pub fn add(&mut self, text: &[u8]) {
        if !text.is_empty() {
            self.add_line(text.strip_suffix(b"\n").unwrap_or(text));
        }
    }

    /// Adds the next line, which comes without its line end.
    #[inline]
    pub fn add_line(&mut self, line: &[u8]) {
        self.tail.extend_from_slice(line);
        self.tail.push(b'\n');
        if self.tail.len() >= self.due {
            self.mine_whole_records();
        }
    }

    /// Adds the stretch that comes next in the log.
    ///
    /// # Errors
    ///
    /// If it reads text in another way, or started from other templates.
    pub fn append(&mut self, next: Self) -> Result<(), UnlikeMiners> {
        if self.miner.fresh().to_bytes() != next.miner.fresh().to_bytes() {
            return Err(UnlikeMiners);
        }
        if let Some(head) = next.head {
            self.tail.extend(head);
            self.cut(self.tail.len());
        }
        self.miner.merge(next.miner);
        self.add(&next.tail);
        Ok(())
    }

    /// Finds the templates, as if the stretch were the whole log.
    pub fn finish(self) -> Mined {
        self.into_miner().finish()
    }

    /// Its miner, with the records at both ends too.
    pub(super) fn into_miner(mut self) -> Miner {
        self.miner.add_block(&self.head.unwrap_or_default());
        self.miner.add_block(&self.tail);
        self.miner
    }

    pub(super) fn mine_whole_records(&mut self) {
        if self.head.is_none() {
            // Lines that never show where a record starts must not fill the memory.
            let guess = || {
                let more = memchr(b'\n', self.tail.get(MAX_RECORD_BYTES..)?)?;
                Some(self.reading().whole_entries(&self.tail[..=MAX_RECORD_BYTES + more]))
            };
            if let Some(end) = early_sure_start(&self.tail).or_else(guess) {
                self.cut(end);
            }
        }
        if self.head.is_some() {
            self.cut(self.reading().whole_entries(&self.tail));
        }
        // A long record is not searched again for each of its lines.
        self.due = BLOCK.max(2 * self.tail.len());
    }

    /// Moves on to `end` in the tail, where a record starts.
    fn cut(&mut self, end: usize) {
        match self.head {
            None => self.head = Some(self.tail[..end].to_vec()),
            Some(_) => self.miner.add_block(&self.tail[..end]),
        }
        self.tail.drain(..end);
    }
}

/// A place near the start of `text` where a record starts, whatever lines came before.
fn early_sure_start(text: &[u8]) -> Option<usize> {
    let ends = memchr_iter(b'\n', text).zip(1usize..);
    let doubling = ends.filter(|(_, count)| count.is_power_of_two()).map(|(at, _)| at + 1);
    doubling.chain([text.len()]).find_map(|end| last_sure_start(&text[..end]))
}
