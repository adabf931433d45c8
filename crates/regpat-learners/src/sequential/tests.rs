//! Every bet is fair: summed over all short strings, it gains nothing under any target that it is
//! meant to beat. Each test also plants an unfair bet, which the same sum must find.

use regpat_core::{Alphabet, Ballot, Pattern};

use super::chances::Chances;
use super::duel::Duel;
use super::length::LengthBet;
use super::race::{Race, Whole};
use super::rests::{Candidate, Rests};
use super::shares::Shares;
use super::strays::{StrayBets, Terms};
use crate::store::{Store, find};

const FAIR: f64 = 1.0 + 1e-9;

fn alphabet(size: usize) -> Alphabet {
    Alphabet::of_size(size).unwrap()
}

fn strings(size: usize, length: usize) -> Vec<Vec<u8>> {
    let Ok(all) = Ballot::new(alphabet(size), length) else { return vec![Vec::new()] };
    (0..all.candidate_count()).map(|index| all.candidate(index)).collect()
}

fn chances(size: usize, c: usize) -> Chances {
    let mut chances = Chances::new(size, c, 100);
    chances.extend(20).unwrap();
    chances
}

/// The greatest mean wealth that one example of `target` brings, over the lengths up to `longest`.
/// Any law of lengths is a mixture of those.
fn gain(size: usize, longest: usize, target: &Pattern, wealth: impl Fn(&Store) -> f64) -> f64 {
    let matcher = target.matcher();
    let mean = |length| {
        let mut examples = strings(size, length);
        examples.retain(|example| matcher.is_match(example));
        let won = examples.iter().map(|example| {
            let mut store = Store::new();
            store.push(example);
            wealth(&store).exp()
        });
        won.sum::<f64>() / examples.len() as f64
    };
    let means = (target.terminal_count()..=longest).map(mean);
    means.inspect(|mean| assert!(!mean.is_nan())).fold(0.0, f64::max)
}

/// Where the leftmost match of `blocks` ends in the store's one example; past its end for a miss.
fn cursor(store: &Store, blocks: &[Vec<u8>]) -> usize {
    let end = store.ends()[0];
    blocks.iter().try_fold(0, |at, block| find(store.text(), block, at, end)).unwrap_or(end + 1)
}

/// The most that a duel gains against a true block; or with `tamper`, that [`unpaired`] does.
fn duel_gain(targets: &[Pattern], size: usize, longest: usize, tamper: bool) -> f64 {
    let mut most = 0.0_f64;
    for target in targets {
        for (place, truth) in target.blocks().iter().enumerate() {
            let chances = chances(size, truth.len());
            for wrong in strings(size, truth.len()).into_iter().filter(|wrong| wrong != truth) {
                for (blocks, halvings) in [(1, 0), (3, 0), (2, 1)] {
                    let wealth = |store: &Store| {
                        let proved = &target.blocks()[..place];
                        let found = |block: &Vec<u8>| Candidate {
                            cursors: vec![cursor(
                                store,
                                &[proved, std::slice::from_ref(block)].concat(),
                            )],
                            block: block.clone(),
                        };
                        let (ours, rival) = (found(&wrong), found(truth));
                        let rests = Rests { store, cursors: &[cursor(store, proved)] };
                        let duel =
                            Duel { rests, ours: &ours, rival: &rival, blocks, chances: &chances };
                        if tamper { unpaired(&duel) } else { duel.wealth(halvings) }
                    };
                    most = most.max(gain(size, longest, target, wealth));
                }
            }
        }
    }
    most
}

/// The unfair bet on whichever block comes first, whether or not the other could have.
fn unpaired(duel: &Duel) -> f64 {
    if duel.ours.cursors < duel.rival.cursors { 1.5_f64.ln() } else { 0.5_f64.ln() }
}

fn targets(size: usize, c: usize, blocks: usize) -> Vec<Pattern> {
    strings(size, c * blocks).iter().map(|word| Pattern::from_blocks(word.chunks(c))).collect()
}

#[test]
fn no_duel_gains_against_the_true_block() {
    for (size, c, blocks, longest) in
        [(2, 2, 1, 10), (2, 2, 2, 9), (2, 3, 1, 10), (2, 3, 2, 8), (2, 4, 1, 8), (3, 2, 1, 5)]
    {
        let most = duel_gain(&targets(size, c, blocks), size, longest, false);
        assert!((0.5..FAIR).contains(&most), "{size} symbols, {blocks} blocks of {c}: {most}");
    }
    assert!(duel_gain(&targets(2, 2, 1), 2, 10, true) > 1.05);
}

/// The first step towards blocks of mixed lengths.
#[test]
fn a_duel_stays_fair_whatever_the_other_blocks_are() {
    let mixed = ["*00*1*", "*1*010*", "*011*00*"].map(|text| text.parse().unwrap());
    assert!(duel_gain(&mixed, 2, 9, false) < FAIR);
}

/// The most that a race gains against the true letters, if it takes the target for `error` letters
/// longer than it is.
fn race_gain(size: usize, letters: usize, longest: usize, error: usize) -> f64 {
    let (chances, mut most) = (chances(size, 1), 0.0_f64);
    for target in targets(size, 1, letters) {
        let truth = target.blocks().concat();
        for guess in (1..=letters).flat_map(|length| strings(size, length)) {
            let Some(place) = guess.iter().zip(&truth).position(|(a, b)| a != b) else { continue };
            for rival in (place + 1..=guess.len()).map(|end| &truth[place..end]) {
                let wealth = |store: &Store| {
                    let examples = Rests { store, cursors: store.starts() };
                    let whole = &Whole::new(examples, guess.len(), &chances);
                    let rests =
                        Rests { store, cursors: &[cursor(store, &target.blocks()[..place])] };
                    let race = Race { rests, ours: &guess[place..], whole, chances: &chances };
                    let wealth = race.wealths(rival).nth(letters + error - guess.len());
                    // The planted bet must gain without the examples that refute its claim.
                    wealth.filter(|wealth| error == 0 || wealth.is_finite()).unwrap_or(f64::MIN)
                };
                most = most.max(gain(size, longest, &target, wealth));
            }
        }
    }
    most
}

#[test]
fn no_race_gains_against_the_true_letters() {
    for (size, letters, longest) in [(2, 1, 9), (2, 2, 9), (2, 3, 8), (2, 4, 7), (3, 2, 5)] {
        let most = race_gain(size, letters, longest, 0);
        assert!((0.99..FAIR).contains(&most), "{size} symbols, {letters} letters: {most}");
    }
    assert!(race_gain(2, 2, 8, 1) > 1.05);
}

#[test]
fn no_bet_on_length_gains_against_a_shorter_target() {
    let gain = |size, target: &Pattern, guess: &Pattern| {
        let (bet, matcher) = (LengthBet::new(guess, &alphabet(size), 100), guess.matcher());
        gain(size, 12 / size + 3, target, |store| match store.iter().all(|x| matcher.is_match(x)) {
            true => bet.wealth(store.iter().map(<[u8]>::len)),
            false => f64::NEG_INFINITY,
        })
    };
    for (size, c, blocks) in [(2, 1, 1), (2, 1, 3), (3, 1, 2), (2, 2, 2), (2, 3, 2)] {
        for guess in targets(size, c, blocks) {
            let shorter = (0..blocks).flat_map(|fewer| targets(size, c, fewer));
            let covered = shorter.filter(|t| c == 1 || guess.blocks().starts_with(t.blocks()));
            let most = covered.map(|target| gain(size, &target, &guess)).fold(0.0, f64::max);
            assert!((0.99..FAIR).contains(&most), "{guess}: {most}");
            assert!(gain(size, &guess, &guess) > 1.05, "it is not fair against {guess} itself");
        }
    }
}

#[test]
fn the_table_has_the_shares_of_any_letters() {
    for (size, letters) in [(2, "*0*0*1*"), (5, "*4*0*0*3*1*1*2*")] {
        let pattern: Pattern = letters.parse().unwrap();
        let chances = chances(size, 1);
        for (r, share) in pattern.shares(&alphabet(size).into()).take(100).enumerate() {
            let ours = chances.row(pattern.blocks().len()).at(r).exp();
            assert!((ours - share).abs() <= 1e-12 * share, "{letters} in {r}");
        }
    }
}

#[test]
fn the_bets_against_a_target_share_no_more_than_delta() {
    let spent = |goal: f64, bets: f64| bets * (-goal).exp();
    let shares = |c| Shares::new(0.3.try_into().unwrap(), 3, c);
    let lengths = |c: usize| -> f64 {
        (1..200).map(|m| spent(shares(c).length_goal(m), 3_f64.powi((c * m) as i32))).sum()
    };
    let (mut duels, mut races, letters) = (lengths(2), lengths(1), 40);
    for (a, b, c) in (0..40 * 40 * 40).map(|n| (n / 1600, n / 40 % 40 + 1, n % 40)) {
        duels += spent(shares(2).duel_goal(a, b, c), 8.0);
        if a + b <= letters {
            let goal = shares(1).race_goal(a, b, c + 1, letters - a - b);
            races += spent(goal, 2.0 * 3_f64.powi(c as i32));
        }
    }
    assert!((0.27..=0.3).contains(&duels) && (0.27..=0.3).contains(&races), "{duels}, {races}");
}

/// The greatest mean factor of a bet against strays that is set for a quarter of junk, when the
/// target has the further block and this share is `junk`. An example that refutes the guess ends it.
fn stray_gain(size: usize, target: &str, lost: usize, junk: f64) -> f64 {
    let (target, alphabet): (Pattern, _) = (target.parse().unwrap(), alphabet(size));
    let mut blocks = target.blocks().to_vec();
    let block = blocks.remove(lost);
    let terms = Terms {
        guess: Pattern::from_blocks(blocks),
        alphabet: &alphabet,
        block_length: block.len(),
        longest: 20,
        junk: 0.25,
        goal: f64::INFINITY,
    };
    let mean = |length, pattern: &Pattern| {
        let mut examples = strings(size, length);
        examples.retain(|example| pattern.matcher().is_match(example));
        let factor = |example: &Vec<u8>| {
            let mut bets = StrayBets::new(terms.clone());
            bets.go_on([&example[..]].into_iter()).unwrap();
            bets.wealth(lost, &block).exp()
        };
        let matching = examples.iter().filter(|example| terms.guess.matcher().is_match(example));
        matching.map(factor).sum::<f64>() / examples.len() as f64
    };
    let mixed =
        |length| (1.0 - junk) * mean(length, &target) + junk * mean(length, &"*".parse().unwrap());
    (target.terminal_count()..=7).map(mixed).fold(0.0, f64::max)
}

#[test]
fn no_bet_against_strays_gains_on_a_true_block() {
    let cases =
        [(2, "*0*", 0), (2, "*00*", 0), (2, "*0*1*1*", 1), (2, "*01*11*", 0), (3, "*12*", 0)];
    for (size, target, lost) in cases {
        for junk in [0.0, 0.1, 0.25] {
            let most = stray_gain(size, target, lost, junk);
            assert!((0.2..FAIR).contains(&most), "{target} with {junk} of junk: {most}");
        }
    }
    assert!(stray_gain(2, "*00*", 0, 0.3) > 1.05);
}
