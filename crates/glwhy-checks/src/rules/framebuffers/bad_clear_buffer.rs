use crate::rules::prelude::*;
use crate::rules::textures::arguments::{REFUSED, one_of};
use crate::state::is_colour_attachment;

rule! {
    /// `glClearBuffer*` is told to clear a buffer that it cannot.
    ///
    /// `buffer` is `GL_COLOR`, `GL_DEPTH`, `GL_STENCIL` or `GL_DEPTH_STENCIL`, and each goes with certain forms of
    /// the function. `drawbuffer` is an index into the list of draw buffers, not an enumerant.
    ///
    /// ## Fix
    /// Clear colour `i` with `glClearBufferfv(GL_COLOR, i, ...)`, and depth with `glClearBufferfv(GL_DEPTH, 0, ...)`.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLfloat black[4] = {0};
    /// -glClearBufferfv(GL_COLOR, GL_COLOR_ATTACHMENT0, black);
    /// +glClearBufferfv(GL_COLOR, 0, black);
    /// ```
    /// > `drawbuffer` is GL_COLOR_ATTACHMENT0, but it takes an index into the draw buffers, such as 0
    ///
    /// ```diff core33
    /// -glClearBufferiv(GL_DEPTH, 0, (GLint[]){1});
    /// +glClearBufferfv(GL_DEPTH, 0, (GLfloat[]){1});
    /// ```
    /// > glClearBufferiv clears GL_COLOR or GL_STENCIL, not GL_DEPTH
    "bad-clear-buffer": Error,
    OnFailure(&[Family::ClearBuffer], REFUSED, check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (buffer, index) = (call.uint(Arg::Buffer)?, call.int(Arg::Drawbuffer)?);
    let served: &[u32] = match call.func() {
        Func::ClearBufferfi | Func::ClearNamedFramebufferfi => &[GL_DEPTH_STENCIL],
        Func::ClearBufferfv | Func::ClearNamedFramebufferfv => &[GL_COLOR, GL_DEPTH],
        Func::ClearBufferiv | Func::ClearNamedFramebufferiv => &[GL_COLOR, GL_STENCIL],
        _ => &[GL_COLOR],
    };
    if !served.contains(&buffer) {
        let given = if buffer == GL_COLOR_BUFFER_BIT || buffer == GL_DEPTH_BUFFER_BIT {
            name_in(Group::ClearBufferMask, buffer)
        } else {
            name(buffer)
        };
        return Some(
            Diagnosis::new(format!("{} clears {}, not {given}", call.name(), one_of(served.iter().copied())))
                .help("use the fv form for colour and depth, iv for stencil, and fi for GL_DEPTH_STENCIL"),
        );
    }
    let (value, count) = (index as u32, failure.int(GL_MAX_DRAW_BUFFERS)?);
    let reason = match buffer {
        GL_COLOR if is_colour_attachment(value) || (GL_DRAW_BUFFER0..=GL_DRAW_BUFFER15).contains(&value) => {
            format!("{}, but it takes an index into the draw buffers, such as 0", name(value))
        }
        GL_COLOR if (0..count.into()).contains(&index) => return None,
        GL_COLOR => format!("{index}, but draw buffers are numbered from 0 to {}", count - 1),
        _ if index == 0 => return None,
        _ => format!("{index}, but for {} it must be 0", name(buffer)),
    };
    Some(
        Diagnosis::new(format!("`drawbuffer` is {reason}"))
            .help("pass the buffer's place in the list of glDrawBuffers"),
    )
}
