//! Lines that a program holds in memory.

use std::io::{self, Read};
use std::sync::Arc;

use memchr::memchr_iter;
use regpat_core::without_line_end;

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
    /// The item that is being read, and how many of its bytes were.
    next: usize,
    start: usize,
}

impl Listed {
    pub(crate) fn new(lines: Arc<dyn LineList>) -> Self {
        Self { lines, next: 0, start: 0 }
    }
}

impl Read for Listed {
    /// It fills `buffer`. Short reads would give small blocks, and leave the threads that get them idle.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (mut filled, count) = (0, self.lines.count());
        while filled < buffer.len() && self.next < count {
            let mut rest = &bare_line(self.lines.item(self.next).unwrap_or_default())[self.start..];
            let copied = rest.read(&mut buffer[filled..])?;
            (filled, self.start) = (filled + copied, self.start + copied);
            if let Some(end) = buffer.get_mut(filled) {
                *end = b'\n';
                (filled, self.next, self.start) = (filled + 1, self.next + 1, 0);
            }
        }
        Ok(filled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_read_but_the_last_is_full() {
        let mut listed = Listed::new(Arc::new(vec!["one", "a longer line", "", "four"]));
        let (mut buffer, mut reads) = ([0; 5], Vec::new());
        while let count @ 1.. = listed.read(&mut buffer).unwrap() {
            reads.push(String::from_utf8_lossy(&buffer[..count]).into_owned());
        }
        assert_eq!(reads, ["one\na", " long", "er li", "ne\n\nf", "our\n"]);
    }
}
