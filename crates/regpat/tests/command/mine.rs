//! `regpat mine`

use serde_json::{Value, json};

use crate::{Folder, LOG, regpat};

#[test]
fn templates_come_most_frequent_first_in_every_style() {
    let all = regpat(&["mine", "--json"], LOG).json();
    let id = all[1]["id"].as_str().unwrap();
    assert_eq!(all[0]["template"], "user * logged in from *");
    assert_eq!(
        all[1],
        json!({ "id": id, "count": 2, "template": "job * started", "example": "job 17 started", "slots": [{ "name": null, "kind": "number" }] })
    );
    let csv = regpat(&["mine", "--csv"], LOG).ok();
    assert!(csv.starts_with("id,count,template,example\n"));
    assert!(csv.ends_with(&format!("\n{id},2,job * started,job 17 started\n")));
    let table = regpat(&["mine", "--format", "log"], LOG).ok();
    assert!(table.ends_with(&format!(
        "\n{id}      2   28.6%  job <*> started              job 17 started\n"
    )));
    regpat(&["mine"], "\n").fails("nothing to learn from");
}

#[test]
fn every_line_gets_a_row_in_order_on_any_number_of_threads() {
    let (user, job) = ("user * logged in from *\n", "job * started\n");
    let expected = [user, job, user, "\n", user, job, user, user].concat();
    let folder = Folder::new().with("log", LOG.repeat(15_000));
    for threads in ["1", "3"] {
        let rows = folder.run(&["mine", "--per-line", "--threads", threads, "log", "-"], LOG).ok();
        assert!(rows == expected.repeat(15_001));
    }
    let rows = regpat(&["mine", "--per-line", "--json"], LOG).ok();
    let rows: Vec<Value> = rows.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
    assert_eq!((&rows[2]["line"], &rows[2]["values"]), (&json!(3), &json!(["bo", "10.0.0.2"])));
    assert_eq!((rows.len(), &rows[3]["template"]), (8, &json!(null)));
}

#[test]
fn saved_templates_find_no_mined_line_new() {
    let folder = Folder::new().with("log", LOG).with("known", "");
    folder.run(&["mine", "log", "--save", "known"], "").ok();
    let new = |lines| folder.run(&["match", "--templates", "known", "--new"], lines);
    assert_eq!(new(LOG).status, Some(1));
    assert_eq!(new("job 9 started\nold\n").ok(), "old\n");
}

#[test]
fn saving_again_keeps_what_a_person_wrote() {
    let folder = Folder::new();
    folder.run(&["mine", "--save", "known"], LOG).ok();
    let edited =
        folder.read("known").replace("job *{number} started", "job *") + "# nightly\nbackup *\n";
    let folder = folder.with("known", edited);
    folder.run(&["mine", "--save", "known"], "disk 1 full\n").ok();
    let known = folder.read("known");
    for kept in ["\njob *\n", "\n# nightly\nbackup *\n", "\ndisk *{number} full\n"] {
        assert!(known.contains(kept), "{kept} is not in {known}");
    }
    assert!(!known.contains("logged in"));
}

#[test]
fn a_failed_run_leaves_files_as_they_were() {
    let folder = Folder::new().with("log", LOG).with("other", LOG).with("known", "");
    folder.run(&["mine", "log", "missing", "--save", "known"], "").fails("missing");
    folder.run(&["mine", "log", "--save", "./log"], "").fails("one of the files to mine");
    folder.run(&["mine", "--save", "other", "log"], "").fails("is no template file");
    folder.run(&["mine", "log", "--save", "no/such"], "").fails("cannot save to no/such");
    folder.run(&["mine", "log", "--save", "known.gz"], "").fails("an archive's name");
    folder.run(&["mine", "log", "--save", "."], "").fails("folder");
    assert_eq!(["log", "other", "known"].map(|name| folder.read(name)), [LOG, LOG, ""]);
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 3);
}

#[test]
fn an_id_that_spells_a_number_stays_text_in_a_spreadsheet() {
    let spells_a_number = |line: &String| {
        regpat::TemplateId::of(&line.parse().unwrap()).to_string().parse::<f64>().is_ok()
    };
    let line = (1..).map(|n| "x".repeat(n)).find(spells_a_number).unwrap();
    assert!(regpat(&["mine", "--csv"], &line).ok().contains("\n'"));
    assert!(regpat(&["mine", "--csv", "--per-line"], &line).ok().contains(",1,'"));
}

#[test]
fn tables_and_notes_hold_no_terminal_escapes() {
    let lines = "\x1b]0;title\x07 go \u{9b}2J\n".as_bytes();
    let folder = Folder::new().with("bad", lines);
    for args in [
        &["mine", "--format", "log"][..],
        &["learn", "--negatives", "bad"],
        &["match", "\x1b[2J"],
        &["match", "\x1b\\q"],
        &["match", "*", "\x1b[2J\u{9b}"],
        &["compare", "\x1b[2J", "\u{9b}"],
    ] {
        let run = folder.run(args, lines);
        let shown = run.out + &run.notes;
        assert!(shown.to_lowercase().contains(r"\x"), "{args:?}: {shown:?}");
        assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{args:?}: {shown:?}");
    }
}
