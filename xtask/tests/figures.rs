//! `cargo xtask figures`, run as its users run it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use tempfile::tempdir;

fn command(out: &Path, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.arg("figures").args(args.split(' ')).arg("--out").arg(out);
    command
}

fn run(out: &Path, args: &str) -> (Option<i32>, String, String) {
    let Output { status, stdout, stderr } = command(out, args).output().unwrap();
    (status.code(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

/// Every file under `folder`, hidden ones too, by its relative path; all but the times.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut all = BTreeMap::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            all.extend(
                files(&entry.path()).into_iter().map(|(path, bytes)| (name.join(path), bytes)),
            );
        } else if name != Path::new("times.csv") {
            all.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    all
}

fn unbroken(args: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let out = tempdir().unwrap();
    assert_eq!(run(out.path(), args).0, Some(0));
    files(out.path())
}

#[test]
fn every_shipped_config_is_sound_and_a_dry_run_writes_nothing() {
    let out = tempdir().unwrap();
    let (status, grid, errors) = run(out.path(), "--all --dry-run");
    assert_eq!(status, Some(0), "{errors}");
    assert!(grid.contains("figure3: 9 cells × 1000 trials\n     1  alphabet 2, block length 1\n"));
    assert!(errors.contains("figure3: about ") && !errors.contains("nothing"), "{errors}");
    assert!(files(out.path()).is_empty());
}

#[test]
fn settings_that_do_nothing_are_named() {
    let out = tempdir().unwrap();
    let notes = |args: &str| run(out.path(), &format!("figure4 --trials 1 {args}")).2;
    assert!(notes("--set target.mixed.alphabet=2").contains("`itf` and `reblock` do nothing"));
    assert!(notes("--set learner.hlrp.reblock=false").contains("`reblock` does nothing"));
    let no_power = notes("--set report.exponent=true --set target.mixed.terminals=5");
    assert!(no_power.contains("no exponent was fitted"), "{no_power}");
    assert!(
        run(out.path(), "figure4 --trials 1 --set report.exponent=true").1.contains("exponent")
    );
}

#[test]
fn a_cell_in_which_every_trial_gives_up_says_how_to_see_why() {
    let out = tempdir().unwrap();
    let notes = |args: &str| run(out.path(), &format!("figure4 --trials 2 {args}")).2;
    assert!(!notes("--seed 1").contains("gave up"));
    assert!(notes("--set learner.hlrp.max_draws=9").contains("gave up; --replay 1:1 shows why"));
    assert!(run(out.path(), "figure4 --replay 1:1").1.contains("gave up: it reached max_draws"));
}

#[test]
fn threads_change_no_byte() {
    let with = |threads| unbroken(&format!("--trials 5 --threads {threads}"));
    let one = with(1);
    assert!(
        one.contains_key(Path::new("figure4/trials.csv"))
            && one.contains_key(Path::new("index.html"))
    );
    assert!(one == with(2) && one == with(7));
}

#[test]
fn the_check_passes_the_fitted_reading_and_fails_the_printed_one() {
    let out = tempdir().unwrap();
    let check = |args: &str| run(out.path(), &format!("figure4 --trials 100 --check {args}"));
    assert_eq!(check("--seed 2").0, Some(0));
    let (status, _, notes) = check("--set learner.hlrp.reading=printed");
    assert!(
        status == Some(1) && notes.contains("figure4 (terminals 5): without pause is"),
        "{notes}"
    );
    let (status, _, notes) = check("--set target.mixed.terminals=2");
    assert!(status == Some(1) && notes.contains("nothing was compared"), "{notes}");
}

#[test]
fn a_wrong_config_stops_all_before_any_trial() {
    let out = tempdir().unwrap();
    let (status, _, message) = run(out.path(), "figure1 figure3 --set target.blocks.terminals=4");
    assert!(status == Some(2) && message.contains("not divisible"), "{message}");
    assert!(files(out.path()).is_empty());
}

#[test]
fn a_run_killed_ten_times_gives_the_files_of_an_unbroken_one() {
    let (out, args) = (tempdir().unwrap(), "figure4 --trials 150 --threads 2");
    let journal = out.path().join(".figure4.unfinished/journal");
    let size = || fs::metadata(&journal).map_or(0, |file| file.len());
    for kill in 0..10 {
        let goal = size() + 1000 + kill * 7919 % 9000;
        let mut child = command(out.path(), args).stderr(Stdio::null()).spawn().unwrap();
        while size() < goal && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let was_unfinished = journal.exists();
    let (status, table, _) = run(out.path(), &format!("{args} --partial"));
    assert_eq!(status == Some(0) && table.contains("of 1650 trials\n\nterminals"), was_unfinished);
    assert_eq!(run(out.path(), args).2.contains("resuming"), was_unfinished);
    assert!(run(out.path(), &format!("{args} --partial")).2.contains("no unfinished run"));
    assert!(files(out.path()) == unbroken(args));
}

#[test]
fn three_shards_merge_to_the_files_of_an_unbroken_run() {
    let (out, args) = (tempdir().unwrap(), "figure3 --trials 10");
    for shard in ["2/3", "3/3", "1/3"] {
        assert_eq!(run(out.path(), &format!("{args} --merge")).0, Some(2));
        assert_eq!(run(out.path(), &format!("{args} --shard {shard}")).0, Some(0));
    }
    assert_eq!(run(out.path(), &format!("{args} --merge")).0, Some(0));
    fs::remove_dir_all(out.path().join("figure3.shards")).unwrap();
    assert!(files(out.path()) == unbroken(args));
}

#[test]
fn a_wrong_row_replays_with_a_witness_and_the_learners_decisions() {
    let out = tempdir().unwrap();
    run(out.path(), "figure4 --trials 10 --seed 9 --set learner.hlrp.margin=2");
    let trials = fs::read_to_string(out.path().join("figure4/trials.csv")).unwrap();
    let row = trials.lines().find(|row| row.contains("wrong terminals")).unwrap();
    let (status, account, events) =
        run(out.path(), &format!("figure4 --replay {}", &row[..row.find(",*").unwrap()]));
    assert_eq!(status, Some(0), "{events}");
    let values: Vec<_> = account.lines().map(|line| &line[15..]).collect();
    assert!(
        row.split(',').skip(2).all(|field| field.is_empty() || values.contains(&field)),
        "{row}\n{account}"
    );
    assert!(account.contains("matches only the") && events.contains("every vote is won"));
}

#[test]
fn the_check_notices_a_wrong_value_in_a_row_with_a_heavy_tail() {
    let out = tempdir().unwrap();
    let config = Path::new(env!("CARGO_MANIFEST_DIR")).join("../configs/figure3.toml");
    let changed = out.path().join("changed.toml");
    fs::write(&changed, fs::read_to_string(config).unwrap().replace("23256.913", "100000"))
        .unwrap();
    for seed in 1..=3 {
        let args = format!("--check --seed {seed} --set target.blocks.alphabet=2");
        let (status, tables, _) = run(out.path(), &format!("figure3 {args}"));
        assert!(status == Some(0) && tables.contains("would pass"), "{tables}");
        let output = command(out.path(), &args).arg(&changed).output().unwrap();
        let notes = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && notes.contains("published 100,000"), "{notes}");
    }
    let (status, _, notes) = run(out.path(), "figure2 --check --trials 3");
    assert!(status == Some(1) && notes.contains("too few trials"), "{notes}");
}
