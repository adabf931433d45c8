//! Saving over a file that a person may have edited.

use regpat_templates::{TemplateSet, mine, update_templates};

/// `old` with the templates of `log` saved over it. Saving again must change nothing.
#[track_caller]
fn saved(old: &str, log: &[&str]) -> String {
    let mined = mine(log);
    let text = update_templates(old.as_bytes(), mined.templates()).unwrap();
    assert_eq!(update_templates(&text, mined.templates()).unwrap(), text);
    String::from_utf8(text).unwrap()
}

#[test]
fn only_blank_text_and_template_files_are_replaced() {
    assert_eq!(saved("\u{feff} \r\n", &["bell"]), saved("", &["bell"]));
    for text in ["lap 1\n", "# my templates\nlap *\n"] {
        assert!(update_templates(text.as_bytes(), &[]).is_err());
    }
}

#[test]
fn templates_that_nobody_touched_are_replaced_also_after_an_editor_saved_them() {
    let old = format!("\u{feff}{}", saved("", &["lap 1", "gong"]).replace('\n', " \r\n"));
    assert_eq!(saved(&old, &["bell"]), saved("", &["bell"]));
}

#[test]
fn what_a_person_added_or_changed_stays() {
    let old = saved("", &["bell", "gong"]).replace("\ngong", "\ngong *");
    let new = saved(&format!("# mine\n{old}# on Sundays\nbackup\nbad \\q\n"), &["lap 1"]);
    assert!(new.starts_with("# mine\n# regpat"));
    assert!(new.ends_with("\n\ngong *\n# on Sundays\nbackup\nbad \\q\n"), "{new}");
    assert!(!new.contains("bell"));
}

#[test]
fn a_comment_stays_with_its_template_and_outlives_it() {
    let old = saved("", &["bell", "gong"]).replace("\nbell", "\n# harmless\nbell");
    let new = saved(&old, &["gong", "gong", "bell"]);
    assert!(
        new.split("\n\n").any(|entry| entry.starts_with("# harmless") && entry.ends_with("bell\n"))
    );
    assert!(saved(&old, &["gong"]).ends_with("gong\n\n# harmless\n"));
}

#[test]
fn a_pattern_that_a_person_added_is_not_written_twice() {
    let new = saved(&(saved("", &["gong"]) + "\nbell\n"), &["bell"]);
    assert_eq!(new.matches("bell").count(), 1);
}

#[test]
fn a_comment_of_format_2_does_not_become_a_note() {
    let old =
        "#! important\n# regpat templates, format 2\n#: field trip\n#= 3 tins\nlap *\n#! end\n";
    let new = saved(old, &["bell"]);
    let set = TemplateSet::parse(new.as_bytes()).unwrap();
    assert!(set.reading().field.is_none() && set.templates()[1].outcomes.states.is_empty());
    assert!(new.ends_with("# #: field trip\n# #= 3 tins\nlap *\n# #! end\n"), "{new}");
}
