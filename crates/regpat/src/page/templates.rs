//! The list of templates, on the page.

use std::borrow::Cow;
use std::fmt::Write as _;

use maud::{Markup, PreEscaped, html};
use regpat_core::{Lengths, Slot, SlotKind, Template};
use regpat_templates::{template_without_secrets, without_secrets};

use crate::profile::{Profile, Values};
use crate::prose::{escaped, grouped, printable, shown_value};

/// The most characters that are shown of a value.
const VALUE_WIDTH: usize = 60;
/// The most bars in a chart of lengths.
const MAX_BARS: usize = 60;

/// A row of the list.
pub(super) struct Entry<'a> {
    template: &'a Template,
    profile: Option<&'a Profile>,
    /// The first two columns.
    counts: [String; 2],
}

impl<'a> Entry<'a> {
    pub(super) fn new(
        template: &'a Template,
        profile: Option<&'a Profile>,
        counts: [String; 2],
    ) -> Self {
        Self { template, profile, counts }
    }
}

pub(super) fn list<'a>(heads: [&str; 2], entries: impl Iterator<Item = Entry<'a>>) -> Markup {
    html! {
        div.tools #tools hidden {
            input #search type="search" placeholder="Search templates, values and examples" aria-label="Search";
            span.soft #shown aria-live="polite" {}
            select #order aria-label="Order" {
                option value="count" { "Commonest first" }
                option value="rarest" { "Rarest first" }
                option value="first" { "As they first occur" }
                option value="text" { "By text" }
            }
        }
        div.heads { span { (heads[0]) } span { (heads[1]) } span { "template" } span { "start to end" } }
        div #templates { @for entry in entries { (row(&entry)) } }
        script { (PreEscaped(include_str!("page.js"))) }
    }
}

fn row(&Entry { template, profile, ref counts }: &Entry) -> Markup {
    let examples = profile.map_or(&[][..], |profile| &profile.examples);
    let examples =
        if examples.is_empty() { std::slice::from_ref(&template.example) } else { examples };
    // If a secret stood among its constants, its slots may be named after it.
    let shows_values = matches!(template_without_secrets(template), Cow::Borrowed(_));
    html! {
        details data-first=(profile.and_then(|profile| profile.first).unwrap_or(u64::MAX)) {
            summary {
                span { (counts[0]) } span { (counts[1]) }
                @if template.reads.is_some() { (drawing(template)) } @else { (marked(template)) }
                @if let Some(profile) = profile { (bars(&profile.timeline, "Where it occurs")) }
            }
            div.more {
                @if let Some(profile) = profile.filter(|p| shows_values && p.first.is_some() && !p.slots.is_empty()) {
                    h3 { "Values" }
                    dl { @for (at, (slot, values)) in template.slots.iter().zip(&profile.slots).enumerate() {
                        @if slot.kind != SlotKind::Space { dt { code { (label(slot)) } } dd { @if holds_secrets(template, at) { span.soft { "secrets, which are not shown" } } @else { (held(slot, values, &template.pattern.constants()[at])) } } }
                    }}
                }
                h3 { "Examples" }
                @for example in examples { pre { (printable(example)) } }
                p.soft { "id " (template.id) (remarks(template)) }
            }
        }
    }
}

/// A template of text, with its slots marked.
fn marked(template: &Template) -> Markup {
    let template = template_without_secrets(template);
    let slots = template.slots.iter().map(Some).chain([None]);
    html! { code { @for (constant, slot) in template.pattern.constants().iter().zip(slots) {
        (escaped(constant, |control, _| matches!(control, '\n' | '\t').then(|| control.into())))
        @match slot {
            Some(slot) if slot.kind == SlotKind::Space => " ",
            Some(slot) => (label(slot)),
            None => {}
        }
    }}}
}

fn label(slot: &Slot) -> Markup {
    match (&slot.name, slot.lengths) {
        (_, Some(lengths)) if slot.kind == SlotKind::Symbols => {
            html! { var { "gap of " (range(lengths)) } }
        }
        (Some(name), _) => html! { var title=(slot.kind) { (printable(name.as_bytes())) } },
        (None, _) => html! { var { (slot.kind) } },
    }
}

/// A template of reads. A gap is as wide as a block of its length, up to a point.
fn drawing(template: &Template) -> Markup {
    let gaps =
        template.slots.iter().map(|slot| Some(slot.lengths.unwrap_or_default())).chain([None]);
    html! { span.drawing { @for (block, gap) in template.constants().zip(gaps) {
        @if !block.is_empty() { b { (printable(block)) } }
        @if let Some(lengths) = gap {
            i style={ "min-width:" (lengths.median.min(30)) "ch" } { (range(lengths)) }
        }
    }}}
}

fn range(Lengths { low, high, .. }: Lengths) -> String {
    if low == high { low.to_string() } else { format!("{low}–{high}") }
}

fn remarks(template: &Template) -> String {
    let Some(reads) = &template.reads else { return String::new() };
    let errors = reads.error_rate.map(|rate| format!(" · {:.1}% errors", 100.0 * rate.get()));
    let strands = if reads.both_strands { " · both strands" } else { "" };
    let cut = if reads.cut_short { " · may be cut short" } else { "" };
    let mate = reads.mate.map(|mate| format!(" · mate {mate}")).unwrap_or_default();
    let roles = regpat_sequences::draw_roles(template).map(|roles| format!(" · {roles}"));
    mate + &errors.unwrap_or_default() + strands + cut + &roles.unwrap_or_default()
}

/// Whether the slot at `at` follows a key of secrets, or is masked in the template's example.
fn holds_secrets(template: &Template, at: usize) -> bool {
    let is_masked = |text: &[u8]| text.windows(3).any(|three| three == b"***");
    let example = template.pattern.matcher().values(&template.example);
    !without_secrets(&[&template.pattern.constants()[at][..], b"x"].concat()).ends_with(b"x")
        || is_masked(example.map_or(&template.example, |values| values[at]))
}

/// What a slot held. The constant `before` it may show that a part of a value is secret.
fn held(slot: &Slot, values: &Values, before: &[u8]) -> Markup {
    let masked = |value: &[u8]| match without_secrets(&[before, value].concat()) {
        whole if whole.ends_with(value) => without_secrets(value).into_owned(),
        whole => whole.strip_prefix(before).unwrap_or(b"***").into(),
    };
    html! {
        @if let Some(spread) = values.spread() { (spread) } @else {
            @for (value, count) in values.telling() {
                span.value { code { mark { (shown_value(&masked(value), VALUE_WIDTH)) } } span.soft { " ×" (grouped(*count)) } }
            }
            span.soft { (values.rest()) }
        }
        @if slot.kind == SlotKind::Symbols { (lengths(&values.lengths.iter().collect::<Vec<_>>())) }
    }
}

fn lengths(counts: &[(usize, u64)]) -> Markup {
    let [(least, _), .., (most, _)] = *counts else { return html! {} };
    let width = (most - least + 1).div_ceil(MAX_BARS);
    let mut heights = vec![0; (most - least) / width + 1];
    counts.iter().for_each(|&(length, count)| heights[(length - least) / width] += count);
    html! { (bars(&heights, "Its lengths")) span.soft { "lengths from " (least) " to " (most) } }
}

/// A bar chart, in which the smallest count still shows.
fn bars(counts: &[u64], label: &str) -> Markup {
    const HEIGHT: u64 = 20;
    let (most, mut path) = (counts.iter().copied().max().unwrap_or_default(), String::new());
    for (at, count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
        let _ = write!(path, "M{at} {HEIGHT}h1v-{}h-1z", (count * HEIGHT / most).max(2));
    }
    html! {
        svg.bars viewBox={ "0 0 " (counts.len()) " " (HEIGHT) } preserveAspectRatio="none" role="img" aria-label=(label) {
            path d=(path) {}
        }
    }
}
