//! Clears, and whether they took effect.

use super::Rect;
use crate::history::{MaskedClear, Part};
use crate::{Call, Diagnosis, Draw, Past, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Arg, Family, ObjectKind};

/// What kept a clear from reaching all of a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    Mask,
    Scissor(Rect),
    RasterizerDiscard,
}

/// What a `glClear*` call clears, as bits. Of the colour buffers, only the first counts.
pub fn cleared_bits(call: &Call) -> u32 {
    match (call.uint(Arg::Mask), call.uint(Arg::Buffer)) {
        (Some(mask), _) => mask,
        (_, Some(GL_COLOR)) if call.uint(Arg::Drawbuffer) == Some(0) => GL_COLOR_BUFFER_BIT,
        (_, Some(GL_DEPTH)) => GL_DEPTH_BUFFER_BIT,
        (_, Some(GL_STENCIL)) => GL_STENCIL_BUFFER_BIT,
        (_, Some(GL_DEPTH_STENCIL)) => GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT,
        _ => 0,
    }
}

/// The clear of one buffer.
#[derive(Clone, Debug)]
pub struct Clear {
    pub past: Past,
    /// `GL_COLOR_BUFFER_BIT` or one of its two companions.
    pub bit: u32,
    pub hindrance: Option<Hindrance>,
    /// The call that set up the hindrance.
    pub hindered_by: Option<Past>,
}

/// A depth or stencil buffer that holds what earlier frames left, or what it was born with.
#[derive(Clone, Debug)]
pub struct Stale {
    pub bit: u32,
    /// The clear that was meant to reset it.
    pub attempt: Option<Clear>,
}

impl Clear {
    /// Judges a clear of a target of this size, by the present state.
    pub fn new(view: &View, past: Past, bit: u32, target: &Rect) -> Self {
        let (is_masked, maskers): (bool, &[Family]) = match bit {
            GL_DEPTH_BUFFER_BIT => (view.int(GL_DEPTH_WRITEMASK) == Some(0), &[Family::DepthMask]),
            GL_STENCIL_BUFFER_BIT => {
                let is_masked = view.int(GL_STENCIL_WRITEMASK).is_some_and(|mask| mask & 0xFF == 0);
                (is_masked, &[Family::StencilMask, Family::StencilMaskSeparate])
            }
            _ => (view.masks_colour(), &[Family::ColorMask, Family::ColorMaski]),
        };
        let (hindrance, by) = match view.scissor_rect().filter(|scissor| !scissor.covers(target)) {
            _ if view.is_on(GL_RASTERIZER_DISCARD) => {
                (Some(Hindrance::RasterizerDiscard), view.switched(GL_RASTERIZER_DISCARD))
            }
            _ if is_masked => (Some(Hindrance::Mask), view.history.last_of(maskers)),
            Some(scissor) => {
                let setters = view.switched(GL_SCISSOR_TEST).into_iter().chain(view.history.last(Family::Scissor));
                (Some(Hindrance::Scissor(scissor)), setters.max_by_key(|past| past.order))
            }
            None => (None, None),
        };
        Self { past, bit, hindrance, hindered_by: by.cloned() }
    }

    /// Why the clear did not do its work, as a clause.
    pub fn failure(&self) -> Option<String> {
        Some(match (self.hindrance?, self.bit) {
            (Hindrance::RasterizerDiscard, _) => "GL_RASTERIZER_DISCARD is on during the clear".to_owned(),
            (Hindrance::Scissor(scissor), _) => format!("the scissor test limits the clear to a box of {scissor}"),
            (Hindrance::Mask, GL_DEPTH_BUFFER_BIT) => {
                "glDepthMask(GL_FALSE) has depth writes off during the clear".to_owned()
            }
            (Hindrance::Mask, GL_STENCIL_BUFFER_BIT) => {
                "glStencilMask(0) has stencil writes off during the clear".to_owned()
            }
            (Hindrance::Mask, _) => "glColorMask has colour writes off during the clear".to_owned(),
        })
    }

    /// Adds the two places and the fix of a hindered clear.
    pub fn blame(&self, diagnosis: Diagnosis) -> Diagnosis {
        let (setting, fix) = match (self.hindrance, self.bit) {
            (None, _) => return diagnosis,
            (Some(Hindrance::RasterizerDiscard), _) => ("enabled here", "glDisable(GL_RASTERIZER_DISCARD)"),
            (Some(Hindrance::Scissor(_)), _) => ("scissor set here", "glDisable(GL_SCISSOR_TEST)"),
            (_, GL_DEPTH_BUFFER_BIT) => ("depth writes turned off here", "glDepthMask(GL_TRUE)"),
            (_, GL_STENCIL_BUFFER_BIT) => ("stencil writes turned off here", "glStencilMask(0xFF)"),
            _ => ("colour writes turned off here", "glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE)"),
        };
        diagnosis
            .related(&self.hindered_by, setting)
            .related(&self.past, "this clear obeys it")
            .rooted_in(&self.past)
            .help(format!("call {fix} before the clear"))
    }
}

impl<'a> Draw<'a> {
    /// The last clear of the target's depth or stencil buffer, through any framebuffer that has it attached.
    pub fn last_clear(&self, bit: u32) -> Option<&'a Past> {
        let own = self.framebuffer().history().and_then(|object| object.part(Part::Cleared(bit)));
        let point = if bit == GL_DEPTH_BUFFER_BIT { GL_DEPTH_ATTACHMENT } else { GL_STENCIL_ATTACHMENT };
        let is_recent = own.is_some_and(|past| past.frame == self.history.frame);
        let Some(attachment) = self.framebuffer().attachment(point).filter(|_| !is_recent) else { return own };
        let live = self
            .objects
            .visible(self.history.context)
            .filter(|(kind, name, object)| *kind == ObjectKind::Framebuffer && *name != 0 && object.deleted.is_none());
        let cleared = live.filter_map(|(_, name, object)| Some((name, object.part(Part::Cleared(bit))?)));
        let sharing = cleared.filter(|(name, _)| self.framebuffer_named(*name).attachment(point) == Some(attachment));
        sharing.map(|(_, past)| past).max_by_key(|past| past.order)
    }

    /// The last clear of one of the target's buffers, if a write mask defeated it though it has worked before.
    pub fn masked_clear(&self, bit: u32) -> Option<Clear> {
        let is_meant = |it: &&MaskedClear| (it.framebuffer, it.bit) == (self.framebuffer().name, bit);
        let MaskedClear { past, masked_by, .. } = self.history.masked_clears.iter().find(is_meant)?.clone();
        let is_harmless = match bit {
            GL_COLOR_BUFFER_BIT => self.history.last(Family::BlitFramebuffer).is_some_and(|blit| blit.is_after(&past)),
            _ if !self.history.written_buffers.contains(&(self.framebuffer().name, bit)) => true,
            _ => self.may_be_filled_otherwise() || self.last_clear(bit).is_some_and(|last| last.is_after(&past)),
        };
        let clear = Clear { past, bit, hindrance: Some(Hindrance::Mask), hindered_by: Some(masked_by) };
        (self.history.is_complete && !is_harmless).then_some(clear)
    }

    /// Whether a call other than a clear or a draw may have filled the buffer for this frame.
    fn may_be_filled_otherwise(&self) -> bool {
        use Family::*;
        let fillers: &[Family] = match self.framebuffer().is_window() {
            true => &[BlitFramebuffer, DrawPixels, CopyPixels],
            false => &[
                BlitFramebuffer,
                DrawPixels,
                CopyPixels,
                ClearTexImage,
                ClearTexSubImage,
                CopyImageSubData,
                CopyTexImage,
                CopyTexSubImage,
            ],
        };
        let is_recent = |past: &Past| past.frame + 1 >= self.history.frame;
        let moves_depth = |past: &Past| past.call().uint(Arg::Mask).is_none_or(|mask| mask != GL_COLOR_BUFFER_BIT);
        let uploaded = [GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT]
            .into_iter()
            .filter_map(|point| self.framebuffer().attachment(point))
            .filter_map(|attachment| self.object(attachment.kind, attachment.name)?.filled.as_ref())
            .any(|past| matches!(past.call().family(), TexImage | TexSubImage));
        uploaded || fillers.iter().filter_map(|&it| self.history.last(it)).any(|it| is_recent(it) && moves_depth(it))
    }

    /// Whether the depth or stencil buffer was not reset for this frame. `clears` are the frame's, of this target.
    pub fn staleness(&self, bit: u32, clears: &[Clear]) -> Option<Stale> {
        let viewport = self.viewport_rect()?;
        let drawn = self.scissor_rect().map_or(viewport, |scissor| scissor.within(&viewport));
        let attempts = || clears.iter().filter(|clear| clear.bit == bit);
        let serves = |clear: &Clear| match clear.hindrance {
            // A box that was set for this frame is a choice, if it clears only stencil, is one of several, or the draws
            // are boxed in too.
            Some(Hindrance::Scissor(scissor)) => {
                let is_chosen = clear.hindered_by.as_ref().is_none_or(|by| by.frame == clear.past.frame);
                let is_apart = cleared_bits(&clear.past.call()) == GL_STENCIL_BUFFER_BIT;
                let is_meant = is_apart || attempts().count() > 1 || self.scissor_rect().is_some();
                scissor.covers(&drawn) || (is_chosen && is_meant)
            }
            hindrance => hindrance.is_none(),
        };
        if attempts().any(serves) || !self.history.is_complete || self.may_be_filled_otherwise() {
            return None;
        } else if let Some(attempt) = attempts().next_back() {
            return Some(Stale { bit, attempt: Some(attempt.clone()) });
        }
        // A clear in the last frame may have been its last act.
        let is_stale = self.last_clear(bit).is_none_or(|past| past.frame + 1 < self.history.frame);
        is_stale.then_some(Stale { bit, attempt: None })
    }
}
