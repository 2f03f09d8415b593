//! The parts of the language that a shader uses, and which of them a target lacks.

use super::Ported;
use crate::ShaderStage;
use crate::flow::Shader;
use crate::language::{Feature, Version, replacement_for};
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, Qualifiers, StmtKind, Storage, Tokens, Type, UnaryOp, Variable};
use glwhy_target::{Api, Restriction};

/// For each `form:` of [`Feature`]: what to call it, and what to do without it.
#[rustfmt::skip]
const FORMS: &[(&str, &str, &str)] = &[
    ("array-value", "an array as a value", "assign the elements one by one"),
    ("array-of-arrays", "an array of arrays", "use one array, and compute the index"),
    ("bit-operator", "`%` or an operator on bits", "compute with floats, as with `mod` and `floor`"),
    ("compute-stage", "a compute shader", "do the work in a fragment shader, or with transform feedback"),
    ("float-suffix", "the suffix `f` on a number", "leave it out"),
    ("geometry-stage", "a geometry shader", "make the extra vertices with instancing, or in the program"),
    ("initialiser-list", "an initialiser in braces", "use a constructor, as in `float[](1.0, 2.0)`"),
    ("int-as-float", "an integer where a float is needed", "write `1.0` for `1`, and convert with `float()`"),
    ("io-block", "an `in` or `out` block", "declare its members as separate variables"),
    ("later-frag-data", "`gl_FragData` past element 0", "use GLSL ES 3.00's `out` variables, or draw several passes"),
    ("sampler-index", "a sampler index that is not constant", "pick with `if` or `switch`, or use an array texture"),
    ("tessellation-stage", "a tessellation shader", "subdivide the mesh in the program"),
    ("uniform-block", "a uniform block", "declare its members as plain uniforms"),
    ("uniform-initialiser", "a uniform's initial value", "set it with glUniform*"),
    ("uniform-location", "`layout(location)` on a uniform", "leave it out, and call glGetUniformLocation"),
    ("varying-location", "`layout(location)` between stages", "leave it out, and give both sides the same name"),
];

/// What to do without a word.
const WAYS_ROUND: &[(&str, &str)] = &[
    ("binding", "leave it out; set a sampler with glUniform1i, and a block with glUniformBlockBinding"),
    ("location", "leave it out, and call glBindAttribLocation before the link"),
    ("buffer", "keep the data in a uniform block or a texture"),
    ("std430", "use a uniform block with `std140`"),
    ("in", "write `attribute` in a vertex shader, and `varying` in a fragment shader"),
    ("out", "write `varying` in a vertex shader, and use `gl_FragColor` in a fragment shader"),
    ("texture", "call `texture2D` or `textureCube`"),
    ("textureSize", "pass the size as a uniform"),
    ("inverse", "pass the inverse as a uniform"),
    ("fma", "write `a * b + c`"),
];

/// A use of something that the target lacks.
pub(crate) struct Lack {
    pub tokens: Tokens,
    /// Such as "`binding`".
    pub what: String,
    /// Such as "needs GLSL 4.20".
    pub why: String,
    pub help: String,
    pub is_stage: bool,
}

/// The first use of each thing that the target's version of the shader would lack.
pub(crate) fn lacks(ported: &Ported) -> Vec<Lack> {
    let Some(accepted) = ported.accepted() else { return Vec::new() };
    let (mut found, extensions) = (Vec::<Lack>::new(), ported.extensions());
    for (word, tokens) in uses(accepted.shader) {
        let lack = dropped(ported, &word, &tokens).or_else(|| too_new(ported, &extensions, &word, &tokens));
        // Without the stage, the rest does not matter.
        if lack.is_some() && word.ends_with("-stage") {
            return lack.into_iter().map(|it| Lack { is_stage: true, ..it }).collect();
        }
        found.extend(lack.filter(|lack| found.iter().all(|it| it.what != lack.what)));
    }
    found.sort_by_key(|lack| lack.tokens.start);
    found
}

fn dropped(ported: &Ported, word: &str, tokens: &Tokens) -> Option<Lack> {
    let (target, version) = (ported.target, ported.version_there());
    let is_moved = !ported.has_version() && target.api != Api::Compatibility;
    let instead = replacement_for(word, version, ported.source.stage());
    let instead = instead.filter(|_| is_moved || (target.has(Restriction::NoDeprecatedGlsl) && !version.es))?;
    let (what, why) = (format!("`{word}`"), "belongs to older GLSL".to_owned());
    Some(Lack { tokens: tokens.clone(), what, why, help: format!("replace `{word}` with {instead}"), is_stage: false })
}

fn too_new(ported: &Ported, enabled: &[(String, bool)], word: &str, tokens: &Tokens) -> Option<Lack> {
    let (version, bare) = (ported.version_there(), word.rsplit(':').next()?);
    let feature = Feature::named(word).or_else(|| Feature::named(bare)).filter(|it| !it.is_in(version))?;
    let extensions: Vec<_> = feature.extensions(version.es).collect();
    let asked = |is_there| enabled.iter().any(|it| it.1 == is_there && extensions.contains(&it.0));
    // Many extensions give more than the table knows, so any that the target has may be the source.
    let may_be_given = ported.has_version() && enabled.iter().any(|it| it.1) && !asked(false);
    let offered = extensions.iter().find(|it| ported.target.extensions.contains(*it));
    let needs_no_directive = offered.is_some_and(|it| it == "GL_ARB_texture_rectangle");
    if asked(true) || may_be_given || needs_no_directive {
        return None;
    }
    let first = feature.since(version.es);
    let to_test = extensions.iter().find(|it| ported.target.name_of_extension(it).is_some());
    let named = to_test.and_then(|it| ported.target.name_of_extension(it));
    let ways: Vec<_> = first.iter().map(Version::to_string).chain(named.clone()).collect();
    let why =
        if ways.is_empty() { "is in no version of GLSL ES".into() } else { format!("needs {}", ways.join(" or ")) };
    let form = FORMS.iter().find(|it| word.starts_with("form:") && it.0 == bare);
    let way_round = form.map(|it| it.2).or(WAYS_ROUND.iter().find(|it| it.0 == bare).map(|it| it.1));
    let help = match (first.filter(|&it| ported.target.languages.contains(&it.into())), offered, way_round) {
        (Some(first), ..) => format!("start the shader with `{}`", first.directive()),
        (_, Some(extension), _) => format!("add `#extension {extension} : require`"),
        (.., Some(way_round)) => way_round.to_owned(),
        _ => to_test.map_or("do without it on this target".to_owned(), |it| {
            format!("put it under `#ifdef {it}`, and do without it in the `#else`")
        }),
    };
    Some(Lack {
        tokens: tokens.clone(),
        what: form.map_or_else(|| format!("`{bare}`"), |it| it.1.into()),
        why,
        help,
        is_stage: false,
    })
}

/// Words as [`Feature`] lists them, each with its place.
fn uses(shader: &Shader) -> Vec<(String, Tokens)> {
    let mut found = Vec::new();
    let stage = match shader.stage {
        ShaderStage::Geometry => Some("form:geometry-stage"),
        ShaderStage::TessControl | ShaderStage::TessEvaluation => Some("form:tessellation-stage"),
        ShaderStage::Compute => Some("form:compute-stage"),
        ShaderStage::Vertex | ShaderStage::Fragment => None,
    };
    let main = shader.main().map(|main| shader[main].name_token);
    found.extend(stage.zip(main).map(|(stage, at)| (stage.to_owned(), at..at + 1)));
    for variable in shader.variables.iter().filter(|it| !it.tokens.is_empty()) {
        found.extend(of_variable(shader, variable));
    }
    for block in &shader.blocks {
        let members = &shader[block.members];
        let form = match block.storage {
            Storage::Uniform => Some("form:uniform-block"),
            Storage::Input | Storage::Output => Some("form:io-block"),
            _ => None,
        };
        found.extend(form.zip(members.tokens.clone().next()).map(|(form, at)| (form.to_owned(), at..at + 1)));
        found.extend(of_qualifiers(shader, &block.qualifiers, block.storage));
    }
    found.extend(shader.defaults.iter().flat_map(|it| of_qualifiers(shader, it, Storage::Private)));
    let switches = shader.stmts.iter().filter(|it| matches!(it.kind, StmtKind::Switch { .. }));
    found.extend(switches.map(|it| ("switch".to_owned(), it.tokens.start..it.tokens.start + 1)));
    found.extend(shader.expr_ids().filter_map(|it| of_expression(shader, it)));
    found
}

fn of_variable(shader: &Shader, variable: &Variable) -> Vec<(String, Tokens)> {
    let (ty, name) = (&variable.ty, variable.tokens.start..variable.tokens.start + 1);
    let is_per_vertex = matches!(variable.storage, Storage::Input | Storage::Output);
    let forms = [
        (
            !is_per_vertex && matches!(ty, Type::Array(element, _) if matches!(**element, Type::Array(..))),
            "array-of-arrays",
        ),
        (variable.storage == Storage::Uniform && variable.initializer.is_some(), "uniform-initialiser"),
    ];
    let mut found: Vec<_> = forms.iter().filter(|it| it.0).map(|it| (format!("form:{}", it.1), name.clone())).collect();
    if !matches!(ty.innermost(), Type::Struct(_)) {
        found.push((shader.type_name(ty.innermost()), name));
    }
    let converted = variable.initializer.filter(|&value| is_converted(shader, value, ty));
    found.extend(converted.map(|value| ("form:int-as-float".to_owned(), shader[value].tokens.clone())));
    if variable.function.is_none() {
        found.extend(of_qualifiers(shader, &variable.qualifiers, variable.storage));
    }
    found
}

fn of_qualifiers(shader: &Shader, qualifiers: &Qualifiers, storage: Storage) -> Vec<(String, Tokens)> {
    let is_at_an_end = matches!(
        (shader.stage, storage),
        (ShaderStage::Vertex, Storage::Input) | (ShaderStage::Fragment, Storage::Output)
    );
    let word_of = |token: u32| {
        let word = shader.spelling(token);
        let word = match (qualifiers.has_layout(word), word) {
            (true, "location") if storage == Storage::Uniform => "form:uniform-location".to_owned(),
            (true, "location") if !is_at_an_end => "form:varying-location".to_owned(),
            (true, _) => format!("layout:{word}"),
            (false, "attribute" | "varying") => word.to_owned(),
            (false, _) if word != "layout" && qualifiers.has(word) => format!("qualifier:{word}"),
            _ => return None,
        };
        Some((word, token..token + 1))
    };
    qualifiers.tokens.clone().filter_map(word_of).collect()
}

fn is_converted(shader: &Shader, value: ExprId, to: &Type) -> bool {
    shader[value].ty.shape().zip(to.shape()).is_some_and(|(from, to)| from.scalar.is_integer() && to.scalar.is_float())
}

fn of_expression(shader: &Shader, id: ExprId) -> Option<(String, Tokens)> {
    use BinaryOp::*;
    let (expr, first) = (&shader[id], shader[id].tokens.start..shader[id].tokens.start + 1);
    let form = |name: &str, tokens: &Tokens| Some((format!("form:{name}"), tokens.clone()));
    match expr.kind {
        ExprKind::Call(Callee::BuiltIn(name), _) => Some((name.to_owned(), first)),
        ExprKind::Variable(variable) if shader[variable].is_built_in() => {
            Some((shader[variable].name.to_string(), first))
        }
        ExprKind::Call(Callee::Constructor, _) if shader.spelling(first.start) == "{" => {
            form("initialiser-list", &first)
        }
        ExprKind::Call(Callee::Constructor, _) if matches!(expr.ty, Type::Array(..)) => form("array-value", &first),
        ExprKind::Literal => {
            let is_float = expr.ty.shape()?.scalar.is_float();
            form("float-suffix", &first).filter(|_| is_float && shader.spelling(first.start).ends_with(['f', 'F']))
        }
        ExprKind::Index { base, index, .. } if matches!(&expr.ty, Type::Opaque(name) if name.contains("sampler")) => {
            // The oldest versions allow it, and compilers unroll what they must.
            let is_free = !shader[index].is_constant && shader.version.at_least(130, 300);
            form("sampler-index", &shader[index].tokens).filter(|_| is_free && shader[base].ty.length() != Some(1))
        }
        ExprKind::Index { base, index, .. }
            if shader.root(base).is_some_and(|it| &*shader[it].name == "gl_FragData") =>
        {
            let last = shader[index].value.or_else(|| Some(shader.counter_named_by(index)?.bounds().1));
            form("later-frag-data", &expr.tokens)
                .filter(|_| matches!(shader[base].ty, Type::Array(..)) && last > Some(0.0))
        }
        ExprKind::Unary(UnaryOp::Complement, _) => form("bit-operator", &first),
        ExprKind::Binary { op: Remainder | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor, token, .. } => {
            form("bit-operator", &(token..token + 1))
        }
        ExprKind::Binary { op, left, right, .. } if op != Comma => {
            let whole = [(left, right), (right, left)]
                .into_iter()
                .find(|&(it, other)| is_converted(shader, it, &shader[other].ty));
            form("int-as-float", &shader[whole?.0].tokens)
        }
        ExprKind::Assign { target, value, .. } if is_converted(shader, value, &shader[target].ty) => {
            form("int-as-float", &shader[value].tokens)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_and_way_round_is_of_a_known_feature() {
        assert!(FORMS.iter().all(|it| Feature::named(&format!("form:{}", it.0)).is_some()));
        assert!(WAYS_ROUND.iter().all(|it| Feature::named(it.0).is_some()));
    }
}
