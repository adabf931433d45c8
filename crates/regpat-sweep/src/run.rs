use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use indicatif::HumanDuration;
use regpat_harness::{Error, Folder, Journal, Registry, Results, Shard, Start, Sweep, Trial};
use regpat_report::{Table, describe};
use same_file::Handle;

use crate::check::report_check;
use crate::{Options, Terminal};

/// How long a dry run tries trials, for all its sweeps together.
const PILOT_TIME: Duration = Duration::from_secs(3);

impl Options {
    /// Runs the sweeps at these paths. All are checked before the first trial.
    pub fn run(&self, configs: &[PathBuf], registry: &Registry) -> Result<ExitCode> {
        self.run_configs(configs, registry).map_err(|error| match error.downcast_ref() {
            Some(Error::Panic { id, seed, .. }) => {
                anyhow!("{error}\nTo run it alone, add: --replay {id} --seed {seed}")
            }
            _ => error,
        })
    }

    fn run_configs(&self, configs: &[PathBuf], registry: &Registry) -> Result<ExitCode> {
        if let Some(id) = self.replay {
            let [config] = configs else { bail!("--replay needs exactly one config") };
            return self.replay(config, id, registry).map(|()| ExitCode::SUCCESS);
        }
        let mut sweeps: Vec<Sweep> = Vec::new();
        for path in configs {
            let sweep = Sweep::load(path, &self.overrides(), registry)?;
            if sweeps.iter().any(|other| is_same_name(other.name(), sweep.name())) {
                bail!(
                    "{}: another config has this name, and would share its folder",
                    path.display()
                );
            }
            sweeps.push(sweep);
        }
        refuse_printing_into(configs)?;
        for sweep in &sweeps {
            for caveat in sweep.caveats() {
                Terminal::note(format_args!("{}: {caveat}", sweep.name()));
            }
        }
        let threads = self.threads.map_or(0, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        if self.dry_run {
            Terminal::print(&sweeps.iter().map(grid).collect::<String>())?;
            sweeps.iter().try_for_each(|sweep| {
                note_time(sweep, pool.current_num_threads(), PILOT_TIME / sweeps.len() as u32)
            })?;
            return Ok(ExitCode::SUCCESS);
        }
        if self.partial {
            sweeps.iter().try_for_each(|sweep| self.print_partial(sweep))?;
            return Ok(ExitCode::SUCCESS);
        }
        self.check_outputs(configs, &sweeps)?;
        for sweep in sweeps.iter().filter(|_| !self.merge) {
            sweep.check_cost(self.shard, pool.current_num_threads())?;
        }
        if let Some(shard) = self.shard {
            pool.install(|| sweeps.iter().try_for_each(|sweep| self.run_shard(sweep, shard)))?;
            return Ok(ExitCode::SUCCESS);
        }
        let results =
            pool.install(|| sweeps.iter().map(|s| self.run_whole(s)).collect::<Result<Vec<_>>>())?;
        Terminal::note(format_args!(
            "Tables and plots: {}",
            self.out().join(Folder::PAGE).display()
        ));
        let passes = !self.check || report_check(&results)?;
        Ok(if passes { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// Refuses to replace a config, or any file that the sweeps did not write.
    fn check_outputs(&self, configs: &[PathBuf], sweeps: &[Sweep]) -> Result<()> {
        for sweep in sweeps {
            let resolved = self.out().join(sweep.name()).join(Folder::RESOLVED);
            if let Some(config) = configs.iter().find(|config| is_same(config, &resolved)) {
                bail!("{}: this config is also an output; copy it elsewhere", config.display());
            }
            Folder::check(&self.out(), sweep, self.shard, &regpat_report::usual_files())?;
        }
        Ok(())
    }

    fn run_shard(&self, sweep: &Sweep, shard: Shard) -> Result<()> {
        let mut folder = Folder::open(&self.out(), sweep, Some(shard))?;
        let trials = run_trials(&folder, sweep, Some(shard))?;
        let path = folder.write_shard(sweep, shard, &trials)?;
        folder.commit()?;
        Terminal::note(format_args!(
            "{}: {} trials in {}",
            sweep.name(),
            trials.len(),
            path.display()
        ));
        Ok(())
    }

    fn run_whole(&self, sweep: &Sweep) -> Result<Results> {
        let out = self.out();
        let merged = self.merge.then(|| sweep.merge(&out)).transpose()?;
        let mut folder = Folder::open(&out, sweep, None)?;
        let trials = merged.map_or_else(|| run_trials(&folder, sweep, None), Ok)?;
        let results = sweep.summarise(&trials);
        folder.write_results(sweep, &results, &trials)?;
        for (name, content) in regpat_report::files(&results) {
            folder.write(&name, &content)?;
        }
        folder.write_page(&regpat_report::page(&with_stored(&results, &out)))?;
        folder.commit()?;
        let table = Table::digest(&results).unwrap_or_else(|| Table::of(&results));
        print_table(&results.title, &table)?;
        let mut cells = results.rows.iter().zip(1..);
        if let Some((_, cell)) = cells.find(|(row, _)| row.summary.gave_up == results.trials) {
            let advice = format!("every trial of cell {cell} gave up; --replay {cell}:1 shows why");
            Terminal::note(format_args!("{}: {advice}", sweep.name()));
        }
        match Table::exponents(&results) {
            Some(exponents) => Terminal::print(&format!("{}\n", exponents.plain()))?,
            None if results.layout.exponent => Terminal::note(format_args!(
                "{}: no exponent was fitted; that takes three or more positive numbers along x",
                sweep.name()
            )),
            None => {}
        }
        Ok(results)
    }

    fn print_partial(&self, sweep: &Sweep) -> Result<()> {
        let trials = sweep.trials_so_far(&self.out(), self.shard)?;
        let (results, total) = (sweep.summarise(&trials), sweep.trial_ids_in(self.shard).count());
        let title = format!("{}, after {} of {total} trials", results.title, trials.len());
        print_table(&title, &Table::of(&results))
    }
}

fn print_table(title: &str, table: &Table) -> Result<()> {
    let title: String = title.chars().filter(|c| !c.is_control()).collect();
    Terminal::print(&format!("{title}\n\n{}\n", table.plain()))
}

/// Says how long a run would take, or why it would be refused.
fn note_time(sweep: &Sweep, threads: usize, pilot_time: Duration) -> Result<()> {
    if let Err(refusal) = sweep.check_cost(None, threads) {
        Terminal::note(refusal);
        return Ok(());
    }
    let seconds = sweep.estimate_seconds(pilot_time)?;
    let time = |seconds: f64| HumanDuration(Duration::from_secs_f64(seconds.clamp(1.0, 1e15)));
    let shared =
        (threads > 1).then(|| format!(", or {} on {threads}", time(seconds / threads as f64)));
    Terminal::note(format_args!(
        "{}: about {} on one thread{}",
        sweep.name(),
        time(seconds),
        shared.unwrap_or_default()
    ));
    Ok(())
}

/// Whether two names would be one folder on Windows or macOS, which ignore case.
fn is_same_name(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

fn is_same(a: &Path, b: &Path) -> bool {
    // Opening a pipe, as the comparison does, could wait for ever.
    let is_stored = |path: &Path| path.is_file() || path.is_dir();
    is_stored(a) && is_stored(b) && same_file::is_same_file(a, b).unwrap_or(false)
}

fn refuse_printing_into(configs: &[PathBuf]) -> Result<()> {
    let Ok(stdout) = Handle::stdout() else { return Ok(()) };
    for config in configs.iter().filter(|config| config.is_file()) {
        if Handle::from_path(config).is_ok_and(|config| config == stdout) {
            bail!("{}: this config is also the standard output", config.display());
        }
    }
    Ok(())
}

fn run_trials(folder: &Folder, sweep: &Sweep, shard: Option<Shard>) -> Result<Vec<Trial>> {
    let journal = Journal::open(folder, sweep, shard)?;
    let (name, total) = (sweep.name(), sweep.trial_ids_in(shard).count());
    let bar = Terminal::progress(name, total as u64);
    match journal.start() {
        Start::New => {}
        Start::Resumed(done) => {
            Terminal::note(format_args!(
                "{name}: resuming, with {done} of {total} trials done; --partial shows their table"
            ));
            bar.set_position(done as u64);
            bar.reset_eta();
        }
        Start::Afresh(cause) => {
            Terminal::note(format_args!(
                "{name}: starting afresh; a run was unfinished, but {cause}"
            ));
        }
    }
    Ok(journal.run(|| bar.inc(1))?)
}

/// `new` and the other sweeps that `out` holds, by name.
fn with_stored(new: &Results, out: &Path) -> Vec<Results> {
    let mut all = vec![new.clone()];
    for entry in out.read_dir().into_iter().flatten().flatten() {
        let (name, record) =
            (entry.file_name().to_string_lossy().into_owned(), entry.path().join(Results::FILE));
        if !is_same(&entry.path(), &out.join(&new.name)) && record.is_file() {
            match Results::load(&record) {
                Ok(mut results) => {
                    // Its folder may have been renamed, to keep it from being replaced.
                    results.name = name;
                    all.push(results);
                }
                Err(error) => Terminal::note(format_args!("left off the page: {error}")),
            }
        }
    }
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all
}

fn grid(sweep: &Sweep) -> String {
    let (cells, trials, axes) = (sweep.cells(), sweep.trials_per_cell(), sweep.axes());
    let heading = format!("{}: {} cells × {trials} trials\n", sweep.name(), cells.len());
    let axes = if axes.is_empty() { vec!["learner".to_owned()] } else { axes };
    cells.zip(1..).fold(heading, |text, (cell, number)| {
        text + &format!("{number:>6}  {}\n", describe(cell, &axes))
    })
}

#[cfg(test)]
mod tests {
    use regpat_core::Source;
    use regpat_learners::{Learner, Outcome, Told};

    use super::*;

    #[derive(serde::Deserialize, serde::Serialize)]
    struct Broken;

    impl Learner for Broken {
        fn learn(&self, _: &Told, _: &mut dyn Source) -> Outcome {
            panic!("a bug")
        }
    }

    #[test]
    fn a_panic_gives_the_options_that_replay_it() {
        let folder = tempfile::tempdir().unwrap();
        let config = folder.path().join("broken.toml");
        let text =
            "seed = 5\ntrials = 1\n[target.mixed]\nalphabet = 3\nterminals = 2\n[learner.broken]";
        std::fs::write(&config, text).unwrap();
        let options = Options { out: Some(folder.path().into()), ..Options::default() };
        let error =
            options.run(&[config], Registry::default().add::<Broken>("broken")).unwrap_err();
        assert!(error.to_string().ends_with("a bug\nTo run it alone, add: --replay 1:1 --seed 5"));
    }
}
