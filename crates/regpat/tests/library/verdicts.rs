//! One failure is planted in a healthy log, and every job must give the same verdict on it.

use std::io::Cursor;

use fastrand::Rng;
use regpat::{Diff, DiffOptions, Input, MatchOptions, MineOptions, Mining, Saving, Scanner};

/// A level, a message, and a key with its value.
type Record = (&'static str, &'static str, &'static str, &'static str);

const HEALTHY: [Record; 9] = [
    ("info", "basket was priced", "items", "3"),
    ("info", "page was sent", "status", "200"),
    ("info", "page was sent", "status", "404"),
    ("info", "hook has run", "exit_code", "0"),
    ("info", "peer was asked", "error", "null"),
    ("info", "volume was checked", "phase", "Bound"),
    ("info", "copy was verified", "ok", "true"),
    ("error", "cannot open socket", "port", "80"),
    ("error", "upload was given up", "error", "disk is slow"),
];
const PLANTED: [Record; 10] = [
    ("error", "index is stale", "items", "3"),
    ("error", "basket was priced", "items", "3"),
    ("info", "basket pricing failed", "items", "3"),
    ("info", "page was sent", "status", "502"),
    ("info", "hook has run", "exit_code", "139"),
    ("info", "peer was asked", "error", "reset by peer"),
    ("info", "volume was checked", "phase", "Failed"),
    ("info", "copy was verified", "ok", "false"),
    ("error", "cannot open journal", "port", "80"),
    ("error", "upload was given up", "error", "quota is used up"),
];

fn line((level, message, key, value): Record, format: usize, rng: &mut Rng) -> String {
    let (time, id) =
        (format!("2031-05-09T07:{:02}:{:02}Z", rng.u8(..60), rng.u8(..60)), rng.u32(..));
    let is_bare = value.parse::<u32>().is_ok() || ["null", "true", "false"].contains(&value);
    let (quoted, upper) = (format!("{value:?}"), level.to_uppercase());
    let pair = format!("{key}={}", if value.contains(' ') { &quoted } else { value });
    let value = if is_bare { value } else { &quoted };
    let json = format!(r#"{{"level":"{level}","id":{id},"msg":"{message}","{key}":{value}}}"#);
    match format {
        0 => format!("{time} {upper} [worker-{}] {message} {pair}\n", id % 4),
        1 => format!("at={time} level={level} msg={message:?} id={id} {pair}\n"),
        2 => format!("{json}\n"),
        3 => format!("{time} stdout F {json}\n"),
        4 => format!("shop-1  | \x1b[1m{upper}\x1b[0m {message} {pair}\r\n"),
        _ => format!("{{\"log\":{:?},\"stream\":\"stdout\",\"time\":\"{time}\"}}\n", json + "\n"),
    }
}

fn input(lines: &[String]) -> Input {
    Input::stream("log", Cursor::new(lines.concat()))
}

/// The lines that `diff` tells of against the log and against its file, and `--new` and `--follow`.
fn verdicts(old: &[String], new: &[String]) -> [Vec<u64>; 4] {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mining = Mining::of(&[input(old)], &MineOptions::default()).unwrap();
    Saving::to(file.path(), &[]).unwrap().write(mining.templates()).unwrap();
    let saved = regpat::read_templates(Input::new(file.path())).unwrap();
    let [by_log, by_file] = [input(old), Input::new(file.path())].map(|old| {
        let found = Diff::of(vec![old], input(new), &DiffOptions::default()).unwrap().findings;
        assert!(found.iter().all(|finding| finding.is_failure() && finding.shown), "{found:?}");
        found.iter().flat_map(|finding| finding.lines()).collect()
    });
    let (mut matched, mut alerts) = (Vec::new(), Vec::new());
    let options = MineOptions { known: saved.templates().to_vec(), ..Default::default() };
    let alert = |alert: &regpat::Alert| {
        alerts.push(alert.line);
        Ok::<_, regpat::Error>(())
    };
    regpat::follow(input(new), &options, None, &false.into(), alert).unwrap();
    let scanner =
        Scanner::of_templates(saved, &MatchOptions { invert: true, ..Default::default() });
    scanner.for_each(&input(new), |row| matched.push(row.record.line)).unwrap();
    [by_log, by_file, matched, alerts]
}

#[test]
fn all_jobs_tell_of_a_planted_failure_and_of_nothing_else() {
    for seed in 0..200 {
        let (rng, format) = (&mut Rng::with_seed(seed), seed as usize % 6);
        let [old, mut new] = [(); 2].map(|()| {
            let mut records = HEALTHY.repeat(12);
            rng.shuffle(&mut records);
            records.into_iter().map(|record| line(record, format, rng)).collect::<Vec<_>>()
        });
        let (planted, at) = (PLANTED.get(rng.usize(..=PLANTED.len())), rng.usize(..new.len()));
        new.splice(at..at, planted.map(|&record| line(record, format, rng)));
        let expected = Vec::from_iter(planted.map(|_| at as u64 + 1));
        assert_eq!(verdicts(&old, &new), [(); 4].map(|()| expected.clone()), "{}", new[at]);
    }
}
