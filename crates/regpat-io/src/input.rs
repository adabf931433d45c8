//! A file, a stream or lines in memory, and how each reading gets its bytes.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{env, fmt, mem};

use same_file::Handle;

use crate::decode::{Archive, Bytes};
use crate::error::{Cause, Error, Fault};
use crate::listed::{LineList, Listed};
use crate::pinned::Fingerprint;
use crate::reader::Reader;
use crate::record::{Block, Kind, Sieve};
use crate::zipped::Member;

/// The path that stands for standard input.
const STDIN: &str = "-";
/// The bytes of a stream that are copied at once: what a pipe holds on Linux.
const COPY_SIZE: usize = 64 << 10;

/// A file or a stream to read records from. Making one touches nothing.
///
/// Gzip, bzip2, xz and zstd are unpacked, a byte order mark is dropped, and UTF-16 that has one is
/// read as UTF-8. FASTA and FASTQ are known by their first records or their extension. A clone
/// reads the same bytes, so one that uses a stream up does so for both.
#[derive(Clone)]
pub struct Input {
    path: PathBuf,
    origin: Origin,
    kind: Option<Kind>,
    progress: Option<Arc<dyn Fn(u64) + Send + Sync>>,
    stop: Option<Arc<AtomicBool>>,
    sieves: Vec<Arc<dyn Fn() -> Sieve + Send + Sync>>,
    state: Arc<Mutex<State>>,
}

#[derive(Clone, PartialEq)]
enum Origin {
    /// The path is opened. For the other origins it is only a name.
    File,
    Stream,
    /// Text, which is neither unpacked nor decoded.
    Memory,
}

/// Where the next reading gets its bytes.
enum State {
    /// From the path, which may yet turn out to be a pipe's.
    Unopened,
    Stream(Bytes<'static>),
    UsedUp,
    Listed(Arc<dyn LineList>),
    Zipped(Member),
    Pinned(Fingerprint),
    /// From a pinned stream's copy, which the system deletes when it is closed.
    Copied(File),
    /// Nowhere: it was empty when it was pinned. A copy of each such input could use up the open files.
    Empty,
}

impl Input {
    /// The file at `path`, or standard input if that is `-`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        if path == Path::new(STDIN) {
            return Self::stream(path, io::stdin());
        }
        Self::named(path, Origin::File, State::Unopened)
    }

    /// Bytes that can be read once. `name` stands for them in results and errors.
    pub fn stream(name: impl Into<PathBuf>, bytes: impl Read + Send + 'static) -> Self {
        Self::named(name.into(), Origin::Stream, State::Stream(Box::new(bytes)))
    }

    /// Lines in memory, which can be read again and again. They are not unpacked or decoded.
    pub fn of_lines(name: impl Into<PathBuf>, lines: Arc<dyn LineList>) -> Self {
        Self::named(name.into(), Origin::Memory, State::Listed(lines))
    }

    /// A file at `path` that is read as this input is: from the disk, or else from a zip archive.
    pub(crate) fn part(&self, path: PathBuf, member: Option<Member>) -> Self {
        let part = match member {
            Some(member) => Self::named(path, Origin::Stream, State::Zipped(member)),
            None => Self::named(path, Origin::File, State::Unopened),
        };
        Self { kind: self.kind, progress: self.progress.clone(), stop: self.stop.clone(), ..part }
    }

    fn named(path: PathBuf, origin: Origin, state: State) -> Self {
        let state = Arc::new(state.into());
        Self { path, origin, kind: None, progress: None, stop: None, sieves: Vec::new(), state }
    }

    /// Says what the input holds. With `None`, it is found out.
    #[must_use]
    pub fn with_kind(self, kind: impl Into<Option<Kind>>) -> Self {
        Self { kind: kind.into(), ..self }
    }

    /// Calls `progress` with the number of stored bytes that each read gives.
    #[must_use]
    pub fn with_progress(self, progress: impl Fn(u64) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(progress)), ..self }
    }

    /// Makes every read fail once `stop` is set, so that another thread can end a job.
    #[must_use]
    pub fn with_stop(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop: Some(stop), ..self }
    }

    /// Leaves out the lines that a sieve does not keep. The others keep their numbers. Each reading
    /// gets a `new` sieve, and sequences are not affected.
    #[must_use]
    pub fn with_sieve(mut self, new: impl Fn() -> Sieve + Send + Sync + 'static) -> Self {
        self.sieves.push(Arc::new(new));
        self
    }

    /// The path or the name that it was given, as results hold it.
    pub fn name(&self) -> &[u8] {
        self.path.as_os_str().as_encoded_bytes()
    }

    /// Whether it is standard input.
    pub fn is_stdin(&self) -> bool {
        self.path == Path::new(STDIN)
    }

    /// Whether its name is that of an archive, so that it must hold one.
    pub fn is_named_as_archive(&self) -> bool {
        self.file().and_then(Archive::named).is_some()
    }

    /// Whether standard output goes into it, so that whatever is printed would be read again.
    pub fn is_stdout(&self) -> bool {
        Handle::stdout().is_ok_and(|stdout| self.is_same_file(&stdout))
    }

    /// Whether it is read from the same regular file as `other`, by whatever name or link.
    pub fn is_same_file(&self, other: &Handle) -> bool {
        let handle = || match self.file() {
            // Opening a pipe would wait for its writer.
            Some(path) => path.is_file().then(|| Handle::from_path(path)),
            None => self.is_stdin().then(Handle::stdin),
        };
        other.as_file().metadata().is_ok_and(|other| other.is_file())
            && handle().is_some_and(|handle| handle.is_ok_and(|handle| handle == *other))
    }

    /// The file that holds its bytes, if there is one: its own, its archive, or that of standard input.
    pub fn metadata(&self) -> Option<fs::Metadata> {
        let metadata = match &*self.state() {
            State::Zipped(member) => fs::metadata(&member.archive),
            _ if self.is_stdin() => Handle::stdin().and_then(|stdin| stdin.as_file().metadata()),
            _ => fs::metadata(self.file()?),
        };
        metadata.ok().filter(fs::Metadata::is_file)
    }

    /// The number of stored bytes, if it is known. Of lines in memory, none are stored.
    pub fn size(&self) -> Option<u64> {
        match &*self.state() {
            State::Unopened => regular_size(&fs::metadata(&self.path).ok()?),
            State::Pinned(fingerprint) => Some(fingerprint.length),
            State::Copied(copy) => regular_size(&copy.metadata().ok()?),
            State::Zipped(member) => Some(member.size),
            State::Empty | State::Listed(_) => Some(0),
            State::Stream(_) | State::UsedUp => None,
        }
    }

    /// Starts to read.
    ///
    /// # Errors
    ///
    /// If it cannot be opened, or its start shows that it would be misread.
    pub fn open(&self) -> Result<Reader<'static>, Error> {
        let open = || {
            let bytes = self.bytes(&mut self.state())?;
            self.reader(match self.progress.clone() {
                Some(progress) => {
                    Box::new(Watched(bytes, move |new: &[u8]| progress(new.len() as u64)))
                }
                None => bytes,
            })
        };
        open().map_err(|fault| fault.of(self))
    }

    /// The first records, if there are any. A stream is not used up by this.
    ///
    /// # Errors
    ///
    /// Those of reading that far.
    pub fn peek(&self) -> Result<Option<Block>, Error> {
        let mut first = None;
        self.peek_while(|block| first.replace(block).is_some())?;
        Ok(first)
    }

    /// Gives `visit` the first blocks for as long as it asks for more, and says whether it got all.
    /// A stream is not used up by this: what was read of it stays in memory.
    ///
    /// # Errors
    ///
    /// Those of reading that far.
    pub fn peek_while(&self, mut visit: impl FnMut(Block) -> bool) -> Result<bool, Error> {
        let mut state = self.state();
        let mut bytes = self.bytes(&mut state).map_err(|fault| fault.of(self))?;
        let (mut seen, is_stream) = (Vec::new(), matches!(*state, State::UsedUp));
        let watched =
            Watched(&mut bytes, |new: &[u8]| seen.extend(if is_stream { new } else { &[] }));
        let reader = self.reader(Box::new(watched)).map_err(|fault| fault.of(self));
        let is_all = reader.and_then(|reader| {
            let mut goes_on = reader.map(|block| block.map(&mut visit));
            goes_on.find(|goes_on| !matches!(goes_on, Ok(true))).unwrap_or(Ok(true))
        });
        if is_stream {
            *state = State::Stream(Box::new(Cursor::new(seen).chain(bytes)));
        }
        is_all
    }

    /// Makes every later reading give the bytes that are there now, or an error.
    ///
    /// A file that grows is read up to its present length. A stream is copied to a temporary file,
    /// and then has one reader at a time.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or there is no room for the copy.
    pub fn pin(&self) -> Result<(), Error> {
        let size = self.size();
        let mut state = self.state();
        let mut pin = || -> Result<(), Fault> {
            *state = match (&*state, size) {
                (State::Unopened, Some(size)) => {
                    State::Pinned(Fingerprint::of(&File::open(&self.path)?, size)?)
                }
                (State::Unopened | State::Stream(_) | State::UsedUp, _) => {
                    copy(self.bytes(&mut state)?)?
                }
                _ => return Ok(()),
            };
            Ok(())
        };
        pin().map_err(|fault| fault.of(self))
    }

    /// The error for a record at this line that an earlier reading did not give.
    pub fn changed_at(&self, line: u64) -> Error {
        Cause::Changed.at(line).of(self)
    }

    /// Its path, if threads may open that themselves: it is neither pinned nor stoppable.
    pub(crate) fn unpinned_file(&self) -> Option<&Path> {
        self.file().filter(|_| self.stop.is_none() && matches!(*self.state(), State::Unopened))
    }

    /// Its path, if it is on the disk.
    pub fn file(&self) -> Option<&Path> {
        (self.origin == Origin::File).then_some(&self.path)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn reader<'a>(&self, bytes: Bytes<'a>) -> Result<Reader<'a>, Fault> {
        let reader = match self.origin {
            Origin::Memory => Reader::of_text(self.to_string(), bytes, self.kind),
            _ => Reader::new(self.to_string(), bytes, self.file(), self.kind),
        };
        Ok(reader?.sifting(self.sieves.iter().map(|new| new()).collect()))
    }

    fn bytes(&self, state: &mut State) -> Result<Bytes<'static>, Fault> {
        let bytes = self.stored_bytes(state)?;
        Ok(match self.stop.clone() {
            Some(stop) => Box::new(Stoppable(bytes, stop)),
            None => bytes,
        })
    }

    fn stored_bytes(&self, state: &mut State) -> Result<Bytes<'static>, Fault> {
        match state {
            State::Unopened if self.path.is_dir() => Err(Cause::Folder.into()),
            State::Unopened => {
                let file = File::open(&self.path)?;
                if !file.metadata()?.is_file() {
                    *state = State::UsedUp;
                }
                Ok(Box::new(file))
            }
            State::Pinned(fingerprint) => Ok(Box::new(fingerprint.open(&self.path)?)),
            State::Copied(copy) => {
                copy.rewind()?;
                Ok(Box::new(copy.try_clone()?))
            }
            State::Zipped(member) => member.open(),
            State::Listed(lines) => Ok(Box::new(Listed::new(lines.clone()))),
            State::Empty => Ok(Box::new(io::empty())),
            State::Stream(_) | State::UsedUp => match mem::replace(state, State::UsedUp) {
                State::Stream(bytes) => Ok(bytes),
                _ => Err(Cause::UsedUp.into()),
            },
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_stdin() { f.pad("standard input") } else { self.path.display().fmt(f) }
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.path).finish()
    }
}

/// Files under /proc have contents, but claim a size of 0.
fn regular_size(file: &fs::Metadata) -> Option<u64> {
    (file.is_file() && file.len() > 0).then_some(file.len())
}

fn copy(bytes: Bytes) -> Result<State, Cause> {
    let mut bytes = BufReader::with_capacity(COPY_SIZE, bytes);
    if bytes.fill_buf()?.is_empty() {
        return Ok(State::Empty);
    }
    let copy = tempfile::tempfile().and_then(|mut to| io::copy(&mut bytes, &mut to).map(|_| to));
    copy.map(State::Copied).map_err(|error| Cause::NoCopy(env::temp_dir(), error))
}

struct Stoppable(Bytes<'static>, Arc<AtomicBool>);

impl Read for Stoppable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.1.load(Ordering::Relaxed) {
            true => Err(io::Error::other("the reading was stopped")),
            false => self.0.read(buffer),
        }
    }
}

/// Shows a function the bytes that are read.
struct Watched<R, F>(R, F);

impl<R: Read, F: FnMut(&[u8])> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1(&buffer[..count]))
    }
}
