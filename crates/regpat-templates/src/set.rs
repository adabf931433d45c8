//! Labels lines with the most specific of many templates.

pub(crate) mod file;
pub(crate) mod update;

use std::cmp::Reverse;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashMap;
use regpat_core::{Matcher, Pattern};

/// The length of the piece of constant by which a template is looked up.
const CLUE_LENGTH: usize = 12;

/// Templates, prepared for labelling lines.
///
/// One search finds the templates whose rarest piece of text is in a line, and only those are tried.
/// So thousands of templates cost little more than ten.
///
/// ```
/// use regpat_templates::TemplateSet;
///
/// let set = TemplateSet::new(vec!["job *".parse()?, "job * failed".parse()?]);
/// assert_eq!(set.label(b"job 7 failed"), Some(1));
/// assert_eq!(set.label(b"job 7 started"), Some(0));
/// assert_eq!(set.label(b"disk full"), None);
/// # Ok::<(), regpat_core::ParseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct TemplateSet {
    patterns: Vec<Pattern>,
    /// Each template's place in `patterns` and its matcher, by rank: most specific first.
    ranked: Vec<(usize, Matcher)>,
    /// Finds clues. None if they are more than it can hold.
    search: Option<AhoCorasick>,
    /// For each clue, the ranks of its templates, in order.
    by_clue: Vec<Vec<usize>>,
    /// The ranks of the templates that no clue leads to, in order.
    unindexed: Vec<usize>,
}

impl TemplateSet {
    /// Prepares `patterns`.
    pub fn new(patterns: Vec<Pattern>) -> Self {
        let mut order: Vec<_> = (0..patterns.len()).collect();
        order.sort_by_key(|&at| Reverse(patterns[at].terminal_count()));
        let mut spread: HashMap<&[u8], usize> = HashMap::default();
        for piece in patterns.iter().flat_map(pieces) {
            *spread.entry(piece).or_default() += 1;
        }
        let mut clues: HashMap<&[u8], Vec<usize>> = HashMap::default();
        let mut unindexed = Vec::new();
        for (rank, &at) in order.iter().enumerate() {
            // A short piece turns up by chance, however few templates have it.
            let rarity = |piece: &&[u8]| (piece.len() < 4, spread[piece], Reverse(piece.len()));
            match pieces(&patterns[at]).min_by_key(rarity) {
                Some(clue) => clues.entry(clue).or_default().push(rank),
                None => unindexed.push(rank),
            }
        }
        let (clues, by_clue): (Vec<_>, Vec<_>) = clues.into_iter().unzip();
        let kind = (clues.len() <= 5000).then_some(AhoCorasickKind::DFA);
        let search = AhoCorasick::builder().kind(kind).build(clues).ok();
        if search.is_none() {
            unindexed = (0..order.len()).collect();
        }
        let ranked = order.into_iter().map(|at| (at, patterns[at].matcher())).collect();
        Self { patterns, ranked, search, by_clue, unindexed }
    }

    /// The templates, in the order given.
    pub fn patterns(&self) -> &[Pattern] {
        &self.patterns
    }

    /// The place in [`patterns`](Self::patterns) of the template for `line`; None if the line is new.
    ///
    /// Of those that match, it is the one with most terminal bytes, and of equals the first.
    pub fn label(&self, line: &[u8]) -> Option<usize> {
        let found = self.search.iter().flat_map(|search| search.find_overlapping_iter(line));
        let mut lists: Vec<_> = found.map(|clue| &self.by_clue[clue.pattern()]).collect();
        lists.sort_unstable_by_key(|ranks| ranks[0]);
        lists.dedup_by_key(|ranks| ranks[0]);
        let mut best = self.ranked.len();
        for ranks in lists.into_iter().chain([&self.unindexed]) {
            let mut better = ranks.iter().copied().take_while(|&rank| rank < best);
            best = better.find(|&rank| self.ranked[rank].1.is_match(line)).unwrap_or(best);
        }
        self.ranked.get(best).map(|&(at, _)| at)
    }
}

/// The pieces of `pattern` that could be its clue.
fn pieces(pattern: &Pattern) -> impl Iterator<Item = &[u8]> {
    let constants = pattern.constants().iter().filter(|constant| !constant.is_empty());
    constants.flat_map(|constant| constant.windows(constant.len().min(CLUE_LENGTH)))
}
