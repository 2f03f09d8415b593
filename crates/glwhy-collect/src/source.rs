//! Reads the lines that findings quote, and shortens their files' paths.

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

const LARGEST_FILE: u64 = 64 << 20;
const LONGEST_LINE: usize = 1000;

pub struct Sources {
    working_folder: Option<PathBuf>,
    lines: HashMap<String, Vec<String>>,
}

impl Sources {
    pub fn new() -> Self {
        Self { working_folder: std::env::current_dir().ok(), lines: HashMap::new() }
    }

    /// Relative to the working folder, if the file is inside it.
    pub fn shorten(&self, file: &str) -> String {
        let path = Path::new(file);
        // An out-of-tree build records `build/../src/main.c`.
        let roundabout = path.is_absolute() && path.components().any(|part| part == Component::ParentDir);
        let direct = if roundabout { fs::canonicalize(path).ok() } else { None };
        let path = direct.as_deref().unwrap_or(path);
        let inside = self.working_folder.as_ref().filter(|folder| folder.parent().is_some());
        inside.and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path).to_string_lossy().into_owned()
    }

    pub fn line(&mut self, file: &str, line: u32) -> Option<String> {
        let path = self.working_folder.clone().unwrap_or_default().join(file);
        let lines = self.lines.entry(file.to_owned()).or_insert_with(|| read_lines(&path).unwrap_or_default());
        Some(lines.get((line as usize).checked_sub(1)?)?.chars().take(LONGEST_LINE).collect())
    }
}

fn read_lines(path: &Path) -> Option<Vec<String>> {
    fs::metadata(path).ok().filter(|metadata| metadata.is_file() && metadata.len() <= LARGEST_FILE)?;
    let bytes = fs::read(path).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines().map(str::to_owned).collect())
}
