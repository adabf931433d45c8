use memchr::memmem;

use crate::Alphabet;

/// The question of one step of LRP: after the blocks chosen so far, which c symbols come next?
///
/// An example is cut after the leftmost match of those blocks. If nothing is left it *ends* there
/// (it is in the paper's X); if c or more symbols are left, it votes for the first c (it is in Y_β).
///
/// ```
/// use regpat_core::{Alphabet, Ballot, Vote};
///
/// let mut ballot = Ballot::new(Alphabet::of_size(2)?, 2)?;
/// ballot.push(b"00".to_vec());
/// assert_eq!(ballot.vote(b"100101"), Vote::For(2));
/// assert_eq!(ballot.candidate(2), b"10");
/// assert_eq!(ballot.vote(b"100"), Vote::Ends);
/// assert_eq!(ballot.vote(b"1001"), Vote::Abstains);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ballot {
    alphabet: Alphabet,
    block_length: usize,
    blocks: Vec<Vec<u8>>,
    prefix: Vec<u8>,
    suffix: Vec<u8>,
}

/// A block length of 0, or one that gives more than [`Ballot::MAX_CANDIDATES`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "cannot vote on blocks of {block_length} from {symbols} symbols: \
     there must be from 2 to {max} such blocks",
    max = Ballot::MAX_CANDIDATES
)]
pub struct BallotError {
    symbols: usize,
    block_length: usize,
}

/// One example's answer to a [`Ballot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vote {
    /// It goes on with the [candidate](Ballot::candidate) of this index.
    For(usize),
    /// It ends where the blocks do.
    Ends,
    /// It misses the blocks, or has too few symbols after them.
    Abstains,
}

impl Ballot {
    /// The most blocks, |Σ|ᶜ, that a ballot can choose among.
    pub const MAX_CANDIDATES: usize = 1 << 20;

    /// The vote on the first block.
    pub fn new(alphabet: Alphabet, block_length: usize) -> Result<Self, BallotError> {
        let symbols = alphabet.size();
        match u32::try_from(block_length).ok().and_then(|c| symbols.checked_pow(c)) {
            Some(2..=Self::MAX_CANDIDATES) => {
                Ok(Self { alphabet, block_length, blocks: vec![], prefix: vec![], suffix: vec![] })
            }
            _ => Err(BallotError { symbols, block_length }),
        }
    }

    /// Moves on to the vote after `block`.
    pub fn push(&mut self, block: Vec<u8>) {
        self.blocks.push(block);
    }

    /// The same vote on what stands between `prefix` and `suffix`. Examples without them abstain.
    #[must_use]
    pub fn between(mut self, prefix: &[u8], suffix: &[u8]) -> Self {
        self.prefix.splice(..0, prefix.iter().copied());
        self.suffix.extend(suffix);
        self
    }

    /// The symbols of the candidates.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// c, the length of the candidates.
    pub fn block_length(&self) -> usize {
        self.block_length
    }

    /// The blocks chosen so far.
    pub fn blocks(&self) -> &[Vec<u8>] {
        &self.blocks
    }

    /// The prefix and suffix that are cut from an example before it votes.
    pub fn ends(&self) -> (&[u8], &[u8]) {
        (&self.prefix, &self.suffix)
    }

    /// |Σ|ᶜ.
    pub fn candidate_count(&self) -> usize {
        self.alphabet.size().pow(self.block_length as u32)
    }

    /// The block of c symbols at this place in the alphabet's lexicographic order.
    pub fn candidate(&self, index: usize) -> Vec<u8> {
        let (symbols, size) = (self.alphabet.symbols(), self.alphabet.size());
        let places = (0..self.block_length as u32).rev();
        places.map(|place| symbols[index / size.pow(place) % size]).collect()
    }

    /// How `example` votes.
    pub fn vote(&self, example: &[u8]) -> Vote {
        self.cast(example).unwrap_or(Vote::Abstains)
    }

    fn cast(&self, example: &[u8]) -> Option<Vote> {
        let mut rest = example.strip_prefix(&self.prefix[..])?.strip_suffix(&self.suffix[..])?;
        for block in &self.blocks {
            rest = &rest[memmem::find(rest, block)? + block.len()..];
        }
        if rest.is_empty() {
            return Some(Vote::Ends);
        }
        let append = |index, &s| Some(index * self.alphabet.size() + self.alphabet.rank(s)?);
        rest.get(..self.block_length)?.iter().try_fold(0, append).map(Vote::For)
    }
}

/// The votes of a batch of examples on a [`Ballot`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    /// The votes for each [candidate](Ballot::candidate).
    pub votes: Vec<u128>,
    /// The examples that end where the ballot's blocks do.
    pub ends: u128,
}

impl Tally {
    /// No votes yet.
    pub fn new(ballot: &Ballot) -> Self {
        Self { votes: vec![0; ballot.candidate_count()], ends: 0 }
    }

    /// Counts `vote`, cast on the same ballot, `times` times.
    pub fn add(&mut self, vote: Vote, times: u128) {
        match vote {
            Vote::For(candidate) => self.votes[candidate] += times,
            Vote::Ends => self.ends += times,
            Vote::Abstains => {}
        }
    }

    /// The first candidate with the most votes.
    pub fn winner(&self) -> usize {
        let most = self.votes.iter().max();
        self.votes.iter().position(|votes| Some(votes) == most).unwrap_or(0)
    }
}
