//! The numbers that decide what is a finding, and what is shown.

/// The share of the findings of kind more or less that may be chance, on average.
pub(crate) const FALSE_DISCOVERY_RATE: f64 = 0.01;
/// A new value is always reported. With a greater chance than this it is no change of its slot, but
/// a new kind of record, like the one line of a new template.
pub(crate) const CHANCE_OF_A_VALUE: f64 = 0.035;
/// A smaller factor is no finding however sure it is, since real logs drift that much by the hour.
pub(crate) const LEAST_FACTOR: f64 = 1.25;
/// A template with fewer records says too little of how long a log is.
pub(crate) const LEAST_FOR_SCALE: u64 = 20;

// The next ones were chosen on labelled build logs, where any nearby values score alike.

/// A line may well be the cause if its score is at most this far below the best.
pub(crate) const LIKELY: f32 = 2.5;
/// An indented line scores at most this much less than the line above it.
pub(crate) const INDENT_LOSS: f32 = 0.1;
/// The most known lines between two new ones of one event.
pub(crate) const MAX_GAP: u64 = 1;
/// The most other lines between two lines of one failure.
pub(crate) const MAX_GAP_IN_FAILURE: u64 = 3;
/// So many more may stand there if they are indented.
pub(crate) const MAX_INDENTED: u64 = 10;
/// How far after its last likely line new lines still belong to a failure.
pub(crate) const AFTERMATH: u64 = 10;
/// The lines of context on each side of a failure.
pub(crate) const CONTEXT: u64 = 1;

/// The rows of a terminal.
pub(crate) const SCREEN: usize = 24;
/// Passages start only at so many of the best lines, and have at most so many. Both bound the work.
pub(crate) const MAX_STARTS: usize = 50;
pub(crate) const MAX_PASSAGE: usize = 8;
/// The line that another is indented under is looked for so far above it. A bound on work.
pub(crate) const MAX_DEPTH: usize = 400;
/// The most lines with the same words that are worth a row.
pub(crate) const MAX_OF_A_KIND: usize = 3;
/// A line is worth its odds against the best line to this power, since the score may be wrong.
pub(crate) const TRUST: f32 = 0.7;
/// A row stays empty unless it can hold this share of what the best line is worth.
pub(crate) const LEAST_WORTH: f32 = 0.08;
/// Each place where a paragraph is cut costs as much as this share of a row.
pub(crate) const CUT: f32 = 0.5;
/// The most findings in the short report.
pub(crate) const MAX_SHOWN: usize = 10;
/// The lines that it shows of a finding after the first screen.
pub(crate) const FEW_LINES: usize = 3;
/// The most new lines that it shows if nothing has failed.
pub(crate) const MAX_CALM_LINES: usize = 20;

// These bound the memory, whatever the logs' lengths.

/// The most records that are noted, in all and of one kind.
pub(crate) const MAX_NOTES: usize = 50_000;
pub(crate) const MAX_NOTES_OF_A_KIND: u32 = 10_000;
/// The most kinds whose notes are counted. Past it, a repeat may pass for a first.
pub(crate) const MAX_KINDS: usize = 1 << 20;
/// The failures that are read with their neighbours: the first of each kind, and of those the last.
pub(crate) const WITH_NEIGHBOURS: u32 = 5;
pub(crate) const MAX_NEAR_FAILURES: usize = 150;
/// The neighbours on each side, and the last lines of a file with a failure.
pub(crate) const NEAR: u64 = 20;
pub(crate) const TAIL: u64 = 60;
/// The lines that are kept at each end of a record, until so many are kept in all.
pub(crate) const RECORD_ENDS: usize = 200;
pub(crate) const MAX_LINES: usize = 200_000;
/// The lines that are kept of a template that may be more or less frequent.
pub(crate) const FIRST_LINES: usize = 3;
