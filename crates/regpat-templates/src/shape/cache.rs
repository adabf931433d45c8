//! The shapes of the records that were read, so that each shape is cut into tokens once.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128;

use crate::lex::tokenize::{Tokens, tokenize};
use crate::outcome::RecordOutcome;
use crate::outcome::signs::Signs;
use crate::shape::memo::{Memo, MemoLine};
use crate::shape::{Value, find_shape};

/// Shapes, each with a `T`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shapes<T> {
    pub(crate) rows: Vec<Row<T>>,
    /// The place of each row, by a hash of its shape.
    places: HashMap<u128, usize>,
    /// For recent lines, the place of their row and their outcome.
    memo: Memo<(usize, RecordOutcome)>,
    /// About the bytes that the rows take, here and while they are merged.
    pub(crate) weight: usize,
    /// Buffers, which are kept so that a line need not allocate.
    shape: Vec<u8>,
    with_failure_lines: RecordOutcome,
}

#[derive(Clone, Debug)]
pub(crate) struct Row<T> {
    pub(crate) shape: Box<[u8]>,
    /// None until a line of this shape is read.
    signs: Option<Signs>,
    pub(crate) item: T,
}

impl<T: Default> Shapes<T> {
    /// The row of the shape of `text`, with the text's values and its outcome. That is also judged by
    /// the record's `failure_lines`. `prepare` sees the shape and the tokens of a row at its first line.
    #[inline]
    pub(crate) fn read(
        &mut self,
        text: &[u8],
        failure_lines: &[u8],
        prepare: impl FnOnce(&[u8], &Tokens, &mut T),
    ) -> (&mut Row<T>, &[Value], &RecordOutcome) {
        let Self { rows, places, memo, weight, shape, with_failure_lines } = self;
        let mut is_fresh = false;
        let MemoLine { values, found: (place, outcome), .. } = memo.get(text, |line| {
            find_shape(text, &mut line.values, shape);
            (is_fresh, line.found.0) = (true, place(shape, rows, places, weight));
        });
        let row = &mut rows[*place];
        let signs = row.signs.get_or_insert_with(|| {
            let tokens = tokenize(&row.shape);
            prepare(&row.shape, &tokens, &mut row.item);
            Signs::of(&row.shape, &tokens)
        });
        if is_fresh || !outcome.holds_for(text) {
            signs.judge(&row.shape, text, values, b"", outcome);
        }
        if failure_lines.is_empty() {
            return (row, values, outcome);
        }
        signs.judge(&row.shape, text, values, failure_lines, with_failure_lines);
        (row, values, with_failure_lines)
    }

    /// The item of `shape`.
    pub(crate) fn item(&mut self, shape: &[u8]) -> &mut T {
        let place = place(shape, &mut self.rows, &mut self.places, &mut self.weight);
        &mut self.rows[place].item
    }

    /// Takes all rows out.
    pub(crate) fn drain(&mut self) -> Vec<Row<T>> {
        self.memo.clear();
        self.places.clear();
        self.weight = 0;
        std::mem::take(&mut self.rows)
    }
}

/// The place of the row of `shape`, which is added if it is new.
#[inline]
fn place<T: Default>(
    shape: &[u8],
    rows: &mut Vec<Row<T>>,
    places: &mut HashMap<u128, usize>,
    weight: &mut usize,
) -> usize {
    *places.entry(xxh3_128(shape)).or_insert_with(|| {
        *weight += weight_of(shape);
        rows.push(Row { shape: shape.into(), signs: None, item: T::default() });
        rows.len() - 1
    })
}

pub(crate) fn weight_of(shape: &[u8]) -> usize {
    /// What a row takes beside its shape.
    const ROW: usize = 160;
    ROW + shape.len()
}
