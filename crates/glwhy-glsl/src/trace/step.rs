//! What an invocation did, one step at a time.

use super::Lookup;
use std::ops::Range;

/// Where an input comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Uniform,
    /// The uniform or storage block and its member, both as GL names them.
    Block {
        block: String,
        member: String,
    },
    /// A vertex attribute, or an output of the stage before.
    Stage,
    /// A `gl_` variable, or shared memory.
    BuiltIn,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StepKind {
    Input(Origin),
    /// Its name is that of the sampler or image uniform.
    Lookup(Lookup),
    Assignment,
    Parameter,
    Return,
    /// What a function of the shader gave its caller.
    Call,
    /// As it is when the invocation ends, or emits a vertex.
    Output,
    /// An `imageStore` to this texel.
    Store([i32; 3]),
    Discard,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub kind: StepKind,
    /// As in GLSL, with indices filled in.
    pub name: String,
    /// A matrix's column by column.
    pub values: Vec<f64>,
    /// 1 unless it is a matrix.
    pub columns: u8,
    /// Bytes of the source.
    pub place: Range<usize>,
    /// The earlier steps that its value is made from.
    pub sources: Vec<usize>,
    /// Those of them that are factors of it, or of one of its terms.
    pub factors: Vec<usize>,
}
