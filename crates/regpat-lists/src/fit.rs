//! The format of a group of cells: they are cut at what they share, and each part gets a [`run`](crate::run).

use regpat_core::{Class, Form, Pattern, Run, Slot, SlotKind, Template};

use crate::census::IsCalendar;
use crate::part::{Part, agreeing, common_bits, distinct};
use crate::position::{DIGIT, HEX, LETTER, Position, WIDE};
use crate::run::spread;
use crate::tuning::{CHANCE, FEW, ODD_SHARE};

/// The marks that join the words of a name or an address, which may have any number of them.
pub(crate) const JOINER_SET: u128 =
    1 << b' ' | 1 << b'\'' | 1 << b'+' | 1 << b'-' | 1 << b'.' | 1 << b'_';

/// How a format is fitted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fitter {
    /// The share of the cells that may differ in one place, and are then left out.
    pub(crate) slack: f64,
    /// Whether the cells have free words, as names and addresses do.
    pub(crate) is_free: bool,
    /// Whether they are mail addresses, paths or URLs.
    pub(crate) is_address: bool,
    /// Whether they differ in their letters.
    pub(crate) letters_vary: bool,
    /// Whether they are odd cells, whose format should be tight and not allow for unseen ones.
    pub(crate) is_odd: bool,
    /// Whether digits may be constants.
    pub(crate) literal: bool,
    pub(crate) is_calendar: IsCalendar,
}

/// A stretch of a format.
pub(crate) enum Piece {
    Constant(Vec<u8>),
    Run(Run),
    /// A run of digits that counts something: it varies in length, and has no zeros in front.
    Number(Run),
}

impl Fitter {
    pub(crate) fn new(is_calendar: IsCalendar) -> Self {
        Self {
            slack: 0.0,
            is_free: false,
            is_address: false,
            letters_vary: false,
            is_odd: false,
            literal: false,
            is_calendar,
        }
    }

    /// A format that `cells` fit, but for those that the slack leaves out.
    pub(crate) fn format(self, cells: &[Part]) -> Template {
        let is_address = cells.iter().all(|cell| cell.marks().any(|mark| b"@/".contains(&mark)));
        let letters = |cell: Part| {
            let letters = cell
                .text
                .iter()
                .filter(|position| position.kind() != DIGIT && position.groups != 0);
            letters.map(|position| position.byte()).collect::<Option<Vec<_>>>()
        };
        let (letters_vary, mut pieces) =
            (agreeing(cells, self.slack, letters).is_none(), Vec::new());
        let ending = shared_ending(cells).unwrap_or_default();
        let stems: Vec<_> =
            cells.iter().map(|cell| cell.cut(..cell.text.len() - ending.len())).collect();
        Self { is_address, letters_vary, ..self }.cut_at_marks(&stems, &mut pieces);
        pieces.push(Piece::Constant(ending));
        template_of(pieces)
    }

    /// The slack for letters and joiners. It is small in free words, where a rare symbol is seldom a typo.
    pub(crate) fn slack_in_words(self) -> f64 {
        if self.is_free { self.slack.min(ODD_SHARE) } else { self.slack }
    }

    fn cut_at_marks(self, parts: &[Part], pieces: &mut Vec<Piece>) {
        let Some(mark) = self.shared_mark(parts) else { return self.cut_at_runs(parts, pieces) };
        let sides = parts.iter().filter_map(|part| {
            let mut places = (0..part.text.len()).filter(|&at| part.text[at].mark() == Some(mark));
            // What follows the last dot is a file's type, a domain's top level or a fraction.
            let at = if mark == b'.' { places.next_back() } else { places.next() }?;
            Some((part.cut(..at), part.cut(at + 1..)))
        });
        let (before, after): (Vec<_>, Vec<_>) = sides.unzip();
        self.cut_at_marks(&before, pieces);
        pieces.push(Piece::Constant(vec![mark]));
        self.cut_at_marks(&after, pieces);
    }

    /// A mark that nearly all `parts` have: the first that is no joiner, or else the first joiner.
    fn shared_mark(self, parts: &[Part]) -> Option<u8> {
        let lacked = common_bits(parts, self.slack_in_words(), |part| !part.mark_set());
        let commonest = parts.iter().max_by_key(|part| (part.mark_set() | lacked, part.count))?;
        let shared = commonest.marks().filter(|&mark| lacked >> (mark & 0x7F) & 1 == 0);
        shared.min_by_key(|mark| JOINER_SET >> mark & 1)
    }

    fn cut_at_runs(self, parts: &[Part], pieces: &mut Vec<Piece>) {
        let is_digits = |part: Part| part.text.iter().all(|position| position.groups == DIGIT);
        let kinds = |part: Part| {
            let kinds: Vec<_> = part.runs().map(|run| run.text[0].kind()).collect();
            kinds.iter().all(|&kind| kind == DIGIT || kind == LETTER).then_some(kinds)
        };
        // Joiners are never wrong in free words, however rare.
        let is_joined = self.is_free && parts.iter().any(|part| part.mark_set() & JOINER_SET != 0);
        let same_runs =
            agreeing(parts, self.slack, |part| is_digits(part).then_some(part.text.is_empty()))
                .or_else(|| agreeing(parts, self.slack_in_words(), kinds).filter(|_| !is_joined));
        // A few hashes may have their letters in the same places by chance.
        let is_hex = parts.iter().all(|part| part.groups() & !HEX == 0 && part.mark_set() == 0);
        let is_chance =
            |same: &Vec<Part>| is_hex && same[0].runs().count() > 2 && distinct(same) < FEW;
        if let Some(same) = same_runs.filter(|same| !is_chance(same)) {
            let mut runs: Vec<_> = same.iter().map(|part| part.runs()).collect();
            while let Some(run) = runs.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>() {
                self.add_run(&run, pieces);
            }
        } else if let Some(length) = shared_start(parts).filter(|_| !is_hex || spread(parts) > 0) {
            let (starts, rests): (Vec<_>, Vec<_>) =
                parts.iter().map(|part| (part.cut(..length), part.cut(length..))).unzip();
            self.add_run(&starts, pieces);
            self.cut_at_runs(&rests, pieces);
        } else {
            self.add_run(parts, pieces);
        }
    }
}

/// The last word of all `cells`, if it is a name with a digit, as in `.mp3`. That digit is constant.
fn shared_ending(cells: &[Part]) -> Option<Vec<u8>> {
    let first = cells.first().filter(|_| distinct(cells) > 1)?;
    let word = first.cut(first.text.iter().rposition(|position| position.mark().is_some())?..);
    let bytes = word.bytes()?;
    let is_name = matches!(&bytes[1..], [name @ .., b'0'..=b'9'] if !name.is_empty() && name.iter().all(u8::is_ascii_alphabetic));
    (is_name && cells.iter().all(|cell| cell.text.ends_with(word.text))).then_some(bytes)
}

/// How many digits or letters all `parts` start with, if that is no chance: `1041` and `1008-C`.
fn shared_start(parts: &[Part]) -> Option<usize> {
    let kind = parts.first()?.text.first()?.kind();
    let is_own = |position: &&Position| position.kind() == kind;
    let length = parts.iter().map(|part| part.text.iter().take_while(is_own).count()).min()?;
    let total = |of: &dyn Fn(&Part) -> usize| parts.iter().map(of).sum::<usize>() as f64;
    let share =
        total(&|part| part.text.iter().filter(is_own).count()) / total(&|part| part.text.len());
    // Free words start with letters too, and have no rule for how many.
    let is_ruled = kind == DIGIT || kind == LETTER && spread(parts) < 2;
    let is_whole_characters = parts.iter().all(|part| part.cut(..length).groups() & WIDE == 0);
    (length > 0
        && is_ruled
        && is_whole_characters
        && share.powf((distinct(parts) * length as u64) as f64) < CHANCE)
        .then_some(length)
}

/// The template of `pieces`. Those that follow each other without a constant are one slot.
fn template_of(pieces: Vec<Piece>) -> Template {
    let (mut constants, mut slots) = (vec![Vec::new()], Vec::<Slot>::new());
    for piece in pieces {
        let constant = &mut constants[slots.len()];
        let (kind, run) = match piece {
            Piece::Constant(text) => {
                constant.extend(text);
                continue;
            }
            // Digits after a point or a comma are no count, since they may start with a zero.
            Piece::Number(run) if !matches!(constant[..], [.., b'.' | b',']) => {
                (SlotKind::Number, run)
            }
            Piece::Run(run) if !has_digits(&run) => (SlotKind::Word, run),
            Piece::Number(run) | Piece::Run(run) => (SlotKind::Id, run),
        };
        match slots.last_mut().filter(|_| constant.is_empty()) {
            Some(slot) => {
                let are_words = slot.kind == SlotKind::Word && kind == SlotKind::Word;
                slot.kind = if are_words { SlotKind::Word } else { SlotKind::Id };
                slot.form.get_or_insert_default().0.push(run);
            }
            None => {
                slots.push_mut(Slot::new(kind)).form = Some(Form(vec![run]));
                constants.push(Vec::new());
            }
        }
    }
    Template::new(Pattern::from_constants(constants), slots)
}

fn has_digits(run: &Run) -> bool {
    matches!(run, Run::Symbols { class, .. } if class.meets(Class::DIGITS))
}
