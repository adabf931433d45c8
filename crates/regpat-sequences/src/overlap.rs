//! Finds adapters where two mates overlap.

use memchr::memmem;
use regpat_core::{Gap, Part, Pattern, Role, Template};

use crate::segment::{around_insert, segments};
use crate::strand::turn;
use crate::tuning::{
    ADAPTER_AGREEMENT, ADAPTER_VOTES, LEAST_OVERLAP, LONGEST_PRIMER, SHORTEST_ADAPTER,
};

const BASES: &[u8; 4] = b"ACGT";

/// What two mates have beyond their insert, in the pairs where that is shorter than a read.
///
/// Each mate then starts with the reverse complement of the other's start, and goes on with its
/// adapter. That shows an adapter in far fewer reads than a search of one file needs.
#[derive(Clone, Debug, Default)]
pub struct Overlaps {
    /// For each mate and each place after the insert, how often each base came.
    votes: [[[u64; 4]; LONGEST_PRIMER]; 2],
    other_strand: Vec<u8>,
}

impl Overlaps {
    /// Looks at one pair of reads, in upper case.
    pub fn add(&mut self, first: &[u8], second: &[u8]) {
        let Some(insert) = self.insert_length(first, second) else { return };
        for (votes, read) in self.votes.iter_mut().zip([first, second]) {
            for (votes, base) in votes.iter_mut().zip(read.iter().skip(insert)) {
                BASES.iter().position(|own| own == base).inspect(|&rank| votes[rank] += 1);
            }
        }
    }

    /// The length of the insert, if the `first` mate reaches its end.
    fn insert_length(&mut self, first: &[u8], second: &[u8]) -> Option<usize> {
        /// The k-mer of the second mate that is looked for. A read's first base is often N.
        const KMER: std::ops::Range<usize> = 1..13;
        turn(second.get(KMER)?, &mut self.other_strand);
        let insert = memmem::rfind(first, &self.other_strand)? + KMER.end;
        turn(&second[..insert.min(second.len())], &mut self.other_strand);
        let pairs = first.get(..insert)?.iter().rev().zip(self.other_strand.iter().rev());
        let (overlap, wrong) = (pairs.len(), pairs.filter(|(a, b)| a != b).count());
        (overlap >= LEAST_OVERLAP && 10 * wrong <= overlap).then_some(insert)
    }

    /// The start of each mate's adapter, if the pairs agree on enough of it.
    pub fn adapters(&self) -> [Option<Vec<u8>>; 2] {
        let base = |votes: &[u64; 4]| {
            let (&most, &base) = votes.iter().zip(BASES).max()?;
            let is_agreed = most as f64 >= ADAPTER_AGREEMENT * votes.iter().sum::<u64>() as f64;
            (most >= ADAPTER_VOTES && is_agreed).then_some(base)
        };
        let adapter = |votes: [_; _]| votes.iter().map_while(base).collect::<Vec<_>>();
        self.votes.map(|votes| Some(adapter(votes)).filter(|own| own.len() >= SHORTEST_ADAPTER))
    }
}

/// The template of the reads of `main` that run into `adapter`. None if their insert does not reach
/// their end, or one of `templates` has that adapter already.
pub(crate) fn read_through(
    main: &Template,
    adapter: &[u8],
    templates: &[Template],
) -> Option<Template> {
    /// The bits that a read must give. Such reads are rare, so a match by chance must be rarer.
    const EVIDENCE: i32 = 10;
    let has_it = |template: &Template| {
        let segments = segments(template);
        let after = around_insert(&segments).map_or(&[][..], |[_, _, after]| after);
        after.iter().any(|own| memmem::find(own.block, &adapter[..SHORTEST_ADAPTER]).is_some())
    };
    let last = *segments(main).last().filter(|last| last.is_insert() && last.block.is_empty())?;
    let mut reads = main.reads.clone().filter(|_| !templates.iter().any(has_it))?;
    let variables = main.pattern.variable_count();
    reads.gaps.resize(variables - 1, Gap::default());
    reads.gaps.push(Gap { low: 0, high: Some(last.lengths.high) });
    reads.parts.push(Part::new(Some(Role::Spacer), None));
    reads.errors = reads.errors.max(regpat_core::Reads::default().errors);
    (reads.evidence, reads.cut_short) = (reads.evidence.max(EVIDENCE), true);
    let constants = main.pattern.constants()[..variables].iter().map(Vec::as_slice);
    Some(Template::of_reads(Pattern::from_constants(constants.chain([adapter, &[]])), reads))
}
