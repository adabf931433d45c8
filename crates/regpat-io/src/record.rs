//! From text to records. A FASTA or FASTQ record becomes one line, its sequence in upper case, so
//! that a job need not know what kind of file it reads.

mod block;
mod kind;
mod lines;
mod sequences;
mod sifted;
mod whole;

pub use self::block::{Block, Record};
pub(crate) use self::kind::Guess;
pub use self::kind::Kind;
pub(crate) use self::lines::Lines;
pub(crate) use self::sequences::Sequences;
pub use self::sifted::Sieve;
pub(crate) use self::sifted::Sifted;
pub(crate) use self::whole::Whole;
