//! What `regpat mine --values` prints under a template.

use regpat_core::SlotKind;
use regpat_jobs::prose::{grouped, shown_value};

use crate::{Profile, Template, Values};

/// The most characters that are shown of a value.
const VALUE_WIDTH: usize = 40;

/// A line for its period, if it has one, and one for each slot: its name, its kind, and what it held.
pub(super) fn lines(template: &Template, profile: &Profile) -> Vec<String> {
    let names = template.column_names();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or_default();
    let slots = names.iter().zip(&template.slots).zip(&profile.slots);
    let filled = slots.filter(|((_, slot), _)| slot.kind != SlotKind::Space && template.count > 0);
    let slots = filled
        .map(|((name, slot), values)| format!("{name:width$}  {:8}  {}", slot.kind, held(values)));
    profile.period.map(|period| format!("from {period}")).into_iter().chain(slots).collect()
}

fn held(values: &Values) -> String {
    values.spread().unwrap_or_else(|| {
        let one = |(value, count): &(Vec<u8>, u64)| {
            format!("{} ×{}", shown_value(value, VALUE_WIDTH), grouped(*count))
        };
        let parts = values.notable().iter().map(one).chain([values.rest()]);
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    })
}
