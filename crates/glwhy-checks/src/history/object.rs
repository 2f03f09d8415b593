//! The past of one object.

use super::BufferHistory;
use crate::Past;
use glwhy_gl::Family;
use glwhy_glsl::facts::Facts;
use glwhy_glsl::{Compilation, Sealed};
use rustc_hash::{FxHashMap, FxHashSet};

/// Something of one object that a call sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// The last call of this family that acted on the object. For uniforms there is only [`Part::Uniform`].
    Call(Family),
    /// A texture's or sampler's parameter.
    Parameter(u32),
    /// A texture's `glTexImage*` or its like, by target (the face, for a cube map) and level.
    Image(u32, u32),
    /// The last call that gave a texture's level contents, or attached it for drawing.
    Filled(u32),
    /// A framebuffer's attachment point.
    Attachment(u32),
    /// The last clear of a framebuffer that had this one of `GL_COLOR_BUFFER_BIT` and its two companions.
    Cleared(u32),
    /// A vertex array's `glVertexAttribPointer` or `glVertexAttribFormat`, by index.
    AttributeFormat(u32),
    /// The last enabling or disabling of an attribute's array.
    AttributeSwitch(u32),
    AttributeDivisor(u32),
    /// By binding index.
    VertexBuffer(u32),
    ElementBuffer,
    /// A program's uniform, by the location that the call gave. A link forgets these.
    Uniform(i32),
    /// By block index. A link forgets these.
    UniformBlockBinding(u32),
}

/// Vertex array 0, framebuffer 0 and texture 0 have a record too, once a call has acted on them.
#[derive(Clone, Debug, Default)]
pub struct Object {
    /// The `glGen*` or `glCreate*` that gave the name.
    pub made: Option<Past>,
    /// The first bind, or the `glCreate*`: what turned the name into an object.
    pub born: Option<Past>,
    /// The target of `born`, or a shader's type.
    pub target: u32,
    /// Binding a deleted name, where that is allowed, makes a new object and moves this to [`Object::last`].
    pub deleted: Option<Past>,
    pub label: Option<String>,
    /// The last call that gave it storage.
    pub allocated: Option<Past>,
    /// A call that gave it contents, or let the GPU or a mapping do so.
    pub filled: Option<Past>,
    /// The last frame in which it was made, bound or acted on. Once that is more than [`Object::SHORT_LIFE`] frames
    /// after it was made, only the binds of a framebuffer move it further.
    pub last_used: u64,
    pub parts: FxHashMap<Part, Past>,
    /// The last time that a call replaced its set-up. Not kept once that has become the program's habit.
    pub redone: Option<Box<Redone>>,
    /// How often its set-up was replaced after a draw.
    pub redone_after_draws: u8,
    /// Whether it is a texture that was complete at some draw.
    pub was_complete: bool,
    pub buffer: Option<Box<BufferHistory>>,
    pub shader: Option<Box<ShaderHistory>>,
    pub program: Option<Box<ProgramHistory>>,
}

/// Two calls that set up the same part of one object, so that the later undid the earlier.
#[derive(Clone, Debug)]
pub struct Redone {
    pub part: Part,
    pub earlier: Past,
    pub later: Past,
    /// Whether any draw came between them.
    pub is_after_draw: bool,
}

impl Object {
    /// An object that is used for more frames than this is a lasting one.
    pub const SHORT_LIFE: u64 = 4;

    pub fn part(&self, part: Part) -> Option<&Past> {
        self.parts.get(&part)
    }

    /// The last call of a family that acted on this object.
    pub fn last(&self, family: Family) -> Option<&Past> {
        self.part(Part::Call(family))
    }

    /// Forgets what a link resets, and keeps in [`ProgramHistory::lost_uniforms`] what was set until then.
    pub fn reset_uniforms(&mut self) {
        if let Some(program) = &mut self.program {
            let set = |it: &Lookup| self.parts.get(&Part::Uniform(it.value)).filter(|_| it.value >= 0).cloned();
            let lookups = program.lookups(Family::GetUniformLocation);
            let lost: Vec<_> = lookups.filter_map(|it| Some((it.name.clone(), set(it)?))).collect();
            program.lost_uniforms.extend(lost);
            program.handles.clear();
        }
        self.parts.retain(|part, _| !matches!(part, Part::Uniform(_) | Part::UniformBlockBinding(_)));
    }
}

#[derive(Clone, Debug, Default)]
pub struct ShaderHistory {
    /// From the last `glShaderSource`.
    pub source: Option<Sealed>,
    /// What the last `glCompileShader` compiled.
    pub compiled: Option<Sealed>,
    /// Of that compile, once it is known.
    pub succeeded: Option<bool>,
    pub was_attached: bool,
}

/// A shader as it was when its program was linked.
#[derive(Clone, Debug)]
pub struct Linked {
    pub name: u32,
    /// Such as `fragment shader 2`.
    pub label: String,
    pub source: Sealed,
    pub compilation: Compilation,
}

impl Linked {
    /// `None` if it did not compile, or is not understood.
    pub fn facts(&self) -> Option<Facts<'_>> {
        (self.compilation == Compilation::Succeeded).then(|| self.source.facts())?
    }
}

#[derive(Clone, Debug, Default)]
pub struct ProgramHistory {
    /// Of the last link. Empty for a program binary.
    pub shaders: Vec<Linked>,
    /// `glGetUniformLocation`, `glGetAttribLocation`, `glGetUniformBlockIndex` and `glBindAttribLocation`, the last
    /// for each name.
    pub lookups: FxHashMap<Family, FxHashMap<Box<[u8]>, Lookup>>,
    /// The locations of the samplers and images that were given a bindless handle since the last link.
    pub handles: FxHashSet<i32>,
    /// What `glTransformFeedbackVaryings` named.
    pub captured: Vec<String>,
    /// The calls that had set uniforms when the last link reset them, by the name that was looked up.
    pub lost_uniforms: FxHashMap<String, Past>,
}

impl ProgramHistory {
    pub fn lookups(&self, family: Family) -> impl Iterator<Item = &Lookup> {
        self.lookups.get(&family).into_iter().flat_map(|by_name| by_name.values())
    }
}

/// A call that named a variable of a program.
#[derive(Clone, Debug)]
pub struct Lookup {
    pub name: String,
    /// The location or index that was returned or given; -1 for "not found".
    pub value: i32,
    pub past: Past,
}
