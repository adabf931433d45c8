use regpat_sequences::{ReadLabeler, mine};

use crate::{
    DNA, Dice, LEFT, PROTEIN, RIGHT, THIRD, drawings, other_strand, patterns, reads, words,
};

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
fn reads_in_lower_case_give_a_template_in_lower_case() {
    let reads = reads("acgt", 200, |s| s.fixed(8) + "gattacaggct" + &s.fixed(20));
    assert_eq!(patterns(&reads), ["*gattacaggct*"]);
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

#[test]
fn the_variable_regions_of_a_gene_are_slots_although_most_variants_share_a_few_bases() {
    let ancestor = reads(DNA, 2, |s| s.fixed(50));
    for slips in [0.0, 0.03] {
        let variants = reads(DNA, 40, |s| {
            let [first, second] = [0, 1].map(|region| s.misread(&ancestor[region], 0.33, slips));
            format!("{LEFT}{first}{THIRD}{second}{RIGHT}")
        });
        let reads = reads(DNA, 500, |s| {
            let variant = s.one_of(&variants);
            s.misread(variant, 0.005, 0.0)
        });
        let found = patterns(&reads);
        let blocks: Vec<_> = found[0].split('*').collect();
        assert!(found.len() == 1 && blocks.len() == 3, "{found:?}");
        assert!(
            blocks.iter().zip([LEFT, THIRD, RIGHT]).all(|(own, true_one)| own.contains(true_one))
        );
    }
}

#[test]
fn short_spacers_and_the_pieces_of_a_degenerate_primer_stay_blocks() {
    let reads = reads(DNA, 500, |s| {
        let primer = format!("GTG{}CAGC{}{LEFT}", s.one_of(&["C", "T"]), s.one_of(&["A", "C"]));
        let read = primer + &s.fixed(4) + "T" + &s.fixed(4) + "TC" + &s.fixed(30);
        s.misread(&read, 0.02, 0.0)
    });
    assert_eq!(patterns(&reads), [format!("GTG*CAGC*{LEFT}*T*TC*")]);
}

#[test]
fn a_template_lies_on_the_strand_that_most_reads_are() {
    for block in [LEFT, RIGHT, THIRD] {
        let reads = reads(DNA, 300, |s| {
            let read = s.fixed(6) + block + &s.fixed(30);
            if s.happens(0.25) { other_strand(&read) } else { read }
        });
        assert_eq!(drawings(&reads), [(format!("{{6}} {block} {{30}}"), 100)]);
    }
}

#[test]
fn a_barcode_ends_where_poly_t_starts_also_if_it_is_staggered_or_misread() {
    for (lengths, slips, expected) in [(12..=15, 0.0, "12-15"), (28..=28, 0.04, "28")] {
        let reads = reads(DNA, 400, |s| {
            let tail = "T".repeat(s.rng.usize(24..=30));
            let read = LEFT.to_owned() + &s.any(lengths.clone()) + &tail + &s.any(50..=90);
            s.misread(&read, slips * 0.75, slips)
        });
        let templates = mine(&reads);
        let gaps = &templates[0].reads.as_ref().unwrap().gaps;
        assert_eq!(gaps[gaps.len() - 2].to_string(), expected, "{:?}", drawings(&reads));
        let measured = templates[0].slots[gaps.len() - 2].lengths.unwrap();
        assert!(measured.low <= *lengths.start() && lengths.contains(&measured.median));
    }
}

#[test]
fn a_tail_of_one_base_is_found_in_a_tenth_of_the_reads() {
    let reads = reads(DNA, 1500, |s| {
        let length = if s.happens(0.1) { s.rng.usize(20..=60) } else { 80 };
        let read = s.fixed(length) + &"G".repeat(80 - length);
        s.misread(&read, 0.005, 0.0)
    });
    let found = drawings(&reads);
    assert!(found[1].0.contains(" GGGGGGGGGG") && (8..=12).contains(&found[1].1), "{found:?}");
    assert!(mine(&reads)[1].slots[0].lengths.unwrap().low <= 23, "{found:?}");
}

#[test]
fn reads_that_start_inside_an_adapter_are_one_template_and_none_is_cut_short() {
    let adapter = format!("{THIRD}{LEFT}{RIGHT}");
    let reads = reads(DNA, 400, |s| {
        let read = adapter[s.rng.usize(..=25)..].to_owned() + &s.any(100..=200);
        s.misread(&read, 0.02, 0.02)
    });
    let templates = mine(&reads);
    assert!(patterns(&reads).len() == 1 && templates[0].count >= 390, "{:?}", drawings(&reads));
    assert!(templates[0].pattern.to_string().ends_with(&format!("{}*", &adapter[26..])));
    assert!(!templates[0].reads.as_ref().unwrap().cut_short);
}

#[test]
fn no_block_runs_across_the_middle_of_a_long_read_that_is_not_looked_at() {
    let plasmid = reads(DNA, 1, |s| s.fixed(2600)).remove(0);
    let reads = reads(DNA, 30, |s| s.fixed(10) + &plasmid);
    let template = &mine(&reads)[0];
    assert!(template.pattern.terminal_count() > 1900);
    assert!(reads.iter().all(|read| template.pattern.is_match(read.as_bytes())));
}

#[test]
fn a_block_stays_whole_where_two_variants_differ_in_one_of_its_bases() {
    let reads = reads(DNA, 400, |s| {
        let middle = format!("{}{}{}", &THIRD[..10], s.one_of(&["A", "C"]), &THIRD[11..]);
        format!("{LEFT}{}{middle}{}{RIGHT}", s.any(30..=34), s.any(20..=24))
    });
    assert_eq!(patterns(&reads), [format!("{LEFT}*{}*{}*{RIGHT}", &THIRD[..10], &THIRD[11..])]);
}

#[test]
fn each_of_two_dozen_primers_gets_its_template() {
    let primers = reads(DNA, 24, |s| s.fixed(20));
    let mut turns = primers.iter().cycle();
    let reads = reads(DNA, 720, |s| turns.next().unwrap().clone() + &s.any(21..=24)[3..]);
    assert_eq!(mine(&reads).iter().map(|template| template.count).collect::<Vec<_>>(), [30; 24]);
}

#[test]
fn short_linkers_with_a_doubled_base_stay_whole_between_a_stagger_and_poly_t() {
    for [first, second] in [["TTCC", "GCTC"], ["GCGA", "TTGA"], ["AACG", "AAAT"], ["ACAC", "GGCC"]]
    {
        let reads = reads(DNA, 500, |s| {
            let barcodes = s.any(9..=12) + first + &s.fixed(9) + second + &s.fixed(17);
            let read = barcodes + &"T".repeat(25) + &s.fixed(10);
            s.misread(&read[..75], 0.005, 0.0)
        });
        let found = drawings(&reads);
        let expected = format!("{{9-12}} {first} {{9}} {second} {{17}} TTTT");
        assert!(found[0].0.starts_with(&expected), "{found:?}");
    }
}

#[test]
fn a_run_of_many_lengths_is_a_block_only_as_far_as_nearly_all_reads_have_it() {
    let reads = reads(DNA, 1000, |s| {
        (s.fixed(12) + LEFT + &"A".repeat(s.rng.usize(8..=30)) + &s.fixed(70))[..100].into()
    });
    let templates = mine(&reads);
    let run = templates[0].pattern.terminal_count() - LEFT.len();
    assert!(templates[0].count == 1000 && (8..=12).contains(&run), "{:?}", drawings(&reads));
}

#[test]
fn a_variable_region_stays_whole_in_few_reads() {
    let ancestor = &words(1, 55)[0];
    let variants = reads(DNA, 30, |s| s.misread(ancestor, 0.3, 0.0));
    let reads = reads(DNA, 100, |s| format!("{LEFT}{}{RIGHT}", s.one_of(&variants)));
    assert_eq!(patterns(&reads).concat().split('*').count(), 2, "{:?}", drawings(&reads));
}

#[test]
fn junk_that_ends_as_an_adapter_starts_is_seldom_given_its_template() {
    let library = reads(DNA, 1000, |s| (s.any(20..=120) + LEFT + &s.fixed(75))[..75].into());
    let mut labeler = ReadLabeler::new(mine(&library));
    let is_taken = |read: &&String| {
        labeler.label(read.as_bytes()).unwrap().template.pattern.terminal_count() > 0
    };
    let taken = words(20_000, 75).iter().filter(is_taken).count();
    assert!(taken <= 14, "{taken}");
}
