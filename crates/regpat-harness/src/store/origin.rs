//! Which config file some stored trials came from. That tells an edited config, which may replace
//! them, from another config of the same name.

use std::fs;
use std::path::{Path, PathBuf};

use same_file::is_same_file;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged)]
pub(crate) enum Origin {
    /// Hashes of the config's path, from the root and from the output folder. Results get shared, so
    /// they must not show where their author keeps files.
    Hashes([u64; 2]),
    /// What version 0.2.0 stored: the path as it was given, and from the root.
    Paths { given: String, real: String },
}

impl Origin {
    /// The origin of a run of `config` into the folder `out`.
    pub(crate) fn of(config: &str, out: &Path) -> Self {
        Self::Hashes(hashes(config, out))
    }

    /// Whether it is the file `config`, in the same place or in a project that has moved.
    pub(crate) fn is(&self, config: &str, out: &Path) -> bool {
        match self {
            Self::Hashes(old) => old.iter().zip(hashes(config, out)).any(|(&old, new)| old == new),
            Self::Paths { given, real } => is_same_file(real, config).unwrap_or(given == config),
        }
    }
}

fn hashes(config: &str, out: &Path) -> [u64; 2] {
    let resolved = |path: &Path| fs::canonicalize(path).unwrap_or(path.to_owned());
    let (config, out) = (resolved(config.as_ref()), resolved(out));
    let shared = config.iter().zip(&out).take_while(|(a, b)| a == b).count();
    let relative = out.iter().skip(shared).map(|_| "..".as_ref()).chain(config.iter().skip(shared));
    [&config, &PathBuf::from_iter(relative)]
        .map(|path| xxh3_64(path.as_os_str().as_encoded_bytes()))
}
