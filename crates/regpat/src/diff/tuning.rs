//! The numbers that decide what is a finding, and what is shown.

/// The share of the findings of kind more or less that may be chance, on average; and likewise of
/// the new values. Two samples of one log then give a finding in about one run of fifty.
pub(super) const FALSE_DISCOVERY_RATE: f64 = 0.01;
/// A value that tells of a failure is always reported. With a greater chance than this it is no
/// change of its slot, but a new kind of record, like the one line of a new template.
pub(super) const CHANCE_OF_WORSE: f64 = 0.035;
/// A smaller factor is no finding however sure it is, since real logs drift that much by the hour.
pub(super) const LEAST_FACTOR: f64 = 1.25;
/// A template with fewer records says too little of how long a log is.
pub(super) const LEAST_FOR_SCALE: u64 = 20;

/// A slot had few values if it had at most this many: HTTP's usual statuses fit.
pub(super) const FEW_VALUES: usize = 16;
/// A slot that has more new values than this is one of names, and those are no news.
pub(super) const MAX_NEW_VALUES: usize = 8;
/// A slot's values are settled once it has had this many records for each.
pub(super) const RECORDS_A_VALUE: u64 = 5;

// The next three were chosen on labelled build logs, where any nearby values score alike.

/// The most known lines between two new ones of one event.
pub(super) const MAX_GAP: u64 = 1;
/// The most other lines between two lines of one failure.
pub(super) const MAX_GAP_IN_FAILURE: u64 = 4;
/// How far after its last word of failure new lines still explain a failure.
pub(super) const AFTERMATH: u64 = 40;
/// The most templates that are still there, between two gone ones of one finding.
pub(super) const MAX_GAP_IN_GONE: usize = 3;

/// The most findings in the short report, which with their lines fill about two screens.
pub(super) const MAX_SHOWN: usize = 10;
/// The most kinds of record in its findings that neither sound like trouble nor were tested. A long
/// stretch of calm lines is a step's ordinary output, and an excerpt says little of it.
pub(super) const MAX_MINOR_KINDS: usize = 10;
/// Beside a failure, other news is shown only if it is no more than this many findings.
pub(super) const MAX_BESIDE_FAILURE: usize = 2;
/// The most findings of gone templates that may be gone by chance.
pub(super) const MAX_GONE_SHOWN: usize = 2;

// These bound the memory, whatever the logs' lengths.

/// The most lines that are kept, besides the first of each template and value: some 20 MB.
pub(super) const MAX_MARKS: usize = 50_000;
pub(super) const MAX_MARKS_OF_A_KIND: usize = 10_000;
/// The lines of a new template that are kept with their neighbours.
pub(super) const WITH_NEIGHBOURS: usize = 200;
/// The neighbours on each side.
pub(super) const NEAR: usize = 1 + MAX_GAP_IN_FAILURE as usize;
/// The lines that are kept of a template that may be more or less frequent.
pub(super) const FIRST_LINES: usize = 3;
