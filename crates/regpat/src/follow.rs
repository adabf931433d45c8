//! Tells of each new kind of record in a live stream, once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use regpat_core::{LineKind, Template, lines};
use regpat_io::{Block, Input};
use regpat_templates::{Mined, Miner, Reading};

use crate::error::Error;
use crate::mining::MineOptions;
use crate::records::whole_records;
use crate::template_file::Saving;

/// How long a line waits for its stack trace, and a record that looks new for others like it.
/// Twice this, and the mining, stay within a tenth of a second.
const PATIENCE: Duration = Duration::from_millis(20);
/// The least time between two savings.
const SAVING_INTERVAL: Duration = Duration::from_secs(1);
/// Saving takes at most one part in this many of the time.
const SAVING_SHARE: u32 = 20;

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

/// Mines `input` as it arrives, and calls `alert` on each record of a kind that is new: what
/// `regpat mine --follow` does. It ends with the input, or soon after `stop` is set.
///
/// The templates that it then gives are those that [`Mining`](crate::Mining) would. `saving` gets
/// them too, and the templates so far every few seconds.
///
/// ```
/// let log = regpat::Input::stream("log", &b"job 1 done\njob 2 done\ndisk 0 full\n"[..]);
/// let mut lines = Vec::new();
/// let alert = |alert: &regpat::Alert| Ok::<_, regpat::Error>(lines.push(alert.line));
/// let mined = regpat::follow(log, &Default::default(), None, &false.into(), alert)?;
/// assert_eq!((lines, mined.templates().len()), (vec![1, 3], 2));
/// # Ok::<(), regpat::Error>(())
/// ```
///
/// # Errors
///
/// Those of reading, of saving and of `alert`; and if the input holds sequences.
pub fn follow<E: From<Error>>(
    input: Input,
    options: &MineOptions,
    saving: Option<&Saving>,
    stop: &AtomicBool,
    mut alert: impl FnMut(&Alert) -> Result<(), E>,
) -> Result<Mined, E> {
    let (name, blocks) = (input.to_string(), read_ahead(input, options.reading.clone()));
    let mut watcher = Watcher::new(options);
    let (mut next_saving, mut is_saved, mut stopping) = (Instant::now(), true, None);
    let mut is_first = true;
    let outcome = loop {
        match blocks.recv_timeout(PATIENCE / 4) {
            Ok(Ok(block)) if std::mem::take(&mut is_first) && holds_reads(&block) => {
                return Err(Error::FollowingReads(name).into());
            }
            Ok(Ok(block)) => {
                watcher.add(&block);
                is_saved = false;
            }
            Ok(Err(error)) => break Err(Error::from(error).into()),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break Ok(()),
        }
        if watcher.waiting_since.is_some_and(|since| since.elapsed() >= PATIENCE)
            && let Err(error) = watcher.judge().iter().try_for_each(&mut alert)
        {
            break Err(error);
        }
        if let Some(saving) =
            saving.filter(|s| s.is_file() && !is_saved && Instant::now() >= next_saving)
        {
            let start = Instant::now();
            saving.write(watcher.all.mined().templates())?;
            (next_saving, is_saved) =
                (start + SAVING_INTERVAL.max(SAVING_SHARE * start.elapsed()), true);
        }
        // The lines that are held back for a trace still come.
        if stop.load(Ordering::Relaxed)
            && stopping.get_or_insert_with(Instant::now).elapsed() > 2 * PATIENCE
        {
            break Ok(());
        }
    };
    let told = watcher.judge().iter().try_for_each(&mut alert);
    let mined = watcher.all.finish();
    saving.filter(|_| !is_first).map(|saving| saving.write(mined.templates())).transpose()?;
    outcome.and(told).map(|()| mined)
}

/// Tells new kinds of record from those seen so far.
struct Watcher {
    /// Has every record.
    all: Miner,
    /// The templates at the last judging.
    known: Mined,
    /// The records since then that fit none of them, each after its line.
    waiting: Vec<(u64, Vec<u8>)>,
    waiting_since: Option<Instant>,
}

impl Watcher {
    fn new(options: &MineOptions) -> Self {
        let all =
            Miner::new().reading(options.reading.clone()).starting_from(options.known.clone());
        Self { known: all.mined(), all, waiting: Vec::new(), waiting_since: None }
    }

    fn add(&mut self, block: &Block) {
        let mut labeler = self.known.labeler();
        let mut line = block.records().next().map_or(0, |first| first.line);
        for entry in labeler.reading().clone().entries(block.text()) {
            self.all.add_entry(&entry);
            if labeler.read(&entry).is_some_and(|labelled| labelled.template.is_none()) {
                self.waiting.push((line, entry.text().into()));
                self.waiting_since.get_or_insert_with(Instant::now);
            }
            line += entry.line_count() as u64;
        }
    }

    /// Mines again. A waiting record is new if its template then has no older record.
    fn judge(&mut self) -> Vec<Alert> {
        if self.waiting_since.take().is_none() {
            return Vec::new();
        }
        self.known = self.all.mined();
        let (mut labeler, mut kinds) = (self.known.labeler(), HashMap::default());
        for (line, text) in self.waiting.drain(..) {
            let entry = labeler.reading().entries(&text).next();
            if let Some(template) = entry.and_then(|entry| labeler.read(&entry)?.template) {
                kinds.entry(template).or_insert((0, line, text)).0 += 1;
            }
        }
        let alert = |(template, (count, line, text)): (usize, (u64, _, _))| {
            let template = &self.known.templates()[template];
            let is_new = template.count <= count && template.former_ids.is_empty();
            is_new.then(|| Alert { line, text, template: template.clone() })
        };
        let mut alerts: Vec<_> = kinds.into_iter().filter_map(alert).collect();
        alerts.sort_unstable_by_key(|alert| alert.line);
        alerts
    }
}

/// The blocks of `input`, from a thread that may be left waiting for a line that never comes.
fn read_ahead(input: Input, reading: Reading) -> Receiver<Result<Block, regpat_io::Error>> {
    let (sender, receiver) = mpsc::sync_channel(2);
    thread::spawn(move || match whole_records(&input, reading, Some(PATIENCE)) {
        Ok(mut blocks) => blocks.try_for_each(|block| sender.send(block)),
        Err(error) => sender.send(Err(error)),
    });
    receiver
}

fn holds_reads(block: &Block) -> bool {
    block.kind().is_sequences() || LineKind::of(lines(block.text())) == LineKind::Symbols
}
