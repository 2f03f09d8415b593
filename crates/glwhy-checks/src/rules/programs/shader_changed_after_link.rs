use crate::rules::prelude::*;
use crate::state::Program;

rule! {
    /// A program draws with old code: one of its shaders was changed after the link.
    ///
    /// `glShaderSource` only stores text, `glCompileShader` only compiles it, and `glAttachShader` only lists the
    /// shader. The program changes at `glLinkProgram`, and at no other call.
    ///
    /// ## Fix
    /// After a change, compile the shader and link the program again.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  GLuint made = glCreateProgram(), fragment = shader(GL_FRAGMENT_SHADER, FRAGMENT);
    ///  glAttachShader(made, shader(GL_VERTEX_SHADER, VERTEX));
    ///  glAttachShader(made, fragment);
    ///  glLinkProgram(made);
    ///  const char *edited = "#version 330\n out vec4 colour; void main() { colour = vec4(0, 1, 0, 1); }";
    ///  glShaderSource(fragment, 1, &edited, NULL);
    ///  glCompileShader(fragment);
    /// +glLinkProgram(made);
    ///  glUseProgram(made);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > program 1 still runs its old code: shader 2 was compiled again after the last link
    "shader-changed-after-link": Warning,
    OnDraw(|draw| draw.find_in_programs(check)),
    OnDispatch(|draw| draw.find_in_programs(check)),
}

fn check(program: &Program) -> Option<Diagnosis> {
    let view = program.view();
    let link =
        program.last_link().filter(|it| it.call().family() == Family::LinkProgram && !program.shaders().is_empty())?;
    // A shader that is reused to make a variant of the program is followed by that other program's link.
    let last_link = view.history.last(Family::LinkProgram)?;
    let is_pending = |past: &&Past| past.is_after(last_link);
    view.history.last_of(&[Family::ShaderSource, Family::AttachShader]).filter(is_pending)?;
    view.driver.attached_shaders(program.name)?.into_iter().find_map(|name| {
        let (object, title) = (view.object(ObjectKind::Shader, name)?, view.title(ObjectKind::Shader, name));
        let shader = object.shader.as_ref().filter(|it| it.succeeded != Some(false))?;
        let (change, past) = match program.shaders().iter().find(|it| it.name == name) {
            None => ("attached", program.history()?.last(Family::AttachShader)),
            Some(old) if !shader.compiled.as_ref()?.has_text_of(&old.source) => {
                ("compiled again", object.last(Family::CompileShader))
            }
            Some(old) if !shader.source.as_ref()?.has_text_of(&old.source) => {
                ("given new text", object.last(Family::ShaderSource))
            }
            Some(_) => return None,
        };
        Some(
            Diagnosis::new(format!("{program} still runs its old code: {title} was {change} after the last link"))
                .related(past.filter(is_pending)?, format!("{change} here"))
                .related(link, "last linked here")
                .about(Subject::Object(ObjectKind::Program, program.name))
                .help("compile the shader, then call glLinkProgram again")
                .certain()
                .provisional(),
        )
    })
}
