//! Gives a pattern its slots: their kinds and their names.

use regpat_core::{Pattern, Slot, SlotKind, Template};

use crate::file::syntax::is_in_name;
use crate::level::Level;
use crate::lex::holds::Holds;

/// The template with this pattern, whose variables held these things.
pub(crate) fn template_of(pattern: Pattern, holds: &[Holds]) -> Template {
    let slot = |(around, holds): (&[Vec<u8>], &Holds)| {
        let is_quoted = around[0].ends_with(b"\"") && around[1].starts_with(b"\"");
        let mut slot = Slot::new(if is_quoted { holds.kind_in_quotes() } else { holds.kind() });
        slot.name = key_at_end(&around[0]).filter(|_| slot.kind != SlotKind::Space);
        slot
    };
    let slots: Vec<_> = pattern.constants().windows(2).zip(holds).map(slot).collect();
    Template::new(pattern, slots)
}

/// The key that `constant` ends in: `port=`, `port: ` or `"port":"`.
fn key_at_end(constant: &[u8]) -> Option<String> {
    fn unquoted(text: &str) -> &str {
        let text = text.strip_suffix(['"', '\'']).unwrap_or(text);
        text.strip_suffix('\\').unwrap_or(text)
    }
    let sign = constant.iter().rfind(|byte| !matches!(byte, b' ' | b'"' | b'\'' | b'\\'));
    sign.filter(|sign| matches!(sign, b'=' | b':'))?;
    let text = constant.utf8_chunks().last().filter(|chunk| chunk.invalid().is_empty())?.valid();
    let text = unquoted(text).trim_end_matches(' ');
    let signed = [":=", " =", "=", ":"].iter().find_map(|sign| text.strip_suffix(sign))?;
    let key = unquoted(signed).rsplit(|c| !is_in_name(c)).next()?;
    let key = key.trim_start_matches(['-', '.']);
    let is_level =
        text.ends_with(':') && signed == unquoted(signed) && Level::named(key.as_bytes()).is_some();
    (key.chars().any(char::is_alphabetic) && !is_level).then(|| key.to_owned())
}
