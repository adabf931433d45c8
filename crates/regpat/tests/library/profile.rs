//! `Profile` against plain counting.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::num::NonZeroUsize;

use fastrand::Rng;
use regpat::{Input, MineOptions, Mining, Profile};

/// The profile of the commonest template.
fn profile(lines: &[String], threads: usize) -> Profile {
    let inputs = [Input::stream("log", Cursor::new(lines.join("\n")))];
    let threads = NonZeroUsize::new(threads);
    let options = MineOptions { per_line: true, threads, ..Default::default() };
    Mining::of(&inputs, &options).unwrap().profiles(&inputs).unwrap().remove(0)
}

#[test]
fn values_are_counted_exactly_and_quantiles_within_their_error() {
    let rng = &mut Rng::with_seed(1);
    for (count, range) in [(50, 30.0), (40_000, 40.0), (40_000, 1e7_f64)] {
        let mut numbers: Vec<_> =
            (0..count).map(|_| range.powf(rng.f64().powi(2)) as u64).collect();
        let mut lines: Vec<_> =
            numbers.iter().map(|n| format!("the queue holds {n} items")).collect();
        let values = profile(&lines, 1).slots.remove(0);
        rng.shuffle(&mut lines);
        assert_eq!(profile(&lines, 3).slots[0], values);

        let mut counts: BTreeMap<Vec<u8>, u64> = BTreeMap::new();
        numbers.iter().for_each(|n| *counts.entry(n.to_string().into()).or_default() += 1);
        let is_few = counts.len() <= 128;
        assert_eq!(values.distinct, is_few.then_some(counts.len()));
        let mut commonest: Vec<_> =
            counts.into_iter().filter(|(_, n)| is_few || 100 * n >= count).collect();
        commonest.sort_by_key(|(_, n)| std::cmp::Reverse(*n));
        assert_eq!(values.commonest, commonest[..commonest.len().min(10)]);

        numbers.sort_unstable();
        let quantiles = values.quantiles.unwrap();
        assert_eq!(quantiles.relative_error, if is_few { 0.0 } else { 0.01 });
        for (share, found) in
            [0.0, 0.05, 0.25, 0.5, 0.75, 0.95, 1.0].into_iter().zip(quantiles.values)
        {
            let exact = numbers[(share * (count - 1) as f64) as usize] as f64;
            assert!(
                (found - exact).abs() <= quantiles.relative_error * exact,
                "{found} for {exact}"
            );
        }
    }
}

#[test]
fn durations_are_compared_in_any_unit() {
    let lines = ["1.5s", "250ms", "900µs"].map(|time| format!("the call took {time} in all"));
    let quantiles = profile(&lines, 1).slots.remove(0).quantiles.unwrap();
    let [least, .., median, _, _, most] = quantiles.values;
    assert_eq!((least, median, most, &quantiles.unit[..]), (0.9, 250.0, 1500.0, "ms"));
}

#[test]
fn the_timeline_shows_when_a_template_occurs() {
    let line = |n: u32| {
        let time = format!("2031-05-09T{:02}:{:02}:{:02}+05:30", n / 3600, n / 60 % 60, n % 60);
        let status = if n == 9000 { 503 } else { 200 };
        if n < 3100 { format!("{time} bell") } else { format!("{time} job {n} status={status}") }
    };
    let lines: Vec<_> = (0..20_000).map(line).collect();
    let found = profile(&lines, 2);
    assert_eq!(found, profile(&lines, 1));
    let period = "2031-05-09 00:51:40+05:30 to 2031-05-09 05:33:19+05:30";
    assert_eq!((found.first, found.period.unwrap().to_string()), (Some(3101), period.into()));
    let counts = found.timeline.iter().map(|bar| (bar.count, bar.failures));
    let in_bar =
        |at: u64| (at * 300..(at + 1) * 300).filter(|n| (3100..20_000).contains(n)).count();
    assert!(counts.eq((10..67).map(|at| (in_bar(at) as u64, u64::from(at == 30)))));
    assert_eq!(found.timeline[0].start.to_string(), "2031-05-09T00:50:00+05:30");

    let numbers: Vec<_> = found.examples.iter().map(|example| example.lines[0].0).collect();
    assert!(numbers.is_sorted() && numbers[0] == 3101 && numbers.contains(&9001), "{numbers:?}");
}

#[test]
fn a_slot_of_times_has_its_range_across_a_new_year() {
    let lines = ["Dec 31 23:59:58", "Jan  1 00:00:07", "Dec 31 23:59:01"];
    let values = profile(&lines.map(|time| format!("{time} bell rang")), 1).slots.remove(0);
    assert_eq!(values.spread().unwrap(), "Dec 31 23:59:01 to Jan  1 00:00:07");
    assert_eq!(values.commonest, []);
}
