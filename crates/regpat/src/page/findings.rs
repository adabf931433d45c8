//! A diff's findings, on the page.

use std::collections::BTreeMap;

use maud::{Markup, html};
use regpat_diff::{Diff, Finding};
use regpat_jobs::prose::{counted, line_shown};

/// No more findings are added to so many bytes of them.
const BUDGET: usize = 1_000_000;
/// So many lines show on each side of the one that matters most.
const AROUND: u64 = 3;

pub(super) fn list(diff: &Diff) -> Markup {
    let mut used = 0;
    let mut cards = |are_shown: bool| {
        let findings = diff.findings.iter().filter(|finding| finding.shown == are_shown);
        let fitting = |finding| {
            (used < BUDGET).then(|| card(diff, finding)).inspect(|card| used += card.0.len())
        };
        findings.map_while(fitting).collect::<Vec<_>>()
    };
    let (shown, rest) = (cards(true), cards(false));
    let left_out = diff.findings.len() - shown.len() - rest.len();
    html! {
        @for card in &shown { (card) }
        @if !rest.is_empty() {
            details.rest { summary { (counted(rest.len(), "lesser finding")) } @for card in &rest { (card) } }
        }
        @if left_out > 0 {
            p.soft { "To keep this page small, it lacks " (counted(left_out, "finding")) ". --all prints them." }
        }
    }
}

fn card(diff: &Diff, finding: &Finding) -> Markup {
    let excerpt = finding.excerpt(Diff::PAGE_EXCERPT);
    let quotes: Vec<_> = excerpt.iter().flatten().collect();
    let key = finding.example().and_then(|quote| quote.line);
    let own: Vec<_> = finding.lines().collect();
    // Each line that is at hand, and whether it shows before its gap is opened.
    let is_near = |line: u64| key.is_some_and(|key| key.abs_diff(line) <= AROUND);
    let around = diff.lines_around(finding).map(|(line, text)| (line, (text, is_near(line))));
    let quoted = quotes.iter().filter_map(|quote| Some((quote.line?, (&quote.text[..], true))));
    let lines: Vec<_> = around.chain(quoted).collect::<BTreeMap<_, _>>().into_iter().collect();
    let line = |at: usize| {
        let (number, (text, _)) = lines[at];
        let skipped = number - lines[at.saturating_sub(1)].0;
        html! {
            @if skipped > 1 { p.skip { (counted(skipped - 1, "line")) " that this page does not hold" } }
            div.line.key[key == Some(number)].soft[own.binary_search(&number).is_err()] data-number=(number) {
                code { (line_shown(text)) }
            }
        }
    };
    let places: Vec<_> = (0..lines.len()).collect();
    html! {
        article.alarm[finding.is_failure()] {
            h3 { span.verdict { (diff.label(finding)) } (diff.heading(finding, &excerpt)) }
            @for quote in quotes.iter().filter(|quote| quote.line.is_none()) {
                div.line data-number=(quote.place()) { code { (quote.shown()) } }
            }
            @for run in places.chunk_by(|&a, &b| lines[a].1.1 == lines[b].1.1) {
                @let all = html! { @for &at in run { (line(at)) } };
                @if lines[run[0]].1.1 || run.len() == 1 { (all) } @else {
                    details.gap { summary { "lines " (lines[run[0]].0) " to " (lines[run[run.len() - 1]].0) } (all) }
                }
            }
        }
    }
}
