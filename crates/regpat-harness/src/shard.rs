use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::journal::{Header, Stored, trial_line, write_header};
use crate::{Error, Folder, Sweep, Trial, TrialId};

const EXTENSION: &str = "shard";

/// Part K of N of a sweep: every Nth trial, so that all parts take about as long. As text, `K/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    pub(crate) fn stem(self) -> String {
        format!("{}-of-{}", self.number, self.count)
    }
}

impl Folder {
    /// Writes a finished shard's trials to `<name>.shards/K-of-N.shard` in the output folder.
    pub fn write_shard(
        &mut self,
        sweep: &Sweep,
        shard: Shard,
        trials: &[Trial],
    ) -> Result<PathBuf, Error> {
        let header = Header::new(sweep, Some(shard))?;
        let path = sweep.shard_folder(self.out()).join(format!("{}.{EXTENSION}", shard.stem()));
        self.stage(path.clone(), |out| {
            write_header(&header, out)?;
            trials.iter().try_for_each(|trial| out.write_all(trial_line(trial)?.as_bytes()))
        })?;
        Ok(path)
    }
}

impl Sweep {
    /// The trials of `shard`, or all of them, in order.
    pub fn trial_ids_in(
        &self,
        shard: Option<Shard>,
    ) -> impl Iterator<Item = TrialId> + Send + use<> {
        let Shard { number, count } = shard.unwrap_or(Shard { number: 1, count: 1 });
        self.trial_ids().skip(number as usize - 1).step_by(count as usize)
    }

    /// All trials, in order, from the shards in the output folder `out`.
    ///
    /// It refuses shards that are missing, duplicate, damaged, or from another config or executable.
    pub fn merge(&self, out: &Path) -> Result<Vec<Trial>, Error> {
        let folder = self.shard_folder(out);
        let entries =
            folder.read_dir().and_then(|entries| entries.map(|e| Ok(e?.path())).collect());
        let mut paths: Vec<PathBuf> = entries.map_err(Error::io(&folder))?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        paths.sort();

        let mut first: Option<(&Path, String, u32)> = None;
        let (mut seen, mut trials) = (BTreeMap::new(), Vec::new());
        for path in &paths {
            let (shard, stored) = self.read_shard(path)?;
            let (other, executable, count) =
                first.get_or_insert_with(|| (path, stored.header.executable.clone(), shard.count));
            let cause = if *executable != stored.header.executable {
                format!("a foreign shard: another executable made it than {}", other.display())
            } else if *count != shard.count {
                format!("a foreign shard: it is {shard}, but {} is one of {count}", other.display())
            } else if let Some(twin) = seen.insert(shard.number, path) {
                format!("a duplicate shard: {} is also {shard}", twin.display())
            } else {
                trials.extend(stored.trials);
                continue;
            };
            return Err(Error::stored(path, cause));
        }
        let (.., count) = first.ok_or_else(|| Error::stored(&folder, "there are no shards"))?;
        if let Some(number) = (1..=count).find(|number| !seen.contains_key(number)) {
            let missing = count as usize - seen.len();
            let cause = format!("shard {} is missing ({missing} in all)", Shard { number, count });
            return Err(Error::stored(&folder, cause));
        }
        trials.sort_unstable_by_key(|trial| trial.id);
        Ok(trials)
    }

    fn read_shard(&self, path: &Path) -> Result<(Shard, Stored), Error> {
        let stored = Stored::read(path)?;
        let ids = stored.trials.iter().map(|trial| trial.id);
        let cause = match (stored.header.shard, stored.damage) {
            _ if stored.header.sweep != self.fingerprint() => {
                "a foreign shard: it was made with another config, seed or number of trials"
                    .to_owned()
            }
            (_, Some(line)) => format!("line {line} is damaged"),
            (Some(shard), _) if ids.eq(self.trial_ids_in(Some(shard))) => {
                return Ok((shard, stored));
            }
            _ => "it does not hold the trials of its shard; it may have been cut short".to_owned(),
        };
        Err(Error::stored(path, cause))
    }

    fn shard_folder(&self, out: &Path) -> PathBuf {
        out.join(format!("{}.shards", self.name()))
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(number, count)| (number.parse(), count.parse())) {
            Some((Ok(number @ 1..), Ok(count))) if number <= count => Ok(Self { number, count }),
            _ => Err("expected K/N, with K from 1 to N, as in 2/8"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
