use super::prelude::*;
use crate::language::built_ins;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader uses a name that is not declared where it is used.
    ///
    /// A function must be declared above its first call. A local variable ends with its block. A variable named like a
    /// function, such as a sampler called `texture`, hides that function. And each stage declares its own uniforms and inputs.
    ///
    /// ## Fix
    /// Declare the name before the line shown, or rename the variable that hides it.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "out vec4 colour;\n"
    /// +    "vec4 shade();\n"
    ///      "void main() { colour = shade(); }\n"
    ///      "vec4 shade() { return vec4(1.0); }\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: `shade` is used before it is declared
    "shader-undeclared-name": Error
};

const PLAYGROUND: [&str; 6] = ["iTime", "iResolution", "iMouse", "iFrame", "iChannel0", "iTimeDelta"];

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let (scan, token) = (failure.scan, failure.unknown_name()?);
    let name = token.text;
    let is_call = scan.text_at(failure.index()? + 1) == "(";
    let earlier = scan.declaration_before(name, token.offset).map(|(name, _)| name);
    let function = scan.functions.iter().map(|function| function.name).find(|function| function.text == name);
    let later =
        function.or(scan.variable(name).map(|variable| variable.name)).filter(|later| later.offset > token.offset);
    let is_built_in = name.starts_with("gl_") || built_ins().any(|known| known == name);
    let (message, other, help) = match (earlier, later) {
        (Some(variable), _) if is_call && (is_built_in || function.is_some()) => (
            format!("the variable `{name}` hides the function of the same name"),
            Some((variable, "from here on the name means this variable")),
            "rename the variable".into(),
        ),
        (_, Some(later)) => {
            let help = if is_call {
                "move the function above its first call, or put a prototype there"
            } else {
                "move the declaration up"
            };
            (
                format!("`{name}` is used before it is declared"),
                Some((later, "declared only here, after its use")),
                help.into(),
            )
        }
        (Some(earlier), _) if !is_call && scan.variable(name).is_none() => {
            let owner = scan.blocks.iter().find(|block| block.members.iter().any(|member| member.name == earlier));
            let help = match owner.and_then(|block| block.instance) {
                Some(instance) => format!("write `{}.{name}`", instance.text),
                None => "declare it in a scope that holds both places, or pass it as a parameter".into(),
            };
            (
                format!("`{name}` is not declared in this scope"),
                Some((earlier, "this declaration is not visible there")),
                help,
            )
        }
        (None, None) if !is_built_in && function.is_none() => {
            let help = match PLAYGROUND.contains(&name) {
                true => format!("Shadertoy declares `{name}` for you; declare it as a uniform and set it"),
                false => format!("declare `{name}` in this shader; each stage has its own declarations"),
            };
            (format!("`{name}` is not declared"), None, help)
        }
        _ => return None,
    };
    let explanation = Explanation::new(message)
        .line(failure.quote(token.span(), if is_call { "no such function here" } else { "undeclared" }));
    Some(explanation.lines(other.map(|(token, label)| failure.quote(token.span(), label))).help(help))
}
