//! The templates of runs of symbols, in two passes: one for a sample, and one to count.

use std::collections::HashSet;
use std::num::NonZeroUsize;

use regpat_core::{LineKind, Template, is_blank, lines};
use regpat_io::{Block, Error, Input};
use regpat_sequences::{Census, Sample};

/// The templates that hold any reads, most frequent first. None if `inputs` are text.
pub(super) fn mine(
    inputs: &[Input],
    threads: NonZeroUsize,
) -> Result<Option<Vec<Template>>, Error> {
    let Some(sample) = sample(inputs, threads)? else { return Ok(None) };
    let empty = Census::new(sample.fit());
    let mut census = empty.clone();
    for input in inputs {
        let parts = in_parts(input, threads, &empty, Census::add_lines)?;
        parts.into_iter().for_each(|part| census.merge(part));
    }
    Ok(Some(census.templates().into_iter().filter(|template| template.count > 0).collect()))
}

/// A sample of `inputs`, unless they are text. Text that shows itself at once is spared the pass.
fn sample(inputs: &[Input], threads: NonZeroUsize) -> Result<Option<Sample>, Error> {
    let is_filled = |block: &Block| block.kind().is_sequences() || !is_blank(block.text());
    let mut firsts = inputs.iter().filter_map(|input| input.peek().transpose());
    let first = firsts.find(|block| block.as_ref().map_or(true, is_filled)).transpose()?;
    let are_sequences = first.as_ref().is_some_and(|block| block.kind().is_sequences());
    if !are_sequences && first.is_some_and(|block| !may_be_symbols(&block)) {
        return Ok(None);
    }
    let mut sample = Sample::default();
    for input in inputs {
        input.pin()?;
        let parts = in_parts(input, threads, &Sample::default(), Sample::add_lines)?;
        parts.iter().for_each(|part| sample.merge(part));
    }
    Ok((are_sequences || sample.is_symbols()).then_some(sample))
}

/// Whether lines that start with those of `first` may turn out to be runs of symbols.
fn may_be_symbols(first: &Block) -> bool {
    const ENOUGH: usize = 500;
    let lines: Vec<_> = lines(first.text()).filter(|line| !is_blank(line)).take(ENOUGH).collect();
    let runs: Vec<_> =
        lines.iter().copied().filter(|line| LineKind::is_run(line.trim_ascii())).collect();
    // A stream may give its title first, and a sorted file its shortest lines, or one many times.
    let is_early = lines.len() < 2 || (lines.len() < ENOUGH / 10 && !runs.is_empty());
    let is_unvaried =
        runs.len() > ENOUGH / 2 && runs.concat().iter().collect::<HashSet<_>>().len() <= 4;
    is_early || is_unvaried || LineKind::of(runs) == LineKind::Symbols
}

/// What each thread makes of its share of `input`, starting from `empty`.
fn in_parts<T: Clone + Send + Sync>(
    input: &Input,
    threads: NonZeroUsize,
    empty: &T,
    add: fn(&mut T, &[u8]),
) -> Result<Vec<T>, Error> {
    let work = |part: &mut T, block: &Block| {
        add(part, block.text());
        Ok(())
    };
    input.open()?.in_order(threads, || empty.clone(), work, Ok)
}
