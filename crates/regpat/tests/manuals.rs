//! Runs the `console` blocks of the README and the manual in bash, and compares what they print.
//!
//! A line that starts with `$ ` is a command, and a `\` at its end continues it. The lines below it
//! are its standard output and standard error together. In them, `...` stands for any text, within a
//! line or across lines. `$ cat FILE` makes the file from the lines below it, unless it exists. Each
//! page runs in a new folder, which has a copy of `docs/samples`, and `$ cd FOLDER` lasts to its end.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use regpat::Pattern;

const SAMPLES: &str = "docs/samples";

#[test]
fn the_readme_is_true() {
    check("README.md");
    // The crate's own README runs as a doctest.
    let readme = read("README.md");
    let rust = readme.split("```").find(|block| block.starts_with("rust")).unwrap();
    assert!(read("crates/regpat/README.md").contains(rust));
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
fn the_page_on_logs_is_true() {
    check("docs/logs.md");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let entries = |folder| fs::read_dir(root().join(folder)).unwrap().map(|e| e.unwrap().path());
    let readmes = entries("crates").chain([root()]).map(|folder| folder.join("README.md"));
    for page in
        entries("docs").filter(|path| path.extension() == Some("md".as_ref())).chain(readmes)
    {
        let text = read(&page);
        let prose = text.split('`').step_by(2).collect::<String>();
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let leaves_its_package = page.ends_with("README.md") && file.starts_with("..");
            let has_anchor = || read(&target).lines().filter_map(slug).any(|slug| slug == anchor);
            let is_sound =
                target.exists() && !leaves_its_package && (anchor.is_empty() || has_anchor());
            assert!(is_sound, "{}: {link}", page.display());
        }
    }
}

/// The anchor of `line`, if it is a heading.
fn slug(line: &str) -> Option<String> {
    let heading = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
    Some(
        heading.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-"),
    )
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(page: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(page)).unwrap()
}

fn check(page: &str) {
    let (examples, clone) = (examples(&read(page)), tempfile::tempdir().unwrap());
    let mut folder = clone.path().to_owned();
    fs::create_dir_all(folder.join(SAMPLES)).unwrap();
    for sample in fs::read_dir(root().join(SAMPLES)).unwrap().map(Result::unwrap) {
        if sample.path().is_file() {
            fs::copy(sample.path(), folder.join(SAMPLES).join(sample.file_name())).unwrap();
        }
    }
    assert!(!examples.is_empty(), "{page} has no console block");
    let mut faults = String::new();
    for (command, expected) in examples {
        if let Some(inner) = command.strip_prefix("cd ") {
            folder.push(inner);
            continue;
        }
        let shown = command.strip_prefix("cat ").filter(|name| !name.contains(' '));
        if let Some(file) = shown.map(|name| folder.join(name)).filter(|f| !f.exists()) {
            fs::write(file, &expected).unwrap();
        }
        let printed = run(&command, &folder);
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
