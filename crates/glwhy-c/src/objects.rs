//! Labels, groups, info logs, and the checked compile and link.

use crate::context::{glwhy_context, toolkit};
use crate::findings::glwhy_findings;
use crate::status::{Out, Outcome, answer, contain, glwhy_status, invalid, is_null, make, put, run, size};
use crate::text;
use glwhy::{Error, Findings, Group, Object};
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

/// A kind of object: one of GLWHY_OBJECT_*. Each has the value that glObjectLabel takes, so GL_BUFFER serves too.
pub type glwhy_object_kind = u32;
/// A buffer.
pub const GLWHY_OBJECT_BUFFER: glwhy_object_kind = 0x82E0;
/// A framebuffer.
pub const GLWHY_OBJECT_FRAMEBUFFER: glwhy_object_kind = 0x8D40;
/// A program pipeline.
pub const GLWHY_OBJECT_PIPELINE: glwhy_object_kind = 0x82E4;
/// A program.
pub const GLWHY_OBJECT_PROGRAM: glwhy_object_kind = 0x82E2;
/// A query.
pub const GLWHY_OBJECT_QUERY: glwhy_object_kind = 0x82E3;
/// A renderbuffer.
pub const GLWHY_OBJECT_RENDERBUFFER: glwhy_object_kind = 0x8D41;
/// A sampler.
pub const GLWHY_OBJECT_SAMPLER: glwhy_object_kind = 0x82E6;
/// A shader.
pub const GLWHY_OBJECT_SHADER: glwhy_object_kind = 0x82E1;
/// A texture.
pub const GLWHY_OBJECT_TEXTURE: glwhy_object_kind = 0x1702;
/// A transform feedback object.
pub const GLWHY_OBJECT_TRANSFORM_FEEDBACK: glwhy_object_kind = 0x8E22;
/// A vertex array.
pub const GLWHY_OBJECT_VERTEX_ARRAY: glwhy_object_kind = 0x8074;

/// An open debug group.
pub struct glwhy_group(#[allow(dead_code, reason = "it acts when dropped")] Group);

fn object(kind: glwhy_object_kind, name: u32) -> Outcome<Object> {
    Object::from_identifier(kind, name)
        .ok_or_else(|| invalid(format!("`kind` is {kind:#X}, which is none of GLWHY_OBJECT_*")))
}

/// Labels an object, for glwhy's findings and for frame debuggers. An empty text removes the label.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glwhy_set_label(
    context: Option<&glwhy_context>,
    kind: glwhy_object_kind,
    name: u32,
    text: *const c_char,
) -> glwhy_status {
    // SAFETY: the header's rules.
    run(|| Ok(toolkit(context)?.set_label(object(kind, name)?, unsafe { text::read(text, "text") }?)?))
}

/// An object's label, which is empty if it has none. Free it with glwhy_text_free.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_get_label(
    context: Option<&glwhy_context>,
    kind: glwhy_object_kind,
    name: u32,
    text: Option<&mut MaybeUninit<*mut c_char>>,
) -> glwhy_status {
    text::make(text, || Ok(toolkit(context)?.label(object(kind, name)?)?))
}

/// Opens a debug group. On failure `group` becomes NULL, which glwhy_group_end ignores, so the two always pair up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glwhy_group_begin(
    context: Option<&glwhy_context>,
    name: *const c_char,
    group: Option<&mut MaybeUninit<Option<Box<glwhy_group>>>>,
) -> glwhy_status {
    // SAFETY: the header's rules.
    make(group, "group", || Ok(glwhy_group(toolkit(context)?.group(unsafe { text::read(name, "name") }?)?)))
}

/// Closes the innermost group, if the context is current, and frees `group`.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_group_end(group: Option<Box<glwhy_group>>) {
    contain(|| drop(group));
}

/// Marks this point in the stream of commands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glwhy_marker(context: Option<&glwhy_context>, text: *const c_char) -> glwhy_status {
    // SAFETY: the header's rules.
    run(|| Ok(toolkit(context)?.marker(unsafe { text::read(text, "text") }?)?))
}

/// The whole info log of a shader, program or pipeline, even where the driver misreports its length. Free it with
/// glwhy_text_free.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_get_info_log(
    context: Option<&glwhy_context>,
    kind: glwhy_object_kind,
    name: u32,
    text: Option<&mut MaybeUninit<*mut c_char>>,
) -> glwhy_status {
    text::make(text, || Ok(toolkit(context)?.info_log(object(kind, name)?)?))
}

/// Fills `buffer` as glGetShaderInfoLog does: at most `max_length` of the driver's own bytes, the NUL included. `length`
/// gets their number without the NUL. With a `max_length` of 0, `buffer` is untouched and may be NULL.
///
/// GLWHY_NO_SUCH_OBJECT, GLWHY_WRONG_KIND and GLWHY_NEGATIVE_SIZE tell apart what GL's error codes do not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glwhy_read_info_log(
    context: Option<&glwhy_context>,
    kind: glwhy_object_kind,
    name: u32,
    max_length: i32,
    length: Option<&mut MaybeUninit<i32>>,
    buffer: *mut c_char,
) -> glwhy_status {
    run(|| {
        let room = size(max_length, "max_length")?;
        if room > 0 && buffer.is_null() {
            return Err(is_null("buffer"));
        }
        // Rust cannot borrow the caller's buffer, which may be uninitialised.
        let (toolkit, object) = (toolkit(context)?, object(kind, name)?);
        let mut bytes = vec![0; room.min(toolkit.info_log(object)?.len() + 1)];
        let written = toolkit.info_log_into(object, &mut bytes)?;
        if room > 0 {
            // SAFETY: the buffer holds `room` bytes, and `written` is less.
            unsafe { buffer.cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), written + 1) };
        }
        put(length, written as i32);
        Ok(())
    })
}

/// Whether a shader's last compile succeeded. Judge by this and not by the log: a success may carry warnings.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_get_compile_status(
    context: Option<&glwhy_context>,
    shader: u32,
    succeeded: Option<&mut MaybeUninit<bool>>,
) -> glwhy_status {
    answer(succeeded, || Ok(toolkit(context)?.compile_status(shader)?.succeeded))
}

/// Whether a program's last link succeeded.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_get_link_status(
    context: Option<&glwhy_context>,
    program: u32,
    succeeded: Option<&mut MaybeUninit<bool>>,
) -> glwhy_status {
    answer(succeeded, || Ok(toolkit(context)?.link_status(program)?.succeeded))
}

/// Validates a program or a pipeline against the present state. Its info log then tells of this validation.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_validate(
    context: Option<&glwhy_context>,
    kind: glwhy_object_kind,
    name: u32,
    succeeded: Option<&mut MaybeUninit<bool>>,
) -> glwhy_status {
    answer(succeeded, || Ok(toolkit(context)?.validate(object(kind, name)?)?.succeeded))
}

/// Gives a shader its source, with the arguments of glShaderSource, and compiles it.
///
/// After GLWHY_SHADER_FAILED, glwhy_last_error() names the cause and shows the lines at fault. `findings` may be NULL.
/// Otherwise it gets the errors after that status, and any warnings after GLWHY_OK; free them with glwhy_findings_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glwhy_compile(
    context: Option<&glwhy_context>,
    shader: u32,
    count: i32,
    strings: *const *const c_char,
    lengths: *const i32,
    findings: Option<&mut MaybeUninit<Option<Box<glwhy_findings>>>>,
) -> glwhy_status {
    diagnose(findings, || {
        // SAFETY: the header's rules, and those of glShaderSource.
        let read = |at| unsafe {
            let string = if strings.is_null() { std::ptr::null() } else { *strings.add(at) };
            match usize::try_from(if lengths.is_null() { -1 } else { *lengths.add(at) }) {
                _ if string.is_null() => Err(is_null(&format!("strings[{at}]"))),
                Ok(length) => Ok(std::slice::from_raw_parts(string.cast::<u8>(), length)),
                Err(_) => Ok(CStr::from_ptr(string).to_bytes()),
            }
        };
        let strings = (0..size(count, "count")?).map(read).collect::<Outcome<Vec<_>>>()?;
        Ok(toolkit(context)?.compile(shader, &strings))
    })
}

/// Links a program, and answers as glwhy_compile does. If an attached shader did not compile, that is the error.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_link(
    context: Option<&glwhy_context>,
    program: u32,
    findings: Option<&mut MaybeUninit<Option<Box<glwhy_findings>>>>,
) -> glwhy_status {
    diagnose(findings, || Ok(toolkit(context)?.link(program)))
}

fn diagnose(
    out: Out<Option<Box<glwhy_findings>>>,
    body: impl FnOnce() -> Outcome<glwhy::Result<Findings>>,
) -> glwhy_status {
    let out = out.map(|out| out.write(None));
    run(|| {
        let result = body()?;
        if let (Some(out), Ok(findings) | Err(Error::Shader(findings))) = (out, &result) {
            *out = Some(Box::new(glwhy_findings::new(findings)));
        }
        Ok(result.map(drop)?)
    })
}
