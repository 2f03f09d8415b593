//! Answers the rules' questions from the driver.

mod scope;
mod variables;

use super::share_group::ShareGroup;
use crate::base::{memory, other_apis};
use glwhy_checks::history::History;
use glwhy_checks::{Answer, Driver, Foreign, Interface, Scope, Variable};
use glwhy_gl::consts::*;
use glwhy_gl::{Family, Func, Gl, Kind, ObjectKind, Profile};
use std::cell::RefCell;
use std::ffi::CString;
use std::mem::transmute;
use std::ops::Range;
use std::ptr::null_mut;

/// More than any getter writes, even for a list of formats or of a block's members.
const SCRATCH_WORDS: usize = 1 << 16;
/// Shows that a getter wrote nothing, in a context that raises no errors. As a float it is an unusual NaN.
const UNWRITTEN: u32 = 0x7FA5_C3E1;
/// The most of a buffer that one question reads.
const MAX_BUFFER_READ: u64 = 16 << 20;

thread_local! {
    static SCRATCH: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

/// ES 2.0 has no way to read a buffer back.
pub fn can_read_buffers(gl: &Gl) -> bool {
    gl.has(Func::GetBufferSubData) || gl.profile.es(3, 0)
}

/// Made only while its context is current, and with `can_ask` only inside `Tracker::quietly`.
pub struct Query<'a> {
    gl: &'a Gl,
    history: &'a History,
    group: &'a ShareGroup,
    can_ask: bool,
}

impl<'a> Query<'a> {
    pub fn new(gl: &'a Gl, history: &'a History, group: &'a ShareGroup, can_ask: bool) -> Self {
        Self { gl, history, group, can_ask }
    }

    /// `None` if `func` is missing or `work` raised an error.
    fn checked<R>(&self, func: Func, work: impl FnOnce() -> R) -> Option<R> {
        if !self.can_ask || !self.gl.has(func) {
            return None;
        }
        let result = work();
        // SAFETY: the context is current, outside glBegin.
        (unsafe { self.gl.drain_errors() }.count() == 0).then_some(result)
    }

    /// Without a barrier, a read may not see what a shader has written. `None` if one is needed and cannot be made.
    fn await_shader_writes(&self, buffer: u32) -> Option<()> {
        let is_writable = || {
            let objects = self.group.objects.lock();
            let known = objects.get(self.history.context, ObjectKind::Buffer, buffer).and_then(|it| it.buffer.as_ref());
            known.is_none_or(|known| known.writable_since().is_some())
        };
        if !self.gl.has(Func::MemoryBarrier) || (self.history.is_complete && !is_writable()) {
            return Some(());
        }
        self.history.open_list.is_none().then_some(())?;
        // SAFETY: the context is current, and has this function.
        self.checked(Func::MemoryBarrier, || unsafe { self.gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT) })
    }

    /// # Safety
    /// `out` must have room for whatever the getter writes.
    unsafe fn call_getter(&self, getter: Func, arguments: &[u32], out: *mut u32) {
        let (gl, address) = (self.gl, self.gl.address(getter));
        // SAFETY: `is_plain_getter` has checked the signature, and the caller the room.
        unsafe {
            match (getter, arguments) {
                (Func::GetInternalformativ, &[target, format, name]) => {
                    gl.GetInternalformativ(target, format, name, 32, out.cast())
                }
                (Func::GetActiveUniformsiv, &[program, index, name]) => {
                    gl.GetActiveUniformsiv(program, 1, &index, name, out.cast())
                }
                (Func::GetProgramResourceiv, &[program, interface, index, name]) => {
                    gl.GetProgramResourceiv(program, interface, index, 1, &name, 32, null_mut(), out.cast());
                }
                _ if !is_plain_getter(getter, arguments.len()) => panic!("{getter} is not a getter of this form"),
                (_, &[a]) => transmute::<usize, extern "system" fn(u32, *mut u32)>(address)(a, out),
                (_, &[a, b]) => transmute::<usize, extern "system" fn(u32, u32, *mut u32)>(address)(a, b, out),
                (_, &[a, b, c]) => {
                    transmute::<usize, extern "system" fn(u32, u32, u32, *mut u32)>(address)(a, b, c, out)
                }
                (_, &[a, b, c, d]) => {
                    transmute::<usize, extern "system" fn(u32, u32, u32, u32, *mut u32)>(address)(a, b, c, d, out)
                }
                _ => {}
            }
        }
    }
}

fn is_32_bits(kind: Kind) -> bool {
    matches!(kind, Kind::Enum | Kind::I32 | Kind::U32 | Kind::Bitfield)
}

/// Whether a function only writes a few values through the pointer that follows `count` 32-bit arguments.
fn is_plain_getter(func: Func, count: usize) -> bool {
    use Family::*;
    let function = func.info();
    let writes_much = matches!(
        function.family,
        GetTexImage
            | GetCompressedTexImage
            | GetPixelMap
            | GetPolygonStipple
            | GetMapdv
            | GetMapfv
            | GetMapiv
            | GetQueryObject
    );
    let has_shape = function.params.split_last().is_some_and(|(last, others)| {
        last.kind == Kind::Pointer && others.len() == count && others.iter().all(|param| is_32_bits(param.kind))
    });
    function.name.starts_with("glGet") && has_shape && !writes_much
}

impl Driver for Query<'_> {
    fn profile(&self) -> &Profile {
        &self.gl.profile
    }

    fn has(&self, func: Func) -> bool {
        self.gl.has(func)
    }

    fn ask(&self, scope: Scope, getter: Func, arguments: &[u32]) -> Option<Answer> {
        let ask = |scratch: &mut Vec<u32>| {
            if scratch.is_empty() {
                *scratch = vec![0; SCRATCH_WORDS];
            }
            scratch[..32].fill(0);
            // A boolean fills only a quarter of the marker.
            scratch[0] = if getter.name().starts_with("glGetBoolean") { 0 } else { UNWRITTEN };
            // SAFETY: the scratch space is larger than any plain getter's output.
            let call = || unsafe { self.call_getter(getter, arguments, scratch.as_mut_ptr()) };
            self.checked(getter, call)?;
            scratch.first_chunk().filter(|words| words[0] != UNWRITTEN).map(|words| Answer(*words))
        };
        // Entering the scope may ask a question of its own, so that comes before the scratch space is taken.
        self.within(scope, || {
            SCRATCH.try_with(|scratch| ask(&mut scratch.borrow_mut())).unwrap_or_else(|_| ask(&mut Vec::new()))
        })
    }

    fn test(&self, scope: Scope, func: Func, arguments: &[u32]) -> Option<u32> {
        let function = func.info();
        let only_asks = function.name.starts_with("glIs") || function.family == Family::CheckFramebufferStatus;
        let has_shape =
            function.params.len() == arguments.len() && function.params.iter().all(|it| is_32_bits(it.kind));
        assert!(only_asks && has_shape, "{func} is not a test of this form");
        let address = self.gl.address(func);
        // SAFETY: the signature was checked above. A boolean result fills only the low byte.
        let call = || unsafe {
            match *arguments {
                [a] => transmute::<usize, extern "system" fn(u32) -> u32>(address)(a),
                [a, b] => transmute::<usize, extern "system" fn(u32, u32) -> u32>(address)(a, b),
                _ => 0,
            }
        };
        let result = self.within(scope, || self.checked(func, call))?;
        Some(if function.returns == Kind::Boolean { result & 0xFF } else { result })
    }

    fn variables(&self, program: u32, interface: Interface) -> Option<Vec<Variable>> {
        self.list_variables(program, interface)
    }

    fn location(&self, getter: Func, program: u32, name: &str) -> Option<i32> {
        let name = CString::new(name).ok()?;
        // SAFETY: the context is current, and the name is terminated.
        self.checked(getter, || unsafe {
            match getter {
                Func::GetUniformLocation => self.gl.GetUniformLocation(program, name.as_ptr()),
                Func::GetAttribLocation => self.gl.GetAttribLocation(program, name.as_ptr()),
                Func::GetFragDataLocation => self.gl.GetFragDataLocation(program, name.as_ptr()),
                _ => panic!("{getter} gives no location"),
            }
        })
    }

    fn attached_shaders(&self, program: u32) -> Option<Vec<u32>> {
        let room = self.ask(Scope::Current, Func::GetProgramiv, &[program, GL_ATTACHED_SHADERS])?.int().max(0);
        let (mut shaders, mut count) = (vec![0; room as usize + 1], 0);
        // SAFETY: the context is current, and the list has the room that is stated.
        self.checked(Func::GetAttachedShaders, || unsafe {
            self.gl.GetAttachedShaders(program, room, &mut count, shaders.as_mut_ptr())
        })?;
        shaders.truncate(count.max(0) as usize);
        Some(shaders)
    }

    fn buffer_bytes(&self, buffer: u32, range: Range<u64>) -> Option<Vec<u8>> {
        let length = range.end.checked_sub(range.start).filter(|&length| length <= MAX_BUFFER_READ)? as usize;
        let (gl, start) = (self.gl, isize::try_from(range.start).ok()?);
        if !can_read_buffers(gl) {
            let objects = self.group.objects.lock();
            return objects.get(self.history.context, ObjectKind::Buffer, buffer)?.buffer.as_ref()?.copied(range);
        }
        let size =
            self.ask(Scope::Buffer(buffer), Func::GetBufferParameteriv, &[GL_ARRAY_BUFFER, GL_BUFFER_SIZE])?.uint();
        if range.end > size.into() {
            return None;
        }
        let mut bytes = vec![0_u8; length];
        // SAFETY: the context is current, `bytes` has room, and a mapping that succeeded is `length` bytes long.
        let read = || unsafe {
            if gl.has(Func::GetBufferSubData) {
                return self.checked(Func::GetBufferSubData, || {
                    gl.GetBufferSubData(GL_ARRAY_BUFFER, start, length as isize, bytes.as_mut_ptr().cast())
                });
            }
            let mapped = self.checked(Func::MapBufferRange, || {
                gl.MapBufferRange(GL_ARRAY_BUFFER, start, length as isize, GL_MAP_READ_BIT)
            });
            bytes.as_mut_ptr().copy_from(mapped.filter(|pointer| !pointer.is_null())?.cast(), length);
            gl.UnmapBuffer(GL_ARRAY_BUFFER);
            Some(())
        };
        if length > 0 {
            self.await_shader_writes(buffer)?;
            self.within(Scope::Buffer(buffer), read)?;
        }
        Some(bytes)
    }

    fn memory(&self, address: u64, length: usize) -> Option<Vec<u8>> {
        memory::read(address, length)
    }

    fn window_size(&self) -> Option<[u32; 2]> {
        crate::base::host::host().filter(|_| self.can_ask)?.platform.window_size().map(Into::into)
    }

    fn made_elsewhere(&self, kind: ObjectKind, name: u32) -> Option<Foreign> {
        self.group.made_elsewhere(self.history.context, kind, name)
    }

    fn other_api(&self) -> Option<&'static str> {
        other_apis::loaded()
    }
}
