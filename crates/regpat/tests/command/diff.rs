//! `regpat diff`, and the pages.

use serde_json::json;

use crate::{Folder, LOG, regpat};

const FAILED: &str = "job 9 started\nfatal: disk is full\n";

#[test]
fn the_status_and_the_json_say_what_was_found() {
    let folder = Folder::new().with("old", LOG);
    assert!(folder.run(&["diff", "old", "-"], LOG).ok().starts_with("No differences"));
    let run = folder.run(&["diff", "old", "-", "--json"], FAILED);
    let all: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    let told =
        |at: usize| ["kind", "shown", "lines"].map(|field| all["findings"][at][field].clone());
    assert_eq!(run.status, Some(1));
    assert_eq!(told(0), [json!("new"), json!(true), json!([2])]);
    assert_eq!(told(1), [json!("gone"), json!(true), json!([])]);
}

#[test]
fn a_long_report_is_cut_short_and_says_so() {
    let words = ["alpha", "bravo", "carol", "delta", "echo", "frank", "golf", "hotel"];
    let line = |n: usize| {
        format!("error: {} {}\n{}", words[n % 8], vec![words[n / 8]; 1 + n].join(", no "), LOG)
    };
    let folder = Folder::new()
        .with("old", LOG.repeat(30))
        .with("new", (0..30).map(line).collect::<String>());
    let [short, long] = [&[][..], &["--all"]]
        .map(|all| folder.run(&[&["diff", "old", "new"], all].concat(), "").out);
    assert_eq!(short.matches("  new  ").count(), 10);
    let rest = long.matches("  new  ").count() - 10;
    assert!(
        short.ends_with(&format!(
            "\nNot shown: {rest} new, with {rest} failures. --all shows them.\n"
        )),
        "{short}"
    );
}

#[test]
fn bad_input_gets_a_short_true_answer() {
    let binary: Vec<u8> = (0..=255).cycle().take(5000).collect();
    let folder = Folder::new().with("log", LOG).with("blank", "\n \n").with("binary", binary);
    folder.run(&["mine", "log", "--save", "known"], "").ok();
    for (old, new, cause) in [
        ("blank", "log", "blank: there is nothing to compare"),
        ("log", "-", "standard input: there is nothing to compare"),
        ("log", "binary", "binary: this is a binary file"),
        ("log", "known", "known: this is a file of templates"),
        ("-", "-", "cannot be read twice"),
        ("missing", "log", "missing: "),
    ] {
        folder.run(&["diff", old, new], "").fails(cause);
    }
    folder.run(&["diff", "log"], "").fails("nothing to compare with");
    let apart = folder.run(&["diff", "-", "log"], "the bell rang\n");
    assert!(apart.out.starts_with("The logs have nothing in common"));
}

#[test]
fn a_logs_text_stays_text_in_markdown_and_on_the_page() {
    let markup = "error: ```` </code></pre><script>go()</script> <img src=x> [a](b) \x1b]0;t\x07\n";
    let folder = Folder::new().with("old", LOG).with("<i>`new", format!("{markup}{LOG}"));
    let markdown =
        folder.run(&["diff", "old", "<i>`new", "--markdown", "--html", "diff.html"], "").out;
    assert!(markdown.contains("`` <i>`new ``") && !markdown.contains('\x1b'), "{markdown}");
    assert_eq!(markdown.split("`````").nth(1).map(|code| code.contains("[a](b)")), Some(true));
    folder.run(&["mine", "<i>`new", "--html", "mine.html"], "").ok();
    for page in ["diff.html", "mine.html"].map(|name| folder.read(name)) {
        assert!(page.contains("&lt;script&gt;") && page.matches("<script").count() == 1);
        assert!(!page.contains("<img") && !page.contains("<i>") && !page.contains('\x1b'));
    }
}

#[test]
fn a_page_replaces_only_a_page() {
    let folder = Folder::new().with("log", LOG).with("index.html", "<p>mine</p>");
    (0..2).for_each(|_| drop(folder.run(&["mine", "log", "--html", "page"], "").ok()));
    folder.run(&["mine", "log", "--html", "index.html"], "").fails("is no page");
    folder.run(&["diff", "-", "log", "--html", "log"], LOG).fails("one of the files");
    assert_eq!([folder.read("log"), folder.read("index.html")], [LOG, "<p>mine</p>"]);
}

#[test]
fn a_count_of_failures_is_news_after_many_zeros() {
    for line in [
        r#"checked msg="0 errors found""#,
        r#"a note="0 errors""#,
        r#"a note="0 tests failed""#,
        r#"{"msg":"0 errors"}"#,
        "all ran, 0 tests failed",
        "12:11:11 INFO 0 checks failed",
        "INFO 0 failed",
    ] {
        let old = format!("{line}\n").repeat(5);
        assert!(regpat(&["why"], &old).out.starts_with("No line"), "{line}");
        let folder = Folder::new().with("old", &old);
        let run = folder.run(&["diff", "old", "-"], old + &line.replace('0', "3") + "\n");
        assert!(run.out.contains(&line.replace('0', "3")), "{}", run.out);
    }
}
