//! How shapes fit a set, kept so that each is fitted once.

use std::ops::Range;

use foldhash::HashMap;

use crate::lex::value::Value;
use crate::set::filling::Strictness;
use crate::shape::masked::Shape;
use crate::shape::seen::weight;
use crate::tuning::FITTED_BUDGET;

/// What was found for some shapes, in bounded memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fitted {
    shapes: HashMap<Shape, Found>,
    weight: usize,
}

/// How a shape or a line fits a set, if it does, and where it has its values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Found {
    pub(crate) fit: Option<Fit>,
    pub(super) spans: Vec<Range<usize>>,
}

/// How a line fits a template. Of two, the lesser is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fit {
    pub(super) strictness: Strictness,
    pub(super) rank: usize,
}

impl Fitted {
    pub(super) fn get(&self, shape: &Shape) -> Option<&Found> {
        self.shapes.get(shape)
    }

    pub(super) fn is_full(&self) -> bool {
        self.weight > FITTED_BUDGET
    }

    /// Keeps what was found for `shape`, unless there is no room.
    pub(crate) fn insert(&mut self, shape: Shape, found: Found) {
        if !self.is_full() {
            self.weight += weight(&shape, b"") + size_of_val(&found.spans[..]);
            self.shapes.insert(shape, found);
        }
    }
}

impl Found {
    /// `spans` count only if there is a `fit`.
    pub(crate) fn new(fit: Option<Fit>, spans: &[Range<usize>]) -> Self {
        Self { fit, spans: fit.map(|_| spans.to_vec()).unwrap_or_default() }
    }

    /// Becomes what was found for `shape`, with the spans that its line has, given that line's values.
    pub(super) fn spell(&mut self, known: &Self, shape: &Shape, values: &[Value]) {
        let mut passed = 0;
        let mut in_line = |at: usize| {
            passed +=
                shape.values()[passed..].iter().take_while(|value| value.start() < at).count();
            passed
                .checked_sub(1)
                .map_or(at, |last| values[last].end() + at - shape.values()[last].end())
        };
        self.fit = known.fit;
        self.spans.clear();
        self.spans.extend(known.spans.iter().map(|place| in_line(place.start)..in_line(place.end)));
    }
}
