//! The templates of runs of symbols, in two passes: one for a sample, and one to count.

use std::num::NonZeroUsize;

use regpat_core::{LineKind, Template, is_blank, lines};
use regpat_io::{Block, Input};
use regpat_sequences::{Census, Overlaps, ReadLabeler, Sample};

use super::mates;
use crate::error::Error;
use crate::profile::Profile;
use crate::scan::{MatchOptions, Scanner};

/// Plain lines are text if more than this many of them are, wherever those stand. So a log is known
/// from its start, and yet the answer does not depend on the order of the lines.
const MOST_TEXT_LINES: u64 = 1000;
/// So many bytes of an input are looked at before it is pinned.
const HEAD: usize = 1 << 20;

/// The templates of some reads.
#[derive(Debug)]
pub(super) struct Library {
    /// Those of one mate stand together, the most frequent first.
    pub(super) templates: Vec<Template>,
    /// Which mate each input is, from 1. Empty unless they are mates.
    mates: Vec<usize>,
}

impl Library {
    /// The templates of the input at this `place` among those that were mined.
    pub(super) fn templates_of(&self, place: usize) -> Vec<Template> {
        let own = self.mates.get(place).copied();
        self.templates.iter().filter(|template| template.mate() == own).cloned().collect()
    }

    /// The profile of each template, from the inputs of its own mate.
    pub(super) fn profiles(
        &self,
        inputs: &[Input],
        options: &MatchOptions,
    ) -> Result<Vec<Profile>, Error> {
        let mut profiles = Vec::new();
        for own in self.templates.chunk_by(|a, b| a.mate() == b.mate()) {
            let is_own =
                |&(place, _): &(usize, &Input)| self.mates.get(place).copied() == own[0].mate();
            let inputs: Vec<_> =
                inputs.iter().enumerate().filter(is_own).map(|(_, input)| input).collect();
            profiles.extend(Profile::all(own, &Scanner::of_reads(own.into(), options), &inputs)?);
        }
        Ok(profiles)
    }
}

/// The `known` templates and those that hold any other reads. None if `inputs` are text, and no
/// template of reads is known.
pub(super) fn mine(
    inputs: &[Input],
    known: &[Template],
    threads: NonZeroUsize,
) -> Result<Option<Library>, Error> {
    if let Some(lanes) = mates::lanes(inputs)? {
        return mine_mates(inputs, &lanes, known, threads).map(Some);
    }
    let templates = mine_reads(inputs, known, threads)?;
    Ok(templates.map(|templates| Library { templates, mates: Vec::new() }))
}

/// The templates of the reads of all `inputs` together, beside the `known` ones. None if they are text.
/// [`Mining`](crate::Mining) also keeps mates apart.
pub fn mine_reads(
    inputs: &[Input],
    known: &[Template],
    threads: NonZeroUsize,
) -> Result<Option<Vec<Template>>, Error> {
    let Some(sample) = sample(inputs, known.is_empty(), threads)? else { return Ok(None) };
    count(inputs.iter(), sample.fit_beside(known, None), known, threads).map(Some)
}

/// Mines each mate by itself, over all `lanes`.
fn mine_mates(
    inputs: &[Input],
    lanes: &[Vec<usize>],
    known: &[Template],
    threads: NonZeroUsize,
) -> Result<Library, Error> {
    let (mut samples, mut overlaps) =
        (vec![Sample::default(); lanes[0].len()], Overlaps::default());
    for lane in lanes {
        let mates: Vec<_> = lane.iter().map(|&place| &inputs[place]).collect();
        mates::read_lane(&mates, &mut samples, &mut overlaps)?;
    }
    let mut adapters = vec![None; samples.len() - 2];
    adapters.extend(overlaps.adapters());
    let mut library = Library { templates: Vec::new(), mates: vec![0; inputs.len()] };
    for (index, (sample, adapter)) in samples.iter().zip(adapters).enumerate() {
        let labeler = sample.fit_beside(known, adapter.as_deref());
        let mut own =
            count(lanes.iter().map(|lane| &inputs[lane[index]]), labeler, known, threads)?;
        own.iter_mut()
            .flat_map(|template| &mut template.reads)
            .for_each(|r| r.mate = Some(index + 1));
        library.templates.extend(own);
        lanes.iter().for_each(|lane| library.mates[lane[index]] = index + 1);
    }
    Ok(library)
}

/// The templates of `labeler` that are `known` or hold reads of `inputs`, with their counts.
fn count<'a>(
    inputs: impl Iterator<Item = &'a Input>,
    labeler: ReadLabeler,
    known: &[Template],
    threads: NonZeroUsize,
) -> Result<Vec<Template>, Error> {
    let empty = Census::new(labeler);
    let mut census = empty.clone();
    for input in inputs {
        input.pin()?;
        let parts = in_parts(input, threads, &empty, |part, block| part.add_lines(block.text()))?;
        parts.into_iter().for_each(|part| census.merge(part));
    }
    let is_kept =
        |template: &Template| template.count > 0 || known.iter().any(|old| old.id == template.id);
    Ok(census.templates().into_iter().filter(is_kept).collect())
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
    Ok(input.open()?.in_order(threads, || empty.clone(), work, Ok::<_, regpat_io::Error>)?)
}
