use super::prelude::*;
use crate::flow::{Holder, Lack, Unset};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A function that should return a value can reach its end without one.
    ///
    /// Compilers accept this, and the caller gets an undefined value. It is a warning where no path returns a value and
    /// the result reaches an output. Otherwise it is a note, since the conditions may cover every case that occurs.
    ///
    /// ## Fix
    /// End the function with a `return`.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "out vec4 colour;\n"
    ///      "float shade(float height) {\n"
    ///      "    if (height < 10.0) return 0.5;\n"
    /// +    "    return 1.0;\n"
    ///      "}\n"
    ///      "void main() { colour = vec4(shade(gl_FragCoord.y)); }\n");
    /// ```
    ///
    /// > fragment shader 1: `shade` may reach its end without returning a value
    "shader-missing-return": Warning
};

pub(crate) fn check(accepted: &Accepted) -> Vec<Explanation> {
    let results = accepted.shader.lacks().filter(|(unset, _)| matches!(unset.holder, Holder::Result(_)));
    let first = first_few(results, |(unset, _)| unset.is_proven).into_iter();
    first.filter_map(|(unset, lack)| explain(accepted, unset, lack)).collect()
}

fn explain(accepted: &Accepted, unset: &Unset, lack: &Lack) -> Option<Explanation> {
    let Holder::Result(id) = unset.holder else { return None };
    let (shader, function) = (accepted.shader, &accepted.shader[id]);
    let (name, result) = (&function.name, shader.type_name(&function.result));
    let reaches = if lack.on_every_path { "reaches" } else { "may reach" };
    let explanation = Explanation::new(format!("`{name}` {reaches} its end without returning a value"))
        .line(accepted.quote_token(function.name_token, format!("must return a `{result}`")))
        .line(accepted.quote_exit(function.body?, "no `return` before this end, so the result is undefined"))
        .help(format!("end `{name}` with a `return`"));
    Some(explanation.proven(unset.is_proven))
}
