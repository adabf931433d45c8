//! Records, fields, slots and known templates, through `mine` and `match --templates`.

use std::io::{BufRead, BufReader, Write};

use serde_json::Value;

use crate::{Folder, LOG, regpat};

const TRACE: &str =
    "07:00:01 ERROR tray 1 fell\nbake.Spilled: on the floor\n\tat bake.Tray.lift(Tray.java:3)\n";

fn rows(out: &str) -> Vec<Value> {
    out.lines().map(|row| serde_json::from_str(row).unwrap()).collect()
}

#[test]
fn records_stay_whole_across_blocks_threads_and_pipes() {
    let log = TRACE.repeat(6000);
    let folder = Folder::new().with("log", &log);
    for args in [&["--threads", "1"][..], &["--threads", "3", "log"]] {
        let mined =
            folder.run(&[&["mine", "--json", "--save", "known"], args].concat(), &log).json();
        assert_eq!((mined.as_array().unwrap().len(), &mined[0]["count"]), (1, &6000.into()));
    }
    assert_eq!(folder.run(&["match", "--templates", "known", "-c"], &log).ok(), "6000\n");
    assert_eq!(folder.run(&["match", "--templates", "known", "--new", "log"], "").status, Some(1));
    let other = TRACE.replace("Spilled", "Dropped");
    let new = folder.run(&["match", "--templates", "known", "--new"], log.clone() + &other);
    assert_eq!(new.ok(), other);

    let each = rows(&regpat(&["mine", "--per-line", "--json"], TRACE).ok());
    assert!(each.len() == 3 && each[2]["id"] == each[0]["id"] && each[2]["continues"] == true);
    assert_eq!(
        regpat(&["mine", "--single-lines", "--json"], TRACE).json().as_array().unwrap().len(),
        3
    );
}

#[test]
fn a_stream_is_answered_although_no_next_line_comes() {
    let folder = Folder::new();
    folder.run(&["mine", "--save", "known"], LOG).ok();
    let mut child = folder.command(&["match", "--templates", "known", "--new"]).spawn().unwrap();
    child.stdin.as_ref().unwrap().write_all(b"job 1 started\ndisk full\n").unwrap();
    let answer = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(answer, "disk full");
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_coloured_log_gives_what_the_plain_one_gives() {
    let coloured = LOG.replace("job", "\x1B[1mjob\x1B[0m");
    for args in [&["mine", "--json"][..], &["learn"], &["match", "job * started", "--extract"]] {
        assert_eq!(regpat(args, &coloured).ok(), regpat(args, LOG).ok());
    }
    assert_eq!(regpat(&["match", "job 4 *"], &coloured).ok(), "\x1B[1mjob\x1B[0m 4 started\n");
}

#[test]
fn lines_without_the_field_are_counted_and_named() {
    let log = "{\"msg\":\"lap 1\"}\nstarting\n{\"n\":1,\"msg\":\"lap 2\"}\n{\"n\":2}\n";
    let run = regpat(&["mine", "--field", "msg", "--per-line"], log);
    let out = run.says("2 records without the field `msg` were mined whole, from line 2").ok();
    assert_eq!(out, "lap *\nstarting\nlap *\n{\"n\":*}\n");
    regpat(&["mine", "--field", "text"], log).fails("no line has the field `text`");
}

#[test]
fn a_file_with_a_wrong_slot_is_refused_and_a_catch_all_is_named() {
    let folder =
        Folder::new().with("old", "*\n").with("new", "# regpat templates, format 2\nlap *{nr}\n");
    folder.run(&["match", "--templates", "new"], "lap 1").fails("new: line 2: `nr` is not a kind");
    folder.run(&["match", "--templates", "old"], "lap 1").says("`*` takes any message").ok();
}

#[test]
fn the_table_shows_the_commonest_and_a_regular_expression_that_can_be_copied() {
    let table =
        regpat(&["mine", "--top", "1"], LOG).says("not shown: 1 template with 2 lines").ok();
    assert!(table.lines().count() == 2 && table.contains(" 71.4%  user "), "{table}");
    let table = regpat(&["mine", "--format", "regex"], "lap\t1 \x01 done\n").ok();
    assert!(table.contains(" ^lap[^ -~].* [^ -~] done$ "), "{table}");
}
