//! `regpat learn`

use serde_json::json;

use crate::{Folder, regpat, sample};

#[test]
fn symbols_and_text_each_find_their_learner() {
    let symbols = regpat(&["learn"], sample("*012*21*", "012", 2000, &[]));
    assert_eq!(symbols.says("likelihood learner").says("% sure").ok(), "*012*21*\n");
    let text = "ann paid 12 EUR to shop 7\n\nbo li paid 340 EUR to shop 7\n";
    let widened = regpat(&["learn"], text).says("template learner").says("widened `7`");
    assert_eq!(widened.ok(), "* paid * EUR to shop *\n");
    assert_eq!(regpat(&["learn", "--literal"], text).ok(), "* paid * EUR to shop 7\n");
    regpat(&["learn", "--learner", "likelihood"], text).says("likelihood learner");
}

#[test]
fn every_format_is_printed() {
    for (format, expected) in [
        ("pattern", "scan_*.tiff\n"),
        ("paper", "scan_ x0 .tiff\n"),
        ("log", "scan_<*>.tiff\n"),
        ("Regex", "^scan_[0-9]{4}\\.tiff$\n"),
    ] {
        let names = "scan_0012.tiff\nscan_0140.tiff\nscan_0907.tiff\n";
        assert_eq!(regpat(&["learn", "--format", format], names).ok(), expected);
    }
}

#[test]
fn weak_evidence_is_called_by_its_name() {
    let few = regpat(&["learn"], sample("*GAT*ACA*", "ACGT", 3, &["--length", "20"]));
    assert_eq!(few.says("too few").ok(), "*\n");
    let long = regpat(&["learn"], sample("*GAT*ACA*", "ACGT", 50, &["--length", "300"]));
    assert_eq!(long.says("too long").ok(), "*\n");

    let originals = sample("*", "ACGT", 20, &["--length", "60"]);
    let mutated =
        |at: usize| originals.lines().map(move |l| format!("{}A{}\n", &l[..at], &l[at + 1..]));
    let copies: String = (0..60).flat_map(mutated).collect();
    assert_eq!(regpat(&["learn"], &copies).says("no confidence").ok(), "*\n");
    assert_eq!(regpat(&["learn", "--json"], &copies).json()["confidence"], json!(null));
}

#[test]
fn the_terminal_and_json_give_one_verdict() {
    let reads = sample("*GAT*ACA*", "ACGT", 500, &["--max-length", "40"]);
    let long = sample("*GATTACA*TTGACA*", "ACGT", 300, &["--length", "60"]);
    let masked: String =
        long.lines().map(|l| format!("{}{}\n", &l[..30], l[30..].to_lowercase())).collect();
    let unknown: String = (20..90).map(|length| "N".repeat(length) + "\n").collect();
    for (lines, verdict, words) in [
        (reads.clone(), "decided", "% sure"),
        (format!("my reads\n{reads}"), "inexact", "inexact"),
        (masked, "inexact", "inexact"),
        ("GATTACAGATTACA\n".into(), "too few", "one example cannot show what varies: too few"),
        ("GATTACAGATTACA\n".repeat(100), "too few", "a repeated example"),
        (unknown, "too few", "only one symbol: too few"),
        ("GATTACA".repeat(200_000), "too long", "too long to weigh"),
    ] {
        let json = regpat(&["learn", "--json"], &lines).json();
        assert_eq!(json["verdict"], verdict, "{words}");
        assert!(verdict != "inexact" || json["confidence"].is_null());
        assert_eq!(regpat(&["learn"], &lines).says(words).ok().trim(), json["pattern"]);
    }
}

#[test]
fn strays_are_named_by_their_own_line_numbers_and_can_be_tolerated() {
    let reads = sample("*GAT*ACA*", "ACGT", 500, &["--max-length", "40"]);
    let folder = Folder::new().with("a", &reads).with("b", format!("\n\nmy reads\n{reads}"));
    folder
        .run(&["learn", "b"], "")
        .says("without line 3, the pattern would be `*GAT*ACA*`; --tolerate 0.002");
    let tolerant = folder.run(&["learn", "a", "b", "--tolerate", "0.002"], "");
    assert_eq!(tolerant.says("misses line 3 of b").ok(), "*GAT*ACA*\n");
    let strays = &folder.run(&["learn", "b", "--json"], "").json()["strays"];
    assert_eq!(*strays, json!({ "pattern": "*GAT*ACA*", "lines": [{ "file": "b", "line": 3 }] }));
}

#[test]
fn the_tolerance_that_a_note_suggests_is_enough() {
    let jobs: String = (0..1000).map(|n| format!("job {} started on time\n", n % 30)).collect();
    let lines = format!("Overview\n{jobs}");
    regpat(&["learn"], &lines).says("without line 1,").says("--tolerate 0.001 ");
    assert_eq!(regpat(&["learn", "--tolerate", "0.001"], &lines).ok(), "job * started on time\n");
}

#[test]
fn sequences_are_learned_without_regard_to_case() {
    let reads = sample("*GAT*ACA*", "ACGT", 500, &["--max-length", "40"]);
    let record =
        |(n, read): (usize, &str)| format!(">{n}\n{}\n{}\n", read[..5].to_lowercase(), &read[5..]);
    let fasta: String = reads.lines().enumerate().map(record).collect();
    let folder = Folder::new().with("reads.fasta", fasta).with("bad", "cgatacac\n");
    assert_eq!(folder.run(&["learn", "reads.fasta"], "").ok(), "*GAT*ACA*\n");
    assert_eq!(folder.run(&["match", "*GAT*ACA*", "-c", "reads.fasta"], "").ok(), "500\n");
    let avoiding = folder.run(&["learn", "reads.fasta", "--negatives", "bad"], "");
    assert_ne!(avoiding.out, "*GAT*ACA*\n");
}

#[test]
fn negatives_are_avoided_or_named() {
    let good = "ann left room 7\nbo left room 7\n";
    let folder =
        Folder::new().with("avoidable", "ann left room 8\n").with("not", format!("x\n\n{good}"));
    assert_eq!(folder.run(&["learn", "--negatives", "avoidable"], good).ok(), "* left room 7\n");
    let run = folder.run(&["learn", "--negatives", "not"], good).says("lines 3 and 4");
    assert_eq!((run.status, &run.out[..]), (Some(1), ""));
    regpat(&["learn", "--negatives", "-"], good).fails("cannot be read twice");
}

#[test]
fn the_forms_of_a_list_avoid_negatives_in_the_notations_that_have_them() {
    let ids: String = (0..50).map(|n| format!("PO-{:05}\n", n * 1999)).collect();
    let folder = Folder::new().with("wrong", "PO-123\nPO-1234X\n").with("right", "PO-77777\n");
    let learn =
        |file, format| folder.run(&["learn", "--negatives", file, "--format", format], &ids);
    for format in ["regex", "pcre"] {
        assert!(learn("wrong", format).ok().contains("[0-9]{5}"));
        assert_eq!(learn("right", format).says("line 1 of them").status, Some(1));
    }
    assert_eq!(learn("wrong", "pattern").says("lines 1 and 2").status, Some(1));
}

#[test]
fn the_papers_learners_print_only_what_matches_every_example() {
    let examples = sample("*012*2*", "012", 100_000, &["--max-length", "12"]);
    let examples: String = examples.lines().map(|line| format!("22{line}1\n")).collect();
    for learner in ["hlrp", "shortest", "descriptive"] {
        assert_eq!(regpat(&["learn", "--learner", learner], &examples).ok(), "22*012*2*1\n");
    }
    let lrp = ["learn", "--learner", "lrp", "--block-length", "1"];
    assert_eq!(regpat(&lrp, &examples).ok(), "22*0*1*2*2*1\n");
    regpat(&lrp[..3], &examples).fails("--block-length");

    let spoiled =
        regpat(&["learn", "--learner", "hlrp"], examples + &format!("22{}1\n", "1".repeat(30)));
    assert_eq!((spoiled.status, &spoiled.out[..]), (Some(1), ""));
    spoiled.says("misses 1 example");
    assert_eq!(regpat(&["learn", "--learner", "hlrp"], "01\n10\n").says("too few").status, Some(1));
    assert_eq!(regpat(&["learn", "--learner", "shortest"], "a\naa\n").ok(), "a*\n");
}

#[test]
fn bad_requests_are_refused() {
    regpat(&["learn"], "\n \r\n").fails("standard input: there is nothing to learn from");
    regpat(&["learn", "--literal"], "GATTACA\n").fails("`literal` does not suit the likelihood");
    for learner in ["template", "likelihood", "descriptive"] {
        regpat(&["learn", "--learner", learner, "--block-length", "2"], "a\n").fails("not suit");
    }
    for share in ["1", "-0.1", "NaN", "5%"] {
        regpat(&["learn", "--tolerate", share], "a\n").fails("from 0 to below 1");
    }
}

#[test]
fn the_sequential_learner_proves_a_pattern_from_lines_in_any_order() {
    let examples = regpat(&["sample", "*01*22*", "--alphabet=012", "--count=5000"], "").ok();
    let mut sorted: Vec<_> = examples.lines().collect();
    sorted.sort_unstable();
    let args = ["learn", "--learner=sequential", "--json"];
    let learned = regpat(&args, sorted.join("\n")).json();
    assert_eq!((&learned["pattern"], &learned["confidence"]), (&json!("*01*22*"), &json!(0.999)));
    let anchored =
        regpat(&args, examples.lines().map(|line| format!("2{line}\n")).collect::<String>()).json();
    assert_eq!(
        (&anchored["pattern"], &anchored["confidence"]),
        (&json!("2*01*22*"), &json!(0.999))
    );
    assert_eq!(regpat(&args[..2], "20122\n2101022\n").says("too few").status, Some(1));
}

#[test]
fn the_sequential_learner_proves_nothing_of_junk_and_is_not_misled_by_a_block_length() {
    let sample = ["sample", "*01*22*10*", "--alphabet=012", "--count=5000", "--junk=0.2"];
    let learn = |c, lines| regpat(&["learn", "--learner=sequential", "--block-length", c], lines);
    assert_eq!(learn("2", regpat(&sample, "").ok()).says("no pattern").status, Some(1));
    assert_eq!(learn("1", regpat(&sample[..4], "").ok()).ok(), "*01*22*10*\n");
}
