//! `regpat mine --follow`

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};

use crate::cli::terminal::Output;
use crate::{Alert, Format, Input, MineOptions, Mined, Saving, follow, json};

static IS_STOPPED: AtomicBool = AtomicBool::new(false);

/// Prints each new kind of record: as it was written, or as JSON with templates in this format.
pub(super) fn run(
    input: Input,
    options: &MineOptions,
    saving: Option<&Saving>,
    json: Option<Format>,
) -> Result<Mined> {
    // A second Ctrl-C does not wait for the table.
    let stop = || {
        if IS_STOPPED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    };
    ctrlc::set_handler(stop).context("cannot listen for Ctrl-C")?;
    let file = input.name().to_vec();
    let print = |alert: &Alert| match json {
        Some(format) => Output::Json.print(format!("{}\n", json::alert(alert, &file, format))),
        None => Output::Coloured.print([&alert.text[..], b"\n"].concat()),
    };
    follow(input, options, saving, &IS_STOPPED, print)
}
