//! What one part of some cells may hold: a constant, a few words, or symbols of a class.
//!
//! The fewer cells there are, the more general the answer: a range of lengths is widened if few
//! cells reach its ends.

use regpat_core::{Class, Run};

use crate::fit::{Fitter, JOINER_SET, Piece};
use crate::part::{Part, agreeing, common_bits, count, counts_by, distinct, share_of};
use crate::position::{CAPITAL, DIGIT, Groups, HEX, LETTER, SMALL, WIDE, class_of, with_hex};
use crate::tuning::{
    CELLS_FOR_WORDS, CLIFF, FEW, MANY, MAX_WORDS, ODD_SHARE, ONE_LENGTH_SHARE, TYPO_RATIO,
};

/// The most digits of a count. An `f64` holds any such number exactly.
const MAX_DIGITS: usize = 15;

impl Fitter {
    pub(crate) fn add_run(self, parts: &[Part], pieces: &mut Vec<Piece>) {
        if let Some(piece) = self.constant(parts).or_else(|| self.words(parts)) {
            return pieces.push(piece);
        }
        let has_capital = |part: &Part| part.text.len() > 1 && part.text[0].is_capital();
        let is_name =
            |part: Part| part.groups() & DIGIT == 0 && part.groups() & (SMALL | WIDE) != 0;
        if parts.iter().all(has_capital)
            && agreeing(parts, 0.5, |part| is_name(part).then_some(())).is_some()
        {
            let capital = Run::Symbols { class: Class::CAPITALS, least: 1, most: Some(1) };
            let rests: Vec<_> = parts.iter().map(|part| part.cut(1..)).collect();
            return pieces.extend([Piece::Run(capital), self.symbols(&rests, true)]);
        }
        pieces.push(self.symbols(parts, false));
    }

    /// The text that all `parts` have, unless it may change in the next batch, as a year or a month may.
    fn constant(self, parts: &[Part]) -> Option<Piece> {
        let text =
            parts[0].bytes().filter(|_| parts.iter().all(|part| part.text == parts[0].text))?;
        let stays = parts[0].groups() & DIGIT == 0 && self.may_stay(&text, parts);
        (stays || self.literal).then_some(Piece::Constant(text))
    }

    /// Whether a `word` that never varied may be a constant. One letter among others that vary, such as
    /// a postcode's first, needs more cells to show that.
    fn may_stay(self, word: &[u8], parts: &[Part]) -> bool {
        (word.len() > 1 || !self.letters_vary || distinct(parts) >= CELLS_FOR_WORDS)
            && !(self.is_calendar)(word)
    }

    /// The words of `parts` without their typos, if they come so often that there seem to be no others.
    fn words(self, parts: &[Part]) -> Option<Piece> {
        let is_word =
            |word: &String| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic());
        let word = |part: Part| String::from_utf8(part.bytes()?).ok().filter(is_word);
        if parts[0].groups() & LETTER == 0 {
            return None;
        }
        let counts = counts_by(parts, word);
        let (rare, slack) = (share_of(parts, ODD_SHARE).max(1), share_of(parts, self.slack));
        let frequent = counts.iter().filter(|(_, n)| *n > rare);
        let frequent: Vec<_> =
            frequent.filter_map(|(word, n)| Some((word.as_ref()?, *n))).collect();
        let is_typo = |word: &str, own: u64| {
            let is_near = |other: &str| {
                other.len() > 1 && strsim::levenshtein(word, other) <= other.len().div_ceil(2)
            };
            own <= rare
                && frequent.iter().any(|&(other, n)| n >= TYPO_RATIO * own && is_near(other))
        };
        if frequent.iter().map(|(_, n)| n).sum::<u64>() * 2 < count(parts) {
            return None;
        }
        let (mut words, mut typos, mut strays) = (Vec::new(), 0, 0);
        for (word, n) in &counts {
            match word {
                Some(word) if slack > 0 && is_typo(word, *n) => typos += n,
                Some(word) if *n >= FEW => words.push(word.clone()),
                _ => strays += n,
            }
        }
        // The share of words that came only once or twice is about the chance of a new one.
        let is_closed = typos + strays <= slack
            && strays * CELLS_FOR_WORDS <= count(parts)
            && !words.iter().any(|word| (self.is_calendar)(word.as_bytes()));
        match words.len() {
            1 if is_closed && self.may_stay(words[0].as_bytes(), parts) => {
                Some(Piece::Constant(words.remove(0).into()))
            }
            2..=MAX_WORDS if is_closed && count(parts) >= CELLS_FOR_WORDS => {
                Some(Piece::Run(Run::Words(words)))
            }
            _ => None,
        }
    }

    fn symbols(self, parts: &[Part], is_name: bool) -> Piece {
        let (groups, mut class) = self.class(parts);
        let is_unsure = self.is_free && !self.is_odd && distinct(parts) < MANY;
        // Small letters are words, whose lengths may have been alike by chance. Capitals are codes.
        let has_any_length = match groups & SMALL == SMALL {
            true if is_unsure && (spread(parts) > 0 || groups & DIGIT == 0) => true,
            true => spread(parts) > 1 && self.has_varied_lengths(parts),
            false => {
                groups & CAPITAL == CAPITAL && spread(parts) > 3 && self.has_varied_lengths(parts)
            }
        };
        // A count of bytes would be wrong for a regular expression that counts characters.
        if has_any_length && !self.is_odd || groups & WIDE != 0 {
            if is_unsure && groups & !WIDE != 0 {
                class = class | self.symbols_of_words(is_name);
            }
            let shortest = parts.iter().map(|part| part.text.len()).min().unwrap_or(0);
            let least = shortest.min(if class.meets(Class::WIDE) || shortest < 3 { 1 } else { 2 });
            return Piece::Run(Run::Symbols { class, least, most: None });
        }
        let may_count = class == Class::DIGITS && !is_padded(parts);
        let (least, most) = self.lengths(parts, may_count);
        let is_count = may_count && Some(least) != most && most.unwrap_or(0) <= MAX_DIGITS;
        let run = Run::Symbols { class, least, most };
        if is_count { Piece::Number(run) } else { Piece::Run(run) }
    }

    /// The groups of letters and digits that `parts` have, and the class of those groups and their marks.
    fn class(self, parts: &[Part]) -> (Groups, Class) {
        let slack = self.slack_in_words();
        let groups_with =
            |slack| common_bits(parts, slack, |part| with_hex(part.groups()).into()) as Groups;
        let marks_with = |slack| common_bits(parts, slack, |part| part.mark_set());
        let (mut groups, mut marks) = (groups_with(slack), marks_with(slack));
        // In free words, no letter and no joiner is wrong for being rare.
        if self.is_free && groups & LETTER != 0 {
            groups |= groups_with(0.0) & LETTER;
            marks |= marks_with(0.0) & JOINER_SET;
        }
        let is_hex = groups & !HEX == 0
            && groups & DIGIT != 0
            && (distinct(parts) >= FEW || parts.iter().all(|part| part.text.len() > 2));
        for case in [SMALL, CAPITAL].into_iter().filter(|_| !is_hex) {
            groups |= if groups & case != 0 { case } else { 0 };
        }
        let marks = Vec::from_iter((0..0x80).filter(|mark| marks >> mark & 1 == 1));
        (groups, class_of(groups) | Class::of(&marks))
    }

    /// The symbols that free words have now and then, and that a small sample may lack.
    fn symbols_of_words(self, is_name: bool) -> Class {
        match self.is_address {
            true => Class::SMALL | Class::CAPITALS | Class::DIGITS | Class::of(b"+-._"),
            false if is_name => Class::SMALL | Class::CAPITALS | Class::WIDE | Class::of(b"'-"),
            false => Class::of(b"-"),
        }
    }

    fn has_varied_lengths(self, parts: &[Part]) -> bool {
        let slack = match distinct(parts) {
            _ if is_padded(parts) && !self.is_free => self.slack,
            ..MANY if self.is_free => 0.0,
            _ => self.slack_in_words().min(1.0 - ONE_LENGTH_SHARE),
        };
        agreeing(parts, slack, |part| Some(part.text.len())).is_none()
    }

    fn lengths(self, parts: &[Part], may_count: bool) -> (usize, Option<usize>) {
        let mut counts = counts_by(parts, |part| part.text.len());
        if !self.has_varied_lengths(parts) {
            let (length, _) =
                counts.into_iter().max_by_key(|&(_, count)| count).unwrap_or_default();
            let is_chance = may_count && length < 3 && distinct(parts) < FEW && !self.is_odd;
            return if is_chance { (1, None) } else { (length, Some(length)) };
        }
        // Rare lengths that stand apart from the others are left out.
        let rare = share_of(parts, self.slack.min(ODD_SHARE));
        let near = counts.chunk_by(|a, b| a.0 + 2 >= b.0);
        let common: Vec<_> =
            near.filter(|near| near.iter().map(|own| own.1).sum::<u64>() > rare).collect();
        if !common.is_empty() {
            counts = common.concat();
        }
        // Real numbers get rarer by degrees as they get longer. A sudden drop shows a digit too many.
        if let [.., (_, before), (_, last)] = counts[..]
            && last <= rare.min(before / CLIFF)
        {
            counts.pop();
        }
        let (shortest, longest) = (counts[0], counts[counts.len() - 1]);
        let margin = |(_, count): (usize, u64)| {
            if count < FEW && !self.is_odd { longest.0 - shortest.0 } else { 0 }
        };
        let least = shortest.0.saturating_sub(margin(shortest)).max(shortest.0.min(1));
        let least = if may_count && least == 2 && !self.is_odd { 1 } else { least };
        (least, Some(longest.0 + margin(longest)))
    }
}

/// Whether zeros stand in front, which shows that a number has a fixed width.
fn is_padded(parts: &[Part]) -> bool {
    parts.iter().any(|part| matches!(part.text, [first, _, ..] if first.may_be_zero()))
}

/// By how much the longest of `parts` is longer than the shortest.
pub(crate) fn spread(parts: &[Part]) -> usize {
    let lengths = || parts.iter().map(|part| part.text.len());
    lengths().max().unwrap_or(0) - lengths().min().unwrap_or(0)
}
