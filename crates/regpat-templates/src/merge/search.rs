//! Finds the templates that are alike but for some places, and scores them.

use foldhash::HashMap;

use crate::merge::cuts::{Keyed, Spread};
use crate::merge::group::Group;
use crate::merge::header::Header;
use crate::merge::score::{Member, score};
use crate::merge::wording::mix;
use crate::tuning::THRESHOLD;

/// Groups, by their places, that are alike but for what they have in some holes.
#[derive(Clone)]
pub(super) struct Merge {
    pub(super) members: Vec<usize>,
    pub(super) score: f64,
}

/// What the rounds have learned.
#[derive(Default)]
pub(super) struct Search {
    pub(super) header: Header,
    spread: Spread,
    /// The merge, if any, that some groups gave. They give it again until one of them changes.
    scored: HashMap<u64, Option<Merge>>,
}

impl Search {
    /// The merges that score high enough, best first.
    pub(super) fn merges(&mut self, groups: &mut [Option<Group>]) -> Vec<Merge> {
        groups.iter_mut().flatten().for_each(|group| group.number_words(&mut self.spread));
        self.spread.count(groups.iter().flatten().filter_map(Group::cuts));
        groups.iter_mut().flatten().for_each(|group| group.choose_cuts(&self.spread));

        let mut merges = Vec::new();
        for alike in meetings(groups).chunk_by(|a, b| a.keyed.key == b.keyed.key) {
            if alike.len() > 1 && alike.iter().any(|cut| cut.keyed.takes_a_word) {
                let hash =
                    alike.iter().map(|cut| cut.group.version()).fold(alike[0].keyed.key, mix);
                let merge =
                    self.scored.entry(hash).or_insert_with(|| judge(alike, &mut self.header));
                merges.extend(merge.clone());
            }
        }
        merges.sort_by(|a, b| b.score.total_cmp(&a.score));
        merges
    }
}

/// A cut in the group at some place.
struct Meeting<'g, 't> {
    keyed: Keyed,
    place: usize,
    group: &'g Group<'t>,
}

/// The cuts whose key another may have, by key and group.
fn meetings<'g, 't>(groups: &'g [Option<Group<'t>>]) -> Vec<Meeting<'g, 't>> {
    let all = || {
        let present = groups.iter().enumerate().filter_map(|(at, g)| Some((at, g.as_ref()?)));
        present.flat_map(|(place, group)| {
            let keyed = group.cuts().map_or(&[][..], |cuts| cuts.keyed());
            keyed.iter().map(move |&keyed| Meeting { keyed, place, group })
        })
    };
    // Most keys are alone, and counting their first bits spares sorting them.
    let mut counts = vec![0u8; (8 * all().count()).next_power_of_two()];
    let size = counts.len();
    let cell = |cut: &Meeting| cut.keyed.key as usize & (size - 1);
    all().for_each(|cut| counts[cell(&cut)] = counts[cell(&cut)].saturating_add(1));
    let mut shared = Vec::new();
    all().filter(|cut| counts[cell(cut)] > 1).for_each(|cut| shared.push(cut));
    shared.sort_unstable_by_key(|cut| (cut.keyed.key, cut.place, cut.keyed.cut));
    shared.dedup_by_key(|cut| (cut.keyed.key, cut.place));
    shared
}

/// The merge of the groups that meet by one key, if it scores high enough.
fn judge(alike: &[Meeting], header: &mut Header) -> Option<Merge> {
    let members = alike.iter().filter_map(|&Meeting { keyed: Keyed { cut, .. }, place, group }| {
        let (outline, tokens) = (group.outline(), group.tokens());
        Some((Member::new(place, tokens, group.variety, outline.holes(cut))?, outline, cut))
    });
    let members: Vec<_> = members.collect();
    header.note(&members);
    let mut members = members.into_iter().map(|(member, ..)| member).collect();
    let score = score(&mut members);
    let members = || members.iter().map(|member| member.place).collect();
    (score >= THRESHOLD).then(|| Merge { members: members(), score })
}
