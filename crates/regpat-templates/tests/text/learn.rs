//! What `learn` finds for each kind of line, and which lines are its job.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Dxsm;
use regpat_core::Tolerance;
use regpat_templates::{Generalization, GeneralizationOptions, is_text, learn};

fn tolerating(share: f64) -> GeneralizationOptions {
    GeneralizationOptions { tolerate: Tolerance::new(share).unwrap(), ..Default::default() }
}

fn learned(lines: &[&str], options: GeneralizationOptions) -> Generalization {
    learn(lines, &options).unwrap()
}

#[track_caller]
fn check(lines: &[&str], expected: &str) {
    assert!(is_text(lines));
    assert_eq!(learned(lines, GeneralizationOptions::default()).pattern.to_string(), expected);
}

#[test]
fn inside_one_value_the_words_that_never_vary_stay() {
    check(&["PO-2031-0007", "PO-2031-0412"], "PO-*-*");
    check(&["LOT00310", "LOT00377"], "LOT*");
    check(&["CAB0012", "CAB0470"], "CAB*");
    check(&["take_07.wav", "take_12.wav"], "take_*.wav");
    check(&["图纸_01.dwg", "图纸_22.dwg"], "图纸_*.dwg");
    check(&["192.0.2.7", "192.0.2.130"], "*.*.*.*");
    check(&["ada@example.org", "bert.roy@example.org"], "*@example.org");
    check(&["/home/ada/Old Maps/a.png", "/home/dov/Old Maps/b.png"], "/home/*/Old Maps/*.png");
    check(
        &[
            "https://example.net/shelf/4/books?sort=age",
            "https://example.net/shelf/71/books?sort=size",
        ],
        "https://example.net/shelf/*/books?sort=*",
    );
}

#[test]
fn no_chance_letters_or_digits_stay_inside_values() {
    check(
        &["<dt>Red kite</dt><dd>Wales</dd>", "<dt>Rook</dt><dd>Malta</dd>"],
        "<dt>*</dt><dd>*</dd>",
    );
    check(&["<h2>Red kite</h2>", "<h2>Barn owl</h2>"], "<h2>*</h2>");
    check(&["blob_7a1c9e.bin", "blob_3a5c2e.bin"], "blob_*.bin");
    check(&["paid 1100 today", "paid 1200 today"], "paid * today");
    check(&["会员林芳进入了房间", "会员陈志强进入了房间"], "会员*进入了房间");
}

#[test]
fn constants_that_look_like_values_are_widened_unless_literal() {
    let lines = ["ada ran 5 laps at 192.0.2.7", "dov ran 12 laps at 192.0.2.7"];
    let wide = learned(&lines, GeneralizationOptions::default());
    assert_eq!(wide.pattern.to_string(), "* ran * laps at *");
    assert_eq!(wide.widened, [b"192.0.2.7"]);

    let literal = learned(
        &lines,
        GeneralizationOptions { literal: true, ..GeneralizationOptions::default() },
    );
    assert_eq!(literal.pattern.to_string(), "* ran * laps at 192.0.2.7");
    assert!(literal.widened.is_empty());
}

const TITLED: [&str; 6] =
    ["Race results", "", "ada ran 5 laps", "dov ran 12 laps", "jun ran 3 laps", "ines ran 3 laps"];

#[test]
fn a_stray_line_is_named_with_the_template_of_the_rest() {
    let found = learned(&TITLED, GeneralizationOptions::default());
    assert!(found.pattern.is_match(TITLED[0].as_bytes()));
    let strays = found.without_strays.unwrap().pattern;
    assert_eq!((strays.misses(&TITLED), strays.to_string()), (vec![0], "* ran * laps".into()));
    assert_eq!(learned(&TITLED[1..], GeneralizationOptions::default()).without_strays, None);
}

#[test]
fn tolerance_lets_that_share_miss_and_no_more() {
    let found = learned(&TITLED, tolerating(0.2));
    assert_eq!(
        (found.pattern.misses(&TITLED), found.pattern.to_string()),
        (vec![0], "* ran * laps".into())
    );
    assert!(learned(&TITLED, tolerating(0.19)).pattern.misses(&TITLED).is_empty());
}

#[test]
fn whitespace_that_varies_leaves_every_line_matching() {
    let lines = ["7  .", "7 .", "7 ada."];
    let matcher = learned(&lines, GeneralizationOptions::default()).pattern.matcher();
    assert!(lines.iter().all(|line| matcher.is_match(line.as_bytes())));
}

#[test]
fn blank_lines_teach_nothing() {
    assert_eq!(learn(&["", " \t"], &GeneralizationOptions::default()), None);
}

#[test]
fn random_symbols_are_not_text_even_under_a_title() {
    let rng = &mut Pcg64Dxsm::seed_from_u64(1);
    for alphabet in ["01", "ACGTacgt", "0123456789a", "0123456789abcdef", "ACDEFGHIKLMNPQRSTVWY"] {
        for lengths in [1..30, 8..9, 100..101] {
            let mut lines = vec![b"run 7, lane 2".to_vec()];
            for _ in 0..200 {
                let length = 0..rng.random_range(lengths.clone());
                lines.push(
                    length
                        .map(|_| alphabet.as_bytes()[rng.random_range(..alphabet.len())])
                        .collect(),
                );
            }
            assert!(!is_text(&lines), "{alphabet} {lengths:?}");
        }
    }
}

#[test]
fn each_repeat_counts_towards_the_tolerance() {
    let titles = [&TITLED[..], &["Race results"]].concat();
    assert!(learned(&titles, tolerating(0.2)).pattern.misses(&titles).is_empty());
    let laps = [&TITLED[..], &["jun ran 3 laps"; 15]].concat();
    assert_eq!(learned(&laps, tolerating(0.05)).pattern.misses(&laps), [0]);
}

#[test]
fn many_lines_give_what_their_few_kinds_do() {
    let kinds = ["lap 1 by ada at 7", "lap 1 by ada at 7", "lap 22 by bert at 7"];
    let lines: Vec<_> = kinds.iter().flat_map(|&line| [line; 6000]).collect();
    let options = GeneralizationOptions { literal: true, ..Default::default() };
    let pattern = learn(&lines, &options).unwrap().pattern;
    assert_eq!(pattern.to_string(), "lap * by * at 7");
    assert_eq!(learn(&lines, &options), learn(&kinds, &options));
}

#[test]
fn a_nul_in_a_key_or_an_escape_is_text_like_any_other() {
    let lines = ["{\"a\0\":1,\"msg\":\"\\user\0", "{\"msg\":\"\\"];
    assert!(learned(&lines, GeneralizationOptions::default()).pattern.misses(&lines).is_empty());
}

#[test]
fn the_end_of_a_very_long_line_is_one_value() {
    let lines = [1, 2].map(|number| format!("row {number}{}", " and so on".repeat(9000)));
    let pattern = learn(&lines, &GeneralizationOptions::default()).unwrap().pattern;
    assert!(pattern.misses(&lines).is_empty() && pattern.terminal_count() < 20_000);
}
