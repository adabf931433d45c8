//! From shapes to templates with counts.
//!
//! Each shape is counted under the template that a saved file would give it. So labelling gives the
//! counts that mining gave.

use std::cmp::Reverse;
use std::num::NonZeroUsize;

use foldhash::HashMap;
use regpat_core::{Pattern, Template};

use crate::lex::holds::Holds;
use crate::lex::token::Token;
use crate::lex::tokenize::tokenize;
use crate::merge::{draft, merge};
use crate::mine::slots::template_of;
use crate::mine::summary::Summary;
use crate::mine::table::Rows;
use crate::outcome::counts;
use crate::set::TemplateSet;
use crate::set::bytewise::is_literal;
use crate::set::sample::{SampleLine, template_tokens, widest_held};
use crate::set::trie::Scratch;
use crate::shape::ESCAPE;
use crate::threads::map;
use crate::tuning::{MAX_DISTINCT_LINES, SHAPES_A_THREAD};
use crate::value::secret::without_secrets;

/// What was merged into one pattern.
#[derive(Default)]
struct Candidate {
    holds: Vec<Holds>,
    shapes: Vec<usize>,
    /// The places of the known templates that it replaces.
    known: Vec<usize>,
}

/// The `known` templates with their records, and those that `rows` need beside them, most frequent first.
pub(super) fn finish(
    rows: Rows,
    known: Vec<(Template, Summary)>,
    threads: NonZeroUsize,
) -> Vec<Template> {
    let (shapes, summaries): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    let threads = threads.get().min(shapes.len() / SHAPES_A_THREAD);
    // A copy takes no more room than it needs, and tokens are most of the memory.
    let tokens = map(&shapes, threads, |shape, ()| tokenize(shape).all.clone());

    // Known templates are merged with the new shapes, as shapes that stand for their lines.
    let sample = |(at, (template, _)): (usize, &(Template, _))| {
        let may_widen = template.reads.is_none() && (template.is_mined || !is_literal(template));
        Some((at, may_widen.then(|| SampleLine::of(template).shape())??))
    };
    let open = known.iter().enumerate().filter(|_| !shapes.is_empty());
    let open: Vec<_> = open.filter_map(sample).collect();
    let open_tokens: Vec<_> = open.iter().map(|(_, shape)| template_tokens(shape)).collect();
    let open_lines = open.iter().map(|&(at, _)| {
        (known[at].0.count as usize).max(known[at].1.lines.len()).clamp(1, MAX_DISTINCT_LINES)
    });
    let lines = summaries.iter().map(|summary| summary.lines.len()).chain(open_lines);
    let groups = merge(tokens.iter().chain(&open_tokens).map(Vec::as_slice).zip(lines));

    let mut candidates: HashMap<Pattern, Candidate> = HashMap::default();
    for group in groups.iter().filter(|group| group.shapes.iter().any(|&at| at < shapes.len())) {
        let (pattern, holds) = draft::pattern(&group.tokens);
        let candidate = candidates.entry(pattern).or_default();
        candidate.widen(holds);
        for &at in &group.shapes {
            match at.checked_sub(shapes.len()) {
                Some(at) => candidate.known.push(open[at].0),
                None => candidate.shapes.push(at),
            }
        }
    }
    let mut own = vec![0; shapes.len()];
    for (place, candidate) in candidates.values().enumerate() {
        candidate.shapes.iter().for_each(|&shape| own[shape] = place);
    }
    let (templates, mut counted): (Vec<_>, Vec<_>) =
        replace_known(candidates, known).into_iter().unzip();
    let set = TemplateSet::of_templates(templates);
    let members: Vec<_> = tokens.iter().zip(own).collect();
    let places =
        map(&members, threads, |&(tokens, own), scratch| best_fit(&set, tokens, own, scratch));
    for (place, summary) in places.into_iter().zip(summaries) {
        counted[place].get_or_insert_default().merge(summary);
    }
    let with_records = |(mut template, summary): (Template, Option<Summary>)| {
        let Summary { count, example, outcomes, .. } = summary?;
        (template.count, template.example, template.outcomes) =
            (count, without_secrets(&example).into(), outcomes);
        counts::drop_false_statuses(&mut template.outcomes, count);
        counts::settle(&mut template.outcomes);
        Some(template)
    };
    let mut templates: Vec<_> =
        set.into_templates().into_iter().zip(counted).filter_map(with_records).collect();
    templates.sort_by(|a, b| (Reverse(a.count), &a.pattern).cmp(&(Reverse(b.count), &b.pattern)));
    templates
}

/// The place in `set` of the best template for `tokens`, which were merged into the one at `own`.
fn best_fit(set: &TemplateSet, tokens: &[Token], own: usize, scratch: &mut Scratch) -> usize {
    // A value that is a word, such as `null`, may be a constant of another template.
    let is_masked = |token: &Token| token.text().first() == Some(&ESCAPE);
    let constant = |t: &Token| if is_masked(t) { t.padding().len() } else { t.spelling.len() };
    let Template { pattern, slots, .. } = &set.templates()[own];
    // None is better than one that has all of the shape's constants, and no more slots than it needs.
    let is_best = pattern.terminal_count() == tokens.iter().map(constant).sum::<usize>()
        && slots.len() == tokens.iter().filter(|token| token.varies).count();
    if is_best { own } else { set.best_fit(tokens, own, scratch) }
}

impl Candidate {
    fn widen(&mut self, holds: impl IntoIterator<Item = Holds>) {
        for (at, more) in holds.into_iter().enumerate() {
            match self.holds.get_mut(at) {
                Some(holds) => *holds = *holds | more,
                None => self.holds.push(more),
            }
        }
    }
}

/// The templates of `candidates` in their order, and then the known ones that none replaces. Those that are
/// or replace a known one have its records, and are kept even if those are none.
fn replace_known(
    mut candidates: HashMap<Pattern, Candidate>,
    known: Vec<(Template, Summary)>,
) -> Vec<(Template, Option<Summary>)> {
    let replaced: foldhash::HashSet<_> =
        candidates.values().flat_map(|candidate| candidate.known.clone()).collect();
    // A known template with a candidate's pattern becomes one with it, which takes what either did.
    for (at, (old, _)) in known.iter().enumerate().filter(|(at, _)| !replaced.contains(at)) {
        if let Some(candidate) =
            candidates.get_mut(&old.pattern).filter(|_| old.reads.is_none() && !old.is_format())
        {
            candidate.widen(old.slots.iter().map(|slot| Holds::held_by(widest_held(slot.kind))));
            candidate.known.push(at);
        }
    }
    let mut known: Vec<_> = known.into_iter().map(Some).collect();
    let mut all = Vec::new();
    for (pattern, candidate) in candidates {
        let (mut template, mut records) = (template_of(pattern, &candidate.holds), None);
        template.is_mined = true;
        for (old, summary) in candidate.known.iter().filter_map(|&at| known[at].take()) {
            inherit(&mut template, &old);
            records.get_or_insert_with(Summary::default).merge(summary);
        }
        all.push((template, records));
    }
    all.extend(known.into_iter().flatten().map(|(template, summary)| (template, Some(summary))));
    all
}

/// Lets `template` answer to the ids of `old`, and keep the names of its slots if it has its pattern.
fn inherit(template: &mut Template, old: &Template) {
    if template.id == old.id {
        let slots = template.slots.iter_mut().zip(&old.slots);
        slots.for_each(|(slot, old)| slot.name.clone_from(&old.name));
    }
    let ids = [&old.id].into_iter().chain(&old.former_ids).filter(|&&id| id != template.id);
    template.former_ids.extend(ids);
    template.former_ids.sort_unstable();
    template.former_ids.dedup();
    template.is_mined &= old.is_mined;
}
