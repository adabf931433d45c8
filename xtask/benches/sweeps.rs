//! Times the two sources on the paper's figures, and each shipped sweep through the command.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use regpat_harness::{Registry, Sweep, TrialId};

const CONFIGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../configs");
const TRIALS: u32 = 100;
/// A whole trial on the plain source can take a quarter of a minute, so it is cut short.
const PLAIN: [&str; 3] =
    ["source.method=plain", "learner.hlrp.attempts=1", "learner.hlrp.max_draws=3e5"];

fn main() -> Result<()> {
    sources()?;
    sweeps()
}

/// The draws and the seconds that some trials of a cell take, on one thread.
fn measure(sweep: &Sweep, cell: u32, trials: u32) -> (f64, f64) {
    let start = Instant::now();
    let rows = (1..=trials).filter_map(|trial| sweep.trial(TrialId { cell, trial }));
    (rows.map(|replay| replay.row.with_pause as f64).sum(), start.elapsed().as_secs_f64())
}

/// The plain source's time is what its rate in each row gives for that row's draws.
fn sources() -> Result<()> {
    println!("| Draws a second | plain | skipping | ratio |\n|---|--:|--:|--:|");
    let print = |name: &str, [draws, plain, skipping]: [f64; 3]| {
        println!(
            "| {name} | {:.1e} | {:.1e} | {:.0} |",
            draws / plain,
            draws / skipping,
            plain / skipping
        );
    };
    let mut all = [0.0; 3];
    for name in ["figure1", "figure2", "figure3", "figure4"] {
        let path = Path::new(CONFIGS).join(format!("{name}.toml"));
        let skipping = Sweep::load(&path, &[], &Registry::default())?;
        let plain = Sweep::load(&path, &PLAIN.map(str::to_owned), &Registry::default())?;
        let mut figure = [0.0; 3];
        for cell in 1..=skipping.cells().len() as u32 {
            let (draws, seconds) = measure(&skipping, cell, TRIALS);
            let (plain_draws, plain_seconds) = measure(&plain, cell, 5);
            for (index, value) in
                [draws, draws * plain_seconds / plain_draws, seconds].into_iter().enumerate()
            {
                figure[index] += value;
                all[index] += value;
            }
        }
        print(name, figure);
    }
    print("all four", all);
    Ok(())
}

fn sweeps() -> Result<()> {
    println!("\n| Sweep, in seconds | 5 trials a cell | 50 trials a cell |\n|---|--:|--:|");
    let mut configs =
        Path::new(CONFIGS).read_dir()?.map(|e| Ok(e?.path())).collect::<Result<Vec<_>>>()?;
    configs.sort();
    for config in configs {
        let time = |trials: &str| {
            let (out, start) = (tempfile::tempdir()?, Instant::now());
            let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
            xtask.arg("figures").arg(&config).args(["--trials", trials, "--out"]).arg(out.path());
            ensure!(xtask.output()?.status.success(), "{} failed", config.display());
            Ok(start.elapsed().as_secs_f64())
        };
        let name = config.file_stem().unwrap_or_default().display();
        println!("| {name} | {:.2} | {:.2} |", time("5")?, time("50")?);
    }
    Ok(())
}
