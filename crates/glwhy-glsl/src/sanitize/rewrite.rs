//! Writes the copy of each stage.

use super::fault::Fault;
use super::guards::{Guards, filler, filling};
use super::halves;
use super::harness::{self, expand};
use super::plan::{Plan, Site};
use super::sites::{self, Subject};
use crate::ShaderStage;
use crate::flow::{Holder, Shader};
use crate::language::Version;
use crate::rewrite::{Edits, MOST_BUFFERS, keep_outputs, limit_loops, name_in_copy, raise_precision};
use crate::tree::{Callee, ExprId, ExprKind, StmtId, StmtKind, Storage, Type};
use std::collections::BTreeMap;

pub struct Options<'a> {
    /// The vertex inputs that the original reads. A guard may revive another, whose array could be anything.
    pub active_inputs: &'a [&'a str],
    /// What transform feedback captures.
    pub captured: &'a [String],
    /// A storage binding point that the program does not use.
    pub binding: u32,
}

impl Plan {
    pub fn rewrite(&self, options: &Options) -> Vec<(ShaderStage, String)> {
        let shaders = self.sources.iter().filter_map(|source| Some((source, source.shader()?)));
        let mut stages: Vec<_> = shaders
            .map(|(source, shader)| match self.rewrites(shader.stage) {
                true => (shader.stage, self.rewritten(shader, options)),
                false => (shader.stage, source.text().to_owned()),
            })
            .collect();
        if let Some(vertex) = self.shader(ShaderStage::Vertex).filter(|_| self.shader(ShaderStage::Fragment).is_none())
        {
            let (stage, version) = (ShaderStage::Fragment, vertex.version);
            let prologue = harness::prologue(stage, version, 0);
            stages
                .push((stage, format!("{}\n{prologue}{}", version.directive(), self.fragment_main(version, "", &[]))));
        }
        stages
    }

    fn rewritten(&self, shader: &Shader, options: &Options) -> String {
        let (stage, version) = (shader.stage, shader.version);
        let sites: Vec<_> = self.sites.iter().filter(|it| it.stage == stage).copied().collect();
        let mut guards = Guards::new(shader);
        guard_operations(shader, &sites, &mut guards);
        let Guards { mut edits, mut helpers, counted, .. } = guards;
        let start = fill_unset(shader, &sites, &mut edits) + "glwhy_main();";
        limit_loops(shader, &mut edits);
        if !sites::stores(shader) {
            put_off_discards(shader, &mut edits);
        }
        shader.main().inspect(|&main| edits.replace(shader[main].name_token, "glwhy_main"));
        raise_precision(shader, &mut edits);
        let main = match stage {
            ShaderStage::Vertex => {
                drop_inactive_inputs(shader, options.active_inputs, &mut edits);
                vertex_main(version, &start, &captured_sum(shader, options.captured))
            }
            ShaderStage::Fragment => {
                helpers.insert_str(0, if sites::follows_images(shader) { harness::FRAGMENT_STORES } else { "" });
                helpers += &keep_outputs(shader, &mut edits);
                self.fragment_main(version, &start, &counted)
            }
            _ => format!(
                "void main() {{ {start} glwhy_finish(gl_GlobalInvocationID, gl_NumWorkGroups * gl_WorkGroupSize); }}"
            ),
        };
        let mut text = shader.directives.iter().map(|line| format!("{line}\n")).collect::<String>();
        if !counted.is_empty() {
            text += if version.at_least(110, 300) { "" } else { "#extension GL_OES_standard_derivatives : enable\n" };
            helpers += harness::QUADS;
        }
        text += &(harness::prologue(stage, version, options.binding) + &helpers);
        edits.print(shader, &mut text);
        text + &main
    }

    fn fragment_main(&self, version: Version, start: &str, counted: &[u32]) -> String {
        let has_report = self.rewrites(ShaderStage::Vertex) && self.shader(ShaderStage::Vertex).is_some();
        let (input, report) = if has_report { ("$IN vec2 glwhy_report;", "glwhy_report") } else { ("", "vec2(0.0)") };
        let output = if version.at_least(130, 300) { "out vec4 glwhy_colour;" } else { "" };
        let mut body = start.to_owned();
        for &site in counted {
            let minds_discard = self.site(site).is_some_and(|it| it.fault == Fault::Derivative);
            body += &format!("glwhy_compare_visits({site}.0, glwhy_visits_{site}, {minds_discard});\n");
        }
        let any_nan = self.sites.iter().find(|it| it.fault == Fault::Output);
        for (at, output) in self.outputs.iter().enumerate() {
            let value = &output.value;
            body.extend(any_nan.map(|it| format!("if (glwhy_has_nan({value})) glwhy_note({}.0, 0.0);", it.number)));
            body += &format!("if (glwhy_view.x == {at}.0) glwhy_shown = {value};\n");
        }
        let main = format!(
            "{input}{output}
            void main() {{
                vec4 glwhy_shown = vec4(0.0);
                if (glwhy_task.x <= $Picture) {{ {body} }}
                $COLOUR = glwhy_finish(glwhy_shown, {report});
            }}\n"
        );
        expand(&main, ShaderStage::Fragment, version)
    }
}

/// One number that changes with any float that is captured.
fn captured_sum(shader: &Shader, captured: &[String]) -> String {
    let is_captured = |it: &&crate::tree::Variable| {
        it.storage == Storage::Output
            && (it.qualifiers.has_layout("xfb_offset") || captured.iter().any(|name| **name == *it.name))
    };
    let vectors = shader
        .variables
        .iter()
        .filter(is_captured)
        .filter_map(|it| Some((&it.name, it.ty.shape().filter(|it| !it.is_matrix())?)));
    let parts =
        vectors.flat_map(|(name, shape)| (0..shape.rows).map(move |at| crate::rewrite::component(name, shape, at)));
    parts.zip(10..).fold("0.0".to_owned(), |sum, (part, weight)| format!("{sum} + float({part}) * {weight}.0"))
}

fn vertex_main(version: Version, start: &str, captured: &str) -> String {
    // Elsewhere the host sets the size, and the shader may have declared that it has none.
    let size = if version.es { "gl_PointSize = 1.0;" } else { "" };
    let main = format!(
        "void main() {{
            {start}
            glwhy_report = vec2(glwhy_first < $NO_SITE ? 1.0 : 0.0, glwhy_task.z < 0.0 ? $VERTEX : glwhy_operand);
            if (glwhy_task.x == $Captured) glwhy_report.y = {captured};
            if (glwhy_task.x > $Picture) {{ gl_Position = glwhy_dot($VERTEX); {size} }}
            else if (glwhy_fuel < 0.0) gl_Position = vec4(4.0, 4.0, 4.0, 1.0);
        }}\n"
    );
    expand(&main, ShaderStage::Vertex, version)
}

fn guard_operations(shader: &Shader, sites: &[Site], guards: &mut Guards) {
    let [mut by_operation, mut values]: [BTreeMap<ExprId, Vec<Site>>; 2] = Default::default();
    for site in sites {
        match site.subject {
            Subject::Operation(expr) => by_operation.entry(expr).or_default().push(*site),
            Subject::Value(expr) => values.entry(expr).or_default().push(*site),
            Subject::Unset(_) | Subject::Outputs => {}
        }
    }
    if !values.is_empty() {
        guards.helpers += halves::HELPERS;
    }
    for expr in shader.expr_ids() {
        match (&shader[expr].kind, by_operation.get(&expr)) {
            (_, Some(sites)) => guards.add(expr, sites),
            (ExprKind::Call(Callee::BuiltIn("imageStore"), arguments), _) if sites::follows_images(shader) => {
                guards.add_store(expr, arguments)
            }
            _ => None,
        };
        values.get(&expr).into_iter().flatten().for_each(|site| guards.add_value(expr, site));
    }
}

/// Gives each value that may be unset one that the host chooses, and returns what does that for the globals.
fn fill_unset(shader: &Shader, sites: &[Site], edits: &mut Edits) -> String {
    let mut globals = String::new();
    for (at, unset) in sites::unset_values(shader).iter().enumerate() {
        // Without a site it is zero, as on the drivers that hide the mistake.
        let site = sites.iter().find(|it| matches!(it.subject, Subject::Unset(own) if own == at));
        let values =
            ["real", "whole"].map(|kind| format!("glwhy_unset_{kind}({}.0)", site.map_or(-1, |it| it.number as i32)));
        let values = [values[0].as_str(), values[1].as_str()];
        let variable = match unset.holder {
            Holder::Variable(variable) => variable,
            Holder::Result(function) => {
                let (ty, end) = (&shader[function].result, shader[function].tokens.end - 1);
                let (name, filling) = (shader.type_name(ty), filling(shader, "glwhy_result", ty, values));
                edits.before(end, &format!("{name} glwhy_result; {filling} return glwhy_result;"));
                continue;
            }
        };
        let (declared, name) = (&shader[variable], name_in_copy(shader, variable));
        let ty = match &declared.ty {
            Type::Array(element, _) if name == "glwhy_FragData" => Type::Array(element.clone(), Some(MOST_BUFFERS)),
            other => other.clone(),
        };
        let statements = filling(shader, name, &ty, values);
        let declares = |&it: &StmtId| matches!(&shader[it].kind, StmtKind::Declare(all) if all.contains(&variable));
        let is_in_block =
            |&it: &StmtId| shader.enclosing(it).is_some_and(|it| matches!(shader[it].kind, StmtKind::Block(_)));
        match (declared.function.and_then(|it| shader[it].body), declared.storage, ty.shape()) {
            _ if name.is_empty() || declared.initializer.is_some() => {}
            (None, Storage::Shared, _) => {
                globals +=
                    &format!("if (gl_LocalInvocationIndex == 0u) {{ {statements} }} memoryBarrierShared(); barrier();")
            }
            (None, ..) if declared.function.is_none() => globals += &statements,
            (Some(body), Storage::OutParameter, _) => edits.after(shader[body].tokens.start, &statements),
            (Some(_), Storage::Private, Some(shape)) => {
                edits.after(declared.tokens.end - 1, &format!("= {}", filler(shape, values)))
            }
            _ => {
                let declaration = shader.stmt_ids().find(declares).filter(is_in_block);
                declaration.inspect(|&it| edits.after(shader[it].tokens.end - 1, &statements));
            }
        }
    }
    globals
}

/// A discarded fragment runs on with no fuel, so that its neighbours can tell, and is discarded at the end.
fn put_off_discards(shader: &Shader, edits: &mut Edits) {
    let discards = shader.stmts.iter().filter(|it| matches!(it.kind, StmtKind::Discard));
    discards.for_each(|it| edits.replace(it.tokens.start, "glwhy_fuel = -1.0"));
}

fn drop_inactive_inputs(shader: &Shader, active: &[&str], edits: &mut Edits) {
    for variable in shader.variable_ids() {
        let declared = &shader[variable];
        let is_inactive =
            declared.storage == Storage::Input && !declared.is_built_in() && !active.contains(&&*declared.name);
        if let Some(shape) = declared.ty.shape().filter(|_| is_inactive) {
            let zero = format!("{}(0)", shape.name());
            shader.uses(variable).iter().for_each(|it| edits.replace(shader[it.name].tokens.start, &zero));
        }
    }
}
