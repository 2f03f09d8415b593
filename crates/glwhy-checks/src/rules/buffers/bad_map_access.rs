use crate::rules::prelude::*;
use glwhy_gl::registry::bit_names;

rule! {
    /// The access argument of a mapping is of the wrong kind, or its bits contradict each other.
    ///
    /// `glMapBuffer` takes `GL_READ_ONLY`, `GL_WRITE_ONLY` or `GL_READ_WRITE`. `glMapBufferRange` takes bits, among them
    /// `GL_MAP_READ_BIT` or `GL_MAP_WRITE_BIT`. A mapping for reading can be neither invalidated nor unsynchronized, and
    /// only one for writing can be flushed. A refused mapping returns `NULL`.
    ///
    /// ## Fix
    /// Use the kind of value that the function takes, and only the bits that suit the use.
    ///
    /// ## Example
    /// ```diff core33
    ///  buffer(GL_ARRAY_BUFFER, 64, NULL);
    /// -glMapBufferRange(GL_ARRAY_BUFFER, 0, 64, GL_WRITE_ONLY);
    /// +glMapBufferRange(GL_ARRAY_BUFFER, 0, 64, GL_MAP_WRITE_BIT);
    /// ```
    /// > glMapBufferRange takes access bits such as GL_MAP_WRITE_BIT, but GL_WRITE_ONLY belongs to glMapBuffer
    ///
    /// ```diff es30
    ///  buffer(GL_ARRAY_BUFFER, 64, NULL);
    /// -glMapBufferRange(GL_ARRAY_BUFFER, 0, 64, GL_MAP_READ_BIT | GL_MAP_UNSYNCHRONIZED_BIT);
    /// +glMapBufferRange(GL_ARRAY_BUFFER, 0, 64, GL_MAP_READ_BIT);
    /// ```
    /// > GL_MAP_READ_BIT cannot be combined with GL_MAP_UNSYNCHRONIZED_BIT
    ///
    /// ```diff core33
    ///  buffer(GL_ARRAY_BUFFER, 64, NULL);
    /// -glMapBuffer(GL_ARRAY_BUFFER, GL_MAP_WRITE_BIT);
    /// +glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY);
    /// ```
    /// > GL_MAP_WRITE_BIT belongs to glMapBufferRange
    "bad-map-access": Error,
    OnFailure(&[Family::MapBuffer], &[GL_INVALID_ENUM], check_mode),
    OnFailure(&[Family::MapBufferRange], &[GL_INVALID_VALUE], check_kind),
    OnFailure(&[Family::MapBufferRange], &[GL_INVALID_OPERATION], check_combination),
}

const ALL_BITS: u32 = 0xFF;
const WRITE_ONLY_BITS: u32 = GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_UNSYNCHRONIZED_BIT;

fn bits(access: u32) -> String {
    bit_names(Group::MapBufferAccessMask, access)
}

fn check_mode(failure: &Failure) -> Option<Diagnosis> {
    let (call, access) = (failure.call.name(), failure.call.uint(Arg::Access)?);
    if failure.profile().is_es() && matches!(access, GL_READ_ONLY | GL_READ_WRITE) {
        let message = format!("in OpenGL ES, {call} takes only GL_WRITE_ONLY, not {}", name(access));
        return Some(Diagnosis::new(message).help("read through glMapBufferRange with GL_MAP_READ_BIT"));
    }
    (1..=ALL_BITS).contains(&access).then(|| {
        let modes = "GL_READ_ONLY, GL_WRITE_ONLY or GL_READ_WRITE";
        Diagnosis::new(format!("{call} takes {modes}, but {} belongs to glMapBufferRange", bits(access)))
            .help("pass one of those three, or call glMapBufferRange")
    })
}

fn check_kind(failure: &Failure) -> Option<Diagnosis> {
    let (call, access) = (failure.call.name(), failure.call.uint(Arg::Access)?);
    let known = if failure.driver.has(Func::BufferStorage) { ALL_BITS } else { 0x3F };
    let meant = match access {
        GL_READ_ONLY => GL_MAP_READ_BIT,
        GL_WRITE_ONLY => GL_MAP_WRITE_BIT,
        GL_READ_WRITE => GL_MAP_READ_BIT | GL_MAP_WRITE_BIT,
        _ if access & !known == 0 => return None,
        _ => {
            let unknown = bit_names(Group::BufferStorageMask, access & !known);
            let message = format!("{unknown} is not an access bit of {call} in {}", failure.profile());
            return Some(Diagnosis::new(message).help("leave it out of the access argument"));
        }
    };
    let message =
        format!("{call} takes access bits such as {}, but {} belongs to glMapBuffer", bits(meant), name(access));
    Some(Diagnosis::new(message).help(format!("pass {}", bits(meant))))
}

fn check_combination(failure: &Failure) -> Option<Diagnosis> {
    let (call, access) = (failure.call.name(), failure.call.uint(Arg::Access)?);
    let (message, help) = if access & (GL_MAP_READ_BIT | GL_MAP_WRITE_BIT) == 0 {
        (format!("the access of {call} has neither GL_MAP_READ_BIT nor GL_MAP_WRITE_BIT"), "add one of them")
    } else if access & GL_MAP_READ_BIT != 0 && access & WRITE_ONLY_BITS != 0 {
        let message = format!("GL_MAP_READ_BIT cannot be combined with {} in {call}", bits(access & WRITE_ONLY_BITS));
        (message, "leave out GL_MAP_READ_BIT if the mapping is only written, or else the other bits")
    } else if access & GL_MAP_FLUSH_EXPLICIT_BIT != 0 && access & GL_MAP_WRITE_BIT == 0 {
        (format!("GL_MAP_FLUSH_EXPLICIT_BIT needs GL_MAP_WRITE_BIT, which {call} lacks"), "add GL_MAP_WRITE_BIT")
    } else {
        return None;
    };
    Some(Diagnosis::new(message).help(help))
}
