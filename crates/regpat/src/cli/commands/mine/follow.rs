//! `regpat mine --follow`

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::cli::terminal::Output;
use crate::{Alert, Format, Input, MineOptions, Mined, Saving, follow, json};

/// Prints each new kind of record: as it was written, or as JSON with templates in this format.
pub(super) fn run(
    input: Input,
    options: &MineOptions,
    saving: Option<&Saving>,
    json: Option<Format>,
) -> Result<Mined> {
    // A hangup is left alone, so that `nohup` works. A second Ctrl-C does not wait for the table.
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, 128 + signal, stop.clone())
            .and_then(|_| flag::register(signal, stop.clone()))
            .context("cannot listen for Ctrl-C")?;
    }
    let file = input.name().to_vec();
    let print = |alert: &Alert| match json {
        Some(format) => Output::Json.print(format!("{}\n", json::alert(alert, &file, format))),
        None => Output::Coloured.print([&alert.text[..], b"\n"].concat()),
    };
    follow(input, options, saving, &stop, print)
}
