//! How reads may depart from their template's pattern.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::Part;

/// How reads may depart from the pattern of their [`Template`](crate::Template).
///
/// It prints as one line of settings, and parses back. Any setting may be left out.
///
/// ```
/// let text = "gaps=18,8-11,0- errors=0.012 evidence=3 symbols=4 both-strands cut-short";
/// let reads: regpat_core::Reads = text.parse()?;
/// assert_eq!((reads.gaps[1].low, reads.gaps[1].high), (8, Some(11)));
/// assert_eq!(reads.to_string(), text);
/// # Ok::<(), regpat_core::ReadsError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Reads {
    /// The usual lengths of each variable, in order. Variables past the end take any length.
    pub gaps: Vec<Gap>,
    /// The substitutions, insertions and deletions to expect for each terminal.
    pub errors: Rate,
    /// The least evidence that a read must give for the template against chance, in bits.
    pub evidence: i32,
    /// The size of the alphabet, which says how much a terminal that matches is worth.
    pub symbols: u8,
    /// Whether a read may also be the reverse complement.
    pub both_strands: bool,
    /// Whether a read may end before the pattern does.
    pub cut_short: bool,
    /// What each slot is for, in order. Variables past the end are one slot each, of no known role.
    pub parts: Vec<Part>,
    /// The blocks that belong to the insert, although they are constant. The others are spacers. Only
    /// constants that are not empty count: from 0 here, and from 1 in text.
    pub gene: Range<usize>,
    /// The errors that were found for each terminal, once reads were counted. It does not print.
    pub error_rate: Option<Rate>,
    /// The counted reads' symbols, all together. It does not print.
    pub bases: u64,
    /// Which file of a library's mates the reads are from, counted from 1. It does not print.
    pub mate: Option<usize>,
}

/// The usual lengths of a variable. It prints as `8`, `8-11`, or `8-` if it has no upper end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Gap {
    /// The least usual length.
    pub low: usize,
    /// The greatest usual length, if there is one.
    pub high: Option<usize>,
}

/// A share from 0 to 1, to six decimals, so that it comes back from a file as it was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rate(u32);

/// A word that is no setting of [`Reads`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{}` is not a setting for reads: {expected}", .word.escape_debug())]
pub struct ReadsError {
    /// The word.
    pub word: String,
    expected: &'static str,
}

impl Default for Reads {
    fn default() -> Self {
        Self {
            gaps: Vec::new(),
            errors: Rate::new(0.01),
            evidence: 3,
            symbols: 4,
            both_strands: false,
            cut_short: false,
            parts: Vec::new(),
            gene: 0..0,
            error_rate: None,
            bases: 0,
            mate: None,
        }
    }
}

impl Reads {
    fn set(&mut self, word: &str) -> Result<(), &'static str> {
        match word.split_once('=') {
            Some(("gaps", list)) => {
                let gaps = list.split(',').map(Gap::parse).collect::<Option<_>>();
                self.gaps = gaps.ok_or("gaps are written as 8, 8-11 or 8-, between commas")?;
            }
            Some(("errors", rate)) => {
                let rate = rate.parse().ok().filter(|rate| (0.0..=0.5).contains(rate));
                self.errors = Rate::new(rate.ok_or("errors must be from 0 to 0.5")?);
            }
            Some(("evidence", bits)) => {
                self.evidence = bits.parse().or(Err("evidence must be a whole number"))?;
            }
            Some(("symbols", size)) => {
                let size = size.parse().ok().filter(|&size| size >= 2);
                self.symbols = size.ok_or("symbols must be from 2 to 255")?;
            }
            Some(("roles", list)) => {
                self.parts = Part::parse_list(list).ok_or(
                    "roles are barcode, umi, spacer, insert or unknown, as in barcode:16+umi,insert",
                )?;
            }
            Some(("gene", blocks)) => {
                let blocks = Gap::parse(blocks).and_then(|b| Some(b.low.checked_sub(1)?..b.high?));
                self.gene = blocks.ok_or("a gene is written as its blocks' numbers: 2 or 1-3")?;
            }
            None if word == "both-strands" => self.both_strands = true,
            None if word == "cut-short" => self.cut_short = true,
            _ => {
                return Err(
                    "use gaps=, roles=, gene=, errors=, evidence=, symbols=, both-strands or cut-short",
                );
            }
        }
        Ok(())
    }
}

impl FromStr for Reads {
    type Err = ReadsError;

    fn from_str(text: &str) -> Result<Self, ReadsError> {
        let mut reads = Self::default();
        for word in text.split_whitespace() {
            reads.set(word).map_err(|expected| ReadsError { word: word.into(), expected })?;
        }
        Ok(reads)
    }
}

impl fmt::Display for Reads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { gaps, errors, evidence, symbols, both_strands, cut_short, .. } = self;
        if !gaps.is_empty() {
            write!(f, "gaps={} ", gaps.iter().map(Gap::to_string).collect::<Vec<_>>().join(","))?;
        }
        if self.parts.iter().any(|part| part.role.is_some()) {
            write!(f, "roles={} ", Part::list(&self.parts))?;
        }
        if !self.gene.is_empty() {
            write!(f, "gene={} ", Gap { low: self.gene.start + 1, high: Some(self.gene.end) })?;
        }
        write!(f, "errors={} evidence={evidence} symbols={symbols}", errors.get())?;
        let flags = [(both_strands, " both-strands"), (cut_short, " cut-short")];
        flags.iter().filter(|(set, _)| **set).try_for_each(|(_, word)| f.write_str(word))
    }
}

impl Gap {
    fn parse(text: &str) -> Option<Self> {
        let (low, high) = text.split_once('-').unwrap_or((text, text));
        let low = low.parse().ok()?;
        let high = if high.is_empty() { None } else { Some(high.parse().ok()?) };
        high.is_none_or(|high| low <= high).then_some(Self { low, high })
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.high {
            Some(high) if high == self.low => write!(f, "{high}"),
            Some(high) => write!(f, "{}-{high}", self.low),
            None => write!(f, "{}-", self.low),
        }
    }
}

impl Rate {
    /// `share`, held between 0 and 1 and rounded.
    pub fn new(share: f64) -> Self {
        Self((share.clamp(0.0, 1.0) * 1e6).round() as u32)
    }

    /// The share.
    pub fn get(self) -> f64 {
        f64::from(self.0) / 1e6
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roles_parse_back() {
        let text = "roles=barcode:16+umi,unknown,insert gene=2-3 errors=0.01 evidence=3 symbols=4";
        let reads: Reads = text.parse().unwrap();
        assert_eq!((reads.to_string(), reads.parts.len(), reads.gene), (text.into(), 4, 1..3));
    }

    #[test]
    fn bad_settings_are_named() {
        let gaps = ["gaps=9-3", "gaps=", "gene=0", "gene=2-"];
        let roles = ["roles=", "roles=primer", "roles=umi+umi", "roles=umi:8", "roles=umi:0+umi"];
        let others = ["errors=2", "errors=NaN", "symbols=1", "strands"];
        for word in [&gaps[..], &roles, &others].concat() {
            assert_eq!(format!("cut-short {word}").parse::<Reads>().unwrap_err().word, word);
        }
    }
}
