use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use regpat_sweep::{Options, Registry};

use crate::workspace::in_workspace;

const PAPER: [&str; 4] = ["figure1", "figure2", "figure3", "figure4"];
pub(crate) const OUT: &str = "target/figures";

#[derive(clap::Args)]
pub(crate) struct Figures {
    /// The name of a config in configs/, or the path of one
    #[arg(value_name = "NAME | PATH")]
    configs: Vec<String>,
    /// Run every config in configs/
    #[arg(long, conflicts_with = "configs")]
    all: bool,
    #[command(flatten)]
    options: Options,
}

impl Figures {
    pub(crate) fn run(mut self) -> Result<ExitCode> {
        let names = match self.configs {
            _ if self.all => shipped()?,
            none if none.is_empty() => PAPER.map(str::to_owned).into(),
            names => names,
        };
        let paths = names.iter().map(|name| find(name)).collect::<Result<Vec<_>>>()?;
        self.options.out.get_or_insert_with(|| in_workspace(OUT));
        self.options.run(&paths, &Registry::default())
    }
}

/// A bare word is a shipped config; anything else is a path.
pub(crate) fn find(name: &str) -> Result<PathBuf> {
    let path = in_workspace("configs").join(format!("{name}.toml"));
    if name.contains(['.', '/', '\\']) && !shipped()?.iter().any(|known| known == name) {
        Ok(name.into())
    } else if path.is_file() {
        Ok(path)
    } else {
        bail!("there is no config `{name}`; configs/ has {}", shipped()?.join(", "))
    }
}

fn shipped() -> Result<Vec<String>> {
    let folder = in_workspace("configs");
    let mut names = Vec::new();
    for entry in folder.read_dir().with_context(|| folder.display().to_string())? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".toml").map(str::to_owned));
    }
    names.sort();
    Ok(names)
}
