//! Tells of each kind of new record once.
//!
//! The known templates say whether a record is new, as they do for `diff` and `match --new`. New
//! records wait a moment, and are then mined beside those that were told of. The first of each
//! template that this adds, and of each outcome, is an alert.

use std::time::{Duration, Instant};

use foldhash::HashSet;
use regpat_core::Template;
use regpat_io::Block;
use regpat_templates::{Labelled, Miner, Reading, TemplateSet, find_wording};

use crate::files::records::each_record;
use crate::mining::MineOptions;

/// The most templates that are remembered as told. Past it, the rarest may be told of again.
const MAX_TOLD: usize = 10_000;
/// The most bytes of records that wait.
const MAX_WAITING: usize = 1 << 20;

/// The first record of its kind.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alert {
    /// The number of its first line.
    pub line: u64,
    /// Its lines as they were written, without the last line end.
    pub text: Vec<u8>,
    /// Its template, as far as the records so far show.
    pub template: Template,
}

pub(super) struct Watcher {
    /// Has every record.
    pub(super) all: Miner,
    reading: Reading,
    known: TemplateSet,
    /// The templates of the new records so far.
    told: TemplateSet,
    /// The records that neither knows, their bytes, and when the first came.
    waiting: Vec<Waiting>,
    waiting_bytes: usize,
    waiting_since: Option<Instant>,
    /// How long the last judging took.
    cost: Duration,
}

struct Waiting {
    line: u64,
    text: Vec<u8>,
    /// The place of the known template that it fits, if only its outcome is new.
    fits: Option<usize>,
}

impl Watcher {
    pub(super) fn new(MineOptions { reading, known, .. }: &MineOptions) -> Self {
        Self {
            all: Miner::new().reading(reading.clone()).starting_from(known.clone()),
            reading: reading.clone(),
            known: TemplateSet::of_templates(known.clone()),
            told: TemplateSet::default(),
            waiting: Vec::new(),
            waiting_bytes: 0,
            waiting_since: None,
            cost: Duration::ZERO,
        }
    }

    pub(super) fn add(&mut self, block: &Block) {
        let (mut known, mut told) =
            (self.known.labeler(&self.reading), self.told.labeler(&self.reading));
        each_record(&self.reading, block, |line, record| {
            self.all.add_entry(record);
            if let Some(Labelled { is_new: true, fits, .. }) = known.read(record)
                && told.read(record).is_some_and(|read| read.is_new)
            {
                self.waiting.push(Waiting { line, text: record.text().into(), fits });
                self.waiting_bytes += record.text().len();
                self.waiting_since.get_or_insert_with(Instant::now);
            }
        });
    }

    /// Whether a record has waited for `patience`, and for as long as judging takes, so that judging
    /// leaves half of the time for reading.
    pub(super) fn is_due(&self, patience: Duration) -> bool {
        self.waiting_bytes > MAX_WAITING
            || self.waiting_since.is_some_and(|since| since.elapsed() >= patience.max(self.cost))
    }

    /// The first waiting record of each kind that was not told of.
    pub(super) fn judge(&mut self) -> Vec<Alert> {
        if self.waiting_since.take().is_none() {
            return Vec::new();
        }
        let (start, waiting) = (Instant::now(), std::mem::take(&mut self.waiting));
        let before = self.told.templates();
        let mut miner = Miner::new().reading(self.reading.clone()).starting_from(before.to_vec());
        waiting.iter().for_each(|record| miner.add_block(&record.text));
        let (mined, old_ids) = (miner.finish(), before.iter().map(|template| template.id));
        let (mut labeler, old_ids, mut kinds) =
            (mined.labeler(), HashSet::from_iter(old_ids), HashSet::default());
        let alert = |Waiting { line, text, fits }| {
            let record = self.reading.entries(&text).next()?;
            let read = labeler.read(&record)?;
            let template = &mined.templates()[read.fits?];
            let failure = read.outcome.failure();
            let failure =
                failure.map(|own| find_wording(&template.outcomes.failures, own).unwrap_or(own));
            let states = read.outcome.states();
            let states = states.filter_map(|own| find_wording(&template.outcomes.states, own));
            let wordings: Vec<_> = failure.into_iter().chain(states).map(String::from).collect();
            // A record that only widens a template that has had its alert needs none itself.
            let is_told = wordings.is_empty()
                && (old_ids.contains(&template.id) || !template.former_ids.is_empty());
            let is_first = !is_told && kinds.insert((read.fits, wordings));
            let template = fits.map_or(template, |at| &self.known.templates()[at]);
            is_first.then(|| Alert { line, text: text.clone(), template: template.clone() })
        };
        let alerts = waiting.into_iter().filter_map(alert).collect();
        let told = mined.templates().iter().take(MAX_TOLD).cloned();
        self.told = TemplateSet::of_templates(told.collect());
        (self.waiting_bytes, self.cost) = (0, start.elapsed());
        alerts
    }
}
