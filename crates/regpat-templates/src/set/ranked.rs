//! Templates, ranked from the most specific on.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

use regpat_core::{Matcher, Pattern, Slot, SlotKind, Template, lines};

use crate::lex::level::Level;
use crate::lex::scan::{find_values, kind_of};
use crate::lex::value::Value;
use crate::set::detail::Detail;
use crate::set::filling::{Strictness, is_elastic, takes};
use crate::set::fit::Subject;
use crate::set::fitted::{Fit, Fitted};
use crate::set::index::{Candidates, Index};
use crate::shape::masked::Shape;

/// Templates, prepared for labelling lines.
///
/// A line is known if it fits a template and its slots. Of the templates that it fits, it gets the one
/// with most terminal bytes; one that it fits byte for byte comes before one that it fits but for
/// padding or a unit. Only the templates whose rarest words are in a line are tried, so thousands cost
/// little more than ten.
///
/// ```
/// use regpat_templates::TemplateSet;
///
/// let set = TemplateSet::new(vec!["job *".parse()?, "job * failed".parse()?]);
/// assert_eq!(set.label(b"job 7 failed"), Some(1));
/// assert_eq!(set.label(b"job 7 started"), Some(0));
/// assert_eq!(set.label(b"disk full"), None);
/// # Ok::<(), regpat_core::ParseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct TemplateSet {
    templates: Vec<Template>,
    is_plain: bool,
    ranked: Vec<Ranked>,
    by_shape: Index,
    by_line: Index,
    /// If the templates were mined, how the mined shapes fit them.
    pub(crate) mined: Fitted,
}

#[derive(Clone, Debug)]
struct Ranked {
    /// Its place in the set.
    template: usize,
    terminals: usize,
    detail: Detail,
    /// Made when the template is first tried on a line's own bytes. Of many, few ever are.
    matcher: OnceLock<Box<Matcher>>,
}

/// Room for one search, kept from line to line.
#[derive(Clone, Debug, Default)]
pub(crate) struct Search {
    candidates: Candidates,
    values: Vec<Value>,
    /// After a fit, the place of each slot's value.
    pub(crate) spans: Vec<Range<usize>>,
}

impl TemplateSet {
    /// Plain patterns, whose variables take anything. They label each line alone, and as it is.
    ///
    /// Of patterns with equally many terminals, the first is preferred.
    pub fn new(patterns: Vec<Pattern>) -> Self {
        Self::build(patterns.into_iter().map(|pattern| Template::new(pattern, [])).collect(), true)
    }

    /// Templates with their slots. Those of reads are kept, and label no text.
    pub fn of_templates(templates: Vec<Template>) -> Self {
        Self::build(templates, false)
    }

    /// The templates, in the order given.
    pub fn templates(&self) -> &[Template] {
        &self.templates
    }

    /// Whether these are [plain patterns](Self::new), as in a file of format 1.
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    pub(crate) fn into_templates(self) -> Vec<Template> {
        self.templates
    }

    /// Changes what labelling does not read, such as the counts.
    pub(crate) fn templates_mut(&mut self) -> &mut [Template] {
        &mut self.templates
    }

    /// Keeps only the templates at these places, in this order. It costs far less than a new set.
    pub(crate) fn select(&mut self, places: &[usize]) {
        let mut moved = vec![None; self.templates.len()];
        places.iter().enumerate().for_each(|(new, &old)| moved[old] = Some(new));
        let is_kept = |rank: usize| moved[self.ranked[rank].template].is_some();
        self.by_shape.retain(is_kept);
        self.by_line.retain(is_kept);
        // No index leads to the rank of one that has gone.
        self.ranked.iter_mut().for_each(|one| one.template = moved[one.template].unwrap_or(0));
        let mut old: Vec<_> = self.templates.drain(..).map(Some).collect();
        self.templates.extend(places.iter().filter_map(|&place| old[place].take()));
    }

    /// Whether some template must be tried on a line's own bytes.
    pub(crate) fn reads_lines(&self) -> bool {
        !self.by_line.is_empty()
    }

    pub(crate) fn is_by_line(&self, fit: Fit) -> bool {
        self.ranked[fit.rank].detail != Detail::Shape
    }

    pub(crate) fn reads_shapes(&self) -> bool {
        !self.by_shape.is_empty()
    }

    /// The best fit among the templates for which a line's shape is enough.
    pub(crate) fn fit_shape(&self, shape: &Shape, search: &mut Search) -> Option<Fit> {
        self.by_shape.search(shape.text(), &mut search.candidates);
        let subject = Subject::of_shape(shape);
        let ranks = &search.candidates.ranks;
        // Those with more terminals than the shape has cannot fit it byte for byte.
        let bytes = shape.text().len() - shape.values().len();
        let short = &ranks[ranks.partition_point(|&rank| self.ranked[rank].terminals > bytes)..];
        let exact = short.iter().map(|&rank| Fit { strictness: Strictness::Exact, rank });
        let mut fits =
            exact.chain(ranks.iter().map(|&rank| Fit { strictness: Strictness::Loose, rank }));
        fits.find(|fit| {
            subject.fits(&self.templates[self.place(*fit)], fit.strictness, &mut search.spans)
        })
    }

    /// The best fit among the templates that need a line's own bytes, if it is better than `other`.
    pub(crate) fn fit_line(
        &self,
        text: &[u8],
        other: Option<Fit>,
        search: &mut Search,
    ) -> Option<Fit> {
        let Search { candidates, values, spans } = search;
        self.by_line.search(text, candidates);
        let fits = candidates.ranks.iter().map(|&rank| Fit { strictness: Strictness::Exact, rank });
        fits.take_while(|fit| other.is_none_or(|other| *fit < other)).find(|fit| {
            let (template, Ranked { detail, matcher, .. }) =
                (&self.templates[self.place(*fit)], &self.ranked[fit.rank]);
            let matcher = matcher.get_or_init(|| template.pattern.matcher().into());
            match detail {
                _ if self.is_plain => matcher.fill_spans(text, spans),
                Detail::Maybe if other.is_some() => false,
                _ => fits_line(template, matcher, text, values, spans),
            }
        })
    }

    /// The place of the template that `fit` is of.
    #[inline]
    pub(crate) fn place(&self, fit: Fit) -> usize {
        self.ranked[fit.rank].template
    }

    pub(super) fn build(mut templates: Vec<Template>, is_plain: bool) -> Self {
        for template in &mut templates {
            template.slots.resize_with(template.parts().count(), Default::default);
        }
        let mut order: Vec<_> =
            (0..templates.len()).filter(|&at| templates[at].reads.is_none()).collect();
        // Ties do not go by the order of a file, which changes with the counts.
        order.sort_by_cached_key(|&at| {
            let Template { id, pattern, slots, .. } = &templates[at];
            let elastic = slots.iter().filter(|slot| is_elastic(slot.kind)).count();
            (Reverse(pattern.terminal_count()), (!is_plain).then_some((elastic, *id)))
        });
        let (mut by_shape, mut by_line, mut ranked) = (Vec::new(), Vec::new(), Vec::new());
        for (rank, at) in order.into_iter().enumerate() {
            let template = &templates[at];
            let detail = if is_plain { Detail::Literal } else { Detail::of(template) };
            let (is_literal, terminals) =
                (detail != Detail::Shape, template.pattern.terminal_count());
            if !is_plain && template.slots.iter().all(|slot| slot.kind != SlotKind::Any) {
                by_shape.push((rank, &template.pattern));
            }
            by_line.extend(is_literal.then_some((rank, &template.pattern)));
            ranked.push(Ranked { template: at, terminals, detail, matcher: OnceLock::new() });
        }
        let (by_shape, by_line) =
            (Index::new(&by_shape, Strictness::Loose), Index::new(&by_line, Strictness::Exact));
        Self { templates, is_plain, ranked, by_shape, by_line, mined: Fitted::default() }
    }
}

/// Whether `text` itself fits a template that a person may have written. `values` is room to work in.
fn fits_line(
    template: &Template,
    matcher: &Matcher,
    text: &[u8],
    values: &mut Vec<Value>,
    spans: &mut Vec<Range<usize>>,
) -> bool {
    // What was written for a line holds for it whatever trace follows.
    let has_causes = template.pattern.constants().iter().any(|constant| constant.contains(&b'\n'));
    let text = if has_causes { text } else { lines(text).next().unwrap_or_default() };
    let matches = matcher.fill_spans(text, spans);
    if !matches || template.slots.iter().all(|slot| slot.kind == SlotKind::Any) {
        return matches;
    }
    find_values(text, values);
    values.retain(|value| !value.range().is_empty());
    // A slot inside a value has no recognised place, so it is judged by what the pattern leaves it.
    let is_taken = |(span, slot): (&Range<usize>, &Slot)| match (slot.kind, &text[span.clone()]) {
        (SlotKind::Any | SlotKind::Text | SlotKind::Quoted, _) => true,
        (kind, value) => {
            (kind == SlotKind::Time || !value.contains(&b' ')) && takes(kind, kind_of(value))
        }
    };
    Subject::of_line(text, values).fits(template, Strictness::Exact, spans)
        || matcher.fill_spans(text, spans) && spans.iter().zip(&template.slots).all(is_taken)
}

/// Whether `template` would take any message: it ends in a slot for any text, and has no word but a level.
///
/// While such a template is in a set, little or nothing is new.
///
/// ```
/// use regpat_templates::{Template, is_catch_all};
///
/// assert!(is_catch_all(&Template::new("*-*-*T*:*:*.*Z *".parse()?, [])));
/// assert!(!is_catch_all(&Template::new("* started *".parse()?, [])));
/// # Ok::<(), regpat_core::ParseError>(())
/// ```
pub fn is_catch_all(template: &Template) -> bool {
    let is_open = template
        .slots
        .last()
        .is_some_and(|slot| matches!(slot.kind, SlotKind::Any | SlotKind::Text));
    let words =
        template.pattern.constants().iter().flat_map(|constant| {
            constant.split(|byte| !byte.is_ascii_alphabetic() && byte.is_ascii())
        });
    is_open && template.pattern.suffix().is_empty() && { words }
        .all(|word| word.len() <= 1 || Level::named(word).is_some())
}
