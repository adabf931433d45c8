//! How a value tells of a failure, which depends on its key.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use crate::lex::bytes::{is_in_word, run_end};
use crate::lex::fields::{key_before, members, nested_end};
use crate::outcome::RecordOutcome;
use crate::outcome::counts::{MAYBE_ERROR, MAYBE_SUCCESS};
use crate::outcome::wording::{counts_of_failures, has_failure, has_part, push_all, push_words};
use crate::tuning::{MAX_JSON_DEPTH, MAX_STATE_LENGTH};
use crate::vocabulary::{Meaning, Role, is_null};

/// What makes a value a failing one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Check {
    /// Being anything but a null or 0, as under `err` or in a count of failures.
    Present,
    /// The same, where the number is an exit status and so is part of the wording.
    Exit,
    /// Nothing: the line has failed anyway. An error's code, such as `E0463`, is part of its wording.
    Code,
    /// Being `false`, as under `ok`.
    False,
    /// Being a bad state, a 5xx or a small number, as under `status`.
    State,
    /// Being a 5xx, where it is the first status of HTTP in the line of a request.
    Request,
    /// Being a share of zero, as in `0/3 ready`.
    Share,
    /// Having a word of failure. A number may be a status of HTTP, which only a baseline can tell.
    Words,
}

/// What a check makes of a number. Numbers of one class give the same outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NumberClass {
    NoStatus,
    Success,
    ClientError,
    ServerError,
    /// Under a key that is not known, a number that is a common status of success or of a server's error.
    Maybe(&'static str),
    Zero,
    /// Of a share: neither none nor all.
    Some,
    /// With 0 for a count, and with its hash for an exit status or a code, whose digits matter.
    NonZero(u64),
}

impl Check {
    /// The check for the values of `key`. None if they say nothing, whatever they are.
    pub(super) fn of_key(key: &[u8]) -> Option<Self> {
        let end = Meaning::of_key_end(key);
        // A timeout under a key is a setting.
        let is_refusal =
            end.is(Role::Refusal) && !key.ends_with(b"imeout") && !key.ends_with(b"IMEOUT");
        Some(match end {
            _ if end.is(Role::SecretKey) => return None,
            _ if end.is(Role::ExitKey) => Self::Exit,
            _ if is_refusal => Self::Present,
            _ if has_part(key, |_, meaning| meaning.is(Role::Failure)) => Self::Present,
            _ if end.is(Role::SuccessKey) => Self::False,
            _ if end.is(Role::StateKey) => Self::State,
            _ if end.is(Role::Naming) => return None,
            _ => Self::Words,
        })
    }

    #[inline]
    pub(super) fn class(self, number: &[u8]) -> NumberClass {
        let is_zero = || number.iter().all(|byte| b"0.-+x".contains(byte));
        match (self, number) {
            (Self::Words, [b'2', b'0', b'0'..=b'6']) => NumberClass::Maybe(MAYBE_SUCCESS),
            (Self::Words, [b'5', b'0', b'0' | b'2'..=b'4']) => NumberClass::Maybe(MAYBE_ERROR),
            (Self::Share, [b'0', b'/', b'1'..=b'9', ..]) => NumberClass::Zero,
            (Self::Share, _) if let Some((part, all)) = share(number) => {
                if part == all {
                    NumberClass::Success
                } else {
                    NumberClass::Some
                }
            }
            (Self::Present, _) if !is_zero() => NumberClass::NonZero(0),
            (Self::Exit | Self::Code, _) if !is_zero() => NumberClass::NonZero(xxh3_64(number)),
            (Self::State | Self::False, _) if is_zero() => NumberClass::Zero,
            (Self::Present | Self::Exit | Self::Code | Self::False | Self::Words, _) => {
                NumberClass::Success
            }
            // The codes of RFC 9110 and its registry, and those of nginx and Cloudflare.
            (_, [b'1' | b'2' | b'3', b'0', _]) => NumberClass::Success,
            (_, [b'4', b'0'..=b'3' | b'9', _] | b"444" | b"451") => NumberClass::ClientError,
            (_, [b'5', b'0' | b'2', _] | b"510" | b"511" | b"598" | b"599") => {
                NumberClass::ServerError
            }
            (Self::State, [_] | [_, _] | [b'1' | b'2' | b'-', _, _] | [b'0', b'x', ..]) => {
                NumberClass::NonZero(xxh3_64(number))
            }
            _ => NumberClass::NoStatus,
        }
    }
}

/// The two numbers of a share such as `2/3`.
fn share(value: &[u8]) -> Option<(&[u8], &[u8])> {
    let (part, rest) = value.split_at(run_end(value, 0, |byte| byte.is_ascii_digit()));
    let all = rest.strip_prefix(b"/").filter(|all| all.iter().all(u8::is_ascii_digit))?;
    Some((part, all))
}

/// Whether `value` is a few capitals and a few digits, as the codes of compilers and databases are.
fn is_code(value: &[u8]) -> bool {
    let (letters, rest) =
        value.split_at(value.iter().take_while(|byte| byte.is_ascii_uppercase()).count());
    let digits = rest.strip_prefix(b"-").unwrap_or(rest);
    (1..=4).contains(&letters.len())
        && (3..=5).contains(&digits.len())
        && digits.iter().all(u8::is_ascii_digit)
}

impl RecordOutcome {
    /// Judges the value at `place` in `text`, which stands under `key`, inside `depth` objects. Says
    /// whether it is a status of HTTP.
    pub(super) fn judge(
        &mut self,
        mut check: Check,
        key: &[u8],
        text: &[u8],
        place: Range<usize>,
        depth: usize,
    ) -> bool {
        let mut value = &text[place.clone()];
        if check == Check::Code || check == Check::Present && is_code(value) {
            if is_code(value) {
                self.numbers.push((place, Check::Code, Check::Code.class(value)));
                self.failure.extend((!self.failure.is_empty()).then_some(' '));
                self.failure.push_str(&String::from_utf8_lossy(value));
            }
            return false;
        }
        // As systemd writes an exit status: `203/EXEC`.
        let digits = value.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if let ([_, ..], [b'/', b'A'..=b'Z', ..]) = value.split_at(digits) {
            (value, check) =
                (&value[..digits], if check == Check::State { Check::Exit } else { check });
        }
        let place = place.start..place.start + value.len();
        let is_number = matches!(value, [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..])
            && value
                .iter()
                .skip(1)
                .all(|&byte| byte.is_ascii_hexdigit() || byte == b'.' || byte == b'x');
        let is_judged = match check {
            Check::Share => share(value).is_some(),
            Check::Words => is_number && value.len() == "200".len() && !key.is_empty(),
            _ => is_number,
        };
        if is_judged {
            let class = check.class(value);
            self.numbers.push((place.clone(), check, class));
            match class {
                NumberClass::NonZero(0) => self.fail_as(key, place, " nonzero"),
                NumberClass::NonZero(_) => {
                    self.fail_as(key, place, &format!(" nonzero {}", value.escape_ascii()))
                }
                NumberClass::Zero if check == Check::Share => self.fail_as(key, place, " none"),
                NumberClass::Zero => self.state(key, place, "0"),
                NumberClass::Some => self.state(key, place, "some"),
                NumberClass::Maybe(status) => self.state(key, place, status),
                NumberClass::ServerError => self.fail_as(key, place, " 5xx"),
                NumberClass::ClientError => self.state(key, place, "4xx"),
                NumberClass::Success | NumberClass::NoStatus => {}
            }
            return class != NumberClass::NoStatus && !matches!(check, Check::Words | Check::Share);
        }
        // A line with other digits may have another outcome: `0 errors` and `3 errors`.
        for count in counts_of_failures(value) {
            let at = count.as_ptr().addr() - text.as_ptr().addr();
            self.numbers.push((at..at + 1, Check::Present, Check::Present.class(count)));
        }
        let meaning = Meaning::of(value);
        let is_false = value.eq_ignore_ascii_case(b"false");
        let is_bad_state = || {
            let bad = [Role::Failure, Role::Refusal, Role::WeakFailure, Role::BadState];
            value.len() <= MAX_STATE_LENGTH
                && value.iter().all(|&byte| is_in_word(byte) || byte == b'-')
                && !value.ends_with(b"NO_ERROR")
                && has_part(value, |_, meaning| meaning.is_any(&bad))
        };
        let is_name = value.len() <= MAX_STATE_LENGTH
            && value.iter().all(|&b| b.is_ascii_alphabetic() || b == b'_');
        match check {
            _ if is_number || is_null(value) => {}
            _ if depth < MAX_JSON_DEPTH && self.judge_members(check, key, text, &place, depth) => {}
            Check::Present | Check::Exit
                if is_false
                    || meaning.is(Role::SuccessKey)
                    || value.eq_ignore_ascii_case(b"no") => {}
            Check::Present | Check::Exit => self.fail(key, place, value),
            Check::False if is_false => self.fail_as(key, place, " false"),
            Check::State if is_bad_state() => self.fail(key, place, value),
            _ if has_failure(value) => self.fail(key, place, value),
            _ if !key.is_empty()
                && (meaning.is(Role::Boolean) || check == Check::State && is_name) =>
            {
                self.state(key, place, &String::from_utf8_lossy(value));
            }
            _ => {}
        }
        false
    }

    /// Judges the first word or number after each known key in `text` from `start` on.
    pub(super) fn judge_pairs(&mut self, text: &[u8], start: usize) {
        for sign in memchr::memchr2_iter(b'=', b':', &text[start..]).map(|at| start + at) {
            let Some(key) = key_before(text, sign).map(|key| &text[key]) else { continue };
            if let Some(check) = Check::of_key(key).filter(|&check| check != Check::Words) {
                let value = run_end(text, sign + 1, |byte| byte == b' ' || byte == b'"');
                self.judge(check, key, text, value..run_end(text, value, is_in_word), 0);
            }
        }
    }

    /// Judges the members of the object at `place`, or of the objects in the list there. Says whether
    /// there are any.
    fn judge_members(
        &mut self,
        check: Check,
        key: &[u8],
        text: &[u8],
        place: &Range<usize>,
        depth: usize,
    ) -> bool {
        let (text, mut has_any) = (&text[..place.end], false);
        let mut open = place.start + usize::from(text[place.start] == b'[');
        while text.get(open) == Some(&b'{') {
            for member in members(text, open) {
                let name = &text[member.key.clone()];
                // Whatever an error holds is part of it.
                let (check, name) = match Check::of_key(name) {
                    Some(Check::Words)
                        if check == Check::Present
                            && !text[member.value.clone()].iter().all(u8::is_ascii_digit) =>
                    {
                        (Some(check), key)
                    }
                    own => (own, name),
                };
                check.map(|check| self.judge(check, name, text, member.value, depth + 1));
                has_any = true;
            }
            let end = nested_end(text, open);
            open = end + text[end..].iter().take_while(|byte| b", ".contains(byte)).count();
        }
        has_any
    }

    fn fail(&mut self, key: &[u8], place: Range<usize>, words: &[u8]) {
        self.fail_as(key, place, "");
        push_words(words, &mut self.failure);
    }

    fn fail_as(&mut self, key: &[u8], place: Range<usize>, class: &str) {
        self.failing.get_or_insert_with(|| (String::from_utf8_lossy(key).into(), place));
        push_all(&[&[key, b":"].concat()], &mut self.failure);
        self.failure.push_str(class);
    }

    fn state(&mut self, key: &[u8], place: Range<usize>, state: &str) {
        let mut wording = String::new();
        push_all(&[&[key, b":"].concat()], &mut wording);
        self.states.extend([&wording, " ", state, "\n"]);
        self.state_places.push(place);
    }
}
