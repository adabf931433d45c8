//! Fits `weights.txt` to failed builds whose causes people have marked:
//!
//! ```text
//! BUILDS=folder cargo test -p regpat-diff --release --lib fit -- --ignored --nocapture
//! ```
//!
//! Each file in the folder holds one project's builds as a JSON object. A build has its `text`, the
//! first and the last line of its `cause`, and the name of another as its `baseline`, or null. Each
//! is used alone and against that baseline. The model is a softmax over the lines of one log, with a
//! quadratic penalty. Before it writes, it prints how the report does on projects that were left out.

use std::io::Cursor;
use std::ops::RangeInclusive;

use regpat_io::{Input, Kind};
use regpat_templates::{Entry, Reading};
use serde_json::Value;

use crate::baseline::Baseline;
use crate::lines::{Line, Lines};
use crate::runs::Runs;
use crate::score::{DISTANCES, INPUTS, PER_SIGN, inputs};
use crate::survey::Survey;
use crate::tuning::SCREEN;
use crate::{DiffOptions, compare};

/// The penalties for a line's own signs, and for all other inputs, which say more of one project's
/// habits than of failures. They did best on projects that were left out.
const PENALTIES: [f32; 2] = [0.02, 0.1];
const STEPS: usize = 150;
const FOLDS: usize = 4;
/// A reader starts at the top of a message, so its later lines count for less.
const FIRST_LINES: u64 = 8;
const LATER_SHARE: f32 = 0.25;
/// Lines that start with so many equal letters and digits say the same.
const START: usize = 30;
/// The most other lines of one log that stand for the rest.
const MAX_OTHERS: usize = 250;

const HEADER: &str = "\
# Made by fit.rs from LogChunks, by Carolin Brandt, Annibale Panichella, Andy Zaidman and Moritz Beller (MSR 2020).
# For each sign: its weight in the line itself, in the 2 lines before, in the 2 after, and anywhere in its paragraph.
";
const SIGNS: &str = "failure exit-status failure-count error-level error failed exception warning doubt \
    expectation success advice test location red green shout indented command caret quotation colon change short \
    sentence continuation after-blank repeat common new new-failure first-failure";

struct Build {
    project: usize,
    runs: Runs,
    /// How the lines of the cause start.
    marked: Vec<Vec<u8>>,
    /// For each line: its inputs, its share of the cause, and the logarithm of the lines that it stands for.
    rows: Vec<(Vec<f32>, f32, f32)>,
}

#[test]
#[ignore = "it needs labelled builds, and rewrites weights.txt"]
fn fit() {
    let projects = Input::new(std::env::var("BUILDS").unwrap()).parts().unwrap().unwrap();
    let builds: Vec<_> = projects.into_iter().enumerate().flat_map(builds_of).collect();
    let mut seen = [Vec::new(), Vec::new()];
    for fold in 0..FOLDS {
        let weights = fitted(builds.iter().filter(|build| build.project % FOLDS != fold).collect());
        for build in builds.iter().filter(|build| build.project % FOLDS == fold) {
            seen[build.runs.old.len()].push(share_on_screen(build, &weights));
        }
    }
    for (way, shares) in ["alone", "against another log"].into_iter().zip(seen) {
        let count = shares.len() as f32;
        let any = shares.iter().filter(|(any, _)| *any).count() as f32 / count;
        let whole = shares.iter().map(|(_, share)| share).sum::<f32>() / count;
        println!(
            "{way}: the screen has some of the cause in {any:.3}, and {whole:.3} of its lines"
        );
        assert!(any > 0.5);
    }
    let weights = fitted(builds.iter().collect());
    let (signs, distances) = weights.split_at(INPUTS - DISTANCES.len());
    let rows = SIGNS
        .split(' ')
        .zip(signs.chunks(PER_SIGN))
        .chain(DISTANCES.into_iter().zip(distances.chunks(1)));
    let row = |(name, weights): (&str, &[f32])| {
        format!("{name:22}{}\n", weights.iter().map(|w| format!("{w:7.2}")).collect::<String>())
    };
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/score/weights.txt");
    std::fs::write(path, HEADER.to_owned() + &rows.map(row).collect::<String>()).unwrap();
}

fn builds_of((project, file): (usize, Input)) -> Vec<Build> {
    let blocks = file.with_kind(Kind::Lines).open().unwrap();
    let text: Vec<_> = blocks.flat_map(|block| block.unwrap().text().to_vec()).collect();
    let all: Value = serde_json::from_slice(&text).unwrap();
    let log = |build: &Value| {
        Input::stream("log", Cursor::new(build["text"].as_str().unwrap().to_owned()))
    };
    let mut builds = Vec::new();
    for build in all.as_object().unwrap().values() {
        let cause = build["cause"][0].as_u64().unwrap()..=build["cause"][1].as_u64().unwrap();
        let written = regpat_core::lines(build["text"].as_str().unwrap().as_bytes()).zip(1..);
        let written = written.filter(|(_, number)| cause.contains(number));
        let shown = written.filter_map(|(line, _)| Reading::default().text(&Entry::of_line(line)));
        let marked: Vec<_> = shown.map(|line| start(&line)).filter(|s| !s.is_empty()).collect();
        let against = build["baseline"].as_str().map(|name| vec![log(&all[name])]);
        for old in [Some(Vec::new()), against].into_iter().flatten() {
            let runs = Runs::open(old, vec![log(build)], &DiffOptions::default()).unwrap();
            let baseline = Baseline::of(&runs).unwrap().set;
            let survey = Survey::of(&runs, &baseline).unwrap();
            let lines = Lines::read(&runs, &baseline, &survey, &[]).unwrap().all;
            builds.push(Build {
                project,
                runs,
                marked: marked.clone(),
                rows: rows(&lines, &cause),
            });
        }
    }
    builds
}

/// None if the cause is not among the lines that are scored.
fn rows(lines: &[Line], cause: &RangeInclusive<u64>) -> Vec<(Vec<f32>, f32, f32)> {
    let mut values = vec![vec![0.0; INPUTS]; lines.len()];
    inputs(lines, |line, input, value| values[line][input] += value);
    let (marked, mut others): (Vec<_>, Vec<_>) =
        lines.iter().zip(values).partition(|(line, _)| cause.contains(&line.place.1));
    let stand_for = (others.len() as f32 / MAX_OTHERS as f32).max(1.0).ln();
    fastrand::Rng::with_seed(1).shuffle(&mut others);
    others.truncate(if marked.is_empty() { 0 } else { MAX_OTHERS });
    let share = |number: u64| if number < FIRST_LINES { 1.0 } else { LATER_SHARE };
    let total: f32 = (0..marked.len() as u64).map(share).sum();
    let marked =
        marked.into_iter().zip(0..).map(|((_, values), n)| (values, share(n) / total, 0.0));
    marked.chain(others.into_iter().map(|(_, values)| (values, 0.0, stand_for))).collect()
}

/// The weights with the least cross-entropy, by Adam's method.
fn fitted(builds: Vec<&Build>) -> Vec<f32> {
    let [mut weights, mut mean, mut square] = [(); 3].map(|()| vec![0.0f32; INPUTS]);
    let is_own = |input: usize| input < INPUTS - DISTANCES.len() && input.is_multiple_of(PER_SIGN);
    let penalty = |input: usize| PENALTIES[usize::from(!is_own(input))];
    for step in 0..STEPS {
        let mut slope: Vec<_> =
            weights.iter().enumerate().map(|(at, weight)| penalty(at) * weight).collect();
        for Build { rows, .. } in &builds {
            let score =
                |values: &[f32]| values.iter().zip(&weights).map(|(a, b)| a * b).sum::<f32>();
            let odds: Vec<_> =
                rows.iter().map(|(values, _, more)| (score(values) + more).exp()).collect();
            let total: f32 = odds.iter().sum();
            for ((values, share, _), odds) in rows.iter().zip(odds) {
                let error = (odds / total - share) / builds.len() as f32;
                slope.iter_mut().zip(values).for_each(|(slope, value)| *slope += error * value);
            }
        }
        let rate = 0.05 * (1.0 - step as f32 / STEPS as f32);
        for (at, slope) in slope.into_iter().enumerate() {
            mean[at] = 0.9 * mean[at] + 0.1 * slope;
            square[at] = 0.99 * square[at] + 0.01 * slope * slope;
            weights[at] -= rate * mean[at] / (square[at].sqrt() + 1e-6);
        }
    }
    weights
}

/// Whether the first screen of the report shows any of the cause, and how much of its start.
fn share_on_screen(build: &Build, weights: &[f32]) -> (bool, f32) {
    let diff = compare(&build.runs, &DiffOptions::default(), weights).unwrap();
    let shown = diff.findings.iter().filter(|finding| finding.shown);
    let rows = shown.flat_map(|finding| [None, None].into_iter().chain(finding.brief()));
    let screen: Vec<_> = rows.take(SCREEN - 1).flatten().map(|quote| start(&quote.text)).collect();
    let first = &build.marked[..build.marked.len().min(FIRST_LINES as usize)];
    let seen = |lines: &[Vec<u8>]| lines.iter().filter(|line| screen.contains(line)).count();
    (seen(&build.marked) > 0, seen(first) as f32 / first.len().max(1) as f32)
}

/// The letters and digits by which a line is recognised.
fn start(line: &[u8]) -> Vec<u8> {
    line.iter().copied().filter(u8::is_ascii_alphanumeric).take(START).collect()
}
