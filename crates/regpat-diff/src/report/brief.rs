//! The order of the findings, and what a short report shows of them.
//!
//! Its first screen goes to the lines with the best scores. After it come a few other findings.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::report::finding::{Change, Finding, Quote};
use crate::tuning::{
    APART, DISCOUNT, FEW_LINES, MAX_CALM_LINES, MAX_CANDIDATES, MAX_OF_A_KIND, MAX_SHOWN, OPENING,
    PRELUDE, SCREEN, UNLIKELY,
};

/// The rows of a finding's heading, with the blank one above it.
const HEADING: usize = 2;

/// `findings` with the likeliest cause first, and with what is to be shown marked.
pub(crate) fn arranged(mut findings: Vec<Finding>, has_baseline: bool) -> Vec<Finding> {
    findings.sort_by_cached_key(|finding| {
        let weight = finding.example().map_or(0, |quote| quote.weight).into();
        let (order, size): (_, i128) = match finding.change {
            Change::New | Change::Value if finding.is_failure() => (0, weight),
            Change::More(_) if finding.is_failure() => (2, finding.new_count.into()),
            _ if finding.is_likely => (1, weight),
            Change::Value | Change::New if finding.value.is_some() => (3, finding.new_count.into()),
            Change::More(_) | Change::Less(_) => {
                (3, finding.new_count.abs_diff(finding.old_count).into())
            }
            Change::New | Change::Value => (4, weight),
            Change::Gone => (5, 0),
        };
        (order, Reverse(size))
    });
    fill_screen(&mut findings);
    // What is on the first screen comes first.
    findings.sort_by_key(|finding| !finding.shown);
    put_causes_first(&mut findings);

    let (is_alone, has_cause) = (findings.len() == 1, findings.first().is_some_and(|f| f.shown));
    // Without a baseline, the other failures are mostly those that a passing run has too.
    let most_shown = if has_baseline { MAX_SHOWN } else { 0 };
    let mut left = most_shown.saturating_sub(findings.iter().filter(|f| f.shown).count());
    let mut calm_lines = if has_cause { FEW_LINES } else { MAX_CALM_LINES };
    // A long stretch of calm lines is a step's usual output, and is shown only if there is no other news.
    let is_short =
        |finding: &Finding| finding.change != Change::Gone && finding.lines().count() <= calm_lines;
    let mut takes_long = !has_cause && !findings.iter().any(is_short);
    for finding in findings.iter_mut().filter(|finding| !finding.shown) {
        let (size, is_calm) = (finding.lines().count(), !finding.is_failure());
        let most = match finding.change {
            _ if left == 0 => 0,
            Change::Gone | Change::New if is_alone => SCREEN / 2,
            Change::Gone => 1,
            _ if finding.value.is_some() => FEW_LINES,
            Change::New if is_calm && size <= calm_lines => size,
            Change::New if is_calm && !std::mem::take(&mut takes_long) => 0,
            _ => FEW_LINES,
        };
        if most > 0 {
            calm_lines -=
                if finding.change == Change::New && is_calm { size.min(calm_lines) } else { 0 };
            finding.best(most).into_iter().for_each(|at| finding.passage[at].is_in_brief = true);
            (finding.shown, left) = (true, left - 1);
        }
    }
    let mut last_step = None;
    for finding in findings.iter_mut().filter(|finding| finding.shown) {
        let step = finding.step.as_ref().map(|step| (finding.file.clone(), step.line));
        finding.has_same_step = step == std::mem::replace(&mut last_step, step.clone());
    }
    findings
}

/// Moves the shown failures that came just before the likeliest one ahead of it, since it follows from them.
fn put_causes_first(findings: &mut [Finding]) {
    let position = |finding: &Finding| finding.example().map_or(0, |quote| quote.position);
    let Some((file, last)) = findings.first().map(|first| (first.file.clone(), position(first)))
    else {
        return;
    };
    let is_cause = |finding: &Finding| {
        let is_near = (last.saturating_sub(PRELUDE)..last).contains(&position(finding));
        finding.shown && finding.is_failure() && finding.file == file && is_near
    };
    findings.sort_by_key(|finding| if is_cause(finding) { position(finding) } else { last });
}

/// Gives the rows of one screen to the findings that may hold the cause, a line at a time.
fn fill_screen(findings: &mut [Finding]) {
    let likely = findings.iter().enumerate().filter(|(_, finding)| finding.is_likely);
    let places =
        |(at, finding): (usize, &Finding)| (0..finding.passage.len()).map(move |n| (at, n));
    let mut lines: Vec<_> = likely.flat_map(places).collect();
    let heads: Vec<_> = findings.iter().map(|finding| heads(&finding.passage)).collect();
    let weight = |&(at, number): &(usize, usize)| findings[at].passage[number].weight;
    lines.sort_by_key(|line| Reverse(weight(line)));
    lines.truncate(MAX_CANDIDATES);
    let least = lines.first().map_or(0, weight) - UNLIKELY;
    let missing_head = |finding: &Finding, head: Option<usize>| {
        head.filter(|&head| !finding.passage[head].is_in_brief)
    };
    let mut screen = Screen { room: SCREEN - 1, least, ..Screen::default() };

    // A failure comes first even if the lines around it are likelier to say why.
    let first = findings.first().filter(|first| first.is_likely);
    let mut next = first.and_then(|first| Some((0, first.best(1).pop()?)));
    while let Some((at, number)) = next {
        // An indented line makes sense only under its head, which therefore comes first.
        let number = missing_head(&findings[at], heads[at][number]).unwrap_or(number);
        let rows = screen.rows(&findings[at], number);
        let quote = &mut findings[at].passage[number];
        screen.kinds.entry(quote.kind).or_default().push(quote.text.clone());
        *screen.lines.entry(at).or_default() += 1;
        screen.room -= rows;
        (quote.is_in_brief, findings[at].shown) = (true, true);
        let offer = |&(at, number): &(usize, usize)| {
            let finding = &findings[at];
            let head = missing_head(finding, heads[at][number]);
            let worth = screen.offer(finding, at, number)?;
            let has_room = head.is_none_or(|head| screen.rows(finding, head) < screen.room);
            has_room.then_some(((at, number), worth))
        };
        next = lines
            .iter()
            .filter_map(offer)
            .min_by_key(|&(_, worth)| Reverse(worth))
            .map(|(line, _)| line);
    }
}

/// For each of `quotes` that is indented, the place of the line that it stands under.
fn heads(quotes: &[Quote]) -> Vec<Option<usize>> {
    let mut head = None;
    let own = |(at, quote): (usize, &Quote)| {
        let follows = at > 0 && quotes[at - 1].position + 1 == quote.position;
        head = if quote.is_indented { head.filter(|_| follows) } else { Some(at) };
        head.filter(|&head| quote.is_indented && !quotes[head].is_wordless)
    };
    quotes.iter().enumerate().map(own).collect()
}

/// What the first screen has so far.
#[derive(Default)]
struct Screen {
    /// The rows that are left, and the least weight of a line that stands apart.
    room: usize,
    least: i32,
    /// How many lines it has of each finding, and its lines of each kind.
    lines: HashMap<usize, i32>,
    kinds: HashMap<u64, Vec<Vec<u8>>>,
}

impl Screen {
    /// The rows that a finding's line would take.
    fn rows(&self, finding: &Finding, number: usize) -> usize {
        let near = finding.passage[number.saturating_sub(1)..].iter().take(3);
        let touches =
            |other: &&Quote| other.position.abs_diff(finding.passage[number].position) == 1;
        match near.filter(touches).filter(|other| other.is_in_brief).count() {
            // It fills a gap of one line, and so takes the row of the gap's mark.
            2 => 0,
            1 => 1,
            _ if finding.shown => 2,
            _ => HEADING + 1,
        }
    }

    /// What a line of the finding at `at` would be worth here. None if it stays off.
    fn offer(&self, finding: &Finding, at: usize, number: usize) -> Option<i32> {
        let (quote, rows) = (&finding.passage[number], self.rows(finding, number));
        let loss = match rows {
            _ if quote.is_in_brief || quote.is_context && !finding.shown => return None,
            0 => return Some(i32::MAX),
            1 => 0,
            2 => APART,
            _ => OPENING * self.lines.len() as i32,
        };
        // A caret or a brace may repeat where it follows the line that it belongs to.
        let alike = self.kinds.get(&quote.kind).filter(|_| rows > 1 || !quote.is_wordless);
        let is_repeat =
            alike.is_some_and(|all| all.len() >= MAX_OF_A_KIND || all.contains(&quote.text));
        // The likeliest finding may yet be the wrong one, so each further line of it is worth less.
        let worth = quote.weight - loss - DISCOUNT * self.lines.get(&at).unwrap_or(&0);
        let is_worthy = rows == 1 || quote.weight - loss >= self.least;
        (rows <= self.room && is_worthy && !is_repeat).then_some(worth)
    }
}
