use regpat_core::{Ballot, Counts, Matcher, Pattern, Source, Stop, Tally, Vote};

use crate::symbols::Symbols;
use crate::{Distribution, Error, Lengths, MAX_EXAMPLE_LENGTH, Presentation, Stream};

/// The symbols of a long draw that are written before asking whether the rest can matter.
const FIRST_STRETCH: usize = 64;

/// A [`Source`] that makes every draw, one by one, as the paper's program did.
#[derive(Clone, Debug)]
pub struct PlainSource {
    target: Pattern,
    matcher: Matcher,
    /// Matches a draw's start once only its end can still decide the match.
    all_but_suffix: Matcher,
    symbols: Symbols,
    lengths: Lengths,
    presentation: Presentation,
    stream: Stream,
    word: Vec<u8>,
    counts: Counts,
}

impl PlainSource {
    /// A source of examples of `target`.
    pub fn new(
        target: &Pattern,
        distribution: &Distribution,
        stream: Stream,
    ) -> Result<Self, Error> {
        distribution.check(target)?;
        let open_ended =
            Pattern::from_blocks(target.blocks().to_vec()).between(target.prefix(), &[]);
        Ok(Self {
            target: target.clone(),
            matcher: target.matcher(),
            all_but_suffix: open_ended.matcher(),
            symbols: Symbols::new(&distribution.frequencies),
            lengths: distribution.lengths,
            presentation: distribution.presentation,
            stream,
            word: Vec::new(),
            counts: Counts::default(),
        })
    }

    /// Makes one draw into `word`, and gives its length if it is positive.
    fn draw(&mut self, whole_up_to: usize, ballot: Option<&Ballot>) -> Option<usize> {
        self.counts.draws += 1;
        loop {
            let length = self.lengths.draw(&mut self.stream);
            if let Some(length) = length.filter(|&n| n >= self.target.terminal_count()) {
                self.write(length, whole_up_to, ballot);
                if self.matcher.is_match(&self.word) {
                    self.counts.positives += 1;
                    return Some(length);
                }
            }
            match self.presentation {
                Presentation::Text => return None,
                Presentation::Informant if length.is_some() => return None,
                Presentation::Informant | Presentation::PauseFree => {}
            }
        }
    }

    /// Lengths have no finite mean, so a draw longer than `whole_up_to` loses its middle, as soon as
    /// that can change neither the match nor the vote.
    fn write(&mut self, length: usize, whole_up_to: usize, ballot: Option<&Ballot>) {
        let end = self.target.suffix().len() + ballot.map_or(0, |b| b.ends().1.len()) + 1;
        let mut stretch = if length <= whole_up_to { length } else { FIRST_STRETCH };
        self.word.clear();
        while self.word.len() < length {
            let count = stretch.min(length - self.word.len());
            self.symbols.extend(&mut self.word, count, &mut self.stream);
            if length - self.word.len() > end && self.is_settled(ballot) {
                return self.symbols.extend(&mut self.word, end, &mut self.stream);
            }
            stretch *= 2;
        }
    }

    fn is_settled(&self, ballot: Option<&Ballot>) -> bool {
        let differs = |prefix: &[u8]| self.word.iter().zip(prefix).any(|(a, b)| a != b);
        let has_voted = |ballot: &Ballot| {
            let (prefix, suffix) = ballot.ends();
            let vote = ballot.vote(&[&self.word, suffix].concat());
            differs(prefix) || matches!(vote, Vote::For(_))
        };
        differs(self.target.prefix())
            || (self.all_but_suffix.is_match(&self.word) && ballot.is_none_or(has_voted))
    }
}

impl Source for PlainSource {
    fn next_positive(&mut self, max_len: usize, max_draws: u128) -> Result<&[u8], Stop> {
        let max_len = max_len.min(MAX_EXAMPLE_LENGTH);
        for _ in 0..max_draws {
            if self.draw(max_len, None).is_some_and(|length| length <= max_len) {
                self.counts.used += 1;
                return Ok(&self.word);
            }
        }
        Err(Stop::Budget)
    }

    fn tally(&mut self, ballot: &Ballot, draws: u128) -> Result<Tally, Stop> {
        let mut tally = Tally::new(ballot);
        for _ in 0..draws {
            if self.draw(0, Some(ballot)).is_some() {
                self.counts.used += 1;
                tally.add(ballot.vote(&self.word), 1);
            }
        }
        Ok(tally)
    }

    fn counts(&self) -> Counts {
        self.counts
    }
}
