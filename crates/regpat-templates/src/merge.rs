//! Merges shapes into templates, in rounds.

mod align;
pub(crate) mod draft;
mod group;
mod header;
mod outline;
mod score;

use foldhash::{HashMap, HashSet};

use crate::lex::token::Token;
pub(crate) use crate::merge::group::Group;
use crate::merge::header::Header;
use crate::merge::outline::{Cut, Spread, mix};
pub(crate) use crate::merge::score::may_be_header;
use crate::merge::score::{Member, score};
use crate::tuning::{MAX_ROUNDS, MAX_VARIETY, MAX_WORK, ROUND_SHARE, THRESHOLD};

/// Merges shapes, the clearest cases first, until no place scores as a variable.
///
/// Each comes as its tokens and the number of its different lines.
pub(crate) fn merge<'t>(shapes: impl Iterator<Item = (Vec<Token<'t>>, usize)>) -> Vec<Group<'t>> {
    let groups =
        shapes.enumerate().map(|(number, (tokens, variety))| Group::new(tokens, number, variety));
    let mut groups = by_wording(groups);
    let mut search = Search::default();
    let mut work = 0;
    for round in 0..MAX_ROUNDS {
        work += groups.iter().map(|group| group.outline().len()).sum::<usize>();
        if work > MAX_WORK {
            break;
        }
        let merges = search.merges(&groups);
        tracing::debug!(round, templates = groups.len(), merges = merges.len(), "merging");
        // Header fields go last, when the messages behind them have settled.
        if merges.is_empty() && !search.header.loosen(&mut groups) {
            break;
        }
        make(&merges, &mut groups);
        groups = by_wording(groups.into_iter().filter(|group| !group.shapes.is_empty()));
    }
    groups
}

/// Makes the best of `merges` that do not overlap, and leaves the absorbed groups empty.
fn make(merges: &[Merge], groups: &mut [Group]) {
    let mut taken = vec![false; groups.len()];
    for Merge { members, .. } in merges.iter().filter(|m| m.score >= merges[0].score * ROUND_SHARE)
    {
        if members.iter().all(|&member| !taken[member]) {
            let others: Vec<_> =
                members[1..].iter().map(|&member| std::mem::take(&mut groups[member])).collect();
            groups[members[0]].absorb(others);
        }
        // A group whose best merge must wait makes no worse one meanwhile.
        members.iter().for_each(|&member| taken[member] = true);
    }
}

/// Joins the groups that have the same words, whatever lies between them.
fn by_wording<'t>(groups: impl Iterator<Item = Group<'t>>) -> Vec<Group<'t>> {
    let mut places = HashMap::default();
    let mut joined: Vec<Group> = Vec::new();
    for mut group in groups {
        let place = *places.entry(group.wording()).or_insert(joined.len());
        match joined.get_mut(place) {
            Some(first) => {
                // The same words in other dress are no more evidence than one shape can give.
                let most = MAX_VARIETY.max(first.variety).max(group.variety);
                first.absorb([group]);
                first.variety = first.variety.min(most);
            }
            None => joined.push(group),
        }
    }
    joined
}

/// Groups, by number, that are alike but for some places.
struct Merge {
    members: Vec<usize>,
    score: f64,
}

/// What the rounds have learned, and the room that each uses again.
#[derive(Default)]
struct Search {
    header: Header,
    /// Hashes of the sets of groups that scored too low. They do so until one of them changes.
    refused: HashSet<u64>,
    spread: Spread,
    /// For each key of a round: how many cuts have it, and whether one takes out a word.
    tally: HashMap<u64, (u32, bool)>,
}

impl Search {
    /// The merges that score high enough, best first.
    fn merges(&mut self, groups: &[Group]) -> Vec<Merge> {
        let mut merges = Vec::new();
        for alike in
            self.shared_keys(groups).chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1)
        {
            let versions = alike.iter().map(|&(_, number, _)| groups[number as usize].version());
            let hash = versions.fold(alike[0].0, mix);
            if self.refused.contains(&hash) {
                continue;
            }
            let member = |&(_, number, cut): &(u64, u32, Cut)| {
                let group = &groups[number as usize];
                Member::new(
                    number as usize,
                    group.tokens(),
                    group.variety,
                    group.outline().holes(cut),
                )
            };
            let mut members: Vec<_> = alike.iter().filter_map(member).collect();
            self.header.note(&members, groups);
            let score = score(&mut members);
            if score >= THRESHOLD {
                merges.push(Merge { members: members.iter().map(|m| m.number).collect(), score });
            } else {
                self.refused.insert(hash);
            }
        }
        merges.sort_by(|a, b| b.score.total_cmp(&a.score));
        merges
    }

    /// The cuts that leave of one group what a cut of words leaves of another, by key and group.
    fn shared_keys(&mut self, groups: &[Group]) -> Vec<(u64, u32, Cut)> {
        let Self { spread, tally, .. } = self;
        spread.clear();
        tally.clear();
        for (group, number) in groups.iter().zip(1..) {
            group.outline().words().for_each(|word| spread.add(word, number));
        }
        let mut keys = Vec::new();
        for (group, number) in groups.iter().zip(0..) {
            group.outline().cuts(group.tokens(), spread, |key, cut, has_word| {
                keys.push((key, number, cut));
                let (count, any) = tally.entry(key).or_default();
                (*count, *any) = (*count + 1, *any || has_word);
            });
        }
        keys.retain(|(key, ..)| matches!(tally[key], (2.., true)));
        keys.sort_unstable();
        keys.dedup_by_key(|&mut (key, number, _)| (key, number));
        keys
    }
}
