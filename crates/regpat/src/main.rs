//! The `regpat` command.

/// Mining makes many small, short-lived lists, and this takes a sixth off its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    regpat::cli::run(std::env::args_os()).into()
}
