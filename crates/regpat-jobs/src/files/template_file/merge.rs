//! Puts together the templates of several files, or of two updates of one.

use foldhash::HashMap;
use regpat_core::{Outcomes, SlotKind, Template, TemplateId};

/// What decides which lines a template takes.
pub fn meaning(template: &Template) -> (TemplateId, Vec<SlotKind>) {
    (template.id, template.slots.iter().map(|slot| slot.kind).collect())
}

/// Lets `template` know these `outcomes` too.
pub fn add_outcomes(template: &mut Template, Outcomes { failures, states, .. }: &Outcomes) {
    let own = &mut template.outcomes;
    for (own, more) in [(&mut own.failures, failures), (&mut own.states, states)] {
        more.iter().for_each(|(wording, &count)| _ = own.entry(wording.clone()).or_insert(count));
    }
}

/// `ours`, with whatever a file has `now` that it had not `before`: the work of another update.
pub(super) fn with_others(
    ours: &[Template],
    now: &[Template],
    before: &[Template],
) -> Vec<Template> {
    let before: HashMap<_, _> = before.iter().map(|old| (meaning(old), &old.outcomes)).collect();
    let places: HashMap<_, _> =
        ours.iter().enumerate().map(|(at, own)| (meaning(own), at)).collect();
    let mut all = ours.to_vec();
    for other in now {
        let (meaning, mut added) = (meaning(other), other.outcomes.clone());
        let old = before.get(&meaning);
        if let Some(old) = old {
            added.failures.retain(|wording, _| !old.failures.contains_key(wording));
            added.states.retain(|wording, _| !old.states.contains_key(wording));
        }
        match places.get(&meaning) {
            Some(&at) => add_outcomes(&mut all[at], &added),
            None if old.is_none() || added != Outcomes::default() => all.push(other.clone()),
            None => {}
        }
    }
    all
}
