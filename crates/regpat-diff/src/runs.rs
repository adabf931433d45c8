//! What is compared: some old runs of a program, and a new one.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;

use regpat_io::Input;
use regpat_jobs::prose::some_of;
use regpat_jobs::records::{first_block, or_one_a_core};
use regpat_jobs::{Error, Logs, Window, read_templates, reading_with};
use regpat_templates::{Reading, TemplateSet, is_template_file};

use crate::DiffOptions;

/// The most files that the name of a run lists.
const MAX_NAMED: usize = 3;

pub(crate) struct Runs {
    /// The logs of all runs, in their order. They are pinned.
    pub(crate) logs: Vec<Input>,
    pub(crate) old: Vec<Run>,
    pub(crate) new: Run,
    /// The files in their folders that are not text.
    pub(crate) skipped: Vec<String>,
    pub(crate) reading: Reading,
    pub(crate) threads: NonZeroUsize,
}

/// A log, the logs of a folder, or saved templates in their place.
pub(crate) struct Run {
    pub(crate) name: String,
    logs: Range<usize>,
    pub(crate) saved: Option<TemplateSet>,
}

impl Runs {
    pub(crate) fn open(
        old: Vec<Input>,
        new: Vec<Input>,
        options: &DiffOptions,
    ) -> Result<Self, Error> {
        let (mut all, mut reading) = (Logs::default(), options.reading.clone());
        let old = old.into_iter().map(|input| Run::open(vec![input], &Window::default(), &mut all));
        let old = old.collect::<Result<Vec<_>, _>>()?;
        let new = Run::open(new, &options.window, &mut all)?;
        if new.saved.is_some() {
            return Err(Error::TemplatesAsNew(new.name));
        }
        for run in &old {
            if let Some(saved) = &run.saved {
                reading = reading_with(&reading, saved, &run.name)?;
            }
        }
        let threads = or_one_a_core(options.threads);
        let runs = Self { logs: all.inputs, old, new, skipped: all.skipped, reading, threads };
        runs.two_folders().map_or(Ok(runs), Err)
    }

    /// The records of `logs` before `time` are the old run, and the others the new one.
    pub(crate) fn split(
        logs: Vec<Input>,
        time: &str,
        options: &DiffOptions,
    ) -> Result<Self, Error> {
        let whole = DiffOptions { window: Window::default(), ..options.clone() };
        let mut runs = Self::open(Vec::new(), logs, &whole)?;
        let before = Window { until: Some(time.into()), ..options.window.clone() };
        let after = Window { since: Some(time.into()), ..options.window.clone() };
        let after = after.select_some(runs.logs.clone())?;
        runs.logs = before.select_some(runs.logs)?;
        let (name, count) = (format!("{} before {time}", runs.new.name), runs.logs.len());
        runs.old.push(Run { name, logs: 0..count, saved: None });
        runs.new.logs = count..count + after.len();
        runs.logs.extend(after);
        Ok(runs)
    }

    pub(crate) fn logs_of(&self, run: &Run) -> &[Input] {
        &self.logs[run.logs.clone()]
    }

    pub(crate) fn old_logs(&self) -> &[Input] {
        &self.logs[..self.new.logs.start]
    }

    pub(crate) fn new_logs(&self) -> &[Input] {
        self.logs_of(&self.new)
    }

    /// The path of the log of `run`, if that is the file that was named.
    fn only_file(&self, run: &Run) -> Option<&Path> {
        let [only] = self.logs_of(run) else { return None };
        only.file().filter(|_| only.to_string() == run.name)
    }

    /// The error for `good/* bad/*`, in which most files of `bad` would pass for old ones.
    fn two_folders(&self) -> Option<Error> {
        let paths = self.old.iter().chain([&self.new]).map(|run| self.only_file(run));
        let paths: Vec<_> = paths.collect::<Option<_>>()?;
        let folders: Vec<_> = paths.chunk_by(|a, b| a.parent() == b.parent()).collect();
        let [good, bad @ [siblings @ .., new]] = &folders[..] else { return None };
        let is_rotated = |old: &&Path| old.to_string_lossy().starts_with(&*new.to_string_lossy());
        let is_in_both = |old: &&Path| good.iter().any(|good| good.file_name() == old.file_name());
        let is_listed = !siblings.iter().all(is_rotated) && good.len() > 1;
        let folder = |paths: &[&Path]| Some(paths[0].parent()?.display().to_string());
        let names = [folder(good)?, folder(bad)?];
        let [good, bad] = names.map(|name| if name.is_empty() { ".".into() } else { name });
        (is_listed || siblings.iter().any(is_in_both)).then_some(Error::TwoFolders(good, bad))
    }
}

impl Run {
    /// Adds its logs to `all`, as far as they are in `window`.
    fn open(inputs: Vec<Input>, window: &Window, all: &mut Logs) -> Result<Self, Error> {
        if inputs.is_empty() {
            return Err(Error::Empty(None));
        }
        let name = some_of(inputs.iter().map(Input::to_string), MAX_NAMED);
        let mut logs = Logs::of(inputs)?;
        all.skipped.append(&mut logs.skipped);
        let (mut logs, mut saved) = (logs.inputs, None);
        logs.iter().try_for_each(Input::pin)?;
        if let [only] = &logs[..]
            && is_template_file(first_block(only)?.text())
        {
            saved = logs.pop().map(read_templates).transpose()?;
        }
        let start = all.inputs.len();
        all.inputs.extend(if saved.is_some() { logs } else { window.select_some(logs)? });
        Ok(Self { name, logs: start..all.inputs.len(), saved })
    }
}
