//! Labels a line by what was found for an earlier one, where it can.

use std::ops::Range;

use crate::set::fitted::{Fit, Fitted, Found};
use crate::set::ranked::{Search, TemplateSet};
use crate::shape::memo::Memo;

/// What was found for recent lines and shapes, with one set.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recall {
    lines: Memo<Found>,
    shapes: Fitted,
    search: Search,
}

impl Recall {
    /// How `text` fits the set, and where it has its values.
    #[inline]
    pub(crate) fn label(
        &mut self,
        set: &TemplateSet,
        text: &[u8],
    ) -> (Option<Fit>, &[Range<usize>]) {
        let Self { lines, shapes, search } = self;
        let by_shape = set.reads_shapes().then(|| {
            lines.get(text, |shape, values, found| {
                if let Some(known) = set.mined.get(shape).or_else(|| shapes.get(shape)) {
                    return found.spell(known, shape, values);
                }
                let known = Found::new(set.fit_shape(shape, search), &search.spans);
                found.spell(&known, shape, values);
                if shapes.is_full() {
                    *shapes = Fitted::default();
                }
                shapes.insert(shape.clone(), known);
            })
        });
        let (fit, spans) = by_shape.map_or((None, &[][..]), |found| (found.fit, &found.spans));
        match set.reads_lines().then(|| set.fit_line(text, fit, search)).flatten() {
            Some(better) => (Some(better), &search.spans),
            None => (fit, spans),
        }
    }
}
