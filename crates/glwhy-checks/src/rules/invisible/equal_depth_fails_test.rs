use super::prelude::*;
use super::repeats::{ANOTHER_OBJECT, repeats};
use crate::evidence::corners_of;
use crate::state::misdirected_to;

rule! {
    /// A draw lies at exactly the depth that is already there, and `GL_LESS` rejects equal depths.
    ///
    /// It happens to a sky at the far plane, whose depth is the clear value of 1; to a second pass over the same shape; and to
    /// flat sprites that all have one z.
    ///
    /// ## Fix
    /// Call `glDepthFunc(GL_LEQUAL)`, or turn the depth test off for flat drawing.
    ///
    /// ## Example
    /// ```diff core33
    ///  use("#version 330 core\n in vec4 position; void main() { gl_Position = position.xyww; }", FRAGMENT);
    ///  triangle();
    ///  glEnable(GL_DEPTH_TEST);
    /// +glDepthFunc(GL_LEQUAL);
    ///  EACH_FRAME {
    ///      glClear(GL_DEPTH_BUFFER_BIT);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///  }
    /// ```
    /// > this draw lies on the far plane, so its depth equals the cleared depth and fails the depth test GL_LESS
    ///
    /// ```diff compat21
    ///  glEnable(GL_DEPTH_TEST);
    /// +glDepthFunc(GL_LEQUAL);
    ///  EACH_FRAME {
    ///      glClear(GL_DEPTH_BUFFER_BIT);
    ///      glColor3f(0, 0, 1), glRectf(-0.9, -0.9, 0.9, 0.9);
    ///      glColor3f(1, 1, 0), glRectf(-0.2, -0.2, 0.2, 0.2);
    ///  }
    /// ```
    /// > this draw has the same depth as what was drawn before it, and fails the depth test GL_LESS
    ///
    /// ```diff core33
    ///  GLuint made = use(TRANSFORMED, TINTED);
    ///  triangle();
    ///  glEnable(GL_DEPTH_TEST);
    ///  EACH_FRAME for (int object = 0; object < 2; object++) {
    ///      float place[16] = {[0] = 0.5f, [5] = 0.5f, [12] = object - 0.5f, [15] = 1};
    /// -    if (object == 0) set_matrix(made, "transform", place);
    /// +    set_matrix(made, "transform", place);
    ///      glUniform4f(glGetUniformLocation(made, "tint"), 1, object, 0, 1);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///  }
    /// ```
    /// > this draw puts the same vertices at the same depth as the one before it
    "equal-depth-fails-test": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    probed.obstacle.filter(|&it| it == Obstacle::Depth)?;
    let (evidence, function) = (probed.evidence, probed.depth_test()?);
    let tests = evidence.tests.as_ref()?;
    let if_equal = tests.if_equal_passed.filter(|&passed| passed > 0)?;
    let (lenient, far) = if function == GL_LESS { (GL_LEQUAL, 1.0) } else { (GL_GEQUAL, 0.0) };
    let (function, lenient) = (name(function), name(lenient));
    let mut help = format!("call glDepthFunc({lenient}) before this draw, or turn the depth test off for it");
    let is_far = window_depth(probed).is_some_and(|depths| depths.iter().all(|it| (it - far).abs() < 1e-6));
    // A line that ties with itself is still in the picture; helpers that draw a shape in two styles do that.
    let mut is_minor = !is_far && probed.call.uint(Arg::Mode).and_then(corners_of).is_some_and(|it| it < 3);
    let diagnosis = if is_far {
        let message = "this draw lies on the far plane, so its depth equals the cleared depth";
        let diagnosis = Diagnosis::new(format!("{message} and fails the depth test {function}"));
        blame_uniforms(probed, &[ShaderStage::Vertex], diagnosis)
    } else {
        // A few equal samples are a coincidence, and the same colour again is no loss.
        let is_whole = if_equal * 2 > tests.past_stencil;
        // Where something nearer hides the draw, the colours differ whatever the function.
        let hidden = if tests.is_counted { 1.0 - if_equal as f64 / tests.past_stencil as f64 } else { 0.5 };
        let is_lost =
            |output: &&Output| output.differing.is_none_or(|it| it as f64 / output.pixels as f64 > hidden + 0.05);
        evidence.output.as_ref().filter(is_lost).filter(|_| is_whole && evidence.survives_blending != Some(false))?;
        let writer = evidence.depth_writer.as_ref().filter(|_| tests.if_equal_changed != Some(0))?;
        // The very same call again, with nothing between, only wastes time.
        let is_copy = writer.order + 1 >= probed.history.order && writer.call().to_string() == probed.call.to_string();
        is_minor |= is_copy;
        let fails = format!("and fails the depth test {function}");
        let diagnosis = if repeats(probed, writer) {
            help = format!("{ANOTHER_OBJECT}; if it is a second pass, call glDepthFunc({lenient})");
            Diagnosis::new(format!("this draw puts the same vertices at the same depth as the one before it, {fails}"))
                .note("no vertices were bound, and no uniform that places them was set, between the two")
        } else {
            Diagnosis::new(format!("this draw has the same depth as what was drawn before it, {fails}"))
        };
        let buffers = probed.fetches().iter().map(|fetch| misdirected_to(ObjectKind::Buffer, fetch.buffer.name));
        let array = [probed.input_subject(), misdirected_to(ObjectKind::VertexArray, probed.vertex_array())];
        buffers.chain(array).fold(diagnosis.related(writer, "depth last written by this draw"), Diagnosis::about)
    };
    let passed = if tests.is_counted { if_equal.to_string() } else { "some".to_owned() };
    blame_depth(probed, quote_write(diagnosis, probed.last_vertex_stage(), "gl_Position", "the depth comes from here"))
        .related(probed.history.last(Family::DepthFunc), "depth function chosen here")
        .related(probed.switched(GL_DEPTH_TEST), "depth test enabled here")
        .label(format!("0 samples; {passed} with {lenient}"))
        .help(help)
        .on(if is_minor { Grounds::State } else { Grounds::Specific })
}
