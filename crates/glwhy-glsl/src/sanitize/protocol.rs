//! How a rewritten program is told what to do. All its uniforms are floats, which is all that ES 2.0 is sure to have.

/// Sites are numbered from 1 and below this, which stands for none. It is also the width of the row of pixels into
/// which vertices are drawn.
pub const NO_SITE: u32 = 1024;
/// The turns of loops that may follow a replaced value.
pub const FUEL_AFTER_REPLACING: u32 = 4096;

/// What a draw gives. The *first site* of an invocation is the lowest above [`Controls::after`] at which it has a fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Keeps only the fragments that have a fault, or whose vertices have. Those get harmless results, to stay in view.
    #[default]
    Any,
    /// Each fragment with a fault writes its first site: see [`site_in`].
    FragmentSites,
    /// Each fragment whose first site is the one after `after` writes an operand: see [`operand_in`].
    FragmentOperand,
    /// One output, as its target would keep it.
    Picture,
    /// For a draw of points. Each vertex with a fault marks the pixel of its first site.
    VertexSites,
    /// Each vertex whose first site is the one after `after` writes 1 / 255 to some pixel.
    VertexCount,
    /// Each such vertex writes an operand to the first pixel.
    VertexOperand,
    /// Each vertex at which a result was replaced shows what it gives to transform feedback, in some pixel.
    Captured,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    pub mode: Mode,
    pub after: u32,
    /// Which operand to give. `None` asks for the number of the vertex, which is -1 where GLSL cannot tell.
    pub operand: Option<u32>,
    /// The first and the last site at which an undefined result is replaced.
    pub replaced: [u32; 2],
    pub float: f32,
    pub integer: i32,
    /// Whether the other sites give harmless results, so that they cannot hide the effect.
    pub calms_others: bool,
    /// Which of [`Plan::outputs`](super::Plan::outputs) a picture shows.
    pub output: usize,
    pub used: [bool; 4],
    /// The channels whose target keeps values outside 0 to 1.
    pub unclamped: [bool; 4],
    /// Whether a fragment with no alpha covers nothing, as with `GL_SAMPLE_ALPHA_TO_COVERAGE`.
    pub needs_alpha: bool,
    /// What a picture shows for NaN, and for an infinity that is kept.
    pub marker: f32,
}

impl Controls {
    /// The `vec4` uniforms that hold [`Self::values`].
    pub const NAMES: [&str; 5] = ["glwhy_task", "glwhy_change", "glwhy_view", "glwhy_used", "glwhy_unclamped"];

    pub fn values(&self) -> [[f32; 4]; 5] {
        [
            [self.mode as u8 as f32, self.after as f32, self.operand.map_or(-1.0, |it| it as f32), 0.0],
            [self.replaced[0] as f32, self.replaced[1] as f32, self.float, self.integer as f32],
            [self.output as f32, self.marker, self.calms_others.into(), self.needs_alpha.into()],
            self.used.map(f32::from),
            self.unclamped.map(f32::from),
        ]
    }
}

/// Of a pixel of [`Mode::FragmentSites`] that was cleared to zero.
pub fn site_in([high, low, ..]: [u8; 4]) -> Option<u32> {
    Some(u32::from(u16::from_be_bytes([high, low]))).filter(|site| (1..NO_SITE).contains(site))
}

pub fn operand_in(pixel: [u8; 4]) -> f32 {
    f32::from_be_bytes(pixel)
}

/// The storage block through which a compute shader reports, a word for each field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    /// The lowest first site.
    pub site: u32,
    /// Of the invocations whose first site is the one after `after`: how many, and the lowest by its place in the grid.
    pub count: u32,
    pub invocation: u32,
    /// The invocation whose operand is asked for, that operand's bits, and its `gl_GlobalInvocationID`.
    pub asked: u32,
    pub operand: u32,
    pub id: [u32; 3],
    /// Of all that was stored in images, in any order: a digest, and the number of values that were not finite.
    pub digest: u32,
    pub not_finite: u32,
}

impl Tally {
    pub const WORDS: usize = 10;

    pub fn start(asked: u32) -> [u32; Self::WORDS] {
        [NO_SITE, 0, u32::MAX, asked, 0, 0, 0, 0, 0, 0]
    }

    pub fn of([site, count, invocation, asked, operand, x, y, z, digest, not_finite]: [u32; Self::WORDS]) -> Self {
        Self { site, count, invocation, asked, operand, id: [x, y, z], digest, not_finite }
    }
}
