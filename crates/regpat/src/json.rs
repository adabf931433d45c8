//! Results as `regpat --json` prints them.
//!
//! Each function here gives a [`Value`]. A [`Row`](crate::Row), of which there may be millions, serialises
//! itself.
//!
//! ```
//! let mined = regpat::mine(["job 4 started", "job 17 started"]);
//! let json = regpat::json::templates(mined.templates(), regpat::Format::Log);
//! assert_eq!(json[0]["template"], "job <*> started");
//! ```

use regpat_core::{Pattern, Rate, Role, Slot, Template, UsualLengths};
use regpat_diff::{Change, Diff, Finding, Side};
pub use regpat_jobs::Text;
use regpat_jobs::{Alert, Corpus, Evidence, Format, LearnError, Learned, Profile, Values};
use regpat_learners::Fit;
use regpat_sequences::draw;
use regpat_templates::template_without_secrets;
use serde_json::{Value, json};

/// What `regpat mine` found: a list of templates.
pub fn templates(templates: &[Template], format: Format) -> Value {
    let object = |template: &Template| {
        let mut object = json!({
            "id": template.id.to_string(),
            "count": template.count,
            "template": Text(&format.of_template(template)),
            "example": Text(&template.example),
            "slots": template.slots.iter().map(slot).collect::<Value>(),
        });
        if let Some(reads) = &template.reads {
            object["drawing"] = json!(draw(template, usize::MAX));
            object["error_rate"] = json!(reads.error_rate.map(Rate::get));
            object["both_strands"] = json!(reads.both_strands);
            object["cut_short"] = json!(reads.cut_short);
            object["mate"] = json!(reads.mate);
            for (at, part) in template.parts().enumerate() {
                object["slots"][at]["role"] = json!(part.role.map(Role::name));
                object["slots"][at]["barcodes"] = json!(part.barcodes);
            }
        }
        if template.is_format() {
            object["drawing"] = json!(template.drawing());
        }
        if !template.former_ids.is_empty() {
            object["former_ids"] = template.former_ids.iter().map(ToString::to_string).collect();
        }
        object
    };
    templates.iter().map(object).collect()
}

/// As [`templates`], with their times and what each slot held: `regpat mine --values`.
pub fn templates_with_values(all: &[Template], profiles: &[Profile], format: Format) -> Value {
    let mut list = templates(all, format);
    for (at, profile) in profiles.iter().enumerate().take(all.len()) {
        list[at]["first"] = json!(profile.period.map(|period| period.first.to_string()));
        list[at]["last"] = json!(profile.period.map(|period| period.last.to_string()));
        for (slot, values) in profile.slots.iter().enumerate() {
            add_values(&mut list[at]["slots"][slot], values);
        }
    }
    list
}

/// What `regpat diff` or `regpat why` found.
pub fn diff(diff: &Diff) -> Value {
    let side = |side: &Side| json!({ "file": side.name, "records": side.records() });
    json!({
        "old": diff.old.iter().map(side).collect::<Value>(),
        "new": side(&diff.new),
        "skipped": diff.skipped,
        "findings": diff.findings.iter().map(|one| finding(one, &diff.templates)).collect::<Value>(),
    })
}

/// A new kind of record in `file`, as `regpat mine --follow` tells of it.
pub fn alert(alert: &Alert, file: &[u8], format: Format) -> Value {
    json!({
        "file": Text(file),
        "line": alert.line,
        "id": alert.template.id.to_string(),
        "template": Text(&format.of_template(&alert.template)),
        "text": Text(&alert.text),
    })
}

/// What `regpat learn` found in `corpus`.
pub fn learned(learned: &Learned, corpus: &Corpus, format: Format) -> Value {
    let mut all = json!({
        "pattern": Text(&learned.text(format)),
        "learner": learned.method().to_string(),
        "examples": corpus.len(),
        "confidence": learned.confidence(),
        "missed": places(corpus, &learned.missed),
        "strays": learned.strays.as_ref().map(|strays| json!({
            "pattern": learned.text_without_strays(format).as_deref().map(Text),
            "lines": places(corpus, &strays.lines),
        })),
        "slots": learned.slots.iter().map(slot).collect::<Value>(),
    });
    if let Some(own) = learned.format() {
        all["drawing"] = json!(own.drawing());
    }
    if let (Some(_), Some(rest)) = (&learned.strays, &learned.format_without_strays) {
        all["strays"]["drawing"] = json!(rest.drawing());
    }
    match &learned.evidence {
        Evidence::Likelihood(fit) => {
            add_fit(&mut all, fit, format);
            all["mined"] = templates(&learned.mined, format);
        }
        Evidence::Template { widened } => {
            all["widened"] = widened.iter().map(|constant| json!(Text(constant))).collect();
        }
        Evidence::Proved { .. } | Evidence::Unweighed(_) => {}
    }
    all
}

/// Why `regpat learn`, given these `negatives`, has no pattern.
pub fn not_learned(error: &LearnError, negatives: &Corpus, format: Format) -> Value {
    let mut all = json!({ "pattern": null, "cause": error.to_string() });
    if let LearnError::Negatives { closest, negatives: matched } = error {
        all["closest"] = pattern(closest, format);
        all["matched_negatives"] = places(negatives, matched);
    }
    all
}

fn lengths(UsualLengths { low, median, high }: UsualLengths) -> Value {
    json!({ "low": low, "median": median, "high": high })
}

fn add_values(slot: &mut Value, values: &Values) {
    if slot.get("lengths").is_none() {
        slot["lengths"] = lengths(values.lengths.usual());
    }
    slot["distinct"] = json!(values.distinct);
    let counted = |(value, count): &(Vec<u8>, u64)| json!({ "value": Text(value), "count": count });
    slot["values"] = values.commonest.iter().map(counted).collect();
    slot["range"] = json!(values.range.as_ref().map(|ends| ends.each_ref().map(|end| Text(end))));
    slot["quantiles"] = json!(values.quantiles.as_ref().map(|quantiles| {
        let names = ["min", "p5", "p25", "median", "p75", "p95", "max"];
        let mut all: Value = names.into_iter().zip(quantiles.values).collect();
        all["unit"] = json!(quantiles.unit);
        all["relative_error"] = json!(quantiles.relative_error);
        all
    }));
}

fn finding(finding: &Finding, all: &[Template]) -> Value {
    let templates = || finding.templates.iter().map(|&at| &all[at]);
    let texts = |texts: &[Vec<u8>]| texts.iter().map(|text| json!(Text(text))).collect::<Value>();
    let mut object = json!({
        "kind": finding.change.name(),
        "file": finding.file,
        "shown": finding.shown,
        "ids": templates().map(|template| template.id.to_string()).collect::<Value>(),
        "lines": finding.lines().collect::<Value>(),
        "templates": templates().map(|template| template_without_secrets(template).pattern.to_string()).collect::<Value>(),
        "example": finding.example().map(|quote| Text(&quote.text)),
        "step": finding.step.as_ref().map(|step| json!({ "line": step.line, "text": Text(&step.text) })),
        "failure": finding.is_failure(),
        "old_count": finding.old_count,
        "new_count": finding.new_count,
        "p_value": finding.chance,
    });
    if templates().any(Template::is_format) {
        object["drawings"] =
            templates().map(|one| template_without_secrets(one).drawing()).collect();
    }
    if let Change::More(factor) | Change::Less(factor) = finding.change {
        object["factor"] = json!(factor);
    }
    if let Some(value) = &finding.value {
        object["slot"] = json!(value.name);
        object["old_values"] = texts(&value.old);
        object["new_values"] = texts(&value.new);
    }
    object
}

fn add_fit(all: &mut Value, fit: &Fit, format: Format) {
    all["verdict"] = json!(fit.verdict.to_string());
    all["distinct"] = json!(fit.distinct);
    all["near_copies"] = json!(fit.near_copies);
    all["unmasked"] = json!(fit.unmasked.as_ref().map(|unmasked| pattern(unmasked, format)));
    all["rivals"] = (fit.rivals.iter())
        .map(|rival| json!({ "pattern": pattern(&rival.pattern, format), "probability": rival.probability }))
        .collect();
    all["frequencies"] = (fit.frequencies.iter())
        .map(|(symbol, share)| (symbol.escape_ascii().to_string(), *share))
        .collect();
}

fn slot(slot: &Slot) -> Value {
    let mut object = json!({ "name": slot.name, "kind": slot.kind.name() });
    if let Some(form) = &slot.form {
        object["form"] = json!(form.to_string());
    }
    if let Some(usual) = slot.lengths {
        object["lengths"] = lengths(usual);
    }
    object
}

fn pattern(pattern: &Pattern, format: Format) -> Value {
    json!(Text(&format.of(pattern)))
}

fn places(corpus: &Corpus, indices: &[usize]) -> Value {
    let places = indices.iter().map(|&index| corpus.place(index));
    places.map(|place| json!({ "file": Text(place.input.name()), "line": place.line })).collect()
}
