//! Finds which of some short pieces of text a line has.

use aho_corasick::{AhoCorasick, AhoCorasickKind, Span, packed};

use crate::tuning::MAX_TABLED_PIECES;

/// Pieces, prepared for searching. A piece is known by its number.
#[derive(Clone, Debug)]
pub(super) enum Pieces {
    /// So few that the processor compares them all at once. It finds only the longest at a place, so
    /// each comes with those that it starts with.
    Few(packed::Searcher, Vec<Vec<usize>>),
    Many(AhoCorasick),
}

impl Pieces {
    /// None if there are none, or more than can be held.
    pub(super) fn new(pieces: &[&[u8]]) -> Option<Self> {
        pieces.first()?;
        let few = packed::Config::new()
            .match_kind(packed::MatchKind::LeftmostLongest)
            .builder()
            .extend(pieces)
            .build();
        if let Some(searcher) = few {
            let starts = |piece: &&[u8]| {
                (0..pieces.len()).filter(|&at| piece.starts_with(pieces[at])).collect()
            };
            return Some(Self::Few(searcher, pieces.iter().map(starts).collect()));
        }
        let kind = (pieces.len() <= MAX_TABLED_PIECES).then_some(AhoCorasickKind::DFA);
        AhoCorasick::builder().kind(kind).build(pieces).ok().map(Self::Many)
    }

    /// Adds the numbers of the pieces in `line` to `found`, perhaps several times.
    pub(super) fn search(&self, line: &[u8], found: &mut Vec<usize>) {
        match self {
            Self::Few(searcher, starts) => {
                let mut start = 0;
                while let Some(piece) = searcher.find_in(line, Span { start, end: line.len() }) {
                    found.extend(&starts[piece.pattern()]);
                    start = piece.start() + 1;
                }
            }
            Self::Many(search) => {
                found.extend(
                    search.find_overlapping_iter(line).map(|piece| piece.pattern().as_usize()),
                );
            }
        }
    }
}
