//! How many records of a run have each template, and each outcome.

use foldhash::HashMap;
use regpat_core::Template;
use regpat_templates::{RecordOutcome, find_wording};

use crate::tuning::FIRST_LINES;

/// A line of a run: the place of its file, and its number there.
pub(crate) type Place = (usize, u64);

/// Some of a template's records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Part {
    All,
    Failed,
    /// Those that the baseline does not know.
    New,
    /// Records whose first line fits it, but that fit no template with their stack trace.
    Continued,
    /// Those with the failure, or with the state, at this place among the template's own.
    Failure(usize),
    State(usize),
}

/// By the place of a template. It lists only what is there, since runs and templates may both be many.
#[derive(Clone, Debug, Default)]
pub(crate) struct Counts(HashMap<(usize, Part), Count>);

#[derive(Clone, Debug, Default)]
struct Count {
    records: u64,
    firsts: Vec<Place>,
}

/// The [`Part`] of each outcome that some templates have had.
pub(crate) struct Parts<'t> {
    templates: &'t [Template],
    failures: HashMap<(usize, &'t str), Part>,
    states: HashMap<(usize, &'t str), Part>,
}

impl<'t> Parts<'t> {
    pub(crate) fn of(templates: &'t [Template]) -> Self {
        let (mut failures, mut states) = (HashMap::default(), HashMap::default());
        for (at, Template { outcomes, .. }) in templates.iter().enumerate() {
            let (failed, calm) = (outcomes.failures.keys(), outcomes.states.keys());
            failures.extend(failed.enumerate().map(|(n, text)| ((at, &**text), Part::Failure(n))));
            states.extend(calm.enumerate().map(|(n, text)| ((at, &**text), Part::State(n))));
        }
        Self { templates, failures, states }
    }

    fn failure(&self, at: usize, wording: &str) -> Option<Part> {
        let known = find_wording(&self.templates[at].outcomes.failures, wording)?;
        self.failures.get(&(at, known)).copied()
    }

    fn state(&self, at: usize, wording: &str) -> Option<Part> {
        let known = find_wording(&self.templates[at].outcomes.states, wording)?;
        self.states.get(&(at, known)).copied()
    }
}

impl Counts {
    #[inline]
    pub(crate) fn add(&mut self, template: usize, part: Part, place: Place) {
        let count = self.0.entry((template, part)).or_default();
        count.records += 1;
        if count.firsts.len() < FIRST_LINES {
            count.firsts.push(place);
        }
    }

    /// Counts a record under `template` and under its outcomes.
    #[inline]
    pub(crate) fn add_record(
        &mut self,
        at: usize,
        outcome: &RecordOutcome,
        parts: &Parts,
        place: Place,
    ) {
        self.add(at, Part::All, place);
        if !outcome.is_plain() {
            let failed = outcome.failure().map(|_| Part::Failed);
            let failure = outcome.failure().and_then(|wording| parts.failure(at, wording));
            let states = outcome.states().filter_map(|wording| parts.state(at, wording));
            states.chain(failed).chain(failure).for_each(|part| self.add(at, part, place));
        }
    }

    /// Counts records whose places are not known.
    pub(crate) fn add_records(&mut self, template: usize, part: Part, records: u64) {
        if records > 0 {
            self.0.entry((template, part)).or_default().records += records;
        }
    }

    /// Adds the counts that `template` gives of itself, as those of the one at `at`.
    pub(crate) fn add_template(&mut self, at: usize, template: &Template, parts: &Parts) {
        let mut add = |part: Option<Part>, records| part.map(|p| self.add_records(at, p, records));
        add(Some(Part::All), template.count);
        for (wording, &records) in &template.outcomes.failures {
            add(Some(Part::Failed), records);
            add(parts.failure(at, wording), records);
        }
        for (wording, &records) in &template.outcomes.states {
            add(parts.state(at, wording), records);
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for (&key, theirs) in &other.0 {
            let ours = self.0.entry(key).or_default();
            ours.records += theirs.records;
            ours.firsts.extend(&theirs.firsts);
            ours.firsts.sort_unstable();
            ours.firsts.truncate(FIRST_LINES);
        }
    }

    pub(crate) fn get(&self, template: usize, part: Part) -> u64 {
        self.0.get(&(template, part)).map_or(0, |count| count.records)
    }

    /// The places of the first few records.
    pub(crate) fn firsts(&self, template: usize, part: Part) -> &[Place] {
        self.0.get(&(template, part)).map_or(&[], |count| &count.firsts)
    }

    /// Each template and part that has records, with their number, in no order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, Part, u64)> {
        self.0.iter().map(|(&(template, part), count)| (template, part, count.records))
    }

    pub(crate) fn records(&self) -> u64 {
        self.iter().filter(|&(_, part, _)| part == Part::All).map(|(.., records)| records).sum()
    }
}
