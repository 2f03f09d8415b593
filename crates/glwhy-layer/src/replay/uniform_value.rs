//! Reads and writes the value of a uniform, whatever its type.

use glwhy_checks::state::{GlslType, Number};
use glwhy_gl::Gl;

/// The components of one uniform, as the 32-bit words that GL holds.
#[derive(Clone, Copy, PartialEq)]
pub struct UniformValue {
    glsl_type: GlslType,
    words: [u32; 16],
}

/// The type of the functions that get and set it.
fn number_of(glsl_type: GlslType) -> Option<Number> {
    match glsl_type.number {
        _ if glsl_type.opaque.is_some() => Some(Number::Int),
        Number::Int | Number::Bool => Some(Number::Int),
        number @ (Number::Uint | Number::Float) => Some(number),
        _ => None,
    }
}

/// What a word of 32 bits stands for.
pub fn number_in(word: u32, number: Number) -> f64 {
    match number {
        Number::Float => f32::from_bits(word).into(),
        Number::Int => (word as i32).into(),
        _ => word.into(),
    }
}

impl UniformValue {
    /// `None` for a type of 64 bits.
    pub fn new(glsl_type: GlslType, values: &[f32]) -> Option<Self> {
        let is_float = number_of(glsl_type)? == Number::Float;
        let word = |value: f32| if is_float { value.to_bits() } else { value as i32 as u32 };
        Some(Self { glsl_type, words: std::array::from_fn(|at| values.get(at).copied().map_or(0, word)) })
    }

    pub fn numbers(&self) -> Vec<f64> {
        let words = self.words.iter().take(self.glsl_type.components() as usize);
        words.map(|&word| number_in(word, number_of(self.glsl_type).unwrap_or(Number::Uint))).collect()
    }

    /// # Safety
    /// The context must be current, and `location` must be a uniform of `program` with this type.
    pub unsafe fn read(gl: &Gl, glsl_type: GlslType, program: u32, location: i32) -> Option<Self> {
        let mut words = [0; 16];
        // SAFETY: the caller's promise; no such value has more than 16 parts.
        unsafe {
            match number_of(glsl_type)? {
                Number::Int => gl.GetUniformiv(program, location, words.as_mut_ptr().cast()),
                Number::Uint => gl.GetUniformuiv(program, location, words.as_mut_ptr()),
                _ => gl.GetUniformfv(program, location, words.as_mut_ptr().cast()),
            }
        }
        Some(Self { glsl_type, words })
    }

    /// Sets a uniform of the program in use.
    ///
    /// # Safety
    /// The context must be current.
    pub unsafe fn write(&self, gl: &Gl, location: i32) {
        let (columns, shape, words) = (self.glsl_type.columns, self.glsl_type.rows as usize - 1, self.words.as_ptr());
        let matrices = [
            [Gl::UniformMatrix2fv, Gl::UniformMatrix2x3fv, Gl::UniformMatrix2x4fv],
            [Gl::UniformMatrix3x2fv, Gl::UniformMatrix3fv, Gl::UniformMatrix3x4fv],
            [Gl::UniformMatrix4x2fv, Gl::UniformMatrix4x3fv, Gl::UniformMatrix4fv],
        ];
        let ints = [Gl::Uniform1iv, Gl::Uniform2iv, Gl::Uniform3iv, Gl::Uniform4iv];
        let uints = [Gl::Uniform1uiv, Gl::Uniform2uiv, Gl::Uniform3uiv, Gl::Uniform4uiv];
        let floats = [Gl::Uniform1fv, Gl::Uniform2fv, Gl::Uniform3fv, Gl::Uniform4fv];
        // SAFETY: the caller's promise; none of these reads more than 16 parts.
        unsafe {
            match number_of(self.glsl_type) {
                Some(Number::Int) => ints[shape](gl, location, 1, words.cast()),
                Some(Number::Uint) => uints[shape](gl, location, 1, words),
                _ if columns == 1 => floats[shape](gl, location, 1, words.cast()),
                _ => matrices[columns as usize - 2][shape - 1](gl, location, 1, 0, words.cast()),
            }
        }
    }
}
