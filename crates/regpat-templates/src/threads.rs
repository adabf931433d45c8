//! Work on many items in memory, shared among the cores.

use std::num::NonZeroUsize;
use std::{panic, thread};

/// What `work` makes of each of at most `threads` parts of `items`, in order. There is at least one.
pub(crate) fn in_parts<'i, I: Sync, T: Send>(
    items: &'i [I],
    threads: usize,
    work: impl Fn(&'i [I]) -> T + Sync,
) -> Vec<T> {
    if threads < 2 {
        return vec![work(items)];
    }
    thread::scope(|scope| {
        let work = &work;
        let spawn = |part| (part, thread::Builder::new().spawn_scoped(scope, move || work(part)));
        let threads: Vec<_> = items.chunks(items.len().div_ceil(threads)).map(spawn).collect();
        // If the system refuses a thread, this one does its share.
        let join = |(part, thread): (_, std::io::Result<thread::ScopedJoinHandle<T>>)| match thread
        {
            Ok(thread) => thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
            Err(_) => work(part),
        };
        threads.into_iter().map(join).collect()
    })
}

/// What `work` makes of each of `items`, in order. Each thread has an `R` for its buffers.
pub(crate) fn map<'i, I: Sync, R: Default, T: Send>(
    items: &'i [I],
    threads: usize,
    work: impl Fn(&'i I, &mut R) -> T + Sync,
) -> Vec<T> {
    let each = |part: &'i [I], mut room| part.iter().map(|item| work(item, &mut room)).collect();
    let parts: Vec<Vec<T>> = in_parts(items, threads, |part| each(part, R::default()));
    parts.into_iter().flatten().collect()
}

pub(crate) fn cores() -> NonZeroUsize {
    thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}
