//! One template for lines of one kind.

mod sample;

use foldhash::{HashMap, HashSet};
use regpat_core::{Matcher, NonExhaustive, Pattern, Slot, Template, Tolerance, is_blank};

use crate::learn::sample::{Sample, samples};
use crate::lex::token::Token;
use crate::merge::draft;
use crate::mine::list::census;
use crate::mine::slots::template_of;
use crate::parts::{cores, in_parts};
use crate::tuning::{LINES_A_THREAD, MIN_LINES_FOR_STRAYS, STRAY_SHARE};

/// One template for `lines`, which come without their line ends. None if all are blank.
///
/// Blank lines are skipped. If the lines are a list of values, it is their [format](regpat_lists).
///
/// ```
/// use regpat_templates::{GeneralizationOptions, learn};
///
/// let lines = ["ann paid 12 EUR to shop 7", "bo li paid 340 EUR to shop 7"];
/// let learned = learn(&lines, &GeneralizationOptions::default()).unwrap();
/// assert_eq!(learned.pattern.to_string(), "* paid * EUR to shop *");
/// assert_eq!(learned.widened, [b"7"]);
/// ```
pub fn learn(
    lines: &[impl AsRef<[u8]>],
    options: &GeneralizationOptions,
) -> Option<Generalization> {
    let lines: Vec<_> = lines.iter().map(AsRef::as_ref).filter(|line| !is_blank(line)).collect();
    let tolerated = options.tolerate.of(lines.len());
    if let Some(format) = of_list(&lines, tolerated, options.literal) {
        return Some(format);
    }
    let samples = samples(&lines);
    let samples: Vec<_> = samples.iter().collect();
    let widens = !options.literal;
    let (Template { pattern, slots, .. }, widened) =
        template(&typical(&samples, tolerated), widens)?;
    let few = ((STRAY_SHARE * lines.len() as f64) as usize).max(1);
    let mut different = HashSet::default();
    let are_enough =
        lines.iter().any(|line| different.insert(line) && different.len() == MIN_LINES_FOR_STRAYS);
    let without_strays = (are_enough && few > tolerated)
        .then(|| typical(&samples, few))
        .filter(|rest| rest.len() < samples.len())
        .and_then(|rest| Some(template(&rest, widens)?.0))
        .filter(|rest| rest.pattern.terminal_count() > 2 * pattern.terminal_count() + 2);
    Some(Generalization { pattern, slots, widened, without_strays })
}

/// The format of `lines`, if they are a list.
fn of_list(lines: &[&[u8]], tolerated: usize, literal: bool) -> Option<Generalization> {
    let parts = in_parts(lines, threads_for(lines.len()), |lines| {
        let mut cells = census();
        lines.iter().for_each(|line| _ = cells.add(line));
        cells
    });
    let mut cells = census();
    parts.into_iter().for_each(|part| cells.merge(part));
    let (format, without_strays) =
        cells.is_list().then(|| cells.format(tolerated as u64, literal))??;
    Some(Generalization {
        pattern: format.pattern,
        slots: format.slots,
        widened: Vec::new(),
        without_strays,
    })
}

/// How to [`learn`]. The default suits most lines.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GeneralizationOptions {
    /// Keep constants that look like values, and do not widen them.
    pub literal: bool,
    /// The share of the lines that the template may miss.
    pub tolerate: Tolerance,
    /// Leave this to `..Default::default()`.
    pub _non_exhaustive: NonExhaustive,
}

/// What [`learn`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generalization {
    /// Matches every line that is not blank, but for those that [`GeneralizationOptions::tolerate`] allows.
    pub pattern: Pattern,
    /// What each variable held. Those of a list have forms, which the lines that it matches fit too.
    pub slots: Vec<Slot>,
    /// The constants that every line has, but that became variables since they look like values.
    pub widened: Vec<Vec<u8>>,
    /// The far narrower template that the lines give without a few of them, if there is one.
    pub without_strays: Option<Template>,
}

/// How many threads are worth starting for so many lines.
fn threads_for(lines: usize) -> usize {
    Some(lines / LINES_A_THREAD).filter(|&most| most > 1).map_or(1, |most| cores().get().min(most))
}

/// The template of `samples`, and the constants that were widened in it.
fn template(samples: &[&Sample], widens: bool) -> Option<(Template, Vec<Vec<u8>>)> {
    let first = samples.first()?;
    let mut shared = first.tokens();
    let mut covered = covering(&shared);
    // No constant has this byte, so only a variable can take it.
    let filler = (0..=u8::MAX).find(|&byte| memchr::memchr(byte, first.line).is_none());
    for sample in &samples[1..] {
        if !filler.is_some_and(|filler| covered.is_match(&sample.filled(filler))) {
            shared = draft::join(&shared, &sample.tokens());
            covered = covering(&shared);
        }
    }
    let mut widened = Vec::new();
    if widens {
        let constant = shared.iter().filter(|token| token.is_variable() && !token.varies);
        widened.extend(constant.map(|token| token.text().to_vec()).filter(|text| !text.is_empty()));
        for value in shared.iter_mut().filter(|token| token.is_variable()) {
            *value = value.into_variable(value.holds);
        }
    }
    let (pattern, holds) = draft::pattern(&draft::normalised(shared.into()));
    Some((template_of(pattern, &holds), widened))
}

/// Matches lines that `tokens` cover now and after any join, and that so need no join of their own.
fn covering(tokens: &[Token]) -> Matcher {
    // A join may move the variable of white space to its other side, so that one cannot be relied on.
    let firm: Vec<_> =
        tokens.iter().map(|&token| Token { padding_varies: false, ..token }).collect();
    draft::pattern(&firm).0.matcher()
}

/// `samples` without at most `most` lines: those that lack what all the others have.
fn typical<'s, 'l>(samples: &[&'s Sample<'l>], most: usize) -> Vec<&'s Sample<'l>> {
    let lines: usize = samples.iter().map(|sample| sample.count).sum();
    let most = most.min(lines.saturating_sub(1) / 2);
    if most == 0 {
        return samples.to_vec();
    }
    // What nearly all lines have, one of the first few has.
    let mut holders: HashMap<&[u8], usize> = HashMap::default();
    let mut passed = 0;
    for sample in samples {
        for constant in sample.constants() {
            match holders.get_mut(constant) {
                Some(holders) => *holders += sample.count,
                None if passed <= most => drop(holders.insert(constant, sample.count)),
                None => {}
            }
        }
        passed += sample.count;
    }
    holders.retain(|_, holders| *holders < lines && *holders + most >= lines);
    if holders.is_empty() {
        return samples.to_vec();
    }
    let lack = |sample: &Sample| {
        holders.len() - sample.constants().iter().filter(|text| holders.contains_key(*text)).count()
    };
    let lacks: Vec<_> = samples.iter().map(|sample| (lack(sample), sample.count)).collect();
    let mut worst = lacks.clone();
    worst.sort_unstable_by(|a, b| b.cmp(a));
    let mut dropped = 0;
    let allowed = worst.into_iter().find(|&(_, count)| {
        dropped += count;
        dropped > most
    });
    let is_typical = |lack: usize| allowed.is_some_and(|(allowed, _)| lack <= allowed);
    let typical = samples.iter().zip(lacks).filter(|&(_, (lack, _))| is_typical(lack));
    typical.map(|(sample, _)| *sample).collect()
}
