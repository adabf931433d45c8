//! What `mine` finds in each kind of log.

use regpat_templates::{Entry, Mined, Template, TemplateId, TemplateSet, mine};

#[track_caller]
fn check(lines: &[impl AsRef<[u8]>], expected: &[&str]) {
    let mut found: Vec<_> = mine(lines).templates().iter().map(|t| t.pattern.to_string()).collect();
    let mut expected = expected.to_vec();
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

/// `template` with each of `fillers` in the place of `{}`.
fn fill(template: &str, fillers: &[&str]) -> Vec<String> {
    fillers.iter().map(|filler| template.replace("{}", filler)).collect()
}

const NAMES: [&str; 12] =
    ["ada", "bert", "cleo", "dov", "edna", "finn", "gita", "hugo", "ines", "jun", "kofi", "lars"];

#[test]
fn values_are_known_by_their_looks_even_if_they_never_vary() {
    let values = [
        "42",
        "-0.5",
        "12ms",
        "0x1F",
        "c0ffee12",
        "cafebabe",
        "lease_7",
        "192.0.2.7:8080",
        "fe80::1ff:fe23",
        "ab:cd:00:11:ef:aa",
        "3f2a77c1-0b1d-4e6a-9c55-71d0e2b4a9f8",
        "/srv/mail/new",
        r"D:\mail\new",
        "https://example.org/a?b=c",
        "ada@example.org",
        "mx.example.org",
        "notes.txt",
        "2031-05-09T07:00:01Z",
        "2031-05-09 07:00:01,250",
        "Fri May  9 07:00:01 UTC 2031",
        "09/May/2031:07:00:01 +0200",
        "7:05 PM",
        "null",
        "٤٢",
    ];
    for value in values {
        let mined = mine([format!("saw {value}, twice")]);
        assert_eq!(mined.templates()[0].pattern.to_string(), "saw *, twice", "{value}");
    }
}

#[test]
fn words_stay_words() {
    for line in
        ["eth0 isn't read-only", "Pool.drain() threw java.io.IOException", "May we retry..."]
    {
        check(&[line], &[line]);
    }
}

#[test]
fn a_value_may_have_several_words() {
    let guests = ["ada", "bert roy", "cleo", "dov ben ami", "edna"];
    check(&fill("table for {} booked at 19:30", &guests), &["table for * booked at *"]);
    check(&fill("signed by {}", &guests), &["signed by *"]);
    let queries = ["tea", "how to fold a paper crane at home", "bus times"];
    check(&fill("search \"{}\" gave 3 hits", &queries), &["search \"*\" gave * hits"]);
}

#[test]
fn an_optional_part_without_words_joins_its_value() {
    check(&["copied 90 bytes so far", "copied 2048 bytes (2 KB) so far"], &["copied * so far"]);
    check(&["evict 1 now", "evict 4 5 6 now"], &["evict * now"]);
    check(&["peer (a.example.org) left", "peer () left"], &["peer (*) left"]);
}

#[test]
fn an_optional_part_with_words_is_another_template() {
    check(
        &["sync took 4 s", "sync took 9 s retries=2"],
        &["sync took * s", "sync took * s retries=*"],
    );
}

#[test]
fn keys_stay_and_their_values_go() {
    check(&["tint=red fit=slim", "tint=teal fit=loose"], &["tint=* fit=*"]);
    check(&["tint=red fit=slim", "tint=teal fit=slim"], &["tint=* fit=slim"]);
    check(&["tint=red fit=slim", "tint=sky blue fit=wide", "tint=tan fit=wide"], &["tint=* fit=*"]);
    check(&["tint:red fit:slim", "tint:teal fit:loose"], &["tint:* fit:*"]);
    check(&["tint: red, fit: slim", "tint: teal, fit: loose"], &["tint: *, fit: *"]);
    check(&fill(r#"{"tint": "{}", "n": 1}"#, &["red", "teal"]), &[r#"{"tint": "*", "n": *}"#]);
}

#[test]
fn the_message_of_a_record_is_no_value() {
    let lines = fill(r#"{"msg":"{}"}"#, &["boot", "halt"]);
    check(&lines, &[&lines[0], &lines[1]]);
}

#[test]
fn any_separator_works() {
    for (mark, printed) in [("|", "|"), (";", ";"), (",", ","), ("#", "#"), ("\t", r"\t")] {
        let lines = fill(&["SHIP", "{}", "7"].join(mark), &NAMES[..4]);
        check(&lines, &[&["SHIP", "*", "*"].join(printed)]);
    }
}

#[test]
fn several_places_may_vary_at_once() {
    let lines: Vec<_> =
        NAMES.chunks(2).map(|pair| format!("{} hands the baton to {}", pair[0], pair[1])).collect();
    check(&lines, &["* hands the baton to *"]);
}

#[test]
fn two_names_are_enough_if_each_line_repeats_its_own() {
    let lines = fill("{} is late: we rang the bell and then we had to wake {} up", &NAMES[..2]);
    check(&lines, &["* is late: we rang the bell and then we had to wake * up"]);
}

#[test]
fn the_first_word_may_vary() {
    check(&fill("{} took over as leader", &NAMES[..3]), &["* took over as leader"]);
}

#[test]
fn two_events_that_differ_in_a_word_stay_two() {
    let lines = ["the lamp in bay 1 is red", "the lamp in bay 2 is amber"];
    check(&lines, &["the lamp in bay * is red", "the lamp in bay * is amber"]);
}

#[test]
fn words_that_recur_with_many_values_are_events() {
    let verbs = ["wash", "rinse", "dry", "fold", "press", "pack", "weigh", "tag"];
    let expected = fill("{} * lot *", &verbs);
    let expected: Vec<_> = expected.iter().map(String::as_str).collect();
    let by_name = verbs.map(|verb| fill(&format!("{verb} {{}} lot 1"), &NAMES));
    check(&by_name.concat(), &expected);
    let by_number: Vec<_> =
        (0..20).flat_map(|n| fill(&format!("{{}} {n} lot 1"), &verbs)).collect();
    check(&by_number, &expected);
}

#[test]
fn an_event_among_names_stays_apart() {
    let mut lines = fill("door 1 {} today", &NAMES);
    lines.extend((0..20).map(|door| format!("door {door} jammed today")));
    check(&lines, &["door * * today", "door * jammed today"]);
}

#[test]
fn names_that_are_introduced_as_such_are_values_however_often_they_recur() {
    let lines = (0..50).flat_map(|n| fill(&format!("mail {n} for user {{}}"), &NAMES[..2]));
    check(&lines.collect::<Vec<_>>(), &["mail * for user *"]);
}

#[test]
fn headers_need_no_format() {
    let messages = ["oven 3 is hot", "tray 9 of 12 ready", "timer rang twice", "idle"];
    let mut lines = Vec::new();
    for n in 0..240 {
        let (level, host) = (["INFO", "WARN"][n % 2], ["north", "south", "annex"][n % 3]);
        let message = messages[n / 6 % 4];
        lines.push(format!("May {:2} 07:00:{:02} {level} {host} {message}", n / 10 + 1, n % 60));
    }
    check(
        &lines,
        &["* * * oven * is hot", "* * * tray * of * ready", "* * * timer rang twice", "* * * idle"],
    );
}

#[test]
fn a_known_field_is_a_value_also_before_a_rare_message() {
    let messages = ["oven 3 is hot", "tray 9 of 12 ready", "timer rang twice"];
    let mut lines = vec!["north [main] fuse blew".to_owned(), "south [pool] fuse blew".to_owned()];
    for header in ["north [main]", "north [pool]", "south [main]", "south [pool]"] {
        lines.extend(fill(&format!("{header} {{}}"), &messages));
    }
    check(
        &lines,
        &[
            "* [*] oven * is hot",
            "* [*] tray * of * ready",
            "* [*] timer rang twice",
            "* [*] fuse blew",
        ],
    );
}

#[test]
fn names_stay_one_slot_and_yet_no_template_takes_any_message() {
    let messages = ["oven 3 is hot", "tray 9 of 12 ready", "timer rang twice"];
    let tagged = |tag| fill(&format!("[{tag} 07:00:00] INFO {{}}"), &messages);
    for (other, most) in [("{} v1.0 (/srv/lib)", 4), ("{} kit v1.0", 5)] {
        let mut lines = ["job", "vcs", "net"].map(tagged).concat();
        for form in ["{} v1.0", other] {
            lines.extend(fill(&format!("[job 07:00:00] INFO Built {form}"), &NAMES));
        }
        let mined = mine(&lines);
        assert!(mined.templates().len() <= most, "{:?}", mined.templates());
        assert_eq!(mined.set().label(b"[net 07:00:00] INFO Built nothing at all"), None);
    }
}

#[test]
fn blanks_at_the_end_of_a_line_make_it_no_other_kind() {
    for (old, new) in [("lap 1 ", "lap 2"), ("lap 1", "lap 2 \t"), ("bell rang ", "bell rang")] {
        assert_eq!(mine([old]).set().label(new.as_bytes()), Some(0), "{old:?}");
    }
}

#[test]
fn a_list_of_any_length_is_one_template() {
    let lines = ["votes: seat 1 aye", "votes: seat 1 aye seat 2 aye seat 3 aye"];
    assert_eq!(mine(lines).templates().len(), 1);
}

#[test]
fn any_script_works() {
    check(
        &["温度25度", "温度7度", "第3号门已打开", "第12号门已关闭"],
        &["温度*度", "第*号门已打开", "第*号门已关闭"],
    );
    check(&fill("会员{}进入了房间", &["林芳", "陈志强", "林海", "周敏"]), &["会员*进入了房间"]);
    check(&fill("Гость {} занял столик", &["Олег", "Вера", "Пётр"]), &["Гость * занял столик"]);
}

#[test]
fn lines_that_are_one_value_are_looked_into() {
    let lines = ["DSC_0041.jpg", "DSC_0977.jpg", "take-3.wav", "take-12.wav"];
    check(&lines, &["DSC_*.jpg", "take-*.wav"]);
    check(&fill("report_{}_2031.pdf", &NAMES), &["report_*_*.pdf"]);
    check(&fill("{}-1.0.2.crate", &NAMES), &["*-*.*.*.crate"]);
    check(&fill("{}_new-1.crate ", &NAMES), &["*_new-*.crate "]);
    let mut mixed = fill("{}@example.org", &NAMES);
    mixed.extend(["2031-05-09", "9/5/2031"].map(String::from));
    check(&mixed, &["*@example.org", "*-*-*", "*/*/*"]);
}

#[test]
fn whitespace_that_varies_joins_a_variable() {
    check(&["load   5 now", "load 125 now"], &["load * now"]);
    check(&["load 5   now", "load 125 now"], &["load * now"]);
    check(&["load  5", "load  7"], &["load  *"]);
    check(&["all  clear", "all clear"], &["all *clear"]);
}

#[test]
fn the_end_of_a_very_long_line_is_one_value() {
    let lines = [0, 1, 2].map(|more| "!".repeat((7 << 20) + more));
    check(&lines, &[&("!".repeat(16 << 10) + "*")]);
    assert_eq!(mine(&lines).labeler().label(lines[2].as_bytes()), Some(0));
}

#[test]
fn templates_come_most_frequent_first_with_counts_examples_and_ids() {
    let mined = mine(["bell", "", "lap 9", " \t", "lap 10", "lap 9"]);
    let [laps, bell] = mined.templates() else { panic!("{mined:?}") };
    assert_eq!((laps.count, &laps.example[..], bell.count), (3, &b"lap 10"[..], 1));
    assert_eq!(laps.id, TemplateId::of(&"lap *".parse().unwrap()));
    assert_eq!(laps.id.to_string(), "e09f51549365");

    let labels = ["lap 77", "bell", "", "gong"].map(|line| mined.labeler().label(line.as_bytes()));
    assert_eq!(labels, [Some(0), Some(1), None, None]);
}

#[test]
fn no_byte_of_a_line_is_taken_for_a_variable() {
    check(&[b"Ha\xFFes\nleft \xC0\x80"], &[r"Ha\xFFes\nleft \xC0\x80"]);
}

#[test]
fn a_line_is_counted_under_a_template_that_spells_its_value_out() {
    let mined = mine(["_null:/.[ada", "_null:.[ada", "_null: 1,000.[ada"]);
    assert_eq!(mined.templates()[0].count, 3);
}

#[test]
fn white_space_counts_once_around_an_empty_slot() {
    let lines = [":  1,000 ada\t", ":  1,000 eth0\t", ":  1,000ada\t", ":  1,000\t"];
    let mined = mine(lines);
    let label = mined.set().label(lines[3].as_bytes()).unwrap();
    assert_eq!(mined.templates()[label].pattern.to_string(), r":  *\t");
}

#[test]
fn a_tab_is_no_space_to_the_template_that_counts_a_line() {
    for lines in [["7-", "\t-", " -"], ["ada \t7é", "ada \t7", "ada \t ada"]] {
        let mined = mine(lines);
        let mut counts = vec![0; mined.templates().len()];
        for line in lines.map(str::as_bytes) {
            let label = mined.set().label(line).unwrap();
            assert!(mined.templates()[label].pattern.is_match(line), "{mined:?}");
            counts[label] += 1;
        }
        assert!(mined.templates().iter().map(|template| template.count).eq(counts));
    }
}

#[test]
fn a_cell_that_is_more_than_a_value_has_the_outcome_of_a_line() {
    let lines = ["_ada", " 3 errors_ada", "err=_ada"];
    let failure = |mined: &Mined, line: &str| {
        let mut labeler = mined.labeler();
        let read = labeler.read(&Entry::of_line(line.as_bytes())).unwrap();
        (read.outcome.failure().map(String::from), read.is_new)
    };
    let cells = (0..200).map(|number| format!("{number}_ada")).chain(lines.map(String::from));
    let (list, log) = (mine(cells), mine(["the oven is hot"]));
    assert!(list.templates().iter().any(Template::is_format));
    assert!(failure(&log, lines[2]).0.is_some());
    for mined in [list, mine(lines)] {
        for line in lines {
            assert_eq!(failure(&mined, line), (failure(&log, line).0, false), "{line}");
        }
    }
}

#[test]
fn a_cell_whose_format_has_no_slots_is_known_to_it_also_outside_its_list() {
    let mined = mine(["2031-05-09 07:00:01.ERROR.", "INFO.ERROR."]);
    let own = mined.templates().iter().filter(|template| template.slots.is_empty());
    assert_eq!(TemplateSet::of_templates(own.cloned().collect()).label(b"INFO.ERROR."), Some(0));
}
