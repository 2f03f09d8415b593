//! When words entered and left the language.

use super::names::among;
use super::version::Version;
use crate::ShaderStage;

/// Words, with the first desktop and ES versions that have them. ES never got those marked 0.
const INTRODUCED: &[(&str, u32, u32)] = &[
    ("transpose outerProduct centroid", 120, 300),
    ("in out flat smooth uint uvec2 uvec3 uvec4 switch gl_VertexID isampler2D usampler2D sampler2DArray", 130, 300),
    ("texture textureLod textureProj textureOffset textureGrad textureSize texelFetch", 130, 300),
    ("round roundEven trunc modf isnan isinf sinh cosh tanh", 130, 300),
    ("precision lowp mediump highp", 130, 100),
    ("noperspective", 130, 0),
    ("layout inverse gl_InstanceID", 140, 300),
    ("samplerBuffer", 140, 320),
    ("determinant", 150, 300),
    ("sampler2DMS", 150, 310),
    ("location floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat", 330, 300),
    ("textureGather bitCount bitfieldExtract findLSB findMSB packUnorm4x8 unpackUnorm4x8", 400, 310),
    ("fma samplerCubeArray", 400, 320),
    ("double dvec2 dvec3 dvec4", 400, 0),
    ("binding image2D image3D imageLoad imageStore atomic_uint", 420, 310),
    ("buffer std430 local_size_x imageSize", 430, 310),
    ("gl_DrawID gl_BaseVertex gl_BaseInstance", 460, 0),
    ("dFdx dFdy fwidth sampler3D sampler2DShadow gl_FragDepth", 110, 300),
];

/// Words of GLSL 1.10 that the core profile and ES 3.00 dropped, with what took their place.
const REPLACED: &[(&str, &str)] = &[
    ("attribute", "`in`"),
    ("texture1D texture2D texture3D textureCube texture2DRect shadow2D", "`texture`"),
    ("texture2DLod textureCubeLod", "`textureLod`"),
    ("texture2DProj shadow2DProj", "`textureProj`"),
    ("gl_FragColor gl_FragData", "an `out vec4` variable of your own"),
];

/// The fixed pipeline's inputs, which ES never had.
const FIXED_FUNCTION: &[(&str, &str)] = &[
    ("gl_Vertex gl_Normal gl_Color gl_MultiTexCoord0 gl_MultiTexCoord1", "an input variable of your own"),
    ("gl_TexCoord gl_FrontColor", "a variable of your own, passed between the stages"),
    ("gl_ModelViewMatrix gl_ProjectionMatrix gl_ModelViewProjectionMatrix gl_NormalMatrix", "a uniform of your own"),
    ("gl_TextureMatrix gl_LightSource gl_FrontMaterial gl_Fog", "a uniform of your own"),
    ("ftransform", "your own matrix times your own position"),
];

/// The first version of the same kind as `version` that has `word`, if `version` itself is too old.
pub(crate) fn introduced(word: &str, version: Version) -> Option<Version> {
    let &(_, desktop, es) = INTRODUCED.iter().find(|(words, ..)| among(words, word))?;
    Some(Version { number: if version.es { es } else { desktop }, ..version })
        .filter(|first| first.number > version.number)
}

/// What to write in place of a word that `version` does not have any more.
pub(crate) fn replacement_for(word: &str, version: Version, stage: Option<ShaderStage>) -> Option<&'static str> {
    let find = |table: &[(&str, &'static str)]| table.iter().find(|(words, _)| among(words, word)).map(|&(_, new)| new);
    let varying = (word == "varying").then_some(if stage == Some(ShaderStage::Fragment) { "`in`" } else { "`out`" });
    let replaced = varying.or(find(REPLACED)).filter(|_| version.at_least(140, 300));
    replaced.or(find(FIXED_FUNCTION).filter(|_| version.at_least(140, 100)))
}

/// The extension that gives an older version this word.
pub(crate) fn extension_for(word: &str, version: Version) -> Option<&'static str> {
    match (word, version.es) {
        ("dFdx" | "dFdy" | "fwidth", true) => Some("GL_OES_standard_derivatives"),
        ("sampler3D", true) => Some("GL_OES_texture_3D"),
        ("location", false) => Some("GL_ARB_explicit_attrib_location"),
        ("binding", false) => Some("GL_ARB_shading_language_420pack"),
        _ => None,
    }
}
