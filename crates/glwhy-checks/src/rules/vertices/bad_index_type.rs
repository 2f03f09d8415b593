use crate::rules::prelude::*;

rule! {
    /// The `type` of an indexed draw is not an index type.
    ///
    /// Indices are unsigned bytes, shorts or ints. OpenGL ES 2.0 has ints only with `GL_OES_element_index_uint`.
    ///
    /// ## Fix
    /// Pass the unsigned type of the same size as the data, such as `GL_UNSIGNED_INT` for an array of `int`.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, 12, (int[]){0, 1, 2});
    /// -glDrawElements(GL_TRIANGLES, 3, GL_INT, NULL);
    /// +glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL);
    /// ```
    /// > the index type of glDrawElements must be GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT or GL_UNSIGNED_INT, not GL_INT
    "bad-index-type": Error,
    OnFailure(&[Family::DrawElements], &[GL_INVALID_ENUM], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, profile, given) = (failure.call.name(), failure.profile(), failure.call.uint(Arg::Type)?);
    let help = match given {
        GL_BYTE => "pass GL_UNSIGNED_BYTE",
        GL_SHORT => "pass GL_UNSIGNED_SHORT",
        GL_INT => "pass GL_UNSIGNED_INT",
        GL_FLOAT | GL_DOUBLE => {
            "pass the type of the indices, not of the vertices, and store them as unsigned integers"
        }
        GL_UNSIGNED_INT
            if profile.is_es() && !profile.es(3, 0) && !profile.has_extension("GL_OES_element_index_uint") =>
        {
            let message = format!("{profile} has no GL_UNSIGNED_INT indices without GL_OES_element_index_uint");
            return Some(Diagnosis::new(message).help("store the indices as GL_UNSIGNED_SHORT"));
        }
        _ => return None,
    };
    let allowed = "GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT or GL_UNSIGNED_INT";
    let given = name_in(Group::VertexAttribPointerType, given);
    Some(Diagnosis::new(format!("the index type of {call} must be {allowed}, not {given}")).help(help))
}
