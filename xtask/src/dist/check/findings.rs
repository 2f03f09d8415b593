//! Compares what glwhy prints with the mistakes that a source file is known to have.

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

/// Places such as `main.c:12`, in the order in which they are found.
pub struct Mistakes(Vec<String>);

impl Mistakes {
    /// One on the first line that holds each of `texts`.
    pub fn at(source: &Path, texts: &[&str]) -> Result<Self> {
        let name = source.file_name().unwrap_or_default().display();
        let code = fs::read_to_string(source).with_context(|| format!("cannot read {}", source.display()))?;
        let place = |text: &&str| {
            let index = code.lines().position(|line| line.contains(text));
            Ok(format!("{name}:{}", index.with_context(|| format!("{name} has no `{text}`"))? + 1))
        };
        texts.iter().map(place).collect::<Result<_>>().map(Self)
    }

    /// Fails unless the command succeeds, and shows these errors or warnings and no other.
    pub fn are_found_by(&self, command: &mut Command) -> Result<()> {
        let Output { status, stderr, .. } = command.output().with_context(|| format!("cannot start {command:?}"))?;
        let said = String::from_utf8_lossy(&stderr);
        ensure!(
            status.success() && places(&said) == self.0,
            "{command:?} should succeed and show findings at {:?}; it ended with {status} and said:\n{said}",
            self.0
        );
        Ok(())
    }
}

/// The file's name and the line of each error and warning, or nothing for one that has no place.
fn places(said: &str) -> Vec<&str> {
    let finding = Regex::new(r"(?m)^(?:error|warning)\[.*(?:\n *--> (?:.*[/\\])?([^:\n]+:\d+))?").expect("it is valid");
    finding.captures_iter(said).map(|found| found.get(1).map_or("", |place| place.as_str())).collect()
}

#[test]
fn each_error_and_warning_gives_its_own_place() {
    let said = "error[a]: one\r\n  --> C:\\my game\\main.c:12\r\n\r\nnote[b]: two\n --> x.c:1:1\n\
                warning[c]: three\n   = note: x.c:2\nwarning[d]: four\n   --> /src/x.c:120:5\n";
    assert_eq!(places(said), ["main.c:12", "", "x.c:120"]);
}
