//! The `[target.*]` tables.

use regpat_core::{Alphabet, Pattern};
use regpat_sampling::{Model, Stream, Targets};
use serde::Deserialize;
use serde_json::Value;

use super::source::Supply;
use crate::Settings;
use crate::document::{Fault, Section};

pub(crate) const KINDS: [&str; 3] = ["blocks", "mixed", "fixed"];

/// The targets of a cell.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub(crate) kind: &'static str,
    pub(crate) alphabet: Alphabet,
    pub(crate) block_length: Option<usize>,
    law: Law,
    /// The table with its defaults written out.
    pub(crate) resolved: Settings,
    /// The same for every kind, as columns.
    pub(crate) settings: Settings,
}

#[derive(Clone, Debug)]
enum Law {
    Random(Targets),
    Fixed(Pattern),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Blocks {
    alphabet: Value,
    block_length: Option<usize>,
    terminals: Option<usize>,
    blocks: Option<usize>,
    #[serde(default)]
    prefix: usize,
    #[serde(default)]
    suffix: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Mixed {
    alphabet: Value,
    terminals: usize,
    #[serde(default)]
    prefix: usize,
    #[serde(default)]
    suffix: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fixed {
    alphabet: Value,
    patterns: String,
}

impl Target {
    pub(crate) fn read(kind: &str, section: &Section) -> Result<Self, Fault> {
        match kind {
            "blocks" => Self::blocks(section.read()?, section),
            "mixed" => Self::mixed(section.read()?, section),
            _ => Self::fixed(section.read()?, section),
        }
    }

    fn blocks(raw: Blocks, section: &Section) -> Result<Self, Fault> {
        let alphabet = read_alphabet(&raw.alphabet, section)?;
        let c = raw.block_length.unwrap_or(1);
        Targets::blocks(alphabet.clone(), c, 0).map_err(|e| section.blame("block_length", e))?;
        let (key, blocks) = match (raw.terminals, raw.blocks) {
            (Some(terminals), None) if terminals % c == 0 => ("terminals", terminals / c),
            (Some(terminals), None) => {
                let cause =
                    format!("{terminals} terminals are not divisible by the block length {c}");
                return Err(section.blame("terminals", cause));
            }
            (None, Some(blocks)) => ("blocks", blocks),
            _ => return Err(section.blame("blocks", "give either `terminals` or `blocks`")),
        };
        let targets =
            Targets::blocks(alphabet.clone(), c, blocks).map_err(|e| section.blame(key, e))?;
        let law = with_ends(targets, raw.prefix, raw.suffix, section)?;
        Ok(Self::new("blocks", alphabet, Some(c), law))
    }

    fn mixed(raw: Mixed, section: &Section) -> Result<Self, Fault> {
        let alphabet = read_alphabet(&raw.alphabet, section)?;
        let targets = Targets::mixed(alphabet.clone(), raw.terminals);
        let targets = targets.map_err(|error| section.blame("terminals", error))?;
        Ok(Self::new("mixed", alphabet, None, with_ends(targets, raw.prefix, raw.suffix, section)?))
    }

    fn fixed(raw: Fixed, section: &Section) -> Result<Self, Fault> {
        let alphabet = read_alphabet(&raw.alphabet, section)?;
        let pattern: Pattern = raw.patterns.parse().map_err(|e| section.blame("patterns", e))?;
        let c = pattern.blocks().first().map_or(1, Vec::len);
        let block_length = pattern.blocks().iter().all(|block| block.len() == c).then_some(c);
        Ok(Self::new("fixed", alphabet, block_length, Law::Fixed(pattern)))
    }

    fn new(kind: &'static str, alphabet: Alphabet, block_length: Option<usize>, law: Law) -> Self {
        let (resolved, settings) = Default::default();
        let mut target = Self { kind, alphabet, block_length, law, resolved, settings };
        let specimen = target.specimen();
        let (prefix, suffix) = (specimen.prefix().len(), specimen.suffix().len());
        let Self { alphabet, law, resolved, settings, .. } = &mut target;
        if Alphabet::of_size(alphabet.size()).as_ref() == Ok(alphabet) {
            resolved.set("alphabet", alphabet.size());
        } else {
            resolved.set("alphabet", String::from_utf8_lossy(alphabet.symbols()));
        }
        settings.set("target", kind);
        settings.0.extend(resolved.0.clone());
        settings.set("block_length", block_length);
        settings.set("terminals", specimen.terminal_count() - prefix - suffix);
        settings.set("prefix", prefix);
        settings.set("suffix", suffix);
        if let Law::Fixed(pattern) = law {
            resolved.set("patterns", pattern.to_string());
            settings.set("pattern", pattern.to_string());
        } else {
            resolved.0.extend(settings.0.clone().into_iter().skip(1));
        }
        target
    }

    pub(crate) fn draw(&self, stream: &mut Stream) -> Pattern {
        match &self.law {
            Law::Random(targets) => targets.draw(stream),
            Law::Fixed(pattern) => pattern.clone(),
        }
    }

    /// A pattern with as many terminals as every target has, in its ends and in its blocks.
    pub(crate) fn specimen(&self) -> Pattern {
        self.draw(&mut Stream::new(0, 0))
    }

    /// The terminals, if the targets are drawn from all patterns of so many blocks of one terminal.
    pub(crate) fn single_terminals(&self) -> Option<usize> {
        let is_all = matches!(self.law, Law::Random(_)) && self.block_length == Some(1);
        let specimen = Some(self.specimen()).filter(|specimen| is_all && !specimen.is_anchored());
        specimen.map(|specimen| specimen.terminal_count())
    }

    /// The number of blocks, if all targets have the same.
    pub(crate) fn block_count(&self) -> Option<usize> {
        let is_constant = self.block_length.is_some() || matches!(self.law, Law::Fixed(_));
        is_constant.then(|| self.specimen().blocks().len())
    }

    /// What keys the trials' random streams. Changing it changes every stored result.
    pub(crate) fn key(&self) -> String {
        Settings::TARGET.map(|name| self.settings.text(name)).join("\n")
    }

    pub(crate) fn describe(&self) -> String {
        let named = |name: &&String| !["0", ""].contains(&&*self.resolved.text(name));
        let pairs = self.resolved.0.keys().filter(named);
        pairs
            .map(|name| format!("{name} = {}", self.resolved.text(name)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Every target must be one that the sources can serve.
    pub(crate) fn check(&self, supply: &Supply, section: &Section) -> Result<(), Fault> {
        let rarities = supply.model().map_or_else(|| self.alphabet.clone().into(), Model::rarities);
        let (key, hardest) = match &self.law {
            Law::Fixed(pattern) => ("patterns", pattern.clone()),
            Law::Random(targets) => {
                let key = if self.block_length > Some(1) { "block_length" } else { "terminals" };
                (key, targets.hardest(&rarities))
            }
        };
        let blame = |error| section.blame(key, format!("for {}: {error}", self.describe()));
        supply.check(&hardest, &self.alphabet).map_err(blame)
    }
}

fn read_alphabet(value: &Value, section: &Section) -> Result<Alphabet, Fault> {
    let alphabet = match (value.as_u64(), value.as_str()) {
        (Some(size), _) => Alphabet::of_size(size.try_into().unwrap_or(usize::MAX)),
        (_, Some(symbols)) if symbols.is_ascii() => Alphabet::new(symbols),
        _ => {
            let cause = r#"expected a size from 2 to 62, or ASCII symbols such as "ACGT""#;
            return Err(section.blame("alphabet", cause));
        }
    };
    alphabet.map_err(|error| section.blame("alphabet", error))
}

fn with_ends(
    targets: Targets,
    prefix: usize,
    suffix: usize,
    section: &Section,
) -> Result<Law, Fault> {
    let longer = if prefix > suffix { "prefix" } else { "suffix" };
    targets.with_ends(prefix, suffix).map(Law::Random).map_err(|error| section.blame(longer, error))
}
