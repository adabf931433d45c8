use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// The config file that a sweep came from. It tells an edited config from another of its name.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Origin {
    /// The path as it was given.
    given: String,
    /// The path without links, from the root.
    pub(crate) real: String,
}

impl Origin {
    pub(crate) fn of(file: &str) -> Self {
        let real =
            fs::canonicalize(file).map_or(file.to_owned(), |real| real.display().to_string());
        Self { given: file.to_owned(), real }
    }

    /// Whether this is the file that `earlier` was, in place or in a project that has moved.
    pub(crate) fn continues(&self, earlier: &Self) -> bool {
        self.real == earlier.real
            || self.given == earlier.given && !Path::new(&earlier.real).exists()
    }
}
