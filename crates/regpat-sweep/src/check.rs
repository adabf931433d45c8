use anyhow::Result;
use regpat_harness::{Check, Results};
use regpat_report::{Table, disagreement};

use crate::Terminal;

/// Prints what the check would notice in each value, and its verdict. Says whether it passes.
pub(crate) fn report_check(results: &[Results]) -> Result<bool> {
    let check = Check::of(results);
    for sweep in results {
        if let Some(table) = Table::tolerances(sweep, &check) {
            Terminal::print(&format!("The check of {}\n\n{}\n", sweep.name, table.plain()))?;
        }
    }
    for sweep in results {
        for comparison in check.disagreements().filter(|c| c.sweep == sweep.name) {
            Terminal::note(disagreement(sweep, comparison));
        }
        if let rows @ 1.. = sweep.unmatched_published {
            let name = &sweep.name;
            Terminal::note(format_args!("{name}: published rows that describe no cell: {rows}"));
        }
    }
    if let values @ 1.. = check.untested {
        Terminal::note(format_args!(
            "Published values that need 100 trials to be tested: {values}"
        ));
    }
    Terminal::note(verdict(&check));
    Ok(check.passes())
}

fn verdict(check: &Check) -> String {
    let (compared, agreeing) = (check.comparisons.len(), check.agreements().count());
    let differing = check.disagreements().count();
    if check.passes() {
        let blind = (agreeing < compared).then(|| {
            format!(" For {} more, the trials cannot tell even a gross error.", compared - agreeing)
        });
        let blind = blind.unwrap_or_default();
        format!("Check passed: {agreeing} values agree, at a false-alarm rate of 1%.{blind}")
    } else if differing > 0 {
        format!(
            "Check failed: {differing} of {compared} published values differ by more than chance explains."
        )
    } else if !check.unmatched.is_empty() {
        format!("Check failed: nothing was compared in {}.", check.unmatched.join(", "))
    } else if compared == 0 {
        "Check failed: nothing was compared, since no config has [[published]] rows.".to_owned()
    } else {
        "Check failed: a sweep has too few trials for any of its values to disagree.".to_owned()
    }
}
