//! Built-in functions, each with the rule for its result. The driver has checked their arguments.

use super::types::Texture;
use crate::front::typing::common_shape;
use crate::tree::Scalar::{self, Bool, Double, Float, Int, Int64, Uint, Uint64};
use crate::tree::{Shape, Type};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy)]
enum Gives {
    Nothing,
    Fixed(Scalar, u8),
    /// What all arguments convert to. Mesa has the overloads for integers even before GLSL 1.30.
    Common,
    /// The same, where there is no overload for unsigned integers.
    Signed,
    /// What this many of the arguments convert to, in floating point.
    Floats(usize),
    /// One component of that.
    OneFloat,
    Mix,
    First,
    /// As many components as the first argument has.
    Each(Scalar),
    OuterProduct,
    Transpose,
    /// Four components, or one from a shadow sampler.
    Sample,
    /// This many components of the texture's type.
    Texel(u8),
    Size,
}

/// A call of these with constant arguments is a constant expression.
const PURE: &[(Gives, &str)] = &[
    (
        Gives::Floats(3),
        "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 log2 sqrt \
         inversesqrt floor trunc truncate round roundEven ceil fract mod step smoothstep fma cross normalize \
         faceforward reflect refract matrixCompMult inverse",
    ),
    (Gives::Floats(1), "ldexp dFdx dFdy fwidth dFdxFine dFdyFine fwidthFine dFdxCoarse dFdyCoarse fwidthCoarse"),
    (Gives::Signed, "abs sign"),
    (Gives::Common, "bitfieldInsert min max clamp min3 max3 mid3 addSaturate subtractSaturate average averageRounded"),
    (Gives::Mix, "mix"),
    (Gives::OneFloat, "length distance dot determinant"),
    (Gives::First, "not bitfieldExtract bitfieldReverse multiply32x16"),
    (Gives::Each(Bool), "isnan isinf lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual"),
    (Gives::Each(Int), "floatBitsToInt bitCount findLSB findMSB"),
    (Gives::Each(Uint), "floatBitsToUint countLeadingZeros countTrailingZeros absoluteDifference"),
    (Gives::Each(Float), "intBitsToFloat uintBitsToFloat"),
    (Gives::Each(Int64), "doubleBitsToInt64"),
    (Gives::Each(Uint64), "doubleBitsToUint64"),
    (Gives::Each(Double), "int64BitsToDouble uint64BitsToDouble"),
    (Gives::OuterProduct, "outerProduct"),
    (Gives::Transpose, "transpose"),
    (Gives::Fixed(Bool, 1), "any all"),
    (Gives::Fixed(Uint, 1), "packUnorm2x16 packSnorm2x16 packUnorm4x8 packSnorm4x8 packHalf2x16 packFloat2x16"),
    (Gives::Fixed(Float, 2), "unpackUnorm2x16 unpackSnorm2x16 unpackHalf2x16 unpackFloat2x16"),
    (Gives::Fixed(Float, 4), "unpackUnorm4x8 unpackSnorm4x8"),
    (Gives::Fixed(Double, 1), "packDouble2x32"),
    (Gives::Fixed(Int64, 1), "packInt2x32"),
    (Gives::Fixed(Uint64, 1), "packUint2x32"),
    (Gives::Fixed(Int, 2), "unpackInt2x32"),
    (Gives::Fixed(Uint, 2), "unpackDouble2x32 unpackUint2x32"),
];

const IMPURE: &[(Gives, &str)] = &[
    (
        Gives::Nothing,
        "EmitVertex EndPrimitive EmitStreamVertex EndStreamPrimitive barrier memoryBarrier memoryBarrierAtomicCounter \
         memoryBarrierBuffer memoryBarrierShared memoryBarrierImage groupMemoryBarrier imageStore umulExtended \
         imulExtended beginInvocationInterlockARB endInvocationInterlockARB beginInvocationInterlockNV \
         endInvocationInterlockNV beginFragmentShaderOrderingINTEL subgroupBarrier subgroupMemoryBarrier \
         subgroupMemoryBarrierBuffer subgroupMemoryBarrierShared subgroupMemoryBarrierImage",
    ),
    (Gives::Floats(1), "modf frexp interpolateAtCentroid interpolateAtSample interpolateAtOffset"),
    (Gives::Each(Uint), "uaddCarry usubBorrow"),
    (
        Gives::First,
        "atomicAdd atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange atomicCompSwap readInvocationARB \
         readFirstInvocationARB subgroupBroadcast subgroupBroadcastFirst subgroupShuffle subgroupShuffleXor \
         subgroupShuffleUp subgroupShuffleDown subgroupAdd subgroupMul subgroupMin subgroupMax subgroupAnd subgroupOr \
         subgroupXor subgroupInclusiveAdd subgroupInclusiveMul subgroupInclusiveMin subgroupInclusiveMax \
         subgroupInclusiveAnd subgroupInclusiveOr subgroupInclusiveXor subgroupExclusiveAdd subgroupExclusiveMul \
         subgroupExclusiveMin subgroupExclusiveMax subgroupExclusiveAnd subgroupExclusiveOr subgroupExclusiveXor \
         subgroupClusteredAdd subgroupClusteredMul subgroupClusteredMin subgroupClusteredMax subgroupClusteredAnd \
         subgroupClusteredOr subgroupClusteredXor subgroupQuadBroadcast subgroupQuadSwapHorizontal \
         subgroupQuadSwapVertical subgroupQuadSwapDiagonal shuffleNV shuffleUpNV shuffleDownNV shuffleXorNV",
    ),
    (
        Gives::Fixed(Bool, 1),
        "anyInvocation allInvocations allInvocationsEqual anyInvocationARB allInvocationsARB allInvocationsEqualARB \
         anyInvocationEXT allInvocationsEXT allInvocationsEqualEXT anyThreadNV allThreadsNV allThreadsEqualNV \
         subgroupElect subgroupAll subgroupAny subgroupAllEqual subgroupInverseBallot subgroupBallotBitExtract \
         helperInvocationEXT textureSamplesIdenticalEXT sparseTexelsResidentARB",
    ),
    (
        Gives::Fixed(Uint, 1),
        "atomicCounter atomicCounterIncrement atomicCounterDecrement atomicCounterAdd atomicCounterSubtract \
         atomicCounterMin atomicCounterMax atomicCounterAnd atomicCounterOr atomicCounterXor atomicCounterExchange \
         atomicCounterCompSwap atomicCounterAddARB atomicCounterSubtractARB atomicCounterMinARB atomicCounterMaxARB \
         atomicCounterAndARB atomicCounterOrARB atomicCounterXorARB atomicCounterExchangeARB atomicCounterCompSwapARB \
         subgroupBallotBitCount subgroupBallotInclusiveBitCount subgroupBallotExclusiveBitCount subgroupBallotFindLSB \
         subgroupBallotFindMSB ballotThreadNV activeThreadsNV",
    ),
    (Gives::Fixed(Uint, 2), "clock2x32ARB clockRealtime2x32EXT"),
    (Gives::Fixed(Uint, 4), "subgroupBallot"),
    (Gives::Fixed(Uint64, 1), "ballotARB clockARB clockRealtimeEXT"),
    (
        Gives::Fixed(Int, 1),
        "textureQueryLevels textureSamples imageSamples sparseTextureARB sparseTextureLodARB sparseTextureOffsetARB \
         sparseTexelFetchARB sparseTexelFetchOffsetARB sparseTextureLodOffsetARB sparseTextureGradARB \
         sparseTextureGradOffsetARB sparseTextureGatherARB sparseTextureGatherOffsetARB sparseTextureGatherOffsetsARB \
         sparseImageLoadARB sparseTextureClampARB sparseTextureOffsetClampARB sparseTextureGradClampARB \
         sparseTextureGradOffsetClampARB",
    ),
    (Gives::Fixed(Float, 1), "noise1"),
    (Gives::Fixed(Float, 2), "noise2 textureQueryLod textureQueryLOD"),
    (Gives::Fixed(Float, 3), "noise3"),
    (Gives::Fixed(Float, 4), "noise4 ftransform"),
    (
        Gives::Sample,
        "texture textureProj textureLod textureOffset textureProjOffset textureLodOffset textureProjLod \
         textureProjLodOffset textureGrad textureGradOffset textureProjGrad textureProjGradOffset textureClampARB \
         textureOffsetClampARB textureGradClampARB textureGradOffsetClampARB shadow2DEXT shadow2DProjEXT",
    ),
    (
        Gives::Texel(4),
        "texelFetch texelFetchOffset textureGather textureGatherOffset textureGatherOffsets imageLoad \
         texture1D texture1DProj texture1DLod texture1DProjLod texture2D texture2DProj texture2DLod texture2DProjLod \
         texture3D texture3DProj texture3DLod texture3DProjLod textureCube textureCubeLod texture2DRect \
         texture2DRectProj texture1DArray texture1DArrayLod texture2DArray texture2DArrayLod shadow1D shadow1DProj \
         shadow1DLod shadow1DProjLod shadow2D shadow2DProj shadow2DLod shadow2DProjLod shadow2DRect shadow2DRectProj \
         shadow1DArray shadow1DArrayLod shadow2DArray shadowCube texture4",
    ),
    // ARB_shader_texture_lod and EXT_shader_texture_lod.
    (
        Gives::Texel(4),
        "texture1DGradARB texture1DProjGradARB texture2DGradARB texture2DProjGradARB texture3DGradARB \
         texture3DProjGradARB textureCubeGradARB texture2DRectGradARB texture2DRectProjGradARB shadow1DGradARB \
         shadow1DProjGradARB shadow2DGradARB shadow2DProjGradARB shadow2DRectGradARB shadow2DRectProjGradARB \
         texture2DLodEXT texture2DProjLodEXT textureCubeLodEXT texture2DGradEXT texture2DProjGradEXT textureCubeGradEXT",
    ),
    // EXT_gpu_shader4.
    (
        Gives::Texel(4),
        "texelFetch1D texelFetch2D texelFetch3D texelFetch2DRect texelFetch1DArray texelFetch2DArray texelFetchBuffer \
         texelFetch1DOffset texelFetch2DOffset texelFetch3DOffset texelFetch2DRectOffset texelFetch1DArrayOffset \
         texelFetch2DArrayOffset texture1DOffset texture1DProjOffset texture1DLodOffset texture1DProjLodOffset \
         texture2DOffset texture2DProjOffset texture2DLodOffset texture2DProjLodOffset texture3DOffset \
         texture3DProjOffset texture3DLodOffset texture3DProjLodOffset texture2DRectOffset texture2DRectProjOffset \
         texture1DArrayOffset texture1DArrayLodOffset texture2DArrayOffset texture2DArrayLodOffset shadow1DOffset \
         shadow1DProjOffset shadow1DLodOffset shadow1DProjLodOffset shadow2DOffset shadow2DProjOffset \
         shadow2DLodOffset shadow2DProjLodOffset shadow2DRectOffset shadow2DRectProjOffset shadow1DArrayOffset \
         shadow1DArrayLodOffset shadow2DArrayOffset texture1DGrad texture1DProjGrad texture1DArrayGrad texture2DGrad \
         texture2DProjGrad texture2DArrayGrad texture3DGrad texture3DProjGrad textureCubeGrad texture2DRectGrad \
         texture2DRectProjGrad shadow1DGrad shadow1DProjGrad shadow1DArrayGrad shadow2DGrad shadow2DProjGrad \
         shadow2DArrayGrad shadow2DRectGrad shadow2DRectProjGrad shadowCubeGrad texture1DGradOffset \
         texture1DProjGradOffset texture1DArrayGradOffset texture2DGradOffset texture2DProjGradOffset \
         texture2DArrayGradOffset texture3DGradOffset texture3DProjGradOffset texture2DRectGradOffset \
         texture2DRectProjGradOffset shadow1DGradOffset shadow1DProjGradOffset shadow1DArrayGradOffset \
         shadow2DGradOffset shadow2DProjGradOffset shadow2DArrayGradOffset shadow2DRectGradOffset \
         shadow2DRectProjGradOffset",
    ),
    (
        Gives::Texel(1),
        "imageAtomicAdd imageAtomicMin imageAtomicMax imageAtomicAnd imageAtomicOr imageAtomicXor imageAtomicExchange \
         imageAtomicCompSwap imageAtomicIncWrap imageAtomicDecWrap",
    ),
    (
        Gives::Size,
        "textureSize imageSize textureSize1D textureSize2D textureSize3D textureSizeCube textureSize2DRect \
         textureSize1DArray textureSize2DArray textureSizeBuffer",
    ),
];

#[derive(Clone, Copy)]
pub(in crate::front) struct BuiltInFunction {
    pub name: &'static str,
    /// Whether constant arguments make the call a constant expression.
    pub is_pure: bool,
    gives: Gives,
}

pub(in crate::front) fn function(name: &str) -> Option<BuiltInFunction> {
    static ALL: LazyLock<FxHashMap<&str, BuiltInFunction>> = LazyLock::new(|| {
        let rows = PURE.iter().map(|row| (row, true)).chain(IMPURE.iter().map(|row| (row, false)));
        rows.flat_map(|(&(gives, names), is_pure)| {
            names.split(' ').map(move |name| (name, BuiltInFunction { name, is_pure, gives }))
        })
        .collect()
    });
    ALL.get(name).copied()
}

impl BuiltInFunction {
    /// `mixes_integers` says whether the shader has the overloads of `mix` that select integers.
    pub fn result<'a>(
        &self,
        arguments: impl Iterator<Item = &'a Type> + Clone,
        mixes_integers: impl Fn() -> bool,
    ) -> Option<Type> {
        let shape = |position| arguments.clone().nth(position)?.shape();
        let common = |count| arguments.clone().take(count).filter_map(Type::shape).reduce(common_shape);
        let floats = |count| common(count).map(|shape| common_shape(shape, Shape::vector(Float, 1)));
        let texture = || match arguments.clone().next()? {
            Type::Opaque(name) => Texture::named(name),
            _ => None,
        };
        Some(Type::Numeric(match self.gives {
            Gives::Nothing => return Some(Type::Void),
            Gives::Fixed(scalar, rows) => Shape::vector(scalar, rows),
            Gives::Common => common(3)?,
            Gives::Signed if !matches!(shape(0)?.scalar, Uint | Uint64) => shape(0)?,
            Gives::Mix if shape(2)?.scalar == Bool && mixes_integers() => common(2)?,
            Gives::Signed | Gives::Mix => floats(3)?,
            Gives::Floats(count) => floats(count)?,
            Gives::OneFloat => Shape::vector(floats(2)?.scalar, 1),
            Gives::First => shape(0)?,
            Gives::Each(scalar) => Shape { scalar, ..shape(0)? },
            Gives::OuterProduct => Shape { columns: shape(1)?.rows, rows: shape(0)?.rows, ..floats(2)? },
            Gives::Transpose => {
                shape(0).map(|matrix| Shape { columns: matrix.rows, rows: matrix.columns, ..matrix })?
            }
            Gives::Sample => {
                texture().map(|texture| Shape::vector(texture.scalar, if texture.is_shadow { 1 } else { 4 }))?
            }
            Gives::Texel(rows) => Shape::vector(texture()?.scalar, rows),
            Gives::Size => Shape::vector(Int, texture()?.dimensions),
        }))
    }
}
