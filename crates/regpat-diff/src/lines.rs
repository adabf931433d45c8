//! The second reading of the new run: the lines that were noted, and those near a failure.

use std::collections::BTreeMap;
use std::ops::Range;

use regpat_core::{Template, is_blank, lines};
use regpat_io::{Block, Input};
use regpat_jobs::Error;
use regpat_jobs::prose::{Quoter, start_of};
use regpat_jobs::records::whole_records;
use regpat_templates::{Entry, Labeler, Labelled, Level, Reading, TemplateSet, without_secrets};
use xxhash_rust::xxh3::xxh3_64;

use crate::counts::Place;
use crate::frequency::Shift;
use crate::records_in::records_in;
use crate::report::finding::{NewValue, Quote};
use crate::runs::Runs;
use crate::score::signs::{Sign, Signs};
use crate::survey::{Survey, is_news, kind_of};
use crate::tuning::{MAX_LINES, MAX_NEAR_FAILURES, NEAR, RECORD_ENDS, TAIL, WITH_NEIGHBOURS};
use crate::unfinished::{is_cut_short, lacks_last_line_end};

pub(crate) struct Lines {
    /// In order. None is blank.
    pub(crate) all: Vec<Line>,
    /// The names of the files.
    pub(crate) files: Vec<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Line {
    pub(crate) place: Place,
    /// It rises by one from a line to the next that is not blank, and by more across a gap.
    pub(crate) position: u64,
    /// The number of its paragraph.
    pub(crate) paragraph: usize,
    /// How many lines of its file follow it.
    pub(crate) to_end: u64,
    /// The line of the last command before it, if it starts a record that was noted.
    pub(crate) step: Option<u64>,
    pub(crate) text: Vec<u8>,
    /// Lines with the same words have the same kind.
    pub(crate) kind: u64,
    pub(crate) signs: Signs,
    pub(crate) score: f32,
    /// Whether it continues the record of the line above.
    pub(crate) continues: bool,
    pub(crate) record: Judgement,
}

/// What the baseline says of a record.
#[derive(Clone, Default)]
pub(crate) struct Judgement {
    pub(crate) is_new: bool,
    pub(crate) has_failed: bool,
    /// Whether its level is info or lower, and it has not failed.
    pub(crate) is_routine: bool,
    /// Whether it is a command that a shell or a CI echoes.
    pub(crate) is_echo: bool,
    /// If it is news: its template, and a hash of its failure.
    pub(crate) news: Option<(usize, u64)>,
    /// If it has a known template: the value that makes it new.
    pub(crate) value: Option<Box<NewValue>>,
}

/// What one thread needs to read the wanted records.
struct Reader<'r> {
    runs: &'r Runs,
    known: &'r [Template],
    labeler: Labeler<'r>,
    unknown: Labeler<'r>,
}

/// The wanted lines of a block.
#[derive(Default)]
struct Excerpt {
    /// Their positions skip the blank lines of this block, but not yet those of earlier ones.
    lines: Vec<Line>,
    blanks: u64,
    quoter: Quoter,
    /// Whether it ends the file with a line that may be the start of a known one.
    may_be_cut_short: bool,
}

impl Lines {
    pub(crate) fn read(
        runs: &Runs,
        baseline: &TemplateSet,
        survey: &Survey,
        shifts: &[Shift],
    ) -> Result<Self, Error> {
        let new_reader = || Reader {
            runs,
            known: baseline.templates(),
            labeler: baseline.labeler(&runs.reading),
            unknown: survey.unknown.labeler(&runs.reading),
        };
        let mut all: Vec<Line> = Vec::new();
        for (file, ranges) in wanted(survey, shifts) {
            let log = &runs.new_logs()[file];
            let start = all.last().map_or(0, |last| last.position + NEAR);
            let (mut blanks, mut may_be_cut_short) = (0, false);
            let read = |reader: &mut Reader, block: &Block| {
                Ok::<_, Error>(reader.excerpt(block, &ranges, (file, survey.ends[file])))
            };
            let keep = |excerpt: Excerpt| {
                for line in excerpt.lines {
                    // Past the limit on lines, only the first line of each record is kept.
                    if all.len() < MAX_LINES || !line.continues {
                        all.push(Line { position: start + line.position - blanks, ..line });
                    }
                }
                blanks += excerpt.blanks;
                may_be_cut_short |= excerpt.may_be_cut_short;
                Ok(())
            };
            let blocks = whole_records(log, runs.reading.or(baseline.reading()), None)?;
            blocks.in_order(runs.threads, new_reader, read, keep)?;
            if may_be_cut_short && lacks_last_line_end(log)? {
                all.last_mut().into_iter().for_each(|line| line.record = Judgement::default());
            }
        }
        for (number, paragraph) in all.chunk_by_mut(Line::runs_into).enumerate() {
            paragraph.iter_mut().for_each(|line| line.paragraph = number);
        }
        let mut lines = Self::new(all, runs.new_logs());
        for note in &survey.notes {
            let found = lines.all.binary_search_by_key(&note.place, |line| line.place);
            found.into_iter().for_each(|at| lines.all[at].step = note.step);
        }
        Ok(lines)
    }

    pub(crate) fn new(all: Vec<Line>, logs: &[Input]) -> Self {
        Self { all, files: logs.iter().map(ToString::to_string).collect() }
    }

    pub(crate) fn at(&self, place: Place) -> Option<&Line> {
        Some(&self.all[self.all.binary_search_by_key(&place, |line| line.place).ok()?])
    }

    /// The command that `line` follows, if it starts a record that was noted.
    pub(crate) fn step_of(&self, line: &Line) -> Option<Quote> {
        let step = self.at((line.place.0, line.step?))?;
        Some(Quote {
            text: Entry::of_line(&step.text).inner().trim_ascii().into(),
            ..step.quote(true)
        })
    }
}

/// The lines to read of each file: rising ranges that do not overlap.
fn wanted(survey: &Survey, shifts: &[Shift]) -> BTreeMap<usize, Vec<Range<u64>>> {
    let mut wanted: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut want = |(file, line): Place, before: u64, after: u64| {
        wanted.entry(file).or_default().push(line.saturating_sub(before)..line + after + 1);
    };
    if survey.notes.iter().any(|note| note.is_news) {
        let failures = survey.notes.iter().filter(|n| n.is_alarming && n.repeats < WITH_NEIGHBOURS);
        for note in failures.rev().take(MAX_NEAR_FAILURES) {
            want(note.place, NEAR, NEAR);
            want((note.place.0, survey.ends[note.place.0]), TAIL, 0);
        }
        for note in survey.notes.iter().filter(|note| note.is_news) {
            want(note.place, 0, 0);
            note.step
                .filter(|_| note.is_alarming)
                .inspect(|&step| want((note.place.0, step), 0, 0));
        }
    }
    shifts.iter().flat_map(|shift| &shift.firsts).for_each(|&place| want(place, 0, 0));
    for ranges in wanted.values_mut() {
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|later, earlier| {
            let touches = later.start <= earlier.end;
            earlier.end = if touches { earlier.end.max(later.end) } else { earlier.end };
            touches
        });
    }
    wanted
}

impl Reader<'_> {
    /// The records of `block` with a line in `ranges`. The place of its file's last line is `end`.
    fn excerpt(&mut self, block: &Block, ranges: &[Range<u64>], (file, end): Place) -> Excerpt {
        let (reading, mut excerpt) = (self.labeler.reading().clone(), Excerpt::default());
        for (line, record) in records_in(block, ranges, &reading) {
            self.add(&record, (file, line), end, &mut excerpt);
            let is_calm = |last: &Line| {
                last.record.is_new && !last.record.has_failed && last.record.value.is_none()
            };
            if excerpt
                .lines
                .last()
                .is_some_and(|last| line == end && last.place.1 == end && is_calm(last))
            {
                let text = reading.text(&record).unwrap_or_default();
                excerpt.may_be_cut_short =
                    self.known.iter().any(|known| is_cut_short(&text, known));
            }
        }
        excerpt
    }

    fn add(&mut self, record: &Entry, (file, first): Place, end: u64, excerpt: &mut Excerpt) {
        let Some(read) = self.labeler.read(record) else {
            excerpt.blanks += record.line_count() as u64;
            return;
        };
        let failure = read.outcome.failure();
        let template = || {
            let unknown = || Some(self.known.len() + self.unknown.read(record)?.fits?);
            read.fits.or_else(unknown)
        };
        let template = is_news(&read, self.runs).then(template).flatten();
        let level = read.level;
        let verdict = Judgement {
            is_new: read.is_new,
            has_failed: read.has_failed(),
            is_routine: failure.is_none() && level.is_some_and(|level| level <= Level::Info),
            is_echo: record.is_echo(),
            news: template.map(|at| (at, failure.map_or(0, |text| xxh3_64(text.as_bytes())))),
            value: read
                .fits
                .filter(|_| read.is_new)
                .and_then(|at| new_value(record, &read, &self.known[at]).map(Box::new)),
        };
        let (count, mut own) = (record.line_count(), Signs::of_outcome(&read, record));
        for (at, written) in lines(record.text()).enumerate() {
            let line = if count == 1 { record } else { &Entry::of_line(written) };
            if is_blank(line.inner()) && (at > 0 || verdict.news.is_none()) {
                excerpt.blanks += 1;
                continue;
            } else if at >= RECORD_ENDS && at + RECORD_ENDS < count {
                // The middle of a very long trace seldom matters.
                continue;
            } else if count > 1 {
                let read = self.labeler.read(line);
                own = read.map(|read| Signs::of_outcome(&read, line)).unwrap_or_default();
            }
            let number = first + at as u64;
            excerpt.lines.push(Line {
                place: (file, number),
                position: number - excerpt.blanks,
                to_end: end.saturating_sub(number),
                text: excerpt.quoter.quote(line),
                kind: kind_of(line.inner()),
                signs: own | Signs::of_text(line),
                continues: at > 0,
                record: verdict.clone(),
                ..Line::default()
            });
        }
    }
}

/// The value by which `record` differs from all that its `template` has had.
fn new_value(record: &Entry, read: &Labelled, template: &Template) -> Option<NewValue> {
    let (key, place) = read.outcome.new_value(&template.outcomes)?;
    let whole = Reading::default().text(record)?;
    let new = start_of(&without_secrets(whole.get(place.clone())?));
    let states = template.outcomes.states.keys().filter_map(|state| state.split_once(": "));
    let mut old: Vec<Vec<u8>> =
        states.filter(|(of, _)| *of == key).map(|(_, v)| v.into()).collect();
    // The template's example shows what else the slot held.
    let slot = read.spans.iter().position(|span| *span == place && read.text == whole);
    let example = template.pattern.matcher().values(&template.example);
    let held = example.zip(slot).map(|(values, slot)| values[slot].to_vec());
    let held = held.filter(|held| !held.is_empty() && *held != new && !old.contains(held));
    old.splice(..0, held);
    Some(NewValue { name: Some(key.into()).filter(|_| !key.is_empty()), old, new: vec![new] })
}

impl Line {
    /// Whether `next` is in its paragraph. A blank line, a command and an exit status part paragraphs.
    fn runs_into(&self, next: &Self) -> bool {
        next.place == (self.place.0, self.place.1 + 1)
            && !next.signs.has(Sign::Command)
            && !(self.signs | next.signs).has(Sign::ExitStatus)
    }

    pub(crate) fn quote(&self, is_context: bool) -> Quote {
        let Self { position, paragraph, kind, signs, score, .. } = *self;
        let weight = if self.record.is_echo { i32::MIN / 2 } else { (1000.0 * score) as i32 };
        let (line, text) = (Some(self.place.1), self.text.clone());
        Quote {
            line,
            text,
            is_context,
            position,
            paragraph,
            kind,
            weight,
            signs,
            is_in_brief: false,
        }
    }
}
