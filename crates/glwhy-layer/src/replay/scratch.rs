//! A colour buffer of glwhy's own, to draw into in place of the real target.

use super::reader::Reader;
use super::undo::Undo;
use glwhy_checks::evidence::{Rect, Rgba};
use glwhy_checks::state::Format;
use glwhy_gl::consts::*;
use glwhy_gl::{Func, Gl};

/// What stands for "nothing was drawn here": no colour that anyone would choose.
pub const UNTOUCHED: Rgba = [0x5B, 0x17, 0xC3, 0x6D];

/// It is the draw framebuffer while it lives. It has no depth or stencil at first, so those tests always pass.
pub struct Scratch<'a> {
    undo: Undo<'a>,
    framebuffer: u32,
    pub area: Rect,
    /// 0 without multisampling.
    pub samples: u32,
}

impl<'a> Scratch<'a> {
    /// `format` is `GL_RGBA8` or `GL_RGBA32F`.
    pub fn new(undo: &Undo<'a>, area: Rect, format: u32) -> Option<Self> {
        Self::with_buffer(undo, area, 0, (GL_COLOR_ATTACHMENT0, format))
    }

    /// With one buffer of any format, at an attachment point.
    pub fn with_buffer(undo: &Undo<'a>, area: Rect, samples: u32, (point, format): (u32, u32)) -> Option<Self> {
        let (gl, mut undo) = (undo.gl, undo.nested());
        if !gl.has(Func::GenFramebuffers) {
            return None;
        }
        let framebuffer = Some(undo.make(Gl::GenFramebuffers, Gl::DeleteFramebuffers)).filter(|&name| name != 0)?;
        undo.bind_framebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
        let mut scratch = Self { undo, framebuffer, area, samples };
        scratch.attach(point, format).map(|()| scratch)
    }

    /// Gives the framebuffer a new buffer. If that makes it incomplete, it stays as it was.
    pub fn attach(&mut self, point: u32, format: u32) -> Option<()> {
        let (gl, undo, area) = (self.undo.gl, &mut self.undo, self.area);
        let storage = Some(undo.make(Gl::GenRenderbuffers, Gl::DeleteRenderbuffers)).filter(|&name| name != 0)?;
        // SAFETY: `Undo`'s promise. The bound objects are our own.
        unsafe {
            undo.set(GL_RENDERBUFFER_BINDING, storage, move |name| gl.BindRenderbuffer(GL_RENDERBUFFER, name));
            if undo.get(GL_DRAW_FRAMEBUFFER_BINDING) != self.framebuffer || undo.get(GL_RENDERBUFFER_BINDING) != storage
            {
                return None;
            }
            match self.samples as i32 {
                0 => gl.RenderbufferStorage(GL_RENDERBUFFER, format, area.width, area.height),
                samples => gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, area.width, area.height),
            }
            gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, storage);
            if gl.CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE {
                gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, 0);
                return None;
            }
        }
        Some(())
    }

    /// Lifts what would limit a clear or a blit.
    fn unhindered(&self) -> Undo<'a> {
        let mut undo = self.undo.nested();
        for capability in [GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD, GL_DITHER] {
            undo.switch(capability, false);
        }
        undo.colour_mask(1, true);
        undo
    }

    /// From the framebuffer that is bound for reading.
    fn blit(&self, bits: u32) -> Option<()> {
        self.blit_part(bits, self.area, self.area)
    }

    /// The two parts have one size.
    pub fn blit_part(&self, bits: u32, from: Rect, to: Rect) -> Option<()> {
        let (gl, undo) = (self.undo.gl, self.unhindered());
        let [[a, b, c, d], [e, f, g, h]] = [from, to].map(|it| [it.x, it.y, it.x + it.width, it.y + it.height]);
        // SAFETY: `Undo`'s promise; the target is our own.
        let blit = || unsafe { gl.BlitFramebuffer(a, b, c, d, e, f, g, h, bits, GL_NEAREST) };
        gl.has(Func::BlitFramebuffer).then(|| undo.attempt(blit))?
    }

    pub fn copy_colours(&self, _source: Reader) -> Option<()> {
        self.blit(GL_COLOR_BUFFER_BIT)
    }

    /// Takes a copy of a framebuffer's depth and stencil, which have this format. If that fails, the tests pass.
    pub fn copy_tests(&mut self, source: u32, format: u32) -> Option<()> {
        let (point, bits) = match Format::of(format).map(|it| (it.has_depth(), it.has_stencil()))? {
            (true, true) => (GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT),
            (true, false) => (GL_DEPTH_ATTACHMENT, GL_DEPTH_BUFFER_BIT),
            _ => (GL_STENCIL_ATTACHMENT, GL_STENCIL_BUFFER_BIT),
        };
        self.undo.gl.has(Func::BlitFramebuffer).then(|| self.attach(point, format))??;
        let mut reading = self.undo.nested();
        reading.bind_framebuffer(GL_READ_FRAMEBUFFER, source);
        self.blit(bits).or_else(|| {
            [GL_DEPTH_TEST, GL_STENCIL_TEST].into_iter().for_each(|test| self.undo.switch(test, false));
            None
        })
    }

    /// Adds a cleared depth buffer, and a test that keeps the nearest fragment, or the last of those equally near.
    /// Unless `hides`, it keeps every one.
    pub fn add_depth_test(&mut self, keeps_greater: bool, hides: bool) -> Option<()> {
        let gl = self.undo.gl;
        [GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT16]
            .into_iter()
            .find_map(|format| self.attach(GL_DEPTH_ATTACHMENT, format))?;
        let (far, function) = if keeps_greater { (0.0, GL_GEQUAL) } else { (1.0, GL_LEQUAL) };
        self.undo.switch(GL_DEPTH_TEST, true);
        self.undo.depth_function(if hides { function } else { GL_ALWAYS });
        // SAFETY: `Undo`'s promise; a depth has one part.
        unsafe {
            self.undo.set(GL_DEPTH_WRITEMASK, 1, move |on| gl.DepthMask(on as u8));
            let (_unhindered, mut cleared_to) = (self.unhindered(), 0.0);
            if gl.has(Func::ClearBufferfv) {
                gl.ClearBufferfv(GL_DEPTH, 0, &far);
                return Some(());
            }
            gl.GetFloatv(GL_DEPTH_CLEAR_VALUE, &mut cleared_to);
            (cleared_to == far).then(|| gl.Clear(GL_DEPTH_BUFFER_BIT))
        }
    }

    pub fn fill(&self, colour: Rgba) {
        let undo = self.unhindered();
        match undo.gl.has(Func::ClearBufferfv) {
            // SAFETY: `Undo`'s promise; a colour has four parts.
            true => unsafe { undo.gl.ClearBufferfv(GL_COLOR, 0, fractions(colour).as_ptr()) },
            false => clear_to(&undo, colour),
        }
    }

    pub fn reader(&self) -> Reader<'a> {
        Reader::new(&self.undo, self.framebuffer, None, self.area)
    }

    /// Gives a way to read what `draw` makes of a background. `None` if the driver refuses it.
    pub fn paint(&self, background: Rgba, draw: &dyn Fn()) -> Option<Reader<'a>> {
        self.fill(background);
        self.undo.attempt(draw).map(|()| self.reader())
    }

    /// The number of pixels that `draw` touches.
    pub fn coverage(&self, draw: &dyn Fn()) -> Option<u64> {
        let mut count = 0;
        self.paint(UNTOUCHED, draw)?
            .each_row(|_, row| count += row.iter().filter(|&&pixel| pixel != UNTOUCHED).count() as u64)?;
        Some(count)
    }
}

/// Clears with `glClear`. The clear colour is put back as GL reports it, which may be clamped.
pub fn clear_to(undo: &Undo, colour: Rgba) {
    let (gl, wanted, mut old) = (undo.gl, fractions(colour), [0.0; 4]);
    // SAFETY: `Undo`'s promise; a colour has four parts.
    unsafe {
        gl.GetFloatv(GL_COLOR_CLEAR_VALUE, old.as_mut_ptr());
        gl.ClearColor(wanted[0], wanted[1], wanted[2], wanted[3]);
        gl.Clear(GL_COLOR_BUFFER_BIT);
        gl.ClearColor(old[0], old[1], old[2], old[3]);
    }
}

fn fractions(colour: Rgba) -> [f32; 4] {
    colour.map(|channel| f32::from(channel) / 255.0)
}

/// The control: whether the driver paints at all. One that does not proves nothing. `None` if it cannot be tried.
pub fn driver_paints(undo: &Undo) -> Option<bool> {
    let scratch = Scratch::new(undo, Rect::sized(4, 4), GL_RGBA8)?;
    let holds = |colour| {
        scratch.fill(colour);
        scratch.reader().colours(scratch.area).is_some_and(|it| it.iter().all(|&pixel| pixel == colour))
    };
    Some(holds(UNTOUCHED) && holds([0xFF, 0, 0xFF, 0]))
}
