use super::prelude::*;
use crate::interface::unmatched;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A program links, but its fragment shader reads an input that no earlier stage writes.
    ///
    /// The value is undefined: often zero, which makes a surface black or gives it one texel's colour. Where the output is
    /// not even declared, many other drivers refuse to link. This is a warning where `main` is certain to read the input, and
    /// otherwise a note.
    ///
    /// ## Fix
    /// Use one name on both sides, and assign to the output in the earlier stage.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint linked = program("#version 330 core\n"
    ///      "out vec4 tint;\n"
    ///      "void main() {\n"
    /// +    "    tint = vec4(1.0);\n"
    ///      "    gl_Position = vec4(0.0);\n"
    ///      "}\n",
    ///      "#version 330 core\n"
    ///      "in vec4 tint;\n"
    ///      "out vec4 colour;\n"
    ///      "void main() { colour = tint; }\n");
    ///  glUseProgram(linked);
    /// ```
    ///
    /// > program 1: the fragment shader reads `tint`, but the vertex shader never writes it
    "program-input-undefined": Warning
};

pub(crate) fn check(program: &Program) -> Option<Explanation> {
    // The linker accepted it, so only the source is evidence, and that must be plain.
    if program.units.iter().any(|unit| unit.scan.is_opaque()) {
        return None;
    }
    let found = program.stage(ShaderStage::Fragment).flat_map(|reader| {
        let inputs = reader
            .scan
            .inputs()
            .filter(|input| is_plain(program, input.name.text) && reader.scan.is_used(input.name.text));
        inputs.filter_map(move |input| {
            let read = reader.scan.certain_use(input.name.text);
            let explanation = unmatched(program, reader, input)?
                .lines(read.map(|read| reader.quote(read.span(), "its value is undefined here")));
            Some(Explanation { harmless: read.is_none(), ..explanation })
        })
    });
    found.min_by_key(|explanation| explanation.harmless)
}

/// Whether the name is the shader's own, and no macro can stand for it or rename it.
fn is_plain(program: &Program, name: &str) -> bool {
    let defines =
        program.units.iter().flat_map(|unit| &unit.scan.directives).filter(|directive| directive.name == "define");
    !name.starts_with("gl_") && defines.flat_map(|define| &define.arguments).all(|token| token.text != name)
}
