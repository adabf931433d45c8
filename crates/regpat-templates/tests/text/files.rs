//! Template files of every format, and mining that starts from one.

use regpat_core::Pattern;
use regpat_templates::*;

fn parse(lines: &str) -> Result<TemplateSet, TemplateFileError> {
    TemplateSet::parse(format!("# regpat templates, format 2\n{lines}").as_bytes())
}

fn patterns_of(file: &[u8]) -> Result<Vec<Pattern>, TemplateFileError> {
    Ok(TemplateSet::parse(file)?.templates().iter().map(|one| one.pattern.clone()).collect())
}

fn file(templates: &[Template]) -> Vec<u8> {
    update_templates(b"", templates).unwrap()
}

#[test]
fn a_file_of_version_0_1_labels_as_it_did_and_its_catch_all_is_named() {
    let old = include_bytes!("stored/templates-1.txt");
    let set = TemplateSet::parse(old).unwrap();
    let label =
        |line: &str| set.templates()[set.label(line.as_bytes()).unwrap()].pattern.to_string();
    assert_eq!(label("job 7 was not started"), "job * started");
    assert_eq!(label("set {a} to it{b}"), "set {a} to *{b}");
    assert_eq!(label("\x1B[32mok\x1B[0m lap 4"), r"\x1B[*\x1B[* lap *");
    assert_eq!(label("anything"), "*");
    assert_eq!(set.templates().iter().filter(|template| is_catch_all(template)).count(), 1);
    assert!(is_template_file(old) && is_template_file(&file(&[])) && !is_template_file(b"lap 1\n"));

    let saved = update_templates(&[&old[..], b"pick *{one}\n"].concat(), set.templates()).unwrap();
    let patterns = [patterns_of(old).unwrap(), vec!["pick *{one}".parse().unwrap()]].concat();
    assert_eq!(patterns_of(&saved).unwrap(), patterns);
}

#[test]
fn a_wrong_slot_is_refused_with_its_line_and_the_cause() {
    let rows = [
        ("lap *{numbr}", "`numbr` is not a kind of slot: use number, "),
        ("lap *{number", "the slot at byte 5 has no closing brace"),
        ("lap *{a b:number}", "`a b` is not a name"),
        ("lap *{number}*", "the slot at byte 14 touches"),
        (r"lap *{number} \q", r"`\q` at byte 15"),
        ("*{symbols}ACGT", "a template of reads has"),
        (" *{reads errors=0}", "a template of reads has"),
        ("*ACGT* *{reads errors=9}", "`errors=9` is not a setting"),
    ];
    for (line, cause) in rows {
        let error = parse(&format!("\n{line}")).unwrap_err().to_string();
        assert!(error.starts_with(&format!("line 3: {cause}")), "{error}");
    }
    let later = b"# regpat templates, format 4\n";
    assert!(TemplateSet::parse(later).is_err() && update_templates(later, &[]).is_err());
}

#[test]
fn a_template_of_reads_comes_back_with_its_settings() {
    let set = parse("*GATTACA* *{reads gaps=8,0- errors=0.02 both-strands}").unwrap();
    assert!(set.templates()[0].reads.as_ref().unwrap().both_strands);
    assert_eq!(TemplateSet::parse(&file(set.templates())).unwrap().templates(), set.templates());
}

#[test]
fn what_a_person_writes_may_name_values_and_reach_into_them() {
    let lines = "*{time} GET *{path}\n*{time} GET /health\n*{time} GET /tin/*{number}/lid\n*{time} note *\nscan_*{number}.tiff read";
    let set = parse(lines).unwrap();
    let rows = [
        ("2031-05-09 07:00:01 GET /shelf", Some(0)),
        ("2031-05-09 07:00:01 GET /health", Some(1)),
        ("2031-05-09 07:00:01 GET /tin/7/lid", Some(2)),
        ("2031-05-09 07:00:01 GET /tin/big/lid", Some(0)),
        ("07:00:01 note it failed", Some(3)),
        ("today note it failed", None),
        ("scan_7.tiff read", Some(4)),
    ];
    for (line, label) in rows {
        assert_eq!(set.label(line.as_bytes()), label, "{line}");
    }
}

#[test]
fn a_daily_update_keeps_ids_edits_and_templates_that_had_no_lines() {
    let day = |old: &[u8], log: &str| {
        let mut miner =
            Miner::new().starting_from(TemplateSet::parse(old).unwrap().templates().to_vec());
        miner.add_block(log.as_bytes());
        update_templates(old, miner.finish().templates()).unwrap()
    };
    let first = mine(["door north was opened", "lap 1", "bell"]);
    let edited =
        String::from_utf8(file(first.templates())).unwrap().replace("{number}", "{n:number}")
            + "backup * done\n";
    let log = "door south was opened\ndoor east was opened\ndoor annex was opened\nlap 2\nbackup of all done\ngong\n";
    let second = day(edited.as_bytes(), log);
    let third = day(&second, log);
    assert_eq!(String::from_utf8_lossy(&third), String::from_utf8_lossy(&second));

    let set = TemplateSet::parse(&third).unwrap();
    let found = |id| set.templates().iter().find(|new| new.has_id(id)).unwrap().pattern.to_string();
    let kept: Vec<_> = first.templates().iter().map(|old| found(old.id)).collect();
    assert_eq!(kept, ["bell", "door * was opened", "lap *"]);
    assert_eq!(set.templates().len(), 5);
    assert!(third.ends_with(b"\n\nlap *{n:number}\nbackup * done\n"));
}

#[test]
fn a_header_is_known_in_any_letter_case_or_colour_and_no_break_spaces_are_named() {
    let file = "# regpat templates, format 2\njob *{number} started\n";
    let coloured = file.replace("regpat", "\x1B[1mregpat\x1B[0m").replace("job", "\x1B[31mjob");
    for file in [coloured, file.replace("# regpat", "#  Regpat")] {
        assert_eq!(TemplateSet::parse(file.as_bytes()).unwrap().label(b"job 7 started"), Some(0));
    }
    let error = TemplateSet::parse(file.replace(' ', "\u{A0}").as_bytes()).unwrap_err();
    assert_eq!((error.line, error.cause), (1, TemplateSyntaxError::NoBreakSpaces));
}

fn is_new(set: &TemplateSet, text: &str) -> bool {
    let record = set.reading().entries(text.as_bytes()).next().unwrap();
    set.labeler(set.reading()).read(&record).unwrap().is_new
}

#[test]
fn a_template_that_lists_no_failures_knows_only_the_one_that_it_spells_out() {
    let trace = "\njava.io.IOException: full\n\tat a.Sink.put(Sink.java:9)";
    // A template, a record that it knows, and one that fits it and is new.
    let rows = [
        ("*{time} ERROR lost *{word}", "07:00:01 ERROR lost 7", "07:00:01 ERROR lost ledger"),
        ("lap failed, status=*{number}", "lap failed, status=200", "lap failed, status=503"),
        ("lap *{id} status=503", "lap 7 status=503", &format!("lap 7 status=503{trace}")),
        ("* ERROR lost *{word}", "north ERROR lost 7", "north ERROR lost ledger"),
        ("ERROR flaky * code=*{number}", "ERROR flaky tin denied code=0", "ERROR flaky a code=9"),
        ("backup * done", "backup phase=Late done", "backup failed and done"),
    ];
    for (template, known, new) in rows {
        let set = parse(template).unwrap();
        assert!(!is_new(&set, known) && is_new(&set, new), "{template}");
    }
    for template in ["ERROR lost *", "* lost *"] {
        let is_silenced = !is_new(&parse(template).unwrap(), "ERROR lost ledger and failed");
        assert_eq!(is_silenced, template != "* lost *", "{template}");
    }
}

#[test]
fn an_edited_template_keeps_to_the_outcomes_that_it_lists() {
    let lines =
        ["ERROR lost 1 to cache", "ERROR lost 2 to 7", "pod 1 phase=Running", "pod 2 phase=Done"];
    let text = String::from_utf8(file(mine(lines).templates())).unwrap();
    let set = TemplateSet::parse(text.replace("{number}", "{n:number}").as_bytes()).unwrap();
    assert!(set.templates().iter().all(|template| !template.is_mined));
    assert!(lines.iter().all(|line| !is_new(&set, line)));
    assert!(is_new(&set, "ERROR lost 3 to ledger") && is_new(&set, "pod 3 phase=Pending"));
}
