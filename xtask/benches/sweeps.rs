//! Times the two sources on the paper's figures, and each shipped sweep through the command.

use std::path::{Path, PathBuf};
use std::process::Command;

use divan::Bencher;
use divan::counter::ItemsCount;
use regpat_harness::{Registry, Sweep};

const CONFIGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../configs");
const FIGURES: [&str; 4] = ["figure1", "figure2", "figure3", "figure4"];

fn main() {
    divan::Divan::default().sample_count(1).sample_size(1).config_with_args().main();
}

fn config(name: &str) -> PathBuf {
    Path::new(CONFIGS).join(format!("{name}.toml"))
}

fn shipped() -> Vec<String> {
    let files = Path::new(CONFIGS).read_dir().unwrap().map(|entry| entry.unwrap().path());
    files.map(|path| path.file_stem().unwrap().display().to_string()).collect()
}

/// Runs a figure's trials on one thread, and counts their draws as the items.
fn draws(bencher: Bencher, figure: &str, overrides: &[&str]) {
    let overrides: Vec<_> = overrides.iter().map(|&text| text.to_owned()).collect();
    let sweep = Sweep::load(&config(figure), &overrides, &Registry::default()).unwrap();
    let run = || {
        let replays = sweep.trial_ids().filter_map(|id| sweep.trial(id));
        replays.map(|replay| replay.row.with_pause as u64).sum::<u64>()
    };
    bencher.counter(ItemsCount::new(run())).bench_local(run);
}

#[divan::bench(args = FIGURES)]
fn skipping_source(bencher: Bencher, figure: &str) {
    draws(bencher, figure, &["trials=100"]);
}

/// A whole trial on the plain source can take a quarter of a minute, so it is cut short.
#[divan::bench(args = FIGURES)]
fn plain_source(bencher: Bencher, figure: &str) {
    let limits = ["learner.hlrp.attempts=1", "learner.hlrp.max_draws=3e5"];
    draws(bencher, figure, &[["trials=5", "source.method=plain"], limits].concat());
}

#[divan::bench(consts = [5, 50], args = shipped())]
fn trials_a_cell<const TRIALS: u32>(name: &str) {
    let out = tempfile::tempdir().unwrap();
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    xtask.arg("figures").arg(config(name)).arg(format!("--trials={TRIALS}")).arg("--out");
    assert!(xtask.arg(out.path()).output().unwrap().status.success(), "{name} failed");
}
