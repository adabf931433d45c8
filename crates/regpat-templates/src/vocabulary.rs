//! What the known [`words`] mean.

pub(crate) mod words;

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::level::Level;

/// A part that a word may play. One word may have several: `error` is a level and a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Null,
    Boolean,
    Unit,
    Calendar,
    Method,
    LevelKey,
    ShortLevelKey,
    MessageKey,
    SecretKey,
    Naming,
    Preposition,
    Event,
    Failure,
    Refusal,
    WeakFailure,
    BadState,
    ExitKey,
    StateKey,
    SuccessKey,
    Readiness,
}

const LISTS: [(Role, &str); 20] = [
    (Role::Null, words::NULLS),
    (Role::Boolean, words::BOOLEANS),
    (Role::Calendar, words::MONTHS),
    (Role::Calendar, words::DAYS),
    (Role::Method, words::METHODS),
    (Role::LevelKey, words::LEVEL_KEYS),
    (Role::ShortLevelKey, words::SHORT_LEVEL_KEYS),
    (Role::MessageKey, words::MESSAGE_KEYS),
    (Role::SecretKey, words::SECRET_KEYS),
    (Role::Naming, words::NAMING),
    (Role::Preposition, words::PREPOSITIONS),
    (Role::Event, words::EVENTS),
    (Role::Failure, words::FAILURES),
    (Role::Refusal, words::REFUSALS),
    (Role::WeakFailure, words::WEAK_FAILURES),
    (Role::BadState, words::BAD_STATES),
    (Role::ExitKey, words::EXIT_KEYS),
    (Role::StateKey, words::STATE_KEYS),
    (Role::SuccessKey, words::SUCCESS_KEYS),
    (Role::Readiness, words::READINESS),
];

/// All that is known of a word. Of most words, that is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Meaning {
    roles: u32,
    /// The level that it names.
    pub(crate) level: Option<Level>,
}

static MEANINGS: LazyLock<HashMap<Spelling, Meaning>> = LazyLock::new(|| {
    let units = words::UNITS.iter().flat_map(|(_, sizes)| *sizes);
    let lists = LISTS.into_iter().chain(units.map(|&(_, names)| (Role::Unit, names)));
    let mut meanings = HashMap::<_, Meaning>::with_capacity_and_hasher(512, Default::default());
    let key = |word: &str| spelling(word.as_bytes()).expect("known words are short");
    for (role, list) in lists {
        for word in list.split(' ') {
            let abbreviation = (role == Role::Calendar).then(|| &word[..3]);
            for word in abbreviation.into_iter().chain([word]) {
                meanings.entry(key(word)).or_default().roles |= 1 << role as u32;
            }
        }
    }
    for (level, list) in Level::ALL.into_iter().zip(words::LEVELS) {
        for word in list.split(' ') {
            meanings.entry(key(word)).or_default().level = Some(level);
        }
    }
    meanings
});

impl Meaning {
    /// Looks `word` up, in any letter case.
    #[inline]
    pub(crate) fn of(word: &[u8]) -> Self {
        spelling(word).and_then(|word| MEANINGS.get(&word)).copied().unwrap_or_default()
    }

    /// Looks a key up, however its parts are joined: `severity_text`, `severityText`.
    #[inline]
    pub(crate) fn of_key(key: &[u8]) -> Self {
        let is_joiner = |byte: &u8| matches!(byte, b'_' | b'-' | b'.');
        if key.len() > 2 * MAX_WORD || !key.iter().any(is_joiner) {
            return Self::of(key);
        }
        let (mut letters, mut length) = ([0; 2 * MAX_WORD], 0);
        for byte in key {
            letters[length] = *byte;
            length += usize::from(!is_joiner(byte));
        }
        Self::of(&letters[..length])
    }

    /// Looks a key up by its end: `http_status` and `lastError` mean what their last parts do.
    pub(crate) fn of_key_end(key: &[u8]) -> Self {
        let mut meanings = part_starts(key).map(|start| Self::of_key(&key[start..]));
        meanings.find(|meaning| *meaning != Self::default()).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn is(self, role: Role) -> bool {
        self.roles & 1 << role as u32 != 0
    }

    #[inline]
    pub(crate) fn is_any(self, roles: &[Role]) -> bool {
        roles.iter().any(|&role| self.is(role))
    }
}

/// No known word is longer.
const MAX_WORD: usize = 16;

/// A word's first and last bytes, which overlap and so are all of it, and its length.
type Spelling = (u64, u64, u8);

/// The spelling of `word` in lower case. Most lines have words to look up, so this has no loop.
#[inline]
fn spelling(word: &[u8]) -> Option<Spelling> {
    let (first, last) = match word.len() {
        1..4 => (
            u64::from(word[0]) << 8 | u64::from(word[word.len() / 2]),
            u64::from(word[word.len() - 1]),
        ),
        4..8 => (
            u32::from_le_bytes(*word.first_chunk()?).into(),
            u32::from_le_bytes(*word.last_chunk()?).into(),
        ),
        8..=MAX_WORD => {
            (u64::from_le_bytes(*word.first_chunk()?), u64::from_le_bytes(*word.last_chunk()?))
        }
        _ => return None,
    };
    let lower_case = u64::from_le_bytes([0x20; 8]);
    Some((first | lower_case, last | lower_case, word.len() as u8))
}

/// Where the parts of a name start: `OOM` and `Killed` in `OOMKilled`, `login` and `failed` in
/// `login_failed`.
pub(crate) fn part_starts(name: &[u8]) -> impl Iterator<Item = usize> {
    let starts_part = move |&at: &usize| {
        let Some(before) = at.checked_sub(1).map(|before| name[before]) else { return true };
        let starts_word =
            || !before.is_ascii_uppercase() || name.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        matches!(before, b'_' | b'-' | b'.') || name[at].is_ascii_uppercase() && starts_word()
    };
    (0..name.len()).filter(starts_part)
}

/// Whether `value` stands for a missing one: it is empty, `null`, `-`, `<nil>` or the like.
///
/// ```
/// assert!(regpat_templates::is_null(b"None") && !regpat_templates::is_null(b"0"));
/// ```
pub fn is_null(value: &[u8]) -> bool {
    value.is_empty() || Meaning::of(value).is(Role::Null)
}

/// Whether `name` is that of an exception.
pub(crate) fn is_exception(name: &[u8]) -> bool {
    words::EXCEPTIONS.iter().any(|end| name.ends_with(end.as_bytes()))
}

/// Whether `word` is a day, a month or a half of the day in one of twenty languages.
pub(crate) fn is_foreign_calendar(word: &[u8]) -> bool {
    foreign_calendar(word).is_some()
}

/// The number of the month that `word` names in any of those, from 1.
pub fn month_named(word: &[u8]) -> Option<usize> {
    foreign_calendar(word).flatten()
}

fn foreign_calendar(word: &[u8]) -> Option<Option<usize>> {
    macro_rules! names {
        ($($locale:ident)*) => {
            [$({
                use pure_rust_locales::$locale::LC_TIME::{ABDAY, ABMON, DAY, MON};
                [ABDAY, ABMON, DAY, MON]
            }),*]
        };
    }
    static NAMES: LazyLock<HashMap<String, Option<usize>>> = LazyLock::new(|| {
        let lists = names!(
            cs_CZ da_DK de_AT de_DE en_US es_ES fi_FI fr_FR hu_HU it_IT ja_JP
            ko_KR nb_NO nl_NL pl_PL pt_BR ro_RO ru_RU sv_SE tr_TR uk_UA zh_CN
        );
        let days = lists.iter().flat_map(|[short, _, long, _]| short.iter().chain(*long)).copied();
        let months = lists.iter().flat_map(|[_, short, _, long]| [short, long]);
        let months = months.flat_map(|names| names.iter().copied().zip((1..).map(Some)));
        let names = days.chain(words::HALVES.split(' ')).map(|name| (name, None)).chain(months);
        names.map(|(name, month)| (name.trim_end_matches('.').to_lowercase(), month)).collect()
    });
    NAMES.get(&str::from_utf8(word).ok()?.to_lowercase()).copied()
}
