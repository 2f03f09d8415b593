use super::prelude::*;
use crate::flow::{Node, Runs, Shader};
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, Loop, StmtKind, Type, UnaryOp};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A division of integers can only give 0, and its result is used as a float.
    ///
    /// Dividing one integer by another drops the fraction before anything is converted, so `1 / 2` is 0, and so is
    /// `float(i / n)` in a loop that keeps `i` below `n`. It is a note where the numbers are named settings, which may give 0
    /// on purpose.
    ///
    /// ## Fix
    /// Divide floats: `1.0 / 2.0`, or `float(i) / float(n)`.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "uniform vec4 tint;\n"
    ///      "out vec4 colour;\n"
    /// -    "void main() { colour = tint * (1 / 2); }\n");
    /// +    "void main() { colour = tint * (1.0 / 2.0); }\n");
    /// ```
    ///
    /// > `1 / 2` is always 0: it is an integer division
    "shader-division-gives-zero": Warning
};

/// Looking at a suspect takes time in proportion to the shader.
const MOST_SUSPECTS: usize = 32;

pub(crate) fn check(accepted: &Accepted) -> Vec<Explanation> {
    let shader = accepted.shader;
    let suspects = shader.expr_ids().filter_map(|expr| {
        let ExprKind::Binary { op: BinaryOp::Divide, left, right, .. } = shader[expr].kind else { return None };
        let is_integer = shader[expr].ty.shape().is_some_and(|it| it.scalar.is_integer() && it.components() == 1);
        let is_possible = shader[expr].value.is_none_or(|it| it == 0.0) && shader.runs(expr) != Runs::Never;
        (is_integer && is_possible && is_used_as_float(shader, expr)).then_some((expr, left, right))
    });
    let explained = suspects.take(MOST_SUSPECTS).filter_map(|(expr, left, right)| explain(accepted, expr, left, right));
    first_few(explained, |it| !it.harmless)
}

fn explain(accepted: &Accepted, division: ExprId, left: ExprId, right: ExprId) -> Option<Explanation> {
    let shader = accepted.shader;
    let is_spelt_out = |it: ExprId| accepted.text_of(it).trim_start_matches(['-', ' ']).starts_with(char::is_numeric);
    let (is_plain, test) = match (shader[left].value, shader[right].value, shader.counter_named_by(left)) {
        (Some(top), Some(bottom), _) if top != 0.0 && top.abs() < bottom.abs() => {
            (is_spelt_out(left) || is_whole_macro(accepted, division), None)
        }
        (_, _, Some(counter)) if counter.turns < 2 => return None,
        _ if let Some(test) = test_that_keeps_below(shader, left, right) => (true, Some(test)),
        (_, Some(bottom), Some(counter)) if counter.bounds().1.max(-counter.bounds().0) < bottom.abs() => {
            (is_spelt_out(right), Some(counter.test))
        }
        _ => return None,
    };
    if !shader.may_matter(Node::Value(division)) || has_remainder_too(shader, left, right) {
        return None;
    }
    let [whole, top, bottom] = [division, left, right].map(|it| accepted.text_of(it));
    let as_float = |it: &str| if it.parse::<i64>().is_ok() { format!("{it}.0") } else { format!("float({it})") };
    // In a macro's body, the operands have no text of their own.
    let help = match top == bottom {
        true => "write both numbers with a decimal point".into(),
        false => format!("divide floats: `{} / {}`", as_float(&top), as_float(&bottom)),
    };
    let explanation =
        Explanation::new(format!("`{whole}` is always 0: it is an integer division, which drops the fraction"))
            .line(accepted.quote_expr(division, "both sides are integers, so this is 0 before it becomes a float"))
            .lines(test.map(|it| accepted.quote_expr(it, format!("this keeps `{top}` below `{bottom}`"))));
    Some(explanation.help(help).proven(is_plain))
}

/// As in `#define HALF (1 / 2)`, but not `#define RADIUS (SIZE / 2)`.
fn is_whole_macro(accepted: &Accepted, division: ExprId) -> bool {
    let spelt: String = accepted.shader[division].tokens.clone().map(|it| accepted.shader.spelling(it)).collect();
    let mut definitions = accepted.source.text().lines().filter(|line| line.contains("define"));
    spelt.starts_with(char::is_numeric) && definitions.any(|line| line.replace([' ', '\t'], "").contains(&spelt))
}

fn is_used_as_float(shader: &Shader, mut expr: ExprId) -> bool {
    let is_float = |ty: &Type| ty.innermost().shape().is_some_and(|it| it.scalar.is_float());
    while let Some(parent) = shader.parent(expr) {
        let gives_float = is_float(&shader[parent].ty);
        match shader[parent].kind {
            // A product with 0 is 0 too.
            ExprKind::Unary(UnaryOp::Minus, _) | ExprKind::Binary { op: BinaryOp::Multiply, .. } if !gives_float => {}
            ExprKind::Binary { left, right, .. } => return is_float(&shader[left].ty) || is_float(&shader[right].ty),
            ExprKind::Call(Callee::Function(function), ref arguments) => {
                let mut pairs = arguments.iter().zip(&shader[function].parameters);
                return pairs.any(|(&argument, &parameter)| argument == expr && is_float(&shader[parameter].ty));
            }
            ExprKind::Call(Callee::BuiltIn(name), _) => {
                return gives_float
                    && !["tex", "image", "interpolate", "ldexp", "intBits"].iter().any(|it| name.contains(it));
            }
            ExprKind::Index { .. } => return false,
            _ => return gives_float,
        }
        expr = parent;
    }
    match shader.statement_of(expr).map(|it| &shader[it].kind) {
        Some(StmtKind::Return(_)) => shader.function_of(expr).is_some_and(|it| is_float(&shader[it].result)),
        Some(StmtKind::Declare(variables)) => is_float(&shader[variables[0]].ty),
        Some(_) => false,
        None => {
            // Variables are in the order of the text, apart from built-in ones.
            let end = shader[expr].tokens.end;
            let mut globals = shader.variables.iter().take_while(|it| it.tokens.start < end);
            globals.any(|it| it.initializer == Some(expr) && is_float(&it.ty))
        }
    }
}

/// The condition of a loop such as `for (int i = 0; i < n; i++)` around `i / n`.
fn test_that_keeps_below(shader: &Shader, top: ExprId, bottom: ExprId) -> Option<ExprId> {
    let ExprKind::Variable(counter) = shader[top].kind else { return None };
    let first = shader[shader[counter].initializer?].value?;
    let is_fixed = shader[bottom].value.is_some() || shader.root(bottom).is_some_and(|it| !shader.is_written(it));
    shader.statements_around(top).skip(1).find_map(|stmt| {
        let StmtKind::Loop(Loop { start, condition, step, body, .. }) = shader[stmt].kind else { return None };
        let ExprKind::Binary { op: BinaryOp::Less, left, right, .. } = shader[condition?].kind else { return None };
        let rises = matches!(shader[step?].kind, ExprKind::Unary(UnaryOp::Increment, _));
        let is_own = shader[start?].tokens.contains(&shader[counter].tokens.start);
        let matches = shader.is_spelt_alike(left, top) && shader.is_spelt_alike(right, bottom);
        condition
            .filter(|_| first >= 0.0 && rises && is_own && is_fixed && matches && !shader.is_changed_in(counter, body))
    })
}

/// With `i % n` beside it, `i / n` is the row of a grid that happens to have only one.
fn has_remainder_too(shader: &Shader, top: ExprId, bottom: ExprId) -> bool {
    let converted = |expr: ExprId| match &shader[expr].kind {
        ExprKind::Call(Callee::Constructor, arguments) => arguments.first().copied().unwrap_or(expr),
        _ => expr,
    };
    let is_alike = |one, other| {
        shader.is_spelt_alike(one, other) || shader[one].value.is_some() && shader[one].value == shader[other].value
    };
    shader.exprs.iter().any(|expr| {
        let (left, right) = match expr.kind {
            ExprKind::Binary { op: BinaryOp::Remainder, left, right, .. } => (left, right),
            ExprKind::Call(Callee::BuiltIn("mod"), ref pair) if pair.len() == 2 => {
                (converted(pair[0]), converted(pair[1]))
            }
            _ => return false,
        };
        is_alike(left, top) && is_alike(right, bottom)
    })
}
