//! Recovering whole constants from the fragments that an exact pattern keeps of them when some
//! examples have errors.

use crate::likelihood::model::{Element, Ensemble, Hypothesis, Markov, Sample, Span, VARIABLE};
use crate::likelihood::tuning::consensus::{FAILURES, LOOSE_ENDS, OUTVOTED, UNIQUE};
use crate::likelihood::tuning::rivals::SURE_SURPRISE;

/// `hypothesis` with each constant grown by the symbols that nearly every example has beside it,
/// and tied to an end at which it nearly always stands. Constants that grow together become one.
pub(super) fn extended(ensemble: &Ensemble, hypothesis: &Hypothesis) -> Hypothesis {
    let (sample, markov) = (ensemble.subset(), ensemble.markov());
    let alignment = ensemble.planted(hypothesis).alignment();
    let examples: Vec<Span> = (alignment.iter())
        .map(|spans| Span { start: spans[0].start, end: spans[spans.len() - 1].end })
        .collect();
    let mut runs: Vec<Constant> = Vec::new();
    for (index, constant) in hypothesis.segments().enumerate().filter(|(_, run)| !run.is_empty()) {
        let places = alignment.iter().map(|spans| spans[index]).collect();
        let run = Constant { symbols: constant.to_vec(), places };
        if runs.last().is_some_and(|last| last.overlaps(&run)) {
            continue;
        }
        let run = run.grown(sample, markov, &examples);
        while runs.pop_if(|last| last.overlaps(&run)).is_some() {}
        runs.push(run);
    }

    let is_tied = |run: Option<&Constant>, end| run.is_some_and(|run| run.is_tied(&examples, end));
    let mut constants: Vec<&[Element]> = runs.iter().map(|run| &run.symbols[..]).collect();
    if !is_tied(runs.first(), START) {
        constants.insert(0, &[]);
    }
    if !is_tied(runs.last(), END) || constants.len() < 2 {
        constants.push(&[]);
    }
    Hypothesis::new(constants.join(&VARIABLE))
}

/// One end of a span.
type Side = fn(&Span) -> u32;
const START: Side = |span| span.start;
const END: Side = |span| span.end;

/// A constant, and its place in each example.
struct Constant {
    symbols: Vec<Element>,
    places: Vec<Span>,
}

impl Constant {
    fn grown(self, sample: &Sample, markov: &Markov, examples: &[Span]) -> Self {
        let column = |offset: i32| {
            let places = self.places.iter().zip(examples).filter_map(|(own, example)| {
                let place = own.start.checked_add_signed(offset)?;
                (example.start..example.end).contains(&place).then_some(place)
            });
            Column::usual(sample, markov, &places.collect::<Vec<_>>(), examples.len())
        };
        let length = self.symbols.len() as i32;
        let beyond_chance = |columns: Vec<Column>| {
            let evidence: f64 = columns.iter().map(|column| column.evidence).sum();
            if evidence > SURE_SURPRISE { columns } else { Vec::new() }
        };
        let left = beyond_chance((1..).map_while(|back| column(-back)).collect());
        let right = beyond_chance((length..).map_while(column).collect());
        let columns = (0..length).filter_map(column).chain(left.iter().chain(&right).copied());
        let information: f64 = columns.map(|column| column.information).sum();

        let symbols = left.iter().rev().map(|column| column.symbol).chain(self.symbols.clone());
        let widen = |own: &Span| Span {
            start: own.start.saturating_sub(left.len() as u32),
            end: own.end + right.len() as u32,
        };
        let grown = Self {
            symbols: symbols.chain(right.iter().map(|column| column.symbol)).collect(),
            places: self.places.iter().map(widen).collect(),
        };
        // A short block has many places, and the likeliest may have like neighbours for that alone.
        let is_tied = grown.is_tied(examples, START) || grown.is_tied(examples, END);
        if is_tied || information > UNIQUE { grown } else { self }
    }

    /// Whether it runs into `next` in most examples.
    fn overlaps(&self, next: &Self) -> bool {
        let pairs = self.places.iter().zip(&next.places);
        2 * pairs.filter(|(own, next)| next.start < own.end).count() > self.places.len()
    }

    /// Whether it stands at this `end` of nearly all `examples`.
    fn is_tied(&self, examples: &[Span], end: Side) -> bool {
        let loose =
            self.places.iter().zip(examples).filter(|(own, example)| end(own) != end(example));
        loose.count() as f64 <= LOOSE_ENDS * examples.len() as f64
    }
}

/// A symbol that nearly all examples have at one place.
#[derive(Clone, Copy)]
struct Column {
    symbol: Element,
    /// Minus the log of its probability there, were it background.
    information: f64,
    /// The log of the odds against so many agreeing by chance.
    evidence: f64,
}

impl Column {
    /// The column of the symbols at `places`, if those are in most of the `examples`, and agree far
    /// more often than by chance.
    fn usual(sample: &Sample, markov: &Markov, places: &[u32], examples: usize) -> Option<Self> {
        let symbol_at = |place: u32| sample.text(Span { start: place, end: place + 1 })[0];
        let mut counts = [0usize; 256];
        places.iter().for_each(|&place| counts[usize::from(symbol_at(place))] += 1);
        let symbol = (0..=u8::MAX).max_by_key(|&symbol| counts[usize::from(symbol)])?;
        let agreeing =
            places.iter().filter(|&&place| symbol_at(place) == symbol).map(|&place| place as usize);
        let chance = markov.frequency(agreeing.clone().next()?);
        let count = counts[usize::from(symbol)] as f64;
        let share = count / places.len() as f64;
        let (voters, failures) = (places.len() as f64, places.len() as f64 - count);
        let allowed = (FAILURES * (1.0 - chance) * voters).max(f64::from(places.len() >= OUTVOTED));
        let is_usual = 2 * places.len() > examples && failures <= allowed && share > chance;
        let evidence = voters * divergence(share, chance);
        let information =
            -(agreeing.map(|place| markov.probability(place)).sum::<f64>() / count).ln();
        is_usual.then_some(Self { symbol: symbol.into(), information, evidence })
    }
}

/// The log-likelihood that one trial gains on average if its chance is `share`, not `chance`.
pub(super) fn divergence(share: f64, chance: f64) -> f64 {
    let term = |p: f64, q: f64| if p > 0.0 { p * (p / q).ln() } else { 0.0 };
    term(share, chance) + term(1.0 - share, 1.0 - chance)
}
