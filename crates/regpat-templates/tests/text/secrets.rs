//! Secrets are masked in examples, and stay out of files and stored miners.

use regpat_templates::{Miner, mine, update_templates, without_secrets};

/// Lines with a secret in the place of `§`.
const FORMS: &[&str] = &[
    "+ mysql -u root -p§ shop",
    "ran /usr/bin/mysqldump -h db -p'§' shop",
    r#"{"msg":"mysql -p§ failed"}"#,
    "ERROR sshpass -p § ssh -p 22 north failed",
    "$ docker login -u ada -p \"§\" hub",
    "redis-cli -h db -a § ping",
    "sqlcmd -U sa -P §",
    "ldapsearch -x -w § cn=ada",
    "sent password=§ twice",
    "fetched https://§@example.org/a",
];

fn assert_hidden(form: &str, secret: &str) {
    let (line, mut miner) = (form.replace('§', secret), Miner::new());
    assert_eq!(*without_secrets(line.as_bytes()), *form.replace('§', "***").as_bytes(), "{line}");
    miner.add(line.as_bytes());
    let (stored, mined) = (miner.to_bytes(), miner.finish());
    let file = update_templates(b"", mined.templates()).unwrap();
    for kept in [&stored, &file, &mined.templates()[0].example] {
        assert!(!String::from_utf8_lossy(kept).contains(secret), "{}", kept.escape_ascii());
    }
    assert_eq!(mined.set().label(line.as_bytes()), Some(0), "{line}");
}

#[test]
fn a_password_is_hidden_after_its_key_or_its_option() {
    for form in FORMS {
        ["S3cret", "hunter", "tin.lid!"].iter().for_each(|secret| assert_hidden(form, secret));
    }
}

#[test]
fn a_token_that_shows_its_issuer_is_hidden_after_any_mark() {
    for form in ["§ was used", "we used '§'", "we used (§)", "we\t§\tused", "we used a,§,b"] {
        assert_hidden(form, "ghp_0123456789abcdefABCDEF");
    }
}

#[test]
fn the_same_options_of_other_programs_are_shown() {
    for line in ["mkdir -p build", "mysql -p shop", "mysql -e x && ssh -p22 north", "ls -a here"] {
        assert_eq!(*without_secrets(line.as_bytes()), *line.as_bytes());
    }
}

const KEY_LINE: &str = "CNnSg/PqZ6K5OERbC8VWAAAAB+Jvb/RAdmQBAgMEBQYqWIELyGGJtoswae/wKxTz";

#[test]
fn no_part_of_a_line_of_a_key_is_kept() {
    let forms =
        ["§", "WARN read 7 bytes: § at 9", r#"bad key "BEGIN\n§\nEND""#, r#"{"msg":"a\n§\n"}"#];
    for (form, key) in forms.iter().flat_map(|form| [(form, ""), (form, "abcDEF")]) {
        let key = [KEY_LINE, key].concat();
        assert_hidden(form, &key);
        let mut miner = Miner::new();
        miner.add(b"the keys of the day are these, and no others");
        miner.add(form.replace('§', &key).as_bytes());
        let stored = miner.to_bytes();
        let is_kept = |part: &[u8]| stored.windows(part.len()).any(|kept| kept == part);
        assert!(!key.as_bytes().windows(5).any(is_kept), "{}", stored.escape_ascii());
    }
}

#[test]
fn the_last_line_of_a_key_is_hidden_under_a_full_one() {
    let masked = |text: String| String::from_utf8(without_secrets(text.as_bytes()).into()).unwrap();
    for line_end in ["\n", "\n  ", r"\n", r"\r\n"] {
        for rest in [String::new(), format!("{line_end}-----END PRIVATE KEY-----")] {
            let key = format!("{KEY_LINE}{line_end}dxipAJb3{rest}");
            assert_eq!(masked(key), format!("***{line_end}***{rest}"));
        }
    }
    assert_eq!(masked(format!("{KEY_LINE}\nINFO done")), "***\nINFO done");
    assert_eq!(masked("sums\ndxipAJb3KA==".into()), "sums\ndxipAJb3KA==");
}

#[test]
fn other_words_as_long_as_a_line_of_a_key_are_shown() {
    for word in [
        "/home/runner/work/MyShop2/MyShop2/src/main/java/org/example/Cart",
        "ERRORERRORERRORERRORERRORERRORERRORERRORERRORERRORERRORERROR0xab",
        "AnAbstractSingletonProxyFactoryBeanIsNotToBeUsedByATestOfThisKit",
    ] {
        assert_eq!(word.len(), KEY_LINE.len());
        assert_eq!(*without_secrets(word.as_bytes()), *word.as_bytes());
    }
}

#[test]
fn a_line_of_a_key_is_one_slot_wherever_it_starts() {
    for (padding, mark) in (0..70).flat_map(|padding| [(padding, " "), (padding, r"\n")]) {
        let before = format!("we have read{}{mark}", "!".repeat(padding));
        let mined = mine([format!("{before}{KEY_LINE}"), "and that is all we did".into()]);
        let template = mined.templates().iter().find(|one| one.example.starts_with(b"we")).unwrap();
        assert_eq!(template.slots.len(), 1, "{}", template.pattern);
    }
}

#[test]
fn the_last_line_of_a_key_stays_with_the_full_one_wherever_the_text_is_cut() {
    let reading = regpat_templates::Reading::default();
    for header in ["", "10:00:00 main: "] {
        let key = [KEY_LINE, "dxipAJb3", "-----END PRIVATE KEY-----"];
        let lines = [&["calm"; 60][..], &key, &["calm"; 60]].concat();
        let lines: Vec<_> = lines.iter().map(|line| format!("{header}{line}\n")).collect();
        for count in 1..=lines.len() {
            let text = lines[..count].concat();
            let whole = &text[..reading.whole_entries(text.as_bytes())];
            assert_eq!(whole.contains(KEY_LINE), whole.contains("dxip"), "{header}{count}");
        }
    }
}

#[test]
fn a_word_under_a_line_of_a_key_is_a_record_if_the_key_is_not_closed() {
    let text = format!("10:00:00 INFO {KEY_LINE}\n10:00:01 WARN timeout\n10:00:02 INFO calm\n");
    assert_eq!(regpat_templates::Reading::default().entries(text.as_bytes()).count(), 3);
}
