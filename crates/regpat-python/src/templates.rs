//! `regpat.mine`, and what it gives.

use std::path::PathBuf;

use pyo3::prelude::*;
use regpat::{
    Input, Logs, MineOptions, Mining, PageSaving, Profile, Reading, Saving, Template, TemplateSet,
    Window, json,
};

use crate::convert::{choice, reading, thread_count};
use crate::error::{guarded, invalid, raised};
use crate::job::Job;
use crate::page::Page;
use crate::source::{Source, files, inputs};

#[pyclass(frozen, module = "regpat._native")]
#[derive(Default)]
pub(crate) struct Templates {
    pub(crate) all: Vec<Template>,
    pub(crate) reading: Reading,
    /// Whether they come from a file of plain patterns, which see each line alone and as it is.
    pub(crate) is_plain: bool,
    pub(crate) profiles: Vec<Profile>,
    /// The names of the inputs.
    pub(crate) names: Vec<String>,
    /// The mined files. What is saved is as private as they are.
    pub(crate) files: Vec<PathBuf>,
    #[pyo3(get)]
    pub(crate) skipped: Vec<String>,
    #[pyo3(get)]
    pub(crate) without_field: u64,
    #[pyo3(get)]
    pub(crate) given_up: u64,
    #[pyo3(get)]
    pub(crate) doubt: Option<&'static str>,
}

#[pymethods]
impl Templates {
    #[staticmethod]
    fn mine(
        py: Python,
        sources: Vec<Source>,
        input: Option<&str>,
        known: Option<&Self>,
        field: Option<String>,
        single_lines: bool,
        values: bool,
        save: Option<PathBuf>,
        html: Option<PathBuf>,
        threads: Option<i64>,
        since: Option<String>,
        until: Option<String>,
    ) -> PyResult<Self> {
        let job = Job::new();
        let inputs = inputs(sources, input, &job)?;
        let (asked, saved) = (reading(field, single_lines)?, known.map(Self::set));
        let reading = regpat::reading_with(&asked, &saved.unwrap_or_default(), "templates");
        let options = MineOptions {
            per_line: values || html.is_some(),
            reading: reading.map_err(raised)?,
            known: known.map(|known| known.all.clone()).unwrap_or_default(),
            threads: thread_count(threads)?,
            ..Default::default()
        };
        let mine = move || -> Result<Self, regpat::Error> {
            let Logs { inputs, skipped, .. } = Logs::of(inputs)?;
            // A place where nothing can be saved is refused before the lines are read.
            let saving = save.map(|path| Saving::to(path, &inputs)).transpose()?;
            let page = html.map(|path| PageSaving::to(path, &inputs)).transpose()?;
            let inputs = Window { since, until }.select_some(inputs)?;
            let mining = Mining::of(&inputs, &options)?;
            let all = mining.templates().to_vec();
            saving.map(|saving| saving.reading(options.reading.clone()).write(&all)).transpose()?;
            let profiles = if options.per_line { mining.profiles(&inputs)? } else { Vec::new() };
            let of_templates = || regpat::Page::of_templates(&all, &profiles, &inputs);
            page.map(|page| page.write(of_templates())).transpose()?;
            Ok(Self {
                all,
                reading: options.reading,
                is_plain: false,
                profiles,
                names: inputs.iter().map(Input::to_string).collect(),
                files: files(&inputs),
                skipped,
                without_field: mining.without_field().map_or(0, |lines| lines.count),
                given_up: mining.given_up(),
                doubt: mining.doubt(),
            })
        };
        job.run(py, || mine().map_err(raised))
    }

    #[staticmethod]
    fn load(
        py: Python,
        path: PathBuf,
        field: Option<String>,
        single_lines: bool,
    ) -> PyResult<Self> {
        let (job, reading) = (Job::new(), reading(field, single_lines)?);
        let file = Input::new(path).with_stop(job.stop.clone());
        job.run(py, move || {
            let names = vec![file.to_string()];
            let set = regpat::read_templates(file).map_err(raised)?;
            let reading = regpat::reading_with(&reading, &set, &names[0]).map_err(raised)?;
            let (all, is_plain) = (set.templates().to_vec(), set.is_plain());
            Ok(Self { all, reading, is_plain, names, ..Self::default() })
        })
    }

    /// Takes what `__getnewargs__` gives.
    #[new]
    fn new(
        file: &[u8],
        field: Option<String>,
        single_lines: bool,
        is_plain: bool,
    ) -> PyResult<Self> {
        let all = guarded(|| TemplateSet::parse(file).map_err(invalid))?.templates().to_vec();
        Ok(Self { all, reading: reading(field, single_lines)?, is_plain, ..Self::default() })
    }

    fn __getnewargs__(&self) -> PyResult<(Vec<u8>, Option<&str>, bool, bool)> {
        Ok((self.file()?, self.reading.field.as_deref(), self.reading.single_lines, self.is_plain))
    }

    /// The text of their file.
    fn file(&self) -> PyResult<Vec<u8>> {
        let set = TemplateSet::of_templates(self.all.clone()).with_reading(self.reading.clone());
        guarded(|| set.to_file(b"").map_err(invalid))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let inputs: Vec<_> = self.files.iter().map(Input::new).collect();
        let save = || Saving::to(path, &inputs)?.reading(self.reading.clone()).write(&self.all);
        py.detach(|| guarded(|| save().map_err(raised)))
    }

    fn read_structure(&self) -> PyResult<String> {
        guarded(|| Ok(regpat::read_structures(&self.all).map_err(invalid)?.0))
    }

    fn cutadapt_options(&self) -> PyResult<String> {
        guarded(|| Ok(regpat::trimming(&self.all).map_err(invalid)?.options))
    }

    /// For each template, whether it has under 2% of the records.
    fn odd(&self) -> Vec<bool> {
        let total = self.all.iter().map(|template| template.count).sum();
        self.all.iter().map(|template| template.is_odd(total)).collect()
    }

    /// The templates at these indices.
    fn only(&self, places: Vec<usize>) -> Self {
        Self {
            all: places.iter().filter_map(|&at| self.all.get(at)).cloned().collect(),
            profiles: places.iter().filter_map(|&at| self.profiles.get(at)).cloned().collect(),
            reading: self.reading.clone(),
            names: self.names.clone(),
            files: self.files.clone(),
            skipped: self.skipped.clone(),
            ..*self
        }
    }

    /// For each template, its id and those that it had before it was widened.
    fn ids(&self) -> Vec<Vec<String>> {
        let ids = |one: &Template| {
            [&one.id].into_iter().chain(&one.former_ids).map(ToString::to_string).collect()
        };
        self.all.iter().map(ids).collect()
    }

    fn __len__(&self) -> usize {
        self.all.len()
    }

    /// The pattern of the template at this place, and its JSON.
    fn template(&self, at: usize, format: &str) -> PyResult<(String, String)> {
        let format = choice("format", format)?;
        guarded(|| {
            let profile = self.profiles.get(at..=at).unwrap_or_default();
            let list = json::templates_with_values(&self.all[at..=at], profile, format);
            Ok((self.all[at].pattern.to_string(), list[0].to_string()))
        })
    }

    fn page(&self, py: Python) -> PyResult<Page> {
        let inputs: Vec<_> = self.names.iter().map(Input::new).collect();
        let page = || regpat::Page::of_templates(&self.all, &self.profiles, &inputs);
        py.detach(|| guarded(|| Ok(Page(page(), self.files.clone()))))
    }
}

impl Templates {
    pub(crate) fn set(&self) -> TemplateSet {
        match self.is_plain {
            true => TemplateSet::new(self.all.iter().map(|one| one.pattern.clone()).collect()),
            false => TemplateSet::of_templates(self.all.clone()).with_reading(self.reading.clone()),
        }
    }
}
