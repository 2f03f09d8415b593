//! Expressions other than calls. The functions that recurse leave the building of nodes to others, to save stack.

use super::{ExprNote, Parser};
use crate::front::failure::Outcome;
use crate::front::lex::{self, Kind};
use crate::front::limits;
use crate::front::typing::{self, ASSIGNMENT, COMMA, SELECTION};
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, Scalar, Shape, Type, UnaryOp};

/// What stands between two operands.
#[derive(Clone, Copy)]
enum Infix {
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
    Select,
}

/// With how tightly it binds.
fn infix(text: &str) -> Option<(Infix, u8)> {
    match text {
        ")" | ";" => None,
        "," => Some((Infix::Binary(BinaryOp::Comma), COMMA)),
        "=" => Some((Infix::Assign(None), ASSIGNMENT)),
        "?" => Some((Infix::Select, SELECTION)),
        _ => match typing::binary_operator(text) {
            Some((op, strength)) => Some((Infix::Binary(op), strength)),
            None => Some((Infix::Assign(Some(typing::binary_operator(text.strip_suffix('=')?)?.0)), ASSIGNMENT)),
        },
    }
}

fn prefix(text: &str) -> Option<UnaryOp> {
    Some(match text {
        "+" => UnaryOp::Plus,
        "-" => UnaryOp::Minus,
        "!" => UnaryOp::Not,
        "~" => UnaryOp::Complement,
        "++" => UnaryOp::Increment,
        "--" => UnaryOp::Decrement,
        _ => return None,
    })
}

impl Parser<'_> {
    /// Reads as far as operators bind at least as tightly as `weakest`.
    pub(super) fn expression(&mut self, weakest: u8) -> Outcome<ExprId> {
        self.descend()?;
        let start = self.at;
        let mut left = self.operand()?;
        while let Some((infix, strength)) = infix(self.peek())
            && strength >= weakest
        {
            let token = self.at;
            self.at += 1;
            left = match infix {
                Infix::Binary(op) => {
                    let right = self.expression(strength + 1)?;
                    self.add_binary(op, left, right, token, start)
                }
                Infix::Assign(op) => {
                    let value = self.expression(ASSIGNMENT)?;
                    self.add_like(left, ExprKind::Assign { op, target: left, value, token }, start)
                }
                Infix::Select => self.selection(left, start),
            }?;
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn selection(&mut self, condition: ExprId, start: u32) -> Outcome<ExprId> {
        let then = self.expression_before(":")?;
        let otherwise = self.expression(ASSIGNMENT)?;
        let ty = typing::selection_result(&self.tree[then].ty, &self.tree[otherwise].ty);
        self.add_expression(ExprKind::Select { condition, then, otherwise }, ty, start)
    }

    /// With the operators before and after it.
    fn operand(&mut self) -> Outcome<ExprId> {
        let first = self.at;
        while prefix(self.peek()).is_some() {
            self.at += 1;
        }
        let start = self.at;
        let mut id = if self.eat("(") { self.expression_before(")") } else { self.primary() }?;
        loop {
            id = match self.peek() {
                "[" => self.index(id, start),
                "(" => self.subroutine_call(id, start),
                "." => self.field(id, start),
                "++" | "--" => {
                    self.at += 1;
                    self.add_unary(self.at - 1, id, start)
                }
                _ => break,
            }?;
        }
        (first..start).try_rfold(id, |id, token| self.add_unary(token, id, token))
    }

    fn primary(&mut self) -> Outcome<ExprId> {
        match self.lexeme(0) {
            Some(lexeme) if lexeme.kind == Kind::Word => match self.ahead(1) {
                "(" | "[" if self.starts_call(lexeme.symbol) => self.call(),
                "int" if self.peek() == "unsigned" => self.call(),
                _ => self.named(),
            },
            _ => self.number(),
        }
    }

    fn number(&mut self) -> Outcome<ExprId> {
        let (scalar, value) = lex::number(self.peek()).ok_or_else(|| self.unexpected())?;
        self.at += 1;
        self.add_literal(scalar, value)
    }

    fn named(&mut self) -> Outcome<ExprId> {
        let (token, text) = (self.at, self.peek());
        let name = self.word()?;
        match self.variable_named(name) {
            Some(id) => self.add_expression(ExprKind::Variable(id), self.tree[id].ty.clone(), token),
            None if matches!(text, "true" | "false") => self.add_literal(Scalar::Bool, (text == "true").into()),
            None => Err(self.failure(token, "is not declared")),
        }
    }

    fn index(&mut self, base: ExprId, start: u32) -> Outcome<ExprId> {
        let open = self.at;
        self.at += 1;
        let index = self.expression_before("]")?;
        let ty = typing::element(&self.tree[base].ty).ok_or_else(|| self.failure(open, "follows no array"))?;
        self.add_expression(ExprKind::Index { base, index, open }, ty, start)
    }

    fn field(&mut self, base: ExprId, start: u32) -> Outcome<ExprId> {
        self.at += 1;
        let name = self.symbols.text(self.word()?);
        if name == "length" && self.eat("(") {
            self.expect(")")?;
            return self.add_expression(ExprKind::Length(base), typing::scalar(Scalar::Int), start);
        }
        let selected = match self.tree[base].ty {
            Type::Struct(id) => (0..)
                .zip(&self.tree[id].members)
                .find(|(_, member)| &*member.name == name)
                .map(|(position, member)| (ExprKind::Member(base, position), member.ty.clone())),
            Type::Numeric(shape) if !shape.is_matrix() => typing::swizzle(name)
                .filter(|picked| picked.iter().all(|&component| component < shape.rows))
                .map(|picked| {
                    let ty = Type::Numeric(Shape::vector(shape.scalar, picked.len() as u8));
                    (ExprKind::Swizzle(base, picked), ty)
                }),
            _ => None,
        };
        let (kind, ty) = selected.ok_or_else(|| self.failure(self.at - 1, "is not a member"))?;
        self.add_expression(kind, ty, start)
    }

    fn add_literal(&mut self, scalar: Scalar, value: f64) -> Outcome<ExprId> {
        let id = self.add_expression(ExprKind::Literal, typing::scalar(scalar), self.at - 1)?;
        self.tree.exprs[id.index()].value = Some(value);
        Ok(id)
    }

    fn add_unary(&mut self, operator: u32, operand: ExprId, start: u32) -> Outcome<ExprId> {
        let op = prefix(self.tree.spelling(operator)).ok_or_else(|| self.unexpected())?;
        self.add_like(operand, ExprKind::Unary(op, operand), start)
    }

    fn add_binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, token: u32, start: u32) -> Outcome<ExprId> {
        let ty = typing::binary_result(op, &self.tree[left].ty, &self.tree[right].ty);
        let ty = ty.ok_or_else(|| self.failure(token, "has an operand that is no number"))?;
        self.add_expression(ExprKind::Binary { op, left, right, token }, ty, start)
    }

    /// With the type of `model`.
    fn add_like(&mut self, model: ExprId, kind: ExprKind, start: u32) -> Outcome<ExprId> {
        self.add_expression(kind, self.tree[model].ty.clone(), start)
    }

    /// One that runs from the token `start` to the last that was read.
    pub(super) fn add_expression(&mut self, kind: ExprKind, ty: Type, start: u32) -> Outcome<ExprId> {
        let depth = 1 + kind.operands().map(|operand| self.expr_notes[operand.index()].depth).max().unwrap_or(0);
        self.check(&limits::EXPRESSION_DEPTH, depth.into())?;
        let is_constant = self.is_constant(&kind);
        let (value, components) = if is_constant { self.fold(&kind, &ty) } else { (None, 0..0) };
        self.expr_notes.push(ExprNote { depth, components });
        self.tree.exprs.push(Expr { kind, ty, tokens: start..self.at, is_constant, value });
        Ok(ExprId(self.tree.exprs.len() as u32 - 1))
    }
}
