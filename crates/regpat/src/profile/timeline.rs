//! Where in its files a template occurs.

/// The most stretches that the lines are divided into.
const STRETCHES: usize = 64;

/// Counts by stretches of lines, which double in length as the lines go on.
#[derive(Clone, Debug)]
pub(super) struct Timeline {
    /// A stretch has 2 to this power of lines.
    shift: u32,
    counts: [u64; STRETCHES],
}

impl Default for Timeline {
    fn default() -> Self {
        Self { shift: 0, counts: [0; STRETCHES] }
    }
}

impl Timeline {
    /// Counts the line of this index, from 0 in all files together.
    pub(super) fn add(&mut self, index: u64) {
        self.reach(index);
        self.counts[(index >> self.shift) as usize] += 1;
    }

    pub(super) fn merge(&mut self, mut other: Self) {
        let last = (STRETCHES as u64 - 1) << self.shift.max(other.shift);
        self.reach(last);
        other.reach(last);
        self.counts.iter_mut().zip(other.counts).for_each(|(ours, theirs)| *ours += theirs);
    }

    /// The count in each stretch of these many lines. The last stretch may be shorter.
    pub(super) fn counts(mut self, lines: u64) -> Vec<u64> {
        let last = lines.saturating_sub(1);
        self.reach(last);
        self.counts[..=(last >> self.shift) as usize].to_vec()
    }

    fn reach(&mut self, index: u64) {
        while index >> self.shift >= STRETCHES as u64 {
            let pair =
                |at: usize| self.counts.get(2 * at..2 * at + 2).map_or(0, |two| two[0] + two[1]);
            self.counts = std::array::from_fn(pair);
            self.shift += 1;
        }
    }
}
