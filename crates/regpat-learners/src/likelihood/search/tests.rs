//! Each fast path against a plainly right twin.

use proptest::collection::vec;
use proptest::prelude::*;

use super::constants::long_constants;
use super::edits::{neighbours, wider};
use super::frame::Frame;
use crate::likelihood::model::tests::{SYMBOLS, planted, sample_of, seeded};
use crate::likelihood::model::{Element, Hypothesis, Spelling, VARIABLE};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn neighbours_are_the_edits_that_match((hypothesis, examples) in planted()) {
        let matches = |hypothesis: &Hypothesis| examples.iter().all(|example| hypothesis.pattern().is_match(example));
        let found = neighbours(&sample_of(&examples), &SYMBOLS, Spelling::LITERAL, &hypothesis);
        prop_assert!(found.iter().all(matches));
        prop_assert!(wider(&hypothesis, Spelling::over(&SYMBOLS)).all(|wider| found.contains(&wider)));
        let elements = hypothesis.elements();
        for (at, a) in (0..=elements.len()).flat_map(|at| SYMBOLS.map(|a| (at, a))) {
            let edits: [(usize, &[Element]); 5] = [(0, &[a]), (0, &[VARIABLE, a]), (0, &[a, VARIABLE]), (0, &[VARIABLE, a, VARIABLE]), (1, &[a])];
            for (removed, new) in edits.into_iter().filter(|(removed, _)| at + removed <= elements.len()) {
                let edited = [&elements[..at], new, &elements[at + removed..]].concat();
                if edited.contains(&VARIABLE) {
                    let edited = Hypothesis::new(edited);
                    prop_assert!(edited == hypothesis || found.contains(&edited) == matches(&edited), "{edited:?}");
                }
            }
        }
    }

    #[test]
    fn a_frame_and_its_window_make_the_pattern((hypothesis, examples) in planted(), ends in [0usize..6, 0usize..6]) {
        let blocks: Vec<_> = hypothesis.blocks().collect();
        let window = ends[0].min(ends[1]).min(blocks.len())..ends[0].max(ends[1]).min(blocks.len());
        let sample = sample_of(&examples);
        let frame = Frame::around(&sample, &hypothesis, window.clone());
        let middle = Hypothesis::new([&[VARIABLE], &blocks[window].join(&VARIABLE)[..], &[VARIABLE]].concat());
        prop_assert!(frame.middles.iter().all(|text| middle.pattern().is_match(text)));
        prop_assert_eq!(frame.fill(middle.elements()), hypothesis);
    }

    #[test]
    fn a_long_constant_is_found_whole(constant in vec(3u8..9, 32..200), heads in vec(0usize..40, 2)) {
        let example = |symbol: u8| [vec![symbol; heads[usize::from(symbol)] + 1], constant.clone(), vec![symbol]].concat();
        let found = long_constants(&sample_of(&[example(0), example(1)]), Spelling::over(&SYMBOLS));
        prop_assert_eq!(found.pattern(), regpat_core::Pattern::from_blocks([constant]));
    }
}
