//! Tables of a config, and their expansion into one table for each choice from their lists.

use std::ops::Range;

use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::fault::{Fault, unknown};

/// The most cells in a grid. With more, a report is unreadable and checking the config is slow.
pub(crate) const MAX_CELLS: usize = 10_000;

pub(crate) type Node<'d> = Spanned<DeValue<'d>>;

/// A table of the config, which knows where each of its values was written.
#[derive(Clone)]
pub(crate) struct Section<'d> {
    span: Range<usize>,
    table: DeTable<'d>,
    /// The document, which alone tells an inline table from another.
    text: &'d str,
}

/// What one choice from a section's lists was read as.
pub(crate) struct Choice<'d, T> {
    pub(crate) value: T,
    pub(crate) section: Section<'d>,
}

/// Expands each named section and reads each choice, if there are no more than `room`.
pub(crate) fn expand_kinds<'d, T>(
    sections: Vec<(&str, Section<'d>)>,
    room: usize,
    read: impl Fn(&str, &Section<'d>) -> Result<T, Fault>,
) -> Result<Vec<Choice<'d, T>>, Fault> {
    let mut choices = Vec::new();
    for (kind, section) in sections {
        if choices.len() == room {
            return Err(too_many(section.span));
        }
        for table in section.product(&section.table, room - choices.len())? {
            let section = Section { span: section.span.clone(), table, text: section.text };
            choices.push(Choice { value: read(kind, &section)?, section });
        }
    }
    Ok(choices)
}

fn too_many(span: Range<usize>) -> Fault {
    Fault::new(span, format!("with this the grid passes the limit of {MAX_CELLS} cells"))
}

impl<'d> Section<'d> {
    pub(crate) fn new(node: Node<'d>, text: &'d str) -> Result<Self, Fault> {
        let span = node.span();
        match node.into_inner() {
            DeValue::Table(table) => Ok(Self { span, table, text }),
            other => {
                Err(Fault::new(span, format!("expected a table, not this {}", other.type_str())))
            }
        }
    }

    /// A table with no keys, for one that was left out.
    pub(crate) fn empty(&self) -> Self {
        Self { span: self.span.clone(), table: DeTable::new(), text: self.text }
    }

    /// A fault at the value of `key`, or at the table's header if it has no such key.
    pub(crate) fn blame(&self, key: &str, cause: impl ToString) -> Fault {
        Fault::new(self.table.get(key).map_or(self.span.clone(), Spanned::span), cause)
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, Range<usize>, &Node<'d>)> {
        self.table.iter().map(|(key, value)| (key.get_ref().as_ref(), key.span(), value))
    }

    /// Takes `key` out of the table, and reads its value.
    pub(crate) fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, Fault> {
        self.table.remove(key).map(read).transpose()
    }

    /// The value of `key`, or the values of its list; none if the table lacks it.
    pub(crate) fn values<T: DeserializeOwned>(&self, key: &str) -> Result<Vec<T>, Fault> {
        let Some(node) = self.table.get(key) else { return Ok(Vec::new()) };
        items(node)?.iter().cloned().map(read).collect()
    }

    /// Reads the table into a struct.
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        read(Spanned::new(self.span.clone(), DeValue::Table(self.table.clone())))
    }

    /// Refuses the first key that is not `known`.
    pub(crate) fn allow_only(&self, what: &str, known: &[&str]) -> Result<(), Fault> {
        match self.entries().find(|(key, ..)| !known.contains(key)) {
            Some((key, span, _)) => {
                Err(Fault::new(span, unknown(what, key, known.iter().copied())))
            }
            None => Ok(()),
        }
    }

    /// The table `[key]`, or the tables `[[key]]`.
    pub(crate) fn tables(&self, key: &str) -> Result<Option<Vec<Self>>, Fault> {
        let Some(node) = self.table.get(key) else { return Ok(None) };
        let tables = items(node)?.iter().map(|node| Self::new(node.clone(), self.text));
        tables.collect::<Result<_, _>>().map(Some)
    }

    /// The tables `[key.kind]`, each with its kind. There must be one at least.
    pub(crate) fn kinds<'k>(
        &self,
        key: &str,
        known: &[&'k str],
    ) -> Result<Vec<(&'k str, Self)>, Fault> {
        let mut found = Vec::new();
        let tables: Vec<_> = known.iter().map(|kind| format!("[{key}.{kind}]")).collect();
        let advice = |cause| self.blame(key, format!("{cause}: add {}", tables.join(" or ")));
        let parents = self.tables(key).map_err(|_| advice(format!("each {key} is a table")))?;
        for parent in parents.unwrap_or_default() {
            parent.allow_only(key, known)?;
            for kind in parent.entries().filter_map(|(name, ..)| known.iter().find(|k| **k == name))
            {
                let tables = parent.tables(kind)?.unwrap_or_default();
                found.extend(tables.into_iter().map(|table| (*kind, table)));
            }
        }
        if found.is_empty() {
            return Err(advice(format!("a {key} is missing")));
        }
        Ok(found)
    }

    /// One table for each way to choose from the lists in `table`. The first key varies slowest.
    fn product(&self, table: &DeTable<'d>, room: usize) -> Result<Vec<DeTable<'d>>, Fault> {
        let mut product = vec![DeTable::new()];
        for (key, node) in table {
            let room = room / product.len();
            let mut options = Vec::new();
            for item in items(node)? {
                let is_inline = self.text.as_bytes().get(item.span().start) == Some(&b'{');
                match item.get_ref() {
                    DeValue::Table(inner) if !is_inline => {
                        let tables = self.product(inner, room)?.into_iter();
                        options
                            .extend(tables.map(|t| Spanned::new(item.span(), DeValue::Table(t))));
                    }
                    _ => options.push(item.clone()),
                }
                if options.len() > room {
                    return Err(too_many(node.span()));
                }
            }
            let with = |table: &DeTable<'d>, option: &Node<'d>| {
                let mut table = table.clone();
                table.insert(key.clone(), option.clone());
                table
            };
            product = product.iter().flat_map(|t| options.iter().map(|o| with(t, o))).collect();
        }
        Ok(product)
    }
}

/// A list's items, or a value that is no list.
fn items<'n, 'd>(node: &'n Node<'d>) -> Result<&'n [Node<'d>], Fault> {
    match node.get_ref() {
        DeValue::Array(items) if items.is_empty() => {
            Err(Fault::new(node.span(), "this list is empty, so the grid would have no cells"))
        }
        DeValue::Array(items) => Ok(items),
        _ => Ok(std::slice::from_ref(node)),
    }
}

/// Deserialises `node`. A keyword that is refused gets another try in lower case.
pub(crate) fn read<T: DeserializeOwned>(mut node: Node<'_>) -> Result<T, Fault> {
    loop {
        let error = match T::deserialize(node.clone().into_deserializer()) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        let mut changed = false;
        if error.message().starts_with("unknown variant") {
            visit(&mut node, &mut |leaf| {
                if let (true, DeValue::String(text)) =
                    (Some(leaf.span()) == error.span(), leaf.get_mut())
                {
                    changed = *text != text.to_lowercase();
                    *text = text.to_lowercase().into();
                }
            });
        }
        if !changed {
            return Err(Fault::from_toml(&error, node.span()));
        }
    }
}

/// Applies `action` to every value under `node` that is neither a list nor a table.
pub(super) fn visit<'d>(node: &mut Node<'d>, action: &mut impl FnMut(&mut Node<'d>)) {
    match node.get_mut() {
        DeValue::Array(items) => items.iter_mut().for_each(|item| visit(item, action)),
        DeValue::Table(table) => table.iter_mut().for_each(|(_, value)| visit(value, action)),
        _ => action(node),
    }
}
