use crate::rules::prelude::*;

rule! {
    /// `glBindAttribLocation` or `glBindFragDataLocation` comes after the link, and so has no effect.
    ///
    /// These calls only leave a wish for the next `glLinkProgram`. Until then the variable stays where the linker put
    /// it. Where that happens to be the place that was asked for, this is a note: another driver may choose otherwise.
    ///
    /// ## Fix
    /// Move the call before `glLinkProgram`, or write `layout(location = ...)` in the shader.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  GLuint made = program("#version 330\n in vec4 position; out vec2 uv;"
    ///                        "void main() { uv = position.xy; gl_Position = position; }", FRAGMENT);
    ///  glBindAttribLocation(made, 2, "position");
    /// +glLinkProgram(made);
    ///  glVertexAttribPointer(2, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  glEnableVertexAttribArray(2);
    ///  glUseProgram(made);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > glBindAttribLocation came after the link and has no effect: `position` is at location 0, not 2
    "location-bound-after-link": Warning,
    OnDraw(|draw| draw.find_in_programs(check)),
}

fn check(program: &crate::state::Program) -> Option<Diagnosis> {
    let link = program.last_link()?;
    let getters = [
        (Family::BindAttribLocation, Func::GetAttribLocation),
        (Family::BindFragDataLocation, Func::GetFragDataLocation),
        (Family::BindFragDataLocationIndexed, Func::GetFragDataLocation),
    ];
    let late = getters.into_iter().flat_map(|(family, getter)| {
        program.lookups(family).filter(|wish| wish.past.is_after(link)).filter_map(move |wish| {
            Some((wish, program.view().driver.location(getter, program.name, &wish.name).filter(|&it| it >= 0)?))
        })
    });
    let (wish, actual) = late.min_by_key(|(wish, actual)| (wish.value == *actual, wish.past.order))?;
    let (function, variable) = (wish.past.func, &wish.name);
    let diagnosis = if wish.value == actual {
        Diagnosis::new(format!(
            "{function} came after the link and has no effect: `{variable}` is at location {actual} only by chance"
        ))
        .severity(Severity::Note)
    } else {
        Diagnosis::new(format!(
            "{function} came after the link and has no effect: `{variable}` is at location {actual}, not {}",
            wish.value
        ))
        .about(Subject::Object(ObjectKind::Program, program.name))
    };
    Some(
        diagnosis
            .at(&wish.past)
            .related(link, format!("{program} was last linked here"))
            .help(format!("call {function} before glLinkProgram"))
            .tried(Trial::writes()),
    )
}
