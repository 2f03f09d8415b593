//! What the layer tells its collector.
//!
//! The layer knows call stacks only as addresses; the collector turns them into source lines.

use crate::inspection::News;
use glwhy_report::capture::Capture;
use glwhy_report::pixel::Pixel;
use glwhy_report::{ContextInfo, Finding, Frame, SiteId};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::{CStr, c_void};
use std::time::SystemTime;

/// An observation's number in its process, and its index in [`Counters::counts`](crate::counters::Counters::counts).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ObservationId(pub u32);

/// A finding whose places are still call sites.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Observation {
    /// Without `count` and all that has a place in the program.
    pub finding: Finding,
    pub site: SiteId,
    pub related: Vec<(String, SiteId)>,
    /// The observation that this one only follows from.
    pub root: Option<ObservationId>,
    pub distinction: Distinction,
    /// Stands for the objects that the observation is about, within its process. Empty if it is about none.
    pub subjects: String,
    /// The observation is only a note if a library's compiled code made the first related call.
    pub needs_own_cause: bool,
    /// The whole text of the shaders that `finding.shader` quotes, by origin, for finding their files.
    pub sources: Vec<(String, String)>,
}

/// Tells apart mistakes that share a rule and a call stack. It holds no object's number, no count and no offset, so it
/// is the same for every object of a loop.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Distinction {
    /// Observations that differ in this are never one finding, such as two faulty lines of GLSL.
    pub text: String,
    /// The variables, parameters and constants that are involved, sorted.
    pub names: Vec<String>,
    pub cause: Option<Cause>,
}

/// The earlier call that a mistake goes back to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cause {
    pub site: SiteId,
    /// Whether the mistake lies there, whichever call shows it. If not, the call that shows it may be the one at fault.
    pub is_certain: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    /// When the process's program was loaded. A script that changed later may not be the one that runs.
    Started(SystemTime),
    /// Code at addresses `start..end` belongs to the file at `path`, whose own addresses are lower by `bias`.
    Module {
        path: String,
        start: u64,
        end: u64,
        bias: u64,
        build: Build,
    },
    /// The module that began at this address is gone.
    Unloaded {
        start: u64,
    },
    /// Return addresses, innermost first and from outside glwhy, and the frames of an interpreter if there is one.
    Site {
        id: SiteId,
        addresses: Vec<u64>,
        script: Vec<Frame>,
    },
    /// Files that the program has opened for reading, oldest first. A shader may have come from one.
    Opened(Vec<String>),
    /// A context became current for the first time.
    Context(ContextInfo),
    /// Show this now. It replaces a held observation with the same id.
    Report(ObservationId, Box<Observation>),
    /// Show this at the end of the run, unless it is withdrawn, replaced or reported first.
    Hold(ObservationId, Box<Observation>),
    /// Takes back a held or a reported observation.
    Withdraw(ObservationId),
    /// One more sighting of an observation that has no place in the counters.
    Counted(ObservationId),
    /// The count of such an observation is 0 again.
    CountCleared(ObservationId),
    /// Observations like this one, at its site, are left out because they passed the limit that the text tells of.
    Dropped(String, Box<Observation>),
    /// Findings of any kind may be missing, for the reason given.
    Lost(String),
    /// Something was left out because it passed a limit.
    Cut(String),
    /// A cut that changes as the run goes on. It replaces the process's last one on `topic`; no `text` withdraws that.
    Unexamined {
        topic: String,
        text: Option<String>,
    },
    /// Asks which of the questions about lines this call stack answers to. The reply lists their indices.
    Inquiry(SiteId),
    /// The program has called a null pointer here. The reply lists the registry's functions that the line names.
    NullCall(SiteId),
    Answer(Box<Answer>),
    Inspection(News),
    /// What long work the program waits for, or `None` when that is over.
    Progress(Option<String>),
}

/// What the layer says to a question about a frame. Its places are still call sites.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub question: Question,
    pub content: AnswerContent,
    /// Of the answers to one question, the one with the highest standing holds, and of those the last.
    pub standing: Standing,
    /// The whole text of the shaders that it quotes, by origin.
    pub sources: Vec<(String, String)>,
}

/// By its index in [`Settings`](crate::settings::Settings).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Question {
    Draw(usize),
    Pixel(usize),
    Capture(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum AnswerContent {
    /// One for each target that matching draws went to.
    Draws(Vec<Observation>),
    /// No draw matched. These are the groups and labels, and the call sites, of those that ran.
    Unmatched {
        names: Vec<String>,
        sites: Vec<SiteId>,
    },
    Pixel(Pixel),
    Capture(Capture),
    /// Why there is no answer.
    Refusal(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Standing {
    Refused,
    /// Of a read-back in a context that has not swapped, or of a frame with no draw.
    StandIn,
    /// Of the first frame, where none was named.
    Early,
    Final,
}

/// Tells the file that a module was loaded from apart from a later build at the same path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Build {
    /// The linker's build id. Empty if there is none.
    pub id: Vec<u8>,
    /// When the file was last written, as of the first GL call that came through the module.
    pub modified: Option<SystemTime>,
}

/// The command's preload library exports this function, `fn(SeenReceiver, *mut c_void)`, for the `glwhy` library. It
/// calls the receiver with its second argument, and the address and length of a [`Seen`] in JSON.
pub const SEEN_FUNCTION: &CStr = c"glwhy_preload_seen";

pub type SeenReceiver = unsafe extern "C" fn(*mut c_void, *const u8, usize);

/// What the command's layer has seen of a process.
#[derive(Default, Serialize, Deserialize)]
pub struct Seen {
    pub events: Vec<Event>,
    /// By observation.
    pub counts: BTreeMap<u32, u64>,
}
