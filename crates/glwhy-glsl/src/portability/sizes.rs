//! How much room a variable takes. Where a driver may drop a part, that part is not counted.

use super::packing::Piece;
use crate::flow::{Node, Runs, Shader};
use crate::tree::{ExprKind, Scalar, Shape, StructId, Type, VariableId};
use rustc_hash::FxHashSet;

/// A type with more parts than this is counted in part.
const MOST_LEAVES: usize = 1 << 14;

/// A part of a variable that is no struct, and the length of the array that it is, or 1.
pub type Leaf<'a> = (&'a Type, u64);

pub struct Sizes<'a> {
    shader: &'a Shader,
    /// The members that any code names. `None` where nothing is dropped.
    named: Option<FxHashSet<(StructId, u32)>>,
}

impl<'a> Sizes<'a> {
    pub fn new(shader: &'a Shader, may_trim: bool) -> Self {
        let member = |expr: &crate::tree::Expr| match expr.kind {
            ExprKind::Member(base, at) => {
                if let Type::Struct(id) = shader[base].ty {
                    Some((id, at))
                } else {
                    None
                }
            }
            _ => None,
        };
        Self { shader, named: may_trim.then(|| shader.exprs.iter().filter_map(member).collect()) }
    }

    pub fn is_active(&self, variable: VariableId) -> bool {
        let shader = self.shader;
        shader.uses(variable).iter().any(|it| shader.runs(it.name) != Runs::Never)
            && shader.may_matter(Node::Variable(variable))
    }

    /// The elements of an array up to the last that code can reach.
    pub fn reached(&self, variable: VariableId) -> Option<u64> {
        let shader = self.shader;
        let last = |name| match shader[shader.parent(name)?].kind {
            ExprKind::Index { base, index, .. } if base == name => {
                shader[index].value.or_else(|| Some(shader.counter_named_by(index)?.bounds().1))
            }
            _ => None,
        };
        shader.uses(variable).iter().try_fold(0, |most, it| Some((last(it.name)? as u64).saturating_add(1).max(most)))
    }

    /// `is_per_vertex` leaves out the outermost dimension.
    pub fn leaves(&self, variable: VariableId, is_per_vertex: bool) -> Vec<Leaf<'a>> {
        let mut leaves = Vec::new();
        match &self.shader[variable].ty {
            Type::Array(element, _) if is_per_vertex => self.add(element, 1, &mut leaves),
            Type::Array(element, length) => {
                let reached = self.reached(variable).filter(|_| self.named.is_some() || length.is_none());
                self.add(element, length.map(u64::from).into_iter().chain(reached).min().unwrap_or(1), &mut leaves);
            }
            ty => self.add(ty, 1, &mut leaves),
        }
        leaves
    }

    fn add(&self, ty: &'a Type, count: u64, leaves: &mut Vec<Leaf<'a>>) {
        match ty {
            Type::Array(element, length) => self.add(element, count.saturating_mul(length.unwrap_or(1).into()), leaves),
            // Each struct of an array is packed by itself.
            &Type::Struct(id) => {
                let is_kept = |at| self.named.as_ref().is_none_or(|named| named.contains(&(id, at)));
                let members =
                    (0..).zip(&self.shader[id].members).filter(|it| is_kept(it.0) && !it.1.name.starts_with("gl_"));
                let start = leaves.len();
                for (_, member) in members {
                    if leaves.len() < MOST_LEAVES {
                        self.add(&member.ty, 1, leaves);
                    }
                }
                let one = start..leaves.len();
                let copies = count.min((MOST_LEAVES.saturating_sub(start) / one.len().max(1)) as u64);
                (1..copies).for_each(|_| leaves.extend_from_within(one.clone()));
            }
            _ => leaves.push((ty, count)),
        }
    }
}

fn shapes<'l>(leaves: &'l [Leaf]) -> impl Iterator<Item = (Shape, u64)> + 'l {
    leaves.iter().filter_map(|&(ty, count)| Some((ty.shape()?, count)))
}

fn words(scalar: Scalar) -> u64 {
    if matches!(scalar, Scalar::Double | Scalar::Int64 | Scalar::Uint64) { 2 } else { 1 }
}

pub fn total(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0, u64::saturating_add)
}

pub fn components(leaves: &[Leaf]) -> u64 {
    total(
        shapes(leaves).map(|(shape, count)| count.saturating_mul(u64::from(shape.components()) * words(shape.scalar))),
    )
}

pub fn locations(leaves: &[Leaf]) -> u64 {
    total(shapes(leaves).map(|(shape, count)| count.saturating_mul(shape.columns.into())))
}

pub fn opaque(leaves: &[Leaf], kind: &str) -> u64 {
    total(leaves.iter().filter(|it| matches!(it.0, Type::Opaque(name) if name.contains(kind))).map(|it| it.1))
}

pub fn pieces(leaves: &[Leaf]) -> Vec<Piece> {
    let piece = |(shape, count): (Shape, u64)| {
        let (columns, rows) = (u64::from(shape.columns), u64::from(shape.rows));
        // The specification gives a mat2 two whole rows.
        let width = if (columns, rows) == (2, 2) { 4 } else { rows };
        Piece { width, rows: columns.saturating_mul(count) }
    };
    shapes(leaves).map(piece).collect()
}

/// The size and alignment in bytes of each struct under `std140`. A row-major matrix counts as the smaller of its forms.
pub fn std140(shader: &Shader) -> Vec<(u64, u64)> {
    fn of(ty: &Type, structs: &[(u64, u64)]) -> (u64, u64) {
        match ty {
            Type::Numeric(shape) if shape.is_matrix() => (16 * u64::from(shape.columns.min(shape.rows)), 16),
            Type::Numeric(shape) => {
                let (scalar, rows) = (4 * words(shape.scalar), u64::from(shape.rows));
                (scalar * rows, scalar * rows.next_power_of_two())
            }
            Type::Array(element, length) => {
                (padded(of(element, structs).0, 16).saturating_mul(length.unwrap_or(0).into()), 16)
            }
            Type::Struct(id) => structs.get(id.index()).copied().unwrap_or((0, 16)),
            Type::Void | Type::Opaque(_) => (0, 1),
        }
    }
    fn padded(size: u64, alignment: u64) -> u64 {
        size.checked_next_multiple_of(alignment).unwrap_or(size)
    }
    let mut structs = Vec::new();
    for declared in &shader.structs {
        let members = declared.members.iter().map(|it| of(&it.ty, &structs));
        let end = members.fold(0, |end, (size, alignment)| padded(end, alignment).saturating_add(size));
        structs.push((padded(end, 16), 16));
    }
    structs
}
