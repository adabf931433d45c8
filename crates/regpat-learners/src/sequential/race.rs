//! For blocks of one letter, the bet that the guess's next letters are found before a rival's.
//!
//! The wealth is an exact likelihood ratio, of the guess against every pattern with a given number
//! of letters that has the rival's after those on which both agree.

use super::chances::Chances;
use super::rests::Rests;

/// The races at one place of the guess.
pub(super) struct Race<'a> {
    /// What is left after the letters before that place.
    pub(super) rests: Rests<'a>,
    /// The guess's letters from that place on.
    pub(super) ours: &'a [u8],
    pub(super) whole: &'a Whole,
    pub(super) chances: &'a Chances,
}

/// Σ ln G(m, n) over the examples' lengths n, from the guess's m to the most that is possible.
pub(super) struct Whole(Vec<f64>);

impl Whole {
    /// `chances` must have its rows up to the shortest length.
    pub(super) fn new(examples: Rests, letters: usize, chances: &Chances) -> Self {
        let most = examples.shortest().len();
        let mut lengths = Histogram::new(1, chances.row(most).end());
        examples.spans().for_each(|(start, end)| lengths.add(0, end - start));
        let lengths = lengths.entries();
        let sum = |m| lengths.iter().map(|&(_, n, count)| count * chances.row(m).at(n)).sum();
        Self((letters..=most).map(sum).collect())
    }
}

impl Race<'_> {
    /// The logarithms of the wealths won against `rival`: for targets as long as the guess, for those
    /// with a letter more, and so on. `rival` has at most as many letters as `ours`.
    pub(super) fn wealths(&self, rival: &[u8]) -> impl Iterator<Item = f64> {
        let (left, Whole(whole)) = (self.ours.len(), self.whole);
        let width = self.chances.row(left + whole.len() - 1).end();
        let (mut ours, mut theirs) = (0.0, Histogram::new(rival.len() + 1, width));
        for rest in self.rests.iter() {
            let (a, b, unread) = run(rest, &self.ours[..rival.len()], rival);
            ours += self.chances.row(left - a).at(unread);
            theirs.add(b, unread);
        }
        let theirs = theirs.entries();
        whole.iter().enumerate().map(move |(more, total)| {
            let term = |&(b, r, count): &Entry| count * self.chances.row(left + more - b).at(r);
            (ours - whole[0]) - (theirs.iter().map(term).sum::<f64>() - total)
        })
    }
}

/// Reads until all of `ours` or all of `rival` has been found. Gives the letters found of each, and
/// the symbols not read.
#[inline]
fn run(rest: &[u8], ours: &[u8], rival: &[u8]) -> (usize, usize, usize) {
    let (mut a, mut b, mut read) = (0, 0, 0);
    while let (Some(symbol), Some(x), Some(y)) = (rest.get(read), ours.get(a), rival.get(b)) {
        (a, b, read) = (a + usize::from(symbol == x), b + usize::from(symbol == y), read + 1);
    }
    (a, b, rest.len() - read)
}

/// Counts of examples by the letters found and the symbols left. Those with `width` symbols or more
/// are dropped, since ln G is 0 for them.
struct Histogram {
    width: usize,
    counts: Vec<u32>,
}

type Entry = (usize, usize, f64);

impl Histogram {
    fn new(height: usize, width: usize) -> Self {
        Self { width, counts: vec![0; height * width] }
    }

    #[inline]
    fn add(&mut self, found: usize, left: usize) {
        if left < self.width {
            self.counts[found * self.width + left] += 1;
        }
    }

    fn entries(&self) -> Vec<Entry> {
        let counted = self.counts.iter().enumerate().filter(|(_, count)| **count > 0);
        counted.map(|(at, &count)| (at / self.width, at % self.width, count.into())).collect()
    }
}
