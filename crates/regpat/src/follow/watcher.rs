//! Tells new kinds of record from those seen so far.
//!
//! A record that fits no template may still be one of an old kind, with another name in it. Mining
//! again decides: it is new if its template then has no older record, or if one of its values tells of
//! a failure. Once that takes too long, only the recent records are mined, and all of them now and
//! then, on another thread.

use std::time::{Duration, Instant};

use foldhash::HashMap;
use regpat_core::Template;
use regpat_io::Block;
use regpat_templates::{Labeler, Mined, Miner};

use crate::alarm::{Alarm, Telling};
use crate::mining::MineOptions;

/// The longest that an alert waits for all records to be mined.
const QUICK: Duration = Duration::from_millis(25);
/// The most recent records that are kept of one kind. So many make a word a slot.
const KEPT_OF_A_KIND: u64 = 8;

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
    all: Miner,
    /// The number of the next line.
    line: u64,
    /// The templates of all records before some line.
    known: Snapshot,
    /// Some later records that do not fit those, each after its line; and their own templates.
    recent: Vec<(u64, Vec<u8>)>,
    recently_known: Mined,
    /// The records that fit neither, and when the first came.
    waiting: Vec<(u64, Vec<u8>)>,
    waiting_since: Option<Instant>,
}

/// The templates of the records before a line.
pub(super) struct Snapshot {
    pub(super) mined: Mined,
    pub(super) cost: Duration,
    line: u64,
}

impl Watcher {
    pub(super) fn new(options: &MineOptions) -> Self {
        let empty = Miner::new().reading(options.reading.clone());
        let all = empty.clone().starting_from(options.known.clone());
        let known = snapshot(all.clone(), 0);
        let (recent, waiting, waiting_since) = Default::default();
        let recently_known = empty.finish();
        Self { all, line: 0, known, recent, recently_known, waiting, waiting_since }
    }

    pub(super) fn add(&mut self, block: &Block) {
        let (mut known, mut recent) = (self.known.mined.labeler(), None);
        self.line = block.records().next().map_or(self.line, |first| first.line);
        for entry in known.reading().clone().entries(block.text()) {
            self.all.add_entry(&entry);
            let is_new = |by: &mut Labeler| by.read(&entry).is_some_and(|l| l.template.is_none());
            if is_new(&mut known)
                && is_new(recent.get_or_insert_with(|| self.recently_known.labeler()))
            {
                self.waiting.push((self.line, entry.text().into()));
                self.waiting_since.get_or_insert_with(Instant::now);
            }
            self.line += entry.line_count() as u64;
        }
    }

    /// How long the first record that looks new has waited to be judged.
    pub(super) fn waited(&self) -> Duration {
        self.waiting_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// The first waiting record of each kind that is new.
    pub(super) fn judge(&mut self) -> Vec<Alert> {
        if self.waiting_since.take().is_none() {
            return Vec::new();
        }
        let (waiting, is_quick) = (std::mem::take(&mut self.waiting), self.known.cost <= QUICK);
        if is_quick {
            self.catch_up(self.snapshot()());
        } else {
            let mut miner = Miner::new().reading(self.known.mined.labeler().reading().clone());
            self.recent.iter().chain(&waiting).for_each(|(_, text)| miner.add_block(text));
            self.recently_known = miner.finish();
        }
        let mined = if is_quick { &self.known.mined } else { &self.recently_known };
        let (mut labeler, mut counts, mut firsts) =
            (mined.labeler(), HashMap::default(), HashMap::default());
        for (line, text) in waiting {
            let Some(kind) = kind_of(&text, &mut labeler, mined) else { continue };
            firsts.entry(kind).or_insert_with(|| (line, text.clone()));
            let count = counts.entry(kind.0).and_modify(|count| *count += 1).or_insert(1);
            self.recent.extend((!is_quick && *count <= KEPT_OF_A_KIND).then_some((line, text)));
        }
        let alert = |((place, has_failed), (line, text))| {
            let template: &Template = &mined.templates()[place];
            let is_new = template.count <= counts[&place] && template.former_ids.is_empty();
            (is_new || has_failed).then(|| Alert { line, text, template: template.clone() })
        };
        let mut alerts: Vec<_> = firsts.into_iter().filter_map(alert).collect();
        alerts.sort_unstable_by_key(|alert| alert.line);
        alerts
    }

    /// Whether some records are not yet among those that the templates are known of.
    pub(super) fn is_behind(&self) -> bool {
        !self.recent.is_empty()
    }

    /// The job of mining all records so far, for any thread to do.
    pub(super) fn snapshot(&self) -> impl FnOnce() -> Snapshot + Send + use<> {
        let (all, line) = (self.all.clone(), self.line);
        move || snapshot(all, line)
    }

    pub(super) fn catch_up(&mut self, snapshot: Snapshot) {
        if snapshot.line >= self.known.line {
            self.recent.retain(|&(line, _)| line >= snapshot.line);
            self.known = snapshot;
        }
    }

    pub(super) fn finish(self) -> Mined {
        self.all.finish()
    }
}

/// The place of the template of `record`, and whether one of its values tells of a failure.
fn kind_of(record: &[u8], labeler: &mut Labeler, mined: &Mined) -> Option<(usize, bool)> {
    let entry = labeler.reading().entries(record).next()?;
    let labelled = labeler.read(&entry)?;
    let place = labelled.template?;
    let mut values = mined.templates()[place].slots.iter().zip(labelled.values());
    Some((place, values.any(|(slot, value)| Telling::of(slot).alarm(value) > Alarm::Calm)))
}

fn snapshot(all: Miner, line: u64) -> Snapshot {
    let start = Instant::now();
    let mined = all.finish();
    Snapshot { mined, cost: start.elapsed(), line }
}
