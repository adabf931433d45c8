//! Tells plain runs of symbols from text.

/// Whether `lines`, which are distinct and not blank, are runs of symbols, where a constant may lie
/// anywhere and only statistics can find it. Most of them decide, so a title changes nothing.
pub(crate) fn is_symbols(lines: &[&[u8]]) -> bool {
    let runs: Vec<_> = lines.iter().map(|line| line.trim_ascii()).filter(|l| is_run(l)).collect();
    if 2 * runs.len() <= lines.len() {
        return false;
    }
    let mut counts = [0_usize; 256];
    runs.iter()
        .copied()
        .flatten()
        .for_each(|&byte| counts[usize::from(byte.to_ascii_uppercase())] += 1);
    let total: usize = counts.iter().sum();
    let share = |bytes: &[u8]| {
        bytes.iter().map(|&byte| counts[usize::from(byte)]).sum::<usize>() as f64 / total as f64
    };
    let size = counts.iter().filter(|&&count| 200 * count > total).count();
    let mut lengths: Vec<_> = runs.iter().map(|run| run.len()).collect();
    lengths.sort_unstable();
    let [short, median, long] = [1, 5, 9].map(|tenths| lengths[lengths.len() * tenths / 10]);
    let digits = share(b"0123456789");
    // A few short lines have few symbols whatever they are.
    let is_ample = |least_length: usize| median >= least_length && (total >= 60 || median >= 16);

    let is_nucleic = share(b"ACGTUN-.") >= 0.98 && share(b"-.") < 0.9 && median >= 4;
    // Any list of words or names has these letters, and proteins lack them.
    let is_protein = digits == 0.0 && share(b"BJOUZ") < 0.002 && size >= 10 && is_ample(8);
    let has_few_symbols = size <= if digits > 0.0 { 4 } else { 8 } && is_ample(5);
    // Ids and hashes may be long, but have one length or a few near ones.
    let is_long = (digits == 0.0 && median >= 30) || (long >= 40 && 2 * long >= 3 * short);
    is_nucleic || is_protein || ((has_few_symbols || is_long) && !are_codes(&runs))
}

/// Whether `line` is all letters and digits, but for the marks of aligned bases and of a stop codon.
fn is_run(line: &[u8]) -> bool {
    let is_aligned = |byte: &u8| b"ACGTUN-.".contains(&byte.to_ascii_uppercase());
    let letters = line.strip_suffix(b"*").unwrap_or(line);
    !letters.is_empty()
        && (letters.iter().all(u8::is_ascii_alphanumeric) || line.iter().all(is_aligned))
}

/// Whether the lines agree on where their letters and digits are, or are words joined by capitals.
fn are_codes(runs: &[&[u8]]) -> bool {
    let layout = |line: &&[u8]| {
        let parts = line.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).count();
        (parts > 1).then(|| (line[0].is_ascii_digit(), parts))
    };
    let mut layouts: Vec<_> = runs.iter().filter_map(layout).collect();
    layouts.sort_unstable();
    let is_mixed = |run: &&&[u8]| {
        run.iter().any(u8::is_ascii_lowercase) && run.iter().any(u8::is_ascii_uppercase)
    };
    let most = |count: usize| 5 * count >= 4 * runs.len();
    layouts.chunk_by(|a, b| a == b).any(|same| most(same.len()))
        || most(runs.iter().filter(is_mixed).count())
}
