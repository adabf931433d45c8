//! Secrets are masked in examples, and stay out of files and stored miners.

use regpat_templates::{Miner, update_templates, without_secrets};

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
