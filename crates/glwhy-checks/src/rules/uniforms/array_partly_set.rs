use crate::rules::prelude::*;
use crate::state::Uniform;

rule! {
    /// A uniform array is set with a `count` of 1, and the shader reads the elements after the first.
    ///
    /// `count` is the number of elements to set. The others stay zero. Where the shader's own limit or index is not a
    /// constant, or some other count is given, the rest may be unused on purpose, and nothing is reported.
    ///
    /// ## Fix
    /// Pass the number of elements as `count`.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  GLuint made = use(VERTEX, "#version 330\n uniform float weights[3]; out vec4 colour; void main() {"
    ///                            "colour = vec4(0); for (int i = 0; i < 3; i++) colour += weights[i]; }");
    /// -glUniform1fv(glGetUniformLocation(made, "weights"), 1, (float[]){0.25, 0.5, 0.25});
    /// +glUniform1fv(glGetUniformLocation(made, "weights"), 3, (float[]){0.25, 0.5, 0.25});
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > only the first element of `weights` is set, because `count` is 1, but the shader reads 3
    "array-partly-set": Warning,
    OnDraw(check),
    OnDispatch(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    draw.find_in_programs(|program| {
        let mut arrays = program.all_uniforms().filter(|it| it.variable.size > 1 && it.glsl_type.opaque.is_none());
        arrays.find_map(|uniform| {
            let call = uniform.set_by()?.call();
            call.int(Arg::Count)
                .filter(|&count| count == 1 && call.int(Arg::Location) == Some(uniform.variable.location.into()))?;
            let is_zero = |element| uniform.element(element).is_some_and(|values| values.iter().all(|&it| it == 0.0));
            if is_zero(0) || !(1..uniform.variable.size.min(16)).all(is_zero) {
                return None;
            }
            let read = Some(elements_read(draw, &uniform).min(uniform.variable.size)).filter(|&read| read > 1)?;
            let message = format!(
                "only the first element of {uniform} is set, because `count` is 1, but the shader reads {read}"
            );
            let diagnosis = Diagnosis::new(message)
                .note("the other elements are zero")
                .help("pass the number of elements as `count`");
            let trial = Trial::of([Change::uniform(&uniform, 1, uniform.values()?)]).untried(Untried::Warning);
            Some(uniform.blame(diagnosis).tried(trial).provisional())
        })
    })
}

fn elements_read(draw: &Draw, uniform: &Uniform) -> u32 {
    // Lights and waves that are left at zero add nothing to a sum, which is a usual way to switch them off.
    let is_summed = || uniform.program.globals(uniform.name()).all(|it| it.is_only_summed());
    // So is a count of 1 for several arrays that go together.
    let counts = uniform.program.all_uniforms().filter(|it| it.variable.size == uniform.variable.size);
    let is_light = counts.filter(|it| it.set_by().and_then(|past| past.call().int(Arg::Count)) == Some(1)).count() > 1
        || (uniform.glsl_type.rows > 2 && uniform.glsl_type.columns == 1 && is_summed());
    let read = uniform.program.globals(uniform.name()).map(|array| {
        match array.indexings().flatten().any(|index| index.built_in == Some("gl_InstanceID")) {
            true => draw.call.uint(Arg::Instancecount).unwrap_or(1),
            false if is_light => 0,
            false => array.elements_certainly_used(),
        }
    });
    read.max().unwrap_or(0)
}
