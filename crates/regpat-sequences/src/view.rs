//! The part of a read that is looked at.

use crate::tuning::VIEW;

/// `read`, or if it is longer than [`VIEW`], its two ends joined in `buffer`.
pub(crate) fn view<'a>(read: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    if read.len() <= VIEW {
        return read;
    }
    buffer.clear();
    buffer.extend(&read[..VIEW / 2]);
    buffer.extend(&read[read.len() - VIEW / 2..]);
    buffer
}

/// The place in a read of this `length` that is `at` in its view.
pub(crate) fn place_in_read(at: usize, length: usize) -> usize {
    if at > VIEW / 2 { at + length.saturating_sub(VIEW) } else { at }
}
