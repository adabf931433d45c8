//! Templates of real text: one regular pattern for like lines, or a union for a log.
