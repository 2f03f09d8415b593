use super::prelude::*;
use crate::flow::StrayIndex;
use crate::tree::{ExprKind, Storage, Type, VariableId};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// An index that follows from the shader's own constants lies outside its array, vector or matrix.
    ///
    /// Compilers reject `lights[4]` for an array of four, but not a loop that counts to 4, nor a 4 that comes through a
    /// variable or a parameter. What is read there is undefined, and a write may spoil another variable. It is a note where
    /// the code may not run.
    ///
    /// ## Fix
    /// Indices go from 0 to one less than the length, so a loop needs `<`, not `<=`.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "uniform vec4 lamps[4];\n"
    ///      "out vec4 colour;\n"
    ///      "void main() {\n"
    ///      "    colour = vec4(0.0);\n"
    /// -    "    for (int i = 0; i <= 4; i++) colour += lamps[i];\n"
    /// +    "    for (int i = 0; i < 4; i++) colour += lamps[i];\n"
    ///      "}\n");
    /// ```
    ///
    /// > `lamps[i]` is out of range: the index reaches 4, but `lamps` has 4 elements
    "shader-index-out-of-range": Warning
};

pub(crate) fn check(accepted: &Accepted) -> Vec<Explanation> {
    // One loop that runs too far is one mistake, however many arrays it reads.
    let shader = accepted.shader;
    let mut causes = std::collections::HashSet::new();
    let mut strays: Vec<_> = shader.stray_indices().iter().collect();
    strays.sort_by_key(|it| !it.is_proven);
    strays.retain(|it| {
        let given = it.origins.last().map(|origin| origin.expr);
        causes.insert(given.or_else(|| shader[index_variable(accepted, it)?].initializer).unwrap_or(it.access))
    });
    first_few(strays.into_iter(), |it| it.is_proven).into_iter().filter_map(|it| explain(accepted, it)).collect()
}

/// The variable that is the whole index.
fn index_variable(accepted: &Accepted, stray: &StrayIndex) -> Option<VariableId> {
    accepted.shader.root(accepted.shader[stray.access].kind.operands().nth(1)?)
}

fn explain(accepted: &Accepted, stray: &StrayIndex) -> Option<Explanation> {
    let shader = accepted.shader;
    let ExprKind::Index { base, .. } = shader[stray.access].kind else { return None };
    let (access, array, value) = (accepted.text_of(stray.access), accepted.text_of(base), stray.value);
    let (one, many) = match &shader[base].ty {
        Type::Numeric(shape) if shape.is_matrix() => ("column", "columns"),
        Type::Numeric(_) => ("component", "components"),
        _ => ("element", "elements"),
    };
    let (size, last) = (counted(stray.length as usize, one, many), stray.length.saturating_sub(1));
    let is_passed = |variable: VariableId| shader[variable].storage == Storage::InParameter;
    let origins = stray.origins.iter().map(|it| {
        let verb = if is_passed(it.variable) { "is given" } else { "reaches" };
        accepted.quote_expr(it.expr, format!("`{}` {verb} {}", shader[it.variable].name, it.value))
    });
    let is = if stray.origins.iter().all(|it| is_passed(it.variable)) { "is" } else { "reaches" };
    let set = index_variable(accepted, stray).filter(|_| stray.origins.is_empty());
    let declaration = shader.root(base).filter(|_| matches!(shader[base].kind, ExprKind::Variable(_)));
    let explanation =
        Explanation::new(format!("`{access}` is out of range: the index {is} {value}, but `{array}` has {size}"))
            .line(accepted.quote_expr(stray.access, format!("index {value} is outside 0 to {last}")))
            .lines(origins)
            .lines(set.and_then(|it| accepted.quote_variable(it, format!("set to {value} here"))))
            .lines(declaration.and_then(|it| accepted.quote_variable(it, format!("has {size}"))))
            .help(format!("keep the index from 0 to {last}"));
    Some(explanation.proven(stray.is_proven))
}
