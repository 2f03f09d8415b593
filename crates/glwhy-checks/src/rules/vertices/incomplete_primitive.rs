use crate::rules::prelude::*;

rule! {
    /// A draw's count does not make a whole number of primitives.
    ///
    /// The count is of vertices or indices, not of triangles. GL drops what is left over, so four vertices drawn as
    /// `GL_TRIANGLES` give one triangle, and two give none.
    ///
    /// ## Fix
    /// Pass three vertices for each triangle. Draw a quad as `GL_TRIANGLE_STRIP` or `GL_TRIANGLE_FAN`.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    /// -glDrawArrays(GL_TRIANGLES, 0, 1);
    /// +glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > a count of 1 is too few for GL_TRIANGLES, which needs 3 vertices for one primitive, so nothing is drawn
    ///
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  glBufferData(GL_ARRAY_BUFFER, 32, (float[]){-1, -1, 1, -1, -1, 1, 1, 1}, GL_STATIC_DRAW);
    /// -glDrawArrays(GL_TRIANGLES, 0, 4);
    /// +glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    /// ```
    /// > a count of 4 is not a multiple of 3, as GL_TRIANGLES needs, so 1 vertex is left over and not drawn
    "incomplete-primitive": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let decoded = draw.decoded()?;
    let (least, step) = match decoded.mode {
        GL_LINES => (2, 2),
        GL_TRIANGLES => (3, 3),
        GL_QUADS | GL_LINES_ADJACENCY => (4, 4),
        GL_TRIANGLES_ADJACENCY => (6, 6),
        GL_PATCHES => draw.uint(GL_PATCH_VERTICES).filter(|&size| size > 0).map(|size| (size.into(), size.into()))?,
        GL_TRIANGLE_STRIP | GL_TRIANGLE_FAN => (3, 1),
        _ => return None,
    };
    let count = decoded.live_batches().map(|batch| batch.count).find(|count| *count < least || count % step != 0)?;
    if decoded.indices.is_some_and(|source| count >= least && draw.restart_index(source).is_some()) {
        return None;
    }
    let mode = name_in(Group::PrimitiveType, decoded.mode);
    let message = if count < least {
        format!(
            "a count of {count} is too few for {mode}, which needs {least} vertices for one primitive, so nothing is drawn"
        )
    } else {
        let rest = counted(count % step, "vertex is/vertices are");
        format!("a count of {count} is not a multiple of {step}, as {mode} needs, so {rest} left over and not drawn")
    };
    let patch_size = (decoded.mode == GL_PATCHES).then(|| format!("GL_PATCH_VERTICES is {step}"));
    let help = match (decoded.mode, count) {
        (GL_TRIANGLES, 4) => "draw a quad as GL_TRIANGLE_STRIP or GL_TRIANGLE_FAN, or give it six vertices",
        (GL_PATCHES, _) => "set the size of a patch with glPatchParameteri, or correct the count",
        _ => "pass the number of vertices, not of primitives",
    };
    let diagnosis =
        Diagnosis::new(message).note_if(patch_size).about(draw.input_subject()).help(help).certain().provisional();
    // A strip that grows starts short, and a polyline drawn as lines loses only its last point.
    let is_routine = step == 1 || (decoded.mode == GL_LINES && count > 1);
    let held = draw.vertices_held().filter(|_| decoded.indices.is_none());
    Some(if is_routine && held.is_none_or(|held| held > 4) { diagnosis.severity(Severity::Note) } else { diagnosis })
}
