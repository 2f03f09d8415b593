//! Finds the `mediump` values that 16 bits may not hold, and writes the guards that round them.

use super::fault::Fault;
use super::ranges::Ranges;
use crate::ShaderStage;
use crate::flow::{Node, Runs, Shader};
use crate::rewrite::component;
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, Qualifiers, Scalar, Shape, Storage, Type};

/// Below this, 16 bits are never wrong by more than an eighth.
const SAFE: f64 = 256.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precision {
    /// That of a constant, which takes its neighbours'.
    Open,
    /// `mediump` or `lowp`.
    Half,
    High,
}

impl Precision {
    fn named(word: &str) -> Option<Self> {
        match word {
            "highp" => Some(Self::High),
            "mediump" | "lowp" => Some(Self::Half),
            _ => None,
        }
    }
}

/// A `precision` statement, from its token to the end of its scope.
struct Default {
    tokens: std::ops::Range<u32>,
    is_for_floats: bool,
    precision: Precision,
}

struct Precisions<'a> {
    shader: &'a Shader,
    defaults: Vec<Default>,
    /// By expression.
    known: Vec<Precision>,
}

impl<'a> Precisions<'a> {
    fn of(shader: &'a Shader) -> Self {
        let (mut defaults, mut scopes, end) = (Vec::<Default>::new(), Vec::new(), shader.tokens.len() as u32);
        for at in 0..end {
            match shader.spelling(at) {
                "{" => scopes.push(defaults.len()),
                "}" => defaults[scopes.pop().unwrap_or(0)..]
                    .iter_mut()
                    .for_each(|it| it.tokens.end = it.tokens.end.min(at)),
                "precision" if at + 2 < end && matches!(shader.spelling(at + 2), "float" | "int") => {
                    let (tokens, is_for_floats) = (at..end, shader.spelling(at + 2) == "float");
                    defaults.extend(Precision::named(shader.spelling(at + 1)).map(|precision| Default {
                        tokens,
                        is_for_floats,
                        precision,
                    }));
                }
                _ => {}
            }
        }
        let mut all = Self { shader, defaults, known: Vec::new() };
        for expr in shader.expr_ids() {
            all.known.push(all.work_out(expr));
        }
        all
    }

    fn declared(&self, qualifiers: &Qualifiers, ty: &Type, token: u32) -> Precision {
        let scalar = ty.innermost().shape().map(|it| it.scalar).filter(|&it| it != Scalar::Bool);
        let by_default = || {
            let is_float = scalar?.is_float();
            let stated = self.defaults.iter().rfind(|it| it.is_for_floats == is_float && it.tokens.contains(&token));
            let is_fragment = self.shader.stage == ShaderStage::Fragment;
            Some(stated.map_or(if is_fragment { Precision::Half } else { Precision::High }, |it| it.precision))
        };
        qualifiers.words.iter().find_map(|it| Precision::named(it)).or_else(by_default).unwrap_or(Precision::Open)
    }

    /// Those of its operands must be known.
    fn work_out(&self, id: ExprId) -> Precision {
        let (shader, expr) = (self.shader, &self.shader[id]);
        match expr.kind {
            _ if expr.ty.shape().is_some_and(|it| it.scalar == Scalar::Bool) => Precision::Open,
            ExprKind::Variable(it) if shader[it].is_built_in() => {
                let is_half = &*shader[it].name == "gl_FragCoord" && shader.version.number == 100;
                if is_half { Precision::Half } else { Precision::High }
            }
            ExprKind::Variable(it) => self.declared(&shader[it].qualifiers, &shader[it].ty, shader[it].tokens.start),
            ExprKind::Member(base, at) => {
                let Type::Struct(declared) = shader[base].ty else { return Precision::High };
                let member = &shader[declared].members[at as usize];
                if member.tokens.is_empty() {
                    Precision::High
                } else {
                    self.declared(&member.qualifiers, &member.ty, member.tokens.start)
                }
            }
            ExprKind::Call(Callee::Function(function), _) => {
                let name = shader[function].name_token;
                let stated = name.checked_sub(2).and_then(|at| Precision::named(shader.spelling(at)));
                stated.unwrap_or_else(|| self.declared(&Qualifiers::default(), &expr.ty, name))
            }
            // The result of a lookup or a conversion of bits is what the texture or the function makes it.
            ExprKind::Call(Callee::BuiltIn(name), _)
                if ["tex", "image", "pack", "Bits", "atomic"].iter().any(|it| name.contains(it)) =>
            {
                let is_colour = name.starts_with("tex") && !name.contains("Size") && !self.has_high_sampler(id);
                if is_colour { Precision::Open } else { Precision::High }
            }
            ExprKind::Index { base, .. } | ExprKind::Assign { target: base, .. } => self.known[base.index()],
            ExprKind::Binary { op: BinaryOp::ShiftLeft | BinaryOp::ShiftRight, left, .. } => self.known[left.index()],
            _ => expr.kind.operands().map(|it| self.known[it.index()]).max().unwrap_or(Precision::Open),
        }
    }

    /// It errs towards yes.
    fn has_high_sampler(&self, call: ExprId) -> bool {
        let shader = self.shader;
        let is_high = |at: u32| shader.spelling(at) == "highp" && shader.spelling(at + 1).contains("sampler");
        let sampler = shader[call].kind.operands().next().and_then(|it| shader.root(it));
        sampler.is_none_or(|it| {
            shader[it].qualifiers.has("highp") || (0..shader[it].tokens.start.saturating_sub(1)).any(is_high)
        })
    }

    /// Whether its value is stored in a variable that has only 16 bits.
    fn is_narrowed(&self, expr: ExprId) -> bool {
        let shader = self.shader;
        match shader.parent(expr).map(|it| &shader[it].kind) {
            Some(&ExprKind::Assign { op: None, target, value, .. }) => {
                value == expr && self.known[target.index()] == Precision::Half
            }
            None => shader.variables.iter().any(|it| {
                it.initializer == Some(expr)
                    && self.declared(&it.qualifiers, &it.ty, it.tokens.start) == Precision::Half
            }),
            _ => false,
        }
    }
}

/// In the order of evaluation.
pub fn find(shader: &Shader) -> Vec<(Fault, ExprId)> {
    if !shader.version.es {
        return Vec::new();
    }
    let (precisions, mut ranges, mut found) = (Precisions::of(shader), Ranges::new(shader), Vec::new());
    for id in shader.expr_ids() {
        let expr = &shader[id];
        let Some(shape) = expr.ty.shape().filter(|it| it.scalar != Scalar::Bool && !it.is_matrix()) else { continue };
        if expr.is_constant || shader.statement_of(id).is_none() || shader.runs(id) == Runs::Never {
            continue;
        }
        let (is_half, mut sites) = (precisions.known[id.index()] == Precision::Half, Vec::new());
        match expr.kind {
            ExprKind::Call(Callee::BuiltIn("normalize"), ref arguments) if is_half => {
                sites.push((Fault::HalfLength, arguments[0]))
            }
            ExprKind::Call(Callee::BuiltIn("length" | "distance"), _) if is_half => sites.push((Fault::HalfLength, id)),
            _ if is_half && may_grow(shader, id) => sites.push((Fault::HalfPrecision, id)),
            _ if !is_half && precisions.known[id.index()] == Precision::High && precisions.is_narrowed(id) => {
                sites.push((Fault::HalfPrecision, id))
            }
            _ => {}
        }
        let safe = if shape.scalar.is_float() { SAFE / 2.0 } else { 32767.0 };
        sites.retain(|&(_, it)| !shader[it].is_constant && !ranges.of(it).is_within(-safe, safe));
        let constants = expr.kind.operands().filter(|&it| is_half && is_lost_constant(shader, it));
        sites.splice(0..0, constants.map(|it| (Fault::HalfPrecision, it)));
        found.extend(sites.into_iter().filter(|_| shader.may_matter(Node::Value(id))));
    }
    found
}

/// Such as the `1e-10` that is meant to keep a divisor from being 0.
fn is_lost_constant(shader: &Shader, id: ExprId) -> bool {
    let (expr, held) = (&shader[id], 3e-8..65520.0);
    let is_float = expr.ty.shape().is_some_and(|it| it.scalar.is_float() && !it.is_matrix());
    is_float && expr.is_constant && expr.value.is_some_and(|it| it != 0.0 && !held.contains(&it.abs()))
}

/// Whether it brings a value into the shader, or can make one larger than its operands.
fn may_grow(shader: &Shader, id: ExprId) -> bool {
    use BinaryOp::*;
    match shader[id].kind {
        ExprKind::Binary { op: Add | Subtract | Multiply | Divide | ShiftLeft, .. } => true,
        ExprKind::Call(Callee::BuiltIn("dot" | "cross" | "pow" | "exp" | "exp2"), _) => true,
        _ => {
            let Some(root) = shader.root(id) else { return false };
            // `interpolateAt*` takes the variable itself.
            let is_named = shader.parent(id).is_some_and(|it| matches!(shader[it].kind, ExprKind::Call(Callee::BuiltIn(name), _) if name.starts_with("interpolate")));
            let is_read = shader.uses(root).iter().any(|it| it.whole == id && !it.writes);
            let is_from_outside =
                matches!(shader[root].storage, Storage::Input | Storage::Uniform | Storage::InParameter);
            is_read && !is_named && (is_from_outside || shader.is_written(root))
        }
    }
}

/// What all guards of a shader share. The host sets `glwhy_change.z` to infinity to have values rounded.
pub const HELPERS: &str = "
float glwhy_half(float v) {
    if (abs(v) >= 65520.0) return sign(v) * glwhy_change.z;
    float unit = exp2(max(floor(log2(max(abs(v), 1e-30))), -14.0) - 10.0);
    return floor(v / unit + 0.5) * unit;
}
bool glwhy_is_rounded(float site, float v, bool is_lost) {
    if (is_lost) glwhy_note(site, v);
    return is_lost && glwhy_choose(site) && glwhy_change.z > 0.0;
}
bool glwhy_is_lost(float v) { return abs(v) > 256.0 ? abs(v) >= 65520.0 || glwhy_half(v) != v : v != 0.0 && abs(v) < 2.9e-8; }
";

/// A function of this name that returns its argument, or what 16 bits make of it.
pub fn guard(fault: Fault, shape: Shape, name: &str, site: u32) -> String {
    let of_component = |at| {
        let value = component("a", shape, at);
        let (test, rounded) = match shape.scalar {
            Scalar::Int => (format!("abs(float({value})) > 32767.0"), format!("{value} / 65536")),
            Scalar::Uint => (format!("{value} > 65535u"), format!("{value} & 65535u")),
            _ => (format!("glwhy_is_lost({value})"), format!("glwhy_half({value})")),
        };
        format!("if (glwhy_is_rounded({site}.0, float({value}), {test})) {value} = {rounded};\n")
    };
    let body = match fault {
        Fault::HalfLength => {
            format!("if (glwhy_is_rounded({site}.0, length(a), dot(a, a) >= 65520.0)) a *= glwhy_change.z;")
        }
        _ => (0..shape.rows).map(of_component).collect(),
    };
    format!("{0} {name}({0} a) {{ {body} return a; }}\n", shape.name())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;

    fn guarded(declarations: &str, colour: &str) -> Vec<String> {
        let text =
            format!("#version 300 es\n{declarations}\nout lowp vec4 c;\nvoid main() {{ c = vec4(fract({colour})); }}");
        let source = Source::from_text(ShaderStage::Fragment, &text);
        let shader = source.shader().unwrap();
        find(shader).into_iter().map(|it| text[shader.place(shader[it.1].tokens.clone())].to_owned()).collect()
    }

    #[test]
    fn an_operation_has_the_highest_precision_of_its_operands() {
        let mixed = "precision mediump float; uniform highp float time; uniform float speed;";
        assert_eq!(guarded(mixed, "time * speed"), ["speed"]);
        assert_eq!(guarded(mixed, "speed * 2.0"), ["speed", "speed * 2.0"]);
        assert_eq!(guarded(mixed, "sin(speed) * 2.0"), ["speed"]);
        assert!(guarded("precision highp float; uniform float time;", "time * time").is_empty());
        assert_eq!(guarded("precision highp float; uniform int seed;", "float(seed)"), ["seed"]);
    }
}
