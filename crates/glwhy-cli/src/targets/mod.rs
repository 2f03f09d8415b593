//! Targets: the built-in ones, and the files that users keep.

mod built_in;
mod file;
mod listing;
mod resolve;
mod survey;

pub use listing::listing;
pub use resolve::Resolved;
pub use survey::survey;

use crate::{rules, stored};
use anyhow::{Context, bail};
use glwhy_report::Report;
use std::path::{Path, PathBuf};

const LARGEST_MIB: u64 = 1;

/// What `--target` was given: a built-in name, or else a file.
#[derive(Clone, serde::Deserialize)]
pub struct Choice(PathBuf);

#[derive(clap::Args)]
pub struct TargetOption {
    /// Judge against another platform: macos, gl2.1 to gl4.6, es2.0 to es3.2, webgl1, webgl2, or a target file
    #[arg(long, value_name = "NAME|FILE", value_parser = |text: &str| Ok::<_, String>(Choice(text.into())))]
    pub target: Option<Choice>,
}

impl Choice {
    fn built_in(&self) -> Option<&'static str> {
        built_in::text(&self.0.to_str()?.to_lowercase())
    }

    pub fn file(&self) -> Option<&Path> {
        self.built_in().is_none().then_some(&self.0)
    }

    /// For a choice that stands in a file of this folder.
    pub fn relative_to(self, folder: &Path) -> Self {
        self.file().map(|path| Self(folder.join(path))).unwrap_or(self)
    }

    pub fn load(&self) -> anyhow::Result<Resolved> {
        if let Some(text) = self.built_in() {
            return resolve::resolve(text);
        }
        let name = self.0.file_name().unwrap_or_default().to_string_lossy();
        if !self.0.exists() && !name.ends_with(".toml") {
            let advice = built_in::nearest(&name)
                .map(|it| format!("did you mean `{it}`?"))
                .or(rules::did_you_mean(&name, built_in::names()));
            let all = || format!("the names are {}", built_in::names().collect::<Vec<_>>().join(", "));
            bail!("no target or file is named `{}`; {}", self.0.display(), advice.unwrap_or_else(all));
        }
        let text = stored::text(&self.0, LARGEST_MIB);
        text.and_then(|text| resolve::resolve(&text)).with_context(|| format!("cannot use {}", self.0.display()))
    }
}

/// A program may refuse to go on, or crash, for what it was shown.
pub fn remark_on_failure(report: &Report) -> Option<String> {
    let target = report.target.as_ref().filter(|_| report.exit.as_ref().is_some_and(|it| it.status != 0))?;
    Some(format!("the program was shown {target}; if it ends well without --target, it needs more than that has"))
}
