//! The paper's bounds against its tables, and its claims against all small patterns.

use regpat_core::{Alphabet, Ballot, Pattern, Pol, Vote};
use regpat_learners::{Probability, bounds};

fn alphabet(size: usize) -> Alphabet {
    Alphabet::of_size(size).unwrap()
}

fn third() -> Probability {
    (1.0 / 3.0).try_into().unwrap()
}

#[test]
fn theorem_3_gives_the_column_of_figure_1() {
    // The paper prints 8716312 and 42832613, off in the last digit.
    let column = [3, 447, 7999, 62110, 304901, 1119325, 3361797, 8716311, 20197744, 42832615];
    for (m, trillions) in (10..).step_by(10).zip(column) {
        assert_eq!((bounds::theorem3(2 * m, third()) / 1e12).round(), f64::from(trillions));
    }
}

#[test]
fn half_lengths_and_sample_sizes_are_the_known_ones() {
    let table = [[1, 4, 10, 22], [2, 9, 28, 84], [3, 14, 59, 237], [4, 21, 108, 542]];
    for (size, row) in (2..).zip(table) {
        assert_eq!([1, 2, 3, 4].map(|c| bounds::half_length(&alphabet(size), c) as u32), row);
    }
    let row = |bound: &dyn Fn(usize) -> f64| {
        [1, 2, 3, 10, 100].map(|m| format!("{:.1e}", bound(m))).join(" ")
    };
    let theorem1 =
        |size, c| row(&|m| bounds::theorem1(&alphabet(size), c, Pol::default(), m + 1, third()));
    assert_eq!(row(&|m| bounds::theorem3(2 * m, third())), "6.4e5 5.5e7 8.2e8 3.3e12 4.3e19");
    assert_eq!(theorem1(2, 1), "2.7e6 3.1e8 1.1e10 5.3e15 2.5e28");
    assert_eq!(theorem1(3, 1), "2.4e8 3.6e10 1.4e12 8.0e17 3.7e30");
    assert_eq!(theorem1(2, 3), "1.9e13 3.8e15 1.7e17 1.0e23 4.6e35");
}

/// All strings of this length, in order.
fn strings(alphabet: &Alphabet, length: usize) -> impl Iterator<Item = Vec<u8>> {
    let all = Ballot::new(alphabet.clone(), length).unwrap();
    (0..all.candidate_count()).map(move |index| all.candidate(index))
}

/// Every pattern in these classes (symbols, c, m), with its alphabet and c.
fn patterns(classes: &[(usize, usize, usize)]) -> Vec<(Alphabet, usize, Pattern)> {
    let mut all = Vec::new();
    for &(size, c, m) in classes {
        for terminals in strings(&alphabet(size), c * m) {
            all.push((alphabet(size), c, Pattern::from_blocks(terminals.chunks(c))));
        }
    }
    all
}

/// The paper's C(i, β, h), as `[i - 1][h][β]`, by listing every string.
fn vote_counts(
    alphabet: &Alphabet,
    c: usize,
    pattern: &Pattern,
    max_h: usize,
) -> Vec<Vec<Vec<f64>>> {
    let matcher = pattern.matcher();
    let mut ballots = vec![Ballot::new(alphabet.clone(), c).unwrap(); pattern.blocks().len()];
    for (i, ballot) in ballots.iter_mut().enumerate() {
        pattern.blocks()[..i].iter().for_each(|block| ballot.push(block.clone()));
    }
    let mut counts = vec![vec![vec![0.0; ballots[0].candidate_count()]; max_h + 1]; ballots.len()];
    for h in 1..=max_h {
        for string in strings(alphabet, h).filter(|string| matcher.is_match(string)) {
            for (ballot, counts) in ballots.iter().zip(&mut counts) {
                let Vote::For(beta) = ballot.vote(&string) else { panic!("a positive abstained") };
                counts[h][beta] += 1.0;
            }
        }
    }
    counts
}

#[test]
fn claims_1_and_2_hold() {
    let classes =
        [(2, 1, 1), (2, 1, 2), (2, 1, 3), (2, 2, 1), (2, 2, 2), (2, 3, 1), (3, 1, 2), (3, 2, 1)];
    for (alphabet, c, pattern) in patterns(&classes) {
        let size = alphabet.size() as f64;
        let f = bounds::proposition1(&alphabet, c, pattern.blocks().len());
        let max_h = if alphabet.size() == 2 { 11 } else { 7 };
        let counts = vote_counts(&alphabet, c, &pattern, max_h);
        for (block, counts) in pattern.blocks().iter().zip(&counts) {
            let alpha = strings(&alphabet, c).position(|beta| beta == *block).unwrap();
            let rivals =
                |h: usize| counts[h].iter().enumerate().filter(move |(beta, _)| *beta != alpha);
            for h in 1..=max_h {
                let middle = size * counts[h - 1][alpha];
                assert!(
                    rivals(h).all(|(_, &rival)| rival <= middle),
                    "Claim 1: {pattern}, h = {h}"
                );
                assert!(middle <= counts[h][alpha], "Claim 1: {pattern}, h = {h}");
            }
            let leads = |h: usize| {
                let margin = size.powi(h as i32) / (2.0 * size.powi(c as i32) * f);
                rivals(h).all(|(_, rival)| counts[h][alpha] >= rival + margin)
            };
            assert!((1..=max_h.min(f as usize)).any(leads), "Claim 2: {pattern}");
        }
    }
}

#[test]
fn lemma_3_and_proposition_1_hold() {
    let classes =
        [(2, 1, 1), (2, 1, 6), (2, 2, 3), (2, 3, 2), (2, 4, 1), (3, 1, 4), (3, 2, 2), (4, 3, 1)];
    for (alphabet, c, pattern) in patterns(&classes) {
        let f = bounds::proposition1(&alphabet, c, pattern.blocks().len()) as usize;
        let shares: Vec<f64> = pattern.shares(&alphabet.into()).take(f + 1).collect();
        // A count that grows |Σ|-fold with each symbol is a share that never falls.
        assert!(shares.is_sorted(), "Lemma 3: {pattern}");
        assert!(shares[f] >= 0.5, "Proposition 1: {pattern}");
    }
}
