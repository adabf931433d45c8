//! Which lines belong together.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use regpat_templates::{Entry, Level, Mined, Miner, Reading};

/// Each is one record, with the lines of it that a template covers.
const RECORDS: &[(&str, &[usize])] = &[
    (
        "07:00:01 ERROR oven 3 failed\n\
         org.bake.TooHot: at 300 degrees\n\
         \tat org.bake.Oven.heat(Oven.java:12)\n\
         \tSuppressed: java.io.IOException: door\n\
         \t\tat org.bake.Door.shut(Door.java:4)\n\
         Caused by: java.lang.IllegalStateException: no fan\n\
         \tat org.bake.Fan.spin(Fan.java:7)\n\
         \t... 2 more",
        &[0, 1, 5],
    ),
    (
        "order 7 was lost\n\
         java.sql.SQLException: no such column\n  Position: 15\n  Hint: check it\n\
         \tat org.bake.Db.ask(Db.java:1)",
        &[0, 1],
    ),
    (
        "ERROR:bake:tray 9 fell\n\
         Traceback (most recent call last):\n  File \"tray.py\", line 3, in lift\n    tray[9]\n    ~~~~^^^\n\
         KeyError: 9\n\n\
         During handling of the above exception, another exception occurred:\n\n\
         Traceback (most recent call last):\n  File \"tray.py\", line 5, in lift\n    stop()\n\
         bake.Spilled",
        &[0, 5, 12],
    ),
    (
        "[09-May-2031 07:00:01 UTC] PHP Fatal error:  Uncaught Exception: no flour in /srv/a.php:3\n\
         Stack trace:\n#0 /srv/a.php(7): knead()\n#1 {main}\n  thrown in /srv/a.php on line 3",
        &[0],
    ),
    (
        "panic: no yeast\n\ngoroutine 1 [running]:\n\
         main.(*Dough).rise(0x0)\n\t/srv/dough.go:12 +0x1d\n\
         created by main.main in goroutine 1\n\t/srv/main.go:8 +0x25",
        &[0],
    ),
    (
        "thread 'main' panicked at src/main.rs:2:5:\nno salt\nstack backtrace:\n   0: bake::main\n             at ./src/main.rs:2:5\n\
         note: Some details are omitted, run with `RUST_BACKTRACE=full` for a verbose backtrace.",
        &[0, 1],
    ),
    ("Error: cannot bake\n\nCaused by:\n    0: no oven\n    1: no power", &[0]),
    (
        "07:00:02 WARN retrying\nTypeError: tin is undefined\n    at fill (/srv/tin.js:3:9)\n    at /srv/a.js:1:1",
        &[0, 1],
    ),
    ("Error: no tin\n    at fill (/srv/tin.js:3:9) {\n  code: 'ETIN'\n}", &[0]),
    (
        "fail: Bake[1]\n      Bake.TinException: empty\n         at Bake.Tin.Fill() in /srv/Tin.cs:line 3",
        &[0, 1],
    ),
    ("E, no tin\ntin.rb:3:in 'fill': empty (RuntimeError)\n\tfrom tin.rb:9:in 'main'", &[0, 1]),
    ("2031-05-09 07:00:03 INFO asking\n\tSELECT loaf\n\tFROM shelf", &[0]),
    ("2031-05-09 07:00:03 [81] STATEMENT:  SELECT loaf\n\tFROM shelf", &[0]),
];

const BUILD: &str = "\
[INFO] compiling
   Compiling dough v0.1.0
  symbol:   class Tin
    at least one test ran
#7 [2/3] RUN make
error: mismatched types
  --> src/tin.rs:4:9
07:00:01 unpacking
    shelf.tar
ValueError: stands alone";

fn sizes(text: &str, reading: &Reading) -> Vec<usize> {
    reading.entries(text.as_bytes()).map(|entry| entry.line_count()).collect()
}

fn mined(text: &str) -> Mined {
    let mut miner = Miner::new();
    miner.add_block(text.as_bytes());
    miner.finish()
}

#[test]
fn a_trace_belongs_to_the_line_before_it_and_only_its_exceptions_are_mined() {
    let reading = Reading::default();
    for (record, covered) in RECORDS {
        let lines: Vec<_> = record.lines().collect();
        let coloured: Vec<_> = lines.iter().map(|line| format!("\x1B[31m{line}\x1B[0m")).collect();
        for record in [record.to_string(), lines.join("\r\n"), coloured.join("\n")] {
            let text = format!("bell\n{record}\ngong\n");
            assert_eq!(sizes(&text, &reading), [1, lines.len(), 1], "{record}");
            let entry = reading.entries(text.as_bytes()).nth(1).unwrap();
            let covered: Vec<_> = covered.iter().map(|&at| lines[at].trim()).collect();
            assert_eq!(*reading.text(&entry).unwrap(), *covered.join("\n").as_bytes());
        }
    }
}

#[test]
fn the_lines_of_a_build_stand_alone_and_so_do_all_on_request() {
    assert_eq!(sizes(BUILD, &Reading::default()), [1; 10]);
    let single_lines = Reading { single_lines: true, ..Default::default() };
    assert_eq!(sizes(RECORDS[0].0, &single_lines), [1; 8]);
}

#[test]
fn other_frames_are_known_and_another_exception_is_new() {
    let known = RECORDS[0].0;
    let mined = mined(&format!("{known}\n07:00:05 ERROR oven 4 failed"));
    let is_known = |text: String| {
        let entry = Reading::default().entries(text.as_bytes()).next().unwrap();
        mined.labeler().read(&entry).unwrap().template.is_some()
    };
    assert!(is_known(known.replace("Fan.spin", "Belt.turn").replace("300", "280")));
    assert!(!is_known(known.replace("TooHot", "TooCold")));
    assert!(!is_known(known.replace("IllegalState", "NullPointer")));
}

#[test]
fn exceptions_are_never_taken_for_values() {
    let record = |name| {
        format!(
            "07:00:01 ERROR the oven failed\n{name}Error: it is out of order\n\tat a.B.c(B.java:1)\n"
        )
    };
    let log: String = ["Fan", "Door", "Belt", "Lamp", "Fuse", "Timer"].map(record).concat();
    assert_eq!(mined(&log).templates().len(), 6);
}

#[test]
fn a_level_is_found_however_it_is_written() {
    let rows = [
        ("07:00:01 app.ERROR: lost", Some(Level::Error)),
        ("E0509 07:00:01.100200 1 a.go:4] lost", Some(Level::Error)),
        ("05-09 07:00:01.100  17  23 W Oven: hot", Some(Level::Warn)),
        ("ts=1 msg=\"ERROR count is 0\" level=debug", Some(Level::Debug)),
        (r#"{"level":60,"msg":"lost"}"#, Some(Level::Fatal)),
        ("07:00:01\tinfo\tbaked", Some(Level::Info)),
        (r#"{"s":"E","msg":"lost"}"#, Some(Level::Error)),
        ("error: no tin", Some(Level::Error)),
        ("I found an error", None),
        ("07:00:01 err=null", None),
        (r#"{"error":null}"#, None),
        ("<11>oven: lost", Some(Level::Error)),
        ("fail: Bake[1]", Some(Level::Error)),
        ("oven 3 [warn] hot", Some(Level::Warn)),
        (r#"{"severity_text":"WARN"}"#, Some(Level::Warn)),
        (r#"{"severityNumber":17}"#, Some(Level::Error)),
        (r#"{"levelno":30}"#, Some(Level::Warn)),
        (r#"{"PRIORITY":"3"}"#, Some(Level::Error)),
        (r#"{"level":400}"#, Some(Level::Error)),
        (r#"{"log.level":"debug"}"#, Some(Level::Debug)),
        (r#"{"@l":"Fatal"}"#, Some(Level::Fatal)),
        ("/usr/bin/cpp -E oven.c", None),
        ("/bin/grep -F /srv/tins", None),
        ("./link --fatal oven.o", None),
        ("07:00:01 -E- the oven is cold", Some(Level::Error)),
        ("07:00:01 - E - the oven is cold", Some(Level::Error)),
        ("[07:00:01]-E the oven is cold", Some(Level::Error)),
        ("07:00:01 -ERR the oven is cold", Some(Level::Error)),
    ];
    for (line, level) in rows {
        assert_eq!(Entry::of_line(line.as_bytes()).level(), level, "{line}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn blocks_that_are_cut_as_allowed_give_the_records_of_the_whole(
        parts in vec((select(RECORDS), 0..14usize, 0..14usize, 0..9usize), 1..8), step in 1..9usize,
        envelope in select(&["", "web-1 | ", "2031-05-09T07:00:01Z stdout F "][..])
    ) {
        let mut lines = Vec::new();
        for ((record, _), skipped, taken, plain) in parts {
            lines.extend(record.lines().skip(skipped % 3).take(taken).chain(["bell"].repeat(plain)));
            lines.extend(["{", "  \"tin\": {", "    \"lid\": 1", "  }", "}"].iter().take(skipped % 7));
        }
        let lines: Vec<_> = lines.iter().map(|line| format!("{envelope}{line}")).collect();
        let reading = Reading::default();
        let (mut found, mut held) = (Vec::new(), String::new());
        for more in lines.chunks(step) {
            held += &(more.join("\n") + "\n");
            let whole: String = held.drain(..reading.whole_entries(held.as_bytes())).collect();
            found.extend(sizes(&whole, &reading));
        }
        found.extend(sizes(&held, &reading));
        let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        prop_assert_eq!(found, sizes(&text, &reading));
    }
}

#[test]
fn a_line_is_read_as_a_terminal_shows_it_and_as_its_program_wrote_it() {
    let piece = |text: &str| format!(r#"{{"log":"{text}","stream":"stdout"}}"#);
    let long = "a".repeat(16 << 10);
    let rows = [
        (format!("{}\n{}", piece(&long), piece(r"b\n")), format!("{long}b")),
        ("[07:00:01] 10%\r100% done".into(), "[07:00:01] 100% done".into()),
        ("solving: é\x08/\x08done".into(), "solving: done".into()),
        ("[07:00:01] 10%\r\x1B[K".into(), String::new()),
        ("fetch failed\r\x1B[K".into(), "fetch failed".into()),
        (format!("{}\x1B[0m", "a".repeat(5000)), "a".repeat(5000)),
        ("\0\0\u{FEFF}\x1B]0;title\x07lap 1".into(), "lap 1".into()),
    ];
    let reading = Reading::default();
    for (written, shown) in rows {
        let texts = reading
            .entries(written.as_bytes())
            .map(|entry| reading.text(&entry).unwrap_or_default());
        assert!(texts.eq([shown.as_bytes()]), "{written:?}");
    }
}

#[test]
fn a_frame_behind_a_new_envelope_draws_no_line_into_the_trace_before_it() {
    let lines = "[07:00:01] \tat a.B.c(B.java:1)\n stray\n";
    let frame = "[07:00:02] \tat a.B.d(B.java:2)\n";
    assert_eq!(sizes(lines, &Reading::default())[0], 1);
    assert_eq!(sizes(&[lines, frame].concat(), &Reading::default())[0], 1);
}

#[test]
fn a_failure_that_was_drawn_over_counts_also_among_the_cells_of_a_list() {
    let cells: String = (100..300).map(|number| format!("PO-{number}\n")).collect();
    let line = "fetch failed\rPO-300";
    let is_new =
        |log: &str| mined(log).labeler().read(&Entry::of_line(line.as_bytes())).unwrap().is_new;
    assert!(is_new(&cells) && !is_new(&(cells + line)));
}
