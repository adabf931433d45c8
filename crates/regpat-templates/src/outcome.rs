//! A record's outcome: calm, or the wording of its failure.
//!
//! Templates generalise, and what tells of a failure must not be generalised away. So it is kept
//! beside them. A shape's [`signs`] say where to look, each value is judged by its key's [`check`], and
//! a template [counts](counts) the outcomes of its records.

mod check;
pub(crate) mod counts;
pub(crate) mod signs;
pub(crate) mod wording;

use std::ops::Range;

use regpat_core::Outcomes;

use crate::lex::tokenize::tokenize;
use crate::outcome::check::{Check, NumberClass};
use crate::outcome::counts::{MAYBE_ERROR, knows_state};
use crate::outcome::signs::Signs;
use crate::shape::find_shape;

/// What a record says of how things went.
///
/// ```
/// let mined = regpat_templates::mine(["served /a status=200"]);
/// let record = regpat_templates::Entry::of_line(b"served /b status=503");
/// let mut labeler = mined.labeler();
/// let wording = labeler.read(&record).unwrap().outcome.failure().unwrap();
/// assert!(wording.starts_with("served") && wording.ends_with("status: 5xx"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecordOutcome {
    /// Empty if the record is calm.
    failure: String,
    /// Each ends in an LF.
    states: String,
    /// The places of the numbers that were judged, and what each was found to be.
    numbers: Vec<(Range<usize>, Check, NumberClass)>,
    /// The key and the place of the first value that fails.
    failing: Option<(String, Range<usize>)>,
    /// The place of each state's value.
    state_places: Vec<Range<usize>>,
}

/// Neither a failure nor a state.
pub(crate) static PLAIN: RecordOutcome = RecordOutcome {
    failure: String::new(),
    states: String::new(),
    numbers: Vec::new(),
    failing: None,
    state_places: Vec::new(),
};

impl RecordOutcome {
    /// The outcome of `text`, whose lines after the first name exceptions. Nothing is cached.
    pub(crate) fn of(text: &[u8]) -> Self {
        let (mut values, mut shape, mut outcome) = Default::default();
        find_shape(text, &mut values, &mut shape);
        let causes = text.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default();
        Signs::of(&shape, &tokenize(&shape)).judge(&shape, text, &values, causes, &mut outcome);
        outcome
    }

    /// The wording of its failure: its level, its words without their values, and its failing values.
    pub fn failure(&self) -> Option<&str> {
        (!self.failure.is_empty()).then_some(&self.failure)
    }

    /// If it is calm, its states, such as `phase: Running`, `cached: false` and `status: 4xx`.
    pub fn states(&self) -> impl Iterator<Item = &str> {
        self.states.split_terminator('\n').filter(|_| self.failure.is_empty())
    }

    /// The value by which it differs from the `known` outcomes, if one does: its key, which may be
    /// empty, and its place in the text that the record has when it is read whole.
    pub fn new_value(&self, known: &Outcomes) -> Option<(&str, Range<usize>)> {
        let mut states = self.states().zip(&self.state_places);
        match states.find(|(state, _)| !knows_state(&known.states, state)) {
            Some((state, place)) => Some((state.split_once(": ")?.0, place.clone())),
            None => self.failing.as_ref().map(|(key, place)| (&key[..], place.clone())),
        }
    }

    /// Whether it has a number such as 503 under a key that is not known to be that of a status.
    pub(crate) fn may_be_server_error(&self) -> bool {
        self.states().any(|state| state.ends_with(MAYBE_ERROR))
    }

    /// Whether it has neither a failure nor a state.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.failure.is_empty() && self.states.is_empty()
    }

    /// Whether `text` has this outcome too, given that it differs from the judged line only in digits.
    #[inline]
    pub(crate) fn holds_for(&self, text: &[u8]) -> bool {
        self.numbers.iter().all(|(place, check, class)| check.class(&text[place.clone()]) == *class)
    }
}
