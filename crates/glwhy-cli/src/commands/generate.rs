//! `glwhy generate`: the files that packagers install beside the command.

use anyhow::Context;
use clap_complete::Shell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Write the man pages and shell completions
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Arguments {
    /// The `share` folder to write them under
    folder: PathBuf,
}

pub fn run(arguments: Arguments, command: clap::Command) -> anyhow::Result<ExitCode> {
    write(&arguments.folder, command).with_context(|| format!("cannot write to {}", arguments.folder.display()))?;
    Ok(ExitCode::SUCCESS)
}

fn write(share: &Path, mut command: clap::Command) -> std::io::Result<()> {
    let completions = [
        (Shell::Bash, "bash-completion/completions", "glwhy"),
        (Shell::Zsh, "zsh/site-functions", "_glwhy"),
        (Shell::Fish, "fish/vendor_completions.d", "glwhy.fish"),
    ];
    let manual = share.join("man/man1");
    fs::create_dir_all(&manual)?;
    clap_mangen::generate_to(command.clone(), manual)?;
    for (shell, folder, name) in completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command, "glwhy", &mut script);
        fs::create_dir_all(share.join(folder))?;
        fs::write(share.join(folder).join(name), script)?;
    }
    Ok(())
}
