use regpat_core::{Template, UsualLengths};
use regpat_sequences::{Trimming, cutadapt_options, draw, draw_roles, read_structure};

use crate::{LEFT, RIGHT, THIRD};

/// A template of 100 reads of 100 bases, whose slots have these lengths.
fn template(pattern: &str, lengths: &[(usize, usize)], settings: &str) -> Template {
    let pattern = pattern.replace('<', LEFT).replace('>', RIGHT).replace('=', THIRD);
    let mut template = Template::of_reads(pattern.parse().unwrap(), settings.parse().unwrap());
    for (slot, &(low, high)) in template.slots.iter_mut().zip(lengths) {
        slot.lengths = Some(UsualLengths { low, median: low.midpoint(high), high });
    }
    with_count(template, 100)
}

fn with_count(mut template: Template, count: u64) -> Template {
    template.count = count;
    template.reads.as_mut().unwrap().bases = 100 * count;
    template
}

/// The options, with `<`, `>` and `=` for the three primers.
fn options(templates: &[Template]) -> String {
    let options = cutadapt_options(templates).unwrap_or_default();
    options.replace(LEFT, "<").replace(RIGHT, ">").replace(THIRD, "=")
}

#[test]
fn a_drawing_shortens_only_long_blocks() {
    let template = template("*GTGGCCGATGTTTCGACT*ATCC", &[(18, 18), (8, 11)], "");
    assert_eq!(draw(&template, 18), "{18} GTGGCCGATGTTTCGACT {8-11} ATCC");
    assert_eq!(draw(&template, 11), "{18} GTGGCC…GACT {8-11} ATCC");
}

#[test]
fn a_drawing_of_very_many_blocks_shows_its_ends() {
    let gene = template(&format!("GG{}*TT", "*AC".repeat(28)), &[(3, 3); 29], "");
    assert_eq!(draw(&gene, 21), "GG {3} AC {3} AC … 24 more blocks … AC {3} AC {3} TT");
    assert_eq!(draw(&gene, usize::MAX).split(' ').count(), 59);
}

#[test]
fn cutadapt_is_told_what_lies_on_either_side_of_the_insert() {
    let rows: [(_, &[_], _, _); 15] = [
        ("*<*", &[(0, 80), (0, 120)], "roles=insert,spacer cut-short", "-a <"),
        ("*<*", &[(5, 40), (300, 900)], "roles=unknown,insert", "-g <"),
        ("<*>", &[(30, 30)], "roles=insert", "-a ^<...>"),
        ("ACGUACGUAA*", &[(30, 30)], "roles=insert", "-g ^ACGUACGUAA --match-read-wildcards"),
        // Only the start of a long adapter is given.
        ("*<>=*", &[(15, 40), (0, 9)], "roles=insert,spacer", "-a <>"),
        // Blocks that are too short to find are joined to the next, or left out.
        (
            "*<*ACGT*TTGG*>",
            &[(0, 7), (4, 4), (20, 20), (4, 4)],
            "roles=spacer,umi,insert,barcode",
            "-a <N{4}ACGT...TTGGN{4}>",
        ),
        ("*ACGT*TTGG*>", &[(0, 7), (20, 20), (4, 5)], "roles=spacer,insert,umi", ""),
        ("*GGTT*", &[(3, 3), (20, 70)], "roles=umi,insert", "-u 7"),
        ("*", &[(6, 6), (70, 70)], "roles=barcode:6+insert", "-u 6"),
        ("CGG*", &[(20, 70)], "roles=insert", ""),
        ("TGCAG*", &[(20, 70)], "roles=insert", "-g ^TGCAG"),
        // A gene stays, and so do reads whose insert is not known.
        ("*<>=", &[(10, 10)], "roles=umi gene=1", "-u 10"),
        ("<*=*>", &[(30, 36), (55, 62)], "roles=insert,insert gene=2", "-a ^<...>"),
        ("*<*", &[(10, 10), (8, 8)], "roles=umi,barcode", ""),
        (
            "*<*>*",
            &[(5, 30), (200, 900), (5, 30)],
            "roles=unknown,insert errors=0.07 both-strands",
            "-a <...> -e 0.25 --revcomp",
        ),
    ];
    for (pattern, lengths, settings, expected) in rows {
        assert_eq!(options(&[template(pattern, lengths, settings)]), expected, "{pattern}");
    }
}

#[test]
fn a_plain_pattern_is_given_to_cutadapt_as_it_stands() {
    let rows =
        [("*ACGT*", "-a ACGT"), ("ac*", "-g ^AC"), ("AC*T*GG", "-a ^AC...GG$"), ("*GG", "-a GG$")];
    for (pattern, expected) in rows.into_iter().chain([("*", ""), ("CASS*F", "")]) {
        assert_eq!(options(&[Template::new(pattern.parse().unwrap(), [])]), expected);
    }
}

#[test]
fn a_small_template_neither_loosens_nor_endangers_the_rest() {
    let adapter = |pattern, settings: &str| {
        template(pattern, &[(20, 70), (0, 30)], &format!("roles=insert,spacer {settings}"))
    };
    let small = |settings| with_count(adapter("*>*", settings), 5);
    assert_eq!(options(&[adapter("*<*", ""), small("errors=0.02 both-strands")]), "-a < -a >");
    assert_eq!(options(&[adapter("*<*", ""), small("errors=0.1")]), "-a <");
    assert_eq!(
        options(&[adapter("*<*", ""), with_count(adapter("*>*", "errors=0.1"), 50)]),
        "-a < -a >"
    );
    let gene = template("*<>=", &[(10, 10)], "roles=umi gene=1");
    assert_eq!(options(&[gene, small("")]), "-u 10");
}

#[test]
fn bases_are_cut_from_all_reads_only_if_most_have_tags_there() {
    let tagged = template("*CAGTA*", &[(8, 8), (87, 87)], "roles=umi,insert");
    let junk = |count| with_count(template("*", &[(100, 100)], ""), count);
    assert_eq!(options(&[tagged.clone(), junk(20)]), "-u 13");
    assert_eq!(options(&[tagged, junk(60)]), "-g ^N{8}CAGTA");
}

#[test]
fn the_second_mate_has_its_own_options_and_all_bases_count() {
    let mut mates = [
        template("*<*", &[(20, 60), (0, 40)], "roles=insert,spacer"),
        template("*CAGTA*", &[(5, 5), (90, 90)], "roles=umi,insert"),
    ];
    (1..).zip(&mut mates).for_each(|(mate, t)| t.reads.as_mut().unwrap().mate = Some(mate));
    assert_eq!(options(&mates), "-a < -U 10");
    assert!((Trimming::of(&mates).unwrap().kept - 0.65).abs() < 1e-9);
}

#[test]
fn a_read_structure_is_given_or_its_lack_explained() {
    let rows: [(_, &[_], _, _); 8] = [
        ("*<*", &[(6, 6), (8, 8), (50, 50)], "roles=barcode:6+umi,insert", "6B8M20S+T"),
        ("<*>", &[(20, 20)], "roles=insert", "20S20T20S"),
        ("*<*>", &[(20, 90), (8, 8)], "roles=insert,barcode cut-short", "+T"),
        ("*<", &[(10, 10)], "roles=umi cut-short", "10M+S"),
        ("*<*", &[(8, 11), (9, 9)], "roles=barcode,umi", "the barcode has 8-11 bases"),
        ("*<*", &[(18, 26), (12, 12)], "roles=insert,umi", "the insert has 18-26 bases"),
        ("*<", &[(10, 10)], "", "the role of a slot of 10 bases"),
        ("<*", &[(9, 9)], "roles=umi both-strands", "the reads are of both strands"),
    ];
    for (pattern, lengths, settings, expected) in rows {
        match read_structure(&[template(pattern, lengths, settings)]) {
            Ok((structure, _)) => assert_eq!(structure, expected),
            Err(error) => assert!(error.to_string().starts_with(expected), "{error}"),
        }
    }
}

#[test]
fn only_a_common_template_of_another_structure_leaves_reads_without_one() {
    let tagged = |length| template("*<*", &[(length, length), (50, 50)], "roles=umi,insert");
    let junk = template("*", &[(78, 78)], "roles=insert");
    let few =
        read_structure(&[junk, tagged(8), with_count(tagged(9), 20), with_count(tagged(8), 30)]);
    assert_eq!(few, Ok(("8M20S+T".into(), 0.52)));
    let mixed = read_structure(&[tagged(8), with_count(tagged(9), 30)]).unwrap_err();
    assert!(mixed.to_string().contains(&format!("{{8}} {LEFT} {{50}}, and {{9}} {LEFT} {{50}}")));
}

#[test]
fn roles_are_drawn_with_their_lengths() {
    let mut cells = template(
        "*<*=*",
        &[(16, 16), (12, 12), (1, 1), (40, 60)],
        "roles=barcode:16+umi,spacer,insert",
    );
    cells.reads.as_mut().unwrap().parts[0].barcodes = Some(4372);
    let expected = "barcode 16 (about 4400 values), UMI 12, spacer 41, insert 40-60";
    assert_eq!(draw_roles(&cells).as_deref(), Some(expected));
    assert_eq!(draw_roles(&template("*<", &[(9, 9)], "")), None);
}

#[test]
fn a_barcode_after_an_insert_of_many_lengths_has_no_place_in_a_read_structure() {
    let mut tagged = template("*<*", &[(18, 26), (8, 8)], "roles=insert,barcode");
    tagged.reads.as_mut().unwrap().parts[1].barcodes = Some(48);
    assert!(read_structure(&[tagged]).unwrap_err().to_string().starts_with("the insert has 18-26"));
}
