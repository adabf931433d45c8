//! Files whose reads pair up by name, and so are one library.

use std::collections::HashMap;

use regpat_io::{Block, Input, Reader, Record};
use regpat_sequences::{Overlaps, Sample};

use crate::error::Error;

/// Files are compared on the names of so many reads, or of those in so many bytes.
const HEAD: (usize, usize) = (1000, 4 << 20);

/// Why files cannot be mined as mates.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MateError {
    /// Two mates have different reads at one place.
    #[error("these mates are out of step: record {record} is {first}, but {second}")]
    OutOfStep {
        /// The number of the first record that differs, from 1.
        record: u64,
        /// That record's name, line and file in one mate, or the end of the file.
        first: String,
        /// The same in the other.
        second: String,
    },
    /// The first of these files has fewer mates than the second.
    #[error("{0} has fewer mates than {1}, so they cannot be mined together")]
    Uneven(String, String),
}

/// The first reads of a FASTA or FASTQ file.
#[derive(Default)]
struct Head {
    /// Their sequences, by their names.
    reads: HashMap<Vec<u8>, Vec<u8>>,
    count: usize,
    /// The number of the mate, if the first header gives it.
    mark: Option<u8>,
}

/// The places in `inputs` of the mates of each lane. None if no two inputs are mates.
pub(super) fn lanes(inputs: &[Input]) -> Result<Option<Vec<Vec<usize>>>, Error> {
    if inputs.len() < 2 {
        return Ok(None);
    }
    let mut heads = Vec::new();
    for input in inputs {
        let Some(head) = Head::of(input)? else { return Ok(None) };
        heads.push(head);
    }
    let mut lanes: Vec<Vec<usize>> = Vec::new();
    for (place, head) in heads.iter().enumerate() {
        match lanes.iter_mut().find(|lane| heads[lane[0]].pairs_with(head)) {
            Some(lane) => lane.push(place),
            None => lanes.push(vec![place]),
        }
    }
    // Files that are marked as two mates but share no name are out of step, which reading them reports.
    if let [Head { mark: Some(first), .. }, Head { mark: Some(second), .. }] = heads[..]
        && first != second
    {
        return Ok(Some(vec![vec![0, 1]]));
    }
    let most = lanes.iter().max_by_key(|lane| lane.len()).map_or(&[][..], Vec::as_slice);
    match lanes.iter().find(|lane| lane.len() < most.len()) {
        Some(few) => {
            Err(MateError::Uneven(inputs[few[0]].to_string(), inputs[most[0]].to_string()))?
        }
        None => Ok((most.len() > 1).then_some(lanes)),
    }
}

impl Head {
    /// None if `input` is not FASTA or FASTQ.
    fn of(input: &Input) -> Result<Option<Self>, Error> {
        let (mut head, mut bytes, mut is_named) = (Self::default(), 0, true);
        input.peek_while(|block| {
            is_named = block.kind().is_sequences();
            for record in block.records().take(HEAD.0 - head.count) {
                head.mark = if head.count == 0 { mark(&record) } else { head.mark };
                head.reads.insert(name(&record).into(), record.text.into());
                head.count += 1;
            }
            bytes += block.text().len();
            is_named && head.count < HEAD.0 && bytes < HEAD.1
        })?;
        Ok(is_named.then_some(head))
    }

    /// Whether most names are the same, and name other sequences: a copy of a file is not its mate.
    fn pairs_with(&self, other: &Self) -> bool {
        let is_paired = |(name, read): &(&Vec<u8>, &Vec<u8>)| {
            other.reads.get(*name).is_some_and(|theirs| theirs != *read)
        };
        2 * self.reads.iter().filter(is_paired).count() > self.count.min(other.count)
    }
}

/// What mates' headers share: the first word, without `/1` or the `.1` of `SRR1.7.1`.
fn name<'b>(record: &Record<'b>) -> &'b [u8] {
    let header = record.header().unwrap_or_default();
    match header.split(u8::is_ascii_whitespace).next().unwrap_or_default() {
        [name @ .., b'/', b'1'..=b'4'] => name,
        [name @ .., b'.', b'1'..=b'4'] if name.contains(&b'.') => name,
        name => name,
    }
}

/// The mate's number in `name/2`, or in Illumina's `name 2:N:0:…`.
fn mark(record: &Record) -> Option<u8> {
    let mut words = record.header()?.split(u8::is_ascii_whitespace);
    match (words.next()?, words.next()) {
        ([.., b'/', mark @ b'1'..=b'4'], _)
        | (_, Some([mark @ b'1'..=b'4', b':', b'N' | b'Y', ..])) => Some(*mark),
        _ => None,
    }
}

/// Reads the `mates` of one lane side by side into their `samples`, and the last two into `overlaps`:
/// index reads come first in the order of names.
pub(super) fn read_lane(
    mates: &[&Input],
    samples: &mut [Sample],
    overlaps: &mut Overlaps,
) -> Result<(), Error> {
    let mut cursors =
        mates.iter().map(|input| Cursor::new(input)).collect::<Result<Vec<_>, _>>()?;
    let mut done = 0;
    loop {
        cursors.iter_mut().try_for_each(Cursor::refill)?;
        let most = cursors.iter().map(|cursor| cursor.left).min().unwrap_or(0);
        let rows: Vec<Vec<_>> =
            cursors.iter().map(|own| own.records().take(most.max(1)).collect()).collect();
        for (input, own) in mates.iter().zip(&rows).skip(1) {
            let differs = |&at: &usize| rows[0].get(at).map(name) != own.get(at).map(name);
            if let Some(at) = (0..most.max(1)).find(differs) {
                let (first, second) = (place(rows[0].get(at), mates[0]), place(own.get(at), input));
                Err(MateError::OutOfStep { record: done + at as u64 + 1, first, second })?;
            }
        }
        if most == 0 {
            return Ok(());
        }
        for (sample, own) in samples.iter_mut().zip(&rows) {
            own.iter().for_each(|record| sample.add(record.text));
        }
        if let [.., first, second] = &rows[..] {
            first
                .iter()
                .zip(second)
                .for_each(|(first, second)| overlaps.add(first.text, second.text));
        }
        cursors.iter_mut().for_each(|cursor| cursor.left -= most);
        done += most as u64;
    }
}

fn place(record: Option<&Record>, input: &Input) -> String {
    match record {
        Some(record) => {
            format!("`{}` at line {} of {input}", name(record).escape_ascii(), record.line)
        }
        None => format!("past the end of {input}"),
    }
}

/// A file's present block, and how many of its records are still to come.
struct Cursor {
    reader: Reader<'static>,
    block: Block,
    count: usize,
    left: usize,
}

impl Cursor {
    fn new(input: &Input) -> Result<Self, Error> {
        input.pin()?;
        Ok(Self { reader: input.open()?, block: Block::default(), count: 0, left: 0 })
    }

    /// Reads on if the block is used up. At the file's end, none is left.
    fn refill(&mut self) -> Result<(), Error> {
        while self.left == 0 && self.reader.fill(&mut self.block)? {
            self.count = self.block.records().count();
            self.left = self.count;
        }
        Ok(())
    }

    fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.block.records().skip(self.count - self.left).take(self.left)
    }
}
