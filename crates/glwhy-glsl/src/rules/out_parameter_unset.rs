use super::prelude::*;
use crate::flow::{Lack, Unset};
use crate::tree::{Storage, VariableId};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A function reads an `out` parameter before it writes it, or returns without writing it.
    ///
    /// An `out` parameter does not get the caller's value: it starts undefined, and whatever it holds at the end replaces
    /// the caller's variable. Some drivers pass the value in anyway, so the shader works until it runs on another. This is
    /// a note where only some paths leave it unset.
    ///
    /// ## Fix
    /// Declare it `inout` to build on the caller's value. Otherwise assign to it on every path.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "out vec4 colour;\n"
    /// -    "void add_lamp(out vec3 light) { light += vec3(0.5); }\n"
    /// +    "void add_lamp(inout vec3 light) { light += vec3(0.5); }\n"
    ///      "void main() { vec3 light = vec3(0.1); add_lamp(light); colour = vec4(light, 1.0); }\n");
    /// ```
    ///
    /// > `light` is read before it is given a value: it is an `out` parameter
    ///
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "out vec4 colour;\n"
    /// -    "void pick(out vec4 tint) { vec4 orange = vec4(1.0, 0.5, 0.0, 1.0); }\n"
    /// +    "void pick(out vec4 tint) { tint = vec4(1.0, 0.5, 0.0, 1.0); }\n"
    ///      "void main() { pick(colour); }\n");
    /// ```
    ///
    /// > `tint`, an `out` parameter of `pick`, is never given a value
    "shader-out-parameter-unset": Warning
};

pub(crate) fn check(accepted: &Accepted) -> Vec<Explanation> {
    let all = accepted.lacking(Storage::OutParameter).into_iter();
    all.filter_map(|(id, unset, lack)| Some(explain(accepted, id, unset, lack)?.proven(unset.is_proven))).collect()
}

fn explain(accepted: &Accepted, id: VariableId, unset: &Unset, lack: &Lack) -> Option<Explanation> {
    let shader = accepted.shader;
    let (name, function, part) = (&shader[id].name, &shader[shader[id].function?].name, &lack.part);
    if let Some(read) = lack.read {
        let (what, is) = (accepted.name_of(read), if lack.on_every_path { "is" } else { "may be" });
        let explanation = Explanation::new(format!(
            "`{what}{part}` {is} read before it is given a value: it is an `out` parameter, which does not get the \
             caller's value"
        ));
        return Some(
            explanation
                .line(accepted.quote_expr(read, "undefined until the function assigns to it"))
                .lines(accepted.quote_variable(id, "declared `out`, not `inout`"))
                .help(format!("declare `{name}` as `inout` to build on the caller's value, or assign to it first")),
        );
    }
    let (of, namesake) = (if part.is_empty() { "an" } else { "part of an" }, accepted.quote_namesake(id));
    let fault = if lack.on_every_path { "is never given a value" } else { "is not given a value on every path" };
    let exits = unset.exits.iter().take(3).map(|&it| accepted.quote_exit(it, format!("`{function}` returns here")));
    let help = match namesake {
        Some(_) => format!("to assign to the parameter, leave out the type in front of the second `{name}`"),
        None => format!("assign to `{name}{part}` on every path, or declare it `inout` to keep the caller's value"),
    };
    Some(
        Explanation::new(format!("`{name}{part}`, {of} `out` parameter of `{function}`, {fault}"))
            .lines(accepted.quote_variable(id, "what it holds at the end replaces the caller's variable"))
            .lines(namesake)
            .lines(exits)
            .help(help),
    )
}
