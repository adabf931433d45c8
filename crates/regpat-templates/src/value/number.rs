//! The number that a value stands for.

use crate::vocabulary::words::UNITS;

/// A number in its unit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quantity<'t> {
    /// It is finite.
    pub number: f64,
    /// `ms` for any duration and `B` for any size; otherwise as it was written, which may be nothing.
    pub unit: &'t str,
}

impl<'t> Quantity<'t> {
    /// What a minute is, where `m` means one. Alone it may as well be a metre or a thousandth.
    pub const MINUTE: Self = Self { number: 6e4, unit: "ms" };

    /// The quantity that all of `value` is.
    ///
    /// ```
    /// use regpat_templates::Quantity;
    ///
    /// let parts = |value: &'static str| Quantity::of(value.as_bytes()).map(|q| (q.number, q.unit));
    /// assert_eq!(parts("1m16s"), Some((76_000.0, "ms")));
    /// assert_eq!(parts("1,200 KiB"), Some((1_228_800.0, "B")));
    /// assert_eq!(parts("2e3rpm"), Some((2000.0, "rpm")));
    /// assert_eq!(parts("1.2.3"), None);
    /// ```
    pub fn of(value: &'t [u8]) -> Option<Self> {
        let (mut sum, mut rest) = term(str::from_utf8(value).ok()?.trim_ascii())?;
        // Only a duration has several terms, as in `1h2m`.
        while !rest.is_empty() {
            let (next, more) = term(rest)?;
            let (first, next) = (sum.in_milliseconds()?, next.in_milliseconds()?);
            (sum, rest) = (Self { number: first + next.copysign(first), ..Self::MINUTE }, more);
        }
        Some(sum).filter(|sum| sum.number.is_finite())
    }

    fn in_milliseconds(self) -> Option<f64> {
        let minutes = (self.unit == "m").then_some(self.number * Self::MINUTE.number);
        minutes.or((self.unit == Self::MINUTE.unit).then_some(self.number))
    }
}

/// The number and the unit that `text` starts with, and the rest.
fn term(text: &str) -> Option<(Quantity<'_>, &str)> {
    let is_in_number = |&(at, c): &(usize, char)| match c {
        'e' | 'E' => text[at + 1..].starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c)),
        ',' => text[at + 1..].bytes().take_while(u8::is_ascii_digit).count() == 3,
        _ => c.is_ascii_digit() || "+-.".contains(c),
    };
    let (digits, rest) = text.split_at(text.char_indices().take_while(is_in_number).count());
    let number: f64 = digits.parse().or_else(|_| digits.replace(',', "").parse()).ok()?;
    let rest = rest.trim_ascii_start();
    let is_in_unit = |c: char| c.is_alphabetic() || c == '%' || c == '/';
    let (unit, rest) = rest.split_at(rest.find(|c| !is_in_unit(c)).unwrap_or(rest.len()));
    let converted = UNITS.iter().filter(|_| !unit.is_empty()).find_map(|(base, sizes)| {
        let is_named = |names: &str| names.split(' ').any(|name| name.eq_ignore_ascii_case(unit));
        let (size, _) = sizes.iter().find(|(_, names)| is_named(names))?;
        // 0.3 µs is 0.0003 ms, which a division gives and a product misses.
        let number = if *size < 1.0 { number / size.recip().round() } else { number * size };
        Some(Quantity { number, unit: base })
    });
    (!unit.is_empty() || rest.is_empty())
        .then_some((converted.unwrap_or(Quantity { number, unit }), rest))
}
