use memchr::memmem::Finder;

use crate::Pattern;

/// A [`Pattern`] prepared for matching, in time linear in the text.
#[derive(Clone, Debug)]
pub struct Matcher {
    prefix: Vec<u8>,
    blocks: Vec<Finder<'static>>,
    /// `None` for a pattern without variables.
    suffix: Option<Vec<u8>>,
}

impl Matcher {
    pub(crate) fn new(pattern: &Pattern) -> Self {
        Self {
            prefix: pattern.prefix().to_vec(),
            blocks: pattern.blocks().iter().map(|block| Finder::new(block).into_owned()).collect(),
            suffix: (pattern.variable_count() > 0).then(|| pattern.suffix().to_vec()),
        }
    }

    /// Whether the whole of `text` is in the pattern's language.
    pub fn is_match(&self, text: &[u8]) -> bool {
        self.walk(text, |_| ()).is_some()
    }

    /// The variables' values if `text` matches. Each takes its shortest value, left to right.
    pub fn values<'t>(&self, text: &'t [u8]) -> Option<Vec<&'t [u8]>> {
        let mut values = Vec::new();
        self.walk(text, |value| values.push(value))?;
        Some(values)
    }

    /// Taking each block's leftmost place leaves the most room for the rest, so nothing is retried.
    fn walk<'t>(&self, text: &'t [u8], mut value: impl FnMut(&'t [u8])) -> Option<()> {
        let rest = text.strip_prefix(&self.prefix[..])?;
        let Some(suffix) = &self.suffix else { return rest.is_empty().then_some(()) };
        let mut rest = rest.strip_suffix(&suffix[..])?;
        for block in &self.blocks {
            let start = block.find(rest)?;
            value(&rest[..start]);
            rest = &rest[start + block.needle().len()..];
        }
        value(rest);
        Some(())
    }
}
