//! The kinds of GL object, and whether a name is one.

use crate::{Error, Result};
use glwhy_gl::Gl;
use glwhy_gl::consts::*;
use std::fmt;

/// What GL knows one kind of object by.
pub(crate) struct Kind {
    noun: &'static str,
    /// For `KHR_debug`.
    pub identifier: u32,
    /// For `EXT_debug_label`.
    pub ext_identifier: u32,
    exists: unsafe fn(&Gl, u32) -> u8,
}

macro_rules! objects {
    ($($variant:ident: $noun:literal, $identifier:ident, $ext_identifier:ident, $exists:ident;)*) => {
        /// A GL object, by its kind and its name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Object {
            $(#[doc = concat!("A ", $noun, ".")] $variant(u32),)*
        }

        impl Object {
            /// From the first two arguments of `glObjectLabel`, such as `GL_BUFFER` and a buffer's name.
            pub fn from_identifier(identifier: u32, name: u32) -> Option<Self> {
                match identifier {
                    $($identifier => Some(Self::$variant(name)),)*
                    _ => None,
                }
            }

            pub(crate) fn parts(self) -> (Kind, u32) {
                match self {
                    $(Self::$variant(name) => {
                        let (identifier, ext_identifier) = ($identifier, $ext_identifier);
                        (Kind { noun: $noun, identifier, ext_identifier, exists: Gl::$exists }, name)
                    })*
                }
            }
        }
    };
}

objects! {
    Buffer: "buffer", GL_BUFFER, GL_BUFFER_OBJECT_EXT, IsBuffer;
    Framebuffer: "framebuffer", GL_FRAMEBUFFER, GL_FRAMEBUFFER, IsFramebuffer;
    Pipeline: "program pipeline", GL_PROGRAM_PIPELINE, GL_PROGRAM_PIPELINE_OBJECT_EXT, IsProgramPipeline;
    Program: "program", GL_PROGRAM, GL_PROGRAM_OBJECT_EXT, IsProgram;
    Query: "query", GL_QUERY, GL_QUERY_OBJECT_EXT, IsQuery;
    Renderbuffer: "renderbuffer", GL_RENDERBUFFER, GL_RENDERBUFFER, IsRenderbuffer;
    Sampler: "sampler", GL_SAMPLER, GL_SAMPLER, IsSampler;
    Shader: "shader", GL_SHADER, GL_SHADER_OBJECT_EXT, IsShader;
    Texture: "texture", GL_TEXTURE, GL_TEXTURE, IsTexture;
    TransformFeedback: "transform feedback object", GL_TRANSFORM_FEEDBACK, GL_TRANSFORM_FEEDBACK, IsTransformFeedback;
    VertexArray: "vertex array", GL_VERTEX_ARRAY, GL_VERTEX_ARRAY_OBJECT_EXT, IsVertexArray;
}

impl Object {
    /// Refuses a name that is not an object of this kind, without raising a GL error.
    ///
    /// # Safety
    /// The context of `gl` must be current.
    pub(crate) unsafe fn require(self, gl: &Gl) -> Result<()> {
        let exists = |object: &Self| {
            let (kind, name) = object.parts();
            // SAFETY: the caller's promise. These functions take any name.
            unsafe { (kind.exists)(gl, name) != 0 }
        };
        if exists(&self) {
            return Ok(());
        }
        // Only these two kinds share their names.
        let other = match self {
            Self::Shader(name) => Some(Self::Program(name)),
            Self::Program(name) => Some(Self::Shader(name)),
            _ => None,
        };
        Err(other.filter(exists).map_or(Error::NoSuchObject(self), |actual| Error::WrongKind { asked: self, actual }))
    }

    pub(crate) fn hint_when_missing(self) -> &'static str {
        match self {
            Self::Shader(_) | Self::Program(_) | Self::Sampler(_) => "it was never created, or has been deleted",
            Self::Query(_) => "a generated name becomes a query when it is first begun",
            _ => "a generated name becomes an object when it is first bound",
        }
    }
}

/// As in "buffer 3".
impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (kind, name) = self.parts();
        write!(f, "{} {name}", kind.noun)
    }
}
