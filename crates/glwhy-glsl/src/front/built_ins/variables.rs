//! Built-in variables and their structs. A list is written `type name name, type name`, with `[]` or `[4]` after the
//! type of an array.

use crate::ShaderStage;
use crate::tree::Storage;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy)]
enum Role {
    Always(Storage),
    /// An input in this stage, and an output in the others.
    ReadIn(ShaderStage),
    /// An output in this stage, and an input in the others.
    WrittenIn(ShaderStage),
}

/// Without the `gl_` of each name.
const VARIABLES: &[(Role, &str)] = &[
    (
        Role::Always(Storage::Input),
        "vec4 Vertex Color SecondaryColor MultiTexCoord0 MultiTexCoord1 MultiTexCoord2 MultiTexCoord3 MultiTexCoord4 \
         MultiTexCoord5 MultiTexCoord6 MultiTexCoord7 FragCoord LastFragColorARM, vec3 Normal TessCoord BaryCoordEXT \
         BaryCoordNoPerspEXT, vec2 PointCoord SamplePosition, float FogCoord LastFragDepthARM, bool FrontFacing \
         HelperInvocation, int VertexID InstanceID InstanceIDARB InstanceIDEXT BaseVertex BaseVertexARB BaseInstance \
         BaseInstanceARB DrawID DrawIDARB PrimitiveIDIn InvocationID PatchVerticesIn SampleID LastFragStencilARM, \
         int[] SampleMaskIn, vec4[] LastFragData, gl_PerVertex[] in, uvec3 NumWorkGroups WorkGroupID LocalInvocationID \
         GlobalInvocationID LocalGroupSizeARB, uint LocalInvocationIndex ViewID_OVR SubGroupInvocationARB \
         SubGroupSizeARB NumSubgroups SubgroupID SubgroupSize SubgroupInvocationID, uint64_t SubGroupEqMaskARB \
         SubGroupGeMaskARB SubGroupGtMaskARB SubGroupLeMaskARB SubGroupLtMaskARB, uvec4 SubgroupEqMask SubgroupGeMask \
         SubgroupGtMask SubgroupLeMask SubgroupLtMask",
    ),
    (
        Role::Always(Storage::Output),
        "vec4 Position ClipVertex FrontColor BackColor FrontSecondaryColor BackSecondaryColor FragColor \
         SecondaryFragColorEXT, float PointSize FragDepth FragDepthEXT, vec4[] FragData SecondaryFragDataEXT, \
         int FragStencilRefARB FragStencilRefAMD, int[] SampleMask ViewportMask, gl_PerVertex[] out, \
         vec4[2] BoundingBox BoundingBoxEXT BoundingBoxOES BoundingBoxARB",
    ),
    (
        Role::ReadIn(ShaderStage::Fragment),
        "vec4[] TexCoord, float FogFragCoord, float[] ClipDistance CullDistance, int Layer ViewportIndex",
    ),
    // ARB_geometry_shader4.
    (
        Role::Always(Storage::Input),
        "vec4[] PositionIn ClipVertexIn FrontColorIn BackColorIn FrontSecondaryColorIn BackSecondaryColorIn, \
         vec4[][] TexCoordIn, float[] PointSizeIn FogFragCoordIn",
    ),
    (Role::WrittenIn(ShaderStage::Geometry), "int PrimitiveID"),
    (Role::WrittenIn(ShaderStage::TessControl), "float[4] TessLevelOuter, float[2] TessLevelInner"),
    (
        Role::Always(Storage::Uniform),
        "mat4 ModelViewMatrix ModelViewMatrixInverse ModelViewMatrixTranspose ModelViewMatrixInverseTranspose \
         ProjectionMatrix ProjectionMatrixInverse ProjectionMatrixTranspose ProjectionMatrixInverseTranspose \
         ModelViewProjectionMatrix ModelViewProjectionMatrixInverse ModelViewProjectionMatrixTranspose \
         ModelViewProjectionMatrixInverseTranspose, mat4[] TextureMatrix TextureMatrixInverse TextureMatrixTranspose \
         TextureMatrixInverseTranspose, mat3 NormalMatrix, float NormalScale, int NumSamples, vec4[] ClipPlane \
         TextureEnvColor EyePlaneS EyePlaneT EyePlaneR EyePlaneQ ObjectPlaneS ObjectPlaneT ObjectPlaneR ObjectPlaneQ, \
         gl_DepthRangeParameters DepthRange, gl_PointParameters Point, gl_MaterialParameters FrontMaterial \
         BackMaterial, gl_LightSourceParameters[] LightSource, gl_LightModelParameters LightModel, \
         gl_LightModelProducts FrontLightModelProduct BackLightModelProduct, gl_LightProducts[] FrontLightProduct \
         BackLightProduct, gl_FogParameters Fog",
    ),
    (
        Role::Always(Storage::Private),
        "int VerticesIn, uvec3 WorkGroupSize, ivec3 MaxComputeWorkGroupCount MaxComputeWorkGroupSize",
    ),
];

const STRUCTS: &[(&str, &str)] = &[
    (
        "gl_PerVertex",
        "vec4 gl_Position, float gl_PointSize, float[] gl_ClipDistance gl_CullDistance, vec4 gl_ClipVertex \
         gl_FrontColor gl_BackColor gl_FrontSecondaryColor gl_BackSecondaryColor, vec4[] gl_TexCoord, \
         float gl_FogFragCoord, int gl_Layer gl_ViewportIndex",
    ),
    ("gl_DepthRangeParameters", "float near far diff"),
    (
        "gl_PointParameters",
        "float size sizeMin sizeMax fadeThresholdSize distanceConstantAttenuation distanceLinearAttenuation \
         distanceQuadraticAttenuation",
    ),
    ("gl_MaterialParameters", "vec4 emission ambient diffuse specular, float shininess"),
    (
        "gl_LightSourceParameters",
        "vec4 ambient diffuse specular position halfVector, vec3 spotDirection, float spotExponent spotCutoff \
         spotCosCutoff constantAttenuation linearAttenuation quadraticAttenuation",
    ),
    ("gl_LightModelParameters", "vec4 ambient"),
    ("gl_LightModelProducts", "vec4 sceneColor"),
    ("gl_LightProducts", "vec4 ambient diffuse specular"),
    ("gl_FogParameters", "vec4 color, float density start end scale"),
];

/// Each name with its type.
fn entries(list: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    list.split(", ")
        .filter_map(|group| group.split_once(' '))
        .flat_map(|(ty, names)| names.split(' ').map(move |name| (name, ty)))
}

/// The type and storage of a built-in variable. One that is [`Storage::Private`] is a constant.
pub(in crate::front) fn variable(name: &str, stage: ShaderStage) -> Option<(&'static str, Storage)> {
    static ALL: LazyLock<FxHashMap<&str, (&str, Role)>> = LazyLock::new(|| {
        VARIABLES.iter().flat_map(|&(role, list)| entries(list).map(move |(name, ty)| (name, (ty, role)))).collect()
    });
    let name = name.strip_prefix("gl_")?;
    let Some(&(ty, role)) = ALL.get(name) else {
        return (name.starts_with("Max") || name.starts_with("Min")).then_some(("int", Storage::Private));
    };
    let storage = match role {
        Role::Always(storage) => storage,
        Role::ReadIn(reader) if reader == stage => Storage::Input,
        Role::WrittenIn(writer) if writer != stage => Storage::Input,
        Role::ReadIn(_) | Role::WrittenIn(_) => Storage::Output,
    };
    Some((ty, storage))
}

/// The name and type of each member of a built-in struct.
pub(in crate::front) fn struct_members(
    name: &str,
) -> Option<impl Iterator<Item = (&'static str, &'static str)> + use<>> {
    STRUCTS.iter().find(|(known, _)| *known == name).map(|(_, list)| entries(list))
}
