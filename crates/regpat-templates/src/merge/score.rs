//! The one rule for merging: do the words that differ at a place look like values, or like events?
//!
//! The score is a sum of log odds. For a variable speak the number of different words at the place,
//! the words around it that agree, and the prior. Against it speaks how often each word recurs with
//! other values.

use std::ops::Range;

use foldhash::HashMap;
use regpat_core::SlotKind;

use crate::lex::holds::Holds;
use crate::lex::token::{JOINERS, Kind, Token};
use crate::merge::wording::wording;
use crate::outcome::wording::is_failure;
use crate::tuning::{
    CONTEXT_TOKENS, ECHO, FULL_CONTEXT, MAX_VALUE_WORDS, Prior, VARIABLE_AS_WORDS,
};
use crate::vocabulary::{Meaning, Role};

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
    words: HashMap<u64, (Prior, usize)>,
    /// How many words a variable in the hole counts as; 0 if there is none.
    variable: usize,
}

impl Place {
    fn new(members: &[Member], hole: usize) -> Self {
        let (least, most) = VARIABLE_AS_WORDS;
        // A name may end as a verb does, so an ending counts only where most words look like events.
        let fillers = || members.iter().filter_map(|member| member.fillers[hole]);
        let events = fillers().filter(|words| words.is_verb || words.is_unlikely()).count();
        let are_verbs =
            !crate::off("verbs") && (3 * events >= 2 * fillers().count() || crate::off("allverbs"));
        let mut place = Self { words: HashMap::default(), variable: 0 };
        for member in members {
            match member.fillers[hole] {
                Some(Filler { hash, prior, is_verb }) => {
                    let prior = if is_verb && are_verbs { Prior::EVENT } else { prior };
                    place.words.entry(hash).or_insert((prior, 0)).1 += member.lines;
                }
                None => place.variable = place.variable.max(member.lines.clamp(least, most)),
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
        // In the order of the fillers, so that the sum is the same in every run.
        let mut fillers: Vec<_> = self.words.keys().copied().collect();
        fillers.sort_unstable();
        fillers.into_iter().map(|filler| self.odds(filler)).sum::<f64>() / self.words.len() as f64
    }
}

/// A template, seen through one cut.
pub(crate) struct Member {
    /// The template's place among all.
    pub(crate) place: usize,
    /// What it has in each hole; None for a variable.
    pub(crate) fillers: Vec<Option<Filler>>,
    /// How many different lines it has.
    lines: usize,
    /// The evidence that lies in how much of the template the cut leaves.
    context: f64,
}

impl Member {
    /// None if the holes take out too much to be values.
    pub(crate) fn new(
        place: usize,
        tokens: &[Token],
        lines: usize,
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
            let words = inside.iter().any(|token| token.kind == Kind::Word).then(|| Filler {
                hash: wording(inside),
                prior: prior(before, inside, after),
                is_verb: !is_enclosed(before, after) && inside.iter().any(is_verb),
            });
            if size > MAX_VALUE_WORDS
                || size > 1.0
                    && words.is_some_and(|words| {
                        words.is_unlikely() || words.is_verb && !crate::off("verbphrase")
                    })
            {
                return None;
            }
            fillers.push(words);
            echoes =
                *first_word.get_or_insert(inside[0].hash) == inside[0].hash && fillers.len() == 2;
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
        let context = share.min(FULL_CONTEXT).ln() / 2.0
            + if echoes && !crate::off("echo") { ECHO } else { 0.0 };
        // A header says nothing about what a value could be.
        let is_bare = fillers.iter().any(Option::is_none)
            && !crate::off("bare")
            && (kept <= 1.0 || ends_with_level(tokens));
        (share >= 1.0 && !is_bare).then_some(Self { place, fillers, lines, context })
    }
}

/// The words in a hole.
#[derive(Clone, Copy)]
pub(crate) struct Filler {
    pub(crate) hash: u64,
    prior: Prior,
    /// Whether one of them ends in `ed` or `ing`.
    is_verb: bool,
}

impl Filler {
    /// Whether the prior speaks against a value.
    pub(crate) fn is_unlikely(self) -> bool {
        self.prior.odds < 0.0
    }
}

/// What the words in a hole, and those beside it, say by themselves.
fn prior(before: &[Token], inside: &[Token], after: &[Token]) -> Prior {
    let off = crate::off;
    let mut earlier = before.iter().rev().filter(|token| token.is_content());
    let previous = earlier.next().map_or(Meaning::default(), Token::meaning);
    let next = after.iter().find(|token| token.is_content());
    let words = || inside.iter().filter(|token| token.kind == Kind::Word);
    let is_capital = |word: &Token| word.text()[0].is_ascii_uppercase();
    let word_before = before.last().filter(|word| word.is_word() && inside[0].is_spaced());
    // Of a quotation or a title, only the first word tells whether it is one.
    let is_title = !off("title")
        && words().next().is_some_and(is_capital)
        && word_before.is_some_and(|word| word.text()[0].is_ascii_lowercase());
    let judged = if is_title || is_enclosed(before, after) { 1 } else { usize::MAX };
    let is_phrase = || !off("phrase") && size(inside) > 1.0 && !words().all(is_capital);
    let ends_line = || !after.iter().any(Token::is_word) && !after[0].is_mark(b")<>");
    let tells = |token: &Token| is_event(token) || is_verb(token);
    match () {
        _ if !off("event") && words().take(judged).any(is_event) => Prior::EVENT,
        _ if !off("msgkey") && follows_message_key(before) => Prior::EVENT,
        _ if !off("named")
            && previous.is(Role::Naming)
            && earlier.next().into_iter().chain(next).any(tells) =>
        {
            Prior::NAMED
        }
        _ if !off("prep") && previous.is(Role::Preposition)
            || !off("enclosed") && is_enclosed(before, after) =>
        {
            Prior::OBJECT
        }
        _ if !off("function") && words().all(is_function) => Prior::EVENT,
        _ if !off("openphrase") && is_phrase() && ends_line() => Prior::PHRASE,
        _ if !off("numbered") && words().all(|word| word.text().iter().any(u8::is_ascii_digit)) => {
            Prior::OBJECT
        }
        _ if !off("beforeverb")
            && next.is_some_and(|next| next.meaning().is(Role::Event) || is_verb(next))
            || !off("inner") && word_before.is_some() =>
        {
            Prior::INNER
        }
        _ if !off("leadphrase") && is_phrase() && !words().any(Token::is_unspaced) => Prior::PHRASE,
        _ => Prior::LEADING,
    }
}

/// Whether `word` is grammar, or says what happened.
pub(super) fn is_event(word: &Token) -> bool {
    let meaning = word.meaning();
    meaning.level.is_some()
        || meaning.is_any(&[Role::Event, Role::Preposition])
        || !word.varies && is_failure(word.text())
}

fn is_verb(word: &Token) -> bool {
    word.kind == Kind::Word
        && word.text().len() > 5
        && (word.text().ends_with(b"ed") || word.text().ends_with(b"ing"))
}

/// Whether `word` is written as programs name what they do: `flushCache`.
fn is_function(word: &Token) -> bool {
    word.text()[0].is_ascii_lowercase()
        && word.text().iter().any(u8::is_ascii_uppercase)
        && word.text().iter().all(u8::is_ascii_alphabetic)
}

/// Whether a hole may never be a variable: it holds a key, a fixed word, or a whole message.
///
/// A quoted sentence is the message, unless a word or a key introduces it.
fn is_barred(before: &[Token], inside: &[Token], after: &[Token]) -> bool {
    let is_message = || {
        let [earlier @ .., open] = before else { return false };
        let introduction = earlier.iter().rfind(|token| !token.is_mark(b":=("));
        !open.is_mark(b"[")
            && size(inside) > 1.0
            && !introduction.is_some_and(|word| matches!(word.kind, Kind::Word | Kind::Key))
    };
    inside.iter().any(|token| matches!(token.kind, Kind::Key | Kind::Fixed))
        || is_enclosed(before, after) && (follows_message_key(before) || is_message())
}

/// Whether `tokens` are no more than a header, and then a variable for several words. Under such a
/// template, no short message could be new.
pub(super) fn takes_any_message(tokens: &[Token]) -> bool {
    let [header @ .., last, _] = tokens else { return false };
    !crate::off("catchall")
        && last.varies
        && last.holds.has(Holds::BARE_WORD | Holds::SPACE)
            | last.holds.has(Holds::of(SlotKind::Text))
        && !header.last().is_some_and(|sign| sign.is_mark(b"="))
        && (context(header, 2.0) <= 1.0 || ends_with_level(header))
}

fn ends_with_level(tokens: &[Token]) -> bool {
    let is_level = |token: &Token| {
        token.holds.has(Holds::LEVEL)
            || token.kind == Kind::Fixed && token.meaning().level.is_some()
    };
    tokens.iter().rfind(|token| token.is_word() || is_level(token)).is_some_and(is_level)
}

fn follows_message_key(before: &[Token]) -> bool {
    let key = before.iter().rfind(|token| token.is_content());
    key.is_some_and(|key| key.kind == Kind::Key && Meaning::of_key(key.text()).is(Role::MessageKey))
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
        let is_delimiter = token.is_after_tab()
            || token.is_mark(b",;|#^&") && tokens.get(at + 1).is_none_or(|next| !next.is_spaced());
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
    tokens.iter().map(move |token| {
        is_counted &= !token.is_spaced() && (token.is_content() || token.is_mark(JOINERS));
        match token.is_word() {
            true if token.is_unspaced() => 0.5,
            true => f64::from(!std::mem::replace(&mut is_counted, true)),
            false => 0.0,
        }
    })
}
