//! Merges shapes into templates, in rounds.

mod align;
pub(crate) mod draft;
mod header;
mod outline;
mod score;

use foldhash::{HashMap, HashSet};

use crate::lex::token::{Kind, Token};
use crate::merge::draft::join;
use crate::merge::header::Header;
use crate::merge::outline::{Cut, Outline, Spread, wording};
use crate::merge::score::{Member, score};
use crate::tuning::{MAX_ROUNDS, MAX_VARIETY, MAX_WORK, ROUND_SHARE, THRESHOLD};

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
    let mut header = Header::default();
    let mut work = 0;
    for round in 0..MAX_ROUNDS {
        work += groups.iter().map(|group| group.tokens.len()).sum::<usize>();
        if work > MAX_WORK {
            break;
        }
        let merges = merges(&groups, &mut header);
        tracing::debug!(round, templates = groups.len(), merges = merges.len(), "merging");
        if merges.is_empty() {
            // Header fields go last, when the messages behind them have settled.
            let starts = header.starts();
            let loosened = groups
                .iter_mut()
                .map(|group| !starts.is_empty() && header.loosen(&mut group.tokens, &starts));
            if loosened.filter(|&any| any).count() == 0 {
                break;
            }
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
            for &member in &members[1..] {
                let other = std::mem::take(&mut groups[member]);
                groups[members[0]].absorb(other);
            }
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
        loosen(&mut group.tokens);
        let place = *places.entry(wording(&group.tokens)).or_insert(joined.len());
        match joined.get_mut(place) {
            Some(first) => {
                // The same words in other dress are no more evidence than one shape can give.
                let most = MAX_VARIETY.max(first.variety).max(group.variety);
                first.absorb(group);
                first.variety = first.variety.min(most);
            }
            None => joined.push(group),
        }
    }
    joined
}

/// Takes the words that are joined to a variable, as in `rack-*` and `*:arm64`, for part of it.
fn loosen(tokens: &mut [Token]) {
    for at in 2..tokens.len() {
        let [left, mark, right] = &mut tokens[at - 2..=at] else { continue };
        let word = match (left.is_variable(), right.is_variable()) {
            (false, true) if mark.is_mark(b"-.") => left,
            (true, false) if mark.is_mark(b"-.:") => right,
            _ => continue,
        };
        if word.kind == Kind::Word
            && !word.is_fixed
            && !word.is_unspaced()
            && !word.sense.is_telling()
        {
            word.kind = Kind::Loose;
        }
    }
}

/// Groups, by number, that are alike but for some places.
struct Merge {
    members: Vec<usize>,
    score: f64,
}

/// The merges that score high enough, best first.
fn merges(groups: &[Group], header: &mut Header) -> Vec<Merge> {
    let spread = spread(groups);
    let outlines: Vec<_> =
        groups.iter().map(|group| Outline::new(&group.tokens, &spread)).collect();
    let mut holes = Vec::new();
    let mut keys: Vec<(u64, u32, Cut)> = Vec::new();
    for (outline, number) in outlines.iter().zip(0..) {
        let cuts = outline.cuts().into_iter();
        keys.extend(cuts.map(|cut| (outline.apply(cut, &mut holes), number, cut)));
    }
    keys.sort_unstable();
    keys.dedup_by_key(|&mut (key, number, _)| (key, number));

    let mut merges = Vec::new();
    for alike in keys.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1) {
        let member = |&(_, number, cut): &(u64, u32, Cut)| {
            let (number, mut holes) = (number as usize, Vec::new());
            outlines[number].apply(cut, &mut holes);
            Member::new(number, &groups[number].tokens, groups[number].variety, holes)
        };
        let mut members: Vec<_> = alike.iter().filter_map(member).collect();
        header.note(&members, &outlines);
        let score = score(&mut members);
        if score >= THRESHOLD {
            merges.push(Merge { members: members.iter().map(|m| m.number).collect(), score });
        }
    }
    merges.sort_by(|a, b| b.score.total_cmp(&a.score));
    merges
}

fn spread(groups: &[Group]) -> Spread {
    let mut spread = Spread::default();
    for group in groups {
        let words = group.tokens.iter().filter(|token| token.kind == Kind::Word);
        for word in words.map(|token| token.word).collect::<HashSet<_>>() {
            *spread.entry(word).or_default() += 1;
        }
    }
    spread
}
