use crate::rules::prelude::*;
use crate::state::{Program, number_text};

rule! {
    /// A perspective projection was given its field of view in degrees where radians are wanted, or the reverse.
    ///
    /// `glm::perspective` and `tan` take radians, and `gluPerspective` degrees. The matrix shows the mistake exactly:
    /// 45 taken as radians gives a view of 58°, 60 a mirrored one of 162°, and 0.785 taken as degrees a telescope.
    ///
    /// ## Fix
    /// Convert the angle once, as with `glm::radians(45.0f)`.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    /// -set_perspective(use(TRANSFORMED, FRAGMENT), "transform", 60.0f, 1.0f, 0.1f, 10.0f);
    /// +set_perspective(use(TRANSFORMED, FRAGMENT), "transform", 60.0f * 3.14159f / 180.0f, 1.0f, 0.1f, 10.0f);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the projection `transform` has a field of view of exactly 60 radians: degrees were given where radians are wanted
    "field-of-view-in-wrong-unit": Warning,
    OnDraw(|draw| draw.find_in_programs(check)),
}

fn check(program: &Program) -> Option<Diagnosis> {
    program.lenses().find_map(|(uniform, lens)| {
        let is_made_from =
            |radians: f64, within: f64| (f64::from(lens.focal_length) * (radians / 2.0).tan() - 1.0).abs() < within;
        let usual_angles = || (30..=120).step_by(5).map(f64::from);
        let fault = match usual_angles().find(|&angle| is_made_from(angle, 2e-6)) {
            Some(angle) => format!("exactly {angle} radians: degrees were given where radians are wanted"),
            None => {
                let angle = usual_angles().find(|angle| is_made_from(angle.to_radians().to_radians(), 2e-5))?;
                format!("{angle} degrees converted to radians twice: radians were given where degrees are wanted")
            }
        };
        let turned = if lens.focal_length < 0.0 { ", upside down" } else { "" };
        let diagnosis = Diagnosis::new(format!("the projection {uniform} has a field of view of {fault}"))
            .note(format!("the view is {} degrees high{turned}", number_text(lens.field_of_view().abs())))
            .help("convert the angle to radians exactly once");
        Some(uniform.blame(diagnosis).tried(Trial::of_uniform(&uniform).or_if_unseen()).provisional())
    })
}
