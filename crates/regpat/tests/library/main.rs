//! The library, used as a program uses it.

mod diff;
mod learn;
mod profile;
mod saving;
mod table;
mod verdicts;
