//! Puts a guard around each risky operation.

use super::fault::Fault;
use super::halves;
use super::plan::Site;
use super::sites::{self, LARGEST_EXPONENTS};
use crate::flow::{Follow, Node, NodeSet, Shader};
use crate::rewrite::{Edits, component, spelt};
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, Scalar, Shape, Storage, Type};
use std::fmt::Write;

pub struct Guards<'a> {
    shader: &'a Shader,
    pub edits: Edits,
    /// Functions and variables that go before the shader's own code.
    pub helpers: String,
    /// The sites whose visits are counted.
    pub counted: Vec<u32>,
    spoilt: Vec<ExprId>,
    from_derivatives: Option<NodeSet>,
}

/// The operand that the host asks for.
fn asked(operands: &[String]) -> String {
    let Some((last, earlier)) = operands.split_last() else { return "0.0".to_owned() };
    let choices = earlier.iter().enumerate().map(|(at, it)| format!("glwhy_task.z == {at}.0 ? float({it}) : "));
    format!("{}float({last})", choices.collect::<String>())
}

/// Statements that give each number within `target` the value of `real` or `whole`.
pub fn filling(shader: &Shader, target: &str, ty: &Type, [real, whole]: [&str; 2]) -> String {
    match ty {
        Type::Numeric(shape) => format!("{target} = {};", filler(*shape, [real, whole])),
        Type::Struct(id) => {
            let members = shader[*id].members.iter().filter(|it| !it.name.starts_with("gl_"));
            members.map(|it| filling(shader, &format!("{target}.{}", it.name), &it.ty, [real, whole])).collect()
        }
        Type::Array(element, Some(length)) => {
            let at = format!("glwhy_i{}", target.matches('[').count());
            let each = filling(shader, &format!("{target}[{at}]"), element, [real, whole]);
            format!("for (int {at} = 0; {at} < {length}; {at}++) {{ {each} }}")
        }
        _ => String::new(),
    }
}

pub fn filler(shape: Shape, [real, whole]: [&str; 2]) -> String {
    format!("{}({})", shape.name(), if shape.scalar.is_float() { real } else { whole })
}

const REPLACEMENTS: [&str; 2] = ["glwhy_real()", "glwhy_whole()"];

impl<'a> Guards<'a> {
    pub fn new(shader: &'a Shader) -> Self {
        let (edits, helpers) = Default::default();
        Self { shader, edits, helpers, counted: Vec::new(), spoilt: Vec::new(), from_derivatives: None }
    }

    /// `sites` are all those of the operation. Its operands must have had their turn.
    pub fn add(&mut self, expr: ExprId, sites: &[Site]) -> Option<()> {
        let (shader, site) = (self.shader, sites.first()?);
        let (name, operands): (_, Vec<_>) = (format!("glwhy_{}", site.number), shader[expr].kind.operands().collect());
        match site.fault {
            Fault::Index => self.index(expr, site.number, &name),
            Fault::Texel(sides) | Fault::ImageTexel(sides) => self.texel(expr, site, &name, &operands, sides),
            Fault::Lookup => self.lookup(expr, site.number, &name, &operands),
            _ => self.operation(expr, sites, &name, &operands),
        }
    }

    /// Goes around any guard of the operation that gives the value.
    pub fn add_value(&mut self, expr: ExprId, site: &Site) {
        let (expr, name) = (&self.shader[expr], format!("glwhy_{}", site.number));
        if let Some(shape) = expr.ty.shape() {
            self.edits.wrap(&expr.tokens, &format!("{name}(("), "))");
            self.helpers += &halves::guard(site.fault, shape, &name, site.number);
        }
    }

    /// Replaces an operator or a built-in function with a function that tests the operands.
    fn operation(&mut self, expr: ExprId, sites: &[Site], name: &str, operands: &[ExprId]) -> Option<()> {
        let shader = self.shader;
        let (result, tokens) = (shader[expr].ty.shape()?, &shader[expr].tokens);
        let shapes = operands.iter().map(|&it| Some(Shape { scalar: result.scalar, ..shader[it].ty.shape()? }));
        let parameters: Vec<_> = ["a", "b", "c"].into_iter().zip(shapes.collect::<Option<Vec<_>>>()?).collect();
        let names: Vec<_> = parameters.iter().map(|it| it.0).collect();
        let (function, real) = match shader[expr].kind {
            ExprKind::Binary { op, token, .. } | ExprKind::Assign { op: Some(op), token, .. } => {
                self.edits.replace(token, ",");
                self.edits.wrap(tokens, &format!("{name}("), ")");
                ("", if op == BinaryOp::Divide { "a / b" } else { "a % b" }.to_owned())
            }
            ExprKind::Call(Callee::BuiltIn(function), _) => {
                self.edits.replace(tokens.start, name);
                (function, format!("{function}({})", names.join(", ")))
            }
            _ => return None,
        };
        let mut body = String::new();
        for site in sites {
            let (number, whole) = (site.number, filler(result, REPLACEMENTS));
            let _ = match site.fault {
                Fault::ZeroVector => write!(body, "if (dot(a, a) == 0.0 && glwhy_fault({number}.0, 0.0)) r = {whole};"),
                Fault::SingularMatrix => {
                    write!(body, "if (determinant(a) == 0.0 && glwhy_fault({number}.0, 0.0)) r = {whole};")
                }
                Fault::Derivative => {
                    self.count_visits(number);
                    write!(
                        body,
                        "if (glwhy_fuel >= 0.0) glwhy_visits_{number} += 1.0; if (glwhy_choose({number}.0)) r = {whole};"
                    )
                }
                fault => (0..result.components()).try_for_each(|at| {
                    let values: Vec<_> = parameters.iter().map(|&(name, shape)| component(name, shape, at)).collect();
                    let (test, sign) = self.test(fault, function, result.scalar, &values, operands);
                    let (target, asked) = (component("r", result, at), asked(&values[..fault.operands() as usize]));
                    let value = filler(Shape::vector(result.scalar, 1), REPLACEMENTS);
                    writeln!(body, "if (({test}) && glwhy_fault({number}.0, {asked})) {target} = {sign}{value};")
                }),
            };
        }
        let assigns = matches!(shader[expr].kind, ExprKind::Assign { .. });
        let (direction, store) = if assigns { ("inout ", "a = r;") } else { ("", "") };
        let declared: Vec<_> = parameters.iter().map(|(name, shape)| format!("{} {name}", shape.name())).collect();
        let (ty, declared) = (result.name(), declared.join(", "));
        writeln!(self.helpers, "{ty} {name}({direction}{declared}) {{ {ty} r = {real};\n{body}{store} return r; }}")
            .ok()
    }

    /// The condition on one component's operands, and what gives an infinity its sign.
    fn test(
        &mut self,
        fault: Fault,
        function: &str,
        scalar: Scalar,
        values: &[String],
        operands: &[ExprId],
    ) -> (String, String) {
        let [a, b, c] = [0, 1, 2].map(|at| values.get(at).map_or("", String::as_str));
        let test = match (fault, function) {
            (Fault::Negative, _) => format!("{a} < 0.0"),
            (Fault::OutsideDomain, "acosh") => format!("{a} < 1.0"),
            (Fault::OutsideDomain, "atanh") => format!("abs({a}) >= 1.0"),
            (Fault::OutsideDomain, _) => format!("abs({a}) > 1.0"),
            (Fault::Power, _) => format!("{a} < 0.0 || ({a} == 0.0 && {b} <= 0.0)"),
            (Fault::ByZero, _) if function == "mod" || !scalar.is_float() => format!("{b} == {}(0)", scalar.names().0),
            (Fault::ByZero | Fault::AngleOfNothing, _) => format!("{a} == 0.0 && {b} == 0.0"),
            (Fault::InfiniteQuotient, _) => return (format!("{b} == 0.0 && abs({a}) > 0.0"), format!("sign({a}) * ")),
            (Fault::Overflow, "exp") => format!("{a} > {:?}", LARGEST_EXPONENTS[0]),
            (Fault::Overflow, "exp2") => format!("{a} > {:?}", LARGEST_EXPONENTS[1]),
            (Fault::Bounds, _) => format!("{b} > {c}"),
            // Antialiasing makes the edges equal wherever a field is flat, and every driver then gives a step.
            (Fault::Edges, _) if operands[..2].iter().any(|&it| self.comes_from_derivative(it)) => {
                format!("{a} > {b} || ({a} == {b} && {c} == {a})")
            }
            (Fault::Edges, _) => format!("{a} >= {b}"),
            _ => format!("{a} == 0.0"),
        };
        (test, String::new())
    }

    fn comes_from_derivative(&mut self, expr: ExprId) -> bool {
        let shader = self.shader;
        let is_one = |&it: &ExprId| matches!(shader[it].kind, ExprKind::Call(Callee::BuiltIn(name), _) if sites::is_derivative(name));
        let find = || shader.dependants(shader.expr_ids().filter(is_one).map(Node::Value), Follow::Data);
        self.from_derivatives.get_or_insert_with(find).contains(Node::Value(expr))
    }

    fn count_visits(&mut self, number: u32) {
        self.counted.push(number);
        self.helpers += &format!("float glwhy_visits_{number} = 0.0;\n");
    }

    /// In place of an undefined level, the lookup takes the finest or the coarsest.
    fn lookup(&mut self, expr: ExprId, number: u32, name: &str, arguments: &[ExprId]) -> Option<()> {
        let shader = self.shader;
        let ExprKind::Call(Callee::BuiltIn(function), _) = shader[expr].kind else { return None };
        match arguments.get(sites::bias_position(shader, function, arguments)?) {
            Some(&bias) => self.edits.wrap(&shader[bias].tokens, &format!("{name}(("), "))"),
            None => self.edits.before(shader[expr].tokens.end - 1, &format!(", {name}(0.0)")),
        }
        self.count_visits(number);
        let extreme = "glwhy_change.z > 1.0 ? 15.0 : -15.0";
        let body = format!("glwhy_visits_{number} += 1.0; return !glwhy_choose({number}.0) ? bias : {extreme};");
        writeln!(self.helpers, "float {name}(float bias) {{ {body} }}").ok()
    }

    /// The index is always brought into range. What is read there is replaced, or else another element is taken.
    fn index(&mut self, expr: ExprId, number: u32, name: &str) -> Option<()> {
        let shader = self.shader;
        let ExprKind::Index { base, index, open } = shader[expr].kind else { return None };
        let length = shader[base].ty.length();
        let length =
            length.map_or_else(|| format!("{}.length()", spelt(shader, &shader[base].tokens)), |it| it.to_string());
        self.edits.wrap(&(open + 1..shader[expr].tokens.end - 1), &format!("{name}(("), &format!("), {length})"));
        let whole = shader.whole_of(expr);
        let found = shader.root(whole).and_then(|root| shader.uses(root).iter().find(|it| it.whole == whole));
        let is_input = shader.root(whole).is_some_and(|it| shader[it].storage == Storage::Input);
        let is_value = found.is_none_or(|it| it.reads && !it.writes) && !is_input;
        let on_fault =
            if is_value && self.spoil(whole).is_some() { "glwhy_pending = true;" } else { "at = glwhy_whole();" };
        let (ty, asked) = (shader[index].ty.shape()?.name(), asked(&["i".into(), "n".into()]));
        let body = format!(
            "int at = int(i); if (at < 0 || at >= n) {{ glwhy_note({number}.0, {asked}); if (glwhy_choose({number}.0)) {on_fault} }}
            return at >= n ? (n > 0 ? n - 1 : 0) : at < 0 ? 0 : at;"
        );
        writeln!(self.helpers, "int {name}({ty} i, int n) {{ {body} }}").ok()
    }

    fn texel(&mut self, expr: ExprId, site: &Site, name: &str, arguments: &[ExprId], sides: u8) -> Option<()> {
        let (shader, number, is_image) = (self.shader, site.number, site.fault != Fault::Texel(sides));
        let level =
            sites::level_of(shader, arguments).filter(|_| !is_image).map(|it| spelt(shader, &shader[it].tokens));
        let measure = if is_image { "imageSize" } else { "textureSize" };
        let (size, outside, operands) = self.bounds(measure, arguments, level.as_deref(), sides)?;
        let shape = Shape { scalar: Scalar::Int, ..shader[arguments[1]].ty.shape()? };
        let has_offset = matches!(shader[expr].kind, ExprKind::Call(Callee::BuiltIn("texelFetchOffset"), _));
        let offset = if has_offset { spelt(shader, &shader[*arguments.last()?].tokens) } else { "0".to_owned() };
        let rest = format!(") + ({offset}), {size}, {}) - ({offset})", level.as_deref().unwrap_or("0"));
        self.edits.wrap(&shader[arguments[1]].tokens, &format!("{name}(("), &rest);
        self.spoil(expr)?;
        let (ty, sized) = (shape.name(), Shape::vector(Scalar::Int, sides).name());
        let asked = asked(&[operands, vec!["level".into()]].concat());
        let body =
            format!("if ({outside}) {{ glwhy_note({number}.0, {asked}); glwhy_pending = glwhy_choose({number}.0); }}");
        writeln!(self.helpers, "{ty} {name}({ty} p, {sized} n, int level) {{ {body} return p; }}").ok()
    }

    /// What gives the size `n` of a texture, the test of whether `p` lies outside it, and their components.
    fn bounds(
        &self,
        measure: &str,
        arguments: &[ExprId],
        level: Option<&str>,
        sides: u8,
    ) -> Option<(String, String, Vec<String>)> {
        let (shader, sized) = (self.shader, Shape::vector(Scalar::Int, sides));
        let (opaque, shape) =
            (spelt(shader, &shader[*arguments.first()?].tokens), shader[*arguments.get(1)?].ty.shape()?);
        let size =
            format!("{}({measure}({opaque}{}))", sized.name(), level.map_or_else(String::new, |it| format!(", {it}")));
        let [p, n] =
            [("p", shape), ("n", sized)].map(|(name, shape)| (0..sides).map(move |at| component(name, shape, at)));
        let outside: Vec<_> = p.clone().zip(n.clone()).map(|(p, n)| format!("{p} < 0 || {p} >= {n}")).collect();
        Some((size, outside.join(" || "), p.chain(n).collect()))
    }

    /// Adds what `imageStore` is given to a digest, unless GL drops it for lying outside the image.
    pub fn add_store(&mut self, expr: ExprId, arguments: &[ExprId]) -> Option<()> {
        let (shader, name) = (self.shader, format!("glwhy_store_{}", expr.0));
        let sides = sites::sides(shader, *arguments.first()?, *arguments.get(1)?)?;
        let (size, outside, operands) = self.bounds("imageSize", arguments, None, sides)?;
        let layout = &shader[shader.root(arguments[0])?].qualifiers.layout;
        let format = layout.iter().map(|it| &*it.0).find(|it| it.starts_with('r') && it.contains(char::is_numeric));
        let channels =
            format.map_or(4, |it| it.matches(['r', 'g', 'b', 'a']).count() - usize::from(it.ends_with("snorm")));
        let is_clamped = !format.is_some_and(|it| it.ends_with('f'));
        self.edits.wrap(&shader[arguments[1]].tokens, &format!("{name}(("), &format!("), {size})"));
        self.edits.wrap(&shader[*arguments.last()?].tokens, "glwhy_stored((", &format!("), {channels}, {is_clamped})"));
        let ty = Shape { scalar: Scalar::Int, ..shader[arguments[1]].ty.shape()? }.name();
        let texel =
            operands[..sides.into()].iter().fold("0u".to_owned(), |all, it| format!("glwhy_mix({all}, uint({it}))"));
        let (sized, body) = (
            Shape::vector(Scalar::Int, sides).name(),
            format!("glwhy_is_inside = !({outside}); glwhy_texel = {texel};"),
        );
        writeln!(self.helpers, "{ty} {name}({ty} p, {sized} n) {{ {body} return p; }}").ok()
    }

    /// Lets a guard within an expression replace its value. `None` if no function can take and return its type.
    fn spoil(&mut self, expr: ExprId) -> Option<()> {
        let (shader, ty) = (self.shader, &self.shader[expr].ty);
        let function = shader[shader.function_of(expr)?].tokens.start;
        if !self.spoilt.contains(&expr) {
            if matches!(ty, Type::Array(..)) || !self.can_pass(ty, function) {
                return None;
            }
            self.spoilt.push(expr);
            let (name, ty, filling) =
                (format!("glwhy_read_{}", expr.0), shader.type_name(ty), filling(shader, "v", ty, REPLACEMENTS));
            let body =
                format!("if (glwhy_pending) {{ glwhy_chosen = true; {filling} }} glwhy_pending = false; return v;");
            self.edits.before(function, &format!("{ty} {name}({ty} v) {{ {body} }}\n"));
            self.edits.wrap(&shader[expr].tokens, &format!("{name}("), ")");
        }
        Some(())
    }

    fn can_pass(&self, ty: &Type, before: u32) -> bool {
        match ty {
            Type::Numeric(_) => true,
            Type::Array(element, length) => length.is_some() && self.can_pass(element, before),
            Type::Struct(id) => {
                let (declared, is_block) = (&self.shader[*id], self.shader.blocks.iter().any(|it| it.members == *id));
                let is_named = !is_block && !declared.name.is_empty() && (1..=before).contains(&declared.tokens.end);
                is_named && declared.members.iter().all(|it| self.can_pass(&it.ty, before))
            }
            Type::Void | Type::Opaque(_) => false,
        }
    }
}
