//! Keeps the table of shapes within its budget.
//!
//! When the table is full its shapes are merged, and a flood of shapes that share a template is
//! folded into one. Only if that is not enough is anything given up that the result would have had.

use regpat_core::SlotKind;

use crate::lex::holds::Holds;
use crate::lex::token::Kind;
use crate::lex::tokenize::tokenize;
use crate::merge::free_text::mask_from;
use crate::merge::merge;
use crate::mine::tally::Tally;
use crate::shape::cache::{Shapes, weight_of};
use crate::shape::{ESCAPE, Tag, shape_of_tokens};
use crate::tuning::{FLOOD, KEPT_WORDS, SHAPE_BUDGET};

pub(super) type Rows = Vec<(Box<[u8]>, Tally)>;

/// Takes all rows out of `shapes`, in the order of their shapes.
pub(super) fn drain(shapes: &mut Shapes<Tally>) -> Rows {
    let mut rows: Rows = shapes.drain().into_iter().map(|row| (row.shape, row.item)).collect();
    rows.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    rows
}

/// Folds the floods in `shapes`, and gives up as little more as frees half of the budget: first the
/// shapes of any template, and then the last words of the rarest shapes.
#[cold]
pub(super) fn shrink(shapes: &mut Shapes<Tally>) {
    let is_full = shapes.weight > SHAPE_BUDGET;
    let is_heavy = |shapes: &Shapes<Tally>| is_full && shapes.weight > SHAPE_BUDGET / 2;
    fold(shapes, FLOOD);
    if is_heavy(shapes) {
        fold(shapes, 2);
    }
    for kept in KEPT_WORDS.map(Some).into_iter().chain([None]) {
        if is_heavy(shapes) {
            cut_rarest(shapes, kept);
        }
    }
}

/// Puts one shape in the place of all that share a template, if they are at least `least`.
fn fold(shapes: &mut Shapes<Tally>, least: usize) {
    let (all, mut tallies): (Vec<_>, Vec<_>) = drain(shapes).into_iter().unzip();
    let tokens: Vec<_> = all.iter().map(|shape| tokenize(shape).all).collect();
    let lines: Vec<_> = tallies.iter().map(|tally| tally.lines.len()).collect();
    for group in merge(tokens.iter().map(Vec::as_slice).zip(lines)) {
        // A flood goes on, however few of its shapes have come since it was last folded.
        let is_slot = |pair: &[u8]| {
            pair[0] == ESCAPE && matches!(Tag::from_byte(pair[1]), Some(Tag::Slot(_)))
        };
        let was_folded = |&at: &usize| all[at].windows(2).any(is_slot);
        let is_folded = group.shapes.len() >= least || group.shapes.iter().any(was_folded);
        let folded = is_folded.then(|| shape_of_tokens(&group.tokens));
        for &at in &group.shapes {
            let shape = folded.as_deref().unwrap_or(&all[at]);
            shapes.item(shape).merge(std::mem::take(&mut tallies[at]));
        }
    }
}

/// Makes free text of the rarest shapes after so many words, or of all of them.
fn cut_rarest(shapes: &mut Shapes<Tally>, kept: Option<usize>) {
    let (mut rows, mut total) = (drain(shapes), 0);
    rows.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.count));
    for (shape, mut tally) in rows {
        total += weight_of(&shape);
        if total <= SHAPE_BUDGET / 4 {
            shapes.item(&shape).merge(tally);
            continue;
        }
        let mut tokens = tokenize(&shape).all;
        let mut words = (0..tokens.len()).filter(|&at| tokens[at].kind == Kind::Word);
        match kept.map(|kept| words.nth(kept)) {
            Some(None) => {}
            Some(Some(start)) => mask_from(&mut tokens, start),
            None => tokens = vec![tokens[0].unpadded().into_slot(SlotKind::Any)],
        }
        let cut = shape_of_tokens(&tokens);
        if tokens.iter().any(|token| token.holds.has(Holds::of(SlotKind::Text))) {
            tally.given_up = tally.count;
        }
        shapes.item(&cut).merge(tally);
    }
}
