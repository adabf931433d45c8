//! Finds the templates that a shape's tokens fit, and where the slots' values are.
//!
//! Each template is a row of elements, and the rows are sorted. So the templates that share their first
//! elements are neighbours, and a search narrows a range of them as it passes each token. A slot takes
//! as few tokens as let the rest fit. No state is tried twice, so the time is at most the shape's length
//! times that of the templates that it comes near to.

use std::ops::Range;

use foldhash::HashSet;
use regpat_core::{SlotKind, Template};

use crate::lex::token::{Kind, Token};
use crate::lex::tokenize::{cut, is_name};
use crate::set::filling::{Filling, Strictness};
use crate::vocabulary::Role;

/// Templates, each known by its rank.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trie {
    rows: Vec<(Box<[Element]>, usize)>,
}

/// A slot or a constant token, with the length of the white space before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Element {
    part: Part,
    padding: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Slot(SlotKind),
    /// The hash of a quote beside a slot, or of a unit after one. A line may lack it.
    Optional(u64),
    /// The hash of any other token, or of the end.
    Constant(u64),
}

impl Element {
    #[inline]
    fn constant(token: &Token) -> Self {
        Self { part: Part::Constant(token.exact_hash()), padding: token.padding }
    }
}

/// Templates that have passed `depth` elements and `at` tokens, and the slot that they are in.
#[derive(Clone, Debug)]
struct State {
    rows: Range<usize>,
    depth: usize,
    at: usize,
    /// How many slots they have filled.
    filled: usize,
    /// With the place of its first token.
    slot: Option<(Filling, usize)>,
}

/// Room for one search, kept from shape to shape.
#[derive(Clone, Debug, Default)]
pub(crate) struct Room {
    /// The elements that the tokens would be.
    own: Vec<Element>,
    stack: Vec<State>,
    tried: HashSet<(usize, usize, usize, Filling)>,
    spans: Vec<Range<usize>>,
}

impl Trie {
    pub(super) fn new<'a>(templates: impl Iterator<Item = (usize, &'a Template)>) -> Self {
        let (mut rows, mut tokens) = (Vec::new(), Vec::new());
        for (rank, template) in templates {
            rows.push((elements(template, false, &mut tokens), rank));
            let constants = template.pattern.constants();
            if constants.iter().all(|text| is_name(text))
                && constants.iter().any(|text| text.contains(&b'_'))
            {
                rows.push((elements(template, true, &mut tokens), rank));
            }
        }
        rows.sort_unstable();
        Self { rows }
    }

    /// The rank of the best template that `tokens` fit, and the tokens in each of its slots.
    ///
    /// A template that lacks the line's envelope takes the line inside it.
    pub(super) fn best(
        &self,
        tokens: &[Token],
        room: &mut Room,
    ) -> Option<(usize, Vec<Range<usize>>)> {
        let insides = (1..tokens.len())
            .filter(|&at| tokens[at].is_first_inside)
            .map(|at| (at, Strictness::Loose));
        [(0, Strictness::Exact), (0, Strictness::Loose)].into_iter().chain(insides).find_map(
            |(start, strictness)| {
                let mut best: Option<(usize, Vec<_>)> = None;
                self.search(tokens, start, strictness, room, |rank, spans| {
                    if best.as_ref().is_none_or(|(best, _)| rank < *best) {
                        best = Some((rank, spans.to_vec()));
                    }
                });
                best
            },
        )
    }

    /// The ranks of all templates that `tokens` fit.
    pub(super) fn all(&self, tokens: &[Token], room: &mut Room) -> Vec<usize> {
        let mut ranks = Vec::new();
        self.search(tokens, 0, Strictness::Loose, room, |rank, _| ranks.push(rank));
        ranks
    }

    /// Calls `found` for each template that the tokens from `start` on fit.
    fn search(
        &self,
        tokens: &[Token],
        start: usize,
        strictness: Strictness,
        room: &mut Room,
        mut found: impl FnMut(usize, &[Range<usize>]),
    ) {
        let Room { own, stack, tried, spans } = room;
        own.clear();
        own.extend(tokens.iter().map(Element::constant));
        tried.clear();
        stack.extend((!self.rows.is_empty()).then_some(State {
            rows: 0..self.rows.len(),
            depth: 0,
            at: start,
            filled: 0,
            slot: None,
        }));
        while let Some(mut state) = stack.pop() {
            let (depth, at) = (state.depth, state.at);
            spans.truncate(state.filled);
            if let Some((filling, first)) = state.slot {
                // Two ways into a slot can only meet after its first token.
                if at > first
                    && filling.is_open(strictness)
                    && !tried.insert((state.rows.start, depth, at, filling))
                {
                    continue;
                }
                let longer = filling.with(&tokens[..at], &tokens[at], strictness);
                stack.extend(longer.map(|longer| State {
                    at: at + 1,
                    slot: Some((longer, first)),
                    ..state.clone()
                }));
                if !filling.is_complete(&tokens[..at], strictness) {
                    continue;
                }
                spans.push(first..at);
                (state.filled, state.slot) = (spans.len(), None);
            }
            // Where all rows have the token itself, there is nothing to choose.
            let (first, last) = (&self.rows[state.rows.start].0, &self.rows[state.rows.end - 1].0);
            while let Some(&exact) = own.get(state.at)
                && first[state.depth] == exact
                && last[state.depth] == exact
            {
                (state.depth, state.at) = (state.depth + 1, state.at + 1);
            }
            if let Some(&token) = own.get(state.at) {
                self.advance(&state, token, strictness, stack);
                continue;
            }
            self.rows[state.rows.clone()].iter().for_each(|&(_, rank)| found(rank, spans));
            // Other ways to fit the same templates are of no use.
            while stack.pop_if(|other| other.rows == state.rows).is_some() {}
        }
    }

    /// Adds the states that `token` leads to from `state`.
    #[inline]
    fn advance(
        &self,
        state: &State,
        token: Element,
        strictness: Strictness,
        stack: &mut Vec<State>,
    ) {
        let (depth, Part::Constant(hash)) = (state.depth, token.part) else { return };
        let element = |row: usize| self.rows[row].0[depth];
        // The first row from `from` on whose element fails `test`.
        let end_of = |from: usize, test: &dyn Fn(Element) -> bool| match state.rows.end - from {
            1 => from + usize::from(test(element(from))),
            _ => {
                from + self.rows[from..state.rows.end].partition_point(|(row, _)| test(row[depth]))
            }
        };
        let mut row = state.rows.start;
        while row < state.rows.end {
            let Element { part, padding } = element(row);
            if matches!(part, Part::Constant(_)) && part != Part::Constant(hash) {
                if part > Part::Constant(hash) {
                    break;
                }
                row = end_of(row, &|other| other.part < Part::Constant(hash));
                continue;
            }
            let rows = row..end_of(row, &|other| other == element(row));
            let follows_slot =
                depth > 0 && matches!(self.rows[row].0[depth - 1].part, Part::Slot(_));
            let (found, is_slot) = (token.padding, matches!(part, Part::Slot(_)));
            let is_padded = match strictness {
                Strictness::Exact => {
                    found == padding || found > padding && (is_slot || follows_slot)
                }
                // Only white space tells two slots apart.
                Strictness::Loose => found > 0 || !(is_slot && follows_slot),
            };
            row = rows.end;
            let next = State { rows, depth: depth + 1, ..state.clone() };
            stack.extend(match part {
                Part::Optional(own) if own != hash => {
                    Some(next).filter(|_| strictness == Strictness::Loose)
                }
                _ if !is_padded => None,
                Part::Slot(kind) => {
                    Some(State { slot: Some((Filling::new(kind), state.at)), ..next })
                }
                _ => Some(State { at: state.at + 1, ..next }),
            });
        }
    }
}

/// The elements of `template`. `tokens` is room to work in.
fn elements<'t>(
    template: &'t Template,
    is_name: bool,
    tokens: &mut Vec<Token<'t>>,
) -> Box<[Element]> {
    let mut elements =
        Vec::with_capacity(template.pattern.terminal_count() / 3 + 2 * template.slots.len() + 1);
    for (number, constant) in template.pattern.constants().iter().enumerate() {
        tokens.clear();
        let padding = cut(constant, is_name, tokens) as u32;
        let slot = template.slots.get(number);
        for (at, token) in tokens.iter().enumerate() {
            let (follows_slot, precedes_slot) =
                (at == 0 && number > 0, at + 1 == tokens.len() && slot.is_some());
            let is_optional = (follows_slot || precedes_slot) && token.is_mark(b"\"")
                || follows_slot
                    && token.kind == Kind::Word
                    && token.is_spaced()
                    && token.meaning().is(Role::Unit);
            let part =
                if is_optional { Part::Optional } else { Part::Constant }(token.exact_hash());
            elements.push(Element { part, padding: token.padding });
        }
        let part = slot.map_or(Part::Constant(0), |slot| Part::Slot(slot.kind));
        elements.push(Element { part, padding });
    }
    elements.into()
}
