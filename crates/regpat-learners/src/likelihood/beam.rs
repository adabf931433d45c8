//! A beam that builds patterns from one end to the other, by whole blocks.

use std::collections::VecDeque;

use super::chance::Chance;
use super::frame::{Frame, MISS_COST};
use super::outlook::{Guess, NAT, Outlook, Step};
use super::prior::Prior;
use super::sample::{BATCH, Sample, Span};
use super::shape::{GAP, Shape, Token, binary_split};

/// Longer blocks are left to [`constants`](super::constants).
pub(super) const LONGEST_BLOCK: usize = 32;
/// The patterns reported for each number of terminals.
const REPORTED: usize = 4;
/// A node this many nats behind the best of its size is dropped.
const BEHIND: f64 = 16.0;
/// A block that loses this many nats is not made longer.
const POOR_GAIN: f64 = 3.0;
/// When the best score has fallen by so many nats, the beam has lost the truth. It narrows, and
/// goes on only to see how long a pattern fits, until the score has fallen by the second number.
const LOST: [f64; 2] = [20.0, 100.0];
/// The steps that a beam may take besides two for each symbol and unit of width.
const FREE_STEPS: u64 = 5_000_000;
/// The cursor of an example that the pattern has missed.
const MISSED: u32 = u32::MAX;

/// The settings of one search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// The patterns kept for each number of terminals.
    pub width: usize,
    /// The most examples to look at, of the shortest.
    pub examples: usize,
    /// How many of those a pattern may miss.
    pub misses: usize,
}

/// The most promising patterns for each number of terminals, best first. They match the examples
/// that `plan` looks at, which may not be all. The two directions fail on different samples. The
/// search takes its steps from `work`, and ends when none are left.
pub(super) fn search(
    frame: &Frame,
    chance: &Chance,
    guess: Guess,
    plan: Plan,
    backward: bool,
    work: &mut u64,
) -> Vec<Vec<Shape>> {
    let examples = &frame.middles[..plan.examples.min(frame.middles.len())];
    // Examples that are far longer than the pattern needs tell nothing.
    let shortest = examples.get(plan.misses).map_or(0, |example| example.len());
    let telling = examples.partition_point(|example| example.len() as f64 <= guess.reach(2.0));
    let near = examples.partition_point(|example| example.len() <= 2 * shortest);
    let mut view = Sample::new();
    for example in &examples[..telling.max(near.min(BATCH + 2 * plan.misses))] {
        if backward {
            view.push_witness(&example.iter().rev().copied().collect::<Vec<_>>());
        } else {
            view.push_witness(example);
        }
    }

    let mut beam = Beam::new(&view, chance, guess, plan, shortest);
    let spell = |mut tokens: Vec<Token>| {
        if !backward {
            tokens.reverse();
        }
        frame.fill(&tokens)
    };
    let found = beam
        .run(frame.misses, (*work).min(FREE_STEPS + 2 * (plan.width * view.total_length()) as u64));
    *work = work.saturating_sub(beam.work());
    found
        .iter()
        .map(|trails| trails.iter().map(|&trail| spell(beam.retrace(trail))).collect())
        .collect()
}

/// The start of a pattern.
struct Node {
    /// The place of its last token in [`Beam::trails`].
    trail: u32,
    terminals: usize,
    blocks: usize,
    /// The mean wait for the blocks.
    waited: f64,
    gain: f64,
    /// The gain less the cost of the layout, by which patterns of one size are ranked.
    merit: f64,
    misses: usize,
    /// Where the leftmost match ends in each example.
    cursors: Vec<u32>,
}

/// The nodes with one number of terminals.
struct Bucket {
    nodes: Vec<Node>,
    /// The merit that a newcomer needs.
    bar: f64,
}

struct Beam<'a> {
    sample: &'a Sample,
    chance: &'a Chance,
    plan: Plan,
    /// Blocks of several symbols are tried up to this mean wait.
    longest_wait: f64,
    /// The length of the longest example.
    longest: usize,
    outlook: Outlook<'a>,
    prior: Prior,
    /// The bucket at index i has i + 1 terminals more than the nodes being extended.
    buckets: VecDeque<Bucket>,
    /// The patterns as a tree: each token, with the place of the one before it.
    trails: Vec<(Token, u32)>,
    /// The block being tried.
    block: Vec<Token>,
    /// Buffers to use again for cursors.
    spare: Vec<Vec<u32>>,
    steps: u64,
    /// The work at which even the node in hand is dropped. In very long examples one has
    /// millions of blocks.
    cutoff: u64,
    /// The gain that a block needs to be made longer.
    least_gain: f64,
}

impl<'a> Beam<'a> {
    fn new(
        sample: &'a Sample,
        chance: &'a Chance,
        guess: Guess,
        plan: Plan,
        shortest: usize,
    ) -> Self {
        // A block's wait varies about as much as it is long, so a small variance rules out long
        // waits.
        let spread = guess.variance / guess.mean;
        let is_free = 24.0 * spread > shortest as f64;
        let longest = sample.spans().last().map_or(0, |span| span.len());
        Self {
            sample,
            chance,
            plan,
            longest_wait: if is_free { f64::INFINITY } else { 3.5 * spread },
            longest,
            outlook: Outlook::new(chance, guess, longest),
            prior: Prior::new(chance.symbols().len()),
            buckets: VecDeque::new(),
            trails: vec![(GAP, 0)],
            block: Vec::new(),
            spare: Vec::new(),
            steps: 0,
            cutoff: 0,
            least_gain: -POOR_GAIN,
        }
    }

    /// The trails of the best nodes of each size.
    fn run(&mut self, misses: usize, work: u64) -> Vec<Vec<u32>> {
        let cursors = self.sample.spans().iter().map(|span| span.start).collect();
        let root = Node {
            trail: 0,
            terminals: 0,
            blocks: 0,
            waited: 0.0,
            gain: 0.0,
            merit: 0.0,
            misses,
            cursors,
        };
        self.buckets.push_back(Bucket { nodes: vec![root], bar: 0.0 });
        self.cutoff = work.saturating_mul(2);
        let mut found = Vec::new();
        let mut peak = 0.0f64;
        while let Some(mut bucket) = self.buckets.pop_front() {
            bucket.prune(self.plan.width, &mut self.spare);
            let score = bucket
                .nodes
                .first()
                .map_or(f64::MIN, |best| best.merit - self.prior.symbols_cost(best.terminals));
            peak = peak.max(score);
            let width;
            (width, self.least_gain) = match peak - score {
                fall if fall < LOST[0] => (self.plan.width, -POOR_GAIN),
                fall if fall < LOST[1] => (2, 0.0),
                _ => (0, 0.0),
            };
            found.push(bucket.nodes.iter().take(REPORTED).map(|node| node.trail).collect());
            for (rank, node) in bucket.nodes.into_iter().enumerate() {
                if rank < width && self.work() < work && !node.cursors.is_empty() {
                    self.extend(&node, &node.cursors, node.misses);
                }
                self.spare.push(node.cursors);
            }
        }
        found
    }

    fn work(&self) -> u64 {
        self.steps + 2 * self.outlook.entries as u64
    }

    /// A pattern's tokens, last first.
    fn retrace(&self, mut trail: u32) -> Vec<Token> {
        let mut tokens = Vec::with_capacity(64);
        while trail != 0 {
            let (token, before) = self.trails[trail as usize];
            tokens.push(token);
            trail = before;
        }
        tokens.push(GAP);
        tokens
    }

    /// Tries after `node` every block that is the current block and one symbol more, then longer
    /// ones. The current block first ends at `reached`, and leaves `misses` examples out.
    fn extend(&mut self, node: &Node, reached: &[u32], misses: usize) {
        let followers = self.followers(reached, misses);
        for &symbol in followers.as_deref().unwrap_or(self.chance.symbols()) {
            self.block.push(symbol);
            let wait = self.chance.mean_wait(&self.block);
            if self.block.len() == 1 || wait <= self.longest_wait {
                self.try_block(node, reached, wait);
            }
            self.block.pop();
        }
    }

    /// In a large alphabet, the symbols that follow the current block in the shortest examples.
    fn followers(&self, reached: &[u32], misses: usize) -> Option<Vec<Token>> {
        if self.block.is_empty() || self.chance.symbols().len() <= 5 {
            return None;
        }
        let back = self.block.len() as u32;
        let mut followers = Vec::new();
        let alive =
            reached.iter().zip(self.sample.spans()).filter(|&(&cursor, _)| cursor != MISSED);
        for (&cursor, span) in alive.take((self.plan.misses - misses + 1).min(BATCH)) {
            let mut rest = Span { start: cursor - back, end: span.end };
            while let Some(after) =
                self.sample.scanner().after(rest, &self.block).filter(|after| after.len() > 0)
            {
                followers.push(Token::from(self.sample.text(after)[0]));
                rest.start = after.start - back + 1;
            }
        }
        followers.sort_unstable();
        followers.dedup();
        Some(followers)
    }

    fn try_block(&mut self, parent: &Node, reached: &[u32], wait: f64) {
        let waited = parent.waited + wait;
        let mut cursors = self.spare.pop().unwrap_or_else(|| vec![0; reached.len()]);
        let step = self.outlook.step(&self.block, waited);
        let mut scan = Scan {
            sample: self.sample,
            parent,
            reached,
            step,
            allowed: self.plan.misses,
            cursors: &mut cursors,
            looks: 0,
        };
        // A block of known length keeps its symbols in registers.
        let found = match self.block[..] {
            [a] => scan.run([a]),
            [a, b] => scan.run([a, b]),
            [a, b, c] => scan.run([a, b, c]),
            ref block => scan.run(block),
        };
        // A long block, or a long wait, takes longer to look for.
        let effort = self.block.len().min(4) as f64 * (1.0 + wait.min(self.longest as f64) / 64.0);
        self.steps += (scan.looks as f64 * effort) as u64 + BATCH as u64;
        let Some((gain, misses)) = found else { return self.spare.push(cursors) };
        if gain > self.least_gain
            && self.work() < self.cutoff
            && self.block.len() < LONGEST_BLOCK
            && wait * self.chance.least_wait() <= self.longest_wait
        {
            self.extend(parent, &cursors, misses);
        }
        let (terminals, blocks) = (parent.terminals + self.block.len(), parent.blocks + 1);
        let gain = parent.gain + gain;
        let merit = gain - self.prior.layout_cost(terminals, blocks);
        self.offer(Node {
            trail: parent.trail,
            terminals,
            blocks,
            waited,
            gain,
            merit,
            misses,
            cursors,
        });
    }

    /// Keeps `node`, whose trail still lacks the current block, if it is among the best of its
    /// size.
    fn offer(&mut self, mut node: Node) {
        while self.buckets.len() < self.block.len() {
            self.buckets.push_back(Bucket { nodes: Vec::new(), bar: f64::NEG_INFINITY });
        }
        let bucket = &mut self.buckets[self.block.len() - 1];
        if node.merit <= bucket.bar
            || self.chance.is_binary() && binary_split(&self.block).is_some()
        {
            return self.spare.push(node.cursors);
        }
        for &token in self.block.iter().chain([&GAP]) {
            self.trails.push((token, node.trail));
            node.trail = self.trails.len() as u32 - 1;
        }
        bucket.bar = bucket.bar.max(node.merit - BEHIND);
        bucket.nodes.push(node);
        if bucket.nodes.len() > 2 * self.plan.width {
            bucket.prune(self.plan.width, &mut self.spare);
        }
    }
}

impl Bucket {
    /// Keeps the best `width` nodes, best first. Nodes with the same cursors have the same future,
    /// so only the best of them stays.
    fn prune(&mut self, width: usize, spare: &mut Vec<Vec<u32>>) {
        self.nodes.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        let mut sums: Vec<u32> = Vec::with_capacity(width);
        for at in 0..self.nodes.len() {
            let node = &self.nodes[at];
            if sums.len() == width || node.merit < self.bar {
                break;
            }
            let sum = node
                .cursors
                .iter()
                .fold(0u32, |sum, &cursor| sum.wrapping_add(cursor.wrapping_mul(cursor)));
            let is_twin = sums.contains(&sum)
                && sums
                    .iter()
                    .zip(&self.nodes)
                    .any(|(&other, kept)| other == sum && kept.cursors == node.cursors);
            if !is_twin {
                self.nodes.swap(sums.len(), at);
                sums.push(sum);
            }
        }
        spare.extend(self.nodes.drain(sums.len()..).map(|node| node.cursors));
        if sums.len() == width {
            self.bar = self.nodes[width - 1].merit;
        }
    }
}

/// One pass over the examples, for one block after one node.
struct Scan<'a> {
    sample: &'a Sample,
    parent: &'a Node,
    /// Where the block without its last symbol first ends.
    reached: &'a [u32],
    step: &'a Step,
    allowed: usize,
    cursors: &'a mut [u32],
    /// The examples looked at.
    looks: usize,
}

impl Scan<'_> {
    /// Moves the cursors past `block`. Returns the gain and the examples missed, unless those are
    /// too many.
    #[inline(never)]
    fn run(&mut self, block: impl AsRef<[Token]>) -> Option<(f64, usize)> {
        let block = block.as_ref();
        let back = block.len() as u32 - 1;
        let spans = self.sample.spans();
        let (starts, cursors) =
            (&self.parent.cursors[..spans.len()], &mut self.cursors[..spans.len()]);
        let reached = if back == 0 { starts } else { &self.reached[..spans.len()] };
        let (before, after) = (&self.step.before[..], &self.step.after[..]);
        let text = self.sample.scanner();
        let (mut gain, mut misses) = (0i64, self.parent.misses);
        for at in 0..spans.len() {
            let end = spans[at].end;
            if let Some(rest) = text.after(Span { start: reached[at] - back, end }, block) {
                cursors[at] = rest.start;
                gain += i64::from(after[rest.len()] - before[(end - starts[at]) as usize]);
            } else {
                cursors[at] = MISSED;
                misses += usize::from(starts[at] != MISSED);
                if misses > self.allowed {
                    self.looks = at;
                    return None;
                }
            }
        }
        self.looks = spans.len();
        Some((gain as f64 / NAT - MISS_COST * (misses - self.parent.misses) as f64, misses))
    }
}
