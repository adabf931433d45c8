//! Lists of values, from their formats to a check of the next batch.

use std::process::Command;

use serde_json::json;

use crate::{Folder, regpat};

fn days(write: fn(usize, usize) -> String) -> String {
    (0..300).map(|n| write(n % 12 + 1, n % 28 + 1) + "\n").collect()
}

fn iso_days() -> String {
    days(|month, day| format!("2031-{month:02}-{day:02}"))
}

const BATCH: &str = "2040-01-31\nnot-a-date\n\n2031-5-09\n2031-05-09 \n31-01-2040\n";
const BAD: &str = "not-a-date\n2031-5-09\n2031-05-09 \n31-01-2040\n";

#[test]
fn a_saved_format_is_enforced_and_kept_by_an_update() {
    let folder = Folder::new().with("days", iso_days());
    let table = folder.run(&["mine", "days", "--save", "known"], "").ok();
    assert!(table.contains("100.0%  [0-9]{4}-[0-9]{2}-[0-9]{2}"), "{table}");
    let check = |batch| folder.run(&["match", "--templates", "known", "--new"], batch).out;
    assert_eq!(check(BATCH), BAD);
    for more in
        ["31-01-2040\n".into(), (0..2000).map(|n| format!("job {n} started\n")).collect::<String>()]
    {
        folder.run(&["mine", "--templates", "known", "--save", "known"], more).ok();
        assert_eq!(check(BATCH), BAD.replace("31-01-2040\n", ""));
    }
}

#[test]
fn a_person_may_write_forms() {
    let file = "*{[A-Z]{2}}/*{n:number [0-9]{1,3}(kg|lb)} *\n";
    let folder = Folder::new().with("own", file).with("bad", "a\n*{id [0-9]{3,1}}\n*{id}\n");
    let check = |more: &[&str], line| {
        folder.run(&[&["match", "--templates", "own", "-c"], more].concat(), line).out
    };
    assert_eq!(check(&[], "AB/12kg any text\nAB/12 kg\nab/1KG \n"), "1\n");
    assert_eq!(check(&["-i"], "ab/1KG \nab/1G \n"), "1\n");
    folder.run(&["match", "--templates", "bad"], "a\n").fails("line 2: `[0-9]{3,1}` is not a form");
}

#[test]
fn grep_takes_the_lines_that_a_format_does() {
    let names = "Ada O'Hara\nBo Müller\nCyd Al-Amin\n";
    let odd = "a]1\na^1\na\\1\na-1\na[1\n";
    for (known, good, bad) in [
        (&iso_days()[..], "2040-01-31\n", BAD),
        (names, "Zoë Ng\n", "Ada\nada ng\n"),
        (odd, odd, "a_1\n"),
    ] {
        let regex = regpat(&["learn", "--format", "regex"], known).ok();
        let folder = tempfile::tempdir().unwrap();
        let batch = folder.path().join("batch");
        std::fs::write(&batch, [bad, good].concat()).unwrap();
        let grep = Command::new("grep")
            .env("LC_ALL", "C")
            .args(["-E", regex.trim_end()])
            .arg(batch)
            .output();
        assert_eq!(String::from_utf8(grep.unwrap().stdout).unwrap(), good, "{regex}");
    }
}

#[test]
fn odd_cells_stand_apart_and_learn_names_them() {
    let dirty = format!("day\n{}2031-O5-09\n", iso_days());
    assert!(regpat(&["mine"], &dirty).ok().contains("\nodd: 2 cells (0.7%)\n"));
    regpat(&["learn"], &dirty).says("without lines 1 and 302, the format would be `[0-9]{4}-");
    let tolerant = regpat(&["learn", "--tolerate", "0.01", "--format", "pcre"], &dirty);
    let regex = "^(?P<x0>[0-9]{4})-(?P<x1>[0-9]{2})-(?P<x2>[0-9]{2})$\n";
    assert_eq!(tolerant.says("misses lines 1 and 302").ok(), regex);
}

#[test]
fn whole_numbers_are_a_list_unless_a_pattern_is_planted_in_them() {
    for numbers in [days(|month, day| (month * day).to_string()), iso_days().replace('-', "")] {
        let learned = regpat(&["learn", "--json"], numbers).json();
        assert_eq!(
            (&learned["learner"], &learned["confidence"]),
            (&json!("template"), &json!(null))
        );
    }
    let planted = crate::sample("*4711*", "0123456789", 300, &["--length", "16"]);
    assert_eq!(regpat(&["learn"], planted).ok(), "*4711*\n");
}

#[test]
fn another_order_of_a_date_is_a_finding() {
    let turned = days(|month, day| format!("{day:02}-{month:02}-2031"));
    let folder = Folder::new().with("old", iso_days()).with("new", turned);
    let found = folder.run(&["diff", "old", "new", "--json"], "");
    let found: serde_json::Value = serde_json::from_str(&found.out).unwrap();
    assert_eq!(found["findings"][0]["drawings"], json!(["[0-9]{2}-[0-9]{2}-[0-9]{4}"]));
    assert_eq!(
        folder.run(&["diff", "old", "-"], iso_days().replace("2031", "2032")).status,
        Some(0)
    );
}

#[test]
fn what_has_no_format_is_told_plainly() {
    regpat(&["mine"], "2031-05-09\n".repeat(50)).says("no format");
    let words = ["we", "saw", "it", "and", "the", "a", "went", "off", "not", "was", "up"];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut line =
        || Vec::from_iter((0..rng.usize(3..12)).map(|_| words[rng.usize(..11)])).join(" ") + "\n";
    regpat(&["mine"], (0..100).map(|_| line()).collect::<String>()).says("free text");
}

#[test]
fn a_failure_is_new_although_it_fits_a_format() {
    let steps = "Starting\nBuilding\nTesting\nLinking\nPacking\nSigning\nRefused\nFinished\n";
    let tests = "test_1 PASSED\ntest_2 SKIPPED\ntest_3 PASSED\n";
    for (old, calm, failed) in
        [(steps, "Cleaning\n", "Failed\n"), (tests, "test_4 PASSED\n", "test_5 FAILED\n")]
    {
        let (folder, new) = (Folder::new().with("old", old), [old, calm, failed].concat());
        assert!(folder.run(&["mine", "old", "--save", "known"], "").ok().contains("[A-Z]"));
        assert_eq!(folder.run(&["match", "--templates", "known", "--new"], &new).out, failed);
        assert_eq!(folder.run(&["diff", "old", "-", "--fail-on", "failure"], &new).status, Some(1));
    }
}
