//! The cells of one column, laid out so that Arrow can take them over.

use foldhash::HashMap;
use indexmap::IndexSet;

/// The cells of a column of a [`Table`](crate::Table). `None` is an empty one.
#[derive(Clone, Debug, PartialEq)]
pub enum Cells {
    /// Yes or no.
    Flags(Vec<Option<bool>>),
    /// Whole numbers.
    Integers(Vec<Option<i64>>),
    /// Finite numbers.
    Reals(Vec<Option<f64>>),
    /// Any bytes.
    Texts(Texts),
    /// A few texts, each of them many times.
    Names {
        /// The different texts, in the order in which they first occur.
        names: IndexSet<Vec<u8>>,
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
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
    /// Each name comes with a key, which is quicker to look up. One key has one name.
    pub(super) fn names<'a>(cells: impl Iterator<Item = Option<(usize, &'a [u8])>>) -> Self {
        let (mut names, mut by_key) = (IndexSet::new(), HashMap::default());
        let mut place = |(key, name): (usize, &[u8])| {
            *by_key.entry(key).or_insert_with(|| names.insert_full(name.to_vec()).0 as u32)
        };
        let places = cells.map(|cell| cell.map(&mut place)).collect();
        Self::Names { names, places }
    }

    /// Adds more cells of the same column.
    pub(super) fn append(&mut self, more: Self) {
        match (self, more) {
            (Self::Flags(all), Self::Flags(more)) => all.extend(more),
            (Self::Integers(all), Self::Integers(more)) => all.extend(more),
            (Self::Texts(all), Self::Texts(more)) => all.append(more),
            (Self::Lists { items, counts }, Self::Lists { items: more, counts: theirs }) => {
                items.append(more);
                counts.extend(theirs);
            }
            (Self::Names { names, places }, Self::Names { names: more, places: theirs }) => {
                let ours: Vec<_> = more.into_iter().map(|name| names.insert_full(name).0).collect();
                places.extend(theirs.into_iter().map(|place| Some(ours[place? as usize] as u32)));
            }
            _ => unreachable!("a column has one type until it is whole"),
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
