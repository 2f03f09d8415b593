//! When words entered and left the language.

use super::features::Feature;
use super::names::among;
use super::version::Version;
use crate::ShaderStage;

/// Words of GLSL 1.10 that the core profile and ES 3.00 dropped, with what took their place.
const REPLACED: &[(&str, &str)] = &[
    ("attribute", "`in`"),
    ("texture1D texture2D texture3D textureCube texture2DRect shadow1D shadow2D shadow2DRect", "`texture`"),
    ("texture1DLod texture2DLod texture3DLod textureCubeLod shadow1DLod shadow2DLod", "`textureLod`"),
    ("texture1DProj texture2DProj texture3DProj texture2DRectProj shadow1DProj shadow2DProj", "`textureProj`"),
    ("texture1DProjLod texture2DProjLod texture3DProjLod shadow2DProjLod", "`textureProjLod`"),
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
    Feature::named(word)?.since(version.es).filter(|first| first.number > version.number)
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
