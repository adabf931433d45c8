//! The test that proves a guess, on guesses that are right and nearly right.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use regpat_core::{Alphabet, Frequencies, Pattern};
use regpat_learners::{Certificate, Proof};
use regpat_sampling::{Lengths, Sampler, Stream, Targets};

/// The first verdict that is final, or the one after `examples`. It is asked after each of them.
fn verdict(
    (target, guess): (&Pattern, &Pattern),
    symbols: &Frequencies,
    (delta, examples): (f64, usize),
    stream: &mut Stream,
) -> Proof {
    let mut sampler = Sampler::new(target, symbols, Lengths::default(), 40).unwrap();
    let mut certificate = Certificate::new(guess, symbols, delta.try_into().unwrap()).unwrap();
    let mut proof = Proof::Unfinished;
    for _ in 0..examples {
        certificate.add_fresh(sampler.draw(stream)).unwrap();
        proof = certificate.verdict(&mut 100_000);
        if matches!(proof, Proof::Accepted | Proof::Refuted) {
            break;
        }
    }
    proof
}

/// The pattern with one symbol or variable put in, taken out or changed.
fn edited(pattern: &Pattern, alphabet: &Alphabet, stream: &mut Stream) -> Pattern {
    loop {
        let mut text = pattern.to_string().into_bytes();
        let (at, new) =
            (stream.random_range(0..text.len()), *alphabet.symbols().choose(stream).unwrap());
        let edits: [(usize, &[u8]); 5] =
            [(0, &[new]), (0, &[b'*', new, b'*']), (0, b"*"), (1, &[]), (1, &[new])];
        let &(removed, put) = edits.choose(stream).unwrap();
        text.splice(at..at + removed, put.iter().copied());
        let edited: Pattern = String::from_utf8(text).unwrap().parse().unwrap();
        if !edited.same_language(pattern, alphabet) {
            return edited;
        }
    }
}

fn laws() -> [Frequencies; 3] {
    [&[1.0, 1.0][..], &[3.0, 1.0], &[1.0, 1.0, 1.0]].map(|weights| {
        Frequencies::new(Alphabet::of_size(weights.len()).unwrap(), weights).unwrap()
    })
}

#[test]
fn guesses_one_edit_from_the_target_pass_less_often_than_delta() {
    let (mut stream, delta, mut accepted) = (Stream::seed_from_u64(1), 0.5, 0);
    for symbols in laws().iter().cycle().take(600) {
        let target = Targets::mixed(symbols.alphabet().clone(), 4).unwrap().draw(&mut stream);
        let guess = edited(&target, symbols.alphabet(), &mut stream);
        let proof = verdict((&target, &guess), symbols, (delta, 100), &mut stream);
        accepted += usize::from(proof == Proof::Accepted);
    }
    assert!(accepted <= 300, "{accepted} of 600");
}

/// The guess here is too narrow, and few patterns but the target stand in its way.
#[test]
fn the_likeliest_error_comes_but_stays_below_delta() {
    let (target, guess) = ("*".parse().unwrap(), "*0*".parse().unwrap());
    let (symbols, mut stream) = (&laws()[0], Stream::seed_from_u64(1));
    let mut sampler = Sampler::new(&target, symbols, Lengths::uniform(1, 3).unwrap(), 3).unwrap();
    let mut is_accepted = || {
        let mut certificate = Certificate::new(&guess, symbols, 0.1.try_into().unwrap()).unwrap();
        loop {
            certificate.add_fresh(sampler.draw(&mut stream)).unwrap();
            match certificate.verdict(&mut 100_000) {
                Proof::Rival(_) | Proof::Unfinished => {}
                proof => return proof == Proof::Accepted,
            }
        }
    };
    let accepted = (0..2000).filter(|_| is_accepted()).count();
    assert!((20..200).contains(&accepted), "{accepted} of 2,000");
}

#[test]
fn right_guesses_are_accepted_in_any_spelling() {
    let mut stream = Stream::seed_from_u64(1);
    for symbols in laws() {
        for text in ["*", "0*", "*1", "*01*", "*0*1*", "1*001*1*0", "*0101*10*"] {
            let target = text.parse().unwrap();
            let proof = verdict((&target, &target), &symbols, (1e-3, 5000), &mut stream);
            assert_eq!(proof, Proof::Accepted, "{text}");
        }
    }
    let pair = (&"*01*".parse().unwrap(), &"*0*1*".parse().unwrap());
    assert_eq!(verdict(pair, &laws()[0], (1e-3, 500), &mut stream), Proof::Accepted);
    assert_eq!(verdict(pair, &laws()[2], (1e-3, 500), &mut stream), Proof::Rival(pair.0.clone()));
}

#[test]
fn seen_examples_alone_prove_nothing_and_spent_steps_never_accept() {
    let (target, symbols): (Pattern, _) = ("*01*2*".parse().unwrap(), &laws()[2]);
    let mut sampler = Sampler::new(&target, symbols, Lengths::default(), 40).unwrap();
    let mut certificate = Certificate::new(&target, symbols, 1e-3.try_into().unwrap()).unwrap();
    let mut stream = Stream::seed_from_u64(1);
    (0..500).for_each(|_| certificate.add_seen(sampler.draw(&mut stream)).unwrap());
    assert_eq!(certificate.verdict(&mut 1_000_000), Proof::Rival("*".parse().unwrap()));
    (0..500).for_each(|_| certificate.add_fresh(sampler.draw(&mut stream)).unwrap());
    assert_eq!(certificate.verdict(&mut 0), Proof::Unfinished);
    assert_eq!(certificate.verdict(&mut 1000), Proof::Unfinished);
    assert_eq!(certificate.verdict(&mut 1_000_000), Proof::Accepted);
    assert!(certificate.add_fresh(b"01x2").is_err());
    certificate.add_seen(b"01").unwrap();
    assert_eq!(certificate.verdict(&mut 1_000_000), Proof::Refuted);
}

#[test]
fn a_long_prefix_costs_no_more_than_a_long_suffix() {
    let (symbols, mut stream) = (&laws()[2], Stream::seed_from_u64(1));
    for text in
        ["012110220102210012021101*", "012110220102210012021101*2", "*101120210012201022011210"]
    {
        let target = text.parse().unwrap();
        let proof = verdict((&target, &target), symbols, (1e-3, 300), &mut stream);
        assert_eq!(proof, Proof::Accepted, "{text}");
    }
}

#[test]
fn a_guess_that_is_read_backwards_names_its_rival_forwards() {
    let (symbols, mut stream) = (&laws()[2], Stream::seed_from_u64(1));
    let (target, guess): (Pattern, Pattern) =
        ("01*12*".parse().unwrap(), "01*1*2*".parse().unwrap());
    let mut sampler = Sampler::new(&target, symbols, Lengths::default(), 40).unwrap();
    let mut certificate = Certificate::new(&guess, symbols, 1e-3.try_into().unwrap()).unwrap();
    (0..100).for_each(|_| certificate.add_seen(sampler.draw(&mut stream)).unwrap());
    (0..500).for_each(|_| certificate.add_fresh(sampler.draw(&mut stream)).unwrap());
    assert_eq!(certificate.verdict(&mut 10_000_000), Proof::Rival(target));
}

#[test]
fn a_guess_too_long_for_any_bet_is_refused() {
    let test = |terminals| {
        let guess = format!("*{}*", "0".repeat(terminals)).parse().unwrap();
        Certificate::new(&guess, &laws()[0], 1e-3.try_into().unwrap())
    };
    assert!(test(1623).is_ok());
    assert!(test(1624).unwrap_err().to_string().contains("1,623 terminals"));
}
