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
    ///
    /// ```diff core33
    ///  GLuint scene = render_target(SIZE, SIZE), plain = use_plain(), copy = use_textured();
    ///  triangle();
    ///  EACH_FRAME {
    ///      glBindFramebuffer(GL_FRAMEBUFFER, scene);
    ///      glClear(GL_COLOR_BUFFER_BIT);
    ///      glUseProgram(plain);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    /// -    glClear(GL_COLOR_BUFFER_BIT);
    ///      glBindFramebuffer(GL_FRAMEBUFFER, 0);
    ///      glUseProgram(copy);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///  }
    /// ```
    /// > glClear erases what was just drawn into framebuffer 1, before anything has used it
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

/// For a picture that is cleared away in its framebuffer, and only then sampled or copied.
pub fn of_framebuffer(framebuffer: u32, drawn: &Past, clear: &Past) -> Diagnosis {
    let what = format!("{} erases what was just drawn into framebuffer {framebuffer}", clear.func.name());
    Diagnosis::new(format!("{what}, before anything has used it"))
        .at(clear)
        .note("that framebuffer is still bound at the clear, and what reads it afterwards gets only the clear colour")
        .related(drawn, "this draw changed pixels")
        .label("erases what was drawn")
        .help("bind the framebuffer that the clear is meant for first")
}
