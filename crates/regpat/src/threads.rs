use std::num::NonZeroUsize;

/// The threads that were asked for, or else one a core.
pub(crate) fn or_one_a_core(threads: Option<NonZeroUsize>) -> NonZeroUsize {
    threads.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
}
