//! Every number that was chosen and not derived, with where it comes from.
//!
//! *Fitted* means: moved until the accuracy on the tuning logs of `docs/templates.md` stopped rising.

// Recognising values.

/// The least length of base64. Twelve random bytes give this many; words seldom mix cases so long.
pub(crate) const MIN_BASE64: usize = 16;
/// More small letters in a row are a word. In base64, one place in 200 starts such a run.
pub(crate) const MAX_SMALL_RUN: usize = 5;
/// The least number of spaced bytes in hex: if one has a letter, and if none does. Six make a
/// hardware address, and fewer pairs of digits are more likely numbers.
pub(crate) const MIN_HEX_BYTES: [usize; 2] = [4, 6];
/// The least length of a code without digits, such as `cafebabe`. `defaced` has seven letters.
pub(crate) const MIN_HEX_WORD: usize = 8;
/// The length of `Wed Sep 30 2031 07:00:01 GMT+0200 (Central European Summer Time)`, and a little more.
pub(crate) const MAX_TIME_LENGTH: usize = 72;
/// The length of `30. September 2031, Mittwoch 07`, and a little more.
pub(crate) const MAX_DATE_LENGTH: usize = 40;
/// The most bytes after the first space in a folder's name. A bound on lookahead.
pub(crate) const MAX_FOLDER_LENGTH: usize = 40;
/// The longest line that is taken for one name: what a file's may be. A bound on work.
pub(crate) const MAX_NAME_LENGTH: usize = 255;
/// How deep messages and objects are followed: a message in a shipper's JSON is at depth 2.
pub(crate) const MAX_JSON_DEPTH: usize = 3;
/// A level stands among this many first words. A syslog header and a tag take up to six.
pub(crate) const LEVEL_WITHIN_WORDS: usize = 8;
/// This many words of a quoted value are searched for a failure. A bound on work.
pub(crate) const ALARM_WITHIN_WORDS: usize = 8;

// Joining lines into records.

/// The most lines of an exception's message that may stand before its frames. A bound on lookahead.
pub(crate) const MAX_MESSAGE_LINES: usize = 4;
/// The most bytes in one record. A stack overflow in Java, with 1,024 frames, takes a tenth of it.
pub(crate) const MAX_RECORD_BYTES: usize = 1 << 20;
/// A line's time of day starts within this many bytes, after a date and perhaps a level or a tag.
pub(crate) const STAMP_WITHIN_BYTES: usize = 40;

// Keeping shapes.

/// The most that all shapes may weigh, in bytes: about 70,000 of usual length, which merge in 200 MB.
pub(crate) const SHAPE_BUDGET: usize = 16 << 20;
/// A thread hands its shapes over at this fraction of the budget, which fits a processor's cache.
pub(crate) const SPILLS: usize = 16;
/// The most lines that a memo holds. Its places then fit a processor's second cache, and their numbers 16 bits.
pub(crate) const MEMO_LINES: usize = 1 << 15;
/// A memo that knows under a quarter of this many lines costs more than it saves, as measured.
pub(crate) const MEMO_TRIAL: usize = 1 << 15;
/// Such a memo rests for this many lines, so that its trials add under 4% to the time.
pub(crate) const MEMO_REST: usize = 4 * MEMO_TRIAL;
/// How many different lines of one shape are counted. Fitted.
pub(crate) const MAX_VARIETY: usize = 16;
/// This many different words at a place, each seen once, are names. The score that merges
/// templates says so from a few dozen on, so masking them early changes no template.
pub(crate) const CROWD: f64 = 256.0;
/// The most words in a name that a crowd masks.
pub(crate) const MAX_NAME_WORDS: usize = 3;
/// How much more evidence a name of two or three words needs, since messages are such runs too.
pub(crate) const CROWD_OF_PHRASES: f64 = 8.0;
/// How much more evidence free text needs. A build log of 3,000 templates has a fiftieth of it.
pub(crate) const CROWD_OF_TEXT: f64 = 2.0;
/// The greatest share of the lines of prose with one first word that agree in the second or the third.
/// A manual had 0.11 and licences 0.26; the messages of five programs had 0.44 and more.
pub(crate) const PROSE_ALIKE: f64 = 1.0 / 3.0;
/// The least crowd that is masked to fit the budget. Below it, events would be taken for names.
pub(crate) const MIN_CROWD: f64 = 16.0;
/// How many words the rarest shapes keep, at each try to fit the budget. Each try halves them.
pub(crate) const KEPT_WORDS: [usize; 4] = [8, 4, 2, 0];
/// A shape with this many different lines is an event, even among free text. Two may be chance.
pub(crate) const EVENT_VARIETY: usize = 3;

// Merging.

/// The score from which a place is a variable. Fitted; three names in full context just pass.
pub(crate) const THRESHOLD: f64 = 1.4;
/// Context beyond this many words for each word cut out adds no evidence. Fitted.
pub(crate) const FULL_CONTEXT: f64 = 4.0;
/// The evidence of a word that fills two holes, as a name does that a line repeats: enough for two
/// such names in full context, where three are needed otherwise.
pub(crate) const ECHO: f64 = 0.1;
/// A variable at a place counts as a word for each of its lines, within these limits. Fitted.
pub(crate) const VARIABLE_AS_WORDS: (usize, usize) = (3, 8);
/// The most words in a value that is not enclosed. Fitted.
pub(crate) const MAX_VALUE_WORDS: f64 = 4.0;
/// A round makes only the merges that score at least this share of its best. Fitted.
pub(crate) const ROUND_SHARE: f64 = 0.6;
/// A word that gives way to others before messages of this many layouts is in the header. Fitted.
pub(crate) const HEADER_LAYOUTS: usize = 3;
/// The most words in an item of a list: a record of ten keys, with its name.
pub(crate) const MAX_ITEM_WORDS: usize = 12;
/// Only this many first words and values of a template may become variables. A cut has a bit for each.
pub(crate) const MAX_PARTS: usize = 63;
/// A hole's context is looked for among this many tokens on each side, which hold several times enough.
pub(crate) const CONTEXT_TOKENS: usize = 64;
/// The most thresholds of rarity that are tried in one template. A bound on work.
pub(crate) const MAX_THRESHOLDS: usize = 6;
/// The most rounds. A bound on work, which only text without structure reaches.
pub(crate) const MAX_ROUNDS: usize = 32;
/// The most words and values read in all rounds: about a second's work.
pub(crate) const MAX_WORK: usize = 16_000_000;
/// Up to this many cells, an alignment compares all tokens; beyond, it first pairs equal words.
pub(crate) const FEW_CELLS: usize = 1 << 12;
/// The largest table that an alignment fills: a few milliseconds' work.
pub(crate) const MAX_CELLS: usize = 1 << 20;

/// What a word at a place says by itself: the log odds of a value, and the weight of its recurrence,
/// which is less where events seldom stand. All are fitted.
#[derive(Clone, Copy)]
pub(crate) struct Prior {
    pub(crate) odds: f64,
    pub(crate) recurrence: f64,
}

impl Prior {
    /// Grammar, and words that say what happened.
    pub(crate) const TELLING: Self = Self { odds: -1.5, recurrence: 1.0 };
    /// Introduced as a name: `for user ann` and `user ann left`, but not `user quota`.
    pub(crate) const NAMED: Self = Self { odds: 1.5, recurrence: 0.2 };
    /// A thing and not an event: after a preposition, enclosed, or with a number in it.
    pub(crate) const OBJECT: Self = Self { odds: 0.0, recurrence: 0.2 };
    /// Several small words that start a message or end a line: most likely the message itself.
    pub(crate) const PHRASE: Self = Self { odds: -0.5, recurrence: 1.0 };
    /// After another word of the sentence, or before its verb.
    pub(crate) const INNER: Self = Self { odds: 0.0, recurrence: 0.5 };
    /// Where a message may start.
    pub(crate) const LEADING: Self = Self { odds: 0.0, recurrence: 1.0 };
}

// Labelling.

/// The most that the shapes may weigh whose fits a labeler keeps. Those of a build log take as much.
pub(crate) const FITTED_BUDGET: usize = SHAPE_BUDGET / 4;
/// The most words that a slot of words takes: twice what a merge puts there at once.
pub(crate) const MAX_SLOT_WORDS: usize = 2 * MAX_VALUE_WORDS as usize;
/// The most slots that are narrowed one by one, when a template must widen. A bound on work.
pub(crate) const MAX_NARROWED: usize = 256;
/// A word that more templates hold is a poor clue, and a pair of words is looked for. A bound on work.
pub(crate) const COMMON_CLUE: u32 = 16;
/// Up to this many templates without words are all tried, which costs less than one search for pieces.
pub(crate) const MAX_UNINDEXED: usize = 4;
/// Up to this many plain patterns are looked up by pieces alone: the most that are compared at once.
pub(crate) const FEW_PATTERNS: usize = 64;
/// The length of a piece of constant by which a template without words is looked up. Longer pieces
/// made the search larger and no faster.
pub(crate) const PIECE_LENGTH: usize = 12;
/// A shorter piece turns up by chance, however few templates have it.
pub(crate) const MIN_PIECE_LENGTH: usize = 4;
/// Up to this many pieces, the search is a full table, which then takes under 64 MB.
pub(crate) const MAX_TABLED_PIECES: usize = 5000;

// Learning one template.

/// Fewer lines are read in about the time that a thread takes to start and to warm its memo.
pub(crate) const LINES_A_THREAD: usize = 5000;
/// The share of the lines that may be named as strays: the usual level for an outlier. One always may.
pub(crate) const STRAY_SHARE: f64 = 0.05;
/// Among fewer different lines than this, none is a stray: three must agree against one.
pub(crate) const MIN_LINES_FOR_STRAYS: usize = 4;
