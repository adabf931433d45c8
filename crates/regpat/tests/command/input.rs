//! The one reader.

use crate::{Folder, LOG, gzip, regpat};

const READERS: [&[&str]; 5] = [
    &["learn"],
    &["mine"],
    &["mine", "--per-line"],
    &["match", "*0.*1", "-n"],
    &["match", "*0.*1", "--count"],
];

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn files_as_people_save_them_give_the_clean_result() {
    let (marked, (head, tail)) = (format!("\u{feff}{LOG}"), LOG.split_at(50));
    let forms = [
        ("CRLF", LOG.replace('\n', "\r\n").into_bytes()),
        ("CRLF twice", LOG.replace('\n', "\r\r\n").into_bytes()),
        ("CRs alone", LOG.replace('\n', "\r").into_bytes()),
        ("no last LF", LOG.trim_end().into()),
        ("BOM", marked.clone().into_bytes()),
        ("UTF-16LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
        ("gzip", gzip(LOG)),
        ("gzip in two members", [gzip(head), gzip(tail)].concat()),
        ("gzipped UTF-16", gzip(utf16(&marked, u16::to_le_bytes))),
    ];
    for args in READERS {
        let clean = regpat(args, LOG).ok();
        for (form, bytes) in &forms {
            assert_eq!(regpat(args, bytes).ok(), clean, "{args:?} on {form}");
            let named = Folder::new().with("log", bytes).run(&[args, &["log"]].concat(), "");
            assert_eq!(named.ok(), clean, "{args:?} on a file in {form}");
        }
    }
}

#[test]
fn bytes_that_are_not_utf8_pass_through() {
    let text = b"\xE9t\xE9 1 \xFF\n\xE9t\xE9 2 \xFF\n";
    assert_eq!(regpat(&["match", r"\xE9*"], text).bytes, text);
    assert_eq!(regpat(&["learn"], text).ok(), "\\xE9t\\xE9 * \\xFF\n");
    let row = regpat(&["match", "* 1 *", "--json"], text).json();
    assert_eq!(row["values"], serde_json::json!([{ "hex": "e974e9" }, { "hex": "ff" }]));
}

/// Lines of every length straddle the reads, and the parts that threads count.
#[test]
fn no_line_is_lost_or_split_in_a_large_file() {
    let mut rng = fastrand::Rng::with_seed(1);
    let lines: Vec<_> = (0..30_000)
        .map(|n| {
            format!("<{}{n}>", "x".repeat(if n % 9000 == 1 { 2_200_000 } else { rng.usize(..200) }))
        })
        .collect();
    let folder = Folder::new().with("big", lines.join("\r\n"));
    let sevens = lines.iter().zip(1..).filter(|(line, _)| line.ends_with("7>"));
    let expected: String = sevens.map(|(line, number)| format!("{number}\t{line}\n")).collect();
    assert!(folder.run(&["match", "<*7>", "-n", "big"], "").ok() == expected);
    assert_eq!(folder.run(&["match", "<*>", "--count", "big"], "").ok(), "30000\n");
    assert_eq!(folder.run(&["match", "<*7>", "--count", "-v", "big"], "").ok(), "27000\n");
}

#[test]
fn records_are_matched_in_any_case_and_printed_whole() {
    let fasta = "; made by hand\n>one\nttga\nTtaca\n\n>two gattaca\nCCCC\n>three\n>four\nGATT ACA";
    let fastq = "@one\ngattaca\n+\n@IIIIII\n\n@two\n\n+\n\n@three\nGAT\nTACA\n+three\n+II\n@III\n";
    let folder = Folder::new().with("a.FA", fasta).with("b.fq.gz", gzip(fastq));
    let found = folder.run(&["match", "*gatTACA", "-n", "a.FA", "b.fq.gz"], "").ok();
    assert_eq!(
        found,
        "2\t>one\nttga\nTtaca\n9\t>four\nGATT ACA\n\
         1\t@one\ngattaca\n+\n@IIIIII\n10\t@three\nGAT\nTACA\n+three\n+II\n@III\n"
    );
    assert_eq!(regpat(&["match", "", "--input", "fastq"], fastq).ok(), "@two\n\n+\n\n");
    let rows = regpat(&["match", "*GATT*", "--input", "fasta", "--extract", "--csv"], fasta).ok();
    assert_eq!(rows, "header,x0,x1\none,TT,ACA\nfour,,ACA\n");
    assert_eq!(folder.run(&["match", ">*", "-c", "--input", "lines", "a.FA"], "").ok(), "4\n");
}

#[test]
fn faults_are_named_with_their_file_and_line() {
    let mut tar = vec![0; 1024];
    tar[..3].copy_from_slice(b"log");
    tar[257..265].copy_from_slice(b"ustar\x0000");
    let mut corrupt = gzip(LOG);
    *corrupt.iter_mut().nth_back(5).unwrap() ^= 1;
    let cases: [(&str, &[u8], &str); 13] = [
        ("cut.gz", &gzip(LOG)[..60], "broken gzip archive"),
        ("corrupt.gz", &corrupt, "broken gzip archive"),
        ("plain.gz", b"text\n", "plain.gz: broken gzip archive"),
        ("a.7z", b"7z\xBC\xAF....", "7z x -so a.7z | regpat"),
        ("a.xz", b"\xFD7zXZ\0....", "broken xz archive"),
        ("a b.bam", &gzip(b"BAM\x01...."), "samtools fastq 'a b.bam' | regpat"),
        ("a.tgz", &gzip(tar), "gzip -dc a.tgz | tar -xOf - | regpat"),
        ("wide", &utf16(LOG, u16::to_le_bytes), "iconv -f UTF-16LE -t UTF-8 wide | regpat"),
        ("a.fa", b"\nACGT\n", "a.fa: line 2: a FASTA record must start with `>`"),
        ("a.fq", b"@a\nAC\n+\nII\nAC\n", "a.fq: line 5: a FASTQ record must start with `@`"),
        ("b.fq", b"@a\nAC\n+\nIII\n", "b.fq: line 4: the record at line 1 needs one quality"),
        ("c.fq", b"@a\nAC\n@b\nAC\n", "c.fq: line 3: the record above lacks its `+` line"),
        ("d.fq", b"@a\nAC\n+\nII\n@b\nAC\n", "d.fq: line 5: the file ends inside"),
    ];
    for args in READERS {
        for (name, content, message) in cases {
            Folder::new().with(name, content).run(&[args, &[name]].concat(), "").fails(message);
        }
        regpat(&[args, &["missing"]].concat(), "").fails("missing: ");
        regpat(&[args, &["."]].concat(), "").fails(".: th");
    }
}

#[test]
fn sequences_are_known_on_a_pipe_and_under_any_name() {
    let (fasta, fastq) =
        (">a\nGATT\nACA\n>b\nTTGA\n", "@a\nGATTACA\n+\nIIIIIII\n@b\nTTGA\n+\nIIII\n");
    for reads in [fasta, fastq] {
        for name in ["-", "reads.txt", "reads.fa", "reads.fq"] {
            let folder = Folder::new().with(name, reads);
            let rows = folder.run(&["match", "GAT*", "--csv", name], reads).ok();
            assert_eq!(rows, "header,text\na,GATTACA\n");
        }
    }
    let folder = Folder::new().with("reads.fa.BGZ", gzip(">a\nMKV\n"));
    assert_eq!(folder.run(&["match", "MKV", "-c", "reads.fa.BGZ"], "").ok(), "1\n");
    regpat(&["match", "MKV"], ">a\nMKV\n").fails("`--input fasta` or `--input lines`");
}

#[test]
fn a_line_may_have_256_mib_and_no_more() {
    let mut text = vec![b'a'; 2 + (256 << 20)];
    text[1] = b'\n';
    text.extend(b"\r\n");
    assert_eq!(regpat(&["match", "a*", "--count"], &text).ok(), "2\n");
    text[2 + (256 << 20)] = b'a';
    regpat(&["match", "a*", "--count"], &text).fails("line 2: longer than the limit of 256 MiB");
}
