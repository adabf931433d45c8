use regpat_core::Pattern;
use regpat_sequences::mine;

use crate::{DNA, Dice, LEFT, PROTEIN, RIGHT, THIRD, drawings, other_strand, patterns, reads};

#[test]
fn barcodes_between_linkers_get_their_lengths_and_junk_its_own_row() {
    let reads = reads(DNA, 1000, |s| {
        let read = s.fixed(18) + LEFT + &s.fixed(8) + RIGHT + &s.fixed(8);
        if s.happens(0.75) { s.misread(&read, 0.02, 0.0) } else { s.fixed(74) }
    });
    let found = drawings(&reads);
    assert_eq!(
        (&found[0].0, &found[1].0[..]),
        (&format!("{{18}} {LEFT} {{8}} {RIGHT} {{8}}"), "{74}")
    );
    assert!(found.len() == 2 && (71..=79).contains(&found[0].1), "{found:?}");
    let rate = mine(&reads)[0].reads.as_ref().and_then(|reads| reads.error_rate).unwrap();
    assert!((rate.get() - 0.02).abs() < 0.003, "{rate:?}");
}

#[test]
fn long_noisy_reads_of_both_strands_are_one_template() {
    let reads = reads(DNA, 200, |s| {
        let read = s.any(5..=30) + LEFT + &s.any(1500..=3000) + RIGHT + &s.any(5..=30);
        let read = s.either_strand(read);
        s.misread(&read, 0.04, 0.06)
    });
    let template = &mine(&reads)[0];
    let (forward, back) =
        (format!("*{LEFT}*{RIGHT}*"), format!("*{}*{}*", other_strand(RIGHT), other_strand(LEFT)));
    assert!([forward, back].contains(&template.pattern.to_string()), "{}", template.pattern);
    assert!(template.count >= 195 && template.reads.as_ref().unwrap().both_strands);
    // Only a read's ends are aligned, but its whole length counts.
    assert!(template.slots[1].lengths.unwrap().high > 2700);
}

#[test]
fn an_adapter_in_a_twentieth_of_the_reads_is_found_where_they_cut_it_short() {
    let reads = reads(DNA, 3000, |s| match s.happens(0.05) {
        true => (s.any(20..=62) + LEFT + &s.fixed(75))[..75].into(),
        false => s.fixed(75),
    });
    let template = &mine(&reads)[1];
    let holders = reads.iter().filter(|read| read.contains(&LEFT[..13])).count() as u64;
    assert_eq!(template.pattern.to_string(), format!("*{LEFT}*"));
    assert!(template.count.abs_diff(holders) <= 2 && template.reads.as_ref().unwrap().cut_short);
}

#[test]
fn unknown_bases_are_no_errors_and_hide_no_terminal() {
    let reads = reads(DNA, 300, |s| {
        let read = format!("{LEFT}{}", s.fixed(30));
        read.chars().map(|base| if s.happens(0.05) { 'N' } else { base }).collect()
    });
    assert_eq!(drawings(&reads), [(format!("{LEFT} {{30}}"), 100)]);
    assert!(mine(&reads)[0].reads.as_ref().unwrap().error_rate.unwrap().get() < 0.002);
}

#[test]
fn poly_t_starts_where_the_barcode_ends() {
    let reads = reads(DNA, 1000, |s| {
        let read = s.fixed(28) + &"T".repeat(s.rng.usize(22..=32)) + &s.fixed(70);
        s.misread(&read[..100], 0.01, 0.0)
    });
    let found = drawings(&reads);
    assert!(found[0].0.starts_with(&format!("{{28}} {}", "T".repeat(20))), "{found:?}");
    assert_eq!(found[0].0.split(' ').count(), 3, "{found:?}");
}

#[test]
fn a_block_that_starts_with_a_run_stays_whole_after_inserts_of_a_few_lengths() {
    let adapter = "CGGGGGTGCGACTGGACGAG";
    let reads = reads(DNA, 500, |s| s.any(19..=23) + adapter + &s.fixed(10));
    assert_eq!(patterns(&reads), [format!("*{adapter}*")]);
}

#[test]
fn a_stagger_is_a_slot_even_if_its_bases_are_constant() {
    let reads =
        reads(DNA, 800, |s| "CTACTGT"[s.rng.usize(..=7)..].to_owned() + LEFT + &s.fixed(40));
    assert_eq!(drawings(&reads), [(format!("{{0-7}} {LEFT} {{40}}"), 100)]);
}

#[test]
fn a_few_blocks_in_one_place_split_a_template_and_many_do_not() {
    let read = |s: &mut Dice, tag: &str| s.fixed(8) + LEFT + &s.fixed(10) + tag + &s.fixed(20);
    let two = reads(DNA, 600, |s| {
        let tag = *s.one_of(&[RIGHT, THIRD]);
        read(s, tag)
    });
    assert_eq!(patterns(&two), [format!("*{LEFT}*{THIRD}*"), format!("*{LEFT}*{RIGHT}*")]);
    let barcodes = reads(DNA, 24, |s| s.fixed(10));
    let many = reads(DNA, 600, |s| {
        let tag = s.one_of(&barcodes);
        read(s, tag)
    });
    assert_eq!(patterns(&many), [format!("*{LEFT}*")]);
}

#[test]
fn single_amino_acids_at_nearly_fixed_distances_are_a_motif() {
    let reads = reads(PROTEIN, 500, |s| {
        s.any(0..=10)
            + "C"
            + &s.any(2..=4)
            + "C"
            + &s.fixed(12)
            + "H"
            + &s.any(3..=5)
            + "H"
            + &s.any(0..=10)
    });
    let found = drawings(&reads);
    assert!(found[0].0.contains(" C {2-4} C {12} H {3-5} H ") && found[0].1 == 100, "{found:?}");
}

#[test]
fn planted_bits_come_apart_into_their_patterns() {
    let reads = reads("01", 1500, |s| {
        let [first, second] =
            *s.one_of(&[["0111000101", "1100100111"], ["0010011101", "0110100010"]]);
        s.any(0..=10) + first + &s.any(0..=10) + second + &s.any(0..=10)
    });
    assert_eq!(patterns(&reads), ["*0010011101*0110100010*", "*0111000101*1100100111*"]);
}

#[test]
fn strings_that_match_by_chance_give_their_union_in_their_own_case() {
    let union = ["*ccg*tta*", "*gat*aca*"];
    let reads = reads("acgt", 1000, |s| {
        let pattern: Pattern = s.one_of(&union).parse().unwrap();
        std::iter::repeat_with(|| s.any(10..=40))
            .find(|read| pattern.is_match(read.as_bytes()))
            .unwrap()
    });
    assert_eq!(patterns(&reads), union);
}

#[test]
fn patterns_that_share_a_word_by_chance_stay_apart() {
    let reads = reads(DNA, 1500, |s| {
        let [first, second] =
            *s.one_of(&[["AAAGTC", "GTTGTC"], ["CATGCA", "CGTTGA"], ["TCCAGG", "AGTTGC"]]);
        s.any(0..=10) + first + &s.any(0..=10) + second + &s.any(0..=10)
    });
    assert_eq!(patterns(&reads), ["*AAAGTC*GTTGTC*", "*CATGCA*CGTTGA*", "*TCCAGG*AGTTGC*"]);
}

#[test]
fn a_run_in_a_block_keeps_its_length_under_many_slips() {
    let block = "CAAAAAAGAAAAACCCTTTG";
    let reads = reads(DNA, 400, |s| {
        let read = s.any(10..=40) + block + &s.any(50..=90);
        s.misread(&read, 0.04, 0.06)
    });
    assert_eq!(patterns(&reads), [format!("*{block}*")]);
}

#[test]
fn an_adapter_on_either_strand_does_not_hide_the_primers_behind_it() {
    let reads = reads(DNA, 300, |s| {
        let fragment = LEFT.to_owned() + &s.any(200..=400) + RIGHT;
        let read = THIRD.to_owned() + &s.any(0..=8) + &s.either_strand(fragment) + &s.any(0..=20);
        s.misread(&read, 0.03, 0.04)
    });
    let found = patterns(&reads);
    let holds = |first: &str, second: &str| found[0].contains(&format!("*{first}*{second}*"));
    assert!(
        found.len() == 1
            && (holds(LEFT, RIGHT) || holds(&other_strand(RIGHT), &other_strand(LEFT))),
        "{found:?}"
    );
}
