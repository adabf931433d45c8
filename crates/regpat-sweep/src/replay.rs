use std::path::Path;

use anyhow::{Context, Result, ensure};
use regpat_core::Pattern;
use regpat_harness::{Folder, Registry, Replay, Sweep, TrialId};
use regpat_report::describe;

use crate::{Options, Terminal};

impl Options {
    pub(crate) fn replay(&self, config: &Path, id: TrialId, registry: &Registry) -> Result<()> {
        let mut sweep = Sweep::load(config, &self.overrides(), registry)?;
        // The row comes from a stored run, whose seed or settings may not be the config's.
        let stored = self.out().join(sweep.name()).join(Folder::RESOLVED);
        if self.overrides().is_empty() && stored.is_file() {
            sweep = Sweep::load(&stored, &[], registry)?;
            Terminal::note(format_args!("Replaying from {}", stored.display()));
        }
        let (cells, trials) = (sweep.cells().len(), sweep.trials_per_cell());
        let absent =
            format!("there is no trial {id}: the sweep has {cells} cells of {trials} trials");
        ensure!(id.trial <= trials, absent);
        let replay = tracing::subscriber::with_default(Terminal::subscriber(), || sweep.trial(id));
        let replay = replay.context(absent)?;

        let settings = sweep.cells().nth(id.cell as usize - 1).context("the trial had a cell")?;
        let mut lines = vec![("cell", describe(settings, &sweep.axes()))];
        lines.extend(account(&replay));
        let shown = lines.iter().filter(|(_, value)| !value.is_empty());
        Terminal::print(
            &shown.map(|(name, value)| format!("{name:<15}{value}\n")).collect::<String>(),
        )
    }
}

fn account(Replay { row, alphabet, target, hypothesis }: &Replay) -> Vec<(&'static str, String)> {
    let mut lines = vec![("target", target.to_string())];
    match hypothesis {
        Ok(found) => {
            lines.extend([("hypothesis", found.to_string()), ("verdict", row.verdict.to_string())]);
            lines.extend(row.miss.map(|miss| ("miss", miss.to_string())));
            lines.extend(row.confidence.map(|confidence| ("confidence", confidence.to_string())));
            for (a, b, name) in [(target, found, "target"), (found, target, "hypothesis")] {
                if let Some(witness) = a.witness_outside(b, alphabet) {
                    let witness = Pattern::from_constants([witness]);
                    lines.push(("witness", format!("\"{witness}\" matches only the {name}")));
                }
            }
        }
        Err(cause) => lines.push(("verdict", format!("{}: {cause}", row.verdict))),
    }
    lines.extend([
        ("repetitions", row.repetitions.to_string()),
        ("without pause", row.without_pause.to_string()),
        ("with pause", row.with_pause.to_string()),
        ("used", row.used.to_string()),
    ]);
    lines
}
