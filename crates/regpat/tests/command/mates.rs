use serde_json::{Value, json};

use crate::{Folder, gzip, sample};

const ADAPTERS: [&str; 2] = ["CTGAGTCCGATAGCATTCGATGCAT", "GACCTTAGCGTACGATGGACTTAGC"];

/// So many random reads of this length.
fn noise(count: usize, length: usize) -> Vec<String> {
    let length = length.to_string();
    let lines = sample("*", "ACGT", count, &["--length", &length, "--seed", &length]);
    lines.lines().map(Into::into).collect()
}

/// FASTQ of these numbered reads. `#` in the `header` stands for the number.
fn fastq(header: &str, reads: impl IntoIterator<Item = (usize, String)>) -> String {
    let record = |(number, read): (usize, String)| {
        let header = header.replace('#', &number.to_string());
        format!("@{header}\n{read}\n+\n{}\n", "I".repeat(read.len()))
    };
    reads.into_iter().map(record).collect()
}

/// One mate has one of 300 cells and a UMI, and the other an insert.
fn droplets(count: usize) -> [Vec<(usize, String)>; 2] {
    let cells = noise(300, 16);
    let tags = noise(count, 12)
        .into_iter()
        .zip(cells.iter().cycle())
        .map(|(umi, cell)| cell.clone() + &umi);
    [tags.enumerate().collect(), noise(count, 60).into_iter().enumerate().collect()]
}

fn library() -> Folder {
    let [first, second] = droplets(2000);
    Folder::new().with("1.fq", fastq("r#/1", first)).with("2.fq.gz", gzip(fastq("r#/2", second)))
}

fn structure(folder: &Folder, files: &[&str]) -> crate::Run {
    folder.run(&[&["mine", "--format", "read-structure"], files].concat(), "")
}

#[test]
fn each_mate_is_mined_by_itself() {
    let folder = library();
    assert_eq!(structure(&folder, &["1.fq", "2.fq.gz"]).ok(), "16C12M +T\n");
    assert_eq!(structure(&folder, &["1.fq", "2.fq.gz", "--top", "1"]).ok(), "16C12M +T\n");
    let csv = folder.run(&["mine", "1.fq", "2.fq.gz", "--csv"], "").ok();
    assert!(csv.lines().filter_map(|row| row.rsplit(',').next()).eq(["mate", "1", "2"]), "{csv}");
    let all = folder.run(&["mine", "1.fq", "2.fq.gz", "--json", "--values"], "").json();
    let facts = |template: &Value| {
        let slots = template["slots"].as_array().unwrap().iter();
        let slots: Vec<_> = slots.map(|slot| [&slot["role"], &slot["lengths"]["low"]]).collect();
        json!([template["mate"], template["count"], template["template"], slots])
    };
    assert_eq!(facts(&all[0]), json!([1, 2000, "**", [["barcode", 16], ["umi", 12]]]));
    assert_eq!(facts(&all[1]), json!([2, 2000, "*", [["insert", 60]]]));
    assert_eq!(all[0]["slots"][0]["barcodes"], 300);
    assert!(all[0]["slots"][1]["values"].is_array() && all[1]["slots"][0]["values"].is_array());

    let rows = folder.run(&["mine", "1.fq", "2.fq.gz", "--json", "--per-line"], "").ok();
    let values =
        |row: &str| serde_json::from_str::<Value>(row).unwrap()["values"].as_array().unwrap().len();
    assert!(rows.lines().map(values).eq([[2; 2000], [1; 2000]].concat()));
    folder.run(&["mine", "1.fq", "2.fq.gz", "--save", "known"], "").fails("for one mate");
}

#[test]
fn a_saved_file_parts_the_barcode_from_the_umi() {
    let folder = library();
    assert_eq!(
        folder.run(&["mine", "1.fq", "--save", "known", "--json"], "").json()[0]["mate"],
        json!(null)
    );
    let values =
        folder.run(&["match", "--templates", "known", "--extract", "--json", "1.fq"], "").ok();
    let row: Value = serde_json::from_str(values.lines().next().unwrap()).unwrap();
    let read = &droplets(2000)[0][0].1;
    assert_eq!(row["values"], json!([read[..16], read[16..]]));
}

#[test]
fn mates_are_known_by_any_usual_name_and_lanes_are_pooled() {
    let [first, second] = droplets(2000);
    for [one, other] in
        [["r# 1:N:0:A", "r# 2:N:0:A"], ["SRR1.#.1", "SRR1.#.2"], ["SRR1.#", "SRR1.#"]]
    {
        let folder = Folder::new()
            .with("a1", fastq(one, first[..900].to_vec()))
            .with("a2", fastq(other, second[..900].to_vec()))
            .with("b1", fastq(one, first[900..].to_vec()))
            .with("b2", fastq(other, second[900..].to_vec()));
        assert_eq!(structure(&folder, &["a1", "b1", "a2", "b2"]).ok(), "16C12M +T\n");
        structure(&folder, &["a1", "a2", "b1"]).fails("b1 has fewer mates than a1");
        // Lanes of one mate, and a copy, are no mates.
        assert_eq!(structure(&folder, &["a1", "b1", "a1"]).ok(), "16C12M\n");
    }
}

#[test]
fn mates_out_of_step_are_refused_with_the_first_record_that_differs() {
    let [first, second] = droplets(9000);
    let refusal = |second: Vec<_>, message: &str| {
        let folder =
            Folder::new().with("1", fastq("r#/1", first.clone())).with("2", fastq("r#/2", second));
        folder.run(&["mine", "1", "2"], "").fails(message);
    };
    refusal(
        second[..8999].to_vec(),
        "record 9000 is `r8999` at line 35997 of 1, but past the end of 2",
    );
    let gap = [&second[..7000], &second[7001..]].concat();
    refusal(gap, "record 7001 is `r7000` at line 28001 of 1, but `r7001` at line 28001 of 2");
    refusal(second[1..].to_vec(), "record 1 is `r0`");
    refusal(second.iter().rev().cloned().collect(), "record 1 is `r0`");
}

#[test]
fn an_adapter_in_a_hundredth_of_the_reads_shows_where_the_mates_overlap() {
    let pair = |(number, fragment): (usize, String)| {
        let insert = &fragment[..if number % 100 == 0 { 25 + number / 100 } else { 200 }];
        let other =
            String::from_utf8(regpat::sequences::reverse_complement(insert.as_bytes())).unwrap();
        let read = |strand: &str, adapter| {
            (number, format!("{strand}{adapter}{}", &fragment[100..])[..75].into())
        };
        (read(insert, ADAPTERS[0]), read(&other, ADAPTERS[1]))
    };
    let (first, second): (Vec<_>, Vec<_>) =
        noise(3000, 200).into_iter().enumerate().map(pair).unzip();
    let folder = Folder::new().with("1", fastq("r#", first)).with("2", fastq("r#", second));
    folder.run(&["mine", "1", "--format", "cutadapt"], "").fails("no adapter");
    let options =
        folder.run(&["mine", "1", "2", "--format", "cutadapt"], "").says("keep about 100%");
    assert_eq!(options.ok(), format!("-a {} -A {}\n", ADAPTERS[0], ADAPTERS[1]));
    let all = folder.run(&["mine", "1", "2", "--json"], "").json();
    assert!((30..=33).contains(&all[1]["count"].as_u64().unwrap()), "{all}");
}
