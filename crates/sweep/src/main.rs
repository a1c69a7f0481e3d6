use std::process::ExitCode;

fn main() -> ExitCode {
    sweep::cli::main(std::env::args_os()).into()
}
