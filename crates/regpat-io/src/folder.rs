//! Inputs that hold several files: folders and zip archives.

use std::cmp::Reverse;
use std::io;

use walkdir::{DirEntry, WalkDir};

use crate::error::{Error, Fault};
use crate::input::Input;
use crate::zipped::{is_zip, members};

impl Input {
    /// The files in it, if it is a folder or a zip archive. Nothing is unpacked to the disk.
    ///
    /// They come in the order of their names, with `2` before `10`, and a log after the older ones
    /// that were rotated out of it. Hidden files and folders, such as `.git`, are left out.
    ///
    /// # Errors
    ///
    /// If a folder cannot be listed, or an archive is broken or unpacks to more than 32 GiB.
    pub fn parts(&self) -> Result<Option<Vec<Self>>, Error> {
        let Some(root) = self.file().filter(|path| path.is_dir() || is_zip(path)) else {
            return Ok(None);
        };
        let is_shown = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let mut parts = Vec::new();
        for entry in WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_shown) {
            let path = entry.map_err(|error| Fault::from(io::Error::other(error)).of(self))?;
            let path = path.into_path();
            if is_zip(&path) {
                let members = members(&path).map_err(|fault| fault.of(path.display()))?;
                let part = |(name, member): (String, _)| {
                    self.part(path.join(name.trim_start_matches('/')), Some(member))
                };
                parts.extend(members.into_iter().map(part));
            } else if path.is_file() {
                parts.push(self.part(path, None));
            }
        }
        parts.sort_by_cached_key(|part| (order(&part.to_string()), part.name().to_vec()));
        Ok(Some(parts))
    }
}

/// The name with its numbers padded, and how often its file has been rotated: `app.log.2.gz` twice.
fn order(name: &str) -> (String, Reverse<u16>) {
    let unpacked = [".gz", ".bz2", ".xz", ".zst"].iter().find_map(|end| name.strip_suffix(end));
    let name = unpacked.unwrap_or(name);
    let rotated = name.rsplit_once('.').and_then(|(stem, age)| Some((stem, age.parse().ok()?)));
    let (stem, age) = rotated.unwrap_or((name, 0));
    let runs = stem.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = |run: &[u8]| {
        let width = if run[0].is_ascii_digit() { 20 } else { 0 };
        format!("{:0>width$}", String::from_utf8_lossy(run))
    };
    (runs.map(padded).collect(), Reverse(age))
}
