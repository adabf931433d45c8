//! A config's text and its overrides, as one tree whose spans lead back to them.

mod fault;
mod section;

use std::collections::HashMap;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub use fault::ConfigError;
pub(crate) use fault::{Fault, unknown};
use section::visit;
pub(crate) use section::{MAX_CELLS, Node, Section, expand_kinds, read};

/// The most keys in the path of an override: far more than a config has, and safe to recurse on.
const MAX_DEPTH: usize = 16;

/// The file and then each override, end to end, so that a span tells which of them it lies in.
pub(crate) struct Document {
    file: String,
    text: String,
    parts: Vec<Range<usize>>,
}

impl Document {
    pub(crate) fn new(file: &str, text: &str, overrides: &[String]) -> Self {
        let mut document = Self { file: file.to_owned(), text: String::new(), parts: Vec::new() };
        for part in [text].into_iter().chain(overrides.iter().map(String::as_str)) {
            document.parts.push(document.text.len()..document.text.len() + part.len());
            document.text.extend([part, "\n"]);
        }
        document
    }

    /// Parses, applies the overrides, and hands the tree to `build`. An override whose key is one
    /// word, and none of `top_keys`, applies wherever the config has that key. If it has none, one
    /// of `shared_keys` is added at the top.
    pub(crate) fn read<T>(
        &self,
        (top_keys, shared_keys): (&[&str], &[&str]),
        build: impl FnOnce(Section) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let table = DeTable::parse(&self.text[self.parts[0].clone()])
            .map_err(|error| self.syntax_fault(&error))?;
        let mut root = self.normalise(Spanned::new(0..0, DeValue::Table(table.into_inner())), 0)?;
        for part in &self.parts[1..] {
            let (path, value) = self.parse_override(part)?;
            match &path[..] {
                [key] if !top_keys.contains(&key.get_ref().as_str()) => {
                    if replace(&mut root, "", key.get_ref(), &value) {
                        continue;
                    }
                    if !shared_keys.contains(&key.get_ref().as_str()) {
                        let cause = "the config lacks this key, so give its whole path, as in learner.hlrp.margin";
                        return Err(Fault::new(key.span(), cause));
                    }
                    assign(&mut root, &path, &value)?;
                }
                _ => assign(&mut root, &path, &value)?,
            }
        }

        // People write budgets as 4e7, which an integer field would refuse.
        let mut integers = HashMap::new();
        visit(&mut root, &mut |node| {
            let number = node.get_ref().as_float().and_then(|f| f.as_str().parse::<f64>().ok());
            if let Some(whole) = number.filter(|x| x.fract() == 0.0 && x.abs() < 1.8e19) {
                integers.insert(node.span(), (whole as i128).to_string());
            }
        });
        visit(&mut root, &mut |node| {
            if let Some(Ok(integer)) = integers.get(&node.span()).map(|text| DeValue::parse(text)) {
                *node.get_mut() = integer.into_inner();
            }
        });
        build(Section::new(root, &self.text)?)
    }

    /// The text as it was written.
    pub(crate) fn text(&self, span: Range<usize>) -> &str {
        self.text.get(span).unwrap_or_default()
    }

    pub(crate) fn explain(&self, fault: &Fault) -> ConfigError {
        let index = self.parts.iter().rposition(|part| part.start <= fault.span.start).unwrap_or(0);
        let part = &self.parts[index];
        let file = if index == 0 { self.file.clone() } else { format!("{} (override)", self.file) };
        let span = fault.span.start - part.start..fault.span.end.saturating_sub(part.start);
        ConfigError::new(&file, self.text(part.clone()), span, &fault.cause)
    }

    /// Text that is copied from a web page has spaces that look plain, and that TOML refuses.
    fn syntax_fault(&self, error: &toml::de::Error) -> Fault {
        let mut fault = Fault::from_toml(error, 0..0);
        let before = self.text(0..fault.span.start);
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        let line = self.text[start..].lines().next().unwrap_or_default();
        if let Some(space) = line.chars().find(|c| c.is_whitespace() && !c.is_ascii()) {
            fault.cause += &format!("; this line has U+{:04X} for a plain space", u32::from(space));
        }
        fault
    }

    /// Splits `KEY=VALUE`. A value that is not TOML is a string, since shells eat quotes.
    fn parse_override(
        &self,
        part: &Range<usize>,
    ) -> Result<(Vec<Spanned<String>>, Node<'_>), Fault> {
        let wrong = || Fault::new(part.clone(), "expected KEY=VALUE, as in learner.hlrp.margin=12");
        let (path, value) = self.text(part.clone()).split_once('=').ok_or_else(wrong)?;
        let mut keys = Vec::new();
        let mut at = part.start;
        for key in path.split('.') {
            if key.trim().is_empty() || keys.len() == MAX_DEPTH {
                return Err(wrong());
            }
            keys.push(Spanned::new(at..at + key.len(), key.trim().to_lowercase()));
            at += key.len() + 1;
        }
        let (at, value) = (part.end - value.trim_start().len(), value.trim());
        let value = match DeValue::parse(value) {
            Ok(parsed) => parsed,
            Err(error) if value.starts_with(['[', '{', '"', '\'']) => {
                return Err(Fault::new(at..part.end, error.message()));
            }
            Err(_) => Spanned::new(0..value.len(), DeValue::String(value.into())),
        };
        Ok((keys, self.normalise(value, at)?))
    }

    /// Puts keys in lower case, and moves spans by `offset`.
    fn normalise<'d>(&self, node: Node<'d>, offset: usize) -> Result<Node<'d>, Fault> {
        let moved = |span: Range<usize>| span.start + offset..span.end + offset;
        let span = moved(node.span());
        let value = match node.into_inner() {
            DeValue::Array(items) => DeValue::Array(
                items
                    .into_iter()
                    .map(|item| self.normalise(item, offset))
                    .collect::<Result<_, _>>()?,
            ),
            DeValue::Table(entries) => {
                let mut table = DeTable::new();
                for (key, value) in entries {
                    let key = Spanned::new(moved(key.span()), key.get_ref().to_lowercase().into());
                    if table.insert(key.clone(), self.normalise(value, offset)?).is_some() {
                        return Err(Fault::new(key.span(), "this key is given twice"));
                    }
                }
                DeValue::Table(table)
            }
            other => other,
        };
        Ok(Spanned::new(span, value))
    }
}

/// Gives `key` this value wherever the config has it, but in published rows. Says if there was one.
fn replace<'d>(node: &mut Node<'d>, name: &str, key: &str, value: &Node<'d>) -> bool {
    let mut found = false;
    match node.get_mut() {
        DeValue::Array(items) => {
            items.iter_mut().for_each(|item| found |= replace(item, name, key, value))
        }
        DeValue::Table(table) => {
            // `[target.blocks]` is a table, and has a key `blocks` too.
            if let Some(old) = table.get_mut(key).filter(|_| name != "target") {
                *old = value.clone();
                return true;
            }
            for (name, inner) in table.iter_mut().filter(|(name, _)| name.get_ref() != "published")
            {
                found |= replace(inner, name.get_ref(), key, value);
            }
        }
        _ => {}
    }
    found
}

/// Sets `path` to `value`, in every table of a list that lies on the way.
fn assign<'d>(
    node: &mut Node<'d>,
    path: &[Spanned<String>],
    value: &Node<'d>,
) -> Result<(), Fault> {
    let [key, rest @ ..] = path else {
        *node = value.clone();
        return Ok(());
    };
    match node.get_mut() {
        DeValue::Array(items) => items.iter_mut().try_for_each(|item| assign(item, path, value)),
        DeValue::Table(table) => {
            let empty = Spanned::new(key.span(), DeValue::Table(DeTable::new()));
            let key = Spanned::new(key.span(), key.get_ref().clone().into());
            assign(table.entry(key).or_insert(empty), rest, value)
        }
        _ => Err(Fault::new(key.span(), "the key before this one is not a table")),
    }
}
