//! Finding examples that are near-copies of others, beyond what the pattern makes alike.

use foldhash::{HashMap, HashSet};
use regpat_core::Pattern;

/// What makes a text a near-copy.
struct Test {
    /// Stretches count if they are so long that one is seen again by accident with this probability
    /// at most.
    chance: f64,
    /// The share of the text that stretches seen before must cover.
    share: f64,
}

/// For asking whether there are copies.
const STRICT: Test = Test { chance: 0.002, share: 0.5 };
/// For weeding them out, where leaving one in does more harm than taking out too many.
const LAX: Test = Test { chance: 0.05, share: 0.3 };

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
    if copies < 2 || 10 * copies < lines.len() {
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
    10 * usual.len() >= 9 * variables && usual.iter().filter(|value| !value.is_empty()).count() >= 3
}

/// For each text, whether much of it stands in earlier texts.
fn seen_before(texts: &[Vec<u8>], Test { chance, share }: Test) -> Vec<bool> {
    // Pairs of symbols show that real text keeps to digits here and to letters there, and so agrees
    // more often.
    let mut counts = vec![0.0f64; 1 << 16];
    for pair in texts.iter().flat_map(|text| text.windows(2)) {
        counts[usize::from(pair[0]) << 8 | usize::from(pair[1])] += 1.0;
    }
    let total: f64 = counts.iter().sum();
    let agreement = counts.iter().map(|count| (count / total).powi(2)).sum::<f64>().sqrt();
    if total == 0.0 || agreement > 0.99 {
        return vec![false; texts.len()];
    }
    let stretch = ((chance / total).ln() / agreement.ln()).ceil() as usize;

    let mut seen = HashSet::default();
    let is_seen = texts.iter().map(|text| {
        let (mut covered, mut end) = (0, 0);
        for (start, _) in
            text.windows(stretch).enumerate().filter(|(_, window)| seen.contains(window))
        {
            covered += start + stretch - start.max(end);
            end = start + stretch;
        }
        seen.extend(text.windows(stretch));
        covered as f64 > share * text.len() as f64
    });
    is_seen.collect()
}
