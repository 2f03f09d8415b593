//! What a target forbids beyond lacking a function or having a limit.

use serde::{Deserialize, Serialize};

macro_rules! restrictions {
    ($($name:ident: $meaning:literal,)*) => {
        /// Files name these in kebab case, so a name never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Restriction {
            $($name,)*
        }

        impl Restriction {
            pub fn meaning(self) -> &'static str {
                match self {
                    $(Self::$name => $meaning,)*
                }
            }
        }
    };
}

restrictions! {
    NoWideLines: "glLineWidth refuses a width above 1",
    NoReversedDepthRange: "glDepthRange refuses a near value above the far one",
    NoMixedBlendConstants: "a blend function cannot use both the constant colour and the constant alpha",
    NoSharedIndexBuffers: "a buffer holds either indices or other data, for all its life",
    NoUnalignedOffsets: "offsets and strides must be multiples of their type's size",
    NoDefaultTextures: "texture 0 takes no image and no parameter",
    NoBlockingWaits: "glClientWaitSync may refuse any timeout above 0",
    NoUngeneratedNames: "only a name from glGen* can be bound",
    NoConvertedClears: "a clear must give the kind of number that the attachment holds",
    NoOverlappingRows: "the skipped pixels and the width must fit in the row length",
    NoResultsInSameFrame: "a query has no result until control has returned to the browser",
    NoClientArrays: "vertices and indices must lie in buffers",
    NoDefaultVertexArray: "a draw needs a vertex array object",
    NoOddSizedRepeatsOrMipmaps: "a texture whose sides are not powers of two can neither repeat nor have mipmaps",
    NoUnequalAttachments: "a framebuffer's attachments must have one size",
    NoSeparateDepthAndStencil: "depth and stencil attachments must be one image",
    NoTwoSidedStencilValues: "front and back faces must have the same stencil reference and masks",
    NoFeedbackLoops: "a draw cannot sample an attached image, even one that it does not write",
    NoShortUniformBuffers: "each active uniform block needs a buffer range of its full size",
    NoUnwrittenDrawBuffers: "each draw buffer needs an output of the fragment shader",
    NoConvertedAttributes: "an attribute must have the base type of the shader's input",
    NoLargestIndex: "the largest value of an index type always restarts the primitive",
    NoCaptureToBoundBuffers: "a buffer that transform feedback writes cannot be bound anywhere else",
    NoIndexedCapture: "only glDrawArrays and its instanced form can draw during transform feedback",
    NoFloatBlending: "32-bit floats cannot be blended without GL_EXT_float_blend",
    NoDeprecatedGlsl: "GLSL lacks what 1.30 deprecated, such as texture2D and gl_FragColor",
    NoGeneralLoops: "GLSL ES 1.00 has only `for` loops with constant bounds",
    NoGeneralIndices: "in GLSL ES 1.00, indices are constants and loop counters, except into a vertex shader's uniforms",
    NoFragmentHighp: "a fragment shader may lack highp",
    NoWebglNames: "names may not start with webgl_ or _webgl_",
    NoDeepStructs: "structs nest at most 4 deep",
    NoSharedLayouts: "uniform blocks can be neither `shared` nor `packed`",
    NoChoiceOfArrays: "`?:` and the comma take no arrays",
    NoTrimmedArrays: "the unused end of a uniform array counts against the limits",
    HalfPrecisionMediump: "a mediump value may have only 16 bits",
}
