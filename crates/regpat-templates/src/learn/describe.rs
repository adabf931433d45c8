//! What the examples put in a pattern's variables, in words.

use std::fmt;
use std::ops::Range;

use regpat_core::{LengthCounts, Pattern, Slot, SlotKind, Template, is_blank};

use crate::learn::threads_for;
use crate::lex::holds::Holds;
use crate::mine::slots::template_of;
use crate::parts::in_parts;
use crate::set::bytewise::fill_slots;
use crate::shape::memo::Memo;
use crate::value::recognise::kind_of;

/// What the lines that match `pattern` have in each of its variables.
///
/// ```
/// let lines = ["GO:0008150", "GO:0003674", "GO:0005575"];
/// let descriptions = regpat_templates::describe(&"GO:*".parse()?, &lines);
/// assert_eq!(descriptions[0].to_string(), "7 digits");
/// # Ok::<(), regpat_core::ParseError>(())
/// ```
pub fn describe(pattern: &Pattern, lines: &[impl AsRef<[u8]>]) -> Vec<Description> {
    // Where a line's values stand in the variables, they are taken whole.
    let template =
        template_of(pattern.clone(), &vec![Holds::of(SlotKind::Text); pattern.variable_count()]);
    let lines: Vec<_> = lines.iter().map(AsRef::as_ref).filter(|line| !is_blank(line)).collect();
    let mut all = vec![Tally::default(); pattern.variable_count()];
    for part in in_parts(&lines, threads_for(lines.len()), |lines| tallies(&template, lines)) {
        all.iter_mut().zip(part).for_each(|(all, part)| all.merge(&part));
    }
    all.into_iter().zip(template.slots).map(|(tally, slot)| tally.finish(slot)).collect()
}

fn tallies(template: &Template, lines: &[&[u8]]) -> Vec<Tally> {
    let (pattern, matcher) = (&template.pattern, template.pattern.matcher());
    let mut tallies = vec![Tally::default(); pattern.variable_count()];
    let mut memo: Memo<Vec<(Range<usize>, SlotKind)>> = Memo::default();
    let is_run = pattern.terminals().all(|byte| byte.is_ascii_alphanumeric());
    let (mut spans, mut whole) = (Vec::new(), Vec::new());
    for line in lines {
        if !matcher.fill_spans(line, &mut spans) {
            continue;
        }
        // In a run of letters and digits no value is recognised, so only its bytes tell.
        if is_run && spans.iter().all(|span| classes(&line[span.clone()]) & OTHER == 0) {
            for (tally, span) in tallies.iter_mut().zip(&spans) {
                tally.add_run(&line[span.clone()]);
            }
            continue;
        }
        let known = memo.get(line, |known| {
            let spans = if fill_slots(template, line, &mut whole) { &whole } else { &spans };
            let with_kind = |place: &Range<usize>| (place.clone(), kind_of(&line[place.clone()]));
            known.found.splice(.., spans.iter().map(with_kind));
            false
        });
        for (tally, (place, kind)) in tallies.iter_mut().zip(&known.found) {
            tally.add(&line[place.clone()], *kind);
        }
    }
    tallies
}

/// The values of one variable. It prints as `7 digits`, `64 hex digits` or `a time`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// Their name, kind and usual lengths.
    pub slot: Slot,
    /// The length of the shortest, in bytes.
    pub shortest: usize,
    /// The length of the longest.
    pub longest: usize,
    /// The classes of their bytes.
    classes: u8,
}

const DIGIT: u8 = 1;
const SMALL_HEX: u8 = 1 << 1;
const CAPITAL_HEX: u8 = 1 << 2;
const SMALL: u8 = 1 << 3;
const CAPITAL: u8 = 1 << 4;
const OTHER: u8 = 1 << 5;

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let only = |classes: u8| self.classes & !classes == 0;
        let (one, many) = match self.slot.kind {
            _ if self.longest == 0 => return f.write_str("nothing"),
            _ if only(DIGIT) => ("digit", "digits"),
            SlotKind::Number => return f.write_str("a number"),
            SlotKind::Quantity => return f.write_str("a number with a unit"),
            SlotKind::Time => return f.write_str("a time"),
            SlotKind::Address => return f.write_str("an address"),
            SlotKind::Path => return f.write_str("a path"),
            SlotKind::Url => return f.write_str("a URL"),
            _ if only(SMALL_HEX | SMALL) => ("small letter", "small letters"),
            _ if only(CAPITAL_HEX | CAPITAL) => ("capital letter", "capital letters"),
            _ if only(!(DIGIT | OTHER)) => ("letter", "letters"),
            _ if only(DIGIT | SMALL_HEX) || only(DIGIT | CAPITAL_HEX) => {
                ("hex digit", "hex digits")
            }
            _ if only(!OTHER) => ("letter or digit", "letters and digits"),
            _ => ("byte of text", "bytes of text"),
        };
        match (self.shortest, self.longest) {
            (1, 1) => write!(f, "1 {one}"),
            (shortest, longest) if shortest == longest => write!(f, "{longest} {many}"),
            (shortest, longest) => write!(f, "{shortest} to {longest} {many}"),
        }
    }
}

#[derive(Clone, Default)]
struct Tally {
    holds: Holds,
    classes: u8,
    lengths: LengthCounts,
}

impl Tally {
    fn add(&mut self, value: &[u8], kind: SlotKind) {
        self.holds =
            self.holds | Holds::of(if kind == SlotKind::Quoted { SlotKind::Text } else { kind });
        self.lengths.add(value.len(), 1);
        if self.classes & OTHER == 0 {
            self.classes |= classes(value);
        }
    }

    fn merge(&mut self, other: &Self) {
        (self.holds, self.classes) = (self.holds | other.holds, self.classes | other.classes);
        self.lengths.merge(&other.lengths);
    }

    fn add_run(&mut self, value: &[u8]) {
        let kind = match classes(value) {
            0 => SlotKind::Null,
            DIGIT => SlotKind::Number,
            classes if classes & DIGIT == 0 => SlotKind::Word,
            _ => SlotKind::Id,
        };
        self.add(value, kind);
    }

    fn finish(self, mut slot: Slot) -> Description {
        let lengths = || self.lengths.iter().map(|(length, _)| length);
        let (shortest, longest) = (lengths().next(), lengths().last().unwrap_or(0));
        slot.kind = shortest.map_or(SlotKind::Any, |_| self.holds.kind());
        slot.lengths = Some(self.lengths.usual());
        Description { slot, shortest: shortest.unwrap_or(0), longest, classes: self.classes }
    }
}

/// The classes of the bytes of `value`. It has no branch, so that it takes many bytes at a time.
fn classes(value: &[u8]) -> u8 {
    value.iter().fold(0, |classes, &byte| {
        let within =
            |low: u8, high: u8, class: u8| u8::from(byte.wrapping_sub(low) <= high - low) * class;
        let known = within(b'0', b'9', DIGIT)
            | within(b'a', b'f', SMALL_HEX)
            | within(b'A', b'F', CAPITAL_HEX)
            | within(b'g', b'z', SMALL)
            | within(b'G', b'Z', CAPITAL);
        classes | known | (u8::from(known == 0) * OTHER)
    })
}
