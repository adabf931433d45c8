//! The patterns that a beam holds while it builds them.

/// The cursor of an example that the pattern has missed.
pub(super) const MISSED: u32 = u32::MAX;

/// The start of a pattern.
pub(super) struct Node {
    /// The place of its last element in the beam's trails.
    pub trail: u32,
    pub terminals: usize,
    pub blocks: usize,
    /// The mean wait for the blocks.
    pub waited: f64,
    pub gain: f64,
    /// The gain less the cost of the layout, by which patterns of one size are ranked.
    pub merit: f64,
    pub misses: usize,
    /// Where the leftmost match ends in each example.
    pub cursors: Vec<u32>,
}

/// The nodes with one number of terminals.
pub(super) struct Bucket {
    pub nodes: Vec<Node>,
    /// The merit that a newcomer needs.
    pub bar: f64,
}

impl Bucket {
    /// Keeps the best `width` nodes, best first. Nodes with the same cursors have the same future,
    /// so only the best of them stays.
    pub(super) fn prune(&mut self, width: usize, spare: &mut Vec<Vec<u32>>) {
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
