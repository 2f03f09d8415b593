use crate::rules::prelude::*;

rule! {
    /// A label, a group's name or an inserted message is longer than the driver allows.
    ///
    /// A label must be shorter than `GL_MAX_LABEL_LENGTH`, which may be as low as 256, and a message shorter than
    /// `GL_MAX_DEBUG_MESSAGE_LENGTH`. A length below 0 means that the text ends at its terminator.
    ///
    /// ## Fix
    /// Cut the text to the limit minus 1. Pass its own length, not the size of the array that holds it.
    ///
    /// ## Example
    /// ```diff core45
    ///  char label[512] = "mesh";
    /// -glObjectLabel(GL_VERTEX_ARRAY, vertex_array(), sizeof label, label);
    /// +glObjectLabel(GL_VERTEX_ARRAY, vertex_array(), -1, label);
    /// ```
    /// > the text given to glObjectLabel is too long: its length is 512, and must be less than GL_MAX_LABEL_LENGTH
    "debug-text-too-long": Error,
    OnFailure(
        &[Family::ObjectLabel, Family::ObjectPtrLabel, Family::PushDebugGroup, Family::DebugMessageInsert],
        &[GL_INVALID_VALUE],
        check,
    ),
}

/// How far a terminator is looked for.
const MAX_SCAN: usize = 1 << 16;

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let limit_name =
        if call.position(Arg::Label).is_some() { GL_MAX_LABEL_LENGTH } else { GL_MAX_DEBUG_MESSAGE_LENGTH };
    let limit = failure.uint(limit_name)? as usize;
    let bytes = failure.driver.memory(call.pointer([Arg::Label, Arg::Message, Arg::Buf])?, MAX_SCAN);
    let terminated = bytes.map(|bytes| bytes.iter().take_while(|&&byte| byte != 0).count());
    let length = usize::try_from(call.int(Arg::Length)?).ok().or(terminated).filter(|&length| length >= limit)?;
    let rule = format!("must be less than {}, which is {limit}", name(limit_name));
    Some(
        Diagnosis::new(format!("the text given to {} is too long: its length is {length}, and {rule}", call.name()))
            .note_if(
                terminated
                    .filter(|&it| it < length)
                    .map(|it| format!("the text itself ends after {}", counted(it, "byte"))),
            )
            .help(format!("cut the text to {} bytes, and pass its own length or -1", limit.saturating_sub(1))),
    )
}
