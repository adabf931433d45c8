//! The `regpat` command, run as a user runs it.

mod diff;
#[cfg(unix)]
mod follow;
mod input;
mod learn;
mod lists;
mod r#match;
mod mates;
mod mine;
mod others;
mod reads;
#[cfg(target_os = "linux")]
mod system;
mod templates;
mod times;
mod why;

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;
use tempfile::TempDir;

const LOG: &str = "\
user ann logged in from 10.0.0.1
job 4 started
user bo logged in from 10.0.0.2

user cyd logged in from 10.0.1.7
job 17 started
user dee logged in from 10.0.0.1
user eli logged in from 10.0.3.9
";

/// A new folder to run the command in.
struct Folder(TempDir);

struct Run {
    status: Option<i32>,
    bytes: Vec<u8>,
    out: String,
    notes: String,
}

/// Runs the command on `input`.
fn regpat(args: &[&str], input: impl AsRef<[u8]>) -> Run {
    Folder::new().run(args, input)
}

/// `count` examples of `pattern`.
fn sample(pattern: &str, alphabet: &str, count: usize, more: &[&str]) -> String {
    let args = ["sample", pattern, "--alphabet", alphabet, "--count", &count.to_string()];
    regpat(&[&args, more].concat(), "").ok()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.0.path().join(name), content).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, args: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_regpat"));
        command.args(args).current_dir(&self.0).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        Run::of(&mut self.command(args), input.as_ref())
    }
}

impl Run {
    fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // A command that fails early does not read its input.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let out = String::from_utf8_lossy(&output.stdout).into();
        let notes = String::from_utf8(output.stderr).unwrap();
        Self { status: output.status.code(), bytes: output.stdout, out, notes }
    }

    /// The output of a run that must succeed.
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.notes);
        self.out
    }

    #[track_caller]
    fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(self.notes.contains(text), "`{text}` is not in: {}", self.notes);
        self
    }

    /// Checks for status 2 and one error that holds `text`.
    #[track_caller]
    fn fails(self, text: &str) {
        assert_eq!(
            (self.status, self.notes.matches("error: ").count()),
            (Some(2), 1),
            "{}",
            self.notes
        );
        self.says(text);
    }
}
