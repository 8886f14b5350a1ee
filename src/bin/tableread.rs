//! The command line. It carries the reference agent too, since `cargo run` builds only one binary.

use std::env::args_os;
use std::process::ExitCode;

/// It lets `serve` answer about an eighth more large requests than glibc's allocator does.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match args_os().nth(1) {
        Some(first) if first == "reference-agent" => {
            tableread_reference_agent::main(args_os().skip(1))
        }
        _ => tableread::command_line(),
    }
}
