//! Leaves lines out. A block's lines follow each other in its input, so each run that is kept becomes one.

use std::{mem, vec};

use memchr::memchr_iter;

use super::block::Block;
use crate::error::Fault;

/// Gets the blocks of one reading in order, and says for each line whether it is kept.
pub type Sieve = Box<dyn FnMut(&[u8]) -> Vec<bool> + Send>;

pub(crate) struct Sifted {
    sieves: Vec<Sieve>,
    /// The block that is being divided. Its first line is the one at `start`.
    held: Block,
    start: usize,
    /// The rest of it: whether a run is kept, and its number of lines.
    runs: vec::IntoIter<(bool, usize)>,
}

impl Sifted {
    pub(crate) fn new(sieves: Vec<Sieve>) -> Option<Self> {
        let (held, runs) = Default::default();
        (!sieves.is_empty()).then_some(Self { sieves, held, start: 0, runs })
    }

    /// Puts the next run into `block`, and says whether there was one. `read` gives all lines.
    pub(crate) fn fill(
        &mut self,
        block: &mut Block,
        mut read: impl FnMut(&mut Block) -> Result<bool, Fault>,
    ) -> Result<bool, Fault> {
        while !self.next_run(block) {
            if !read(block)? {
                return Ok(false);
            }
            let both = |a: Vec<bool>, b: Vec<bool>| a.iter().zip(b).map(|(a, b)| a & b).collect();
            let verdicts = self.sieves.iter_mut().map(|sieve| sieve(&block.text));
            let kept = verdicts.reduce(both).unwrap_or_default();
            if !kept.contains(&false) {
                break;
            } else if kept.contains(&true) {
                let runs = kept.chunk_by(|a, b| a == b).map(|run| (run[0], run.len()));
                (self.runs, self.start) = (runs.collect::<Vec<_>>().into_iter(), 0);
                mem::swap(&mut self.held, block);
            }
        }
        Ok(true)
    }

    fn next_run(&mut self, block: &mut Block) -> bool {
        for (is_kept, count) in &mut self.runs {
            let rest = &self.held.text[self.start..];
            let length = memchr_iter(b'\n', rest).nth(count - 1).map_or(rest.len(), |end| end + 1);
            block.first_line = self.held.first_line;
            self.held.first_line += count as u64;
            self.start += length;
            if is_kept {
                rest[..length].clone_into(&mut block.text);
                return true;
            }
        }
        false
    }
}
