//! HLRP against a twin that repeats the whole test after every stored word.

use rand::{RngExt, SeedableRng};
use regpat_core::{Alphabet, Examples, Pattern, Source};
use regpat_learners::{Hlrp, HlrpReading, Learner, Told};
use regpat_sampling::{Distribution, Lengths, Sampler, SkippingSource, Stream, Targets};

/// The terminals, if the votes of `words` settle them.
fn test(hlrp: &Hlrp, words: &[Vec<u8>], alphabet: &Alphabet) -> Option<Vec<u8>> {
    let mut rests: Vec<&[u8]> = words.iter().map(Vec::as_slice).collect();
    let (mut terminals, mut leads) = (Vec::new(), Vec::new());
    loop {
        let growth = hlrp.margin_growth.get() * (terminals.len().max(1) as f64).ln();
        let g = hlrp.margin.get() as usize + growth as usize;
        let votes = |symbol| rests.iter().filter(|rest| rest.first() == symbol).count();
        let mut ranked: Vec<_> = alphabet.symbols().iter().map(|s| (votes(Some(s)), *s)).collect();
        ranked.sort_by(|a, b| b.cmp(a));
        let (leader, lead) = (ranked[0].1, ranked[0].0 - ranked[1].0);
        let last_vote_won = lead >= g || hlrp.reading == HlrpReading::Printed;
        if votes(None) >= g && last_vote_won && leads.iter().all(|&lead| lead >= g) {
            return Some(terminals);
        }
        if lead < g {
            return None;
        }
        for rest in &mut rests {
            *rest = &rest[rest.iter().position(|&symbol| symbol == leader)? + 1..];
        }
        terminals.push(leader);
        leads.push(lead);
    }
}

fn by_definition(hlrp: &Hlrp, told: &Told, source: &mut dyn Source) -> (Option<Pattern>, u32) {
    for attempt in 0..hlrp.attempts.get() {
        let (mut words, mut cutoff) = (Vec::<Vec<u8>>::new(), hlrp.max_length);
        let last_draw = source.draws() + u128::from(hlrp.max_draws.get());
        while let Ok(word) = source.next_positive(cutoff, last_draw - source.draws()) {
            words.push(word.to_vec());
            if words.len() > hlrp.max_words.get() as usize
                || words.concat().len() > hlrp.max_symbols as usize
            {
                break;
            }
            cutoff =
                cutoff.min(14 * word.len() / 10 + usize::from(hlrp.reading == HlrpReading::Fitted));
            if let Some(terminals) = test(hlrp, &words, &told.alphabet) {
                return (Some(Pattern::from_blocks(terminals.chunks(1))), attempt);
            }
        }
    }
    (None, hlrp.attempts.get() - 1)
}

#[test]
fn it_stops_at_the_same_word_with_the_same_terminals() {
    let mut endings = [0; 3];
    for seed in 0..1500 {
        let mut stream = Stream::seed_from_u64(seed);
        // Small margins make winners change, and small limits make attempts end.
        let hlrp = Hlrp {
            reading: if stream.random() { HlrpReading::Fitted } else { HlrpReading::Printed },
            margin: stream.random_range(1..=6u32).try_into().unwrap(),
            margin_growth: f64::from(stream.random_range(0..3)).try_into().unwrap(),
            max_symbols: 2500,
            max_words: 150.try_into().unwrap(),
            max_draws: 300_000.try_into().unwrap(),
            attempts: 3.try_into().unwrap(),
            itf: false,
            ..Hlrp::default()
        };
        let alphabet = Alphabet::of_size(stream.random_range(2..=4)).unwrap();
        let targets = Targets::mixed(alphabet.clone(), stream.random_range(0..=6)).unwrap();
        let (target, told) = (targets.draw(&mut stream), Told::new(alphabet.clone()));
        let mut source =
            SkippingSource::new(&target, &Distribution::new(alphabet), stream).unwrap();
        let mut twin = source.clone();

        let outcome = hlrp.learn(&told, &mut source);
        let found = (outcome.hypothesis.ok(), outcome.repetitions);
        assert_eq!(found, by_definition(&hlrp, &told, &mut twin), "seed {seed}");
        assert_eq!(source.counts(), twin.counts(), "seed {seed}");
        endings[if found.0.is_none() { 2 } else { usize::from(found.1 > 0) }] += 1;
    }
    assert!(endings.iter().all(|&runs| runs > 50), "at once, again, never: {endings:?}");
}

/// From eight symbols on, the votes fill several vectors, and a symbol is often far away.
#[test]
fn it_agrees_on_large_alphabets() {
    let hlrp = Hlrp {
        margin: 3.try_into().unwrap(),
        max_words: 200.try_into().unwrap(),
        itf: false,
        ..Hlrp::default()
    };
    let mut answers = 0;
    for (seed, size) in (0..120).zip([8, 9, 17, 40].into_iter().cycle()) {
        let (alphabet, mut stream) =
            (Alphabet::of_size(size).unwrap(), Stream::seed_from_u64(seed));
        let target = Targets::blocks(alphabet.clone(), 1, 2).unwrap().draw(&mut stream);
        let told = Told::new(alphabet.clone());
        let mut source =
            SkippingSource::new(&target, &Distribution::new(alphabet), stream).unwrap();
        let mut twin = source.clone();

        let outcome = hlrp.learn(&told, &mut source);
        answers += usize::from(outcome.hypothesis.is_ok());
        let found = (outcome.hypothesis.ok(), outcome.repetitions);
        assert_eq!(found, by_definition(&hlrp, &told, &mut twin), "seed {seed}");
        assert_eq!(source.counts(), twin.counts(), "seed {seed}");
    }
    assert!(answers > 60, "{answers}");
}

/// Over two symbols, words vote in bundles once there are enough of them. A foreign symbol, or a word
/// that lacks a terminal, may come at any time.
#[test]
fn it_agrees_on_many_binary_words() {
    let (alphabet, mut answers) = (Alphabet::of_size(2).unwrap(), 0);
    for seed in 0..60 {
        let mut stream = Stream::seed_from_u64(seed);
        let margin = stream.random_range(6..=14u32).try_into().unwrap();
        let hlrp = Hlrp { margin, attempts: 1.try_into().unwrap(), ..Hlrp::default() };
        let target = Targets::blocks(alphabet.clone(), 1, 30).unwrap().draw(&mut stream);
        let lengths = Lengths::uniform(50, 66).unwrap();
        let mut sampler = Sampler::new(&target, &alphabet.clone().into(), lengths, 66).unwrap();
        let mut sample: Vec<_> = (0..700).map(|_| sampler.draw(&mut stream).to_vec()).collect();
        let odd = &mut sample[stream.random_range(0..300)];
        match seed % 4 {
            0 => odd[20] = b'x',
            1 => odd[25..].fill(b'0'),
            _ => {}
        }
        let (told, mut source) = (Told::new(alphabet.clone()), Examples::new(&sample));
        let mut twin = source.clone();

        let found = hlrp.learn(&told, &mut source).hypothesis.ok();
        answers += usize::from(found.is_some() && source.counts().used > 256);
        assert_eq!(found, by_definition(&hlrp, &told, &mut twin).0, "seed {seed}");
        assert_eq!(source.counts(), twin.counts(), "seed {seed}");
    }
    assert!(answers >= 10, "{answers}");
}
