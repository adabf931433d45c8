//! The tree, the tables and the bets, held to sums over all short strings.

use std::collections::BTreeMap;

use regpat_core::{Alphabet, Automaton, Frequencies, Pattern};

use super::bets::{Bets, END_SHARE, Standing, node_share};
use super::node::{DEAD, End, Node};
use crate::Probability;

/// So small that no bet on one example is won, and so cut short.
const NEVER: Probability = Probability(1e-200);

fn words(alphabet: &Alphabet, length: usize) -> Vec<Vec<u8>> {
    (0..length).fold(vec![Vec::new()], |words, _| {
        let longer = |word: &Vec<u8>| {
            Vec::from_iter(alphabet.symbols().iter().map(|&a| [&word[..], &[a]].concat()))
        };
        words.iter().flat_map(longer).collect()
    })
}

/// All patterns of up to so many terminals, with and without variables at their ends.
fn patterns(alphabet: &Alphabet, terminals: usize) -> Vec<Pattern> {
    let mut all = Vec::new();
    for word in (0..=terminals).flat_map(|length| words(alphabet, length)) {
        for variables in 0..2 << word.len() {
            let mut constants = vec![Vec::new()];
            for place in 0..=word.len() {
                constants.extend((variables >> place & 1 == 1).then(Vec::new));
                constants.last_mut().unwrap().extend(word.get(place));
            }
            all.push(Pattern::from_constants(constants));
        }
    }
    all
}

/// The nodes below the root, and the end, whose rows are those of the pattern's own automaton.
fn path(pattern: &Pattern, alphabet: &Alphabet) -> (Vec<Node>, End) {
    let automaton = Automaton::new(pattern, alphabet);
    let state = |next| if next == automaton.dead() { DEAD } else { next as u32 };
    let rows = (0..=automaton.accepting()).flat_map(|q| automaton.successors(q).map(state));
    let rows: Vec<u32> = rows.collect();
    let mut nodes = vec![Node::root(alphabet.size())];
    for _ in pattern.terminals() {
        let children = nodes[nodes.len() - 1].children(alphabet).into_iter();
        let fitting: Vec<_> = children.filter(|child| rows.starts_with(&child.rows)).collect();
        assert_eq!(fitting.len(), 1, "{pattern} is on one path");
        nodes.extend(fitting);
    }
    let last = &nodes[nodes.len() - 1];
    let end = last.ends.iter().find(|end| rows.ends_with(&end.row)).expect("an end").clone();
    (nodes, end)
}

/// p(x) at each node of a rival's path but the root, and at its end.
fn chances(bets: &Bets, (nodes, end): &(Vec<Node>, End), example: &[u8]) -> Vec<f64> {
    let (mut bets, mut steps, mut chances) = (bets.clone(), u64::MAX, Vec::new());
    bets.add_fresh(example).unwrap();
    let mut parent = bets.at_root();
    for node in &nodes[1..] {
        let mut standing = Standing::new();
        let stands = bets.stands(node, &parent, &mut standing, &mut steps);
        chances.push(if stands { standing.chance } else { 0.0 });
        if !stands {
            return chances;
        }
        parent = standing;
    }
    let at_end = bets.chances_at_end(&nodes[nodes.len() - 1], end, &parent, &mut steps);
    if end.is_open() {
        let bound = bets.bounds_at_open_end(&parent)[example.len()];
        assert!(bound >= at_end[example.len()] * (1.0 - 1e-12));
    }
    chances.push(at_end[example.len()]);
    chances
}

/// The greatest mean factor at the target's own nodes and end, on its examples of `length` symbols.
/// They follow `truth`, and the bets suppose the frequencies `told`.
fn worst_mean(
    (target, guess): (&Pattern, &Pattern),
    (truth, told): (&Frequencies, &Frequencies),
    length: usize,
) -> f64 {
    let (bets, path) = (Bets::new(guess, told, NEVER).unwrap(), path(target, truth.alphabet()));
    let (mut sums, mut total) = (vec![0.0; target.terminal_count() + 1], 0.0);
    for word in words(truth.alphabet(), length).iter().filter(|word| target.is_match(word)) {
        total += truth.of_word(word);
        if guess.is_match(word) {
            for (sum, chance) in sums.iter_mut().zip(chances(&bets, &path, word)) {
                *sum += truth.of_word(word) / chance;
            }
        }
    }
    sums.into_iter().map(|sum| sum / total).fold(0.0, f64::max)
}

fn frequencies(weights: &[f64]) -> Frequencies {
    Frequencies::new(Alphabet::of_size(weights.len()).unwrap(), weights).unwrap()
}

#[test]
fn the_tree_holds_every_language_once() {
    for (size, terminals) in [(2, 5), (3, 3)] {
        let alphabet = Alphabet::of_size(size).unwrap();
        let short: Vec<_> = (0..=terminals + 3).flat_map(|n| words(&alphabet, n)).collect();
        let mut ends = BTreeMap::new();
        for pattern in patterns(&alphabet, terminals) {
            let spelled = path(&pattern, &alphabet).1.pattern();
            assert!(spelled.same_language(&pattern, &alphabet), "{pattern} as {spelled}");
            let matcher = pattern.matcher();
            let language: Vec<_> = short.iter().map(|word| matcher.is_match(word)).collect();
            assert_eq!(*ends.entry(language).or_insert(spelled.clone()), spelled);
        }
    }
}

#[test]
fn the_bets_against_every_true_node_are_fair() {
    let cases = [(&[1.0, 1.0][..], 3, 6), (&[4.0, 1.0], 3, 5), (&[5.0, 2.0, 1.0], 2, 4)];
    for (weights, terminals, length) in cases {
        let symbols = frequencies(weights);
        let all = patterns(symbols.alphabet(), terminals);
        // Every target meets a third of the guesses.
        for (index, target) in all.iter().enumerate() {
            for guess in all.iter().skip(index % 3).step_by(3) {
                let mean = worst_mean((target, guess), (&symbols, &symbols), length);
                assert!(mean <= 1.0 + 1e-12, "{guess} has a mean of {mean} against {target}");
            }
        }
    }
}

#[test]
fn they_are_fair_for_long_blocks_that_overlap_themselves() {
    let symbols = frequencies(&[2.0, 1.0]);
    let all = ["*0010*01*", "*00100*1*", "*0*0101*0", "0*01001*", "*001001*", "*01010*"];
    let all = all.map(|text| text.parse::<Pattern>().unwrap());
    for pair in all.iter().flat_map(|target| all.iter().map(move |guess| (target, guess))) {
        let mean = worst_mean(pair, (&symbols, &symbols), 10);
        assert!(mean > 0.0 && mean <= 1.0 + 1e-12, "{pair:?}: {mean}");
    }
}

#[test]
fn the_same_sum_finds_a_bet_that_supposes_other_frequencies() {
    let (target, guess) = ("*0*1*".parse().unwrap(), "*0*0*1*".parse().unwrap());
    let (truth, told) = (frequencies(&[4.0, 1.0]), frequencies(&[1.0, 1.0]));
    assert!((worst_mean((&target, &guess), (&truth, &truth), 5) - 1.0).abs() < 1e-12);
    assert!(worst_mean((&target, &guess), (&truth, &told), 5) > 1.2);
}

#[test]
fn a_tables_chance_is_the_share_of_the_starts_that_would_match() {
    let symbols = frequencies(&[3.0, 2.0, 1.0]);
    let alphabet = symbols.alphabet();
    let (rival, guess): (Pattern, Pattern) =
        ("*01*0*".parse().unwrap(), "*0*10*2".parse().unwrap());
    let (bets, path) = (Bets::new(&guess, &symbols, NEVER).unwrap(), path(&rival, alphabet));
    let examples =
        words(alphabet, 7).into_iter().filter(|x| rival.is_match(x) && guess.is_match(x));
    let mut least = 1.0f64;
    for example in examples {
        for (node, chance) in ["*0*", "*01*", "*01*0*"].iter().zip(chances(&bets, &path, &example))
        {
            let node = node.parse::<Pattern>().unwrap().matcher();
            let arrives = |y: &[u8]| node.is_match(y) && !node.is_match(&y[..y.len() - 1]);
            let time = (1..).find(|&time| arrives(&example[..time])).unwrap();
            let starts: Vec<_> = words(alphabet, time).into_iter().filter(|y| arrives(y)).collect();
            let matching =
                starts.iter().filter(|y| guess.is_match(&[y, &example[time..]].concat()));
            let share = matching.map(|y| symbols.of_word(y)).sum::<f64>()
                / starts.iter().map(|y| symbols.of_word(y)).sum::<f64>();
            assert!((chance - share).abs() < 1e-12, "{example:?}: {chance} for {share}");
            least = least.min(share);
        }
    }
    assert!(least < 0.9, "the bets win something");
}

#[test]
fn the_shares_of_one_path_sum_to_one() {
    for terminals in [0, 1, 12, 100] {
        let sum = END_SHARE + (1..5000).map(|depth| node_share(depth, terminals)).sum::<f64>();
        assert!((sum - 1.0).abs() < 1e-12);
    }
}
