//! Who set what, in more detail than rules need. It is kept only while the user asks about a picture.

use crate::Past;
use glwhy_gl::{Family, Func};
use glwhy_report::SiteId;
use rangemap::RangeMap;
use rustc_hash::FxHashMap;

/// When and where a call was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub site: SiteId,
    pub frame: u64,
    pub context: u32,
    pub order: u64,
}

impl From<&Past> for Moment {
    fn from(&Past { site, frame, context, order, .. }: &Past) -> Self {
        Self { site, frame, context, order }
    }
}

/// A call with the numbers that it was given, also through a pointer.
#[derive(Clone, Debug)]
pub struct NumberedCall {
    pub moment: Moment,
    pub func: Func,
    pub numbers: Vec<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct Setters {
    /// A frame, and how many steps of the modelview matrix it has had while no question was about it.
    pub unexamined_steps: (u64, u32),
    /// That frame, while the matrix on top has lost its steps for being past the limit. Otherwise 0.
    pub steps_forgotten_in: u64,
    /// By buffer, the last call of this context that wrote each byte.
    pub bytes: FxHashMap<u32, RangeMap<u64, Moment>>,
    /// Of lights, materials, fog and the like: by family, light or 0, and name.
    pub parameters: FxHashMap<(Family, u32, u32), Moment>,
    /// By matrix mode, the calls that made each matrix of the stack.
    pub matrices: FxHashMap<u32, Vec<Vec<NumberedCall>>>,
}
