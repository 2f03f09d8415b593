//! Names such as `lights[i].colour`, whose indices are known only when the shader runs.

use crate::flow::Shader;
use crate::rewrite::{name_in_copy, spelt};
use crate::tree::{ExprId, ExprKind, Scalar, Shape, Type, VariableId};

/// Stands for an index in [`Path::pattern`]. No GLSL token holds it.
const BLANK: char = '@';
/// A larger struct or array is not traced as a whole.
const MOST_LEAVES: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Path {
    pub pattern: String,
    /// The GLSL that gives each blank's index.
    pub indices: Vec<String>,
    /// The GLSL that gives its value, if that can be evaluated again.
    pub code: Option<String>,
}

pub fn is_traceable(shape: Shape) -> bool {
    !matches!(shape.scalar, Scalar::Int64 | Scalar::Uint64)
}

impl Path {
    pub fn fixed(name: impl Into<String>) -> Self {
        Self { pattern: name.into(), ..Self::default() }
    }

    pub fn of_variable(shader: &Shader, variable: VariableId) -> Self {
        Self { code: Some(name_in_copy(shader, variable).to_owned()), ..Self::fixed(&*shader[variable].name) }
    }

    pub fn of(shader: &Shader, expr: ExprId) -> Self {
        let last_word = || format!(".{}", shader.spelling(shader[expr].tokens.end - 1));
        match shader[expr].kind {
            ExprKind::Variable(variable) => Self::of_variable(shader, variable),
            ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => Self::of(shader, base).then(&last_word()),
            ExprKind::Index { base, index, .. } => {
                let (mut path, code) = (Self::of(shader, base), spelt(shader, &shader[index].tokens));
                if let Some(value) = shader[index].value {
                    return path.then(&format!("[{value}]"));
                } else if shader.is_repeatable(index, &|_| true) {
                    path.pattern += &format!("[{BLANK}]");
                    path.code = path.code.map(|base| format!("{base}[{code}]"));
                    path.indices.push(code);
                } else {
                    (path.pattern, path.code) = (format!("{}[{}]", path.pattern, code.replace(' ', "")), None);
                }
                path
            }
            _ => Self::fixed(spelt(shader, &shader[expr].tokens).replace(' ', "")),
        }
    }

    fn then(&self, step: &str) -> Self {
        let code = self.code.as_ref().map(|code| format!("{code}{step}"));
        Self { pattern: format!("{}{step}", self.pattern), indices: self.indices.clone(), code }
    }

    /// Each scalar, vector and matrix in a value of this type. Empty if there are too many.
    pub fn leaves(&self, shader: &Shader, ty: &Type) -> Vec<(Self, Shape)> {
        let (mut leaves, mut pending, mut visits) = (Vec::new(), vec![(self.clone(), ty)], 0);
        while let Some((path, ty)) = pending.pop() {
            visits += 1;
            match ty {
                _ if leaves.len() > MOST_LEAVES || visits > 4 * MOST_LEAVES => return Vec::new(),
                Type::Numeric(shape) if is_traceable(*shape) => leaves.push((path, *shape)),
                Type::Struct(id) => pending
                    .extend(shader[*id].members.iter().rev().map(|it| (path.then(&format!(".{}", it.name)), &it.ty))),
                Type::Array(_, Some(length)) if *length as usize > MOST_LEAVES => return Vec::new(),
                Type::Array(element, Some(length)) => {
                    pending.extend((0..*length).rev().map(|at| (path.then(&format!("[{at}]")), &**element)))
                }
                _ => {}
            }
        }
        leaves
    }

    pub fn filled(&self, indices: &[f32]) -> String {
        let mut parts = self.pattern.split(BLANK);
        let first = parts.next().unwrap_or_default().to_owned();
        parts.zip(indices).fold(first, |name, (rest, index)| format!("{name}{index}{rest}"))
    }
}
