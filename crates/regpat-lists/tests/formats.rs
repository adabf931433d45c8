//! The formats of made-up lists, and what holds for any list.

use fastrand::Rng;
use regpat_core::{Form, Template};
use regpat_lists::CellCensus;

fn census(cells: &[impl AsRef<[u8]>]) -> CellCensus {
    let mut census = CellCensus::new(|word| word == b"May");
    cells.iter().for_each(|cell| _ = census.add(cell.as_ref()));
    census
}

fn drawn(census: CellCensus) -> Vec<(String, u64)> {
    let formats = census.formats().filter(|_| census.is_list() && !census.is_few_words());
    formats.iter().flatten().map(|format| (format.drawing(), format.count)).collect()
}

fn drawings(cells: &[String]) -> Vec<String> {
    drawn(census(cells)).into_iter().map(|(drawing, _)| drawing).collect()
}

fn fits(format: &Template, cell: &str) -> bool {
    format.fits(cell.as_bytes(), &mut Vec::new())
}

/// Cells after these models in turn: `9` is a digit, `x` a hex digit, `A` a capital, and `w` a word.
fn made(models: &[&str], count: usize) -> Vec<String> {
    let mut rng = Rng::with_seed(count as u64);
    let mut symbol = |model| match model {
        '9' => rng.digit(10).into(),
        'x' => rng.digit(16).into(),
        'A' => rng.uppercase().into(),
        'w' => (0..rng.usize(3..9)).map(|_| rng.lowercase()).collect(),
        other => String::from(other),
    };
    (0..count).map(|at| models[at % models.len()].chars().map(&mut symbol).collect()).collect()
}

#[test]
fn each_kind_of_list_has_its_formats() {
    let rows: &[(&[&str], usize, &[&str])] = &[
        (&["2031-99-99"], 20, &["[0-9]{4}-[0-9]{2}-[0-9]{2}"]),
        (&["09 May 2031"], 1, &[]),
        (&["99 May 2031"], 20, &["[0-9]{2} [A-Z][a-z]{2} [0-9]{4}"]),
        (&["2031年09月"], 20, &["[0-9]{4}年[0-9]{2}月"]),
        (&["#xxxxxx"], 1000, &["#[0-9a-f]{6}"]),
        (&["xx:xx"], 500, &["[0-9a-f]{2}:[0-9a-f]{2}"]),
        (&["7x1x9x"], 3, &["[0-9a-f]{6}"]),
        (&["V9A9"], 20, &["[A-Z][0-9][A-Z][0-9]"]),
        (&["099.mp3"], 20, &[r"[0-9]{3}\.mp3"]),
        (&["v9.9"], 20, &[r"v[0-9]\.[0-9]"]),
        (
            &["(199) 999", "199-999", "199-999"],
            60,
            &["[0-9]{3}-[0-9]{3}", r"\([0-9]{3}\) [0-9]{3}"],
        ),
        (&["AA99", "AA99", "999A"], 60, &["[A-Z]{2}[0-9]{2}", "[0-9]{3}[A-Z]"]),
        (&["1999", "1999", "absent"], 60, &["[0-9]{4}", "absent"]),
        (&["19", "199"], 60, &["[0-9]{1,3}"]),
        (&["lot 1", "lot 2"], 20, &[]),
        (&["yes", "no"], 20, &[]),
        (&["19 kg", "19 lb"], 400, &["[0-9]{2} (kg|lb)"]),
        (&["19 kg", "19 lb"], 40, &["[0-9]{2} [a-z]{2}"]),
        (&["Aw Aw"], 400, &["[A-Z][a-z]{2,} [A-Z][a-z]{2,}"]),
    ];
    for &(models, count, expected) in rows {
        assert_eq!(drawings(&made(models, count)), expected, "{models:?}");
    }
}

#[test]
fn fifty_addresses_give_one_format_that_takes_the_next() {
    let formats = census(&made(&["w@w.w", "w.w@w.w", "w@w.w.w"], 50)).formats().unwrap();
    let [format] = &formats[..] else { panic!("{formats:?}") };
    assert!(fits(format, "Ada_7+post@north-pole.example.io"));
    for slip in ["ada.example.org", "ada@example", "ada @example.org", "ada@example.org;", "-"] {
        assert!(!fits(format, slip), "{slip}");
    }
}

#[test]
fn a_limit_that_few_cells_show_is_moved_out() {
    let cells = |long| [made(&["1999"], 30), made(&["19999"], long)].concat();
    assert_eq!(drawings(&cells(2)), ["[0-9]{4,6}"]);
    assert_eq!(drawings(&cells(9)), ["[0-9]{4,5}"]);
    assert_eq!(drawings(&["job_7".into(), "job_9".into()]), ["job_[0-9]+"]);
}

#[test]
fn typos_get_small_formats_and_widen_no_large_one() {
    let rows: &[(&[&str], &[&str])] = &[
        (&["19999"], &["1o999", "l9999", "199l9", "1999", "N/A", "not there", "19999 "]),
        (&["1/2031", "19/2031"], &["199/2031", "1999999/2031"]),
        (&["pump-9", "valve-9"], &["pmup-9", "valv-9", "pump_9"]),
        (&["xxxxxxxx"], &["xxxgxxxx", "xxxxxxxxx"]),
        (&["19 kg"], &["not there"]),
    ];
    for (models, typos) in rows {
        let clean = made(models, 1000);
        let dirty = drawn(census(&[&clean[..], &made(typos, 6 * typos.len())].concat()));
        assert_eq!(dirty[0], drawn(census(&clean))[0]);
        assert!(dirty[1..].iter().all(|&(_, count)| count < 20), "{dirty:?}");
    }
}

#[test]
fn one_format_misses_no_more_than_is_tolerated() {
    let cells = census(&[made(&["0999-AA"], 97), made(&["N/A", "N/A", "0999_AA"], 3)].concat());
    let missed = |tolerated| cells.format(tolerated, false).unwrap().0;
    assert_eq!(missed(3).drawing(), "[0-9]{4}-[A-Z]{2}");
    assert!(fits(&missed(2), "N/A"));
    let literal = census(&["PO-2031-0007", "PO-2031-0412"]).format(0, true).unwrap().0;
    assert_eq!(literal.drawing(), "PO-2031-[0-9]{4}");
}

#[test]
fn more_cells_than_rows_give_the_same_formats_in_any_order_and_parts() {
    let mut cells =
        [made(&["xxxxxxxx-xxxx-xxxxxxxx"], 70_000), made(&["xxxxxxxx-xxlx-xxxxxxxx"], 9)].concat();
    let whole = drawn(census(&cells));
    assert_eq!(whole[0], ("[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{8}".into(), 70_000));
    Rng::with_seed(1).shuffle(&mut cells);
    let (few, many) = cells.split_at(100);
    let (mut merged, mut restored) = (census(few), census(&[""; 0]));
    restored.extend(census(many).stored(|text| text.into()));
    merged.merge(restored);
    assert_eq!(drawn(merged), whole);
}

#[test]
fn a_typo_in_a_prefix_widens_no_format_however_many_cells_there_are() {
    let rows = [
        ("cus_xxxxxxxxxxxxxxxx", "cut_xxxxxxxxxxxxxxxx", "cus_[0-9a-f]{16}"),
        ("PO-AAAAA-999", "OP-AAAAA-999", "PO-[A-Z]{5}-[0-9]{3}"),
    ];
    for (model, typo, expected) in rows {
        let cells = [made(&[model], 40_000), made(&[typo], 1)].concat();
        assert_eq!(drawn(census(&cells))[0], (expected.into(), 40_000));
    }
}

#[test]
fn a_log_is_no_list_however_many_values_it_has() {
    let values = made(&["9999"], 9000);
    let with =
        |count| [values.clone(), made(&["the job 9999999999 was started again"], count)].concat();
    assert!(!drawings(&with(1000)).is_empty() && drawings(&with(1001)).is_empty());
}

#[test]
fn values_are_given_back_or_keep_a_format() {
    let mut few = census(&["7", "the end", "7"]);
    assert!(few.release().eq([(b"7"[..].into(), 2)]) && few.leftovers().is_none());
    let mut many = census(&made(&["09999999"], 20_000));
    assert_eq!(many.release().count(), 0);
    let left = many.leftovers().unwrap();
    assert_eq!((left.drawing(), left.count), ("[0-9]{8}".into(), 20_000));
}

#[test]
fn long_cells_share_a_format_that_takes_no_short_one() {
    let cells = [made(&["1999"], 50), vec!["7".repeat(256), "é".repeat(9000)]].concat();
    assert_eq!(drawn(census(&cells))[1], (".{256,}".into(), 2));
}

/// Lists with a few random models and many slips, in which every rule comes into play.
fn random_list(rng: &mut Rng) -> Vec<String> {
    let symbols: Vec<_> = r"9999xxAAww0 -._@/+é€]^\*{'".chars().collect();
    let model =
        |rng: &mut Rng| String::from_iter((0..rng.usize(1..8)).flat_map(|_| rng.choice(&symbols)));
    let models: Vec<_> = (0..rng.usize(1..4)).map(|_| model(rng)).collect();
    let mut cells = made(&Vec::from_iter(models.iter().map(|model| &model[..])), rng.usize(2..400));
    for _ in 0..rng.usize(..=cells.len() / 8) {
        let at = rng.usize(..cells.len());
        let mut cell: Vec<_> = cells[at].chars().collect();
        let place = rng.usize(..cell.len());
        cell.splice(place..place + rng.usize(..2), model(rng).chars().take(2));
        cells[at] = String::from_iter(cell);
    }
    cells.retain(|cell| !cell.trim().is_empty());
    cells
}

#[test]
fn each_cell_is_counted_under_the_format_that_labelling_gives_it() {
    let mut lists = 0;
    for seed in 0..300 {
        let cells = random_list(&mut Rng::with_seed(seed));
        let one = census(&cells).format(0, seed % 2 == 0).map(|(format, _)| format);
        assert!(one.iter().all(|one| cells.iter().all(|cell| fits(one, cell))), "{seed}: {one:?}");
        let Some(mut formats) = census(&cells).formats() else { continue };
        formats.sort_by_key(Template::looseness);
        for cell in &cells {
            formats.iter_mut().find(|format| fits(format, cell)).expect(cell).count -= 1;
        }
        assert!(formats.iter().all(|format| format.count == 0), "{seed}");
        lists += 1;
    }
    assert!(lists > 150);
}

#[test]
fn a_form_takes_what_its_regular_expression_does_and_is_read_back() {
    for seed in 0..40 {
        let cells = random_list(&mut Rng::with_seed(seed));
        let formats = census(&cells).formats().unwrap_or_default().into_iter();
        for format in formats.take(3).chain(census(&cells).format(0, false).map(|own| own.0)) {
            let mut regex = format!("^{}", escaped(format.pattern.prefix()));
            for (slot, next) in format.slots.iter().zip(&format.pattern.constants()[1..]) {
                let form = slot.form.as_ref().unwrap();
                assert_eq!(&form.to_string().parse::<Form>().unwrap(), form);
                regex += &format!("({}){}", slot.runs_to_pcre(), escaped(next));
            }
            let (regex, mut spans) = (fancy_regex::Regex::new(&(regex + "$")).unwrap(), Vec::new());
            for cell in &cells {
                let groups = regex.captures(cell).unwrap();
                let places = groups
                    .map(|all| Vec::from_iter(all.iter().skip(1).flatten().map(|own| own.range())));
                let fitted = format.fits(cell.as_bytes(), &mut spans).then(|| spans.clone());
                assert_eq!(fitted, places, "{regex} on {cell}");
            }
        }
    }
}

fn escaped(constant: &[u8]) -> String {
    fancy_regex::escape(str::from_utf8(constant).unwrap()).into()
}
