use super::prelude::*;
use crate::flow::{Lack, Unset};
use crate::tree::{Storage, VariableId};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader reads a variable before anything has given it a value.
    ///
    /// GLSL does not set variables to zero. The value is often zero on one driver and noise on another. This is a warning
    /// where no path sets the variable, the read is sure to run, and the value reaches an output. Where only some paths
    /// leave it unset, or the code may not run, it is a note.
    ///
    /// ## Fix
    /// Give the variable a value where it is declared. If it was meant to come from outside, declare it `uniform` or `in`.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "out vec4 colour;\n"
    /// -    "vec4 tint;\n"
    /// +    "uniform vec4 tint;\n"
    ///      "void main() { colour = tint; }\n");
    /// ```
    ///
    /// > fragment shader 1: `tint` is read but never given a value
    ///
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "uniform vec4 lamps[4];\n"
    ///      "out vec4 colour;\n"
    ///      "void main() {\n"
    /// -    "    vec4 sum;\n"
    /// +    "    vec4 sum = vec4(0.0);\n"
    ///      "    for (int i = 0; i < 4; i++) sum += lamps[i];\n"
    ///      "    colour = sum;\n"
    ///      "}\n");
    /// ```
    ///
    /// > fragment shader 1: `sum` is read before it is given a value
    "shader-variable-never-assigned": Warning
};

pub(crate) fn check(accepted: &Accepted) -> Vec<Explanation> {
    let all = accepted.lacking(Storage::Private).into_iter();
    all.filter_map(|(id, unset, lack)| explain(accepted, id, unset, lack)).collect()
}

fn explain(accepted: &Accepted, id: VariableId, unset: &Unset, lack: &Lack) -> Option<Explanation> {
    let (shader, read) = (accepted.shader, lack.read?);
    let (variable, is_written) = (&shader[id], shader.is_written(id));
    let name = &variable.name;
    let what = format!("{}{}", accepted.name_of(read), lack.part);
    let (message, at_read) = match (lack.on_every_path, is_written) {
        (true, false) => (format!("`{name}` is read but never given a value"), "its value is undefined"),
        (true, true) => (format!("`{what}` is read before it is given a value"), "its value is undefined"),
        (false, _) => {
            (format!("`{what}` may be read before it is given a value"), "some paths get here without setting it")
        }
    };
    // The first update is where a sum goes wrong, even if only a later read is sure to run.
    let update = unset.reads.iter().copied().find(|&it| shader.is_updated(it)).filter(|&it| it != read);
    let namesake = accepted.quote_namesake(id);
    let help = match (&namesake, variable.function) {
        (Some(_), _) => format!("to assign to the first `{name}`, leave out the type in front of the second"),
        (_, None) if !is_written => "initialise it, or declare it `uniform` or `in` if it comes from outside".into(),
        _ => format!("give `{name}` a value where it is declared; GLSL does not start it at zero"),
    };
    let explanation = Explanation::new(message)
        .line(accepted.quote_expr(read, at_read))
        .lines(update.map(|it| accepted.quote_expr(it, "this builds on what it held before")))
        .lines(accepted.quote_variable(id, "declared here, uninitialized"))
        .lines(namesake);
    Some(explanation.help(help).proven(unset.is_proven))
}
