//! How a shader multiplies vectors by its 4 x 4 matrix uniforms.

use super::{Facts, Place};
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, Scalar, Shape, Storage, VariableId};
use std::collections::HashMap;

const MATRIX: Shape = Shape { scalar: Scalar::Float, columns: 4, rows: 4 };
/// Variables that are squared in turn would make a list without end.
const MOST_MATRICES: usize = 32;

/// An expression such as `projection * view * vec4(position, 1.0)`.
#[derive(Clone, Debug)]
pub struct Product {
    /// The uniforms, as written from left to right. A local variable stands for what it was made from.
    pub matrices: Vec<String>,
    /// Whether the vector comes first, which applies the transpose of each matrix.
    pub is_row_vector: bool,
    /// Whether it is assigned to `gl_Position`.
    pub is_position: bool,
    /// The constant 0 that is the vector's w, if the position is this product and nothing else.
    pub zero_w: Option<Place>,
    pub place: Place,
}

/// Matrices, and the vector that they are applied to.
struct Chain {
    matrices: Vec<VariableId>,
    vector: ExprId,
    is_row_vector: bool,
}

impl<'a> Facts<'a> {
    /// The plain products, in the order of the text. Any other use of a matrix is left out.
    pub fn products(self) -> &'a [Product] {
        self.kept.products.get_or_init(|| {
            let mut chains = Vec::from_iter(self.chains());
            chains.sort_by_key(|&(expr, _)| expr);
            chains.into_iter().map(|(expr, chain)| self.product(expr, &chain)).collect()
        })
    }

    /// By the whole expression.
    fn chains(self) -> HashMap<ExprId, Chain> {
        let shader = self.shader;
        let (mut matrices, mut chains) = (HashMap::<ExprId, Vec<VariableId>>::new(), HashMap::<ExprId, Chain>::new());
        for expr in self.running() {
            let of = |operand: ExprId| matrices.get(&operand).map(Vec::as_slice);
            let factors = match (&shader[expr].kind, shader[expr].ty.shape()) {
                (&ExprKind::Variable(id), Some(MATRIX)) if shader[id].storage == Storage::Uniform => Some(vec![id]),
                (&ExprKind::Variable(id), Some(MATRIX)) => self.sole_value(id).and_then(of).map(<[_]>::to_vec),
                (&ExprKind::Binary { op: BinaryOp::Multiply, left, right, .. }, Some(MATRIX)) => {
                    of(left).zip(of(right)).map(|(left, right)| [left, right].concat())
                }
                (&ExprKind::Binary { op: BinaryOp::Multiply, left, right, .. }, _) => {
                    let is_row_vector = of(left).is_none();
                    let (outer, vector) = if is_row_vector { (right, left) } else { (left, right) };
                    let Some(outer) = of(outer) else { continue };
                    let goes_on = chains.get(&vector).is_some_and(|it| it.is_row_vector == is_row_vector);
                    let inner = goes_on.then(|| chains.remove(&vector)).flatten();
                    let mut chain = inner.unwrap_or(Chain { matrices: Vec::new(), vector, is_row_vector });
                    let at = if is_row_vector { chain.matrices.len() } else { 0 };
                    chain.matrices.splice(at..at, outer.iter().copied());
                    chains.insert(expr, chain);
                    None
                }
                _ => None,
            };
            matrices.extend(factors.filter(|it| it.len() <= MOST_MATRICES).map(|it| (expr, it)));
        }
        chains
    }

    fn product(self, expr: ExprId, chain: &Chain) -> Product {
        let (shader, position) = (self.shader, self.global("gl_Position"));
        let is_position = match shader.parent(expr).map(|it| &shader[it].kind) {
            Some(&ExprKind::Assign { op: None, target, .. }) => {
                shader.root(target).is_some_and(|it| Some(it) == position.map(|it| it.kept.id))
            }
            _ => false,
        };
        let w = match &shader[chain.vector].kind {
            ExprKind::Call(Callee::Constructor, arguments) => arguments.iter().skip(1).next_back(),
            _ => None,
        };
        let is_sole_position = is_position && position.is_some_and(|it| it.uses().len() == 1);
        let zero_w = w.filter(|&&w| is_sole_position && shader[w].value == Some(0.0));
        Product {
            matrices: chain.matrices.iter().map(|&it| shader[it].name.to_string()).collect(),
            is_row_vector: chain.is_row_vector,
            is_position,
            zero_w: zero_w.map(|&w| self.place(shader[w].tokens.clone())),
            place: self.place(shader[expr].tokens.clone()),
        }
    }
}
