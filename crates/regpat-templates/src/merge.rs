//! Merges shapes into templates, in rounds.
//!
//! Each round [cuts](cuts) words out of every template. Templates that are alike but for the holes
//! meet in the [search], and a [score] says whether what they have there are values.

mod align;
mod cuts;
pub(crate) mod draft;
mod group;
mod header;
mod outline;
mod score;
mod search;
mod wording;

use foldhash::HashMap;

use crate::lex::token::Token;
pub(crate) use crate::merge::group::Group;
pub(crate) use crate::merge::score::may_be_header;
use crate::merge::search::{Merge, Search};
use crate::tuning::{MAX_ROUNDS, MAX_VARIETY, MAX_WORK, ROUND_SHARE};

/// Merges shapes, the clearest cases first, until no place scores as a variable.
///
/// Each comes as its tokens and the number of its different lines.
pub(crate) fn merge<'t>(shapes: impl Iterator<Item = (Vec<Token<'t>>, usize)>) -> Vec<Group<'t>> {
    let groups =
        shapes.enumerate().map(|(number, (tokens, variety))| Group::new(tokens, number, variety));
    let mut groups: Vec<_> = groups.map(Some).collect();
    join_by_wording(&mut groups);
    let mut search = Search::default();
    let mut work = 0;
    for round in 0..MAX_ROUNDS {
        work += groups.iter().flatten().map(|group| group.outline().len()).sum::<usize>();
        if work > MAX_WORK {
            break;
        }
        let merges = search.merges(&mut groups);
        let templates = || groups.iter().flatten().count();
        tracing::debug!(round, templates = templates(), merges = merges.len(), "merging");
        // Header fields go last, when the messages behind them have settled.
        if merges.is_empty() && !search.header.loosen(groups.iter_mut().flatten()) {
            break;
        }
        make(&merges, &mut groups);
        join_by_wording(&mut groups);
    }
    groups.into_iter().flatten().collect()
}

/// Makes the best of `merges` that do not overlap.
fn make(merges: &[Merge], groups: &mut [Option<Group>]) {
    let mut taken = vec![false; groups.len()];
    for Merge { members, .. } in merges.iter().filter(|m| m.score >= merges[0].score * ROUND_SHARE)
    {
        if members.iter().all(|&member| !taken[member]) {
            unite(members, groups);
        }
        // A group whose best merge must wait makes no worse one meanwhile.
        members.iter().for_each(|&member| taken[member] = true);
    }
}

/// Joins the groups that have the same words, whatever lies between them.
fn join_by_wording(groups: &mut [Option<Group>]) {
    let mut firsts = HashMap::with_capacity_and_hasher(groups.len(), Default::default());
    let mut alike: HashMap<usize, Vec<usize>> = HashMap::default();
    for (place, group) in groups.iter().enumerate() {
        let first = group.as_ref().map(|group| *firsts.entry(group.wording).or_insert(place));
        if let Some(first) = first.filter(|&first| first != place) {
            alike.entry(first).or_insert_with(|| vec![first]).push(place);
        }
    }
    for members in alike.values() {
        let union = unite(members, groups);
        // The same words in other dress are no more evidence than one shape can give.
        let most = union.sources.iter().map(|source| source.variety).fold(MAX_VARIETY, usize::max);
        union.variety = union.variety.min(most);
    }
}

/// Puts the union of the groups at these places in the place of the first.
fn unite<'g, 't>(members: &[usize], groups: &'g mut [Option<Group<'t>>]) -> &'g mut Group<'t> {
    let sources = members.iter().filter_map(|&member| groups[member].take()).collect();
    groups[members[0]].insert(Group::union(sources))
}
