//! `learn` and `Corpus`.

use std::io::Cursor;

use regpat::{Corpus, Evidence, Input, LearnError, LearnOptions, Method, learn, learn_with};

#[test]
fn indices_count_the_blank_lines_too() {
    let mut lines: Vec<_> = (0..40).map(|n| format!("job {n} started on time")).collect();
    lines.splice(1..1, ["", " \t", "Overview"].map(String::from));
    assert_eq!(learn(&lines).unwrap().strays.unwrap().lines, [3]);
    let tolerant = learn_with(&lines, &LearnOptions { tolerate: 0.1, ..Default::default() });
    assert_eq!(tolerant.unwrap().missed, [3]);
}

/// Reads over `ACGT-` that hold `GAT` and then `ACA`.
fn aligned_reads() -> Vec<String> {
    let (mut rng, target) = (fastrand::Rng::with_seed(1), "*GAT*ACA*".parse::<regpat::Pattern>());
    let read = || (0..rng.usize(6..40)).map(|_| rng.choice(*b"ACGT-").unwrap() as char).collect();
    let matcher = target.unwrap().matcher();
    let reads =
        std::iter::repeat_with(read).filter(|read: &String| matcher.is_match(read.as_bytes()));
    reads.take(500).collect()
}

#[test]
fn a_program_learns_from_fasta_what_the_command_does() {
    let fasta: String = aligned_reads().iter().map(|read| format!(">\n{read}\n")).collect();
    let inputs = [Input::stream("reads", Cursor::new(fasta.to_lowercase()))];
    let learned = Corpus::read(&inputs).unwrap().learn(&LearnOptions::default());
    assert_eq!(learned.unwrap().pattern.to_string(), "*GAT*ACA*");
}

#[test]
fn every_learner_counts_a_repeated_stray_each_time() {
    let jobs = (0..500).map(|n| format!("job {n} started on time")).collect();
    for (mut lines, method) in [(jobs, Method::Template), (aligned_reads(), Method::Likelihood)] {
        lines.splice(..0, ["", "CCCCCCCC", "CCCCCCCC"].map(String::from));
        let with = |tolerate| {
            learn_with(
                &lines,
                &LearnOptions { method: Some(method), tolerate, ..Default::default() },
            )
        };
        let strays = with(0.002).unwrap().strays.unwrap();
        assert_eq!((&strays.lines[..], strays.share), (&[1, 2][..], 2.0 / 502.0));
        let tolerant = with(0.004).unwrap();
        assert_eq!(tolerant.missed, [1, 2]);
        assert!(!matches!(tolerant.evidence, Evidence::Likelihood(fit) if fit.missed != [1, 2]));
    }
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
                block_length: matches!(method, Hlrp | Lrp | Shortest).then_some(round % 3),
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
