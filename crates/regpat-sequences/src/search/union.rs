//! Unions of patterns that strings match exactly and by chance, as `regpat sample` draws them.

use fastrand::Rng;
use regpat_core::Pattern;

use crate::model::{Draws, Layout, Mixture};
use crate::search::scope::Scope;
use crate::search::seed;
use crate::search::trial::Trial;
use crate::tuning::{
    ERRORS, LEAST_READS, MANY_CONTEXTS, MOST_PATTERNS, PRECISION, SEED_BITS, SHORTEST_READS,
};

/// A union that nearly all `reads` match, if it describes them more briefly than `layouts` do.
pub(crate) fn rival(layouts: &[Layout], reads: &[&[u8]], scope: &Scope) -> Option<Vec<Pattern>> {
    let background = &scope.background;
    let is_plain = |layout: &Layout| {
        layout.errors <= 2.0 * ERRORS.0
            && layout.terminal_count() as f64 * background.symbol_bits() <= 3.0 * SEED_BITS
    };
    if !layouts.iter().all(is_plain) {
        return None;
    }
    let short = shortest(reads);
    let plain = Scope::new(background.refit(reads, 1));
    let independent = &plain.background;
    let draws = Draws::new(&short, independent)?;
    // Patterns can also pass for a background with a long memory.
    let bits: Vec<_> = layouts.iter().map(|l| Trial::new(l.clone(), &short, scope).bits).collect();
    let cost: f64 = layouts.iter().map(|layout| layout.cost(background)).sum();
    let mixture = Mixture::fit(&bits, short.len());
    let planted = background.bits(&short) - mixture.gain + cost;
    let rival = planted.min(background.refit(reads, MANY_CONTEXTS).bits(&short));
    let needed = independent.bits(&short) - rival;

    let mut starts: Vec<_> = layouts.iter().map(|layout| layout.template(2).pattern).collect();
    let is_whole = mixture.shares[layouts.len()] < 1.0 - PRECISION;
    if is_whole && planted <= rival && worth(&draws, &starts) < needed - 2.0 * short.len() as f64 {
        // The layouts explain all reads, and their gaps say much that patterns cannot.
        return None;
    }
    starts.push(Pattern::from_blocks([[]; 0]));
    let patterns = grow(&draws, &plain, &starts, needed);
    let matchers: Vec<_> = patterns.iter().map(Pattern::matcher).collect();
    let matched = reads.iter().filter(|read| matchers.iter().any(|matcher| matcher.is_match(read)));
    if (matched.count() as f64) < PRECISION * reads.len() as f64 {
        return None;
    }
    // Or for a background that varies among reads, whose order of symbols says nothing.
    let mut rng = Rng::with_seed(0);
    let mut shuffled: Vec<_> = short.iter().map(|read| read.to_vec()).collect();
    shuffled.iter_mut().for_each(|read| rng.shuffle(read));
    let shuffled: Vec<_> = shuffled.iter().map(Vec::as_slice).collect();
    let by_composition = self::mixture(&Draws::new(&shuffled, independent)?, &patterns).gain;
    let worth = worth(&draws, &patterns);
    (worth > needed && worth > 2.0 * by_composition).then_some(patterns)
}

/// The shortest reads, since long ones match anything.
fn shortest<'a>(reads: &[&'a [u8]]) -> Vec<&'a [u8]> {
    let mut reads = reads.to_vec();
    reads.sort_by_key(|read| read.len());
    let mut bytes = 0;
    let fits = reads.iter().take(SHORTEST_READS).take_while(|read| {
        bytes += read.len();
        bytes <= 100 * SHORTEST_READS
    });
    fits.copied().collect()
}

/// Adds patterns while that pays, and after each lets the others make room for it. Gives up
/// if patterns like the first could not come to the worth that is `needed`.
fn grow(draws: &Draws, scope: &Scope, starts: &[Pattern], needed: f64) -> Vec<Pattern> {
    let mut patterns: Vec<Pattern> = Vec::new();
    while patterns.len() < MOST_PATTERNS && !scope.is_spent() {
        let owners = mixture(draws, &patterns).owners;
        let rest = draws.reads.iter().zip(&owners).filter(|(_, owner)| owner.is_none());
        let rest: Vec<_> = rest.map(|(&read, _)| read).collect();
        let seeds = [&rest[..], draws.reads].into_iter().filter_map(|reads| {
            seed::best(reads, scope, LEAST_READS.max(reads.len() / MOST_PATTERNS), |_| true)
        });
        let seeds = seeds.map(|seed| Pattern::from_blocks(seed.layout.blocks));
        let climber = Climber::beside(draws, &patterns, scope);
        let climbed = seeds.chain(starts.iter().cloned()).map(|start| climber.climb(start));
        let Some((gain, best)) = climbed.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        if gain <= 0.0 || (patterns.is_empty() && gain * (MOST_PATTERNS as f64) < needed) {
            break;
        }
        let mut more = [patterns.clone(), vec![best]].concat();
        for _ in 0..2 * more.len() {
            let old = more.remove(0);
            let (gain, new) = Climber::beside(draws, &more, scope).climb(old);
            more.extend((gain > 0.0).then_some(new));
            if more.is_empty() {
                break;
            }
        }
        if worth(draws, &more) <= worth(draws, &patterns) + 1.0 {
            break;
        }
        patterns = more;
    }
    patterns
}

fn mixture(draws: &Draws, patterns: &[Pattern]) -> Mixture {
    let bits = |pattern| draws.odds(pattern).into_iter().map(f64::log2).collect();
    Mixture::fit(&patterns.iter().map(bits).collect::<Vec<_>>(), draws.reads.len())
}

fn worth(draws: &Draws, patterns: &[Pattern]) -> f64 {
    mixture(draws, patterns).gain - patterns.iter().map(|pattern| draws.cost(pattern)).sum::<f64>()
}

/// Improves one pattern of a union, a small change at a time.
struct Climber<'a> {
    draws: &'a Draws<'a>,
    scope: &'a Scope,
    symbols: &'a [u8],
    /// Each read's odds under the other patterns and junk.
    others: Vec<f64>,
}

impl<'a> Climber<'a> {
    fn beside(draws: &'a Draws, others: &[Pattern], scope: &'a Scope) -> Self {
        let shares = mixture(draws, others).shares;
        let mut odds = vec![shares[others.len()]; draws.reads.len()];
        for (pattern, share) in others.iter().zip(shares) {
            odds.iter_mut().zip(draws.odds(pattern)).for_each(|(sum, odds)| *sum += share * odds);
        }
        Self { draws, scope, symbols: scope.background.symbols(), others: odds }
    }

    /// The pattern that no small change improves, after what it adds to the union's worth.
    fn climb(&self, start: Pattern) -> (f64, Pattern) {
        let mut best = (self.gain(&start), start);
        loop {
            let changes =
                self.changes(&best.1).into_iter().map(|pattern| (self.gain(&pattern), pattern));
            match changes.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some(next) if next.0 > best.0 + 1e-6 && !self.scope.is_spent() => best = next,
                _ => return best,
            }
        }
    }

    fn gain(&self, pattern: &Pattern) -> f64 {
        self.scope.spend(30 * self.others.len());
        let odds = self.draws.odds(pattern).into_iter().zip(&self.others);
        let ratios: Vec<_> =
            odds.filter(|&(own, _)| own > 0.0).map(|(own, others)| own / others).collect();
        let (all, missed) = (self.others.len() as f64, (self.others.len() - ratios.len()) as f64);
        // The gain is concave in the pattern's share, so halving finds where its slope is 0.
        let (mut low, mut high) = (0.0, 1.0 - 0.5 / all);
        for _ in 0..10 {
            let share = f64::midpoint(low, high);
            let slope: f64 = ratios.iter().map(|r| (r - 1.0) / (1.0 + share * (r - 1.0))).sum();
            *if slope > missed / (1.0 - share) { &mut low } else { &mut high } = share;
        }
        let gain: f64 = ratios.iter().map(|ratio| (1.0 + low * (ratio - 1.0)).log2()).sum();
        gain + missed * (1.0 - low).log2() - self.draws.cost(pattern)
    }

    /// `pattern` with a block added, a terminal added or taken at a variable, or a variable added or
    /// taken.
    fn changes(&self, pattern: &Pattern) -> Vec<Pattern> {
        let constants = pattern.constants();
        let mut words: Vec<_> = self.symbols.iter().map(|&symbol| vec![symbol]).collect();
        if self.symbols.len() <= 4 {
            let pairs =
                self.symbols.iter().flat_map(|&a| self.symbols.iter().map(move |&b| vec![a, b]));
            words.extend(pairs);
        }
        let mut changes = Vec::new();
        let mut change = |old: std::ops::Range<usize>, new: &[&[u8]]| {
            let (before, after) = (&constants[..old.start], &constants[old.end..]);
            let all = before.iter().map(Vec::as_slice).chain(new.iter().copied());
            changes.push(Pattern::from_constants(all.chain(after.iter().map(Vec::as_slice))));
        };
        for (variable, pair) in constants.windows(2).enumerate() {
            let (left, right, both) = (&pair[0][..], &pair[1][..], || variable..variable + 2);
            change(both(), &[&pair.concat()]);
            change(both(), &[&left[..left.len().saturating_sub(1)], right]);
            change(both(), &[left, right.get(1..).unwrap_or_default()]);
            for word in &words {
                change(both(), &[left, word, right]);
                if word.len() == 1 {
                    change(both(), &[&[left, word].concat(), right]);
                    change(both(), &[left, &[word, right].concat()]);
                }
            }
        }
        for (index, constant) in constants.iter().enumerate() {
            for at in 0..=constant.len() {
                change(index..index + 1, &[&constant[..at], &constant[at..]]);
            }
        }
        let most = (3.0 * SEED_BITS / (self.symbols.len() as f64).log2()) as usize;
        changes.retain(|change| change != pattern && (1..=most).contains(&change.terminal_count()));
        changes
    }
}
