//! The list of templates: as much of it as a small page can hold. The script draws it.

use std::iter::successors;

use maud::{Markup, PreEscaped, html};
use regpat_jobs::{Bar, Time};
use serde_json::{Value, json};

use super::row::{DETAILS, Entry};

/// The most bytes of all rows together. At most half of them go to rows without any detail.
const BUDGET: usize = 3_000_000;

pub(super) fn list(mut entries: Vec<Entry>) -> Markup {
    let bars = || entries.iter().filter_map(|entry| entry.profile).flat_map(|it| &it.timeline);
    let last = bars().map(|bar| bar.start).max();
    let next = |bar: &Bar| Some(bar.following());
    let axis = successors(bars().min_by_key(|bar| bar.start).copied(), next);
    let axis: Vec<_> = axis.map(|bar| bar.start).take_while(|&start| Some(start) <= last).collect();
    let mut data = json!({
        "axis": axis.iter().map(|start| format!("{start:#}")).collect::<Value>(),
        "end": bars().filter_map(next).map(|bar| bar.start).max().map(|end| format!("{end:#}")),
        "seconds": bars().next().map(|bar| bar.length.as_secs()),
        "bars": chart(bars(), &axis),
        "templates": entries.len(),
        "count": entries.iter().map(|entry| entry.count).sum::<u64>(),
        "before": entries.iter().map(|entry| entry.before).sum::<Option<u64>>(),
        "mates": entries.last().and_then(|entry| entry.template.mate()),
    });
    // If not all rows fit, failures stay, and then what is new.
    entries.sort_by_key(|entry| (entry.failures() == 0, entry.before != Some(0)));
    data["rows"] = rows(&entries, &axis).into();
    // Quotes need no escape here, which keeps the page a third smaller.
    let data = data.to_string().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    html! {
        noscript { "The list of templates needs JavaScript." }
        div #list {}
        div #data hidden { (PreEscaped(data)) }
    }
}

/// The rows of as many `entries` as fit. The room that is left goes to more detail, the cheapest first.
fn rows(entries: &[Entry], axis: &[Time]) -> Vec<Value> {
    let row = |at: usize, level: usize| {
        let bars = chart(entries[at].profile.iter().flat_map(|it| &it.timeline), axis);
        let row = entries[at].json(&DETAILS[level], &bars);
        // The escapes of markup are up to four bytes longer.
        let size = |byte| if b"&<>".contains(&byte) { 5 } else { 1 };
        (row.to_string().bytes().map(size).sum::<usize>(), row)
    };
    let (mut rows, mut used) = (Vec::new(), 0);
    while rows.len() < entries.len() && used < BUDGET / 2 {
        used += rows.push_mut(row(rows.len(), 0)).0;
    }
    for level in 1..DETAILS.len() {
        let mut fuller: Vec<_> = (0..rows.len()).map(|at| (at, row(at, level))).collect();
        fuller.sort_by_key(|&(at, (size, _))| size.saturating_sub(rows[at].0));
        for (at, row) in fuller {
            if used + row.0 - rows[at].0 <= BUDGET {
                used = used + row.0 - rows[at].0;
                rows[at] = row;
            }
        }
    }
    rows.into_iter().map(|(_, row)| row).collect()
}

/// For each stretch of `axis` that has any of `bars`: its place, its records and its failures.
fn chart<'b>(bars: impl Iterator<Item = &'b Bar>, axis: &[Time]) -> Value {
    let mut sums = vec![[0; 2]; axis.len()];
    for bar in bars {
        let sum = &mut sums[axis.partition_point(|&start| start <= bar.start) - 1];
        *sum = [sum[0] + bar.count, sum[1] + bar.failures];
    }
    let filled = sums.iter().enumerate().filter(|(_, [count, _])| *count > 0);
    filled.map(|(at, [count, failures])| json!([at, count, failures])).collect()
}
