//! A read's *view*: the part of it that is searched and aligned.

use crate::model::UNKNOWN;
use crate::tuning::VIEW;

/// The places in a view that stand for the middle of a long read. They hold no symbol, so that a slot
/// always lies there, and no block runs from one end of the read into the other.
const MIDDLE: usize = 24;
/// The symbols that are kept of each end.
pub(crate) const END: usize = (VIEW - MIDDLE) / 2;

/// `read`, or if it is longer than [`VIEW`], its two ends joined in `buffer`.
pub(crate) fn view<'a>(read: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    if read.len() <= VIEW {
        return read;
    }
    buffer.clear();
    buffer.extend(&read[..END]);
    buffer.extend([UNKNOWN; MIDDLE]);
    buffer.extend(&read[read.len() - END..]);
    buffer
}

/// The place in a read of this `length` that is `at` in its view.
pub(crate) fn place_in_read(at: usize, length: usize) -> usize {
    if at > VIEW / 2 { at + length.saturating_sub(VIEW) } else { at }
}
