//! A template in the making: the tokens that some lines share.

use regpat_core::{Matcher, Pattern, SlotKind};

use crate::lex::lexicon::Sense;
use crate::lex::token::{Kind, Kinds, Token};
use crate::merge::align::align;

/// The narrowest run of tokens that covers both `a` and `b`, with each variable a whole value.
pub(crate) fn join<'t>(a: &[Token<'t>], b: &[Token<'t>]) -> Vec<Token<'t>> {
    let mut joined = Vec::with_capacity(a.len());
    let (mut a_at, mut b_at) = (0, 0);
    for (i, j) in align(a, b) {
        push_cover(&mut joined, &a[a_at..i], &b[b_at..j]);
        // Words that differ side by side are one value, which may have more words or fewer.
        let differ = |back: usize| {
            let (x, y) = (&a[i - back], &b[j - back]);
            x.kind == Kind::Word && y.kind == Kind::Word && x.word != y.word
        };
        let is_phrase = i.min(j) > 1 && differ(0) && differ(2) && a[i - 1].text == b" ";
        let token = cover(a[i], b[j]);
        push(&mut joined, if is_phrase { Token::variable(Kind::Span, token.holds) } else { token });
        (a_at, b_at) = (i + 1, j + 1);
    }
    push_cover(&mut joined, &a[a_at..], &b[b_at..]);
    joined
}

/// Makes a variable of every value, also of those that never vary.
pub(crate) fn widen<'t>(mut tokens: Vec<Token<'t>>) -> Vec<Token<'t>> {
    let mut may_join = false;
    for at in 0..tokens.len() {
        if tokens[at].is_variable() {
            tokens[at] = Token::variable(tokens[at].kind, tokens[at].holds);
            may_join |= tokens[at].kind == Kind::Span || at > 0 && tokens[at - 1].is_variable();
        }
    }
    if may_join {
        std::mem::take(&mut tokens).into_iter().for_each(|token| push(&mut tokens, token));
    }
    tokens
}

/// The pattern with a variable wherever the tokens vary, and what each variable held.
pub(crate) fn pattern(tokens: &[Token]) -> (Pattern, Vec<Kinds>) {
    let (mut constants, mut slots) = (Vec::new(), Vec::<Kinds>::new());
    let mut constant = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        // Space that varies joins the variable beside it, if there is one.
        let joins_left =
            at > 0 && tokens[at - 1].varies && tokens.get(at + 1).is_none_or(|next| !next.varies);
        if !joins_left {
            constant.extend_from_slice(token.text);
        }
        match slots.last_mut().filter(|_| constant.is_empty()) {
            _ if !token.varies => {}
            // Any slot takes padding.
            Some(_) if token.kind == Kind::Space => {}
            Some(holds) if *holds == Kinds::SPACE => *holds = token.holds,
            Some(holds) => *holds = *holds | token.holds | Kinds::MARKS,
            None => {
                constants.push(constant.clone());
                constant.clear();
                slots.push(token.holds);
            }
        }
        if joins_left {
            constant.extend_from_slice(token.text);
        }
    }
    constants.push(constant);
    (Pattern::from_constants(constants), slots)
}

/// Matches lines that `tokens` cover now and after any join, and that so need no join of their own.
pub(crate) fn covered<'t>(tokens: &[Token<'t>]) -> Matcher {
    // A join may move the variable of a space to its other side, so that one cannot be relied on.
    let firm = |&token: &Token<'t>| Token { varies: token.is_variable() && token.varies, ..token };
    pattern(&tokens.iter().map(firm).collect::<Vec<_>>()).0.matcher()
}

/// One token for two that are paired.
fn cover<'t>(a: Token<'t>, b: Token<'t>) -> Token<'t> {
    let either = |kind| a.kind == kind || b.kind == kind;
    let holds = a.holds | b.holds;
    if !a.is_variable() && !b.is_variable() && a.has_text_of(&b) {
        Token { varies: a.varies || b.varies, holds, ..a }
    } else if a.kind == Kind::Space {
        let (short, long) = if a.text.len() < b.text.len() { (a, b) } else { (b, a) };
        let is_shared = !short.text.is_empty()
            && long.text.starts_with(short.text)
            && long.text.ends_with(short.text);
        Token { text: if is_shared { short.text } else { b"" }, varies: true, ..a }
    } else if (a.kind, a.varies) == (b.kind, b.varies) && a.has_text_of(&b) {
        Token { holds, ..a }
    } else if a.sense == Sense::Level && b.sense == Sense::Level {
        Token { sense: Sense::Level, ..Token::variable(Kind::Value, holds) }
    } else {
        Token::variable(
            if either(Kind::Span) || either(Kind::Unit) { Kind::Span } else { Kind::Value },
            holds,
        )
    }
}

/// Appends one variable for two stretches that are not paired, unless both are empty.
fn push_cover(tokens: &mut Vec<Token>, a: &[Token], b: &[Token]) {
    if a.len() + b.len() > 0 {
        let both = || a.iter().chain(b);
        let is_span = both().any(|token| matches!(token.kind, Kind::Space | Kind::Span));
        let holds = both().fold(Kinds::MARKS, |holds, token| holds | token.holds);
        push(tokens, Token::variable(if is_span { Kind::Span } else { Kind::Value }, holds));
    }
}

/// Appends `token`, and lets a span take in the values and units beside it.
fn push<'t>(tokens: &mut Vec<Token<'t>>, mut token: Token<'t>) {
    let is_open = |token: &Token| token.is_variable() && token.varies;
    while is_open(&token) || token.kind == Kind::Unit {
        let spaced = tokens.last().is_some_and(|last| last.kind == Kind::Space && !last.is_tab());
        let Some(at) = tokens.len().checked_sub(1 + usize::from(spaced)) else { break };
        let last = tokens[at];
        let takes = |span: &Token, other: &Token| {
            // A name before a run of values stays one word, and does not make it a run of any words.
            let is_name =
                other.holds.kind() == SlotKind::Word && span.holds.kind() == SlotKind::Values;
            span.kind == Kind::Span
                && span.varies
                && !is_name
                && (is_open(other) || other.kind == Kind::Unit)
        };
        let touch = !spaced && is_open(&token) && is_open(&last);
        if !(touch || takes(&token, &last) || takes(&last, &token)) {
            break;
        }
        let kind = if token.kind == Kind::Span || last.kind == Kind::Span {
            Kind::Span
        } else {
            Kind::Value
        };
        token = Token::variable(
            kind,
            token.holds | last.holds | if spaced { Kinds::SPACE } else { Kinds::MARKS },
        );
        tokens.truncate(at);
    }
    tokens.push(token);
}
