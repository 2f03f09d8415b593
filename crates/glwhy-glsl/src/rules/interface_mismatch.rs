use super::prelude::*;
use crate::interface::{Difference, is_arrayed, member_difference, output_for, type_difference};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// An output of one stage and the input of the next have the same name but disagree.
    ///
    /// They need the same type and array size, and before GLSL 4.30 the same interpolation qualifier, such as `flat`. The
    /// members of an interface block must agree in name, type and order.
    ///
    /// ## Fix
    /// Declare the variable in the same way on both sides.
    ///
    /// ## Example
    /// ```diff core33
    ///  program("#version 330 core\n"
    ///      "out vec3 tint;\n"
    ///      "void main() { tint = vec3(1.0); gl_Position = vec4(0.0); }\n",
    ///      "#version 330 core\n"
    /// -    "in vec4 tint;\n"
    /// +    "in vec3 tint;\n"
    ///      "out vec4 colour;\n"
    ///      "void main() { colour = vec4(tint.rgb, 1.0); }\n");
    /// ```
    ///
    /// > program 1 does not link: `tint` has the type `vec3` in the vertex shader but the type `vec4` in the fragment shader
    "program-interface-mismatch": Error
};

pub(crate) fn check(program: &Program) -> Option<Explanation> {
    program.units.iter().find_map(|reader| {
        program.before(reader).into_iter().find_map(|writer| {
            let variables = reader.scan.inputs().find_map(|input| {
                let output = output_for(writer, input)
                    .filter(|output| program.mentions(input.name.text) || program.mentions(output.name.text))?;
                let plain = |variable: &Declaration<'_>, arrayed: bool| {
                    if arrayed { variable.ty.text.into() } else { variable.full_type() }
                };
                let same = plain(output, writer.is(ShaderStage::TessControl)) == plain(input, is_arrayed(reader));
                let difference =
                    type_difference(output, input).filter(|_| !same).or_else(|| qualifier_difference(output, input))?;
                Some((format!("`{}`", input.name.text), difference))
            });
            let blocks = || {
                reader.scan.blocks.iter().filter(|block| block.qualifiers.has("in")).find_map(|input| {
                    let output = writer
                        .scan
                        .blocks
                        .iter()
                        .find(|block| block.qualifiers.has("out") && block.name.text == input.name.text)?;
                    Some((format!("the block `{}`", input.name.text), member_difference(output, input)?))
                })
            };
            let (subject, difference) = variables.or_else(blocks)?;
            Some(difference.explain(&subject, writer, reader).help("declare the output and the input in the same way"))
        })
    })
}

fn qualifier_difference<'a>(output: &Declaration<'a>, input: &Declaration<'a>) -> Option<Difference<'a>> {
    let word = ["flat", "noperspective", "centroid", "invariant", "patch"]
        .into_iter()
        .find(|word| output.qualifiers.has(word) != input.qualifiers.has(word))?;
    let kind = if matches!(word, "flat" | "noperspective") { "interpolation qualifier" } else { "qualifier" };
    let side = |variable: &Declaration<'a>| {
        (
            variable.name,
            if variable.qualifiers.has(word) { format!("the {kind} `{word}`") } else { format!("no `{word}`") },
        )
    };
    Some(Difference::new(side(output), side(input)))
}
