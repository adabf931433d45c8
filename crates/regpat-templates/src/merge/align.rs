//! Finds the tokens that two templates share.

use std::ops::Range;

use crate::lex::token::{Kind, Token};
use crate::tuning::{FEW_CELLS, MAX_CELLS};

/// Places in one template, each with a place in another.
type Pairs = Vec<(usize, usize)>;

/// The best pairing of the tokens of `a` and `b`, in order.
pub(super) fn align(a: &[Token], b: &[Token]) -> Pairs {
    if a.len() == b.len() && a.iter().zip(b).all(is_alike) {
        return (0..a.len()).map(|at| (at, at)).collect();
    }
    let head = settled(a.iter().zip(b));
    let tail = settled(a[head..].iter().rev().zip(b[head..].iter().rev()));
    let (a_end, b_end) = (a.len() - tail, b.len() - tail);

    let mut pairs: Vec<_> = (0..head).map(|at| (at, at)).collect();
    let (mut a_at, mut b_at) = (head, head);
    for (i, j) in same_words(a, head..a_end, b, head..b_end).into_iter().chain([(a_end, b_end)]) {
        if i - a_at == j - b_at && a[a_at..i].iter().zip(&b[b_at..j]).all(is_alike) {
            pairs.extend((a_at..i).zip(b_at..j));
        } else {
            let best = heaviest(a_at..i, b_at..j, |i, j| worth(&a[i], &b[j]));
            pairs.extend(best.into_iter().rev());
        }
        pairs.push((i, j));
        (a_at, b_at) = (i + 1, j + 1);
    }
    pairs.pop();
    pairs.extend((0..tail).map(|at| (a_end + at, b_end + at)));
    pairs
}

/// How many of the first pairs need no search: those that are alike, up to the last word or mark among them.
fn settled<'a, 't: 'a>(pairs: impl Iterator<Item = (&'a Token<'t>, &'a Token<'t>)>) -> usize {
    let alike = pairs.take_while(|&pair| is_alike(pair)).zip(1..);
    alike.filter(|&(pair, _)| is_anchor(pair)).last().map_or(0, |(_, count)| count)
}

/// In two long stretches, the words that both start with and both end with. Pairing those first
/// leaves far smaller tables to fill.
fn same_words(a: &[Token], in_a: Range<usize>, b: &[Token], in_b: Range<usize>) -> Pairs {
    if in_a.len().saturating_mul(in_b.len()) <= FEW_CELLS {
        return Vec::new();
    }
    let words = |tokens: &[Token], within: Range<usize>| -> Vec<_> {
        within.filter(|&at| tokens[at].is_word()).collect()
    };
    let (in_a, in_b) = (words(a, in_a), words(b, in_b));
    let is_same = |&(&i, &j): &(&usize, &usize)| a[i].hash == b[j].hash;
    let head = in_a.iter().zip(&in_b).take_while(is_same).count();
    let tail = in_a[head..].iter().rev().zip(in_b[head..].iter().rev()).take_while(is_same).count();
    let ends = |words: Vec<usize>| [&words[..head], &words[words.len() - tail..]].concat();
    ends(in_a).into_iter().zip(ends(in_b)).collect()
}

/// The heaviest common subsequence, by dynamic programming. The last pair comes first.
fn heaviest(a: Range<usize>, b: Range<usize>, worth: impl Fn(usize, usize) -> u32) -> Pairs {
    let width = b.len() + 1;
    let cells = (a.len() + 1).saturating_mul(width);
    if cells > MAX_CELLS {
        return Vec::new();
    }
    let cell = |i: usize, j: usize| (i + 1 - a.start) * width + (j + 1 - b.start);
    let mut best = vec![0; cells];
    for i in a.clone() {
        for j in b.clone() {
            let at = cell(i, j);
            best[at] = (best[at - width - 1] + worth(i, j)).max(best[at - width]).max(best[at - 1]);
        }
    }
    let mut pairs = Vec::new();
    let (mut i, mut j) = (a.end, b.end);
    while i > a.start && j > b.start {
        let (at, worth) = (cell(i - 1, j - 1), worth(i - 1, j - 1));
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
    let may_vary = |token: &Token| token.is_content() && token.kind != Kind::Key;
    let worth = match a.kind {
        _ if !is_alike((a, b)) => u32::from(may_vary(a) && may_vary(b)),
        Kind::Word | Kind::Key | Kind::Fixed => 32,
        Kind::Mark | Kind::Parameter => 8,
        _ => 2,
    };
    // Ties go to the pair that agrees in its white space.
    2 * worth + u32::from(worth > 0 && a.is_spaced() == b.is_spaced())
}

fn is_alike((a, b): (&Token, &Token)) -> bool {
    a.kind == b.kind && (a.is_variable() || a.varies == b.varies && a.has_text_of(b))
}

fn is_anchor((a, b): (&Token, &Token)) -> bool {
    (a.is_word() || !a.is_content()) && is_alike((a, b))
}
