use plotters::coord::ranged1d::ValueFormatter;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Axis;
use super::legend::{Area, CHARACTER, Drawn, FONT, Legend};
use super::marker::{self, BOUND, INK, LOWER_BOUND, PUBLISHED};
use super::series::Series;
use crate::table::printable;

const GRID: RGBColor = RGBColor(229, 231, 235);
/// In pixels: for a column of a paper, and for a page's width.
const SIZES: [(i32, i32); 2] = [(500, 320), (960, 360)];
/// With more categories than this, a plot takes the page's width.
const FEW_CATEGORIES: usize = 12;

/// Two axes and some lines.
#[derive(Clone, Debug)]
pub(super) struct Chart {
    pub(super) x: Axis,
    pub(super) y: Axis,
    pub(super) series: Vec<Series>,
    /// Whether the line y = x is drawn.
    pub(super) has_diagonal: bool,
}

type Canvas<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>;

impl Chart {
    pub(super) fn svg(&self) -> String {
        let legend = Legend::new(&self.series, self.has_diagonal);
        let (width, height) = SIZES[usize::from(self.is_wide())];
        let title_width = (self.x.title.chars().count() * CHARACTER) as i32 + 2 * self.indent();
        let width = width.max(legend.least_width()).max(title_width);
        let upright_height = (self.x.label_width() * CHARACTER) as i32;
        let label_height = if self.has_upright_labels(width) { upright_height } else { 12 };
        let size = (width as u32, (height + label_height + legend.height(width)) as u32);

        let mut svg = String::new();
        let draw = |area: Area| -> Drawn {
            area.fill(&WHITE)?;
            let (chart, below) = area.split_vertically(height + label_height);
            self.draw(&chart, label_height)?;
            legend.draw(&below, self.indent())?;
            area.present()
        };
        draw(SVGBackend::with_string(&mut svg, size).into_drawing_area())
            .expect("writing to a string cannot fail");
        svg
    }

    pub(super) fn is_wide(&self) -> bool {
        self.x.is_categorical && self.x.ticks.len() > FEW_CATEGORIES
    }

    /// The room for the y axis's labels and title.
    fn indent(&self) -> i32 {
        (self.y.label_width() * CHARACTER + 36) as i32
    }

    fn has_upright_labels(&self, width: i32) -> bool {
        let needed = self.x.ticks.len() * (self.x.label_width() + 1) * CHARACTER;
        self.x.is_categorical && needed as i32 > width - self.indent() - 30
    }

    fn draw(&self, area: &Area, label_height: i32) -> Drawn {
        let text = FONT.into_font().color(&INK);
        let mut canvas = ChartBuilder::on(area)
            .margin(10)
            .margin_right(22)
            .x_label_area_size(label_height + 32)
            .y_label_area_size(self.indent())
            .build_cartesian_2d(self.x.clone(), self.y.clone())?;
        let is_upright = self.has_upright_labels(area.dim_in_pixel().0 as i32);
        (canvas.configure_mesh().disable_x_mesh())
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID)
            .axis_style(INK)
            .label_style(text.clone())
            .x_label_formatter(&|x| if is_upright { String::new() } else { self.x.format_ext(x) })
            .axis_desc_style(text)
            .x_desc(printable(&self.x.title).collect::<String>())
            .y_desc(printable(&self.y.title).collect::<String>())
            .draw()?;
        // Plotters centres a label on its tick, which would run an upright one across the axis.
        let upright = FONT.into_font().transform(FontTransform::Rotate90).color(&INK);
        let upright = upright.pos(Pos::new(HPos::Left, VPos::Center));
        for (place, label) in self.x.ticks.iter().filter(|_| is_upright) {
            let (x, y) = canvas.backend_coord(&(*place, self.y.range().start));
            area.draw_text(label, &upright, (x, y + 9))?;
        }
        if self.has_diagonal {
            let ends = [self.x.range().start, self.x.range().end].map(|end| (end, end));
            canvas.draw_series(LineSeries::new(ends, INK))?;
        }
        self.series
            .iter()
            .enumerate()
            .try_for_each(|(index, series)| draw_series(&mut canvas, series, index))
    }
}

fn draw_series(canvas: &mut Canvas, series: &Series, index: usize) -> Drawn {
    let colour = marker::colour(index);
    canvas.draw_series(LineSeries::new(
        series.marked(|m| m.value),
        colour.mix(0.8).stroke_width(2),
    ))?;
    let upper: Vec<_> = series.marked(|marks| marks.bound).collect();
    let lower: Vec<_> = series.marked(|marks| marks.lower_bound).collect();
    for bounds in [&upper, &lower] {
        canvas.draw_series(DashedLineSeries::new(bounds.clone(), 6, 4, colour.into()))?;
    }
    if let Some(fit) = series.fit {
        canvas.draw_series(DashedLineSeries::new(fit.ends, 3, 3, colour.into()))?;
    }
    for &(x, marks) in &series.points {
        let Some((low, high)) = marks.interval else { continue };
        let cap = |y| EmptyElement::at((x, y)) + PathElement::new([(-3, 0), (3, 0)], colour);
        canvas.draw_series([PathElement::new([(x, low), (x, high)], colour)])?;
        canvas.draw_series([low, high].map(cap))?;
    }
    canvas.draw_series(
        series.marked(|m| m.value).map(|at| EmptyElement::at(at) + marker::point(index)),
    )?;
    let bounds = upper.into_iter().map(|at| (at, BOUND));
    let bounds = bounds.chain(lower.into_iter().map(|at| (at, LOWER_BOUND)));
    let outlined = bounds.chain(series.marked(|marks| marks.published).map(|at| (at, PUBLISHED)));
    canvas.draw_series(
        outlined.map(|(at, outline)| EmptyElement::at(at) + PathElement::new(outline, colour)),
    )?;
    Ok(())
}
