//! Counting in a large plain file on every core. Most of its time goes into copying the file out of
//! the system's cache, so the threads must read side by side too.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use anyhow::Result;
use rayon::prelude::*;

use super::lines::Lines;
use super::{Block, Kind, Source, decode};

/// About the bytes that a thread takes at a time.
const PART_SIZE: u64 = 2 << 20;

/// The sum of `count` over the blocks of `source`, whose lines are not numbered.
///
/// `None` if the source is small, is not a plain file, or has a fault. A [`Reader`](super::Reader)
/// then does the job, and can name the line at fault.
pub(crate) fn sum_in_parts(
    source: &Source,
    count: impl Fn(&Block) -> Result<u64> + Sync,
) -> Option<u64> {
    let size = source.size().filter(|&size| size > 2 * PART_SIZE && source.kind == Kind::Lines)?;
    let mut file = BufReader::new(File::open(&source.path).ok()?);
    if source.is_named_gz() || !decode::is_plain(file.fill_buf().ok()?) {
        return None;
    }
    let cuts = cuts(&mut file, size).ok()?;
    let sum_in_part = |block: &mut Block, part: &[u64]| -> Result<u64> {
        let mut file = File::open(&source.path)?;
        file.seek(SeekFrom::Start(part[0]))?;
        let (mut lines, mut sum) = (Lines::new(file.take(part[1] - part[0])), 0);
        while lines.fill_unnumbered(block)? {
            sum += count(block)?;
        }
        Ok(sum)
    };
    let sums = cuts.par_windows(2).map_init(Block::default, sum_in_part);
    rayon::ThreadPoolBuilder::new().build().ok()?.install(|| sums.sum::<Result<_>>()).ok()
}

/// Starts of lines about [`PART_SIZE`] apart, and the file's end.
fn cuts(file: &mut BufReader<File>, size: u64) -> io::Result<Vec<u64>> {
    let (mut cuts, mut at) = (vec![0], 0);
    while at < size {
        at = file.seek(SeekFrom::Start(at + PART_SIZE))? + file.skip_until(b'\n')? as u64;
        cuts.push(at.min(size));
    }
    Ok(cuts)
}
