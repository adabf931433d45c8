//! A diff's findings, on the page.

use maud::{Markup, html};

use crate::diff::{Diff, Finding};
use crate::prose::counted;

/// The most lines that are quoted of a finding.
const EXCERPT: usize = 30;

pub(super) fn list(diff: &Diff) -> Markup {
    let (shown, rest): (Vec<_>, Vec<_>) = diff.findings.iter().partition(|finding| finding.shown);
    html! {
        @for finding in shown { (card(diff, finding)) }
        @if !rest.is_empty() {
            details.rest {
                summary { (counted(rest.len(), "lesser finding")) }
                @for finding in rest { (card(diff, finding)) }
            }
        }
    }
}

fn card(diff: &Diff, finding: &Finding) -> Markup {
    let excerpt = finding.excerpt(EXCERPT);
    html! {
        article.alarm[finding.is_failure()] {
            h3 { span.verdict { (diff.label(finding)) } (diff.heading(finding, &excerpt)) }
            div.excerpt { @for quote in excerpt {
                @match quote {
                    Some(quote) => { code { (quote.place()) } code.soft[quote.is_context] { (quote.shown()) } }
                    None => { code { "⋮" } code {} }
                }
            }}
        }
    }
}
