//! Finds the layouts that describe some reads most briefly.
//!
//! A [`seed`] is a word in more reads than chance allows. It [grows](mod@grow) into a layout by turns
//! of aligning (a [`trial`]) and voting (a [`pile`]), and may [`branch`] into several. It is made [`tidy`](mod@tidy):
//! rid of [`shreds`], and measured up to where its [`runs`] start. What is only a genome's [`repeat`]
//! is passed over. The reads that are left give the next seed. At the end the
//! layouts compete, and a [`jury`] keeps those that pay for themselves. They must then beat the best
//! [`union`] of plain patterns.

mod branch;
mod grow;
mod jury;
mod pile;
mod repeat;
mod runs;
mod scope;
mod seed;
mod shreds;
mod tidy;
mod trial;
mod union;
mod walk;

use memchr::memmem::Finder;
use regpat_core::Template;

use crate::model::{Background, Layout, exact_template};
use crate::search::branch::branches;
use crate::search::grow::{grow, on_both_strands, settle, working_set};
use crate::search::repeat::{is_repeat, stands_out};
use crate::search::scope::Scope;
use crate::search::seed::Seed;
use crate::search::trial::Trial;
use crate::strand::reverse_complement;
use crate::tuning::{LEAST_READS, LEAST_SHARE, MOST_FAILURES, MOST_TEMPLATES};

/// The templates of `reads`, which are distinct, in upper case, and in a random order. They are
/// some of so many in `all`, a fair share of which each template must hold.
pub(crate) fn search(reads: &[&[u8]], all: usize, background: &Background) -> Vec<Template> {
    let scope = &Scope::new(background.clone());
    let least = LEAST_READS.max((LEAST_SHARE * all as f64) as usize);
    let (mut rest, mut layouts, mut seeds, mut failures) = (reads.to_vec(), Vec::new(), 0, 0);
    while layouts.len() < MOST_TEMPLATES && failures < MOST_FAILURES && !scope.is_spent() {
        let Some(seed) = seed::of_reads(&rest, scope, least) else { break };
        let (first, found) = try_seed(&seed, &rest, all, scope);
        tracing::debug!(seed = %seed.layout, holders = seed.holders.len(), found = found.len());
        let mut explained = vec![false; rest.len()];
        for layout in if found.is_empty() { first.as_slice() } else { &found } {
            tracing::debug!(%layout);
            let trial = Trial::new(layout.clone(), &rest, scope);
            trial.explained().for_each(|read| explained[read] = true);
        }
        if found.is_empty() || explained.iter().filter(|&&is| is).count() < least.div_ceil(2) {
            failures += 1;
            seed.holders.iter().for_each(|&read| explained[read] = true);
        }
        seeds += 1;
        layouts.extend(found.into_iter().map(|layout| (seeds, layout)));
        let mut explained = explained.into_iter();
        rest.retain(|_| explained.next() == Some(false));
    }
    layouts.truncate(MOST_TEMPLATES);
    let templates = jury::templates(layouts, reads, scope, least);
    let layouts = templates.iter().filter_map(|t| Some(Layout::of(&t.pattern, t.reads.as_ref()?)));
    let exact = |pattern| exact_template(pattern, background.size());
    let union = union::rival(&layouts.collect::<Vec<_>>(), reads, scope);
    union.map_or(templates, |patterns| patterns.into_iter().map(exact).collect())
}

/// What `seed` first settles on, and the layouts that it grows into, if they are any. It is a seed of
/// the `rest` of so many reads in `all`.
fn try_seed(
    seed: &Seed,
    rest: &[&[u8]],
    all: usize,
    scope: &Scope,
) -> (Option<Layout>, Vec<Layout>) {
    let enriched = enriched(seed, rest, &scope.background);
    let working = working_set(&enriched, seed.holders.len());
    let Some(settled) = settle(Trial::new(seed.layout.clone(), working, scope)) else {
        return (None, Vec::new());
    };
    let settled = on_both_strands(settled);
    let first = Some(settled.layout.clone());
    if is_repeat(&settled, settled.share() * enriched.len() as f64 / all as f64) {
        return (first, Vec::new());
    }
    let Some(grown) = grow(settled) else { return (first, Vec::new()) };
    let fair = Trial::new(grown.layout.clone(), working_set(rest, seed.holders.len()), scope);
    let is_built =
        !is_repeat(&fair, fair.share() * rest.len() as f64 / all as f64) && stands_out(&fair);
    (first, if is_built { branches(&grown) } else { Vec::new() })
}

/// The reads that hold `seed` on either strand, and a few times as many others: to align the rest
/// again and again would take long, and show nothing.
fn enriched<'a>(seed: &Seed, reads: &[&'a [u8]], background: &Background) -> Vec<&'a [u8]> {
    let mirror = reverse_complement(&seed.layout.blocks.concat());
    let mirror = background.has_strands().then(|| Finder::new(&mirror));
    let stride = (reads.len() / (4 * seed.holders.len())).max(1);
    let is_kept = |&(index, read): &(usize, &&[u8])| {
        index % stride == 0
            || seed.holders.binary_search(&index).is_ok()
            || mirror.as_ref().is_some_and(|mirror| mirror.find(read).is_some())
    };
    reads.iter().enumerate().filter(is_kept).map(|(_, &read)| read).collect()
}
