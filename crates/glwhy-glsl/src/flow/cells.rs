//! Numbers the scalars within a value, so that a member, a swizzle or an element is a list of cells.

use crate::tree::{ExprId, ExprKind, Tree, Type};

/// A value with more scalars is one cell, which stands for them all.
const MOST_CELLS: u32 = 4096;
/// For an array whose length the text does not fix, such as `gl_TexCoord`.
const ASSUMED_LENGTH: u32 = 32;

#[derive(Debug)]
pub struct Cells<'a> {
    tree: &'a Tree,
    /// By struct.
    sizes: Vec<u32>,
}

/// The cells of a variable that an expression such as `lights[i].colour.rg` may stand for.
#[derive(Debug)]
pub struct Part {
    /// A run of `width` cells for each element that an unknown index may pick.
    pub cells: Vec<u32>,
    pub width: usize,
    /// Whether it stands for all of them.
    pub is_exact: bool,
}

impl Part {
    /// For each component of the value, whether `holds` is true of every cell that it may come from.
    pub fn components(&self, holds: impl Fn(u32) -> bool) -> Vec<bool> {
        (0..self.width).map(|at| self.cells[at..].iter().step_by(self.width).all(|&cell| holds(cell))).collect()
    }
}

impl<'a> Cells<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let mut cells = Self { tree, sizes: vec![u32::MAX; tree.structs.len()] };
        // A struct that is defined within another may be numbered before it or after it.
        for id in tree.struct_ids().chain(tree.struct_ids().rev()) {
            let members = tree[id].members.iter().map(|member| cells.scalars(&member.ty));
            cells.sizes[id.index()] = members.fold(0, u32::saturating_add);
        }
        cells
    }

    fn scalars(&self, mut ty: &Type) -> u32 {
        let mut elements = 1u32;
        while let Type::Array(element, length) = ty {
            (ty, elements) = (element, elements.saturating_mul(length.unwrap_or(ASSUMED_LENGTH).max(1)));
        }
        elements.saturating_mul(match ty {
            Type::Numeric(shape) => shape.components().into(),
            Type::Struct(id) => self.sizes[id.index()].max(1),
            _ => 1,
        })
    }

    pub fn count(&self, ty: &Type) -> usize {
        Some(self.scalars(ty)).filter(|&it| it <= MOST_CELLS).unwrap_or(1) as usize
    }

    /// The cells of `whole` within the innermost expression that it selects from.
    pub fn part(&self, whole: ExprId, value_of: impl Fn(ExprId) -> Option<f64>) -> Part {
        let tree = self.tree;
        let mut chain: Vec<_> = std::iter::successors(Some(whole), |&it| tree[it].kind.base()).collect();
        let mut ty = &tree[chain.pop().unwrap_or(whole)].ty;
        if self.scalars(ty) > MOST_CELLS {
            return Part { cells: vec![0], width: 1, is_exact: chain.is_empty() };
        }
        let mut part = Part { cells: (0..self.scalars(ty)).collect(), width: self.count(ty), is_exact: true };
        for &step in chain.iter().rev() {
            let width = self.count(&tree[step].ty);
            let picked: Vec<usize> = match (&tree[step].kind, ty) {
                (ExprKind::Swizzle(_, components), _) => components.iter().map(|&it| it.into()).collect(),
                (&ExprKind::Member(_, at), Type::Struct(id)) => {
                    let start: usize = tree[*id].members[..at as usize].iter().map(|it| self.count(&it.ty)).sum();
                    (start..start + width).collect()
                }
                (&ExprKind::Index { index, .. }, _) => {
                    let known = value_of(index).filter(|it| (0.0..(part.width / width) as f64).contains(it));
                    part.is_exact &= known.is_some();
                    known.map_or(0..part.width, |at| at as usize * width..(at as usize + 1) * width).collect()
                }
                _ => Vec::new(),
            };
            if picked.is_empty() || !picked.len().is_multiple_of(width) || picked.iter().any(|&at| at >= part.width) {
                return Part { width: 1, is_exact: false, ..part };
            }
            part.cells = part.cells.chunks(part.width).flat_map(|run| picked.iter().map(|&at| run[at])).collect();
            (part.width, ty) = (width, &tree[step].ty);
        }
        part
    }

    /// The first member, element or components that hold marked cells, such as `.colour.ba`. Empty if all are marked.
    pub fn name(&self, ty: &Type, marked: &[bool]) -> String {
        let (mut ty, mut marked, mut name) = (ty, marked, String::new());
        while let Some(first) = marked.iter().position(|&it| it).filter(|_| marked.contains(&false)) {
            let mut start = 0;
            match ty {
                Type::Array(element, _) => {
                    let at = first / self.count(element);
                    name += &format!("[{at}]");
                    (ty, start) = (element, at * self.count(element));
                }
                Type::Struct(id) => {
                    let Some(member) = self.tree[*id].members.iter().find(|member| {
                        start += self.count(&member.ty);
                        start > first
                    }) else {
                        break;
                    };
                    name += &format!(".{}", member.name);
                    (ty, start) = (&member.ty, start - self.count(&member.ty));
                }
                Type::Numeric(shape) if shape.is_matrix() => {
                    return format!("{name}[{}]", first / usize::from(shape.rows));
                }
                _ => {
                    let letters: String = "xyzw".chars().zip(marked).filter(|it| *it.1).map(|it| it.0).collect();
                    return format!("{name}.{letters}");
                }
            }
            marked = marked.get(start..start + self.count(ty)).unwrap_or_default();
        }
        name
    }
}
