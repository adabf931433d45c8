//! How likely each line is to be the cause of a failure: one weighted sum.
//!
//! Its inputs are the [`signs`] of the line, of its neighbours and of its paragraph, and its distances
//! to the failures and to the end. Only differences between the scores of one log mean anything: they
//! are logarithms of odds. `fit.rs` makes `weights.txt`.

#[cfg(test)]
mod fit;
pub(crate) mod signs;

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use foldhash::HashMap;

use crate::lines::Line;
use crate::score::signs::{Sign, Signs};
use crate::tuning::INDENT_LOSS;

/// The lines whose signs count, from the line itself: it alone, and those just before and after.
/// Wider windows did no better on projects that were left out.
pub(crate) const WINDOWS: [RangeInclusive<i64>; 3] = [0..=0, -2..=-1, 1..=2];
pub(crate) const DISTANCES: [&str; 15] = [
    "lines-to-end",
    "lines-to-exit",
    "lines-to-new-exit",
    "far-from-exit",
    "before-exits-step",
    "before-new-exits-step",
    "in-first-exits-step",
    "after-exit",
    "exits-after",
    "failures-before",
    "failures-after",
    "lines-to-failure",
    "lines-from-failure",
    "lines-of-its-kind",
    "lines-of-its-paragraph",
];
/// The inputs of one sign: its share in each window, and whether the line's paragraph has it.
pub(crate) const PER_SIGN: usize = WINDOWS.len() + 1;
/// Those of each sign, and then the distances.
pub(crate) const INPUTS: usize = Signs::COUNT * PER_SIGN + DISTANCES.len();
/// So many lines make a kind common.
const COMMON: u32 = 5;

/// Each row has a name, and then weights.
pub(crate) static WEIGHTS: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let rows = include_str!("score/weights.txt").lines().filter(|row| !row.starts_with('#'));
    rows.flat_map(|row| row.split_whitespace().filter_map(|cell| cell.parse().ok())).collect()
});

pub(crate) fn score(lines: &mut [Line], weights: &[f32]) {
    let mut scores = vec![0.0; lines.len()];
    inputs(lines, |line, input, value| scores[line] += weights[input] * value);
    lines.iter_mut().zip(scores).for_each(|(line, score)| line.score = score);
    // An indented line goes on with the message above it, and is nearly as likely.
    for at in 1..lines.len() {
        if let [.., above, line] = &mut lines[..=at]
            && line.signs.has(Sign::Indented)
            && line.position == above.position + 1
        {
            line.score = line.score.max(above.score - INDENT_LOSS);
        }
    }
    // A stack frame is of no use without the message and the exception, so those score highest.
    for record in lines.chunk_by_mut(|_, next| next.continues).filter(|record| record.len() > 1) {
        let best = record.iter().map(|line| line.score).fold(f32::MIN, f32::max);
        let exception = record.iter().rposition(|line| line.signs.has(Sign::Failure));
        [0, exception.unwrap_or(0)].into_iter().for_each(|at| record[at].score = best + 0.01);
    }
}

/// Calls `add` with the index of a line, the index of an input of the score, and an amount to add to it.
pub(crate) fn inputs(lines: &[Line], mut add: impl FnMut(usize, usize, f32)) {
    let mut kinds: HashMap<_, u32> = HashMap::default();
    let mut signs = Vec::with_capacity(lines.len());
    for (at, line) in lines.iter().enumerate() {
        let seen = kinds.entry(line.kind).and_modify(|seen| *seen += 1).or_insert(1);
        let (has_failed, is_new) = (line.signs.has(Sign::Failure), line.record.is_new);
        let above = lines[..at].last().filter(|above| above.position + 1 == line.position);
        let own = (line.signs.with(Sign::Continuation, line.continues))
            .with(Sign::AfterBlank, above.is_some_and(|above| above.place.1 + 1 < line.place.1))
            .with(Sign::Repeat, *seen > 1)
            .with(Sign::New, is_new)
            .with(Sign::NewFailure, has_failed && is_new)
            .with(Sign::FirstFailure, has_failed && *seen == 1);
        signs.push(own);
    }
    let mut paragraphs: HashMap<_, (Signs, u64)> = HashMap::default();
    for (line, signs) in lines.iter().zip(&mut signs) {
        *signs = signs.with(Sign::Common, kinds[&line.kind] >= COMMON);
        let (all, length) = paragraphs.entry(line.paragraph).or_default();
        (*all, *length) = (*all | *signs, *length + 1);
    }
    let mut start = 0;
    for file in lines.chunk_by(|a, b| a.place.0 == b.place.0) {
        let signs = &signs[start..start + file.len()];
        let positions = |sign: Sign| -> Vec<u64> {
            let marked = file.iter().zip(signs).filter(|(_, signs)| signs.has(sign));
            marked.map(|(line, _)| line.position).collect()
        };
        let ends = ends_of_failed_steps(file);
        let exits: Vec<_> = ends.iter().map(|line| line.position).collect();
        let new_ends = ends.iter().filter(|line| line.record.is_new);
        let new_exits: Vec<_> = new_ends.map(|line| line.position).collect();
        let step_of =
            |&position: &u64| file[file.partition_point(|line| line.position < position)].step;
        let (failures, firsts) = (positions(Sign::Failure), positions(Sign::FirstFailure));
        for (at, line) in file.iter().enumerate() {
            let reach = WINDOWS[WINDOWS.len() - 1].end().unsigned_abs() as usize;
            for near in at.saturating_sub(reach)..file.len().min(at + reach + 1) {
                let offset = file[near].position as i64 - line.position as i64;
                for (number, window) in
                    WINDOWS.iter().enumerate().filter(|(_, w)| w.contains(&offset))
                {
                    let share = 1.0 / (window.end() - window.start() + 1) as f32;
                    for sign in signs[near].places() {
                        add(start + at, sign * PER_SIGN + number, share);
                    }
                }
            }
            let (in_paragraph, paragraph_length) = paragraphs[&line.paragraph];
            for sign in in_paragraph.places() {
                add(start + at, sign * PER_SIGN + WINDOWS.len(), 1.0);
            }
            let before = |all: &[u64]| all.partition_point(|&other| other < line.position);
            let next = |all: &[u64], most: u64| {
                all.get(before(all)).map_or(most, |next| most.min(next - line.position))
            };
            let is_before_step = |exit: Option<&u64>| exit.and_then(step_of) > Some(line.place.1);
            let last = failures[..failures.partition_point(|&other| other <= line.position)].last();
            let log = |count: u64| (count as f32).ln_1p();
            let distances: [f32; DISTANCES.len()] = [
                log(line.to_end.min(10_000)),
                log(next(&exits, 1000)),
                log(next(&new_exits, 1000)),
                next(&exits, 30) as f32 / 30.0,
                is_before_step(exits.get(before(&exits))).into(),
                is_before_step(new_exits.get(before(&new_exits))).into(),
                (before(&exits) == 0 && !exits.is_empty() && !is_before_step(exits.first())).into(),
                before(&exits).min(1) as f32,
                log((exits.len() - before(&exits)) as u64),
                log(before(&firsts) as u64),
                log((firsts.len() - before(&firsts)) as u64),
                log(next(&failures, 20)),
                log(last.map_or(20, |last| 20.min(line.position - last))),
                log(kinds[&line.kind].into()),
                log(paragraph_length),
            ];
            for (input, value) in (INPUTS - DISTANCES.len()..).zip(distances) {
                add(start + at, input, value);
            }
        }
        start += file.len();
    }
}

/// The lines of a `file` with a bad exit status. If it has none, its last failure stands for one.
fn ends_of_failed_steps(file: &[Line]) -> Vec<&Line> {
    let with = |sign| file.iter().filter(move |line| line.signs.has(sign));
    let mut ends: Vec<_> = with(Sign::ExitStatus).collect();
    match ends[..] {
        [] => ends.extend(with(Sign::Failure).next_back()),
        // The status of the whole run only repeats that of a step.
        [_, .., last] if file.last().is_some_and(|end| end.place == last.place) => _ = ends.pop(),
        _ => {}
    }
    ends
}

#[test]
fn each_input_has_a_weight() {
    assert_eq!(WEIGHTS.len(), INPUTS);
}

#[test]
fn a_step_ends_at_its_exit_status_or_else_at_the_last_failure() {
    let ends = |signs: &[Sign]| -> Vec<u64> {
        let line = |(&sign, number)| Line {
            place: (0, number),
            signs: Signs::default().with(sign, true),
            ..Line::default()
        };
        let lines: Vec<_> = signs.iter().zip(1..).map(line).collect();
        ends_of_failed_steps(&lines).iter().map(|line| line.place.1).collect()
    };
    use Sign::{ExitStatus, Failure, Success};
    assert_eq!(ends(&[Failure, Failure, Success]), [2]);
    assert_eq!(ends(&[Failure, ExitStatus]), [2]);
    assert_eq!(ends(&[ExitStatus, ExitStatus, Failure]), [1, 2]);
    assert_eq!(ends(&[ExitStatus, Failure, ExitStatus]), [1]);
}
