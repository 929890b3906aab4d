//! The `parsimon` binary.

fn main() -> std::process::ExitCode {
    parsimon::main()
}
