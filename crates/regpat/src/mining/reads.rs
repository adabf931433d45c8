//! The templates of runs of symbols, in two passes: one for a sample, and one to count.

use std::num::NonZeroUsize;

use regpat_core::{LineKind, Template, is_blank, lines};
use regpat_io::{Block, Error, Input};
use regpat_sequences::{Census, Sample};

/// Plain lines are text if more than this many of them are, wherever those stand. So a log is known
/// from its start, and yet the answer does not depend on the order of the lines.
const MOST_TEXT_LINES: u64 = 1000;
/// So many bytes of an input are looked at before it is pinned.
const HEAD: usize = 1 << 20;

/// The `known` templates and those that hold any other reads, most frequent first. None if `inputs`
/// are text, and no template of reads is known.
pub(super) fn mine(
    inputs: &[Input],
    known: &[Template],
    threads: NonZeroUsize,
) -> Result<Option<Vec<Template>>, Error> {
    let Some(sample) = sample(inputs, known.is_empty(), threads)? else { return Ok(None) };
    let empty = Census::new(sample.fit_beside(known));
    let mut census = empty.clone();
    for input in inputs {
        input.pin()?;
        let parts = in_parts(input, threads, &empty, |part, block| part.add_lines(block.text()))?;
        parts.into_iter().for_each(|part| census.merge(part));
    }
    let is_kept =
        |template: &Template| template.count > 0 || known.iter().any(|old| old.id == template.id);
    Ok(Some(census.templates().into_iter().filter(is_kept).collect()))
}

/// A sample of `inputs`, unless they `may_be_text` and are.
fn sample(
    inputs: &[Input],
    may_be_text: bool,
    threads: NonZeroUsize,
) -> Result<Option<Sample>, Error> {
    let mut survey = Survey::default();
    for input in inputs {
        let (mut head, mut bytes) = (Survey::default(), 0);
        let is_text = |survey: &Survey, head: &Survey| {
            may_be_text && survey.text + head.text > MOST_TEXT_LINES
        };
        let is_all = input.peek_while(|block| {
            head.add(&block);
            bytes += block.text().len();
            bytes < HEAD && !is_text(&survey, &head)
        })?;
        if is_text(&survey, &head) {
            return Ok(None);
        } else if is_all {
            survey.merge(&head);
        } else {
            input.pin()?;
            let parts = in_parts(input, threads, &Survey::default(), Survey::add)?;
            parts.iter().for_each(|part| survey.merge(part));
        }
    }
    let Survey { mut sequences, runs, run_count, text } = survey;
    let is_symbols =
        text <= MOST_TEXT_LINES.min(run_count) && (run_count == 0 || runs.is_symbols());
    sequences.merge(&runs);
    Ok((is_symbols || !may_be_text).then_some(sequences))
}

/// What some inputs hold.
#[derive(Clone, Default)]
struct Survey {
    /// The records of FASTA and FASTQ.
    sequences: Sample,
    /// The plain lines that may be runs of symbols, and how many there are of them and of the others.
    runs: Sample,
    run_count: u64,
    text: u64,
}

impl Survey {
    fn add(&mut self, block: &Block) {
        if block.kind().is_sequences() {
            return self.sequences.add_lines(block.text());
        }
        for line in lines(block.text()).filter(|line| !is_blank(line)) {
            if LineKind::may_be_symbols(line) {
                self.runs.add(line);
                self.run_count += 1;
            } else {
                self.text += 1;
            }
        }
    }

    fn merge(&mut self, other: &Self) {
        self.sequences.merge(&other.sequences);
        self.runs.merge(&other.runs);
        self.run_count += other.run_count;
        self.text += other.text;
    }
}

/// What each thread makes of its share of `input`, starting from `empty`.
fn in_parts<T: Clone + Send + Sync>(
    input: &Input,
    threads: NonZeroUsize,
    empty: &T,
    add: fn(&mut T, &Block),
) -> Result<Vec<T>, Error> {
    let work = |part: &mut T, block: &Block| {
        add(part, block);
        Ok(())
    };
    input.open()?.in_order(threads, || empty.clone(), work, Ok)
}
