//! The reads that come very often, found in one pass and little memory.

/// Reads are shared out by hash among so many buckets. A read that makes up a fifth of the input
/// then has a large majority in its bucket.
const BUCKETS: usize = 1024;

/// Boyer and Moore's majority vote in each bucket. A read with a majority wins in any order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Majorities(Vec<Bucket>);

#[derive(Clone, Debug, Default)]
struct Bucket {
    votes: u64,
    /// The read that is ahead, by how many votes, and its hash.
    leader: Vec<u8>,
    lead: u64,
    hash: u64,
}

impl Majorities {
    pub(crate) fn add(&mut self, hash: u64, read: &[u8]) {
        let bucket = &mut self.buckets()[hash as usize % BUCKETS];
        bucket.votes += 1;
        bucket.cast(1, hash, read);
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for (index, other) in other.0.iter().enumerate() {
            let bucket = &mut self.buckets()[index];
            bucket.votes += other.votes;
            bucket.cast(other.lead, other.hash, &other.leader);
        }
    }

    /// The leaders of the buckets with at least so many `votes`, if they lead by over half of those.
    /// A read with over three quarters of its bucket does in any order, and one with half in none.
    pub(crate) fn winners(&self, votes: u64) -> impl Iterator<Item = &[u8]> {
        let is_won =
            move |bucket: &&Bucket| bucket.votes >= votes && 2 * bucket.lead > bucket.votes;
        self.0.iter().filter(is_won).map(|bucket| &bucket.leader[..])
    }

    fn buckets(&mut self) -> &mut [Bucket] {
        self.0.resize_with(BUCKETS, Bucket::default);
        &mut self.0
    }
}

impl Bucket {
    fn cast(&mut self, votes: u64, hash: u64, read: &[u8]) {
        if hash == self.hash && self.lead > 0 {
            self.lead += votes;
        } else if votes > self.lead {
            (self.lead, self.hash) = (votes - self.lead, hash);
            read.clone_into(&mut self.leader);
        } else {
            self.lead -= votes;
        }
    }
}
