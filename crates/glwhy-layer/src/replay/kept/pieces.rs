//! The table of the state that bears on a picture: how each piece is read, shown and set.

use glwhy_gl::consts::*;
use glwhy_gl::{Family, Family as F, Func, Gl, Group};

/// The capabilities that a repeated draw needs as they were.
#[rustfmt::skip]
pub const REPEATED_SWITCHES: [u32; 32] = [
    GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT, GL_DEPTH_CLAMP, GL_PRIMITIVE_RESTART,
    GL_PRIMITIVE_RESTART_FIXED_INDEX, GL_PROGRAM_POINT_SIZE, GL_MULTISAMPLE, GL_SAMPLE_SHADING, GL_TEXTURE_CUBE_MAP_SEAMLESS,
    GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1, GL_CLIP_DISTANCE2, GL_CLIP_DISTANCE3, GL_CLIP_DISTANCE4, GL_CLIP_DISTANCE5,
    GL_CLIP_DISTANCE6, GL_CLIP_DISTANCE7, GL_POINT_SPRITE, GL_LIGHTING, GL_LIGHT0, GL_LIGHT1, GL_LIGHT2, GL_LIGHT3,
    GL_LIGHT4, GL_LIGHT5, GL_LIGHT6, GL_LIGHT7, GL_COLOR_MATERIAL, GL_NORMALIZE, GL_RESCALE_NORMAL, GL_FOG,
];

/// Those that are off while a draw is repeated.
#[rustfmt::skip]
pub const LIFTED_SWITCHES: [u32; 21] = [
    GL_CULL_FACE, GL_SCISSOR_TEST, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_BLEND, GL_RASTERIZER_DISCARD, GL_FRAMEBUFFER_SRGB,
    GL_COLOR_LOGIC_OP, GL_ALPHA_TEST, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK,
    GL_POINT_SMOOTH, GL_LINE_SMOOTH, GL_POLYGON_SMOOTH, GL_LINE_STIPPLE, GL_POLYGON_STIPPLE, GL_DITHER, GL_TEXTURE_GEN_S,
    GL_TEXTURE_GEN_T,
];

/// These remove samples in ways that are not repeated.
pub const THINNING: [u32; 5] =
    [GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK, GL_POLYGON_STIPPLE, GL_LINE_STIPPLE];

#[derive(Clone, Copy)]
pub enum Form {
    Enums(Group),
    Integers,
    /// Of a stencil buffer, which has eight bits.
    Masks,
    Floats,
}

type Set = unsafe fn(&Gl, &[f64]);

/// Values that one call sets together.
pub struct Row {
    pub title: &'static str,
    /// What `glGet` calls each, and how many parts each has.
    pub names: (&'static [u32], usize),
    pub form: Form,
    pub setters: &'static [Family],
    /// The capability without which it has no effect, or 0.
    pub needs: u32,
    /// `None` if no repeated draw depends on it.
    pub set: Option<Set>,
}

const fn row(title: &'static str, names: (&'static [u32], usize), form: Form, setters: &'static [Family]) -> Row {
    Row { title, names, form, setters, needs: 0, set: None }
}

impl Row {
    const fn needing(self, needs: u32) -> Self {
        Self { needs, ..self }
    }

    const fn set_by(self, set: Set) -> Self {
        Self { set: Some(set), ..self }
    }
}

/// Makes a [`Set`] of one call.
macro_rules! set {
    (|$gl:ident, $values:ident| $call:expr) => {
        // SAFETY: whoever calls a `Set` vouches for the context; none passes a pointer.
        |$gl, $values| unsafe { $call }
    };
}

const TESTS: Form = Form::Enums(Group::DepthFunction);
const STENCIL_FUNCS: &[Family] = &[F::StencilFunc, F::StencilFuncSeparate];
const STENCIL_OPS: &[Family] = &[F::StencilOp, F::StencilOpSeparate];

pub static VIEWPORT: Row = row(
    "the viewport",
    (&[GL_VIEWPORT], 4),
    Form::Integers,
    &[F::Viewport, F::ViewportIndexedf, F::ViewportIndexedfv, F::ViewportArrayv],
)
.set_by(set!(|gl, v| match gl.has(Func::ViewportIndexedf) {
    true => gl.ViewportIndexedf(0, v[0] as f32, v[1] as f32, v[2] as f32, v[3] as f32),
    false => gl.Viewport(v[0] as i32, v[1] as i32, v[2] as i32, v[3] as i32),
}));
pub static SCISSOR_BOX: Row =
    row("the scissor box", (&[GL_SCISSOR_BOX], 4), Form::Integers, &[F::Scissor, F::ScissorIndexed])
        .needing(GL_SCISSOR_TEST)
        .set_by(set!(|gl, v| match gl.has(Func::ScissorIndexed) {
            true => gl.ScissorIndexed(0, v[0] as i32, v[1] as i32, v[2] as i32, v[3] as i32),
            false => gl.Scissor(v[0] as i32, v[1] as i32, v[2] as i32, v[3] as i32),
        }));
pub static CULLED_FACE: Row =
    row("the culled face", (&[GL_CULL_FACE_MODE], 1), Form::Enums(Group::TriangleFace), &[F::CullFace])
        .needing(GL_CULL_FACE)
        .set_by(set!(|gl, v| gl.CullFace(v[0] as u32)));
pub static FRONT_FACE: Row =
    row("the front face", (&[GL_FRONT_FACE], 1), Form::Enums(Group::FrontFaceDirection), &[F::FrontFace])
        .set_by(set!(|gl, v| gl.FrontFace(v[0] as u32)));
pub static POINT_SIZE: Row = row("the point size", (&[GL_POINT_SIZE], 1), Form::Floats, &[F::PointSize])
    .set_by(set!(|gl, v| gl.PointSize(v[0] as f32)));
pub static FRAGMENT_CLAMP: Row = row(
    "fragment colour clamping",
    (&[GL_CLAMP_FRAGMENT_COLOR], 1),
    Form::Enums(Group::ClampColorModeARB),
    &[F::ClampColor],
)
.set_by(set!(|gl, v| gl.ClampColor(GL_CLAMP_FRAGMENT_COLOR, v[0] as u32)));
pub static COLOUR_MASK: Row =
    row("the colour mask", (&[GL_COLOR_WRITEMASK], 4), Form::Integers, &[F::ColorMask, F::ColorMaski]);
pub static DEPTH_MASK: Row = row("the depth mask", (&[GL_DEPTH_WRITEMASK], 1), Form::Integers, &[F::DepthMask]);
pub static STENCIL_MASK: Row = row(
    "the stencil write mask",
    (&[GL_STENCIL_WRITEMASK, GL_STENCIL_BACK_WRITEMASK], 1),
    Form::Masks,
    &[F::StencilMask, F::StencilMaskSeparate],
);
pub static CLEAR_VALUES: [Row; 3] = [
    row("the clear colour", (&[GL_COLOR_CLEAR_VALUE], 4), Form::Floats, &[F::ClearColor]),
    row("the clear depth", (&[GL_DEPTH_CLEAR_VALUE], 1), Form::Floats, &[F::ClearDepth]),
    row("the clear stencil value", (&[GL_STENCIL_CLEAR_VALUE], 1), Form::Masks, &[F::ClearStencil]),
];

pub static RASTER_ROWS: [Row; 3] = [
    row("the raster position", (&[GL_CURRENT_RASTER_POSITION], 4), Form::Floats, &[F::RasterPos, F::WindowPos]),
    row("the raster colour", (&[GL_CURRENT_RASTER_COLOR], 4), Form::Floats, &[F::RasterPos, F::WindowPos]),
    row("the pixel zoom", (&[GL_ZOOM_X, GL_ZOOM_Y], 1), Form::Floats, &[F::PixelZoom]),
];

/// The rest of what bears on a draw.
pub static DRAW_ROWS: [Row; 24] = [
    row("the depth function", (&[GL_DEPTH_FUNC], 1), TESTS, &[F::DepthFunc]).needing(GL_DEPTH_TEST),
    row("the depth range", (&[GL_DEPTH_RANGE], 2), Form::Floats, &[F::DepthRange]).set_by(set!(|gl, v| match gl
        .has(Func::DepthRange)
    {
        _ if gl.has(Func::DepthRangeIndexed) => gl.DepthRangeIndexed(0, v[0], v[1]),
        true => gl.DepthRange(v[0], v[1]),
        false => gl.DepthRangef(v[0] as f32, v[1] as f32),
    })),
    row("the stencil function", (&[GL_STENCIL_FUNC, GL_STENCIL_BACK_FUNC], 1), TESTS, STENCIL_FUNCS)
        .needing(GL_STENCIL_TEST),
    row("the stencil reference", (&[GL_STENCIL_REF, GL_STENCIL_BACK_REF], 1), Form::Masks, STENCIL_FUNCS)
        .needing(GL_STENCIL_TEST),
    row(
        "the stencil test's mask",
        (&[GL_STENCIL_VALUE_MASK, GL_STENCIL_BACK_VALUE_MASK], 1),
        Form::Masks,
        STENCIL_FUNCS,
    )
    .needing(GL_STENCIL_TEST),
    row(
        "the stencil operation",
        (&[GL_STENCIL_FAIL, GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS], 1),
        Form::Enums(Group::StencilOp),
        STENCIL_OPS,
    )
    .needing(GL_STENCIL_TEST),
    row(
        "the back stencil operation",
        (&[GL_STENCIL_BACK_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS], 1),
        Form::Enums(Group::StencilOp),
        STENCIL_OPS,
    )
    .needing(GL_STENCIL_TEST),
    row(
        "the blend function",
        (&[GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA], 1),
        Form::Enums(Group::BlendingFactor),
        &[F::BlendFunc, F::BlendFuncSeparate, F::BlendFunci, F::BlendFuncSeparatei],
    )
    .needing(GL_BLEND),
    row(
        "the blend equation",
        (&[GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA], 1),
        Form::Enums(Group::BlendEquationModeEXT),
        &[F::BlendEquation, F::BlendEquationSeparate, F::BlendEquationi, F::BlendEquationSeparatei],
    )
    .needing(GL_BLEND),
    row("the blend colour", (&[GL_BLEND_COLOR], 4), Form::Floats, &[F::BlendColor]).needing(GL_BLEND),
    row("the logic operation", (&[GL_LOGIC_OP_MODE], 1), Form::Enums(Group::LogicOp), &[F::LogicOp])
        .needing(GL_COLOR_LOGIC_OP),
    row(
        "the polygon offset",
        (&[GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS], 1),
        Form::Floats,
        &[F::PolygonOffset, F::PolygonOffsetClamp],
    )
    .set_by(set!(|gl, v| gl.PolygonOffset(v[0] as f32, v[1] as f32))),
    row("the polygon mode", (&[GL_POLYGON_MODE], 2), Form::Enums(Group::PolygonMode), &[F::PolygonMode]).set_by(set!(
        |gl, v| {
            gl.PolygonMode(GL_FRONT_AND_BACK, v[0] as u32);
            // A core context may give one value, and refuses a face of its own.
            if v[1] != v[0] && v[1] != 0.0 {
                gl.PolygonMode(GL_BACK, v[1] as u32);
            }
        }
    )),
    row("the line width", (&[GL_LINE_WIDTH], 1), Form::Floats, &[F::LineWidth])
        .set_by(set!(|gl, v| gl.LineWidth(v[0] as f32))),
    row(
        "the provoking vertex",
        (&[GL_PROVOKING_VERTEX], 1),
        Form::Enums(Group::VertexProvokingMode),
        &[F::ProvokingVertex],
    )
    .set_by(set!(|gl, v| gl.ProvokingVertex(v[0] as u32))),
    row(
        "the clip control",
        (&[GL_CLIP_ORIGIN, GL_CLIP_DEPTH_MODE], 1),
        Form::Enums(Group::ClipControlOrigin),
        &[F::ClipControl],
    )
    .set_by(set!(|gl, v| gl.ClipControl(v[0] as u32, v[1] as u32))),
    row("the restart index", (&[GL_PRIMITIVE_RESTART_INDEX], 1), Form::Integers, &[F::PrimitiveRestartIndex])
        .needing(GL_PRIMITIVE_RESTART)
        .set_by(set!(|gl, v| gl.PrimitiveRestartIndex(v[0] as i32 as u32))),
    row("the patch size", (&[GL_PATCH_VERTICES], 1), Form::Integers, &[F::PatchParameter])
        .set_by(set!(|gl, v| gl.PatchParameteri(GL_PATCH_VERTICES, v[0] as i32))),
    row("the alpha function", (&[GL_ALPHA_TEST_FUNC], 1), TESTS, &[F::AlphaFunc]).needing(GL_ALPHA_TEST),
    row("the alpha reference", (&[GL_ALPHA_TEST_REF], 1), Form::Floats, &[F::AlphaFunc]).needing(GL_ALPHA_TEST),
    row("the shade model", (&[GL_SHADE_MODEL], 1), Form::Enums(Group::ShadingModel), &[F::ShadeModel])
        .set_by(set!(|gl, v| gl.ShadeModel(v[0] as u32))),
    row(
        "the colour material",
        (&[GL_COLOR_MATERIAL_FACE, GL_COLOR_MATERIAL_PARAMETER], 1),
        Form::Enums(Group::ColorMaterialParameter),
        &[F::ColorMaterial],
    )
    .needing(GL_COLOR_MATERIAL),
    row("the line stipple", (&[GL_LINE_STIPPLE_REPEAT, GL_LINE_STIPPLE_PATTERN], 1), Form::Integers, &[F::LineStipple])
        .needing(GL_LINE_STIPPLE),
    row("the sample coverage", (&[GL_SAMPLE_COVERAGE_VALUE], 1), Form::Floats, &[F::SampleCoverage])
        .needing(GL_SAMPLE_COVERAGE),
];

/// The parameters of fixed function, each with its number of parts.
#[rustfmt::skip]
pub const PARAMETERS: [(Family, &[(u32, usize)]); 5] = [
    (F::Light, &[
        (GL_AMBIENT, 4), (GL_DIFFUSE, 4), (GL_SPECULAR, 4), (GL_POSITION, 4), (GL_SPOT_DIRECTION, 3), (GL_SPOT_EXPONENT, 1),
        (GL_SPOT_CUTOFF, 1), (GL_CONSTANT_ATTENUATION, 1), (GL_LINEAR_ATTENUATION, 1), (GL_QUADRATIC_ATTENUATION, 1),
    ]),
    (F::Material, &[(GL_AMBIENT, 4), (GL_DIFFUSE, 4), (GL_SPECULAR, 4), (GL_EMISSION, 4), (GL_SHININESS, 1)]),
    (F::LightModel, &[(GL_LIGHT_MODEL_AMBIENT, 4), (GL_LIGHT_MODEL_LOCAL_VIEWER, 1), (GL_LIGHT_MODEL_TWO_SIDE, 1)]),
    (F::Fog, &[(GL_FOG_MODE, 1), (GL_FOG_COLOR, 4), (GL_FOG_DENSITY, 1), (GL_FOG_START, 1), (GL_FOG_END, 1)]),
    (F::TexEnv, &[(GL_TEXTURE_ENV_MODE, 1), (GL_TEXTURE_ENV_COLOR, 4), (GL_COMBINE_RGB, 1)]),
];

/// Each matrix of fixed function: its mode, what `glGet` calls it, and its title.
pub const MATRICES: [(u32, u32, &str); 3] = [
    (GL_PROJECTION, GL_PROJECTION_MATRIX, "the projection matrix"),
    (GL_MODELVIEW, GL_MODELVIEW_MATRIX, "the modelview matrix"),
    (GL_TEXTURE, GL_TEXTURE_MATRIX, "the texture matrix"),
];
