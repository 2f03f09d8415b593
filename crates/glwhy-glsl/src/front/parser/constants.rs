//! Which expressions are constant, and their values. A vector, an array or a struct is the row of all its scalars.

use super::Parser;
use crate::front::typing::{common_scalar, is_matrix_product};
use crate::front::{built_ins, fold, limits};
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, Shape, Storage, Type, UnaryOp, VariableId};
use std::ops::Range;

enum Folded {
    /// A part of [`Parser::components`], which needs no copy.
    Stored(Range<u32>),
    One(f64),
    Many(Vec<f64>),
}

impl Parser<'_> {
    pub(super) fn is_constant(&self, kind: &ExprKind) -> bool {
        let operands_are = || kind.operands().all(|operand| self.tree[operand].is_constant);
        match *kind {
            ExprKind::Variable(id) => {
                let variable = &self.tree[id];
                variable.storage == Storage::Private
                    && variable.qualifiers.has("const")
                    && variable.initializer.map_or(variable.is_built_in(), |value| self.tree[value].is_constant)
            }
            ExprKind::Length(base) => self.tree[base].ty.length().is_some() || !self.is_in_buffer(base),
            ExprKind::Assign { .. }
            | ExprKind::Unary(UnaryOp::Increment | UnaryOp::Decrement, _)
            | ExprKind::Call(Callee::Function(_) | Callee::Subroutine(_), _) => false,
            ExprKind::Binary { op: BinaryOp::Comma, .. } => !self.tree.version.at_least(430, 300) && operands_are(),
            ExprKind::Call(Callee::BuiltIn(name), _) => {
                operands_are() && built_ins::function(name).is_some_and(|function| function.is_pure)
            }
            _ => operands_are(),
        }
    }

    fn is_in_buffer(&self, mut id: ExprId) -> bool {
        while let Some(base) = self.tree[id].kind.base() {
            id = base;
        }
        matches!(self.tree[id].kind, ExprKind::Variable(variable) if self.tree[variable].storage == Storage::Buffer)
    }

    /// The value of a constant scalar, or where the components of another constant were stored.
    pub(super) fn fold(&mut self, kind: &ExprKind, ty: &Type) -> (Option<f64>, Range<u32>) {
        let is_scalar = ty.shape().is_some_and(|shape| shape.components() == 1);
        let Some(count) = self.component_count(ty).map(|count| count as usize) else { return (None, 0..0) };
        let has_room = is_scalar || self.components.len() + count <= limits::FOLDED_COMPONENTS;
        match has_room.then(|| self.evaluate(kind, ty, count)).flatten() {
            Some(Folded::One(value)) if is_scalar => (Some(value), 0..0),
            Some(Folded::Many(values)) if is_scalar => (values.first().copied(), 0..0),
            Some(Folded::Stored(range)) if is_scalar => (Some(self.components[range.start as usize]), 0..0),
            Some(Folded::Stored(range)) if range.len() == count => (None, range),
            Some(Folded::Many(values)) if values.len() == count => {
                let start = self.components.len() as u32;
                self.components.extend(values);
                (None, start..self.components.len() as u32)
            }
            _ => (None, 0..0),
        }
    }

    /// Never empty.
    fn values(&self, id: ExprId) -> Option<&[f64]> {
        let Range { start, end } = self.expr_notes[id.index()].components;
        let stored = &self.components[start as usize..end as usize];
        Some(if stored.is_empty() { self.tree[id].value.as_slice() } else { stored })
            .filter(|values| !values.is_empty())
    }

    /// A scalar stands for every component.
    fn component(&self, id: ExprId, position: usize) -> Option<f64> {
        self.tree[id].value.or_else(|| self.values(id)?.get(position).copied())
    }

    /// `count` components of a constant that is no scalar, from `offset` on.
    fn part(&self, id: ExprId, offset: usize, count: usize) -> Option<Folded> {
        let whole = &self.expr_notes[id.index()].components;
        let start = whole.start as usize + offset;
        (count > 0 && offset + count <= whole.len()).then(|| Folded::Stored(start as u32..(start + count) as u32))
    }

    fn evaluate(&self, kind: &ExprKind, ty: &Type, count: usize) -> Option<Folded> {
        match *kind {
            ExprKind::Variable(id) => match self.tree[id].initializer {
                Some(value) => self.converted(value, ty, count),
                None => self.work_group_size(id),
            },
            ExprKind::Member(base, position) => {
                let Type::Struct(id) = self.tree[base].ty else { return None };
                self.part(base, *self.struct_notes[id.index()].offsets.get(position as usize)? as usize, count)
            }
            ExprKind::Index { base, index, .. } => {
                let index =
                    self.tree[index].value.filter(|index| (0.0..=limits::FOLDED_COMPONENTS as f64).contains(index))?;
                self.part(base, (index as usize).checked_mul(count)?, count)
            }
            ExprKind::Swizzle(base, ref picked) => each(count, |at| self.component(base, picked[at].into())),
            ExprKind::Length(base) => Some(Folded::One(self.tree[base].ty.length()?.into())),
            ExprKind::Unary(op, operand) => each(ty.shape()?.components().into(), |at| {
                fold::unary(op, self.component(operand, at)?, ty.shape()?.scalar)
            }),
            ExprKind::Binary { op: BinaryOp::Comma, right, .. } => self.converted(right, ty, count),
            ExprKind::Binary { op, left, right, .. } => self.binary(op, left, right, count),
            ExprKind::Select { condition, then, otherwise } => {
                self.converted(if self.tree[condition].value? != 0.0 { then } else { otherwise }, ty, count)
            }
            ExprKind::Call(Callee::Constructor, ref arguments) => match ty {
                Type::Numeric(shape) => self.numeric_constructor(*shape, arguments),
                _ => self.aggregate(ty, arguments, count),
            },
            ExprKind::Call(Callee::BuiltIn(name), ref arguments) => self.built_in(name, arguments, ty.shape()?),
            _ => None,
        }
    }

    fn converted(&self, id: ExprId, to: &Type, count: usize) -> Option<Folded> {
        match to {
            Type::Numeric(shape) if count == 1 || self.tree[id].ty != *to => {
                each(count, |at| fold::convert(self.component(id, at)?, shape.scalar))
            }
            _ => self.part(id, 0, count),
        }
    }

    fn work_group_size(&self, variable: VariableId) -> Option<Folded> {
        const KEYS: [&str; 3] = ["local_size_x", "local_size_y", "local_size_z"];
        if &*self.tree[variable].name != "gl_WorkGroupSize" {
            return None;
        }
        // Each statement that gives a size gives the same. The bound keeps the search from growing with the text.
        let mut defaults = self.tree.defaults.iter().take(limits::QUALIFIERS.most);
        let layout = defaults.find(|layout| KEYS.iter().any(|key| layout.has_layout(key)))?;
        each(3, |at| if layout.has_layout(KEYS[at]) { Some(layout.layout_value(KEYS[at])? as f64) } else { Some(1.0) })
    }

    fn binary(&self, op: BinaryOp, left: ExprId, right: ExprId, count: usize) -> Option<Folded> {
        let (a, b) = (self.tree[left].ty.shape()?, self.tree[right].ty.shape()?);
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let scalar = if is_shift { a.scalar } else { common_scalar(a.scalar, b.scalar) };
        let apply = |op, at| fold::binary(op, self.component(left, at)?, self.component(right, at)?, scalar);
        match op {
            BinaryOp::Multiply if is_matrix_product(a, b) => None,
            BinaryOp::Equal | BinaryOp::NotEqual => {
                let same = (0..a.components().into()).map(|at| apply(BinaryOp::Equal, at)).product::<Option<f64>>()?;
                Some(Folded::One(if op == BinaryOp::Equal { same } else { 1.0 - same }))
            }
            _ => each(count, |at| apply(op, at)),
        }
    }

    fn numeric_constructor(&self, shape: Shape, arguments: &[ExprId]) -> Option<Folded> {
        let (rows, first) = (usize::from(shape.rows), self.tree[arguments[0]].ty.shape()?);
        let nth = |mut position: usize| {
            for &argument in arguments {
                let values = self.values(argument)?;
                match values.get(position) {
                    Some(&value) => return Some(value),
                    None => position -= values.len(),
                }
            }
            None
        };
        each(shape.components().into(), |at| {
            let (column, row) = (at / rows, at % rows);
            let value = match arguments {
                [_] if first.components() == 1 => {
                    nth(0).map(|x| if !shape.is_matrix() || column == row { x } else { 0.0 })
                }
                [_] if first.is_matrix() && shape.is_matrix() => {
                    let is_given = column < first.columns.into() && row < first.rows.into();
                    if is_given { nth(column * usize::from(first.rows) + row) } else { Some((column == row).into()) }
                }
                _ => nth(at),
            }?;
            // A conversion between integers keeps the bits, but one from a float that does not fit is undefined.
            let converted = fold::convert(value, shape.scalar)?;
            let is_from_float =
                arguments.iter().any(|&id| self.tree[id].ty.shape().is_some_and(|from| from.scalar.is_float()));
            (!shape.scalar.is_integer() || converted == value.trunc() || !is_from_float).then_some(converted)
        })
    }

    /// The constructor of an array or a struct.
    fn aggregate(&self, ty: &Type, arguments: &[ExprId], count: usize) -> Option<Folded> {
        let sizes = arguments.iter().map(|&argument| self.values(argument).map(<[f64]>::len));
        sizes.sum::<Option<usize>>().filter(|&size| size == count)?;
        let mut all = Vec::with_capacity(count);
        for (position, &argument) in arguments.iter().enumerate() {
            let part = match ty {
                Type::Array(element, _) => element,
                Type::Struct(id) => &self.tree[*id].members.get(position)?.ty,
                _ => return None,
            };
            let convert =
                |&value: &f64| part.shape().and_then(|shape| fold::convert(value, shape.scalar)).unwrap_or(value);
            all.extend(self.values(argument)?.iter().map(convert));
        }
        Some(Folded::Many(all))
    }

    fn built_in(&self, name: &str, arguments: &[ExprId], result: Shape) -> Option<Folded> {
        let dot = |a, b| Some(self.values(a)?.iter().zip(self.values(b)?).map(|(x, y)| x * y).sum::<f64>());
        each(result.components().into(), |at| {
            let value = match (name, arguments) {
                ("dot", &[a, b]) => dot(a, b),
                ("length", &[a]) => dot(a, a).map(f64::sqrt),
                ("normalize", &[a]) => Some(self.component(a, at)? / dot(a, a)?.sqrt()),
                _ => fold::built_in(
                    name,
                    &arguments.iter().map(|&id| self.component(id, at)).collect::<Option<Vec<_>>>()?,
                ),
            };
            fold::convert(value?, result.scalar)
        })
    }
}

fn each(count: usize, component: impl Fn(usize) -> Option<f64>) -> Option<Folded> {
    if count == 1 {
        component(0).map(Folded::One)
    } else {
        (0..count).map(component).collect::<Option<_>>().map(Folded::Many)
    }
}
