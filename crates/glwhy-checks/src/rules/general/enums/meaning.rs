//! What an enumerant is for, and what took its place.

use crate::rules::prelude::*;

/// The groups that people mix up, the most telling first: what a member is, and a function that takes it.
const MEANINGS: &[(Group, &str, Func)] = &[
    (Group::PolygonMode, "a polygon mode", Func::PolygonMode),
    (Group::TriangleFace, "a side of a polygon", Func::CullFace),
    (Group::FrontFaceDirection, "a winding order", Func::FrontFace),
    (Group::DepthFunction, "a comparison", Func::DepthFunc),
    (Group::BlendEquationModeEXT, "a blend equation", Func::BlendEquation),
    (Group::BlendingFactor, "a blend factor", Func::BlendFunc),
    (Group::StencilOp, "a stencil operation", Func::StencilOp),
    (Group::ShadingModel, "a shading model", Func::ShadeModel),
    (Group::MatrixMode, "a matrix mode", Func::MatrixMode),
    (Group::Buffer, "a kind of buffer in a framebuffer", Func::ClearBufferfv),
    (Group::BufferTargetARB, "a buffer target", Func::BindBuffer),
    (Group::BufferUsageARB, "a usage hint", Func::BufferData),
    (Group::BufferAccessARB, "an access mode", Func::MapBuffer),
    (Group::FramebufferTarget, "a framebuffer target", Func::BindFramebuffer),
    (Group::RenderbufferTarget, "the renderbuffer target", Func::BindRenderbuffer),
    (Group::FramebufferAttachment, "an attachment point", Func::FramebufferTexture2D),
    (Group::TextureTarget, "a texture target", Func::TexImage2D),
    (Group::TextureUnit, "a texture unit", Func::ActiveTexture),
    (Group::TextureMinFilter, "a texture filter", Func::TexParameteri),
    (Group::TextureWrapMode, "a wrap mode", Func::TexParameteri),
    (Group::SamplerParameterI, "a texture parameter", Func::TexParameteri),
    (Group::ShaderType, "a shader stage", Func::CreateShader),
    (Group::QueryCounterTarget, "a point in time", Func::QueryCounter),
    (Group::QueryTarget, "a query target", Func::BeginQuery),
    (Group::PixelType, "a data type", Func::TexImage2D),
    (Group::SizedInternalFormat, "a sized internal format", Func::TexStorage2D),
    (Group::PixelFormat, "a pixel format", Func::TexImage2D),
    (Group::PixelStoreParameter, "a pixel storage setting", Func::PixelStorei),
    (Group::StringName, "the name of a string", Func::GetString),
    (Group::ShaderParameterName, "a property of a shader", Func::GetShaderiv),
    (Group::ProgramPropertyARB, "a property of a program", Func::GetProgramiv),
    (Group::MaterialParameter, "a property of a material", Func::Materialfv),
    (Group::LightParameter, "a property of a light", Func::Lightfv),
    (Group::LightModelParameter, "a property of the light model", Func::LightModelfv),
    (Group::HintTarget, "a hint", Func::Hint),
    (Group::DebugSource, "the source of a debug message", Func::DebugMessageControl),
    (Group::DebugType, "the type of a debug message", Func::DebugMessageControl),
    (Group::DebugSeverity, "the severity of a debug message", Func::DebugMessageControl),
    (Group::EnableCap, "a capability", Func::Enable),
    (Group::GetPName, "the name of a piece of state", Func::GetIntegerv),
];

/// As in "a winding order, as glFrontFace takes". `None` where the value could be many things.
pub fn meaning(value: u32, not_in: Option<Group>) -> Option<String> {
    name(value).known()?;
    let (group, noun, func) = MEANINGS.iter().find(|(group, ..)| group.find(value).is_some())?;
    (Some(*group) != not_in).then(|| format!("{noun}, as {func} takes"))
}

/// What to do without an enumerant of the fixed-function pipeline.
pub fn replacement(family: Family, value: u32) -> Option<&'static str> {
    Some(match value {
        GL_QUADS if matches!(family, Family::DrawArrays | Family::DrawElements) => {
            "draw each quad as two GL_TRIANGLES, or a single one as a GL_TRIANGLE_FAN"
        }
        GL_QUAD_STRIP => "draw a GL_TRIANGLE_STRIP, which takes the same vertices",
        GL_POLYGON => "draw a GL_TRIANGLE_FAN, which takes the same vertices",
        GL_FRONT | GL_BACK => "pass GL_FRONT_AND_BACK",
        GL_TEXTURE_1D | GL_TEXTURE_2D | GL_TEXTURE_3D | GL_TEXTURE_CUBE_MAP | GL_TEXTURE_RECTANGLE
            if matches!(family, Family::Enable | Family::Disable | Family::IsEnabled) =>
        {
            "remove the call: a shader samples a texture without it"
        }
        GL_CLAMP => "use GL_CLAMP_TO_EDGE",
        GL_LUMINANCE | GL_LUMINANCE8 | GL_INTENSITY | GL_ALPHA => "use GL_RED, and read `.r` in the shader",
        GL_LUMINANCE_ALPHA => "use GL_RG, and read `.rg` in the shader",
        GL_GENERATE_MIPMAP | GL_GENERATE_MIPMAP_HINT => "call glGenerateMipmap after the upload",
        GL_ALPHA_TEST => "`discard` the fragment in the shader",
        GL_POINT_SPRITE => "remove the call: points are always sprites, and `gl_PointCoord` is always set",
        GL_POINT_SMOOTH => "round the point off in the fragment shader, with `gl_PointCoord`",
        GL_LIGHTING | GL_LIGHT0..=GL_LIGHT7 | GL_COLOR_MATERIAL | GL_NORMALIZE | GL_RESCALE_NORMAL | GL_FOG => {
            "remove the call, and compute lighting and fog in the shaders"
        }
        GL_PERSPECTIVE_CORRECTION_HINT => "remove the call: interpolation is always perspective-correct",
        GL_MODELVIEW_MATRIX | GL_PROJECTION_MATRIX => "keep the matrices in the program, and pass them as uniforms",
        GL_RED_BITS..=GL_STENCIL_BITS => "ask glGetFramebufferAttachmentParameteriv for the size",
        GL_VERTEX_ARRAY => "call glEnableVertexAttribArray",
        _ => return None,
    })
}
