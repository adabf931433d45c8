use regpat_core::{Lengths, Slot, Template};
use regpat_sequences::{cutadapt_options, draw};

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
    let rows: [(_, &[_], _, _); 6] = [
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
        ("ACGT", &[], "", "-g ^ACGT"),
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
