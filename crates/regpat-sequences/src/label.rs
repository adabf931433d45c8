//! Gives each read its template.

use std::cmp::Reverse;
use std::ops::Range;

use regpat_core::{Matcher, Pattern, Template, is_blank};

use crate::align::{Aligner, Alignment, Cell, Found, Panel};
use crate::model::{is_exact, is_run};
use crate::strand::turn;
use crate::tuning::MOST_LOST;
use crate::view::{place_in_read, view};

/// Labels reads with templates, at the tolerance that each template states.
///
/// Each template asks for some bits of evidence. Of those whose demand a read meets, it gets the one
/// with the best score, unless it lacks most of that template's blocks. Failing that, it gets the most
/// specific exact template that it matches, such as `*`. Case does not matter, and spaces around a
/// read are ignored.
///
/// A labeler keeps buffers, so give each thread a clone.
#[derive(Clone, Debug, Default)]
pub struct ReadLabeler {
    templates: Vec<Template>,
    /// For each of the panel's layouts, the index of its template.
    aligned: Vec<usize>,
    panel: Panel,
    /// The exact templates, `*` among them, in upper case, the most specific first.
    exact: Vec<(usize, Matcher)>,
    ends: Vec<u8>,
    other_strand: Vec<u8>,
    places: Vec<Range<usize>>,
}

/// A read's template, and how it lies in the read.
#[derive(Clone, Copy, Debug)]
pub struct ReadLabel<'a> {
    /// The template's index in [`ReadLabeler::templates`].
    pub index: usize,
    /// The template.
    pub template: &'a Template,
    /// The values of its slots. Those that lie past the end of a read that is cut short are empty.
    /// Each terminal of a block that the read lacks counts as an error.
    pub found: Found<'a>,
    /// The terminals that are aligned to the read, and the errors among them. An N counts in neither.
    pub(crate) terminals: usize,
    pub(crate) misread: usize,
    /// The number of slots, from the first, that the read's end does not cut short.
    whole_slots: usize,
}

impl<'a> ReadLabel<'a> {
    /// Each slot's value. None where the read ends too early. A slot that ends the template is whole.
    pub(crate) fn whole_values(&self) -> impl Iterator<Item = Option<&'a [u8]>> {
        let (values, whole) = (self.found.values(), self.whole_slots);
        let open =
            values.len().checked_sub(1).filter(|_| self.template.pattern.suffix().is_empty());
        values
            .enumerate()
            .map(move |(index, value)| (index < whole || Some(index) == open).then_some(value))
    }
}

impl ReadLabeler {
    /// Prepares `templates`. Those without [`reads`](Template::reads) are for text, and never match.
    pub fn new(templates: Vec<Template>) -> Self {
        let layout = |(index, template): (usize, &Template)| {
            Some((index, (Aligner::of(template)?, f64::from(template.reads.as_ref()?.evidence))))
        };
        let mut layouts: Vec<_> = templates.iter().enumerate().filter_map(layout).collect();
        // So that a tie does not depend on the order of a file.
        layouts.sort_by_key(|&(index, _)| templates[index].id);
        let (aligned, layouts) = layouts.into_iter().unzip();
        let is_plain = |t: &Template| {
            t.pattern.terminal_count() == 0 || t.reads.as_ref().is_some_and(is_exact)
        };
        let mut exact: Vec<_> = templates.iter().enumerate().filter(|(_, t)| is_plain(t)).collect();
        exact
            .sort_by_key(|(_, template)| (Reverse(template.pattern.terminal_count()), template.id));
        let upper = |t: &Template| {
            Pattern::from_constants(t.pattern.constants().iter().map(|c| c.to_ascii_uppercase()))
        };
        let exact = exact.into_iter().map(|(index, own)| (index, upper(own).matcher())).collect();
        Self { templates, aligned, panel: Panel::new(layouts), exact, ..Self::default() }
    }

    /// The templates, in the order that they were given.
    pub fn templates(&self) -> &[Template] {
        &self.templates
    }

    /// The template of `read`. None if it is blank, or fits none.
    pub fn label<'a>(&'a mut self, read: &'a [u8]) -> Option<ReadLabel<'a>> {
        let Self { templates, aligned, panel, exact, ends, other_strand, places } = self;
        if is_blank(read) {
            return None;
        }
        places.clear();
        let read = read.trim_ascii();
        let pick =
            panel.pick(view(read, ends), None).filter(|pick| !pick.alignment.lacks(MOST_LOST));
        let Some(pick) = pick else {
            let index = match_exactly(templates, exact, (read, ends), places)?;
            let template = &templates[index];
            let whole_slots = divide(template, places, template.pattern.variable_count());
            let found = Found { errors: 0, reversed: false, strand: read, places };
            let terminals = template.pattern.terminal_count();
            return Some(ReadLabel { index, template, found, terminals, misread: 0, whole_slots });
        };
        let strand = if pick.reversed {
            turn(read, other_strand);
            other_strand
        } else {
            read
        };
        let (index, Alignment { cells, errors, lost }) = (aligned[pick.layout], pick.alignment);
        let template = &templates[index];
        let closed = find_variables(template, cells, strand.len(), places);
        let whole_slots = divide(template, places, closed);
        let terminals = cells.iter().filter(|cell| cell.span().is_some()).count();
        let is_dna = template.reads.as_ref().is_some_and(|reads| reads.symbols == 4);
        let unknown = if *errors > 0 && is_dna { unknown_bases(cells, strand) } else { 0 };
        let found = Found { errors: errors + lost, reversed: pick.reversed, strand, places };
        let unknown = unknown.min(*errors);
        let (terminals, misread) = (terminals - unknown, errors - unknown);
        Some(ReadLabel { index, template, found, terminals, misread, whole_slots })
    }
}

/// The exact template of `read`: the most specific, and of equals, the one that is complete first.
fn match_exactly(
    templates: &[Template],
    exact: &[(usize, Matcher)],
    (read, buffer): (&[u8], &mut Vec<u8>),
    places: &mut Vec<Range<usize>>,
) -> Option<usize> {
    let terminals = |index: usize| templates[index].pattern.terminal_count();
    if let [(junk, _)] = *exact
        && templates[junk].pattern.constants() == [[]; 2]
    {
        places.push(0..read.len());
        return Some(junk);
    }
    buffer.clear();
    buffer.extend(read.iter().map(u8::to_ascii_uppercase));
    let (index, spans) =
        exact.chunk_by(|a, b| terminals(a.0) == terminals(b.0)).find_map(|equals| {
            let matches =
                equals.iter().filter_map(|(index, matcher)| Some((*index, matcher.spans(buffer)?)));
            matches.min_by_key(|(_, spans)| spans.last().map(|last| last.start))
        })?;
    *places = spans;
    Some(index)
}

/// Adds the place of each variable in a read of this `length`. Gives the number of variables whose
/// next block the read reaches.
fn find_variables(
    template: &Template,
    cells: &[Cell],
    length: usize,
    places: &mut Vec<Range<usize>>,
) -> usize {
    let start = |cell: &Cell| match *cell {
        Cell::Read(at) | Cell::Skipped(at) | Cell::Lost(at) => {
            place_in_read(at.into(), length).min(length)
        }
        Cell::Unseen => length,
    };
    let end =
        |cell: &Cell| (start(cell) + usize::from(!matches!(cell, Cell::Skipped(_)))).min(length);
    let (mut terminals, mut whole) = (0, 0);
    for (index, pair) in template.pattern.constants().windows(2).enumerate() {
        terminals += pair[0].len();
        let from = cells[..terminals].last().map_or(0, end);
        let next = cells.get(terminals);
        let is_closed = next.is_some_and(|&cell| cell != Cell::Unseen);
        // A UMI may end in T, so the start of poly-T does not mark its end. Its usual length does.
        let is_run = pair[1].first_chunk().is_some_and(is_run);
        let gap = template.reads.as_ref().and_then(|reads| reads.gaps.get(index));
        let fixed = gap.filter(|gap| is_run && is_closed && gap.high == Some(gap.low));
        let to = fixed
            .map_or(next.map_or(length, start), |gap| from.saturating_add(gap.low).min(length));
        places.push(from..to.max(from));
        whole += usize::from(is_closed);
    }
    whole
}

/// Splits the `places` of variables that have several roles into those of their slots. Given the
/// number of variables that are `whole`, it gives that of the slots.
fn divide(template: &Template, places: &mut Vec<Range<usize>>, mut whole: usize) -> usize {
    if template.slots.len() == places.len() {
        return whole;
    }
    for (index, part) in template.parts().enumerate() {
        let (Some(length), Range { start, end }) = (part.length, places[index].clone()) else {
            continue;
        };
        let cut = start.saturating_add(length).min(end);
        places.splice(index..=index, [start..cut, cut..end]);
        whole += usize::from(index < whole || (index == whole && cut - start == length));
    }
    whole
}

fn unknown_bases(cells: &[Cell], strand: &[u8]) -> usize {
    let is_unknown =
        |at: u16| strand[place_in_read(at.into(), strand.len())].eq_ignore_ascii_case(&b'N');
    cells.iter().filter(|cell| matches!(cell, Cell::Read(at) if is_unknown(*at))).count()
}
