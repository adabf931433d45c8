//! The command among pipes, devices, signals and grep.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use regpat::Pattern;

use crate::{Folder, LOG, Run};

const WRITERS: [&[&str]; 9] = [
    &["learn"],
    &["mine"],
    &["mine", "--per-line", "--csv"],
    &["match", "*"],
    &["match", "*", "--json"],
    &["sample", "*01*", "--count", "1000000000000"],
    &["compare", "a", "b"],
    &["bound"],
    &["completions", "bash"],
];

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    for args in WRITERS {
        let (folder, closed) = (Folder::new(), io::pipe().unwrap().1);
        let run = Run::of(folder.command(args).stdout(closed), LOG.as_bytes());
        assert_eq!((run.status, &run.notes[..]), (Some(0), ""), "{args:?}");
    }
}

#[test]
fn a_full_disk_is_an_error() {
    let (folder, full) = (Folder::new(), || File::options().write(true).open("/dev/full").unwrap());
    for args in WRITERS {
        Run::of(folder.command(args).stdout(full()), LOG.as_bytes())
            .fails("cannot write the output");
    }
    // Notes that cannot be written do not spoil the result.
    assert_eq!(Run::of(folder.command(&["learn"]).stderr(full()), b"a 1\na 2\n").ok(), "a *\n");
}

#[test]
fn a_save_that_runs_out_of_room_keeps_the_old_file() {
    let (folder, old) = with_saved_templates();
    let script = r#"trap '' XFSZ; ulimit -f 0; exec "$0" mine --save known"#;
    Run::of(&mut folder.shell(script), LOG.as_bytes()).fails("File too large");
    assert_eq!(folder.read("known"), old);
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 1);
}

#[test]
fn endless_input_under_a_cap_on_memory_is_an_error() {
    for script in [
        r#""$0" match a /dev/zero"#,
        r#"yes ACGT | "$0" learn"#,
        r#"(echo '>a'; yes ACGTACGTACGTACGT) | "$0" match A --input fasta"#,
    ] {
        Run::of(&mut Folder::new().shell(&format!("ulimit -v 100000; {script}")), b"")
            .fails("out of memory");
    }
}

#[test]
fn a_killed_run_keeps_the_old_file_and_leaves_no_other() {
    let (folder, old) = with_saved_templates();
    let mut command = folder.command(&["mine", "--per-line", "--save", "known"]);
    let mut child = command.env("TMPDIR", folder.0.path()).spawn().unwrap();
    // This is more than a pipe holds, so the command is well under way when it is written.
    child.stdin.as_ref().unwrap().write_all(LOG.repeat(5000).as_bytes()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(folder.read("known"), old);
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 1);
}

#[test]
fn saving_keeps_links_and_permissions_and_can_stream() {
    let (folder, _) = with_saved_templates();
    let known = folder.0.path().join("known");
    fs::set_permissions(&known, PermissionsExt::from_mode(0o640)).unwrap();
    symlink("known", folder.0.path().join("link")).unwrap();
    folder.run(&["mine", "--save", "link"], LOG).ok();
    assert!(folder.read("known").contains("\njob *{number} started\n"));
    assert_eq!(known.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert!(
        folder.run(&["mine", "--save", "/dev/stdout"], LOG).ok().starts_with(&folder.read("known"))
    );
}

#[test]
fn saving_follows_a_link_to_nothing_and_appends_to_open_files() {
    let folder = Folder::new().with("log", LOG).with("out", "keep\n");
    symlink("later", folder.0.path().join("link")).unwrap();
    folder.run(&["mine", "log", "--save", "link"], "").ok();
    let (saved, table) = (folder.read("later"), folder.run(&["mine", "log"], "").ok());
    for (script, expected) in [
        (r#""$0" mine log --save /dev/fd/3 3>> out"#, format!("keep\n{saved}")),
        (r#""$0" mine log --save /dev/stdout >> out"#, format!("keep\n{saved}{saved}{table}")),
        (r#""$0" mine log --save /dev/stdout > out"#, format!("{saved}{table}")),
    ] {
        Run::of(&mut folder.shell(script), b"").ok();
        assert_eq!(folder.read("out"), expected, "{script}");
    }
}

#[test]
fn an_output_that_is_an_input_is_refused() {
    let folder = Folder::new().with("log", LOG).with("other", LOG);
    fs::hard_link(folder.0.path().join("log"), folder.0.path().join("twin")).unwrap();
    for (arguments, cause) in [
        ("match '*' other log >> log", "log: the output goes into this input"),
        ("match '*' < log >> twin", "standard input: the output goes into"),
        ("match --templates log other >> log", "log: the output goes into"),
        ("mine log >> log", "the output goes into"),
        ("learn other --negatives log >> log", "the output goes into"),
        ("mine --save log < twin", "one of the files to mine"),
    ] {
        Run::of(&mut folder.shell(&format!(r#""$0" {arguments}"#)), b"").fails(cause);
        assert_eq!(folder.read("log"), LOG);
    }
}

#[test]
fn more_files_can_be_labelled_than_can_be_open() {
    let folder = (0..80).fold(Folder::new(), |folder, n| {
        folder.with(&n.to_string(), if n % 2 == 0 { "job 1\n" } else { "" })
    });
    let rows = Run::of(&mut folder.shell(r#"ulimit -n 20; "$0" mine --per-line *"#), b"").ok();
    assert_eq!(rows, "job *\n".repeat(40));
}

/// util-linux's `script` gives the command a terminal.
#[test]
fn no_format_sends_raw_escapes_to_a_terminal() {
    let folder = Folder::new().with("log", "a\x08\x07 \u{9b}2J \x1b]0;title\x07 b\n");
    for arguments in [
        "learn log --literal --format log",
        "learn log --literal --format regex",
        "learn log --literal --json",
        "mine log --per-line --format log",
        "mine log --csv",
        "match a* log",
        "match a* log --extract",
        "match a* log --json",
    ] {
        let script = format!(r#"NO_COLOR=1 script -qec "set -f; $0 {arguments}" /dev/null"#);
        let shown = Run::of(&mut folder.shell(&script), b"").ok();
        assert!(shown.to_lowercase().contains("9b"), "{arguments}: {shown:?}");
        assert!(!shown.contains(['\x07', '\x08', '\x1b', '\u{9b}']), "{arguments}: {shown:?}");
    }
}

#[test]
fn a_named_pipe_is_read_twice_through_a_copy() {
    let rows = Folder::new().run(&["mine", "--per-line", "/dev/stdin"], "job 1\njob 2\n").ok();
    assert_eq!(rows, "job *\njob *\n");
}

#[test]
fn the_regex_form_finds_in_grep_what_match_finds() {
    const SYMBOLS: &[u8] = b"\\.[]()*+?{}|^$-,1ab \t\0\x80\xFF";
    let mut rng = fastrand::Rng::with_seed(1);
    let mut word = |most| -> Vec<u8> {
        (0..rng.usize(..=most)).map(|_| SYMBOLS[rng.usize(..SYMBOLS.len())]).collect()
    };
    for round in 0..120 {
        let mut constants: Vec<_> = (0..=round % 4).map(|_| word(3)).collect();
        let mut text = b"plain\n".to_vec();
        for line in 0..40 {
            let mut parts: Vec<_> =
                constants.iter().map(|c| [c.clone(), word(line % 3)].concat()).collect();
            // Some lines have one constant spoiled.
            parts.iter_mut().skip(line % 8).take(1).for_each(|part| *part = word(3));
            text.extend(parts.concat().into_iter().chain(*b"\n"));
        }
        if round % 20 == 19 {
            constants[1].push(b'\n');
        }
        let (pattern, folder) =
            (Pattern::from_constants(constants), Folder::new().with("text", text));
        let mut grep = Command::new("grep");
        grep.args(["-aE", "-e"]).arg(OsStr::from_bytes(&pattern.to_regex())).arg("text");
        let theirs = grep.current_dir(&folder.0).env("LC_ALL", "C").output().unwrap();
        let ours = folder.run(&["match", "--", &pattern.to_string(), "text"], "");
        assert_eq!((ours.bytes, ours.status), (theirs.stdout, theirs.status.code()), "{pattern}");
        assert_eq!(theirs.stderr, b"", "{pattern}");
    }
}

/// A folder with the template file `known`, and that file's text.
fn with_saved_templates() -> (Folder, String) {
    let folder = Folder::new();
    folder.run(&["mine", "--save", "known"], "disk 1 full\n").ok();
    let text = folder.read("known");
    (folder, text)
}

impl Folder {
    /// Runs `script` in `sh`, with the command as `$0`.
    fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_regpat")]).current_dir(&self.0);
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        shell
    }
}
