//! The `funblocks` command. It does all the I/O, and only renders what `analysis` answers.

mod choosing;
mod cli;
mod dap;
mod evaluating;

mod files;
mod includes;
mod lsp;
mod page;

fn main() -> std::process::ExitCode {
    cli::run()
}
