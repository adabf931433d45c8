//! The limits that `docs/templates.md` states, each from both sides.

use std::time::{Duration, Instant};

use regpat_templates::{Entry, Reading, mine};

/// A word that no other number gives, and that is no value.
fn word(number: usize) -> String {
    let letter = |place: u32| char::from(b'g' + (number / 20usize.pow(place) % 20) as u8);
    ['q', letter(0), letter(1), letter(2)].iter().collect()
}

fn words(count: usize) -> String {
    (0..count).map(|number| word(number) + " ").collect()
}

#[test]
fn a_shape_has_16_kib_and_a_failure_after_that_is_still_new() {
    for (length, slots) in [(16 << 10, 0), ((16 << 10) + 1, 1)] {
        assert_eq!(mine([&words(4000)[..length]]).templates()[0].slots.len(), slots);
    }
    for (calm, failing) in [
        ("it is done", "it has failed"),
        ("status=200", "status=503"),
        (r#""exit_code": 0"#, r#""exit_code": 137"#),
        ("ok=true", "ok=false"),
    ] {
        let mined = mine([words(4000) + calm]);
        let is_new = |end: &str| {
            let line = words(4000) + end;
            mined.labeler().read(&Entry::of_line(line.as_bytes())).unwrap().is_new
        };
        assert!(!is_new(calm) && is_new(failing), "{failing}");
    }
}

#[test]
fn a_record_ends_after_1_mib() {
    let frame = "\tat a.B.c(B.java:1)\n";
    for (frames, records) in [((1 << 20) / frame.len(), 1), ((1 << 20) / frame.len() + 2, 2)] {
        let log = "tray fell\n".to_owned() + &frame.repeat(frames);
        assert_eq!(Reading::default().entries(log.as_bytes()).count(), records);
    }
}

#[test]
fn only_the_first_63_words_become_variables() {
    for (before, templates) in [(62, 1), (63, 4)] {
        let lines = ["ada", "bert", "cleo", "dov"].map(|name| words(before) + name);
        assert_eq!(mine(lines).templates().len(), templates);
    }
}

#[test]
fn lines_that_differ_over_about_1000_tokens_are_not_aligned_there() {
    for (pairs, is_aligned) in [(200, true), (300, false)] {
        let line = |mark| format!("from here {0} = {0} to there", format!("1{mark}").repeat(pairs));
        let mined = mine([line(';'), line('!')]);
        assert_eq!(mined.templates()[0].pattern.to_string().contains('='), is_aligned);
    }
}

#[test]
fn free_text_is_one_value_from_256_different_words_on() {
    for (count, templates) in [(255, 255), (256, 1)] {
        let line = |n: usize| {
            format!(
                "the guest said {}",
                (0..6).map(|at| word(6 * n + at) + " ").collect::<String>()
            )
        };
        assert_eq!(mine((0..count).map(line)).templates().len(), templates);
    }
}

/// Each of these once took time in the square of the line's length, which here would be minutes.
#[test]
fn a_long_line_that_repeats_a_mark_takes_linear_time() {
    for unit in ["{", "\\", "2031-05-09T07:00:01Z err=://"] {
        let (line, start) =
            ("see ".to_owned() + &unit.repeat((1 << 20) / unit.len()), Instant::now());
        assert_eq!(mine([line]).templates().len(), 1);
        assert!(start.elapsed() < Duration::from_secs(15), "{unit}");
    }
}
