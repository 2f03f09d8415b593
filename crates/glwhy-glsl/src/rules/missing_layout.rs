use super::prelude::*;
use crate::ShaderStage::{Compute, Geometry, TessControl, TessEvaluation};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A geometry, tessellation or compute shader lacks the `layout` line that its stage needs.
    ///
    /// These stages say in the source what they take and give. The compiler accepts a shader without that line, and the
    /// linker refuses it.
    ///
    /// ## Fix
    /// | Stage | Needs |
    /// |---|---|
    /// | geometry | `layout(triangles) in;` and `layout(triangle_strip, max_vertices = 3) out;` |
    /// | tessellation control | `layout(vertices = 3) out;` |
    /// | tessellation evaluation | `layout(triangles) in;` |
    /// | compute | `layout(local_size_x = 64) in;` |
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint linked = glCreateProgram();
    ///  glAttachShader(linked, shader(GL_COMPUTE_SHADER, "#version 450\n"
    /// +    "layout(local_size_x = 64) in;\n"
    ///      "void main() {}\n"));
    ///  glLinkProgram(linked);
    /// ```
    ///
    /// > program 1 does not link: the compute shader does not declare its work group size with a layout qualifier
    "shader-missing-layout": Error
};

/// A stage, the direction and the layout items of which it needs one, what they declare, and an example.
const NEEDED: &[(ShaderStage, &str, &str, &str, &str)] = &[
    (Geometry, "in", "points lines lines_adjacency triangles triangles_adjacency", "input primitive type", "triangles"),
    (Geometry, "out", "points line_strip triangle_strip", "output primitive type", "triangle_strip, max_vertices = 3"),
    (Geometry, "out", "max_vertices", "`max_vertices`", "max_vertices = 3"),
    (TessControl, "out", "vertices", "number of output vertices", "vertices = 3"),
    (TessEvaluation, "in", "triangles quads isolines", "input primitive type", "triangles"),
    (
        Compute,
        "in",
        "local_size_x local_size_y local_size_z local_size_variable",
        "work group size",
        "local_size_x = 64",
    ),
];

pub(crate) fn check(program: &Program) -> Option<Explanation> {
    NEEDED.iter().find_map(|&(stage, direction, items, what, example)| {
        let mut defaults =
            program.stage(stage).flat_map(|unit| &unit.scan.defaults).filter(|default| default.has(direction));
        let declared = defaults.any(|default| items.split(' ').any(|item| default.has_layout(item)));
        let unit = program.stage(stage).find(|unit| !declared && !unit.scan.is_opaque() && program.may_blame(unit))?;
        let main = unit
            .scan
            .function("main")
            .map(|main| unit.quote(main.name.span(), "no such layout is declared before this"));
        let explanation =
            Explanation::new(format!("the {stage} shader does not declare its {what} with a layout qualifier"));
        let needs = (stage == Compute).then(|| "a compute shader needs `local_size_x`, its local size".into());
        Some(explanation.lines(main).notes(needs).help(format!("add a line such as `layout({example}) {direction};`")))
    })
}
