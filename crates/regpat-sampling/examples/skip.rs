//! Draws ever shorter examples of a random target, and shows how many draws that skips.

use rand::SeedableRng;
use regpat_core::{Alphabet, Source};
use regpat_sampling::{Distribution, SkippingSource, Stream, Targets};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let alphabet = Alphabet::of_size(4)?;
    let mut stream = Stream::seed_from_u64(1);
    let target = Targets::mixed(alphabet.clone(), 20)?.draw(&mut stream);
    let mut source = SkippingSource::new(&target, &Distribution::new(alphabet), stream)?;

    println!("target {target}");
    for max_len in [60, 40, 30, 20] {
        let example = source.next_positive(max_len, u128::MAX)?.escape_ascii().to_string();
        println!("{example:60} after {} draws", source.draws());
    }
    Ok(())
}
