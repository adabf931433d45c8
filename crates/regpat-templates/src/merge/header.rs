//! Finds the fields of a header without a format.
//!
//! A few hosts or threads recur with many values, just as events do. What gives them away is that
//! they take each other's place in front of messages of every kind.

use foldhash::{HashMap, HashSet};
use regpat_core::SlotKind;

use crate::lex::token::{Kind, Kinds, Token};
use crate::merge::group::Group;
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

    /// Makes variables of the words of known fields, and says whether there were any.
    ///
    /// A name that was known by its looks there, such as `web-1`, may be a plain word another time.
    pub(super) fn loosen<'g, 't: 'g>(
        &self,
        groups: impl Iterator<Item = &'g mut Group<'t>>,
    ) -> bool {
        let known = self.0.iter().filter(|(_, layouts)| layouts.len() >= HEADER_LAYOUTS);
        let known: HashSet<Field> = known.map(|(&field, _)| field).collect();
        let starts: HashSet<u64> = known.iter().map(|&(before, _)| before).collect();
        let mut any = false;
        for group in groups.filter(|_| !known.is_empty()) {
            let (outline, tokens) = (group.outline(), group.tokens());
            let mut changes = Vec::new();
            let is_in_header =
                |run: &&Cut| starts.contains(&outline.before(**run)) && outline.after(**run).0 > 0;
            let runs = outline.runs().iter().filter(is_in_header);
            for (run, hole) in runs.flat_map(|&run| outline.holes(run).map(move |hole| (run, hole)))
            {
                let is_field =
                    known.contains(&(outline.before(run), wording(&tokens[hole.clone()])));
                changes.extend(hole.filter(|&at| match tokens[at].kind {
                    Kind::Word => is_field,
                    kind => {
                        kind == Kind::Value
                            && matches!(tokens[at].holds.kind(), SlotKind::Id | SlotKind::Address)
                    }
                }));
            }
            any |= changes.iter().any(|&at| tokens[at].kind == Kind::Word);
            if !changes.is_empty() {
                group.change(|tokens| {
                    for at in changes {
                        let holds = tokens[at].holds | Kinds::of(SlotKind::Word);
                        tokens[at] = Token::variable(Kind::Value, holds);
                    }
                });
            }
        }
        any
    }
}
