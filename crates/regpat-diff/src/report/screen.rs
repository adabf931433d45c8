//! Gives the rows of the first screen to the lines that most likely say why.
//!
//! It takes a passage at a time: the one that is worth most for each row that it costs. A heading and
//! the mark of a gap cost rows too, so a few whole messages win over many scattered lines.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use crate::report::finding::{Finding, Quote};
use crate::score::signs::Sign;
use crate::tuning::{
    CUT, LEAST_WORTH, MAX_DEPTH, MAX_OF_A_KIND, MAX_PASSAGE, MAX_STARTS, SCREEN, TRUST,
};

/// The rows of a finding's heading, with the blank one above it.
const HEADING: usize = 2;

/// Marks the findings and the lines that are shown. The likeliest finding is the first of `findings`.
pub(crate) fn fill(findings: &mut [Finding]) {
    let mut screen = Screen::new(findings);
    // A failure gets its rows first, even if the lines around another are likelier to say why.
    let first = findings.first().filter(|first| first.is_likely);
    let opening = first.and_then(|first| first.best(1).pop());
    let mut next = opening.and_then(|line| screen.best_offer([(0, line)]));
    while let Some(offer) = next {
        screen.excerpts[offer.finding] = offer.excerpt;
        next = screen.best_offer(screen.starts()).filter(|offer| offer.worth >= LEAST_WORTH);
    }
    let chosen: Vec<_> = screen.excerpts.into_iter().map(|excerpt| excerpt.lines).collect();
    for (finding, lines) in findings.iter_mut().zip(chosen) {
        finding.shown = !lines.is_empty();
        lines.into_iter().for_each(|line| finding.passage[line].is_in_brief = true);
    }
}

/// The place of a finding, and that of a line in its passage.
type Place = (usize, usize);

struct Screen<'f> {
    /// What it has of each finding.
    excerpts: Vec<Excerpt<'f>>,
    /// The lines with the best scores, and the weight that the worth of a line is measured against.
    best_lines: Vec<Place>,
    best_weight: i32,
}

/// A longer excerpt of a finding, and what it adds for each row that it costs.
struct Offer<'f> {
    finding: usize,
    excerpt: Excerpt<'f>,
    worth: f32,
}

impl<'f> Screen<'f> {
    fn new(findings: &'f [Finding]) -> Self {
        let likely = findings.iter().enumerate().filter(|(_, finding)| finding.is_likely);
        let places = likely.flat_map(|(at, one)| (0..one.passage.len()).map(move |n| (at, n)));
        let quote = |&(at, line): &Place| &findings[at].passage[line];
        let mut best_lines: Vec<_> = places.collect();
        best_lines.sort_by_key(|place| Reverse(quote(place).weight));
        best_lines.truncate(MAX_STARTS);
        // An exit status does not say why, so no other line has to measure up to it.
        let says_why = |quote: &&Quote| !quote.signs.has(Sign::ExitStatus) && !quote.is_context;
        let best = best_lines.iter().map(quote).find(says_why).or(best_lines.first().map(quote));
        let best_weight = best.map_or(0, |quote| quote.weight);
        let excerpts = findings.iter().map(|finding| Excerpt::empty(&finding.passage)).collect();
        Self { excerpts, best_lines, best_weight }
    }

    /// Where a further passage may start: at one of the best lines, or beside one that is shown.
    fn starts(&self) -> impl Iterator<Item = Place> {
        let beside = self.excerpts.iter().enumerate().flat_map(|(at, excerpt)| {
            excerpt.lines.iter().flat_map(move |&n| [(at, n.saturating_sub(1)), (at, n + 1)])
        });
        self.best_lines.iter().copied().chain(beside)
    }

    /// The best of the passages from `starts` that there is room for.
    fn best_offer(&self, starts: impl IntoIterator<Item = Place>) -> Option<Offer<'f>> {
        let shown: Vec<_> = self.excerpts.iter().flat_map(Excerpt::quotes).collect();
        let room = SCREEN - 1 - self.excerpts.iter().map(Excerpt::rows).sum::<usize>();
        let offers = starts.into_iter().flat_map(|(finding, start)| {
            let (old, shown) = (&self.excerpts[finding], &shown);
            let longer = old.passages(start).map(|passage| old.with(passage));
            longer.filter(move |new| new.rows() <= old.rows() + room).map(move |excerpt| {
                // A line that closes a gap takes the row of its mark, and costs next to nothing.
                let cost = (excerpt.cost() - old.cost()).max(CUT / 2.0);
                let added = excerpt.lines.iter().filter(|line| !old.lines.contains(line));
                let worth = self.worth(added.map(|&line| &old.passage[line]), shown) / cost;
                Offer { finding, excerpt, worth }
            })
        });
        offers.reduce(|best, offer| if offer.worth > best.worth { offer } else { best })
    }

    /// What `added` is worth to a reader who has the lines that are `shown`.
    fn worth(&self, added: impl Iterator<Item = &'f Quote>, shown: &[&'f Quote]) -> f32 {
        let (mut seen, mut worth) = (shown.to_vec(), 0.0);
        for quote in added {
            let alike = || seen.iter().filter(|other| other.kind == quote.kind);
            let is_repeat =
                alike().count() >= MAX_OF_A_KIND || alike().any(|other| other.text == quote.text);
            // A caret or a brace belongs to the line above, however many others there are.
            if quote.is_wordless() || !is_repeat {
                worth += (TRUST * (quote.weight - self.best_weight) as f32 / 1000.0).exp();
            }
            seen.push(quote);
        }
        worth
    }
}

/// Some lines of a finding.
struct Excerpt<'f> {
    passage: &'f [Quote],
    /// Their places in its passage, rising.
    lines: Vec<usize>,
    /// The place of its likeliest line that tells of a failure.
    failure: Option<usize>,
}

impl<'f> Excerpt<'f> {
    fn empty(passage: &'f [Quote]) -> Self {
        let failures =
            passage.iter().enumerate().filter(|(_, q)| q.signs.has(Sign::Failure) && !q.is_context);
        let failure = failures.min_by_key(|(_, quote)| Reverse(quote.weight)).map(|(at, _)| at);
        Self { passage, lines: Vec::new(), failure }
    }

    fn quotes(&self) -> impl Iterator<Item = &'f Quote> {
        self.lines.iter().map(|&line| &self.passage[line])
    }

    /// Whether no line of the log is missing from the passage between these two.
    fn is_unbroken(&self, first: usize, last: usize) -> bool {
        self.passage[last].position - self.passage[first].position == (last - first) as u64
    }

    /// The unbroken runs of lines from `start` on that it lacks. Context opens no finding.
    fn passages(&self, start: usize) -> impl Iterator<Item = RangeInclusive<usize>> {
        let may_start = move || !self.lines.is_empty() || !self.passage[start].is_context;
        let is_free = move |end: &usize| !self.lines.contains(end) && self.is_unbroken(start, *end);
        let ends = (start..self.passage.len()).take(MAX_PASSAGE);
        ends.take_while(move |end| may_start() && is_free(end)).map(move |end| start..=end)
    }

    /// This and `passage`, with what a reader needs beside them: the line that the passage is indented
    /// under, one that tells of the failure, and any line that the mark of a gap would merely replace.
    fn with(&self, passage: RangeInclusive<usize>) -> Self {
        let mut lines = self.lines.clone();
        lines.extend(self.head(*passage.start()).into_iter().chain(passage));
        if !lines.iter().any(|&line| self.passage[line].signs.has(Sign::Failure)) {
            lines.extend(self.failure);
        }
        let is_hole =
            |line: &usize| lines.contains(&(line + 1)) && self.is_unbroken(line - 1, line + 1);
        let holes: Vec<_> = lines.iter().map(|line| line + 1).filter(is_hole).collect();
        lines.extend(holes);
        lines.sort_unstable();
        lines.dedup();
        Self { lines, ..*self }
    }

    /// The line that `line` is indented under, if that has words.
    fn head(&self, line: usize) -> Option<usize> {
        let above = (0..=line).rev().take(MAX_DEPTH);
        let mut above = above.take_while(|&at| self.is_unbroken(at, line));
        let head = above.find(|&at| !self.passage[at].signs.has(Sign::Indented));
        head.filter(|&at| !self.passage[at].is_wordless())
    }

    fn rows(&self) -> usize {
        let steps = self.quotes().zip(self.quotes().skip(1));
        let gaps = steps.filter(|(above, below)| above.position + 1 < below.position).count();
        if self.lines.is_empty() { 0 } else { HEADING + self.lines.len() + gaps }
    }

    /// Its rows, and a part of one for each place where it cuts a paragraph.
    fn cost(&self) -> f32 {
        let is_cut = |&(line, next): &(usize, usize)| {
            let paragraph = self.passage.get(next).map(|quote| quote.paragraph);
            paragraph == Some(self.passage[line].paragraph) && !self.lines.contains(&next)
        };
        let sides = self.lines.iter().flat_map(|&n| [(n, n.saturating_sub(1)), (n, n + 1)]);
        self.rows() as f32 + CUT * sides.filter(is_cut).count() as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::finding::Change;
    use crate::score::signs::Signs;
    use crate::survey::kind_of;

    /// A likely finding of lines with these weights. An empty text stands for a blank line.
    fn finding(lines: &[(i32, &str)]) -> Finding {
        let paragraphs = lines.split(|(_, text)| text.is_empty()).enumerate();
        let numbered = paragraphs.flat_map(|(at, lines)| lines.iter().map(move |line| (at, line)));
        let quote = |((paragraph, &(weight, text)), position): ((_, &(_, &str)), _)| Quote {
            text: text.into(),
            position,
            paragraph,
            weight,
            kind: kind_of(text.as_bytes()),
            signs: Signs::default()
                .with(Sign::Indented, text.starts_with(' '))
                .with(Sign::Failure, text.starts_with("error")),
            ..Quote::default()
        };
        let passage = numbered.zip(0..).map(quote).collect();
        Finding { is_likely: true, ..Finding::new(Change::New, Vec::new(), passage) }
    }

    /// The lines that are shown, with `|` between them.
    fn screen(findings: &[&[(i32, &str)]]) -> String {
        let mut findings: Vec<_> = findings.iter().map(|lines| finding(lines)).collect();
        fill(&mut findings);
        let rows = findings.iter().flat_map(Finding::brief);
        rows.map(|row| row.map_or("⋮".into(), Quote::shown)).collect::<Vec<_>>().join("|")
    }

    const NOISE: (i32, &str) = (-20_000, "noise");

    #[test]
    fn a_far_less_likely_finding_stays_off() {
        let beside = |weight| screen(&[&[(0, "error here")], &[(weight, "error there")]]);
        assert_eq!([beside(-1800), beside(-2300)], ["error here|error there", "error here"]);
    }

    #[test]
    fn a_line_of_the_same_paragraph_needs_less_weight() {
        let (first, last) = ((0, "error here"), (-4200, "hint"));
        assert_eq!(screen(&[&[first, last]]), "error here|hint");
        assert_eq!(screen(&[&[first, (0, ""), last]]), "error here");
    }

    #[test]
    fn no_mark_of_a_gap_stands_for_one_line() {
        assert_eq!(screen(&[&[(0, "error a"), NOISE, (0, "why")]]), "error a|noise|why");
        let apart = [&[(0, "error a")], &[NOISE; 5][..], &[(0, "why")]].concat();
        assert_eq!(screen(&[&apart]), "error a|⋮|why");
    }

    #[test]
    fn a_finding_shows_its_failure_however_little_that_says() {
        let lines = [&[(0, "why")], &[NOISE; 5][..], &[(-20_000, "error")]].concat();
        assert_eq!(screen(&[&lines]), "why|⋮|error");
    }

    #[test]
    fn an_indented_line_brings_its_head() {
        let frames = [(-20_000, " frame"); 2];
        assert_eq!(screen(&[&[&[NOISE], &frames[..], &[(0, " why")]].concat()]), "noise|⋮| why");
    }

    #[test]
    fn repeats_are_worth_nothing() {
        let shown = |texts: &[&str]| {
            let lines: Vec<_> = texts.iter().map(|&text| [(0, text)]).collect();
            screen(&lines.iter().map(|line| &line[..]).collect::<Vec<_>>())
        };
        assert_eq!(shown(&["error 1", "error 1"]), "error 1");
        assert_eq!(shown(&["error 1", "error 2", "error 3", "error 4"]), "error 1|error 2|error 3");
    }

    #[test]
    fn a_long_message_fills_the_screen_and_no_more() {
        let texts: Vec<_> = (2..60).map(|length| "ab".repeat(length)).collect();
        let lines: Vec<_> = texts.iter().map(|text| (0, text.as_str())).collect();
        assert_eq!(screen(&[&lines]).split('|').count(), SCREEN - 1 - HEADING);
    }
}
