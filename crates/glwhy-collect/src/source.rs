//! Reads the lines that findings quote, and shortens their files' paths.

use crate::paths;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const LARGEST_FILE: u64 = 64 << 20;
const LONGEST_LINE: usize = 1000;

pub struct Sources {
    working_folder: Option<PathBuf>,
    /// What each file has held, the latest last. A program may be edited, built and loaded again while it runs.
    versions: HashMap<String, Vec<Version>>,
}

struct Version {
    lines: Vec<String>,
    modified: SystemTime,
    /// When the file was last found to hold this.
    last_seen: SystemTime,
}

impl Version {
    fn line(&self, number: u32) -> Option<String> {
        Some(self.lines.get((number as usize).checked_sub(1)?)?.chars().take(LONGEST_LINE).collect())
    }
}

impl Sources {
    pub fn new() -> Self {
        Self { working_folder: std::env::current_dir().ok(), versions: HashMap::new() }
    }

    /// Relative to the working folder, if the file is inside it.
    pub fn shorten(&self, file: &str) -> String {
        paths::shorten(file, self.working_folder.as_deref())
    }

    /// The line as the file was last seen to have it.
    pub fn line(&mut self, file: &str, line: u32) -> Option<String> {
        self.refresh(file).last()?.line(line)
    }

    /// The line as the file had it when the code was built. `None` if that is not known: a later line may be any other.
    pub fn line_as_built(&mut self, file: &str, line: u32, built: Option<SystemTime>) -> Option<String> {
        let versions = self.refresh(file);
        let Some(built) = built else { return versions.last()?.line(line) };
        let (latest, earlier) = versions.split_last()?;
        let spanning = earlier.iter().find(|version| (version.modified..=version.last_seen).contains(&built));
        spanning.or((latest.modified <= built).then_some(latest))?.line(line)
    }

    fn refresh(&mut self, file: &str) -> &[Version] {
        let path = self.working_folder.clone().unwrap_or_default().join(file);
        let (versions, now) = (self.versions.entry(file.to_owned()).or_default(), SystemTime::now());
        let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
        match (modified(&path), versions.last_mut()) {
            (Some(time), Some(latest)) if time == latest.modified => latest.last_seen = now,
            (Some(_), _) => {
                let lines = read_lines(&path).unwrap_or_default();
                // The time is taken after the text, so that an edit in between cannot pass for the older text.
                versions.extend(modified(&path).map(|modified| Version { lines, modified, last_seen: now }));
            }
            (None, _) => {}
        }
        versions
    }
}

fn read_lines(path: &Path) -> Option<Vec<String>> {
    fs::metadata(path).ok().filter(|metadata| metadata.is_file() && metadata.len() <= LARGEST_FILE)?;
    let bytes = fs::read(path).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines().map(str::to_owned).collect())
}
