//! Finds the fields of a header without a format.
//!
//! A few hosts or threads recur with many values, just as events do. What gives them away is that
//! they take each other's place in front of messages of every kind.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::lex::token::{Kind, Token};
use crate::merge::outline::{Cut, Outline, Spread, wording};
use crate::merge::score::Member;

/// A word that gives way to others before messages of this many layouts is in the header.
const LAYOUTS: usize = 3;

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

    /// Takes the words of known fields for values, and says whether there were any.
    pub(crate) fn loosen(&self, tokens: &mut [Token]) -> bool {
        let outline = Outline::new(tokens, &Spread::default());
        let is_field = |hole: &Range<usize>| {
            let field = (outline.before(hole), wording(&tokens[hole.clone()]));
            self.0.get(&field).is_some_and(|layouts| layouts.len() >= LAYOUTS)
                && outline.after(hole).0 > 0
        };
        let (mut holes, mut fields) = (Vec::new(), Vec::new());
        for cut in outline.cuts().into_iter().filter(|cut| matches!(cut, Cut::Run(..))) {
            outline.apply(cut, &mut holes);
            fields.extend(holes.drain(..).filter(is_field).flatten());
        }
        fields.retain(|&at| tokens[at].kind == Kind::Word);
        fields.iter().for_each(|&at| tokens[at].kind = Kind::Loose);
        !fields.is_empty()
    }
}
