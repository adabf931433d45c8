//! The first reading of the new run: it counts the records, mines the unknown ones, and notes where
//! the news and the failures are.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use regpat_io::Block;
use regpat_jobs::Error;
use regpat_jobs::records::{each_record, whole_records};
use regpat_templates::{Entry, Labeler, Labelled, Miner, TemplateSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::counts::{Counts, Part, Parts, Place};
use crate::runs::Runs;
use crate::score::signs::is_red;
use crate::tuning::{MAX_KINDS, MAX_NOTES, MAX_NOTES_OF_A_KIND, WITH_NEIGHBOURS};

pub(crate) struct Survey {
    /// By the baseline's templates, and after those by the unknown ones.
    pub(crate) counts: Counts,
    /// The templates of the news that fits none of the baseline's.
    pub(crate) unknown: TemplateSet,
    /// In order. Of very many, those that matter most.
    pub(crate) notes: Vec<Note>,
    /// The number of each file's last line that is not blank.
    pub(crate) ends: Vec<u64>,
    pub(crate) records: u64,
}

/// A record that is news, a failure, or red.
#[derive(Clone, Copy)]
pub(crate) struct Note {
    pub(crate) place: Place,
    /// The line of the last command before it.
    pub(crate) step: Option<u64>,
    pub(crate) is_news: bool,
    /// Whether it has failed, or is red.
    pub(crate) is_alarming: bool,
    /// How many of its kind came before it.
    pub(crate) repeats: u32,
    kind: u64,
}

/// Whether a record is *news*, and so belongs in a finding: it is new or, without a baseline, has failed.
#[inline]
pub(crate) fn is_news(read: &Labelled, runs: &Runs) -> bool {
    read.is_new && (!runs.old.is_empty() || read.has_failed())
}

/// A hash of the words of `text`, which its repeats share. Paths and numbered names are no words.
pub(crate) fn kind_of(text: &[u8]) -> u64 {
    let is_value = |byte: &u8| matches!(byte, b'/'..=b'9');
    let is_inside = |byte: &u8| !byte.is_ascii_punctuation() || b"-./_".contains(byte);
    let words = text.split(|byte| byte.is_ascii_whitespace() || !is_inside(byte));
    let has_letter =
        |word: &[u8]| word.utf8_chunks().any(|c| c.valid().contains(char::is_alphabetic));
    let words = words.filter(|word| !word.iter().any(is_value) && has_letter(word));
    words.fold(0, |hash, word| xxh3_64_with_seed(word, hash))
}

/// One thread's share of a survey.
struct Worker<'s> {
    labeler: Labeler<'s>,
    miner: Miner,
    counts: Counts,
    records: u64,
    with_field: u64,
}

/// What a block adds to the notes, with the numbers of its last command and its last line.
type Noted = (Vec<Note>, Option<u64>, u64);

impl Survey {
    pub(crate) fn of(runs: &Runs, baseline: &TemplateSet) -> Result<Self, Error> {
        let (parts, reading) =
            (Parts::of(baseline.templates()), runs.reading.or(baseline.reading()));
        let empty = Miner::new().reading(reading.clone());
        let (miner, mut counts) = (Mutex::new(empty.fresh()), Counts::default());
        let mut notes = Notes { has_baseline: !runs.old.is_empty(), ..Notes::default() };
        let (mut ends, mut records, mut with_field) = (Vec::new(), 0, 0);
        for (file, log) in runs.new_logs().iter().enumerate() {
            let new = || Worker {
                labeler: baseline.labeler(&reading),
                miner: empty.fresh(),
                counts: Counts::default(),
                records: 0,
                with_field: 0,
            };
            let work = |worker: &mut Worker, block: &Block| {
                let mut noted = Noted::default();
                each_record(&reading, block, |line, record| {
                    worker.add(record, (file, line), runs, &parts, &mut noted);
                });
                worker.miner.spill_into(&miner, runs.threads);
                Ok::<_, Error>(noted)
            };
            let (mut step, mut end) = (None, 0);
            let keep = |(more, last_step, last_line): Noted| {
                more.into_iter()
                    .for_each(|note| notes.add(Note { step: note.step.or(step), ..note }));
                (step, end) = (last_step.or(step), end.max(last_line));
                Ok(())
            };
            let reader = whole_records(log, reading.clone(), None)?;
            for worker in reader.in_order(runs.threads, new, work, keep)? {
                miner.lock().unwrap_or_else(PoisonError::into_inner).merge(worker.miner);
                counts.merge(&worker.counts);
                (records, with_field) = (records + worker.records, with_field + worker.with_field);
            }
            ends.push(end);
        }
        if let (Some(field), 0, true) = (&reading.field, with_field, runs.old.is_empty()) {
            return Err(Error::NoField(field.clone()));
        }
        let miner = miner.into_inner().unwrap_or_else(PoisonError::into_inner);
        let unknown = miner.finish_on(runs.threads).into_set();
        for (template, at) in unknown.templates().iter().zip(baseline.templates().len()..) {
            counts.add_records(at, Part::All, template.count);
            counts.add_records(at, Part::New, template.count);
        }
        notes.thin();
        Ok(Self { counts, unknown, notes: notes.all, ends, records })
    }
}

impl Worker<'_> {
    #[inline]
    fn add(&mut self, record: &Entry, place: Place, runs: &Runs, parts: &Parts, noted: &mut Noted) {
        let (notes, step, last_line) = noted;
        let Some(read) = self.labeler.read(record) else { return };
        *last_line = place.1 + record.line_count() as u64 - 1;
        self.records += 1;
        self.with_field += u64::from(!read.lacks_field);
        let (is_news, failure) = (is_news(&read, runs), read.outcome.failure());
        // Only a line with terminal codes is changed by reading it.
        let is_coloured = matches!(read.text, Cow::Owned(_));
        let is_alarming = read.has_failed() || is_coloured && is_red(record.text());
        if is_news || is_alarming {
            let kind = failure.map_or_else(|| kind_of(&read.text), |text| xxh3_64(text.as_bytes()));
            notes.push(Note { place, step: *step, is_news, is_alarming, repeats: 0, kind });
        }
        if record.is_command() {
            *step = Some(place.1);
        }
        if let Some(template) = read.fits {
            self.counts.add_record(template, read.outcome, parts, place);
            if is_news {
                self.counts.add(template, Part::New, place);
            }
        } else if is_news {
            self.miner.add_entry(record);
            // A message that now has a stack trace after it is not gone.
            let first = (record.line_count() > 1).then(|| Entry::of_line(record.first_line()));
            if let Some(template) = first.and_then(|first| self.labeler.read(&first)?.fits) {
                self.counts.add(template, Part::Continued, place);
            }
        }
    }
}

/// Takes notes in order, and keeps a bounded number.
#[derive(Default)]
struct Notes {
    all: Vec<Note>,
    seen: HashMap<(u64, bool), u32>,
    /// Without a baseline every failure is news, and a few of each kind are enough.
    has_baseline: bool,
}

impl Notes {
    fn add(&mut self, note: Note) {
        if self.seen.len() > MAX_KINDS {
            self.seen.clear();
        }
        let seen = self.seen.entry((note.kind, note.is_news)).or_default();
        let keeps_all = note.is_news && self.has_baseline;
        if *seen < if keeps_all { MAX_NOTES_OF_A_KIND } else { WITH_NEIGHBOURS } {
            self.all.push(Note { repeats: *seen, ..note });
            *seen += 1;
        }
        if self.all.len() > 2 * MAX_NOTES {
            self.thin();
        }
    }

    /// Keeps the first of each kind before any repeat, and a new failure before anything else.
    fn thin(&mut self) {
        if self.all.len() > MAX_NOTES {
            let worth = |n: &Note| (n.repeats, !n.is_news, !n.is_alarming, Reverse(n.place));
            self.all.select_nth_unstable_by_key(MAX_NOTES, worth);
            self.all.truncate(MAX_NOTES);
            self.all.sort_unstable_by_key(|note| note.place);
        }
    }
}
