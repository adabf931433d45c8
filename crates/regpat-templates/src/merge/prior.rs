//! The prior for the words in a hole, before any are counted: whether they are more likely a value or an event.

use crate::lex::token::{Kind, Token};
use crate::merge::score::size;
use crate::outcome::wording::is_failure;
use crate::tuning::Prior;
use crate::vocabulary::{Meaning, Role};

/// Some tokens of a template, with those on each side of them.
pub(super) struct Hole<'a> {
    pub(super) before: &'a [Token<'a>],
    pub(super) inside: &'a [Token<'a>],
    pub(super) after: &'a [Token<'a>],
}

impl Hole<'_> {
    pub(super) fn prior(&self) -> Prior {
        let Self { before, inside, after } = *self;
        let mut earlier = before.iter().rev().filter(|token| token.is_content());
        let previous = earlier.next().map_or(Meaning::default(), Token::meaning);
        let next = after.iter().find(|token| token.is_content());
        let words = || inside.iter().filter(|token| token.kind == Kind::Word);
        let is_capital = |word: &Token| word.text()[0].is_ascii_uppercase();
        let word_before = before.last().filter(|word| word.is_word() && inside[0].is_spaced());
        let is_title = words().next().is_some_and(is_capital)
            && word_before.is_some_and(|word| word.text()[0].is_ascii_lowercase());
        // Of a quotation or a title, only the first word says whether it is one.
        let judged = || words().take(if is_title || self.is_enclosed() { 1 } else { usize::MAX });
        let is_phrase = || size(inside) > 1.0 && !words().all(is_capital);
        let ends_line = || !after.iter().any(Token::is_word) && !after[0].is_mark(b")<>");
        let is_predicate = |token: &Token| is_event(token) || is_verb(token);
        let is_named =
            previous.is(Role::Naming) && earlier.next().into_iter().chain(next).any(is_predicate);
        let is_subject =
            || next.is_some_and(|next| next.meaning().is(Role::Event) || is_verb(next));
        let has_failed =
            || !is_named && !self.is_enclosed() && judged().any(|word| is_failure(word.text()));
        match () {
            _ if judged().any(is_event) => {
                if has_failed() {
                    Prior::FAILURE
                } else {
                    Prior::EVENT
                }
            }
            _ if self.follows_message_key() => Prior::EVENT,
            _ if is_named => Prior::NAMED,
            _ if previous.is(Role::Preposition) || self.is_enclosed() => Prior::OBJECT,
            _ if words().all(is_function) => Prior::EVENT,
            _ if is_phrase() && ends_line() => Prior::PHRASE,
            _ if word_before.is_some() || is_subject() => Prior::INNER,
            _ if is_phrase() && !words().any(Token::is_unspaced) => Prior::PHRASE,
            _ => Prior::LEADING,
        }
    }

    /// Whether it may never be a variable: it holds a key, a fixed word, or a whole message.
    ///
    /// A quoted sentence is the message, unless a word or a key introduces it.
    pub(super) fn is_barred(&self) -> bool {
        let is_message = || {
            let [earlier @ .., open] = self.before else { return false };
            let introduction = earlier.iter().rfind(|token| !token.is_mark(b":=("));
            !open.is_mark(b"[")
                && size(self.inside) > 1.0
                && !introduction.is_some_and(|word| matches!(word.kind, Kind::Word | Kind::Key))
        };
        self.inside.iter().any(|token| matches!(token.kind, Kind::Key | Kind::Fixed))
            || self.is_enclosed() && (self.follows_message_key() || is_message())
    }

    /// Whether quotes or square brackets stand around it, and make one value of all that is in it.
    pub(super) fn is_enclosed(&self) -> bool {
        self.before.last().is_some_and(|open| open.is_closed_by(&self.after[0]))
    }

    fn follows_message_key(&self) -> bool {
        let key = self.before.iter().rfind(|token| token.is_content());
        key.is_some_and(|key| {
            key.kind == Kind::Key && Meaning::of_key(key.text()).is(Role::MessageKey)
        })
    }
}

/// Whether `word` is grammar, or says what happened.
pub(super) fn is_event(word: &Token) -> bool {
    let meaning = word.meaning();
    meaning.level.is_some()
        || meaning.is_any(&[Role::Event, Role::Preposition])
        || !word.varies && is_failure(word.text())
}

/// Whether `word` ends as a participle does. So do some names.
pub(super) fn is_verb(word: &Token) -> bool {
    word.kind == Kind::Word
        && matches!(word.text(), [_, _, _, _, .., b'e', b'd'] | [_, _, _, .., b'i', b'n', b'g'])
}

/// Whether `word` is written as programs name what they do: `flushCache`.
fn is_function(word: &Token) -> bool {
    word.text()[0].is_ascii_lowercase()
        && word.text().iter().any(u8::is_ascii_uppercase)
        && word.text().iter().all(u8::is_ascii_alphabetic)
}
