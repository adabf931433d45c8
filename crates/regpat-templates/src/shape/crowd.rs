//! Masks the places where countless names, or free text, would give countless shapes.
//!
//! Shapes are read side by side, a word at a time. A *crowd* is a place, between the same start and the
//! same next word, where many different words stand and each has few lines. Events never form one: each
//! has many lines, or is followed by words of its own.

use foldhash::{HashMap, HashSet};
use regpat_core::SlotKind;

use crate::lex::level::Level;
use crate::lex::script::is_name;
use crate::lex::value::Value;
use crate::shape::masked::Shape;
use crate::shape::reader::{AHEAD, Reader, is_maskable, next_word};
use crate::shape::seen::{Seen, weight};
use crate::tuning::{
    CROWD, CROWD_OF_PHRASES, CROWD_OF_TEXT, EVENT_VARIETY, KEPT_WORDS, PROSE_ALIKE,
};

/// `rows` in order, with every crowd of at least this size masked.
pub(super) fn thin(mut rows: Vec<(Shape, Seen)>, crowd: f64) -> Vec<(Shape, Seen)> {
    for (row, masked) in mask(&mut rows, crowd) {
        rows[row].0 = masked;
    }
    combine(rows)
}

/// The rows that have a crowd of at least this size, each with its masked shape. It notes those that
/// lose more than names and free text by that.
pub(super) fn mask(rows: &mut [(Shape, Seen)], crowd: f64) -> Vec<(usize, Shape)> {
    let mut readers: Vec<_> = rows.iter().enumerate().map(Reader::new).collect();
    // Readers that have passed the same start, and whether it has a word that tells of an event.
    let mut groups = vec![(0..readers.len(), false)];
    while let Some((range, has_event)) = groups.pop() {
        let mut start = range.start;
        let group = &mut readers[range];
        group
            .iter_mut()
            .for_each(|reader| reader.key = reader.hash(reader.at..reader.ahead[0].start));
        for alike in split(group) {
            mask_crowds(alike, crowd, has_event);
            alike.iter_mut().for_each(Reader::step);
            for alike in split(alike) {
                let Reader { shape, passed, .. } = &alike[0];
                if !passed.is_empty()
                    && (alike.len() as f64 >= crowd || alike.iter().any(|reader| reader.has_crowd))
                    && alike.len() > 1
                {
                    let tells = Level::named(&shape.text()[passed.clone()]).is_none();
                    groups.push((start..start + alike.len(), has_event || tells));
                }
                start += alike.len();
            }
        }
    }
    let masked = readers.into_iter().filter(|reader| !reader.masks.is_empty());
    let masked: Vec<_> =
        masked.map(|r| (r.row, r.shape.with_masks(&r.masks), r.is_given_up)).collect();
    let note = |(row, shape, is_given_up): (usize, _, _)| {
        if crowd < CROWD || is_given_up {
            rows[row].1.given_up = rows[row].1.count;
        }
        (row, shape)
    };
    masked.into_iter().map(note).collect()
}

/// `rows` with the rarest cut short, until they weigh about `room`: after ever fewer words, then
/// after their header, or else wholly.
pub(super) fn fold_rarest(mut rows: Vec<(Shape, Seen)>, room: usize) -> Vec<(Shape, Seen)> {
    for kept in KEPT_WORDS.map(Some).into_iter().chain([None]) {
        rows.sort_by_key(|(_, seen)| std::cmp::Reverse(seen.count));
        let mut total = 0;
        for (shape, seen) in &mut rows {
            total += weight(shape, &seen.example);
            let end = shape.text().len();
            let tail = match kept {
                _ if total <= room / 2 => None,
                Some(kept) => Some(word_start(shape, kept)..end)
                    .filter(|tail| !tail.is_empty() && is_maskable(shape, tail))
                    .map(|tail| Value::crowd(tail, SlotKind::Text)),
                None => Some(Value::crowd(0..end, SlotKind::Any)),
            };
            if let Some(tail) = tail {
                (*shape, seen.given_up) = (shape.with_masks(&[tail]), seen.count);
            }
        }
        rows = combine(rows);
        if weight_of(&rows) <= room {
            break;
        }
    }
    rows
}

/// Where `shape` goes on after a level that it may start with, and so many words.
fn word_start(shape: &Shape, words: usize) -> usize {
    let is_name = is_name(shape.text());
    let first = next_word(shape, 0, is_name);
    let words = words + usize::from(Level::named(&shape.text()[first.clone()]).is_some());
    (0..words).fold(first, |word, _| next_word(shape, word.end, is_name)).start
}

pub(super) fn weight_of(rows: &[(Shape, Seen)]) -> usize {
    rows.iter().map(|(shape, seen)| weight(shape, &seen.example)).sum()
}

/// Masks the crowds among readers that stand before a word, after the same start.
fn mask_crowds(readers: &mut [Reader], crowd: f64, has_event: bool) {
    let has_mask =
        |readers: &[Reader], kind| readers.iter().any(|reader| reader.masked() == Some(kind));
    let is_diverse = distinct(&*readers, 0) as f64 >= crowd
        || readers.iter().any(|reader| reader.masked().is_some());
    if !is_diverse {
        return;
    }
    for width in 1..=AHEAD {
        let (kind, least) = if width == 1 {
            (SlotKind::Word, crowd)
        } else {
            (SlotKind::Phrase, crowd * CROWD_OF_PHRASES)
        };
        readers.iter_mut().for_each(|reader| reader.key = reader.sequel(width));
        for alike in split(readers).filter(|alike| alike.len() > 1) {
            let is_open = |reader: &Reader| reader.is_open(width);
            if has_mask(alike, kind)
                || alike.len() as f64 >= least && size(alike, width, is_open) >= least
            {
                alike
                    .iter_mut()
                    .filter(|reader| reader.is_name(width))
                    .for_each(|reader| reader.mask(reader.ahead[width - 1].end, kind));
            }
        }
    }
    // Text that follows the header alone is masked only once some had to be, and never if it recurs.
    let is_rare = |reader: &Reader| {
        reader.is_open(1)
            && if has_event {
                reader.seen.variety() < EVENT_VARIETY
            } else {
                reader.seen.count == 1
            }
    };
    let is_text = || {
        size(readers, AHEAD, |reader| reader.is_open(AHEAD)) >= crowd * CROWD_OF_TEXT
            || is_prose(readers)
    };
    if has_mask(readers, SlotKind::Text) || has_event && is_text() {
        for reader in readers.iter_mut().filter(|reader| is_rare(reader)) {
            reader.is_given_up = !has_event;
            reader.mask(reader.end_of_text(), SlotKind::Text);
        }
    }
}

/// The size of the crowd in the next `width` words: how many differ, times their share of the lines.
fn size(readers: &[Reader], width: usize, counts: impl Fn(&Reader) -> bool) -> f64 {
    let readers: Vec<_> = readers.iter().filter(|reader| counts(reader)).collect();
    let words = (0..width).map(|ahead| distinct(readers.iter().copied(), ahead)).min().unwrap_or(0);
    let lines: usize = readers.iter().map(|reader| reader.seen.variety()).sum();
    (words * words) as f64 / lines.max(1) as f64
}

/// Whether the next words are a language's. Its common words recur too often to be a crowd, but unlike
/// a program's messages, lines that start with the same word seldom go on alike.
fn is_prose(readers: &[Reader]) -> bool {
    let readers: Vec<_> = readers.iter().filter(|reader| reader.is_open(AHEAD)).collect();
    // How many different things stand at these places ahead, and how many pairs of readers agree there.
    let tally = |places: &[usize]| {
        let mut counts = HashMap::<u64, usize>::default();
        for reader in &readers {
            let words = places.iter().map(|&ahead| reader.hash(reader.ahead[ahead].clone()));
            *counts.entry(words.fold(0, |all, word| all.rotate_left(7) ^ word)).or_default() += 1;
        }
        (counts.len() as f64, counts.values().map(|count| count * (count - 1)).sum::<usize>())
    };
    let (first_words, start_alike) = tally(&[0]);
    let lines: usize = readers.iter().map(|reader| reader.seen.variety()).sum();
    first_words >= CROWD
        && tally(&[0, 1, 2]).0.powi(2) / lines as f64 >= CROWD * CROWD_OF_TEXT
        && (tally(&[0, 1]).1 + tally(&[0, 2]).1) as f64 <= PROSE_ALIKE * start_alike as f64
}

fn distinct<'a, 'r: 'a>(readers: impl IntoIterator<Item = &'a Reader<'r>>, ahead: usize) -> usize {
    let words = readers.into_iter().map(|reader| reader.hash(reader.ahead[ahead].clone()));
    words.collect::<HashSet<_>>().len()
}

/// The runs of `readers` that have the same key.
fn split<'a, 'r>(readers: &'a mut [Reader<'r>]) -> impl Iterator<Item = &'a mut [Reader<'r>]> {
    readers.sort_unstable_by_key(|reader| reader.key);
    readers.chunk_by_mut(|a, b| a.key == b.key)
}

/// `rows` in order, and each shape once.
fn combine(mut rows: Vec<(Shape, Seen)>) -> Vec<(Shape, Seen)> {
    rows.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    rows.dedup_by(|next, first| {
        let is_same = next.0 == first.0;
        if is_same {
            first.1.merge(std::mem::take(&mut next.1));
        }
        is_same
    });
    rows
}
