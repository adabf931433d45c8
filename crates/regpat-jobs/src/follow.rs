//! Tells of each new kind of record in a live stream, once.

mod watcher;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::ScopedJoinHandle;
use std::time::{Duration, Instant};
use std::{panic, thread};

use regpat_core::{LineKind, lines};
use regpat_io::{Block, Input};
use regpat_templates::{Mined, Reading};

pub use self::watcher::Alert;
use self::watcher::Watcher;
use crate::error::Error;
use crate::files::records::whole_records;
use crate::files::template_file::Saving;
use crate::mining::MineOptions;

/// How long a line waits for its stack trace, and a record that looks new for others like it.
/// Twice this, and the mining, stay within a tenth of a second.
const PATIENCE: Duration = Duration::from_millis(20);
/// The least time between two savings, each of which mines all records.
const LEAST_REST: Duration = Duration::from_millis(500);
/// After a saving, its thread rests this many times as long as it took.
const REST_FACTOR: u32 = 4;

/// Mines `input` as it arrives, and calls `alert` on each record of a kind that is new: what
/// `regpat mine --follow` does. It ends with the input, or soon after `stop` is set.
///
/// The templates that it then gives are those that [`Mining`](crate::Mining) would. `saving` gets
/// them too, and the templates so far about once a second. If one of those savings fails, the alerts
/// go on, and its [warning](Saving::warning_by) is given.
///
/// ```
/// let log = regpat_io::Input::stream("log", &b"job 1 done\njob 2 done\ndisk 0 full\n"[..]);
/// let mut lines = Vec::new();
/// let alert = |alert: &regpat_jobs::Alert| Ok::<_, regpat_jobs::Error>(lines.push(alert.line));
/// let mined = regpat_jobs::follow(log, &Default::default(), None, &false.into(), alert)?;
/// assert_eq!((lines, mined.templates().len()), (vec![1, 3], 2));
/// # Ok::<(), regpat_jobs::Error>(())
/// ```
///
/// # Errors
///
/// If the input cannot be read or holds sequences, or if the last saving or `alert` fails.
pub fn follow<E: From<Error>>(
    input: Input,
    options: &MineOptions,
    saving: Option<&Saving>,
    stop: &AtomicBool,
    mut alert: impl FnMut(&Alert) -> Result<(), E>,
) -> Result<Mined, E> {
    let (name, blocks) = (input.to_string(), read_ahead(input, options.reading.clone()));
    let mut watcher = Watcher::new(options);
    let (mut has_begun, mut is_saved, mut stopped) = (false, true, None);
    let outcome = thread::scope(|scope| {
        let (mut saver, mut rest_until, mut was_failing) = (None, Instant::now(), false);
        // The lines that are held back for a trace still come after a stop.
        while stopped.is_none_or(|since: Instant| since.elapsed() < 2 * PATIENCE) {
            match blocks.recv_timeout(PATIENCE / 4) {
                Ok(Ok(block)) if !has_begun && holds_reads(&block) => {
                    return Err(Error::FollowingReads(name).into());
                }
                Ok(block) => {
                    watcher.add(&block.map_err(Error::from)?);
                    (has_begun, is_saved) = (true, false);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if watcher.is_due(PATIENCE) {
                watcher.judge().iter().try_for_each(&mut alert)?;
            }
            stopped = stopped.or(stop.load(Ordering::Relaxed).then(Instant::now));
            let Some(saving) = saving.filter(|saving| saving.is_file()) else { continue };
            if let Some(done) = saver.take_if(|saver: &mut ScopedJoinHandle<_>| saver.is_finished())
            {
                let (saved, cost): (Result<(), Error>, Duration) =
                    done.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
                saved.as_ref().err().filter(|_| !was_failing).inspect(|error| saving.warn(error));
                (was_failing, is_saved) = (saved.is_err(), is_saved && saved.is_ok());
                rest_until = Instant::now() + LEAST_REST.max(REST_FACTOR * cost);
            } else if saver.is_none() && !is_saved && Instant::now() >= rest_until {
                let (miner, start) = (watcher.all.clone(), Instant::now());
                let save = move || (saving.write(miner.finish().templates()), start.elapsed());
                (saver, is_saved) = (Some(scope.spawn(save)), true);
            }
        }
        Ok(())
    });
    // What came before a fault is told and saved too.
    let told = watcher.judge().iter().try_for_each(&mut alert);
    let mined = watcher.all.finish();
    saving.filter(|_| has_begun).map(|saving| saving.write(mined.templates())).transpose()?;
    outcome.and(told).map(|()| mined)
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
