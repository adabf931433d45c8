//! `sample`, `compare`, `bound`, `sweep`, `completions` and the help.

use regpat::Pattern;
use serde_json::json;

use crate::{Folder, regpat, sample};

#[test]
fn samples_match_and_keep_to_their_lengths() {
    let pattern: Pattern = "A*GT*".parse().unwrap();
    let lengths = |more: &[&str]| {
        let examples = sample("A*GT*", "ACGT", 20_000, more);
        assert_eq!(
            examples.lines().filter(|line| pattern.is_match(line.as_bytes())).count(),
            20_000
        );
        let lengths = examples.lines().map(str::len);
        (lengths.clone().min().unwrap(), lengths.max().unwrap())
    };
    assert!(matches!(lengths(&[]), (3, 900..=1000)));
    assert_eq!(lengths(&["--max-length", "9"]), (3, 9));
    assert_eq!(lengths(&["--length", "7"]), (7, 7));
    assert_eq!(lengths(&["--length", "5-8"]), (5, 8));
}

#[test]
fn samples_follow_the_seed_and_the_frequencies() {
    let draw =
        |seed| sample("*", "01", 1, &["--length", "10000", "--frequencies", "1,9", "--seed", seed]);
    assert_eq!(draw("5"), draw("5"));
    assert_ne!(draw("5"), draw("6"));
    assert!((850..1150).contains(&draw("5").matches('0').count()));
}

#[test]
fn comparisons_start_with_the_verdict() {
    assert_eq!(regpat(&["compare", "*01*", "*0*1*", "--alphabet", "01"], "").ok(), "equal\n");
    assert_eq!(regpat(&["compare", "*ab*", "*a*b*"], "").ok(), "narrower\nonly B matches: a0b\n");
    assert_eq!(
        regpat(&["compare", "*", "*a*"], "").ok(),
        "wider\nonly A matches the empty string\n"
    );
    assert_eq!(
        regpat(&["compare", "a*", "*b", "--json"], "").json(),
        json!({ "verdict": "incomparable", "only_a": "a", "only_b": "b" })
    );
    let longest = "a".repeat(4000);
    assert!(regpat(&["compare", &longest, "a*"], "").ok().starts_with("narrower"));
    regpat(&["compare", &(longest + "a"), "a*"], "").fails("the limit for comparing is 4000");
}

#[test]
fn bounds_are_those_of_the_paper() {
    let bound = regpat(&["bound", "--terminals", "10"], "").ok();
    assert_eq!(bound, "Theorem 1: 5.82e15 examples\nTheorem 3: 3.33e12 examples\n");
    let dna =
        regpat(&["bound", "--alphabet=ACGT", "--block-length=2", "--terminals=6", "--json"], "")
            .json();
    assert_eq!((&dna["blocks"], &dna["theorem3"]), (&json!(3), &json!(null)));
}

#[test]
fn bad_arguments_are_refused_with_their_cause() {
    for (args, cause) in [
        ("sample *0*", "give an alphabet"),
        ("sample *2* --alphabet 01", "`2` is not in the alphabet"),
        ("sample * --alphabet 4", "two or more symbols"),
        ("sample * --alphabet aé", "a symbol is one byte"),
        ("sample * --alphabet aba", "lists `a` twice"),
        (r"sample * --alphabet a\n", "lines cannot hold"),
        ("sample * --alphabet 01 --frequencies 1", "2 symbols need 2 frequencies"),
        ("sample *0101* --length 3", "the shortest match has 4 symbols"),
        ("sample *01* --length 9-3", "at least the least"),
        ("sample *01* --max-length 67108865", "at most 67108864"),
        ("compare a b --alphabet ac", "`b`, which is not in the alphabet"),
        ("bound --block-length 3 --terminals 10", "whole blocks"),
        ("bound --delta 1", "above 0 and below 1"),
        ("bound --block-length 2000", "more than"),
        ("mine --threads 0", "--threads"),
        ("mine --json --csv", "cannot be used with"),
    ] {
        regpat(&args.split(' ').collect::<Vec<_>>(), "").fails(cause);
    }
}

#[test]
fn the_example_sweep_runs() {
    let folder = Folder::new().with("first.toml", regpat(&["sweep", "--example"], "").ok());
    folder.run(&["sweep", "first.toml", "--trials", "1", "--out", "out"], "").ok();
    assert!(folder.read("out/first/summary.csv").contains("learner"));
}

#[test]
fn every_subcommand_has_examples_and_completions() {
    let script = regpat(&["completions", "fish"], "").ok();
    for command in ["learn", "mine", "match", "sample", "compare", "bound", "sweep", "completions"]
    {
        assert!(regpat(&[command, "--help"], "").ok().contains("\nExample"), "{command}");
        assert!(script.contains(&format!("-a \"{command}\"")), "{command}");
    }
}

#[test]
fn verbose_shows_the_learners_steps() {
    let args = ["learn", "--learner", "shortest"];
    assert!(!regpat(&args, "01\n001\n").notes.contains("DEBUG"));
    regpat(&[&args[..], &["--verbose"]].concat(), "01\n001\n").says("DEBUG");
}

#[test]
fn sample_plants_gaps_follows_a_chain_and_adds_noise() {
    let sample = |more: &str| {
        let args = format!("sample *00*11* --alphabet 01 --count 200 {more}");
        regpat(&args.split(' ').collect::<Vec<_>>(), "").ok()
    };
    let share =
        |text: String, test: fn(&str) -> bool| text.lines().filter(|line| test(line)).count() / 2;
    assert_eq!(share(sample("--gaps 1"), |line| line.len() == 7 && &line[1..3] == "00"), 100);
    assert_eq!(share(sample("--gaps 0 --errors 1"), |line| line == "1100"), 100);
    assert!((35..65).contains(&share(sample("--gaps 0 --junk 0.5"), |line| line == "0011")));
    assert!(share(sample("--gaps geometric:0.01"), |line| line == "0011") > 90);
    assert!(share(sample("--length 30 --markov 1,99/99,1"), |line| line.contains("01010101")) > 95);
}
