//! Lines that a program holds in memory.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use memchr::memchr_iter;
use regpat_core::without_line_end;

/// The bytes of lines that are laid end to end at once. They stay in the processor's cache.
const BATCH: usize = 128 << 10;

/// Lines in memory, such as a column of a data frame, for an [`Input::of_lines`](crate::Input::of_lines).
///
/// An item may end in a line end, and may hold several lines. A missing item is read as a blank line.
pub trait LineList: Send + Sync {
    /// The number of items.
    fn count(&self) -> usize;

    /// The item at `index`, which is below the count. None if it is missing.
    fn item(&self, index: usize) -> Option<&[u8]>;

    /// Writes the items from `index` on to `text`, until that has `size` bytes. Gives the next index.
    fn write_from(&self, mut index: usize, text: &mut Vec<u8>, size: usize) -> usize {
        while index < self.count() && text.len() < size {
            text.extend_from_slice(bare_line(self.item(index).unwrap_or_default()));
            text.push(b'\n');
            index += 1;
        }
        index
    }

    /// For each item, the place among the rising line `numbers` of the first that is one of its lines.
    ///
    /// ```
    /// use regpat_io::LineList;
    ///
    /// assert_eq!(vec!["1\n", "2", "3\n4\n5", "6"].places(&[1, 4, 5, 6]), [Some(0), None, Some(1), Some(3)]);
    /// ```
    fn places(&self, numbers: &[u64]) -> Vec<Option<usize>> {
        let (mut last_line, mut next) = (0, 0);
        let place = |index| {
            let (item, first) = (self.item(index), next);
            let text = without_line_end(item.unwrap_or_default());
            last_line += 1 + memchr_iter(b'\n', text).count() as u64;
            next += numbers[next..].iter().take_while(|&&number| number <= last_line).count();
            item.and((next > first).then_some(first))
        };
        (0..self.count()).map(place).collect()
    }
}

impl<T: AsRef<[u8]> + Send + Sync> LineList for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn item(&self, index: usize) -> Option<&[u8]> {
        Some(self[index].as_ref())
    }
}

/// `item` without its line end, and without the byte order mark that a file's first line may have kept.
#[inline]
pub fn bare_line(item: &[u8]) -> &[u8] {
    without_line_end(item.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(item))
}

/// The text of a [`LineList`].
pub(crate) struct Listed {
    lines: Arc<dyn LineList>,
    next: usize,
    batch: Cursor<Vec<u8>>,
}

impl Listed {
    pub(crate) fn new(lines: Arc<dyn LineList>) -> Self {
        Self { lines, next: 0, batch: Cursor::default() }
    }
}

impl Read for Listed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.batch.position() == self.batch.get_ref().len() as u64 {
            self.batch.set_position(0);
            self.batch.get_mut().clear();
            self.next = self.lines.write_from(self.next, self.batch.get_mut(), BATCH);
        }
        self.batch.read(buffer)
    }
}
