//! Every word that regpat knows. A list is one string, with a space between its words.
//!
//! The build script reads this file too, so it uses nothing else of the crate.

// Values.

/// What stands for a missing value.
pub(crate) const NULLS: &str = "null nil none - [] {} <nil> <null> <none> (null) n/a";
pub(crate) const BOOLEANS: &str = "true false";

/// Units that convert into one another: the base unit, and then each size in it with its names.
pub(crate) const UNITS: [(&str, &[(f64, &str)]); 2] = [
    (
        "ms",
        &[
            (1e-6, "ns nanosecond nanoseconds"),
            (1e-3, "us µs μs usec microsecond microseconds"),
            (1.0, "ms msec msecs millis millisecond milliseconds"),
            (1e3, "s sec secs second seconds"),
            (6e4, "min mins minute minutes"),
            (3.6e6, "h hr hrs hour hours"),
            (8.64e7, "day days"),
        ],
    ),
    (
        "B",
        &[
            (1.0, "b byte bytes"),
            (1e3, "kb"),
            (1e6, "mb"),
            (1e9, "gb"),
            (1e12, "tb"),
            (1e15, "pb"),
            (1024.0, "kib ki"),
            (1_048_576.0, "mib mi"),
            (1_073_741_824.0, "gib gi"),
            (1_099_511_627_776.0, "tib ti"),
        ],
    ),
];
/// Letters that are units only where they touch their number, as in `500m` and `2G`.
pub(crate) const UNIT_LETTERS: &str = "k m K M G T";

pub(crate) const MONTHS: &str =
    "January February March April May June July August September October November December";
pub(crate) const DAYS: &str = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday";
/// What may follow a time of day: the halves of the day, and zones. Those of daylight and standard
/// time, such as `PDT`, are a rule of the grammar.
pub(crate) const ZONES: &str = "UTC GMT MSK HKT SGT BRT CET CEST EET EEST WET WEST AM PM am pm";
/// The halves of the day that are more than a run of ASCII letters.
pub(crate) const HALVES: &str = "a.m. p.m. 上午 下午 午前 午後 오전 오후";

/// The ends of host names: the commonest top-level domains that no common file type shares.
pub(crate) const DOMAINS: &str = "com org net edu gov mil int io dev app cloud info biz co ai local \
    localdomain internal lan arpa at au be br ca ch cn cz de dk es eu fi fr it jp kr mx nl no nz \
    ru se tw uk us";
/// The methods of HTTP (RFC 9110, RFC 5789).
pub(crate) const METHODS: &str = "GET HEAD POST PUT PATCH DELETE OPTIONS";

// Levels and keys. A key is looked up without its `_`, `-` and `.`.

/// The names of the levels, the mildest first, as syslog (RFC 5424), log4j, java.util.logging,
/// Serilog, zerolog, logrus, zap and .NET write them.
pub(crate) const LEVELS: [&str; 5] = [
    "trace trc trce verbose vrb debug dbg dbug debu fine",
    "info inf information notice",
    "warn warning wrn",
    "error err erro eror severe",
    "fatal ftl fata critical crit panic dpanic alert emerg emergency",
];
/// The letters of the levels, as klog, Android and MongoDB write them.
pub(crate) const LEVEL_LETTERS: [&str; 5] = ["V D", "I", "W", "E", "F"];

/// The keys of a level in zap, slog, pino, bunyan, logrus, GELF, ECS, Serilog, OpenTelemetry,
/// journald, Monolog and Python.
pub(crate) const LEVEL_KEYS: &str =
    "level lvl loglevel levelname levelno severity severitytext severitynumber priority @l";
/// Keys that hold a level only if their value spells one: MongoDB's, Heroku's, and zap's for people.
pub(crate) const SHORT_LEVEL_KEYS: &str = "s sev at l";
/// The keys of a message in the same formats, and in structlog, Docker and Google Cloud.
pub(crate) const MESSAGE_KEYS: &str = "msg message @message event log body shortmessage \
    @m @mt messagetemplate renderedmessage textpayload";
/// The last parts of keys whose values are secret.
pub(crate) const SECRET_KEYS: &str = "password passwd pass pwd passphrase secret token apikey accesskey \
    secretkey accountkey privatekey authorization cookie credential credentials signature sig identified";
/// Keys that stand for the word before them, as in `{"name": "PASSWORD", "value": …` and `IDENTIFIED BY`.
pub(crate) const PROXY_KEYS: [&str; 2] = ["value", "by"];
/// Short options that give a password, each with the programs whose manuals say so. An option that ends
/// in a space is followed by the password, and any other touches it. `login` is the subcommand of
/// docker, podman, helm, az and oc.
pub(crate) const PASSWORD_OPTIONS: [(&str, &str); 5] = [
    ("-p", "mysql mysqldump mysqladmin mysqlimport mysqlcheck mariadb mariadb-dump sshpass"),
    ("-p ", "sshpass login mongo mongosh mongodump mongorestore mongoimport mongoexport cqlsh"),
    ("-P ", "sqlcmd bcp zip unzip ipmitool mosquitto_pub mosquitto_sub"),
    ("-a ", "redis-cli valkey-cli"),
    ("-w ", "ldapsearch ldapadd ldapmodify ldapdelete"),
];
/// How the tokens of GitHub, GitLab, Slack, Stripe, AWS, Google and JWT start, and the webhooks of Slack
/// and Discord.
pub(crate) const TOKEN_STARTS: &str = "ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- xoxb- xoxp- sk_live_ \
    AKIA AIza eyJ https://hooks.slack.com/ https://discord.com/api/webhooks/";

// What a word says of its place, for merging.

/// Often followed by a name.
pub(crate) const NAMING: &str = "user username account group host hostname domain name named id";
/// Followed by a thing, and not by an event.
pub(crate) const PREPOSITIONS: &str = "to for from by with at as via of";
/// Other grammar, and words that say what happened. They are seldom values.
pub(crate) const EVENTS: &str = "a an the is are was has not no yes and or in out on off up down \
    can ok done success successful complete start stop begin end open close enter exit add remove \
    create delete update get set put post read write send sent enable disable login logout left \
    lost found unknown";

// Outcomes.

/// Words that say that something failed.
pub(crate) const FAILURES: &str = "abort aborted aborting crash crashed err error errored errors \
    exception exceptions fail failed failing failure failures fatal killed panic panicked segfault \
    segmentation segv sigabrt sigbus sigkill sigsegv traceback";
/// Words that say that something could not be done.
pub(crate) const REFUSALS: &str = "backoff bad broken can't cannot corrupt corrupted couldn't critical \
    deadlock degraded denied evicted exceeded excinfo exhausted fails forbidden invalid nan refused \
    rejected severe timed timedout timeout unable unauthorized unavailable unhealthy unreachable";
/// Two words that say so together.
pub(crate) const PHRASES: [(&str, &str); 6] = [
    ("no", "route rule space such"),
    ("not", "met permitted"),
    ("command", "not"),
    ("could", "not"),
    ("undefined", "reference symbol"),
    ("core", "dumped"),
];
/// Words that say so if they are written in capitals.
pub(crate) const CAPITALISED_FAILURES: &str = "CONFLICT DOWN KO NOK OOM RACE";
/// States that are bad although they are no such words: those of gRPC, and of a traffic light.
pub(crate) const BAD_STATES: &str =
    "dataloss dumped internal ko nok red unauthenticated unimplemented";
/// Words that often come with a failure, and as often without.
pub(crate) const WEAK_FAILURES: &str = "assertion canceled cancelled conflict dead down illegal lost \
    mismatch missing no not undefined unexpected unresolved wrong";
/// How the names of exceptions end.
pub(crate) const EXCEPTIONS: [&str; 2] = ["Error", "Exception"];
/// How test runners mark a test that passed, and one that failed.
pub(crate) const PASSES: &str = "PASS PASSED ✓ ✔ ✅";
pub(crate) const CROSSES: &str = "✕ ✖ ✗ ✘ ❌";
/// Words before a number that is 0 if all went well.
pub(crate) const EXIT_KEYS: &str =
    "exit exited exitcode exitstatus rc ret return retcode returncode errno sqlstate";
/// Keys of a state. Under them, a number is a status of HTTP or of a process.
pub(crate) const STATE_KEYS: &str = "status statuscode code http sc response responded returned \
    state result outcome phase health verdict conclusion reason cause";
/// Keys under which `false` is a failure.
pub(crate) const SUCCESS_KEYS: &str = "ok success successful succeeded passed healthy";
/// Words beside a count such as `2/3` that should be full.
pub(crate) const READINESS: &str = "ready available running up healthy passed";
