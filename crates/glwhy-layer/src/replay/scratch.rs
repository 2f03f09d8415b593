//! A colour buffer of glwhy's own, to draw into in place of the real target.

use super::reader::Reader;
use super::undo::Undo;
use glwhy_checks::evidence::{Rect, Rgba};
use glwhy_gl::consts::*;
use glwhy_gl::{Func, Gl};

/// What stands for "nothing was drawn here": no colour that anyone would choose.
pub const UNTOUCHED: Rgba = [0x5B, 0x17, 0xC3, 0x6D];

/// It is the draw framebuffer while it lives. It has no depth or stencil, so those tests always pass.
pub struct Scratch<'a> {
    undo: Undo<'a>,
    framebuffer: u32,
    pub area: Rect,
}

impl<'a> Scratch<'a> {
    /// `format` is `GL_RGBA8` or `GL_RGBA32F`.
    pub fn new(undo: &Undo<'a>, area: Rect, format: u32) -> Option<Self> {
        let (gl, mut undo) = (undo.gl, undo.nested());
        if !gl.has(Func::GenFramebuffers) {
            return None;
        }
        let storage = undo.make(Gl::GenRenderbuffers, Gl::DeleteRenderbuffers);
        let framebuffer = undo.make(Gl::GenFramebuffers, Gl::DeleteFramebuffers);
        if storage == 0 || framebuffer == 0 {
            return None;
        }
        undo.bind_framebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
        // SAFETY: `Undo`'s promise. The bound objects are our own.
        let status = unsafe {
            undo.set(GL_RENDERBUFFER_BINDING, storage, move |name| gl.BindRenderbuffer(GL_RENDERBUFFER, name));
            if undo.get(GL_DRAW_FRAMEBUFFER_BINDING) != framebuffer || undo.get(GL_RENDERBUFFER_BINDING) != storage {
                return None;
            }
            gl.RenderbufferStorage(GL_RENDERBUFFER, format, area.width, area.height);
            gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage);
            gl.CheckFramebufferStatus(GL_FRAMEBUFFER)
        };
        (status == GL_FRAMEBUFFER_COMPLETE).then_some(Self { undo, framebuffer, area })
    }

    pub fn fill(&self, colour: Rgba) {
        let (gl, mut undo) = (self.undo.gl, self.undo.nested());
        for capability in [GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD, GL_DITHER] {
            undo.switch(capability, false);
        }
        undo.colour_mask(1, true);
        let wanted = colour.map(|channel| f32::from(channel) / 255.0);
        // SAFETY: `Undo`'s promise; a colour has four parts.
        unsafe {
            if gl.has(Func::ClearBufferfv) {
                return gl.ClearBufferfv(GL_COLOR, 0, wanted.as_ptr());
            }
            let mut old = [0.0; 4];
            gl.GetFloatv(GL_COLOR_CLEAR_VALUE, old.as_mut_ptr());
            gl.ClearColor(wanted[0], wanted[1], wanted[2], wanted[3]);
            gl.Clear(GL_COLOR_BUFFER_BIT);
            gl.ClearColor(old[0], old[1], old[2], old[3]);
        }
    }

    pub fn reader(&self) -> Reader<'a> {
        Reader::new(&self.undo, self.framebuffer, None, self.area)
    }

    /// Gives a way to read what `draw` makes of a background.
    pub fn paint(&self, background: Rgba, draw: &dyn Fn()) -> Reader<'a> {
        self.fill(background);
        draw();
        self.reader()
    }

    /// The number of pixels that `draw` touches.
    pub fn coverage(&self, draw: &dyn Fn()) -> Option<u64> {
        let mut count = 0;
        self.paint(UNTOUCHED, draw)
            .each_row(|_, row| count += row.iter().filter(|&&pixel| pixel != UNTOUCHED).count() as u64)?;
        Some(count)
    }
}

/// The control: whether the driver paints at all. One that does not proves nothing. `None` if it cannot be tried.
pub fn driver_paints(undo: &Undo) -> Option<bool> {
    let scratch = Scratch::new(undo, Rect::sized(4, 4), GL_RGBA8)?;
    let holds = |colour| {
        scratch.paint(colour, &|| ()).colours(scratch.area).is_some_and(|it| it.iter().all(|&pixel| pixel == colour))
    };
    Some(holds(UNTOUCHED) && holds([0xFF, 0, 0xFF, 0]))
}
