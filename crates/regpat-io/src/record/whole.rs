//! Holds the last lines of a block back, so that lines that belong together stay in one block.

use std::io::Read;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{mem, thread};

use memchr::memchr_iter;

use super::block::Block;
use super::lines::Lines;
use crate::error::Fault;

/// Gives the length of the start of some lines that no later line belongs to.
pub(crate) type Cut = Box<dyn Fn(&[u8]) -> usize + Send>;

pub(crate) struct Whole {
    cut: Cut,
    held: Block,
    /// What stopped the reading, to be told after the lines before it.
    fault: Option<Fault>,
    /// The blocks of a live stream, and how long held lines wait for the next.
    live: Option<(Receiver<Result<Block, Fault>>, Duration)>,
}

impl Whole {
    pub(crate) fn new(cut: Cut) -> Self {
        Self { cut, held: Block::default(), fault: None, live: None }
    }

    /// From now on a thread reads `lines`, so that waiting for them can be broken off.
    pub(crate) fn follow(
        &mut self,
        mut lines: Lines<impl Read + Send + 'static>,
        patience: Duration,
    ) -> Result<(), Fault> {
        let (sender, receiver) = mpsc::sync_channel(1);
        thread::Builder::new().spawn(move || {
            loop {
                let mut block = Block::default();
                let Some(read) =
                    lines.fill(&mut block).map(|filled| filled.then_some(block)).transpose()
                else {
                    return;
                };
                if read.is_err() | sender.send(read).is_err() {
                    return;
                }
            }
        })?;
        self.live = Some((receiver, patience));
        Ok(())
    }

    /// Puts the next whole lines into `block`, and says whether there were any.
    pub(crate) fn fill(
        &mut self,
        lines: &mut Lines<impl Read>,
        block: &mut Block,
    ) -> Result<bool, Fault> {
        while self.fault.is_none() {
            match self.read(lines, block) {
                Ok(true) => {}
                Ok(false) => break,
                Err(fault) => {
                    self.fault = Some(fault);
                    break;
                }
            }
            if !self.held.text.is_empty() {
                block.text.splice(..0, self.held.text.iter().copied());
                block.first_line = self.held.first_line;
            }
            let cut = (self.cut)(&block.text).min(block.text.len());
            self.held.text.clear();
            self.held.text.extend_from_slice(&block.text[cut..]);
            block.text.truncate(cut);
            self.held.first_line =
                block.first_line + memchr_iter(b'\n', &block.text).count() as u64;
            if cut > 0 {
                return Ok(true);
            }
        }
        *block = mem::take(&mut self.held);
        if block.text.is_empty() { self.fault.take().map_or(Ok(false), Err) } else { Ok(true) }
    }

    /// False at the end, and when held lines have waited long enough.
    fn read(&self, lines: &mut Lines<impl Read>, block: &mut Block) -> Result<bool, Fault> {
        let Some((receiver, patience)) = &self.live else { return lines.fill(block) };
        let next = match self.held.text.is_empty() {
            true => receiver.recv().map_err(RecvTimeoutError::from),
            false => receiver.recv_timeout(*patience),
        };
        let Ok(next) = next else { return Ok(false) };
        *block = next?;
        Ok(true)
    }
}
