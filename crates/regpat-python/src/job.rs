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
    requests: Receiver<Request>,
}

/// The thread that waits for a [`Job`]. It alone runs Python's iterators, as some must stay on their thread.
#[derive(Clone)]
pub(crate) struct Caller(Sender<Request>);

/// Something that the work asks the caller's thread to run.
type Request = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

impl Job {
    pub(crate) fn new() -> Self {
        let (caller, requests) = mpsc::channel();
        Self { stop: Arc::default(), caller: Caller(caller), requests }
    }

    pub(crate) fn run<T: Send + 'static>(
        mut self,
        py: Python,
        work: impl FnOnce() -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        let ((done, result), caller) = (mpsc::channel(), self.caller.clone());
        // The stack is as large as a main thread's, on which the command does the same work.
        thread::Builder::new().stack_size(8 << 20).spawn(move || {
            let _ = done.send(guarded(work));
            let _ = caller.0.send(Box::new(|_| Ok(())));
        })?;
        loop {
            let requests = &mut self.requests;
            if let Ok(request) = py.detach(move || requests.recv_timeout(POLL)) {
                request(py)?;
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
    /// Runs `request` on the caller's thread. None if the caller has gone, or if the request failed, in
    /// which case the caller raises its error.
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        request: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = mpsc::channel();
        self.0.send(Box::new(move |py| request(py).map(|value| drop(reply.send(value))))).ok()?;
        answer.recv().ok()
    }
}
