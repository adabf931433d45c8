//! The key below a plot.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::shortened;
use super::marker::{self, BOUND, INK, LOWER_BOUND, PUBLISHED};
use super::series::{Marks, Series};

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(super) const FONT: (&str, u32) = ("sans-serif", 16);
/// The pixels that a character is given, since an SVG's font is not known.
pub(super) const CHARACTER: usize = 7;
const ROW: i32 = 20;
const MARGIN: i32 = 16;
/// As many as the markers tell apart.
const MAX_SERIES: usize = 40;

/// Entries in columns of one width.
pub(super) struct Legend(Vec<(Key, String)>);

#[derive(Clone, Copy)]
enum Key {
    Series(usize),
    Outline(&'static [(i32, i32)]),
    None,
}

impl Legend {
    pub(super) fn new(series: &[Series], has_diagonal: bool) -> Self {
        let entry = |(index, series): (usize, &Series)| {
            (Key::Series(index), shortened(&series.label(), index))
        };
        let mut entries: Vec<_> = series.iter().enumerate().take(MAX_SERIES).map(entry).collect();
        if series.len() > MAX_SERIES {
            entries.push((Key::None, format!("and {} more", series.len() - MAX_SERIES)));
        }
        let any = |mark: fn(&Marks) -> Option<f64>| {
            series.iter().any(|s| s.marked(mark).next().is_some())
        };
        let others = [
            (any(|marks| marks.published), PUBLISHED, "published"),
            (any(|marks| marks.bound), BOUND, "upper bound"),
            (any(|marks| marks.lower_bound), LOWER_BOUND, "lower bound"),
            (has_diagonal, &[(-7, 5), (7, -5)], "as claimed"),
        ];
        let shown = others.into_iter().filter(|(is_shown, ..)| *is_shown);
        entries.extend(shown.map(|(_, outline, name)| (Key::Outline(outline), name.to_owned())));
        Self(entries)
    }

    /// The width that its longest entry needs.
    pub(super) fn least_width(&self) -> i32 {
        MARGIN + self.column_width()
    }

    pub(super) fn height(&self, width: i32) -> i32 {
        self.0.len().div_ceil(self.columns(width)) as i32 * ROW + 6
    }

    /// Draws the entries across `area`, centred on the part right of `indent`.
    pub(super) fn draw(&self, area: &Area, indent: i32) -> Drawn {
        let width = area.dim_in_pixel().0 as i32;
        let columns = self.columns(width);
        let spare = width - columns as i32 * self.column_width();
        let left = ((spare + indent) / 2).min(spare).max(MARGIN);
        let style = FONT.into_font().color(&INK).pos(Pos::new(HPos::Left, VPos::Center));
        for (index, (key, name)) in self.0.iter().enumerate() {
            let x = left + (index % columns) as i32 * self.column_width() + 10;
            let y = (index / columns) as i32 * ROW + 10;
            let at = EmptyElement::at((x, y));
            match *key {
                Key::Series(series) => {
                    let line = PathElement::new(
                        [(-10, 0), (10, 0)],
                        marker::colour(series).stroke_width(2),
                    );
                    area.draw(&(at + line + marker::point(series)))?;
                }
                Key::Outline(outline) => area.draw(&(at + PathElement::new(outline, INK)))?,
                Key::None => {}
            }
            area.draw_text(name, &style, (x + 16, y))?;
        }
        Ok(())
    }

    fn column_width(&self) -> i32 {
        let longest = self.0.iter().map(|(_, name)| name.chars().count()).max().unwrap_or(0);
        (longest * CHARACTER + 40) as i32
    }

    /// As few as give the least number of rows.
    fn columns(&self, width: i32) -> usize {
        let most = ((width - MARGIN) / self.column_width()).max(1) as usize;
        self.0.len().div_ceil(self.0.len().div_ceil(most).max(1)).max(1)
    }
}
