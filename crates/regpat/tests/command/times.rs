use serde_json::json;

use crate::{Folder, Run, regpat};

fn matching(log: &str, window: &[&str]) -> Run {
    regpat(&[&["match", "*", "-n"], window].concat(), log)
}

/// The numbers of the lines of `log` that `window` takes.
#[track_caller]
fn taken(log: &str, window: &[&str]) -> Vec<u64> {
    let out = matching(log, window).ok();
    let number = |line: &str| line[..line.find(|c: char| !c.is_ascii_digit()).unwrap()].parse();
    out.lines().map(|line| number(line).unwrap()).collect()
}

/// A line for each of `times`, which has them between bars.
fn log(times: &str) -> String {
    times.split('|').map(|time| format!("{time} served\n")).collect()
}

#[test]
fn times_are_read_as_programs_write_them() {
    // `#` is a minute from 4 to 6, after two in the afternoon of 19 May.
    let forms = [
        "2031-05-19T14:0#:00.25+02:00 served",
        "2031-05-19 14:0#:00,250 INFO served",
        "2031/05/19 14:0#:00 [error] served",
        "[task 2031-05-19T14:0#:00.250Z] served",
        "\x1b[32m2031-05-19 14:0#:00\x1b[0m served",
        "- 2031.05.19 rack-1 2031-05-19-14.0#.00.675872 served",
        "20310519T140#00Z served",
        "310519 140#00 148 INFO served",
        "31/05/19 14:0#:00 INFO served",
        "19.05.2031 14:0#:00 served",
        "5/19/2031 2:0#:00 PM served",
        "May 19, 2031 2:0#:00 PM served",
        "[Mon May 19 14:0#:00 2031] [notice] served",
        "Mon May 19 14:0#:00 UTC 2031 served",
        "Mo 19. Mai 14:0#:00 UTC 2031 served",
        "1:M 19 May 2031 14:0#:00.250 * served",
        "<34>May 19 14:0#:00 host shop[7]: served",
        "I0519 14:0#:00.000250 7 a.go:1] served",
        "05-19 14:0#:00.811  1702  2395 D served",
        "[14:0#:00] served",
        "14:0# served",
        "7,ann,2031-05-19 14:0#:00,served",
        r#"10.0.0.1 - ann [19/May/2031:14:0#:00 -0700] "GET / HTTP/1.1" 200 5"#,
        r#"{"due":"2040-01-01T00:00:00Z","msg":"served","ts":"2031-05-19T14:0#:00Z"}"#,
        r#"{"msg": "served", "created": "2031-05-19 14:0#:00"}"#,
        r#"{"log":"served\n","stream":"stdout","time":"2031-05-19T14:0#:00.1Z"}"#,
        "level=info due=2040-01-01T00:00:00Z time=2031-05-19T14:0#:00Z msg=served",
    ];
    let epochs = [r#"{"time":#000}"#, r#"web | {"ts":#.25}"#, "#.779 served", "7 rack up # 1"];
    let minutes = |form: &str| [4, 5, 6].map(|n| form.replace('#', &n.to_string()) + "\n");
    let seconds = |form: &str| {
        [0, 60, 120].map(|n| form.replace('#', &(1_936_965_840 + n).to_string()) + "\n")
    };
    for log in forms.map(minutes).into_iter().chain(epochs.map(seconds)).map(|log| log.concat()) {
        for since in ["14:05", "2031-05-19 14:05"] {
            assert_eq!(taken(&log, &["--since", since, "--until", "14:06"]), [2], "{log}");
        }
    }
}

#[test]
fn a_time_in_a_message_is_not_the_records() {
    let log = "starting\n2031-05-09 14:04:00 ERROR no lease\nit ran out at 2031-05-09 14:30:00\n\
        Expires: 2040-01-01 00:00:00\n    2040-01-01 00:00:00 row\n15:00 left\n\
        2031-05-09 14:06:00 retried\nit was granted on 2020-01-01 00:00:00\n";
    assert_eq!(taken(log, &["--since", "14:05"]), [7, 8]);
    assert_eq!(taken(log, &["--until", "14:05"]), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn a_line_in_another_format_has_its_own_time() {
    let log = log("2031-05-09 14:01:00|2031-05-09 14:02:00|2031-05-09 14:03:00")
        + "::1 - - [09/May/2031:14:06:00] \"GET /\"\n2031-05-09 14:04:00 served\n{\"ts\":1936101960}\n";
    assert_eq!(taken(&log, &["--since", "2031-05-09 14:05"]), [4, 6]);
}

#[test]
fn a_time_that_is_not_real_is_none() {
    let times = "2031-05-09 14:04:00|0001-01-01 00:00:00|2031-13-45 14:30:00|2031-05-09 14:06:00";
    assert_eq!(taken(&log(times), &["--since", "14:05"]), [4]);
}

#[test]
fn a_record_is_taken_whole() {
    let log = "2031-05-09T14:04:59Z stderr F java.io.IOException: full\n\
        2031-05-09T14:05:00Z stderr F \tat a.B.c(B.java:9)\n2031-05-09T14:05:01Z stdout F served\n";
    assert_eq!(taken(log, &["--since", "14:05"]), [3]);
    let object = |minute| format!("{{\n  \"time\": \"2031-05-09T14:0{minute}:00Z\"\n}}\n");
    assert_eq!(taken(&(object(4) + &object(6)), &["--since", "14:05"]), [4, 5, 6]);
}

#[test]
fn what_a_log_leaves_out_comes_from_the_time_before() {
    assert_eq!(taken(&log("23:58:00|00:01:00|00:03:00"), &["--since", "00:02"]), [3]);
    assert_eq!(taken(&log("23:58:00|00:01:00|00:03:00"), &["--until", "03:00"]), [1, 2, 3]);
    assert_eq!(taken(&log("00:03:00|00:01:00|23:58:00"), &["--since", "00:00"]), [1, 2]);
    assert_eq!(taken(&log("01:00:00|02:00:00"), &["--until", "23:00"]), [1, 2]);
    assert_eq!(taken(&log("Dec 31 23:00:00|Jan  1 01:00:00"), &["--since", "Jan 1"]), [2]);
    assert_eq!(taken(&log("Oct 30 09:00:00|Jul 26 09:00:00"), &["--since", "Dec 1"]), [2]);
    assert_eq!(taken(&log("Feb 29 09:00:00|Mar  1 09:00:00"), &["--until", "Mar 1"]), [1]);
}

#[test]
fn a_log_without_years_ends_before_its_file_was_written() {
    let folder = Folder::new().with("log", log("Oct 30 09:00:00|Jul 26 09:00:00"));
    let file = std::fs::File::options().write(true).open(folder.0.path().join("log")).unwrap();
    // This is 9 May 2031.
    file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_936_094_700))
        .unwrap();
    let table = folder.run(&["mine", "--values", "log"], "").ok();
    assert!(table.contains("from 2029-10-30 09:00:00 to 2030-07-26 09:00:00"), "{table}");
}

#[test]
fn a_template_has_its_first_and_last_time() {
    let times = ["2031-05-09T14:00:00.25+02:00", "2031-05-09T14:09:59+02:00"];
    let all = regpat(&["mine", "--values", "--json"], log(&[times[1], times[0]].join("|"))).json();
    assert_eq!(json!([all[0]["first"], all[0]["last"]]), json!(times));
    assert_eq!(all[0]["slots"][0]["range"], json!(times));
    let untimed = regpat(&["mine", "--values", "--json"], "job 1 done\n").json();
    assert_eq!(untimed[0].get("first"), Some(&json!(null)));
}

#[test]
fn zones_are_compared_and_a_time_without_one_is_in_the_logs() {
    let summer = log("2031-05-09T14:04:00+02:00|2031-05-09 14:06:00 CEST");
    for since in ["14:05", "12:05Z", "2031-05-09T07:05:00-05:00", "1936094700"] {
        assert_eq!(taken(&summer, &["--since", since]), [2], "{since}");
    }
    let autumn = ["01:30:00+02", "02:50:00+02", "02:10:00+01", "03:30:00+01"];
    let autumn = log(&autumn.map(|time| format!("2031-10-26T{time}")).join("|"));
    assert_eq!(taken(&autumn, &["--since", "03:00"]), [4]);
    assert_eq!(taken(&autumn, &["--since", "02:30+02:00"]), [2, 3, 4]);
    matching(&autumn, &["--since", "02:30"]).fails("02:30:00+02:00 and 2031-10-26 02:30:00+01:00");
}

#[test]
fn the_order_of_a_date_comes_from_the_whole_log() {
    let days = log("01/02/2031 09:00:00|02/02/2031 09:00:00|03/02/2031 09:00:00");
    for since in ["2031-02-02", "02/02/2031", "Feb 2"] {
        assert_eq!(taken(&days, &["--since", since]), [2, 3], "{since}");
    }
    let one_day = log("09/05/2031 14:04:00|09/05/2031 14:06:00");
    for since in ["14:05", "2031-05-09 14:05", "2031-09-05 14:05", "09/05/2031 14:05"] {
        assert_eq!(taken(&one_day, &["--since", since]), [2], "{since}");
    }
    matching(&one_day, &["--since", "2031-07-01"]).fails("another order");
}

#[test]
fn times_that_go_backwards_lose_no_record() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let times: Vec<_> = (0..9000).map(|_| (rng.u8(13..16), rng.u8(..60), rng.u8(..60))).collect();
    let line = |(h, m, s): &(u8, u8, u8)| format!("2031-05-09 {h}:{m:02}:{s:02} served an item\n");
    let log: String = times.iter().map(line).collect();
    let late = (1..).zip(&times).filter(|(_, time)| **time >= (14, 5, 0)).map(|(line, _)| line);
    let late: Vec<u64> = late.collect();
    assert_eq!(taken(&log, &["--since", "14:05"]), late);
    let early = regpat(&["mine", "--json", "--until", "14:05"], &log).json();
    assert_eq!(early[0]["count"], times.len() - late.len());
}

#[test]
fn a_long_log_without_dates_is_cut_at_the_very_line() {
    let time = |n: u64| format!("{:02}:{:02}:{:02}", (20 + n / 3600) % 24, n / 60 % 60, n % 60);
    let log: String = (0..30_000).map(|n| time(n) + " served an item\n").collect();
    let window = ["--since", &time(7000), "--until", &time(27_000)];
    assert_eq!(taken(&log, &window), (7001..=27_000).collect::<Vec<_>>());
}

#[test]
fn what_cannot_be_answered_is_refused_with_its_cause() {
    let days = log("2031-05-09 14:00:00|2031-05-10 14:10:00");
    matching("job 1 done\n", &["--since", "14:05"])
        .fails("standard input: its records have no times");
    matching("a\nb\nc\nsee 3:16 at 14:06:00\n", &["--since", "14:05"]).fails("no times");
    matching(&days, &["--since", "14:05"]).fails("2031-05-10 14:10:00, so add the date");
    matching(&days, &["--since", "09/05/2031"]).fails("is ambiguous");
    matching(&log("14:00:00"), &["--since", "2031-05-09"]).fails("has no dates");
    for text in ["noon", "25:00", "14:61", "2031-02-30", "14:05 sharp", ""] {
        matching(&days, &["--since", text]).fails("is no time");
    }
    matching(&days, &["--since", "May 10", "--until", "May 9"]).fails("no time is both");
    regpat(&["mine", "--since", "2032-01-01"], &days).fails("runs from 2031-05-09 14:00:00 to");
    assert_eq!(matching(&days, &["--since", "2032-01-01"]).status, Some(1));
}

#[test]
fn a_log_is_split_at_a_time_under_its_own_line_numbers() {
    let line = |n: u32| match n {
        100 => "14:01:40 ERROR cache 3 is cold\n".into(),
        400 => "14:06:40 ERROR pool 3 is exhausted\n".into(),
        _ => format!("14:{:02}:{:02} INFO served /items/{n}\n", n / 60, n % 60),
    };
    let log: String = (0..600).map(line).collect();
    let folder = Folder::new().with("old", log.replace("ERROR", "INFO")).with("new", &log);
    let lines = |args: &[&str]| {
        let out = folder.run(&[args, &["--json"]].concat(), &log).out;
        serde_json::from_str::<serde_json::Value>(&out).unwrap()["findings"][0]["lines"].clone()
    };
    assert_eq!(lines(&["diff", "--split", "14:05", "--since", "14:02"]), json!([401]));
    assert_eq!(lines(&["diff", "old", "new", "--until", "14:05"]), json!([101]));
    assert_eq!(lines(&["why", "new", "--since", "14:05"]), json!([401]));
    folder.run(&["diff", "--split", "15:00", "new"], "").fails("no record has a time");
    let alerts = regpat(&["mine", "--follow", "--since", "14:05"], &log).ok();
    assert!(alerts.contains("exhausted") && !alerts.contains("cold"), "{alerts}");
}
