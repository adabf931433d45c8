use regpat_core::Pattern;

/// How patterns are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// `*01*10*`, which every command reads back
    #[default]
    Pattern,
    /// `x0 01 x1 10 x2`
    Paper,
    /// `<*>01<*>10<*>`, with nothing escaped
    Log,
    /// `^.*01.*10.*$`, for `LC_ALL=C grep -E`
    Regex,
}

impl Format {
    /// `pattern` in this format.
    pub fn of(self, pattern: &Pattern) -> Vec<u8> {
        match self {
            Self::Pattern => pattern.to_string().into(),
            Self::Paper => pattern.to_paper().into(),
            Self::Log => pattern.to_log(),
            Self::Regex => pattern.to_regex(),
        }
    }
}
