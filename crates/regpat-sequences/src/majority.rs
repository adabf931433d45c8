//! The reads that come very often, found in one pass and little memory.

/// Reads are shared out by hash among so many polls. A read that is a fifth of them all then has a
/// great majority in its own.
const POLLS: usize = 1024;

/// Boyer and Moore's vote in each poll. A read with a majority wins in any order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Majorities(Vec<Poll>);

#[derive(Clone, Debug, Default)]
struct Poll {
    votes: u64,
    /// The read that is ahead, by how many votes, and its hash.
    leader: Vec<u8>,
    lead: u64,
    hash: u64,
}

impl Majorities {
    pub(crate) fn add(&mut self, hash: u64, read: &[u8]) {
        let poll = &mut self.polls()[hash as usize % POLLS];
        poll.votes += 1;
        poll.cast(1, hash, read);
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for (index, other) in other.0.iter().enumerate() {
            let poll = &mut self.polls()[index];
            poll.votes += other.votes;
            poll.cast(other.lead, other.hash, &other.leader);
        }
    }

    /// The winners of the polls that have so many `votes`, if they won by far. That is so for any
    /// order if they have three quarters, and for none if they lack half.
    pub(crate) fn winners(&self, votes: u64) -> impl Iterator<Item = &[u8]> {
        let is_won = move |poll: &&Poll| poll.votes >= votes && 2 * poll.lead > poll.votes;
        self.0.iter().filter(is_won).map(|poll| &poll.leader[..])
    }

    fn polls(&mut self) -> &mut [Poll] {
        self.0.resize_with(POLLS, Poll::default);
        &mut self.0
    }
}

impl Poll {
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
