use super::prelude::*;
use crate::interface::{unmatched, unmatched_block};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A stage reads an input that the stage before it does not write.
    ///
    /// Inputs are matched to outputs by name, or by location where both give one. The names often differ by a slip. With a
    /// geometry shader in between, the fragment shader sees only what that shader writes.
    ///
    /// ## Fix
    /// Use one name on both sides, and assign to the output in the earlier stage.
    ///
    /// ## Example
    /// ```diff compat21
    ///  program("#version 120\n"
    /// -    "varying vec2 texcoord;\n"
    /// -    "void main() { texcoord = gl_Vertex.xy; gl_Position = gl_Vertex; }\n",
    /// +    "varying vec2 tex_coord;\n"
    /// +    "void main() { tex_coord = gl_Vertex.xy; gl_Position = gl_Vertex; }\n",
    ///      "#version 120\n"
    ///      "varying vec2 tex_coord;\n"
    ///      "void main() { gl_FragColor = vec4(tex_coord, 0.0, 1.0); }\n");
    /// ```
    ///
    /// > program 1 does not link: the fragment shader reads `tex_coord`, but the vertex shader has no matching output
    "program-input-unmatched": Error
};

pub(crate) fn check(program: &Program) -> Option<Explanation> {
    // VideoCore names no variable.
    let anonymous = program.says(&["uses a varying that"]);
    program.units.iter().find_map(|reader| {
        let named = |name: &str| program.mentions(name) || anonymous && reader.scan.is_used(name);
        let variable = reader
            .scan
            .inputs()
            .filter(|input| named(input.name.text))
            .find_map(|input| unmatched(program, reader, input));
        let mut blocks =
            reader.scan.blocks.iter().filter(|block| block.qualifiers.has("in") && program.mentions(block.name.text));
        variable.or_else(|| blocks.find_map(|block| unmatched_block(program, reader, block)))
    })
}
