//! What a sweep must leave alone, and what it must not start.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use tempfile::{TempDir, tempdir};

const SWEEP: &str = "trials = 3\n[target.blocks]\nalphabet = 2\nterminals = 4\n[learner.hlrp]\n";
const THRESHOLD: &str = "[report]\nthreshold = { axis = 'terminals', share = 0.5 }\n";

/// A folder with `exp.toml`, in which sweeps are run into `out`.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempdir().unwrap());
        project.write("exp.toml", SWEEP);
        project
    }

    /// With results of `exp.toml` that an earlier release wrote.
    fn with_stored(folder: &str) -> Self {
        let project = Self::new();
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(folder);
        for entry in stored.read_dir().unwrap().map(Result::unwrap) {
            let name = format!("out/exp/{}", entry.file_name().display());
            project.write(&name, &fs::read_to_string(entry.path()).unwrap());
        }
        project
    }

    fn name(&self) -> &str {
        self.0.path().file_name().unwrap().to_str().unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
        command.current_dir(&self.0).args(["figures", "--out", "out"]).args(args.split(' '));
        command
    }

    #[track_caller]
    fn runs(&self, args: &str) {
        let output = self.command(args).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    #[track_caller]
    fn refuses(&self, args: &str, cause: &str) {
        let output = self.command(args).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_file_that_a_person_wrote_or_changed_is_not_replaced() {
    for name in
        ["index.html", "exp/summary.csv", "exp/times.csv", "exp/record.json", "exp/correct.svg"]
    {
        for after_a_run in [false, true] {
            let (project, path) = (Project::new(), format!("out/{name}"));
            if after_a_run {
                project.runs("exp.toml");
            }
            let text = project.read(&path) + "a remark";
            project.write(&path, &text);
            project.refuses("exp.toml", "regpat did not write this");
            assert_eq!(project.read(&path), text);
        }
    }
    let project = Project::new();
    project.write("out/exp.shards/1-of-2.shard", "notes");
    project.refuses("exp.toml --shard 1/2", "regpat did not write this");
}

#[test]
fn only_its_own_files_are_removed() {
    let project = Project::new();
    project.write("exp.toml", &format!("{SWEEP}{THRESHOLD}"));
    project.runs("exp.toml");
    assert!(!project.read("out/exp/threshold.tex").is_empty());
    let kept = ["out/exp/threshold.md", "out/exp/notes.txt", "out/.exp.unfinished/notes.txt"];
    kept.iter().for_each(|name| project.write(name, "a remark"));
    project.write("exp.toml", SWEEP);
    project.runs("exp.toml");
    assert!(project.read("out/exp/threshold.tex").is_empty());
    assert!(kept.iter().all(|name| project.read(name) == "a remark"));
}

#[cfg(unix)]
#[test]
fn nothing_behind_a_link_is_touched() {
    let links = [
        ("exp", "theirs"),
        ("exp/trials.csv", "theirs/trials.csv"),
        ("index.html", "theirs/trials.csv"),
        (".exp.unfinished", "theirs"),
        (".exp.unfinished/lock", "theirs/trials.csv"),
        (".exp.unfinished/journal", "theirs/trials.csv"),
    ];
    for (link, target) in links {
        let project = Project::new();
        let link = project.0.path().join("out").join(link);
        project.write("theirs/trials.csv", "data");
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(project.0.path().join(target), &link).unwrap();
        project.refuses("exp.toml", "regpat did not write this");
        assert!(project.read("theirs/trials.csv") == "data" && link.is_symlink());
    }
}

#[test]
fn an_edited_config_replaces_its_results_and_another_of_its_name_does_not() {
    let project = Project::new();
    project.write("other/exp.toml", &SWEEP.replace('4', "6"));
    for part in ["", " --shard 1/2"] {
        project.write("exp.toml", SWEEP);
        project.runs(&format!("exp.toml{part}"));
        project.refuses(&format!("other/exp.toml{part}"), "another config");
        project.write("exp.toml", &SWEEP.replace('4', "5"));
        project.runs(&format!("other/../exp.toml{part}"));
    }
    assert!(project.read("out/exp/resolved.toml").contains("terminals = 5"));
    project.write("other/EXP.toml", SWEEP);
    project.refuses("exp.toml other/EXP.toml", "another config has this name");
}

#[test]
fn a_project_that_has_moved_keeps_its_results() {
    let (old, new) = (Project::new(), Project::new());
    old.runs("exp.toml");
    fs::rename(old.0.path().join("out"), new.0.path().join("out")).unwrap();
    drop(old);
    new.runs("exp.toml --seed 2");
}

#[test]
fn results_that_have_moved_alone_still_know_their_config() {
    let (project, elsewhere) = (Project::new(), Project::new());
    project.runs("exp.toml");
    fs::rename(project.0.path().join("out"), elsewhere.0.path().join("out")).unwrap();
    elsewhere.runs(&format!("../{}/exp.toml --seed 2", project.name()));
}

#[test]
fn no_file_holds_the_path_of_the_config() {
    let project = Project::new();
    let config = format!("../{}/exp.toml", project.name());
    project.runs(&config);
    project.runs(&format!("{config} --shard 1/2"));
    for name in ["exp/.regpat.json", "exp/record.json", "exp.shards/1-of-2.shard", "index.html"] {
        let text = project.read(&format!("out/{name}"));
        assert!(!text.is_empty() && !text.contains(project.name()), "{name}");
    }
}

#[test]
fn a_folder_of_the_second_release_belongs_to_its_config_and_loses_the_path() {
    let project = Project::with_stored("exp-0.2.0");
    assert!(project.read("out/exp/.regpat.json").contains("/project/exp.toml"));
    project.write("other/exp.toml", SWEEP);
    project.refuses("other/exp.toml --seed 2", "another config");
    project.runs("exp.toml --seed 2");
    assert!(project.read("out/exp/resolved.toml").contains("seed = 2"));
    assert!(!project.read("out/exp/.regpat.json").contains("exp.toml"));
}

#[test]
fn a_folder_of_the_first_release_is_ours() {
    let project = Project::with_stored("exp");
    project.write("out/index.html", include_str!("stored/index.html"));
    project.write("out/exp/threshold.md", "a remark");
    project.runs("exp.toml --seed 2");
    assert!(project.read("out/exp/resolved.toml").contains("seed = 2"));
    assert_eq!(project.read("out/exp/threshold.md"), "a remark");
}

#[test]
fn an_output_that_is_an_input_is_refused() {
    let project = Project::new();
    project.write("resolved.toml", SWEEP);
    project.runs("exp.toml resolved.toml");
    project.refuses("out/resolved/resolved.toml", "also an output");
    project.refuses("out/exp/resolved.toml exp.toml", "also an output");

    let config = File::options().append(true).open(project.0.path().join("exp.toml")).unwrap();
    let output = project.command("exp.toml").stdout(config).output().unwrap();
    assert_eq!((output.status.code(), project.read("exp.toml").as_str()), (Some(2), SWEEP));
}

#[test]
fn a_sweep_that_cannot_end_is_refused_with_the_estimate() {
    let project = Project::new();
    let with = |learner: &str| project.write("exp.toml", &SWEEP.replace("[learner.hlrp]", learner));
    with("[learner.descriptive]\nexamples = 1e13\nmax_draws = 1e18");
    project.refuses("exp.toml", "GB of memory");
    project.runs("exp.toml --set max_draws=1000");

    with("[learner.lrp]\n[source]\nmethod = 'plain'");
    project.refuses("exp.toml --set terminals=12", "years");
    project.runs("exp.toml --set learner.lrp.size=1000");
    with("[learner.hlrp]\n[source]\nmethod = 'plain'\npresentation = 'pause-free'");
    project.refuses("exp.toml --set target.blocks.prefix=60", "years");
}
