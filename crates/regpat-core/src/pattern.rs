use crate::{Automaton, Frequencies, Matcher};

/// A regular pattern: constants with a variable between each two. A variable may be empty.
///
/// The first constant is the *prefix* and the last the *suffix*; either may be empty. Those between
/// them are the *blocks*, and are never empty.
///
/// As text, `*` is a variable, `\*` and `\\` are literal, and `\t`, `\n`, `\r` and `\xHH` write
/// control bytes and invalid UTF-8. Every pattern prints in this form and parses back.
///
/// `==` compares structure. To compare languages, use [`compare`](Self::compare).
///
/// ```
/// use regpat_core::Pattern;
///
/// let pattern: Pattern = "INV-*-*".parse()?;
/// assert_eq!(pattern, Pattern::from_constants(["INV-", "-", ""]));
/// assert!(pattern.is_match(b"INV-2024-17"));
/// # Ok::<(), regpat_core::ParseError>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern {
    constants: Vec<Vec<u8>>,
}

impl Pattern {
    /// The pattern with a variable between each two of these constants.
    ///
    /// Touching variables become one. No constants at all give the pattern of the empty string.
    pub fn from_constants(constants: impl IntoIterator<Item = impl Into<Vec<u8>>>) -> Self {
        let mut constants = constants.into_iter().map(Into::into).peekable();
        let mut kept = Vec::with_capacity(constants.size_hint().0);
        kept.push(constants.next().unwrap_or_default());
        while let Some(constant) = constants.next() {
            if !constant.is_empty() || constants.peek().is_none() {
                kept.push(constant);
            }
        }
        Self { constants: kept }
    }

    /// The paper's x₀α₁x₁…αₘxₘ: these blocks, with a variable at each end. No blocks give `*`.
    pub fn from_blocks(blocks: impl IntoIterator<Item = impl Into<Vec<u8>>>) -> Self {
        let blocks = blocks.into_iter().map(Into::into);
        Self::from_constants([Vec::new()].into_iter().chain(blocks).chain([Vec::new()]))
    }

    /// This pattern with `prefix` put before it and `suffix` after it.
    #[must_use]
    pub fn between(mut self, prefix: &[u8], suffix: &[u8]) -> Self {
        let last = self.variable_count();
        self.constants[0].splice(..0, prefix.iter().copied());
        self.constants[last].extend(suffix);
        self
    }

    /// The prefix, the blocks and the suffix; or the one constant of a pattern without variables.
    pub fn constants(&self) -> &[Vec<u8>] {
        &self.constants
    }

    /// The terminals before the first variable, or all of them if there is no variable.
    pub fn prefix(&self) -> &[u8] {
        &self.constants[0]
    }

    /// The constants that have a variable on both sides.
    pub fn blocks(&self) -> &[Vec<u8>] {
        match &self.constants[..] {
            [_, blocks @ .., _] => blocks,
            _ => &[],
        }
    }

    /// The terminals after the last variable; empty if there is no variable.
    pub fn suffix(&self) -> &[u8] {
        match &self.constants[..] {
            [_, .., suffix] => suffix,
            _ => &[],
        }
    }

    /// Whether the pattern lacks a variable at its start or its end.
    pub fn is_anchored(&self) -> bool {
        self.variable_count() == 0 || !self.prefix().is_empty() || !self.suffix().is_empty()
    }

    /// All terminals, in order. They spell the shortest string that matches.
    pub fn terminals(&self) -> impl Iterator<Item = u8> {
        self.constants.iter().flatten().copied()
    }

    /// The number of terminals.
    pub fn terminal_count(&self) -> usize {
        self.constants.iter().map(Vec::len).sum()
    }

    /// The number of variables.
    pub fn variable_count(&self) -> usize {
        self.constants.len() - 1
    }

    /// Prepares the pattern for matching many strings.
    pub fn matcher(&self) -> Matcher {
        Matcher::new(self)
    }

    /// Whether `text` is in the language. For many strings, keep a [`matcher`](Self::matcher).
    pub fn is_match(&self, text: &[u8]) -> bool {
        self.matcher().is_match(text)
    }

    /// The probability that n random symbols match, for n = 0, 1, 2, … without end.
    ///
    /// With equally likely symbols, that is the share of the strings of each length that match.
    ///
    /// ```
    /// use regpat_core::{Alphabet, Pattern};
    ///
    /// let pattern: Pattern = "*00*".parse()?;
    /// let shares: Vec<f64> = pattern.shares(&Alphabet::of_size(2)?.into()).take(5).collect();
    /// assert_eq!(shares, [0.0, 0.0, 0.25, 0.375, 0.5]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn shares(&self, frequencies: &Frequencies) -> impl Iterator<Item = f64> + use<> {
        let automaton = Automaton::new(self, frequencies.alphabet());
        let probabilities = frequencies.probabilities().to_vec();
        let mut now = vec![0.0; automaton.state_count()];
        let mut next = now.clone();
        now[Automaton::START] = 1.0;
        std::iter::repeat_with(move || {
            let share = now[automaton.accepting()];
            for (state, mass) in now.iter_mut().map(std::mem::take).enumerate() {
                for (successor, p) in automaton.successors(state).zip(&probabilities) {
                    next[successor] += mass * p;
                }
            }
            std::mem::swap(&mut now, &mut next);
            share
        })
    }
}
