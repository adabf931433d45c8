//! The one rule for merging: do the words that differ at a place look like values, or like events?
//!
//! The score is a sum of log odds. For a variable speak the number of different words at the place,
//! the words around it that agree, and the prior. Against it speaks how often each word recurs with
//! other values.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::lex::lexicon::Sense;
use crate::lex::token::{JOINERS, Kind, Token};
use crate::merge::wording::wording;
use crate::tuning::{
    CONTEXT_TOKENS, ECHO, FULL_CONTEXT, MAX_VALUE_WORDS, Prior, VARIABLE_AS_WORDS,
};

/// Scores the members' holes as variables: by the weakest hole, and the context.
///
/// A member whose own odds are below even is an event among values, and is dropped first.
pub(crate) fn score(members: &mut Vec<Member>) -> f64 {
    let holes = 0..members.iter().map(|member| member.fillers.len()).min().unwrap_or(0);
    for hole in holes.clone() {
        let place = Place::new(members, hole);
        members.retain(|member| {
            member.fillers[hole].is_none_or(|words| place.odds(words.hash) + member.context >= 0.0)
        });
    }
    let weakest = holes.map(|hole| Place::new(members, hole).mean_odds()).reduce(f64::min);
    let context = members.iter().map(|member| member.context).sum::<f64>() / members.len() as f64;
    weakest.filter(|_| members.len() > 1).map_or(f64::NEG_INFINITY, |weakest| weakest + context)
}

/// What the members have in one hole.
struct Place {
    /// For each filler of words: its prior, and how many different lines have it.
    words: BTreeMap<u64, (Prior, usize)>,
    /// How many words a variable in the hole counts as; 0 if there is none.
    variable: usize,
}

impl Place {
    fn new(members: &[Member], hole: usize) -> Self {
        let (least, most) = VARIABLE_AS_WORDS;
        let mut place = Self { words: BTreeMap::new(), variable: 0 };
        for member in members {
            match member.fillers[hole] {
                Some(Filler { hash, prior }) => {
                    place.words.entry(hash).or_insert((prior, 0)).1 += member.variety;
                }
                None => place.variable = place.variable.max(member.variety.clamp(least, most)),
            }
        }
        place
    }

    /// The log odds that one filler is a value.
    fn odds(&self, filler: u64) -> f64 {
        let (prior, lines) = self.words[&filler];
        let choices = (self.words.len() + self.variable) as f64;
        choices.ln() + prior.odds - prior.recurrence * (lines as f64).ln()
    }

    fn mean_odds(&self) -> f64 {
        if self.words.is_empty() || self.words.len() + self.variable < 2 {
            return f64::NEG_INFINITY;
        }
        self.words.keys().map(|&filler| self.odds(filler)).sum::<f64>() / self.words.len() as f64
    }
}

/// A template, seen through one cut.
pub(crate) struct Member {
    /// The template's place among all.
    pub(crate) place: usize,
    /// What it has in each hole; None for a variable.
    pub(crate) fillers: Vec<Option<Filler>>,
    /// How many different lines it has.
    variety: usize,
    /// The evidence that lies in how much of the template the cut leaves.
    context: f64,
}

impl Member {
    /// None if the holes take out too much to be values.
    pub(crate) fn new(
        place: usize,
        tokens: &[Token],
        variety: usize,
        holes: impl Iterator<Item = Range<usize>> + Clone,
    ) -> Option<Self> {
        let (mut cut, mut fillers, mut first_word, mut echoes) = (0.0, Vec::new(), None, false);
        for hole in holes.clone() {
            let (before, after) = (&tokens[..hole.start], &tokens[hole.end..]);
            let inside = &tokens[hole.clone()];
            if is_barred(before, inside, after) {
                return None;
            }
            let size = if is_enclosed(before, after) { 1.0 } else { size(inside) };
            let words = inside
                .iter()
                .any(|token| token.kind == Kind::Word)
                .then(|| Filler { hash: wording(inside), prior: prior(before, inside, after) });
            if size > MAX_VALUE_WORDS || size > 1.0 && words.is_some_and(Filler::is_unlikely) {
                return None;
            }
            fillers.push(words);
            echoes =
                *first_word.get_or_insert(inside[0].word) == inside[0].word && fillers.len() == 2;
            cut += (1.0 + size) / 2.0;
        }
        let (mut kept, mut from, cut) = (0.0, 0, f64::max(cut, 1.0));
        for hole in holes {
            let before = &tokens[from.max(hole.start.saturating_sub(CONTEXT_TOKENS))..hole.start];
            (kept, from) = (kept + context(before, FULL_CONTEXT * cut - kept), hole.end);
        }
        let after = &tokens[from..tokens.len().min(from + CONTEXT_TOKENS)];
        kept += context(after, FULL_CONTEXT * cut - kept);
        let share = kept / cut;
        let context = share.min(FULL_CONTEXT).ln() / 2.0 + if echoes { ECHO } else { 0.0 };
        // A header says nothing about what a value could be.
        let is_bare =
            fillers.iter().any(Option::is_none) && (kept <= 1.0 || ends_with_level(tokens));
        (share >= 1.0 && !is_bare).then_some(Self { place, fillers, variety, context })
    }
}

/// The words in a hole.
#[derive(Clone, Copy)]
pub(crate) struct Filler {
    pub(crate) hash: u64,
    prior: Prior,
}

impl Filler {
    /// Whether the prior speaks against a value.
    pub(crate) fn is_unlikely(self) -> bool {
        self.prior.odds < 0.0
    }
}

/// What the words in a hole, and those beside it, say by themselves.
fn prior(before: &[Token], inside: &[Token], after: &[Token]) -> Prior {
    let mut earlier =
        before.iter().rev().filter(|token| token.is_content()).map(|token| token.sense);
    let next = after.iter().find(|token| token.is_content()).map(|token| token.sense);
    let previous = earlier.next();
    let words = || inside.iter().filter(|token| token.kind == Kind::Word);
    // Of a quotation or a title, only the first word tells whether it is one.
    let is_title = words().next().is_some_and(|word| word.text[0].is_ascii_uppercase())
        && matches!(before, [.., word, space] if word.kind == Kind::Word && word.text[0].is_ascii_lowercase() && space.text == b" ");
    let judged = if is_title || is_enclosed(before, after) { 1 } else { usize::MAX };
    let is_phrase = || size(inside) > 1.0 && !words().all(|word| word.text[0].is_ascii_uppercase());
    let is_open_phrase = || {
        is_phrase()
            && after.iter().all(|token| token.kind != Kind::Word)
            && !after.first().is_some_and(|mark| mark.is_mark(b")<>"))
    };
    match previous {
        _ if words().take(judged).any(|word| word.sense.is_telling()) => Prior::TELLING,
        _ if follows_message_key(before) => Prior::TELLING,
        Some(Sense::Naming) if earlier.next().into_iter().chain(next).any(Sense::is_telling) => {
            Prior::NAMED
        }
        Some(Sense::Preposition) => Prior::OBJECT,
        _ if is_enclosed(before, after) => Prior::OBJECT,
        _ if words().all(is_function) => Prior::TELLING,
        _ if is_open_phrase() => Prior::PHRASE,
        _ if words().all(|word| word.is_numbered()) => Prior::OBJECT,
        _ if next == Some(Sense::Telling) => Prior::INNER,
        _ => match before {
            [.., word, space] if (word.kind, space.kind) == (Kind::Word, Kind::Space) => {
                Prior::INNER
            }
            _ if is_phrase() && words().all(|word| !word.is_unspaced()) => Prior::PHRASE,
            _ => Prior::LEADING,
        },
    }
}

/// Whether a hole may never be a variable: it holds a fixed word, a failure, or a whole message.
fn is_barred(before: &[Token], inside: &[Token], after: &[Token]) -> bool {
    let is_enclosed = is_enclosed(before, after);
    let mut words = inside.iter().filter(|token| token.kind == Kind::Word);
    let is_first = || before.iter().all(|token| token.kind != Kind::Word || token.is_fixed);
    let is_sentence =
        || is_first() && size(inside) > 1.0 && !before[before.len() - 1].is_mark(b"[");
    words.any(|word| {
        word.is_fixed || word.sense == Sense::Alarm && (!is_enclosed || inside.len() == 1)
    }) || is_enclosed && (follows_message_key(before) || is_sentence())
}

/// Whether `tokens` may be no more than a header: they have one word at most, or none after a level.
pub(crate) fn may_be_header(tokens: &[Token]) -> bool {
    context(tokens, 2.0) <= 1.0 || ends_with_level(tokens)
}

fn ends_with_level(tokens: &[Token]) -> bool {
    let last = tokens.iter().rfind(|token| token.kind == Kind::Word || token.sense == Sense::Level);
    last.is_some_and(|token| token.sense == Sense::Level)
}

/// Whether `word` is written as programs name what they do: `flushCache`.
fn is_function(word: &Token) -> bool {
    word.text[0].is_ascii_lowercase()
        && word.text.iter().any(u8::is_ascii_uppercase)
        && word.text.iter().all(u8::is_ascii_alphabetic)
}

fn follows_message_key(before: &[Token]) -> bool {
    before.iter().rfind(|token| token.is_content()).is_some_and(Token::is_message_key)
}

/// Whether quotes or square brackets stand around a hole, and make one value of all that is in it.
fn is_enclosed(before: &[Token], after: &[Token]) -> bool {
    before.last().zip(after.first()).is_some_and(|(open, close)| open.is_closed_by(close))
}

/// How much `tokens` say about their template: their words, and the delimiters of a record.
///
/// It counts no further than to `enough`.
fn context(tokens: &[Token], enough: f64) -> f64 {
    let mut sum = 0.0;
    for ((at, token), size) in tokens.iter().enumerate().zip(sizes(tokens)) {
        if sum >= enough {
            break;
        }
        let is_delimiter = token.is_tab()
            || token.is_mark(b",;|#^&")
                && tokens.get(at + 1).is_none_or(|next| next.kind != Kind::Space);
        sum += size + f64::from(is_delimiter);
    }
    sum
}

/// How many words `tokens` hold. A compound is one, and so are two characters without spaces.
fn size(tokens: &[Token]) -> f64 {
    sizes(tokens).sum()
}

/// What each token adds to the [`size`].
fn sizes(tokens: &[Token]) -> impl Iterator<Item = f64> {
    let mut is_counted = false;
    tokens.iter().map(move |token| match token.kind {
        Kind::Word if token.is_unspaced() => 0.5,
        Kind::Word => f64::from(!std::mem::replace(&mut is_counted, true)),
        _ => {
            is_counted &= token.is_content() || token.is_mark(JOINERS);
            0.0
        }
    })
}
