//! Counts the shapes of a stream of records.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

use regpat_core::Template;
use regpat_lists::CellCensus;

use crate::mine::finish::finish;
use crate::mine::list::census;
use crate::mine::mined::Mined;
use crate::mine::summary::Summary;
use crate::mine::table::{drain, shrink};
use crate::outcome::counts;
use crate::record::entry::Entry;
use crate::record::reader::ShapeReader;
use crate::record::reading::Reading;
use crate::set::TemplateSet;
use crate::set::labeler::Cache;
use crate::shape::shape_of;
use crate::threads::cores;
use crate::tuning::{FLOOD_BUDGET, SHAPE_BUDGET};

/// The templates of `lines`, which come without their line ends. Blank lines are skipped.
///
/// Each line stands alone. To join stack traces to their messages, give a [`Miner`] blocks of lines.
pub fn mine(lines: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Mined {
    let mut miner = Miner::new();
    lines.into_iter().for_each(|line| miner.add(line.as_ref()));
    miner.finish()
}

/// Mines a stream of records, in memory that follows their distinct shapes and has a fixed bound.
///
/// The result is the same for any order of the records, any number of threads and any merging of
/// miners, and repeated records change only the counts. That holds for up to about 70,000
/// shapes. Beyond, it holds where the shapes differ in names or free text, and no [detail is given
/// up](Mined::given_up).
///
/// If nearly all records are one value each, the templates are the [formats](regpat_lists) of that list.
/// In a list, repeated values also count as evidence for a format.
///
/// ```
/// use regpat_templates::Miner;
///
/// let mut miner = Miner::new();
/// miner.add_block(b"job 1 started\njob 2 started\njob 1 failed\r\n");
/// let mined = miner.finish();
///
/// let label = mined.labeler().label(b"job 2 started").unwrap();
/// assert_eq!(mined.templates()[label].pattern.to_string(), "job * started");
/// ```
#[derive(Clone, Debug)]
pub struct Miner {
    pub(super) reader: ShapeReader<Summary>,
    pub(super) cells: CellCensus,
    /// The weight at which the table of shapes is next shrunk, if it has been before.
    limit: Option<usize>,
    /// How many records lacked the field.
    pub(super) without_field: u64,
    pub(super) known: Option<Known>,
}

/// The templates that a miner started from.
#[derive(Clone, Debug)]
pub(super) struct Known {
    pub(super) set: Arc<TemplateSet>,
    /// Made at the first record.
    cache: Option<Cache>,
    /// The records that fit them, by the template's place.
    pub(super) summaries: BTreeMap<usize, Summary>,
}

impl Known {
    pub(super) fn new(set: Arc<TemplateSet>) -> Self {
        Self { set, cache: None, summaries: BTreeMap::new() }
    }
}

impl Default for Miner {
    fn default() -> Self {
        let (reader, cells) = (ShapeReader::default(), census());
        Self { reader, cells, limit: None, without_field: 0, known: None }
    }
}

impl Miner {
    /// A miner that has seen no lines.
    pub fn new() -> Self {
        Self::default()
    }

    /// This miner, reading text in this way from now on.
    #[must_use]
    pub fn reading(mut self, reading: Reading) -> Self {
        // The values of a field are never taken for a list, whose formats would not know the failures
        // of the whole records.
        if reading.field.is_some() {
            self.cells.close();
        }
        self.reader.reading = reading;
        self.known.iter_mut().for_each(|known| known.cache = None);
        self
    }

    /// This miner, starting from known templates. Call this before adding lines.
    ///
    /// They stay in the result with their ids, and count the records that they fit. Where new lines are
    /// best described by widening one, the wider template has the old id among its
    /// [`former_ids`](Template::former_ids). A plain pattern, or one with a value among its constants,
    /// is never widened.
    ///
    /// ```
    /// use regpat_templates::{Miner, mine};
    ///
    /// let known = mine(["door north opened", "bell"]).templates().to_vec();
    /// let mut miner = Miner::new().starting_from(known.clone());
    /// miner.add_block(b"door south opened\ndoor east opened\ndoor annex opened\n");
    /// let mined = miner.finish();
    /// assert_eq!(mined.templates()[0].pattern.to_string(), "door * opened");
    /// assert!(known.iter().all(|old| mined.templates().iter().any(|new| new.has_id(old.id))));
    /// ```
    #[must_use]
    pub fn starting_from(self, templates: Vec<Template>) -> Self {
        let known = |templates| Known::new(Arc::new(TemplateSet::of_templates(templates)));
        Self { known: (!templates.is_empty()).then(|| known(templates)), ..self }
    }

    /// Adds one line, without its line end. A blank line is skipped.
    pub fn add(&mut self, line: &[u8]) {
        self.add_entry(&Entry::of_line(line));
    }

    /// Adds one record.
    #[inline]
    pub fn add_entry(&mut self, record: &Entry) {
        if let Some(Known { set, cache, summaries }) = &mut self.known {
            let cache = cache.get_or_insert_with(|| Cache::new(set, &self.reader.reading));
            let Some(found) = cache.label(set, record) else { return };
            if let Some(place) = found.fits {
                self.without_field += u64::from(found.lacks_field);
                return summaries.entry(place).or_default().add(&found.text, found.outcome);
            }
        }
        if self.cells.is_open() && self.add_cell(record) {
            return;
        }
        if let Some(read) = self.reader.read(record, |_, _, _| ()) {
            read.row.item.add(&read.text, read.outcome);
            self.without_field += u64::from(read.lacks_field);
            self.keep_within_budget();
        }
    }

    /// Adds the records of a block of whole lines. LF ends a line, and CRs before it are no part of it.
    ///
    /// For a log in several blocks, each must be [whole records](Reading::whole_entries).
    pub fn add_block(&mut self, block: &[u8]) {
        self.reader.reading.entries(block).for_each(|record| self.add_entry(&record));
    }

    /// Moves the records to `shared` if they take more than one thread's share of the memory.
    ///
    /// Threads with a [`fresh`](Self::fresh) miner each call this between blocks, so that only one
    /// miner grows large, and [`merge`](Self::merge) theirs at the end.
    pub fn spill_into(&mut self, shared: &Mutex<Self>, threads: NonZeroUsize) {
        if self.reader.shapes.weight > SHAPE_BUDGET / threads {
            shared.lock().unwrap_or_else(PoisonError::into_inner).take(self);
        }
    }

    /// Adds the records that `other` has seen. It must have started from the same templates.
    pub fn merge(&mut self, mut other: Self) {
        self.take(&mut other);
    }

    /// How many records so far were mined whole, since they lack the [field](Reading::field).
    pub fn without_field(&self) -> u64 {
        self.without_field
    }

    /// Finds the templates, on all cores.
    pub fn finish(self) -> Mined {
        self.finish_on(cores())
    }

    /// Finds the templates, on at most this many threads.
    pub fn finish_on(mut self, threads: NonZeroUsize) -> Mined {
        let mut known = self.formats();
        let rows = drain(&mut self.reader.shapes);
        let given_up = rows.iter().map(|(_, summary)| summary.given_up).sum();
        if let Some(Known { set, mut summaries, .. }) = self.known {
            for (place, template) in set.templates().iter().enumerate() {
                // The counts are those of the new records, and every outcome stays known.
                let mut summary = summaries.remove(&place).unwrap_or_default();
                let mut old = template.outcomes.clone();
                old.failures.values_mut().chain(old.states.values_mut()).for_each(|n| *n = 0);
                counts::merge(&mut summary.outcomes, old);
                known.push((template.clone(), summary));
            }
        }
        let set = TemplateSet::of_templates(finish(rows, known, threads))
            .with_reading(self.reader.reading);
        Mined { set, given_up, without_field: self.without_field }
    }

    /// A miner that reads as this one does, and has seen no lines.
    #[must_use]
    pub fn fresh(&self) -> Self {
        let known = self.known.as_ref().map(|known| Known::new(known.set.clone()));
        Self { known, ..Self::default() }.reading(self.reader.reading.clone())
    }

    /// Takes over the records of `other`, which is left empty.
    fn take(&mut self, other: &mut Self) {
        if self.reader.shapes.weight < other.reader.shapes.weight {
            std::mem::swap(&mut self.reader.shapes, &mut other.reader.shapes);
        }
        for row in other.reader.shapes.drain() {
            self.reader.shapes.item(&row.shape).merge(row.item);
        }
        self.without_field += std::mem::take(&mut other.without_field);
        if let Some(theirs) = &mut other.known {
            let ours = self.known.get_or_insert_with(|| Known::new(theirs.set.clone()));
            for (place, summary) in std::mem::take(&mut theirs.summaries) {
                let is_same = Arc::ptr_eq(&ours.set, &theirs.set)
                    || ours.set.templates().get(place) == theirs.set.templates().get(place);
                match is_same {
                    true => ours.summaries.entry(place).or_default().merge(summary),
                    false => {
                        self.cells.close();
                        self.reader.shapes.item(&shape_of(&summary.example)).merge(summary);
                    }
                }
            }
        }
        self.cells.merge(other.cells.take());
        if !self.cells.is_open() {
            self.release_cells();
        }
        self.keep_within_budget();
    }

    #[inline]
    pub(super) fn keep_within_budget(&mut self) {
        let shapes = &mut self.reader.shapes;
        if shapes.weight > self.limit.unwrap_or(SHAPE_BUDGET) {
            shrink(shapes);
            // The same names will keep coming, and a small table that is shrunk often takes them fastest.
            self.limit = Some((4 * shapes.weight).clamp(FLOOD_BUDGET, SHAPE_BUDGET));
        }
    }
}
