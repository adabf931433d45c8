//! Finds the fields of a header without a format.
//!
//! A few hosts or threads recur with many values, just as events do. What gives them away is that
//! they take each other's place in front of messages of every kind.

use foldhash::{HashMap, HashSet};
use regpat_core::SlotKind;

use crate::lex::token::{Kind, Kinds, Token};
use crate::merge::group::Group;
use crate::merge::outline::wording;
use crate::merge::score::Member;
use crate::tuning::HEADER_LAYOUTS;

/// For each field, the layouts of the messages before which it gave way to others.
#[derive(Default)]
pub(super) struct Header(HashMap<Field, HashSet<u64>>);

/// Hashes of the words before a hole, and of those in it.
type Field = (u64, u64);

impl Header {
    /// Notes templates that are alike but for their holes.
    pub(super) fn note(&mut self, members: &[Member], groups: &[Group]) {
        let is_plain = |member: &&Member| match member.fillers[..] {
            [filler] => filler.is_none_or(|words| !words.is_unlikely()),
            _ => false,
        };
        if members.iter().filter(is_plain).count() < 2 {
            return;
        }
        for member in members.iter().filter(is_plain) {
            let (outline, hole) = (groups[member.number].outline(), &member.holes[0]);
            if let (Some(words), (2.., layout)) = (member.fillers[0], outline.after(hole)) {
                self.0.entry((outline.before(hole), words.hash)).or_default().insert(layout);
            }
        }
    }

    /// Makes variables of the words of known fields, and says whether there were any.
    ///
    /// A name that was known by its looks there, such as `web-1`, may be a plain word another time.
    pub(super) fn loosen(&self, groups: &mut [Group]) -> bool {
        let known = self.0.iter().filter(|(_, layouts)| layouts.len() >= HEADER_LAYOUTS);
        let known: HashSet<Field> = known.map(|(&field, _)| field).collect();
        let starts: HashSet<u64> = known.iter().map(|&(before, _)| before).collect();
        let mut any = false;
        for group in groups.iter_mut().filter(|_| !known.is_empty()) {
            let (outline, tokens) = (group.outline(), group.tokens());
            let mut changes = Vec::new();
            for hole in outline
                .runs()
                .filter(|hole| starts.contains(&outline.before(hole)) && outline.after(hole).0 > 0)
            {
                let is_field =
                    known.contains(&(outline.before(&hole), wording(&tokens[hole.clone()])));
                changes.extend(hole.filter(|&at| match tokens[at].kind {
                    Kind::Word => is_field,
                    kind => {
                        kind == Kind::Value
                            && matches!(tokens[at].holds.kind(), SlotKind::Id | SlotKind::Address)
                    }
                }));
            }
            for at in changes {
                let token = &mut group.tokens_mut()[at];
                any |= token.kind == Kind::Word;
                *token = Token::variable(Kind::Value, token.holds | Kinds::of(SlotKind::Word));
            }
        }
        any
    }
}
