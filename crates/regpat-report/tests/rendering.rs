//! Users' text stays text, and any grid gets a table and plots.

use regpat_harness::{Registry, Results, Sweep};
use regpat_report::{Plot, Table, files, page};

fn run(config: &str) -> Results {
    let sweep = Sweep::parse("a #b.toml", config, &[], &Registry::default()).unwrap();
    sweep.summarise(&sweep.run())
}

#[test]
fn markup_in_a_config_stays_text() {
    let results = run(r#"
        title = "<script>alert(1)</script>"
        description = "</p><script>"
        trials = 2
        [target.fixed]
        alphabet = '<script>|%\=&_'
        patterns = ['<script>*', '*|*%*\\*', '=&_*']
        [learner.shortest]
        examples = 2
    "#);
    let html = page(std::slice::from_ref(&results));
    assert!(
        !html.contains("<script")
            && html.contains("&lt;script&gt;*")
            && html.contains("./a%20%23b/")
    );
    assert!(Plot::all(&results).iter().all(|plot| !plot.svg().contains("<script")));

    let table = Table::of(&results);
    let columns = |line: &str, separator| {
        line.replace(r"\\", "").replace(&format!(r"\{separator}"), "").matches(separator).count()
    };
    let markdown = table.markdown();
    assert!(
        markdown.contains(r"\<script\>\*") && markdown.contains(r"\*\|\*%\*\\\\\*"),
        "{markdown}"
    );
    assert!(
        markdown
            .lines()
            .all(|line| columns(line, '|') == columns(markdown.lines().next().unwrap(), '|'))
    );
    let latex = table.latex();
    assert!(latex.contains(r"{*}\textbar{}{*}\%{*}\textbackslash{}\textbackslash{}{*}"), "{latex}");
    assert!(latex.contains(r"=\&\_{*}") && latex.is_ascii(), "{latex}");
}

#[test]
fn published_values_and_the_bound_stand_beside_ours() {
    let results =
        run("trials = 100\n[target.blocks]\nalphabet = 2\nterminals = [10, 20]\n[learner.hlrp]\n\
                       [report]\nbound = 'theorem3'\n\
                       [[published]]\nterminals = 20\ncorrect = 12\npercent_used = 5.40");
    let table = Table::of(&results).plain();
    let last: Vec<_> = table
        .lines()
        .last()
        .unwrap()
        .split("  ")
        .map(str::trim)
        .filter(|c| !c.is_empty())
        .collect();
    assert_eq!(
        [last[0], last[2], last[last.len() - 2], last[last.len() - 1]],
        ["20", "12 in 1,000", "5.40", "447"],
        "{table}"
    );
    assert!(Plot::all(&results)[0].svg().contains("published"));
    assert!(page(&[results]).contains("1 of 2 published values differ"));
}

#[test]
fn a_threshold_is_the_least_value_from_which_on_all_succeed() {
    let results = run("trials = 30\n[target.blocks]\nalphabet = 2\nterminals = [2, 60]\n\
                       [learner.lrp]\nsize = [1e6, 5, 1e5]\n[report]\nthreshold = { axis = 'size', share = 0.9 }");
    let table = Table::threshold(&results).unwrap().plain();
    let least: Vec<_> =
        table.lines().skip(1).filter_map(|line| line.split(' ').next_back()).collect();
    assert_eq!(least, ["100,000", "none"]);
}

#[test]
fn odd_grids_are_drawn() {
    let many = format!("{:?}", (1..=60).collect::<Vec<_>>());
    for config in [
        "trials = 1\n[target.blocks]\nalphabet = 2\nterminals = 0\n[learner.hlrp]".to_owned(),
        "trials = 2\n[target.blocks]\nalphabet = 2\nterminals = 90\n[learner.hlrp]\nmax_draws = [1, 1e4]\nattempts = 1".to_owned(),
        "trials = 2\n[target.blocks]\nalphabet = 2\nterminals = 1\n[learner.lrp]\nsize = [1, 1e37, 'theorem1']".to_owned(),
        format!("trials = 1\n[target.blocks]\nalphabet = 2\nterminals = {many}\n[learner.lrp]\nsize = {many}"),
    ] {
        let files = files(&run(&config));
        for wanted in ["table.md", "correct.svg"] {
            assert!(files.iter().any(|(name, _)| name == wanted), "{wanted} of {config}");
        }
        for (name, content) in files {
            assert!(!content.contains("NaN"), "{name} of {config}");
        }
    }
}

#[test]
fn labels_are_whole_or_at_least_distinct() {
    let long = "0".repeat(100);
    let results = run(&format!(
        "trials = 1\n[target.fixed]\nalphabet = 2\npatterns = ['{long}1{long}', '{long}0{long}']\n\
         [learner.shortest]\nexamples = 1\n[report]\nx = 'pattern'"
    ));
    let svg = Plot::all(&results)[0].svg();
    assert!(svg.contains("00 (1)") && svg.contains("00 (2)"));

    let sizes = "[1, 2, 3, 4, 5, 6, 7, 1e4, 1e7]";
    let results = run(&format!(
        "trials = 1\n[target.blocks]\nalphabet = 2\nterminals = 1\n[learner.hlrp]\n\
         reading = ['fitted', 'printed']\nitf = [true, false]\nmax_length = 50\nmax_draws = {sizes}\n\
         [learner.lrp]"
    ));
    assert!(Plot::all(&results)[0].svg().contains("printed / 10,000,000 / false"));
}

#[test]
fn an_exponent_is_fitted_to_each_line() {
    let results = run("trials = 2\n[target.blocks]\nalphabet = 2\nterminals = 2\n[source]\n\
                       gaps = { uniform = { min = 0, max = 1 } }\n\
                       [learner.shortest]\nexamples = [10, 100, 500]\n[report]\nexponent = true");
    let plots = Plot::all(&results);
    assert!(plots.iter().any(|plot| plot.svg().contains("exponent 1.00 ± 0.00")));
}

#[test]
fn learners_get_pairs_their_cheapest_settings_and_a_calibration() {
    let results =
        run("trials = 20\n[target.blocks]\nalphabet = 2\nterminals = 3\n[learner.sequential]\n\
                       [learner.shortest]\nexamples = [1, 400, 900]\n[report]\ncheapest = 0.9");
    let cheapest = Table::cheapest(&results).unwrap().plain();
    assert!(cheapest.contains("examples 400") && cheapest.contains("mean of 1"), "{cheapest}");
    assert_eq!(Table::pairs(&results).unwrap().plain().lines().count(), 1 + 6);
    assert!(Table::of(&results).plain().contains("0 of 20"));
    assert!(Plot::all(&results).iter().any(|plot| plot.name() == "calibration"));
}

#[test]
fn many_sources_stand_side_by_side_with_a_line_for_each_target() {
    let results = run("trials = 1\n[target.blocks]\nalphabet = [2, 3]\nterminals = 1\n\
                       [[source]]\nerrors = [0.1, 0.2, 0.3, 0.4, 0.5]\n\
                       [[source]]\njunk = [0.1, 0.2, 0.3, 0.4, 0.5]\n[learner.shortest]\nexamples = 2");
    let svg = Plot::all(&results)[0].svg();
    assert_eq!(["alphabet 2", "alphabet 3"].map(|name| svg.matches(name).count()), [1, 1], "{svg}");
}

#[test]
fn blocks_can_be_the_x_axis_and_their_exponents_get_a_table() {
    let config = "trials = 5\n[target.blocks]\nalphabet = 3\nblock_length = [1, 2]\nblocks = [1, 2, 3]\n\
                  [learner.likelihood]\n[report]\nexponent = true\n";
    let results = run(&format!("{config}x = 'blocks'"));
    assert_eq!(results.axes, ["block_length", "blocks"]);
    let table = Table::exponents(&results).unwrap().plain();
    let lines = table.lines().filter(|line| line.starts_with("positive examples (without pause)"));
    assert!(
        lines.map(|line| line.contains("blocks") && line.contains('±')).eq([true; 2]),
        "{table}"
    );
    assert!(Table::exponents(&run(&format!("{config}x = 'block_length'"))).is_none());
}

#[test]
fn the_lower_bound_is_a_column_and_a_line_where_the_source_is_the_papers() {
    let results = run("trials = 20\n[target.blocks]\nalphabet = 2\nterminals = [1, 50]\n\
                       [source]\njunk = [0, 0.5]\n[learner.shortest]\n[report]\nlower_bound = true");
    let bounds: Vec<_> = results.rows.iter().map(|row| row.lower_bound.map(f64::round)).collect();
    // Against the nearest rival for one terminal, and by Fano's inequality for fifty.
    assert_eq!(bounds, [Some(7.0), None, Some(377.0), None]);
    assert!(Table::of(&results).markdown().contains("| lower bound |"));
    let has_line = |plot: &Plot| plot.svg().contains("lower bound");
    assert!(
        Plot::all(&results).iter().all(|plot| has_line(plot) == (plot.name() == "without_pause"))
    );
}
