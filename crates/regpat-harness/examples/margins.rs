//! Asks how HLRP's margin trades examples for mistakes, without touching a file.

use regpat_harness::{Registry, Sweep};

const CONFIG: &str = "
trials = 200

[target.blocks]
alphabet = 2
terminals = 20

[learner.hlrp]
margin = [2, 5, 10]
";

fn main() -> Result<(), regpat_harness::Error> {
    let sweep = Sweep::parse("margins.toml", CONFIG, &[], &Registry::default())?;
    for row in sweep.summarise(&sweep.run()).rows {
        let (margin, summary) = (row.settings.text("margin"), row.summary);
        let examples = summary.without_pause.value;
        println!(
            "g = {margin:>2}: {} of 200 correct, from {examples:.0} examples",
            summary.correct
        );
    }
    Ok(())
}
