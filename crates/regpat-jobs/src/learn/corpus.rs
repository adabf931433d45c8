//! Whole files in memory, for learning.

use std::collections::TryReserveError;

use regpat_core::{is_blank, lines, without_colour};
use regpat_io::{Block, Input};

use crate::error::Error;
use crate::learn::{LearnError, LearnOptions, Learned, Method, learn_with};

/// The most memory that the examples may take, at [`EXAMPLE_COST`] more than its length for each.
const MAX_SIZE: u64 = 4 << 30;
/// About what is kept of an example beside its text, here and in the learner.
const EXAMPLE_COST: u64 = 100;

/// The examples in some files, and where each stood: what `regpat learn` reads.
///
/// An example is a line that is not blank, without its colour codes, or a sequence that is not empty.
///
/// ```
/// use regpat_io::Input;
/// use regpat_jobs::{Corpus, LearnOptions};
///
/// let inputs = [Input::stream("scans", &b"scan_0012.tiff\n\nscan_0907.tiff\n"[..])];
/// let corpus = Corpus::read(&inputs)?;
/// assert_eq!(corpus.learn(&LearnOptions::default())?.pattern.to_string(), "scan_*.tiff");
/// assert_eq!(corpus.place(1).line, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Corpus<'i> {
    inputs: &'i [Input],
    text: Vec<u8>,
    /// Where each example ends in `text`, and its line.
    examples: Vec<(usize, u64)>,
    /// The index of each input's first example.
    firsts: Vec<usize>,
    has_plain_lines: bool,
}

/// Where an example stood.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Place<'i> {
    /// Its file.
    pub input: &'i Input,
    /// The number of its first line, from 1.
    pub line: u64,
}

impl<'i> Corpus<'i> {
    /// Reads all of `inputs`.
    ///
    /// # Errors
    ///
    /// If one cannot be read, or they pass 4 GiB, counting 100 bytes more for each example.
    pub fn read(inputs: &'i [Input]) -> Result<Self, Error> {
        let (text, examples, firsts) = Default::default();
        let mut corpus = Self { inputs, text, examples, firsts, has_plain_lines: false };
        let mut block = Block::default();
        for input in inputs {
            corpus.firsts.push(corpus.len());
            let mut reader = input.open()?;
            while reader.fill(&mut block)? {
                corpus.add(&block).map_err(|_| Error::OutOfMemory(input.to_string()))?;
                if corpus.text.len() as u64 + EXAMPLE_COST * corpus.len() as u64 > MAX_SIZE {
                    return Err(Error::CorpusTooLarge {
                        input: input.to_string(),
                        limit: MAX_SIZE,
                    });
                }
            }
        }
        Ok(corpus)
    }

    /// As [`learn_with`] on the [`examples`](Self::examples), whose indices it gives.
    ///
    /// FASTA and FASTQ go to the likelihood learner whatever their symbols are, and the negatives
    /// are then read in upper case, as the sequences are.
    ///
    /// # Errors
    ///
    /// Those of [`learn_with`].
    pub fn learn(&self, options: &LearnOptions) -> Result<Learned, LearnError> {
        if self.has_plain_lines {
            return learn_with(&self.examples(), options);
        }
        let upper: Vec<_> =
            options.negatives.iter().map(|text| text.to_ascii_uppercase()).collect();
        let negatives = &upper.iter().map(Vec::as_slice).collect::<Vec<_>>();
        let method = options.method.or(Some(Method::Likelihood));
        learn_with(&self.examples(), &LearnOptions { method, negatives, ..*options })
    }

    /// The examples, in the order read.
    pub fn examples(&self) -> Vec<&[u8]> {
        let mut start = 0;
        let example = |&(end, _): &_| &self.text[std::mem::replace(&mut start, end)..end];
        self.examples.iter().map(example).collect()
    }

    /// The number of examples.
    pub fn len(&self) -> usize {
        self.examples.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.examples.is_empty()
    }

    /// The inputs that it was read from.
    pub fn inputs(&self) -> &'i [Input] {
        self.inputs
    }

    /// Where the example of this index stood.
    ///
    /// # Panics
    ///
    /// If there is no such example.
    pub fn place(&self, index: usize) -> Place<'i> {
        let input = self.firsts.partition_point(|&first| first <= index) - 1;
        Place { input: &self.inputs[input], line: self.examples[index].1 }
    }

    fn add(&mut self, block: &Block) -> Result<(), TryReserveError> {
        self.text.try_reserve(block.text().len())?;
        let plain = without_colour(block.text());
        for (record, text) in block.records().zip(lines(&plain)).filter(|(_, text)| !is_blank(text))
        {
            self.has_plain_lines |= !block.kind().is_sequences();
            self.text.extend(text);
            self.examples.try_reserve(1)?;
            self.examples.push((self.text.len(), record.line));
        }
        Ok(())
    }
}
