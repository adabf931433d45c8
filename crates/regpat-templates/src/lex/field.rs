//! One field of a JSON or key=value line.

use std::borrow::Cow;

use crate::lex::json::{Form, Member, members};
use crate::lex::pairs::pairs;

/// The value of the field `name`, with its escapes undone. Dots in `name` go into objects.
pub(crate) fn field<'l>(line: &'l [u8], name: &str) -> Option<Cow<'l, [u8]>> {
    let name = name.as_bytes();
    let in_json =
        memchr::memchr(b'{', line).and_then(|open| find(line, &mut members(line, open), name));
    let Member { value, form, .. } = in_json.or_else(|| find(line, &mut pairs(line), name))?;
    let text = &line[value.clone()];
    let quoted = line.get(value.start.wrapping_sub(1)..=value.end);
    let escaped = quoted.filter(|_| form == Form::Quoted && text.contains(&b'\\'));
    let plain = escaped.and_then(|quoted| serde_json::from_slice::<String>(quoted).ok());
    Some(plain.map_or(Cow::Borrowed(text), |plain| Cow::Owned(plain.into_bytes())))
}

fn find(line: &[u8], among: &mut dyn Iterator<Item = Member>, name: &[u8]) -> Option<Member> {
    for member in among {
        let found = match name.strip_prefix(&line[member.key.clone()]) {
            Some([]) => Some(member),
            Some([b'.', rest @ ..]) if member.form == Form::Nested => {
                find(line, &mut members(line, member.value.start), rest)
            }
            _ => None,
        };
        if found.is_some() {
            return found;
        }
    }
    None
}
