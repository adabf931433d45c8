//! Files as people have them give the clean file's records, or an error that names the cause.

use std::fs;
use std::io::{self, Cursor, Read, Write};
use std::num::NonZeroUsize;

use regpat_io::{Block, Cause, Error, Input, Kind};
use zip::write::SimpleFileOptions;

const LOG: &str = "job 4 started\n\nété: job 4 failed\n";
const FASTA: &str = "; by hand\n>one\nttga\nTtaca\n\n>two\n>three\nGATTACAGAT TACA";
const FASTQ: &str =
    "@one x\ngattaca\n+one\n@IIIIII\n\n@two\n\n+\n\n@three\nGAT\nTACA\n+\n+II\n@III\n";

type Records = Vec<(u64, String)>;

/// A pipe that delivers at most this many bytes at a time.
struct Drip(Cursor<Vec<u8>>, u64);

impl Read for Drip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(self.1).read(buffer)
    }
}

fn pipe(bytes: impl Into<Vec<u8>>, at_a_time: u64) -> Input {
    Input::stream("pipe", Drip(Cursor::new(bytes.into()), at_a_time))
}

fn listed(block: &Block) -> Records {
    block
        .records()
        .map(|record| (record.line, String::from_utf8_lossy(record.text).into()))
        .collect()
}

fn records(input: &Input) -> Result<Records, Error> {
    input
        .open()?
        .map(|block| Ok(listed(&block?)))
        .collect::<Result<Vec<_>, _>>()
        .map(|v| v.concat())
}

/// The records, which must not depend on how the bytes arrive.
fn read(bytes: impl Into<Vec<u8>>) -> Result<Records, String> {
    let bytes = bytes.into();
    let [whole, dripped @ ..] = [u64::MAX, 1, 7]
        .map(|size| records(&pipe(bytes.clone(), size)).map_err(|error| error.to_string()));
    assert!(dripped.iter().all(|records| *records == whole), "{whole:?}, but {dripped:?}");
    whole
}

fn numbered(records: &[(u64, &str)]) -> Result<Records, String> {
    Ok(records.iter().map(|&(line, text)| (line, text.into())).collect())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

fn xz(bytes: &[u8]) -> Vec<u8> {
    let options = lzma_rust2::XzOptions::with_preset(0);
    let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

#[test]
fn any_form_gives_the_clean_records() {
    assert_eq!(read(LOG), numbered(&[(1, "job 4 started"), (2, ""), (3, "été: job 4 failed")]));
    assert_eq!(read(FASTA), numbered(&[(2, "TTGATTACA"), (6, ""), (7, "GATTACAGATTACA")]));
    assert_eq!(read(FASTQ), numbered(&[(1, "GATTACA"), (6, ""), (10, "GATTACA")]));
    for text in [LOG, FASTA, FASTQ] {
        let (marked, bytes) = (format!("\u{feff}{text}"), text.as_bytes());
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        let mut forms: Vec<Vec<u8>> = vec![
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r\r\n").into(),
            text.replace('\n', "\r").into(),
            (text.replace('\n', "\r") + "\n\n").into(),
            text.trim_end().into(),
            marked.clone().into(),
            utf16(u16::to_le_bytes),
            gzip(&utf16(u16::to_be_bytes)),
            [gzip(bytes), vec![0; 3000]].concat(),
            gzip(&gzip(bytes)),
        ];
        for pack in [gzip, bzip2, xz, zstd] {
            forms.extend([pack(bytes), [pack(&bytes[..9]), pack(b""), pack(&bytes[9..])].concat()]);
        }
        for (index, form) in forms.into_iter().enumerate() {
            assert_eq!(read(form), read(text), "form {index} of {text:?}");
        }
    }
}

#[test]
fn a_broken_archive_is_an_error() {
    for (name, pack) in
        [("gzip", gzip as fn(&[u8]) -> _), ("bzip2", bzip2), ("xz", xz), ("zstd", zstd)]
    {
        let whole = pack(LOG.as_bytes());
        assert_eq!(read(pack(b"")), Ok(vec![]));
        for broken in
            [whole[..whole.len() - 3].into(), [&whole[..], b"more lines\nof text\n"].concat()]
        {
            let error = records(&pipe(broken, u64::MAX)).unwrap_err().to_string();
            assert!(error.contains(&format!("broken {name} archive")), "{error}");
        }
    }
}

#[test]
fn text_that_only_resembles_another_format_is_lines() {
    for text in [
        "",
        "a\n",
        "BZ-1041\nBZh7\n",
        "> you wrote\n> this\n> and\n> this\n> too\n",
        "> make\nnothing to do\n",
        "@ann\n@bo\n+1\n",
        "@@ -1 +1 @@\n+added\n",
        "; only\n; comments\n",
        "10%\r50%\r100%\ndone\n",
    ] {
        let lines: Vec<_> = (1..).zip(text.lines()).collect();
        assert_eq!(read(text), numbered(&lines));
    }
    assert!(read("> whoami\nroot\n").unwrap_err().contains("may be FASTA or plain lines"));
    let protein = "MKWVTFISLLFLFSSAYSRGVFRR";
    assert_eq!(read(format!(">albumin\n{protein}\n")), numbered(&[(1, protein)]));
    assert_eq!(records(&pipe(FASTA, 99).with_kind(Kind::Lines)).unwrap().len(), 8);
}

#[test]
fn a_faulty_fastq_record_is_named() {
    for (second, message) in [
        ("@b\nAC\n+c\nII\n", "line 7: the `+` line names another read than the header at line 5"),
        ("@b\nACG\n+\nI I\n", "line 8: a quality score must be from `!` to `~`, not ` `"),
        ("@b\nAC\n+\n\u{e9}\n", r"line 8: a quality score must be from `!` to `~`, not `\xc3`"),
        ("@b\nAC\n+\nIII\n", "line 8: the record at line 5 needs one quality score a symbol"),
        ("@b\nAC\n@c\n", "line 7: the record above lacks its `+` line"),
        ("@b\nAC\n+\nI\n", "line 5: the file ends inside this FASTQ record"),
    ] {
        assert_eq!(read(format!("@a\nAC\n+\nII\n{second}")), Err(format!("pipe: {message}")));
    }
}

#[test]
fn a_stream_can_be_peeked_at_and_once_pinned_be_read_again() {
    let input = pipe(gzip(FASTQ.as_bytes()), 5);
    assert_eq!(input.peek().unwrap().unwrap().kind(), Kind::Fastq);
    input.pin().unwrap();
    assert!((0..2).all(|_| records(&input).ok() == read(FASTQ).ok()));

    let once = pipe(LOG, 5);
    records(&once).unwrap();
    assert!(matches!(records(&once).unwrap_err().cause, Cause::UsedUp));
}

#[test]
fn a_pinned_log_may_grow_but_not_be_rotated() {
    let folder = tempfile::tempdir().unwrap();
    let (path, log) = (folder.path().join("log"), LOG.repeat(20_000));
    fs::write(&path, &log).unwrap();
    let input = Input::new(&path);
    input.pin().unwrap();
    fs::write(&path, log.repeat(2)).unwrap();
    assert_eq!(records(&input).unwrap().len(), 60_000);

    for next in [&log[..log.len() / 2], &log.replace('4', "5")] {
        fs::write(&path, &log).unwrap();
        let reader = input.open().unwrap();
        fs::write(&path, next).unwrap();
        assert!(matches!(reader.last().unwrap().unwrap_err().cause, Cause::Changed));
        assert!(matches!(records(&input).unwrap_err().cause, Cause::Changed));
    }
}

/// Lines of every length straddle the reads, and the parts that threads count.
#[test]
fn threads_see_what_one_reader_sees() {
    let mut rng = fastrand::Rng::with_seed(1);
    let line = |n| "x".repeat(if n % 9000 == 1 { 1_200_000 } else { rng.usize(..200) }) + "\r\n";
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, (0..30_000).map(line).collect::<String>()).unwrap();
    let input = Input::new(file.path());
    let plain = records(&input).unwrap();
    assert_eq!(plain.len(), 30_000);
    for threads in [1, 2, 5].map(|threads| NonZeroUsize::new(threads).unwrap()) {
        let mut seen = Vec::new();
        let work = |lines: &mut usize, block: &Block| {
            *lines += block.records().count();
            Ok::<_, Error>(listed(block))
        };
        let emit = |records: Records| {
            seen.extend(records);
            Ok(())
        };
        let counts = input.open().unwrap().in_order(threads, || 0, work, emit).unwrap();
        assert!(seen == plain && counts.iter().sum::<usize>() == plain.len());
        let bytes = |block: &Block| block.records().map(|record| record.text.len() as u64).sum();
        let expected: usize = plain.iter().map(|(_, text)| text.len()).sum();
        assert_eq!(input.sum(threads, bytes).unwrap(), expected as u64);
    }
}

#[test]
fn what_comes_before_a_fault_is_emitted() {
    let input = pipe(FASTQ.repeat(20_000) + "stray\n", 1 << 16);
    let (threads, mut last) = (NonZeroUsize::new(3).unwrap(), 0);
    let work = |(): &mut (), block: &Block| Ok::<_, Error>(listed(block));
    let emit = |records: Records| {
        assert!(records[0].0 > last);
        last = records[records.len() - 1].0;
        Ok(())
    };
    let error = input.open().unwrap().in_order(threads, || (), work, emit).unwrap_err();
    assert_eq!(error.line, Some(300_001));
    assert_eq!(last, 299_995);
}

#[test]
fn a_damaged_file_in_a_zip_archive_is_an_error() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    zip.start_file("a.log", stored).unwrap();
    zip.write_all(LOG.as_bytes()).unwrap();
    let mut bytes = zip.finish().unwrap().into_inner();
    let file = tempfile::NamedTempFile::new().unwrap();
    let unzip = |bytes: &[u8]| {
        fs::write(&file, bytes).unwrap();
        let parts = Input::new(file.path()).parts().unwrap().unwrap();
        records(&parts[0]).map_err(|error| error.to_string())
    };
    assert_eq!(unzip(&bytes), read(LOG));
    let at = bytes.windows(6).position(|word| word == b"failed").unwrap();
    bytes[at] = b'm';
    assert!(unzip(&bytes).unwrap_err().contains("does not match its checksum"));
}
