//! Lines of source, and the frames of a call stack.

use crate::shorten::file_name;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A place in a source file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: Option<u32>,
    /// The line itself, so that a saved report reads the same once the file has changed.
    pub text: Option<String>,
    /// Stands in for `text` where the file has changed since the build, so that its line may not be the one that ran.
    pub digest: Option<String>,
}

impl Location {
    /// FNV-1a of a line without its white space. Baselines hold these, so it must not change.
    pub fn digest_of(text: &str) -> String {
        let bytes = text.split_whitespace().flat_map(str::bytes);
        let hash =
            bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        format!("{hash:016x}")
    }

    /// The index of the first frame that is on this line.
    pub fn index_in(&self, stack: &[Frame]) -> Option<usize> {
        stack.iter().position(|frame| frame.file.as_ref() == Some(&self.file) && frame.line == Some(self.line))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

/// One frame of a call stack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Frame {
    pub function: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    /// The executable or shared library.
    pub module: Option<String>,
    /// The address, relative to where the module was loaded.
    pub offset: Option<u64>,
    /// Whether this is the user's own code, and not a loader, a binding or a system library.
    pub user: bool,
}

impl Frame {
    /// The name of the module's file, without its folder.
    pub fn module_name(&self) -> Option<&str> {
        self.module.as_deref().map(file_name)
    }
}

/// `draw at src/main.c:12`, or `draw (game+0x11a9)` where there is no debug info.
impl fmt::Display for Frame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let address = self.offset.map(|offset| match self.module_name() {
            Some(module) => format!("{module}+{offset:#x}"),
            None => format!("{offset:#x}"),
        });
        match (&self.function, self.file.as_ref().zip(self.line), address) {
            (Some(function), Some((file, line)), _) => write!(formatter, "{function} at {file}:{line}"),
            (None, Some((file, line)), _) => write!(formatter, "{file}:{line}"),
            (Some(function), None, Some(address)) => write!(formatter, "{function} ({address})"),
            (Some(function), None, None) => formatter.write_str(function),
            (None, None, address) => formatter.write_str(address.as_deref().unwrap_or("unknown code")),
        }
    }
}

/// An earlier place that bears on a finding's cause.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Related {
    pub message: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub text: Option<String>,
    /// Module, symbol and offset, where there is no debug info.
    pub symbol: Option<String>,
    pub stack: Vec<Frame>,
    /// For a line in a helper, the frame of `stack` that tells this call from the others made through that line.
    pub caller: Option<Location>,
}

/// A call stack that an earlier event of the same process described. 0 is "unknown".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SiteId(pub u32);
