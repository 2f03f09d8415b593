//! Changes to GL's state that take themselves back.

use glwhy_checks::state::texture_binding_name;
use glwhy_gl::consts::*;
use glwhy_gl::{Func, Gl};

/// Makes changes, and undoes them in reverse order when it is dropped, also during a panic.
///
/// Having one is the proof that the context is current, that no `glBegin` or display list is open, and that the
/// program hears nothing of the calls.
pub struct Undo<'a> {
    pub gl: &'a Gl,
    steps: Vec<Box<dyn FnOnce() + 'a>>,
}

impl<'a> Undo<'a> {
    /// # Safety
    /// What the type proves must hold for as long as it lives.
    pub unsafe fn new(gl: &'a Gl) -> Self {
        Self { gl, steps: Vec::new() }
    }

    /// For changes that end sooner than these.
    pub fn nested<'b>(&self) -> Undo<'b>
    where
        'a: 'b,
    {
        Undo { gl: self.gl, steps: Vec::new() }
    }

    pub fn later(&mut self, step: impl FnOnce() + 'a) {
        self.steps.push(Box::new(step));
    }

    /// A value of `glGetIntegerv` that has at most 16 parts.
    pub fn get(&self, name: u32) -> u32 {
        // SAFETY: the type's promise.
        unsafe { self.gl.integer(name) as u32 }
    }

    /// Sets what `glGetIntegerv(name)` reads, through `set`.
    pub fn set(&mut self, name: u32, value: u32, set: impl Fn(u32) + 'a) {
        let old = self.get(name);
        if old != value {
            set(value);
            self.later(move || set(old));
        }
    }

    /// Of a capability that has one switch for each draw buffer or viewport, only the first is turned.
    pub fn switch(&mut self, capability: u32, on: bool) {
        let gl = self.gl;
        let is_indexed = gl.has(Func::Enablei)
            && (capability == GL_BLEND || (capability == GL_SCISSOR_TEST && gl.has(Func::ViewportIndexedf)));
        // SAFETY: the type's promise; no pointer is passed.
        let set = move |on| unsafe {
            match (is_indexed, on) {
                (true, true) => gl.Enablei(capability, 0),
                (true, false) => gl.Disablei(capability, 0),
                (false, true) => gl.Enable(capability),
                (false, false) => gl.Disable(capability),
            }
        };
        // SAFETY: as above.
        if gl.profile.offers_enum(capability) && (unsafe { gl.IsEnabled(capability) } != 0) != on {
            set(on);
            self.later(move || set(!on));
        }
    }

    /// Turns all channels on or off, for the first `buffers` draw buffers.
    pub fn colour_mask(&mut self, buffers: u32, on: bool) {
        let gl = self.gl;
        let is_indexed = gl.has(Func::ColorMaski) && gl.has(Func::GetIntegeri_v);
        for index in 0..if is_indexed { buffers } else { 1 } {
            let mut old = [1; 4];
            // SAFETY: the type's promise; a mask has four parts.
            unsafe {
                match is_indexed {
                    true => gl.GetIntegeri_v(GL_COLOR_WRITEMASK, index, old.as_mut_ptr()),
                    false => gl.GetIntegerv(GL_COLOR_WRITEMASK, old.as_mut_ptr()),
                }
            }
            // SAFETY: the type's promise.
            let set = move |[r, g, b, a]: [u8; 4]| unsafe {
                if is_indexed { gl.ColorMaski(index, r, g, b, a) } else { gl.ColorMask(r, g, b, a) }
            };
            set([on.into(); 4]);
            self.later(move || set(old.map(|channel| u8::from(channel != 0))));
        }
    }

    /// Keeps draws from changing any buffer of the target.
    pub fn mask_all_writes(&mut self) {
        let gl = self.gl;
        let buffers = if gl.has(Func::ColorMaski) { self.get(GL_MAX_DRAW_BUFFERS) } else { 1 };
        self.colour_mask(buffers, false);
        // SAFETY: the type's promise.
        self.set(GL_DEPTH_WRITEMASK, 0, move |on| unsafe { gl.DepthMask(on as u8) });
        // The operations can be read back exactly, which a mask of 32 bits cannot.
        let front = [GL_STENCIL_FAIL, GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS];
        let back = [GL_STENCIL_BACK_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS];
        for (face, names) in [(GL_FRONT, front), (GL_BACK, back)] {
            let old = names.map(|name| self.get(name));
            // SAFETY: the type's promise.
            let set = move |[fail, hidden, pass]: [u32; 3]| unsafe { gl.StencilOpSeparate(face, fail, hidden, pass) };
            set([GL_KEEP; 3]);
            self.later(move || set(old));
        }
    }

    /// Does nothing where the context lacks the target.
    pub fn bind_buffer(&mut self, target: u32, binding: u32, name: u32) {
        let gl = self.gl;
        if gl.profile.offers_enum(binding) {
            // SAFETY: the type's promise.
            self.set(binding, name, move |name| unsafe { gl.BindBuffer(target, name) });
        }
    }

    /// `target` is `GL_READ_FRAMEBUFFER` or `GL_DRAW_FRAMEBUFFER`, which an old context does not tell apart.
    pub fn bind_framebuffer(&mut self, target: u32, name: u32) {
        let gl = self.gl;
        let (target, binding) = match target {
            _ if !gl.has(Func::BindFramebuffer) => return,
            _ if !gl.profile.offers_enum(GL_READ_FRAMEBUFFER_BINDING) => (GL_FRAMEBUFFER, GL_FRAMEBUFFER_BINDING),
            GL_READ_FRAMEBUFFER => (target, GL_READ_FRAMEBUFFER_BINDING),
            _ => (target, GL_DRAW_FRAMEBUFFER_BINDING),
        };
        // SAFETY: the type's promise.
        self.set(binding, name, move |name| unsafe {
            gl.BindFramebuffer(target, name);
            // If a clear is the next call, Mesa 22 keeps the old target's way up for `gl_FragCoord`. This question makes
            // it take in the change.
            gl.integer(GL_SAMPLE_BUFFERS);
        });
    }

    pub fn use_program(&mut self, name: u32) {
        let gl = self.gl;
        // SAFETY: the type's promise.
        self.set(GL_CURRENT_PROGRAM, name, move |name| unsafe { gl.UseProgram(name) });
    }

    /// Makes an object, and deletes it later.
    pub fn make(&mut self, make: unsafe fn(&Gl, i32, *mut u32), delete: unsafe fn(&Gl, i32, *const u32)) -> u32 {
        let (gl, mut name) = (self.gl, 0);
        // SAFETY: the type's promise; there is room for one name.
        unsafe { make(gl, 1, &mut name) };
        // SAFETY: as above.
        self.later(move || unsafe { delete(gl, 1, &name) });
        name
    }

    /// Counted from 0.
    pub fn choose_unit(&mut self, unit: u32) -> Option<()> {
        let gl = Some(self.gl).filter(|gl| gl.has(Func::ActiveTexture))?;
        // SAFETY: the type's promise.
        self.set(GL_ACTIVE_TEXTURE, GL_TEXTURE0 + unit, move |unit| unsafe { gl.ActiveTexture(unit) });
        (self.get(GL_ACTIVE_TEXTURE) == GL_TEXTURE0 + unit).then_some(())
    }

    /// On the active unit.
    pub fn bind_texture(&mut self, target: u32, name: u32) -> Option<()> {
        let (gl, binding) = (self.gl, texture_binding_name(target)?);
        // A texture that another context has deleted lives only while it stays bound.
        // SAFETY: the type's promise.
        Some(self.get(binding)).filter(|&old| old == 0 || unsafe { gl.IsTexture(old) } != 0)?;
        // SAFETY: as above.
        self.set(binding, name, move |name| unsafe { gl.BindTexture(target, name) });
        (self.get(binding) == name).then_some(())
    }

    pub fn bind_new_texture(&mut self, target: u32) -> Option<u32> {
        let name = Some(self.make(Gl::GenTextures, Gl::DeleteTextures)).filter(|&name| name != 0)?;
        self.bind_texture(target, name).map(|()| name)
    }

    /// Makes blending add each fragment to the first draw buffer.
    pub fn add_up(&mut self) -> Option<()> {
        let (gl, is_indexed) = (self.gl, self.gl.has(Func::BlendFuncSeparatei));
        let factors =
            [GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA].map(|it| self.get(it));
        // An advanced equation could not be put back in this way, so none but the usual one is worked with.
        (self.get(GL_BLEND_EQUATION_RGB) == GL_FUNC_ADD).then_some(())?;
        // SAFETY: the type's promise.
        let set = move |[a, b, c, d]: [u32; 4]| unsafe {
            if is_indexed { gl.BlendFuncSeparatei(0, a, b, c, d) } else { gl.BlendFuncSeparate(a, b, c, d) }
        };
        set([GL_ONE; 4]);
        self.later(move || set(factors));
        Some(())
    }

    pub fn depth_function(&mut self, function: u32) {
        let gl = self.gl;
        // SAFETY: the type's promise.
        self.set(GL_DEPTH_FUNC, function, move |function| unsafe { gl.DepthFunc(function) });
    }

    /// Does nothing where the context lacks the setting.
    pub fn pixel_store(&mut self, name: u32, value: u32) {
        let gl = self.gl;
        if gl.profile.offers_enum(name) {
            // SAFETY: the type's promise.
            self.set(name, value, move |value| unsafe { gl.PixelStorei(name, value as i32) });
        }
    }

    /// Whether no call has raised an error since this was last asked.
    pub fn is_accepted(&self) -> bool {
        // SAFETY: the type's promise.
        unsafe { self.gl.drain_errors() }.count() == 0
    }

    /// `None` if the driver refuses any of `work`. A draw that it refuses, such as one for several views in a target
    /// that has one, is no evidence.
    pub fn attempt(&self, work: impl FnOnce()) -> Option<()> {
        self.is_accepted();
        work();
        self.is_accepted().then_some(())
    }

    /// The samples that `work` draws. ES tells only whether there are any, which counts as 1.
    pub fn count_samples(&self, work: impl FnOnce()) -> Option<u64> {
        self.count(if self.gl.profile.is_es() { GL_ANY_SAMPLES_PASSED } else { GL_SAMPLES_PASSED }, work)
    }

    /// Runs `work` inside a query, and waits for the result. `None` if the driver refuses any of it.
    pub fn count(&self, target: u32, work: impl FnOnce()) -> Option<u64> {
        let query = self.begin_query(target)?;
        let attempt = self.attempt(work);
        self.end_query(target, query).filter(|_| attempt.is_some())
    }

    /// Starts a query of our own, which [`Self::end_query`] must end.
    pub fn begin_query(&self, target: u32) -> Option<u32> {
        let (gl, mut query, mut current) = (self.gl, 0, 0);
        // SAFETY: the type's promise; there is room for one value each.
        unsafe {
            gl.GenQueries(1, &mut query);
            gl.BeginQuery(target, query);
            gl.GetQueryiv(target, GL_CURRENT_QUERY, &mut current);
            // Otherwise the end would be that of a query of the program's.
            if query == 0 || current as u32 != query {
                gl.DeleteQueries(1, &query);
                self.is_accepted();
                return None;
            }
        }
        Some(query)
    }

    /// Waits for its result, and deletes it.
    pub fn end_query(&self, target: u32, query: u32) -> Option<u64> {
        let (gl, mut undo, mut result) = (self.gl, self.nested(), u32::MAX);
        undo.bind_buffer(GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING, 0);
        // SAFETY: the type's promise. With no query buffer bound, the result goes to `result`.
        unsafe {
            gl.EndQuery(target);
            gl.GetQueryObjectuiv(query, GL_QUERY_RESULT, &mut result);
            gl.DeleteQueries(1, &query);
        }
        (result != u32::MAX).then_some(result.into())
    }
}

impl Drop for Undo<'_> {
    fn drop(&mut self) {
        while let Some(step) = self.steps.pop() {
            step();
        }
        // The view would take an error of ours for the refusal of its next question.
        self.is_accepted();
    }
}
