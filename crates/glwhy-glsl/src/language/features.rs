//! Which version or extension brought each part of the language.

use super::names::among;
use super::version::Version;

pub(crate) struct Feature {
    /// A word that a program may also use as a name starts with `qualifier:` or `layout:`. What is no word starts with
    /// `form:`.
    words: &'static str,
    /// The first version of each kind that has it, or 0.
    desktop: u32,
    es: u32,
    /// Without their `GL_`.
    extensions: &'static str,
}

const fn feature(words: &'static str, desktop: u32, es: u32, extensions: &'static str) -> Feature {
    Feature { words, desktop, es, extensions }
}

#[rustfmt::skip]
static FEATURES: &[Feature] = &[
    feature("transpose outerProduct centroid mat2x3 mat2x4 mat3x2 mat3x4 mat4x2 mat4x3 form:array-value", 120, 300, ""),
    feature("form:float-suffix", 120, 300, ""),
    feature("form:int-as-float", 120, 0, "EXT_shader_implicit_conversions"),
    feature(
        "in out flat smooth uint uvec2 uvec3 uvec4 switch gl_VertexID form:bit-operator isampler2D usampler2D \
         isampler3D usampler3D isamplerCube usamplerCube samplerCubeShadow",
        130, 300, "",
    ),
    feature("sampler2DArray isampler2DArray usampler2DArray sampler2DArrayShadow", 130, 300, "EXT_texture_array"),
    feature(
        "texture textureLod textureProj textureOffset textureGrad textureSize texelFetch texelFetchOffset \
         textureProjOffset textureLodOffset textureProjLod textureProjLodOffset textureGradOffset \
         textureProjGrad textureProjGradOffset",
        130, 300, "",
    ),
    feature("round roundEven trunc modf isnan isinf sinh cosh tanh asinh acosh atanh", 130, 300, ""),
    feature("precision lowp mediump highp", 130, 100, ""),
    feature("noperspective", 130, 0, "NV_shader_noperspective_interpolation"),
    feature("gl_ClipDistance", 130, 0, "EXT_clip_cull_distance"),
    feature("sampler1D sampler1DShadow", 110, 0, ""),
    feature("layout inverse", 140, 300, ""),
    feature("gl_InstanceID", 140, 300, "ARB_draw_instanced"),
    feature("form:uniform-block", 140, 300, "ARB_uniform_buffer_object"),
    feature("sampler2DRect sampler2DRectShadow", 140, 0, "ARB_texture_rectangle"),
    feature("samplerBuffer isamplerBuffer usamplerBuffer", 140, 320, "OES_texture_buffer EXT_texture_buffer"),
    feature("determinant", 150, 300, ""),
    feature("sampler2DMS isampler2DMS usampler2DMS", 150, 310, "ARB_texture_multisample"),
    feature(
        "sampler2DMSArray isampler2DMSArray usampler2DMSArray",
        150, 320, "ARB_texture_multisample OES_texture_storage_multisample_2d_array",
    ),
    feature("form:io-block", 150, 320, "OES_shader_io_blocks EXT_shader_io_blocks"),
    feature("gl_PrimitiveID gl_Layer form:geometry-stage", 150, 320, "OES_geometry_shader EXT_geometry_shader"),
    feature("layout:origin_upper_left layout:pixel_center_integer", 150, 0, "ARB_fragment_coord_conventions"),
    feature("location", 330, 300, "ARB_explicit_attrib_location"),
    feature("layout:index", 330, 0, "ARB_blend_func_extended EXT_blend_func_extended"),
    feature("floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat", 330, 300, "ARB_shader_bit_encoding"),
    feature("textureGather textureGatherOffset", 400, 310, "ARB_texture_gather ARB_gpu_shader5"),
    feature(
        "bitCount bitfieldExtract bitfieldInsert bitfieldReverse findLSB findMSB frexp ldexp uaddCarry \
         usubBorrow umulExtended imulExtended packUnorm4x8 unpackUnorm4x8 packSnorm4x8 unpackSnorm4x8",
        400, 310, "ARB_gpu_shader5",
    ),
    feature("packUnorm2x16 unpackUnorm2x16", 400, 300, "ARB_shading_language_packing"),
    feature(
        "fma textureGatherOffsets qualifier:precise form:sampler-index",
        400, 320, "ARB_gpu_shader5 OES_gpu_shader5 EXT_gpu_shader5",
    ),
    feature(
        "samplerCubeArray isamplerCubeArray usamplerCubeArray samplerCubeArrayShadow",
        400, 320, "ARB_texture_cube_map_array OES_texture_cube_map_array EXT_texture_cube_map_array",
    ),
    feature("gl_SampleID gl_SamplePosition gl_SampleMask", 400, 320, "ARB_sample_shading OES_sample_variables"),
    feature(
        "interpolateAtCentroid interpolateAtSample interpolateAtOffset qualifier:sample",
        400, 320, "ARB_gpu_shader5 OES_shader_multisample_interpolation",
    ),
    feature(
        "form:tessellation-stage",
        400, 320, "ARB_tessellation_shader OES_tessellation_shader EXT_tessellation_shader",
    ),
    feature("double dvec2 dvec3 dvec4 dmat2 dmat3 dmat4", 400, 0, "ARB_gpu_shader_fp64"),
    feature("qualifier:subroutine", 400, 0, "ARB_shader_subroutine"),
    feature("textureQueryLod", 400, 0, ""),
    feature("form:varying-location", 410, 310, "ARB_separate_shader_objects EXT_separate_shader_objects"),
    feature("gl_ViewportIndex", 410, 0, "ARB_viewport_array OES_viewport_array"),
    feature("binding", 420, 310, "ARB_shading_language_420pack"),
    feature("form:initialiser-list", 420, 0, "ARB_shading_language_420pack"),
    feature("packHalf2x16 unpackHalf2x16 packSnorm2x16 unpackSnorm2x16", 420, 300, "ARB_shading_language_packing"),
    feature(
        "image2D iimage2D uimage2D image3D iimage3D uimage3D imageCube iimageCube uimageCube image2DArray \
         iimage2DArray uimage2DArray imageLoad imageStore layout:early_fragment_tests",
        420, 310, "ARB_shader_image_load_store",
    ),
    feature(
        "imageAtomicAdd imageAtomicMin imageAtomicMax imageAtomicAnd imageAtomicOr imageAtomicXor \
         imageAtomicExchange imageAtomicCompSwap",
        420, 320, "ARB_shader_image_load_store OES_shader_image_atomic",
    ),
    feature("atomic_uint", 420, 310, "ARB_shader_atomic_counters"),
    feature(
        "layout:depth_any layout:depth_greater layout:depth_less layout:depth_unchanged",
        420, 0, "ARB_conservative_depth EXT_conservative_depth",
    ),
    feature("buffer std430", 430, 310, "ARB_shader_storage_buffer_object"),
    feature("local_size_x form:compute-stage", 430, 310, "ARB_compute_shader"),
    feature("imageSize", 430, 310, "ARB_shader_image_size"),
    feature("form:uniform-location", 430, 310, "ARB_explicit_uniform_location"),
    feature("form:array-of-arrays", 430, 310, "ARB_arrays_of_arrays"),
    feature("textureQueryLevels", 430, 0, "ARB_texture_query_levels"),
    feature(
        "layout:component layout:align layout:xfb_buffer layout:xfb_offset layout:xfb_stride",
        440, 0, "ARB_enhanced_layouts",
    ),
    feature("dFdxFine dFdyFine fwidthFine dFdxCoarse dFdyCoarse fwidthCoarse", 450, 0, "ARB_derivative_control"),
    feature("gl_CullDistance", 450, 0, "ARB_cull_distance EXT_clip_cull_distance"),
    feature("textureSamples imageSamples", 450, 0, "ARB_shader_texture_image_samples"),
    feature("gl_HelperInvocation", 450, 310, ""),
    feature("gl_DrawID gl_BaseVertex gl_BaseInstance anyInvocation allInvocations allInvocationsEqual", 460, 0, ""),
    feature("dFdx dFdy fwidth", 110, 300, "OES_standard_derivatives"),
    feature("sampler3D", 110, 300, "OES_texture_3D"),
    feature("sampler2DShadow", 110, 300, "EXT_shadow_samplers"),
    feature("gl_FragDepth", 110, 300, ""),
    feature("form:later-frag-data", 110, 0, "EXT_draw_buffers NV_draw_buffers"),
    feature("form:uniform-initialiser", 120, 0, ""),
];

impl Feature {
    pub fn named(word: &str) -> Option<&'static Self> {
        FEATURES.iter().find(|it| among(it.words, word))
    }

    pub fn since(&self, es: bool) -> Option<Version> {
        Some(Version { number: if es { self.es } else { self.desktop }, es }).filter(|it| it.number != 0)
    }

    pub fn is_in(&self, version: Version) -> bool {
        self.since(version.es).is_some_and(|first| first.number <= version.number)
    }

    /// Those that give it to one kind of GLSL. Desktop GLSL has a version for all, and takes ARB's first.
    pub fn extensions(&self, es: bool) -> impl Iterator<Item = String> {
        let is_for_desktop = |name: &&str| name.starts_with("ARB_") || *name == "EXT_texture_array";
        self.extensions.split_whitespace().filter(move |it| is_for_desktop(it) != es).map(|it| format!("GL_{it}"))
    }
}
