use super::prelude::*;

rule! {
    /// The window is cleared and presented, but the program never draws.
    ///
    /// That is right for a first window or a loading screen, so it is only a note.
    ///
    /// ## Fix
    /// Make sure that the code that draws is reached, between the clear and the swap.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  EACH_FRAME {
    /// +    glDrawArrays(GL_TRIANGLES, 0, 3);
    ///  }
    /// ```
    /// > the program makes no draw call
    "nothing-drawn": Note,
}

pub fn diagnosis(clear: &Past) -> Diagnosis {
    Diagnosis::new("the program makes no draw call")
        .at(clear)
        .label("nothing is drawn after this")
        .help("make sure that the code that draws is reached, between the clear and the swap")
}
