use plotters::coord::Shift;
use plotters::coord::ranged1d::ValueFormatter;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Marks, Plot, Series};
use crate::table::printable;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(120, 94, 240),
    RGBColor(60, 60, 60),
];
const INK: RGBColor = RGBColor(55, 65, 81);
const GRID: RGBColor = RGBColor(229, 231, 235);
const FONT: (&str, u32) = ("sans-serif", 16);
/// The pixels that a character is given, since an SVG's font is not known.
const CHARACTER: usize = 7;
const LEGEND_ROW: i32 = 20;
const MAX_LEGEND: usize = 24;

#[derive(Clone, Copy)]
enum Key {
    Ours(RGBColor),
    Published,
    Bound,
}

/// A legend's entry and its place.
type Entry = (Key, String, (i32, i32));

impl Plot {
    /// A standalone SVG document.
    pub fn svg(&self) -> String {
        let width = if self.is_wide() { 960 } else { 420 };
        let legend = self.legend(width);
        let legend_height = legend.last().map_or(0, |(.., (_, y))| y + LEGEND_ROW);
        let label_height =
            if self.has_upright_labels() { self.x.label_width() * (CHARACTER - 1) } else { 12 };
        let height = if self.is_wide() { 340 } else { 280 } + label_height as i32 + legend_height;

        let mut svg = String::new();
        let draw = |area: Area| -> Drawn {
            area.fill(&WHITE)?;
            let (chart, below) = area.split_vertically(height - legend_height);
            self.draw_chart(&chart, label_height as u32)?;
            legend.iter().try_for_each(|entry| draw_entry(&below, entry))?;
            area.present()
        };
        draw(SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area())
            .expect("writing to a string cannot fail");
        svg
    }

    pub(crate) fn is_wide(&self) -> bool {
        self.x.is_categorical && self.x.ticks.len() > 12
    }

    fn has_upright_labels(&self) -> bool {
        self.x.is_categorical && self.x.ticks.len() * (self.x.label_width() + 1) * CHARACTER > 340
    }

    fn draw_chart(&self, area: &Area, label_height: u32) -> Drawn {
        let text = FONT.into_font().color(&INK);
        let title: String = printable(&self.title).collect();
        area.draw_text(&title, &(FONT.0, 18, FontStyle::Bold).into_font().color(&INK), (12, 10))?;
        let mut chart = ChartBuilder::on(area)
            .margin(12)
            .margin_top(38)
            .x_label_area_size(label_height + 32)
            .y_label_area_size((self.y.label_width() * CHARACTER + 16) as u32)
            .build_cartesian_2d(self.x.clone(), self.y.clone())?;
        let is_upright = self.has_upright_labels();
        (chart.configure_mesh().disable_x_mesh())
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID)
            .axis_style(INK)
            .label_style(text.clone())
            .x_label_formatter(&|x| if is_upright { String::new() } else { self.x.format_ext(x) })
            .axis_desc_style(text)
            .x_desc(printable(&self.x.title).collect::<String>())
            .draw()?;
        // Plotters centres a label on its tick, which would run an upright one across the axis.
        let upright = FONT.into_font().transform(FontTransform::Rotate90).color(&INK);
        let upright = upright.pos(Pos::new(HPos::Left, VPos::Center));
        for (place, label) in self.x.ticks.iter().filter(|_| is_upright) {
            let (x, y) = chart.backend_coord(&(*place, self.y.range().start));
            area.draw_text(label, &upright, (x, y + 9))?;
        }

        for (Series { points, .. }, colour) in self.series.iter().zip(COLOURS.into_iter().cycle()) {
            let marked = |mark: fn(&Marks) -> Option<f64>| {
                points.iter().filter_map(move |(x, marks)| Some((*x, mark(marks)?)))
            };
            if !self.x.is_categorical {
                chart.draw_series(LineSeries::new(
                    marked(|m| m.value),
                    colour.mix(0.7).stroke_width(2),
                ))?;
                chart.draw_series(DashedLineSeries::new(
                    marked(|m| m.bound),
                    6,
                    4,
                    colour.into(),
                ))?;
            }
            chart.draw_series(points.iter().filter_map(|(x, marks)| {
                let (value, (low, high)) = marks.value.zip(marks.interval)?;
                Some(ErrorBar::new_vertical(*x, low, value, high, colour.filled(), 6))
            }))?;
            chart.draw_series(marked(|m| m.value).map(|at| Circle::new(at, 3, colour.filled())))?;
            chart.draw_series(marked(|m| m.bound).map(|at| TriangleMarker::new(at, 4, colour)))?;
            let diamonds =
                marked(|m| m.published).map(|at| EmptyElement::at(at) + diamond((0, 0), colour));
            chart.draw_series(diamonds)?;
        }
        Ok(())
    }

    /// The entries, flowing from left to right and then down.
    fn legend(&self, width: i32) -> Vec<Entry> {
        let any = |mark: fn(&Marks) -> Option<f64>| {
            self.series.iter().flat_map(|series| &series.points).any(|(_, m)| mark(m).is_some())
        };
        let named = self.series.iter().zip(COLOURS.into_iter().cycle()).take(MAX_LEGEND);
        let mut keys: Vec<_> =
            named.map(|(series, colour)| (Key::Ours(colour), &*series.name)).collect();
        keys.extend(any(|marks| marks.published).then_some((Key::Published, "published")));
        keys.extend(any(|marks| marks.bound).then_some((Key::Bound, "upper bound")));

        let (mut x, mut y) = (16, 4);
        let place = |(key, name): (Key, &str)| {
            let name: String = printable(if name.is_empty() { "measured" } else { name }).collect();
            let room = (name.chars().count().min(200) * CHARACTER + 36) as i32;
            if x > 16 && x + room > width {
                (x, y) = (16, y + LEGEND_ROW);
            }
            x += room;
            (key, name, (x - room, y))
        };
        keys.into_iter().map(place).collect()
    }
}

fn draw_entry(area: &Area, (key, name, (x, y)): &Entry) -> Drawn {
    let centre = (x + 6, y + 4);
    match *key {
        Key::Ours(colour) => area.draw(&Circle::new(centre, 4, colour.filled()))?,
        Key::Published => area.draw(&diamond(centre, INK))?,
        Key::Bound => area.draw(&TriangleMarker::new(centre, 5, INK))?,
    }
    let style = FONT.into_font().color(&INK).pos(Pos::new(HPos::Left, VPos::Center));
    area.draw_text(name, &style, (x + 18, centre.1))
}

fn diamond((x, y): (i32, i32), colour: RGBColor) -> PathElement<(i32, i32)> {
    PathElement::new([(x - 7, y), (x, y - 7), (x + 7, y), (x, y + 7), (x - 7, y)], colour)
}
