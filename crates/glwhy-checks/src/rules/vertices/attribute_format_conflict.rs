use super::calls::FORMATS;
use crate::rules::prelude::*;

rule! {
    /// A packed attribute type, or `GL_BGRA`, is given with arguments that do not suit it.
    ///
    /// A packed type fixes the number of components. `GL_BGRA` needs normalised unsigned bytes or a 2-10-10-10 type.
    ///
    /// ## Fix
    /// Pass size 4 with the 2-10-10-10 types even if the shader reads a `vec3`, and `GL_TRUE` with `GL_BGRA`.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    /// -glVertexAttribPointer(1, 3, GL_INT_2_10_10_10_REV, GL_TRUE, 0, NULL);
    /// +glVertexAttribPointer(1, 4, GL_INT_2_10_10_10_REV, GL_TRUE, 0, NULL);
    /// ```
    /// > GL_INT_2_10_10_10_REV packs 4 components, but `size` is 3
    ///
    /// ```diff core33
    ///  triangle();
    /// -glVertexAttribPointer(1, GL_BGRA, GL_UNSIGNED_BYTE, GL_FALSE, 0, NULL);
    /// +glVertexAttribPointer(1, GL_BGRA, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
    /// ```
    /// > size GL_BGRA needs `normalized` to be GL_TRUE
    "attribute-format-conflict": Error,
    OnFailure(FORMATS, &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (size, component) = (call.uint(Arg::Size)?, call.uint(Arg::Type)?);
    let (function, shown) = (call.name(), name_in(Group::VertexAttribPointerType, component));
    let packed = match component {
        GL_INT_2_10_10_10_REV | GL_UNSIGNED_INT_2_10_10_10_REV => Some(4),
        GL_UNSIGNED_INT_10F_11F_11F_REV => Some(3),
        _ => None,
    };
    let (message, help) = if size != GL_BGRA {
        let packed = packed.filter(|&packed| packed != size)?;
        (
            format!("{shown} packs {packed} components, but `size` is {size} in {function}"),
            format!("pass size {packed}"),
        )
    } else if component != GL_UNSIGNED_BYTE && packed != Some(4) {
        let message = format!("size GL_BGRA needs GL_UNSIGNED_BYTE or a 2-10-10-10 type in {function}, not {shown}");
        (message, "pass size 4, and reorder the channels in the shader".to_owned())
    } else {
        call.uint(Arg::Normalized).filter(|&normalized| normalized == 0)?;
        (format!("size GL_BGRA needs `normalized` to be GL_TRUE in {function}"), "pass GL_TRUE".to_owned())
    };
    Some(Diagnosis::new(message).help(help))
}
