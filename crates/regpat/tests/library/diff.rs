//! What `Diff` finds, and what it must not.

use std::io::Cursor;
use std::num::NonZeroUsize;

use fastrand::Rng;
use regpat::{Change, Diff, DiffOptions, Finding, Input, Saving};

/// How often each event comes, in parts of about a thousand.
const USUAL: [usize; 8] = [500, 250, 120, 60, 40, 20, 8, 2];
const COMMONEST: usize = 0;
const RAREST: usize = 7;

fn line(event: usize, rng: &mut Rng) -> String {
    let (n, node) = (rng.u32(..5000), rng.u8(..6));
    let status = [200, 200, 200, 200, 200, 304, 304, 404][rng.usize(..8)];
    let message = match event {
        0 => format!("INFO served /items/{n} with status={status} in {} ms", rng.u8(..)),
        1 => format!("DEBUG cache hit for key {n}"),
        2 => format!("INFO stored block {n} on node-{node}"),
        3 => format!("INFO lease {n} renewed, durable=true"),
        4 => format!("INFO job {n} finished with exit code 0"),
        5 => format!("INFO queue drained to {} items", 1 << rng.u64(1..).trailing_zeros()),
        6 => format!("WARN disk of node-{node} is {}% full", rng.u8(..100)),
        _ => format!("ERROR request {n} timed out"),
    };
    format!("07:{:02}:{:02} {message}\n", rng.u8(..60), rng.u8(..60))
}

fn log(weights: [usize; 8], lines: usize, rng: &mut Rng) -> Vec<String> {
    let events: Vec<_> = (0..8).flat_map(|event| vec![event; weights[event]]).collect();
    (0..lines).map(|_| line(events[rng.usize(..events.len())], rng)).collect()
}

fn input(lines: &[impl AsRef<str>]) -> Input {
    Input::stream("log", Cursor::new(lines.iter().map(AsRef::as_ref).collect::<String>()))
}

fn diff(old: &[impl AsRef<str>], new: &[impl AsRef<str>]) -> Diff {
    Diff::of(vec![input(old)], input(new), &DiffOptions::default()).unwrap()
}

fn diff_with_saved(old: &[String], new: &[String]) -> Diff {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mined = regpat::mine(old.iter().map(|line| line.trim_end()));
    Saving::to(file.path(), &[]).unwrap().write(mined.templates()).unwrap();
    Diff::of(vec![Input::new(file.path())], input(new), &DiffOptions::default()).unwrap()
}

fn is_tested(finding: &Finding) -> bool {
    !matches!(finding.change, Change::New | Change::Gone)
}

/// The kind and a line of each finding that is more, less or a value.
fn tested(diff: &Diff) -> Vec<(&'static str, String)> {
    let told =
        |f: &Finding| (f.change.name(), String::from_utf8_lossy(&f.example().unwrap().text).into());
    diff.findings.iter().filter(|finding| is_tested(finding)).map(told).collect()
}

#[test]
fn two_random_parts_of_one_log_seldom_differ() {
    let rng = &mut Rng::with_seed(1);
    let mut lines = log(USUAL, 3000, rng);
    // One failure falls into one of the parts, and is no change of its slot.
    lines.push("07:00:00 INFO served /items/1 with status=503 in 9 ms\n".into());
    for cut in [lines.len() / 2, lines.len() * 3 / 4] {
        let differs = |_: &usize| {
            rng.shuffle(&mut lines);
            diff(&lines[..cut], &lines[cut..]).findings.iter().any(is_tested)
        };
        let alarms = (0..100).filter(differs).count();
        assert!(alarms <= 5, "{alarms} of 100 splits at {cut}");
    }
}

#[test]
fn a_rise_and_a_fall_are_found_in_logs_of_any_lengths() {
    for seed in 0..10 {
        let rng = &mut Rng::with_seed(seed);
        let (mut risen, mut halved) = (USUAL, USUAL);
        risen[RAREST] *= 10;
        halved[COMMONEST] /= 2;
        let (old, length) = (log(USUAL, 4000, rng), [2000, 4000, 12_000][seed as usize % 3]);
        for (weights, kind, words) in [(risen, "more", "timed out"), (halved, "less", "served")] {
            let found = tested(&diff(&old, &log(weights, length, rng)));
            assert!(
                matches!(&found[..], [(k, line)] if *k == kind && line.contains(words)),
                "{found:?}"
            );
        }
    }
}

#[test]
fn a_flood_does_not_make_the_other_templates_rarer() {
    let rng = &mut Rng::with_seed(1);
    let mut flooded = USUAL;
    flooded[RAREST] = 5000;
    let found = diff(&log(USUAL, 3000, rng), &log(flooded, 18_000, rng));
    assert_eq!(tested(&found).len(), 1);
    assert!(
        found.findings[0].is_failure()
            && matches!(found.findings[0].change, Change::More(1000.0..))
    );
}

#[test]
fn a_new_value_is_found_with_its_lines() {
    for (old, new, count) in
        [("status=200", "status=503", 6), ("durable=true", "durable=false", 20)]
    {
        let rng = &mut Rng::with_seed(1);
        let (before, mut now) = (log(USUAL, 3000, rng), log(USUAL, 3000, rng));
        let changed: Vec<_> =
            (0..now.len()).filter(|&at| now[at].contains(old)).take(count).collect();
        changed.iter().for_each(|&at| now[at] = now[at].replace(old, new));
        let first = &diff(&before, &now).findings[0];
        let value = first.value.as_ref().unwrap();
        assert_eq!((first.change, first.shown), (Change::Value, true), "{new}");
        assert_eq!(
            format!("{}={}", value.name.as_ref().unwrap(), value.new[0].escape_ascii()),
            new
        );
        assert!(first.lines().eq(changed.iter().map(|&at| at as u64 + 1)));
    }
}

#[test]
fn one_exit_code_is_enough() {
    let found = diff(&["built in 3 s\n", "exit code 0\n"], &["built in 4 s\n", "exit code 2\n"]);
    assert_eq!(tested(&found), [("value", "exit code 2".into())]);
}

#[test]
fn a_restart_is_no_finding() {
    let run = |form: &str, number: &str| vec![form.replace("{}", number) + "\n"; 40];
    for form in
        ["07:00:01 [{}] LOG: idle", "07:00:01 web oven[{}]: idle", "{}:M idle", "idle pid={}"]
    {
        assert_eq!(diff(&run(form, "812"), &run(form, "9044")).findings, [], "{form}");
    }
}

#[test]
fn a_failure_and_what_comes_with_it_are_one_finding() {
    let old = vec!["served /a 200 512\n"; 200];
    let new = [&old[..150], &["served /a 502 157\n"; 50]].concat();
    let found = diff(&old, &new).findings;
    assert!(matches!(&found[..], [one] if one.value.as_ref().unwrap().new == [b"502"]));
}

#[test]
fn a_tests_mark_says_whether_it_failed_whatever_its_name() {
    for (line, fails) in [
        ("not ok 4 - sums the prices", true),
        ("  ✖ sums the prices", true),
        ("ok 4 - reports an error", false),
        ("  ✔ reports an error", false),
        ("test rejects an invalid id ... ok", false),
        ("--- PASS: reports an error (0.1s)", false),
        ("3 PASSED, 1 FAILED", true),
        ("+ echo error: no such file", false),
        ("\techo 'the oven failed' ; \\", false),
        ("\tcannot open C:\\oven\\", true),
        ("command failed: bake \\", true),
        ("looking for a broken clock... no", false),
        ("the oven failed. no", true),
        ("the oven failed... no /dev/gas", true),
        ("/usr/bin/cpp -E oven.c", false),
    ] {
        assert_eq!(
            diff(&["start\n"], &["start\n", line]).findings[0].is_failure(),
            fails,
            "{line}"
        );
    }
}

#[test]
fn what_varies_among_the_old_logs_is_no_finding() {
    let rng = &mut Rng::with_seed(1);
    let mut run = |cache_hits, build: u32, more: &str| {
        let mut weights = USUAL;
        weights[1] = cache_hits;
        let mut lines = log(weights, 4000, rng);
        lines.extend(vec![format!("07:00:00 INFO this is build {build}\n"); 30]);
        input(&[&lines[..], &[more.into()]].concat())
    };
    let old = vec![run(100, 7, "07:00:00 INFO the weekly backup ran\n"), run(600, 8, "")];
    let findings = Diff::of(old, run(150, 9, ""), &DiffOptions::default()).unwrap().findings;
    assert_eq!(findings, []);
}

#[test]
fn a_failure_comes_first_and_whole_and_the_skipped_steps_are_one_finding() {
    let start = ["fetching sources\n", "compiling 14 files\n", "running tests\n"];
    let steps =
        ["all tests passed\n", "packing the archive\n", "signing it\n", "uploaded to the mirror\n"];
    let failure = [
        "Traceback (most recent call last):\n",
        "  File \"shop/cart.py\", line 4, in total\n",
        "    return sum(prices) / count\n",
        "ZeroDivisionError: division by zero\n",
    ];
    let new = [
        &["using a new cache\n"],
        &start[..],
        &["check_error_page PASSED\n"],
        &start[..],
        &failure[..],
    ]
    .concat();
    let found = diff(&[&start[..], &steps[..]].concat(), &new).findings;
    assert!(found[0].is_failure() && found[0].lines().any(|line| line == 12));
    assert!(found[0].lines().filter(|&line| line > 8).eq(9..=12));
    assert!(found[1..].iter().all(|finding| !finding.is_failure()));
    let gone: Vec<_> = found.iter().filter(|finding| finding.change == Change::Gone).collect();
    assert!(
        matches!(gone[..], [skipped] if skipped.templates.len() == 4 && skipped.lines().count() == 0)
    );
}

#[test]
fn an_error_that_comes_again_is_one_finding_on_any_threads() {
    let rng = &mut Rng::with_seed(1);
    let (old, mut new) = (log(USUAL, 20_000, rng), log(USUAL, 60_000, rng));
    (0..new.len()).step_by(4).for_each(|at| new[at] = format!("08:00:00 ERROR lost shard {at}\n"));
    let [one, three] = [1, 3].map(|threads| {
        let options = DiffOptions { threads: NonZeroUsize::new(threads), ..Default::default() };
        Diff::of(vec![input(&old)], input(&new), &options).unwrap().findings
    });
    assert!(one == three);
    let errors: Vec<_> = one.iter().filter(|finding| finding.change == Change::New).collect();
    assert!(
        matches!(errors[..], [error] if error.new_count == 15_000 && error.excerpt(8).len() < 20)
    );
    let is_the_error = |line: u64| new[line as usize - 1].contains("lost shard");
    assert!(errors[0].lines().all(is_the_error));
}

#[test]
fn one_failing_value_is_found_however_many_values_its_slot_had() {
    type UsualPair = fn(usize) -> String;
    let rows: [(UsualPair, &str); 5] = [
        (|_| "err=<nil>".into(), r#"err="reset by peer""#),
        (|_| "lastError=null".into(), "lastError=EOF"),
        (
            |n| format!("reason={}", ["Pulled", "Sent"][n % 2].repeat(n % 20 + 1)),
            "reason=OOMKilled",
        ),
        (|n| format!(r#"note="left at gate {n}""#), r#"note="delivery failed""#),
        (|n| format!("loss=0.{n}"), "loss=NaN"),
    ];
    let line = |pair: &str| format!("level=info msg=done {pair}\n");
    for (usual, failing) in rows {
        let old: Vec<_> = (0..300).map(|n| line(&usual(n))).collect();
        let new = [&old[..], &[line(failing)]].concat();
        let lines = |diff: Diff| diff.findings.iter().flat_map(Finding::lines).collect::<Vec<_>>();
        assert_eq!(lines(diff(&old, &new)), [301], "{failing}");
        assert_eq!(lines(diff(&new, &new)), [0; 0], "{failing}");
        assert_eq!(lines(diff_with_saved(&old, &new)), [301], "{failing}");
    }
    let old = vec![line("ok=true err=null"); 300];
    assert!(
        diff(&old, &[&old[..], &[line("ok=false err=null")]].concat()).findings[0].is_failure()
    );
    let errors: Vec<_> = (0..50).map(|n| line(&format!(r#"ok=true err="no route {n}""#))).collect();
    let found = diff(&old, &[&old[..], &errors].concat()).findings;
    assert!(matches!(&found[..], [only] if only.is_failure() && only.new_count == 50));
}

#[test]
fn saved_templates_stand_for_their_log() {
    let rng = &mut Rng::with_seed(1);
    let (old, mut risen) = (log(USUAL, 4000, rng), USUAL);
    risen[RAREST] *= 10;
    risen[2] = 0;
    let mut new = log(risen, 4000, rng);
    new.push("07:00:00 FATAL out of memory\n".into());
    let found = diff_with_saved(&old, &new);
    let kinds: Vec<_> = found.findings.iter().map(|finding| finding.change.name()).collect();
    assert_eq!(kinds, ["new", "more", "gone"]);
}

#[test]
fn reads_are_compared_by_their_structure() {
    let mut rng = Rng::with_seed(1);
    let mut bases =
        |count| (0..count).map(|_| rng.choice(*b"ACGT").unwrap() as char).collect::<String>();
    let [primer, adapter] = [bases(20), bases(24)];
    let mut reads = |dimers: usize| -> Vec<_> {
        let read = |n| {
            format!(">\n{}{}{}\n", bases(8), if n < dimers { &adapter } else { &primer }, bases(30))
        };
        (0..600).map(read).collect()
    };
    let found = diff(&reads(0), &reads(100));
    let template = &found.templates[found.findings[0].templates[0]];
    assert_eq!((found.findings[0].change, found.findings[0].new_count), (Change::New, 100));
    assert!(template.pattern.to_string().contains(&adapter));
}

#[test]
fn a_known_failure_that_has_become_common_comes_first_and_alone() {
    let web = |failed: usize, all: usize| -> Vec<_> {
        (0..all)
            .map(|n| format!("GET /a/{n} status={}\n", if n < failed { 503 } else { 200 }))
            .collect()
    };
    let errors = |count: usize| vec!["ERROR lost shard 4\n".to_owned(); count];
    let pairs = [
        (web(1, 5000), web(5000, 5000)),
        (web(1, 5000), web(4, 4)),
        (errors(10), errors(5000)),
        ([web(0, 500), errors(25)].concat(), [web(0, 500), errors(2500)].concat()),
    ];
    for (old, new) in pairs {
        for found in [diff(&old, &new), diff_with_saved(&old, &new)] {
            let [only] = &found.findings[..] else { panic!("{:?}", found.findings) };
            assert!(only.is_failure() && matches!(only.change, Change::More(_)));
        }
    }
}

#[test]
fn a_count_that_did_not_change_is_no_finding() {
    let log = |tests: usize| {
        [vec!["CC part1.o\n"; 420], vec!["ran t1.sh\n"; tests], vec!["sent 1 chunk\n"; tests]]
            .concat()
    };
    assert_eq!(diff(&log(500), &log(1000)).findings, []);
}

#[test]
fn only_the_start_of_a_known_line_passes_for_half_written() {
    let old = ["2031-05-09 07:00:01 user u7 logged in from 10.0.0.1\n"];
    for (last, is_new) in [
        ("2031-05-09 07:0", false),
        ("2031-05-09 07:00:02 user u8 logg", false),
        ("2031-05-09 07:00:02 user u8 logg\n", true),
        ("2031-05-09 07:00:02 user u8 logged out", true),
        ("goodbye", true),
    ] {
        assert_eq!(diff(&old, &[old[0], last]).findings.len(), usize::from(is_new), "{last}");
    }
}

#[test]
fn a_failure_is_told_by_its_code_its_state_or_its_phrase() {
    for (old, new) in [
        ("exited, code=exited, status=0/SUCCESS", "exited, code=exited, status=203/EXEC"),
        ("ERROR job ended with exit code 1", "ERROR job ended with exit code 137"),
        ("ERROR query gave ORA-00001", "ERROR query gave ORA-00600"),
        ("ERROR query failed: ORA-00001", "ERROR query failed: ORA-00600"),
        ("ERROR query got SQLSTATE 23505", "ERROR query got SQLSTATE 53100"),
        ("msg=done grpc.code=OK", "msg=done grpc.code=Internal"),
        ("msg=done http.status_code=200", "msg=done http.status_code=503"),
        (r#"{"msg":"ended","signal":null}"#, r#"{"msg":"ended","signal":"SIGKILL"}"#),
        ("task has return code 0", "task has return code 2147942401"),
        ("server web1 is UP", "server web1 is DOWN"),
        ("pod reason=Pulled", "pod reason=ErrImagePull"),
        ("    0 Error(s)", "    3 Error(s)"),
        ("replicas ready 3/3", "replicas ready 0/3"),
        ("asked upstream=200", "asked upstream=503"),
        ("start", "bash: line 1: cc: command not found"),
        ("start", "cp: No space left on device"),
    ] {
        let found = diff(&[old, "\n"], &[old, "\n", new, "\n"]).findings;
        assert!(matches!(&found[..], [only] if only.is_failure()), "{new}: {found:?}");
    }
    assert_eq!(diff(&["msg=done success=1\n"], &["msg=done success=0\n"]).findings.len(), 1);
    let calm = ["    0 Error(s)\n", "# FAIL:  0\n", "test_tax XFAIL\n"];
    assert_eq!(Diff::why(vec![input(&calm)], &DiffOptions::default()).unwrap().findings, []);
}

#[test]
fn known_errors_do_not_part_a_message() {
    let advice = ["see", "the", "long", "manual", "and", "its", "index"]
        .map(|word| format!("[ERROR] {word} here\n"));
    let new = [
        &["[ERROR] Cart.java is cut short\n".into()],
        &advice[..],
        &["[ERROR] resume at cart\n".into()],
    ]
    .concat();
    assert!(matches!(&diff(&advice, &new).findings[..], [only] if only.lines().eq(1..=9)));
}

/// The lines of `log` that the short report of `why` shows, with 0 for each gap.
fn shown_lines(log: &[&str]) -> Vec<u64> {
    let why = Diff::why(vec![input(log)], &DiffOptions::default()).unwrap();
    let briefs = why.findings.iter().filter(|finding| finding.shown).flat_map(Finding::brief);
    briefs.map(|quote| quote.and_then(|quote| quote.line).unwrap_or(0)).collect()
}

#[test]
fn a_word_of_failure_in_a_step_that_went_on_is_not_shown() {
    let setup = ["$ unzip -v\n", "  it may be exported under License Exception TSU\n"];
    let failed = [
        "$ make test\n",
        "cart_test.c:9: expected 3 but got 4\n",
        "make: *** [test] Error 1\n",
        "the step exited with 2\n",
    ];
    let shown = shown_lines(&[&setup[..], &["unpacking the next part\n"; 40], &failed].concat());
    assert!(shown.contains(&44) && !shown.contains(&2), "{shown:?}");
}

#[test]
fn each_of_several_messages_keeps_its_caret() {
    let message = |name: &str| {
        [
            format!("cart.c:9: error: no {name} here\n"),
            format!("  sum({name});\n"),
            "      ^\n".into(),
        ]
    };
    let log = ["tax", "rate", "total", "price"].map(message).concat();
    assert!(shown_lines(&Vec::from_iter(log.iter().map(String::as_str))).into_iter().eq(1..=12));
}

#[test]
fn indented_lines_do_not_part_a_message() {
    let body = ["    begin\n"; 8];
    let old = [&["start\n"], &body[..]].concat();
    let new = [&["error: no tax\n"], &body[..], &["  failed: it has no rate\n"]].concat();
    assert_eq!(diff(&old, &new).findings.iter().filter(|finding| finding.is_failure()).count(), 1);
}

#[test]
fn a_red_line_far_from_any_word_of_failure_is_shown() {
    let red = ["\x1B[91m[-] totals: expected 3 but got 4\x1B[0m\n", "  at cart.ps1:9\n"];
    let green = ["\x1B[32m[+] it adds up\x1B[0m\n"; 100];
    let log = [&["$ test\n"], &green[..], &red, &green, &["test exited with 1\n"]].concat();
    assert!(shown_lines(&log).contains(&102));
}

#[test]
fn blank_lines_at_the_end_change_nothing() {
    let why =
        |end| Diff::why(vec![input(&["start\n", "error: no tax\n", end])], &Default::default());
    assert_eq!(why("").unwrap().findings, why("\n \n\n").unwrap().findings);
}
