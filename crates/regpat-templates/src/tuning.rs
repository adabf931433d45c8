//! The thresholds, weights and budgets of the method, each with where it comes from.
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
/// The least bytes in a progress bar. Shorter rows of marks are arrows and ellipses.
pub(crate) const MIN_BAR: usize = 8;
/// The length of `30. September 2031, Mittwoch 07`, and a little more.
pub(crate) const MAX_DATE_LENGTH: usize = 40;
/// How deep messages and objects are followed: a message in a shipper's JSON is at depth 2.
pub(crate) const MAX_JSON_DEPTH: usize = 3;
/// A level stands among this many first words. A syslog header and a tag take up to six.
pub(crate) const LEVEL_WITHIN_WORDS: usize = 8;
/// The automaton reads no further than this beyond its last match. A bound on work.
pub(crate) const MAX_LOOKAHEAD: usize = 256;
/// This many options of a command are one value. Fewer are worth reading, and a person types no more.
pub(crate) const MIN_OPTIONS: usize = 8;
/// This many bytes between backticks are a command that a program ran. A name or a snippet is shorter.
pub(crate) const MIN_COMMAND: usize = 160;
/// The most arguments between two of those options.
pub(crate) const MAX_OPTION_ARGUMENTS: usize = 2;
/// Values are looked for in this many bytes of a record. A bound on work.
pub(crate) const MAX_READ_BYTES: usize = 1 << 20;
/// The most bytes in a shape, which is some thousands of tokens. A bound on the work of merging and fitting.
pub(crate) const MAX_SHAPE_BYTES: usize = 16 << 10;

// Outcomes.

/// The most words that a wording takes from one message or value.
pub(crate) const MAX_WORDS_IN_WORDING: usize = 64;
/// The most wordings that a template keeps.
pub(crate) const MAX_WORDINGS: usize = 1000;
/// This many different words at one place in a failure are names. Three or four may be the parts of a system.
pub(crate) const MIN_NAMES: usize = 5;
/// This many different states under one key are names. The states of a job or a pod are fewer.
pub(crate) const MIN_STATE_NAMES: usize = 16;
/// A longer word is no state.
pub(crate) const MAX_STATE_LENGTH: usize = 32;

// Joining lines into records.

/// The most blank lines inside a trace. Python leaves one, and some loggers add another.
pub(crate) const MAX_BLANKS: usize = 2;
/// The most lines of an exception's message that may stand before its frames. A bound on lookahead.
pub(crate) const MAX_MESSAGE_LINES: usize = 4;
/// The most bytes in one record. A stack overflow in Java, with 1,024 frames, takes a tenth of it.
pub(crate) const MAX_RECORD_BYTES: usize = 1 << 20;
/// A block is cut at a sure start among this many last lines, or else read from its start. A bound on work.
pub(crate) const SURE_START_LINES: usize = 64;
/// The longest name of a service, with its padding.
pub(crate) const MAX_SOURCE_LENGTH: usize = 64;
/// A line's time of day starts within this many bytes, after a date and perhaps a level or a tag.
pub(crate) const STAMP_WITHIN_BYTES: usize = 40;

// Keeping shapes.

/// The most that all shapes may weigh, in bytes: about 70,000 of usual length, which merge in 200 MB.
pub(crate) const SHAPE_BUDGET: usize = 16 << 20;
/// The smallest budget, which holds once shapes have been folded. It fits a processor's cache.
pub(crate) const FLOOD_BUDGET: usize = SHAPE_BUDGET / 16;
/// The most lines that a memo holds. A hash table of 32,768 places, or about 4 MB, takes as many.
pub(crate) const MEMO_LINES: usize = 28_000;
/// How many different lines of one shape are counted. Fitted.
pub(crate) const MAX_DISTINCT_LINES: usize = 16;
/// This many different words at a place are names or free text. The score that merges templates takes them for
/// names from a few dozen on, so folding them early changes no template.
pub(crate) const MIN_FLOOD: usize = 256;
/// The greatest share of the lines of prose with one first word that agree in the second or the third.
/// A manual had 0.11 and licences 0.26; the messages of five programs had 0.44 and more.
pub(crate) const PROSE_ALIKE: f64 = 1.0 / 3.0;
/// How many words the rarest shapes keep, at each try to fit the budget. Each try halves them.
pub(crate) const KEPT_WORDS: [usize; 4] = [8, 4, 2, 0];
/// A shape with this many different lines is an event, even among free text. Two may be chance.
pub(crate) const EVENT_LINES: usize = 3;

// Merging.

/// The score from which a place is a variable. Fitted; three names in full context just pass.
pub(crate) const THRESHOLD: f64 = 1.4;
/// Context beyond this many words for each word cut out adds no evidence. Fitted.
pub(crate) const FULL_CONTEXT: f64 = 4.0;
/// The evidence of a word that fills two holes, as a name does that a line repeats: enough for two
/// such names in full context, where three are needed otherwise.
pub(crate) const REPEATED_NAME: f64 = 0.1;
/// A variable at a place counts as a word for each of its lines, within these limits. Fitted.
pub(crate) const VARIABLE_AS_WORDS: (usize, usize) = (3, 8);
/// The most words in a value that is not enclosed. Fitted.
pub(crate) const MAX_VALUE_WORDS: f64 = 4.0;
/// A word that varies in front of messages of this many layouts is a field of the header. Fitted.
pub(crate) const HEADER_LAYOUTS: usize = 3;
/// From this many sets of keys on, a message has one template. A few, such as one with `err` and one
/// without, keep a slot for each key.
pub(crate) const MIN_KEY_SETS: usize = 4;
/// This many rare messages with keys that come and go may be one with names in it. Fewer keep their slots.
pub(crate) const MIN_RARE_MESSAGES: usize = 16;
/// A record without a message is identified by this many first keys, when its other keys come and go.
pub(crate) const LEADING_KEYS: usize = 3;
/// Fewer shapes are cut into tokens in about the time that a thread takes to start.
pub(crate) const SHAPES_A_THREAD: usize = 1000;
/// The most words in an item of a list: a record of ten keys, with its name.
pub(crate) const MAX_ITEM_WORDS: usize = 12;
/// Only this many first words and values of a template may become variables. A cut has a bit for each.
pub(crate) const MAX_PARTS: usize = 63;
/// A hole's context is looked for among this many tokens on each side, which hold several times enough.
pub(crate) const CONTEXT_TOKENS: usize = 64;
/// The most thresholds of rarity that are tried in one template. A bound on work.
pub(crate) const MAX_RARITIES: usize = 6;
/// A group is offered to this many others that have its words. A bound on work.
pub(crate) const MAX_UNIONS: usize = 4;
/// The most rounds. A bound on work, which only text without structure reaches.
pub(crate) const MAX_ROUNDS: usize = 32;
/// Up to this many cells, an alignment compares all tokens; beyond, it first pairs equal words.
pub(crate) const FEW_CELLS: usize = 1 << 12;
/// The largest table that an alignment fills: a few milliseconds' work.
pub(crate) const MAX_CELLS: usize = 1 << 20;

/// The prior for a word at a place: the log odds that it is a value, and the weight of its recurrence,
/// which is less where events seldom stand. All are fitted.
#[derive(Clone, Copy)]
pub(crate) struct Prior {
    pub(crate) odds: f64,
    pub(crate) recurrence: f64,
}

impl Prior {
    /// A word of failure, however many names stand at its place in other lines.
    pub(crate) const FAILURE: Self = Self { odds: f64::NEG_INFINITY, recurrence: 1.0 };
    /// Grammar, and words that say what happened.
    pub(crate) const EVENT: Self = Self { odds: -1.5, recurrence: 1.0 };
    /// Introduced as a name: `for user ann` and `user ann left`, but not `user quota`.
    pub(crate) const NAMED: Self = Self { odds: 1.5, recurrence: 0.2 };
    /// A thing and not an event: after a preposition, or enclosed.
    pub(crate) const OBJECT: Self = Self { odds: 0.0, recurrence: 0.2 };
    /// Several small words that start a message or end a line: most likely the message itself.
    pub(crate) const PHRASE: Self = Self { odds: -0.5, recurrence: 1.0 };
    /// After another word of the sentence, or before its verb.
    pub(crate) const INNER: Self = Self { odds: 0.0, recurrence: 0.5 };
    /// Where a message may start.
    pub(crate) const LEADING: Self = Self { odds: 0.0, recurrence: 1.0 };

    /// This prior, for a word that ends as a verb does. Among names, it is more likely one of them.
    pub(crate) fn of_verb(self, is_among_events: bool) -> Self {
        match is_among_events {
            _ if self.is_unlikely() => self,
            true => Self::EVENT,
            false => Self { odds: self.odds + Self::PHRASE.odds, ..self },
        }
    }

    /// Whether it speaks against a value.
    pub(crate) fn is_unlikely(self) -> bool {
        self.odds < 0.0
    }
}

// Labelling.

/// The most that the shapes may weigh whose fits a labeler keeps. Those of a build log take as much.
pub(crate) const CACHE_BUDGET: usize = SHAPE_BUDGET / 4;
/// The most places that are tried for the constants of a person's template. A bound on work.
pub(crate) const MAX_SPLITS: usize = 1000;
/// The most words that a slot of words takes: twice what a merge puts there at once.
pub(crate) const MAX_SLOT_WORDS: u8 = 2 * MAX_VALUE_WORDS as u8;
/// The length of a piece of constant by which a template without words is looked up. Longer pieces
/// made the search larger and no faster.
pub(crate) const PIECE_LENGTH: usize = 12;

// Learning one template.

/// Fewer lines are read in about the time that a thread takes to start and to warm its memo.
pub(crate) const LINES_A_THREAD: usize = 5000;
/// The share of the lines that may be named as strays: the usual level for an outlier. One always may.
pub(crate) const STRAY_SHARE: f64 = 0.05;
/// Among fewer different lines than this, none is a stray: three must agree against one.
pub(crate) const MIN_LINES_FOR_STRAYS: usize = 4;
