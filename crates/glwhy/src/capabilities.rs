//! What a context offers.

use glwhy_gl::consts::*;
use glwhy_gl::debug::DebugApi;
use glwhy_gl::{Api, Func, Gl};
use std::collections::BTreeSet;
use std::fmt;

/// Something that a context may lack. It counts only if the context advertises it and the loader gave its functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// Debug messages, through either of the next two.
    DebugOutput,
    /// `KHR_debug`, which is part of OpenGL 4.3 and OpenGL ES 3.2.
    KhrDebug,
    /// `ARB_debug_output`. By itself it has no labels, groups, markers or notifications.
    ArbDebugOutput,
    /// Object labels, through `KHR_debug` or `EXT_debug_label`.
    Labels,
    /// Debug groups and markers, through `KHR_debug` or `EXT_debug_marker`.
    Groups,
    /// Shader and program objects.
    Shaders,
    /// Program pipeline objects.
    Pipelines,
    /// `glGetGraphicsResetStatus`, under any suffix.
    Robustness,
    /// The context was created with `GL_LOSE_CONTEXT_ON_RESET`, so it tells of resets.
    ResetNotification,
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::DebugOutput => "debug output",
            Self::KhrDebug => "KHR_debug",
            Self::ArbDebugOutput => "ARB_debug_output",
            Self::Labels => "object labels",
            Self::Groups => "debug groups",
            Self::Shaders => "shaders",
            Self::Pipelines => "program pipelines",
            Self::Robustness => "reset status",
            Self::ResetNotification => "reset notification",
        })
    }
}

/// The kind of GL that a context has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// Desktop OpenGL with the fixed-function pipeline.
    Compatibility,
    /// Desktop OpenGL without it: a core profile, or a forward-compatible context.
    Core,
    /// OpenGL ES.
    Es,
}

/// The limits of debug output. Each is `None` where the context states none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The most bytes in a message, a marker or a group's name, without a NUL.
    pub message_length: Option<usize>,
    /// The most messages that wait in the driver's log.
    pub logged_messages: Option<usize>,
    /// The most groups that can be open at once.
    pub open_groups: Option<usize>,
    /// The most bytes in a label, without a NUL.
    pub label_length: Option<usize>,
}

/// A context as it was granted, which may differ from what was asked for.
///
/// ```
/// # let (_window, _gl, toolkit) = glwhy_testkit::doc_context!();
/// let capabilities = toolkit.capabilities();
/// if capabilities.has(glwhy::Feature::Labels) {
///     println!("a label holds up to {:?} bytes", capabilities.limits.label_length);
/// }
/// assert!(capabilities.version >= (3, 3));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Capabilities {
    /// The major and the minor version.
    pub version: (u8, u8),
    /// Core, compatibility or ES.
    pub profile: Profile,
    /// `GL_VERSION`.
    pub version_text: String,
    /// `GL_VENDOR`.
    pub vendor: String,
    /// `GL_RENDERER`.
    pub renderer: String,
    /// Whether this is a debug context. Before OpenGL 3.0 and OpenGL ES 3.2 that cannot be asked, and this is false.
    pub is_debug: bool,
    /// Whether this is a no-error context, whose error queue stays empty whatever the program does wrong.
    pub is_no_error: bool,
    /// The limits of debug output.
    pub limits: Limits,
    features: Vec<Feature>,
    extensions: BTreeSet<String>,
}

impl Capabilities {
    /// Whether the context has a feature.
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// Whether the context advertises an extension. Give the full name, such as `GL_KHR_debug`.
    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(name)
    }

    /// # Safety
    /// The context of `gl` must be current.
    pub(crate) unsafe fn read(gl: &Gl) -> Self {
        let profile = &gl.profile;
        let has_all = |functions: &[Func]| functions.iter().all(|&func| gl.has(func));
        let (debug_api, is_robust) = (gl.debug_api(), gl.has(Func::GetGraphicsResetStatus));
        // SAFETY: the caller's promise. Each name has one value, and is asked for only where the context has it.
        let ask = |exists: bool, name: u32| exists.then(|| unsafe { gl.integer(name) }).filter(|&value| value > 0);
        // GL counts the NUL, and the group that is always there.
        let less_one = |limit: i32| limit as usize - 1;
        let limits = Limits {
            message_length: ask(debug_api.is_some() || has_khr_groups(gl), GL_MAX_DEBUG_MESSAGE_LENGTH).map(less_one),
            logged_messages: ask(debug_api.is_some(), GL_MAX_DEBUG_LOGGED_MESSAGES).map(|limit| limit as usize),
            open_groups: ask(has_khr_groups(gl), GL_MAX_DEBUG_GROUP_STACK_DEPTH).map(less_one),
            label_length: ask(has_khr_labels(gl), GL_MAX_LABEL_LENGTH).map(less_one),
        };
        let ext_markers = [Func::PushGroupMarkerEXT, Func::PopGroupMarkerEXT, Func::InsertEventMarkerEXT];
        let strategy = ask(is_robust, GL_RESET_NOTIFICATION_STRATEGY);
        let features = [
            (Feature::DebugOutput, debug_api.is_some()),
            (Feature::KhrDebug, debug_api == Some(DebugApi::Khr)),
            (Feature::ArbDebugOutput, debug_api.is_some() && profile.has_extension("GL_ARB_debug_output")),
            (Feature::Labels, has_khr_labels(gl) || has_all(&[Func::LabelObjectEXT, Func::GetObjectLabelEXT])),
            (Feature::Groups, has_khr_groups(gl) || has_all(&ext_markers)),
            (Feature::Shaders, has_all(SHADER_FUNCTIONS)),
            (Feature::Pipelines, has_all(PIPELINE_FUNCTIONS)),
            (Feature::Robustness, is_robust),
            (Feature::ResetNotification, strategy == Some(GL_LOSE_CONTEXT_ON_RESET as i32)),
        ];
        Self {
            version: (profile.version.0, profile.version.1),
            profile: match profile.api {
                Api::Es => Profile::Es,
                Api::Core => Profile::Core,
                _ => Profile::Compatibility,
            },
            version_text: profile.version_text.clone(),
            vendor: profile.vendor.clone(),
            renderer: profile.renderer.clone(),
            is_debug: profile.is_debug(),
            is_no_error: profile.is_no_error(),
            limits,
            features: features.into_iter().filter_map(|(feature, has)| has.then_some(feature)).collect(),
            extensions: profile.extensions.clone(),
        }
    }
}

const SHADER_FUNCTIONS: &[Func] = &[
    Func::IsShader,
    Func::IsProgram,
    Func::ShaderSource,
    Func::CompileShader,
    Func::LinkProgram,
    Func::ValidateProgram,
    Func::GetShaderiv,
    Func::GetProgramiv,
    Func::GetShaderInfoLog,
    Func::GetProgramInfoLog,
];

const PIPELINE_FUNCTIONS: &[Func] = &[
    Func::IsProgramPipeline,
    Func::ValidateProgramPipeline,
    Func::GetProgramPipelineiv,
    Func::GetProgramPipelineInfoLog,
];

pub(crate) fn has_khr_labels(gl: &Gl) -> bool {
    gl.has(Func::ObjectLabel) && gl.has(Func::GetObjectLabel)
}

pub(crate) fn has_khr_groups(gl: &Gl) -> bool {
    gl.has(Func::PushDebugGroup) && gl.has(Func::PopDebugGroup) && gl.has(Func::DebugMessageInsert)
}

/// One line, fit for a program's log or a bug report.
impl fmt::Display for Capabilities {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let flags = [(self.is_debug, "the debug flag"), (self.is_no_error, "the no-error flag")];
        let flags = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned());
        let all: Vec<_> = flags.chain(self.features.iter().map(Feature::to_string)).collect();
        write!(f, "{} on {}", self.version_text, self.renderer)?;
        if all.is_empty() { Ok(()) } else { write!(f, ", with {}", all.join(", ")) }
    }
}
