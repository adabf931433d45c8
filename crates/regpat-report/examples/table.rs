//! Runs a small sweep, and prints its table for a README and for a paper.

use regpat_harness::{Registry, Sweep};
use regpat_report::Table;

const CONFIG: &str = "
trials = 100

[target.mixed]
alphabet = 3
terminals = [4, 6, 8]

[learner.hlrp]
";

fn main() -> Result<(), regpat_harness::Error> {
    let sweep = Sweep::parse("small.toml", CONFIG, &[], &Registry::default())?;
    let table = Table::of(&sweep.summarise(&sweep.run()));
    println!("{}\n{}", table.markdown(), table.latex());
    Ok(())
}
