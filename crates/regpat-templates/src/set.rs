//! Sets of templates, and labelling records with them.

pub(crate) mod bytewise;
mod filling;
mod known;
pub(crate) mod labeler;
pub(crate) mod sample;
pub(crate) mod trie;
pub(crate) mod union;

use std::sync::OnceLock;

use regpat_core::{Pattern, Slot, SlotKind, Template};

use crate::level::Level;
use crate::lex::token::Token;
use crate::record::reading::Reading;
use crate::set::bytewise::Bytewise;
use crate::set::filling::Strictness;
pub(crate) use crate::set::filling::takes_spaces;
use crate::set::trie::{Scratch, Trie};

/// Templates with their outcomes, prepared for labelling records: a baseline.
///
/// A record is known if it fits a template and its slots, and the template has had its
/// [outcome](crate::RecordOutcome). Of the templates that it fits, it gets the one with most terminal bytes;
/// one that it fits byte for byte comes before one that it fits but for padding or a unit. Thousands
/// of templates cost little more than ten.
///
/// ```
/// use regpat_templates::TemplateSet;
///
/// let set = TemplateSet::new(vec!["job *".parse()?, "job * failed".parse()?]);
/// assert_eq!(set.label(b"job 7 failed"), Some(1));
/// assert_eq!(set.label(b"job 7 started"), Some(0));
/// assert_eq!(set.label(b"disk full"), None);
/// # Ok::<(), regpat_core::ParseError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct TemplateSet {
    templates: Vec<Template>,
    reading: Reading,
    is_plain: bool,
    is_list: bool,
    /// Made when a record is first labelled.
    search: OnceLock<Search>,
}

/// The templates by rank, the most specific first, and the two ways to find those that a text fits.
#[derive(Clone, Debug)]
struct Search {
    places: Vec<usize>,
    /// The rank of each place.
    ranks: Vec<usize>,
    trie: Trie,
    bytewise: Bytewise,
}

impl TemplateSet {
    /// Plain patterns, whose variables take anything. They label each line alone, and as it is.
    ///
    /// Of patterns with equally many terminals, the first is preferred.
    pub fn new(patterns: Vec<Pattern>) -> Self {
        Self::of_plain(patterns.into_iter().map(|pattern| Template::new(pattern, [])).collect())
    }

    pub(crate) fn of_plain(templates: Vec<Template>) -> Self {
        let reading = Reading { single_lines: true, ..Reading::default() };
        Self { is_plain: true, ..Self::of_templates(templates).with_reading(reading) }
    }

    /// Templates with their slots. Those of reads are kept, and label no text.
    pub fn of_templates(mut templates: Vec<Template>) -> Self {
        for template in &mut templates {
            template.slots.resize_with(template.parts().count(), Default::default);
        }
        let is_list = templates.iter().any(Template::is_format)
            && templates.iter().all(|one| one.is_format() || one.slots.is_empty());
        Self { templates, is_list, ..Self::default() }
    }

    /// This set, for records that are read in this way.
    #[must_use]
    pub fn with_reading(self, reading: Reading) -> Self {
        Self { reading, ..self }
    }

    /// The templates, in the order given.
    pub fn templates(&self) -> &[Template] {
        &self.templates
    }

    /// How the records were read that the templates stand for.
    pub fn reading(&self) -> &Reading {
        &self.reading
    }

    /// Whether these are [plain patterns](Self::new), as in a file of format 1.
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// Whether these are the formats of a list, some of which may have no slots.
    pub(crate) fn is_list(&self) -> bool {
        self.is_list
    }

    pub(crate) fn into_templates(self) -> Vec<Template> {
        self.templates
    }

    /// The place of the best template for `tokens`, given that they fit the one at `known` exactly.
    pub(crate) fn best_fit(&self, tokens: &[Token], known: usize, scratch: &mut Scratch) -> usize {
        let Search { places, ranks, trie, .. } = self.search();
        let better = trie.best_before(ranks[known], tokens, (0, Strictness::Exact), scratch);
        better.map_or(known, |(rank, _)| places[rank])
    }

    fn search(&self) -> &Search {
        self.search.get_or_init(|| {
            let all = &self.templates;
            let mut places: Vec<_> = (0..all.len()).filter(|&at| all[at].reads.is_none()).collect();
            // Ties do not go by the order of a file, which changes with the counts.
            places.sort_by_cached_key(|&at| {
                let template @ Template { id, slots, .. } = &all[at];
                let (terminals, classes, _) = template.looseness();
                let spaced = slots.iter().filter(|slot| takes_spaces(slot.kind)).count();
                let tie = (!self.is_plain).then_some((slots.len(), spaced, *id));
                (terminals, template.is_format().then_some((classes, *id)), tie)
            });
            let ranked = || places.iter().map(|&at| &all[at]).enumerate();
            let is_typed = |template: &Template| {
                let has_kind = |slot: &Slot| slot.kind != SlotKind::Any && slot.form.is_none();
                !self.is_plain && template.slots.iter().all(has_kind)
            };
            let trie =
                Trie::new(ranked().filter(|(_, template)| template.is_mined || is_typed(template)));
            let written: Vec<_> = ranked().filter(|(_, template)| !template.is_mined).collect();
            let bytewise = Bytewise::new(&written, self.is_plain);
            let mut ranks = vec![usize::MAX; all.len()];
            places.iter().enumerate().for_each(|(rank, &at)| ranks[at] = rank);
            Search { places, ranks, trie, bytewise }
        })
    }
}

/// Whether `template` would take any message: it ends in a slot for any text, and has no word but a level.
///
/// While such a template is in a set, only a failure can be new.
///
/// ```
/// use regpat_templates::{Template, is_catch_all};
///
/// assert!(is_catch_all(&Template::new("*-*-*T*:*:*.*Z *".parse()?, [])));
/// assert!(!is_catch_all(&Template::new("* started *".parse()?, [])));
/// # Ok::<(), regpat_core::ParseError>(())
/// ```
pub fn is_catch_all(template: &Template) -> bool {
    let last = template.slots.last().map(|slot| slot.kind);
    let is_open = matches!(last, Some(SlotKind::Any | SlotKind::Text));
    let constants = template.pattern.constants().iter();
    let mut words = constants
        .flat_map(|text| text.split(|byte| !byte.is_ascii_alphabetic() && byte.is_ascii()));
    is_open
        && template.pattern.suffix().is_empty()
        && words.all(|word| word.len() <= 1 || Level::named(word).is_some())
}
