use std::path::{Path, PathBuf};

/// A path from the workspace's root, kept short if that is the current folder.
pub(crate) fn in_workspace(path: &str) -> PathBuf {
    // Cargo sets this when it runs us too, which stays right if the checkout has moved.
    let xtask = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let path = Path::new(&xtask).with_file_name(path);
    let relative =
        std::env::current_dir().ok().and_then(|here| Some(path.strip_prefix(here).ok()?.into()));
    relative.unwrap_or(path)
}
