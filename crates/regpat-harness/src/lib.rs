//! Reproducible parallel sweeps of regular pattern learners, from a TOML config.
