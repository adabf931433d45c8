//! A beam that builds patterns from one end to the other, by whole blocks.

use std::collections::VecDeque;

use super::effort::Plan;
use super::frame::Frame;
use super::lookahead::{Guess, Lookahead};
use super::node::{Bucket, MISSED, Node};
use super::scan::Scan;
use crate::likelihood::model::{
    BATCH, Background, Element, Hypothesis, Prior, Sample, Span, VARIABLE,
};
use crate::likelihood::tuning::beam::{
    BEHIND, FREE_STEPS, FREE_WAITS, INFORMATIVE_REACH, LONGEST_BLOCK, LONGEST_WAIT, LOST,
    LOST_WIDTH, POOR_GAIN, REPORTED, SMALL_ALPHABET,
};

/// The most promising patterns for each number of terminals, best first. They match the examples
/// that `plan` looks at, which may not be all. The two directions fail on different samples. The
/// search takes its steps from `work`, and ends when none are left.
pub(crate) fn search(
    frame: &Frame,
    background: &Background,
    guess: Guess,
    plan: Plan,
    backward: bool,
    work: &mut u64,
) -> Vec<Vec<Hypothesis>> {
    let examples = &frame.middles[..plan.examples.min(frame.middles.len())];
    // Examples that are far longer than the pattern needs tell nothing.
    let shortest = examples.get(plan.misses).map_or(0, |example| example.len());
    let informative =
        examples.partition_point(|example| example.len() as f64 <= guess.reach(INFORMATIVE_REACH));
    let near = examples.partition_point(|example| example.len() <= 2 * shortest);
    let mut view = Sample::new();
    for example in &examples[..informative.max(near.min(BATCH + 2 * plan.misses))] {
        if backward {
            view.push_witness(&example.iter().rev().copied().collect::<Vec<_>>());
        } else {
            view.push_witness(example);
        }
    }

    let mut beam = Beam::new(&view, background, guess, plan, shortest);
    let spell = |mut elements: Vec<Element>| {
        if !backward {
            elements.reverse();
        }
        frame.fill(&elements)
    };
    let found = beam
        .run(frame.misses, (*work).min(FREE_STEPS + 2 * (plan.width * view.total_length()) as u64));
    *work = work.saturating_sub(beam.work());
    found
        .iter()
        .map(|trails| trails.iter().map(|&trail| spell(beam.retrace(trail))).collect())
        .collect()
}

struct Beam<'a> {
    sample: &'a Sample,
    background: &'a Background,
    plan: Plan,
    /// Blocks of several symbols are tried up to this mean wait.
    longest_wait: f64,
    /// The length of the longest example.
    longest: usize,
    lookahead: Lookahead<'a>,
    prior: Prior,
    /// The bucket at index i has i + 1 terminals more than the nodes being extended.
    buckets: VecDeque<Bucket>,
    /// The patterns as a tree: each element, with the place of the one before it.
    trails: Vec<(Element, u32)>,
    /// The block being tried.
    block: Vec<Element>,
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
        background: &'a Background,
        guess: Guess,
        plan: Plan,
        shortest: usize,
    ) -> Self {
        // A block's wait varies about as much as it is long, so a small variance rules out long
        // waits.
        let spread = guess.variance / guess.mean;
        let is_free = FREE_WAITS * spread > shortest as f64;
        let longest = sample.spans().last().map_or(0, |span| span.len());
        Self {
            sample,
            background,
            plan,
            longest_wait: if is_free { f64::INFINITY } else { LONGEST_WAIT * spread },
            longest,
            lookahead: Lookahead::new(background, guess, longest),
            prior: Prior::new(background.symbols().len()),
            buckets: VecDeque::new(),
            trails: vec![(VARIABLE, 0)],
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
                fall if fall < LOST[1] => (LOST_WIDTH, 0.0),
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
        self.steps + 2 * self.lookahead.entries as u64
    }

    /// A pattern's elements, last first.
    fn retrace(&self, mut trail: u32) -> Vec<Element> {
        let mut elements = Vec::with_capacity(64);
        while trail != 0 {
            let (element, before) = self.trails[trail as usize];
            elements.push(element);
            trail = before;
        }
        elements.push(VARIABLE);
        elements
    }

    /// Tries after `node` every block that is the current block and one symbol more, then longer
    /// ones. The current block first ends at `reached`, and leaves `misses` examples out.
    fn extend(&mut self, node: &Node, reached: &[u32], misses: usize) {
        let followers = self.followers(reached, misses);
        for &symbol in followers.as_deref().unwrap_or(self.background.symbols()) {
            self.block.push(symbol);
            let wait = self.background.mean_wait(&self.block);
            if self.block.len() == 1 || wait <= self.longest_wait {
                self.try_block(node, reached, wait);
            }
            self.block.pop();
        }
    }

    /// In a large alphabet, the symbols that follow the current block in the shortest examples.
    fn followers(&self, reached: &[u32], misses: usize) -> Option<Vec<Element>> {
        if self.block.is_empty() || self.background.symbols().len() <= SMALL_ALPHABET {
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
                followers.push(Element::from(self.sample.text(after)[0]));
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
        let step = self.lookahead.step(&self.block, waited);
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
            && wait * self.background.least_wait() <= self.longest_wait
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
        if node.merit <= bucket.bar || !self.background.spelling().is_canonical(&self.block) {
            return self.spare.push(node.cursors);
        }
        for &element in self.block.iter().chain([&VARIABLE]) {
            self.trails.push((element, node.trail));
            node.trail = self.trails.len() as u32 - 1;
        }
        bucket.bar = bucket.bar.max(node.merit - BEHIND);
        bucket.nodes.push(node);
        if bucket.nodes.len() > 2 * self.plan.width {
            bucket.prune(self.plan.width, &mut self.spare);
        }
    }
}
