use regpat_sequences::mine;

use crate::{DNA, LEFT, PROTEIN, drawings, patterns, reads};

#[track_caller]
fn assert_bare(reads: &[String]) {
    assert_eq!(mine(reads).len(), 1, "{:?}", drawings(reads));
    assert_eq!(patterns(reads), ["*"]);
}

#[test]
fn skewed_and_drifting_symbols_hold_nothing() {
    for alphabet in ["AAAATTTTCG", "0000001", PROTEIN] {
        assert_bare(&reads(alphabet, 1000, |s| s.any(20..=80)));
    }
    assert_bare(&reads(DNA, 1000, |s| {
        let strong = 0.15 + 0.7 * s.rng.f64();
        (0..30)
            .map(|_| {
                let pair = if s.happens(strong) { ['C', 'G'] } else { ['A', 'T'] };
                *s.one_of(&pair)
            })
            .collect()
    }));
}

#[test]
fn a_background_with_a_long_memory_holds_nothing() {
    let favourites = reads(DNA, 1, |s| s.fixed(256)).remove(0).into_bytes();
    assert_bare(&reads(DNA, 2000, |s| {
        let mut read = s.fixed(4);
        while read.len() < 80 {
            let context = read[read.len() - 4..]
                .chars()
                .fold(0, |code, base| 4 * code + DNA.find(base).unwrap());
            read.push(if s.happens(0.4) { favourites[context].into() } else { s.symbol() });
        }
        read
    }));
}

#[test]
fn windows_on_a_genome_with_repeats_hold_nothing() {
    let repeat = reads(DNA, 1, |s| s.fixed(200)).remove(0);
    let parts = reads(DNA, 600, |s| {
        let copy = s.misread(&repeat, 0.08, 0.01);
        let parts = [s.either_strand(copy), "A".repeat(20), "CA".repeat(12)];
        s.any(100..=500) + s.one_of(&parts).as_str()
    });
    let genome = parts.concat();
    for (count, length) in [(2000, 100), (150, 1000)] {
        assert_bare(&reads(DNA, count, |s| {
            genome[s.rng.usize(..genome.len() - length)..][..length].into()
        }));
    }
}

#[test]
fn a_few_abundant_inserts_are_no_structure() {
    let abundant = reads(DNA, 2, |s| s.fixed(60));
    assert_bare(&reads(DNA, 2000, |s| {
        let read = if s.happens(0.3) { s.one_of(&abundant).clone() } else { s.fixed(60) };
        s.misread(&read, 0.02, 0.0)
    }));
}

#[test]
fn too_little_to_learn_from_is_junk_or_nothing() {
    assert_bare(&[LEFT.into()]);
    assert_bare(&vec!["N".repeat(50); 100]);
    assert_bare(&reads(DNA, 1, |s| s.fixed(3_000_000)));
    assert!(mine(&["", " "]).is_empty());
}

#[test]
fn identical_reads_are_their_own_template() {
    assert_eq!(drawings(&vec![LEFT.into(); 100]), [(LEFT.into(), 100)]);
}

#[test]
fn what_two_of_many_amplicons_share_by_chance_is_no_structure() {
    let amplicons = reads(DNA, 60, |s| s.fixed(100));
    assert_bare(&reads(DNA, 2000, |s| {
        let amplicon = s.one_of(&amplicons);
        s.misread(amplicon, 0.01, 0.0)
    }));
}
