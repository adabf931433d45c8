//! Patterns in the notations of the paper, of log parsers and of grep.

use crate::Pattern;

impl Pattern {
    /// The paper's notation, with numbered variables: `*01*10*` is `x0 01 x1 10 x2`.
    ///
    /// Constants are escaped as in the usual form.
    pub fn to_paper(&self) -> String {
        let mut words = Vec::new();
        for (index, constant) in self.constants().iter().enumerate() {
            words.extend(index.checked_sub(1).map(|variable| format!("x{variable}")));
            if !constant.is_empty() {
                words.push(Self::from_constants([&constant[..]]).to_string());
            }
        }
        words.join(" ")
    }

    /// A log template, for display: variables are `<*>`, and nothing is escaped but LF, as `\n`.
    pub fn to_log(&self) -> Vec<u8> {
        let text = self.constants().join(&b"<*>"[..]);
        text.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&br"\n"[..])
    }

    /// A POSIX extended regular expression that matches the same lines under `LC_ALL=C grep -E`.
    ///
    /// ```
    /// let pattern: regpat_core::Pattern = "scan (*).tiff".parse()?;
    /// assert_eq!(pattern.to_regex(), br"^scan \(.*\)\.tiff$");
    /// # Ok::<(), regpat_core::ParseError>(())
    /// ```
    pub fn to_regex(&self) -> Vec<u8> {
        let constants: Vec<_> = self.constants().iter().map(|text| escaped(text)).collect();
        [b"^", &constants.join(&b".*"[..])[..], b"$"].concat()
    }
}

/// `constant` as a POSIX extended regular expression.
pub(crate) fn escaped(constant: &[u8]) -> Vec<u8> {
    let mut regex = Vec::new();
    for &byte in constant {
        match byte {
            // No line holds an LF, and grep would take one for the start of another regex.
            b'\n' => regex.extend(b"(.^)"),
            // No argument of a command can hold a NUL.
            0 => regex.extend(b"[^\x01-\xFF]"),
            _ if br"\.[()*+?{|^$".contains(&byte) => regex.extend([b'\\', byte]),
            _ => regex.push(byte),
        }
    }
    regex
}
