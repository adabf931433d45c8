//! `regpat match`

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::{Folder, LOG, Run, regpat};

#[test]
fn lines_are_filtered_and_counted_as_by_grep() {
    assert_eq!(regpat(&["match", "job *"], LOG).ok(), "job 4 started\njob 17 started\n");
    assert_eq!(
        regpat(&["match", "-v", "user *", "-n"], LOG).ok(),
        "2\tjob 4 started\n4\t\n6\tjob 17 started\n"
    );
    assert_eq!(regpat(&["match", "*"], LOG).ok(), LOG);
    let folder = Folder::new().with("log", LOG);
    assert_eq!(folder.run(&["match", "-c", "job *", "log", "-"], LOG).ok(), "4\n");
    assert_eq!(folder.run(&["match", "-H", "* 17 *", "log"], "").ok(), "log\tjob 17 started\n");
    let none = regpat(&["match", "--count", "*disk*"], LOG);
    assert_eq!((none.status, &none.out[..], &none.notes[..]), (Some(1), "0\n", ""));
}

#[test]
fn greps_flags_work_as_in_grep() {
    let folder = Folder::new().with("a", LOG).with("b", "Été 5 STARTED\n");
    let run = |args: &[&str]| folder.run(&[&["match"], args].concat(), "");
    assert_eq!(run(&["-c", "-H", "-c", "job *", "a", "b"]).ok(), "a:2\nb:0\n");
    assert_eq!(run(&["-cH", "--csv", "job *", "a", "b"]).ok(), "file,count\na,2\nb,0\n");
    assert_eq!(run(&["-i", "éTÉ * started", "b"]).ok(), "Été 5 STARTED\n");
    assert_eq!(run(&["-i", "* 5 start*", "--extract", "b"]).ok(), "Été\tED\n");
    assert_eq!(run(&["-icv", "* STARTED", "a", "b"]).ok(), "6\n");
    assert_eq!(run(&["-q", "job *", "missing", "a"]).ok(), "");
    let none = run(&["-q", "job", "a"]);
    assert_eq!((none.status, none.out + &none.notes), (Some(1), String::new()));
}

#[test]
fn a_file_that_cannot_be_read_does_not_stop_the_others() {
    let folder = Folder::new().with("a", LOG).with("cut.fq", "@a\nAC\n");
    for bad in ["missing", "cut.fq"] {
        for (flag, out) in [("-n", "6\tjob 17 started\n6\tjob 17 started\n"), ("-c", "2\n")] {
            let run = folder.run(&["match", flag, "* 17 *", "a", bad, "a"], "");
            assert_eq!(run.out, out);
            run.fails(&format!("{bad}: "));
        }
    }
}

#[test]
fn values_keep_their_columns() {
    let line = "a\tb=\"c\",d\n";
    assert_eq!(regpat(&["match", "*=*", "--extract"], line).ok(), "a\\tb\t\"c\",d\n");
    assert_eq!(regpat(&["match", "*=\"c\",d", "--extract"], line).ok(), "a\tb\n");
    assert_eq!(regpat(&["match", "*=*", "--extract"], "\t=\\t\n").ok(), "\\t\t\\\\t\n");
    let csv = regpat(&["match", "*=*", "--extract", "--csv"], line).ok();
    assert_eq!(csv, "x0,x1\na\tb,\"\"\"c\"\",d\"\n");
    assert_eq!(
        regpat(&["match", "*=*", "--json"], line).json(),
        json!({ "file": "-", "line": 1, "text": line.trim_end(), "values": ["a\tb", "\"c\",d"] })
    );
}

#[test]
fn csv_disarms_formulas_and_leaves_numbers() {
    let cells = "=1+1\n+cmd\n-2+3\n@SUM(A1)\n\t=1\n =1\n-inf\n-5\n+1.5e3\na=b\n";
    let expected = "text\n'=1+1\n'+cmd\n'-2+3\n'@SUM(A1)\n'\t=1\n' =1\n'-inf\n-5\n+1.5e3\na=b\n";
    assert_eq!(regpat(&["match", "*", "--csv"], cells).ok(), expected);
    assert!(regpat(&["mine", "--csv"], "=cmd\n").ok().ends_with(",1,'=cmd,'=cmd\n"));
    assert!(regpat(&["learn", "--csv"], "=go 1\n=go 2\n").ok().contains("\n'=go *,"));
}

#[test]
fn a_likely_slip_is_pointed_out() {
    assert_eq!(regpat(&["match", "job <*> started"], LOG).says("`job * started`").status, Some(1));
    regpat(&["match", "logged * from"], LOG).says("`*logged * from*`");
    regpat(&["match", r"a\d"], LOG).fails(r"malformed pattern `a\d`: `\d` at byte 2");
    regpat(&["match", "job", "--extract"], LOG).fails("no variable");
}

#[test]
fn templates_label_lines_or_find_them_new() {
    let folder = Folder::new().with("known", "\u{feff}# jobs\r\njob *\r\n\r\njob * failed\r\n");
    let lines = "job 4 failed\n\ndisk full\njob 5 done\n";
    let run =
        |more: &[&str]| folder.run(&[&["match", "--templates", "known"], more].concat(), lines);
    assert_eq!(
        run(&[]).ok(),
        "job * failed\tjob 4 failed\n\t\n(new)\tdisk full\njob *\tjob 5 done\n"
    );
    assert_eq!(run(&["--new", "-"]).ok(), "disk full\n");
    assert_eq!(run(&["--count"]).ok(), "2\n");
    assert!(run(&["--extract", "--format", "log"]).ok().starts_with("job <*> failed\t4\n"));
    assert_eq!(run(&["--new", "--json"]).json()["template"], json!(null));

    let with = |text: &[u8]| Folder::new().with("t", text).run(&["match", "--templates", "t"], "");
    with(b"a\n\nb\\q\n").fails(r"t: line 3: `\q`");
    with(b"# none\n").fails("t: there are no templates");
    let mut largest = [b"a\n#", &vec![b' '; (64 << 20) - 4][..], b"\n"].concat();
    assert_eq!(with(&largest).status, Some(1));
    largest.push(b'\n');
    with(&largest).fails("t: larger than the limit of 64 MiB");
    regpat(&["match", "--templates", "-"], "a\n").fails("cannot be read twice");
}

/// If a line were held back, reading the answer would never end.
#[test]
fn each_line_of_a_live_stream_is_answered_before_the_next() {
    let folder = Folder::new();
    let mut child = folder.command(&["match", "a*"]).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    for (written, answer) in [("a\n", "a"), ("b\nab\na", "ab"), ("c\n", "ac")] {
        input.write_all(written.as_bytes()).unwrap();
        assert_eq!(output.next().unwrap().unwrap(), answer);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn constants_are_coloured_when_colour_is_on() {
    let folder = Folder::new();
    let run = Run::of(folder.command(&["match", "*b*"]).env("CLICOLOR_FORCE", "1"), b"abc\n");
    assert_eq!(run.ok(), "a\x1b[1m\x1b[31mb\x1b[0mc\n");
}

#[test]
fn one_template_gives_a_table_with_named_columns() {
    let log = "put size=4 to=10.0.0.1\nbell\nput size=17 to=10.0.0.2\n";
    let folder = Folder::new();
    let mined = folder.run(&["mine", "--json", "--save", "known"], log).json();
    let only = |id: &str, more: &[&str]| {
        folder.run(&[&["match", "--templates", "known", "--id", id], more].concat(), log)
    };
    let id = mined[0]["id"].as_str().unwrap();
    assert_eq!(only(id, &["--extract", "--csv"]).ok(), "size,to\n4,10.0.0.1\n17,10.0.0.2\n");
    assert_eq!(
        (only(id, &["-c"]).ok(), only(id, &[]).ok()),
        ("2\n".into(), log.replace("bell\n", ""))
    );
    only("0123456789ab", &[]).fails("no template has the id");
}
