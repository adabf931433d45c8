//! The front door, for programs.

use regpat::{LearnError, LearnOptions, Method, learn, learn_with};

#[test]
fn indices_count_the_blank_lines_too() {
    let mut lines: Vec<_> = (0..40).map(|n| format!("job {n} started on time")).collect();
    lines.splice(1..1, ["", " \t", "Overview"].map(String::from));
    assert_eq!(learn(&lines).unwrap().strays.unwrap().lines, [3]);
    let tolerant = learn_with(&lines, &LearnOptions { tolerate: 0.1, ..Default::default() });
    assert_eq!(tolerant.unwrap().missed, [3]);
}

#[test]
fn whatever_any_learner_returns_matches_every_line() {
    use Method::{Descriptive, Hlrp, Likelihood, Lrp, Shortest, Template};
    let (mut rng, mut found) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..200 {
        let symbols = &b"ab0 *\\\xFF\0"[..1 + round % 8];
        let line = |_| (0..rng.usize(1..9)).map(|_| symbols[rng.usize(..symbols.len())]).collect();
        let lines: Vec<Vec<u8>> = (0..=round % 7).map(line).collect();
        for method in [Likelihood, Template, Hlrp, Lrp, Shortest, Descriptive] {
            let options = LearnOptions {
                method: Some(method),
                block_length: Some(round % 3),
                ..Default::default()
            };
            if let Ok(learned) = learn_with(&lines, &options) {
                let fits =
                    |line: &Vec<u8>| line.trim_ascii().is_empty() || learned.pattern.is_match(line);
                assert!(lines.iter().all(fits), "{method:?} on {lines:?}");
                found += 1;
            }
        }
    }
    assert!(found > 600, "only {found} runs gave a pattern");
}

#[test]
fn blank_input_and_a_bad_share_are_errors() {
    assert_eq!(learn(&["", " "]), Err(LearnError::NoExamples));
    let all = LearnOptions { tolerate: 1.0, ..Default::default() };
    assert_eq!(learn_with(&["a"], &all), Err(LearnError::Tolerate(1.0)));
}
