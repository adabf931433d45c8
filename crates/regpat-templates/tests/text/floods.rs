//! Countless names and free text, which must not merge events.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Dxsm;
use regpat_templates::{Miner, mine};

fn word(rng: &mut Pcg64Dxsm) -> String {
    (0..7).map(|_| rng.random_range('g'..='z')).collect()
}

/// `count` lines of 40 events. In `form`, E stands for the event, N for a name and T for free text.
fn flood(form: &str, count: usize) -> Vec<String> {
    let rng = &mut Pcg64Dxsm::seed_from_u64(1);
    let events: Vec<_> = (0..40).map(|_| format!("{} {}", word(rng), word(rng))).collect();
    let line = |number: usize| {
        let part = |c| match c {
            'E' => events[number % events.len()].clone(),
            'N' => word(rng),
            'T' => (0..rng.random_range(3..9))
                .map(|_| word(rng) + [" ", ", "].choose(rng).unwrap())
                .collect(),
            c => c.to_string(),
        };
        "07:00:01 ".to_owned() + &form.chars().map(part).collect::<String>()
    };
    (0..count).map(line).collect()
}

#[test]
fn events_survive_and_every_line_is_labelled_as_it_was_counted() {
    for (form, count) in [
        ("E by N", 12_000),
        ("N E", 12_000),
        ("N E to N", 12_000),
        ("E: T", 24_000),
        ("E by N", 90_000),
    ] {
        let mut lines = flood(form, count);
        lines.push("07:00:01 oven failed".into());
        let mined = mine(&lines);
        let counts: Vec<_> =
            mined.templates().iter().map(|template| template.count as usize).collect();
        assert_eq!(
            (counts, mined.given_up()),
            ([vec![count / 40; 40], vec![1]].concat(), 0),
            "{form}"
        );
        let mut labeler = mined.labeler();
        let label = |line: &String| labeler.label(line.as_bytes()).unwrap();
        assert!(
            lines[..4000]
                .iter()
                .map(label)
                .collect::<Vec<_>>()
                .chunks(40)
                .is_sorted_by(|a, b| a == b)
        );

        lines.sort();
        let mut all = Miner::new();
        for part in lines.chunks(count / 2) {
            let mut miner = Miner::new();
            part.iter().for_each(|line| miner.add(line.as_bytes()));
            all.merge(miner);
        }
        assert_eq!(all.finish().templates(), mined.templates());
    }
}

#[test]
fn a_failure_among_countless_names_stays_apart_unless_it_is_introduced_as_a_name() {
    for (form, templates) in [("the last test N", 2), ("mail for user N", 1)] {
        let mut lines = flood(form, 1000);
        lines.push("07:00:01 ".to_owned() + &form.replace('N', "failed"));
        assert_eq!(mine(lines).templates().len(), templates, "{form}");
    }
}

#[test]
fn prose_is_one_value_although_its_common_words_recur() {
    let rng = &mut Pcg64Dxsm::seed_from_u64(1);
    let words: Vec<_> = (0..3000).map(|_| word(rng)).collect();
    // Zipf's law: a word's frequency falls with its rank.
    let mut common = || &words[3000f64.powf(rng.random()) as usize - 1][..];
    for form in ["{}", "\"{}\" in 4 ms"] {
        let line = |number: usize| {
            let text: Vec<_> = (0..5 + number % 7).map(|_| common()).collect();
            format!(
                "07:00:01 web {} {}",
                ["asked", "said"][number % 2],
                form.replace("{}", &text.join(" "))
            )
        };
        let mined = mine((0..4000).map(line));
        let mut found: Vec<_> = mined.templates().iter().map(|t| t.pattern.to_string()).collect();
        found.sort();
        let form = form.replace("{}", "*").replace('4', "*");
        assert_eq!(found, [format!("* web asked {form}"), format!("* web said {form}")]);
    }
}

#[test]
fn lines_whose_names_were_masked_are_labelled_as_they_were_counted() {
    let rng = &mut Pcg64Dxsm::seed_from_u64(1);
    let pieces = [
        "N",
        "N",
        "N N",
        "T",
        "7",
        "v1.2",
        "(/srv)",
        "\"N\"",
        "\"T\"",
        "k=N",
        "for user N",
        "-",
        "built",
        "ms",
    ];
    for round in 0..120 {
        let mut form = |most| {
            let parts: Vec<_> =
                (0..rng.random_range(1..most)).map(|_| *pieces.choose(rng).unwrap()).collect();
            parts.join([" ", " ", ": ", "."].choose(rng).unwrap())
        };
        let (head, first) = (format!("lap {}", form(3)), form(4));
        // Names that are known by their looks give slots for values, beside those for words.
        let coded = first.replace('N', "x_7");
        let forms = [(first, 600), (form(4), 300), (format!("{coded} (/srv)"), 5), (coded, 5)];
        let head = [&head, "[debug] lap", "[debug]"][round % 3];
        let mut lines = Vec::new();
        for (tail, count) in &forms {
            lines.extend(flood(&format!("{head} {tail}"), *count));
            lines.push(format!("07:00:01 {head} {tail}").replace(['N', 'T'], "failed"));
        }
        let mined = mine(&lines);
        let (mut labeler, mut counts) = (mined.labeler(), vec![0; mined.templates().len()]);
        for line in &lines {
            counts[labeler
                .label(line.as_bytes())
                .unwrap_or_else(|| panic!("{line} of {head} {forms:?}"))] += 1;
        }
        assert!(mined.templates().iter().map(|t| t.count).eq(counts), "{head} {forms:?}");
    }
}

#[test]
fn lines_beyond_the_budget_are_given_up_and_counted_and_the_rest_are_mined() {
    let rng = &mut Pcg64Dxsm::seed_from_u64(1);
    let mut lines = vec!["lap 1".to_owned(), "lap 2".to_owned()];
    lines.extend((0..1200).map(|_| (0..20).map(|_| word(rng).repeat(110) + " ").collect()));
    let mined = mine(&lines);
    assert!(mined.given_up() > 0 && mine(&lines[..100]).given_up() == 0);
    let mut labeler = mined.labeler();
    let labels: Vec<_> = lines.iter().map(|line| labeler.label(line.as_bytes()).unwrap()).collect();
    let laps = &mined.templates()[labels[0]];
    assert_eq!((laps.pattern.to_string().as_str(), laps.count), ("lap *", 2));
    assert_eq!(mined.templates().iter().map(|template| template.count).sum::<u64>(), 1202);
}
