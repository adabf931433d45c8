use regpat_core::{Lengths, Slot, Template};
use regpat_sequences::{cutadapt_options, draw};

use crate::{LEFT, RIGHT, THIRD};

fn template(pattern: &str, lengths: &[(usize, usize)], settings: &str) -> Template {
    let slot = |&(low, high): &(usize, usize)| {
        Slot::symbols(Lengths { low, median: low.midpoint(high), high })
    };
    let mut template = Template::new(pattern.parse().unwrap(), lengths.iter().map(slot));
    template.reads = Some(settings.parse().unwrap());
    template
}

#[test]
fn a_drawing_shortens_only_long_blocks() {
    let template = template("*GTGGCCGATGTTTCGACT*ATCC", &[(18, 18), (8, 11)], "");
    assert_eq!(draw(&template, 18), "{18} GTGGCCGATGTTTCGACT {8-11} ATCC");
    assert_eq!(draw(&template, 11), "{18} GTGGCC…GACT {8-11} ATCC");
}

#[test]
fn cutadapt_is_told_what_lies_on_either_side_of_the_insert() {
    let rows: [(_, &[_], _, _); 8] = [
        // Most reads are adapter dimers.
        ("*AGATCGG*", &[(0, 80), (0, 120)], "cut-short", "-a AGATCGG"),
        ("*ACGT*", &[(5, 40), (300, 900)], "", "-g ACGT"),
        ("ACGU*UUGG", &[(30, 30)], "", "-a ^ACGU...UUGG$ --match-read-wildcards"),
        ("*AGATCGG*", &[(15, 40), (30, 90)], "cut-short", "-a AGATCGG"),
        ("*GGTT*", &[(3, 3), (20, 70)], "", "-g ^N{3}GGTT"),
        ("ACGT*TTGG", &[(30, 30)], "", "-a ^ACGT...TTGG$"),
        ("*ACGT*TTGG*CCAA*", &[(0, 7), (20, 20), (4, 4), (0, 2)], "", "-a ACGT...TTGGN{4}CCAA"),
        (
            "*ACGT*TTGG*",
            &[(5, 30), (200, 900), (5, 30)],
            "errors=0.07 both-strands",
            "-a ACGT...TTGG -e 0.25 --revcomp",
        ),
    ];
    for (pattern, lengths, settings, options) in rows {
        assert_eq!(
            cutadapt_options(&[template(pattern, lengths, settings)]).as_deref(),
            Some(options)
        );
    }
    assert_eq!(cutadapt_options(&[template("*", &[(9, 9)], "")]), None);
    assert_eq!(cutadapt_options(&[template("CASS*F", &[(6, 12)], "")]), None);
}

#[test]
fn a_gene_is_trimmed_to_all_that_lies_between_its_primers() {
    let regions = template(&format!("{LEFT}*{THIRD}*{RIGHT}"), &[(30, 36), (55, 62)], "");
    let variants = template(&format!("{LEFT}{}*{RIGHT}", "*GATTACA".repeat(9)), &[(9, 9); 10], "");
    for gene in [regions, variants] {
        assert_eq!(cutadapt_options(&[gene]), Some(format!("-a ^{LEFT}...{RIGHT}$")));
    }
}

#[test]
fn a_drawing_of_very_many_blocks_shows_its_ends() {
    let gene = template(&format!("GG{}*TT", "*AC".repeat(28)), &[(3, 3); 29], "");
    assert_eq!(draw(&gene, 21), "GG {3} AC {3} AC … 24 more blocks … AC {3} AC {3} TT");
    assert_eq!(draw(&gene, usize::MAX).split(' ').count(), 59);
}

#[test]
fn reads_that_are_all_but_constant_are_not_trimmed_away() {
    let variants = template(&format!("{LEFT}{THIRD}*{RIGHT}{LEFT}"), &[(2, 2)], "");
    let (copies, adapter) = (template(LEFT, &[], ""), template("*ACGT", &[(20, 60)], ""));
    assert_eq!(cutadapt_options(std::slice::from_ref(&variants)), None);
    assert_eq!(cutadapt_options(&[variants, copies, adapter]).as_deref(), Some("-a ACGT$"));
}
