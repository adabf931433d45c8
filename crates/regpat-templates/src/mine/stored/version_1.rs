//! Converts the miners that regpat 0.2.0 stored.
//!
//! Their shapes were cut by other rules and have no outcomes, so each is read anew from its example.

use std::collections::BTreeMap;

use regpat_core::SlotKind;
use serde::Deserialize;

use super::{Records, Stored, StoredMinerError, StoredSummary, decoded};
use crate::mine::miner::Miner;
use crate::mine::stretch::Stretch;
use crate::outcome::RecordOutcome;
use crate::record::entry::Entry;
use crate::shape::{Tag, Value, mask, shape_of};

/// What a stretch started with. Its version followed, then its head, its miner and its tail, and a hash.
const STRETCH_MAGIC: &[u8] = b"regpat stretch\0";

#[derive(Deserialize)]
struct Old {
    field: Option<String>,
    single_lines: bool,
    without_field: u64,
    known: Option<(Vec<u8>, BTreeMap<usize, Records>)>,
    /// A shape had one byte for each value.
    rows: Vec<(Vec<u8>, Vec<OldValue>, Records)>,
}

/// A value's place in its shape, its kind, and whether it stood for many names or texts that were folded.
type OldValue = (usize, String, bool);

pub(super) fn stretch(bytes: &[u8]) -> Result<Option<Stretch>, StoredMinerError> {
    let body = match bytes.strip_prefix(STRETCH_MAGIC) {
        Some([1, body @ ..]) => body,
        Some(&[version, ..]) => return Err(StoredMinerError::Version(version)),
        _ => return Err(StoredMinerError::Foreign),
    };
    Ok(decoded::<(_, Vec<u8>, _)>(bytes, body).and_then(|(head, stored, tail)| {
        let mut stretch = Stretch::new(miner(stored.strip_prefix(super::MAGIC)?.get(1..)?)?);
        (stretch.head, stretch.tail) = (head, tail);
        Some(stretch)
    }))
}

pub(super) fn miner(body: &[u8]) -> Option<Miner> {
    let (old, []) = postcard::take_from_bytes(body).ok()? else { return None };
    let Old { field, single_lines, without_field, known, rows } = old;
    let reread = |mut records: Records| {
        records.example = Entry::of_line(&records.example).covered.into_owned();
        let outcome = RecordOutcome::of(&records.example);
        let counted = |wording: &str| (wording.to_owned(), records.count);
        let failures = outcome.failure().map(counted).into_iter().collect();
        let states = outcome.states().map(counted).collect();
        (shape_of(&records.example), StoredSummary { records, failures, states })
    };
    let known = known.map(|(file, all)| {
        (file, all.into_iter().map(|(at, records)| (at, reread(records).1)).collect())
    });
    let rows = rows.into_iter().map(|(text, values, records)| {
        let (shape, summary) = reread(records);
        // A folded shape has slots where its example has words, so it cannot be read anew.
        let is_flood = values.iter().any(|(.., is_flood)| *is_flood);
        Some((if is_flood { flood(&text, &values)? } else { shape }, summary))
    });
    let (rows, head, tail) = (rows.collect::<Option<_>>()?, None, Vec::new());
    // Version 1 kept no cells, so its lines are mined as a log.
    let cells = Default::default();
    let stored = Stored { field, single_lines, without_field, known, rows, cells, head, tail };
    Some(stored.into_stretch()?.miner)
}

fn flood(text: &[u8], old: &[OldValue]) -> Option<Vec<u8>> {
    let (mut values, mut shape) = (Vec::<Value>::new(), Vec::new());
    for (at, kind, is_flood) in old {
        let kind = *SlotKind::ALL.iter().find(|known| known.name() == kind)?;
        let is_placed = *at < text.len() && values.last().is_none_or(|last| last.end() <= *at);
        let tag = if *is_flood { Tag::Slot(kind) } else { Tag::Value(kind) };
        values.push(is_placed.then(|| Value::new(*at..at + 1, tag))?);
    }
    mask(text, &values, &mut shape);
    Some(shape)
}
