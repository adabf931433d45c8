//! Finds the fields of a log's header, such as a host's name, without being told the log's format.
//!
//! A few hosts or threads recur with many values, just as events do. What gives them away is that
//! they take each other's place in front of messages of every kind.

use foldhash::{HashMap, HashSet};

use crate::lex::token::Kind;
use crate::merge::group::Group;
use crate::merge::outline::Outline;
use crate::merge::score::Member;
use crate::merge::signature::signature;
use crate::tuning::HEADER_LAYOUTS;

/// Candidates for fields. A key has the hashes of the words before a hole and of those in it. Its value
/// has the layouts of the messages in front of which other words have filled that hole too.
#[derive(Default)]
pub(super) struct Header(HashMap<(u64, u64), HashSet<u64>>);

/// The hashes of the words that each field has had, by the hash of the words before the field.
type Fields = HashMap<u64, HashSet<u64>>;

impl Header {
    /// Notes templates that are alike but for their holes.
    pub(super) fn note(&mut self, members: &[Member]) {
        let plain = members.iter().filter(|member| match member.fillers[..] {
            [filler] => filler.is_none_or(|words| !words.prior.is_unlikely()),
            _ => false,
        });
        if plain.clone().count() < 2 {
            return;
        }
        for Member { fillers, outline, cut, .. } in plain {
            if let (Some(words), (2.., layout)) = (fillers[0], outline.after(*cut)) {
                self.0.entry((outline.before(*cut), words.hash)).or_default().insert(layout);
            }
        }
    }

    /// The candidates that have varied in front of enough layouts.
    pub(super) fn fields(&self) -> Fields {
        let mut fields = Fields::default();
        for (&(before, words), _) in self.0.iter().filter(|(_, all)| all.len() >= HEADER_LAYOUTS) {
            fields.entry(before).or_default().insert(words);
        }
        fields
    }
}

/// Makes variables of the words of `fields` in `group`, and says whether that changed any.
pub(super) fn widen(fields: &Fields, group: &mut Group, outline: &Outline) -> bool {
    let mut changes = Vec::new();
    for &run in outline.runs() {
        let Some(known) = fields.get(&outline.before(run)) else { continue };
        let is_word = |&at: &usize| group.tokens[at].kind == Kind::Word;
        let holes = outline.holes(run).filter(|hole| hole.clone().any(|at| is_word(&at)));
        let holes = holes.filter(|hole| known.contains(&signature(&group.tokens[hole.clone()])));
        changes.extend(holes.filter(|_| outline.after(run).0 > 0).flatten().filter(is_word));
    }
    for &at in &changes {
        let word = &mut group.tokens.to_mut()[at];
        *word = word.into_variable(word.holds);
    }
    if !changes.is_empty() {
        group.normalise();
    }
    !changes.is_empty()
}
