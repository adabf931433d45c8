//! Regular patterns: parsing, linear-time matching, and exact comparison of their languages.
