//! What configs mean, and how wrong ones are refused.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regpat_harness::{Error, Registry, Sweep};

const BASE: &str = "trials = 5\n[target.blocks]\nalphabet = 2\nterminals = 4\n[learner.hlrp]\n";

fn parse(text: &str, overrides: &[&str]) -> Result<Sweep, Error> {
    let overrides: Vec<_> = overrides.iter().map(|&text| text.to_owned()).collect();
    Sweep::parse("test.toml", text, &overrides, &Registry::default())
}

fn refusal(text: &str, overrides: &[&str]) -> String {
    parse(text, overrides).err().unwrap_or_else(|| panic!("accepted:\n{text}")).to_string()
}

/// Each case replaces `line` of `BASE`, and gives the text to be marked and part of the cause.
fn assert_marked(line: &str, cases: &[(&str, &str, &str)]) {
    for (replacement, marked, cause) in cases {
        let text = BASE.replace(line, replacement);
        let message = refusal(&text, &[]);
        let [head, excerpt, marks] = message.lines().collect::<Vec<_>>()[..] else {
            panic!("{message}")
        };
        let number: usize = head.split(':').nth(1).unwrap().parse().unwrap();
        let shown = excerpt.split_once(" | ").unwrap().1;
        assert!(head.starts_with("test.toml:") && head.contains(cause), "{message}");
        assert!(text.lines().nth(number - 1).unwrap().starts_with(shown), "{message}");
        assert!(excerpt[marks.find('^').unwrap()..].starts_with(marked), "{message}");
    }
}

#[test]
fn mistakes_at_the_top_are_marked_and_explained() {
    let cases = [
        ("trails = 5", "trails", "did you mean `trials`?"),
        ("trials = 0", "0", "from 1 to 10000000"),
        ("trials = 10000001", "10000001", "at most 10000000"),
        ("trials = 5 5", "5", ""),
        ("trials = 5\nTrials = 6", "Trials", "given twice"),
        ("trials =\u{a0}5", "", "U+00A0 for a plain space"),
        ("examples = [3, 0]", "0", "from 1 to"),
    ];
    assert_marked("trials = 5", &cases);
    let listed = format!("learner = ['hlrp', 'lrp']\n{}", BASE.replace("[learner.hlrp]", ""));
    assert!(refusal(&listed, &[]).contains("each learner is a table: add [learner.hlrp] or"));
    assert!(refusal("", &[]).contains("add [target.blocks] or"));
}

#[test]
fn mistakes_in_a_target_are_marked_and_explained() {
    let sizes = [
        ("termnals = 4", "termnals", "did you mean `terminals`?"),
        ("terminals = [4, -1]", "-1", "a whole number"),
        ("terminals = 4.5", "4.5", "a whole number"),
        ("terminals = []", "[]", "this list is empty"),
        ("terminals = 5001", "5001", "at most 5,000"),
        ("terminals = [6, 4]\nblock_length = 3", "4", "not divisible"),
        ("terminals = 4\nblock_length = 0", "0", "from 1 to"),
        ("terminals = 4\nblocks = 2", "2", "either"),
        ("blocks = 1\nblock_length = 18", "18", "the limit is 200000"),
        ("terminals = 4\nsuffix = 101", "101", "at most 100"),
        ("terminals = 4\nseed = 2", "seed", "goes at the top"),
        ("terminals = 4\n[source]\nlengths = {uniform={min=0,max=3}}", "4", "no string"),
        ("terminals = 4\n[target.fixed]\nalphabet=2\npatterns=['*2*']", "'*2*'", "`2` is not"),
    ];
    assert_marked("terminals = 4", &sizes);
    let alphabets = [
        ("alphabet = 63", "63", "at most 62"),
        ("alphabet = 'ABA'", "'ABA'", "`A` twice"),
        ("", "[target.blocks]", "missing key `alphabet`"),
    ];
    assert_marked("alphabet = 2", &alphabets);
    assert_marked("[target.blocks]", &[("[target.block]", "block", "did you mean `blocks`?")]);
}

#[test]
fn mistakes_in_a_learner_are_marked_and_explained() {
    let list = format!("[{}]", (1..=101).map(|n| n.to_string()).collect::<Vec<_>>().join(","));
    let grid = format!("[learner.hlrp]\nmargin = {list}\nattempts = {list}");
    let cases = [
        ("[learner.hrlp]", "hrlp", "did you mean `hlrp`?"),
        ("[learner.hlrp]\nmargn = 3", "margn", "did you mean `margin`?"),
        ("[learner.hlrp]\nmargin = 0", "0", "from 1 to"),
        ("[learner.hlrp]\nreading = 'fited'", "'fited'", "did you mean `fitted`?"),
        ("[learner.hlrp]\nlength_factor = 0.5", "0.5", "at least 1"),
        ("[learner.hlrp]\nlength_factor = nan", "nan", "finite"),
        ("[learner.hlrp]\nexamples = [10, 20]", "examples", "goes at the top"),
        ("[learner.hlrp]\n[learner.hlrp]", "hlrp", "only as [[table]]"),
        ("[learner.fit]\ntolerate = [0, 0.2, 1]", "1]", "at least 0 and below 1"),
        ("[learner.lrp]\ndelta = 1", "1", "below 1"),
        ("[learner.lrp]\nsize = 1e39", "1e39", "can be counted"),
        (&grid, &list[..100], "limit of 10000 cells"),
        ("[learner.lrp]\n[target.mixed]\nalphabet=3\nterminals=4", "[learner.lrp]", "told c"),
    ];
    assert_marked("[learner.hlrp]", &cases);
}

#[test]
fn mistakes_in_the_other_tables_are_marked_and_explained() {
    let cases = [
        ("[source]\nfrequencies = [0.6, 0.4]", "0.6", "{ weights"),
        ("[source]\nfrequencies = {weights=[1]}", "{weights=[1]}", "need 2"),
        ("[source]\nlengths = 30", "30", "{ uniform"),
        ("[source]\ngaps = [5, 10]", "5", "{ uniform"),
        ("[source]\nbackground = [[1, 1], [1, 1]]", "[1, 1]", "{ markov"),
        ("[source]\nbackground = {markov=[[1]]}", "{markov", "2 rows of 2"),
        ("[source]\nnoise = 0.1", "noise", "`noise` (known: background, errors"),
        ("[source]\nerror = 0.1", "error", "did you mean `errors`?"),
        ("[source]\njunk = 1.5", "1.5", "from 0 to 1"),
        ("[source]\ngaps = 'paper'\nlengths = 'Paper'", "'Paper'", "no effect"),
        ("[source]\nname = 'a'\njunk = [0, 1]", "'a'", "two sources"),
        ("[[published]]\ncorect = 3", "corect", "did you mean `correct`?"),
        ("[[published]]\ncorrect = 1001", "1001", "from 0 to 1000"),
        ("[[published]]\nrestart.correct = 3", "restart", "`repetitions`"),
        ("[report]\nx = 'terminal'", "'terminal'", "`terminals`?"),
    ];
    assert_marked("trials = 5", &cases);
}

#[test]
fn overrides_change_values_and_get_carets_of_their_own() {
    let sweep = parse(BASE, &["learner.hlrp.reading=printed", "alphabet = [2, 3]"]);
    let cell =
        |settings: &regpat_harness::Settings| settings.text("alphabet") + &settings.text("reading");
    assert_eq!(sweep.unwrap().cells().map(cell).collect::<Vec<_>>(), ["2printed", "3printed"]);
    let message = refusal(BASE, &["seed=2", "learner.hlrp.margin=[1, 0]"]);
    assert!(
        message.ends_with(" 1 | learner.hlrp.margin=[1, 0]\n   |                         ^"),
        "{message}"
    );
    let blocks = parse(&BASE.replace("terminals", "blocks"), &["blocks=7"]).unwrap();
    assert!(blocks.resolved().contains("terminals = 7"));
    assert!(refusal(BASE, &["margin=3"]).contains("whole path"));
    assert!(refusal(BASE, &["margin"]).contains("KEY=VALUE"));
    assert!(refusal(BASE, &["trials.x=1"]).contains("not a table"));
}

#[test]
fn spellings_and_written_defaults_change_nothing() {
    let same = "TRIALS = 5.0\r\nseed = 1\r\n\r\n[Target.Blocks]\r\nalphabet = '01'\r\nblocks = [4]\r\n\
                prefix = 0\r\n[source]\r\nlengths = 'Paper'\r\n\
                [learner.HLRP]\r\nreading = 'FITTED'\r\nmax_draws = 4e7";
    let (base, same) = (parse(BASE, &[]).unwrap(), parse(same, &[]).unwrap());
    assert_eq!(base.resolved(), same.resolved());
    assert_eq!(base.run(), same.run());
}

#[test]
fn files_are_read_as_editors_save_them() {
    let folder = tempfile::tempdir().unwrap();
    let load = |bytes: &[u8]| {
        let path = folder.path().join("saved.toml");
        std::fs::write(&path, bytes).unwrap();
        let sweep = Sweep::load(&path, &[], &Registry::default());
        sweep.map(|sweep| sweep.resolved().to_owned()).map_err(|error| error.to_string())
    };
    let marked = format!("\u{feff}{BASE}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = load(BASE.as_bytes()).unwrap();
    assert_eq!((load(marked.as_bytes()).unwrap(), load(&utf16).unwrap()), (clean.clone(), clean));
    assert!(load(b"\ntitle = 'caf\xe9'").unwrap_err().contains(":2:13: this is not UTF-8"));
    assert!(load(&vec![b'\n'; (4 << 20) + 1]).unwrap_err().contains("at most 4 MiB"));
}

const RICH: &str = r#"
title = "Every \"kind\"\nof table"
trials = 2
[[target.blocks]]
alphabet = "=|"
blocks = [1, 2]
suffix = 1
[[target.blocks]]
alphabet = 2
terminals = 0
[target.fixed]
alphabet = "a*"
patterns = ['*a\**', 'a']
[source]
frequencies = { weights = [0.6, 0.4] }
lengths.geometric.mean = [3, 4.5]
[learner.lrp]
size = [1e20, "theorem1"]
[learner.shortest]
anchored = true
max_draws = 1.5e19
[[published]]
terminals = 0
correct = 7
least_sd = { with_pause = 3 }
[report]
threshold = { axis = "size", share = 0.5 }
"#;

#[test]
fn the_resolved_config_gives_the_same_sweep() {
    let sweep = parse(RICH, &[]).unwrap();
    let again = parse(sweep.resolved(), &[]).unwrap();
    assert_eq!(sweep.cells().len(), 5 * 2 * 3);
    assert_eq!(
        sweep.axes().join(" "),
        "learner target alphabet block_length terminals prefix suffix pattern lengths size"
    );
    assert_eq!((sweep.resolved(), sweep.run()), (again.resolved(), again.run()));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), ..Default::default()
    })]

    #[test]
    fn an_edited_config_resolves_or_is_refused_with_a_caret(
        at in 0..RICH.len(),
        cut in 0..4usize,
        insert in r#"[\[\]{}=,."'\n0-9eé-]{0,3}"#,
    ) {
        let text = [&RICH[..at], &insert, &RICH[(at + cut).min(RICH.len())..]].concat();
        match parse(&text, &[]) {
            Ok(sweep) => prop_assert!(parse(sweep.resolved(), &[]).is_ok()),
            Err(error) => prop_assert!(error.to_string().ends_with('^')),
        }
    }
}
