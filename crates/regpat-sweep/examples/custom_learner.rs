//! A program with a learner of its own. It takes every option of `regpat sweep`:
//!
//! ```sh
//! cargo run --release --example custom_learner -- crates/regpat-sweep/examples/patient.toml
//! ```

use regpat_core::{Pattern, Source, Stop};
use regpat_learners::{Learner, Outcome, Told};
use regpat_sweep::Registry;
use serde::{Deserialize, Serialize};

/// Waits for the shortest example, and takes its symbols for the terminals.
#[derive(Deserialize, Serialize)]
struct Patient {
    /// The draws without a shorter example after which it answers.
    patience: u64,
}

impl Learner for Patient {
    fn learn(&self, told: &Told, source: &mut dyn Source) -> Outcome {
        let mut shortest: Option<Vec<u8>> = None;
        while let Some(max_len) = shortest.as_ref().map_or(Some(1000), |s| s.len().checked_sub(1)) {
            let Ok(example) = source.next_positive(max_len, self.patience.into()) else { break };
            tracing::debug!(length = example.len(), "shorter");
            shortest = Some(example.to_vec());
        }
        let c = told.block_length.unwrap_or(1);
        shortest.map(|word| Pattern::from_blocks(word.chunks(c))).ok_or(Stop::Budget.into()).into()
    }
}

fn main() -> std::process::ExitCode {
    regpat_sweep::main(Registry::default().add::<Patient>("patient"))
}
