//! Files of templates: reading one, and saving to one without losing what a person put in it.

mod read;
mod save;

pub use self::read::{read_templates, reading_with};
pub use self::save::Saving;
