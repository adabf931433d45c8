//! Lines in memory in, and typed columns out.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use regpat::{Cells, Column, Format, Input, MineOptions, Mining, Table};

fn log() -> Vec<String> {
    let line = |n: usize| match n % 5 {
        0 => String::new(),
        1 => format!("job {n} failed"),
        2 => "\tat a.Sink.put(Sink.java:9)".into(),
        _ if n < 30_000 => format!("port={n} opened by 10.0.0.{}\r\n", n % 200),
        _ => format!("late bell {n}"),
    };
    (0..40_000).map(line).collect()
}

#[test]
fn a_table_holds_what_the_rows_do() {
    let inputs = [Input::of_lines("log", Arc::new(log()))];
    let mining = Mining::of(&inputs, &MineOptions::default()).unwrap();
    let (scanner, mut rows) = (mining.scanner(Format::Pattern), Vec::new());
    let copy = |row: &regpat::Row| {
        let values = row.label.filter(|_| !row.continues).map(|_| row.values().concat());
        rows.push((row.record.line, row.label.map(|label| label.text().to_vec()), values));
    };
    scanner.for_each(&inputs[0], copy).unwrap();
    assert_eq!(rows.len(), 40_000);

    let table = Table::of(&scanner, &inputs, &[Column::Template, Column::Values]).unwrap();
    let [Cells::Names { names, places }, Cells::Lists { items, counts }] = &table.columns[..]
    else {
        panic!("the columns have other types");
    };
    let (mut items, mut found) = (items.iter().flatten(), Vec::new());
    for ((&line, place), count) in table.lines.iter().zip(places).zip(counts) {
        let name = place.map(|place| names[place as usize].clone());
        let values = count.map(|count| items.by_ref().take(count).flatten().copied().collect());
        found.push((line, name, values));
    }
    assert_eq!(found, rows);
}

#[test]
fn lines_in_memory_are_not_taken_for_an_archive_or_divided_at_crs() {
    for line in ["BZh91AY&SY", "PK\x03\x04", "50%\r100%"] {
        let block = Input::of_lines("one", Arc::new(vec![line])).peek().unwrap().unwrap();
        assert_eq!(block.text(), format!("{line}\n").as_bytes());
    }
}

#[test]
fn a_job_ends_when_its_input_is_stopped() {
    let stop = Arc::new(AtomicBool::new(false));
    let input = Input::of_lines("log", Arc::new(log())).with_stop(stop.clone());
    let input = input.with_progress(move |_| stop.store(true, Ordering::Relaxed));
    let error = Mining::of(&[input], &MineOptions::default()).unwrap_err();
    assert!(error.to_string().ends_with("the reading was stopped"), "{error}");
}
