//! A program with a source of its own. It takes every option of `regpat sweep`:
//!
//! ```sh
//! cargo run --release --example custom_source -- crates/regpat-sweep/examples/tandem.toml
//! ```

use rand::RngExt;
use rand::seq::IndexedRandom;
use regpat_core::{Alphabet, Pattern, Source};
use regpat_sampling::{Simulation, Stepwise, Stream};
use regpat_sweep::Registry;
use serde::{Deserialize, Serialize};

/// Fills each variable with repeats of a random word, as in a genome's tandem repeats.
#[derive(Clone, Copy, Deserialize, Serialize)]
struct Tandem {
    /// The length of the word.
    period: u8,
    /// The most symbols in a variable.
    longest: u8,
}

impl Simulation for Tandem {
    fn source(&self, target: &Pattern, alphabet: &Alphabet, mut stream: Stream) -> Box<dyn Source> {
        let (Self { period, longest }, target, symbols) =
            (*self, target.clone(), alphabet.symbols().to_vec());
        Box::new(Stepwise::new(move |example| {
            example.extend(target.prefix());
            for constant in &target.constants()[1..] {
                let word: Vec<u8> =
                    (0..period).filter_map(|_| symbols.choose(&mut stream).copied()).collect();
                example.extend(word.iter().cycle().take(stream.random_range(0..=longest).into()));
                example.extend(constant);
            }
            true
        }))
    }
}

fn main() -> std::process::ExitCode {
    regpat_sweep::main(Registry::default().add_source::<Tandem>("tandem"))
}
