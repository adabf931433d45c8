//! Reads a record once: its text, its shape, its values and its outcome. Mining and labelling both start here.

use std::borrow::Cow;

use regpat_core::is_blank;

use crate::lex::tokenize::Tokens;
use crate::outcome::{PLAIN, RecordOutcome};
use crate::record::entry::Entry;
use crate::record::reading::Reading;
use crate::shape::Value;
use crate::shape::cache::{Row, Shapes};
use crate::tuning::CACHE_BUDGET;

/// Reads records, and keeps a `T` for each shape.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShapeReader<T> {
    pub(crate) reading: Reading,
    pub(crate) shapes: Shapes<T>,
    /// If only a field is read, the shapes of the whole records. An outcome comes from all of a record.
    wholes: Shapes<()>,
}

/// What a [`ShapeReader`] found in a record.
pub(crate) struct Shaped<'a, T> {
    pub(crate) text: Cow<'a, [u8]>,
    pub(crate) row: &'a mut Row<T>,
    pub(crate) values: &'a [Value],
    pub(crate) outcome: &'a RecordOutcome,
    pub(crate) lacks_field: bool,
}

impl<T: Default> ShapeReader<T> {
    pub(crate) fn new(reading: Reading) -> Self {
        Self { reading, shapes: Shapes::default(), wholes: Shapes::default() }
    }

    /// None if `record` is blank. `prepare` sees the shape and the tokens of each new shape.
    #[inline(always)]
    pub(crate) fn read<'a>(
        &'a mut self,
        record: &Entry<'a>,
        prepare: impl FnOnce(&[u8], &Tokens, &mut T),
    ) -> Option<Shaped<'a, T>> {
        if let Some(text) = self.reading.field_text(record) {
            if self.wholes.weight > CACHE_BUDGET {
                self.wholes.drain();
            }
            let (.., outcome) =
                self.wholes.read(&record.covered, &record.failure_lines, |_, _, _| ());
            let (row, values, _) = self.shapes.read(&text, b"", prepare);
            return Some(Shaped { text: text.into(), row, values, outcome, lacks_field: false });
        } else if is_blank(&record.covered) {
            return None;
        }
        let (row, values, outcome) =
            self.shapes.read(&record.covered, &record.failure_lines, prepare);
        let outcome = if outcome.is_plain() || record.is_echo() { &PLAIN } else { outcome };
        let (text, lacks_field) = (record.covered.clone(), self.reading.field.is_some());
        Some(Shaped { text, row, values, outcome, lacks_field })
    }
}
