//! Finding examples that are near-copies of others, beyond what the pattern makes alike.

use foldhash::{HashMap, HashSet};
use regpat_core::Pattern;
use xxhash_rust::xxh3::xxh3_64;

use crate::likelihood::tuning::copies::{
    COMMON, COPIES, FAMILY, FREE_RUN, LAX, STRICT, THINNING, Test,
};

/// If a good part of `lines` are near-copies, the others. `pattern` must match them all.
pub(super) fn originals<'a>(lines: &[&'a [u8]], pattern: &Pattern) -> Option<Vec<&'a [u8]>> {
    let matcher = pattern.matcher();
    let values: Vec<Vec<&[u8]>> =
        lines.iter().map(|line| matcher.values(line).unwrap_or_default()).collect();
    if lines.len() > 2 && is_one_family(&values) {
        return Some(vec![lines[0]]);
    }
    let free: Vec<Vec<u8>> = values.iter().map(|values| values.concat()).collect();
    let copies = seen_before(&free, STRICT).into_iter().filter(|&seen| seen).count();
    if copies < 2 || (copies as f64) < COPIES * lines.len() as f64 {
        return None;
    }
    let originals = lines.iter().zip(seen_before(&free, LAX)).filter(|&(_, seen)| !seen);
    Some(originals.map(|(&line, _)| line).collect())
}

/// Whether nearly every variable has a usual value. The pattern is then one string, with a variable
/// wherever some copy of it has an error.
fn is_one_family(values: &[Vec<&[u8]>]) -> bool {
    let variables = values.first().map_or(0, Vec::len);
    let usual = (0..variables).filter_map(|variable| {
        let mut counts = HashMap::<&[u8], usize>::default();
        values
            .iter()
            .filter_map(|values| values.get(variable))
            .for_each(|value| *counts.entry(value).or_default() += 1);
        counts.into_iter().find(|&(_, count)| 2 * count > values.len()).map(|(value, _)| value)
    });
    let usual: Vec<_> = usual.collect();
    usual.len() as f64 >= FAMILY * variables as f64
        && usual.iter().filter(|value| !value.is_empty()).count() >= 3
}

/// Whether a good part of `lines` share a long stretch, as reads do a primer, and most of those also
/// have more text of their own than an error here and there. `None` if they share no stretch.
pub(super) fn share_a_primer(lines: &[&[u8]]) -> Option<bool> {
    let lines: Vec<&[u8]> =
        lines.iter().copied().step_by(lines.len().div_ceil(COMMON.0).max(1)).collect();
    let stretch = unlikely_length(&lines, STRICT.chance)?;
    let mut counts = HashMap::<&[u8], usize>::default();
    lines
        .iter()
        .flat_map(|line| line.windows(stretch))
        .for_each(|window| *counts.entry(window).or_default() += 1);
    let is_common =
        |window: &[u8]| counts[window] as f64 > (COMMON.1 * lines.len() as f64).max(1.0);
    let (mut sharing, mut with_own_text) = (0, 0);
    for line in &lines {
        let common = line.windows(stretch).enumerate().filter(|(_, window)| is_common(window));
        let starts: Vec<usize> = common.map(|(start, _)| start).collect();
        let ends = [0].into_iter().chain(starts.iter().map(|start| start + stretch));
        let mut between = ends.zip(starts.iter().copied().chain([line.len()]));
        if !starts.is_empty() {
            sharing += 1;
            with_own_text += usize::from(between.any(|(end, start)| start >= end + FREE_RUN));
        }
    }
    (sharing > 0).then_some(2 * with_own_text > sharing)
}

/// For each text, whether much of it stands in earlier texts.
fn seen_before(texts: &[Vec<u8>], Test { chance, share }: Test) -> Vec<bool> {
    let Some(stretch) = unlikely_length(texts, chance) else { return vec![false; texts.len()] };
    // Stretches overlap so much that those with some hashes cover nearly as much as all do.
    let thinning = (stretch as u64 / THINNING).next_power_of_two() - 1;
    let (mut seen, mut own) = (HashSet::default(), Vec::new());
    let is_seen = texts.iter().map(|text| {
        let hashes = text.windows(stretch).map(xxh3_64).enumerate();
        own.extend(hashes.filter(|(_, hash)| hash & thinning == 0));
        let (mut covered, mut end) = (0, 0);
        for &(start, _) in own.iter().filter(|(_, hash)| seen.contains(hash)) {
            covered += start + stretch - start.max(end);
            end = start + stretch;
        }
        seen.extend(own.drain(..).map(|(_, hash)| hash));
        covered as f64 > share * text.len() as f64
    });
    is_seen.collect()
}

/// The length from which a stretch is seen again in `texts` by accident with at most this `chance`.
fn unlikely_length(texts: &[impl AsRef<[u8]>], chance: f64) -> Option<usize> {
    // Pairs of symbols show that real text keeps to digits here and to letters there, and so agrees
    // more often.
    let mut counts = vec![0u32; 1 << 16];
    for pair in texts.iter().flat_map(|text| text.as_ref().windows(2)) {
        counts[usize::from(pair[0]) << 8 | usize::from(pair[1])] += 1;
    }
    let counts = || counts.iter().filter(|&&count| count > 0).map(|&count| f64::from(count));
    let total: f64 = counts().sum();
    let agreement = counts().map(|count| (count / total).powi(2)).sum::<f64>().sqrt();
    (total > 0.0 && agreement <= 0.99)
        .then(|| ((chance / total).ln() / agreement.ln()).ceil() as usize)
}
