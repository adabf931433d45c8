//! What a line shows of being the cause of a failure. No sign belongs to one tool.

use std::ops::BitOr;
use std::sync::LazyLock;

use foldhash::HashMap;
use memchr::{memchr_iter, memmem};
use regpat_templates::{Entry, Labelled, Level};

/// The most bytes of a line that are looked at.
const MAX_LOOKED_AT: usize = 300;
/// With fewer letters than this a line is a brace or a count, and with so many words it is a sentence.
const FEW_LETTERS: usize = 10;
const SENTENCE: usize = 6;

/// One thing that a line may show. The weights list them in this order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sign {
    /// Its outcome is a failure.
    Failure,
    /// That is the status with which a process ended.
    ExitStatus,
    /// That is a number of failures.
    FailureCount,
    ErrorLevel,
    /// Its failure has the word "error".
    Error,
    /// Its failure has the word "failed", or one like it.
    Failed,
    Exception,
    Warning,
    Doubt,
    Expectation,
    Success,
    Advice,
    Test,
    /// It names a file and a line.
    Location,
    Red,
    Green,
    /// It has a word such as `FAILED` in capitals.
    Shout,
    Indented,
    Command,
    /// It points at the line above.
    Caret,
    Quotation,
    Colon,
    /// It starts with `+` or `-`, as in a comparison.
    Change,
    Short,
    Sentence,
    // The rest depend on other lines.
    Continuation,
    AfterBlank,
    /// A line of its kind came before.
    Repeat,
    /// Its kind has many lines.
    Common,
    /// The baseline does not know it.
    New,
    NewFailure,
    FirstFailure,
}

/// English words, by the sign that they are.
const WORDS: [(Sign, &str); 8] = [
    (Sign::Error, "err error errors"),
    (Sign::Failed, "fail failed failing failure failures"),
    (Sign::Warning, "warn warning warnings deprecated deprecation"),
    (Sign::Doubt, "conflict illegal mismatch missing no not undefined unexpected unresolved wrong"),
    (
        Sign::Expectation,
        "actual assert asserted asserting assertion but expect expected expecting got instead must \
         received required should",
    ),
    (
        Sign::Success,
        "complete completed done finished installed ok pass passed passing succeeded success \
         successful successfully",
    ),
    (Sign::Advice, "details help hint info information log note please report see try"),
    (Sign::Test, "examples spec test testing tests"),
];

/// The ends of the names of classes, as in `KeyError`.
const CLASSES: [(&str, Sign); 3] =
    [("Error", Sign::Exception), ("Exception", Sign::Exception), ("Warning", Sign::Warning)];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Signs(u32);

impl Signs {
    pub(crate) const COUNT: usize = Sign::FirstFailure as usize + 1;

    pub(crate) fn of_outcome(read: &Labelled, line: &Entry) -> Self {
        let Some(failure) = read.outcome.failure().map(str::to_ascii_lowercase) else {
            return Self::default();
        };
        let is_nonzero = failure.contains("nonzero");
        let is_exit = ["exit", "status", "code", "return"].iter().any(|key| failure.contains(key));
        // An indented one is part of a message, such as quoted source code, and ends no step.
        let ends_step = is_exit && !is_indented(line);
        Self::default()
            .with(Sign::Failure, true)
            .with(Sign::ExitStatus, is_nonzero && ends_step)
            .with(Sign::FailureCount, is_nonzero && !is_exit)
            .with(Sign::ErrorLevel, read.level >= Some(Level::Error))
    }

    pub(crate) fn of_text(line: &Entry) -> Self {
        let text = &line.inner()[..line.inner().len().min(MAX_LOOKED_AT)];
        let (trimmed, mut signs) = (text.trim_ascii(), Self::default());
        let fields = || trimmed.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty());
        let mut letters = 0;
        for field in fields().filter(|field| !field.contains(&b'/')) {
            for word in field.split(|byte| !byte.is_ascii_alphabetic()).filter(|w| w.len() > 1) {
                let own = Self::of_word(word);
                signs = signs | own.with(Sign::Shout, own.has(Sign::Failed) && word[1] == b'A');
                letters += word.len();
            }
        }
        let is_quotation = |field: &[u8]| matches!(field, [b'\'' | b'"' | b'`', _, ..]);
        let is_caret = |field: &[u8]| field.starts_with(b"^") || field.starts_with(b"~~");
        let has = |mark: &str| memmem::find(text, mark.as_bytes()).is_some();
        signs
            .with(Sign::Success, !text.is_ascii() && (has("✓") || has("✔")))
            .with(Sign::Location, has_location(trimmed))
            .with(Sign::Red, is_red(line.text()))
            .with(Sign::Green, has_colour(line.text(), [b"32", b"42", b"92"]))
            .with(Sign::Indented, is_indented(line))
            .with(Sign::Command, line.is_echo() || text.starts_with(b"> ") && !is_indented(line))
            .with(Sign::Caret, fields().take(2).any(is_caret))
            .with(Sign::Quotation, fields().any(is_quotation))
            .with(Sign::Colon, fields().any(|field| field.ends_with(b":")))
            .with(Sign::Change, matches!(trimmed, [b'+' | b'-', ..]) && letters > 0)
            .with(Sign::Short, letters < FEW_LETTERS)
            .with(Sign::Sentence, fields().count() >= SENTENCE && text.len() < MAX_LOOKED_AT)
    }

    fn of_word(word: &[u8]) -> Self {
        static SIGNS: LazyLock<HashMap<[u8; 16], Sign>> = LazyLock::new(|| {
            let words =
                WORDS.iter().flat_map(|&(sign, all)| all.split(' ').map(move |w| (w, sign)));
            words.map(|(word, sign)| (lowered(word.as_bytes()), sign)).collect()
        });
        let is_class =
            |(end, _): &&(&str, _)| word.len() > end.len() && word.ends_with(end.as_bytes());
        let class = CLASSES.iter().find(is_class).map(|(_, sign)| sign);
        let sign = class.or_else(|| SIGNS.get(&lowered(word)));
        sign.map_or_else(Self::default, |&sign| Self::default().with(sign, true))
    }

    /// These signs, and `sign` too if it `holds`.
    pub(crate) fn with(self, sign: Sign, holds: bool) -> Self {
        Self(self.0 | u32::from(holds) << sign as u32)
    }

    pub(crate) fn has(self, sign: Sign) -> bool {
        self.0 >> sign as u32 & 1 == 1
    }

    /// The place of each sign among all.
    pub(crate) fn places(self) -> impl Iterator<Item = usize> {
        let rests = std::iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
    }
}

impl BitOr for Signs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// One mark may stand in the margin, as in `>   assert`.
fn is_indented(line: &Entry) -> bool {
    matches!(line.inner(), [b' ' | b'\t', ..] | [_, b' ', b' ', b' ', ..])
}

fn lowered(word: &[u8]) -> [u8; 16] {
    std::array::from_fn(|at| word.get(at).map_or(0, u8::to_ascii_lowercase))
}

/// As in `cart.c:9`, `Cart.cs(9,4)`, `line 9` and, at the start, `9:4`.
fn has_location(text: &[u8]) -> bool {
    let is_at = |digit: usize| match &text[..digit] {
        before if before.ends_with(b"line ") => true,
        [name @ .., b':' | b'('] | [name @ .., b':', b'['] => {
            let ending = name.iter().rev().take_while(|byte| byte.is_ascii_alphabetic()).count();
            (1..=6).contains(&ending) && name[..name.len() - ending].ends_with(b".")
                || (1..=4).contains(&name.len())
                    && name.iter().all(u8::is_ascii_digit)
                    && !text[digit..].iter().take(4).any(|&byte| byte == b':')
        }
        _ => false,
    };
    (1..text.len())
        .any(|at| text[at].is_ascii_digit() && !text[at - 1].is_ascii_digit() && is_at(at))
}

/// Whether a code of ECMA-48 turns some of `written` red.
pub(crate) fn is_red(written: &[u8]) -> bool {
    has_colour(written, [b"31", b"41", b"91"])
}

/// Whether a code in `written` has one of the `numbers` of a colour: for text, behind it, and bright.
fn has_colour(written: &[u8], numbers: [&[u8]; 3]) -> bool {
    memchr_iter(0x1B, written).any(|escape| {
        let parameters =
            written[escape + 1..].split(|byte| b"m\x1B".contains(byte)).next().unwrap_or_default();
        parameters.split(|byte| b"[;".contains(byte)).any(|one| numbers.contains(&one))
    })
}

#[test]
fn a_line_shows_its_signs() {
    let (set, reading) = (regpat_templates::TemplateSet::default(), Default::default());
    let mut labeler = set.labeler(&reading);
    for (sign, with, without) in [
        (Sign::ExitStatus, "exit(-1)", "    exit(-1);"),
        (Sign::Indented, "E   assert 1 == 2", "A test ran"),
        (Sign::Command, "> shop test", ">   assert 1 == 2"),
        (Sign::Exception, "KeyError: 3", "Error: 3"),
        (Sign::Warning, "UserWarning: old", "UserError: old"),
    ] {
        let mut has = |text: &str| {
            let line = Entry::of_line(text.as_bytes());
            (Signs::of_outcome(&labeler.read(&line).unwrap(), &line) | Signs::of_text(&line))
                .has(sign)
        };
        assert!(has(with) && !has(without), "{sign:?}");
    }
}
