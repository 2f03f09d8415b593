//! The questions that rules may put to the driver.

use crate::Past;
use glwhy_gl::{Func, ObjectKind, Profile};
use std::ops::Range;

/// What to bind, for the length of one question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Nothing: ask about the state as it is.
    Current,
    /// Make this texture unit, counted from 0, the active one.
    Unit(u32),
    /// Make this the client's active texture unit, for fixed-function arrays.
    ClientUnit(u32),
    Texture {
        target: u32,
        name: u32,
    },
    /// Bind to `GL_ARRAY_BUFFER`.
    Buffer(u32),
    /// Bind to `GL_RENDERBUFFER`.
    Renderbuffer(u32),
    /// Bind so that `GL_FRAMEBUFFER` and `GL_DRAW_FRAMEBUFFER` mean this one.
    Framebuffer(u32),
    VertexArray(u32),
}

/// The start of what a getter wrote, zero where it wrote nothing. Read it as the type that the getter writes.
#[derive(Clone, Copy, Debug)]
pub struct Answer(pub [u32; 32]);

impl Answer {
    pub fn int(&self) -> i32 {
        self.0[0] as i32
    }

    pub fn uint(&self) -> u32 {
        self.0[0]
    }

    pub fn float(&self) -> f32 {
        f32::from_bits(self.0[0])
    }

    /// A 64-bit integer or a pointer.
    pub fn long(&self) -> u64 {
        u64::from(self.0[0]) | u64::from(self.0[1]) << 32
    }

    pub fn ints<const N: usize>(&self) -> [i32; N] {
        std::array::from_fn(|at| self.0[at] as i32)
    }

    pub fn floats<const N: usize>(&self) -> [f32; N] {
        std::array::from_fn(|at| f32::from_bits(self.0[at]))
    }
}

/// A list of a linked program's active variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interface {
    Attribute,
    /// Including the members of uniform blocks, whose location is -1.
    Uniform,
    UniformBlock,
    /// Needs GL 4.3 or ES 3.1.
    StorageBlock,
    /// Needs GL 4.3 or ES 3.1.
    Output,
    /// The members of storage blocks, with only their names.
    BufferVariable,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variable {
    /// As GL spells it, so an array's ends in `[0]`.
    pub name: String,
    /// Its index in the interface.
    pub index: u32,
    /// Such as `GL_FLOAT_VEC3`; 0 for a block.
    pub glsl_type: u32,
    /// The number of array elements, or 1. For a block, its size in bytes.
    pub size: u32,
    /// -1 where it has none. For a block, its binding point.
    pub location: i32,
}

/// An object of another context.
#[derive(Clone, Debug)]
pub struct Foreign {
    pub made: Past,
    /// Whether that context has been destroyed, and the object with it.
    pub is_destroyed: bool,
}

/// Every answer is `None` where the context lacks the function, refuses the question, or cannot be asked just now.
/// No question changes anything that the program can see.
pub trait Driver {
    fn profile(&self) -> &Profile;

    /// Whether the context has a function, under any suffix.
    fn has(&self, func: Func) -> bool;

    /// Calls a getter that takes up to four 32-bit arguments and then a pointer to write to, such as `glGetIntegerv`,
    /// `glGetTexLevelParameteriv` or `glGetUniformfv`. `arguments` leaves out the pointer. `glGetInternalformativ`,
    /// `glGetActiveUniformsiv` (program, index, name) and `glGetProgramResourceiv` (program, interface, index,
    /// property) are asked in the same way.
    fn ask(&self, scope: Scope, getter: Func, arguments: &[u32]) -> Option<Answer>;

    /// Calls a function that returns its answer: a `glIs*`, or `glCheckFramebufferStatus`.
    fn test(&self, scope: Scope, func: Func, arguments: &[u32]) -> Option<u32>;

    fn variables(&self, program: u32, interface: Interface) -> Option<Vec<Variable>>;

    /// `glGetUniformLocation`, `glGetAttribLocation` or `glGetFragDataLocation`.
    fn location(&self, getter: Func, program: u32, name: &str) -> Option<i32>;

    /// `glGetAttachedShaders`.
    fn attached_shaders(&self, program: u32) -> Option<Vec<u32>>;

    /// Bytes of a buffer object. It waits for the GPU, so ask only for what is needed.
    fn buffer_bytes(&self, buffer: u32, range: Range<u64>) -> Option<Vec<u8>>;

    /// Up to `length` bytes of the program's memory: fewer where it stops being readable. `None` if this system gives
    /// no safe way to try.
    fn memory(&self, address: u64, length: usize) -> Option<Vec<u8>>;

    /// The width and height of the surface that framebuffer 0 stands for.
    fn window_size(&self) -> Option<[u32; 2]> {
        None
    }

    /// An object of this name that was never deleted, in a context that does not share it with the current one.
    fn made_elsewhere(&self, kind: ObjectKind, name: u32) -> Option<Foreign>;

    /// An API such as CUDA that the process has loaded, and that can write GL's objects without a GL call.
    fn other_api(&self) -> Option<&'static str>;
}
