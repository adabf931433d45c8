//! What splits a template, and what is only one value of a slot.

use regpat_sequences::mine;

use crate::{DNA, Dice, LEFT, RIGHT, THIRD, drawings, patterns, reads, words};

#[test]
fn a_constant_start_does_not_hide_an_adapter() {
    for longest in [400, 1800] {
        let reads = reads(DNA, 3000, |s| {
            let read = "GTCACT".to_owned() + &s.any(20..=longest) + LEFT + RIGHT + &s.fixed(99);
            s.misread(&read[..120], 0.005, 0.0)
        });
        let found: Vec<_> = mine(&reads).iter().map(|t| t.pattern.to_string()).collect();
        assert_eq!(found[..2], ["GTCACT*".into(), format!("GTCACT*{LEFT}{RIGHT}*")]);
    }
}

#[test]
fn five_amplicons_are_five_whatever_they_share_by_chance() {
    for shared in ["", "GATTACAGG", "GATTACAGGCTA"] {
        let mut genes = words(5, 120);
        let holders = if shared.len() < 12 { 4 } else { 2 };
        for (index, gene) in genes.iter_mut().enumerate().take(holders) {
            gene.replace_range(30 + 9 * index..30 + 9 * index + shared.len(), shared);
        }
        let reads = reads(DNA, 1000, |s| {
            let read = s.fixed(4) + s.one_of(&genes).as_str();
            s.misread(&read, 0.003, 0.0)
        });
        let mut expected: Vec<_> = genes.iter().map(|gene| format!("*{gene}")).collect();
        expected.sort();
        assert_eq!(patterns(&reads), expected);
    }
}

#[test]
fn two_amplicons_are_two_although_they_share_many_short_words() {
    for length in [200, 250, 300] {
        let genes = words(2, length);
        let reads = reads(DNA, 300, |s| s.fixed(6) + s.one_of(&genes).as_str());
        assert_eq!(patterns(&reads).iter().map(String::len).collect::<Vec<_>>(), [length + 1; 2]);
    }
}

#[test]
fn more_bisulfite_reads_give_the_same_adapter() {
    let read = |s: &mut Dice| {
        s.alphabet = s.one_of(&["AAAGGTTTTT", "AAAAACCTTT"]).as_bytes();
        let read = s.any(20..=300) + LEFT + RIGHT + &s.fixed(99);
        s.alphabet = DNA.as_bytes();
        s.misread(&read[..100], 0.01, 0.0)
    };
    for count in [300, 4000] {
        assert_eq!(patterns(&reads(DNA, count, read)), ["*".into(), format!("*{LEFT}{RIGHT}*")]);
    }
}

#[test]
fn abundant_inserts_do_not_split_a_template() {
    let (long, short) = (&words(1, 300)[0], &words(1, 22)[0]);
    let inserts: [&dyn Fn(&mut Dice) -> String; 4] = [
        // It lies at a fixed place, ends at the next block, or is one of many windows on a transcript.
        &|s| if s.happens(0.2) { short.clone() + &s.fixed(70) } else { s.fixed(92) },
        &|s| if s.happens(0.4) { s.any(10..=60) + short } else { s.any(32..=82) },
        &|s| if s.happens(0.5) { long[s.rng.usize(..40)..][..70].into() } else { s.fixed(70) },
        &|s| if s.happens(0.7) { long[..150].to_owned() + &s.fixed(90) } else { s.fixed(240) },
    ];
    for insert in inserts {
        let reads = reads(DNA, 1000, |s| s.fixed(8) + LEFT + &insert(s) + THIRD);
        assert_eq!(patterns(&reads), [format!("*{LEFT}*{THIRD}")]);
    }
}

#[test]
fn a_transcript_in_long_reads_is_no_structure() {
    let transcript = &words(1, 900)[0];
    let reads = reads(DNA, 300, |s| {
        let insert =
            if s.happens(0.3) { transcript[s.rng.usize(..500)..].into() } else { s.any(400..=900) };
        s.misread(&insert, 0.03, 0.04)
    });
    assert_eq!(patterns(&reads), ["*"], "{:?}", drawings(&reads));
}

#[test]
fn a_bias_at_the_end_of_some_reads_is_no_structure() {
    for (bias, share) in [("T", 0.8), ("CGG", 0.5)] {
        let reads = reads(DNA, 1000, |s| {
            s.fixed(40) + &if s.happens(share) { bias.into() } else { s.fixed(bias.len()) }
        });
        assert_eq!(patterns(&reads), ["*"]);
    }
}

#[test]
fn a_tail_is_no_repeat_wherever_it_starts() {
    let reads = reads(DNA, 1500, |s| {
        let length = if s.happens(0.2) { s.rng.usize(2..=65) } else { 80 };
        s.fixed(length) + &"G".repeat(80 - length)
    });
    assert!(patterns(&reads)[1].starts_with("*GGGGGGGGGG"), "{:?}", drawings(&reads));
}

#[test]
fn a_linker_after_a_few_tags_is_no_window_on_a_transcript() {
    let tags = words(4, 8);
    let reads = reads(DNA, 1500, |s| match s.happens(0.3) {
        true => s.one_of(&tags).clone() + LEFT + &s.fixed(40),
        false => s.fixed(68),
    });
    assert_eq!(patterns(&reads), ["*".into(), format!("*{LEFT}*")]);
}

#[test]
fn what_only_some_reads_have_in_a_slot_makes_no_template() {
    let (ends, motif) = (words(12, 40), &words(1, 24)[0]);
    let slots: [&dyn Fn(&mut Dice) -> String; 4] = [
        // A short block at a fixed place, and a few bases that most reads have somewhere.
        &|s| if s.happens(0.5) { "GATTACAG".to_owned() + &s.fixed(40) } else { s.fixed(48) },
        &|s| {
            s.any(5..=9)
                + &if s.happens(0.8) { "GATTC".into() } else { s.fixed(5) }
                + &s.any(30..=40)
        },
        // A motif that one of a few genes has after a region of many lengths.
        &|s| if s.happens(0.3) { s.any(5..=20) + motif } else { s.one_of(&ends).clone() },
        // A motif near the start of long inserts, where no read runs into an adapter.
        &|s| {
            s.any(5..=40)
                + &if s.happens(0.3) { motif.clone() } else { s.fixed(24) }
                + &s.any(50..=400)
        },
    ];
    for slot in slots {
        let reads = reads(DNA, 600, |s| s.fixed(8) + LEFT + &slot(s));
        assert_eq!(patterns(&reads), [format!("*{LEFT}*")]);
    }
}

#[test]
fn a_short_word_near_the_end_of_some_long_reads_is_no_structure() {
    let reads = reads(DNA, 300, |s| {
        s.any(400..=900)
            + &if s.happens(0.6) { "GATTACAGC".into() } else { s.fixed(9) }
            + &s.any(5..=30)
    });
    assert_eq!(patterns(&reads), ["*"]);
}
