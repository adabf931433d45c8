use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::columns::is_column;

/// The values that describe a cell of the grid, by name, with defaults filled in.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Settings(pub(crate) Map<String, Value>);

impl Settings {
    /// The settings that choose the target, in the order of their columns.
    pub const TARGET: [&str; 7] =
        ["target", "alphabet", "block_length", "terminals", "prefix", "suffix", "pattern"];

    /// A setting as a table shows it; empty if the cell lacks it.
    pub fn text(&self, name: &str) -> String {
        self.get(name).map(label).unwrap_or_default()
    }

    /// A setting that is a number.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.as_f64()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name).filter(|value| !value.is_null())
    }

    pub(crate) fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.0.insert(name.to_owned(), value.into());
    }

    /// Adds the parameters of a learner or a source. One whose name is taken gets `owner` before it.
    pub(crate) fn adopt(&mut self, parameters: &Self, owner: &str) {
        for (name, value) in &parameters.0 {
            let is_taken =
                self.0.contains_key(name) || Self::TARGET.contains(&&**name) || is_column(name);
            self.set(
                &if is_taken { format!("{owner}_{name}") } else { name.clone() },
                value.clone(),
            );
        }
    }

    /// The fields of a struct; none if it is a unit.
    pub(crate) fn of(value: &impl Serialize) -> Result<Self, serde_json::Error> {
        Ok(Self(serde_json::to_value(value)?.as_object().cloned().unwrap_or_default()))
    }

    /// Lines of TOML that read back as these settings.
    pub(crate) fn to_toml(&self) -> String {
        pairs(&self.0).map(|pair| pair + "\n").collect()
    }
}

fn label(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(label).collect::<Vec<_>>().join("/"),
        Value::Object(fields) => {
            let field = |(name, value): (&String, &Value)| match value {
                Value::Object(_) => format!("{name} {}", label(value)),
                _ => format!("{name}={}", label(value)),
            };
            fields.iter().map(field).collect::<Vec<_>>().join(" ")
        }
        Value::Number(number) => match number.as_f64() {
            Some(x) if number.is_f64() && x.abs() >= 1e15 => format!("{x:e}"),
            Some(x) if number.is_f64() => x.to_string(),
            _ => number.to_string(),
        },
        Value::Bool(flag) => flag.to_string(),
        Value::Null => String::new(),
    }
}

fn pairs(fields: &Map<String, Value>) -> impl Iterator<Item = String> {
    let given = fields.iter().filter(|(_, value)| !value.is_null());
    given.map(|(name, value)| format!("{} = {}", toml_key(name), inline_toml(value)))
}

pub(crate) fn toml_key(name: &str) -> String {
    let bare = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    if name.bytes().all(bare) { name.to_owned() } else { Value::from(name).to_string() }
}

/// `toml::Value` would do this, but it cannot hold integers past `i64`.
fn inline_toml(value: &Value) -> String {
    match value {
        Value::String(text) => toml::Value::from(text.as_str()).to_string(),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline_toml).collect::<Vec<_>>().join(", "))
        }
        Value::Object(fields) => format!("{{ {} }}", pairs(fields).collect::<Vec<_>>().join(", ")),
        _ => value.to_string(),
    }
}
