//! Runs the cases of `rules.txt`, which has one for each rule and tuned number that no other test needs.

use regpat_templates::{Miner, Reading, update_templates};

/// The lines that `form` stands for: one for each choice in each `«a|b»` and `«1..9»`, and `«a×3»` for `aaa`.
fn expand(form: &str) -> Vec<String> {
    let Some((head, rest)) = form.split_once('«') else {
        return vec![form.replace('⇥', "\t").replace('↵', "\n")];
    };
    let (choices, tail) = rest.split_once('»').unwrap();
    let choices: Vec<String> = match (choices.split_once(".."), choices.split_once('×')) {
        (_, Some((text, times))) => vec![text.repeat(times.parse().unwrap())],
        (Some((low, high)), _) => {
            (low.parse::<u32>().unwrap()..=high.parse().unwrap()).map(|n| n.to_string()).collect()
        }
        _ => choices.split('|').map(Into::into).collect(),
    };
    choices.iter().flat_map(|choice| expand(&format!("{head}{choice}{tail}"))).collect()
}

/// What is wrong with the result of one case.
fn faults(case: &str) -> Vec<String> {
    let marked = |mark: &str| -> Vec<_> {
        case.lines().filter_map(|line| line.strip_prefix(mark)).flat_map(expand).collect()
    };
    let mut miner = Miner::new();
    miner.add_block(marked("  ").join("\n").as_bytes());
    let mined = miner.finish();
    let file = update_templates(b"", mined.templates()).unwrap();
    let file = String::from_utf8(file).unwrap();
    let mut found: Vec<_> =
        file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let (mut expected, known, new) = (marked("= "), marked("+ "), marked("! "));
    assert!(expected.len() + known.len() + new.len() > 0, "nothing is checked in {case}");
    found.sort_unstable();
    expected.sort_unstable();
    let mut faults = Vec::new();
    faults.extend((!expected.is_empty() && found != expected).then(|| found.join("\n")));
    for line in known.iter().chain(&new) {
        let record = Reading::default().entries(line.as_bytes()).next().unwrap();
        let is_new = mined.labeler().read(&record).unwrap().is_new;
        faults.extend((is_new != new.contains(line)).then(|| format!("new is {is_new}: {line}")));
    }
    faults
}

#[test]
fn each_case_gives_its_templates_and_tells_known_lines_from_new() {
    let cases =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/text/rules.txt"))
            .unwrap();
    let report = |case: &str| {
        let (name, faults) = (case.lines().next()?, faults(case));
        (!faults.is_empty()).then(|| format!("{name}\n{}\n", faults.join("\n")))
    };
    let reports: Vec<_> =
        cases.replace('\r', "").split("\n\n").skip(1).filter_map(report).collect();
    assert!(reports.is_empty(), "{}", reports.join("\n"));
}
