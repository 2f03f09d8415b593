use crate::rules::prelude::*;

rule! {
    /// The formats of `glClearBufferData` do not suit each other, or the range.
    ///
    /// The buffer is filled with copies of one value of the internal format, so the range must be a whole number of such
    /// values. An integer internal format needs an `_INTEGER` format, and any other needs a plain one.
    ///
    /// ## Fix
    /// To fill a buffer with zeros, pass `GL_R8, GL_RED, GL_UNSIGNED_BYTE, NULL`.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint counts = buffer(GL_SHADER_STORAGE_BUFFER, 64, NULL);
    /// -glClearNamedBufferData(counts, GL_R32UI, GL_RED, GL_UNSIGNED_INT, NULL);
    /// +glClearNamedBufferData(counts, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    /// ```
    /// > GL_R32UI is an integer format, but GL_RED is not
    ///
    /// ```diff core45
    ///  GLuint counts = buffer(GL_SHADER_STORAGE_BUFFER, 64, NULL);
    /// -glClearNamedBufferSubData(counts, GL_RGBA32F, 0, 4, GL_RGBA, GL_FLOAT, NULL);
    /// +glClearNamedBufferSubData(counts, GL_R32F, 0, 4, GL_RED, GL_FLOAT, NULL);
    /// ```
    /// > the size 4 in glClearNamedBufferSubData is not a multiple of 16, the bytes in one GL_RGBA32F value
    "bad-buffer-clear-format": Error,
    OnFailure(FAMILIES, &[GL_INVALID_OPERATION], check_kinds),
    OnFailure(FAMILIES, &[GL_INVALID_VALUE], check_range),
}

const FAMILIES: &[Family] = &[Family::ClearBufferData, Family::ClearBufferSubData];

fn internal_format(call: &Call) -> Option<&'static str> {
    name_in(Group::SizedInternalFormat, call.uint(Arg::InternalFormat)?).known()
}

fn check_kinds(failure: &Failure) -> Option<Diagnosis> {
    let internal = internal_format(&failure.call)?;
    let format = name_in(Group::PixelFormat, failure.call.uint(Arg::Format)?).known()?;
    let (integer, other, help) = match (internal.ends_with('I'), format.contains("_INTEGER")) {
        (true, false) => (internal, format, format!("pass {format}_INTEGER")),
        (false, true) => (format, internal, format!("pass {}", format.replace("_INTEGER", ""))),
        _ => return None,
    };
    Some(Diagnosis::new(format!("{integer} is an integer format, but {other} is not")).help(help))
}

fn check_range(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let internal = internal_format(call)?;
    // The formats that a buffer can have are all named by their channels and then the bits in each.
    let name = internal.strip_prefix("GL_")?.trim_end_matches(char::is_alphabetic);
    let (channels, bits) = name.split_at(name.find(char::is_numeric)?);
    let step = Some(channels.len() as i64 * bits.parse::<i64>().ok()? / 8).filter(|&step| step > 0)?;
    let size = call.int(Arg::Size).or_else(|| failure.buffer_of(call)?.size()?.try_into().ok())?;
    let parts = [("offset", call.int(Arg::Offset).unwrap_or(0)), ("size", size)];
    let (what, value) = parts.into_iter().find(|&(_, value)| value > 0 && value % step != 0)?;
    let unit = format!("{step}, the bytes in one {internal} value");
    let diagnosis = Diagnosis::new(format!("the {what} {value} in {} is not a multiple of {unit}", call.name()));
    Some(diagnosis.help("give the range in bytes, or use a smaller internal format"))
}
