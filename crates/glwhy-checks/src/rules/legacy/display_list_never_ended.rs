use crate::rules::prelude::*;

rule! {
    /// A display list is still being recorded frames after it was begun.
    ///
    /// Under `GL_COMPILE`, every clear and draw goes into the list and none is carried out, so the window never changes.
    ///
    /// ## Fix
    /// Call `glEndList` after the list's last command.
    ///
    /// ## Example
    /// ```diff compat21
    ///  GLuint square = glGenLists(1);
    ///  glNewList(square, GL_COMPILE);
    ///  glRectf(-0.5f, -0.5f, 0.5f, 0.5f);
    /// +glEndList();
    ///  EACH_FRAME { glCallList(square); }
    /// ```
    /// > display list 1 is never ended
    "display-list-never-ended": Warning,
    OnFrame(check),
}

fn check(view: &View) -> Vec<Diagnosis> {
    let open = view.history.open_list.iter().filter(|begin| begin.frame + 1 < view.history.frame);
    let diagnosis = |begin: &Past| {
        let (list, mode) = (begin.call().uint(Arg::List)?, begin.call().uint(Arg::Mode)?);
        let effect = if mode == GL_COMPILE { " and not drawn" } else { "" };
        Some(
            Diagnosis::new(format!(
                "display list {list} is never ended, so every later frame is recorded into it{effect}"
            ))
            .note("no glEndList follows this glNewList")
            .at(begin)
            .help("call glEndList after the list's last command"),
        )
    };
    open.filter_map(diagnosis).collect()
}
