use crate::rules::prelude::*;

rule! {
    /// The driver could not get the memory that a call needs.
    ///
    /// After this error the whole state of the context is undefined, not only the object that was asked for.
    ///
    /// ## Fix
    /// Check the size that was asked for. If it is sane, look for objects that are made every frame and never deleted.
    ///
    /// ## Example
    /// ```diff core33
    ///  buffer(GL_ARRAY_BUFFER, 0, NULL);
    /// -glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)1 << 40, NULL, GL_STATIC_DRAW);
    /// +glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)1 << 20, NULL, GL_STATIC_DRAW);
    /// ```
    /// > glBufferData ran out of memory, and the context's state is now undefined
    "out-of-memory": Error,
    OnFailure(&[], &[GL_OUT_OF_MEMORY], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let sides: Vec<String> =
        [Arg::Width, Arg::Height, Arg::Depth].iter().filter_map(|side| Some(call.int(side)?.to_string())).collect();
    let is_bytes = |&at: &usize| call.params()[at].kind == Kind::ByteSize;
    let asked = match call.position(Arg::Size).filter(is_bytes) {
        Some(at) => Some(counted(call.int_at(at), "byte")),
        None => (!sides.is_empty()).then(|| format!("{} pixels", sides.join(" x "))),
    };
    Some(
        Diagnosis::new(format!("{} ran out of memory, and the context's state is now undefined", call.name()))
            .note_if(asked.map(|size| format!("it asked for {size}")))
            .help("check the size; if it is sane, look for objects that are made every frame and never deleted"),
    )
}
