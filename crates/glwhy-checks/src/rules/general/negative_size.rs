use crate::rules::prelude::*;

rule! {
    /// A size, count or offset is negative.
    ///
    /// GL's sizes are signed, but none may be below zero. A negative one usually comes from a subtraction, from a
    /// function that returns -1 on failure, or from a variable that was never set.
    ///
    /// ## Fix
    /// Find where the value is computed.
    ///
    /// ## Example
    /// ```diff core33
    /// -glViewport(0, 0, 64, -64);
    /// +glViewport(0, 0, 64, 64);
    /// ```
    /// > `height` is -64 in glViewport, but it cannot be negative
    ///
    /// ```diff core33
    ///  char log[64];
    ///  GLuint vertex = shader(GL_VERTEX_SHADER, VERTEX);
    /// -glGetShaderInfoLog(vertex, -1, NULL, log);
    /// +glGetShaderInfoLog(vertex, sizeof log, NULL, log);
    /// ```
    /// > `bufSize` is -1 in glGetShaderInfoLog, but it cannot be negative
    "negative-size": Error,
    OnFailure(&[], &[GL_INVALID_VALUE], check),
}

/// Parameters of type `GLint` that count from 0.
const NEVER_NEGATIVE: [Arg; 16] = [
    Arg::First,
    Arg::Level,
    Arg::Layer,
    Arg::Size,
    Arg::Stride,
    Arg::Drawbuffer,
    Arg::SrcLevel,
    Arg::DstLevel,
    Arg::SrcX,
    Arg::SrcY,
    Arg::SrcZ,
    Arg::DstX,
    Arg::DstY,
    Arg::DstZ,
    Arg::Zoffset,
    Arg::Order,
];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    // A negative length beside a string means that the string is terminated.
    let takes_text = call.params().iter().any(|param| param.kind == Kind::Text);
    let (at, param) = call.function.params.iter().enumerate().find(|&(at, param)| {
        let is_size = matches!(param.kind, Kind::Size | Kind::ByteSize | Kind::Offset)
            || param.kind == Kind::I32 && NEVER_NEGATIVE.contains(&param.arg);
        is_size && call.int_at(at) < 0 && !(takes_text && param.arg == Arg::Length)
    })?;
    let message = format!("`{}` is {} in {}, but it cannot be negative", param.name, call.int_at(at), call.name());
    Some(Diagnosis::new(message).help(format!("check how `{}` is computed", param.name)))
}
