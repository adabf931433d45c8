//! The version of the stored files.

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The version of `record.json`, journals and shards. Fields may be added within it.
pub(crate) const FORMAT: u32 = 1;

/// Parses JSON that has a `format`, which must be one that this version knows.
pub(crate) fn parse_versioned<T: DeserializeOwned>(json: &[u8]) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    match serde_json::from_slice(json).map_err(|error| error.to_string())? {
        Version { format: FORMAT } => serde_json::from_slice(json).map_err(|e| e.to_string()),
        Version { format } => {
            Err(format!("it has format {format}, and this regpat reads {FORMAT}"))
        }
    }
}
