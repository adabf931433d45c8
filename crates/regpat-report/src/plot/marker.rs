//! What tells one series from another: a colour, and for print a form too.

use plotters::prelude::*;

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
pub(super) const INK: RGBColor = RGBColor(31, 41, 55);

type Outline = &'static [(i32, i32)];

/// A disc, a square, two triangles and a diamond. With the colours, they tell 40 series apart.
const FORMS: [Outline; 5] = [
    &[(4, 0), (3, 3), (0, 4), (-3, 3), (-4, 0), (-3, -3), (0, -4), (3, -3)],
    &[(3, 3), (-3, 3), (-3, -3), (3, -3)],
    &[(0, -5), (5, 4), (-5, 4)],
    &[(0, 5), (5, -4), (-5, -4)],
    &[(5, 0), (0, 5), (-5, 0), (0, -5)],
];
/// An open diamond, wide enough to go around a point.
pub(super) const PUBLISHED: Outline = &[(-8, 0), (0, -8), (8, 0), (0, 8), (-8, 0)];
/// A bar with a hook at each end.
pub(super) const BOUND: Outline = &[(-6, 3), (-6, 0), (6, 0), (6, 3)];
/// The same, with its hooks upwards.
pub(super) const LOWER_BOUND: Outline = &[(-6, -3), (-6, 0), (6, 0), (6, -3)];

pub(super) fn colour(series: usize) -> RGBColor {
    COLOURS[series % COLOURS.len()]
}

/// The marker of a series, around the origin.
pub(super) fn point(series: usize) -> Polygon<(i32, i32)> {
    Polygon::new(FORMS[series % FORMS.len()], colour(series).filled())
}
