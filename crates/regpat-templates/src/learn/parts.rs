//! Work on many lines, shared among the cores.

use std::{panic, thread};

use crate::tuning::LINES_A_THREAD;

/// What `work` makes of each of some parts of `lines`, in order. There is at least one.
pub(super) fn in_parts<'l, L: Sync, T: Send>(
    lines: &'l [L],
    work: impl Fn(&'l [L]) -> T + Sync,
) -> Vec<T> {
    let parts = match lines.len() / LINES_A_THREAD {
        0 | 1 => return vec![work(lines)],
        most => thread::available_parallelism().map_or(1, |cores| cores.get().min(most)),
    };
    thread::scope(|scope| {
        let work = &work;
        let spawn = |part| (part, thread::Builder::new().spawn_scoped(scope, move || work(part)));
        let threads: Vec<_> = lines.chunks(lines.len().div_ceil(parts)).map(spawn).collect();
        let join = |(part, thread): (_, std::io::Result<thread::ScopedJoinHandle<T>>)| match thread
        {
            Ok(thread) => thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
            Err(_) => work(part),
        };
        threads.into_iter().map(join).collect()
    })
}
