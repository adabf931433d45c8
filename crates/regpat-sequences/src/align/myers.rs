//! Edit distance in one machine word for each symbol of a read (Myers, 1999).

/// The most columns of a [`Piece`].
pub(crate) const WIDTH: usize = u64::BITS as usize;

/// From 1 to [`WIDTH`] columns, each of which accepts some bytes.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    /// For each byte, the columns that accept it.
    masks: Box<[u64; 256]>,
    length: usize,
}

/// The distances of all of a piece's prefixes at one place in a read, as rises and falls.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Front {
    rises: u64,
    falls: u64,
}

impl Piece {
    pub(crate) fn new(length: usize, accepts: impl Fn(usize, u8) -> bool) -> Self {
        let mask = |byte: usize| {
            (0..length)
                .filter(|&column| accepts(column, byte as u8))
                .map(|column| 1 << column)
                .sum()
        };
        Self { masks: Box::new(std::array::from_fn(mask)), length }
    }

    /// The pieces that spell `word`.
    pub(crate) fn spell(word: &[u8]) -> Vec<Self> {
        let piece = |part: &[u8]| Self::new(part.len(), |column, byte| part[column] == byte);
        word.chunks(WIDTH).map(piece).collect()
    }

    pub(crate) fn len(&self) -> usize {
        self.length
    }

    #[inline]
    pub(crate) fn accepts(&self, column: usize, byte: u8) -> bool {
        self.masks[usize::from(byte)] >> column & 1 == 1
    }

    /// Moves `front` over one byte, where the cost of starting the piece changes by `step`, from -1
    /// to 1. Gives the change in the cost of ending it.
    #[inline(always)]
    pub(crate) fn advance(&self, front: &mut Front, byte: u8, step: i32) -> i32 {
        let Front { rises, falls } = *front;
        let (rise_in, fall_in) = (u64::from(step > 0), u64::from(step < 0));
        let equal = self.masks[usize::from(byte)];
        let vertical = equal | falls;
        let equal = equal | fall_in;
        let horizontal = (((equal & rises).wrapping_add(rises)) ^ rises) | equal;
        let (up, down) = (falls | !(horizontal | rises), rises & horizontal);
        let last = self.length - 1;
        let change = (up >> last & 1) as i32 - (down >> last & 1) as i32;
        let (up, down) = (up << 1 | rise_in, down << 1 | fall_in);
        *front = Front { rises: down | !(vertical | up), falls: up & vertical };
        change
    }

    /// Turns the costs of starting the piece at each place into those of ending it there.
    ///
    /// `bytes` lie between the places. Neighbouring costs differ by at most 1, and stop at `cap`.
    #[inline]
    pub(crate) fn extend<'a>(
        &self,
        mut costs: impl Iterator<Item = &'a mut u8>,
        bytes: impl Iterator<Item = &'a u8>,
        cap: u8,
    ) {
        let Some(first) = costs.next() else { return };
        let (mut front, mut start) = (Front::START, i32::from(*first));
        let mut end = start + self.length as i32;
        *first = end.min(cap.into()) as u8;
        for (cost, &byte) in costs.zip(bytes) {
            end += self.advance(&mut front, byte, i32::from(*cost) - start);
            start = i32::from(*cost);
            *cost = end.min(cap.into()) as u8;
        }
    }

    /// What [`extend`](Self::extend) makes of costs of 0, from the end of `read` to its start.
    ///
    /// Each step depends on the one before it, so the two halves of the read are interleaved. They
    /// overlap by as much as a match within `cap` can span.
    #[inline]
    pub(crate) fn search_backwards(&self, read: &[u8], cap: u8, costs: &mut Vec<u8>) {
        let held = |distance: i32| distance.min(cap.into()) as u8;
        let (mut fronts, mut distances) = ([Front::START; 2], [self.length as i32; 2]);
        costs.clear();
        costs.resize(read.len() + 1, held(distances[0]));
        let half = (read.len() + self.length + usize::from(cap)).div_ceil(2).min(read.len());
        let shift = read.len() - half;
        for (at, (&early, &late)) in read[..half].iter().zip(&read[shift..]).enumerate().rev() {
            distances[0] += self.advance(&mut fronts[0], early, 0);
            distances[1] += self.advance(&mut fronts[1], late, 0);
            // In the overlap the second half, which has seen more, comes later.
            costs[at] = held(distances[0]);
            costs[at + shift] = held(distances[1]);
        }
    }
}

impl Front {
    /// Before any byte, each prefix costs its length.
    pub(crate) const START: Self = Self { rises: u64::MAX, falls: 0 };

    /// The distance of the first `columns`, at least one, where the piece may start anywhere.
    pub(crate) fn distance(self, columns: usize) -> usize {
        let prefix = u64::MAX >> (WIDTH - columns);
        ((self.rises & prefix).count_ones() - (self.falls & prefix).count_ones()) as usize
    }
}
