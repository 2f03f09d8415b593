use crate::rules::prelude::*;
use crate::state::{Number, Program, Uniform};
use glwhy_glsl::ShaderStage;

rule! {
    /// A shader reads a uniform that no call has set.
    ///
    /// It is then zero, which many programs rely on, so this alone is a note. It is a warning where zero cannot be
    /// meant: in a matrix that every position is multiplied by, in a number that the shader divides by, or in a colour
    /// that makes a textured or tinted draw all black.
    ///
    /// ## Fix
    /// Set the uniform after `glUseProgram` and before the draw. Each program has its own values.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  GLuint made = use(TRANSFORMED, FRAGMENT);
    /// +set_matrix(made, "transform", (float[]){1, 0, 0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  0, 0, 0, 1});
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > `transform` was never set, so it is all zeros, and every position is multiplied by it
    ///
    /// ```diff core33
    ///  triangle();
    ///  GLuint made = use(VERTEX, "#version 330\n uniform vec2 resolution; out vec4 colour;"
    ///                            "void main() { colour = vec4(gl_FragCoord.xy / resolution, 1, 1); }");
    /// +glUniform2f(glGetUniformLocation(made, "resolution"), SIZE, SIZE);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > `resolution` was never set, so it is zero, and the shader divides by it
    ///
    /// ```diff core33
    ///  triangle();
    ///  texture_2d(4, 4);
    ///  GLuint made = use_colour("uniform sampler2D albedo; uniform vec3 light;", "texture(albedo, uv) * vec4(light, 1)");
    /// +glUniform3f(glGetUniformLocation(made, "light"), 1, 1, 1);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > `light` was never set, so it is zero, which makes all of this draw black
    "uniform-never-set": Warning,
    OnDraw(|draw| draw.find_in_programs(check)),
    OnDraw(blackening),
    OnDispatch(|draw| draw.find_in_programs(check)),
}

/// Each uniform costs a query of its value, and a large shader may have hundreds that it does not need.
const MOST_JUDGED: usize = 8;

fn check(program: &Program) -> Option<Diagnosis> {
    let mut unset: Vec<_> =
        program.all_uniforms().filter(|it| it.glsl_type.opaque.is_none() && it.set_by().is_none()).collect();
    unset.sort_by_key(|uniform| std::cmp::Reverse(uniform.glsl_type.components()));
    unset.truncate(MOST_JUDGED);
    unset.retain(Uniform::is_never_set);
    let Some((uniform, harm)) = unset.iter().find_map(|uniform| Some((uniform, harm(uniform)?))) else {
        let message = format!("{program} runs with {} never set, and so zero", listed(&unset, "and"));
        let subject = Subject::Topic("unset uniforms", program.name.into());
        return (!unset.is_empty()).then(|| Diagnosis::new(message).about(subject).severity(Severity::Note));
    };
    let trial = if uniform.glsl_type.columns > 1 { Trial::vanishes() } else { Trial::of_uniform(uniform) };
    Some(explain(uniform, harm).tried(trial))
}

/// Black may be a default that is meant, but not where it wipes out the shader's other inputs.
fn blackening(draw: &Draw) -> Option<Diagnosis> {
    let is_colour =
        |it: &Uniform| it.glsl_type.number == Number::Float && it.glsl_type.columns == 1 && it.glsl_type.rows >= 3;
    let is_unset = |it: &Uniform| is_colour(it) && !it.is_array() && it.set_by().is_none();
    draw.program()?.all_uniforms().find(is_unset).filter(|_| !draw.is_blending() && draw.framebuffer().is_window())?;
    let (unset, others): (Vec<_>, Vec<_>) = draw.uniforms_of(&[ShaderStage::Fragment]).into_iter().partition(is_unset);
    let uniform = unset.iter().take(MOST_JUDGED).find(|it| it.is_never_set() && !it.is_only_added())?;
    let has_other_input = !draw.textures().is_empty() || others.iter().any(|it| is_colour(it) && !it.is_zero());
    let trial = Trial::of_uniform(uniform).if_blackened().untried(Untried::Dropped);
    has_other_input.then(|| explain(uniform, "zero, which makes all of this draw black").tried(trial))
}

fn explain(uniform: &Uniform, harm: &str) -> Diagnosis {
    let (program, lookup) = (uniform.program, uniform.program.lookup_at(uniform.variable.location));
    let diagnosis = Diagnosis::new(format!("{uniform} was never set, so it is {harm}"))
        .note(format!("no glUniform* call has given it a value since {program} was linked"))
        .related(lookup.map(|it| &it.past), "its location was looked up here")
        .about(Subject::Object(ObjectKind::Program, program.name))
        .help(format!("set {uniform} after glUseProgram and before the draw"));
    uniform.blame(diagnosis).provisional()
}

fn harm(uniform: &Uniform) -> Option<&'static str> {
    if uniform.is_array() || uniform.glsl_type.number != Number::Float {
        return None;
    } else if uniform.glsl_type.columns > 1 {
        return uniform.scales_position().then_some("all zeros, and every position is multiplied by it");
    }
    let is_divisor = uniform.program.globals(uniform.name()).any(|it| it.is_certain_divisor());
    is_divisor.then_some("zero, and the shader divides by it")
}
