//! The words that GLSL gives a meaning.

use crate::ShaderStage::{self, Compute, Fragment, Geometry, TessControl, TessEvaluation, Vertex};

const KEYWORDS: &str = "attribute const uniform varying buffer shared coherent volatile restrict readonly writeonly \
    layout centroid flat smooth noperspective patch sample invariant precise break continue do for while switch case \
    default if else subroutine in out inout true false discard return lowp mediump highp precision struct";

const RESERVED: &str = "common partition active asm class union enum typedef template this resource goto inline \
    noinline public static extern external interface long short half fixed unsigned superp input output filter sizeof \
    cast namespace using packed";

const TYPES: &str = "void float int uint bool double vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 \
    bvec4 dvec2 dvec3 dvec4 mat2 mat3 mat4 sampler1D sampler2D sampler3D samplerCube sampler2DArray sampler2DShadow \
    samplerCubeShadow sampler2DArrayShadow sampler2DRect sampler2DMS samplerBuffer isampler2D usampler2D image2D \
    image3D atomic_uint";

const FUNCTIONS: &str = "radians degrees sin cos tan asin acos atan sinh cosh tanh pow exp log exp2 log2 sqrt \
    inversesqrt abs sign floor trunc round roundEven ceil fract mod modf min max clamp mix step smoothstep isnan isinf \
    fma floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat length distance dot cross normalize faceforward \
    reflect refract matrixCompMult outerProduct transpose determinant inverse lessThan lessThanEqual greaterThan \
    greaterThanEqual equal notEqual any all not texture texture2D textureCube textureSize textureProj textureLod \
    textureOffset textureGrad textureGather texelFetch dFdx dFdy fwidth EmitVertex EndPrimitive barrier memoryBarrier \
    imageLoad imageStore imageSize atomicAdd atomicMin atomicMax atomicExchange texture1D texture3D texture1DLod \
    texture2DLod texture3DLod textureCubeLod texture2DProj texture1DProjLod texture2DProjLod texture3DProjLod";

const VARIABLES: &str = "gl_Position gl_PointSize gl_ClipDistance gl_VertexID gl_InstanceID gl_FragCoord gl_FragColor \
    gl_FragData gl_FragDepth gl_FrontFacing gl_PointCoord gl_PrimitiveID gl_InvocationID gl_Layer gl_in gl_out \
    gl_TessCoord gl_TessLevelInner gl_TessLevelOuter gl_GlobalInvocationID gl_LocalInvocationID \
    gl_LocalInvocationIndex gl_WorkGroupID gl_WorkGroupSize gl_NumWorkGroups gl_Vertex gl_Normal gl_Color gl_TexCoord \
    gl_ModelViewMatrix gl_ProjectionMatrix gl_ModelViewProjectionMatrix gl_NormalMatrix";

/// Names that exist in some stages only. A hint names the first of the stages.
const BY_STAGE: &[(&str, &[ShaderStage])] = &[
    ("gl_Position gl_PointSize", &[Vertex, TessControl, TessEvaluation, Geometry]),
    ("attribute gl_VertexID gl_InstanceID gl_Vertex gl_Normal gl_MultiTexCoord0 ftransform", &[Vertex]),
    ("gl_FragCoord gl_FragColor gl_FragData gl_FragDepth gl_FrontFacing gl_PointCoord gl_SampleID", &[Fragment]),
    ("discard dFdx dFdy fwidth", &[Fragment]),
    ("EmitVertex EndPrimitive max_vertices triangle_strip line_strip", &[Geometry]),
    ("gl_in", &[Geometry, TessControl, TessEvaluation]),
    ("gl_out", &[TessControl]),
    ("gl_TessCoord", &[TessEvaluation]),
    ("gl_TessLevelInner gl_TessLevelOuter", &[TessControl, TessEvaluation]),
    ("local_size_x gl_GlobalInvocationID gl_LocalInvocationID gl_LocalInvocationIndex gl_WorkGroupID", &[Compute]),
];

/// Other languages' names, each with OpenGL's.
const FOREIGN: &[(&str, &str)] = &[
    (
        "HLSL",
        "float2=vec2 float3=vec3 float4=vec4 float2x2=mat2 float3x3=mat3 float4x4=mat4 int2=ivec2 int3=ivec3 int4=ivec4 \
         lerp=mix frac=fract saturate=clamp tex2D=texture rsqrt=inversesqrt ddx=dFdx ddy=dFdy",
    ),
    ("C", "atan2=atan fmod=mod fabs=abs fmin=min fmax=max sinf=sin cosf=cos powf=pow sqrtf=sqrt"),
    ("from GL_EXT_geometry_shader4", "gl_PositionIn=gl_in[i].gl_Position gl_VerticesIn=gl_in.length()"),
    ("Vulkan's GLSL", "gl_VertexIndex=gl_VertexID gl_InstanceIndex=gl_InstanceID"),
];

pub(super) fn among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// Keywords, types, functions and variables that a slip may have been meant as.
pub(crate) fn built_ins<'a>() -> impl Iterator<Item = &'a str> {
    [TYPES, FUNCTIONS, VARIABLES, KEYWORDS].into_iter().flat_map(|words| words.split(' '))
}

pub(crate) fn is_keyword(word: &str) -> bool {
    among(KEYWORDS, word)
}

/// Whether GLSL sets the word aside without using it.
pub(crate) fn is_reserved(word: &str) -> bool {
    among(RESERVED, word)
}

pub(crate) fn is_type(word: &str) -> bool {
    let unsigned = word.strip_prefix(['i', 'u']).unwrap_or(word);
    let shape = unsigned.strip_prefix("sampler").or(unsigned.strip_prefix("image")).or(word.strip_prefix("image"));
    let opaque =
        shape.is_some_and(|shape| ["1D", "2D", "3D", "Cube", "Buffer"].iter().any(|start| shape.starts_with(start)));
    opaque || among(TYPES, word) || super::matrix_size(word).is_some()
}

/// The stages that have this name, if not all do.
pub(crate) fn stages_of(word: &str) -> Option<&'static [ShaderStage]> {
    BY_STAGE.iter().find(|(words, _)| among(words, word)).map(|&(_, stages)| stages)
}

/// The language that a name belongs to, and what GLSL has in its place.
pub(crate) fn foreign(word: &str) -> Option<(&'static str, &'static str)> {
    FOREIGN.iter().find_map(|&(language, pairs)| {
        Some((language, pairs.split(' ').find_map(|pair| pair.strip_prefix(word)?.strip_prefix('='))?))
    })
}
