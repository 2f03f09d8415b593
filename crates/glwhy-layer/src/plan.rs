//! What to do around each function, worked out once so that a call only follows it.

use crate::record::Recorder;
use crate::{previews, successes};
use glwhy_gl::{Family, Func, Function};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    Draw,
    Begin,
    End,
    /// `glNewList`, `glEndList` and `glCallList*`.
    List,
    /// A clear, blit or read, which the probes follow.
    Transfer,
    GetError,
    /// It may set or read what the layer changed about debug output.
    DebugState,
    /// It may bear on a shader's source or status.
    Shader,
    ResetStatus,
    /// A rule looks at it before it runs.
    Previewed,
}

pub(crate) struct Plan {
    pub func: Func,
    pub function: &'static Function,
    pub role: Role,
    pub recorder: Option<Recorder>,
    pub has_success_checks: bool,
    pub is_allowed_after_begin: bool,
}

impl Plan {
    pub fn new(func: Func) -> Self {
        use Family::*;
        let function = func.info();
        let role = match function.family {
            DrawArrays | DrawElements | DrawTransformFeedback | DispatchCompute | Rect => Role::Draw,
            Begin => Role::Begin,
            End => Role::End,
            NewList | EndList | CallList | CallLists => Role::List,
            GetError => Role::GetError,
            Enable | Disable | IsEnabled | Get | GetPointerv => Role::DebugState,
            DebugMessageCallback | DebugMessageControl | GetDebugMessageLog => Role::DebugState,
            _ if crate::shaders::concerns(function) => Role::Shader,
            GetGraphicsResetStatus => Role::ResetStatus,
            family if previews::any_check_for(family) => Role::Previewed,
            family if crate::probe::is_transfer(family) => Role::Transfer,
            _ => Role::Plain,
        };
        Self {
            func,
            function,
            role,
            recorder: Recorder::of(function),
            has_success_checks: successes::any_check_for(function.family),
            is_allowed_after_begin: is_allowed_after_begin(function),
        }
    }
}

fn is_allowed_after_begin(function: &Function) -> bool {
    use Family::*;
    match function.family {
        Vertex | Color | SecondaryColor | Index | Normal | TexCoord | MultiTexCoord | FogCoord | EdgeFlag => true,
        VertexAttrib | Material | EvalCoord | EvalPoint | ArrayElement | CallList | CallLists | End => true,
        // Extensions add per-vertex functions that the registry does not mark.
        Other => true,
        _ => false,
    }
}
