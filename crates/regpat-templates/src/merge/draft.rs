//! A template in the making: the tokens that some lines share.

use regpat_core::{Matcher, Pattern};

use crate::lex::token::{Kind, Token};
use crate::merge::align::align;
use crate::shape::MASK;

/// From this many tokens on, matching is much cheaper than aligning, and is tried first.
const LONG: usize = 64;

/// The narrowest run of tokens that covers both `a` and `b`, with each variable a whole value.
pub(crate) fn join<'t>(a: &[Token<'t>], b: &[Token<'t>]) -> Vec<Token<'t>> {
    if a.len() > LONG && covered(a).is_match(&pattern(b).constants().join(&MASK)) {
        return a.to_vec();
    }
    let mut joined = Vec::with_capacity(a.len());
    let (mut a_at, mut b_at) = (0, 0);
    for (i, j) in align(a, b) {
        push_cover(&mut joined, &a[a_at..i], &b[b_at..j]);
        // Words that differ side by side are one value, which may have more words or fewer.
        let differ = |back: usize| {
            let (x, y) = (a[i - back], b[j - back]);
            x.kind == Kind::Word && y.kind == Kind::Word && x.word() != y.word()
        };
        let is_phrase = i.min(j) > 1 && differ(0) && differ(2) && a[i - 1].text == b" ";
        push(&mut joined, if is_phrase { Token::SPAN } else { cover(a[i], b[j]) });
        (a_at, b_at) = (i + 1, j + 1);
    }
    push_cover(&mut joined, &a[a_at..], &b[b_at..]);
    joined
}

/// Makes a variable of every value, also of those that never vary.
pub(crate) fn widen<'t>(tokens: Vec<Token<'t>>) -> Vec<Token<'t>> {
    let mut widened = Vec::with_capacity(tokens.len());
    for token in tokens {
        let variable = Token { text: b"", varies: true, ..token };
        push(&mut widened, if token.is_variable() { variable } else { token });
    }
    widened
}

/// The pattern with a variable wherever the tokens vary.
pub(crate) fn pattern(tokens: &[Token]) -> Pattern {
    let mut constants = Vec::new();
    let mut constant = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        // Space that varies joins the variable beside it, if there is one.
        let joins_left =
            at > 0 && tokens[at - 1].varies && tokens.get(at + 1).is_none_or(|next| !next.varies);
        if !joins_left {
            constant.extend(token.text);
        }
        if token.varies {
            constants.push(std::mem::take(&mut constant));
        }
        if joins_left {
            constant.extend(token.text);
        }
    }
    constants.push(constant);
    Pattern::from_constants(constants)
}

/// Matches lines that `tokens` cover now and after any join, and that so need no join of their own.
pub(crate) fn covered<'t>(tokens: &[Token<'t>]) -> Matcher {
    // A join may move the variable of a space to its other side, so that one cannot be relied on.
    let firm = |&token: &Token<'t>| Token { varies: token.is_variable() && token.varies, ..token };
    pattern(&tokens.iter().map(firm).collect::<Vec<_>>()).matcher()
}

/// One token for two that are paired.
fn cover<'t>(a: Token<'t>, b: Token<'t>) -> Token<'t> {
    let either = |kind| a.kind == kind || b.kind == kind;
    if a.text == b.text && !a.is_variable() && !b.is_variable() {
        Token { varies: a.varies || b.varies, ..a }
    } else if a.kind == Kind::Space {
        let (short, long) = if a.text.len() < b.text.len() { (a, b) } else { (b, a) };
        let is_shared = long.text.starts_with(short.text) && long.text.ends_with(short.text);
        Token { text: if is_shared { short.text } else { b"" }, varies: true, ..a }
    } else if a == b {
        a
    } else if either(Kind::Span) || either(Kind::Unit) {
        Token::SPAN
    } else {
        Token::VALUE
    }
}

/// Appends one variable for two stretches that are not paired, unless both are empty.
fn push_cover(tokens: &mut Vec<Token>, a: &[Token], b: &[Token]) {
    if a.iter().chain(b).any(|token| matches!(token.kind, Kind::Space | Kind::Span)) {
        push(tokens, Token::SPAN);
    } else if a.len() + b.len() > 0 {
        push(tokens, Token::VALUE);
    }
}

/// Appends `token`, and lets a span take in the values and units beside it.
fn push<'t>(tokens: &mut Vec<Token<'t>>, mut token: Token<'t>) {
    loop {
        let spaced = tokens.last().is_some_and(|last| last.kind == Kind::Space && !last.is_tab());
        let Some(at) = tokens.len().checked_sub(1 + usize::from(spaced)) else { break };
        let takes = |span: Token, other: Token| {
            span == Token::SPAN && (other.is_variable() && other.varies || other.kind == Kind::Unit)
        };
        let touch = !spaced && [token, tokens[at]].iter().all(|t| t.is_variable() && t.varies);
        if !(touch || takes(token, tokens[at]) || takes(tokens[at], token)) {
            break;
        }
        token = if [token, tokens[at]].contains(&Token::SPAN) { Token::SPAN } else { Token::VALUE };
        tokens.truncate(at);
    }
    tokens.push(token);
}
