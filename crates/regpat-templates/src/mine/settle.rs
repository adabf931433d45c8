//! From shapes to templates with counts.
//!
//! The last step labels every shape as a saved file would. So a mined record is never new, and
//! labelling gives the counts that mining gave.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use regpat_core::{Pattern, SlotKind, Template};

use crate::lex::token::Kinds;
use crate::merge::{draft, merge};
use crate::mine::slots::{fit_to, template_of};
use crate::set::detail::Detail;
use crate::set::ranked::{Search, TemplateSet};
use crate::shape::masked::Shape;
use crate::shape::seen::Seen;
use crate::tuning::{CROWD, MAX_VARIETY};

/// The known templates, and those that `shapes` need beside them, most frequent first.
///
/// `counted` has the records that known templates took without a shape.
pub(super) fn settle(
    shapes: Vec<(Shape, Seen)>,
    known: &TemplateSet,
    counted: BTreeMap<usize, Seen>,
) -> Vec<Template> {
    let mut search = Search::default();
    let mut varieties = vec![0; known.templates().len()];
    let mut members = Vec::new();
    for (shape, seen) in &shapes {
        match known.reads_shapes().then(|| known.fit_shape(shape, &mut search)).flatten() {
            Some(fit) => varieties[fit.template] += seen.variety(),
            None => {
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
    for (pattern, (holds, members)) in drafts(&members) {
        templates.add(template_of(pattern, &holds), &members);
    }
    templates.count(shapes)
}

/// A shape that needs a template, or one that stands for a known template.
#[derive(Clone, Copy)]
struct Member<'s> {
    shape: &'s Shape,
    variety: usize,
    known: Option<usize>,
}

/// The patterns that the members merge into, each with what its variables held and its members.
fn drafts<'s>(members: &[Member<'s>]) -> BTreeMap<Pattern, (Vec<Kinds>, Vec<Member<'s>>)> {
    let shapes = members.iter().map(|member| (draft::widen(member.shape.tokens()), member.variety));
    let mut drafts: BTreeMap<_, (Vec<Kinds>, Vec<_>)> = BTreeMap::new();
    for group in merge(shapes) {
        let (pattern, holds) = draft::pattern(group.tokens());
        let (all_kinds, all) = drafts.entry(pattern).or_insert_with(|| (holds.clone(), Vec::new()));
        all_kinds.iter_mut().zip(holds).for_each(|(all, holds)| *all = *all | holds);
        all.extend(group.shapes.iter().map(|&number| members[number]));
    }
    drafts.retain(|_, (_, members)| members.iter().any(|member| member.known.is_none()));
    drafts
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

    /// Adds `template`, widened until its members fit. Those that cannot get templates of their own.
    fn add(&mut self, mut template: Template, members: &[Member]) {
        let shapes: Vec<_> = members.iter().map(|member| member.shape).collect();
        let fitted = fit_to(&mut template, &shapes);
        let mut seen = Seen::default();
        let replaced =
            members.iter().zip(&fitted).filter_map(|(member, &fits)| member.known.filter(|_| fits));
        for (old, counted) in replaced.filter_map(|at| self.all[at].take()).collect::<Vec<_>>() {
            inherit(&mut template, &old);
            seen.merge(counted);
        }
        self.insert(template, seen);
        for (member, _) in
            members.iter().zip(fitted).filter(|(member, fits)| !fits && member.known.is_none())
        {
            self.add_own(member.shape);
        }
    }

    fn add_own(&mut self, shape: &Shape) {
        let (pattern, holds) = draft::pattern(&draft::widen(shape.tokens()));
        let mut template = template_of(pattern, &holds);
        fit_to(&mut template, &[shape]);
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
    fn count(mut self, shapes: Vec<(Shape, Seen)>) -> Vec<Template> {
        let mut search = Search::default();
        let mut tries = 0;
        let (set, labels) = loop {
            let set = TemplateSet::of_templates(
                self.all.iter().flatten().map(|(template, _)| template.clone()).collect(),
            );
            let label = |(shape, seen): &(Shape, Seen)| {
                let fit = set.fit_shape(shape, &mut search);
                // A shape that was given up whole is known only by the plain pattern `*`.
                fit.or_else(|| {
                    set.fit_line(&seen.example, None, &mut search).filter(|_| seen.given_up > 0)
                })
            };
            let labels: Vec<_> = shapes.iter().map(label).collect();
            let unlabelled = shapes.iter().zip(&labels).filter(|(_, label)| label.is_none());
            let unlabelled: Vec<_> = unlabelled.map(|((shape, _), _)| shape).collect();
            if unlabelled.is_empty() {
                break (set, labels);
            }
            tries += 1;
            unlabelled.into_iter().for_each(|shape| match tries {
                1 => self.add_own(shape),
                _ => self.add_widest(shape),
            });
            if tries > 2 {
                break (set, labels);
            }
        };
        let known = self.all[..self.known].iter().flatten().count();
        let mut rows: Vec<_> = set
            .into_templates()
            .into_iter()
            .zip(self.all.into_iter().flatten().map(|(_, seen)| seen))
            .collect();
        for ((_, seen), fit) in shapes.into_iter().zip(labels) {
            if let Some(fit) = fit {
                rows[fit.template].1.merge(seen);
            }
        }
        let kept = rows.into_iter().enumerate().filter(|(at, (template, seen))| {
            seen.count > 0 || *at < known || !template.former_ids.is_empty()
        });
        let mut templates: Vec<_> = kept
            .map(|(_, (mut template, seen))| {
                (template.count, template.example) = (seen.count, seen.example);
                template
            })
            .collect();
        templates
            .sort_by(|a, b| (Reverse(a.count), &a.pattern).cmp(&(Reverse(b.count), &b.pattern)));
        templates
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
