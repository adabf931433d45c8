//! Keeps the table of shapes within its budget.
//!
//! A *flood* is hundreds of shapes that share a template, because they differ in a name or in free text.
//! When the table is full, its shapes are merged and each flood is *folded* into one shape with slots.
//! Only if that is not enough is anything given up that the result would have had.

use regpat_core::SlotKind;

use crate::lex::holds::Holds;
use crate::lex::token::Kind;
use crate::lex::tokenize::tokenize;
use crate::merge::free_text::mask_from;
use crate::merge::merge;
use crate::mine::summary::Summary;
use crate::shape::cache::{Shapes, weight_of};
use crate::shape::{ESCAPE, Tag, shape_of_tokens};
use crate::tuning::{KEPT_WORDS, MIN_FLOOD, SHAPE_BUDGET};

pub(super) type Rows = Vec<(Box<[u8]>, Summary)>;

/// Takes all rows out of `shapes`, in the order of their shapes.
pub(super) fn drain(shapes: &mut Shapes<Summary>) -> Rows {
    let mut rows: Rows = shapes.drain().into_iter().map(|row| (row.shape, row.item)).collect();
    rows.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    rows
}

/// Folds the floods in `shapes`, and gives up as little more as frees half of the budget: first the
/// shapes of any template, and then the last words of the rarest shapes.
#[cold]
pub(super) fn shrink(shapes: &mut Shapes<Summary>) {
    let is_full = shapes.weight > SHAPE_BUDGET;
    let is_heavy = |shapes: &Shapes<Summary>| is_full && shapes.weight > SHAPE_BUDGET / 2;
    fold(shapes, MIN_FLOOD);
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
fn fold(shapes: &mut Shapes<Summary>, least: usize) {
    let (all, mut summaries): (Vec<_>, Vec<_>) = drain(shapes).into_iter().unzip();
    let tokens: Vec<_> = all.iter().map(|shape| tokenize(shape).all).collect();
    let lines: Vec<_> = summaries.iter().map(|summary| summary.lines.len()).collect();
    for group in merge(tokens.iter().map(Vec::as_slice).zip(lines)) {
        // A flood that was folded once is folded again, however few of its shapes have come since.
        let is_slot = |pair: &[u8]| {
            pair[0] == ESCAPE && matches!(Tag::from_byte(pair[1]), Some(Tag::Slot(_)))
        };
        let was_folded = |&at: &usize| all[at].windows(2).any(is_slot);
        let is_folded = group.shapes.len() >= least || group.shapes.iter().any(was_folded);
        let folded = is_folded.then(|| shape_of_tokens(&group.tokens));
        for &at in &group.shapes {
            let shape = folded.as_deref().unwrap_or(&all[at]);
            shapes.item(shape).merge(std::mem::take(&mut summaries[at]));
        }
    }
}

/// Replaces the rarest shapes' words after the first `kept` by a slot for text. With None, nothing is kept.
fn cut_rarest(shapes: &mut Shapes<Summary>, kept: Option<usize>) {
    let (mut rows, mut total) = (drain(shapes), 0);
    rows.sort_by_key(|(_, summary)| std::cmp::Reverse(summary.count));
    for (shape, mut summary) in rows {
        total += weight_of(&shape);
        if total <= SHAPE_BUDGET / 4 {
            shapes.item(&shape).merge(summary);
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
            summary.given_up = summary.count;
        }
        shapes.item(&cut).merge(summary);
    }
}
