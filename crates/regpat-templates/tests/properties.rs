//! What holds for any input.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use regpat_core::{Pattern, Tolerance, is_blank};
use regpat_templates::*;

/// Pieces that meet every rule of the prior, and that collide often.
const PIECES: &[&[u8]] = &[
    b" ",
    b" ",
    b" ",
    b"  ",
    b"\t",
    b"ada",
    b"bo",
    b"user",
    b"for",
    b"sent",
    b"eth0",
    b"eth1",
    b"7",
    b"42",
    b"2031",
    b"0x",
    b"-bcd",
    b"07:00",
    b"ab",
    b"KB",
    b"May",
    b"PM",
    b"Okt 9 ",
    b"<11>",
    b"err=",
    b" 1,000",
    b"/Old Mail/",
    b"INFO",
    b"null",
    b"txt",
    b"HTTP/1",
    b".",
    b",",
    b":",
    b"-",
    b"+",
    b"_",
    b"/",
    b"\\",
    b"=",
    b"\"",
    b"[",
    b"]",
    b"<",
    b"(",
    b"*",
    b"#",
    b"@",
    b"{\"msg\":\"",
    b"\",\"level\":",
    b"}",
    b" - ",
    b"ERROR",
    b"failed",
    b" 3 errors",
    b"2031-05-09 07:00:01",
    b"\x1B[31m",
    b"\x0E",
    b"\0",
    b"\xFF",
    b"\xC0",
    b"\xE5",
    b"\xC3\xA9",
    b"\xE9\x97\xA8",
];

fn line() -> impl Strategy<Value = Vec<u8>> {
    vec(select(PIECES), 0..12).prop_map(|pieces| pieces.concat())
}

/// Lines that share their ends, so that many merge.
fn log() -> impl Strategy<Value = Vec<Vec<u8>>> {
    let middle = vec(select(PIECES), 0..4).prop_map(|pieces| pieces.concat());
    let family = (line(), vec(middle, 1..12), line(), select(&[1, 1, 12][..]));
    let family = family.prop_map(|(head, middles, tail, length)| {
        let line = |middle: Vec<u8>| [head.repeat(length), middle, tail.clone()].concat();
        middles.into_iter().map(line).collect::<Vec<_>>()
    });
    vec(family, 1..4).prop_map(|families| families.concat())
}

fn pattern() -> impl Strategy<Value = Pattern> {
    vec("[ab# ]{0,3}|(abba ){3}[ab]", 1..4).prop_map(Pattern::from_constants)
}

fn patterns_of(file: &[u8]) -> Result<Vec<Pattern>, TemplateFileError> {
    Ok(TemplateSet::parse(file)?.templates().iter().map(|one| one.pattern.clone()).collect())
}

fn is_empty(line: &[u8]) -> bool {
    text_of(line).is_none()
}

fn text_of(line: &[u8]) -> Option<Vec<u8>> {
    Reading::default().text(&Entry::of_line(line)).map(Into::into)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_line_matches_the_template_that_counted_it(lines in log()) {
        let mined = mine(&lines);
        let shown: Vec<_> = lines.iter().map(|line| line.escape_ascii().to_string()).collect();
        let mut counts = vec![0; mined.templates().len()];
        for line in lines.iter().filter(|line| !is_empty(line)) {
            let label = mined.labeler().label(line).unwrap();
            prop_assert!(mined.templates()[label].pattern.is_match(&text_of(line).unwrap()), "{:?}", shown);
            counts[label] += 1;
        }
        for (template, count) in mined.templates().iter().zip(counts) {
            prop_assert_eq!(template.count, count, "{:?} of {:?}", template, shown);
            prop_assert!(template.pattern.is_match(&template.example));
        }
    }

    #[test]
    fn no_mined_line_is_new_to_the_saved_file_which_gives_the_same_counts(lines in log()) {
        let mined = mine(&lines);
        let set = TemplateSet::parse(&update_templates(b"", mined.templates()).unwrap()).unwrap();
        for line in &lines {
            prop_assert_eq!(set.label(line).filter(|_| !is_empty(line)), mined.labeler().label(line));
        }
    }

    #[test]
    fn what_a_labeler_remembers_is_what_a_new_one_finds(lines in log(), digits in vec(b'0'..=b'9', 7)) {
        let mined = mine(&lines);
        let set = TemplateSet::of_templates(mined.templates().to_vec());
        let (mut labeler, mut digits) = (mined.labeler(), digits.iter().cycle());
        for line in lines.iter().flat_map(|line| [line; 4]) {
            let redraw = |&byte: &u8| if byte.is_ascii_digit() { *digits.next().unwrap() } else { byte };
            let line: Vec<_> = line.iter().map(redraw).collect();
            let (entry, mut new) = (Entry::of_line(&line), set.labeler(&Reading::default()));
            prop_assert_eq!(labeler.read(&entry), new.read(&entry));
        }
    }

    #[test]
    fn a_line_is_known_to_a_set_if_it_is_known_to_one_of_its_templates(old in log(), new in log()) {
        let mined = mine(&old);
        let alone = |template: &Template| TemplateSet::of_templates(vec![template.clone()]);
        let sets: Vec<_> = mined.templates().iter().map(alone).collect();
        let padded = old.iter().map(|line| [line, &b" "[..]].concat());
        for line in padded.chain(old.iter().chain(&new).cloned()) {
            let is_known = sets.iter().any(|set| set.label(&line).is_some());
            prop_assert_eq!(mined.set().label(&line).is_some(), is_known);
        }
    }

    #[test]
    fn mining_from_known_templates_loses_no_id_and_no_line(old in log(), new in log()) {
        let known = mine(&old);
        let mut miner = Miner::new().starting_from(known.templates().to_vec());
        new.iter().for_each(|line| miner.add(line));
        let mined = miner.finish();
        for template in known.templates() {
            prop_assert!(mined.templates().iter().any(|new| new.has_id(template.id)));
        }
        for line in old.iter().chain(&new).filter(|line| !is_empty(line)) {
            prop_assert!(mined.set().label(line).is_some(), "{}", line.escape_ascii());
        }
    }

    #[test]
    fn miners_that_were_stored_merge_into_one_and_damage_is_no_panic(
        lines in log(), cut: prop::sample::Index, byte: u8
    ) {
        let mut all = Miner::new();
        let (first, second) = lines.split_at(cut.index(lines.len()));
        for part in [first, second] {
            let mut miner = Miner::new();
            part.iter().for_each(|line| miner.add(line));
            all.merge(Miner::from_bytes(&miner.to_bytes()).unwrap());
        }
        let (merged, whole) = (all.clone().finish(), mine(&lines));
        prop_assert_eq!(merged.templates(), whole.templates());

        let mut bytes = all.to_bytes();
        let at = cut.index(bytes.len());
        prop_assert!(Miner::from_bytes(&bytes[..at]).is_err());
        bytes[at] = byte;
        drop(Miner::from_bytes(&bytes).map(Miner::finish));
    }

    #[test]
    fn order_threads_line_ends_and_repeats_change_only_the_counts(
        (lines, shuffled) in log().prop_flat_map(|lines| {
            let twice = [&lines[..], &lines].concat();
            (Just(lines), Just(twice).prop_shuffle())
        })
    ) {
        let mut miner = Miner::new().reading(Reading { single_lines: true, ..Default::default() });
        for lines in shuffled.chunks(3) {
            let mut part = miner.fresh();
            part.add_block(&lines.join(&b"\r\n"[..]));
            miner.merge(part);
        }
        let mut expected = mine(&lines).templates().to_vec();
        for Template { count, outcomes, .. } in &mut expected {
            let counts = outcomes.failures.values_mut().chain(outcomes.states.values_mut());
            counts.chain([count]).for_each(|count| *count *= 2);
        }
        // In a list, each cell is evidence of how general a format must be.
        if expected.iter().any(Template::is_format) {
            expected = mine([&lines[..], &lines].concat()).templates().to_vec();
        }
        prop_assert_eq!(miner.finish().templates().to_vec(), expected);

        let pattern = |lines| learn(lines, &GeneralizationOptions::default()).map(|learned| learned.pattern);
        prop_assert_eq!(pattern(&lines), pattern(&shuffled));
    }

    #[test]
    fn a_learned_template_matches_all_lines_but_those_it_may_miss(
        lines in log(), literal: bool, tolerate in select(&[0.0, 0.3, 0.9][..])
    ) {
        let tolerate = Tolerance::new(tolerate).unwrap();
        let options = GeneralizationOptions { literal, tolerate, ..Default::default() };
        let Some(learned) = learn(&lines, &options) else {
            prop_assert!(lines.iter().all(|line| is_blank(line)));
            return Ok(());
        };
        let examples = lines.iter().filter(|line| !is_blank(line)).count();
        prop_assert!(learned.pattern.misses(&lines).len() <= tolerate.of(examples));
    }

    #[test]
    fn a_set_labels_as_trying_every_template_does(
        patterns in vec(pattern(), 0..24), lines in vec("([ab# ]|(abba ){3}){0,6}", 20)
    ) {
        let set = TemplateSet::new(patterns.clone());
        for line in lines.iter().map(String::as_bytes) {
            let matching = (0..patterns.len()).rev().filter(|&at| patterns[at].is_match(line));
            prop_assert_eq!(set.label(line), matching.max_by_key(|&at| patterns[at].terminal_count()));
        }
    }

    #[test]
    fn a_saved_file_parses_back_also_after_an_editor_trimmed_it(lines in vec(line(), 0..8)) {
        let mined = mine(&lines);
        let file = update_templates(b"", mined.templates()).unwrap();
        let trimmed: Vec<_> = file.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).collect();
        let edited = ["\u{feff}".as_bytes(), &trimmed.join(&b"\r\n"[..])].concat();
        let patterns: Vec<_> = mined.templates().iter().map(|t| t.pattern.clone()).collect();
        prop_assert_eq!(patterns_of(&file), Ok(patterns.clone()));
        prop_assert_eq!(patterns_of(&edited), Ok(patterns));
    }

    #[test]
    fn any_bytes_parse_or_name_a_line(file in vec(select(&b"\\x2#*\n\r \xFF"[..]), 0..20)) {
        if let Err(error) = patterns_of(&file) {
            let line = file.split(|&byte| byte == b'\n').nth(error.line - 1).unwrap();
            let TemplateSyntaxError::Escape(cause) = error.cause else { panic!("{error}") };
            prop_assert_eq!(line[cause.offset], b'\\');
        }
    }
}

#[test]
fn a_large_set_labels_as_trying_every_template_does() {
    let word = |number: usize| ["ab", "b7", "7a", "ba", "é", "a_b", "bb", "aa", "77"][number % 9];
    let text = |n: usize, gap: &str| {
        [word(n), " ", word(n / 9), gap, word(n / 81), "-", word(n / 729)].concat()
    };
    // Templates without whole words are searched in another way.
    for (size, has_words) in [(500, false), (6000, true)] {
        let text = |n, gap| text(n, gap).replace(|c| !has_words && " -".contains(c), "");
        let pattern = |n| text(n, [" * ", "* ", " *"][n % 7 % 3]).parse().unwrap();
        let patterns: Vec<Pattern> = (0..size).map(pattern).collect();
        let matchers: Vec<_> = patterns.iter().map(Pattern::matcher).collect();
        let set = TemplateSet::new(patterns.clone());
        for line in (0..size).step_by(29).flat_map(|n| [text(n, " 1 "), text(n, "7 ")]) {
            let matching = (0..size).rev().filter(|&at| matchers[at].is_match(line.as_bytes()));
            let best = matching.max_by_key(|&at| patterns[at].terminal_count());
            assert_eq!(set.label(line.as_bytes()), best, "{line}");
        }
    }
}

#[test]
fn merged_miners_give_the_templates_of_all_their_lines() {
    let (mut one, mut other) = (Miner::new(), Miner::new());
    one.add(b"lap 1");
    other.add_block(b"lap 2\nbell\n");
    one.merge(other);
    assert_eq!(one.finish().templates(), mine(["lap 1", "lap 2", "bell"]).templates());
}
