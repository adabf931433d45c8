use regpat_sequences::{
    Overlaps, ReadLabeler, Sample, cutadapt_options, draw_roles, mine, read_structure,
};

use crate::{DNA, Dice, LEFT, PROTEIN, RIGHT, THIRD, drawings, other_strand, reads, words};

/// So many reads, with three bases in a thousand wrong.
fn library(count: usize, mut read: impl FnMut(&mut Dice) -> String) -> Vec<String> {
    reads(DNA, count, |s| {
        let read = read(s);
        s.misread(&read, 0.003, 0.0)
    })
}

#[track_caller]
fn assert_structure(reads: &[String], expected: &str) {
    let structure = read_structure(&mine(reads)).map(|(structure, _)| structure);
    assert_eq!(structure.as_deref(), Ok(expected), "{:?}", drawings(reads));
}

/// The roles of the commonest template, without their numbers.
fn roles(reads: &[String]) -> String {
    let roles = draw_roles(&mine(reads)[0]).unwrap_or_default();
    roles.split(", ").flat_map(|role| role.split(' ').next()).collect::<Vec<_>>().join(" ")
}

fn options(reads: &[String]) -> String {
    cutadapt_options(&mine(reads)).unwrap_or_default()
}

fn barcodes(reads: &[String]) -> u64 {
    mine(reads)[0].parts().find_map(|part| part.barcodes).unwrap()
}

#[test]
fn a_cell_barcode_and_the_umi_beside_it_come_apart() {
    let (cells, wells) = (words(400, 16), words(384, 6));
    assert_structure(&library(2000, |s| s.skewed(&cells) + &s.fixed(12)), "16C12M");
    assert_structure(&library(2000, |s| s.fixed(10) + &s.skewed(&cells)), "10M16C");
    assert_structure(&library(3000, |s| s.skewed(&wells) + &s.fixed(10)), "6C10M");
    let long = words(300, 20);
    assert_structure(&library(2000, |s| s.fixed(8) + &s.skewed(&long)), "8M20C");
}

#[test]
fn barcodes_show_although_most_reads_are_alone_with_theirs() {
    let cells = words(20_000, 16);
    let reads = library(3000, |s| s.one_of(&cells).clone() + &s.fixed(12));
    assert_structure(&reads, "16C12M");
    assert!((15_000..30_000).contains(&barcodes(&reads)));
}

#[test]
fn misread_barcodes_are_not_counted() {
    let wells = words(96, 8);
    let reads = reads(DNA, 4000, |s| {
        let read = s.one_of(&wells).clone() + &s.fixed(10);
        if s.happens(0.02) { s.fixed(18) } else { s.misread(&read, 0.02, 0.0) }
    });
    assert!((96..=99).contains(&barcodes(&reads)), "{}", barcodes(&reads));
}

#[test]
fn split_and_pool_barcodes_each_get_their_role() {
    let wells = words(96, 8);
    let read = |s: &mut Dice| {
        s.fixed(10) + &s.skewed(&wells) + LEFT + &s.skewed(&wells) + RIGHT + &s.skewed(&wells)
    };
    assert_structure(&library(1500, read), "10M8C20S8C20S8C");
    assert_structure(
        &library(1500, |s| s.skewed(&wells) + &s.skewed(&wells) + &s.fixed(8)),
        "16C8M",
    );
}

#[test]
fn duplicates_of_a_molecule_do_not_make_its_umi_a_barcode() {
    let wells = words(48, 8);
    let molecules = reads(DNA, 600, |s| s.fixed(12) + LEFT + &s.fixed(50));
    assert_structure(&library(2400, |s| s.one_of(&molecules).clone()), "12M20S+T");
    let molecules = reads(DNA, 800, |s| s.fixed(6) + s.one_of(&wells).as_str());
    let read =
        |s: &mut Dice| (s.one_of(&molecules).clone() + &s.poly_t() + &s.fixed(60))[..90].into();
    assert_eq!(roles(&library(2400, read)), "UMI barcode spacer insert");
}

#[test]
fn reads_that_differ_in_nothing_but_a_barcode_have_one() {
    let (wells, gene) = (words(24, 8), &words(1, 90)[0]);
    assert_structure(&library(3000, |s| s.skewed(&wells)), "8B");
    assert_structure(&library(3000, |s| s.skewed(&wells) + gene), "8B+T");
}

#[test]
fn a_barcode_shows_at_the_start_of_an_insert_and_an_insert_has_none_of_its_own() {
    let (samples, genes) = (words(12, 6), words(40, 400));
    let transcript = |s: &mut Dice| s.skewed(&genes)[s.rng.usize(..300)..][..70].to_owned();
    assert_structure(&library(1500, |s| s.skewed(&samples) + &transcript(s)), "6B+T");
    assert_structure(&library(3000, transcript), "+T");
    assert_structure(&library(3000, |s| transcript(s)[..36].into()), "+T");
    let amplicons = words(60, 100);
    assert_structure(&library(1500, |s| s.fixed(8) + s.one_of(&amplicons).as_str()), "8M+T");
    // They differ from each other in a few bases, after which they agree again.
    let variants = reads(DNA, 60, |s| s.misread(&amplicons[0], 0.45, 0.0));
    assert_structure(&library(1500, |s| s.one_of(&variants).clone()), "+T");
}

#[test]
fn a_few_tags_are_one_barcode() {
    let rows = [
        &["ACCAGTTCGA", "CTCTGCTAGC"][..],
        &["ACCAGTTCGA", "CTCTGCTAGC", "GACCGATTGT"],
        // The commonest is most of the reads, and five in six start alike.
        &["ACCAGTTCGA", "ACCAGTTCGA", "ACCAGTTCGA", "ACCAGTTCGA", "ATGTCCAAGC", "GATCAAGTTT"],
    ];
    for tags in rows {
        let reads = library(1500, |s| s.fixed(8) + *s.one_of(tags) + LEFT + &s.fixed(50));
        assert_structure(&reads, "8M10B20S+T");
        assert_structure(&library(1500, |s| s.one_of(tags).to_string() + &s.fixed(50)), "10B+T");
    }
}

#[test]
fn a_umi_keeps_its_length_beside_a_run_of_t() {
    let umis = words(1000, 10);
    let mut next = umis.iter();
    let reads = reads(DNA, 1000, |s| {
        let run = s.poly_t();
        next.next().unwrap().clone() + &s.misread(&run, 0.02, 0.0) + &s.fixed(50)
    });
    let mut labeler = ReadLabeler::new(mine(&reads));
    for (read, umi) in reads.iter().zip(&umis) {
        let label = labeler.label(read.as_bytes()).unwrap();
        assert_eq!(label.found.values().next(), Some(umi.as_bytes()));
    }
    assert_eq!(roles(&reads), "UMI spacer insert");
}

#[test]
fn a_gene_is_insert_however_constant() {
    for length in [50, 110] {
        let gene = &words(1, length)[0];
        let reads = library(600, |s| s.fixed(10) + &s.misread(gene, 0.01, 0.0));
        assert_structure(&reads, "10M+T");
        assert_eq!(options(&reads), "-u 10");
    }
    // A barcode of 20 bases looks like a guide, and the gene like its scaffold.
    let gene = &words(1, 90)[0];
    assert_eq!(options(&library(600, |s| s.fixed(20) + gene)), "");
    assert_eq!(options(&library(600, |s| s.any(14..=21) + gene)), "");
}

#[test]
fn a_primer_is_not_trimmed_where_the_gene_may_go_on_from_it() {
    let (regions, stem) = (words(30, 100), &words(1, 25)[0]);
    // The gene's conserved start is longer than a primer, or has a few variable bases.
    assert_eq!(options(&library(600, |s| format!("{LEFT}{stem}{}", s.one_of(&regions)))), "");
    let read = |s: &mut Dice| {
        format!("{LEFT}{}{stem}{}{RIGHT}{THIRD}{}", s.fixed(1), s.fixed(2), s.fixed(90))
    };
    assert_eq!(options(&library(600, read)), "");
    // Its variable region is still alike in most variants, or there are many such regions.
    let variants = reads(DNA, 200, |s| s.misread(&regions[0], 0.4, 0.0));
    assert_eq!(options(&library(600, |s| LEFT.to_owned() + s.one_of(&variants).as_str())), "");
    let stems = words(8, 14);
    let read = |s: &mut Dice| {
        stems.iter().map(|stem| stem.clone() + &s.fixed(6)).collect::<String>() + &s.fixed(30)
    };
    assert_eq!(options(&library(600, read)), "");
    assert_eq!(
        options(&library(600, |s| LEFT.to_owned() + s.one_of(&regions).as_str())),
        format!("-g ^{LEFT}")
    );
}

#[test]
fn guides_are_the_insert_although_they_recur() {
    let guides = words(300, 20);
    let reads = library(1500, |s| format!("{LEFT}{}{RIGHT}", s.skewed(&guides)));
    assert_structure(&reads, "20S20T20S");
    assert_eq!(options(&reads), format!("-a ^{LEFT}...{RIGHT}"));
}

#[test]
fn what_follows_an_adapter_is_no_insert() {
    let adapter = format!("{LEFT}{RIGHT}{THIRD}{}", words(1, 15)[0]);
    let small = words(100, 24);
    let read = |s: &mut Dice| {
        (s.skewed(&small)[..s.rng.usize(19..=24)].to_owned() + &adapter + &s.fixed(70))[..150]
            .into()
    };
    assert_eq!(options(&library(800, read)), format!("-a {LEFT}{RIGHT}"));
    let read = |s: &mut Dice| (s.any(20..=70) + LEFT + &s.fixed(60))[..100].into();
    assert_eq!(options(&library(800, read)), format!("-a {LEFT}"));
}

#[test]
fn a_long_insert_after_staggered_tags_is_not_taken_for_what_follows_an_adapter() {
    let read = |s: &mut Dice| (s.any(19..=26) + LEFT + &s.fixed(120))[..150].into();
    assert_eq!(options(&library(600, read)), format!("-g {LEFT}"));
    let flank = format!("{LEFT}{RIGHT}{THIRD}{}", words(1, 15)[0]);
    let reads = library(250, |s| s.any(10..=40) + &flank + &s.any(400..=900));
    assert_eq!(options(&reads), format!("-g {flank}"));
    // Where either slot may be the insert, both are kept.
    assert_eq!(options(&library(600, |s| s.fixed(40) + LEFT + &s.fixed(60))), "");
}

#[test]
fn staggers_and_degenerate_bases_are_spacers() {
    let read = |s: &mut Dice| s.any(0..=7) + LEFT + &s.fixed(2) + RIGHT + &s.fixed(60);
    assert_eq!(roles(&library(400, read)), "spacer insert");
}

#[test]
fn a_few_reads_and_proteins_give_no_roles_that_they_cannot_support() {
    let read = |s: &mut Dice| s.fixed(12) + LEFT + &s.fixed(28) + RIGHT + &s.fixed(150);
    assert_eq!(roles(&library(100, read)), "unknown spacer unknown spacer insert");
    assert_eq!(roles(&library(12, read)), "");
    assert_eq!(options(&library(100, |s| s.fixed(28) + LEFT)), "");
    assert_eq!(roles(&reads(PROTEIN, 400, |s| s.fixed(12) + "CASSLG" + &s.fixed(60))), "");
}

#[test]
fn junk_beside_a_template_has_no_role() {
    let reads =
        library(600, |s| if s.happens(0.2) { s.fixed(70) } else { LEFT.to_owned() + &s.fixed(50) });
    assert_eq!(draw_roles(&mine(&reads)[1]), None);
}

#[test]
fn mates_that_overlap_show_their_adapters_and_repeats_do_not() {
    let adapters = |pairs: &[[String; 2]]| {
        let mut overlaps = Overlaps::default();
        pairs.iter().for_each(|[first, second]| overlaps.add(first.as_bytes(), second.as_bytes()));
        overlaps.adapters().map(|own| String::from_utf8(own.unwrap_or_default()).unwrap())
    };
    let pair = |insert: &String, [first, second]: [&str; 2]| {
        [insert.clone() + first, other_strand(insert) + second]
    };
    let true_pairs: Vec<_> = words(8, 30).iter().map(|own| pair(own, [LEFT, RIGHT])).collect();
    assert_eq!(adapters(&true_pairs), [LEFT, RIGHT]);
    assert_eq!(adapters(&true_pairs[..3]), ["", ""]);
    let ends = words(200, 20);
    let repeats: Vec<_> = ends.iter().map(|end| pair(&"CA".repeat(15), [end, end])).collect();
    assert_eq!(adapters(&repeats), ["", ""]);
    // One k-mer in common is no overlap, and neither is a very short one.
    let ends = |pair: &[String; 2]| [THIRD[..16].to_owned() + &pair[0][16..], pair[1].clone()];
    assert_eq!(adapters(&true_pairs.iter().map(ends).collect::<Vec<_>>()), ["", ""]);
    let short: Vec<_> = words(8, 15).iter().map(|own| pair(own, [LEFT, RIGHT])).collect();
    assert_eq!(adapters(&short), ["", ""]);
}

#[test]
fn a_barcode_is_divided_from_what_is_near_it_and_not_from_the_end_of_an_insert() {
    let wells = words(48, 8);
    assert_structure(
        &library(1500, |s| s.fixed(2) + s.one_of(&wells).as_str() + &s.fixed(8)),
        "2S8B8M",
    );
    assert_structure(&library(1500, |s| s.fixed(22) + s.one_of(&wells).as_str()), "+T");
}

#[test]
fn barcodes_of_few_values_stay_apart_across_a_few_random_bases() {
    let wells = words(12, 8);
    let read = |s: &mut Dice| {
        let [a, b, c] = [0, 4, 8].map(|first| s.one_of(&wells[first..first + 4]).clone());
        a + &s.fixed(3) + &b + &s.fixed(2) + &c + &s.fixed(6)
    };
    assert_structure(&library(4000, read), "8B3M8B2S8B6M");
}

#[test]
fn an_index_inside_an_adapter_is_a_barcode() {
    let wells = words(48, 8);
    let read = |s: &mut Dice| {
        (s.any(20..=60) + LEFT + s.one_of(&wells).as_str() + RIGHT + &s.fixed(99))[..120].into()
    };
    assert_eq!(roles(&library(1500, read)), "insert spacer barcode spacer");
}

#[test]
fn a_flank_may_be_up_to_twice_as_long_as_a_short_insert() {
    let flank = &words(1, 50)[0];
    assert_structure(&library(600, |s| flank.clone() + &s.fixed(30)), "50S+T");
}

#[test]
fn the_variable_start_of_a_gene_is_no_barcode() {
    let (starts, gene) = (words(200, 12), &words(1, 50)[0]);
    let read = |s: &mut Dice| s.one_of(&starts).clone() + &s.misread(gene, 0.3, 0.0);
    assert_eq!(options(&library(2000, read)), "");
}

#[test]
fn a_barcode_and_a_umi_tell_duplicates_that_are_cut_at_different_places() {
    let cells = words(200, 16);
    let molecules = reads(DNA, 700, |s| s.one_of(&cells).clone() + &s.fixed(12) + LEFT);
    let reads = library(3000, |s| s.one_of(&molecules).clone() + &s.fixed(50));
    assert_eq!(roles(&reads), "barcode UMI spacer insert");
}

#[test]
fn an_adapter_that_the_search_has_found_gets_no_second_template_from_the_mates() {
    let mut sample = Sample::default();
    let reads = library(1000, |s| (s.any(20..=200) + LEFT + RIGHT + &s.fixed(75))[..75].into());
    reads.iter().for_each(|read| sample.add(read.as_bytes()));
    let count = |adapter: &str| sample.fit_beside(&[], Some(adapter.as_bytes())).templates().len();
    assert_eq!([LEFT, THIRD].map(count), [2, 3]);
}

#[test]
fn small_rnas_between_random_bases_are_the_insert() {
    let rnas = reads(DNA, 200, |s| s.any(20..=24));
    let read = |s: &mut Dice| {
        (s.fixed(4) + &s.skewed(&rnas) + &s.fixed(4) + LEFT + RIGHT + THIRD)[..68].into()
    };
    let reads = library(3000, read);
    assert_structure(&reads, "4M+T");
    assert!(options(&reads).starts_with(&format!("-u 4 -a {LEFT}")), "{}", options(&reads));
}

#[test]
fn an_oligo_at_the_start_of_a_minority_is_not_skipped_in_all_reads() {
    let read = |s: &mut Dice| match s.happens(0.3) {
        true => LEFT.to_owned() + &s.fixed(50),
        false => s.fixed(70),
    };
    assert_structure(&library(1000, read), "+T");
    // With a UMI before it, the other reads are failed ones.
    assert_structure(&library(1000, |s| s.fixed(8) + &read(s)), "8M20S+T");
}

#[test]
fn an_index_read_is_a_sample_barcode_however_few_its_values() {
    for count in [1, 4] {
        let indices = words(count, 8);
        assert_structure(&library(2000, |s| s.one_of(&indices).clone()), "8B");
    }
}
