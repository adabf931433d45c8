//! Sets the paper's learners and its baselines on one target, and shows what each reads.

use rand::SeedableRng;
use regpat_core::{Alphabet, Pattern, Source};
use regpat_learners::{Descriptive, Hlrp, Learner, Lrp, Shortest, Told};
use regpat_sampling::{Distribution, SkippingSource, Stream};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (target, alphabet): (Pattern, _) = ("*01*22*10*21*".parse()?, Alphabet::of_size(3)?);
    let told = Told::new(alphabet.clone()).with_block_length(2);
    let distribution = Distribution::new(alphabet);
    let learners: [(&str, &dyn Learner); 4] = [
        ("lrp", &Lrp::default()),
        ("hlrp", &Hlrp::default()),
        ("shortest", &Shortest::default()),
        ("descriptive", &Descriptive::default()),
    ];
    for (name, learner) in learners {
        let mut source = SkippingSource::new(&target, &distribution, Stream::seed_from_u64(1))?;
        let result = match learner.learn(&told, &mut source).hypothesis {
            Ok(pattern) => pattern.to_string(),
            Err(cause) => format!("gave up: {cause}"),
        };
        println!("{name:12}{:>20} examples  {result}", source.counts().positives);
    }
    Ok(())
}
