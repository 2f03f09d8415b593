use crate::rules::prelude::*;

rule! {
    /// A buffer's name is passed where GL wants the target that the buffer is bound to.
    ///
    /// `glBufferData` and its relatives act on whichever buffer is bound to a target, such as `GL_ARRAY_BUFFER`. Only
    /// the `glNamedBuffer*` forms of OpenGL 4.5 take the buffer itself.
    ///
    /// ## Fix
    /// Bind the buffer, and pass the target.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint points = buffer(GL_ARRAY_BUFFER, 64, NULL);
    /// -glBufferData(points, 128, NULL, GL_STATIC_DRAW);
    /// +glBufferData(GL_ARRAY_BUFFER, 128, NULL, GL_STATIC_DRAW);
    /// ```
    /// > glBufferData takes a target such as GL_ARRAY_BUFFER, but was given the name of buffer 1
    "buffer-name-as-target": Error,
    OnFailure(FAMILIES, &[GL_INVALID_ENUM], check),
}

const FAMILIES: &[Family] = &[
    Family::BufferData,
    Family::BufferSubData,
    Family::BufferStorage,
    Family::GetBufferSubData,
    Family::GetBufferParameter,
    Family::MapBuffer,
    Family::MapBufferRange,
    Family::UnmapBuffer,
    Family::FlushMappedBufferRange,
    Family::ClearBufferData,
    Family::ClearBufferSubData,
    Family::CopyBufferSubData,
];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let target = call
        .uint([Arg::Target, Arg::ReadTarget])
        .filter(|&target| crate::state::buffer_binding_name(target).is_none())?;
    let buffer = failure.buffer(target)?;
    let made = buffer.history()?.made.as_ref()?;
    let message = format!("{} takes a target such as GL_ARRAY_BUFFER, but was given the name of {buffer}", call.name());
    let help = "bind the buffer with glBindBuffer, and pass the same target here";
    Some(Diagnosis::new(message).related(made, format!("{buffer} made here")).help(help))
}
