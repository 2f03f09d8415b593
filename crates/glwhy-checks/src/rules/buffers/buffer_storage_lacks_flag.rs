use crate::rules::prelude::*;
use glwhy_gl::registry::bit_names;

rule! {
    /// A buffer is updated or mapped in a way that its storage does not allow.
    ///
    /// The flags of `glBufferStorage` list all that the program may do with the buffer. `glBufferSubData` needs
    /// `GL_DYNAMIC_STORAGE_BIT`, and a mapping needs each of its read, write, persistent and coherent bits. Storage
    /// from `glBufferData` allows everything but persistent and coherent mappings.
    ///
    /// ## Fix
    /// Add the flag where the storage is made.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint points;
    ///  glCreateBuffers(1, &points);
    /// -glNamedBufferStorage(points, 8, NULL, 0);
    /// +glNamedBufferStorage(points, 8, NULL, GL_DYNAMIC_STORAGE_BIT);
    ///  glNamedBufferSubData(points, 0, 8, (float[]){0, 1});
    /// ```
    /// > glNamedBufferSubData needs GL_DYNAMIC_STORAGE_BIT, which the immutable storage of buffer 1 was made without
    ///
    /// ```diff core45
    ///  GLuint ring;
    ///  glCreateBuffers(1, &ring);
    ///  GLbitfield flags = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT;
    /// -glNamedBufferData(ring, 64, NULL, GL_STREAM_DRAW);
    /// +glNamedBufferStorage(ring, 64, NULL, flags);
    ///  glMapNamedBufferRange(ring, 0, 64, flags);
    /// ```
    /// > GL_MAP_PERSISTENT_BIT needs storage from glBufferStorage
    "buffer-storage-lacks-flag": Error,
    OnFailure(&[Family::BufferSubData, Family::MapBuffer, Family::MapBufferRange], &[GL_INVALID_OPERATION], check),
}

const READ_WRITE: u32 = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;
const LASTING: u32 = GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let buffer = failure.buffer_of(call)?;
    let needed = match (call.family(), call.uint(Arg::Access)) {
        (Family::MapBufferRange, access) => access? & (READ_WRITE | LASTING),
        (_, Some(GL_READ_ONLY)) => GL_MAP_READ_BIT,
        (_, Some(GL_WRITE_ONLY)) => GL_MAP_WRITE_BIT,
        (_, Some(_)) => READ_WRITE,
        (_, None) => GL_DYNAMIC_STORAGE_BIT,
    };
    let bits = |flags| bit_names(Group::BufferStorageMask, flags);
    let Some(flags) = buffer.storage_flags() else {
        let lasting = Some(needed & LASTING).filter(|&lasting| lasting != 0 && buffer.size().is_some())?;
        let message = format!("{} needs storage from glBufferStorage, which {buffer} does not have", bits(lasting));
        let help = format!("allocate it with glBufferStorage and {}", bits(needed));
        return Some(
            Diagnosis::new(message).related(buffer.allocated(), "allocated with glBufferData here").help(help),
        );
    };
    let missing = bits(Some(needed & !flags).filter(|&missing| missing != 0)?);
    let message = format!("{} needs {missing}, which the immutable storage of {buffer} was made without", call.name());
    let diagnosis =
        Diagnosis::new(message).related(buffer.allocated(), format!("made with flags {} here", bits(flags)));
    Some(diagnosis.help(format!("add {missing} to the flags of glBufferStorage")))
}
