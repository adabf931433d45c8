//! The one definition of each kind of value, as a regular expression.
//!
//! The build script compiles these into the automaton that recognises values, and `--format pcre`
//! prints them. So they keep to what both understand: classes, groups, repeats and `\b`. Of
//! alternatives, the longer comes first. They treat all digits alike, but for the zero of `0x`: the
//! memo of recent lines counts on that.

use crate::vocabulary::words;

/// The kinds of value with their expressions. The longest match wins, and of equal ones the first.
/// A match of the kind `Word` says that the text is no value, although it looks like one.
#[allow(dead_code, reason = "only the build script compiles the rules")]
pub(crate) fn rules() -> Vec<(&'static str, String)> {
    // Marks join the parts of a code, and colons add a port, a line number or more groups.
    let parts = r"(?:[-.+~@/\\]+\w+)*";
    let name = r"[A-Za-z_]\w*(?:[-.+~]\w+)*";
    let file = format!(r"{name}\.[a-z][a-z0-9]{{0,3}}\b");
    let groups =
        format!(r"(?::(?:\d\w*{parts}|[A-Fa-f]{{1,3}}\d{HEX}*\b|{file}|{name}\.\w+\.\w+{parts}))*");
    let host = format!(r"\w+(?:[-.]\w+)*\.{}\b", any_of(words::DOMAINS));
    // A small number leaves a word a word: `eth0`, `utf8`.
    let word = r"[A-Za-z_]+(?:[A-Za-z_][A-Za-z]\d\d?[A-Za-z_]*)?|[A-Za-z_][A-Za-z]\d\d?[A-Za-z_]*";
    // Kubernetes ends a pod's name in digits and consonants.
    let random_suffix = r"[bcdfghjklmnpqrstvwxz\d]{5}";
    let nulls: Vec<_> = words::NULLS.split(' ').filter(|null| null.starts_with('<')).collect();
    let failures = words::FAILURES.split(' ').chain(words::REFUSALS.split(' '));
    let failed: Vec<_> = failures.filter(|word| word.ends_with("ed")).collect();
    let rules = [
        ("Time", time_in_digits()),
        // klog puts the level's letter before the date.
        ("Time", format!(r"[IWEF]\d{{4}}(?:\d{{4}})? {CLOCK}\b")),
        ("Number", format!(r"{SIGN}(?:0x{HEX}+|{DECIMAL}(?:[eE][-+]?\d{{1,3}})?)\b|\B\.\d+\b")),
        ("Number", format!(r"{SIGN}\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?\b")),
        ("Quantity", format!(r"{SIGN}(?:{DECIMAL}{})+(?:/s)?\b", unit())),
        ("Null", any_of(&nulls.join(" "))),
        ("Id", format!(r"{HEX}{{4,}}(?:-{HEX}{{4,}})+\b|[a-fA-F]{{2,}}\d\d?[a-fA-F]+\b")),
        (
            "Id",
            format!(r"[a-fA-F]{{3,}}\d\d?\b|[a-fA-F]{{2}}\d\d\b|\w+(?:-\w+)*-{random_suffix}\b"),
        ),
        ("Word", format!(r"(?:{word})(?:-(?:{word}))*\b|[a-z]\.[a-z]\b|</?[A-Za-z]\w*>")),
        // A number does not make a name of a failure: `failed-1`.
        ("Word", format!(r"(?i:{})[-_]\d\d?\b", any_of(&failed.join(" ")))),
        ("Word", format!(r"{name}(?:\(\)|(?:{})\b)", words::EXCEPTIONS.join("|"))),
        ("Address", format!(r"(?:\d{{1,3}}(?:\.\d{{1,3}}){{3}}\b|{host}){groups}")),
        ("Address", r"\w+(?:[-.+]\w+)*@\w+(?:-\w+)*(?:\.\w+(?:-\w+)*)+".into()),
        ("Address", format!(r"{HEX}{{1,4}}(?::{HEX}{{1,4}}){{4,}}\b")),
        ("Address", format!(r"(?:(?:{HEX}{{1,4}}:)+|\B:)(?::{HEX}{{1,4}})+\b")),
        ("Url", format!(r"[A-Za-z][A-Za-z\d+.]*:///?{}", path_tail())),
        // A product and its version. In logs without quotes, a user agent has a + for each space.
        ("Id", r"[A-Za-z][\w-]*/\d+(?:\.\d+)*(?:\+[^\s]*)?".into()),
        ("Path", format!(r"(?:\B(?:~|\.\.?)?(?:[/\\]+[.~@]*|/\?)|[A-Za-z]:\\+){}", path_tail())),
        ("Path", format!(r"{name}[/\\]+(?:[-.\w]+[/\\]+|[-\w]*\.){}", path_tail())),
        ("Path", format!(r"[A-Za-z_][-\w]*\.{}[/\\]+{}", r"[-.\w]+", path_tail())),
        ("Path", format!(r"{file}{groups}")),
        ("Id", format!(r"(?:{SIGN}\d|[A-Za-z_](?:\w|[-/]\w)*(?:\d|[-/@]\d))\w*{parts}{groups}")),
        // A numbered thread or host: `Pool.common-worker-1`.
        ("Id", format!(r"{name}-\d+\b")),
        // A qualified name, with the members that a compiler makes up.
        ("Id", format!(r"{name}[.@]\w+(?:-\w+)*(?:\.\w+(?:-\w+)*)+(?:\$\w*|\.<[a-z]+>)*{groups}")),
    ];
    rules.into()
}

const HEX: &str = "[0-9A-Fa-f]";
/// A sign belongs to a number unless it follows a word.
const SIGN: &str = r"(?:\B[-+])?";
const DECIMAL: &str = r"\d+(?:\.\d+)?";
const CLOCK: &str = r"\d\d?:\d\d(?::\d\d(?:[.:]\d+|,\d{3})?)?";
/// A word in any language, with the dot and the comma that may end it in a date.
const DATE_WORD: &str = r"[^\x00-@\[-`{-\x7F]+\.?,? +";

/// A date with words in it. Beside a time of day they may be any, which the recogniser then looks up.
pub(crate) fn time_in_words() -> String {
    let (month, weekday) = (abbreviated(words::MONTHS), abbreviated(words::DAYS));
    let (day, year) = (r"\d\d?(?:st|nd|rd|th|\.)?,? +", r"\d{4},? +");
    let (word, clock) = (DATE_WORD, clock());
    [
        format!(r"(?:{word}){{1,2}}{day}(?:{word})?{clock}(?: \d{{4}}\b)?"),
        format!(r"(?:{word}){{0,2}}{day}(?:{word})?{year}(?:{word})?{clock}"),
        format!(r"(?:{word})?{},? +(?:{word})?{clock}", date()),
        format!(r"{day}{word}{clock}"),
        format!(r"(?:{weekday},? )?(?:{month} +\d\d?(?:,? \d{{4}})?|\d\d? {month} \d{{4}})\b"),
    ]
    .join("|")
}

/// A date in digits, a time of day, or both.
pub(crate) fn time_in_digits() -> String {
    let (date, clock) = (date(), clock());
    [
        format!(r"(?:{date}(?:[T:_-]|,? +)|\d\d[-./]\d\d |\d{{8}}[T-])?{clock}"),
        format!(r"(?:{date}[T_-]\d\d[-.]\d\d[-.]\d\d|\d{{8}}T\d{{2,6}})(?:\.\d+)?Z?\b"),
        format!(r"{date}\b"),
    ]
    .join("|")
}

fn date() -> String {
    let month = format!(r"(?:\d\d?|{})", abbreviated(words::MONTHS));
    let with = |mark| format!(r"\d{{4}}{mark}\d\d{mark}\d\d|\d\d?{mark}{month}{mark}\d\d(?:\d\d)?");
    format!(r"(?:{}|{}|\d{{4}}\.\d\d\.\d\d|\d\d\.\d\d\.\d{{4}})", with('-'), with('/'))
}

/// A time of day with its zone.
fn clock() -> String {
    let named = format!(r"(?:{}|(?:A[CEKW]|NZ|[A-Z])[SD]T)", any_of(words::ZONES));
    let zone = [
        r" ?[-+]\d\d:?\d\d\b".into(),
        r" (?:UTC|GMT)[-+]\d+(?::\d\d)?\b".into(),
        format!(r" {named}\b"),
        // JavaScript spells the zone out.
        format!(r" \((?:{named}|[A-Za-z ]+ Time)\)"),
        format!(" {}", any_of(words::HALVES)),
    ];
    format!(r"{CLOCK}(?:Z|[-+]\d\d(?::?\d\d)?)?\b(?:{})*", zone.join("|"))
}

fn unit() -> String {
    let names: Vec<_> = words::UNITS.iter().flat_map(|(_, sizes)| *sizes).map(|u| u.1).collect();
    format!("(?:(?i:{})|{})", any_of(&names.join(" ")), any_of(words::UNIT_LETTERS))
}

/// The rest of a path or a URL, less the marks of the sentence around it.
#[allow(dead_code, reason = "only the build script compiles the rules")]
fn path_tail() -> String {
    // Letters of two or three bytes. Chinese goes on without a space, so it only follows a mark.
    let letter = r"[\xC3-\xE1][\x80-\xBF]+|[/\\_-](?:(?:\xE3[\x81-\x83]|[\xE4-\xED][\x80-\xBF])[\x80-\xBF])+";
    let last = format!(r#"[^\x00- "'`|()\[\]{{}}<>,;.:!?\\\x7F-\xFF]|{letter}|\\+[\w.]"#);
    let inner = format!(r"{last}|[.:!?]|[,;][\d+%]|[/\\]+{SPACED_FOLDERS}");
    format!(r"(?:{SPACED_FOLDERS}|\w|{letter})(?:(?:{inner})*(?:{last}))?")
}

/// Each word of a folder's name starts with a capital, or a sentence would be taken for one.
pub(crate) const SPACED_FOLDERS: &str = r"(?:[A-Z]\w*(?: [A-Z(][\w()]*)+(?:\\+|/))+[A-Za-z.]";

/// Any of these names, in full or by its first three letters.
fn abbreviated(names: &str) -> String {
    let name = |name: &str| match name.split_at(3) {
        (start, "") => start.to_owned(),
        (start, rest) => format!("{start}(?:{rest})?"),
    };
    format!("(?:{})", names.split(' ').map(name).collect::<Vec<_>>().join("|"))
}

fn any_of(list: &str) -> String {
    format!("(?:{})", list.replace('.', r"\.").replace(' ', "|"))
}
