//! Classes of bytes, and searches for their runs.

use wide::u8x16;

/// The first place from `from` on with a digit, a backtick, or one of `-./:;<=\"{`.
///
/// Nearly every value holds one of these, so the plain words between them need not be read.
#[inline(always)]
pub(crate) fn find_clue(line: &[u8], mut from: usize) -> Option<usize> {
    let clues = |bytes: [u8; 16]| {
        let bytes = u8x16::from_array(bytes);
        let equal = |mark| bytes.simd_eq(u8x16::splat(mark));
        (within(bytes, b'-', b'=') | equal(b'\\') | equal(b'"') | equal(b'{') | equal(b'`'))
            .to_bitmask()
    };
    while let Some(&bytes) = line[from..].first_chunk() {
        match clues(bytes) {
            0 => from += 16,
            clues => return Some(from + clues.trailing_zeros() as usize),
        }
    }
    let rest = &line[from..];
    let clues = match line.last_chunk() {
        Some(&bytes) => clues(bytes) >> (16 - rest.len()),
        None => clues(std::array::from_fn(|at| rest.get(at).copied().unwrap_or(b' '))),
    };
    (clues != 0).then(|| from + clues.trailing_zeros() as usize)
}

/// `bytes` with a zero for each digit.
#[inline(always)]
pub(crate) fn zeroed(bytes: &[u8; 16]) -> [u8; 16] {
    let bytes = u8x16::from_array(*bytes);
    (bytes & !(within(bytes, b'0', b'9') & u8x16::splat(0x0F))).to_array()
}

#[inline(always)]
fn within(bytes: u8x16, low: u8, high: u8) -> u8x16 {
    let offset = bytes - u8x16::splat(low);
    offset.min(u8x16::splat(high - low)).simd_eq(offset)
}

/// The start of the run of bytes that pass `test` and end at `end`, not before `floor`.
#[inline(always)]
pub(crate) fn run_start(line: &[u8], floor: usize, end: usize, test: impl Fn(u8) -> bool) -> usize {
    end - line[floor..end].iter().rev().take_while(|&&byte| test(byte)).count()
}

/// The end of the run of bytes that pass `test` and start at `start`.
#[inline(always)]
pub(crate) fn run_end(line: &[u8], start: usize, test: impl Fn(u8) -> bool) -> usize {
    start + line[start..].iter().take_while(|&&byte| test(byte)).count()
}

/// Whether `byte` is an ASCII letter, a digit or `_`.
#[inline(always)]
pub(crate) fn is_in_word(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

#[inline(always)]
pub(crate) fn is_in_key(byte: u8) -> bool {
    is_in_word(byte) || matches!(byte, b'.' | b'-' | b'@')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wide_searches_agree_with_plain_ones_for_each_byte_at_each_place() {
        for (byte, length) in (0..=u8::MAX).flat_map(|byte| [1, 15, 16, 37].map(|n| (byte, n))) {
            for place in 0..length {
                let mut line = vec![b'x'; length];
                line[place] = byte;
                let zero = |&byte: &u8| if byte.is_ascii_digit() { b'0' } else { byte };
                if let Some(chunk) = line.first_chunk() {
                    assert_eq!(zeroed(chunk), chunk.each_ref().map(zero));
                }
                for from in [0, place, place + 1] {
                    let is_clue = |&at: &usize| b"0123456789-./:;<=\\\"{`".contains(&line[at]);
                    assert_eq!(find_clue(&line, from), (from..length).find(is_clue));
                }
            }
        }
    }
}
