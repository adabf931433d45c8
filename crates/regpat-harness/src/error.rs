use std::io;
use std::path::{Path, PathBuf};

use crate::{ConfigError, TrialId};

/// Why a sweep could not be read, run or stored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The config is wrong.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// A file or folder could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A stored file is damaged, missing, or belongs to another run.
    #[error("{}: {cause}", path.display())]
    Stored {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The run would replace a file that is not its own.
    #[error("{}: {cause}; move it, or choose another folder", path.display())]
    Occupied {
        /// The file or folder.
        path: PathBuf,
        /// Whose it is.
        cause: String,
    },
    /// The sweep cannot be run in the memory or the time that there is.
    #[error("{sweep}: {cause}")]
    TooLarge {
        /// The sweep's name.
        sweep: String,
        /// The estimate, and what it is for.
        cause: String,
    },
    /// A learner or a source panicked. [`Sweep::trial`](crate::Sweep::trial) runs that trial alone.
    #[error("{sweep}: trial {} of cell {} panicked: {message}", id.trial, id.cell)]
    Panic {
        /// The sweep's name.
        sweep: String,
        /// The trial.
        id: TrialId,
        /// The sweep's seed.
        seed: u64,
        /// What the panic said.
        message: String,
    },
    /// Another process is running the same sweep into the same folder.
    #[error("{}: another run is writing this sweep; wait for it, or choose another folder", .0.display())]
    Busy(PathBuf),
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Io { path: path.to_owned(), cause }
    }

    pub(crate) fn occupied(path: &Path, cause: impl ToString) -> Self {
        Self::Occupied { path: path.to_owned(), cause: cause.to_string() }
    }

    pub(crate) fn stored(path: &Path, cause: impl ToString) -> Self {
        Self::Stored { path: path.to_owned(), cause: cause.to_string() }
    }
}
