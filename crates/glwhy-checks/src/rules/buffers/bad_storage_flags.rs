use crate::rules::prelude::*;

rule! {
    /// The flags of `glBufferStorage` are not flags, or one lacks another that it needs.
    ///
    /// The last argument is a set of bits, not a usage hint like that of `glBufferData`. `GL_MAP_PERSISTENT_BIT` needs
    /// `GL_MAP_READ_BIT` or `GL_MAP_WRITE_BIT`, and `GL_MAP_COHERENT_BIT` needs `GL_MAP_PERSISTENT_BIT`.
    ///
    /// ## Fix
    /// Pass 0 for data that never changes, `GL_DYNAMIC_STORAGE_BIT` to allow `glBufferSubData`, and the map bits to
    /// allow mapping.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint points;
    ///  glCreateBuffers(1, &points);
    /// -glNamedBufferStorage(points, 64, NULL, GL_DYNAMIC_DRAW);
    /// +glNamedBufferStorage(points, 64, NULL, GL_DYNAMIC_STORAGE_BIT);
    /// ```
    /// > GL_DYNAMIC_DRAW is a usage hint for glBufferData, but glNamedBufferStorage takes storage flags
    ///
    /// ```diff core45
    ///  GLuint ring;
    ///  glCreateBuffers(1, &ring);
    /// -glNamedBufferStorage(ring, 64, NULL, GL_MAP_PERSISTENT_BIT);
    /// +glNamedBufferStorage(ring, 64, NULL, GL_MAP_PERSISTENT_BIT | GL_MAP_WRITE_BIT);
    /// ```
    /// > GL_MAP_PERSISTENT_BIT needs GL_MAP_READ_BIT or GL_MAP_WRITE_BIT
    "bad-storage-flags": Error,
    OnFailure(&[Family::BufferStorage], &[GL_INVALID_VALUE], check),
}

const READ_WRITE: u32 = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;
const KNOWN: u32 =
    READ_WRITE | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT | GL_DYNAMIC_STORAGE_BIT | GL_CLIENT_STORAGE_BIT;

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, flags) = (failure.call.name(), failure.call.uint(Arg::Flags)?);
    let sparse = if failure.profile().has_extension("GL_ARB_sparse_buffer") { GL_SPARSE_STORAGE_BIT_ARB } else { 0 };
    let unknown = flags & !(KNOWN | sparse);
    let (message, help) = if let Some(usage) = Group::BufferUsageARB.find(flags) {
        let message = format!("{} is a usage hint for glBufferData, but {call} takes storage flags", usage.name);
        (message, "pass 0, or GL_DYNAMIC_STORAGE_BIT if the buffer is updated later")
    } else if unknown != 0 {
        let bits = glwhy_gl::registry::bit_names(Group::MapBufferAccessMask, unknown);
        (
            format!("{bits} is not a storage flag of {call}"),
            "leave it out here; flags of a mapping go to glMapBufferRange",
        )
    } else if flags & GL_MAP_PERSISTENT_BIT != 0 && flags & READ_WRITE == 0 {
        let message =
            format!("GL_MAP_PERSISTENT_BIT needs GL_MAP_READ_BIT or GL_MAP_WRITE_BIT, and {call} has neither");
        (message, "add the bit for the way in which the mapping is used")
    } else if flags & GL_MAP_COHERENT_BIT != 0 && flags & GL_MAP_PERSISTENT_BIT == 0 {
        (format!("GL_MAP_COHERENT_BIT needs GL_MAP_PERSISTENT_BIT, which {call} lacks"), "add GL_MAP_PERSISTENT_BIT")
    } else {
        return None;
    };
    Some(Diagnosis::new(message).help(help))
}
