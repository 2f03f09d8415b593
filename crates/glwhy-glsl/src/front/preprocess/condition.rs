//! The expressions of `#if` and `#line`.

use crate::front::failure::{Failure, Outcome};
use crate::front::lex::{Kind, Lexeme, integer};
use crate::front::limits;
use crate::front::symbols::Symbols;
use crate::front::typing::binary_operator;
use crate::tree::BinaryOp;

/// The value of each expression in a row, whose macros are expanded already. There is at least one.
pub(super) fn evaluate(lexemes: &[Lexeme], symbols: &Symbols, at: u32) -> Outcome<Vec<i64>> {
    let mut reader = Reader { rest: lexemes, symbols, at };
    let mut values = vec![reader.expression(0, 0)?];
    while !reader.rest.is_empty() {
        values.push(reader.expression(0, 0)?);
    }
    Ok(values)
}

struct Reader<'a> {
    rest: &'a [Lexeme],
    symbols: &'a Symbols,
    at: u32,
}

impl<'a> Reader<'a> {
    fn failure(&self) -> Failure {
        Failure::new(self.at, "the directive's expression is not understood")
    }

    fn take(&mut self) -> Outcome<(Kind, &'a str)> {
        let first = self.rest.split_off_first().ok_or_else(|| self.failure())?;
        Ok((first.kind, self.symbols.text(first.symbol)))
    }

    fn expression(&mut self, weakest: u8, depth: usize) -> Outcome<i64> {
        let mut left = self.operand(depth + 1)?;
        while let Some((op, strength)) =
            self.rest.first().and_then(|next| binary_operator(self.symbols.text(next.symbol)))
            && strength >= weakest
        {
            self.take()?;
            left = apply(op, left, self.expression(strength + 1, depth + 1)?);
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Outcome<i64> {
        limits::NESTING.check(depth, self.at)?;
        Ok(match self.take()? {
            (Kind::Word, _) => 0,
            (Kind::Number, text) => integer(text).ok_or_else(|| self.failure())?.1 as i64,
            (_, "+") => self.operand(depth + 1)?,
            (_, "-") => self.operand(depth + 1)?.wrapping_neg(),
            (_, "~") => !self.operand(depth + 1)?,
            (_, "!") => (self.operand(depth + 1)? == 0).into(),
            (_, "(") => match (self.expression(0, depth)?, self.take()?) {
                (value, (_, ")")) => value,
                _ => return Err(self.failure()),
            },
            _ => return Err(self.failure()),
        })
    }
}

fn apply(op: BinaryOp, a: i64, b: i64) -> i64 {
    match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Subtract => a.wrapping_sub(b),
        BinaryOp::Multiply => a.wrapping_mul(b),
        // The shader compiled, so a division by zero is on the side of `&&` or `||` that does not count.
        BinaryOp::Divide => a.checked_div(b).unwrap_or(0),
        BinaryOp::Remainder => a.checked_rem(b).unwrap_or(0),
        BinaryOp::ShiftLeft => a.wrapping_shl(b as u32),
        BinaryOp::ShiftRight => a.wrapping_shr(b as u32),
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        BinaryOp::Less => (a < b).into(),
        BinaryOp::LessOrEqual => (a <= b).into(),
        BinaryOp::Greater => (a > b).into(),
        BinaryOp::GreaterOrEqual => (a >= b).into(),
        BinaryOp::Equal => (a == b).into(),
        BinaryOp::NotEqual => (a != b).into(),
        BinaryOp::And => (a != 0 && b != 0).into(),
        BinaryOp::Or => (a != 0 || b != 0).into(),
        BinaryOp::Xor => ((a != 0) != (b != 0)).into(),
        BinaryOp::Comma => b,
    }
}
