//! Fits templates to a line's own bytes. A person's template needs that, since it may spell a value out,
//! cut one in two, or have a variable that takes anything. So does the format of a list.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};
use memchr::memmem;
use regpat_core::{Matcher, SlotKind, Template};

use crate::lex::holds::Holds;
use crate::lex::scan::find_values;
use crate::lex::tokenize::tokenize;
use crate::set::filling::{Filling, Strictness};
use crate::set::sample::SampleLine;
use crate::shape::{Tag, Value, shape_of};
use crate::tuning::{MAX_SPLITS, PIECE_LENGTH};

/// Templates, each known by its rank.
#[derive(Clone, Debug, Default)]
pub(super) struct Bytewise {
    /// Each with its matcher, which is made when it is first tried. Of many, few ever are.
    templates: Vec<(usize, OnceLock<Box<Matcher>>)>,
    /// Whether one of them may be the best for a line whose tokens fit another.
    pub(super) may_be_better: bool,
    prefilter: OnceLock<Prefilter>,
}

/// Finds the templates that a line could match, each by its rarest piece of constant.
#[derive(Clone, Debug)]
struct Prefilter {
    pieces: Option<AhoCorasick>,
    /// The templates of each piece, and those that are tried on every line.
    lists: Vec<Vec<usize>>,
    others: Vec<usize>,
}

impl Bytewise {
    pub(super) fn new(ranked: &[(usize, &Template)], are_plain: bool) -> Self {
        let may_be_better = are_plain || ranked.iter().any(|(_, template)| is_literal(template));
        let templates = ranked.iter().map(|&(rank, _)| (rank, OnceLock::new())).collect();
        Self { templates, may_be_better, prefilter: OnceLock::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.templates.is_empty()
    }

    /// The best rank before `limit` whose template `text` fits. `spans` then has the places of its values.
    pub(super) fn best<'a>(
        &self,
        text: &[u8],
        limit: usize,
        template: impl Fn(usize) -> &'a Template,
        spans: &mut Vec<Range<usize>>,
    ) -> Option<usize> {
        let all = || self.templates.iter().map(|&(rank, _)| template(rank)).collect::<Vec<_>>();
        let candidates = self.prefilter.get_or_init(|| Prefilter::new(&all())).candidates(text);
        let candidates = candidates.into_iter().map(|at| &self.templates[at]);
        let fits = |(rank, matcher): &&(usize, OnceLock<Box<Matcher>>)| {
            let template = template(*rank);
            if template.is_format() {
                return template.fits(text, spans);
            }
            let is_plain = template.slots.iter().all(|slot| slot.kind == SlotKind::Any);
            matcher.get_or_init(|| template.pattern.matcher().into()).fill_spans(text, spans)
                && (is_plain || fill_slots(template, text, spans))
        };
        candidates.take_while(|(rank, _)| *rank < limit).find(fits).map(|&(rank, _)| rank)
    }
}

/// Whether `template` has a variable that takes anything or has a form, or a value among its constants.
pub(crate) fn is_literal(template: &Template) -> bool {
    template.slots.iter().any(|slot| slot.kind == SlotKind::Any || slot.form.is_some())
        || SampleLine::of(template).spells_value()
}

impl Prefilter {
    fn new<'a>(templates: &[&'a Template]) -> Self {
        let pieces = |template: &&'a Template| {
            template.pattern.constants().iter().flat_map(|text| text.chunks(PIECE_LENGTH))
        };
        let mut holders: HashMap<&[u8], usize> = HashMap::default();
        templates.iter().flat_map(pieces).for_each(|piece| *holders.entry(piece).or_default() += 1);
        // A short piece turns up by chance, however few templates have it.
        let frequency = |piece: &&[u8]| {
            (piece.len() < PIECE_LENGTH / 3, holders[piece], PIECE_LENGTH - piece.len())
        };
        let (mut lists, mut others) = (HashMap::<_, Vec<_>>::default(), Vec::new());
        for (at, template) in templates.iter().enumerate() {
            match pieces(template).min_by_key(frequency) {
                Some(piece) => lists.entry(piece).or_default().push(at),
                None => others.push(at),
            }
        }
        let (pieces, lists): (Vec<_>, Vec<_>) = lists.into_iter().unzip();
        match AhoCorasick::new(pieces) {
            Ok(pieces) => Self { pieces: Some(pieces), lists, others },
            Err(_) => Self { pieces: None, lists, others: (0..templates.len()).collect() },
        }
    }

    /// The places of the templates that `text` could match, in order.
    fn candidates(&self, text: &[u8]) -> Vec<usize> {
        let found = self.pieces.iter().flat_map(|pieces| pieces.find_overlapping_iter(text));
        let mut found: Vec<_> = found.map(|piece| piece.pattern()).collect();
        found.sort_unstable();
        found.dedup();
        let lists = found.into_iter().flat_map(|piece| &self.lists[piece]);
        let mut candidates: Vec<_> = lists.chain(&self.others).copied().collect();
        candidates.sort_unstable();
        candidates
    }
}

/// Whether each slot of `template` can take its part of `text`. If so, `spans` has those parts. They
/// leave the line's values whole, if they can.
fn fill_slots(template: &Template, text: &[u8], spans: &mut Vec<Range<usize>>) -> bool {
    let mut values = Vec::new();
    find_values(text, &mut values);
    [false, true].into_iter().any(|may_cut| {
        spans.clear();
        let mut split =
            Split { template, text, values: &values, may_cut, tried: HashSet::default() };
        text.starts_with(template.pattern.prefix())
            && split.fill(template.pattern.prefix().len(), spans)
    })
}

/// A search for the places of a template's constants in a text.
struct Split<'a> {
    template: &'a Template,
    text: &'a [u8],
    values: &'a [Value],
    may_cut: bool,
    /// The slots that were tried, each with its start.
    tried: HashSet<(usize, usize)>,
}

impl Split<'_> {
    /// Fills the slots after `spans`, of which the first starts at `start`.
    fn fill(&mut self, start: usize, spans: &mut Vec<Range<usize>>) -> bool {
        let (number, text) = (spans.len(), self.text);
        let Some(slot) = self.template.slots.get(number) else { return start == text.len() };
        if self.tried.len() >= MAX_SPLITS || !self.tried.insert((number, start)) {
            return false;
        }
        let next = &self.template.pattern.constants()[number + 1];
        let is_last = number + 1 == self.template.slots.len();
        let from = if is_last { start.max(text.len().saturating_sub(next.len())) } else { start };
        memmem::find_iter(&text[from..], next).take(MAX_SPLITS).any(|offset| {
            let end = from + offset;
            let part = &text[start..end];
            let value = if slot.kind == SlotKind::Any { part } else { part.trim_ascii() };
            let first = value.as_ptr().addr() - text.as_ptr().addr();
            spans.truncate(number);
            spans.push(first..first + value.len());
            self.takes(slot.kind, first..first + value.len()) && self.fill(end + next.len(), spans)
        })
    }

    fn takes(&self, kind: SlotKind, place: Range<usize>) -> bool {
        let inside =
            &self.values[self.values.partition_point(|value| value.end() <= place.start)..];
        let inside = &inside[..inside.partition_point(|value| value.start() < place.end)];
        let cuts = inside.first().is_some_and(|first| first.start() < place.start)
            || inside.last().is_some_and(|last| last.end() > place.end);
        let whole = inside.first().filter(|only| (only.start()..only.end()) == place);
        let part = &self.text[place];
        match whole.map(|only| only.tag) {
            _ if cuts && !self.may_cut => false,
            _ if matches!(kind, SlotKind::Any | SlotKind::Text | SlotKind::Quoted) => true,
            Some(Tag::Value(own)) => Holds::taken_by(kind).has(Holds::of(own)),
            _ => {
                let shape = shape_of(part);
                let tokens = tokenize(&shape).all;
                let with = |filling: Filling, at: usize| {
                    filling.with(&tokens[..at], &tokens[at], Strictness::Loose)
                };
                let filled = (0..tokens.len() - 1).try_fold(Filling::new(kind), with);
                filled.is_some_and(|filled| filled.is_complete(&[], Strictness::Exact))
            }
        }
    }
}
