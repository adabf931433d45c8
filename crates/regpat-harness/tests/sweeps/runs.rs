//! Trials, their statistics and their files.

use std::fs;
use std::path::Path;

use regpat_harness::{
    Check, Error, Folder, Journal, Measure, Registry, Results, Shard, Start, Sweep, Trial,
    TrialVerdict,
};

fn sweep(text: &str) -> Sweep {
    Sweep::parse("test.toml", text, &[], &Registry::default()).unwrap()
}

fn small(seed: u64) -> Sweep {
    sweep(&format!(
        "seed = {seed}\ntrials = 7\n[target.mixed]\nalphabet = 3\nterminals = [3, 5]\n[learner.hlrp]"
    ))
}

/// A change here changes every stored result for its seed, and belongs in the changelog.
#[test]
fn outputs_are_pinned_for_a_seed() {
    let letters =
        sweep("[target.blocks]\nalphabet = 3\nterminals = 6\n[learner.hlrp]\n[learner.lrp]");
    let row = |sweep: &Sweep, id: &str| {
        let Trial { target, without_pause, used, .. } =
            sweep.trial(id.parse().unwrap()).unwrap().row;
        format!("{target} {without_pause} {used}")
    };
    let rows = [row(&small(1), "2:1"), row(&letters, "1:1")];
    assert_eq!(rows, ["*0*1*1*20* 16103 437", "*2*0*0*0*2*0* 10318 176"]);
    assert!(
        row(&letters, "2:1").starts_with(&rows[1][..13]),
        "every learner meets the same targets"
    );
}

#[test]
fn a_cell_does_not_depend_on_the_others() {
    let alone =
        sweep("trials = 3\n[target.mixed]\nalphabet = 3\nterminals = 5\n[learner.hlrp]").run();
    let beside = small(1).run();
    for (alone, beside) in alone.into_iter().zip(&beside[7..]) {
        assert_eq!(&Trial { id: beside.id, ..alone }, beside);
    }
}

#[test]
fn verdicts_go_by_language_and_giving_up_is_counted() {
    let config = "trials = 10\n[target.fixed]\nalphabet = [2, 3]\npatterns = '*01*1*'\n\
                  [[learner.hlrp]]\nitf = false\n[[learner.hlrp]]\nmax_draws = 9\nattempts = 4";
    let sweep = sweep(config);
    let trials = sweep.run();
    let verdicts = [
        TrialVerdict::Correct,
        TrialVerdict::GaveUp,
        TrialVerdict::WrongVariables,
        TrialVerdict::GaveUp,
    ];
    assert_eq!([0, 10, 20, 30].map(|index| trials[index].verdict), verdicts);
    assert_eq!(trials[0].hypothesis.as_deref(), Some("*0*1*1*"));

    let summary = &sweep.summarise(&trials).rows[1].summary;
    assert_eq!((summary.gave_up, summary.value(Measure::Repetitions)), (10, 30.0));
    assert_eq!(summary.with_pause.value, 36.0);
    let (low, high) = summary.interval(Measure::Correct).unwrap();
    assert!(low == 0.0 && (high / 10.0 - (1.0 - 0.025_f64.powf(0.1))).abs() < 1e-6);
}

fn check(published: &str) -> Check {
    let sweep = sweep(&format!(
        "[target.blocks]\nalphabet = 2\nterminals = 10\n[learner.hlrp]\n{published}"
    ));
    Check::of([&sweep.summarise(&sweep.run())])
}

#[test]
fn the_check_allows_for_chance_and_rounding_and_no_more() {
    let passes = |values: &str| check(&format!("[[published]]\n{values}")).passes();
    assert!(passes(
        "correct = 998\nrepetitions = 2\nwithout_pause = 4064.909\npercent_used = 4.42"
    ));
    assert!(passes("percent_used = 4") && !passes("percent_used = 3.60"));
    assert!(!passes("correct = 980") && passes("correct = 49\nruns = 50"));
    assert!(!passes("repetitions = 17") && passes("repetitions = 17\nleast_sd.repetitions = 0.32"));
    assert!(
        !passes("with_pause = 130000") && passes("with_pause = 130000\nleast_sd.with_pause = 4e5")
    );
    assert!(
        !passes("terminals = 11\ncorrect = 1000") && !check("").passes(),
        "nothing was compared"
    );
}

fn journal_of(out: &Path) -> std::path::PathBuf {
    out.join(".test.unfinished/journal")
}

/// Runs to the end, but leaves the run unfinished.
fn run_uncommitted(out: &Path, sweep: &Sweep) -> (Start, Vec<Trial>) {
    let folder = Folder::open(out, sweep, None).unwrap();
    let journal = Journal::open(&folder, sweep, None).unwrap();
    (journal.start(), journal.run(|| ()).unwrap())
}

#[test]
fn a_journal_cut_at_any_byte_resumes_to_the_same_trials() {
    let (out, sweep) = (tempfile::tempdir().unwrap(), small(1));
    assert_eq!(run_uncommitted(out.path(), &sweep), (Start::New, sweep.run()));
    let whole = fs::read(journal_of(out.path())).unwrap();
    for cut in (0..whole.len()).step_by(97) {
        fs::write(journal_of(out.path()), &whole[..cut]).unwrap();
        let (start, trials) = run_uncommitted(out.path(), &sweep);
        let rows = whole[..cut].iter().filter(|&&byte| byte == b'\n').count().checked_sub(1);
        assert_eq!(start, rows.map_or(Start::Afresh("its journal is unreadable"), Start::Resumed));
        assert_eq!(trials, sweep.run());
    }
}

#[test]
fn another_config_or_executable_starts_afresh_and_a_finished_run_is_not_resumed() {
    let out = tempfile::tempdir().unwrap();
    let out = out.path();
    run_uncommitted(out, &small(1));
    assert_eq!(
        run_uncommitted(out, &small(2)),
        (Start::Afresh("the config has changed"), small(2).run())
    );
    let journal = fs::read_to_string(journal_of(out)).unwrap();
    fs::write(journal_of(out), journal.replace(r#""executable":""#, r#""executable":"0"#)).unwrap();
    assert_eq!(run_uncommitted(out, &small(2)).0, Start::Afresh("the executable has changed"));
    Folder::open(out, &small(2), None).unwrap().commit().unwrap();
    assert_eq!(run_uncommitted(out, &small(2)).0, Start::New);
    assert_eq!(run_uncommitted(out, &small(1)).0, Start::Resumed(14), "it was only set aside");
}

#[test]
fn a_second_run_is_refused_and_a_failed_one_leaves_the_old_files() {
    let (out, sweep) = (tempfile::tempdir().unwrap(), small(1));
    for (content, succeeds) in [("old", true), ("new", false)] {
        let mut folder = Folder::open(out.path(), &sweep, None).unwrap();
        assert!(matches!(Folder::open(out.path(), &sweep, None), Err(Error::Busy(_))));
        folder.write("table.md", content).unwrap();
        if succeeds {
            folder.commit().unwrap();
        }
    }
    assert_eq!(fs::read_to_string(out.path().join("test/table.md")).unwrap(), "old");
}

fn write_shard(out: &Path, sweep: &Sweep, shard: &str) -> std::path::PathBuf {
    let shard: Shard = shard.parse().unwrap();
    let mut folder = Folder::open(out, sweep, Some(shard)).unwrap();
    let trials = Journal::open(&folder, sweep, Some(shard)).unwrap().run(|| ()).unwrap();
    let path = folder.write_shard(sweep, shard, &trials).unwrap();
    folder.commit().unwrap();
    path
}

#[test]
fn the_merge_takes_exactly_the_shards_of_its_sweep() {
    let (out, sweep) = (tempfile::tempdir().unwrap(), small(1));
    let out = out.path();
    let refuses = |cause: &str| {
        let message = sweep.merge(out).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    };
    write_shard(out, &sweep, "1/3");
    write_shard(out, &sweep, "3/3");
    refuses("shard 2/3 is missing");
    write_shard(out, &small(2), "2/3");
    refuses("another config");

    let path = write_shard(out, &sweep, "2/3");
    let sound = fs::read_to_string(&path).unwrap();
    let last_line = sound.trim_end().rfind('\n').unwrap() + 1;
    for (text, cause) in [
        (sound.replace(r#""executable":""#, r#""executable":"0"#), "another executable"),
        (sound.replacen(r#""repetitions":0"#, r#""repetitions":1"#, 1), "line 2 is damaged"),
        (sound[..last_line].to_owned(), "cut short"),
        (sound.replace(r#""format":1"#, r#""format":9"#), "format 9"),
    ] {
        fs::write(&path, text).unwrap();
        refuses(cause);
    }
    fs::write(&path, &sound).unwrap();
    let copy = path.with_file_name("copy.shard");
    fs::copy(&path, &copy).unwrap();
    refuses("a duplicate shard");
    fs::rename(write_shard(out, &sweep, "1/2"), &copy).unwrap();
    refuses("is one of 3");
    fs::remove_file(copy).unwrap();
    assert_eq!(sweep.merge(out).unwrap(), sweep.run());
}

#[test]
fn stored_results_read_back_and_no_cell_is_a_formula() {
    let config = "trials = 3\n[target.fixed]\nalphabet = ['=+1', '+=1']\npatterns = ['=1+*', '*1*']\n\
                  [learner.shortest]\n[[published]]\ncorrect = 3";
    let (out, sweep) = (tempfile::tempdir().unwrap(), sweep(config));
    let trials = sweep.run();
    let results = sweep.summarise(&trials);
    let mut folder = Folder::open(out.path(), &sweep, None).unwrap();
    folder.write_results(&sweep, &results, &trials).unwrap();
    folder.commit().unwrap();

    let path = |name| out.path().join("test").join(name);
    assert_eq!(Results::load(&path(Results::FILE)).unwrap(), results);
    for name in ["summary.csv", "trials.csv"] {
        let text = fs::read_to_string(path(name)).unwrap();
        assert!(text.contains(r"\x3D1+*"), "{text}");
        assert!(
            !text.split([',', '\n']).any(|cell| cell.starts_with(['=', '+', '-', '@'])),
            "{text}"
        );
    }
    let record = fs::read_to_string(path(Results::FILE)).unwrap();
    fs::write(path(Results::FILE), record.replacen(r#""gave_up": 0"#, r#""gave_up": 9"#, 1))
        .unwrap();
    assert!(Results::load(&path(Results::FILE)).unwrap_err().to_string().contains("row 1"));
}

#[test]
fn the_bound_beside_lrp_is_that_of_its_own_theorem_and_holds() {
    let sweep = sweep(
        "trials = 3\n[target.blocks]\nalphabet = 2\nterminals = [10, 100]\n\
         [learner.lrp]\nsize = ['theorem1', 'theorem3']\n[report]\nbound = 'theorem1'",
    );
    for row in sweep.summarise(&sweep.run()).rows {
        let slack = row.upper_bound.unwrap() / row.summary.with_pause.value;
        assert!((1.0..200.0).contains(&slack), "{:?}: {slack}", row.settings);
    }
}

#[test]
fn the_stated_tolerance_is_where_the_check_starts_to_fail() {
    for (key, value) in [("correct", 998), ("repetitions", 0), ("with_pause", 90_000)] {
        let with = |value: f64| check(&format!("[[published]]\n{key} = {value}"));
        let first = with(value.into());
        let (low, high) = first.tolerance(&first.comparisons[0]);
        let step = (high * 1e-3).ceil();
        let outside = [low.floor() - step, high.ceil() + step];
        assert!(with(low.ceil()).passes() && with(high.floor()).passes(), "{key}: {low}, {high}");
        let possible =
            outside.into_iter().filter(|&x| x >= 0.0 && (key != "correct" || x <= 1000.0));
        assert!(possible.map(with).all(|check| check.disagreements().count() == 1), "{key}");
    }
    let blind =
        check("[[published]]\ncorrect = 1000\nwith_pause = 90000\nleast_sd.with_pause = 1e8");
    assert_eq!((blind.passes(), blind.comparisons.len(), blind.agreements().count()), (true, 2, 1));
}
