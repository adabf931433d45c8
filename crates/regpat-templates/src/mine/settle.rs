//! From shapes to templates with counts.
//!
//! The last step labels every shape as a saved file would. So a mined record is never new, and
//! labelling gives the counts that mining gave.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use regpat_core::{SlotKind, Template};

use crate::lex::token::Kinds;
use crate::merge::{Group, draft, merge};
use crate::mine::slots::{fit_to, template_of};
use crate::set::detail::Detail;
use crate::set::fitted::Found;
use crate::set::ranked::{Search, TemplateSet};
use crate::shape::masked::Shape;
use crate::shape::seen::Seen;
use crate::tuning::{CROWD, MAX_VARIETY};

/// The known templates, and those that `shapes` need beside them, most frequent first.
///
/// A shape is merged as it is `masked`, but labelled as it is. `counted` has the records that known templates took without a shape.
pub(super) fn settle(
    shapes: Vec<(Shape, Seen)>,
    masked: &[Option<Shape>],
    known: &TemplateSet,
    counted: BTreeMap<usize, Seen>,
) -> TemplateSet {
    let mut search = Search::default();
    let mut varieties = vec![0; known.templates().len()];
    let mut members = Vec::new();
    for ((shape, seen), masked) in shapes.iter().zip(masked) {
        match known.reads_shapes().then(|| known.fit_shape(shape, &mut search)).flatten() {
            Some(fit) => varieties[known.place(fit)] += seen.variety(),
            None => {
                let shape = masked.as_ref().unwrap_or(shape);
                // Each name in a crowd made a different line.
                let has_crowd = shape.values().iter().any(|value| value.is_crowd);
                members.push(Member {
                    shape,
                    variety: if has_crowd { CROWD as usize } else { seen.variety() },
                    known: None,
                });
            }
        }
    }
    members.sort_by_key(|member| member.shape);
    members.dedup_by_key(|member| member.shape);
    let is_open = |template: &Template| {
        !members.is_empty() && template.reads.is_none() && Detail::of(template) != Detail::Literal
    };
    let open = known.templates().iter().enumerate().filter(|(_, template)| is_open(template));
    let seeds: Vec<_> = open.map(|(at, template)| (at, Shape::of_template(template))).collect();
    members.extend(seeds.iter().map(|(at, shape)| {
        let variety =
            varieties[*at].max(known.templates()[*at].count.min(MAX_VARIETY as u64) as usize);
        Member { shape, variety: variety.clamp(1, MAX_VARIETY), known: Some(*at) }
    }));

    let mut templates = Templates::new(known.templates(), counted);
    let tokens = members.iter().map(|member| (draft::widen(member.shape.tokens()), member.variety));
    let mut waiting: Vec<_> = members.iter().map(Some).collect();
    merge(tokens).into_iter().for_each(|group| templates.add(&group, &mut waiting));
    templates.count(shapes)
}

/// A shape that needs a template, or one that stands for a known template.
#[derive(Clone, Copy)]
struct Member<'s> {
    shape: &'s Shape,
    variety: usize,
    known: Option<usize>,
}

/// The templates so far: first the known ones, each None once a wider one has replaced it.
struct Templates {
    all: Vec<Option<(Template, Seen)>>,
    known: usize,
    /// The places of the templates, but for plain patterns, by id.
    places: BTreeMap<regpat_core::TemplateId, usize>,
}

impl Templates {
    fn new(known: &[Template], mut counted: BTreeMap<usize, Seen>) -> Self {
        let row = |(at, template): (usize, &Template)| {
            Some((template.clone(), counted.remove(&at).unwrap_or_default()))
        };
        let places = known.iter().enumerate().filter(|(_, template)| template.reads.is_none());
        let places = places.map(|(at, template)| (template.id, at)).collect();
        Self { all: known.iter().enumerate().map(row).collect(), known: known.len(), places }
    }

    /// Adds the template of `group`, widened until the members fit that are still `waiting` for one.
    ///
    /// Those that cannot fit get the templates of the groups that it was merged from.
    fn add(&mut self, group: &Group, waiting: &mut [Option<&Member>]) {
        let members = group.shapes().into_iter().filter_map(|at| Some((at, waiting[at]?)));
        let members: Vec<_> = members.collect();
        if members.iter().all(|(_, member)| member.known.is_some()) {
            return;
        }
        let shapes: Vec<_> = members.iter().map(|(_, member)| member.shape).collect();
        let (pattern, holds) = draft::pattern(group.tokens());
        let mut template = template_of(pattern, &holds);
        let fitted = fit_to(&mut template, &shapes, group.sources.is_empty());
        let mut seen = Seen::default();
        for ((at, member), _) in members.iter().zip(&fitted).filter(|(_, fits)| **fits) {
            waiting[*at] = None;
            if let Some((old, counted)) = member.known.and_then(|known| self.all[known].take()) {
                inherit(&mut template, &old);
                seen.merge(counted);
            }
        }
        self.insert(template, seen);
        if fitted.contains(&false) {
            group.sources.iter().for_each(|source| self.add(source, waiting));
        }
    }

    fn add_own(&mut self, shape: &Shape) {
        let (pattern, holds) = draft::pattern(&draft::widen(shape.tokens()));
        let mut template = template_of(pattern, &holds);
        fit_to(&mut template, &[shape], true);
        self.insert(template, Seen::default());
    }

    /// Adds `template`. If another has its pattern, the two become one that takes what either did.
    fn insert(&mut self, mut template: Template, mut seen: Seen) {
        let place = *self.places.entry(template.id).or_insert(self.all.len());
        if place == self.all.len() {
            self.all.push(None);
        }
        if let Some((old, counted)) = self.all[place].take() {
            for (slot, old) in template
                .slots
                .iter_mut()
                .zip(&old.slots)
                .filter(|(slot, old)| slot.kind != old.kind)
            {
                slot.kind = (Kinds::of(slot.kind) | Kinds::of(old.kind)).kind();
            }
            inherit(&mut template, &old);
            seen.merge(counted);
        }
        self.all[place] = Some((template, seen));
    }

    /// Labels the shapes, and gives the templates that are known or have records.
    fn count(mut self, shapes: Vec<(Shape, Seen)>) -> TemplateSet {
        let mut remedies = [Self::add_own, Self::add_widest].into_iter();
        let (mut set, mut rows, labels) = loop {
            let present = self.all.iter_mut().enumerate();
            let present =
                present.filter_map(|(at, row)| row.take().map(|(t, seen)| (t, (at, seen))));
            let (templates, rows): (Vec<_>, Vec<_>) = present.unzip();
            let set = TemplateSet::of_templates(templates);
            let labels = label(&set, &shapes);
            let Some(remedy) = remedies.next().filter(|_| labels.iter().any(|l| l.fit.is_none()))
            else {
                break (set, rows, labels);
            };
            for (template, (at, seen)) in set.into_templates().into_iter().zip(rows) {
                self.all[at] = Some((template, seen));
            }
            let unlabelled = shapes.iter().zip(labels).filter(|(_, label)| label.fit.is_none());
            unlabelled.for_each(|((shape, _), _)| remedy(&mut self, shape));
        };
        for ((shape, seen), label) in shapes.into_iter().zip(labels) {
            if let Some(fit) = label.fit {
                let is_whole = seen.given_up == 0;
                rows[set.place(fit)].1.merge(seen);
                if is_whole {
                    set.mined.insert(shape, label);
                }
            }
        }
        let mut kept = Vec::new();
        for (place, (template, (at, seen))) in set.templates_mut().iter_mut().zip(rows).enumerate()
        {
            if seen.count > 0 || at < self.known || !template.former_ids.is_empty() {
                (template.count, template.example) = (seen.count, seen.example);
                kept.push(place);
            }
        }
        kept.sort_by_key(|&at| (Reverse(set.templates()[at].count), &set.templates()[at].pattern));
        set.select(&kept);
        set
    }

    /// Adds the shape's own pattern with slots that take any text. The shape cannot fail to fit that.
    fn add_widest(&mut self, shape: &Shape) {
        let (pattern, holds) = draft::pattern(&draft::widen(shape.tokens()));
        let holds: Vec<_> =
            holds.into_iter().map(|holds| holds | Kinds::of(SlotKind::Text)).collect();
        let mut template = template_of(pattern, &holds);
        template
            .slots
            .iter_mut()
            .filter(|slot| slot.kind == SlotKind::Quoted)
            .for_each(|slot| slot.kind = SlotKind::Text);
        self.insert(template, Seen::default());
    }
}

/// How each shape fits `set`.
fn label(set: &TemplateSet, shapes: &[(Shape, Seen)]) -> Vec<Found> {
    let mut search = Search::default();
    let label = |(shape, seen): &(Shape, Seen)| {
        let fit = match set.fit_shape(shape, &mut search) {
            // A shape that was given up whole is known only by the plain pattern `*`.
            None if seen.given_up > 0 => set.fit_line(&seen.example, None, &mut search),
            fit => fit,
        };
        Found::new(fit, &search.spans)
    };
    shapes.iter().map(label).collect()
}

/// Lets `template` answer to the ids of `old`, and keep the names of its slots if it has its pattern.
fn inherit(template: &mut Template, old: &Template) {
    if template.id == old.id {
        template
            .slots
            .iter_mut()
            .zip(&old.slots)
            .for_each(|(slot, old)| slot.name.clone_from(&old.name));
    }
    let ids = [&old.id].into_iter().chain(&old.former_ids).filter(|&&id| id != template.id);
    template.former_ids.extend(ids);
    template.former_ids.sort_unstable();
    template.former_ids.dedup();
}
