//! What the page holds of one template, as data for its script. All of it is masked here.

use std::borrow::Cow;

use regpat_core::{Slot, SlotKind, Template, UsualLengths};
use regpat_jobs::prose::{line_shown, printable, shortened, shown_value};
use regpat_jobs::{Example, Format, Profile, Values};
use regpat_templates::{SECRET_MASK, template_without_secrets, without_secrets};
use serde_json::{Value, json};

/// How much a row has of each part, at most.
pub(super) struct Detail {
    /// Characters of the template, and of a value.
    template: usize,
    value: usize,
    slots: usize,
    values: usize,
    examples: usize,
    lines: usize,
}

/// The levels of detail, from the least that any row has to all that a profile keeps.
pub(super) const DETAILS: [Detail; 4] = [
    Detail { template: 300, value: 0, slots: 0, values: 0, examples: 0, lines: 0 },
    Detail { template: 3000, value: 60, slots: 20, values: 1, examples: 1, lines: 3 },
    Detail { template: 3000, value: 200, slots: 60, values: 10, examples: 2, lines: 12 },
    Detail { template: 50_000, value: 1000, slots: 500, values: 128, examples: 4, lines: 60 },
];

/// A row of the list.
pub(super) struct Entry<'a> {
    pub(super) template: &'a Template,
    pub(super) profile: Option<&'a Profile>,
    /// Its records, and those in the old logs if it was compared.
    pub(super) count: u64,
    pub(super) before: Option<u64>,
}

impl<'a> Entry<'a> {
    pub(super) fn new(
        template: &'a Template,
        profile: Option<&'a Profile>,
        compared: Option<[u64; 2]>,
    ) -> Self {
        let count = compared.map_or(template.count, |[now, _]| now);
        Self { template, profile, count, before: compared.map(|[_, before]| before) }
    }

    pub(super) fn failures(&self) -> u64 {
        let known = || self.template.outcomes.failures.values().sum::<u64>().min(self.count);
        self.profile.map_or_else(known, |profile| profile.failures)
    }

    /// `bars` is its chart. What `detail` leaves out is counted, so that the page can say so.
    pub(super) fn json(&self, detail: &Detail, bars: &Value) -> Value {
        let template = template_without_secrets(self.template);
        let text = Format::Pattern.of_template(&template);
        let pattern = shortened(&text, detail.template);
        let mut row = json!({
            "id": self.template.id.to_string(),
            "count": self.count,
            "failures": self.failures(),
            "labels": template.slots.iter().take(pattern.matches('*').count()).map(label).collect::<Value>(),
            "pattern": pattern,
            "bars": bars,
        });
        let mut set = |key: &str, value: Value| {
            if !value.is_null() {
                row[key] = value;
            }
        };
        set("isCut", json!((pattern != printable(&text)).then_some(true)));
        set("before", json!(self.before));
        set("reads", json!(remarks(&template)));
        let Some(profile) = self.profile.filter(|profile| profile.first.is_some()) else {
            let lines =
                [(Value::Null, shortened(&without_secrets(&template.example), detail.template))];
            set("examples", json!((detail.examples > 0).then_some([json!({ "lines": lines })])));
            return row;
        };
        set("line", json!(profile.first));
        set("time", json!(profile.period.map(|all| all.first.timestamp().as_microsecond())));
        set("period", json!(profile.period.map(|period| period.to_string())));
        // A failure is the example to keep longest, and then the first record.
        let mut examples: Vec<_> = profile.examples.iter().enumerate().collect();
        examples.sort_by_key(|(_, example)| !example.has_failed);
        examples.truncate(detail.examples);
        examples.sort_by_key(|&(at, _)| at);
        set("examples", examples.iter().map(|(_, one)| example(one, detail)).collect());
        // If a secret stood among its constants, its slots may be named after it.
        let shown = if matches!(template, Cow::Borrowed(_)) { detail.slots } else { 0 };
        let slots = profile.slots.iter().enumerate().take(shown);
        set("slots", slots.map(|(at, values)| held(&template, at, values, detail)).collect());
        set(
            "hiddenSlots",
            json!(profile.slots.len().checked_sub(shown).filter(|&count| count > 0)),
        );
        row
    }
}

fn label(slot: &Slot) -> String {
    match (&slot.name, slot.lengths) {
        _ if slot.kind == SlotKind::Space => String::new(),
        _ if let Some(form) = &slot.form => form.to_string(),
        (_, Some(UsualLengths { low, high, .. })) if slot.kind == SlotKind::Symbols => {
            if low == high { low.to_string() } else { format!("{low}–{high}") }
        }
        (Some(name), _) => shortened(name.as_bytes(), 40),
        (None, _) => slot.kind.to_string(),
    }
}

/// What is known of a template of reads.
fn remarks(template: &Template) -> Option<String> {
    let reads = template.reads.as_ref()?;
    let is_junk = template.pattern.terminal_count() == 0;
    let strands = if reads.both_strands { "both strands" } else { "one strand" };
    let remarks = [
        reads.mate.map(|mate| format!("mate {mate}")),
        is_junk.then(|| {
            "reads in which no block was found: junk, plain inserts or a rare structure".into()
        }),
        reads.error_rate.map(|rate| format!("{:.1}% errors", 100.0 * rate.get())),
        (!is_junk).then(|| strands.into()),
        reads.cut_short.then(|| "may be cut short".into()),
        regpat_sequences::draw_roles(template),
    ];
    Some(remarks.into_iter().flatten().collect::<Vec<_>>().join(" · "))
}

/// Its first lines and its last, which may name the exception. Their numbers show the gap.
fn example(example: &Example, detail: &Detail) -> Value {
    let is_kept = |&(at, _): &(usize, _)| at + 1 < detail.lines || at + 1 == example.lines.len();
    let lines = example.lines.iter().enumerate().filter(is_kept);
    let lines = lines.map(|(_, (number, text))| json!([number, line_shown(text)]));
    let file = printable(example.file.as_bytes());
    json!({ "file": file, "lines": lines.collect::<Value>(), "failed": example.has_failed })
}

/// What the slot at `at` held. The constant before it may show that a part of a value is secret.
fn held(template: &Template, at: usize, values: &Values, detail: &Detail) -> Value {
    let is_text = template.reads.is_none();
    let before = if is_text { &template.pattern.constants()[at][..] } else { &[] };
    if is_text && holds_secrets(template, at) {
        return json!({ "values": [], "about": "secrets, which are not shown" });
    }
    let masked = |value: &[u8]| match without_secrets(&[before, value].concat()) {
        whole if whole.ends_with(value) => without_secrets(value).into_owned(),
        whole => whole.strip_prefix(before).unwrap_or(SECRET_MASK).into(),
    };
    let listed = values.commonest.iter().chain(&values.rarer).take(detail.values);
    let listed: Vec<_> =
        listed.map(|(value, count)| (shown_value(&masked(value), detail.value), count)).collect();
    let mut slot = json!({ "values": listed });
    if let Some(spread) = values.spread() {
        slot["about"] = spread.into();
    }
    match values.distinct {
        Some(all) if all > listed.len() => slot["more"] = json!(all - listed.len()),
        None if values.range.is_none() => slot["more"] = json!("many"),
        _ => {}
    }
    if !is_text && detail.values > 1 {
        slot["lengths"] = values.lengths.iter().map(|length| json!(length)).collect();
    }
    slot
}

/// Whether the slot at `at` follows a key of secrets, or is masked in the template's example.
fn holds_secrets(template: &Template, at: usize) -> bool {
    let is_masked = |text: &[u8]| text.windows(SECRET_MASK.len()).any(|part| part == SECRET_MASK);
    let example = template.pattern.matcher().values(&template.example);
    !without_secrets(&[&template.pattern.constants()[at][..], b"x"].concat()).ends_with(b"x")
        || is_masked(example.map_or(&template.example, |values| values[at]))
}
