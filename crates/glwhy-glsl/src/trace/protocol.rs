//! How a traced copy is told what to give. All its uniforms are floats, which is all that ES 2.0 is sure to have.

pub type Slot = [f32; 4];

/// The `vec4` uniform that holds a [`Request`].
pub const REQUEST_NAME: &str = "glwhy_request";
/// The storage block of a compute shader: two words, two of padding, then [`MOST_COMPUTE_SLOTS`] slots.
pub const STORAGE_NAME: &str = "glwhy_Trace";
pub const MOST_COMPUTE_SLOTS: usize = 16_384;

/// What one run gives.
#[derive(Clone, Copy, Debug)]
pub enum Request {
    /// Of a vertex, geometry or fragment shader. `slot` is `None` for the [`Summary`]. With a `part`, the colour is
    /// the bytes of that one float, the highest first.
    Slot { slot: Option<u32>, part: Option<u32>, invocation: u32 },
    /// Of a compute shader: the first word gets the lowest invocation that stores to this texel at this site.
    Search { site: u32, texel: [i32; 3] },
    /// Of a compute shader: that invocation writes the number of its slots to the second word, and the slots.
    Storing,
}

impl Request {
    pub fn value(self) -> [f32; 4] {
        let or_none = |value: Option<u32>| value.map_or(-1.0, |it| it as f32);
        match self {
            Self::Slot { slot, part, invocation } => [or_none(slot), or_none(part), invocation as f32, 0.0],
            Self::Search { site, texel: [x, y, z] } => [x as f32, y as f32, z as f32, site as f32],
            Self::Storing => [0.0, 0.0, 0.0, -1.0],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    pub slots: u32,
    pub is_discarded: bool,
    /// Whether its loops ran too long, and were ended early.
    pub is_cut_short: bool,
    /// A fragment's, with what the shader did to it.
    pub depth: f32,
}

impl Summary {
    /// `None` if no invocation wrote it.
    pub fn of([slots, ending, depth, one]: Slot) -> Option<Self> {
        (one == 1.0).then_some(Self {
            slots: slots as u32,
            is_discarded: ending == 1.0,
            is_cut_short: ending == 2.0,
            depth,
        })
    }
}
