//! The outcomes of a template's records. A word that keeps changing in them is a name, and becomes `*`.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use regpat_core::Outcomes;

use crate::outcome::RecordOutcome;
use crate::outcome::wording::is_failure;
use crate::tuning::{MAX_WORDINGS, MIN_NAMES, MIN_STATE_NAMES};
use crate::vocabulary::{Meaning, Role};

/// Stands for a name in a wording.
const NAME: &str = "*";

/// The states of a number that may be a status of HTTP, under a key that is not known for one.
pub(super) const MAYBE_SUCCESS: &str = "2xx";
pub(super) const MAYBE_ERROR: &str = "5xx";

type Counts = BTreeMap<String, u64>;

/// Counts `more` records with this `outcome`.
#[inline]
pub(crate) fn add(outcomes: &mut Outcomes, outcome: &RecordOutcome, more: u64) {
    let add = |counts: &mut Counts, wording: &str| match counts.get_mut(wording) {
        Some(count) => *count += more,
        None => drop(counts.insert(wording.into(), more)),
    };
    if !outcome.is_plain() {
        outcome.failure().inspect(|failure| add(&mut outcomes.failures, failure));
        outcome.states().for_each(|state| add(&mut outcomes.states, state));
        bound(outcomes);
    }
}

/// Adds the counts of `other`, and keeps the wordings within their bound.
pub(crate) fn merge(outcomes: &mut Outcomes, other: Outcomes) {
    sum(outcomes, other);
    bound(outcomes);
}

/// Adds the counts of `other`, and forgets no wording.
pub(crate) fn sum(Outcomes { failures, states, .. }: &mut Outcomes, other: Outcomes) {
    for (counts, more) in [(failures, other.failures), (states, other.states)] {
        for (wording, count) in more {
            // A file may give any count.
            let sum = counts.entry(wording).or_default();
            *sum = sum.saturating_add(count);
        }
    }
}

fn bound(outcomes: &mut Outcomes) {
    if outcomes.failures.len().max(outcomes.states.len()) > 2 * MAX_WORDINGS {
        settle(outcomes);
    }
}

/// Puts `*` for the names, and then forgets the rarest wordings if they are too many. Those are new
/// when they come again, so no failure is ever hidden for want of room.
pub(crate) fn settle(outcomes: &mut Outcomes) {
    for (counts, least) in
        [(&mut outcomes.failures, MIN_NAMES), (&mut outcomes.states, MIN_STATE_NAMES)]
    {
        if counts.len() > 1 {
            *counts = with_names(counts, least);
        }
        if counts.len() > MAX_WORDINGS {
            let mut all: Vec<_> = std::mem::take(counts).into_iter().collect();
            all.sort_by_key(|(wording, count)| {
                (!wording.contains(NAME), std::cmp::Reverse(*count))
            });
            counts.extend(all.into_iter().take(MAX_WORDINGS));
        }
    }
}

/// Forgets the numbers that only looked like statuses: those of a key that lacks one in most of the
/// calm records. The template has `records` in all.
pub(crate) fn drop_false_statuses(Outcomes { failures, states, .. }: &mut Outcomes, records: u64) {
    let (all, calm) = (states.clone(), records.saturating_sub(failures.values().sum()));
    let count = |key: &str, status| all.get(&[key, status].concat()).copied();
    states.retain(|state, _| {
        let key = state.strip_suffix(MAYBE_SUCCESS).or(state.strip_suffix(MAYBE_ERROR));
        let errors = |key| count(key, MAYBE_ERROR).unwrap_or(0);
        key.is_none_or(|key| {
            count(key, MAYBE_SUCCESS).is_some_and(|n| 2 * (n + errors(key)) >= calm)
        })
    });
}

/// Whether `state` is no news beside `states`. A number is a 5xx only where statuses have stood.
pub(crate) fn knows_state(states: &Counts, state: &str) -> bool {
    let is_no_status = |key: &str| !states.contains_key(&[key, MAYBE_SUCCESS].concat());
    state.ends_with(MAYBE_SUCCESS)
        || state.strip_suffix(MAYBE_ERROR).is_some_and(is_no_status)
        || find_wording(states, state).is_some()
}

/// The one among `counts` that `wording` is, with any word for each name.
pub fn find_wording<'c>(counts: &'c BTreeMap<String, u64>, wording: &str) -> Option<&'c str> {
    let covers = |known: &&String| {
        let mut words = wording.split(' ');
        let is_same = |known| {
            words.next().is_some_and(|word| word == known || known == NAME && may_be_name(word))
        };
        known.contains(NAME) && known.split(' ').all(is_same) && words.next().is_none()
    };
    let exact = counts.get_key_value(wording).map(|(known, _)| known);
    exact.or_else(|| counts.keys().find(covers)).map(String::as_str)
}

/// `counts` with `*` wherever at least `least` wordings differ only in a few words.
fn with_names(counts: &Counts, least: usize) -> Counts {
    let mut alike: HashMap<_, Vec<_>> = HashMap::default();
    for (wording, &count) in counts {
        let words: Vec<_> = wording.split(' ').collect();
        let fixed: Vec<_> =
            words.iter().map(|&word| if may_be_name(word) { "" } else { word }).collect();
        alike.entry(fixed).or_default().push((words, count));
    }
    let mut named = Counts::new();
    for wordings in alike.into_values() {
        // Two are enough where the wording says that a name follows.
        let least_at = |words: &[&str], at: usize| {
            let is_introduced = at > 0 && Meaning::of(words[at - 1].as_bytes()).is(Role::Naming);
            if is_introduced { 2 } else { least }
        };
        let varies = |at: usize| {
            let words: HashSet<_> = wordings.iter().map(|(words, _)| words[at]).collect();
            words.contains(NAME) || words.len() >= least_at(&wordings[0].0, at)
        };
        let places: Vec<_> = (0..wordings[0].0.len()).filter(|&at| varies(at)).collect();
        let mut by_rest: HashMap<_, Vec<_>> = HashMap::default();
        for (words, count) in &wordings {
            let mut rest = words.clone();
            places.iter().for_each(|&at| rest[at] = NAME);
            by_rest.entry(rest).or_default().push((words, *count));
        }
        for (rest, members) in by_rest {
            let needed = places.iter().map(|&at| least_at(&rest, at)).max().unwrap_or(0);
            let is_one = 2 * places.len() <= rest.len()
                && (members.len() >= needed || members.iter().any(|(words, _)| **words == rest));
            for (words, count) in members {
                *named.entry(if is_one { &rest } else { words }.join(" ")).or_default() += count;
            }
        }
    }
    named
}

/// A key, a class such as `5xx` and a word of failure are never names.
fn may_be_name(word: &str) -> bool {
    let last = word.rsplit('.').next().unwrap_or(word);
    !word.ends_with(':') && !word.ends_with("xx") && !is_failure(last.as_bytes())
}
