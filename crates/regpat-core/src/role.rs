//! What the slots of a read are for.

use std::fmt;

/// What a stretch of a read is for. It prints as its [`name`](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// It names a sample or a cell, so its values recur.
    Barcode,
    /// It names one molecule: it is short, and its values do not recur.
    Umi,
    /// It says nothing, as a stagger or a primer's degenerate base does.
    Spacer,
    /// It is what was to be sequenced.
    Insert,
}

/// One slot of a template of reads: a variable, or the part of one that has one [`Role`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Part {
    /// Its role, unless the reads cannot show it.
    pub role: Option<Role>,
    /// Its length, if its variable goes on in the next part. The last part takes what is left.
    pub length: Option<usize>,
    /// About how many values a barcode has, if that was estimated. It is not saved.
    pub barcodes: Option<u64>,
}

const UNKNOWN: &str = "unknown";

impl Role {
    /// The role's name in files and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Barcode => "barcode",
            Self::Umi => "umi",
            Self::Spacer => "spacer",
            Self::Insert => "insert",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Part {
    /// A part of this `role`. With a `length`, another part of the same variable follows it.
    pub fn new(role: Option<Role>, length: Option<usize>) -> Self {
        Self { role, length, barcodes: None }
    }

    /// Such as `barcode:16+umi,insert`: commas part the variables.
    pub(crate) fn list(parts: &[Self]) -> String {
        let text = |part: &Self| {
            let name = part.role.map_or(UNKNOWN, Role::name);
            part.length.map_or_else(|| format!("{name},"), |length| format!("{name}:{length}+"))
        };
        parts.iter().map(text).collect::<String>().trim_end_matches(',').into()
    }

    pub(crate) fn parse_list(list: &str) -> Option<Vec<Self>> {
        let part = |name: &str, length| {
            let roles = [Role::Barcode, Role::Umi, Role::Spacer, Role::Insert];
            let role = roles.into_iter().find(|role| role.name().eq_ignore_ascii_case(name));
            (role.is_some() || name == UNKNOWN).then(|| Self::new(role, length))
        };
        let mut parts = Vec::new();
        for variable in list.split(',') {
            let mut texts = variable.split('+');
            let last = texts.next_back()?;
            for text in texts {
                let (name, length) = text.split_once(':')?;
                parts.push(part(name, Some(length.parse().ok().filter(|&length| length > 0)?))?);
            }
            parts.push(part(last, None)?);
        }
        Some(parts)
    }
}
