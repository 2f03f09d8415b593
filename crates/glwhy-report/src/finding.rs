//! A finding, as the JSON report stores it.

use crate::capture::{Age, InputKind};
use crate::{Frame, Location, Picture, Place, Related};
use serde::{Deserialize, Serialize};
use std::fmt;

/// How sure it is that a finding is a mistake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Legal and perhaps meant.
    #[default]
    Note,
    /// Legal, but there is evidence in this run that it is a mistake.
    Warning,
    /// GL refused a call, a shader failed, or the result is undefined.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// One mistake, however often it was repeated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    pub rule: String,
    pub severity: Severity,
    pub count: u64,
    /// The name of the error that GL raised, if it raised one.
    pub gl_error: Option<String>,
    pub message: String,
    /// A few words to print under the guilty line, in place of the error's name.
    pub label: Option<String>,
    /// Facts seen in this run.
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub driver_message: Option<String>,
    /// The GL function at fault, as the program named it.
    pub function: Option<String>,
    /// The call with its decoded arguments and the objects that it acted on.
    pub call: Option<String>,
    /// The frame of the first sighting, counted from 1.
    pub frame: Option<u64>,
    /// The open debug groups, outermost first.
    pub groups: Vec<String>,
    /// The first frame in the user's own code.
    pub location: Option<Location>,
    /// Module, symbol and offset of that frame, where there is no debug info.
    pub symbol: Option<String>,
    /// From the innermost frame outside glwhy and the driver.
    pub stack: Vec<Frame>,
    /// The other lines at which the same mistake shows.
    pub also_at: Vec<Occurrence>,
    /// At most four earlier places that bear on the cause.
    pub related: Vec<Related>,
    pub shader: Vec<ShaderLine>,
    /// Later failures that only follow from this one.
    pub follow_ons: Vec<FollowOn>,
    /// For an examined draw, what happened to it at each stage of the pipeline.
    pub stages: Vec<Stage>,
    /// For `--why-draw`, what the draw was given.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<DrawInput>,
    pub pictures: Vec<Picture>,
    /// What a baseline knows the mistake by, beside its line. There are several where a helper goes wrong for many
    /// callers, and none in a report that was written before this field existed.
    pub signatures: Vec<Signature>,
    /// Whether the baseline holds this finding too.
    pub known: bool,
}

impl Finding {
    /// The index in `stack` of the frame that `location` stands for.
    pub fn location_frame(&self) -> Option<usize> {
        self.location.as_ref()?.index_in(&self.stack)
    }

    /// `file:line`, or module, symbol and offset where there is no debug info.
    pub fn place(&self) -> Option<String> {
        self.location.as_ref().map(Location::to_string).or_else(|| self.symbol.clone())
    }

    /// Whether it answers `--why-draw` or tells of a bug in glwhy, and so is no remark on the program's code.
    pub fn is_from_glwhy_itself(&self) -> bool {
        ["why-draw", "internal-error"].contains(&self.rule.as_str())
    }

    /// The highest severity of the finding and of what follows from it.
    pub fn gravest(&self) -> Severity {
        self.follow_ons.iter().map(|follow_on| follow_on.severity).fold(self.severity, Severity::max)
    }
}

/// A further line at which a finding's mistake shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Occurrence {
    pub function: Option<String>,
    pub location: Option<Location>,
    pub symbol: Option<String>,
    pub stack: Vec<Frame>,
}

/// What tells a mistake from others of its rule and line, in terms that outlast moved lines and renumbered objects.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Signature {
    /// The variables, parameters and constants that are involved.
    pub names: Vec<String>,
    /// The code of the earlier call that the mistake goes back to, and then of its callers.
    pub cause: Vec<String>,
    /// How many entries of `cause` it took to tell that call from the others of its run.
    pub depth: usize,
}

/// A line of GLSL, with what is wrong there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ShaderLine {
    pub message: String,
    /// What to call the source where it has no file, such as "fragment shader 2".
    pub origin: String,
    /// The file that the line came from, where one is known.
    pub file: Option<String>,
    /// Counted from 1, in `file` if there is one.
    pub line: u32,
    /// The first character to underline, counted from 1.
    pub column: Option<u32>,
    /// How many characters to underline.
    pub length: Option<u32>,
    pub text: String,
}

/// Failures of one function that follow from an earlier finding.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FollowOn {
    pub rule: String,
    pub severity: Severity,
    pub message: String,
    pub function: Option<String>,
    pub gl_error: Option<String>,
    pub location: Option<Location>,
    pub stack: Vec<Frame>,
    pub count: u64,
}

/// What happened to a draw at one stage of the pipeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub name: String,
    pub verdict: Verdict,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Passed,
    Blocked,
    /// Not reached, or no experiment is possible in this context.
    Unknown,
}

/// A texture, a uniform, a member of a block, an array of vertices or a piece of state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DrawInput {
    pub kind: InputKind,
    pub name: String,
    pub value: String,
    pub set_at: Option<Place>,
    pub age: Age,
}
