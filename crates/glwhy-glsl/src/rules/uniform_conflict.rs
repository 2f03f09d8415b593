use super::prelude::*;
use crate::interface::{Difference, member_difference, precision_of, type_difference};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// Two stages of a program declare one uniform in different ways.
    ///
    /// A uniform belongs to the program, so every stage that declares it must give the same type, array size and layout. In
    /// OpenGL ES the precision must match too, and the vertex stage's default is `highp` where the fragment stage's is
    /// usually `mediump`.
    ///
    /// ## Fix
    /// Make the declarations the same, or give the two uniforms different names.
    ///
    /// ## Example
    /// ```diff core33
    ///  program("#version 330 core\n"
    ///      "uniform float glow;\n"
    ///      "void main() { gl_Position = vec4(glow); }\n",
    ///      "#version 330 core\n"
    /// -    "uniform vec4 glow;\n"
    /// +    "uniform float glow;\n"
    ///      "out vec4 colour;\n"
    ///      "void main() { colour = vec4(glow); }\n");
    /// ```
    ///
    /// > program 1 does not link: the uniform `glow` has the type `float` in the vertex shader but the type `vec4` in the fragment shader
    "program-uniform-conflict": Error
};

pub(crate) fn check(program: &Program) -> Option<Explanation> {
    program.pairs().find_map(|(first, second)| {
        let variables = first.scan.uniforms().filter(|uniform| program.mentions(uniform.name.text)).find_map(|one| {
            let other = second.scan.uniforms().find(|other| other.name.text == one.name.text)?;
            Some((format!("the uniform `{}`", one.name.text), difference(program, (first, one), (second, other))?))
        });
        let blocks = || {
            first
                .scan
                .blocks
                .iter()
                .filter(|block| block.qualifiers.has("uniform") || block.qualifiers.has("buffer"))
                .find_map(|one| {
                    let named = program.mentions(one.name.text)
                        || one.members.iter().any(|member| program.mentions(member.name.text));
                    let other = second.scan.block(one.name.text).filter(|_| named)?;
                    let members = one.members.iter().zip(&other.members);
                    let qualified = || {
                        members.into_iter().find_map(|(one, other)| difference(program, (first, one), (second, other)))
                    };
                    Some((format!("the block `{}`", one.name.text), member_difference(one, other).or_else(qualified)?))
                })
        };
        let (subject, difference) = variables.or_else(blocks)?;
        Some(
            difference
                .explain(&subject, first, second)
                .help("declare it in the same way in both stages, or rename one of the two"),
        )
    })
}

fn difference<'a>(
    program: &Program,
    (first, one): (&Unit<'a>, &Declaration<'a>),
    (second, other): (&Unit<'a>, &Declaration<'a>),
) -> Option<Difference<'a>> {
    let differ = |what: &str, values: [Option<&str>; 2]| {
        let [one_value, other_value] = [values[0]?, values[1]?];
        (one_value != other_value).then(|| {
            Difference::new(
                (one.name, format!("{what} `{one_value}`")),
                (other.name, format!("{what} `{other_value}`")),
            )
        })
    };
    let layout = |key| differ(&format!("the {key}"), [one, other].map(|uniform| uniform.qualifiers.layout_value(key)));
    let precisions = [precision_of(first, one), precision_of(second, other)];
    let structs = || member_difference(first.scan.block(one.ty.text)?, second.scan.block(other.ty.text)?);
    type_difference(one, other)
        .or_else(structs)
        .or_else(|| differ("the precision", precisions).filter(|_| program.version(first).es))
        .or_else(|| layout("binding").or_else(|| layout("location")))
        .or_else(|| differ("the initial value", [one.initializer, other.initializer]))
}
