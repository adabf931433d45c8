//! Learners of regular patterns from positive examples.
