//! Tells text from plain runs of symbols.

use crate::is_blank;

/// What some lines are, as far as their bytes show.
///
/// Most of the lines decide, so a title changes nothing, and neither does their order.
///
/// ```
/// use regpat_core::LineKind;
///
/// assert_eq!(LineKind::of(["user ann left", "user bo left"]), LineKind::Text);
/// assert_eq!(LineKind::of(["SKU00123", "SKU04410"]), LineKind::Text);
/// assert_eq!(LineKind::of(["apple", "banana", "cherry"]), LineKind::Tokens);
/// assert_eq!(LineKind::of(["GATTACA", "CCG--ATTAG"]), LineKind::Symbols);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// Words between spaces or marks, or codes that agree on where their letters and digits are.
    Text,
    /// One word, number or id each.
    Tokens,
    /// Runs of symbols, such as DNA, proteins or bits, where a constant may lie anywhere and only
    /// statistics can find it.
    Symbols,
}

/// Bases, and the marks of aligned ones.
const NUCLEIC: &[u8] = b"ACGTUN-.";

impl LineKind {
    /// The kind of `lines`. Blank ones do not count.
    pub fn of<'a, T: AsRef<[u8]> + ?Sized + 'a>(lines: impl IntoIterator<Item = &'a T>) -> Self {
        match runs_unless_text(lines) {
            None => Self::Text,
            Some(runs) if are_symbols(&runs) => Self::Symbols,
            Some(_) => Self::Tokens,
        }
    }

    /// Whether `lines` are [`Text`](Self::Text). That is quicker to tell than their kind.
    pub fn is_text<'a, T: AsRef<[u8]> + ?Sized + 'a>(
        lines: impl IntoIterator<Item = &'a T>,
    ) -> bool {
        runs_unless_text(lines).is_none()
    }

    /// Whether one `line` can be among [`Symbols`](Self::Symbols), whatever the others are. Text
    /// cannot, nor a code of letters and digits.
    ///
    /// ```
    /// use regpat_core::LineKind;
    ///
    /// assert!(LineKind::may_be_symbols(b"GATTACA") && LineKind::may_be_symbols(b"0110"));
    /// for line in ["ann left", "SKU00123"] {
    ///     assert!(!LineKind::may_be_symbols(line.as_bytes()));
    /// }
    /// ```
    pub fn may_be_symbols(line: &[u8]) -> bool {
        let line = line.trim_ascii();
        let has = |test: fn(&u8) -> bool| !all(line, |byte| !test(byte));
        let is_code = || has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic);
        is_run(line) && !is_code()
    }

    /// Whether `symbols` are DNA or RNA: nine in ten are bases, or the marks of aligned ones. That
    /// leaves room for the codes of ambiguous bases.
    ///
    /// ```
    /// use regpat_core::LineKind;
    ///
    /// assert!(LineKind::is_nucleic(b"GATTRCA-gu") && !LineKind::is_nucleic(b"GATTRCAYgu"));
    /// ```
    pub fn is_nucleic<'a>(symbols: impl IntoIterator<Item = &'a u8>) -> bool {
        let (mut bases, mut all) = (0_usize, 0);
        for symbol in symbols {
            bases += usize::from(NUCLEIC.contains(&symbol.to_ascii_uppercase()));
            all += 1;
        }
        all > 0 && 10 * bases >= 9 * all
    }
}

/// Whether `line` is all letters and digits, but for the marks of aligned bases and for the `*` of a
/// stop codon.
fn is_run(line: &[u8]) -> bool {
    let is_aligned = || {
        line.iter().all(|byte| NUCLEIC.contains(&byte.to_ascii_uppercase()))
            && line.iter().filter(|byte| byte.is_ascii_alphabetic()).count() >= 4
    };
    let letters = line.strip_suffix(b"*").filter(|rest| rest.len() >= 8).unwrap_or(line);
    all(letters, u8::is_ascii_alphanumeric) || is_aligned()
}

/// It has no early exit, and so tests many bytes at a time.
fn all(line: &[u8], test: impl Fn(&u8) -> bool) -> bool {
    line.iter().fold(true, |all, byte| all & test(byte))
}

fn runs_unless_text<'a, T: AsRef<[u8]> + ?Sized + 'a>(
    lines: impl IntoIterator<Item = &'a T>,
) -> Option<Vec<&'a [u8]>> {
    let (mut runs, mut count) = (Vec::new(), 0);
    for line in lines.into_iter().map(AsRef::as_ref).filter(|line| !is_blank(line)) {
        runs.extend(Some(line.trim_ascii()).filter(|line| is_run(line)));
        count += 1;
    }
    (2 * runs.len() >= count && !have_one_layout(&runs, count)).then_some(runs)
}

/// Whether most of `count` lines agree on where their letters and digits are, as codes do.
fn have_one_layout(runs: &[&[u8]], count: usize) -> bool {
    let layout = |line: &&[u8]| {
        let parts = line.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).count();
        (parts > 1).then(|| (line[0].is_ascii_digit(), parts))
    };
    let mut layouts: Vec<_> = runs
        .iter()
        .filter(|run| !all(run, |byte| !byte.is_ascii_digit()))
        .filter_map(layout)
        .collect();
    layouts.sort_unstable();
    layouts.chunk_by(|a, b| a == b).any(|same| 5 * same.len() >= 4 * count)
}

fn are_symbols(runs: &[&[u8]]) -> bool {
    let mut counts = [0_usize; 256];
    runs.iter()
        .copied()
        .flatten()
        .for_each(|&byte| counts[usize::from(byte.to_ascii_uppercase())] += 1);
    let total: usize = counts.iter().sum();
    if total == 0 {
        return false;
    }
    let share = |bytes: &[u8]| {
        bytes.iter().map(|&byte| counts[usize::from(byte)]).sum::<usize>() as f64 / total as f64
    };
    let size = counts.iter().filter(|&&count| 200 * count > total).count();
    let mut lengths: Vec<_> = runs.iter().map(|run| run.len()).collect();
    lengths.sort_unstable();
    let [short, median, long] = [1, 5, 9].map(|tenths| lengths[lengths.len() * tenths / 10]);
    if median >= 5 && LineKind::is_nucleic(runs.iter().copied().flatten()) {
        return true;
    }
    let is_mixed = |run: &&&[u8]| {
        run.iter().any(u8::is_ascii_lowercase) && run.iter().any(u8::is_ascii_uppercase)
    };
    // A few short lines have few symbols whatever they are, and names have capitals.
    if runs.len() < 5
        || total < 100
        || size < 2
        || 2 * runs.iter().filter(is_mixed).count() > runs.len()
    {
        return false;
    }
    let has_digits = share(b"0123456789") > 0.01;
    // Any list of words has these letters, and proteins lack them.
    let is_protein = !has_digits && share(b"BJOUZ") < 0.002 && size >= 10 && median >= 8;
    let has_few_symbols = size <= if has_digits { 4 } else { 8 } && median >= 5;
    // Ids and hashes may be long too, but have one length, or a few that are near.
    let is_long = (!has_digits && median >= 30)
        || (long >= 40 && 2 * long >= 3 * short && !are_hashes(&lengths));
    is_protein || has_few_symbols || is_long
}

/// Whether these sorted lengths are a handful, as in a list of MD5 and SHA hashes.
fn are_hashes(lengths: &[usize]) -> bool {
    lengths.chunk_by(|a, b| a == b).count() <= 4
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind(alphabet: &str, lengths: std::ops::Range<usize>) -> LineKind {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut line = || -> Vec<u8> {
            let length = rng.usize(lengths.clone());
            (0..length).map(|_| alphabet.as_bytes()[rng.usize(..alphabet.len())]).collect()
        };
        let lines: Vec<_> = (0..200).map(|_| line()).chain([b"run 7, lane 2".to_vec()]).collect();
        LineKind::of(&lines)
    }

    #[test]
    fn bits_bases_and_proteins_are_symbols() {
        for alphabet in ["01", "012", "abc", "ACGT", "acgu", "ACGTacgt", "ACGT-", "ACGTN."] {
            assert_eq!(kind(alphabet, 8..30), LineKind::Symbols, "{alphabet}");
        }
        assert_eq!(kind("ACDEFGHIKLMNPQRSTVWY", 8..20), LineKind::Symbols);
        assert_eq!(kind("0123456789", 5..200), LineKind::Symbols);
    }

    #[test]
    fn words_numbers_and_ids_are_not() {
        assert_eq!(kind("abcdefghijklmnopqrstuvwxyz", 3..12), LineKind::Tokens);
        assert_eq!(kind("0123456789", 1..20), LineKind::Tokens);
        assert_eq!(kind("0123456789abcdef", 64..65), LineKind::Tokens);
        assert_eq!(kind("0245", 3..4), LineKind::Tokens);
        assert_eq!(LineKind::of(["ann-marie", "INV-2031-7", "n.a."]), LineKind::Text);
    }
}
