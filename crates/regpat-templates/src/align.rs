//! Finds the tokens that two templates share.

use crate::token::{Kind, Token};

/// The largest table that an alignment fills. Between two longer stretches, nothing is shared.
const MAX_CELLS: usize = 1 << 22;

/// The places in `a` and in `b` of the best pairing of their tokens, in order.
pub(crate) fn align(a: &[Token], b: &[Token]) -> Vec<(usize, usize)> {
    let same = |(a, b): &(&Token, &Token)| a.kind == b.kind && worth(a, b) == worth(a, a);
    // The ends go first, so that an optional word takes the space before it.
    let tail = a.iter().rev().zip(b.iter().rev()).take_while(same).count();
    let (a_end, b_end) = (a.len() - tail, b.len() - tail);
    let head = a[..a_end].iter().zip(&b[..b_end]).take_while(same).count();
    let middle = heaviest(&a[head..a_end], &b[head..b_end]);

    let mut pairs: Vec<_> = (0..head).map(|at| (at, at)).collect();
    pairs.extend(middle.iter().rev().map(|(i, j)| (head + i, head + j)));
    pairs.extend((0..tail).map(|at| (a_end + at, b_end + at)));
    pairs
}

/// The common subsequence of most worth, last pair first.
fn heaviest(a: &[Token], b: &[Token]) -> Vec<(usize, usize)> {
    let width = b.len() + 1;
    let cells = (a.len() + 1).saturating_mul(width);
    if cells > MAX_CELLS {
        return Vec::new();
    }
    let mut best = vec![0; cells];
    for (i, x) in a.iter().enumerate() {
        for (j, y) in b.iter().enumerate() {
            let at = (i + 1) * width + j + 1;
            best[at] = (best[at - width - 1] + worth(x, y)).max(best[at - width]).max(best[at - 1]);
        }
    }
    let mut pairs = Vec::new();
    let (mut i, mut j) = (a.len(), b.len());
    while i > 0 && j > 0 {
        let (at, worth) = (i * width + j, worth(&a[i - 1], &b[j - 1]));
        if worth > 0 && best[at] == best[at - width - 1] + worth {
            (i, j) = (i - 1, j - 1);
            pairs.push((i, j));
        } else if best[at] == best[at - width] {
            i -= 1;
        } else {
            j -= 1;
        }
    }
    pairs
}

/// What pairing two tokens is worth; 0 if they cannot pair.
fn worth(a: &Token, b: &Token) -> u32 {
    match (a.kind, b.kind) {
        (Kind::Space, Kind::Space) => 1,
        (Kind::Mark, Kind::Mark) if a.text == b.text => 4,
        _ if !a.is_content() || !b.is_content() => 0,
        _ if a.is_variable() && b.is_variable() => 2,
        (Kind::Word, Kind::Word) if a.text == b.text => 16,
        _ if a.text == b.text => 4,
        _ => 1,
    }
}
