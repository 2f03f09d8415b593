//! What the registry does not say.

/// Suffixes under which a function means what the core function of that name and signature does.
pub const EQUIVALENT_SUFFIXES: &[&str] = &["ARB", "EXT", "OES", "ANGLE", "APPLE"];

/// Functions that match a core name and signature but mean something else.
pub const NOT_EQUIVALENT: &[&str] = &["glGetProgramivARB", "glIsProgramARB", "glGetObjectLabelEXT"];

/// Extension functions with no core form that glwhy itself calls.
pub const EXTRA_METHODS: &[&str] = &[
    "glLabelObjectEXT",
    "glGetObjectLabelEXT",
    "glInsertEventMarkerEXT",
    "glPushGroupMarkerEXT",
    "glPopGroupMarkerEXT",
];

/// Rewrites, applied in order, from a core name without `gl` to the name of its family.
pub const FAMILY_REWRITES: &[(&str, &str)] = &[
    // Direct state access.
    (r"^(.*)Named(Buffer|Framebuffer|Renderbuffer)(.*?)(EXT)?$", "${1}${2}${3}"),
    (r"^Framebuffer(DrawBuffers?|ReadBuffer)(EXT)?$", "${1}"),
    (r"^ClearFramebuffer", "ClearBuffer"),
    (
        r"^(Compressed|Copy|Get|GetCompressed|)(?:Texture|MultiTex)(Image|SubImage|Storage[123]|Parameter|LevelParameter|Buffer)(.*?)(EXT)?$",
        "${1}Tex${2}${3}",
    ),
    (r"^Generate(Texture|MultiTex)Mipmap(EXT)?$", "GenerateMipmap"),
    (r"^ProgramUniform(Matrix|[1-4])", "Uniform${1}"),
    (r"^(Enable|Disable)VertexArrayAttrib$", "${1}VertexAttribArray"),
    (r"^VertexArray(Attrib[IL]?Format|AttribBinding|BindingDivisor)$", "Vertex${1}"),
    (r"^VertexArray(VertexBuffers?)$", "Bind${1}"),
    (r"^Getn", "Get"),
    (r"^ReadnPixels$", "ReadPixels"),
    // Dimensions, component counts and types.
    (r"^(.*(?:TexImage|TexSubImage|TexStorage|FramebufferTexture))[123]D(Multisample|)$", "${1}${2}"),
    (r"^FramebufferTextureLayer$", "FramebufferTexture"),
    (r"^RenderbufferStorageMultisample$", "RenderbufferStorage"),
    (r"^Uniform(Matrix[234](x[234])?|[1-4])(f|d|i|ui|i64|ui64)v?(ARB|NV)?$", "Uniform"),
    (
        r"^(.*Parameter|PixelStore|GetQueryObject|GetQueryBufferObject|GetUniform|GetVertexAttrib|ClearBuffer)[IL]?(f|d|i|ui|i64|ui64|fi|x)v?$",
        "${1}",
    ),
    (
        r"^(Get|)(Light|LightModel|Material|Fog|TexEnv|TexGen|PixelTransfer|PixelMap|Rotate|Scale|Translate|Rect|LoadMatrix|MultMatrix|ClearDepth|DepthRange|Ortho|Frustum)(f|d|i|s|x|ui|us)v?$",
        "${1}${2}",
    ),
    (
        r"^(Vertex|Color|SecondaryColor|Normal|TexCoord|MultiTexCoord|FogCoord|Index|EvalCoord|EvalPoint|EdgeFlag|RasterPos|WindowPos|VertexAttrib)[ILP]?[1-4]?N?(b|s|i|f|d|x|h|ub|us|ui)?v?(NV|OES)?$",
        "${1}",
    ),
    (r"^VertexAttrib[IL](Pointer|Format)$", "VertexAttrib${1}"),
    (r"^Get(Boolean|Integer|Integer64|Float|Double|Fixed)v$", "Get"),
    (r"^Get(Boolean|Integer|Integer64|Float|Double)i_v$", "GetIndexed"),
    // Draws.
    (r"^(Multi)?Draw(Range)?(Arrays|Elements)(Instanced|Indirect|Count|BaseVertex|BaseInstance)*$", "Draw${3}"),
    (r"^DrawTransformFeedback(Stream)?(Instanced)?$", "DrawTransformFeedback"),
    (r"^DispatchCompute(Indirect|GroupSizeARB)$", "DispatchCompute"),
    (r"^(Begin|End)QueryIndexed$", "${1}Query"),
    (r"^TextureBarrierNV$", "TextureBarrier"),
];

/// The kinds of object that the registry calls a parameter's `class`, and their names in the tables.
pub const CLASSES: &[(&str, &str)] = &[
    ("buffer", "Buffer"),
    ("display list", "DisplayList"),
    ("framebuffer", "Framebuffer"),
    ("program", "Program"),
    ("program pipeline", "ProgramPipeline"),
    ("query", "Query"),
    ("renderbuffer", "Renderbuffer"),
    ("sampler", "Sampler"),
    ("shader", "Shader"),
    ("sync", "Sync"),
    ("texture", "Texture"),
    ("transform feedback", "TransformFeedback"),
    ("vertex array", "VertexArray"),
];

/// For a C type: its `Kind` in the tables, and its Rust type.
pub fn scalar(c_type: &str) -> Option<(&'static str, &'static str)> {
    Some(match c_type {
        "GLenum" => ("Enum", "u32"),
        "GLbitfield" => ("Bitfield", "u32"),
        "GLboolean" => ("Boolean", "u8"),
        "GLsizei" => ("Size", "i32"),
        "GLint" | "GLfixed" | "GLclampx" => ("I32", "i32"),
        "GLuint" | "GLhandleARB" => ("U32", "u32"),
        "GLbyte" => ("I8", "i8"),
        "GLubyte" => ("U8", "u8"),
        "GLshort" => ("I16", "i16"),
        "GLushort" | "GLhalfNV" => ("U16", "u16"),
        "GLint64" | "GLint64EXT" => ("I64", "i64"),
        "GLuint64" | "GLuint64EXT" => ("U64", "u64"),
        "GLintptr" | "GLintptrARB" | "GLvdpauSurfaceNV" => ("Offset", "isize"),
        "GLsizeiptr" | "GLsizeiptrARB" => ("ByteSize", "isize"),
        "GLfloat" | "GLclampf" => ("F32", "f32"),
        "GLdouble" | "GLclampd" => ("F64", "f64"),
        "GLchar" | "GLcharARB" => ("I8", "c_char"),
        "void" => ("Void", "c_void"),
        _ => return None,
    })
}
