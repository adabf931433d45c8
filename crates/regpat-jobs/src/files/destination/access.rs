//! Who owns a file and who may read it, where the system has Unix's permissions.

use std::fs::{File, Metadata};
use std::io;

#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

use regpat_io::Input;

pub(super) const PRIVATE: u32 = 0o600;
const OPEN: u32 = 0o666;

/// The mode of a file that is made from `inputs`. It is private unless anyone may read them all.
pub(super) fn shared_by(inputs: &[Input]) -> u32 {
    let closed = |file: Metadata| {
        let mode = cfg_select! { unix => file.mode(), _ => OPEN };
        mode & 0o004 == 0
    };
    if inputs.iter().filter_map(Input::metadata).any(closed) { PRIVATE } else { OPEN }
}

pub(super) fn create(path: &Path, mode: u32) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    options.mode(mode);
    options.write(true).create_new(true).open(path)
}

pub(super) fn give_owner(file: &File, old: &Metadata) -> io::Result<()> {
    cfg_select! { unix => fchown(file, Some(old.uid()), Some(old.gid())), _ => Ok(()) }
}
