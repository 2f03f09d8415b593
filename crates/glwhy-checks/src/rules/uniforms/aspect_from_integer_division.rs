use crate::rules::prelude::*;
use crate::state::number_text;

rule! {
    /// A perspective projection has the aspect ratio that dividing two integers gives.
    ///
    /// In C, `800 / 600` is 1, so the picture is stretched. A height of 0 makes the ratio infinite, and squeezes the
    /// picture to a line.
    ///
    /// ## Fix
    /// Write `(float)width / height`, and make the matrix again when the window's size changes.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  int width = 64, height = 48;
    ///  glViewport(0, 0, width, height);
    /// -set_perspective(use(TRANSFORMED, FRAGMENT), "transform", 1.0f, width / height, 0.1f, 10.0f);
    /// +set_perspective(use(TRANSFORMED, FRAGMENT), "transform", 1.0f, (float)width / height, 0.1f, 10.0f);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the projection `transform` has an aspect ratio of 1, but the viewport's is 1.333 (64 x 48)
    "aspect-from-integer-division": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    draw.find_in_programs(|program| {
        let is_whole = |aspect: f32| aspect.is_infinite() || (aspect >= 1.0 && aspect.fract() == 0.0);
        let (uniform, lens) = program.lenses().find(|(_, lens)| is_whole(lens.aspect))?;
        let [_, _, width, height] = draw.ints(GL_VIEWPORT)?;
        let ratio = width as f32 / height as f32;
        let is_truncated = lens.aspect == ratio.trunc() && ratio > lens.aspect * 1.1 && draw.framebuffer().is_window();
        if !(is_truncated || lens.aspect.is_infinite()) || !uniform.scales_position() {
            return None;
        }
        let (aspect, ratio) = (number_text(lens.aspect), number_text(ratio));
        let diagnosis = Diagnosis::new(format!(
            "the projection {uniform} has an aspect ratio of {aspect}, but the viewport's is {ratio} ({width} x {height})"
        ))
        .note(match is_truncated {
            true => format!("{width} / {height} is {aspect} in integer division, and the picture is stretched"),
            false => "an infinite ratio, as from a height of 0, makes every x zero".to_owned(),
        })
        .help("write (float)width / height");
        Some(uniform.blame(diagnosis).tried(Trial::of_uniform(&uniform).or_if_unseen()).provisional())
    })
}
