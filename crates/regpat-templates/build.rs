//! Compiles the grammars of values and of stack traces into tables, so that a run need not.

use std::collections::HashMap;
use std::error::Error;
use std::hash::Hash;
use std::{env, fs};

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};

#[path = "src/value/grammar.rs"]
mod grammar;
#[path = "src/record/layout/grammar.rs"]
mod traces;
#[path = "src/vocabulary"]
mod vocabulary {
    #[allow(dead_code, reason = "the grammar needs only some of the lists")]
    pub(crate) mod words;
}

fn main() -> Result<(), Box<dyn Error>> {
    for file in ["value/grammar.rs", "vocabulary/words.rs", "record/layout/grammar.rs"] {
        println!("cargo::rerun-if-changed=src/{file}");
    }
    let out = env::var("OUT_DIR")?;
    let dates = [("Time", grammar::time_in_words())];
    fs::write(format!("{out}/values.rs"), table("SlotKind", &grammar::rules())?)?;
    fs::write(format!("{out}/dates.rs"), table("SlotKind", &dates)?)?;
    fs::write(format!("{out}/layouts.rs"), table("Layout", traces::LAYOUTS)?)?;
    Ok(())
}

/// The source of an `Automaton` for `rules`, which name variants of the enum `kind`. Its state 0 is the dead one.
fn table(kind: &str, rules: &[(&str, impl AsRef<str>)]) -> Result<String, Box<dyn Error>> {
    let expressions: Vec<_> = rules.iter().map(|(_, expression)| expression).collect();
    let dfa = dense::Builder::new()
        .syntax(syntax::Config::new().unicode(false).utf8(false))
        .thompson(thompson::Config::new().utf8(false))
        .configure(dense::Config::new().match_kind(MatchKind::All).start_kind(StartKind::Anchored))
        .build_many(&expressions)?;
    let classes: Vec<_> = (0..=u8::MAX).map(|byte| dfa.byte_classes().get(byte)).collect();
    let bytes =
        (0..=u8::MAX).filter(|&byte| !classes[..byte.into()].contains(&classes[byte as usize]));
    let bytes: Vec<_> = bytes.collect();

    let start = |before| start::Config::new().anchored(Anchored::Yes).look_behind(Some(before));
    let starts = [dfa.start_state(&start(b' '))?, dfa.start_state(&start(b'a'))?];
    let (mut states, mut numbers) = (vec![None], HashMap::new());
    let mut number = |state, states: &mut Vec<_>| match dfa.is_dead_state(state) {
        true => 0,
        false => *numbers.entry(state).or_insert_with(|| {
            states.push(Some(state));
            states.len() - 1
        }),
    };
    let starts = starts.map(|state| number(state, &mut states));
    let (mut next, mut kinds) = (Vec::new(), Vec::new());
    while let Some(&state) = states.get(kinds.len()) {
        let after =
            |&byte| state.map_or(0, |state| number(dfa.next_state(state, byte), &mut states));
        next.extend(bytes.iter().map(after));
        let first_rule = state.filter(|&state| dfa.is_match_state(state)).and_then(|state| {
            (0..dfa.match_len(state)).map(|at| dfa.match_pattern(state, at).as_usize()).min()
        });
        kinds.push(
            first_rule.map_or("None".into(), |rule| format!("Some({kind}::{})", rules[rule].0)),
        );
    }
    let width = bytes.len();
    let (merged, kept) = equivalent_states(&next, &kinds, width);
    let starts = starts.map(|state| merged[state]);
    let rows = kept.iter().flat_map(|state| &next[state * width..][..width]);
    let next: Vec<_> = rows.map(|&state| merged[state]).collect();
    let kinds = kept.iter().map(|&state| &kinds[state][..]).collect::<Vec<_>>().join(",");
    Ok(format!(
        "Automaton {{ classes: {classes:?}, width: {width}, starts: {starts:?}, next: &{next:?}, kinds: &[{kinds}] }}"
    ))
}

/// Moore's minimisation: the number of each state's class, and the first state of each class.
///
/// The library's own keeps rules of one kind apart, and takes minutes in a build script.
fn equivalent_states(next: &[usize], kinds: &[String], width: usize) -> (Vec<usize>, Vec<usize>) {
    let (mut classes, mut firsts) = partition(kinds.iter());
    loop {
        let hash = |(row, &own): (&[usize], &usize)| {
            let mix = |hash: u128, &to: &usize| {
                hash.wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ classes[to] as u128
            };
            row.iter().fold(own as u128, mix)
        };
        let finer = partition(next.chunks(width).zip(&classes).map(hash));
        if finer.1.len() == firsts.len() {
            return finer;
        }
        (classes, firsts) = finer;
    }
}

/// Numbers `keys` in the order in which they first come, and says where that is.
fn partition(keys: impl Iterator<Item = impl Hash + Eq>) -> (Vec<usize>, Vec<usize>) {
    let (mut numbers, mut firsts) = (HashMap::new(), Vec::new());
    let number = |(at, key)| {
        *numbers.entry(key).or_insert_with(|| {
            firsts.push(at);
            firsts.len() - 1
        })
    };
    (keys.enumerate().map(number).collect(), firsts)
}
