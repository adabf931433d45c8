//! Times each subcommand on a small input, a usual one and ten times that, as Markdown tables.
//!
//! Each time is the best of three runs by the clock, with the process's start, and with the output
//! sent down a pipe. `match --count` stands beside grep and ripgrep where they are installed.

use std::fmt::Write as _;
use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use fastrand::Rng;
use flate2::{Compression, write::GzEncoder};
use regpat::Pattern;

const REGPAT: &str = env!("CARGO_BIN_EXE_regpat");
const SIZES: [usize; 3] = [2000, 100_000, 1_000_000];
const RUNS: usize = 3;
const MOTIF: &str = "*GATC*TTAG*";

/// `{n}` stands for the number of lines. No argument holds a space.
const COMMANDS: &[&str] = &[
    "learn dna.txt",
    "learn dna.fastq.gz",
    "learn logins.txt",
    "mine log.txt --threads 1",
    "mine log.txt",
    "mine log.txt --per-line",
    "mine log.txt --per-line --json",
    "mine log.txt --values",
    "mine dna.fastq.gz",
    "diff logins.txt log.txt",
    "match --templates templates.txt log.txt",
    "match *user*logged* log.txt",
    "match *user*logged* log.txt --extract",
    "match *GATC*TTAG* dna.fastq.gz --count",
    "match *GATCGATTACATTAG* dna.txt --errors 2 --count",
    "sample *GATC*TTAG* --alphabet ACGT --length 100 --count {n}",
];
const WITHOUT_INPUT: &[&str] = &["compare *GATC*TTAG* *GAT*TAG*", "bound"];
const SEARCHES: &[(&str, &str)] = &[
    ("log.txt", "*timed out*"),
    ("log.txt", "*user * logged in from *"),
    ("log.txt", "*WARN*disk*full*"),
    ("log.txt", "2024-03-1*GET * took *7 ms"),
    ("log.txt", "*kernel*panic*"),
    ("dna.txt", "*GATTACA*"),
    ("dna.txt", "*ACG*TTGA*CC*"),
    ("dna.txt", "*GGATCC*AAGCTT*"),
];

fn main() -> io::Result<()> {
    let mut folders = Vec::new();
    for lines in SIZES {
        let folder = tempfile::tempdir()?;
        write_inputs(folder.path(), lines)?;
        folders.push(folder);
    }
    let [small, usual, large] = SIZES;
    println!(
        "| regpat, in ms | {small} lines | {usual} lines | {large} lines |\n|---|--:|--:|--:|"
    );
    for command in COMMANDS {
        let mut row = format!("| `{command}` |");
        for (folder, lines) in folders.iter().zip(SIZES) {
            let command = command.replace("{n}", &lines.to_string());
            let args: Vec<_> = command.split(' ').collect();
            row += &format!(" {:.1} |", time(REGPAT, &args, folder.path())?.0);
        }
        println!("{row}");
    }
    for command in WITHOUT_INPUT {
        let args: Vec<_> = command.split(' ').collect();
        println!("| `{command}` | {:.1} | | |", time(REGPAT, &args, folders[0].path())?.0);
    }
    print_searches(folders[2].path())
}

fn print_searches(folder: &Path) -> io::Result<()> {
    println!("\n| Count in {} lines | Matches | regpat, ms | × `grep -cE` | × `rg -c` |", SIZES[2]);
    println!("|---|--:|--:|--:|--:|");
    let mut logs = [0.0; 2];
    for (file, pattern) in SEARCHES {
        let (ours, count) = time(REGPAT, &["match", "--count", pattern, file], folder)?;
        // Without `^.*` and `.*$` the peers can stop early and search for literals: their best form.
        let regex = pattern.parse::<Pattern>().expect("a pattern").to_regex();
        let regex = String::from_utf8_lossy(&regex).replace("^.*", "").replace(".*$", "");
        let peers = [
            time("grep", &["-cE", &regex, file], folder),
            time("rg", &["-c", "--include-zero", "--no-unicode", &regex, file], folder),
        ];
        let [grep, rg] = peers.map(|run| {
            let (theirs, their_count) = run.ok()?;
            assert_eq!(their_count, count, "the counts for {pattern} differ");
            Some(theirs / ours)
        });
        let ratios = [grep, rg].map(|ratio| ratio.unwrap_or(f64::NAN));
        logs = [0, 1].map(|peer| logs[peer] + ratios[peer].ln());
        let [grep, rg] = ratios.map(shown);
        println!("| `{pattern}` in {file} | {} | {ours:.1} | {grep} | {rg} |", count.trim());
    }
    let [grep, rg] = logs.map(|sum| shown((sum / SEARCHES.len() as f64).exp()));
    println!("| Geometric mean | | | {grep} | {rg} |");
    Ok(())
}

fn shown(ratio: f64) -> String {
    if ratio.is_nan() { "not installed".into() } else { format!("{ratio:.1}") }
}

/// The milliseconds of the best run, and the start of its output.
fn time(program: &str, args: &[&str], folder: &Path) -> io::Result<(f64, String)> {
    let mut command = Command::new(program);
    command.args(args).current_dir(folder).env("LC_ALL", "C");
    command.stdout(Stdio::piped()).stderr(Stdio::null());
    let (mut best, mut output) = (f64::INFINITY, Vec::new());
    for _ in 0..RUNS {
        let start = Instant::now();
        let mut child = command.spawn()?;
        let mut stdout = child.stdout.take().expect("a pipe");
        output.clear();
        stdout.by_ref().take(100).read_to_end(&mut output)?;
        io::copy(&mut stdout, &mut io::sink())?;
        assert!(matches!(child.wait()?.code(), Some(0 | 1)), "{command:?} failed");
        best = best.min(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok((best, String::from_utf8_lossy(&output).into()))
}

fn write_inputs(folder: &Path, lines: usize) -> io::Result<()> {
    let mut rng = Rng::with_seed(lines as u64);
    let log: String = (0..lines).map(|_| log_line(rng.usize(..12), &mut rng)).collect();
    fs::write(folder.join("log.txt"), log)?;
    let logins: String = (0..lines).map(|_| log_line(0, &mut rng)).collect();
    fs::write(folder.join("logins.txt"), logins)?;

    let regpat = |args: &[&str]| Command::new(REGPAT).args(args).current_dir(folder).output();
    regpat(&["mine", "log.txt", "--save", "templates.txt"])?;
    let count = lines.to_string();
    let dna = regpat(&["sample", MOTIF, "--alphabet=ACGT", "--length=100", "--count", &count])?;
    fs::write(folder.join("dna.txt"), &dna.stdout)?;
    let (mut reads, scores) = (String::new(), "I".repeat(100));
    for (number, read) in String::from_utf8_lossy(&dna.stdout).lines().enumerate() {
        writeln!(reads, "@read{number}\n{read}\n+\n{scores}").map_err(io::Error::other)?;
    }
    let file = fs::File::create(folder.join("dna.fastq.gz"))?;
    let mut gzip = GzEncoder::new(file, Compression::fast());
    gzip.write_all(reads.as_bytes())?;
    gzip.finish().map(drop)
}

fn log_line(event: usize, rng: &mut Rng) -> String {
    const NAMES: [&str; 8] = ["ann", "bo", "cyd", "dee", "eli", "fay", "gus", "hal"];
    let name = format!("{}{}", NAMES[rng.usize(..8)], NAMES[rng.usize(..8)]);
    let host = format!("10.{}.{}.{}", rng.u8(..), rng.u8(..), rng.u8(..));
    let (n, id) = (rng.u32(..5000), rng.u64(..));
    let message = match event {
        0 | 1 => format!("INFO user {name} logged in from {host} with session {id:016x}"),
        2 => format!("INFO user {name} logged out after {n} s"),
        3..=6 => format!("INFO GET /api/items/{} from {host} took {n} ms", id % 100_000),
        7 => format!("INFO stored block {id} of {n} bytes on {host}"),
        8 => format!("DEBUG cache hit for key {id:016x}, {n} entries held"),
        9 => format!("WARN disk /dev/sd{} on {host} is {}% full", n % 4, n % 100),
        10 => format!("ERROR request {id:016x} to {host} timed out after {n} ms"),
        _ => format!("INFO job {n} finished with status {}", id % 3),
    };
    let [day, hour, minute, second] = [28, 24, 60, 60].map(|end| rng.u8(1..end));
    format!("2024-03-{day:02} {hour:02}:{minute:02}:{second:02} {message}\n")
}
