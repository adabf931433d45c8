//! The one rule for merging: do the words that differ at a place look like values, or like events?

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::draft::join;
use crate::lexicon::{Sense, sense};
use crate::place::{Cut, Outline, Spread, wording};
use crate::token::{Kind, Token};

/// The score from which a place is a variable.
const THRESHOLD: f64 = 1.5;
/// Context beyond this many words for each word cut out adds no evidence.
const FULL_CONTEXT: f64 = 4.0;
/// A variable that is already at a place counts as this many different words.
const VARIABLE_AS_WORDS: f64 = 8.0;
/// The most words in one value.
const MAX_VALUE_WORDS: f64 = 4.0;
/// A round makes only the merges that score at least this share of its best.
const ROUND_SHARE: f64 = 0.6;
/// Bounds the time on text without structure. Logs settle sooner.
const MAX_ROUNDS: usize = 24;

/// Shapes that share a template.
#[derive(Default)]
pub(crate) struct Group<'t> {
    pub(crate) tokens: Vec<Token<'t>>,
    /// The shapes, by number.
    pub(crate) shapes: Vec<usize>,
    /// How many different lines they have, as far as those were counted.
    pub(crate) variety: usize,
}

impl Group<'_> {
    fn absorb(&mut self, other: Self) {
        self.tokens = join(&self.tokens, &other.tokens);
        self.shapes.extend(other.shapes);
        self.variety += other.variety;
    }
}

/// Merges groups, the clearest cases first, until no place scores as a variable.
pub(crate) fn merge<'t>(groups: impl Iterator<Item = Group<'t>>) -> Vec<Group<'t>> {
    let mut groups = by_wording(groups);
    for round in 0..MAX_ROUNDS {
        let merges = merges(&groups);
        tracing::debug!(round, templates = groups.len(), merges = merges.len(), "merging");
        let Some(&(best, _)) = merges.first() else { break };
        let mut taken = vec![false; groups.len()];
        for (_, members) in merges.iter().take_while(|(score, _)| *score >= best * ROUND_SHARE) {
            if members.iter().all(|&member| !taken[member]) {
                for &member in &members[1..] {
                    let other = std::mem::take(&mut groups[member]);
                    groups[members[0]].absorb(other);
                }
            }
            // A group whose best merge must wait makes no worse one meanwhile.
            members.iter().for_each(|&member| taken[member] = true);
        }
        groups = by_wording(groups.into_iter().filter(|group| !group.shapes.is_empty()));
    }
    groups
}

/// Joins the groups that have the same words, whatever lies between them.
fn by_wording<'t>(groups: impl Iterator<Item = Group<'t>>) -> Vec<Group<'t>> {
    let mut places = HashMap::default();
    let mut joined: Vec<Group> = Vec::new();
    for group in groups {
        let place = *places.entry(wording(&group.tokens)).or_insert(joined.len());
        match joined.get_mut(place) {
            Some(first) => first.absorb(group),
            None => joined.push(group),
        }
    }
    joined
}

/// Each set of groups that are alike but for places that score as variables, best first.
fn merges(groups: &[Group]) -> Vec<(f64, Vec<usize>)> {
    let mut spread = Spread::default();
    for group in groups {
        let words = group.tokens.iter().filter(|token| token.kind == Kind::Word);
        for word in words.map(Token::word).collect::<HashSet<_>>() {
            *spread.entry(word).or_default() += 1;
        }
    }
    let mut holes = Vec::new();
    let mut keys: Vec<(u64, u32, Cut)> = Vec::new();
    for (number, group) in groups.iter().enumerate() {
        let outline = Outline::new(&group.tokens, &spread);
        for cut in outline.cuts() {
            keys.push((outline.apply(cut, &mut holes), number as u32, cut));
        }
    }
    keys.sort_unstable();
    keys.dedup_by_key(|&mut (key, number, _)| (key, number));

    let mut merges = Vec::new();
    for alike in keys.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1) {
        let members = alike.iter().filter_map(|&(_, number, cut)| {
            let group = &groups[number as usize];
            Outline::new(&group.tokens, &spread).apply(cut, &mut holes);
            Member::new(number as usize, group, &holes)
        });
        let members: Vec<_> = members.collect();
        let score = score(&members);
        if members.len() > 1 && score > THRESHOLD {
            merges.push((score, members.iter().map(|member| member.number).collect()));
        }
    }
    merges.sort_by(|a, b| b.0.total_cmp(&a.0));
    merges
}

/// The log odds that the members' holes are variables: those of the weakest hole, and the context.
fn score(members: &[Member]) -> f64 {
    let holes = members.iter().map(|member| member.fillers.len()).min().unwrap_or(0);
    let weakest = (0..holes).map(|hole| evidence(members, hole)).fold(f64::INFINITY, f64::min);
    weakest + members.iter().map(|member| member.context).sum::<f64>() / members.len() as f64
}

/// Many different words at a hole speak for a variable; each recurring with many values, against.
fn evidence(members: &[Member], hole: usize) -> f64 {
    let mut words: BTreeMap<u64, (usize, f64)> = BTreeMap::new();
    let mut known = 0.0;
    for member in members {
        match member.fillers[hole] {
            Filler::Variable => known = VARIABLE_AS_WORDS,
            Filler::Words { hash, prior } => {
                words.entry(hash).or_insert((0, prior)).0 += member.variety
            }
        }
    }
    let count = words.len() as f64;
    if count + known < 2.0 || words.is_empty() {
        return f64::NEG_INFINITY;
    }
    let each = words.values().map(|&(variety, prior)| prior - (variety as f64).ln());
    (count + known).ln() + each.sum::<f64>() / count
}

/// A group, seen through one cut.
struct Member {
    number: usize,
    variety: usize,
    fillers: Vec<Filler>,
    /// The evidence that lies in how much of the template the cut leaves.
    context: f64,
}

/// What a member has in a hole.
#[derive(Clone, Copy)]
enum Filler {
    Variable,
    Words { hash: u64, prior: f64 },
}

impl Member {
    /// None if the cut takes out too much for values.
    fn new(number: usize, group: &Group, holes: &[Range<usize>]) -> Option<Self> {
        let tokens = &group.tokens[..];
        let sizes = || holes.iter().map(|hole| size(&tokens[hole.clone()]));
        let cut: f64 = sizes().sum();
        let kept = size(tokens) - cut;
        let fillers: Vec<_> = holes.iter().map(|hole| filler(tokens, hole.clone())).collect();
        let is_value = |(size, filler): (f64, &Filler)| match *filler {
            Filler::Words { prior, .. } if size > 1.0 => size <= MAX_VALUE_WORDS && prior >= 0.0,
            _ => true,
        };
        (kept >= cut.max(1.0) && sizes().zip(&fillers).all(is_value)).then(|| {
            let context = (kept / cut.max(1.0)).min(FULL_CONTEXT).ln() / 2.0;
            Self { number, variety: group.variety, fillers, context }
        })
    }
}

/// How many words `tokens` hold. Without spaces, a word is about two characters.
fn size(tokens: &[Token]) -> f64 {
    let words = tokens.iter().filter(|token| token.kind == Kind::Word);
    words.map(|word| if word.is_unspaced() { 0.5 } else { 1.0 }).sum()
}

fn filler(tokens: &[Token], hole: Range<usize>) -> Filler {
    let (before, inside, after) =
        (&tokens[..hole.start], &tokens[hole.clone()], &tokens[hole.end..]);
    let words = || inside.iter().filter(|token| token.kind == Kind::Word);
    if words().next().is_none() {
        return Filler::Variable;
    }
    let previous = before.iter().rev().find(|token| token.is_content());
    let is_named = previous.is_some_and(|word| sense(word.text) == Sense::Naming);
    let is_quoted = before.last().is_some_and(|mark| mark.is_mark(b"\"'`([<>"))
        && after.first().is_some_and(|mark| mark.is_mark(b"\"'`)]<>"));
    let is_telling = words().any(|word| sense(word.text) == Sense::Telling);
    let is_phrase = size(inside) > 1.0 && size(after) == 0.0 && !is_quoted;
    let prior = match () {
        _ if is_telling => -1.5,
        _ if is_phrase => -0.5,
        _ if is_named => 2.0,
        _ if is_quoted => 0.1,
        _ => 0.0,
    };
    Filler::Words { hash: wording(inside), prior }
}
