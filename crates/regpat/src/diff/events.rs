//! Gathers the new lines that are one event, such as a traceback.

use std::ops::Range;

use foldhash::HashMap;
use regpat_templates::{Entry, Level};

use super::marks::{Mark, News};
use super::tuning::{AFTERMATH, MAX_GAP, MAX_GAP_IN_FAILURE};
use crate::alarm::Alarm;

/// A mark, and how much it sounds like a failure.
#[derive(Clone, Copy)]
pub(super) struct Line<'m> {
    pub(super) mark: &'m Mark,
    pub(super) alarm: Alarm,
}

impl<'m> Line<'m> {
    pub(super) fn new(mark: &'m Mark) -> Self {
        let alarm = match mark.news {
            News::Values(_) => Alarm::Failure,
            _ => Alarm::of(&mark.text, Entry::of_line(&mark.text).level()),
        };
        Self { mark, alarm }
    }

    pub(super) fn is_news(&self) -> bool {
        self.mark.news != News::None
    }

    /// Whether it calls itself mild, and sounds so.
    fn is_routine(&self) -> bool {
        let level = || Entry::of_line(&self.mark.text).level();
        self.alarm == Alarm::Calm && level().is_some_and(|level| level <= Level::Info)
    }

    fn is_new_failure(&self) -> bool {
        self.is_news() && self.alarm == Alarm::Failure
    }
}

/// The events among `marks`, in order. An event that comes again is listed once, with all its lines.
///
/// Unless the lines `have_order`, as a log's do and reads do not, each template is an event.
pub(super) fn events(marks: &[Mark], have_order: bool) -> Vec<Vec<Line<'_>>> {
    let lines: Vec<_> = marks.iter().map(Line::new).collect();
    let (mut events, mut owners) = (Vec::<Vec<Line>>::new(), HashMap::default());
    let single = (0..lines.len()).filter(|&at| lines[at].is_news()).map(|at| at..at + 1);
    for stretch in if have_order { stretches(&lines) } else { single.collect() } {
        let kinds =
            || lines[stretch.clone()].iter().filter(|l| l.is_news()).map(|l| l.mark.template);
        let earlier: Option<Vec<usize>> = kinds().map(|kind| owners.get(&kind).copied()).collect();
        // Between the lines of one kind that merely comes often stands the log's daily business.
        let is_mixed = kinds().any(|kind| kind != lines[stretch.start].mark.template);
        let own =
            lines[stretch.clone()].iter().filter(|l| l.is_news() || is_mixed && !l.is_routine());
        match earlier {
            None => {
                kinds().for_each(|kind| _ = owners.entry(kind).or_insert(events.len()));
                events.push(own.copied().collect());
            }
            // Each known line goes with the new one above it.
            Some(earlier) => {
                let mut owner = earlier[0];
                for line in own {
                    owner = if line.is_news() { owners[&line.mark.template] } else { owner };
                    events[owner].push(*line);
                }
            }
        }
    }
    events
}

/// Cuts the news into failures, and into runs of calmer lines between them.
fn stretches(lines: &[Line]) -> Vec<Range<usize>> {
    let (mut stretches, mut at) = (Vec::new(), 0);
    while let Some(start) = (at..lines.len()).find(|&at| lines[at].is_news()) {
        at = if lines[start].is_new_failure() {
            failure_end(lines, start)
        } else {
            calm_end(lines, start)
        };
        stretches.push(start..at);
    }
    stretches
}

/// A failure goes on while more lines of failure follow, and then takes the news just after it.
fn failure_end(lines: &[Line], start: usize) -> usize {
    let (mut last, mut last_failure) = (start, start);
    for (at, line) in lines.iter().enumerate().skip(start + 1) {
        let since = |earlier: usize| line.mark.position - lines[earlier].mark.position;
        if since(last) > 1 + MAX_GAP_IN_FAILURE {
            break;
        }
        let is_next = since(last) == 1;
        if line.is_new_failure() || is_next && (line.alarm == Alarm::Failure || line.mark.continues)
        {
            (last, last_failure) = (at, at);
        } else if line.is_news() && since(last) <= 1 + MAX_GAP && since(last_failure) <= AFTERMATH {
            last = at;
        }
    }
    last + 1
}

fn calm_end(lines: &[Line], start: usize) -> usize {
    let mut last = start;
    for (at, line) in lines.iter().enumerate().skip(start + 1) {
        let is_far = line.mark.position - lines[last].mark.position > 1 + MAX_GAP;
        if is_far || line.is_new_failure() && !line.mark.continues {
            break;
        } else if line.is_news() {
            last = at;
        }
    }
    last + 1
}
