//! Putting shards together.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::destination::{SHARD_EXTENSION, shard_folder};
use super::log::Log;
use crate::{Error, Shard, Sweep, Trial};

impl Sweep {
    /// All trials, in order, from the shards in the output folder `out`.
    ///
    /// It refuses shards that are missing, duplicate, damaged, or from another config or executable.
    pub fn merge(&self, out: &Path) -> Result<Vec<Trial>, Error> {
        let folder = shard_folder(out, self);
        let entries =
            folder.read_dir().and_then(|entries| entries.map(|e| Ok(e?.path())).collect());
        let mut paths: Vec<PathBuf> = entries.map_err(Error::io(&folder))?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == SHARD_EXTENSION));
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

    fn read_shard(&self, path: &Path) -> Result<(Shard, Log), Error> {
        let stored = Log::read(path)?;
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
}
