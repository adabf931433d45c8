//! A log that is cut anywhere gives the templates of the whole.

use regpat_templates::{Miner, Reading, StoredMinerError, Stretch, Template};

const RECORDS: [&str; 8] = [
    "2031-05-09 07:00:01 INFO job # started\n",
    "worker # is idle\n",
    "\n",
    "2031-05-09 07:00:02 ERROR job # failed\njava.io.IOException: full\n\tat a.Sink.put(Sink.java:#)\n\
     Caused by: a.Quota: over\n\tat a.Disk.write(Disk.java:4)\n\t... 3 more\n",
    "lookup # broke\nTraceback (most recent call last):\n  File \"a.py\", line #, in get\n    return d[k]\n\
     KeyError: #\n",
    "2031-05-09 07:00:03 WARN slow query #\n  select name\n  from users\n",
    "a.Timeout: gave up\nafter # tries\n\tat a.Pool.take(Pool.java:7)\n",
    "panic: no route\n\ngoroutine # [running]:\nmain.dial()\n\t/src/main.go:8 +0x1d\n",
];

fn log(random: &mut fastrand::Rng, records: usize) -> String {
    // Some logs have no stamps, and some few plain lines.
    let kinds: Vec<_> = (0..4).map(|_| RECORDS[random.usize(..RECORDS.len())]).collect();
    let record = |_| kinds[random.usize(..4)].replace('#', &random.u16(..).to_string());
    (0..records).map(record).collect()
}

fn whole(log: &str, miner: &Miner) -> Vec<Template> {
    let mut miner = miner.fresh();
    miner.add_block(log.as_bytes());
    miner.finish().templates().to_vec()
}

#[test]
fn stretches_that_are_cut_anywhere_and_joined_in_any_grouping_equal_the_whole() {
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let log = log(&mut random, if seed % 30 == 0 { 3000 } else { 60 });
        let reading = Reading { single_lines: seed % 7 == 0, ..Default::default() };
        let miner = Miner::new().reading(reading);
        let mut parts = vec![Stretch::new(miner.fresh())];
        let mean = [2, 30, 2000][random.usize(..3)];
        for line in log.split_inclusive('\n') {
            parts.extend((random.usize(..mean) == 0).then(|| Stretch::new(miner.fresh())));
            parts.last_mut().unwrap().add(line.as_bytes());
        }
        while parts.len() > 1 {
            let at = random.usize(1..parts.len());
            let next = Stretch::from_bytes(&parts.remove(at).to_bytes()).unwrap();
            parts[at - 1].append(next).unwrap();
        }
        assert_eq!(parts.remove(0).finish().templates(), whole(&log, &miner), "seed {seed}");
    }
}

#[test]
fn lines_that_show_no_sure_start_are_not_all_kept() {
    let (mut stretch, log) = (Stretch::new(Miner::new()), "worker is idle\n\n".repeat(1 << 16));
    (0..8).for_each(|_| stretch.add(log.as_bytes()));
    assert!(stretch.to_bytes().len() < 2 * log.len());
    assert_eq!(stretch.finish().templates()[0].count, 8 << 16);
}

#[test]
fn any_damage_to_the_bytes_is_noticed() {
    let mut stretch = Stretch::new(Miner::new());
    stretch.add(RECORDS.concat().as_bytes());
    let bytes = stretch.to_bytes();
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        assert!(
            Stretch::from_bytes(&changed).is_err() && Stretch::from_bytes(&bytes[..at]).is_err()
        );
    }
    let later = Stretch::from_bytes(b"regpat miner\0\x03");
    assert_eq!(later.err(), Some(StoredMinerError::Version(3)));
}

#[test]
fn stretches_that_read_differently_are_not_joined() {
    let by_field =
        Miner::new().reading(Reading { field: Some("msg".into()), ..Default::default() });
    let knowing = Miner::new().starting_from(whole("bell\n", &Miner::new()));
    for other in [by_field, knowing] {
        assert!(Stretch::new(Miner::new()).append(Stretch::new(other)).is_err());
    }
}
