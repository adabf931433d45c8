//! Finds the fields of a header without a format.
//!
//! A few hosts or threads recur with many values, just as events do. What gives them away is that
//! they take each other's place in front of messages of every kind.

use foldhash::{HashMap, HashSet};
use regpat_core::SlotKind;

use crate::lex::token::{Held, Kind, Token};
use crate::merge::outline::{Outline, Spread, wording};
use crate::merge::score::Member;
use crate::tuning::HEADER_LAYOUTS;

/// For each field, the layouts of the messages before which it gave way to others.
#[derive(Default)]
pub(crate) struct Header(HashMap<Field, HashSet<u64>>);

/// Hashes of the words before a hole, and of those in it.
type Field = (u64, u64);

impl Header {
    /// Notes templates that are alike but for their holes.
    pub(crate) fn note(&mut self, members: &[Member], outlines: &[Outline]) {
        let is_plain = |member: &&Member| match member.fillers[..] {
            [filler] => filler.is_none_or(|words| !words.is_unlikely()),
            _ => false,
        };
        if members.iter().filter(is_plain).count() < 2 {
            return;
        }
        for member in members.iter().filter(is_plain) {
            let (outline, hole) = (&outlines[member.number], &member.holes[0]);
            if let (Some(words), (2.., layout)) = (member.fillers[0], outline.after(hole)) {
                self.0.entry((outline.before(hole), words.hash)).or_default().insert(layout);
            }
        }
    }

    /// The hashes of the words that stand before a known field.
    pub(crate) fn starts(&self) -> HashSet<u64> {
        let known = self.0.iter().filter(|(_, layouts)| layouts.len() >= HEADER_LAYOUTS);
        known.map(|(&(before, _), _)| before).collect()
    }

    /// Makes variables of the words of known fields, and says whether there were any.
    ///
    /// A name that was known by its looks there, such as `web-1`, may be a plain word another time.
    pub(crate) fn loosen(&self, tokens: &mut [Token], starts: &HashSet<u64>) -> bool {
        let outline = Outline::new(tokens, &Spread::default());
        let (mut fields, mut names) = (Vec::new(), Vec::new());
        for hole in outline.runs().filter(|hole| starts.contains(&outline.before(hole))) {
            let field = (outline.before(&hole), wording(&tokens[hole.clone()]));
            let is_field =
                self.0.get(&field).is_some_and(|layouts| layouts.len() >= HEADER_LAYOUTS);
            if outline.after(&hole).0 > 0 {
                if is_field { &mut fields } else { &mut names }.extend(hole);
            }
        }
        for at in names {
            if tokens[at].is_variable()
                && matches!(tokens[at].held.kind(), SlotKind::Id | SlotKind::Address)
            {
                tokens[at].held = tokens[at].held | Held::of(SlotKind::Word);
            }
        }
        fields.retain(|&at| tokens[at].kind == Kind::Word && !tokens[at].is_fixed);
        fields.iter().for_each(|&at| tokens[at] = Token::variable(Kind::Value, tokens[at].held));
        !fields.is_empty()
    }
}
