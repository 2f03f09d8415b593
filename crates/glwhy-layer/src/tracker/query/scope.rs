//! Binds something for one question, and puts back what was there.

use super::Query;
use glwhy_checks::state::texture_binding_name;
use glwhy_checks::{Driver, Scope};
use glwhy_gl::Func;
use glwhy_gl::consts::*;

/// Binds a name again when dropped, so that a panic in between leaves no trace.
struct Rebind<'a>(&'a dyn Fn(u32), u32);

impl Drop for Rebind<'_> {
    fn drop(&mut self) {
        self.0(self.1);
    }
}

impl Query<'_> {
    pub(super) fn within<R>(&self, scope: Scope, work: impl FnOnce() -> Option<R>) -> Option<R> {
        let gl = self.gl;
        let two_framebuffers = gl.has(Func::BlitFramebuffer) || gl.profile.es(3, 0);
        let framebuffer_target = if two_framebuffers { GL_DRAW_FRAMEBUFFER } else { GL_FRAMEBUFFER };
        // SAFETY: the context is current, and these take no pointers.
        let bind = |name: u32| unsafe {
            match scope {
                Scope::Current => {}
                Scope::Unit(_) => gl.ActiveTexture(name),
                Scope::ClientUnit(_) => gl.ClientActiveTexture(name),
                Scope::Texture { target, .. } => gl.BindTexture(target, name),
                Scope::Buffer(_) => gl.BindBuffer(GL_ARRAY_BUFFER, name),
                Scope::Renderbuffer(_) => gl.BindRenderbuffer(GL_RENDERBUFFER, name),
                Scope::Framebuffer(_) => gl.BindFramebuffer(framebuffer_target, name),
                Scope::VertexArray(_) => gl.BindVertexArray(name),
            }
        };
        let (binder, binding, wanted, exists) = match scope {
            Scope::Current => return work(),
            Scope::Unit(unit) => (Func::ActiveTexture, GL_ACTIVE_TEXTURE, GL_TEXTURE0.checked_add(unit)?, None),
            Scope::ClientUnit(unit) => {
                (Func::ClientActiveTexture, GL_CLIENT_ACTIVE_TEXTURE, GL_TEXTURE0.checked_add(unit)?, None)
            }
            Scope::Texture { target, name } => {
                (Func::BindTexture, texture_binding_name(target)?, name, Some(Func::IsTexture))
            }
            Scope::Buffer(name) => (Func::BindBuffer, GL_ARRAY_BUFFER_BINDING, name, Some(Func::IsBuffer)),
            Scope::Renderbuffer(name) => {
                (Func::BindRenderbuffer, GL_RENDERBUFFER_BINDING, name, Some(Func::IsRenderbuffer))
            }
            Scope::Framebuffer(name) => {
                (Func::BindFramebuffer, GL_DRAW_FRAMEBUFFER_BINDING, name, Some(Func::IsFramebuffer))
            }
            Scope::VertexArray(name) => {
                (Func::BindVertexArray, GL_VERTEX_ARRAY_BINDING, name, Some(Func::IsVertexArray))
            }
        };
        if !gl.has(binder) {
            return if wanted == 0 || scope == Scope::Unit(0) { work() } else { None };
        }
        // SAFETY: the context is current, and a binding has one value.
        let previous = self.checked(Func::GetIntegerv, || unsafe { gl.integer(binding) })? as u32;
        if previous == wanted {
            return work();
        }
        // Binding a mere name would make an object of it, and one that another context deleted cannot be bound again.
        let is_object =
            |name| name == 0 || exists.is_none_or(|test| self.test(Scope::Current, test, &[name]) == Some(1));
        let is_unit_in_range = || match scope {
            Scope::Unit(unit) if gl.profile.is_no_error() => self
                .ask(Scope::Current, Func::GetIntegerv, &[GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS])
                .is_some_and(|max| unit < max.uint()),
            _ => true,
        };
        if self.history.open_list.is_some() || !is_object(wanted) || !is_object(previous) || !is_unit_in_range() {
            return None;
        }
        self.checked(binder, || bind(wanted))?;
        let _rebind = Rebind(&bind, previous);
        work()
    }
}
