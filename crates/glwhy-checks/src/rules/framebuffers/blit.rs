//! The arguments of a blit.

use crate::rules::prelude::*;
use crate::state::Framebuffer;
use std::fmt;

/// Two corners: x0, y0, x1, y1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Corners(pub [i64; 4]);

impl Corners {
    pub fn size(self) -> [u64; 2] {
        let [x0, y0, x1, y1] = self.0;
        [x0.abs_diff(x1), y0.abs_diff(y1)]
    }

    pub fn size_text(self) -> String {
        format!("{} x {}", self.size()[0], self.size()[1])
    }

    pub fn overlaps(self, other: Corners) -> bool {
        let span = |it: Corners, axis: usize| (it.0[axis].min(it.0[axis + 2]), it.0[axis].max(it.0[axis + 2]));
        (0..2).map(|axis| (span(self, axis), span(other, axis))).all(|(one, two)| one.0.max(two.0) < one.1.min(two.1))
    }
}

impl fmt::Display for Corners {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [x0, y0, x1, y1] = self.0;
        write!(f, "({x0}, {y0}) to ({x1}, {y1})")
    }
}

pub struct Blit<'a> {
    pub source: Framebuffer<'a>,
    pub target: Framebuffer<'a>,
    pub from: Corners,
    pub to: Corners,
    pub mask: u32,
    pub filter: u32,
}

impl<'a> Blit<'a> {
    pub fn of(view: &View<'a>, call: &Call) -> Option<Self> {
        let corners =
            |first| call.position(first).map(|at| Corners(std::array::from_fn(|next| call.int_at(at + next))));
        let [source, target] = view.blit_ends(call);
        let (mask, filter) = (call.uint(Arg::Mask)?, call.uint(Arg::Filter)?);
        Some(Self { source, target, from: corners(Arg::SrcX0)?, to: corners(Arg::DstX0)?, mask, filter })
    }
}
