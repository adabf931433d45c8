//! Which columns a scanner's rows have, and what they are called.

use regpat_core::{Pattern, TemplateId};
use regpat_io::Input;

use super::ValueType;
use crate::error::Error;
use crate::scan::Scanner;

/// What a column of a [`Table`](crate::Table) holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Column {
    /// The input's name.
    File,
    /// The line's number.
    Line,
    /// A sequence's header.
    Header,
    /// The line or the sequence.
    Text,
    /// The template's id.
    Id,
    /// The template.
    Template,
    /// The template's [drawing](regpat_core::Template::drawing).
    Drawing,
    /// Whether the record is [new](crate::Row::is_new). A blank line is not.
    New,
    /// Whether the line continues the record above.
    Continues,
    /// The values of all variables.
    Values,
    /// The errors with which it fits.
    Errors,
    /// Whether it is the other strand that fits.
    Reversed,
    /// The value of this variable.
    Value(usize),
    /// The same, in this type.
    Typed(usize, ValueType),
}

impl Column {
    /// The columns that say which record of `inputs` a row is. Only sequences have a header.
    pub fn of_records(inputs: &[Input]) -> Vec<Self> {
        let mut first_blocks = inputs.iter().filter_map(|input| input.peek().ok()?);
        match first_blocks.any(|block| block.kind().is_sequences()) {
            true => vec![Self::File, Self::Line, Self::Header, Self::Text],
            false => vec![Self::File, Self::Line, Self::Text],
        }
    }

    /// Its name in CSV and JSON. One variable's column has [its own](Scanner::value_columns).
    pub fn name(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Line => "line",
            Self::Header => "header",
            Self::Text => "text",
            Self::Id => "id",
            Self::Template => "template",
            Self::Drawing => "drawing",
            Self::New => "new",
            Self::Continues => "continues",
            Self::Errors => "errors",
            Self::Reversed => "reversed",
            Self::Values | Self::Value(_) | Self::Typed(..) => "values",
        }
    }
}

impl Scanner<'_> {
    /// The columns that say what a row fits, and how. There are none if that is the same for all rows.
    pub fn label_columns(&self) -> Vec<Column> {
        use Column::*;
        let options = self.options();
        match self.templates() {
            _ if options.invert || options.ids.len() == 1 => vec![],
            None if options.errors > 0 || options.both_strands => vec![Errors, Reversed],
            None => vec![],
            Some(all) if all.iter().any(|template| template.is_format()) => {
                vec![Id, Template, Continues, New, Drawing]
            }
            Some(_) => vec![Id, Template, Continues, New],
        }
    }

    /// The name and the type of each variable's column. With one of [`ids`](crate::MatchOptions::ids),
    /// they come from that template's slots. Otherwise they are text, named `x0`, `x1` and so on.
    ///
    /// # Errors
    ///
    /// If no template has one of those ids.
    pub fn value_columns(&self) -> Result<Vec<(String, ValueType)>, Error> {
        let all = self.templates().unwrap_or_default();
        let with_id = |&id: &TemplateId| {
            all.iter().find(|template| template.has_id(id)).ok_or(Error::NoSuchId(id))
        };
        let chosen: Vec<_> = self.options().ids.iter().map(with_id).collect::<Result<_, _>>()?;
        if let [template] = chosen[..] {
            let slots = template.slots.iter().zip(template.constants());
            let types = slots.map(|(slot, before)| ValueType::of(slot, before));
            return Ok(template.column_names().into_iter().zip(types).collect());
        }
        let listed = if chosen.is_empty() { all.iter().collect() } else { chosen };
        let most = listed.iter().map(|template| template.slots.len()).max();
        let count = self.pattern().map(Pattern::variable_count).or(most).unwrap_or(0);
        Ok((0..count).map(|at| (format!("x{at}"), ValueType::Text)).collect())
    }
}
