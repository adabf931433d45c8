//! Which files regpat wrote, and so may replace.
//!
//! A sweep's folder holds a manifest of its files' checksums. The page is shared by sweeps that may
//! run at once, so it carries its own.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::csv_files::{TIMES, TIMES_HEADER};
use super::origin::Origin;
use crate::{Error, Measure, Results};

pub(super) const NOT_OURS: &str = "regpat did not write this, or it has been changed since";

const SEAL: &str = "<!-- regpat ";
/// How the page began in version 0.1.0, which sealed none.
const FIRST_PAGE: &str = "<!DOCTYPE html><html lang=\"en\"><head><meta charset=\"utf-8\">\
    <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
    <title>Learning regular patterns</title>";

/// Whose results a folder holds, and the files that were written for them.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(super) struct Manifest {
    /// Version 0.1.0 left none.
    pub(super) origin: Option<Origin>,
    /// The sweep's fingerprint.
    pub(super) sweep: String,
    /// Names and checksums. While files are being replaced, a name has two.
    pub(super) files: BTreeSet<(String, String)>,
}

impl Manifest {
    pub(super) const FILE: &str = ".regpat.json";

    /// The manifest of `folder`, which is empty if no sweep has written there.
    pub(super) fn of(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(Self::FILE);
        match fs::read(&path) {
            _ if path.is_symlink() => Err(Error::occupied(&path, NOT_OURS)),
            Ok(json) => serde_json::from_slice(&json).map_err(|_| Error::occupied(&path, NOT_OURS)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::adopt(folder)),
            Err(_) if folder.is_file() => Err(Error::occupied(folder, NOT_OURS)),
            Err(error) => Err(Error::io(&path)(error)),
        }
    }

    /// Enters the file at `path` under `name`, if it is a plain file.
    pub(super) fn enter(&mut self, name: &str, path: &Path) {
        self.files.extend(checksum(name, path).map(|sum| (name.to_owned(), sum)));
    }

    /// Whether the file `name` in `folder` is as regpat wrote it.
    pub(super) fn has(&self, folder: &Path, name: &str) -> bool {
        let lists = |sum: &str| self.files.contains(&(name.to_owned(), sum.to_owned()));
        // Version 0.2.0 stored the header of `times.csv` in place of a checksum.
        checksum(name, &folder.join(name)).is_some_and(|sum| lists(&sum) || lists(TIMES_HEADER))
    }

    /// Version 0.1.0 kept no manifest, but its record says which files it wrote.
    fn adopt(folder: &Path) -> Self {
        let mut manifest = Self::default();
        let Ok(results) = Results::load(&folder.join(Results::FILE)) else { return manifest };
        let mut names = ["summary.csv", "trials.csv", "resolved.toml", "table.md", "table.tex"]
            .map(str::to_owned)
            .to_vec();
        names.push(Results::FILE.to_owned());
        let plotted = Measure::ALL.into_iter().filter(|&measure| results.shows(measure));
        names.extend(plotted.map(|measure| format!("{}.svg", measure.name())));
        if results.layout.threshold.is_some() {
            names.extend(["md", "tex", "svg"].map(|ending| format!("threshold.{ending}")));
        }
        names.iter().for_each(|name| manifest.enter(name, &folder.join(name)));
        manifest
    }
}

/// `html`, with a last line that shows it to be regpat's and unchanged.
pub(super) fn sealed(html: &str) -> String {
    format!("{html}\n{SEAL}{:016x} -->\n", xxh3_64(html.as_bytes()))
}

/// Whether the file at `path` is a page as regpat wrote it.
pub(super) fn is_own_page(path: &Path) -> bool {
    let Some(Ok(page)) = is_plain_file(path).then(|| fs::read_to_string(path)) else {
        return false;
    };
    // Git may have changed the ends of its lines.
    let page = page.replace("\r\n", "\n");
    match page.rsplit_once(&format!("\n{SEAL}")) {
        Some((html, _)) => page == sealed(html),
        None => page.starts_with(FIRST_PAGE) && page.ends_with("</html>"),
    }
}

fn is_plain_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
}

/// The checksum of a plain file. It leaves out CRs, which Git adds to a checkout on Windows, and
/// the digits of `times.csv`, so that the manifest is the same from run to run.
fn checksum(name: &str, path: &Path) -> Option<String> {
    let is_times = name == TIMES;
    let is_left_out = |&byte: &u8| byte == b'\r' || is_times && byte.is_ascii_digit();
    let mut file = is_plain_file(path).then(|| File::open(path))?.ok()?;
    let (mut hasher, mut buffer) = (Xxh3::new(), [0; 1 << 16]);
    while let read @ 1.. = file.read(&mut buffer).ok()? {
        buffer[..read].split(is_left_out).for_each(|part| hasher.update(part));
    }
    Some(format!("{:016x}", hasher.digest()))
}
