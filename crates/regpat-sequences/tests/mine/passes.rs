use regpat_core::Template;
use regpat_sequences::{Census, ReadLabeler, Sample, mine};

use crate::{DNA, LEFT, RIGHT, THIRD, drawings, other_strand, reads};

/// More reads than the sample holds: two layouts, one on both strands, and junk.
fn mixture() -> Vec<String> {
    reads(DNA, 5000, |s| {
        let amplicon = s.fixed(6) + LEFT + &s.any(20..=30) + RIGHT;
        let kinds = [
            s.either_strand(amplicon),
            (s.any(10..=50) + THIRD + &s.fixed(60))[..60].into(),
            s.fixed(60),
        ];
        let read = s.one_of(&kinds);
        s.misread(read, 0.02, 0.01)
    })
}

fn sample<'a>(reads: impl IntoIterator<Item = &'a String>) -> Sample {
    let mut sample = Sample::default();
    reads.into_iter().for_each(|read| sample.add(read.as_bytes()));
    sample
}

fn census(labeler: ReadLabeler, reads: &[String]) -> Census {
    let mut census = Census::new(labeler);
    census.add_lines(reads.join("\n").as_bytes());
    census
}

#[test]
fn the_sample_depends_on_neither_order_nor_parts_nor_repeats() {
    // Short reads fill it by their number, and long ones by their bytes.
    for reads in [mixture(), reads(DNA, 1500, |s| s.any(10..=2500))] {
        let whole = sample(&reads);
        let mut merged = sample(reads[700..].iter().rev());
        merged.merge(&sample(reads[..900].iter().chain(&reads[..50])));
        assert!(whole.reads().len() < reads.len() && whole.reads().eq(merged.reads()));
        assert!(whole.reads().map(<[u8]>::len).sum::<usize>() <= 1_000_000);
    }
}

#[test]
fn censuses_of_parts_merge_into_that_of_the_whole() {
    let reads = mixture();
    let labeler = sample(&reads).fit();
    let mut merged = census(labeler.clone(), &reads[1234..]);
    merged.merge(census(labeler, &reads[..1234]));
    assert_eq!(merged.templates(), mine(&reads));
    assert_eq!(merged.templates().len(), 3, "{:?}", drawings(&reads));
}

#[test]
fn templates_that_went_through_text_count_as_the_mining_did() {
    let reads = mixture();
    let mined = mine(&reads);
    let through_text = |template: &Template| {
        let mut copy = Template::new(template.pattern.to_string().parse().unwrap(), []);
        copy.reads = Some(template.reads.as_ref().unwrap().to_string().parse().unwrap());
        copy
    };
    let labeler = ReadLabeler::new(mined.iter().rev().map(through_text).collect());
    assert_eq!(census(labeler, &reads).templates(), mined);
}

#[test]
fn known_templates_stay_and_the_other_reads_give_more() {
    let reads = mixture();
    let known =
        &mine(&reads.iter().filter(|read| read.contains(&THIRD[..10])).collect::<Vec<_>>())[..1];
    let labeler = sample(&reads).fit_beside(known, None);
    assert_eq!((&labeler.templates()[0], labeler.templates().len()), (&known[0], 3));
    assert_eq!(labeler.templates()[1].pattern.terminal_count(), 40);
}

#[test]
fn values_come_from_the_strand_that_fits_and_are_empty_past_the_end() {
    let mut template = Template::new(format!("*{LEFT}*{RIGHT}*").parse().unwrap(), []);
    template.reads = Some("gaps=4,6,0-9 both-strands cut-short".parse().unwrap());
    let mut labeler = ReadLabeler::new(vec![template]);
    let mut values = |read: &str| {
        let found = labeler.label(read.as_bytes())?.found;
        let values: Vec<_> = found.values().map(|value| str::from_utf8(value).unwrap()).collect();
        Some((values.join(","), found.errors, found.reversed))
    };
    let slipped = format!("AACC{}{}GGGTTT{RIGHT}CA", &LEFT[..9], &LEFT[10..]);
    assert_eq!(values(&slipped), Some(("AACC,GGGTTT,CA".into(), 1, false)));
    assert_eq!(values(&other_strand(&slipped)), Some(("AACC,GGGTTT,CA".into(), 1, true)));
    assert_eq!(values(&slipped[..26].to_lowercase()), Some(("aacc,ggg,".into(), 1, false)));
    assert_eq!(values(&THIRD.repeat(2)), None);
}

#[test]
fn a_read_may_lack_a_small_block_but_not_the_main_one() {
    let mut template = Template::new(format!("*{LEFT}*TTTTTTTTTT").parse().unwrap(), []);
    template.reads = Some("gaps=4,6".parse().unwrap());
    let mut labeler = ReadLabeler::new(vec![template]);
    let without_tail = format!("AACC{LEFT}GGGAAAGCGCAGCAGC");
    assert_eq!(labeler.label(without_tail.as_bytes()).map(|label| label.found.errors), Some(10));
    assert!(labeler.label(&[b'T'; 40]).is_none());
}

#[test]
fn no_settings_and_no_read_make_labelling_fail() {
    let reads = reads("ACGTN", 60, |s| {
        let longest = *s.one_of(&[3, 80, 2500]);
        s.any(0..=longest) + *s.one_of(&[LEFT, ""])
    });
    let patterns = [
        "A",
        "*A",
        "A*C*",
        &format!("*{}*G", LEFT.repeat(8)),
        &format!("{LEFT}*{}", RIGHT.repeat(120)),
    ];
    let settings =
        ["", "gaps=99999999999,0 errors=0.5", "gaps=0,0,0,0 errors=0 symbols=255", "gaps=1990-,3"];
    for (pattern, settings) in patterns.iter().flat_map(|pattern| settings.map(|s| (pattern, s))) {
        for flags in ["", "both-strands cut-short"] {
            let mut template = Template::new(pattern.parse().unwrap(), []);
            template.reads = Some(format!("{settings} {flags} evidence=-9999").parse().unwrap());
            let mut labeler = ReadLabeler::new(vec![template]);
            for read in &reads {
                let Some(label) = labeler.label(read.as_bytes()) else { continue };
                assert_eq!(label.found.values().count(), label.template.slots.len());
            }
        }
    }
}

#[test]
fn spaces_around_reads_change_nothing() {
    let reads = &mixture()[..400];
    let padded: Vec<_> = reads.iter().map(|read| format!(" {read} \t")).collect();
    assert_eq!(mine(&padded), mine(reads));
}

#[test]
fn a_read_that_is_a_large_share_of_all_is_its_own_template_in_any_order() {
    let dimer = format!("{LEFT}{RIGHT}");
    let mut reads = reads(DNA, 8000, |s| if s.happens(0.25) { dimer.clone() } else { s.fixed(40) });
    let copies = reads.iter().filter(|read| **read == dimer).count() as u64;
    let mined = mine(&reads);
    assert_eq!((mined[1].pattern.to_string(), mined[1].count), (dimer, copies));
    reads.sort();
    let mut merged = sample(&reads[5000..]);
    merged.merge(&sample(&reads[..5000]));
    assert_eq!(census(merged.fit(), &reads).templates(), mined);
}
