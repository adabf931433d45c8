//! Finds the fields of a header without a format.
//!
//! A few hosts or threads recur with many values, just as events do. What gives them away is that
//! they take each other's place in front of messages of every kind.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use regpat_core::SlotKind;

use crate::lex::holds::Holds;
use crate::lex::token::{Kind, Token};
use crate::merge::outline::{Cut, Outline};
use crate::merge::score::Member;
use crate::merge::wording::wording;
use crate::tuning::HEADER_LAYOUTS;

/// For each field, the layouts of the messages before which it gave way to others.
#[derive(Default)]
pub(super) struct Header(HashMap<Field, HashSet<u64>>);

/// Hashes of the words before a hole, and of those in it.
type Field = (u64, u64);

impl Header {
    /// Notes templates that are alike but for their holes.
    pub(super) fn note(&mut self, members: &[(Member, &Outline, Cut)]) {
        let is_plain = |(member, ..): &&(Member, _, _)| match member.fillers[..] {
            [filler] => filler.is_none_or(|words| !words.is_unlikely()),
            _ => false,
        };
        if members.iter().filter(is_plain).count() < 2 {
            return;
        }
        for (member, outline, cut) in members.iter().filter(is_plain) {
            if let (Some(words), (2.., layout)) = (member.fillers[0], outline.after(*cut)) {
                self.0.entry((outline.before(*cut), words.hash)).or_default().insert(layout);
            }
        }
    }

    /// The fields that gave way before enough layouts, if there are any.
    pub(super) fn fields(&self) -> Option<Fields> {
        let known = self
            .0
            .iter()
            .filter(|(_, layouts)| layouts.len() >= HEADER_LAYOUTS && !crate::off("header"));
        let all: HashSet<Field> = known.map(|(&field, _)| field).collect();
        let starts = all.iter().map(|&(before, _)| before).collect();
        (!all.is_empty()).then_some(Fields { all, starts })
    }
}

/// The known fields of a header, and the hashes of the words before them.
pub(super) struct Fields {
    all: HashSet<Field>,
    starts: HashSet<u64>,
}

impl Fields {
    /// Makes variables of the words of these fields in `tokens`, and says whether that changed any.
    ///
    /// A name that was known by its looks there, such as `web-1`, may be a plain word another time.
    pub(super) fn loosen(&self, tokens: &mut Cow<[Token]>, outline: &Outline) -> bool {
        let is_in_header =
            |run: &&Cut| self.starts.contains(&outline.before(**run)) && outline.after(**run).0 > 0;
        let mut changes = Vec::new();
        for &run in outline.runs().iter().filter(is_in_header) {
            for hole in outline.holes(run) {
                let is_field =
                    self.all.contains(&(outline.before(run), wording(&tokens[hole.clone()])));
                changes.extend(hole.filter(|&at| match tokens[at].kind {
                    Kind::Word => is_field,
                    kind => {
                        kind == Kind::Value
                            && !crate::off("headerids")
                            && matches!(tokens[at].holds.kind(), SlotKind::Id | SlotKind::Address)
                    }
                }));
            }
        }
        for &at in &changes {
            tokens.to_mut()[at] =
                Token { words: 1, ..tokens[at].into_variable(tokens[at].holds | Holds::BARE_WORD) };
        }
        !changes.is_empty()
    }
}
