//! The reference agent on its own.

fn main() -> std::process::ExitCode {
    tableread_reference_agent::main(std::env::args_os())
}
