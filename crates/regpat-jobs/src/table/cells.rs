//! The cells of one column, laid out so that Arrow can take them over.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// The cells of a column of a [`Table`](crate::Table). `None` is an empty one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cells {
    /// Yes or no.
    Flags(Vec<Option<bool>>),
    /// Whole numbers.
    Integers(Vec<Option<i64>>),
    /// Finite numbers.
    Reals(Vec<Option<f64>>),
    /// Microseconds since 1970.
    Times(Vec<Option<i64>>),
    /// Any bytes.
    Texts(Texts),
    /// A few texts, each of them many times.
    Names {
        /// The different texts, in the order in which they first occur.
        names: Vec<Vec<u8>>,
        /// The place of each cell's text.
        places: Vec<Option<u32>>,
    },
    /// Lists of texts.
    Lists {
        /// The items of all lists.
        items: Texts,
        /// How many of them each cell has.
        counts: Vec<Option<usize>>,
    },
}

/// Texts, end to end.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Texts {
    /// The bytes of all.
    pub bytes: Vec<u8>,
    /// The length of each.
    pub lengths: Vec<u32>,
    /// The places of those that are missing, in order. They have the length 0.
    pub missing: Vec<usize>,
}

impl Cells {
    /// The cells at these rising `places`, and an empty one for each `None`.
    #[must_use]
    pub fn at(self, places: &[Option<usize>]) -> Self {
        fn pick<T: Copy>(all: &[Option<T>], places: &[Option<usize>]) -> Vec<Option<T>> {
            places.iter().map(|&at| all[at?]).collect()
        }
        match self {
            Self::Flags(all) => Self::Flags(pick(&all, places)),
            Self::Integers(all) => Self::Integers(pick(&all, places)),
            Self::Reals(all) => Self::Reals(pick(&all, places)),
            Self::Times(all) => Self::Times(pick(&all, places)),
            Self::Texts(all) => {
                Self::Texts(Texts::from_iter(pick(&Vec::from_iter(all.iter()), places)))
            }
            Self::Names { names, places: all } => Self::Names { names, places: pick(&all, places) },
            Self::Lists { items, counts } => {
                let all: Vec<_> = items.iter().collect();
                let mut rest = &all[..];
                let lists: Vec<_> = counts.iter().map(|&count| rest.split_off(..count?)).collect();
                let items = pick(&lists, places).into_iter().flatten().flatten().copied().collect();
                Self::Lists { items, counts: pick(&counts, places) }
            }
        }
    }

    /// Cells that only say which of some names they have, until they are [`named`](Self::named).
    pub(super) fn unnamed(keys: impl Iterator<Item = Option<usize>>) -> Self {
        Self::Names { names: Vec::new(), places: keys.map(|key| Some(key? as u32)).collect() }
    }

    /// Replaces each key by the index of its name, among the names that occur.
    pub(super) fn named(mut keys: Vec<Option<u32>>, name_of: impl Fn(usize) -> Vec<u8>) -> Self {
        let (mut names, mut by_name) = (Vec::new(), HashMap::default());
        let mut by_key = vec![None; keys.iter().flatten().max().map_or(0, |&key| key as usize + 1)];
        for key in keys.iter_mut().flatten() {
            let at = *key as usize;
            *key = *by_key[at].get_or_insert_with(|| {
                *by_name.entry(name_of(at)).or_insert_with_key(|name| {
                    names.push(name.clone());
                    names.len() as u32 - 1
                })
            });
        }
        Self::Names { names, places: keys }
    }

    /// Adds more cells of the same column.
    pub(super) fn append(&mut self, more: Self) {
        match (self, more) {
            (Self::Flags(all), Self::Flags(more)) => all.extend(more),
            (Self::Integers(all), Self::Integers(more)) | (Self::Times(all), Self::Times(more)) => {
                all.extend(more)
            }
            (Self::Reals(all), Self::Reals(more)) => all.extend(more),
            (Self::Texts(all), Self::Texts(more)) => all.append(more),
            (Self::Lists { items, counts }, Self::Lists { items: more, counts: theirs }) => {
                items.append(more);
                counts.extend(theirs);
            }
            (Self::Names { places, .. }, Self::Names { places: more, .. }) => places.extend(more),
            _ => unreachable!("a column has one type"),
        }
    }
}

impl Texts {
    /// The texts, in order.
    pub fn iter(&self) -> impl Iterator<Item = Option<&[u8]>> {
        let (mut rest, mut missing) = (&self.bytes[..], self.missing.iter().peekable());
        self.lengths.iter().enumerate().map(move |(at, &length)| {
            rest.split_off(..length as usize).filter(|_| missing.next_if_eq(&&at).is_none())
        })
    }

    /// No record is longer than [`MAX_LENGTH`](regpat_io::MAX_LENGTH), so its length fits.
    #[inline]
    pub(super) fn push(&mut self, text: Option<&[u8]>) {
        match text {
            Some(text) => self.bytes.extend_from_slice(text),
            None => self.missing.push(self.lengths.len()),
        }
        self.lengths.push(text.map_or(0, |text| text.len() as u32));
    }

    fn append(&mut self, more: Self) {
        self.missing.extend(more.missing.iter().map(|at| at + self.lengths.len()));
        self.bytes.extend(more.bytes);
        self.lengths.extend(more.lengths);
    }
}

impl<'a> FromIterator<Option<&'a [u8]>> for Texts {
    fn from_iter<I: IntoIterator<Item = Option<&'a [u8]>>>(texts: I) -> Self {
        let mut all = Self::default();
        texts.into_iter().for_each(|text| all.push(text));
        all
    }
}
