use super::prelude::*;
use crate::flow::{Lack, Unset};
use crate::tree::{Storage, VariableId};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader reads one of its outputs before it writes it, or may end without writing it.
    ///
    /// An output starts undefined: a fragment's colour does not start as what the framebuffer holds, nor as zero. This is
    /// a warning where the output is built on nothing, or a part of `gl_Position` is never set. It is a note where only
    /// some paths or components are left out, since those may never be looked at.
    ///
    /// ## Fix
    /// Give the whole output a value at the top of `main`.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "out vec4 colour;\n"
    ///      "void main() {\n"
    /// +    "    colour = vec4(0.0);\n"
    ///      "    colour += vec4(0.5);\n"
    ///      "}\n");
    /// ```
    ///
    /// > fragment shader 1: the output `colour` is read before it is given a value
    ///
    /// ```diff core33
    ///  shader(GL_VERTEX_SHADER, "#version 330 core\n"
    ///      "in vec3 position;\n"
    /// -    "void main() { gl_Position.xyz = position; }\n");
    /// +    "void main() { gl_Position = vec4(position, 1.0); }\n");
    /// ```
    ///
    /// > vertex shader 1: the output `gl_Position.w` is never given a value
    "shader-output-unset": Warning
};

pub(crate) fn check(accepted: &Accepted) -> Vec<Explanation> {
    let all = accepted.lacking(Storage::Output).into_iter();
    let explained = all.map(|(id, unset, lack)| explain(accepted, id, unset, lack).proven(unset.is_proven));
    explained.chain(never_written(accepted)).collect()
}

fn explain(accepted: &Accepted, id: VariableId, unset: &Unset, lack: &Lack) -> Explanation {
    let (name, part) = (&accepted.shader[id].name, &lack.part);
    let explanation = match (lack.read, lack.on_every_path) {
        (Some(read), is_sure) => {
            let (what, is) = (accepted.name_of(read), if is_sure { "is" } else { "may be" });
            Explanation::new(format!("the output `{what}{part}` {is} read before it is given a value"))
                .line(accepted.quote_expr(read, "undefined until the shader assigns to it"))
        }
        (None, true) => {
            let write = accepted.shader.uses(id).iter().find(|it| it.writes);
            Explanation::new(format!("the output `{name}{part}` is never given a value"))
                .lines(write.map(|it| accepted.quote_expr(it.whole, "this leaves it out, or never runs")))
        }
        (None, false) => Explanation::new(format!("the output `{name}{part}` is not given a value on every path"))
            .lines(unset.exits.iter().take(3).map(|&it| accepted.quote_exit(it, "it may have none here"))),
    };
    explanation
        .lines(accepted.quote_variable(id, "declared here"))
        .lines(accepted.quote_namesake(id))
        .help(format!("give all of `{name}` a value at the top of `main`"))
}

/// In a running program, the link or the draw shows whether such an output is needed.
fn never_written(accepted: &Accepted) -> Vec<Explanation> {
    let shader = accepted.shader;
    if !accepted.source.is_from_files() || shader.is_partial() {
        return Vec::new();
    }
    let is_own = |id: VariableId| shader[id].storage == Storage::Output && !shader[id].is_built_in();
    let unwritten =
        shader.variable_ids().filter(|&id| is_own(id) && !shader.is_written(id) && shader.uses(id).is_empty());
    let explain = |id: VariableId| {
        let (name, namesake) = (&shader[id].name, accepted.quote_namesake(id));
        let (is_hidden, is_colour) = (namesake.is_some(), shader.stage == ShaderStage::Fragment);
        let (cause, help) = match is_hidden {
            true => (": a local variable hides it", format!("leave out the type in front of the second `{name}`")),
            false => ("", format!("assign to `{name}` in `main`")),
        };
        let explanation = Explanation::new(format!("the output `{name}` is never written{cause}"))
            .lines(accepted.quote_variable(id, "its value is undefined"))
            .lines(namesake);
        (is_hidden || is_colour).then(|| explanation.help(help).proven(is_hidden && is_colour))
    };
    first_few(unwritten.take(64).filter_map(explain), |it| !it.harmless)
}
