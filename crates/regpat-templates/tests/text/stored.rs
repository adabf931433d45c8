//! What earlier versions wrote opens whole. Version 0.1.0 wrote `stored/templates-1.txt`, and 0.2.0 made
//! the rest of that folder from `log.txt`.

use regpat_templates::{Miner, Reading, Stretch, Template, TemplateSet, update_templates};

const LOG: &[u8] = include_bytes!("stored/log.txt");
const FILE: &[u8] = include_bytes!("stored/templates-2.txt");
/// The number of each line, and the id that it got.
const IDS: &str = include_str!("stored/ids.txt");
/// The miner also saw this many parcels, each handed to another name.
const PARCELS: u64 = 152_750;

/// Each line of the log as `ids.txt` has it. Only a failure, which format 2 did not list, may be new.
fn ids(set: &TemplateSet) -> String {
    let (mut labeler, mut line, mut ids) = (set.labeler(&Reading::default()), 1, String::new());
    for record in labeler.reading().clone().entries(LOG) {
        let found = labeler.read(&record).unwrap();
        assert!(!found.is_new || found.outcome.failure().is_some(), "line {line}");
        for _ in 0..record.line_count() {
            ids += &format!("{line} {}\n", set.templates()[found.template.unwrap()].id);
            line += 1;
        }
    }
    ids
}

fn mined_now() -> Vec<Template> {
    let mut miner = Miner::new();
    miner.add_block(LOG);
    miner.finish().templates().to_vec()
}

#[test]
fn the_lines_of_a_file_of_format_2_keep_their_ids() {
    let set = TemplateSet::parse(FILE).unwrap();
    assert_eq!(ids(&set), IDS);
    assert_eq!(set.templates().iter().map(|t| t.count).sum::<u64>(), 18);
}

#[test]
fn they_keep_them_when_the_log_is_mined_again_and_saved_over_the_file() {
    let known = TemplateSet::parse(FILE).unwrap().templates().to_vec();
    let mut miner = Miner::new().starting_from(known);
    miner.add_block(LOG);
    let saved = update_templates(FILE, miner.finish().templates()).unwrap();
    assert_eq!(ids(&TemplateSet::parse(&saved).unwrap()), IDS);
}

#[test]
fn a_stretch_of_version_1_gives_the_templates_of_its_log() {
    let stretch = Stretch::from_bytes(include_bytes!("stored/stretch-1.bin")).unwrap();
    assert_eq!(stretch.finish().templates(), mined_now());
}

#[test]
fn a_miner_of_version_1_keeps_its_counts_its_outcomes_and_its_masked_names() {
    let mined = Miner::from_bytes(include_bytes!("stored/miner-1.bin")).unwrap().finish();
    let (parcels, rest) = mined.templates().split_first().unwrap();
    assert_eq!((parcels.id.to_string().as_str(), parcels.count), ("f74dc7370982", PARCELS));
    assert_eq!(mined.set().label(b"08:00:00 parcel handed to ada"), Some(0));
    // A shape had only an example, so the status of the second request is not known.
    let mut expected = mined_now();
    expected[0].outcomes.failures.remove("GET status: 5xx").unwrap();
    assert_eq!(rest, expected);
}

#[test]
fn a_stretch_of_version_1_keeps_its_field_and_its_known_templates() {
    let stretch = Stretch::from_bytes(include_bytes!("stored/stretch-1-known.bin")).unwrap();
    assert_eq!(stretch.reading().field.as_deref(), Some("msg"));
    // These are the results that 0.2.0 gave for it.
    let mined = stretch.finish();
    let (messages, known) = mined.templates().split_at(3);
    let messages: Vec<_> = messages.iter().map(|t| format!("{} {}", t.id, t.count)).collect();
    assert_eq!(messages, ["e2d1c782db60 1", "cc248994030f 1", "29a2320db1cf 1"]);
    assert_eq!((known.len(), mined.without_field()), (15, 17));
    assert!(known.iter().all(|template| IDS.contains(&template.id.to_string())));
}

#[test]
fn each_template_of_formats_1_and_2_has_the_id_and_the_count_above_it() {
    for file in [include_str!("stored/templates-1.txt"), str::from_utf8(FILE).unwrap()] {
        let set = TemplateSet::parse(file.as_bytes()).unwrap();
        let entries: Vec<_> = file.split("\n\n").skip(1).collect();
        assert_eq!(set.templates().len(), entries.len());
        for (Template { id, count, .. }, entry) in set.templates().iter().zip(entries) {
            assert!(entry.starts_with(&format!("# {id}: {count} line")), "{entry}");
        }
    }
}
