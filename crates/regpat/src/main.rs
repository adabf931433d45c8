//! The `regpat` command.

fn main() -> std::process::ExitCode {
    regpat::cli::run(std::env::args_os()).into()
}
