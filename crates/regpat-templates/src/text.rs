//! Tells text from plain runs of symbols.

/// The most lines that are looked at, spread evenly over the input.
const SAMPLE: usize = 2000;

/// Whether `lines` are text or codes, and so a job for [`learn`](crate::learn).
///
/// If not, they are plain runs of symbols, such as DNA or bits, where a constant may lie anywhere
/// and only statistics can find it. Most of the lines decide, so a title changes nothing.
///
/// ```
/// use regpat_templates::is_text;
///
/// assert!(is_text(&["user ann left", "user bo left"]));
/// assert!(is_text(&["SKU00123", "SKU04410"]));
/// assert!(!is_text(&["GATTACA", "CCGATTAG"]));
/// assert!(!is_text(&["0110100", "10011"]));
/// ```
pub fn is_text(lines: &[impl AsRef<[u8]>]) -> bool {
    let sample = lines.iter().step_by(lines.len().div_ceil(SAMPLE).max(1));
    let sample: Vec<_> =
        sample.map(|line| line.as_ref().trim_ascii()).filter(|line| !line.is_empty()).collect();
    let most = |count: usize| 2 * count > sample.len();
    let worded = sample.iter().filter(|line| !line.iter().all(u8::is_ascii_alphanumeric));
    if most(worded.count()) {
        return true;
    }
    // Codes agree on where their letters and digits are; random symbols do not.
    let mut layouts: Vec<_> = sample.iter().filter_map(|line| layout(line)).collect();
    layouts.sort_unstable();
    layouts.chunk_by(|a, b| a == b).any(|same| 5 * same.len() >= 4 * sample.len())
}

/// Whether `line` starts with a digit, and its number of runs of letters and digits, if it has both.
fn layout(line: &[u8]) -> Option<(bool, usize)> {
    let runs = line.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).count();
    (runs > 1).then(|| (line[0].is_ascii_digit(), runs))
}
