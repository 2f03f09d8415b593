//! Where the specifications differ from the registry's groups.

use super::Trust;
use crate::rules::prelude::*;

pub enum Edit {
    /// Exactly these.
    Only(&'static [u32]),
    Also(&'static [u32]),
    Except(&'static [u32]),
    Trusted(Trust),
}

pub fn trust(group: Group) -> Trust {
    use Group::*;
    match group {
        ColorBuffer | DrawBufferMode | FramebufferAttachmentParameterName | TextureTarget | VertexAttribType => {
            Trust::Wide
        }
        EnableCap
        | FramebufferAttachment
        | PixelFormat
        | GetFramebufferParameter
        | GetPName
        | GetPointervPName
        | GetTextureParameter
        | InternalFormat
        | InternalFormatPName
        | InvalidateFramebufferAttachment
        | PixelTransferParameter
        | PixelType
        | ProgramPropertyARB
        | ReadBufferMode
        | SamplerParameterF
        | SamplerParameterI
        | SizedInternalFormat
        | TextureEnvParameter
        | TextureParameterName
        | TextureUnit
        | VertexArrayPName
        | VertexAttribEnum
        | VertexAttribPropertyARB => Trust::Partial,
        _ => Trust::Exact,
    }
}

const INDEXED_BUFFERS: &[u32] =
    &[GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER, GL_ATOMIC_COUNTER_BUFFER];
#[rustfmt::skip]
const BOUND_TEXTURES: &[u32] = &[
    GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_1D_ARRAY, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_RECTANGLE,
    GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BUFFER, GL_TEXTURE_2D_MULTISAMPLE,
    GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_EXTERNAL_OES,
];
#[rustfmt::skip]
const FORMAT_QUERY_TARGETS: &[u32] = &[
    GL_RENDERBUFFER, GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_1D_ARRAY, GL_TEXTURE_2D_ARRAY,
    GL_TEXTURE_RECTANGLE, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BUFFER, GL_TEXTURE_2D_MULTISAMPLE,
    GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
];
#[rustfmt::skip]
const CLIENT_ARRAYS: &[u32] = &[
    GL_VERTEX_ARRAY, GL_NORMAL_ARRAY, GL_COLOR_ARRAY, GL_TEXTURE_COORD_ARRAY, GL_SECONDARY_COLOR_ARRAY,
    GL_FOG_COORD_ARRAY, GL_INDEX_ARRAY, GL_EDGE_FLAG_ARRAY, GL_POINT_SIZE_ARRAY_OES, GL_PRIMITIVE_RESTART_NV,
];
#[rustfmt::skip]
const MORE_QUERIES: &[u32] = &[
    GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, GL_TESS_CONTROL_SHADER_PATCHES, GL_TESS_EVALUATION_SHADER_INVOCATIONS,
    GL_GEOMETRY_SHADER_INVOCATIONS, GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED, GL_FRAGMENT_SHADER_INVOCATIONS,
    GL_COMPUTE_SHADER_INVOCATIONS, GL_CLIPPING_INPUT_PRIMITIVES, GL_CLIPPING_OUTPUT_PRIMITIVES,
];
#[rustfmt::skip]
const ADVANCED_BLENDS: &[u32] = &[
    GL_MULTIPLY, GL_SCREEN, GL_OVERLAY, GL_DARKEN, GL_LIGHTEN, GL_COLORDODGE, GL_COLORBURN, GL_HARDLIGHT, GL_SOFTLIGHT,
    GL_DIFFERENCE, GL_EXCLUSION, GL_HSL_HUE, GL_HSL_SATURATION, GL_HSL_COLOR, GL_HSL_LUMINOSITY,
];
#[rustfmt::skip]
const BLOCK_STORES: &[u32] = &[
    GL_UNPACK_COMPRESSED_BLOCK_WIDTH, GL_UNPACK_COMPRESSED_BLOCK_HEIGHT, GL_UNPACK_COMPRESSED_BLOCK_DEPTH,
    GL_UNPACK_COMPRESSED_BLOCK_SIZE, GL_PACK_COMPRESSED_BLOCK_WIDTH, GL_PACK_COMPRESSED_BLOCK_HEIGHT,
    GL_PACK_COMPRESSED_BLOCK_DEPTH, GL_PACK_COMPRESSED_BLOCK_SIZE,
];
const PACKED: &[u32] = &[GL_INT_2_10_10_10_REV, GL_UNSIGNED_INT_2_10_10_10_REV];
const PACKED_OR_HALF: &[u32] = &[GL_HALF_FLOAT, GL_FIXED, GL_INT_2_10_10_10_REV, GL_UNSIGNED_INT_2_10_10_10_REV];

pub fn edit(call: &Call, param: Arg, group: Option<Group>) -> Option<Edit> {
    use Edit::*;
    use Family as F;
    Some(match (call.family(), param) {
        (F::BindBufferBase | F::BindBufferRange | F::BindBuffersBase | F::BindBuffersRange, _) => Only(INDEXED_BUFFERS),
        (F::BindTexture | F::CreateTextures, _) => Only(BOUND_TEXTURES),
        (F::GetInternalformativ | F::GetInternalformati64v, Arg::Target) => Only(FORMAT_QUERY_TARGETS),
        (F::TexBuffer | F::TexBufferRange, Arg::Target) => Only(&[GL_TEXTURE_BUFFER]),
        (F::BeginTransformFeedback, _) => Only(&[GL_POINTS, GL_LINES, GL_TRIANGLES]),
        (F::BeginQuery | F::EndQuery, _) => Also(MORE_QUERIES),
        (F::CreateQueries | F::GetQueryiv | F::GetQueryIndexediv, Arg::Target) => Trusted(Trust::Partial),
        (F::EnableClientState | F::DisableClientState, _) => Only(CLIENT_ARRAYS),
        (F::Enablei | F::Disablei | F::IsEnabledi, _) => Only(&[GL_BLEND, GL_SCISSOR_TEST]),
        (F::DebugMessageInsert | F::PushDebugGroup, Arg::Source) => {
            Only(&[GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_SOURCE_THIRD_PARTY])
        }
        (F::DebugMessageInsert, _) => Except(&[GL_DONT_CARE]),
        (F::BlendEquation | F::BlendEquationi, _) => Also(ADVANCED_BLENDS),
        (F::PixelStore, _) => Also(BLOCK_STORES),
        (F::ClampColor, Arg::Target) => Also(&[GL_CLAMP_VERTEX_COLOR, GL_CLAMP_FRAGMENT_COLOR]),
        (F::ClearBuffer, _) => match call.func().name() {
            name if name.ends_with("fi") => Only(&[GL_DEPTH_STENCIL]),
            name if name.ends_with("fv") => Only(&[GL_COLOR, GL_DEPTH]),
            name if name.ends_with("uiv") => Only(&[GL_COLOR]),
            _ => Only(&[GL_COLOR, GL_STENCIL]),
        },
        (F::Vertex | F::Color | F::SecondaryColor | F::Normal | F::TexCoord | F::MultiTexCoord, Arg::Type) => {
            Only(PACKED)
        }
        (F::VertexAttrib, Arg::Type) => Only(PACKED),
        (F::VertexPointer | F::NormalPointer | F::ColorPointer | F::SecondaryColorPointer | F::TexCoordPointer, _) => {
            Also(PACKED_OR_HALF)
        }
        (F::FogCoordPointer, _) => Also(&[GL_HALF_FLOAT]),
        (F::IndexPointer, _) => Also(&[GL_UNSIGNED_BYTE]),
        (F::Fog, Arg::Pname) => Also(&[GL_FOG_COORD_SRC, GL_FOG_DISTANCE_MODE_NV]),
        (F::PointParameter, Arg::Pname) => Also(&[GL_POINT_SPRITE_COORD_ORIGIN]),
        (F::Hint, Arg::Target) => Except(&[GL_PROGRAM_BINARY_RETRIEVABLE_HINT]),
        (F::GetMaterial, Arg::Face) => Except(&[GL_FRONT_AND_BACK]),
        (F::GetMaterial, Arg::Pname) => Except(&[GL_AMBIENT_AND_DIFFUSE]),
        (F::GetStringi, _) => Only(&[GL_EXTENSIONS, GL_SHADING_LANGUAGE_VERSION, GL_SPIR_V_EXTENSIONS]),
        (F::GetProgramPipelineiv, _) => Also(&[GL_VALIDATE_STATUS, GL_COMPUTE_SHADER]),
        (F::GetShaderiv, _) => Also(&[GL_SPIR_V_BINARY, GL_COMPLETION_STATUS_KHR]),
        (F::GetShaderPrecisionFormat, Arg::ShaderType) => Only(&[GL_VERTEX_SHADER, GL_FRAGMENT_SHADER]),
        (F::GetTransformFeedbackiv, _) => Only(&[GL_TRANSFORM_FEEDBACK_ACTIVE, GL_TRANSFORM_FEEDBACK_PAUSED]),
        (F::GetTransformFeedbacki_v, _) => Only(&[GL_TRANSFORM_FEEDBACK_BUFFER_BINDING]),
        (F::GetTransformFeedbacki64_v, _) => {
            Only(&[GL_TRANSFORM_FEEDBACK_BUFFER_START, GL_TRANSFORM_FEEDBACK_BUFFER_SIZE])
        }
        (F::GetVertexArrayiv, _) => Only(&[GL_ELEMENT_ARRAY_BUFFER_BINDING]),
        (F::GetVertexArrayIndexed64iv, _) => Only(&[GL_VERTEX_BINDING_OFFSET]),
        (F::PatchParameter, _) if call.func() == Func::PatchParameteri => Only(&[GL_PATCH_VERTICES]),
        (F::PatchParameter, _) => Except(&[GL_PATCH_VERTICES]),
        (F::GetIndexed | F::ShaderBinary, _) | (F::GetFramebufferParameter, Arg::Pname) => Trusted(Trust::Partial),
        (F::Other, Arg::Target) if call.func() == Func::DiscardFramebufferEXT => Only(&[GL_FRAMEBUFFER]),
        (F::Other, Arg::SrcTarget | Arg::DstTarget) => Only(FORMAT_QUERY_TARGETS),
        (F::MatrixMode, _) => Only(&[GL_MODELVIEW, GL_PROJECTION, GL_TEXTURE]),
        (F::ObjectLabel | F::GetObjectLabel, _) => Also(&[GL_DISPLAY_LIST]),
        (F::Enable | F::Disable | F::IsEnabled, _) => Also(&[GL_TEXTURE_3D, GL_POINT_SPRITE, GL_RESCALE_NORMAL]),
        _ if group == Some(Group::ProgramInterface) => Also(&[GL_ATOMIC_COUNTER_BUFFER]),
        _ if group == Some(Group::TextureTarget) => Also(&[GL_TEXTURE_EXTERNAL_OES]),
        _ if group == Some(Group::VertexAttribPointerType) => Also(&[GL_HALF_FLOAT_OES]),
        _ => return None,
    })
}

/// Values that the core profile and ES 2.0 still have, but not for this parameter.
pub fn legacy_only(family: Family, param: Arg) -> &'static [u32] {
    use Family as F;
    match (family, param) {
        (F::Enable | F::Disable | F::IsEnabled, _) => {
            &[GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_RECTANGLE, GL_VERTEX_ARRAY]
        }
        (F::DrawArrays | F::DrawElements | F::DrawTransformFeedback, Arg::Mode) => {
            &[GL_QUADS, GL_QUAD_STRIP, GL_POLYGON]
        }
        (F::PolygonMode, Arg::Face) => &[GL_FRONT, GL_BACK],
        _ => &[],
    }
}

/// The values of a setting whose value is an enumerant.
pub fn setting_values(setting: u32) -> Option<&'static [u32]> {
    #[rustfmt::skip]
    const COMBINERS: &[u32] = &[
        GL_REPLACE, GL_MODULATE, GL_ADD, GL_ADD_SIGNED, GL_INTERPOLATE, GL_SUBTRACT, GL_DOT3_RGB, GL_DOT3_RGBA,
    ];
    #[rustfmt::skip]
    const MINIFIERS: &[u32] = &[
        GL_NEAREST, GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR,
        GL_LINEAR_MIPMAP_LINEAR,
    ];
    Some(match setting {
        GL_FOG_MODE => &[GL_LINEAR, GL_EXP, GL_EXP2],
        GL_FOG_DISTANCE_MODE_NV => &[GL_EYE_RADIAL_NV, GL_EYE_PLANE, GL_EYE_PLANE_ABSOLUTE_NV],
        GL_FOG_COORD_SRC => &[GL_FOG_COORD, GL_FRAGMENT_DEPTH],
        GL_LIGHT_MODEL_COLOR_CONTROL => &[GL_SINGLE_COLOR, GL_SEPARATE_SPECULAR_COLOR],
        GL_POINT_SPRITE_COORD_ORIGIN => &[GL_LOWER_LEFT, GL_UPPER_LEFT],
        GL_TEXTURE_ENV_MODE => &[GL_MODULATE, GL_REPLACE, GL_DECAL, GL_BLEND, GL_ADD, GL_COMBINE],
        GL_COMBINE_RGB => COMBINERS,
        GL_COMBINE_ALPHA => &COMBINERS[..6],
        GL_OPERAND0_RGB..=GL_OPERAND2_RGB => {
            &[GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA]
        }
        GL_OPERAND0_ALPHA..=GL_OPERAND2_ALPHA => &[GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA],
        GL_TEXTURE_GEN_MODE => &[GL_OBJECT_LINEAR, GL_EYE_LINEAR, GL_SPHERE_MAP, GL_NORMAL_MAP, GL_REFLECTION_MAP],
        GL_TEXTURE_MIN_FILTER => MINIFIERS,
        GL_TEXTURE_MAG_FILTER => &MINIFIERS[..2],
        GL_TEXTURE_WRAP_S | GL_TEXTURE_WRAP_T | GL_TEXTURE_WRAP_R => {
            &[GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER, GL_MIRROR_CLAMP_TO_EDGE, GL_CLAMP]
        }
        GL_TEXTURE_COMPARE_MODE => &[GL_NONE, GL_COMPARE_REF_TO_TEXTURE],
        GL_TEXTURE_COMPARE_FUNC => {
            &[GL_NEVER, GL_LESS, GL_EQUAL, GL_LEQUAL, GL_GREATER, GL_NOTEQUAL, GL_GEQUAL, GL_ALWAYS]
        }
        GL_DEPTH_TEXTURE_MODE => &[GL_LUMINANCE, GL_INTENSITY, GL_ALPHA, GL_RED],
        GL_DEPTH_STENCIL_TEXTURE_MODE => &[GL_DEPTH_COMPONENT, GL_STENCIL_INDEX],
        _ => return None,
    })
}
