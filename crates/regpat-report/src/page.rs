use maud::{Markup, PreEscaped, html};
use regpat_harness::{Check, Results, Settings};

use crate::columns::setting;
use crate::numbers::grouped;
use crate::{Plot, Table};

/// One HTML page of all these sweeps, which loads nothing from elsewhere.
///
/// Its links expect each sweep's files in a folder beside it, under the sweep's name.
pub fn page(sweeps: &[Results]) -> String {
    let check = Check::of(sweeps);
    let body = html! {
        p {
            "Each row is a set of trials: a target is drawn, a learner reads its examples, "
            "and the answer is correct if it has exactly the target's language. "
            em { "Without pause" } " is the mean number of positive examples drawn, "
            em { "with pause" } " that of all draws, and "
            em { "% used" } " the share of the positive ones that the learner took. "
            "An answer is " em { "sure" } " if it claims a confidence of 99.9% or more."
        }
        p.soft {
            "Small figures and error bars are 95% confidence intervals. "
            @if !check.comparisons.is_empty() {
                span.published { "Published values" } " stand to the right of ours. "
                "They are tested with a false-alarm rate of 1% for the whole page."
            }
        }
        nav { @for (index, results) in sweeps.iter().enumerate() {
            a href={ "#sweep-" (index + 1) } { (results.name) }
        }}
        @for (index, results) in sweeps.iter().enumerate() {
            section id={ "sweep-" (index + 1) } { (section(results, &check)) }
        }
    };
    regpat_page::page("Learning regular patterns", include_str!("page.css"), body)
}

fn section(results: &Results, check: &Check) -> Markup {
    let compared = check.comparisons.iter().filter(|c| c.sweep == results.name).count();
    let differing = check.disagreements().filter(|c| c.sweep == results.name).count();
    let agreeing = check.agreements().filter(|c| c.sweep == results.name).count();
    let pairs = (!results.pairs.is_empty()).then_some("pairs.csv");
    let files = ["summary.csv", "trials.csv", "table.md", "table.tex", "resolved.toml"]
        .into_iter()
        .chain(pairs);
    let folder: String = results.name.bytes().map(url_byte).collect();
    html! {
        h2 { (results.title) }
        @if !results.description.is_empty() { p { (results.description) } }
        p.soft {
            (fixed_settings(results)) (grouped(results.trials.into(), 0)) " trials a row · seed "
            (results.seed) " · regpat " (results.version)
        }
        @if differing > 0 {
            p.verdict.off { (differing) " of " (compared) " published values differ by more than chance explains" }
        } @else if compared > 0 {
            p.verdict {
                "Agrees with " (agreeing) " published values"
                @if agreeing < compared { "; on " (compared - agreeing) " more, the trials cannot tell" }
            }
        }
        @let table = html! { div.scroll { (Table::checked(results, check).html()) } };
        @if let Some(digest) = Table::digest(results) {
            div.scroll { (digest.html()) }
            @if results.layout.threshold.is_some() && results.layout.bound.is_some() {
                p.soft { "The " em { "ratio" } " is the proven upper bound over the least value that sufficed." }
            }
            details { summary { "All " (results.rows.len()) " rows" } (table) }
        } @else {
            (table)
        }
        @if let Some(exponents) = Table::exponents(results) {
            div.scroll { (exponents.html()) }
        }
        @if let Some(tolerances) = Table::tolerances(results, check) {
            details { summary { "What the check would notice" } div.scroll { (tolerances.html()) } }
        }
        @if let Some(pairs) = Table::pairs(results) {
            details { summary { "The learners, two by two" } div.scroll { (pairs.html()) }
                p.soft {
                    "A and B met the same targets. " em { "p" } " is the chance that two equally good "
                    "learners would split the trials that only one got right so unevenly (McNemar's "
                    "test). " em { "B ÷ A" } " is the geometric mean, over the trials, of the positive "
                    "examples that B drew for each one of A's: below 1, B needs fewer."
                }
            }
        }
        div.plots { @for plot in Plot::all(results) {
            figure.wide[plot.is_wide()] { (PreEscaped(plot.svg())) }
        }}
        div.files { @for file in files {
            a href={ "./" (folder) "/" (file) } { (file) }
        }}
    }
}

/// The learner and the targets' settings that no column shows, since all rows share them.
fn fixed_settings(results: &Results) -> String {
    let Some(row) = results.rows.first() else { return String::new() };
    let names = ["learner", "reading"].into_iter().chain(Settings::TARGET).chain(["lengths"]);
    let shared = names.filter(|name| !results.axes.iter().any(|axis| axis == name));
    let values = shared.map(|name| (name.replace('_', " "), setting(&row.settings, name)));
    let shown = values.filter(|(_, value)| !["", "0", "paper"].contains(&value.as_str()));
    shown.map(|(name, value)| format!("{name} {value} · ")).collect()
}

fn url_byte(byte: u8) -> String {
    let is_plain = byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    if is_plain { char::from(byte).into() } else { format!("%{byte:02X}") }
}
