use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{Folder, LOG, gzip, regpat, sample};

const LINKER: &str = "GTGGCCGATGTTTCGC";

/// Plain reads of 12 bases, a linker and 8 more. Some have an error, and one in five is junk.
fn reads(count: usize) -> String {
    let noise = sample("*", "ACGT", count, &["--length", "36"]);
    let read = |(index, noise): (usize, &str)| match index % 5 {
        0 => format!("{noise}\n"),
        1 => format!("{}{}{}\n", &noise[..12], LINKER.replacen("AT", "A", 1), &noise[28..]),
        _ => format!("{}{LINKER}{}\n", &noise[..12], &noise[28..]),
    };
    noise.lines().enumerate().map(read).collect()
}

fn fasta(reads: &str) -> String {
    reads.lines().map(|read| format!(">r\n{read}\n")).collect()
}

fn counts_of_rows(rows: &str) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::new();
    for row in rows.lines().map(|row| serde_json::from_str::<Value>(row).unwrap()) {
        *counts.entry(row["id"].to_string()).or_default() += 1;
    }
    counts
}

#[test]
fn reads_give_the_same_templates_in_any_form_order_and_number_of_threads() {
    let reads = reads(12_000);
    let all = regpat(&["mine", "--json"], &reads).json();
    assert_eq!(all[0]["template"], format!("*{LINKER}*"));
    assert_eq!(all[0]["slots"][0]["lengths"], json!({ "low": 12, "median": 12, "high": 12 }));
    assert_eq!((&all[0]["count"], &all[1]["template"]), (&json!(9600), &json!("*")));
    let backwards: String = reads.lines().rev().map(|read| format!("{read}\n")).collect();
    assert_eq!(regpat(&["mine", "--json", "--threads", "3"], gzip(fasta(&backwards))).json(), all);
}

#[test]
fn rows_and_a_saved_file_count_as_the_mining_did() {
    let folder = Folder::new().with("r.fa", fasta(&reads(500)));
    let all = folder.run(&["mine", "r.fa", "--json", "--save", "known"], "").json();
    let count =
        |template: &Value| (template["id"].to_string(), template["count"].as_u64().unwrap());
    let counts: BTreeMap<_, _> = all.as_array().unwrap().iter().map(count).collect();
    for args in [&["mine", "--per-line"][..], &["match", "--templates", "known"]] {
        assert_eq!(
            counts_of_rows(&folder.run(&[args, &["r.fa", "--json"]].concat(), "").ok()),
            counts
        );
    }
    assert_eq!(folder.run(&["mine", "r.fa", "--json", "--templates", "known"], "").json(), all);
}

#[test]
fn a_little_text_among_reads_is_junk_wherever_it_stands_and_much_makes_them_text() {
    let are_reads =
        |input: String| regpat(&["mine", "--json"], input).json()[0].get("both_strands").is_some();
    let reads = reads(3000);
    for (copies, expected) in [(100, true), (200, false)] {
        assert_eq!(are_reads(LOG.repeat(copies) + &reads), expected);
        assert_eq!(are_reads(reads.clone() + &LOG.repeat(copies)), expected);
    }
    assert!(!are_reads((1000..3000).map(|number| format!("{number}\n")).collect()));
}

#[test]
fn sequences_and_a_log_are_not_mined_together() {
    let folder = Folder::new().with("r.fa", fasta(&reads(50))).with("log", LOG);
    for files in [["r.fa", "log"], ["log", "r.fa"]] {
        folder.run(&[&["mine"], &files[..]].concat(), "").fails("r.fa: these are sequences");
    }
}

#[test]
fn too_few_reads_and_no_structure_get_a_note() {
    regpat(&["mine"], ">r\nGATTACA\n").says("no structure can be told from 1 sequence").ok();
    let noise = sample("*", "ACGT", 300, &["--length", "40"]);
    regpat(&["mine"], &noise).says("share no block").ok();
    regpat(&["mine", "--format", "cutadapt"], &noise).fails("no adapter");
}

#[test]
fn errors_and_the_other_strand_match_only_when_asked_for() {
    let input = "AAGATTACACC\nAAGATCACACC\nGGTGTAATCTT\nCCCCCCCCCCC\n";
    let values = |more: &[&str]| {
        regpat(&[&["match", "*GATTACA*", "--extract", "-n"], more].concat(), input).ok()
    };
    assert_eq!(values(&[]), "1\tAA\tCC\n");
    assert_eq!(values(&["--errors", "1"]), "1\tAA\tCC\n2\tAA\tCC\n");
    assert_eq!(values(&["--both-strands"]), "1\tAA\tCC\n3\tAA\tCC\n");
    let misses = regpat(&["match", "*gattaca*", "-iv", "--errors", "1", "--both-strands"], input);
    assert_eq!(misses.ok(), "CCCCCCCCCCC\n");
}

#[test]
fn learn_points_to_what_mine_finds_where_reads_are_inexact() {
    let drawing = format!("{{12}} {LINKER} {{8}}");
    let learned = regpat(&["learn", "--json"], reads(500)).says(&format!("`{drawing}` in 80%"));
    assert_eq!(learned.json()["mined"][0]["drawing"], drawing);
}

#[test]
fn spaces_around_plain_reads_are_in_no_value() {
    let reads = reads(200);
    let padded: String = reads.lines().map(|read| format!(" {read}  \n")).collect();
    let folder = Folder::new();
    folder.run(&["mine", "--save", "known"], &padded).ok();
    let values =
        |input: &str| folder.run(&["match", "--templates", "known", "--extract"], input).ok();
    assert_eq!(values(&padded), values(&reads));
}

#[test]
fn what_has_no_read_structure_is_told_why() {
    let format = ["mine", "--format", "read-structure"];
    regpat(&format, LOG).fails("these are text");
    regpat(&format, reads(60)).fails("the role of a slot of 12 bases cannot be told");
    for format in ["read-structure", "cutadapt"] {
        regpat(&["learn", "--format", format], reads(50)).fails("mine the reads");
    }
    assert_eq!(regpat(&format, reads(500)).says("only 80% of the reads").ok(), "12M16S8M\n");
}
