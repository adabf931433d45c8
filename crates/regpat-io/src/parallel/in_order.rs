//! Threads take turns to read a block, work on it side by side, and take turns to hand in the
//! result. Nothing waits for a batch to fill, so a live stream is answered as it arrives.

use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};

use crate::error::Error;
use crate::reader::Reader;
use crate::record::Block;

/// Smaller blocks than this, such as the lines of a slow stream, are not worth a thread.
const WORTH_A_THREAD: usize = 16 << 10;
/// Nor is a file of only so many blocks: a quarter of a megabyte.
const FEW_BLOCKS: u64 = 4;

impl Reader<'_> {
    /// Calls `work` on each block, on at most `threads` threads, and `emit` on the results in the
    /// blocks' order. Each thread has a state of its own for `work`, and these are returned.
    ///
    /// ```
    /// use regpat_io::{Block, Error, Input};
    ///
    /// let input = Input::stream("log", &b"one\ntwo\n"[..]);
    /// let (threads, mut lines) = (std::thread::available_parallelism()?, 0);
    /// let count = |_: &mut (), block: &Block| Ok::<_, Error>(block.records().count());
    /// input.open()?.in_order(threads, || (), count, |count| Ok(lines += count))?;
    /// assert_eq!(lines, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first in the blocks' order, from reading, `work` or `emit`. All before it was emitted.
    pub fn in_order<S: Send, T, E: From<Error> + Send>(
        self,
        threads: NonZeroUsize,
        new_state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &Block) -> Result<T, E> + Sync,
        mut emit: impl FnMut(T) -> Result<(), E> + Send,
    ) -> Result<Vec<S>, E> {
        let workers = Workers {
            reading: Mutex::new((self, 0)),
            emitting: Mutex::new(Emitting { emit: &mut emit, turn: Some(0), outcome: Ok(vec![]) }),
            turn_passed: Condvar::new(),
            new_state: &new_state,
            work: &work,
        };
        thread::scope(|scope| workers.run(scope, threads.get() - 1));
        workers.emitting.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
    }
}

type Work<'a, S, T, E> = &'a (dyn Fn(&mut S, &Block) -> Result<T, E> + Sync);

struct Workers<'a, 'i, S, T, E> {
    /// The reader, and the number of its next block.
    reading: Mutex<(Reader<'i>, u64)>,
    emitting: Mutex<Emitting<'a, S, T, E>>,
    turn_passed: Condvar,
    new_state: &'a (dyn Fn() -> S + Sync),
    work: Work<'a, S, T, E>,
}

struct Emitting<'a, S, T, E> {
    emit: &'a mut (dyn FnMut(T) -> Result<(), E> + Send),
    /// The number of the block to emit next. `None` after a failure.
    turn: Option<u64>,
    outcome: Result<Vec<S>, E>,
}

impl<S: Send, T, E: From<Error> + Send> Workers<'_, '_, S, T, E> {
    /// One thread's work. It starts the next of `more` threads once there is enough to do.
    fn run<'s>(&'s self, scope: &'s Scope<'s, '_>, mut more: usize) {
        let _guard = OnDrop(|| {
            // The others must not wait for the turn of a thread whose `work` has panicked.
            if thread::panicking() {
                self.pass_turn(lock(&self.emitting), None);
            }
        });
        let (mut state, mut block) = ((self.new_state)(), Block::default());
        while let Some((number, read)) = self.read(&mut block) {
            if more > 0 && number >= FEW_BLOCKS && block.text().len() >= WORTH_A_THREAD {
                let others = std::mem::take(&mut more) - 1;
                // If the system refuses a thread, the others do its share.
                let _ = thread::Builder::new().spawn_scoped(scope, move || self.run(scope, others));
            }
            let result = read.map_err(E::from).and_then(|()| (self.work)(&mut state, &block));
            if !self.emit(number, result) {
                return;
            }
        }
        if let Ok(states) = &mut lock(&self.emitting).outcome {
            states.push(state);
        }
    }

    fn read(&self, block: &mut Block) -> Option<(u64, Result<(), Error>)> {
        let (reader, next) = &mut *lock(&self.reading);
        let read = reader.fill(block).map(|filled| filled.then_some(())).transpose()?;
        *next += 1;
        Some((*next - 1, read))
    }

    /// Says whether the work goes on.
    fn emit(&self, number: u64, result: Result<T, E>) -> bool {
        let is_early = |emitting: &mut Emitting<S, T, E>| emitting.turn.is_some_and(|t| t < number);
        let waited = self.turn_passed.wait_while(lock(&self.emitting), is_early);
        let mut emitting = waited.unwrap_or_else(PoisonError::into_inner);
        if emitting.turn.is_none() {
            return false;
        }
        if let Err(error) = result.and_then(&mut *emitting.emit) {
            emitting.outcome = Err(error);
        }
        let next = emitting.outcome.is_ok().then_some(number + 1);
        self.pass_turn(emitting, next);
        next.is_some()
    }

    fn pass_turn(&self, mut emitting: MutexGuard<Emitting<S, T, E>>, turn: Option<u64>) {
        emitting.turn = turn;
        drop(emitting);
        self.turn_passed.notify_all();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
