//! Whole files in memory, for learning.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::input::{Block, Reader, Source, reserve};
use crate::rows::Cell;

/// The most memory that the lines may take, at [`LINE_COST`] more than its length for each.
const MAX_SIZE: u64 = 4 << 30;
/// About what is kept of a line beside its text, here and in the learner.
const LINE_COST: u64 = 100;
/// The most lines that a note names.
const MAX_NAMED: usize = 10;

/// The lines of some files that are not blank, and where each stood.
pub(super) struct Held<'s> {
    text: Vec<u8>,
    /// Where each line ends in `text`, and its number in its file.
    lines: Vec<(usize, u64)>,
    /// Each file, with the index of its first line.
    files: Vec<(&'s Source, usize)>,
}

impl<'s> Held<'s> {
    pub(super) fn read(sources: &'s [Source]) -> Result<Self> {
        let mut held = Self { text: Vec::new(), lines: Vec::new(), files: Vec::new() };
        for source in sources {
            held.files.push((source, held.len()));
            for block in Reader::open(source)? {
                let advice = || format!("{source}: too much to learn from (`head` takes a part)");
                held.add(&block?).with_context(advice)?;
            }
        }
        Ok(held)
    }

    fn add(&mut self, block: &Block) -> Result<()> {
        reserve(&mut self.text, block.text().len())?;
        reserve(&mut self.lines, block.lines().count())?;
        for line in block.lines().filter(|line| !line.is_blank()) {
            self.text.extend(line.text);
            self.lines.push((self.text.len(), line.number));
        }
        let size = self.text.len() as u64 + LINE_COST * self.len() as u64;
        ensure!(size <= MAX_SIZE, "the limit is {} GiB", MAX_SIZE >> 30);
        Ok(())
    }

    /// Puts the lines in upper case, as sequences are.
    pub(super) fn ignore_case(&mut self) {
        self.text.make_ascii_uppercase();
    }

    pub(super) fn len(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn lines(&self) -> Vec<&[u8]> {
        let mut start = 0;
        self.lines
            .iter()
            .map(|&(end, _)| &self.text[std::mem::replace(&mut start, end)..end])
            .collect()
    }

    /// Such as `lines 1, 7 and 12 of a.txt`. Of many, the first few are named.
    pub(super) fn places(&self, indices: &[usize]) -> String {
        let (named, others) = indices.split_at(indices.len().min(MAX_NAMED));
        let by_file = named.chunk_by(|&a, &b| self.file(a).path == self.file(b).path);
        let mut parts: Vec<_> = by_file.map(|indices| self.places_in_one_file(indices)).collect();
        parts.extend((!others.is_empty()).then(|| format!("{} more", others.len())));
        listed(&parts)
    }

    pub(super) fn places_json(&self, indices: &[usize]) -> Value {
        let place = |&index: &usize| {
            let file = Cell::Text(self.file(index).path.as_os_str().as_encoded_bytes());
            json!({ "file": file, "line": self.lines[index].1 })
        };
        indices.iter().map(place).collect()
    }

    fn places_in_one_file(&self, indices: &[usize]) -> String {
        let numbers: Vec<_> =
            indices.iter().map(|&index| self.lines[index].1.to_string()).collect();
        let noun = if numbers.len() == 1 { "line" } else { "lines" };
        let file = if self.files.len() > 1 {
            format!(" of {}", self.file(indices[0]))
        } else {
            String::new()
        };
        format!("{noun} {}{file}", listed(&numbers))
    }

    fn file(&self, index: usize) -> &Source {
        self.files[self.files.partition_point(|&(_, first)| first <= index) - 1].0
    }
}

/// `a, b and c`.
pub(super) fn listed(items: &[String]) -> String {
    match items {
        [before @ .., last] if !before.is_empty() => format!("{} and {last}", before.join(", ")),
        _ => items.concat(),
    }
}
