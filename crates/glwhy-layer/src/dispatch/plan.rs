//! What to do around each function, worked out once so that a call only follows it.

use crate::analysis::calls::{self, Frequency};
use crate::analysis::draws::{DrawForm, UniformForm};
use crate::analysis::target::Interest;
use crate::analysis::{blank_frame, questions, shaders};
use crate::base::floats::Floats;
use crate::base::host::has_questions;
use crate::tracker::begin_end;
use crate::tracker::record::{Recorder, Setter};
use glwhy_gl::{Family, Func, Function};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    Draw,
    /// `glBegin` and `glCallList*`, which draw, and may leave a `glBegin` open.
    OpenDraw,
    /// `glEnd`, `glNewList` and `glEndList`.
    Boundary,
    /// An upload, the end of a mapping, a clear, a blit or a read.
    Transfer,
    GetError,
    /// It may set or read what the layer changed about debug output.
    DebugState,
    /// It may bear on a shader's source or status.
    Shader,
    ResetStatus,
}

pub struct Plan {
    pub function: &'static Function,
    /// That of `function`, where it takes one load less.
    pub func: Func,
    pub role: Role,
    pub recorder: Option<Recorder>,
    pub frequency: Frequency,
    pub is_looked_at_before: bool,
    /// While the user asks about a picture: whether it may show one with no swap, and what more history needs of it.
    pub may_end_round: bool,
    pub setter: Option<Setter>,
    pub interest: Interest,
    pub floats: Floats,
    pub draw: DrawForm,
    pub uniform: UniformForm,
}

impl Plan {
    pub fn new(func: Func) -> Self {
        use Family::*;
        let (function, family) = (func.info(), func.info().family);
        let frequency = Frequency::of(family);
        let role = match family {
            _ if begin_end::is_draw(family) => Role::Draw,
            Begin | CallList | CallLists => Role::OpenDraw,
            End | NewList | EndList => Role::Boundary,
            GetError => Role::GetError,
            UnmapBuffer => Role::Transfer,
            Enable | Disable | IsEnabled | Get | GetPointerv => Role::DebugState,
            DebugMessageCallback | DebugMessageControl | GetDebugMessageLog => Role::DebugState,
            _ if shaders::concerns(function) => Role::Shader,
            GetGraphicsResetStatus => Role::ResetStatus,
            _ if blank_frame::is_transfer(family) => Role::Transfer,
            _ if matches!(frequency, Frequency::OnChange | Frequency::Always) => Role::Transfer,
            _ => Role::Plain,
        };
        // Per-vertex calls are too many to be worth it, and no rule minds their values.
        let has_floats = frequency != Frequency::Never && family != Vertex;
        Self {
            function,
            func,
            role,
            recorder: Recorder::of(function),
            frequency,
            is_looked_at_before: calls::is_looked_at_before(family),
            may_end_round: has_questions() && questions::may_end_round(family),
            setter: Setter::of(function).filter(|_| has_questions()),
            interest: Interest::of(function),
            floats: if has_floats { Floats::of(function) } else { Floats::None },
            draw: DrawForm::of(function),
            uniform: UniformForm::of(function),
        }
    }
}
