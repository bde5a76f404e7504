//! The `cardlab` command.

fn main() -> std::process::ExitCode {
    cardlab::main(&cardlab::Registry::new())
}
