//! Learns the pattern of some reads, and the templates of a log: `files reads.fastq.gz app.log`.

use regpat::{Corpus, Input, LearnOptions, MineOptions, Mining};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let inputs: Vec<_> = std::env::args_os().skip(1).map(Input::new).collect();
    let (reads, logs) = inputs.split_at_checked(1).ok_or("name the reads, and then a log")?;

    let learned = Corpus::read(reads)?.learn(&LearnOptions::default())?;
    println!("{}", learned.pattern);

    for template in Mining::of(logs, &MineOptions::default())?.templates() {
        println!("{} × {}", template.count, template.pattern);
    }
    Ok(())
}
