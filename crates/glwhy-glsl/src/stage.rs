//! The stages of the pipeline that take a shader.

use std::fmt;

/// In pipeline order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ShaderStage {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
    Compute,
}

impl ShaderStage {
    pub const ALL: [Self; 6] =
        [Self::Vertex, Self::TessControl, Self::TessEvaluation, Self::Geometry, Self::Fragment, Self::Compute];

    /// The stage that `glCreateShader` makes for `kind`.
    pub fn from_gl(kind: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|stage| stage.to_gl() == kind)
    }

    pub fn to_gl(self) -> u32 {
        self.facts().0
    }

    /// Such as `GL_VERTEX_SHADER`.
    pub fn gl_name(self) -> &'static str {
        self.facts().1
    }

    /// Such as `vertex`.
    pub fn name(self) -> &'static str {
        self.facts().2
    }

    /// The stage that a file extension or a word such as `frag`, `fs` or `fragment` stands for.
    pub fn from_word(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|stage| stage.facts().3.split(' ').any(|known| known.eq_ignore_ascii_case(word)))
    }

    fn facts(self) -> (u32, &'static str, &'static str, &'static str) {
        match self {
            Self::Vertex => (0x8B31, "GL_VERTEX_SHADER", "vertex", "vert vs vsh vshader glslv vertex vertexshader"),
            Self::TessControl => (0x8E88, "GL_TESS_CONTROL_SHADER", "tessellation control", "tesc tcs"),
            Self::TessEvaluation => (0x8E87, "GL_TESS_EVALUATION_SHADER", "tessellation evaluation", "tese tes"),
            Self::Geometry => (0x8DD9, "GL_GEOMETRY_SHADER", "geometry", "geom gs gsh gshader glslg geometry"),
            Self::Fragment => {
                (0x8B30, "GL_FRAGMENT_SHADER", "fragment", "frag fs fsh fshader glslf fragment fragmentshader")
            }
            Self::Compute => (0x91B9, "GL_COMPUTE_SHADER", "compute", "comp cs csh compute"),
        }
    }
}

impl fmt::Display for ShaderStage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
