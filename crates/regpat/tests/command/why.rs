//! `regpat why`, and the folders and zip archives that it and `diff` read.

use std::fs;

use flate2::Crc;

use crate::{Folder, gzip, regpat};

const STEPS: &str = "fetching sources\nunpacking the archive\nchecking the compiler\n";
const LINKER: &str = "\
$ make shop
/usr/bin/ld: cart.o: in function `total':
cart.c:(.text+0x1f): undefined reference to `tax_rate'
collect2: error: ld returned 1 exit status
make: *** [Makefile:9: shop] Error 1
";

/// A zip archive of one deflated file, which claims to unpack to `size` bytes.
fn zip(name: &str, text: &str, size: u32) -> Vec<u8> {
    let (gzipped, mut crc) = (gzip(text), Crc::new());
    crc.update(text.as_bytes());
    let packed = &gzipped[10..gzipped.len() - 8];
    let sizes = [crc.sum(), packed.len() as u32, size, name.len() as u32].map(u32::to_le_bytes);
    let fields = [&[20, 0, 0, 0, 8, 0, 0, 0, 33, 0][..], &sizes.concat()].concat();
    let file = [b"PK\x03\x04", &fields[..], name.as_bytes(), packed].concat();
    let entry = [b"PK\x01\x02\x14\0", &fields[..], &[0; 14], name.as_bytes()].concat();
    let places = [entry.len(), file.len()].map(|length| (length as u32).to_le_bytes()).concat();
    [&file[..], &entry, b"PK\x05\x06\0\0\0\0\x01\0\x01\0", &places, &[0, 0]].concat()
}

#[test]
fn the_cause_above_a_bare_error_is_shown_with_its_command() {
    let run = regpat(&["why"], [&STEPS.repeat(30), LINKER, &STEPS.repeat(30)].concat());
    let first_rows = run.out.lines().take(10).collect::<String>();
    assert!(first_rows.contains("tax_rate") && first_rows.contains("$ make shop"), "{}", run.out);
    assert_eq!(run.status, Some(1));
}

#[test]
fn a_log_without_a_failure_gets_a_sentence() {
    let echoed = format!("{STEPS}+ echo error: no compiler\nTests run: 4, Failures: 0\n");
    assert!(regpat(&["why"], echoed).ok().starts_with("No line tells of a failure"));
}

#[test]
fn a_repeated_error_is_shown_once() {
    let log = [&STEPS.repeat(20), "error: lost shard 4\n"].concat().repeat(50);
    let out = regpat(&["why"], log).out;
    assert_eq!(out.matches("lost shard").count(), 1, "{out}");
}

#[test]
fn only_a_failure_fails_a_job_that_asks_so() {
    let folder = Folder::new().with("old", STEPS);
    let status = |line| {
        folder.run(&["diff", "old", "-", "--fail-on", "failure"], [STEPS, line].concat()).status
    };
    assert_eq!(["warming the cache\n", "error: disk 2 is full\n"].map(status), [Some(0), Some(1)]);
}

#[test]
fn folders_are_compared_as_wholes_and_their_listings_are_refused() {
    let folder = Folder::new();
    for name in ["good", "bad"] {
        fs::create_dir(folder.0.path().join(name)).unwrap();
    }
    let folder = (folder.with("good/a.log", STEPS).with("good/b.log", "all is well\n"))
        .with("bad/a.log", [STEPS, "error: disk 2 is full\n"].concat())
        .with("bad/b.log.1.gz", gzip("all is well\n"))
        .with("bad/core", b"\x7fELF\x02\x01\x01\0\0\x03");
    let run = folder.run(&["diff", "good", "bad", "--json"], "").says("bad/core: skipped");
    let found: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    let [only] = &found["findings"].as_array().unwrap()[..] else { panic!("{found}") };
    assert_eq!((only["file"].as_str(), only["lines"][0].as_u64()), (Some("bad/a.log"), Some(4)));
    let listed = ["diff", "good/a.log", "good/b.log", "bad/a.log", "bad/b.log.1.gz"];
    folder.run(&listed, "").fails("`good bad`");
}

#[test]
fn a_zip_is_read_where_it_lies_and_no_further_than_it_says() {
    let [honest, lying] =
        [LINKER.len() as u32, 20].map(|size| zip("job/2_Build.txt", LINKER, size));
    let folder = Folder::new().with("logs.zip", honest).with("lying.zip", lying);
    let out = folder.run(&["why", "logs.zip"], "").out;
    assert!(out.contains("tax_rate") && out.contains("logs.zip/job/2_Build.txt"), "{out}");
    folder.run(&["why", "lying.zip"], "").fails("does not match its checksum");
}

#[test]
fn a_summary_stays_under_a_mebibyte() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut word = || (0..7).map(|_| rng.lowercase()).chain([' ']).collect::<String>();
    let error =
        |_| format!("error: {}\n{}", (0..60).map(|_| word()).collect::<String>(), STEPS.repeat(4));
    let folder =
        Folder::new().with("old", STEPS).with("new", (0..2000).map(error).collect::<String>());
    let out = folder.run(&["diff", "old", "new", "--markdown", "--all"], "").out;
    assert!(out.len() < 1 << 20 && out.contains("There is no room for"));
}

#[test]
fn an_indented_line_is_shown_under_its_head() {
    let error = |name| {
        format!(
            "error[E0412]: no such type\n --> src/{name}.rs:1:9\n  = note: expected {name}\n{STEPS}"
        )
    };
    let out = regpat(&["why"], ["oven", "mixer", "tin", "lid", "bowl"].map(error).concat()).out;
    assert!(out.matches("-->").count() > 1, "{out}");
    assert_eq!(out.matches("no such type").count(), out.matches("-->").count(), "{out}");
}

#[test]
fn the_first_screen_is_in_the_order_of_the_log() {
    let end = "oven.c:9: error: recipes.h not found\nmake: *** [oven] Error 1\n";
    let out =
        regpat(&["why"], ["fetch failed: connection refused\n", &STEPS.repeat(7), end].concat())
            .out;
    assert!(out.find("refused").is_some_and(|at| Some(at) < out.find("oven.c")), "{out}");
}

#[test]
fn an_indented_line_has_its_head_even_if_that_is_only_context() {
    let log = "\
warning: function `unused` is never used
 --> src/lib.rs:1:4
  |
  = note: `#[warn(dead_code)]` (part of `#[warn(unused)]`) on by default
warning: `x` (lib) generated 1 warning
warning: `x` (lib test) generated 1 warning (1 duplicate)
    Finished `test` profile [unoptimized + debuginfo] target(s) in 0.28s
     Running unittests src/lib.rs (target/debug/deps/x-b885370c02d1f6ea)
running 2 tests
test adds ... FAILED
test error_is_reported ... ok
failures:
---- adds stdout ----
thread 'adds' (28389) panicked at src/lib.rs:3:19:
assertion `left == right` failed: sum of parts
  left: 2
 right: 3
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
failures:
    adds
test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s
error: test failed, to rerun pass `--lib`
";
    let out = regpat(&["why"], log).out;
    assert!(out.contains("-->") && out.contains("never used"), "{out}");
}
