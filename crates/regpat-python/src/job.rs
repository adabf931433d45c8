//! Long calls, which leave the GIL to other threads and end on Ctrl-C.
//!
//! Python handles signals only on its main thread, and only when asked. So the work gets a thread of
//! its own, and the caller waits. A caller that is interrupted returns at once, and the work ends at
//! its next read.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;

use crate::error::guarded;

/// How often the caller looks for signals. A person notices no delay.
const POLL: Duration = Duration::from_millis(50);

/// One long call.
pub(crate) struct Job {
    /// Set when the caller has stopped waiting.
    pub(crate) stop: Arc<AtomicBool>,
    pub(crate) caller: Caller,
    errands: Receiver<Errand>,
}

/// The thread that waits for a [`Job`]. It alone runs Python's iterators, as some must stay on their thread.
#[derive(Clone)]
pub(crate) struct Caller(Sender<Errand>);

type Errand = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

impl Job {
    pub(crate) fn new() -> Self {
        let (caller, errands) = mpsc::channel();
        Self { stop: Arc::default(), caller: Caller(caller), errands }
    }

    pub(crate) fn run<T: Send + 'static>(
        mut self,
        py: Python,
        work: impl FnOnce() -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        let ((done, result), caller) = (mpsc::channel(), self.caller.clone());
        // The work has the stack that it has in the command.
        thread::Builder::new().stack_size(8 << 20).spawn(move || {
            let _ = done.send(guarded(work));
            let _ = caller.0.send(Box::new(|_| Ok(())));
        })?;
        loop {
            let errands = &mut self.errands;
            if let Ok(errand) = py.detach(move || errands.recv_timeout(POLL)) {
                errand(py)?;
            }
            py.check_signals()?;
            if let Ok(result) = result.try_recv() {
                return result;
            }
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

impl Caller {
    /// What `errand` gives on the caller's thread. None if the caller has gone, or raises its error.
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        errand: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = mpsc::channel();
        self.0.send(Box::new(move |py| errand(py).map(|value| drop(reply.send(value))))).ok()?;
        answer.recv().ok()
    }
}
