//! What slots hold, and which lines they let be known.

use regpat_templates::{Entry, Miner, Reading, mine, to_pcre, update_templates};

/// The templates of `lines`, as a file has them.
fn written(lines: &[&str]) -> Vec<String> {
    let file = update_templates(b"", mine(lines).templates()).unwrap();
    let file = String::from_utf8(file).unwrap();
    file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(Into::into).collect()
}

#[test]
fn each_value_is_found_whole_and_says_what_it_is_also_to_a_regular_expression() {
    let rows: &[(&str, &[&str])] = &[
        ("number", &["42", "-0.5", "0x1F", "1e-9"]),
        ("quantity", &["12ms", "1h2m", "3.5GiB", "80µs"]),
        (
            "time",
            &["2031-05-09T07:00:01+02:00", "2031-05-09 07:00:01,250", "2031-05-09 07:00:01 NZDT"],
        ),
        ("time", &["Fri May  9 07:00:01 UTC 2031", "09/May/2031:07:00:01 +0200", "7:05 PM"]),
        (
            "time",
            &[
                "Fri, 09 May 2031 07:00:01 GMT",
                "05-09 07:00:01.250",
                "7:05 p.m.",
                "09.05.2031 07:00",
            ],
        ),
        ("time", &["Do 9. Okt 07:00:01 CEST 2031", "jeu. 9 oct. 2031 07:00", "окт 09 07:00:01"]),
        (
            "time",
            &["十月 09, 2031 7:00:01 下午", "2031-10-09 오후 7:00:01", "Thu 09.10.2031 07:00"],
        ),
        ("time", &["October 9th 2031, 7:00:01 pm", "THU OCT 9 07:00:01 2031", "9 oct. 2031 07:00"]),
        ("time", &["Thu Oct 09 2031 07:00:01 GMT+0200 (Central European Summer Time)"]),
        (
            "id",
            &[
                "rack-12",
                "Xk3+pQ9/aLm0RtY7wZcVbn==",
                "0a ff 3c 9e 11",
                "curl/8.5.0",
                "org.bake.Oven.<init>",
            ],
        ),
        ("address", &["192.0.2.7:8080", "fe80::b", "::1", "ab:cd:00:11:ef:aa", "ada@example.org"]),
        ("path", &["/srv/mail/new", r"D:\mail\new", "notes.txt", "/?page=2"]),
        ("path", &[r"C:\Program Files (x86)\Common Files\a.dll", "/Library/Mail Drafts/new"]),
        ("url", &["https://example.org/a?b=c", "s3://mail/new"]),
    ];
    for (kind, value) in
        rows.iter().flat_map(|(kind, values)| values.iter().map(move |value| (kind, value)))
    {
        let line = format!("saw «{value}» twice");
        let line = if value.starts_with('-') { line.replace('«', "(") } else { line };
        let mined = mine([&line]);
        let (template, mut labeler) = (&mined.templates()[0], mined.labeler());
        let labelled = labeler.read(&Entry::of_line(line.as_bytes())).unwrap();
        assert!(labelled.values().eq([value.as_bytes()]), "{value}: {template:?}");
        assert_eq!(template.slots[0].kind.name(), *kind, "{value}");
        let captures =
            fancy_regex::Regex::new(&to_pcre(template)).unwrap().captures(&line).unwrap();
        assert_eq!(&captures.expect(value)[*kind], *value);
    }
}

#[test]
fn a_value_takes_in_no_word_of_the_sentence_around_it() {
    let rows = [
        ("open from May 9 07:00:01 to May 10 07:00:01", "open from * to *"),
        ("ada 12,345,bo", "ada *,*,bo"),
        ("sold 1,234,567 for $1,200.50, or 7,8", "sold * for $*, or *,*"),
        ("pid 12 Fri May 9 07:00:01", "pid * *"),
        ("oven 3 07:00:01 (too hot)", "oven * * (too hot)"),
        (r"moved C:\Mail to Old\Mail\new", "moved * to *"),
        ("asked /Mail Reader/2.0", "asked * *"),
    ];
    for (line, pattern) in rows {
        assert_eq!(mine([line]).templates()[0].pattern.to_string(), pattern);
    }
}

#[test]
fn a_quantity_stays_one_in_any_number_of_units() {
    let lines = ["kB", "MB", "GB", "TB"].map(|unit| format!("freed 1.5 {unit} today"));
    assert_eq!(written(&lines.each_ref().map(String::as_str)), ["freed *{quantity} today"]);
}

#[test]
fn a_value_is_not_cut_at_a_mark_that_also_follows_it() {
    let line = "2031-05-09 07:00:01 UTC:192.0.2.7:80:ready 7 8";
    let mined = mine([line]);
    let values = ["2031-05-09 07:00:01 UTC", "192.0.2.7:80", "7", "8"];
    assert!(
        mined
            .labeler()
            .read(&Entry::of_line(line.as_bytes()))
            .unwrap()
            .values()
            .eq(values.map(str::as_bytes))
    );
    let regex = fancy_regex::Regex::new(&to_pcre(&mined.templates()[0])).unwrap();
    assert!(
        regex
            .captures(line)
            .unwrap()
            .unwrap()
            .iter()
            .skip(1)
            .map(|group| group.unwrap().as_str())
            .eq(values)
    );
}

#[test]
fn a_word_keeps_its_hyphens_in_a_regular_expression() {
    let set = regpat_templates::TemplateSet::parse(b"*{word}-*{number}.tar").unwrap();
    let regex = fancy_regex::Regex::new(&to_pcre(&set.templates()[0])).unwrap();
    assert_eq!(&regex.captures("el-an-7.tar").unwrap().unwrap()["word"], "el-an");
}

#[test]
fn a_regular_expression_refuses_a_line_without_trying_every_split() {
    let regex =
        to_pcre(&regpat_templates::Template::new("* * * * * * * * * * done".parse().unwrap(), []));
    let regex = fancy_regex::RegexBuilder::new(&regex).backtrack_limit(1000).build().unwrap();
    assert!(!regex.is_match(&"1 ".repeat(100)).unwrap());
}

#[test]
fn a_line_is_known_only_if_it_fits_the_slots() {
    /// Known lines, others that are known by them, and new ones.
    type Row = [&'static [&'static str]; 3];
    let rows: &[Row] = &[
        [
            &[
                "[job 1] + /srv/a",
                "[job 1] INFO - 7 | ^^",
                "[job 1] INFO - | ^^^^",
                "[job 1] INFO - Built",
            ],
            &["[job 2] INFO - 8 | ^^"],
            &["[job 2] INFO - giving up", "[job 2] INFO - Halted"],
        ],
        [&["7", "lap 1"], &["19", "lap 3f"], &["oven is off", "lap of honour", "lap /srv/a"]],
        [
            &["07:00:01 INFO /srv/a.o", "07:00:02 INFO ---"],
            &["07:00:03 INFO /tmp/b"],
            &["07:00:03 INFO Killed"],
        ],
        [
            &["[ 3%] took 5 ms"],
            &["[100%]  took 2 s", "[ 4%] took 7ms", "[ 4%] took 1,200 ms"],
            &["[ 3%] took 5 tries"],
        ],
        [
            &["ada took the lead", "dov took the lead", "jun took the lead"],
            &["web-1 took the lead"],
            &["error took the lead", "so nobody took the lead"],
        ],
        [
            &["07:00:01 INFO baked", "07:00:01 WARN baked"],
            &["07:00:01 DEBUG baked"],
            &["07:00:01 ERROR baked"],
        ],
        [
            &["pod mode=Running", "pod mode=Pending", "pod mode=Done"],
            &["pod mode=NO_ERROR", "pod mode=onTimeout", "pod mode=HISPANIC", "pod mode=Disabled"],
            &["pod mode=OOMKilled", "pod mode=FailedMount", "pod mode=ECONNREFUSED"],
        ],
        [
            &["ada took the lead", "dov took the lead", "jun took the lead"],
            &["socket_timeout took the lead"],
            &["login_failed took the lead", "SERVFAIL took the lead", "ERR_RESET took the lead"],
        ],
        [
            &[r#"{"msg":"baked","err":null,"errors":[],"by":null}"#],
            &[r#"{"msg":"baked","err":"","errors":null,"by":"ada"}"#],
            &[
                r#"{"msg":"baked","err":"EOF","errors":[],"by":null}"#,
                r#"{"msg":"baked","err":null,"errors":["no tin"],"by":null}"#,
            ],
        ],
        [&["msg=baked err=<nil>"], &["msg=baked err=nil"], &[r#"msg=baked err="reset by peer""#]],
        [&["baked, lastError: None"], &["baked, lastError: null"], &["baked, lastError: EOF"]],
        [&["<14>oven: baked", "<30>oven: baked"], &["<15>oven: baked"], &["<11>oven: baked"]],
        [&["step 1 loss=0.5"], &["step 2 loss=null"], &["step 2 loss=nan"]],
        [
            &["[scheduling-1] baked"],
            &["[Pool.common-worker-1] baked", "[main] baked"],
            &["[failed] baked"],
        ],
        [&["I0509 07:00:01.1 baked", "W0509 07:00:01.1 baked"], &[], &["E0509 07:00:01.1 baked"]],
        [&["tin \x1B[32mPASSED\x1B[0m"], &["tin PASSED"], &["tin \x1B[31mFAILED\x1B[0m"]],
        [
            &[r#"{"msg":"baked","by":"ada","n":1,"state":"ok"}"#],
            &[
                r#"{"msg":"baked","by":"bert roy","n":null,"state":""}"#,
                r#"{"msg":"baked","by":null,"n":2,"state":"ok"}"#,
            ],
            &[
                r#"{"msg":"burnt","by":"ada","n":1,"state":"ok"}"#,
                r#"{"msg":"baked","by":"ada","n":1,"state":"failed"}"#,
            ],
        ],
    ];
    for [lines, known, new] in rows {
        let mined = mine(*lines);
        for line in lines.iter().chain(*known).chain(*new) {
            assert_eq!(mined.set().label(line.as_bytes()).is_none(), new.contains(line), "{line}");
        }
    }
}

#[test]
fn in_structured_lines_the_message_is_the_event_and_any_other_value_is_one_slot() {
    let json = [
        r#"{"level":"info","msg":"tray 1 is \"hot\"","tags":["a"],"by":{"id":1},"note":"so so"}"#,
        r#"{"level":"info","msg":"tray 2 is \"hot\"","tags":[],"by":{"name":"}"},"note":"a \" b"}"#,
    ];
    let expected = r#"{"level":"info","msg":"tray *{number} is \\"hot\\"","tags":*{tags:json},"by":*{by:json},"note":"*{note:quoted}"}"#;
    assert_eq!(written(&json), [expected]);
    let pairs = [
        "level=info msg=baked tin=a,b by=ada why='too hot'",
        "level=info msg=baked tin=(7) by=ada why='so so'",
    ];
    assert_eq!(
        written(&pairs),
        ["level=info msg=baked tin=*{tin:word} by=*{by:word} why='*{why:value}'"]
    );
    let nested = [
        r#"{"level":"INFO","fields":{"message":"baked","n":1}}"#,
        r#"{"level":"INFO","fields":{"message":"burnt","n":1}}"#,
    ];
    assert_eq!(written(&nested).len(), 2);
    let keys =
        ["a", "b", "c", "d", "e"].map(|key| format!(r#"{{"msg":"the tray is full","{key}":1}}"#));
    assert_eq!(mine(&keys[..3]).templates().len(), 3);
    assert_eq!(mine(&keys[..4]).templates().len(), 1);
}

#[test]
fn an_error_shares_no_row_with_a_milder_level() {
    let lines = [30, 40, 50, 60].map(|level| format!(r#"{{"level":{level},"msg":"baked"}}"#));
    assert_eq!(mine(lines).templates().iter().map(|t| t.count).collect::<Vec<_>>(), [2, 1, 1]);
    let lines = ["V", "D", "I", "W", "E"]
        .map(|level| format!("05-09 07:00:01.1 7 {level} Oven: it is hot"));
    assert_eq!(mine(lines).templates().iter().map(|t| t.count).collect::<Vec<_>>(), [4, 1]);
}

#[test]
fn bare_names_and_marks_under_a_header_do_not_make_every_message_known() {
    let messages =
        ["", "  /srv/a", "     |  ^^^", "  - 12", "  OUT_DIR=/srv/b", "  cake.tin", "  1 | | };"];
    let logged = |message| format!("[job 07:00:01] INFO -{message}");
    let bare = ["fi", "done", "else"].map(|word| format!("[job 07:00:01] {word}"));
    let lines: Vec<_> = messages.map(logged).into_iter().chain(bare).collect();
    let mined = mine(&lines);
    assert!(lines.iter().all(|line| mined.set().label(line.as_bytes()).is_some()));
    for new in ["  Baking halted", "  the oven is cold"].map(logged) {
        assert_eq!(mined.set().label(new.as_bytes()), None, "{new}");
    }
}

#[test]
fn requests_are_not_split_by_their_targets_users_or_agents() {
    let request = |(user, target, agent)| {
        format!(
            r#"192.0.2.1 - {user} [09/May/2031:07:00:00 +0000] "GET {target} HTTP/2.0" 200 7 "-" "{agent}""#
        )
    };
    let rows = [
        ("-", "/", "wget"),
        ("-", "/?q=(a);b", "Reader 2 (like a browser)"),
        ("ada", "/a", "curl/8.5"),
    ];
    assert_eq!(mine(rows.map(request)).templates().len(), 1);
}

#[test]
fn one_field_is_mined_whatever_stands_around_it() {
    let mut miner =
        Miner::new().reading(Reading { field: Some("e.text".into()), ..Default::default() });
    miner.add(br#"{"n":1,"e":{"text":"tray \"1\" left"}}"#);
    miner.add(br#"web | {"e.text":"tray \u00222\" left","n":1}"#);
    miner.add_block(b"a=1 e.text=\"tray \\\"3\\\" left\"\n\nno field\n{\"text\":\"bell\"}\n");
    let mined = miner.finish();
    let found: Vec<_> =
        mined.templates().iter().map(|t| (t.pattern.to_string(), t.count)).collect();
    let expected = [("tray \"*\" left", 3), ("no field", 1), (r#"{"text":"*"}"#, 1)];
    assert_eq!(found, expected.map(|(pattern, count)| (pattern.to_owned(), count)));
    assert_eq!(mined.without_field(), 2);
}

#[test]
fn a_regular_expression_captures_what_labelling_gives() {
    let logs: [&[&str]; 4] = [
        &["saw \"/a b\" and \"x y\"", "saw \"/c\" and \"z w\""],
        &["GET \"/a\"\t192.0.2.7 /srv/a 7", "GET \"/b\"\t192.0.2.8 /srv/b 8"],
        &["at 2031-05-09 07:00:01 7 laps, 07:00:01-ok"],
        &["ran ada:7 today", "ran bo:8 today", "ran cy:9 today", "ran dov:1 today"],
    ];
    for lines in logs {
        let mined = mine(lines);
        let mut labeler = mined.labeler();
        for line in lines {
            let found = labeler.read(&Entry::of_line(line.as_bytes())).unwrap();
            let regex = to_pcre(&mined.templates()[found.template.unwrap()]);
            assert!(!regex.contains('\t'), "{regex}");
            let groups = fancy_regex::Regex::new(&regex).unwrap().captures(line).unwrap().unwrap();
            let captured = groups.iter().skip(1).map(|group| group.unwrap().as_str().as_bytes());
            assert!(captured.eq(found.values()), "{regex} on {line}");
        }
    }
}
