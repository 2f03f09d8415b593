use crate::rules::prelude::*;
use crate::state::number_text;

rule! {
    /// A perspective projection has its near plane at zero, behind the eye, or beyond its far plane.
    ///
    /// With near at 0, every vertex gets the far plane's depth, and fails the depth test. Both distances must be
    /// positive, although the camera looks down -z. With the two exchanged, far things hide near ones, unless the
    /// depth test is reversed too.
    ///
    /// ## Fix
    /// Use `0 < near < far`, such as 0.1 and 100.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  glEnable(GL_DEPTH_TEST);
    /// -set_perspective(use(TRANSFORMED, FRAGMENT), "transform", 1.0f, 1.0f, 0.0f, 10.0f);
    /// +set_perspective(use(TRANSFORMED, FRAGMENT), "transform", 1.0f, 1.0f, 0.1f, 10.0f);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the perspective projection `transform` has its near plane at 0
    ///
    /// ```diff core33
    ///  triangle();
    ///  glEnable(GL_DEPTH_TEST);
    /// -set_perspective(use(TRANSFORMED, FRAGMENT), "transform", 1.0f, 1.0f, 10.0f, 0.1f);
    /// +set_perspective(use(TRANSFORMED, FRAGMENT), "transform", 1.0f, 1.0f, 0.1f, 10.0f);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > has its near plane (10) beyond its far plane (0.1)
    "bad-perspective-planes": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    draw.find_in_programs(|program| {
        let (uniform, lens) = program.lenses().find(|(_, lens)| !(0.0 < lens.near && lens.near < lens.far))?;
        let function = draw.is_enabled(GL_DEPTH_TEST).then(|| draw.uint(GL_DEPTH_FUNC)).flatten();
        let is_usual_test =
            matches!(function, Some(GL_LESS | GL_LEQUAL)) && draw.floats(GL_DEPTH_RANGE) == Some([0.0, 1.0]);
        let [near, far] = [lens.near, lens.far].map(number_text);
        let (fault, effect) = if lens.near == 0.0 && function == Some(GL_LESS) {
            (
                "its near plane at 0".to_owned(),
                "so every vertex gets the same depth, that of the far plane, which fails GL_LESS",
            )
        } else if lens.far > 0.0 && lens.near > lens.far && is_usual_test {
            (format!("its near plane ({near}) beyond its far plane ({far})"), "so far surfaces hide near ones")
        } else if lens.near < 0.0 && (is_usual_test || (function.is_none() && lens.far < 0.0)) {
            (format!("a negative near plane ({near}, with far at {far})"), "but both are distances in front of the eye")
        } else {
            return None;
        };
        let diagnosis = Diagnosis::new(format!("the perspective projection {uniform} has {fault}, {effect}"))
            .help("use 0 < near < far, such as 0.1 and 100");
        uniform
            .scales_position()
            .then(|| uniform.blame(diagnosis).tried(Trial::of_uniform(&uniform).or_if_unseen()).provisional())
    })
}
