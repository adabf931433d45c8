use std::io;
use std::path::PathBuf;

use regpat_core::TemplateId;
use regpat_io::Input;
use regpat_templates::TemplateFileError;

/// Why a job on files failed. Each message names the file, and the line if there is one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input cannot be read.
    #[error(transparent)]
    Input(#[from] regpat_io::Error),
    /// The inputs hold only blank lines, or none. This is the input's name, if there is only one.
    #[error(
        "{}there is nothing to learn from: the input is empty or blank",
        .0.as_ref().map(|input| format!("{input}: ")).unwrap_or_default()
    )]
    Empty(Option<String>),
    /// The input of this name is FASTA or FASTQ, and others are text.
    #[error("{0}: these are sequences, and cannot be mined together with text")]
    SequencesAmongText(String),
    /// Files of reads are mates, and do not go together.
    #[error(transparent)]
    Mates(#[from] crate::MateError),
    /// Records cannot be chosen by their times.
    #[error(transparent)]
    Time(#[from] crate::TimeError),
    /// No line has the field of this name.
    #[error("no line has the field `{0}`: it must be a key of JSON or key=value lines")]
    NoField(String),
    /// With this input, a [`Corpus`](crate::Corpus) would pass its limit.
    #[error("{input}: too much to learn from, so take a part: the limit is {} GiB", .limit >> 30)]
    CorpusTooLarge {
        /// The input's name.
        input: String,
        /// The limit, in bytes.
        limit: u64,
    },
    /// With this input, a [`Corpus`](crate::Corpus) does not fit in memory.
    #[error("{0}: too much to learn from, so take a part: out of memory")]
    OutOfMemory(String),
    /// A comparison was given no old log.
    #[error("there is nothing to compare with: name an old log, and then the new one")]
    NoBaseline,
    /// The folder or the zip archive of this name holds no text.
    #[error("{0}: there is no text in it")]
    NoLogs(String),
    /// The log of this name, which was to be compared, is blank.
    #[error("{0}: there is nothing to compare: it is empty or blank")]
    NothingToCompare(String),
    /// The file of this name, which was to be compared, is not text.
    #[error("{0}: this is a binary file, not a log")]
    Binary(String),
    /// The logs of a comparison are the files of these two folders, as a shell lists them.
    #[error("these are the files of two folders: to compare those, name them alone, as `{0} {1}`")]
    TwoFolders(String, String),
    /// Templates were saved for one field, and are used for another.
    #[error("{input}: its templates are of the field `{saved}`, and not of `{asked}`")]
    OtherField {
        /// The file's name.
        input: String,
        /// The field that it gives.
        saved: String,
        /// The field that was asked for, or that another file gives.
        asked: String,
    },
    /// The file of this name, which was to be the new log, holds templates.
    #[error(
        "{0}: this is a file of templates, which can only stand for an old log; the new log comes last"
    )]
    TemplatesAsNew(String),
    /// The input of this name, which was to be followed, holds runs of symbols.
    #[error(
        "{0}: these are sequences, whose structure shows only in many at once; mine them whole, and do not follow them"
    )]
    FollowingReads(String),
    /// A line of a template file is no template.
    #[error("{input}: {cause}")]
    TemplateFile {
        /// The file's name.
        input: String,
        /// The line, and what is wrong with it.
        cause: TemplateFileError,
    },
    /// A template file is too large to be one.
    #[error("{input}: larger than the limit of {} MiB for a file of templates", .limit >> 20)]
    TemplateFileTooLarge {
        /// The file's name.
        input: String,
        /// The limit, in bytes.
        limit: usize,
    },
    /// The template file of this name has only comments.
    #[error("{0}: there are no templates in it")]
    NoTemplates(String),
    /// A template was asked for by an id that none has.
    #[error("no template has the id {0}")]
    NoSuchId(TemplateId),
    /// Templates or a page cannot be saved. The file is as it was.
    #[error("cannot save to {}: {cause}", .path.display())]
    Save {
        /// The place.
        path: PathBuf,
        /// The cause.
        cause: SaveError,
    },
}

/// Why templates or a page cannot be saved somewhere.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The system refuses.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The path is `-`.
    #[error("name a file, such as /dev/stdout")]
    Dash,
    /// The path is a folder's.
    #[error("this is a folder")]
    Folder,
    /// The path ends in `.gz` or the like.
    #[error("it would be saved as plain text, and this is an archive's name")]
    ArchiveName,
    /// The file is one of the inputs.
    #[error("it is one of the files to mine")]
    Input,
    /// The templates are those of several mates.
    #[error("a file of templates is for one mate; mine each by itself to save it")]
    Mates,
    /// The file is not of this sort, or is not regpat's.
    #[error("it exists, and is no {0} that regpat wrote; choose another name")]
    Foreign(&'static str),
}

impl Error {
    /// [`Error::Empty`], for these inputs.
    pub fn empty(inputs: &[Input]) -> Self {
        Self::Empty(if let [only] = inputs { Some(only.to_string()) } else { None })
    }
}
