//! Scores `mine` and `learn` on a folder of labelled logs, such as Loghub's.
//!
//! ```text
//! cargo xtask score FOLDER [SYSTEM]...
//! ```
//!
//! `NAME.csv` has the columns `Content` and `EventTemplate`, with `<*>` for a variable. `NAME.log`, if
//! it is there, has the same lines with their headers on. `docs/templates.md` defines the figures.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::hash::Hash;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use regpat_core::Pattern;
use regpat_templates::{GeneralizationOptions, learn, mine};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const COLUMNS: [&str; 9] =
    ["GA", "FGA", "PA", "FTA", "GA raw", "FGA raw", "recall", "false pos", "exact"];
/// `learn` sees this many lines, of each template that has twice as many.
const SHOWN: usize = 10;
const DRAWS: u64 = 3;

/// The measurements under each column: one a system for `mine`, one a task for `learn`.
type Scores = [Vec<f64>; COLUMNS.len()];

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let folder = arguments.next().context("usage: score FOLDER [SYSTEM]...")?;
    let chosen: Vec<_> = arguments.collect();
    let mut systems = BTreeMap::new();
    for entry in fs::read_dir(&folder).with_context(|| format!("cannot read {folder}"))? {
        let path = entry?.path();
        let name = path.file_prefix().unwrap_or_default().to_string_lossy().into_owned();
        if path.extension() == Some("csv".as_ref()) && (chosen.is_empty() || chosen.contains(&name))
        {
            systems.insert(path, name);
        }
    }
    ensure!(!systems.is_empty(), "{folder} has no such CSV files");

    println!("{:14}{}", "", COLUMNS.map(|column| format!("{column:>10}")).concat());
    let mut all = Scores::default();
    for (path, name) in systems {
        let scores = score(&path, &path.with_file_name(format!("{name}.log")))
            .with_context(|| format!("cannot score {}", path.display()))?;
        print_row(&name, &scores);
        all.iter_mut().zip(scores).for_each(|(all, scores)| all.extend(scores));
    }
    print_row("mean", &all);
    Ok(())
}

fn print_row(name: &str, scores: &Scores) {
    let cell = |scores: &Vec<f64>| match scores.len() {
        0 => format!("{:>10}", "-"),
        count => format!("{:10.4}", scores.iter().sum::<f64>() / count as f64),
    };
    println!("{name:14}{}", scores.iter().map(cell).collect::<String>());
}

fn score(labelled: &Path, raw: &Path) -> Result<Scores> {
    let (mut lines, mut truth) = (Vec::new(), Vec::new());
    for row in csv::Reader::from_path(labelled)?.deserialize() {
        let mut row: HashMap<String, String> = row?;
        lines.push(row.remove("Content").context("it has no column Content")?);
        truth.push(normal(row.get("EventTemplate").context("it has no column EventTemplate")?));
    }
    ensure!(!lines.is_empty(), "it has no rows");

    let mut scores = Scores::default();
    let mut record = |from: usize, figures: &[f64]| {
        scores[from..].iter_mut().zip(figures).for_each(|(scores, &figure)| scores.push(figure));
    };
    record(0, &agreement(&truth, &labels(&lines)));
    if raw.exists() {
        let lines: Vec<_> = fs::read_to_string(raw)?.lines().map(String::from).collect();
        ensure!(lines.len() == truth.len(), "{} has another number of lines", raw.display());
        record(4, &agreement(&truth, &labels(&lines))[..2]);
    }
    learning_tasks(&lines, &truth).iter().for_each(|figures| record(6, figures));
    Ok(scores)
}

/// Each line's mined template.
fn labels(lines: &[String]) -> Vec<String> {
    let mined = mine(lines);
    let texts: Vec<_> = mined.templates().iter().map(|template| text(&template.pattern)).collect();
    let mut labeler = mined.labeler();
    let label = |line: &String| labeler.label(line.as_bytes()).map(|label| texts[label].clone());
    lines.iter().map(label).map(Option::unwrap_or_default).collect()
}

/// GA, FGA, PA and FTA.
fn agreement(truth: &[String], found: &[String]) -> [f64; 4] {
    let (true_sizes, found_sizes) = (counts(truth), counts(found));
    let per_line = 1.0 / truth.len() as f64;
    let per_template = 2.0 / (true_sizes.len() + found_sizes.len()) as f64;
    let [mut ga, mut fga, mut pa, mut fta] = [0.0; 4];
    for ((truth, found), lines) in counts(truth.iter().zip(found)) {
        let is_pure = lines == found_sizes[found];
        if is_pure && lines == true_sizes[truth] {
            ga += lines as f64 * per_line;
            fga += per_template;
        }
        if truth == found {
            pa += lines as f64 * per_line;
            fta += f64::from(is_pure) * per_template;
        }
    }
    [ga, fga, pa, fta]
}

/// Recall, false positives and exactness of `learn`, for each draw from each frequent template.
fn learning_tasks(lines: &[String], truth: &[String]) -> Vec<[f64; 3]> {
    let distinct: BTreeSet<_> = truth.iter().zip(lines.iter().map(|line| normal(line))).collect();
    let sizes = counts(distinct.iter().map(|(template, _)| *template));
    let mut tasks = Vec::new();
    for (template, _) in sizes.into_iter().filter(|&(_, size)| size >= 2 * SHOWN) {
        let select = |own: bool| -> Vec<_> {
            let rows = distinct.iter().filter(|(other, _)| own == (*other == template));
            rows.map(|(_, line)| line.as_bytes()).collect()
        };
        let (mut own, others) = (select(true), select(false));
        for seed in 0..DRAWS {
            own.sort_by_key(|line| xxh3_64_with_seed(line, seed));
            let (shown, unseen) = own.split_at(SHOWN);
            let Some(learned) = learn(shown, &GeneralizationOptions::default()) else { continue };
            let matcher = learned.pattern.matcher();
            let matched = |lines: &[&[u8]]| {
                let count = lines.iter().filter(|line| matcher.is_match(line)).count();
                count as f64 / lines.len().max(1) as f64
            };
            let is_exact = text(&learned.pattern) == *template;
            tasks.push([matched(unseen), matched(&others), f64::from(is_exact)]);
        }
    }
    tasks
}

fn counts<T: Hash + Eq>(items: impl IntoIterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::new();
    items.into_iter().for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

/// `pattern` as the labels write it.
fn text(pattern: &Pattern) -> String {
    normal(&String::from_utf8_lossy(&pattern.constants().join(&b"<*>"[..])))
}

/// `text` with one space for each run of them, and one variable for those that touch.
fn normal(text: &str) -> String {
    let mut text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    while text.contains("<*><*>") {
        text = text.replace("<*><*>", "<*>");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_split_group_is_wrong_and_a_right_group_may_have_the_wrong_text() {
        let truth = ["a", "a", "b", "c"].map(String::from);
        let found = ["a", "x", "b", "y"].map(String::from);
        assert_eq!(agreement(&truth, &found), [0.5, 4.0 / 7.0, 0.5, 4.0 / 7.0]);
        assert_eq!(agreement(&truth, &["a"; 4].map(String::from)), [0.0, 0.0, 0.5, 0.0]);
    }
}
