//! A diff's findings, on the page.

use maud::{Markup, html};

use crate::diff::Finding;
use crate::prose::counted;

/// The most lines that are quoted of a finding.
const EXCERPT: usize = 30;

pub(super) fn list(findings: &[Finding]) -> Markup {
    let (shown, rest): (Vec<_>, Vec<_>) = findings.iter().partition(|finding| finding.shown);
    html! {
        @for finding in shown { (card(finding)) }
        @if !rest.is_empty() {
            details.rest {
                summary { (counted(rest.len(), "lesser finding")) }
                @for finding in rest { (card(finding)) }
            }
        }
    }
}

fn card(finding: &Finding) -> Markup {
    html! {
        article.alarm[finding.is_failure()] {
            h3 { span.verdict { (finding.change.name()) } (finding.summary()) }
            div.excerpt { @for quote in finding.excerpt(EXCERPT) {
                @match quote {
                    Some(quote) => { code { (quote.place()) } code { (quote.shown()) } }
                    None => { code { "⋮" } code {} }
                }
            }}
        }
    }
}
