//! What some targets forbid of code that its version of GLSL has.

use crate::ShaderStage;
use crate::flow::Shader;
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, Loop, StmtKind, Storage, Tokens, Type, UnaryOp, VariableId};
use glwhy_target::Restriction::{self, *};

/// Each place that breaks a restriction, with what it does.
type Search = fn(&Shader) -> Vec<(Tokens, String)>;

/// With what the target allows, and the way round.
#[rustfmt::skip]
pub(crate) const RESTRICTIONS: &[(Restriction, Search, &str, &str)] = &[
    (
        NoGeneralLoops, general_loops, "only `for` loops that step one counter between constant bounds",
        "write `for (int i = 0; i < MOST; i++)` with a constant MOST, and leave early with `if (...) break;`",
    ),
    (
        NoGeneralIndices, general_indices, "only constants and loop counters as indices, except into a vertex shader's uniforms",
        "loop over all elements and compare the counter with the index, or look the value up in a texture",
    ),
    (
        NoFragmentHighp, fragment_highp, "no highp in fragment shaders",
        "put it under `#ifdef GL_FRAGMENT_PRECISION_HIGH`, and use mediump in the `#else`",
    ),
    (NoWebglNames, webgl_names, "no name that starts with `webgl_` or `_webgl_`", "rename it"),
    (NoDeepStructs, deep_structs, "only 4 levels of structs", "flatten the struct"),
    (NoSharedLayouts, shared_layouts, "only the `std140` layout", "use `layout(std140)`, and pad the data to match"),
    (NoChoiceOfArrays, chosen_arrays, "no arrays in `?:` or beside a comma", "use `if` and `else`"),
];

fn is_es1(shader: &Shader) -> bool {
    shader.version.es && shader.version.number == 100
}

/// The counter that a loop's start declares.
fn counter(shader: &Shader, head: &Loop) -> Option<VariableId> {
    match &shader[head.start?].kind {
        StmtKind::Declare(all) if all.len() == 1 && shader[all[0]].ty.shape()?.components() == 1 => Some(all[0]),
        _ => None,
    }
}

fn general_loops(shader: &Shader) -> Vec<(Tokens, String)> {
    let flaws = shader.stmts.iter().filter(|_| is_es1(shader)).filter_map(|stmt| match &stmt.kind {
        StmtKind::Loop(head) => loop_flaw(shader, head, stmt.tokens.start),
        _ => None,
    });
    flaws.collect()
}

fn loop_flaw(shader: &Shader, head: &Loop, keyword: u32) -> Option<(Tokens, String)> {
    use BinaryOp::*;
    let at = |expr: Option<ExprId>, flaw: &str| {
        Some((expr.map_or(keyword..keyword + 1, |it| shader[it].tokens.clone()), flaw.to_owned()))
    };
    if shader.spelling(keyword) != "for" {
        return at(None, &format!("this is a `{}` loop", shader.spelling(keyword)));
    }
    let Some(counter) = counter(shader, head) else { return at(None, "this loop does not declare one counter") };
    let is_counter = |it: ExprId| matches!(shader[it].kind, ExprKind::Variable(named) if named == counter);
    let start = shader[counter].initializer;
    if !start.is_some_and(|it| shader[it].is_constant) {
        return at(start, "this loop does not start from a constant");
    }
    match head.condition.map(|it| &shader[it].kind) {
        Some(&ExprKind::Binary {
            op: Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual,
            left,
            right,
            ..
        }) if is_counter(left) && shader[right].is_constant => {}
        _ => return at(head.condition, "this loop's condition does not compare its counter with a constant"),
    }
    match head.step.map(|it| &shader[it].kind) {
        Some(&ExprKind::Unary(UnaryOp::Increment | UnaryOp::Decrement, target)) if is_counter(target) => {}
        Some(&ExprKind::Assign { op: Some(Add | Subtract), target, value, .. })
            if is_counter(target) && shader[value].is_constant => {}
        _ => return at(head.step, "this loop does not step its counter by a constant"),
    }
    let body = &shader[head.body].tokens;
    let change = shader.uses(counter).iter().find(|it| it.writes && body.contains(&shader[it.name].tokens.start))?;
    at(Some(change.name), "this loop's body changes its counter")
}

fn general_indices(shader: &Shader) -> Vec<(Tokens, String)> {
    let counters = shader
        .stmts
        .iter()
        .filter_map(|it| if let StmtKind::Loop(head) = &it.kind { counter(shader, head) } else { None });
    let counters: Vec<_> = counters.collect();
    // Operands come first, so one pass settles all.
    let mut is_fixed = Vec::with_capacity(shader.exprs.len());
    for expr in &shader.exprs {
        let is_computed = match expr.kind {
            ExprKind::Variable(variable) => counters.contains(&variable),
            ExprKind::Call(Callee::Function(_), _) => false,
            _ => expr.kind.operands().all(|it| is_fixed[it.index()]),
        };
        is_fixed.push(expr.is_constant || is_computed);
    }
    let general = shader.exprs.iter().filter(|_| is_es1(shader)).filter_map(|expr| {
        let ExprKind::Index { base, index, .. } = expr.kind else { return None };
        let root = shader.root(base).map(|it| &shader[it]);
        let is_uniform = root.is_some_and(|it| it.storage == Storage::Uniform) && !matches!(expr.ty, Type::Opaque(_));
        let is_allowed = is_fixed[index.index()] || (shader.stage == ShaderStage::Vertex && is_uniform);
        let indexed = root.map_or_else(|| "a value".to_owned(), |it| format!("`{}`", it.name));
        (!is_allowed).then(|| (shader[index].tokens.clone(), format!("{indexed} has an index that is not constant")))
    });
    general.collect()
}

fn tokens_where(shader: &Shader, is_meant: impl Fn(&str) -> bool) -> impl Iterator<Item = Tokens> {
    (0..shader.tokens.len() as u32).filter(move |&at| is_meant(shader.spelling(at))).map(|at| at..at + 1)
}

fn fragment_highp(shader: &Shader) -> Vec<(Tokens, String)> {
    let applies = is_es1(shader) && shader.stage == ShaderStage::Fragment;
    tokens_where(shader, |it| applies && it == "highp").map(|it| (it, "it uses `highp`".into())).collect()
}

fn webgl_names(shader: &Shader) -> Vec<(Tokens, String)> {
    let found = tokens_where(shader, |it| it.strip_prefix('_').unwrap_or(it).starts_with("webgl_"));
    found.take(1).map(|it| (it.clone(), format!("it has the name `{}`", shader.spelling(it.start)))).collect()
}

fn deep_structs(shader: &Shader) -> Vec<(Tokens, String)> {
    const DEEPEST: u32 = 4;
    let mut depths = Vec::new();
    for declared in &shader.structs {
        let inner = declared.members.iter().filter_map(|it| match it.ty.innermost() {
            Type::Struct(id) => depths.get(id.index()).copied(),
            _ => None,
        });
        depths.push(inner.max().unwrap_or(0) + 1);
    }
    let is_block = |id| shader.blocks.iter().any(|it| it.members == id);
    let deep =
        shader.struct_ids().filter(|&id| depths[id.index()] == DEEPEST + 1 && !is_block(id)).map(|id| &shader[id]);
    deep.map(|it| (it.tokens.clone(), format!("`{}` has 5 levels of structs", it.name))).collect()
}

fn shared_layouts(shader: &Shader) -> Vec<(Tokens, String)> {
    let all = shader.blocks.iter().map(|it| &it.qualifiers).chain(&shader.defaults);
    let found = all.filter_map(|it| Some((it, ["shared", "packed"].into_iter().find(|key| it.has_layout(key))?)));
    found.map(|(it, key)| (it.tokens.clone(), format!("a block has the `{key}` layout"))).collect()
}

fn chosen_arrays(shader: &Shader) -> Vec<(Tokens, String)> {
    let is_choice =
        |kind: &ExprKind| matches!(kind, ExprKind::Select { .. } | ExprKind::Binary { op: BinaryOp::Comma, .. });
    let found = shader.exprs.iter().filter(|it| is_choice(&it.kind) && matches!(it.ty, Type::Array(..)));
    found.map(|it| (it.tokens.clone(), "an expression picks between arrays".into())).collect()
}
