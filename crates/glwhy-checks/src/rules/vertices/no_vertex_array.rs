use super::calls::{ARRAY_DRAWS, INDEXED};
use crate::rules::prelude::*;

rule! {
    /// Attributes are described, or a draw is made, with no vertex array object bound.
    ///
    /// A core profile has no default vertex array, so code from older tutorials and from OpenGL ES fails there. Even a
    /// draw with no attributes needs one. OpenGL ES needs one for indirect draws and for separate attribute formats.
    ///
    /// ## Fix
    /// Make a vertex array with `glGenVertexArrays`, and bind it before describing attributes and before each draw.
    ///
    /// ## Example
    /// ```diff core33
    /// +GLuint array;
    /// +glGenVertexArrays(1, &array);
    /// +glBindVertexArray(array);
    ///  buffer(GL_ARRAY_BUFFER, 24, NULL);
    ///  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    /// ```
    /// > no vertex array object is bound, and glVertexAttribPointer needs one
    ///
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    /// -glBindVertexArray(0);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > no vertex array object is bound, and glDrawArrays needs one
    "no-vertex-array": Error,
    OnFailure(INDEXED, &[GL_INVALID_OPERATION], check),
    OnFailure(ARRAY_DRAWS, &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    use Family::*;
    let (call, profile) = (&failure.call, failure.profile());
    let is_needed = match call.family() {
        VertexAttrib | GetVertexAttrib | GetVertexAttribPointerv => false,
        VertexAttribFormat | VertexAttribBinding | VertexBindingDivisor | BindVertexBuffer => {
            profile.is_core() || profile.is_es()
        }
        _ => profile.is_core() || (profile.is_es() && call.position(Arg::Indirect).is_some()),
    };
    if !is_needed || call.position(Arg::Vaobj).is_some() || failure.uint(GL_VERTEX_ARRAY_BINDING)? != 0 {
        return None;
    }
    let diagnosis =
        Diagnosis::new(format!("no vertex array object is bound, and {} needs one in {profile}", call.name()))
            .about(Subject::Call(BindVertexArray))
            .about(Subject::Topic("vertex array", 0))
            .help("bind the vertex array with glBindVertexArray first");
    let bind = failure.history.set(Setting::VertexArray);
    let diagnosis = trace_binding(failure, bind, diagnosis)?;
    let is_set_up = !ARRAY_DRAWS.contains(&call.family());
    Some(if is_set_up { failure.why_none_is_bound(ObjectKind::VertexArray, bind, diagnosis) } else { diagnosis })
}

fn trace_binding(failure: &Failure, bind: Option<&Past>, diagnosis: Diagnosis) -> Option<Diagnosis> {
    let Some(bind) = bind else {
        return Some(match failure.history.last_of(&[Family::GenVertexArrays, Family::CreateVertexArrays]) {
            Some(made) => diagnosis.related(made, "a vertex array was made here, but not bound"),
            None => {
                diagnosis.note_if(failure.history.is_complete.then_some("this context never made a vertex array")).help(
                    "make one with glGenVertexArrays, and bind it with glBindVertexArray before describing attributes",
                )
            }
        });
    };
    Some(match bind.call().uint(Arg::Array)? {
        0 => diagnosis.related(bind, "vertex array 0, which means none, was bound here"),
        name => {
            let deleted = failure.object(ObjectKind::VertexArray, name).and_then(|array| array.deleted.as_ref());
            diagnosis.related(deleted, format!("vertex array {name} was deleted here, which unbound it"))
        }
    })
}
