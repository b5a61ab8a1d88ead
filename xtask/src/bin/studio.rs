//! `cargo xtask` with the engine linked in, to which the plain one hands some chores.

fn main() -> std::process::ExitCode {
    xtask::main()
}
