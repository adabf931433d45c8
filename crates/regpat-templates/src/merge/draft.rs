//! A template in the making: the tokens that some lines share.

use std::borrow::Cow;

use regpat_core::{Pattern, SlotKind};

use crate::lex::holds::Holds;
use crate::lex::token::{Kind, Token};
use crate::merge::align::align;

/// The narrowest run of tokens that covers both `a` and `b`, with each variable a whole value.
pub(crate) fn join<'t>(a: &[Token<'t>], b: &[Token<'t>]) -> Vec<Token<'t>> {
    let mut draft = Draft::with_room(a.len());
    let (mut a_at, mut b_at) = (0, 0);
    for (i, j) in align(a, b) {
        let (token, gaps) = (cover(a[i], b[j]), [&a[a_at..i], &b[b_at..j]]);
        // Tokens that only one side has join the variable after them, so the space before them stays constant.
        let is_optional =
            matches!(gaps, [[], [one, ..]] | [[one, ..], []] if one.kind != Kind::Unit);
        if token.varies && is_optional {
            continue;
        }
        draft.push_gap(gaps[0], gaps[1]);
        // Words that differ side by side are one value, which may have more words or fewer.
        let are_words = |i: usize, j: usize| a[i].kind == Kind::Word && b[j].kind == Kind::Word;
        let differ = |i: usize, j: usize| are_words(i, j) && a[i].hash != b[j].hash;
        let is_phrase =
            i.min(j) > 0 && differ(i, j) && differ(i - 1, j - 1) && a[i].padding() == b" ";
        let kind = if is_phrase { Kind::Span } else { token.kind };
        draft.push(Token { kind, ..token }, [a[i].words, b[j].words]);
        (a_at, b_at) = (i + 1, j + 1);
    }
    draft.tokens
}

/// `tokens` with one variable for those that belong together.
pub(crate) fn normalised<'a, 't>(tokens: Cow<'a, [Token<'t>]>) -> Cow<'a, [Token<'t>]> {
    if !tokens.windows(2).any(|pair| belong_together(&pair[0], &pair[1])) {
        return tokens;
    }
    let mut draft = Draft::with_room(tokens.len());
    tokens.iter().for_each(|&token| draft.push(token, [token.words; 2]));
    draft.tokens.into()
}

/// The pattern with a variable wherever the tokens vary, and what each variable held.
pub(crate) fn pattern(tokens: &[Token]) -> (Pattern, Vec<Holds>) {
    let (mut constants, mut slots) = (Vec::new(), Vec::new());
    let mut constant = Vec::new();
    for token in tokens {
        // White space that varies joins the variable beside it, if there is one.
        let follows_variable = constant.is_empty() && !slots.is_empty();
        constant.extend_from_slice(token.padding());
        if token.varies || token.padding_varies && !follows_variable {
            constants.push(std::mem::take(&mut constant));
            slots.push(if token.varies { token.slot_holds() } else { Holds::of(SlotKind::Space) });
        }
        if !token.varies {
            constant.extend_from_slice(token.text());
        }
    }
    constants.push(constant);
    (Pattern::from_constants(constants), slots)
}

/// Tokens that are being joined, each with the number of words that either side has in it.
struct Draft<'t> {
    tokens: Vec<Token<'t>>,
    words: Vec<[u8; 2]>,
}

impl<'t> Draft<'t> {
    fn with_room(length: usize) -> Self {
        Self { tokens: Vec::with_capacity(length), words: Vec::with_capacity(length) }
    }

    /// Appends one variable for two stretches that are not paired, unless both are empty.
    fn push_gap(&mut self, a: &[Token<'t>], b: &[Token<'t>]) {
        let first = match (a, b) {
            ([], []) => return,
            ([a, ..], [b, ..]) => with_shared_padding(*a, b),
            ([only, ..], []) | ([], [only, ..]) => {
                Token { padding_varies: only.is_spaced(), ..only.unpadded() }
            }
        };
        let words =
            [a, b].map(|side| side.iter().fold(0u8, |sum, token| sum.saturating_add(token.words)));
        let is_spaced = [a, b].iter().any(|side| side.iter().skip(1).any(Token::is_spaced));
        let holds = a.iter().chain(b).fold(Holds::SEVERAL, |holds, token| holds | token.holds);
        let token = match (a, b) {
            ([one], []) | ([], [one]) if one.kind == Kind::Unit => Token { varies: true, ..first },
            _ => first.into_variable(if is_spaced { holds | Holds::SPACE } else { holds }),
        };
        self.push(token, words);
    }

    /// Appends `token`, and joins it to the variables before it that it belongs with.
    #[inline]
    fn push(&mut self, mut token: Token<'t>, mut words: [u8; 2]) {
        while let Some(last) = self.tokens.pop_if(|last| belong_together(last, &token)) {
            let holds = match token.kind {
                Kind::Unit => last.holds | token.holds,
                _ if token.is_spaced() => last.holds | token.holds | Holds::SEVERAL | Holds::SPACE,
                _ => last.holds | token.holds | Holds::SEVERAL,
            };
            let earlier = self.words.pop().unwrap_or_default();
            words = [0, 1].map(|side| words[side].saturating_add(earlier[side]));
            token = last.into_variable(holds);
        }
        self.tokens.push(Token { words: words[0].max(words[1]), ..token });
        self.words.push(words);
    }
}

/// Whether two tokens side by side are one variable: they touch, or one is a span or a unit that varies.
#[inline]
fn belong_together(last: &Token, next: &Token) -> bool {
    let takes = |span: &Token, other: &Token| {
        // A name beside a run of values keeps its own slot. Joined, they would take any words.
        let is_name =
            other.kind == Kind::Value && other.holds.but(span.holds).has(Holds::BARE_WORD);
        span.kind == Kind::Span && (other.varies || other.kind == Kind::Unit) && !is_name
    };
    last.varies && next.varies && (next.padding().is_empty() || next.kind == Kind::Unit)
        || (takes(last, next) || takes(next, last)) && !next.is_after_tab()
}

/// One token for two that are paired.
fn cover<'t>(a: Token<'t>, b: Token<'t>) -> Token<'t> {
    let (token, holds) = (with_shared_padding(a, &b), a.holds | b.holds);
    if !a.varies && !b.varies && a.has_text_of(&b) {
        Token { holds, ..token }
    } else if a.kind == Kind::Unit && b.kind == Kind::Unit {
        Token { varies: true, ..token }
    } else {
        token.into_variable(holds)
    }
}

/// `a`, with the white space that it shares with `b` at both its ends.
fn with_shared_padding<'t>(a: Token<'t>, b: &Token<'t>) -> Token<'t> {
    let (short, long) = if a.padding().len() <= b.padding().len() { (&a, b) } else { (b, &a) };
    let is_same = short.padding().iter().eq(long.padding());
    let is_shared = is_same
        || long.padding().starts_with(short.padding()) && long.padding().ends_with(short.padding());
    let token = if is_shared { a.spelled_as(short) } else { a.unpadded() };
    Token { padding_varies: a.padding_varies || b.padding_varies || !is_same, ..token }
}
