//! A miner as bytes, so that it can be kept, or sent to another machine and merged there.

use std::collections::BTreeMap;
use std::sync::Arc;

use regpat_core::SlotKind;
use serde::{Deserialize, Serialize};

use crate::lex::value::Value;
use crate::mine::known::Known;
use crate::mine::miner::Miner;
use crate::record::reading::Reading;
use crate::set::file::write_templates;
use crate::set::ranked::TemplateSet;
use crate::shape::masked::Shape;
use crate::shape::seen::Seen;

/// What the bytes start with. The version follows, in one byte, and then [`Stored`] as postcard writes it.
const MAGIC: &[u8] = b"regpat miner\0";
const VERSION: u8 = 1;
/// No miner has seen more records, so sums of counts that were read cannot overflow.
const MAX_RECORDS: u64 = 1 << 52;

impl Miner {
    /// All that the miner knows, in a format that has a version.
    ///
    /// ```
    /// use regpat_templates::Miner;
    ///
    /// let (mut here, mut there) = (Miner::new(), Miner::new());
    /// here.add(b"job 1 started");
    /// there.add(b"job 2 started");
    /// here.merge(Miner::from_bytes(&there.to_bytes())?);
    /// assert_eq!(here.finish().templates()[0].count, 2);
    /// # Ok::<(), regpat_templates::StoredMinerError>(())
    /// ```
    pub fn to_bytes(&self) -> Vec<u8> {
        let place = |value: &Value| (value.start(), value.kind.name().into(), value.is_crowd);
        let mut rows: Vec<_> = self.table.rows().collect();
        rows.sort_unstable_by_key(|&(shape, _)| shape);
        let row = |(shape, seen): (&Shape, &Seen)| {
            (shape.text().to_vec(), shape.values().iter().map(place).collect(), seen.clone())
        };
        let known = self.known.as_ref().map(|known| {
            let mut file = Vec::new();
            // Writing to memory cannot fail.
            let _ = write_templates(known.set.templates(), &mut file);
            (file, known.seen.clone())
        });
        let Reading { field, single_lines, .. } = self.reading.clone();
        let stored = Stored {
            field,
            single_lines,
            without_field: self.without_field,
            known,
            rows: rows.into_iter().map(row).collect(),
        };
        postcard::to_extend(&stored, [MAGIC, &[VERSION]].concat()).unwrap_or_default()
    }

    /// The miner that gave these [bytes](Self::to_bytes).
    ///
    /// # Errors
    ///
    /// If they are not a miner's, are damaged, or have a later version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, StoredMinerError> {
        match bytes.strip_prefix(MAGIC) {
            Some([VERSION, rest @ ..]) => match postcard::take_from_bytes::<Stored>(rest) {
                Ok((stored, [])) => stored.into_miner().ok_or(StoredMinerError::Damaged),
                _ => Err(StoredMinerError::Damaged),
            },
            Some(&[version, ..]) => Err(StoredMinerError::Version(version)),
            _ => Err(StoredMinerError::Foreign),
        }
    }
}

/// Why some bytes give no [`Miner`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StoredMinerError {
    /// They do not start as a miner's do.
    #[error("these bytes are not a stored miner")]
    Foreign,
    /// They have this version, which is not known.
    #[error("the stored miner has version {0}, and this regpat reads version {VERSION}")]
    Version(u8),
    /// They are cut short, or contradict themselves.
    #[error("the stored miner is damaged")]
    Damaged,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    field: Option<String>,
    single_lines: bool,
    without_field: u64,
    /// A template file, and the records of some of its templates.
    known: Option<(Vec<u8>, BTreeMap<usize, Seen>)>,
    rows: Vec<(Vec<u8>, Vec<StoredValue>, Seen)>,
}

/// A value's place in its shape, its kind, and whether it is a crowd's.
type StoredValue = (usize, String, bool);

impl Stored {
    fn into_miner(self) -> Option<Miner> {
        let Self { field, single_lines, without_field, known, rows } = self;
        let mut all = rows
            .iter()
            .map(|(.., seen)| seen)
            .chain(known.iter().flat_map(|(_, seen)| seen.values()));
        let total = all.try_fold(without_field, |total, seen| {
            total.checked_add(seen.count).filter(|_| seen.is_sound())
        });
        total.filter(|&total| total <= MAX_RECORDS)?;

        let mut miner = Miner::new().reading(Reading { field, single_lines, ..Default::default() });
        miner.without_field = without_field;
        if let Some((file, seen)) = known {
            let set = TemplateSet::parse(&file).ok().filter(|set| !set.is_plain())?;
            seen.keys().all(|&template| template < set.templates().len()).then_some(())?;
            miner.known = Some(Known { seen, ..Known::new(Arc::new(set)) });
        }
        for (text, values, seen) in rows {
            miner.table.insert(shape(&text, &values)?, seen);
        }
        Some(miner)
    }
}

fn shape(text: &[u8], stored: &[StoredValue]) -> Option<Shape> {
    let mut values: Vec<Value> = Vec::new();
    for (at, kind, is_crowd) in stored {
        let kind = *SlotKind::ALL.iter().find(|known| known.name() == kind)?;
        let is_placed = *at < text.len().min(Value::REACH)
            && values.last().is_none_or(|last| last.end() <= *at);
        values.push(
            is_placed
                .then(|| if *is_crowd { Value::crowd } else { Value::new }(*at..at + 1, kind))?,
        );
    }
    let mut shape = Shape::default();
    shape.mask(text, &values);
    Some(shape)
}
