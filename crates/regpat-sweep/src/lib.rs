//! The command line that runs regpat sweeps, for any set of learners.
