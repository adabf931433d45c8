//! The templates of text, in one pass.

use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};

use regpat_core::Template;
use regpat_io::{Block, Input, Reader};
use regpat_templates::{Mined, Miner, Reading};

use crate::error::Error;
use crate::files::records::{each_record, whole_records};

/// The records that were mined whole, since they lack the [field](Reading::field).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WithoutField {
    /// How many there are.
    pub count: u64,
    /// The name of the input that has the first.
    pub input: String,
    /// The number of the first.
    pub line: u64,
}

/// The templates of `inputs` as text, beside the `known` ones. [`Mining`](crate::Mining) also takes reads.
pub fn mine_text(
    inputs: &[Input],
    reading: &Reading,
    known: &[Template],
    threads: NonZeroUsize,
) -> Result<(Mined, Option<WithoutField>), Error> {
    let empty = Miner::new().reading(reading.clone()).starting_from(known.to_vec());
    let (miner, mut first) = (Mutex::new(empty.fresh()), None);
    for input in inputs {
        let reader = whole_records(input, reading.clone(), None)?;
        if reader.kind().is_sequences() && reading.field.is_none() && known.is_empty() {
            return Err(Error::SequencesAmongText(input.to_string()));
        }
        let line = add(reader, reading, threads, &empty, &miner)?;
        first = first.or(line.map(|line| (input.to_string(), line)));
    }
    let mined = miner.into_inner().unwrap_or_else(PoisonError::into_inner).finish_on(threads);
    let count = mined.without_field();
    if let Some(field) = reading.field.as_ref().filter(|_| count > 0)
        && count == mined.templates().iter().map(|template| template.count).sum::<u64>()
    {
        return Err(Error::NoField(field.clone()));
    }
    Ok((mined, first.map(|(input, line)| WithoutField { count, input, line })))
}

/// Adds what `reader` gives to `shared`, and gives the number of its first line that lacks the field.
fn add(
    reader: Reader,
    reading: &Reading,
    threads: NonZeroUsize,
    empty: &Miner,
    shared: &Mutex<Miner>,
) -> Result<Option<u64>, Error> {
    let work = |miner: &mut Miner, block: &Block| {
        let (before, mut first) = (miner.without_field(), None);
        each_record(reading, block, |line, record| {
            miner.add_entry(record);
            first = first.or((miner.without_field() > before).then_some(line));
        });
        miner.spill_into(shared, threads);
        Ok::<_, Error>(first)
    };
    let mut first = None;
    let note = |line| {
        first = first.or(line);
        Ok(())
    };
    for miner in reader.in_order(threads, || empty.fresh(), work, note)? {
        shared.lock().unwrap_or_else(PoisonError::into_inner).merge(miner);
    }
    Ok(first)
}
