//! Counts the shapes of a stream of records.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};
use std::{panic, thread};

use regpat_core::{Template, is_blank, without_colour};

use crate::mine::known::Known;
use crate::mine::mined::Mined;
use crate::mine::settle::settle;
use crate::record::reading::Reading;
use crate::record::split::Entry;
use crate::set::ranked::TemplateSet;
use crate::shape::masked::Shape;
use crate::shape::table::Table;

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
/// ```
/// use regpat_templates::Miner;
///
/// let blocks = ["job 1 started\njob 2 started\n", "job 1 failed\r\n"].map(std::io::Result::Ok);
/// let mut miner = Miner::new();
/// miner.add_blocks(blocks.into_iter(), std::thread::available_parallelism()?)?;
/// let mined = miner.finish();
///
/// let label = mined.labeler().label(b"job 2 started").unwrap();
/// assert_eq!(mined.templates()[label].pattern.to_string(), "job * started");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Miner {
    pub(super) reading: Reading,
    pub(super) table: Table,
    /// How many lines lacked the field.
    pub(super) without_field: u64,
    pub(super) known: Option<Known>,
}

impl Miner {
    /// A miner that has seen no lines.
    pub fn new() -> Self {
        Self::default()
    }

    /// This miner, reading text in this way from now on.
    #[must_use]
    pub fn reading(self, reading: Reading) -> Self {
        Self { reading, ..self }
    }

    /// This miner, starting from known templates. Call this before adding lines.
    ///
    /// They stay in the result with their ids, and count the records that they fit. Where new lines are
    /// best told by widening one, the wider template has the old id among its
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
        let set = Some(templates)
            .filter(|templates| !templates.is_empty())
            .map(TemplateSet::of_templates);
        Self { known: set.map(|set| Known::new(Arc::new(set))), ..self }
    }

    /// Adds one line, without its line end. A blank line is skipped.
    pub fn add(&mut self, line: &[u8]) {
        self.add_entry(&Entry::of_line(line));
    }

    /// Adds one record.
    #[inline]
    pub fn add_entry(&mut self, record: &Entry) {
        match self.reading.text(record) {
            Some(text) if self.known.as_mut().is_some_and(|known| known.takes(&text)) => {}
            Some(text) => self.table.add(&text),
            None => self.without_field += u64::from(!is_blank(&without_colour(record.text()))),
        }
    }

    /// Adds the records of a block of whole lines. LF ends a line, and CRs before it are no part of it.
    pub fn add_block(&mut self, block: &[u8]) {
        self.reading.entries(&without_colour(block)).for_each(|record| self.add_entry(&record));
    }

    /// Adds [blocks of lines](Self::add_block) on `threads` threads, which take turns to read.
    ///
    /// Each block is [whole records](Reading::whole_entries). Blocks of 64 KiB to 1 MiB work best.
    ///
    /// # Errors
    ///
    /// The first error among the blocks. No block is read after it.
    pub fn add_blocks<B: AsRef<[u8]>, E: Send>(
        &mut self,
        blocks: impl Iterator<Item = Result<B, E>> + Send,
        threads: NonZeroUsize,
    ) -> Result<(), E> {
        let blocks = Mutex::new(Some(blocks));
        let next = || {
            let mut blocks = blocks.lock().ok()?;
            let block = blocks.as_mut()?.next();
            if !matches!(block, Some(Ok(_))) {
                *blocks = None;
            }
            block
        };
        let empty = self.fresh();
        let shared = Mutex::new(std::mem::take(self));
        let work = || {
            let mut miner = empty.fresh();
            while let Some(block) = next() {
                miner.add_block(block?.as_ref());
                miner.spill_into(&shared);
            }
            shared.lock().unwrap_or_else(PoisonError::into_inner).merge(miner);
            Ok(())
        };
        let outcome = thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let others: Vec<_> = (1..threads.get()).map_while(spawn).collect();
            work()?;
            others.into_iter().try_for_each(|other| {
                other.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
            })
        });
        *self = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        outcome
    }

    /// Moves the records to `shared` if they take much memory.
    ///
    /// Threads with a [`fresh`](Self::fresh) miner each call this between blocks, so that only one
    /// miner grows large, and [`merge`](Self::merge) theirs at the end.
    pub fn spill_into(&mut self, shared: &Mutex<Self>) {
        if self.table.is_heavy() {
            shared.lock().unwrap_or_else(PoisonError::into_inner).take(self);
        }
    }

    /// Adds the records that `other` has seen. It must have started from the same templates.
    pub fn merge(&mut self, mut other: Self) {
        self.take(&mut other);
    }

    /// How many lines so far were not mined, since they lack the [field](Reading::field).
    pub fn without_field(&self) -> u64 {
        self.without_field
    }

    /// The templates of the records so far. It costs what [`finish`](Self::finish) does.
    pub fn mined(&self) -> Mined {
        self.clone().finish()
    }

    /// Finds the templates.
    pub fn finish(self) -> Mined {
        let (shapes, masked) = self.table.finish();
        let given_up = shapes.iter().map(|(_, seen)| seen.given_up).sum();
        let known = self
            .known
            .unwrap_or_else(|| Known::new(Arc::new(TemplateSet::of_templates(Vec::new()))));
        let set = settle(shapes, &masked, &known.set, known.seen);
        Mined { set, given_up, without_field: self.without_field, reading: self.reading }
    }

    /// A miner that reads as this one does, and has seen no lines.
    #[must_use]
    pub fn fresh(&self) -> Self {
        let known = self.known.as_ref().map(|known| Known::new(known.set.clone()));
        Self { reading: self.reading.clone(), known, ..Self::default() }
    }

    /// Takes over the records of `other`, which is left empty.
    fn take(&mut self, other: &mut Self) {
        self.table.take(&mut other.table);
        self.without_field += std::mem::take(&mut other.without_field);
        if let Some(theirs) = &mut other.known {
            let ours = self.known.get_or_insert_with(|| Known::new(theirs.set.clone()));
            for (template, seen) in std::mem::take(&mut theirs.seen) {
                match Arc::ptr_eq(&ours.set, &theirs.set)
                    || ours.set.templates().get(template) == theirs.set.templates().get(template)
                {
                    true => ours.seen.entry(template).or_default().merge(seen),
                    false => self.table.insert(Shape::of_line(&seen.example), seen),
                }
            }
        }
    }
}
