//! Buffer objects.

use crate::history::{BufferHistory, Object, Setting};
use crate::{Call, Diagnosis, Past, Scope, Subject, View};
use glwhy_gl::consts::*;
use glwhy_gl::registry::name;
use glwhy_gl::{Arg, Family, Func, ObjectKind};
use std::fmt;
use std::ops::Range;

/// The name under which `glGet*` tells what is bound to a buffer target.
pub fn buffer_binding_name(target: u32) -> Option<u32> {
    Some(match target {
        GL_ARRAY_BUFFER => GL_ARRAY_BUFFER_BINDING,
        GL_ATOMIC_COUNTER_BUFFER => GL_ATOMIC_COUNTER_BUFFER_BINDING,
        GL_COPY_READ_BUFFER | GL_COPY_WRITE_BUFFER | GL_TEXTURE_BUFFER => target,
        GL_DISPATCH_INDIRECT_BUFFER => GL_DISPATCH_INDIRECT_BUFFER_BINDING,
        GL_DRAW_INDIRECT_BUFFER => GL_DRAW_INDIRECT_BUFFER_BINDING,
        GL_ELEMENT_ARRAY_BUFFER => GL_ELEMENT_ARRAY_BUFFER_BINDING,
        GL_PARAMETER_BUFFER => GL_PARAMETER_BUFFER_BINDING,
        GL_PIXEL_PACK_BUFFER => GL_PIXEL_PACK_BUFFER_BINDING,
        GL_PIXEL_UNPACK_BUFFER => GL_PIXEL_UNPACK_BUFFER_BINDING,
        GL_QUERY_BUFFER => GL_QUERY_BUFFER_BINDING,
        GL_SHADER_STORAGE_BUFFER => GL_SHADER_STORAGE_BUFFER_BINDING,
        GL_TRANSFORM_FEEDBACK_BUFFER => GL_TRANSFORM_FEEDBACK_BUFFER_BINDING,
        GL_UNIFORM_BUFFER => GL_UNIFORM_BUFFER_BINDING,
        _ => return None,
    })
}

/// Prints as its title, such as `buffer 2 "mesh"`.
#[derive(Clone, Copy)]
pub struct Buffer<'a> {
    view: View<'a>,
    pub name: u32,
}

impl<'a> View<'a> {
    /// `None` for name 0.
    pub fn buffer(&self, name: u32) -> Option<Buffer<'a>> {
        (name != 0).then_some(Buffer { view: *self, name })
    }

    /// The name bound to a target, which may be 0.
    pub fn buffer_binding(&self, target: u32) -> Option<u32> {
        self.uint(buffer_binding_name(target)?)
    }

    pub fn bound_buffer(&self, target: u32) -> Option<Buffer<'a>> {
        self.buffer(self.buffer_binding(target)?)
    }

    /// The buffer that a call names, or else the one bound to its `target`.
    pub fn buffer_of(&self, call: &Call) -> Option<Buffer<'a>> {
        self.buffer(call.object(ObjectKind::Buffer).or_else(|| self.buffer_binding(call.uint(Arg::Target)?))?)
    }
}

impl<'a> Buffer<'a> {
    pub fn parameter(&self, name: u32) -> Option<i32> {
        Some(
            self.view.driver.ask(Scope::Buffer(self.name), Func::GetBufferParameteriv, &[GL_ARRAY_BUFFER, name])?.int(),
        )
    }

    /// In bytes.
    pub fn size(&self) -> Option<u64> {
        let arguments = [GL_ARRAY_BUFFER, GL_BUFFER_SIZE];
        let wide = self.view.driver.ask(Scope::Buffer(self.name), Func::GetBufferParameteri64v, &arguments);
        wide.map(|answer| answer.long()).or_else(|| self.parameter(GL_BUFFER_SIZE)?.try_into().ok())
    }

    pub fn is_mapped(&self) -> bool {
        self.parameter(GL_BUFFER_MAPPED) == Some(1)
    }

    /// Mapped, and not persistently, so that GL may not touch it.
    pub fn is_locked(&self) -> bool {
        self.is_mapped() && self.access() & GL_MAP_PERSISTENT_BIT == 0
    }

    /// The flags of its mapping. 0 in a context that has no `glMapBufferRange`.
    pub fn access(&self) -> u32 {
        let flags = self.view.driver.has(Func::MapBufferRange).then(|| self.parameter(GL_BUFFER_ACCESS_FLAGS));
        flags.flatten().unwrap_or(0) as u32
    }

    /// The flags that `glBufferStorage` gave it. `None` for a buffer whose storage is not immutable.
    pub fn storage_flags(&self) -> Option<u32> {
        let is_immutable = self.parameter(GL_BUFFER_IMMUTABLE_STORAGE)? != 0;
        is_immutable.then(|| Some(self.parameter(GL_BUFFER_STORAGE_FLAGS)? as u32))?
    }

    /// The call that gave it storage.
    pub fn allocated(&self) -> Option<&'a Past> {
        self.history()?.allocated.as_ref()
    }

    /// The last call that mapped it.
    pub fn mapped_by(&self) -> Option<&'a Past> {
        let object = self.history()?;
        let maps = [Family::MapBuffer, Family::MapBufferRange].into_iter().filter_map(|family| object.last(family));
        maps.max_by_key(|past| past.order)
    }

    pub fn history(&self) -> Option<&'a Object> {
        self.view.object(ObjectKind::Buffer, self.name)
    }

    /// What calls have done to its bytes, if all of them were seen.
    pub fn bytes_history(&self) -> Option<&'a BufferHistory> {
        self.history().filter(|_| self.view.history.is_complete)?.buffer.as_deref()
    }

    /// Makes a finding wait for a write to `bytes` of the present storage, or for the first data that the buffer gets.
    pub fn until_written(&self, diagnosis: Diagnosis, bytes: Range<u64>) -> Diagnosis {
        let moment = |past: &Option<Past>| past.as_ref().map(|past| (past.context, past.order));
        let Some(Object { made, allocated, filled, .. }) = self.history() else { return diagnosis };
        let (name, made, allocated, is_first) = (self.name, moment(made), moment(allocated), filled.is_none());
        let diagnosis = diagnosis.certain().provisional().until(move |view| {
            view.object(ObjectKind::Buffer, name).filter(|now| moment(&now.made) == made).is_some_and(|now| {
                let is_written = || now.buffer.as_ref().is_some_and(|known| !known.is_unwritten(&bytes));
                if is_first { now.filled.is_some() } else { moment(&now.allocated) == allocated && is_written() }
            })
        });
        self.view.unless_filled_elsewhere(diagnosis)
    }
}

impl fmt::Display for Buffer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.view.title(ObjectKind::Buffer, self.name))
    }
}

impl View<'_> {
    /// What calls that find no buffer at a target have in common, until another line binds to it.
    pub fn empty_target_subject(&self, target: u32) -> Subject {
        let site = self.history.set(Setting::Buffer(target)).map_or(0, |bind| bind.site.0);
        Subject::Topic("empty buffer target", u64::from(target) << 32 | u64::from(site))
    }

    /// Adds what history knows of how a target came to have no buffer.
    pub fn why_no_buffer(&self, target: u32, diagnosis: Diagnosis) -> Diagnosis {
        let bound_name = |bind: &Past| bind.call().uint(Arg::Buffer).and_then(|name| self.buffer(name));
        let bind = self.history.set(Setting::Buffer(target));
        let array_bind = self.history.set(Setting::VertexArray).filter(|_| target == GL_ELEMENT_ARRAY_BUFFER);
        let elsewhere = self.history.last(Family::BindBuffer).and_then(|last| {
            let other = last.call().uint(Arg::Target).filter(|&other| other != target)?;
            Some((last, format!("{} was bound here, but to {}", bound_name(last)?, name(other))))
        });
        match (bind, bind.and_then(bound_name)) {
            (Some(bind), Some(buffer)) => match buffer.history().and_then(|object| object.deleted.as_ref()) {
                Some(deleted) => diagnosis.related(deleted, format!("{buffer} was deleted here, which unbound it")),
                None if array_bind.is_some_and(|array_bind| array_bind.is_after(bind)) => diagnosis
                    .note("the element buffer binding is part of the vertex array, and changes with it")
                    .related(bind, format!("{buffer} was bound here"))
                    .related(array_bind, "another vertex array was bound here"),
                None => diagnosis,
            },
            (Some(bind), None) => diagnosis.related(bind, format!("buffer 0 was bound to {} here", name(target))),
            (None, _) => {
                let never = self.history.is_complete.then(|| format!("no buffer was ever bound to {}", name(target)));
                elsewhere.into_iter().fold(diagnosis.note_if(never), |it, (last, text)| it.related(last, text))
            }
        }
    }
}
