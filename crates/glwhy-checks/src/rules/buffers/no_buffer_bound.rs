use crate::rules::prelude::*;

rule! {
    /// A call acts on the buffer that is bound to a target, and none is.
    ///
    /// Each target holds its own buffer. `GL_ELEMENT_ARRAY_BUFFER` is part of the vertex array, so binding another
    /// vertex array changes it too.
    ///
    /// ## Fix
    /// Call `glBindBuffer` with the same target first.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint lights;
    ///  glGenBuffers(1, &lights);
    /// -glBindBuffer(GL_ARRAY_BUFFER, lights);
    /// +glBindBuffer(GL_UNIFORM_BUFFER, lights);
    ///  glBufferData(GL_UNIFORM_BUFFER, 64, NULL, GL_DYNAMIC_DRAW);
    /// ```
    /// > no buffer is bound to GL_UNIFORM_BUFFER, so glBufferData has none to act on
    ///
    /// ```diff core33
    ///  GLuint mesh = vertex_array();
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, 12, NULL);
    ///  vertex_array();
    /// +glBindVertexArray(mesh);
    ///  glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, 12, (GLuint[]){0, 1, 2});
    /// ```
    /// > no buffer is bound to GL_ELEMENT_ARRAY_BUFFER
    "no-buffer-bound": Error,
    OnFailure(FAMILIES, &[GL_INVALID_OPERATION, GL_INVALID_VALUE], check),
}

const FAMILIES: &[Family] = &[
    Family::BufferData,
    Family::BufferSubData,
    Family::BufferStorage,
    Family::GetBufferSubData,
    Family::GetBufferParameter,
    Family::GetBufferPointerv,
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
    // Drivers differ on the error of a clear.
    let is_clear = matches!(call.family(), Family::ClearBufferData | Family::ClearBufferSubData);
    if failure.error == GL_INVALID_VALUE && !is_clear {
        return None;
    }
    let mut targets =
        [Arg::Target, Arg::ReadTarget, Arg::WriteTarget].into_iter().filter_map(|target| call.uint(target));
    let target = targets.find(|&target| failure.buffer_binding(target) == Some(0))?;
    let message = format!("no buffer is bound to {}, so {} has none to act on", name(target), call.name());
    let diagnosis = Diagnosis::new(message)
        .help(format!("call glBindBuffer({}, buffer) first", name(target)))
        .about(Subject::Call(Family::BindBuffer))
        .about(failure.empty_target_subject(target));
    let diagnosis = failure.why_no_buffer(target, diagnosis);
    if !matches!(call.family(), Family::BufferData | Family::BufferStorage) {
        let is_zero =
            failure.history.set(Setting::Buffer(target)).is_some_and(|it| it.call().uint(Arg::Buffer) == Some(0));
        return Some(if is_zero {
            failure.fold_if_none_exists(ObjectKind::Buffer, target, diagnosis)
        } else {
            diagnosis
        });
    }
    let diagnosis =
        failure.why_none_is_bound(ObjectKind::Buffer, failure.history.set(Setting::Buffer(target)), diagnosis);
    // The vertex array that is being set up goes without this buffer.
    let array = Some(failure.vertex_array()).filter(|&name| name != 0);
    let array = array.filter(|_| matches!(target, GL_ARRAY_BUFFER | GL_ELEMENT_ARRAY_BUFFER));
    Some(array.into_iter().fold(diagnosis, |it, name| it.about(Subject::Setup(ObjectKind::VertexArray, name))))
}
