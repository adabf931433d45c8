//! Merges shapes into templates.
//!
//! Shapes with the same [words](signature) share a template at once. Then words are [cut](outline) out
//! of each template, those that are alike but for the holes meet in an [index], and a [score] says
//! whether what they have there are values. The best merges go first, and only the templates that
//! they give are cut anew.

mod align;
pub(crate) mod draft;
pub(crate) mod free_text;
mod group;
mod header;
mod index;
mod keys;
mod outline;
mod prior;
mod score;
mod signature;

use foldhash::HashMap;

use crate::lex::token::Token;
use crate::merge::group::{Group, by_key, unite};
use crate::merge::header::Header;
use crate::merge::index::Index;
use crate::merge::outline::Outline;
use crate::merge::score::{Member, score};
use crate::merge::signature::signature;
use crate::tuning::{MAX_ROUNDS, THRESHOLD};

/// Merges shapes until no place scores as a variable.
///
/// Each comes as its tokens and the number of its different lines.
pub(crate) fn merge<'t>(shapes: impl Iterator<Item = (&'t [Token<'t>], usize)>) -> Vec<Group<'t>> {
    let group = |(number, (tokens, lines))| Group::new(number, tokens, lines);
    let mut groups: Vec<_> = shapes.enumerate().map(group).collect();
    free_text::mask(&mut groups);
    groups.iter_mut().for_each(Group::normalise);
    let groups = by_key(groups, signature).flat_map(unite).collect();
    let groups: Vec<_> = by_key(keys::mask_optional(groups), signature).flat_map(unite).collect();

    let mut merger = Merger { index: Index::new(&groups), ..Merger::default() };
    merger.insert(groups);
    for round in 0..MAX_ROUNDS {
        let merges = merger.merges();
        tracing::debug!(round, merges = merges.len(), "merging");
        // Header fields go last, when the messages behind them have settled.
        let changed = if merges.is_empty() { merger.widen_header() } else { merger.make(merges) };
        if changed.is_empty() && merger.index.pending.is_empty() {
            break;
        }
        merger.insert(changed);
    }
    merger.groups.into_iter().flatten().map(|(group, _)| group).collect()
}

#[derive(Default)]
struct Merger<'t> {
    /// A group that has changed leaves its place empty, and gets a new one.
    groups: Vec<Option<(Group<'t>, Outline)>>,
    /// The place of the group that last had each signature.
    places: HashMap<u64, usize>,
    index: Index,
    header: Header,
}

/// Groups, by their places, that are alike but for the holes that leave `key`.
struct Merge {
    key: u64,
    members: Vec<usize>,
    score: f64,
}

impl<'t> Merger<'t> {
    /// Adds `groups`, each united with any other that has its words.
    fn insert(&mut self, groups: Vec<Group<'t>>) {
        for mut same in by_key(groups, signature) {
            let old = self.places.insert(signature(&same[0].tokens), self.groups.len());
            same.splice(..0, old.and_then(|old| Some(self.groups[old].take()?.0)));
            for group in unite(same) {
                let outline = Outline::new(&group.tokens);
                self.index.insert(self.groups.len(), &outline);
                self.groups.push(Some((group, outline)));
            }
        }
    }

    /// The merges at the pending keys that score high enough, best first.
    fn merges(&mut self) -> Vec<Merge> {
        let mut merges = Vec::new();
        for key in self.index.take_pending() {
            let present = |(at, cut): (usize, _)| Some((at, self.groups[at].as_ref()?, cut));
            let cuts = || self.index.cuts(key).filter_map(present);
            let takes_word = || cuts().any(|(_, (_, outline), cut)| outline.takes_word(cut));
            if cuts().nth(1).is_none() || !takes_word() {
                continue;
            }
            let members =
                cuts().map(|(at, (group, outline), cut)| Member::new(at, group, outline, cut));
            let mut members: Vec<_> = members.flatten().collect();
            self.header.note(&members);
            let score = score(&mut members);
            if score >= THRESHOLD {
                let members = members.iter().rev().map(|member| member.place).collect();
                merges.push(Merge { key, members, score });
            }
        }
        merges.sort_by(|a, b| b.score.total_cmp(&a.score));
        merges
    }

    /// Makes the best of `merges` that do not overlap, and gives the groups that came of them.
    fn make(&mut self, merges: Vec<Merge>) -> Vec<Group<'t>> {
        let (mut made, mut is_claimed) = (Vec::new(), vec![false; self.groups.len()]);
        for Merge { key, members, .. } in merges {
            if members.iter().any(|&member| is_claimed[member]) {
                self.index.pending.push(key);
            } else {
                made.extend(self.union(&members));
            }
            // A group whose best merge must wait makes no worse one meanwhile.
            members.iter().for_each(|&member| is_claimed[member] = true);
        }
        made
    }

    /// Takes the first of `members` out, with the others in it. None if it can take in none of them.
    fn union(&mut self, members: &[usize]) -> Option<Group<'t>> {
        let mut first = self.groups[members[0]].take()?;
        let absorb =
            |&&at: &&usize| self.groups[at].take_if(|(other, _)| first.0.absorb(other)).is_some();
        if members[1..].iter().filter(absorb).count() > 0 {
            return Some(first.0);
        }
        self.groups[members[0]] = Some(first);
        None
    }

    /// Takes out the groups that have a known field of the header, and gives them with a variable there.
    fn widen_header(&mut self) -> Vec<Group<'t>> {
        let fields = self.header.fields();
        let widened = self.groups.iter_mut().filter_map(|place| {
            place.take_if(|(group, outline)| header::widen(&fields, group, outline))
        });
        widened.map(|(group, _)| group).collect()
    }
}
