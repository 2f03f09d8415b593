use super::prelude::*;

rule! {
    /// A draw shows, but a clear or a draw of one flat colour wipes it out before the frame is presented.
    ///
    /// A frame goes clear, draw, swap. A clear after the draws erases them all, and a clear for each object leaves only the last.
    ///
    /// ## Fix
    /// Clear once, at the start of the frame, and draw backgrounds first.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  for (int frame = 0; frame < 5; frame++) {
    /// +    glClear(GL_COLOR_BUFFER_BIT);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    /// -    glClear(GL_COLOR_BUFFER_BIT);
    ///      present();
    ///  }
    /// ```
    /// > glClear comes after the draw and erases it before the buffers are swapped
    "drawn-then-erased": Warning,
}

/// `eraser` is a clear, or a draw that left the whole window in one colour.
pub fn diagnosis(drawn: &Past, eraser: &Past) -> Diagnosis {
    let (message, label, help) = match eraser.call().family() {
        Family::Clear | Family::ClearBuffer => (
            format!("{} comes after the draw and erases it before the buffers are swapped", eraser.func.name()),
            "erases what was drawn",
            "clear once, at the start of the frame: clear, draw, then swap",
        ),
        _ => (
            "this draw covers the whole window with one colour, and hides what was drawn before it".to_owned(),
            "paints over everything",
            "draw the background first, or blend or depth-test this draw",
        ),
    };
    Diagnosis::new(message).at(eraser).related(drawn, "this draw changed pixels").label(label).help(help)
}
