//! Classes of bytes, and searches for their runs.

use wide::u8x16;

/// The first place from `from` on with a digit, a dot, a slash, a double quote or an equals sign.
///
/// Every value holds one of these, or follows one.
#[inline(always)]
pub(crate) fn find_clue(line: &[u8], from: usize) -> Option<usize> {
    let equal = |bytes: u8x16, mark| bytes.simd_eq(u8x16::splat(mark));
    find(line, from, |bytes| {
        within(bytes, b'.', b'9') | equal(bytes, b'\\') | equal(bytes, b'"') | equal(bytes, b'=')
    })
}

/// The same as `run_end` for `CHUNK`, but with no branch for each byte.
#[inline(always)]
pub(crate) fn chunk_end(line: &[u8], from: usize) -> usize {
    let ranges = [b"-9", b"@Z", b"az", b"++", b"\\\\", b"__", b"~~"];
    let outside = |bytes| {
        !ranges.iter().fold(u8x16::ZERO, |inside, &&[low, high]| inside | within(bytes, low, high))
    };
    find(line, from, outside).unwrap_or(line.len())
}

/// The runs of `line` that are [in words](is_in_word).
#[inline]
pub(crate) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let inside = |bytes| {
        [b"09", b"AZ", b"az", b"__", b"\x80\xFF"]
            .iter()
            .fold(u8x16::ZERO, |inside, &&[low, high]| inside | within(bytes, low, high))
    };
    // A bit for each of the sixteen places before `read` where a word starts or ends.
    let (mut read, mut edges, mut ended_inside) = (0, 0u32, 0);
    let mut next_edge = move || {
        while edges == 0 {
            let rest = line.get(read..)?;
            let marks = |bytes: [u8; 16]| inside(u8x16::from_array(bytes)).to_bitmask();
            let marks = match (rest.first_chunk(), line.last_chunk()) {
                (Some(&bytes), _) => marks(bytes),
                (None, Some(&bytes)) => marks(bytes) >> (16 - rest.len()),
                (None, None) => marks(std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0))),
            };
            edges = (marks ^ (marks << 1 | ended_inside)) & 0xFFFF;
            (read, ended_inside) = (read + 16, marks >> 15);
        }
        let edge = read - 16 + edges.trailing_zeros() as usize;
        edges &= edges - 1;
        Some(edge)
    };
    std::iter::from_fn(move || Some(&line[next_edge()?..next_edge()?]))
}

pub(crate) fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The first place from `from` on that `test` marks. It sees sixteen bytes at a time.
#[inline(always)]
fn find(line: &[u8], mut from: usize, test: impl Fn(u8x16) -> u8x16) -> Option<usize> {
    let marks = |bytes: [u8; 16]| test(u8x16::from_array(bytes)).to_bitmask();
    while let Some(&bytes) = line[from..].first_chunk() {
        match marks(bytes) {
            0 => from += 16,
            marks => return Some(from + marks.trailing_zeros() as usize),
        }
    }
    let rest = &line[from..];
    let marks = match line.last_chunk() {
        Some(&bytes) => marks(bytes) >> (16 - rest.len()),
        None => marks(std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0))),
    };
    Some(from + marks.trailing_zeros() as usize).filter(|&at| at < line.len())
}

/// `line` with a zero for each digit, written to `room`.
#[inline]
pub(crate) fn with_zeros<'r>(line: &[u8], room: &'r mut Vec<u8>) -> &'r [u8] {
    if room.len() < line.len() {
        room.resize(line.len(), 0);
    }
    let room = &mut room[..line.len()];
    line.as_chunks().0.iter().zip(room.as_chunks_mut().0).for_each(|(from, to)| *to = zeroed(from));
    match (line.last_chunk(), room.last_chunk_mut()) {
        (Some(from), Some(to)) => *to = zeroed(from),
        _ => line
            .iter()
            .zip(room.iter_mut())
            .for_each(|(&from, to)| *to = if is(from, DIGIT) { b'0' } else { from }),
    }
    room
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

/// The start of the run of `class` that ends at `end`, not before `floor`.
pub(crate) fn run_start(line: &[u8], floor: usize, end: usize, class: u8) -> usize {
    line[floor..end].iter().rposition(|&byte| !is(byte, class)).map_or(floor, |at| floor + at + 1)
}

/// The end of the run of `class` that starts at `start`.
pub(crate) fn run_end(line: &[u8], start: usize, class: u8) -> usize {
    line[start..].iter().position(|&byte| !is(byte, class)).map_or(line.len(), |at| start + at)
}

/// `word` in lower case, if it fits into `room`.
#[inline]
pub(crate) fn lower_case<'r>(word: &[u8], room: &'r mut [u8]) -> Option<&'r [u8]> {
    let lower = room.get_mut(..word.len())?;
    lower.iter_mut().zip(word).for_each(|(lower, byte)| *lower = byte.to_ascii_lowercase());
    Some(lower)
}

pub(crate) fn all(text: &[u8], class: u8) -> bool {
    text.iter().all(|&byte| is(byte, class))
}

pub(crate) fn is(byte: u8, class: u8) -> bool {
    CLASSES[usize::from(byte)] & class != 0
}

pub(crate) const LETTER: u8 = 1;
pub(crate) const DIGIT: u8 = 1 << 1;
pub(crate) const UNDER: u8 = 1 << 2;
pub(crate) const HEX: u8 = 1 << 3;
/// Joins the parts of a value.
pub(crate) const JOINER: u8 = 1 << 4;
pub(crate) const SLASH: u8 = 1 << 5;
/// Ends a path.
pub(crate) const FENCE: u8 = 1 << 6;
/// Joins the parts of a key.
pub(crate) const IN_KEY: u8 = 1 << 7;
/// What a chunk is made of: the stretch of a line that is judged as a whole.
pub(crate) const CHUNK: u8 = LETTER | DIGIT | UNDER | JOINER;

const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'0'..=b'9' => DIGIT | HEX,
            b'a'..=b'f' | b'A'..=b'F' => LETTER | HEX,
            b'g'..=b'z' | b'G'..=b'Z' => LETTER,
            b'_' => UNDER,
            b'/' | b'\\' => JOINER | SLASH,
            b'.' | b'-' | b'@' => JOINER | IN_KEY,
            b'+' | b'~' => JOINER,
            ..=b' ' | b'"' | b'\'' | b'`' | b'|' => FENCE,
            b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' => FENCE,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wide_searches_agree_with_the_table_for_each_byte_at_each_place() {
        for (byte, length) in (0..=u8::MAX).flat_map(|byte| [1, 15, 16, 37].map(|n| (byte, n))) {
            for place in 0..length {
                let mut line = vec![b'x'; length];
                line[place] = byte;
                let plain = line.split(|&byte| !is_in_word(byte)).filter(|word| !word.is_empty());
                assert!(words(&line).eq(plain));
                let zero = |&byte: &u8| if byte.is_ascii_digit() { b'0' } else { byte };
                assert!(
                    with_zeros(&line, &mut Vec::new()).iter().copied().eq(line.iter().map(zero))
                );
                for from in [0, place, place + 1] {
                    let is_clue =
                        |&at: &usize| is(line[at], DIGIT | SLASH) || b".\"=".contains(&line[at]);
                    assert_eq!(find_clue(&line, from), (from..length).find(is_clue));
                    assert_eq!(chunk_end(&line, from), run_end(&line, from, CHUNK));
                }
            }
        }
    }
}
