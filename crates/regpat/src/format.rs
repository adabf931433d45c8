use regpat_core::{Pattern, Template};
use regpat_sequences::cutadapt_options;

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
    /// `-a ^GATTACA...CCGG`, which trims reads to their inserts; nothing unless the terminals are bases
    Cutadapt,
}

impl Format {
    /// `pattern` in this format.
    pub fn of(self, pattern: &Pattern) -> Vec<u8> {
        match self {
            Self::Pattern => pattern.to_string().into(),
            Self::Paper => pattern.to_paper().into(),
            Self::Log => pattern.to_log(),
            Self::Regex => pattern.to_regex(),
            Self::Cutadapt => self.of_template(&Template::new(pattern.clone(), [])),
        }
    }

    /// `template` in this format, which may use what is known of its slots.
    pub fn of_template(self, template: &Template) -> Vec<u8> {
        match self {
            Self::Cutadapt => {
                cutadapt_options(std::slice::from_ref(template)).unwrap_or_default().into()
            }
            _ => self.of(&template.pattern),
        }
    }
}
