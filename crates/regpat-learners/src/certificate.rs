//! One test that proves a guess from any learner, by ruling out every other pattern.
//!
//! All patterns are the paths of one tree of [`node`]s. The test walks that tree, and leaves out a
//! node, with all below it, if an example refutes it or if the guess has won its [`bets`] against it.
//! Their odds come from a [`table`]. docs/sequential.md proves that they are fair.

mod bets;
mod node;
mod table;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use regpat_core::{Frequencies, Pattern};

use self::bets::{Bets, Standing, mirror_image};
use self::node::{End, Node};
use crate::{GaveUp, Probability};

/// A test that accepts a wrong guess with probability at most δ, whatever the target.
///
/// It assumes that the examples are independent, and that each, given its length, is a string of
/// independent symbols with known frequencies, given that it matches the target. It does not check
/// that; [`Sequential`](crate::Sequential) does. The [`verdict`](Self::verdict) may be asked after
/// any number of examples, and as often as wanted.
///
/// ```
/// use rand::SeedableRng;
/// use regpat_core::{Alphabet, Pattern};
/// use regpat_learners::{Certificate, Proof};
/// use regpat_sampling::{Lengths, Sampler, Stream};
///
/// let (target, symbols): (Pattern, _) = ("*01*2*".parse()?, Alphabet::of_size(3)?.into());
/// let mut sampler = Sampler::new(&target, &symbols, Lengths::default(), 30)?;
/// let mut stream = Stream::seed_from_u64(1);
/// let mut verdict = |guess: &str| {
///     let mut test = Certificate::new(&guess.parse()?, &symbols, 0.001.try_into()?)?;
///     for _ in 0..300 {
///         test.add_fresh(sampler.draw(&mut stream))?;
///     }
///     Ok::<_, Box<dyn std::error::Error>>(test.verdict(&mut 1_000_000))
/// };
/// assert_eq!(verdict("*01*2*")?, Proof::Accepted);
/// assert_eq!(verdict("*01*22*")?, Proof::Refuted);
/// assert_eq!(verdict("*0*1*2*")?, Proof::Rival(target));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Certificate {
    bets: Bets,
    /// Whether the bets and the tree are those of the mirror images. A constant prefix of L symbols
    /// keeps about 2ᴸ nodes standing, and a suffix does not, so the longer end is read last.
    is_mirrored: bool,
    /// From the root to the node in hand. What the walk has left behind is ruled out for good.
    path: Vec<Visit>,
}

/// What a [`Certificate`] makes of its guess so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    /// Every pattern with another language is ruled out.
    Accepted,
    /// An example does not match the guess.
    Refuted,
    /// This pattern, which has another language, is not ruled out. More examples may do that.
    Rival(Pattern),
    /// The steps allowed ran out. The next call goes on from there.
    Unfinished,
}

/// A node on the walk's path.
#[derive(Clone, Debug)]
struct Visit {
    node: Node,
    standing: Standing,
    /// The patterns that end here and the children that are still to be ruled out, the next one last.
    ends: Vec<End>,
    children: Vec<Node>,
}

impl Certificate {
    /// A test of `guess`, for examples whose symbols have these `frequencies`.
    ///
    /// # Errors
    ///
    /// If the guess is too long for the test's tables.
    pub fn new(
        guess: &Pattern,
        frequencies: &Frequencies,
        delta: Probability,
    ) -> Result<Self, GaveUp> {
        let is_mirrored = guess.prefix().len() > guess.suffix().len();
        let guess = if is_mirrored { &mirror_image(guess) } else { guess };
        let mut certificate =
            Self { bets: Bets::new(guess, frequencies, delta)?, is_mirrored, path: Vec::new() };
        certificate.enter(Node::root(frequencies.alphabet().size()), Standing::new());
        Ok(certificate)
    }

    /// Adds an example that may have had a part in the guess. It refutes patterns, but is not bet on.
    ///
    /// # Errors
    ///
    /// If it has a symbol outside the alphabet.
    pub fn add_seen(&mut self, example: &[u8]) -> Result<(), GaveUp> {
        self.bets.add_seen(&self.oriented(example))
    }

    /// Adds an example that was drawn after the guess was made. Whether an example is added may
    /// depend on its length and on the earlier examples, but on nothing else.
    ///
    /// # Errors
    ///
    /// As [`add_seen`](Self::add_seen).
    pub fn add_fresh(&mut self, example: &[u8]) -> Result<(), GaveUp> {
        self.bets.add_fresh(&self.oriented(example))
    }

    /// Rules out patterns until none is left, one stands, or the `steps` are spent. A step is about
    /// one look at an example or at an entry of a table.
    pub fn verdict(&mut self, steps: &mut u64) -> Proof {
        if self.bets.is_refuted {
            return Proof::Refuted;
        }
        self.catch_up(steps);
        while let Some(visit) = self.path.last_mut() {
            if *steps == 0 {
                return Proof::Unfinished;
            }
            if let Some(end) = visit.ends.last() {
                if let Some(rival) = self.bets.rival(&visit.node, end, &visit.standing, steps) {
                    return Proof::Rival(if self.is_mirrored {
                        mirror_image(&rival)
                    } else {
                        rival
                    });
                }
                visit.ends.pop();
            } else if let Some(child) = visit.children.pop() {
                let mut standing = Standing::new();
                if self.bets.stands(&child, &visit.standing, &mut standing, steps) {
                    self.enter(child, standing);
                }
            } else {
                self.path.pop();
            }
        }
        Proof::Accepted
    }

    /// The example in the direction in which the test reads it.
    fn oriented<'a>(&self, example: &'a [u8]) -> Cow<'a, [u8]> {
        if self.is_mirrored { example.iter().rev().copied().collect() } else { example.into() }
    }

    /// Shows the new examples to the nodes of the path, and cuts it at the first that they rule out.
    fn catch_up(&mut self, steps: &mut u64) {
        let Some((root, below)) = self.path.split_first_mut() else { return };
        root.standing = self.bets.at_root();
        let (mut parent, mut kept) = (&root.standing, 1);
        for Visit { node, standing, .. } in below {
            if !self.bets.stands(node, parent, standing, steps) {
                break;
            }
            (parent, kept) = (standing, kept + 1);
        }
        self.path.truncate(kept);
    }

    /// The children that go on as the guess does come first. So a sample that is still too small
    /// soon meets a rival that stands, and the rival is a close one.
    fn enter(&mut self, node: Node, standing: Standing) {
        let mut children = node.children(self.bets.alphabet());
        children.sort_by_key(|child| self.bets.is_like_guess(child));
        self.path.push(Visit { ends: node.ends.clone(), children, node, standing });
    }
}
