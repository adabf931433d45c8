//! The symbols and lengths that the values of a slot must have.

mod class;
mod fit;
mod notation;

use std::cmp::Reverse;

pub use self::class::Class;
pub use self::fit::Symbol;
pub use self::notation::FormError;
use crate::{Pattern, Slot, Template, TemplateId};

/// A format is *odd*, and likely a typo, if it has less than this share of a list's cells.
pub const ODD_SHARE: f64 = 0.02;

/// What a slot of a list's format takes: some runs of symbols, one after the other.
///
/// It is written as in a regular expression.
///
/// ```
/// use regpat_core::{Slot, Template};
///
/// let mut slot = Slot::default();
/// slot.form = Some("[A-Z]{2}[0-9]{3,5}".parse()?);
/// let format = Template::new("lot *".parse()?, [slot]);
/// assert_eq!(format.drawing(), "lot [A-Z]{2}[0-9]{3,5}");
/// assert!(format.fits(b"lot KM0412", &mut Vec::new()));
/// assert!(!format.fits(b"lot KM04", &mut Vec::new()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Form(pub Vec<Run>);

/// A part of a [`Form`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Run {
    /// Bytes of one class: `[0-9]{2,4}`.
    Symbols {
        /// The bytes that it takes.
        class: Class,
        /// The fewest.
        least: usize,
        /// The most, if there is a limit.
        most: Option<usize>,
    },
    /// One of a few words of letters: `(cm|kg)`.
    Words(Vec<String>),
}

impl Template {
    /// Whether it is the format of a list: a slot has a form. Any other slot of it takes anything.
    pub fn is_format(&self) -> bool {
        self.slots.iter().any(|slot| slot.form.is_some())
    }

    /// Whether it has records, but under the [`ODD_SHARE`] of the `total`.
    pub fn is_odd(&self, total: u64) -> bool {
        self.count > 0 && (self.count as f64) < ODD_SHARE * total as f64
    }

    /// The pattern with each slot's form in the place of its `*`, for a person to read. As in a
    /// regular expression, a constant's brackets and the like have a backslash.
    pub fn drawing(&self) -> String {
        let constant = |text| {
            let text = Pattern::from_constants([text]).to_string();
            "[(){+.|".chars().fold(text, |text, mark| text.replace(mark, &format!("\\{mark}")))
        };
        let mut constants = self.constants().map(constant);
        let mut drawing = constants.next().unwrap_or_default();
        for (slot, next) in self.slots.iter().zip(constants) {
            drawing += &slot.form.as_ref().map_or("*".into(), Form::to_string);
            drawing += &next;
        }
        drawing
    }

    /// A sort key. A cell that fits several formats gets the first: the one with the most terminals,
    /// and among those the one with the smallest classes.
    pub fn looseness(&self) -> (Reverse<usize>, u32, TemplateId) {
        let size = |run: &Run| match run {
            Run::Symbols { class, .. } => class.len(),
            Run::Words(_) => 1,
        };
        let sizes = self.slots.iter().filter_map(|slot| slot.runs().iter().map(size).max());
        (Reverse(self.pattern.terminal_count()), sizes.sum(), self.id)
    }
}

impl Slot {
    /// What it takes as a slot of a format.
    #[inline]
    pub fn runs(&self) -> &[Run] {
        const ANY: &[Run] = &[Run::Symbols { class: Class::ALL, least: 0, most: None }];
        self.form.as_ref().map_or(ANY, |form| &form.0)
    }
}

impl Form {
    /// Lets it take its values in capitals too.
    pub fn add_capitals(&mut self) {
        for run in &mut self.0 {
            match run {
                Run::Symbols { class, .. } => {
                    let small = Vec::from_iter((b'a'..=b'z').filter(|&letter| class.has(letter)));
                    *class = *class | Class::of(&small.to_ascii_uppercase());
                }
                Run::Words(words) => {
                    words.extend(words.clone().iter().map(|word| word.to_uppercase()))
                }
            }
        }
    }
}
