//! Rows as JSON. There may be millions, so they are written without a tree of values.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::row::{Label, Row};

/// Bytes that serialise as a string if they are UTF-8, and otherwise as `{"hex": "…"}`.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a>(pub &'a [u8]);

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut row = serializer.serialize_map(None)?;
        row.serialize_entry("file", &Text(self.input.name()))?;
        row.serialize_entry("line", &self.record.line)?;
        if let Some(header) = self.record.header() {
            row.serialize_entry("header", &Text(header))?;
        }
        if self.is_of_templates {
            row.serialize_entry("id", &self.label.map(Label::id))?;
            row.serialize_entry("template", &self.label.map(Label::text).map(Text))?;
        }
        if self.is_new() {
            row.serialize_entry("new", &true)?;
        }
        if self.continues {
            row.serialize_entry("continues", &true)?;
        }
        row.serialize_entry("text", &Text(self.record.text))?;
        row.serialize_entry("values", &self.values().into_iter().map(Text).collect::<Vec<_>>())?;
        if let Some(placement) = self.placement {
            row.serialize_entry("errors", &placement.errors)?;
            row.serialize_entry("reversed", &placement.reversed)?;
        }
        row.end()
    }
}

impl Serialize for Text<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Ok(text) = str::from_utf8(self.0) {
            return serializer.serialize_str(text);
        }
        let hex: String = self.0.iter().map(|byte| format!("{byte:02x}")).collect();
        serializer.collect_map([("hex", hex)])
    }
}
