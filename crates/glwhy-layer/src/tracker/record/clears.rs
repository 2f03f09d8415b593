//! Notices each clear that a write mask defeats, where the same clear has worked before.

use super::Stamp;
use crate::tracker::Tracker;
use glwhy_checks::evidence::{Clear, Hindrance, Rect, cleared_bits};
use glwhy_checks::history::{History, MaskedClear};
use glwhy_gl::Family;
use glwhy_gl::consts::*;
use glwhy_report::SiteId;
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_CLEARS: usize = 16_384;

/// The clears that have worked.
#[derive(Default)]
pub struct Clears {
    /// With framebuffer and bit.
    sites: FxHashSet<(SiteId, u32, u32)>,
    /// The frame of the last one, by framebuffer and bit.
    frames: FxHashMap<(u32, u32), u64>,
}

/// Goes by the last call that set the mask. `None` where that does not tell.
fn is_masked(history: &History, bit: u32) -> Option<bool> {
    // The families that set it, and how many of their last arguments must be 0, before how many others.
    let (families, zeros, others): (&[Family], _, _) = match bit {
        GL_DEPTH_BUFFER_BIT => (&[Family::DepthMask], 1, 0),
        GL_STENCIL_BUFFER_BIT => (&[Family::StencilMask, Family::StencilMaskSeparate], 1, 0),
        _ => (&[Family::ColorMask], 3, 1),
    };
    let set = history.last_of(families);
    let doubtful: &[Family] =
        if bit == GL_COLOR_BUFFER_BIT { &[Family::PopAttrib, Family::ColorMaski] } else { &[Family::PopAttrib] };
    let is_told = history.last_of(doubtful).is_none_or(|later| set.is_some_and(|set| set.is_after(later)));
    is_told.then(|| set.is_some_and(|set| set.words.iter().rev().skip(others).take(zeros).all(|&it| it as u8 == 0)))
}

pub fn record(tracker: &mut Tracker, stamp: &Stamp, framebuffer: u32) {
    let bits = cleared_bits(&stamp.call);
    for bit in [GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT].into_iter().filter(|it| bits & it != 0)
    {
        tracker.history.masked_clears.retain(|it| (it.framebuffer, it.bit) != (framebuffer, bit));
        let ask = |tracker: &mut Tracker| tracker.view(|view| Clear::new(&view, stamp.past(), bit, &Rect::default()));
        let is_masked =
            is_masked(&tracker.history, bit).unwrap_or_else(|| ask(tracker).hindrance == Some(Hindrance::Mask));
        let (worked, key) = (&mut tracker.clears, (stamp.site, framebuffer, bit));
        // A later pass of the same frame may use the mask to keep what an earlier one drew.
        let is_first_of_frame = || worked.frames.get(&(framebuffer, bit)) != Some(&stamp.frame);
        if !is_masked {
            if worked.sites.len() >= MAX_CLEARS {
                *worked = Clears::default();
            }
            worked.sites.insert(key);
            worked.frames.insert((framebuffer, bit), stamp.frame);
        } else if worked.sites.contains(&key) && is_first_of_frame() {
            let clear = ask(tracker);
            if let (Some(Hindrance::Mask), Some(masked_by)) = (clear.hindrance, clear.hindered_by) {
                tracker.history.masked_clears.push(MaskedClear { framebuffer, bit, past: clear.past, masked_by });
            }
        }
    }
}
