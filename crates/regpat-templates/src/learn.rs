//! One template for lines of one kind.

mod like_lines;

use foldhash::{HashMap, HashSet};
use regpat_core::{Matcher, NonExhaustive, Pattern, Slot, Template, Tolerance, is_blank};

use crate::learn::like_lines::{LikeLines, groups_of};
use crate::lex::token::Token;
use crate::merge::draft;
use crate::mine::list::census;
use crate::mine::slots::template_of;
use crate::threads::{cores, in_parts};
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
    let groups = groups_of(&lines);
    let groups: Vec<_> = groups.iter().collect();
    let widens = !options.literal;
    let (Template { pattern, slots, .. }, widened) =
        template(&typical(&groups, tolerated), widens)?;
    let few = ((STRAY_SHARE * lines.len() as f64) as usize).max(1);
    let mut different = HashSet::default();
    let are_enough =
        lines.iter().any(|line| different.insert(line) && different.len() == MIN_LINES_FOR_STRAYS);
    let without_strays = (are_enough && few > tolerated)
        .then(|| typical(&groups, few))
        .filter(|rest| rest.len() < groups.len())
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
    /// If leaving a few stray lines out gives a far narrower template, that template.
    pub without_strays: Option<Template>,
}

/// How many threads are worth starting for so many lines.
fn threads_for(lines: usize) -> usize {
    Some(lines / LINES_A_THREAD).filter(|&most| most > 1).map_or(1, |most| cores().get().min(most))
}

/// The template of `groups`, and the constants that were widened in it.
fn template(groups: &[&LikeLines], widens: bool) -> Option<(Template, Vec<Vec<u8>>)> {
    let first = groups.first()?;
    let mut shared = first.tokens();
    let mut covered = covering(&shared);
    // No constant has this byte, so only a variable can take it.
    let filler = (0..=u8::MAX).find(|&byte| memchr::memchr(byte, first.line).is_none());
    for group in &groups[1..] {
        if !filler.is_some_and(|filler| covered.is_match(&group.filled(filler))) {
            shared = draft::join(&shared, &group.tokens());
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

/// Matches the lines that `tokens` cover and will still cover after any join. Such lines need no alignment.
fn covering(tokens: &[Token]) -> Matcher {
    // A join may move the variable of white space to its other side, so that one cannot be relied on.
    let fixed: Vec<_> =
        tokens.iter().map(|&token| Token { padding_varies: false, ..token }).collect();
    draft::pattern(&fixed).0.matcher()
}

/// `groups` without the stray lines, which lack constants that all others have. At most `most` are left out.
fn typical<'s, 'l>(groups: &[&'s LikeLines<'l>], most: usize) -> Vec<&'s LikeLines<'l>> {
    let lines: usize = groups.iter().map(|group| group.count).sum();
    let most = most.min(lines.saturating_sub(1) / 2);
    if most == 0 {
        return groups.to_vec();
    }
    // A constant that all but `most` lines have must occur in the first `most + 1`, so only those add keys.
    let mut holders: HashMap<&[u8], usize> = HashMap::default();
    let mut passed = 0;
    for group in groups {
        for constant in group.constants() {
            match holders.get_mut(constant) {
                Some(holders) => *holders += group.count,
                None if passed <= most => drop(holders.insert(constant, group.count)),
                None => {}
            }
        }
        passed += group.count;
    }
    holders.retain(|_, holders| *holders < lines && *holders + most >= lines);
    if holders.is_empty() {
        return groups.to_vec();
    }
    let lack = |group: &LikeLines| {
        holders.len() - group.constants().iter().filter(|text| holders.contains_key(*text)).count()
    };
    let lacks: Vec<_> = groups.iter().map(|group| (lack(group), group.count)).collect();
    let mut worst = lacks.clone();
    worst.sort_unstable_by(|a, b| b.cmp(a));
    let mut dropped = 0;
    let allowed = worst.into_iter().find(|&(_, count)| {
        dropped += count;
        dropped > most
    });
    let is_typical = |lack: usize| allowed.is_some_and(|(allowed, _)| lack <= allowed);
    let typical = groups.iter().zip(lacks).filter(|&(_, (lack, _))| is_typical(lack));
    typical.map(|(group, _)| *group).collect()
}
