use super::prelude::*;
use crate::language::closest;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A stage of a program has no `main` function.
    ///
    /// A shader without `main` compiles, since another shader of the same stage might supply it. Code from Shadertoy defines
    /// only `mainImage`. And if the count given to `glShaderSource` is too small, only the first strings arrive.
    ///
    /// ## Fix
    /// Define `void main()` in the shader.
    ///
    /// ## Example
    /// ```diff core33
    ///  program("#version 330 core\nvoid main() { gl_Position = vec4(0.0); }\n",
    ///      "#version 330 core\n"
    ///      "out vec4 colour;\n"
    /// -    "void Main() { colour = vec4(1.0); }\n");
    /// +    "void main() { colour = vec4(1.0); }\n");
    /// ```
    ///
    /// > program 1 does not link: the fragment shader has no `main` function
    "shader-missing-main": Error
};

pub(crate) fn check(program: &Program) -> Option<Explanation> {
    let has_main = |unit: &Unit| {
        unit.scan.tokens.iter().any(|token| token.text == "main")
            || unit.source.text().contains("define") && unit.scan.is_used("main")
    };
    let lacks = |unit: &&Unit| {
        !program.units.iter().any(|other| other.source.stage() == unit.source.stage() && has_main(other))
    };
    let complains =
        program.entries.is_empty() || program.says(&["main", "no program defined", "entry point", "gl_position"]);
    let unit = program.units.iter().find(lacks).filter(|_| complains)?;
    let (scan, source) = (&unit.scan, unit.source);
    let explanation = Explanation::new(format!("{} has no `main` function", unit.role()));
    let names = || scan.functions.iter().map(|function| function.name);
    let entry =
        names().find(|name| name.text.to_ascii_lowercase().contains("main") || closest(name.text, ["main"]).is_some());
    Some(if let Some(name) = entry {
        let help = match name.text {
            "mainImage" => {
                "add `void main() { mainImage(colour, gl_FragCoord.xy); }`, with `colour` as the shader's output"
            }
            _ => "name the function `main`",
        };
        explanation
            .line(unit.quote(name.span(), format!("`{}` is defined, but a shader starts at `main`", name.text)))
            .help(help)
    } else if let Some(at) = source.text().find("main(") {
        explanation
            .line(unit.quote(at..at + 4, "this is in a comment, or in a branch of #if that is skipped"))
            .help("make `main` part of the compiled code")
    } else {
        let last = source.line_of(source.text().trim_end().len());
        let given = format!(
            "glShaderSource was given a count of {}, and {} in all",
            counted(source.strings().len(), "string", "strings"),
            counted(source.text().len(), "byte", "bytes")
        );
        explanation
            .line(unit.quote(source.trimmed_line_span(last), "the source ends here"))
            .notes((!source.is_from_files()).then_some(given))
            .help("define `void main()`, or check that the whole text reaches glShaderSource")
    })
}
