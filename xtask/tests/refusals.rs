//! What a sweep must leave alone, and what it must not start.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use tempfile::{TempDir, tempdir};

const SWEEP: &str = "trials = 3\n[target.blocks]\nalphabet = 2\nterminals = 4\n[learner.hlrp]\n";
const THRESHOLD: &str = "[report]\nthreshold = { axis = 'terminals', share = 0.5 }\n";

/// A folder with `exp.toml`, in which sweeps are run into `out`.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempdir().unwrap());
        desk.write("exp.toml", SWEEP);
        desk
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
    for name in ["index.html", "exp/summary.csv", "exp/record.json", "exp/correct.svg"] {
        for after_a_run in [false, true] {
            let (desk, path) = (Desk::new(), format!("out/{name}"));
            if after_a_run {
                desk.runs("exp.toml");
            }
            let text = desk.read(&path) + "a remark";
            desk.write(&path, &text);
            desk.refuses("exp.toml", "regpat did not write this");
            assert_eq!(desk.read(&path), text);
        }
    }
    let desk = Desk::new();
    desk.write("out/exp.shards/1-of-2.shard", "notes");
    desk.refuses("exp.toml --shard 1/2", "regpat did not write this");
}

#[test]
fn only_its_own_files_are_removed() {
    let desk = Desk::new();
    desk.write("exp.toml", &format!("{SWEEP}{THRESHOLD}"));
    desk.runs("exp.toml");
    assert!(!desk.read("out/exp/threshold.tex").is_empty());
    let kept = ["out/exp/threshold.md", "out/exp/notes.txt", "out/.exp.unfinished/notes.txt"];
    kept.iter().for_each(|name| desk.write(name, "a remark"));
    desk.write("exp.toml", SWEEP);
    desk.runs("exp.toml");
    assert!(desk.read("out/exp/threshold.tex").is_empty());
    assert!(kept.iter().all(|name| desk.read(name) == "a remark"));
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
        let desk = Desk::new();
        let link = desk.0.path().join("out").join(link);
        desk.write("theirs/trials.csv", "data");
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(desk.0.path().join(target), &link).unwrap();
        desk.refuses("exp.toml", "regpat did not write this");
        assert!(desk.read("theirs/trials.csv") == "data" && link.is_symlink());
    }
}

#[test]
fn an_edited_config_replaces_its_results_and_another_of_its_name_does_not() {
    let desk = Desk::new();
    desk.write("other/exp.toml", &SWEEP.replace('4', "6"));
    for part in ["", " --shard 1/2"] {
        desk.write("exp.toml", SWEEP);
        desk.runs(&format!("exp.toml{part}"));
        desk.refuses(&format!("other/exp.toml{part}"), "another config");
        desk.write("exp.toml", &SWEEP.replace('4', "5"));
        desk.runs(&format!("other/../exp.toml{part}"));
    }
    assert!(desk.read("out/exp/resolved.toml").contains("terminals = 5"));
    desk.write("other/EXP.toml", SWEEP);
    desk.refuses("exp.toml other/EXP.toml", "another config has this name");
}

#[test]
fn a_project_that_has_moved_keeps_its_results() {
    let (old, new) = (Desk::new(), Desk::new());
    old.runs("exp.toml");
    fs::rename(old.0.path().join("out"), new.0.path().join("out")).unwrap();
    drop(old);
    new.runs("exp.toml --seed 2");
}

#[test]
fn a_folder_of_the_first_release_is_ours() {
    let desk = Desk::new();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    for entry in stored.join("exp").read_dir().unwrap().map(Result::unwrap) {
        let name = format!("out/exp/{}", entry.file_name().display());
        desk.write(&name, &fs::read_to_string(entry.path()).unwrap());
    }
    desk.write("out/index.html", &fs::read_to_string(stored.join("index.html")).unwrap());
    desk.write("out/exp/threshold.md", "a remark");
    desk.runs("exp.toml --seed 2");
    assert!(desk.read("out/exp/resolved.toml").contains("seed = 2"));
    assert_eq!(desk.read("out/exp/threshold.md"), "a remark");
}

#[test]
fn an_output_that_is_an_input_is_refused() {
    let desk = Desk::new();
    desk.write("resolved.toml", SWEEP);
    desk.runs("exp.toml resolved.toml");
    desk.refuses("out/resolved/resolved.toml", "also an output");
    desk.refuses("out/exp/resolved.toml exp.toml", "also an output");

    let config = File::options().append(true).open(desk.0.path().join("exp.toml")).unwrap();
    let output = desk.command("exp.toml").stdout(config).output().unwrap();
    assert_eq!((output.status.code(), desk.read("exp.toml").as_str()), (Some(2), SWEEP));
}

#[test]
fn a_sweep_that_cannot_end_is_refused_with_the_estimate() {
    let desk = Desk::new();
    let with = |learner: &str| desk.write("exp.toml", &SWEEP.replace("[learner.hlrp]", learner));
    with("[learner.descriptive]\nexamples = 1e13\nmax_draws = 1e18");
    desk.refuses("exp.toml", "GB of memory");
    desk.runs("exp.toml --set max_draws=1000");

    with("[learner.lrp]\n[source]\nmethod = 'plain'");
    desk.refuses("exp.toml --set terminals=12", "years");
    desk.runs("exp.toml --set learner.lrp.size=1000");
    with("[learner.hlrp]\n[source]\nmethod = 'plain'\npresentation = 'pause-free'");
    desk.refuses("exp.toml --set target.blocks.prefix=60", "years");
}
