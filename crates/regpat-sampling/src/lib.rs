//! Random regular patterns, and exact simulated sources of their examples.
