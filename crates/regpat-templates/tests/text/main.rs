//! Mining, learning and labelling text. The properties have programs of their own, for long runs.

mod corpus;
mod files;
mod floods;
mod learn;
mod limits;
mod mine;
mod rules;
mod secrets;
mod slots;
mod stored;
mod stretches;
mod update;
