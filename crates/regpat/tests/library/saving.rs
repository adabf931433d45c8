//! What is saved loses nothing and leaks nothing. All secrets here are made up.

use std::io::Cursor;
use std::{fs, slice};

use regpat::{
    Diff, DiffOptions, Input, MineOptions, Mining, Page, Reading, Saving, Template, mine,
};

fn input(text: impl Into<Vec<u8>>) -> Input {
    Input::stream("log", Cursor::new(text.into()))
}

#[test]
fn two_updates_at_once_keep_each_others_templates_and_failures() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let saving = || Saving::to(file.path(), &[]).unwrap();
    saving().write(mine(["stale line", "call err=EOF"]).templates()).unwrap();
    let (first, second) = (saving(), saving());
    first.write(mine(["alpha rang", "call err=refused"]).templates()).unwrap();
    (0..2)
        .for_each(|_| second.write(mine(["beta sank twice", "call err=EOF"]).templates()).unwrap());
    let set = regpat::read_templates(Input::new(file.path())).unwrap();
    let is_known = |line: &str| set.label(line.as_bytes()).is_some();
    assert!(
        ["alpha rang", "beta sank twice", "call err=refused", "call err=EOF"]
            .into_iter()
            .all(is_known)
    );
    assert!(!is_known("stale line"));
}

#[test]
fn a_file_remembers_its_field_and_refuses_another() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let reading = |field: &str| Reading { field: Some(field.into()), ..Default::default() };
    let options = MineOptions { reading: reading("msg"), ..Default::default() };
    let mining = Mining::of(&[input("msg=started n=1\n")], &options).unwrap();
    Saving::to(file.path(), &[])
        .unwrap()
        .reading(reading("msg"))
        .write(mining.templates())
        .unwrap();
    let diff = |reading| {
        let options = DiffOptions { reading, ..Default::default() };
        Diff::of(
            vec![Input::new(file.path())],
            input("m=2 msg=started\npanic: no memory\n"),
            &options,
        )
    };
    let found = diff(Reading::default()).unwrap().findings;
    assert!(found.iter().flat_map(|finding| finding.lines()).eq([2]));
    assert!(diff(reading("m")).unwrap_err().to_string().contains("of the field `msg`"));
}

#[test]
fn no_secret_is_saved_or_shared() {
    let log = |word: &str| {
        let lines = [
            format!("INFO connect password={word} user=ann\n"),
            format!("ERROR fetch https://ann:{word}@example.org/a failed\n"),
            format!("INFO java -Dshop.password={word}\n"),
            format!("ERROR no cache at redis://:{word}@cache:6379\n"),
            format!("INFO env PGPASSWORD={word} DB_PASS=a&{word}\n"),
            format!("INFO params {{\"password\"=>\"{word}\"}} and token = '{word}'\n"),
            format!("INFO posted <password>{word}</password> as ann:{word}@tcp(db)\n"),
            format!("INFO pushed with ghp_{word}0123456789abcdef\n"),
            format!("ERROR no database at postgres://ann:a/{word}@db/shop\n"),
            format!("ERROR sent {{\"tokens\":7,\"secret\":[\"a\", \"{word}\"]}}\n"),
            format!("ERROR bad env {{\"name\":\"DB_PASSWORD\",\"value\":\"{word}\"}}\n"),
            format!("ERROR in CREATE USER ann IDENTIFIED BY '{word}'\n"),
            format!("ERROR cannot post to https://hooks.slack.com/services/T0/{word}\n"),
            format!("ERROR bad key\n-----BEGIN PRIVATE KEY-----\nMC4CAqfwbq+{word:Q<53}\n"),
            format!(
                "ERROR bad file \"-----BEGIN OPENSSH PRIVATE KEY-----\\nb3BlbnNz/{word:A<61}\\n\"\n"
            ),
            format!("INFO sent Authorization: Bearer {word}\n"),
            format!("{{\"msg\":\"login\",\"api_key\":\"{word}\"}}\n"),
        ];
        lines.concat().repeat(9)
    };
    let (old, file) = (input(log("tinfoil")), tempfile::NamedTempFile::new().unwrap());
    let logs = slice::from_ref(&old);
    let mining = Mining::of(logs, &MineOptions { per_line: true, ..Default::default() }).unwrap();
    Saving::to(file.path(), &[]).unwrap().write(mining.templates()).unwrap();
    let page = Page::of_templates(mining.templates(), &mining.profiles(logs).unwrap(), logs);
    let new = input(log("tinsel") + "ERROR denied token=tinsel\n");
    let diff =
        Diff::of(vec![old], new, &DiffOptions { profiles: true, ..Default::default() }).unwrap();
    let saved = fs::read_to_string(file.path()).unwrap();
    for text in [&saved, page.html(), &diff.markdown(true), Page::of_diff(&diff).html()] {
        assert!(!text.contains("tinfoil") && !text.contains("tinsel"), "{text}");
    }
}

const KEY_LINE: &str = "CNnSg/PqZ6K5OERbC8VWAAAAB+Jvb/RAdmQBAgMEBQYqWIELyGGJtoswae/wKxTz";

#[test]
fn no_report_shows_the_last_line_of_a_key() {
    for prefix in ["", "  ", "2026-03-01T10:00:00.1234567Z ", "10:00:00 main: "] {
        let lines = ["INFO start", KEY_LINE, "dxipAJb3KHaB266agJ4s", "ERROR bad key", "stopped"];
        let new = input(lines.map(|line| format!("{prefix}{line}\n")).concat());
        let options = DiffOptions { profiles: true, ..Default::default() };
        let diff = Diff::of(vec![input(format!("{prefix}INFO start\n"))], new, &options).unwrap();
        for text in [&diff.markdown(true), Page::of_diff(&diff).html()] {
            assert!(text.contains("bad key") && !text.contains("dxipAJb3"), "{text}");
        }
    }
}

#[test]
fn no_template_keeps_the_last_line_of_a_key() {
    for prefix in ["", "  ", "2026-03-01T10:00:00.1234567Z ", "10:00:00 main: "] {
        let lines = ["INFO read a key", KEY_LINE, "dxipAJbWKHaB", "-----END PRIVATE KEY-----"];
        let logs = [input(lines.map(|line| format!("{prefix}{line}\n")).concat().repeat(9))];
        let options = MineOptions { per_line: true, ..Default::default() };
        let mining = Mining::of(&logs, &options).unwrap();
        let page = Page::of_templates(mining.templates(), &mining.profiles(&logs).unwrap(), &logs);
        let texts = |one: &Template| format!("{} {}", one.pattern, one.example.escape_ascii());
        for text in mining.templates().iter().map(texts).chain([page.html().into()]) {
            assert!(!text.contains("dxip"), "{text}");
        }
    }
}

#[test]
fn a_message_just_above_the_end_of_a_key_is_a_record_of_its_own() {
    let log = input(format!("{KEY_LINE}\nERROR disk full\n-----END PRIVATE KEY-----\n"));
    let found = Diff::of(vec![input("INFO all is well\n")], log, &Default::default()).unwrap();
    assert!(found.findings[0].is_failure());
}

#[cfg(unix)]
#[test]
fn a_private_log_gives_a_private_file() {
    use std::os::unix::fs::PermissionsExt;

    let (log, folder) = (tempfile::NamedTempFile::new().unwrap(), tempfile::tempdir().unwrap());
    fs::set_permissions(log.path(), fs::Permissions::from_mode(0o640)).unwrap();
    let path = folder.path().join("known");
    Saving::to(&path, &[Input::new(log.path())])
        .unwrap()
        .write(mine(["bell"]).templates())
        .unwrap();
    assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
}
