//! Runs the `console` blocks of the README and the manual in bash, and compares what they print.
//!
//! A line that starts with `$ ` is a command, and a `\` at its end continues it. The lines below it
//! are its standard output and standard error together. In them, `...` stands for any text, within a
//! line or across lines. `$ cat FILE` makes the file from the lines below it, unless it exists. Each
//! page runs in a new folder.
#![cfg(unix)]

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use regpat::Pattern;

#[test]
fn the_readme_is_true() {
    check("README.md");
}

#[test]
fn the_manual_is_true() {
    check("docs/command.md");
}

#[test]
fn the_page_on_reads_is_true() {
    check("docs/sequences.md");
}

#[test]
fn the_page_on_the_likelihood_learner_is_true() {
    check("docs/likelihood.md");
}

#[test]
fn the_page_on_changes_is_true() {
    check("docs/changes.md");
}

fn check(page: &str) {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(page));
    let (examples, folder) = (examples(&text.unwrap()), tempfile::tempdir().unwrap());
    assert!(!examples.is_empty(), "{page} has no console block");
    let mut faults = String::new();
    for (command, expected) in examples {
        let shown = command.strip_prefix("cat ").filter(|name| !name.contains(' '));
        if let Some(file) = shown.map(|name| folder.path().join(name)).filter(|f| !f.exists()) {
            fs::write(file, &expected).unwrap();
        }
        let printed = run(&command, folder.path());
        if !Pattern::from_constants(expected.split("...")).is_match(printed.as_bytes()) {
            faults +=
                &format!("\n$ {command}\n--- {page} says\n{expected}--- it prints\n{printed}");
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

/// Each command, with what it should print.
fn examples(page: &str) -> Vec<(String, String)> {
    let mut examples: Vec<(String, String)> = Vec::new();
    let mut in_console = false;
    for line in page.lines() {
        match (line.strip_prefix("$ "), examples.last_mut()) {
            _ if line.starts_with("```") => in_console = line == "```console",
            _ if !in_console => {}
            (Some(command), _) => examples.push((command.into(), String::new())),
            (_, Some((command, _))) if command.ends_with('\\') => *command += &format!("\n{line}"),
            (_, Some((_, expected))) => *expected += &format!("{line}\n"),
            (None, None) => panic!("no command comes before `{line}`"),
        }
    }
    examples
}

fn run(command: &str, folder: &Path) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_regpat")).parent().unwrap();
    let mut bash = Command::new("bash");
    bash.args(["-c", &format!("exec 2>&1\n{command}")]).current_dir(folder).stdin(Stdio::null());
    bash.env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()));
    String::from_utf8(bash.env_remove("CLICOLOR_FORCE").output().unwrap().stdout).unwrap()
}
