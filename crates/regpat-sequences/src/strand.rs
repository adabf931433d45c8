//! The two strands of DNA.

/// Each base's partner, with the IUPAC codes, in both cases. Other bytes stand for themselves.
const PARTNERS: [u8; 256] = {
    let (bases, partners) = (b"ACGTURYKMBVDH", b"TGCAAYRMKVBHD");
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = byte as u8;
        byte += 1;
    }
    let mut index = 0;
    while index < bases.len() {
        table[bases[index] as usize] = partners[index];
        table[bases[index].to_ascii_lowercase() as usize] = partners[index].to_ascii_lowercase();
        index += 1;
    }
    table
};

/// The other strand of `read`. If the read holds a U, it is RNA, and so is the result.
///
/// ```
/// assert_eq!(regpat_sequences::reverse_complement(b"GATTN"), b"NAATC");
/// assert_eq!(regpat_sequences::reverse_complement(b"gauu"), b"aauc");
/// ```
pub fn reverse_complement(read: &[u8]) -> Vec<u8> {
    let mut other = Vec::new();
    turn(read, &mut other);
    other
}

/// Makes `other` the reverse complement of `read`.
pub(crate) fn turn(read: &[u8], other: &mut Vec<u8>) {
    other.clear();
    other.extend(read.iter().rev().map(|&base| PARTNERS[usize::from(base)]));
    if memchr::memchr2(b'U', b'u', read).is_some() {
        other.iter_mut().filter(|base| matches!(base, b'T' | b't')).for_each(|base| *base += 1);
    }
}
