//! `regpat mine --follow`

use std::io::{BufRead, BufReader, Write};
use std::process::Command;

use crate::{Folder, LOG, regpat};

#[test]
fn each_kind_is_told_once_and_the_table_is_that_of_mine() {
    let errors: String = (0..500).map(|n| format!("error: lost shard {n}\n")).collect();
    let (log, folder) = (format!("{LOG}{errors}{LOG}"), Folder::new());
    let told = "user ann logged in from 10.0.0.1\njob 4 started\nerror: lost shard 0\n";
    assert_eq!(
        regpat(&["mine", "--follow"], &log).ok(),
        told.to_owned() + &regpat(&["mine"], &log).ok()
    );
    folder.run(&["mine", "--save", "known"], LOG).ok();
    let json = folder.run(&["mine", "--follow", "--templates", "known", "--json"], &log).ok();
    let [alert, table] = json.lines().collect::<Vec<_>>()[..] else { panic!("{json}") };
    assert!(alert.contains(r#""line":9"#) && table.starts_with('['));
    regpat(&["mine", "--follow"], ">a\nACGT\n").fails("mine them whole");
}

#[test]
fn a_failing_value_is_told_although_its_template_is_old() {
    let (folder, line) = (Folder::new(), |pairs| format!("msg=done {pairs}\n"));
    folder.run(&["mine", "--save", "known"], line("n=1 err=<nil> state=ok")).ok();
    for failing in ["n=2 err=EOF state=ok", "n=2 err=<nil> state=failed"].map(line) {
        let log = line("n=1 err=<nil> state=ok") + &failing + &failing;
        let told = folder.run(&["mine", "--follow", "--templates", "known"], &log).ok();
        assert!(told.starts_with(&format!("{failing}id ")), "{told}");
    }
}

/// If an alert or a saving waited for the input's end, this would never end.
#[test]
fn a_live_stream_is_answered_and_saved_until_ctrl_c() {
    let folder = Folder::new();
    let mut child = folder.command(&["mine", "--follow", "--save", "known"]).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    for (written, alert) in [("job 1 done\n", "job 1 done"), ("job 2 done\nbell\n", "bell")] {
        input.write_all(written.as_bytes()).unwrap();
        assert_eq!(output.next().unwrap(), alert);
    }
    while !(folder.0.path().join("known").exists() && folder.read("known").contains("bell")) {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let interrupt = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    assert!(output.nth(1).unwrap().contains("job * done"));
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_alerts_outlive_a_saving_that_fails() {
    let folder = Folder::new();
    let place = folder.0.path().join("place");
    std::fs::create_dir(&place).unwrap();
    let mut child = folder.command(&["mine", "--follow", "--save", "place/known"]).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut tell = |line: &str| {
        writeln!(input, "{line}").unwrap();
        assert_eq!(output.next().unwrap(), line);
    };
    tell("job 1 done");
    std::fs::rename(&place, folder.0.path().join("moved")).unwrap();
    tell("the bell rang");
    assert!(notes.next().unwrap().contains("cannot save"));
    tell("disk 2 failed");
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(2));
}
