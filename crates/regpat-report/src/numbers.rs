//! Numbers as people read them.

/// From here on, numbers are written with a power of ten.
pub(crate) const SCIENTIFIC_FROM: f64 = 1e10;
pub(crate) const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// Three significant digits or the whole integer part, with commas; a power of ten if very large.
pub(crate) fn readable(value: f64) -> String {
    if value >= SCIENTIFIC_FROM {
        return scientific(format!("{value:.1e}"));
    }
    let decimals =
        if value == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 6.0) };
    grouped(value, decimals as usize)
}

pub(crate) fn grouped(value: f64, decimals: usize) -> String {
    let mut text = format!("{value:.decimals$}");
    let first = usize::from(text.starts_with('-'));
    let point = text.find('.').unwrap_or(text.len());
    for at in (first + 1..point).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// Like [`readable`], but with every digit, so that different settings never look alike.
pub(crate) fn exact(value: f64) -> String {
    if value >= SCIENTIFIC_FROM {
        return scientific(format!("{value:e}"));
    }
    grouped(value, value.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len()))
}

fn scientific(text: String) -> String {
    match text.split_once('e') {
        Some((digits, exponent)) => {
            format!("{digits}×{}", power_of_ten(exponent.parse().unwrap_or(0)))
        }
        None => text,
    }
}

pub(crate) fn power_of_ten(exponent: i32) -> String {
    let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| SUPERSCRIPTS[digit as usize]);
    "10".chars().chain(exponent.to_string().chars().map(raise)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        let values = [0.0, 0.03451, 4.42, 13.24, 999.6, 4064.909, 396696831.533, 2.5e28];
        let texts = ["0", "0.0345", "4.42", "13.2", "1,000", "4,065", "396,696,832", "2.5×10²⁸"];
        assert_eq!(values.map(readable), texts);
        assert_eq!([1234.5, 1e10, 1.04e10].map(exact), ["1,234.5", "1×10¹⁰", "1.04×10¹⁰"]);
    }
}
