//! A seeded log of each family, with known events. Mining must find exactly those, also in an envelope.

use std::collections::HashSet;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Dxsm;
use regpat_templates::{Mined, Miner, Reading};

/// A form of line, and the events that take the place of its `§`. A word in `«»` stands for a value.
struct Family {
    name: &'static str,
    form: &'static str,
    events: &'static [&'static str],
}

const MESSAGES: &[&str] = &[
    "oven «n» reached «n» degrees in «span»",
    "order «uuid» accepted for user «name»",
    "order «uuid» cancelled for user «name»",
    "saved «size» to «path»",
    "connection from «ip» opened",
    "connection from «ip» closed after «span»",
    "«name» took the tray from shelf «n»",
    "fetched «url» at version «version»",
    "the queue is empty",
];

const FAMILIES: &[Family] = &[
    Family { name: "bare", form: "§", events: MESSAGES },
    Family {
        name: "log4j",
        form: "«date» «clock»,«ms» «level» [pool-«n»] org.bake.Oven: §",
        events: MESSAGES,
    },
    Family {
        name: "syslog", form: "May «day» «clock» «host» baker[«n»]: §", events: MESSAGES
    },
    Family {
        name: "logcat", form: "05-«day» «clock».«ms» «n» «n» I Baker: §", events: MESSAGES
    },
    Family {
        name: "klog",
        form: r#"I05«day» «clock».«ms» «n» oven.go:«n»] "§" pod="bakery/«pod»" uid=«uuid»"#,
        events: MESSAGES,
    },
    Family {
        name: "logfmt",
        form: r#"ts=«date»T«clock»Z level=info msg="§" by=«name» took=«span»"#,
        events: MESSAGES,
    },
    Family {
        name: "pino",
        form: r#"{"level":30,"time":«n»,"hostname":"«host»",«keys»"msg":"§"}"#,
        events: MESSAGES,
    },
    Family {
        name: "GELF",
        form: r#"{"version":"1.1","host":"«host»","short_message":"§","level":6}"#,
        events: MESSAGES,
    },
    Family {
        name: "Serilog",
        form: r#"{"@t":"«date»T«clock»Z","@m":"§","By":"«name»"}"#,
        events: MESSAGES,
    },
    Family {
        name: "OpenTelemetry",
        form: r#"{"severityNumber":9,"body":"§","attributes":{"by":"«name»"},"traceId":"«hex»"}"#,
        events: MESSAGES,
    },
    Family {
        name: "tracing",
        form: r#"{"level":"INFO","fields":{"message":"§","by":"«name»"}}"#,
        events: MESSAGES,
    },
    Family {
        name: "pretty JSON",
        form: "{\n  \"level\": \"info\",\n  \"message\": \"§\",\n  \"tray\": {\n    \"id\": «n»\n  }\n}",
        events: MESSAGES,
    },
    Family { name: ".NET", form: "info: Bake.Oven[«n»]\n      §", events: MESSAGES },
    Family {
        name: "access",
        form: r#"«ip» - - [«day»/May/2031:«clock» +0000] "§ HTTP/1.1" 200 «n» "«url»" "Reader/«n».0 («name»)""#,
        events: &["GET «path»?q=«name»&page=«n»", "POST «path»", "DELETE «path»"],
    },
    Family {
        name: "traces",
        form: "«date» «clock» ERROR order «n» failed\n§",
        events: &[
            "java.io.IOException: disk «n» is full\n\tat bake.Ledger.write(Ledger.java:«n»)",
            "java.lang.IllegalStateException: no fan\n\tat bake.Fan.spin(Fan.java:«n»)\n\t... «n» more",
            "Traceback (most recent call last):\n  File \"«path»\", line «n», in lift\n    lift()\nKeyError: «n»",
            "TypeError: tin is undefined\n    at fill («path»:«n»:«n»)",
        ],
    },
    Family {
        name: "build",
        form: "§",
        events: &[
            "make[«n»]: Entering directory '«path»'",
            "make[«n»]: Leaving directory '«path»'",
            "Downloaded «name» v«version» («size»)",
            "«path»:«n»:«n»: warning: unused variable '«name»'",
            "cc -c -O2 -g -Wall -D«name» -I«path» -fPIC -std=c11 -o «path» «path»",
            "test tray::«name» ... ok",
        ],
    },
    Family {
        name: "Chinese",
        form: "«date» «clock» §",
        events: &["第«n»号烤箱已打开", "第«n»号烤箱已关闭", "订单«hex»已保存到«path»", "温度«n»度"],
    },
];

/// Each puts one line in an envelope.
const ENVELOPES: &[fn(&str) -> String] = &[
    |line| line.into(),
    |line| format!("2031-05-09T07:00:01.000000001Z stdout F {line}"),
    |line| format!("2031-05-09T07:00:01.0000001Z {line}"),
    |line| format!("May 19 07:00:01 north baker[81]: {line}"),
    |line| format!("baker-1  | {line}"),
    |line| format!("\x1B[2K12%\r\x1B[32m{line}\x1B[0m"),
    |line| {
        let log = serde_json::to_string(&format!("{line}\n")).unwrap();
        format!(r#"{{"log":{log},"stream":"stdout","time":"2031-05-09T07:00:01.1Z"}}"#)
    },
];

fn value(kind: &str, rng: &mut Pcg64Dxsm) -> String {
    let (n, hex) = (rng.random_range(1..5000u32), format!("{:032x}", rng.random::<u128>()));
    let mut pick =
        |list: &str| (*list.split(' ').collect::<Vec<_>>().choose(rng).unwrap()).to_owned();
    let name = pick("ba ko mi ru ze fa lo ti") + &pick("l n r v z k") + &pick("a o i u ek im");
    match kind {
        "n" => n.to_string(),
        "name" => name,
        "date" => format!("2031-05-{}", 10 + n % 20),
        "day" => (10 + n % 20).to_string(),
        "clock" => format!("{:02}:{:02}:{:02}", n % 24, n % 59, n % 53),
        "ms" => format!("{:03}", n % 1000),
        "level" => pick("INFO INFO DEBUG WARN"),
        "host" => pick("north south annex"),
        "span" => format!("{}.{}{}", n / 10, n % 10, pick("ms s µs")),
        "size" => format!("{n} {}", pick("bytes KB MiB")),
        "ip" => format!("192.0.2.{}:{n}", n % 256),
        "hex" => hex,
        "uuid" => [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &hex[part]).join("-"),
        "path" => format!("/srv/{name}/{}", pick("rye.toml a_b.c index.html old/7.log")),
        "url" => format!("https://{name}.example.org/menu?day={n}"),
        "version" => format!("{}.{}.{}{}", n % 7, n % 11, n % 13, pick("-rc1 +b2 ~deb12u1 ")),
        "pod" => format!("mixer-{}-{}", &hex[..10], pick("xkqzp b2t7w hvnmr 4l9sd")),
        "keys" => {
            let keys = ["tin", "lid", "rack", "lane"].into_iter().enumerate();
            keys.filter(|(at, _)| n >> at & 1 == 1)
                .map(|(_, key)| format!("\"{key}\":{n},"))
                .collect()
        }
        _ => panic!("no value is called {kind}"),
    }
}

impl Family {
    /// The text of `count` records, and the event of each.
    fn log(&self, count: usize, wrap: fn(&str) -> String, seed: u64) -> (Vec<String>, Vec<usize>) {
        let rng = &mut Pcg64Dxsm::seed_from_u64(seed);
        let record = |_| {
            let event = rng.random_range(..self.events.len());
            let form = self.form.replace('§', self.events[event]);
            let parts = form.split(['«', '»']).enumerate();
            let text: String = parts
                .map(|(at, part)| if at % 2 == 1 { value(part, rng) } else { part.into() })
                .collect();
            (text.lines().map(|line| wrap(line) + "\n").collect::<String>(), event)
        };
        (0..count).map(record).unzip()
    }
}

fn mined(log: &str) -> Mined {
    let mut miner = Miner::new();
    miner.add_block(log.as_bytes());
    miner.finish()
}

fn labels(mined: &Mined, log: &str) -> Vec<Option<usize>> {
    let mut labeler = mined.labeler();
    let records = Reading::default().entries(log.as_bytes());
    records.map(|record| labeler.read(&record).unwrap().template).collect()
}

#[test]
fn each_event_has_one_template_of_its_own_in_any_envelope() {
    let mut faults = Vec::new();
    for family in FAMILIES {
        for (&wrap, seed) in ENVELOPES.iter().zip(0..) {
            let (records, events) = family.log(400, wrap, seed);
            let mined = mined(&records.concat());
            let labels = labels(&mined, &records.concat());
            let pairs: HashSet<_> = labels.iter().zip(&events).collect();
            let sizes = [labels.len(), pairs.len(), mined.templates().len()];
            if sizes != [events.len(), family.events.len(), family.events.len()] {
                let patterns: Vec<_> =
                    mined.templates().iter().map(|t| t.pattern.to_string()).collect();
                faults.push(format!("{} in envelope {seed}: {sizes:?} {patterns:?}", family.name));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_withheld_event_is_new_and_later_records_of_the_others_are_not() {
    let mut faults = Vec::new();
    for family in FAMILIES {
        let [(old, old_events), (new, events)] =
            [1, 2].map(|seed| family.log(400, ENVELOPES[0], seed));
        for withheld in 0..family.events.len() {
            let known = old.iter().zip(&old_events).filter(|(_, event)| **event != withheld);
            let mined = mined(&known.map(|(record, _)| &record[..]).collect::<String>());
            let mut judged = labels(&mined, &new.concat()).into_iter().zip(&events);
            if let Some(at) =
                judged.position(|(label, &event)| label.is_none() != (event == withheld))
            {
                faults.push(format!(
                    "{} without event {withheld}: {}",
                    family.name,
                    new[at].trim()
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
