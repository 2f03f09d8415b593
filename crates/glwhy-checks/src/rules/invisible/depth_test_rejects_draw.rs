use super::prelude::*;
use super::repeats::{ANOTHER_OBJECT, repeats};

rule! {
    /// The window is blank, because every fragment fails the depth test.
    ///
    /// The clear value and the depth function must fit: 1 with `GL_LESS`, or 0 with `GL_GREATER`. Otherwise an earlier draw,
    /// such as a background that writes depth, is in front.
    ///
    /// ## Fix
    /// Correct the clear value or the function, or draw backgrounds with `glDepthMask(GL_FALSE)`.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  glEnable(GL_DEPTH_TEST);
    /// -glClearDepth(0);
    ///  EACH_FRAME {
    ///      glClear(GL_DEPTH_BUFFER_BIT);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///  }
    /// ```
    /// > every fragment of this draw fails the depth test: the depth buffer is cleared to 0, and no depth passes GL_LESS
    "depth-test-rejects-draw": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    probed.obstacle.filter(|&it| it == Obstacle::Depth)?;
    let (function, writer) = (probed.depth_test()?, probed.evidence.depth_writer.as_ref());
    let clear = probed.last_clear(GL_DEPTH_BUFFER_BIT);
    let value = probed.floats(GL_DEPTH_CLEAR_VALUE).map(|[value]| value);
    let value = value.filter(|_| clear.is_some_and(|past| past.func == Func::Clear));
    let is_hopeless =
        matches!((function, value), (GL_LESS | GL_LEQUAL, Some(0.0)) | (GL_GREATER | GL_GEQUAL, Some(1.0)));
    let test = name(function);
    let (cause, help, grounds) = match (value.map(number_text), writer) {
        _ if function == GL_NEVER => (format!("its function is {test}"), "call glDepthFunc(GL_LESS)", Grounds::State),
        (Some(value), _) if is_hopeless => (
            format!("the depth buffer is cleared to {value}, and no depth passes {test} against that"),
            "clear depth to 1 for GL_LESS, or to 0 for GL_GREATER, with glClearDepth",
            Grounds::State,
        ),
        (_, Some(writer)) if repeats(probed, writer) => (
            "it puts the same vertices in the same place as the one before it".to_owned(),
            ANOTHER_OBJECT,
            Grounds::Geometry,
        ),
        (_, Some(_)) => (
            format!("under {test} it is hidden by what was drawn before it"),
            "move this draw in front, or draw what hides it with glDepthMask(GL_FALSE)",
            Grounds::Geometry,
        ),
        (value, None) => (
            format!(
                "it does not pass {test} against the cleared depth{}",
                value.map_or(String::new(), |it| format!(" of {it}"))
            ),
            "choose a depth function and a clear value that fit, such as GL_LESS and 1",
            Grounds::State,
        ),
    };
    let range = probed.floats(GL_DEPTH_RANGE).filter(|&range| range != [0.0, 1.0]);
    let history = probed.history;
    blame_depth(probed, Diagnosis::new(format!("every fragment of this draw fails the depth test: {cause}")))
        .note_if(range.map(|range: [f32; 2]| format!("glDepthRange is {}", vector_text(range))))
        .related(writer.filter(|_| !is_hopeless), "depth last written by this draw")
        .related(history.last(Family::ClearDepth), "clear value set by glClearDepth here")
        .related(history.last(Family::DepthFunc), "depth function chosen here")
        .related(history.last(Family::DepthRange).filter(|_| range.is_some()), "depth range set here")
        .related(clear, "depth last cleared here")
        .help(help)
        .on(grounds)
}
