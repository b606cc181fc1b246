//! The `montecarlo` command.

fn main() -> std::process::ExitCode {
    montecarlo::internal::main()
}
