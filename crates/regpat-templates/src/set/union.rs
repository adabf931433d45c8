//! Puts together the templates of several files, or of two updates of one file.

use foldhash::HashMap;
use regpat_core::{Outcomes, SlotKind, Template, TemplateId};

use crate::outcome::counts;

/// Templates with the same identity take the same lines.
pub(crate) type Identity = (TemplateId, Vec<SlotKind>);

pub(crate) fn identity(template: &Template) -> Identity {
    (template.id, template.slots.iter().map(|slot| slot.kind).collect())
}

/// Adds to `ours` the templates and the outcomes that `theirs` has and `base` has not.
///
/// With an empty `base` this is a union, in which templates that take the same lines become one. If
/// both were made from `base`, it is a three-way merge: what `ours` has dropped stays dropped.
///
/// It gives the place in `ours` of each of `theirs`, but for those that stay dropped.
///
/// ```
/// use regpat_templates::{merge_templates, mine};
///
/// let mut ours = mine(["bell", "lap 1"]).templates().to_vec();
/// let theirs = mine(["gong", "lap 2"]);
/// assert_eq!(merge_templates(&mut ours, theirs.templates(), &[]), [2, 1]);
/// ```
pub fn merge_templates(
    ours: &mut Vec<Template>,
    theirs: &[Template],
    base: &[Template],
) -> Vec<usize> {
    let base: HashMap<_, _> = base.iter().map(|old| (identity(old), &old.outcomes)).collect();
    let mut places: HashMap<_, _> = ours.iter().map(identity).zip(0..).collect();
    let add = |other: &Template| {
        let (identity, mut added) = (identity(other), other.outcomes.clone());
        if let Some(old) = base.get(&identity) {
            added.failures.retain(|wording, _| !old.failures.contains_key(wording));
            added.states.retain(|wording, _| !old.states.contains_key(wording));
            (added != Outcomes::default() || places.contains_key(&identity)).then_some(())?;
        }
        let place = *places.entry(identity).or_insert(ours.len());
        match ours.get_mut(place) {
            Some(same) => counts::sum(&mut same.outcomes, added),
            None => ours.push(other.clone()),
        }
        Some(place)
    };
    theirs.iter().filter_map(add).collect()
}
