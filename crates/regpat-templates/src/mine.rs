//! Mining: the templates of mixed lines.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

use foldhash::HashMap;
use regpat_core::{Pattern, Template};

use crate::merge::draft;
use crate::merge::{Group, merge};
use crate::shape::Shape;
use crate::shape::blur::Blur;
use crate::shape::table::Shapes;
use regpat_core::{is_blank, lines};

/// The templates of `lines`, which come without their line ends. Blank lines are skipped.
pub fn mine(lines: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Mined {
    let mut miner = Miner::new();
    lines.into_iter().for_each(|line| miner.add(line.as_ref()));
    miner.finish()
}

/// Mines a stream of lines, in memory that follows their distinct shapes and has a fixed bound.
///
/// The result is the same for any order of the lines and any number of threads, and repeated lines
/// change only the counts.
///
/// ```
/// use regpat_templates::Miner;
///
/// let blocks = ["job 1 started\njob 2 started\n", "job 1 failed\r\n"].map(std::io::Result::Ok);
/// let mut miner = Miner::new();
/// miner.add_blocks(blocks.into_iter(), std::thread::available_parallelism()?)?;
/// let mined = miner.finish();
///
/// let label = mined.labeler().label(b"job 2 started").unwrap();
/// assert_eq!(mined.templates()[label].pattern.to_string(), "job * started");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Miner {
    shapes: Shapes,
    shape: Shape,
}

impl Miner {
    /// A miner that has seen no lines.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one line, without its line end. A blank line is skipped.
    pub fn add(&mut self, line: &[u8]) {
        if !is_blank(line) {
            self.shape.read(line);
            self.shapes.add(&self.shape, line);
        }
    }

    /// Adds a block of whole lines. LF ends a line, and CRs at a line's end are no part of it.
    pub fn add_block(&mut self, block: &[u8]) {
        lines(block).for_each(|line| self.add(line));
    }

    /// Adds [blocks of lines](Self::add_block) on `threads` threads, which take turns to read.
    ///
    /// Blocks of 64 KiB to 1 MiB work best.
    ///
    /// # Errors
    ///
    /// The first error among the blocks. No block is read after it.
    pub fn add_blocks<B: AsRef<[u8]>, E: Send>(
        &mut self,
        blocks: impl Iterator<Item = Result<B, E>> + Send,
        threads: NonZeroUsize,
    ) -> Result<(), E> {
        let blocks = Mutex::new(Some(blocks));
        let next = || {
            let mut blocks = blocks.lock().ok()?;
            let block = blocks.as_mut()?.next();
            if !matches!(block, Some(Ok(_))) {
                *blocks = None;
            }
            block
        };
        let shared = Mutex::new(&mut self.shapes);
        let hand_over = |miner: &mut Self| {
            shared.lock().unwrap_or_else(PoisonError::into_inner).take(&mut miner.shapes);
        };
        let work = || {
            let mut miner = Self::new();
            while let Some(block) = next() {
                miner.add_block(block?.as_ref());
                if threads.get() > 1 && miner.shapes.is_heavy() {
                    hand_over(&mut miner);
                }
            }
            hand_over(&mut miner);
            Ok(())
        };
        thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let others: Vec<_> = (1..threads.get()).map_while(spawn).collect();
            work()?;
            others.into_iter().try_for_each(|other| {
                other.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
            })
        })
    }

    /// Adds the lines that `other` has seen.
    pub fn merge(&mut self, mut other: Self) {
        self.shapes.take(&mut other.shapes);
    }

    /// Finds the templates.
    pub fn finish(self) -> Mined {
        let (shapes, blur) = self.shapes.finish();
        let groups = shapes.iter().enumerate().map(|(number, (shape, seen))| Group {
            tokens: draft::widen(shape.tokens()),
            shapes: vec![number],
            variety: seen.variety(),
        });
        let mut members: BTreeMap<Pattern, Vec<usize>> = BTreeMap::new();
        for group in merge(groups) {
            members
                .entry(Shape::unescape(&draft::pattern(&group.tokens)))
                .or_default()
                .extend(group.shapes);
        }
        let count = |members: &[usize]| members.iter().map(|&shape| shapes[shape].1.count).sum();
        let mut members: Vec<_> = members.into_iter().collect();
        members.sort_by_cached_key(|(_, members)| Reverse::<u64>(count(members)));

        let mut labels = vec![0; shapes.len()];
        let mut templates = Vec::new();
        for (label, (pattern, members)) in members.into_iter().enumerate() {
            members.iter().for_each(|&shape| labels[shape] = label);
            let example = members.iter().map(|&shape| &shapes[shape].1.example).min();
            let mut template = Template::new(pattern, []);
            template.count = count(&members);
            template.example = example.cloned().unwrap_or_default();
            templates.push(template);
        }
        let given_up =
            shapes.iter().find(|(shape, _)| shape.is_given_up()).map_or(0, |(_, seen)| seen.count);
        let labels = shapes.into_iter().map(|(shape, _)| shape).zip(labels).collect();
        Mined { templates, given_up, labels, blur }
    }
}

/// The templates of some lines, and which line has which.
#[derive(Clone, Debug)]
pub struct Mined {
    templates: Vec<Template>,
    given_up: u64,
    labels: HashMap<Shape, usize>,
    blur: Blur,
}

impl Mined {
    /// The templates, most frequent first.
    pub fn templates(&self) -> &[Template] {
        &self.templates
    }

    /// How many lines got the template `*` because their shapes were too many to keep.
    pub fn given_up(&self) -> u64 {
        self.given_up
    }

    /// Prepares a second pass over the mined lines. Each thread takes its own labeler.
    pub fn labeler(&self) -> Labeler<'_> {
        Labeler { mined: self, shape: Shape::default() }
    }
}

/// Gives each mined line its template. For other lines, use a [`TemplateSet`](crate::TemplateSet).
#[derive(Clone, Debug)]
pub struct Labeler<'m> {
    mined: &'m Mined,
    shape: Shape,
}

impl Labeler<'_> {
    /// The place in [`Mined::templates`] of the template that counted `line`, and that it matches.
    ///
    /// None for a blank line, and for one whose shape the miner never saw.
    pub fn label(&mut self, line: &[u8]) -> Option<usize> {
        if is_blank(line) {
            return None;
        }
        self.shape.read(line);
        let Mined { labels, blur, .. } = self.mined;
        labels.get(&self.shape).or_else(|| labels.get(&blur.apply(&self.shape)?)).copied()
    }
}
