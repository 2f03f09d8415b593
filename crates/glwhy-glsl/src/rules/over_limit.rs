use super::prelude::*;
use crate::language::{matrix_size, shape};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A program needs more uniforms, samplers, attributes or varyings than the driver has.
    ///
    /// The limits differ between drivers, and a large array is the usual cause. The largest declarations of the kind that ran
    /// out are shown.
    ///
    /// ## Fix
    /// Shrink the array, or move the data to a uniform block, a storage buffer or a texture.
    ///
    /// ## Example
    /// ```diff core33
    ///  program("#version 330 core\n"
    /// -    "uniform mat4 bones[10000];\n"
    /// +    "uniform mat4 bones[50];\n"
    ///      "void main() { gl_Position = bones[gl_VertexID][0]; }\n",
    ///      "#version 330 core\nvoid main() {}\n");
    /// ```
    ///
    /// > program 1 does not link: it needs more than the driver's limit: Too many vertex shader default uniform block components
    "program-over-limit": Error
};

const SHOWN: usize = 3;

pub(crate) fn check(program: &Program) -> Option<Explanation> {
    let phrases = [
        "too many",
        "too big",
        "too large",
        "exceed",
        "not fit",
        "greater than the maximum",
        "insufficient",
        "suitable resource",
    ];
    let entry = program.entries.iter().find(|entry| entry.says(&phrases))?;
    let word = match () {
        () if entry.says(&["sampler", "uniform", "constant"]) => "uniform",
        () if entry.says(&["output"]) => "out",
        () => "in",
    };
    let samplers = entry.says(&["sampler"]);
    let mut sized = Vec::new();
    for unit in program.units.iter().filter(|unit| program.may_blame(unit)) {
        let blocks =
            unit.scan.blocks.iter().filter(|block| block.qualifiers.has(word) && !entry.says(&["default uniform"]));
        let plain: Vec<_> = match word {
            "uniform" => unit.scan.uniforms().collect(),
            "out" => unit.scan.outputs().collect(),
            _ => unit.scan.inputs().collect(),
        };
        let variables = plain.into_iter().chain(blocks.flat_map(|block| &block.members));
        sized.extend(
            variables
                .filter(|variable| variable.ty.text.contains("sampler") == samplers)
                .map(|variable| (components(unit, variable), unit, variable)),
        );
    }
    sized.sort_by_key(|&(size, ..)| std::cmp::Reverse(size));
    let line = |&(size, unit, variable): &(Option<usize>, &Unit, &Declaration)| {
        let (one, many) = if samplers { ("sampler", "samplers") } else { ("component", "components") };
        let name = variable.name.text;
        unit.quote(
            variable.name.span(),
            size.map_or(String::new(), |size| format!("`{name}` takes {}", counted(size, one, many))),
        )
    };
    Some(
        Explanation::new(format!("it needs more than the driver's limit: {}", entry.headline()))
            .lines(sized.iter().take(SHOWN).map(line))
            .help("use fewer or smaller variables, or keep the data in a buffer or a texture"),
    )
}

fn components(unit: &Unit, variable: &Declaration) -> Option<usize> {
    let ty = variable.ty.text;
    let each = matrix_size(ty)
        .map(|(columns, rows)| columns * rows)
        .or(shape(ty).map(|(_, size)| size))
        .or(ty.contains("sampler").then_some(1))?;
    let Some(size) = variable.array else { return Some(each) };
    let defined = unit.scan.macro_named(size).and_then(|define| Some(define.arguments.get(1)?.text));
    let size = defined.or_else(|| unit.scan.variable(size)?.initializer).unwrap_or(size);
    each.checked_mul(size.parse().ok()?)
}
