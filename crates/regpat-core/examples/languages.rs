//! Matches a string, then compares two patterns' languages.

use regpat_core::{Alphabet, Pattern};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pattern: Pattern = "user * logged in from *".parse()?;
    for value in pattern.matcher().values(b"user ann logged in from kiosk").unwrap_or_default() {
        println!("value: {}", value.escape_ascii());
    }

    let wider: Pattern = "user * logged *".parse()?;
    if let Some(witness) = wider.witness_outside(&pattern, &Alphabet::all_bytes()) {
        println!("`{wider}` matches `{}`, and `{pattern}` does not", witness.escape_ascii());
    }
    Ok(())
}
