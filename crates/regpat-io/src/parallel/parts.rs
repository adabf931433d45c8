//! Counting in a large plain file. Most of its time goes into copying the file out of the system's
//! cache, so the threads must read side by side too.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::num::NonZeroUsize;
use std::path::Path;

use rayon::prelude::*;
use same_file::Handle;

use crate::error::Error;
use crate::input::Input;
use crate::record::{Block, Lines};

/// About the bytes that a thread takes at a time.
const PART_SIZE: u64 = 2 << 20;

impl Input {
    /// The sum of `count` over all blocks, on at most `threads` threads. The numbers of the
    /// records' lines are not to be relied on.
    ///
    /// # Errors
    ///
    /// Those of reading.
    pub fn sum(
        &self,
        threads: NonZeroUsize,
        count: impl Fn(&Block) -> u64 + Sync,
    ) -> Result<u64, Error> {
        let reader = self.open()?;
        let size = self.size().filter(|&size| reader.is_verbatim && size > 2 * PART_SIZE);
        let in_parts = |(path, size)| sum_in_parts(path, size, threads, &count);
        // If a part has a fault, the reader meets it too, and can name its line.
        if let Some(sum) = self.unpinned_file().zip(size).and_then(in_parts) {
            return Ok(sum);
        }
        let mut sum = 0;
        let add = |count| {
            sum += count;
            Ok(())
        };
        reader.in_order(threads, || (), |(), block| Ok(count(block)), add).map(|_| sum)
    }
}

fn sum_in_parts(
    path: &Path,
    size: u64,
    threads: NonZeroUsize,
    count: impl Fn(&Block) -> u64 + Sync,
) -> Option<u64> {
    let whole = Handle::from_path(path).ok()?;
    let cuts = cuts(whole.as_file(), size).ok()?;
    let sum_in_part = |block: &mut Block, part: &[u64]| {
        // A log may be rotated meanwhile.
        let handle = Handle::from_path(path).ok().filter(|handle| *handle == whole)?;
        handle.as_file().seek(SeekFrom::Start(part[0])).ok()?;
        let (mut lines, mut sum) = (Lines::new(handle.as_file().take(part[1] - part[0])), 0);
        while lines.fill_unnumbered(block).ok()? {
            sum += count(block);
        }
        Some(sum)
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build().ok()?;
    pool.install(|| cuts.par_windows(2).map_init(Block::default, sum_in_part).sum())
}

/// Starts of lines about [`PART_SIZE`] apart, and the file's end.
fn cuts(file: &File, size: u64) -> io::Result<Vec<u64>> {
    let (mut file, mut cuts, mut at) = (BufReader::new(file), vec![0], 0);
    while at < size {
        at = file.seek(SeekFrom::Start(at + PART_SIZE))? + file.skip_until(b'\n')? as u64;
        cuts.push(at.min(size));
    }
    Ok(cuts)
}
