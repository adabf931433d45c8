use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Mutex;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};
use tracing::{Level, Subscriber};

/// The bar that notes and tracing events must step around.
static BAR: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// Standard error, shared by notes, tracing events and a progress bar; and standard output.
#[derive(Clone, Copy, Debug)]
pub struct Terminal;

impl Terminal {
    /// Shows tracing events from now on, if `verbose`.
    pub fn init(verbose: bool) {
        if verbose {
            // A program that has set up its own subscriber keeps it.
            let _ = tracing::subscriber::set_global_default(Self::subscriber());
        }
    }

    pub(crate) fn subscriber() -> impl Subscriber + Send + Sync {
        let format = tracing_subscriber::fmt().without_time().with_target(false);
        format.with_max_level(Level::DEBUG).log_internal_errors(false).with_writer(|| Self).finish()
    }

    /// A bar of `length` steps. It shows only on a terminal, and clears when it is dropped.
    pub fn progress(label: &str, length: u64) -> ProgressBar {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left ");
        let bar = ProgressBar::new(length)
            .with_style(style.expect("a valid template"))
            .with_message(label.to_owned())
            .with_finish(ProgressFinish::AndClear);
        if let Ok(mut shown) = BAR.lock() {
            *shown = Some(bar.downgrade());
        }
        bar
    }

    /// Writes a line to standard error, if it is still open.
    pub fn note(text: impl std::fmt::Display) {
        let _ = Self.write_all(format!("{text}\n").as_bytes());
    }

    /// Writes to standard output. If its reader has gone, the work goes on without it.
    pub(crate) fn print(text: &str) -> anyhow::Result<()> {
        let mut out = io::stdout().lock();
        match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write the output"),
        }
    }

    /// Reports an error, which gives status 2.
    pub fn exit(result: anyhow::Result<ExitCode>) -> ExitCode {
        result.unwrap_or_else(|error| {
            Self::note(format_args!("error: {error:#}"));
            ExitCode::from(2)
        })
    }
}

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write = || io::stderr().write_all(bytes).map(|()| bytes.len());
        match BAR.lock().ok().and_then(|bar| bar.as_ref()?.upgrade()) {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
