//! Tells text from plain runs of symbols.

use regpat_core::LineKind;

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
    LineKind::is_text(lines)
}
