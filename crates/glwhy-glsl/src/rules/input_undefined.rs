use super::prelude::*;
use crate::flow::{Node, Runs};
use crate::language::closest;
use crate::ports::{Port, ports};
use crate::tree::Storage;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A program links, but one of its shaders reads an input that the stage before does not write.
    ///
    /// The value is undefined: often zero, which makes a surface black or gives it one texel's colour. Where the output is
    /// not even declared, many other drivers refuse to link. This is a warning where the input is sure to be read and to
    /// reach an output, and otherwise a note.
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

/// Following a read to an output takes time.
const MOST_READS: usize = 8;

pub(crate) fn check(link: &Link) -> Option<Explanation> {
    let is_there = |stage: &ShaderStage| link.shaders.iter().any(|it| it.source.stage() == Some(*stage));
    let stages: Vec<_> = ShaderStage::ALL.into_iter().filter(is_there).collect();
    let found = stages.windows(2).filter_map(|pair| {
        let (writers, readers) =
            (Accepted::of_stage(link.shaders, pair[0])?, Accepted::of_stage(link.shaders, pair[1])?);
        let (outputs, inputs) = (ports(&writers, Storage::Output), ports(&readers, Storage::Input));
        let explained = inputs.iter().filter_map(|input| explain(input, &inputs, &outputs, pair[0]));
        explained.min_by_key(|it| it.harmless)
    });
    found.min_by_key(|it| it.harmless)
}

fn explain(input: &Port, inputs: &[Port], outputs: &[Port], earlier: ShaderStage) -> Option<Explanation> {
    let feeding: Vec<_> = outputs.iter().filter(|output| output.feeds(input)).collect();
    // A location may lie inside an array or a block, and a block's member may be matched by its name alone.
    let may_be_fed =
        input.location.is_some() || input.block.is_some() || outputs.iter().any(|it| it.name == input.name);
    if feeding.iter().any(|output| output.uses.iter().any(|it| it.writes)) || feeding.is_empty() && may_be_fed {
        return None;
    }
    let (reader, name) = (input.owner, input.name);
    let shader = reader.shader;
    let reads = input.uses.iter().filter(|it| it.reads && shader.runs(it.name) != Runs::Never).map(|it| it.whole);
    let mut sure = reads.clone().filter(|&it| shader.is_meant_to_run(it)).take(MOST_READS);
    let proof = sure.find(|&it| shader.surely_matters(it));
    let read = proof.or_else(|| reads.clone().find(|&it| shader.may_matter(Node::Value(it))))?;
    let reads = |but: &str| {
        Explanation::new(format!("the {} shader reads `{name}`, but the {earlier} shader {but}", shader.stage))
            .line(input.quote(format!("an input of the {} shader", shader.stage)))
    };
    let explanation = if let Some(output) = feeding.first() {
        let namesake = output.owner.quote_namesake(output.variable);
        let help = match namesake {
            Some(_) => format!("to assign to the output, leave out the type in front of the second `{}`", output.name),
            None => format!("assign to `{}` in the {earlier} shader", output.name),
        };
        reads("never writes it").line(output.quote("declared as an output, but not written")).lines(namesake).help(help)
    } else {
        let spare: Vec<_> = outputs.iter().filter(|output| !inputs.iter().any(|it| output.feeds(it))).collect();
        let similar = closest(name, spare.iter().map(|it| it.name));
        let explanation = reads("has no matching output");
        match spare.iter().find(|it| Some(it.name) == similar || spare.len() == 1 && it.ty == input.ty) {
            Some(output) => explanation
                .line(output.quote(format!("the {earlier} shader has `{}`, which nothing reads", output.name)))
                .help(format!("stages are matched by name: call it `{name}` or `{}` in both", output.name)),
            None => {
                explanation.help(format!("declare `{name}` as an output of the {earlier} shader, and assign to it"))
            }
        }
    };
    Some(explanation.line(reader.quote_expr(read, "its value is undefined here")).proven(proof.is_some()))
}
