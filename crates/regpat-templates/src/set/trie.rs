//! Finds the templates that a shape's tokens fit, and where the slots' values are.
//!
//! Templates that start alike share a path from the root. A slot takes as few tokens as let the rest
//! fit, and a branch is left as soon as it has no better template than one that is known to fit. No
//! state is tried twice, so the time is at most the shape's length times that of the paths it follows.

use std::ops::Range;

use foldhash::HashSet;
use regpat_core::{SlotKind, Template};

use crate::lex::token::{Kind, Token};
use crate::lex::tokenize::cut;
use crate::set::filling::{Filling, Strictness};

/// The rank of a template, and the tokens in each of its slots.
type Fit = (usize, Vec<Range<usize>>);
/// The first token of a shape that is fitted, and how closely.
type Way = (usize, Strictness);

/// Templates, each known by its rank.
#[derive(Clone, Debug)]
pub(crate) struct Trie {
    /// The first is the root. Each template ends in a leaf of its own.
    nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
struct Node {
    element: Element,
    /// The best rank of the templates that pass through it.
    best: usize,
    /// They are in the order of their elements.
    children: Range<usize>,
}

/// A slot or a constant token, with the white space before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Element {
    symbol: Symbol,
    padding: Padding,
}

/// The length of some white space, and a hash that tells its tabs from its spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Padding {
    length: u32,
    hash: u32,
}

impl Padding {
    #[inline]
    fn of(space: &[u8]) -> Self {
        let add = |hash: u32, &byte: &u8| hash.wrapping_mul(31).wrapping_add(byte.into());
        Self { length: space.len() as u32, hash: space.iter().fold(0, add) }
    }

    /// Whether `found` is this padding, with more white space only on the side of a slot.
    #[inline]
    fn is_in(self, found: &[u8], follows_slot: bool, precedes_slot: bool) -> bool {
        found.len().checked_sub(self.length as usize).is_some_and(|more| {
            (more == 0 || precedes_slot) && Self::of(&found[..found.len() - more]) == self
                || follows_slot && Self::of(&found[more..]) == self
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Symbol {
    Slot(SlotKind),
    /// The hash of a quote beside a slot, or of a unit after one. A line may lack it.
    Optional(u64),
    /// The hash of any other token, or of the end.
    Constant(u64),
}

/// The hash of the token that ends a shape.
const END: Symbol = Symbol::Constant(0);

/// A node that was reached with `at` tokens, of which some fill slots.
#[derive(Clone, Copy, Debug)]
struct State {
    node: usize,
    at: usize,
    /// How many slots are filled.
    filled: usize,
    /// The node's slot while it is being filled, with the place of its first token.
    slot: Option<(Filling, usize)>,
}

/// The buffers of a search, which are kept so that the next need not allocate.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    stack: Vec<State>,
    tried: HashSet<(usize, usize, Filling)>,
    spans: Vec<Range<usize>>,
}

impl Trie {
    pub(super) fn new<'a>(templates: impl Iterator<Item = (usize, &'a Template)>) -> Self {
        let mut tokens = Vec::new();
        let mut rows: Vec<_> =
            templates.map(|(rank, template)| (elements(template, &mut tokens), rank)).collect();
        rows.sort_unstable();
        let best = |rows: &[(_, usize)]| rows.iter().map(|row| row.1).fold(usize::MAX, usize::min);
        let root = Element { symbol: END, padding: Padding::of(b"") };
        let mut nodes = vec![Node { element: root, best: best(&rows), children: 0..0 }];
        // Each node that lacks its children, with its depth and the rows that pass through it.
        let mut pending = vec![(0, 0, &rows[..])];
        while let Some((parent, depth, rows)) = pending.pop() {
            let first = nodes.len();
            for same in rows.chunk_by(|a, b| a.0[depth] == b.0[depth] && depth + 1 < a.0.len()) {
                let row = &same[0].0;
                pending.extend((depth + 1 < row.len()).then_some((nodes.len(), depth + 1, same)));
                nodes.push(Node { element: row[depth], best: best(same), children: 0..0 });
            }
            nodes[parent].children = first..nodes.len();
        }
        Self { nodes }
    }

    /// The rank of the best template that `tokens` fit, and the tokens in each of its slots.
    ///
    /// A template that lacks the line's envelope takes the line inside it.
    pub(super) fn best(&self, tokens: &[Token], scratch: &mut Scratch) -> Option<Fit> {
        let insides = (1..tokens.len()).filter(|&at| tokens[at].is_first_inside);
        let loose = [0].into_iter().chain(insides).map(|start| (start, Strictness::Loose));
        let mut ways = [(0, Strictness::Exact)].into_iter().chain(loose);
        ways.find_map(|way| self.best_before(usize::MAX, tokens, way, scratch))
    }

    /// The best fit, from this token and with this strictness, among the ranks before `limit`.
    pub(super) fn best_before(
        &self,
        limit: usize,
        tokens: &[Token],
        way: Way,
        scratch: &mut Scratch,
    ) -> Option<Fit> {
        let mut best = None;
        self.search(tokens, way, limit, scratch, |rank, spans| {
            best.insert((rank, spans.to_vec())).0
        });
        best
    }

    /// The ranks of all templates that `tokens` fit.
    pub(super) fn all(&self, tokens: &[Token], scratch: &mut Scratch) -> Vec<usize> {
        let mut ranks = Vec::new();
        self.search(tokens, (0, Strictness::Loose), usize::MAX, scratch, |rank, _| {
            ranks.push(rank);
            usize::MAX
        });
        ranks
    }

    /// Calls `found` for each rank before `limit` whose template the tokens fit. It gives the next limit.
    fn search(
        &self,
        tokens: &[Token],
        (start, strictness): Way,
        mut limit: usize,
        Scratch { stack, tried, spans }: &mut Scratch,
        mut found: impl FnMut(usize, &[Range<usize>]) -> usize,
    ) {
        tried.clear();
        stack.push(State { node: 0, at: start, filled: 0, slot: None });
        while let Some(mut state) = stack.pop() {
            let (node, at) = (&self.nodes[state.node], state.at);
            spans.truncate(state.filled);
            if node.best >= limit {
                continue;
            } else if let Some((filling, first)) = state.slot {
                // Two ways into a slot can only meet after its first token.
                let may_meet = at > first && filling.is_open(strictness);
                if may_meet && !tried.insert((state.node, at, filling)) {
                    continue;
                }
                if let Some(longer) = filling.with(&tokens[..at], &tokens[at], strictness) {
                    stack.push(State { at: at + 1, slot: Some((longer, first)), ..state });
                }
                if !filling.is_complete(&tokens[..at], strictness) {
                    continue;
                }
                spans.push(first..at);
                (state.filled, state.slot) = (spans.len(), None);
            }
            match tokens.get(at) {
                Some(token) => {
                    // The white space before a slot that stays empty cannot count again after it.
                    let is_empty = matches!(node.element.symbol, Symbol::Slot(_))
                        && spans.last().is_some_and(Range::is_empty);
                    let is_spent = is_empty && strictness == Strictness::Exact;
                    let spent =
                        if is_spent { node.element.padding.length.min(token.padding) } else { 0 };
                    let spelling = &token.spelling[spent as usize..];
                    let token = Token { spelling, padding: token.padding - spent, ..*token };
                    self.advance(state, &token, strictness, stack);
                }
                None => limit = found(node.best, spans),
            }
        }
    }

    /// Adds the states that `token` leads to from `state`.
    #[inline]
    fn advance(&self, state: State, token: &Token, strictness: Strictness, stack: &mut Vec<State>) {
        let (Node { element: last, children, .. }, hash) =
            (&self.nodes[state.node], token.exact_hash());
        let (follows_slot, mut next) = (matches!(last.symbol, Symbol::Slot(_)), children.start);
        while let Some(Node { element, .. }) = self.nodes[..children.end].get(next) {
            let (Element { symbol, padding }, node) = (*element, next);
            next += 1;
            let is_slot = matches!(symbol, Symbol::Slot(_));
            let is_padded = || match strictness {
                Strictness::Exact => padding.is_in(token.padding(), follows_slot, is_slot),
                // Only white space tells two slots apart.
                Strictness::Loose => token.padding > 0 || !(is_slot && follows_slot),
            };
            match symbol {
                Symbol::Constant(own) if own > hash => break,
                Symbol::Constant(own) if own < hash => {
                    let is_before = |other: &Node| other.element.symbol < Symbol::Constant(hash);
                    next += self.nodes[next..children.end].partition_point(is_before);
                }
                Symbol::Optional(own) if own != hash => {
                    stack.extend(
                        (strictness == Strictness::Loose).then_some(State { node, ..state }),
                    );
                }
                _ if !is_padded() => {}
                Symbol::Slot(kind) => {
                    stack.push(State { node, slot: Some((Filling::new(kind), state.at)), ..state });
                }
                _ => stack.push(State { node, at: state.at + 1, ..state }),
            }
        }
    }
}

/// The elements of `template`. `tokens` is room to work in.
fn elements<'t>(template: &'t Template, tokens: &mut Vec<Token<'t>>) -> Vec<Element> {
    let mut elements = Vec::with_capacity(template.pattern.terminal_count() / 2);
    for (number, constant) in template.pattern.constants().iter().enumerate() {
        tokens.clear();
        let padding = Padding::of(&constant[constant.len() - cut(constant, tokens)..]);
        let slot = template.slots.get(number);
        for (at, token) in tokens.iter().enumerate() {
            let follows_slot = at == 0 && number > 0;
            let precedes_slot = at + 1 == tokens.len() && slot.is_some();
            let is_optional = (follows_slot || precedes_slot) && token.is_mark(b"\"")
                || follows_slot && token.kind == Kind::Word && token.is_unit();
            let symbol =
                if is_optional { Symbol::Optional } else { Symbol::Constant }(token.exact_hash());
            elements.push(Element { symbol, padding: Padding::of(token.padding()) });
        }
        let symbol = slot.map_or(END, |slot| Symbol::Slot(slot.kind));
        elements.push(Element { symbol, padding });
    }
    elements
}
