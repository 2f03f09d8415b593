use super::prelude::*;

rule! {
    /// The program draws frame after frame into its window, but never presents one.
    ///
    /// A double-buffered window shows nothing until its buffers are swapped. A single-buffered one needs `glFlush`.
    ///
    /// ## Fix
    /// End each frame with `glfwSwapBuffers`, `SDL_GL_SwapWindow` or their like.
    ///
    /// ## Example
    /// ```diff es20
    ///  use_plain();
    ///  triangle();
    ///  for (int frame = 0; frame < 5; frame++) {
    ///      glClear(GL_COLOR_BUFFER_BIT);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    /// +    present();
    ///  }
    /// ```
    /// > the window is cleared and drawn again and again, but its buffers are never swapped
    "frame-never-presented": Warning,
}

pub fn diagnosis(drawn: &Past, clear: &Past, is_double_buffered: bool) -> Diagnosis {
    let (lack, help) = match is_double_buffered {
        true => {
            ("its buffers are never swapped", "end each frame with glfwSwapBuffers, SDL_GL_SwapWindow or their like")
        }
        false => ("the drawing is never flushed or swapped", "end each frame with glFlush, or with a swap"),
    };
    Diagnosis::new(format!("the window is cleared and drawn again and again, but {lack}"))
        .at(drawn)
        .note("this draw changes pixels, and nothing reads them back")
        .related(clear, "each frame starts here")
        .label("never shown")
        .help(help)
}
