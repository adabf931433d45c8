//! Gives each read its template.

use std::ops::Range;

use regpat_core::{Template, is_blank};

use crate::align::{Aligner, Alignment, Cell, Found, Panel};
use crate::strand::turn;
use crate::view::{place_in_read, view};

/// Labels reads with templates, at the tolerance that each template states.
///
/// A read gets the template that it gives the most evidence for, among those that it gives enough.
/// Failing that it gets `*`, if that is among them. Case does not matter. It keeps buffers, so give
/// each thread a clone.
#[derive(Clone, Debug)]
pub struct Labeler {
    templates: Vec<Template>,
    /// The template of each of the panel's layouts.
    aligned: Vec<usize>,
    panel: Panel,
    junk: Option<usize>,
    ends: Vec<u8>,
    other_strand: Vec<u8>,
    places: Vec<Range<usize>>,
}

/// A read's template, and how it lies in the read.
#[derive(Clone, Copy, Debug)]
pub struct Label<'a> {
    /// The template's index in [`Labeler::templates`].
    pub index: usize,
    /// The template.
    pub template: &'a Template,
    /// The values of its slots. Those that lie past the end of a read that is cut short are empty.
    pub found: Found<'a>,
    /// The terminals that the read holds, rightly or not, and how many of them it has as N.
    pub(crate) terminals: usize,
    pub(crate) unknown: usize,
    /// The slots that a terminal in the read closes.
    pub(crate) whole_slots: usize,
}

impl Labeler {
    /// Prepares `templates`. Those without [`reads`](Template::reads) are for text, and never match.
    pub fn new(templates: Vec<Template>) -> Self {
        let layout = |(index, template): (usize, &Template)| {
            Some((index, (Aligner::of(template)?, f64::from(template.reads.as_ref()?.evidence))))
        };
        let mut layouts: Vec<_> = templates.iter().enumerate().filter_map(layout).collect();
        // So that a tie does not depend on the order of a file.
        layouts.sort_by_key(|&(index, _)| templates[index].id);
        let (aligned, layouts) = layouts.into_iter().unzip();
        let is_junk =
            |t: &Template| t.pattern.terminal_count() == 0 && t.pattern.variable_count() == 1;
        Self {
            junk: templates.iter().position(is_junk),
            templates,
            aligned,
            panel: Panel::new(layouts),
            ends: Vec::new(),
            other_strand: Vec::new(),
            places: Vec::new(),
        }
    }

    /// The templates, in the order that they were given.
    pub fn templates(&self) -> &[Template] {
        &self.templates
    }

    /// The template of `read`. None if it is blank, or fits none.
    pub fn label<'a>(&'a mut self, read: &'a [u8]) -> Option<Label<'a>> {
        let Self { templates, aligned, panel, junk, ends, other_strand, places } = self;
        if is_blank(read) {
            return None;
        }
        places.clear();
        let Some(pick) = panel.pick(view(read, ends), None) else {
            places.push(0..read.len());
            let (index, found) =
                ((*junk)?, Found { errors: 0, reversed: false, strand: read, places });
            let template = &templates[index];
            return Some(Label {
                index,
                template,
                found,
                terminals: 0,
                unknown: 0,
                whole_slots: 0,
            });
        };
        let strand = if pick.reversed {
            turn(read, other_strand);
            other_strand
        } else {
            read
        };
        let (index, Alignment { cells, errors, .. }) = (aligned[pick.layout], pick.alignment);
        let template = &templates[index];
        let whole_slots = find_slots(template, cells, strand.len(), places);
        let terminals = cells.iter().filter(|cell| cell.span().is_some()).count();
        let is_dna = template.reads.as_ref().is_some_and(|reads| reads.symbols == 4);
        let unknown = if *errors > 0 && is_dna { unknown_bases(cells, strand) } else { 0 };
        let found = Found { errors: *errors, reversed: pick.reversed, strand, places };
        Some(Label {
            index,
            template,
            found,
            terminals,
            unknown: unknown.min(*errors),
            whole_slots,
        })
    }
}

/// Adds the place of each slot in a read of this `length`, and counts those that are closed.
fn find_slots(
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
    for constant in &template.pattern.constants()[..template.pattern.variable_count()] {
        terminals += constant.len();
        let from = cells[..terminals].last().map_or(0, end);
        let next = cells.get(terminals);
        places.push(from..next.map_or(length, start).max(from));
        whole += usize::from(next.is_some_and(|&cell| cell != Cell::Unseen));
    }
    whole
}

fn unknown_bases(cells: &[Cell], strand: &[u8]) -> usize {
    let is_unknown =
        |at: u16| strand[place_in_read(at.into(), strand.len())].eq_ignore_ascii_case(&b'N');
    cells.iter().filter(|cell| matches!(cell, Cell::Read(at) if is_unknown(*at))).count()
}
