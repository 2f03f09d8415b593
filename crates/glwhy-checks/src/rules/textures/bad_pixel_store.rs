use crate::rules::prelude::*;

rule! {
    /// `glPixelStore*` is given a value that the setting cannot have.
    ///
    /// An alignment is not the size of a pixel. It says at what multiple of bytes each row starts: 1, 2, 4 or 8.
    ///
    /// ## Fix
    /// Pass 1 for rows with no padding.
    ///
    /// ## Example
    /// ```diff core33
    /// -glPixelStorei(GL_UNPACK_ALIGNMENT, 3);
    /// +glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    /// ```
    /// > GL_UNPACK_ALIGNMENT cannot be 3: it must be 1, 2, 4 or 8
    "bad-pixel-store": Error,
    OnFailure(&[Family::PixelStore], &[GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (setting, value) = (failure.call.uint("pname")?, failure.call.int("param")?);
    let (reason, help) = match setting {
        GL_PACK_ALIGNMENT | GL_UNPACK_ALIGNMENT if ![1, 2, 4, 8].contains(&value) => {
            ("it must be 1, 2, 4 or 8", "pass 1 for rows with no padding")
        }
        _ if value < 0 => ("it must not be negative", "flip the rows in memory, or flip the texture coordinates"),
        _ => return None,
    };
    Some(Diagnosis::new(format!("{} cannot be {value}: {reason}", name(setting))).help(help))
}
