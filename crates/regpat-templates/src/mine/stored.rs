//! A miner as bytes, so that it can be kept, or sent to another machine and merged there.

mod version_1;

use std::collections::BTreeMap;
use std::sync::Arc;

use regpat_lists::StoredCensus;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::file::update::update_templates;
use crate::mine::miner::{Known, Miner};
use crate::mine::stretch::Stretch;
use crate::mine::summary::Summary;
use crate::record::reading::Reading;
use crate::set::TemplateSet;
use crate::shape::{ESCAPE, Tag};
use crate::tuning::MAX_DISTINCT_LINES;
use crate::value::secret::without_secrets;

/// What the bytes start with. The version follows in one byte, then [`Stored`] as postcard writes it,
/// and last a hash of all that.
const MAGIC: &[u8] = b"regpat miner\0";
const VERSION: u8 = 2;
/// No miner has seen more records, so sums of counts that were read cannot overflow.
const MAX_RECORDS: u64 = 1 << 52;

impl Miner {
    /// All that the miner knows, in a format that has a version and shows any damage.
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
        Stored::new(self, Some(b""), b"").to_bytes()
    }

    /// The miner that gave these [bytes](Self::to_bytes).
    ///
    /// # Errors
    ///
    /// If they are not a miner's, are damaged, or have a later version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, StoredMinerError> {
        Stretch::from_bytes(bytes).map(Stretch::into_miner)
    }
}

impl Stretch {
    /// All that it knows, in the format of a [miner](Miner::to_bytes).
    pub fn to_bytes(&mut self) -> Vec<u8> {
        self.mine_whole_records();
        Stored::new(&self.miner, self.head.as_deref(), &self.tail).to_bytes()
    }

    /// The stretch that gave these [bytes](Self::to_bytes).
    ///
    /// # Errors
    ///
    /// If they are not a miner's, are damaged, or have a later version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, StoredMinerError> {
        let stretch = match bytes.strip_prefix(MAGIC) {
            Some([VERSION, body @ ..]) => decoded(bytes, body).and_then(Stored::into_stretch),
            Some([1, body @ ..]) => version_1::miner(body).map(Stretch::new),
            Some(&[version, ..]) => return Err(StoredMinerError::Version(version)),
            _ => version_1::stretch(bytes)?,
        };
        stretch.ok_or(StoredMinerError::Damaged)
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
    #[error("the stored miner has version {0}, and this regpat reads up to version {VERSION}")]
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
    /// A template file, and the records of its templates.
    known: Option<(Vec<u8>, BTreeMap<usize, StoredSummary>)>,
    rows: Vec<(Vec<u8>, StoredSummary)>,
    cells: StoredCensus,
    /// The lines at the two ends of a stretch.
    head: Option<Vec<u8>>,
    tail: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct StoredSummary {
    records: Records,
    failures: BTreeMap<String, u64>,
    states: BTreeMap<String, u64>,
}

#[derive(Serialize, Deserialize)]
struct Records {
    count: u64,
    given_up: u64,
    example: Vec<u8>,
    lines: Vec<u32>,
}

impl Stored {
    fn new(miner: &Miner, head: Option<&[u8]>, tail: &[u8]) -> Self {
        let rows = miner.reader.shapes.rows.iter();
        let mut rows: Vec<_> = rows.map(|row| (row.shape.to_vec(), (&row.item).into())).collect();
        rows.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let known = miner.known.as_ref().map(|known| {
            // Only a text that is replaced can be refused.
            let file = update_templates(b"", known.set.templates()).unwrap_or_default();
            (
                file,
                known.summaries.iter().map(|(&place, summary)| (place, summary.into())).collect(),
            )
        });
        let Reading { field, single_lines, .. } = miner.reader.reading.clone();
        let (head, tail) =
            (head.map(|head| without_secrets(head).into()), without_secrets(tail).into());
        let cells = miner.cells.stored(without_secrets);
        let without_field = miner.without_field;
        Self { field, single_lines, without_field, known, rows, cells, head, tail }
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_extend(self, [MAGIC, &[VERSION]].concat()).unwrap_or_default();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    fn into_stretch(self) -> Option<Stretch> {
        let Self { field, single_lines, without_field, known, rows, cells, head, tail } = self;
        let mut miner = Miner::new().reading(Reading { field, single_lines, ..Default::default() });
        let mut room = MAX_RECORDS.checked_sub(without_field)?;
        miner.without_field = without_field;
        if let Some((file, summaries)) = known {
            let mut known = Known::new(Arc::new(TemplateSet::parse(&file).ok()?));
            for (place, summary) in summaries {
                known.set.templates().get(place)?;
                known.summaries.insert(place, summary.checked(&mut room)?);
            }
            miner.known = Some(known);
        }
        for (shape, summary) in rows {
            let has_tag =
                |at: usize| shape.get(at + 1).is_some_and(|&tag| Tag::from_byte(tag).is_some());
            memchr::memchr_iter(ESCAPE, &shape).all(has_tag).then_some(())?;
            miner.reader.shapes.item(&shape).merge(summary.checked(&mut room)?);
        }
        room.checked_sub(cells.count()?)?;
        miner.cells.extend(cells);
        miner.keep_within_budget();
        let mut stretch = Stretch::new(miner);
        (stretch.head, stretch.tail) = (head, tail);
        Some(stretch)
    }
}

impl From<&Summary> for StoredSummary {
    fn from(Summary { count, given_up, example, lines, outcomes }: &Summary) -> Self {
        let (example, lines) = (without_secrets(example).into(), lines.clone());
        let records = Records { count: *count, given_up: *given_up, example, lines };
        Self { records, failures: outcomes.failures.clone(), states: outcomes.states.clone() }
    }
}

impl StoredSummary {
    /// None if no records could have given it, or they are more than there is `room` for.
    fn checked(self, room: &mut u64) -> Option<Summary> {
        let Self { records: Records { count, given_up, example, lines }, failures, states } = self;
        let mut counts = failures.values().chain(states.values());
        *room =
            counts.try_fold(room.checked_sub(count)?, |room, &count| room.checked_sub(count))?;
        let is_sound = count >= given_up.max(1) && (1..=MAX_DISTINCT_LINES).contains(&lines.len());
        let mut summary = Summary { count, given_up, example, lines, ..Summary::default() };
        (summary.outcomes.failures, summary.outcomes.states) = (failures, states);
        is_sound.then_some(summary)
    }
}

/// What `body` holds, if `bytes`, whose end it is, end in the hash of the rest.
fn decoded<T: DeserializeOwned>(bytes: &[u8], body: &[u8]) -> Option<T> {
    let (hashed, &hash) = bytes.split_last_chunk()?;
    (xxh3_64(hashed) == u64::from_le_bytes(hash)).then(|| postcard::from_bytes(body).ok())?
}
