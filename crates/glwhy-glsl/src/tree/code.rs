//! Expressions and statements.

use super::{ExprId, FunctionId, StmtId, Tokens, Type, VariableId};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Before any implicit conversion, which has no node.
    pub ty: Type,
    /// Without parentheses around the whole, which have no node, but with those around an operand.
    pub tokens: Tokens,
    /// Whether GLSL counts it as a constant expression.
    pub is_constant: bool,
    /// The value of a scalar constant, where it was worked out. `true` is 1.
    pub value: Option<f64>,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// Its value is [`Expr::value`].
    Literal,
    Variable(VariableId),
    /// By the member's position in its struct.
    Member(ExprId, u32),
    /// The components that are picked, counted from 0.
    Swizzle(ExprId, Box<[u8]>),
    /// `open` is the token `[`.
    Index {
        base: ExprId,
        index: ExprId,
        open: u32,
    },
    /// `.length()`, which does not read its operand.
    Length(ExprId),
    Unary(UnaryOp, ExprId),
    /// `token` is the operator.
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        token: u32,
    },
    /// `op` is that of `+=` and the like.
    Assign {
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        token: u32,
    },
    Select {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// For a function, the first token is its name.
    Call(Callee, Box<[ExprId]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Function(FunctionId),
    /// As written, such as `texture2D`.
    BuiltIn(&'static str),
    /// Of [`Expr::ty`]. An initialiser list in braces is one too.
    Constructor,
    /// Through a subroutine uniform, or an element of one.
    Subroutine(ExprId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Minus,
    Not,
    Complement,
    /// Before or after the operand.
    Increment,
    Decrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Xor,
    Comma,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// With its `;` or closing brace.
    pub tokens: Tokens,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    /// Also a `precision` statement, a prototype, or a struct with no variable.
    Empty,
    Declare(Vec<VariableId>),
    Expr(ExprId),
    Block(Vec<StmtId>),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    /// `body` holds the labels and the statements between them, in order.
    Switch {
        selector: ExprId,
        body: Vec<StmtId>,
    },
    /// `None` is `default`.
    Case(Option<ExprId>),
    Loop(Loop),
    Break,
    Continue,
    Return(Option<ExprId>),
    /// Also `demote` and `terminateInvocation`.
    Discard,
}

/// A `for`, `while` or `do`.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub start: Option<StmtId>,
    /// One that declares a variable is an assignment to it.
    pub condition: Option<ExprId>,
    pub step: Option<ExprId>,
    pub body: StmtId,
    /// True for `do`.
    pub tests_last: bool,
}

impl ExprKind {
    /// In the order of the text.
    pub fn operands(&self) -> impl Iterator<Item = ExprId> {
        let (fixed, arguments): (_, &[ExprId]) = match *self {
            Self::Literal | Self::Variable(_) => ([None; 3], &[]),
            Self::Member(only, _) | Self::Swizzle(only, _) | Self::Length(only) | Self::Unary(_, only) => {
                ([Some(only), None, None], &[])
            }
            Self::Index { base: left, index: right, .. }
            | Self::Binary { left, right, .. }
            | Self::Assign { target: left, value: right, .. } => ([Some(left), Some(right), None], &[]),
            Self::Select { condition, then, otherwise } => ([Some(condition), Some(then), Some(otherwise)], &[]),
            Self::Call(Callee::Subroutine(uniform), ref arguments) => ([Some(uniform), None, None], arguments),
            Self::Call(_, ref arguments) => ([None; 3], arguments),
        };
        fixed.into_iter().flatten().chain(arguments.iter().copied())
    }

    /// What a member, a swizzle or an index selects from.
    pub fn base(&self) -> Option<ExprId> {
        match *self {
            Self::Member(base, _) | Self::Swizzle(base, _) | Self::Index { base, .. } => Some(base),
            _ => None,
        }
    }
}
