//! The lines that the runtimes of languages write in a stack trace, as regular expressions.
//!
//! The build script compiles them, and nothing else reads this file.

/// Each layout with an expression for all of a line, less the blanks at its end. The first match wins.
pub(crate) const LAYOUTS: &[(&str, &str)] = &[
    // Node lists an error's properties after its last frame.
    ("ListHeading", r"\s+at .*:.* \{"),
    // Java, .NET and Node.
    ("Frame", r"\s+at (?:.*\(.*\).*|.*:\d+)"),
    ("Cause", r"\s*Caused by: .*|\s+---> .*"),
    ("Trailer", r"\s+(?:\.\.\.|Suppressed:) .*|\s*--- End of .*|\}"),
    // Python.
    ("Traceback", r"Traceback \(most recent call last\).*"),
    ("ListHeading", r"\s+\+ Exception Group Traceback.*"),
    ("Frame", r#"\s+File ".*", line .*"#),
    (
        "Link",
        r"(?:The above exception was the direct cause|During handling of the above exception).*",
    ),
    // Ruby.
    ("Frame", r"\s+from .*:in .*"),
    // PHP, and Monolog.
    ("Heading", r"Stack trace:|\[stacktrace\]"),
    ("Frame", r"#\d+ (?:\{main\}|\[internal function\]|.*\d\): ).*"),
    ("Cause", r"Next [^ :]*(?:Error|Exception)(?:[ :].*)?|\[previous exception\].*"),
    ("Trailer", r#"\s+thrown .*|"\}.*"#),
    // Go.
    ("Heading", r"goroutine .*\]:|\[signal .*"),
    ("Location", r"\t\S*/\S*:\d+(?: .*)?"),
    // Rust.
    ("Panic", r"thread '.* panicked at.*"),
    ("ListHeading", r"Caused by:|[Ss]tack backtrace:"),
    ("Trailer", r"note: .*BACKTRACE.*"),
];
