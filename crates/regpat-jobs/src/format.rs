use regpat_core::{Pattern, Slot, Template};
use regpat_sequences::cutadapt_options;
use regpat_templates::to_pcre;

use crate::mining::recipe::RecipeError;

/// How patterns are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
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
    /// Named groups that never backtrack, for PCRE and for Python from 3.11 on
    Pcre,
    /// `-a ^GATTACA...CCGG`, which trims reads to their inserts; nothing unless the terminals are bases
    Cutadapt,
    /// `16C12M+T`, as fgbio has it; nothing unless the slots of reads have roles
    ReadStructure,
}

impl Format {
    /// Whether it is a regular expression, which has the forms of a list too.
    pub fn is_regex(self) -> bool {
        matches!(self, Self::Regex | Self::Pcre)
    }

    /// `pattern` in this format.
    pub fn of(self, pattern: &Pattern) -> Vec<u8> {
        match self {
            Self::Pattern => pattern.to_string().into(),
            Self::Paper => pattern.to_paper().into(),
            Self::Log => pattern.to_log(),
            Self::Regex => pattern.to_regex(),
            Self::Pcre | Self::Cutadapt | Self::ReadStructure => {
                self.of_numbered(Template::new(pattern.clone(), []))
            }
        }
    }

    /// As [`of`](Self::of), with an error where that gives nothing.
    ///
    /// # Errors
    ///
    /// If the format is for reads, and `pattern` does not have what it needs.
    pub fn try_of(self, pattern: &Pattern) -> Result<Vec<u8>, RecipeError> {
        match self {
            Self::ReadStructure => Err(RecipeError::NoRoles),
            Self::Cutadapt => {
                Some(self.of(pattern)).filter(|text| !text.is_empty()).ok_or(RecipeError::NoBases)
            }
            _ => Ok(self.of(pattern)),
        }
    }

    /// This format, if it suits what [`learn`](crate::learn()) finds.
    ///
    /// # Errors
    ///
    /// If it needs the roles of a read's parts. Without them, a gene would be trimmed as an adapter.
    pub fn for_learning(self) -> Result<Self, RecipeError> {
        match self {
            Self::Cutadapt | Self::ReadStructure => Err(RecipeError::NoRoles),
            _ => Ok(self),
        }
    }

    /// `template` in this format, with `x0`, `x1` and so on for the names of its slots.
    pub(crate) fn of_numbered(self, mut template: Template) -> Vec<u8> {
        let name = |(number, slot): (usize, &mut Slot)| slot.name = Some(format!("x{number}"));
        template.slots.iter_mut().enumerate().for_each(name);
        self.of_template(&template)
    }

    /// `template` in this format, which may use what is known of its slots.
    pub fn of_template(self, template: &Template) -> Vec<u8> {
        match self {
            // A variable that is divided among roles has a star for each slot.
            Self::Pattern if template.reads.is_some() => {
                let text = |constant| Pattern::from_constants([constant]).to_string();
                template.constants().map(text).collect::<Vec<_>>().join("*").into()
            }
            Self::Pcre => to_pcre(template).into(),
            Self::ReadStructure => {
                let structure = crate::read_structures(std::slice::from_ref(template));
                structure.unwrap_or_default().0.into()
            }
            Self::Cutadapt => {
                cutadapt_options(std::slice::from_ref(template)).unwrap_or_default().into()
            }
            Self::Regex if template.is_format() => template.format_to_regex(),
            // grep sees each line alone, so it gets what stands before the lines of exceptions.
            Self::Regex => first_line(&template.pattern).to_regex(),
            _ => self.of(&template.pattern),
        }
    }
}

fn first_line(pattern: &Pattern) -> Pattern {
    let constants = pattern.constants();
    let last = constants
        .iter()
        .position(|constant| constant.contains(&b'\n'))
        .unwrap_or(constants.len() - 1);
    Pattern::from_constants(
        constants[..=last].iter().flat_map(|constant| constant.split(|&byte| byte == b'\n').next()),
    )
}
