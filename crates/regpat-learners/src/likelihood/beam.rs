//! The search: a beam that builds patterns from left to right, by whole blocks.

use std::collections::BTreeMap;

use super::outlook::{Guess, NAT, Outlook, Step};
use super::sample::{BATCH, Sample, Span};
use super::score::{Scorer, layout_cost};
use super::shape::{GAP, Shape, Token, binary_split};

/// Longer blocks are found in pieces, which edits join.
pub(super) const LONGEST_BLOCK: usize = 32;
/// What it costs to leave an example out, in nats.
const MISS_COST: f64 = 5.0;

/// The settings of one search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub guess: Guess,
    /// The patterns kept for each number of terminals.
    pub width: usize,
    pub longest_block: usize,
    /// The most examples to look at, of the shortest.
    pub examples: usize,
    /// How many of those a pattern may miss.
    pub misses: usize,
}

/// The most promising patterns of each size. They match the examples that `plan` looks at, which may not
/// be all. The search takes its steps from `work`, and ends early if none are left.
pub(super) fn search(scorer: &Scorer, plan: Plan, work: &mut u64) -> Vec<Shape> {
    let sample = scorer.sample;
    let mut spans = sample.spans()[..plan.examples.min(sample.spans().len())].to_vec();
    let looked_at = spans.len();
    let prefix = take_anchor(scorer, &mut spans, plan.misses, false);
    let misses_left = plan.misses - (looked_at - spans.len());
    let suffix = take_anchor(scorer, &mut spans, misses_left, true);
    let misses = looked_at - spans.len();
    let telling = spans.partition_point(|span| span.len() as f64 <= plan.guess.reach(2.0f64));
    spans.truncate(telling.max(BATCH + 2 * plan.misses));

    let longest = spans.last().map_or(0, |span| span.len());
    let mut beam = Beam {
        scorer,
        plan,
        outlook: Outlook::new(&scorer.chance, plan.guess, longest),
        ends: spans.iter().map(|span| span.end).collect(),
        buckets: BTreeMap::new(),
        block: Vec::new(),
        spare: Vec::new(),
        steps: 0,
    };
    let cursors = spans.iter().map(|span| span.start).collect();
    let root = Node {
        tokens: vec![GAP],
        terminals: 0,
        blocks: 0,
        waited: 0.0,
        gain: 0.0,
        merit: 0.0,
        misses,
        cursors,
    };
    beam.buckets.insert(0, vec![root]);

    let mut finalists = Vec::new();
    let mut peak = 0.0f64;
    let (abort, top) = (1e9f64, 3);
    while let Some((terminals, nodes)) = beam.buckets.pop_first() {
        let merit = nodes[0].merit;
        let level = merit - scorer.run_cost(terminals);
        peak = peak.max(level);
        for node in nodes.iter().take(top) {
            finalists.push(Shape::new(
                [&prefix[..], &node.tokens, &suffix].concat(),
                scorer.chance.is_binary(),
            ));
        }
        let slack = 12.0f64;
        for node in nodes {
            if beam.steps < *work && node.merit > merit - slack && level > peak - abort {
                beam.extend(&node, &node.cursors, node.misses);
            }
            beam.spare.push(node.cursors);
        }
    }
    *work = work.saturating_sub(beam.steps);
    finalists
}

/// Strips the examples' common prefix, or suffix, and drops up to `misses` of them that lack it.
fn take_anchor(
    scorer: &Scorer,
    spans: &mut Vec<Span>,
    mut misses: usize,
    suffix: bool,
) -> Vec<Token> {
    let mut anchor = Vec::new();
    loop {
        let outer = |span: &Span| {
            let text = scorer.sample.text(*span);
            if suffix { text.last() } else { text.first() }.map(|&symbol| Token::from(symbol))
        };
        let mut counts = [0; 256];
        spans.iter().filter_map(outer).for_each(|symbol| counts[usize::from(symbol)] += 1);
        let symbol = (0..GAP).max_by_key(|&symbol| counts[usize::from(symbol)]).unwrap_or(0);
        let lacking = spans.len() - counts[usize::from(symbol)];
        let gain = -((spans.len() - lacking) as f64) * scorer.chance.log_probability(&[symbol]);
        if lacking > misses || gain <= MISS_COST * lacking as f64 {
            break;
        }
        misses -= lacking;
        spans.retain(|span| outer(span) == Some(symbol));
        spans.iter_mut().for_each(|span| if suffix { span.end -= 1 } else { span.start += 1 });
        anchor.push(symbol);
    }
    if suffix {
        anchor.reverse();
    }
    anchor
}

/// The cursor of an example that the pattern has missed.
const MISSED: u32 = u32::MAX;

/// The start of a pattern.
struct Node {
    tokens: Vec<Token>,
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

struct Beam<'a> {
    scorer: &'a Scorer<'a>,
    plan: Plan,
    outlook: Outlook<'a>,
    ends: Vec<u32>,
    /// Nodes by their number of terminals, best first.
    buckets: BTreeMap<usize, Vec<Node>>,
    /// The block being tried.
    block: Vec<Token>,
    /// Buffers to use again for cursors.
    spare: Vec<Vec<u32>>,
    steps: u64,
}

impl Beam<'_> {
    /// Tries after `node` every block that is the current block and one symbol more, then longer ones.
    /// The current block first ends at `reached`, and leaves `misses` examples out.
    fn extend(&mut self, node: &Node, reached: &[u32], misses: usize) {
        let chance = &self.scorer.chance;
        for symbol in self.followers(reached, misses) {
            self.block.push(symbol);
            let waited = node.waited + chance.wait(&self.block).mean();
            let step = self.outlook.step(&self.block, waited);
            let mut cursors = self.spare.pop().unwrap_or_else(|| vec![0; self.ends.len()]);
            match self.advance(node, reached, &step, &mut cursors) {
                Some((gain, misses)) => {
                    if self.block.len() < self.plan.longest_block && gain > -4.0f64 {
                        self.extend(node, &cursors, misses);
                    }
                    let (terminals, blocks) = (node.terminals + self.block.len(), node.blocks + 1);
                    let gain = node.gain + gain;
                    let merit = gain - layout_cost(terminals, blocks);
                    self.offer(
                        node,
                        Node {
                            tokens: Vec::new(),
                            terminals,
                            blocks,
                            waited,
                            gain,
                            merit,
                            misses,
                            cursors,
                        },
                    );
                }
                None => self.spare.push(cursors),
            }
            self.block.pop();
        }
    }

    /// The symbols that can follow the current block, as far as the shortest example tells.
    fn followers(&self, reached: &[u32], misses: usize) -> Vec<Token> {
        let (sample, symbols) = (self.scorer.sample, self.scorer.chance.symbols());
        if self.block.is_empty() || symbols.len() <= 4 {
            return symbols.to_vec();
        }
        let back = self.block.len() as u32;
        let mut followers = Vec::new();
        let alive = reached.iter().zip(&self.ends).filter(|&(&cursor, _)| cursor != MISSED);
        for (&cursor, &end) in alive.take((self.plan.misses - misses + 1).min(BATCH)) {
            let mut rest = Span { start: cursor - back, end };
            while let Some(after) = sample.after(rest, &self.block).filter(|after| after.len() > 0)
            {
                followers.push(Token::from(sample.text(after)[0]));
                rest.start = after.start - back + 1;
            }
        }
        followers.sort_unstable();
        followers.dedup();
        followers
    }

    /// Finds the current block in every example, and returns its gain and the examples missed so far.
    fn advance(
        &mut self,
        node: &Node,
        reached: &[u32],
        step: &Step,
        cursors: &mut [u32],
    ) -> Option<(f64, usize)> {
        let sample = self.scorer.sample;
        let spare = self.plan.misses - node.misses;
        let (done, result) = match self.block[..] {
            // A block of known length keeps its symbols in registers.
            [a] => scan(sample, &[a], &self.ends, &node.cursors, reached, step, spare, cursors),
            [a, b] => {
                scan(sample, &[a, b], &self.ends, &node.cursors, reached, step, spare, cursors)
            }
            [a, b, c] => {
                scan(sample, &[a, b, c], &self.ends, &node.cursors, reached, step, spare, cursors)
            }
            ref block => {
                scan(sample, block, &self.ends, &node.cursors, reached, step, spare, cursors)
            }
        };
        self.steps += (done + 32) as u64;
        result.map(|(gain, misses)| {
            (gain as f64 / NAT - MISS_COST * misses as f64, node.misses + misses)
        })
    }

    /// Keeps `node`, a child of `parent`, if it is among the best of its size and no better one has its cursors.
    fn offer(&mut self, parent: &Node, mut node: Node) {
        if self.scorer.chance.is_binary() && binary_split(&self.block).is_some() {
            return self.spare.push(node.cursors);
        }
        let bucket = self.buckets.entry(node.terminals).or_default();
        let rank = bucket.partition_point(|other| other.merit >= node.merit);
        if rank >= self.plan.width {
            return self.spare.push(node.cursors);
        }
        let twin = bucket
            .iter()
            .position(|other| other.cursors.iter().zip(&node.cursors).all(|(a, b)| a == b));
        if twin.is_some_and(|twin| twin < rank) {
            return self.spare.push(node.cursors);
        }
        node.tokens = [&parent.tokens[..], &self.block, &[GAP]].concat();
        if let Some(worse) = twin.or((bucket.len() == self.plan.width).then(|| bucket.len() - 1)) {
            self.spare.push(bucket.remove(worse).cursors);
        }
        bucket.insert(rank, node);
    }
}

#[inline(always)]
fn scan(
    sample: &Sample,
    block: &[Token],
    ends: &[u32],
    before: &[u32],
    reached: &[u32],
    step: &Step,
    spare: usize,
    cursors: &mut [u32],
) -> (usize, Option<(i64, usize)>) {
    let (mut gain, mut misses) = (0i64, 0);
    let back = block.len() as u32 - 1;
    let n = ends.len();
    let (before, reached, cursors) = (&before[..n], &reached[..n], &mut cursors[..n]);
    let (gb, ga) = (&step.before[..], &step.after[..]);
    for i in 0..n {
        let end = ends[i];
        match sample.after(Span { start: reached[i] - back, end }, block) {
            Some(rest) => {
                cursors[i] = rest.start;
                gain += i64::from(ga[rest.len()] - gb[(end - before[i]) as usize]);
            }
            None => {
                cursors[i] = MISSED;
                misses += usize::from(before[i] != MISSED);
                if misses > spare {
                    return (i, None);
                }
            }
        }
    }
    (n, Some((gain, misses)))
}
