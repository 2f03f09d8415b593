//! Statements.

use super::Parser;
use crate::front::failure::Outcome;
use crate::front::limits;
use crate::front::typing::COMMA;
use crate::tree::{ExprId, ExprKind, Loop, Stmt, StmtId, StmtKind};

impl Parser<'_> {
    pub(super) fn statement(&mut self) -> Outcome<StmtId> {
        self.descend()?;
        let statement = match self.keyword() {
            "{" => self.block(),
            "if" => self.if_chain(),
            "for" => self.for_loop(),
            "while" => self.while_loop(),
            "do" => self.do_loop(),
            "switch" => self.switch(),
            _ => self.simple_statement(),
        };
        self.nesting -= 1;
        statement
    }

    fn add_statement(&mut self, kind: StmtKind, start: u32) -> Outcome<StmtId> {
        let depth_of = |id: &StmtId| self.stmt_depths[id.index()];
        let below = match &kind {
            StmtKind::Block(body) | StmtKind::Switch { body, .. } => body.iter().map(depth_of).max(),
            StmtKind::If { then, otherwise, .. } => otherwise.iter().chain([then]).map(depth_of).max(),
            StmtKind::Loop(Loop { start, body, .. }) => start.iter().chain([body]).map(depth_of).max(),
            _ => None,
        };
        let depth = below.unwrap_or(0) + 1;
        self.check(&limits::STATEMENT_DEPTH, depth.into())?;
        self.stmt_depths.push(depth);
        self.tree.stmts.push(Stmt { kind, tokens: start..self.at });
        Ok(StmtId(self.tree.stmts.len() as u32 - 1))
    }

    /// One that holds no other.
    fn simple_statement(&mut self) -> Outcome<StmtId> {
        let start = self.at;
        let kind = match self.keyword() {
            ";" => self.expect(";").map(|()| StmtKind::Empty)?,
            "break" => self.lone_keyword(StmtKind::Break, ";")?,
            "continue" => self.lone_keyword(StmtKind::Continue, ";")?,
            "discard" | "demote" | "terminateInvocation" => self.lone_keyword(StmtKind::Discard, ";")?,
            "default" => self.lone_keyword(StmtKind::Case(None), ":")?,
            "case" => {
                self.at += 1;
                StmtKind::Case(Some(self.expression_before(":")?))
            }
            "return" => {
                self.at += 1;
                StmtKind::Return(self.optional_expression_before(";")?)
            }
            _ if self.starts_declaration() => match self.declaration()? {
                variables if variables.is_empty() => StmtKind::Empty,
                variables => StmtKind::Declare(variables),
            },
            _ => StmtKind::Expr(self.expression_before(";")?),
        };
        self.add_statement(kind, start)
    }

    fn lone_keyword(&mut self, kind: StmtKind, end: &str) -> Outcome<StmtKind> {
        self.at += 1;
        self.expect(end).map(|()| kind)
    }

    pub(super) fn expression_before(&mut self, end: &str) -> Outcome<ExprId> {
        let id = self.expression(COMMA)?;
        self.expect(end).map(|()| id)
    }

    fn optional_expression_before(&mut self, end: &str) -> Outcome<Option<ExprId>> {
        if self.eat(end) { Ok(None) } else { self.expression_before(end).map(Some) }
    }

    /// Passes a keyword and the `(` after it.
    fn open(&mut self) -> Outcome<()> {
        self.at += 1;
        self.expect("(")
    }

    fn scoped_statement(&mut self) -> Outcome<StmtId> {
        let scope = self.open_scope();
        let statement = self.statement();
        self.close_scope(scope);
        statement
    }

    fn braces(&mut self) -> Outcome<Vec<StmtId>> {
        self.expect("{")?;
        let (scope, mut body) = (self.open_scope(), Vec::new());
        while !self.eat("}") {
            body.push(self.statement()?);
        }
        self.close_scope(scope);
        Ok(body)
    }

    fn block(&mut self) -> Outcome<StmtId> {
        let start = self.at;
        let body = self.braces()?;
        self.add_statement(StmtKind::Block(body), start)
    }

    /// Reads each `else if` in a loop, so that a long chain takes no stack.
    fn if_chain(&mut self) -> Outcome<StmtId> {
        let mut links = Vec::new();
        let mut otherwise = loop {
            let start = self.at;
            self.open()?;
            links.push((start, self.expression_before(")")?, self.scoped_statement()?));
            if !self.eat("else") {
                break None;
            }
            if self.peek() != "if" {
                break Some(self.scoped_statement()?);
            }
        };
        for (start, condition, then) in links.into_iter().rev() {
            otherwise = Some(self.add_statement(StmtKind::If { condition, then, otherwise }, start)?);
        }
        otherwise.ok_or_else(|| self.unexpected())
    }

    fn switch(&mut self) -> Outcome<StmtId> {
        let start = self.at;
        self.open()?;
        let selector = self.expression_before(")")?;
        let body = self.braces()?;
        self.add_statement(StmtKind::Switch { selector, body }, start)
    }

    fn for_loop(&mut self) -> Outcome<StmtId> {
        let (first, scope) = (self.at, self.open_scope());
        self.open()?;
        let start = if self.eat(";") { None } else { Some(self.simple_statement()?) };
        let condition = if self.eat(";") { None } else { Some(self.loop_condition(";")?) };
        let step = self.optional_expression_before(")")?;
        let body = self.statement()?;
        self.close_scope(scope);
        self.add_statement(StmtKind::Loop(Loop { start, condition, step, body, tests_last: false }), first)
    }

    fn while_loop(&mut self) -> Outcome<StmtId> {
        let (first, scope) = (self.at, self.open_scope());
        self.open()?;
        let condition = Some(self.loop_condition(")")?);
        let body = self.statement()?;
        self.close_scope(scope);
        self.add_statement(StmtKind::Loop(Loop { start: None, condition, step: None, body, tests_last: false }), first)
    }

    fn do_loop(&mut self) -> Outcome<StmtId> {
        let first = self.at;
        self.at += 1;
        let body = self.scoped_statement()?;
        self.expect("while")?;
        self.expect("(")?;
        let condition = Some(self.expression_before(")")?);
        self.expect(";")?;
        self.add_statement(StmtKind::Loop(Loop { start: None, condition, step: None, body, tests_last: true }), first)
    }

    fn loop_condition(&mut self, end: &str) -> Outcome<ExprId> {
        if self.word_ahead(0).is_none() || self.word_ahead(1).is_none() {
            return self.expression_before(end);
        }
        let qualifiers = self.qualifiers()?;
        let ty = self.type_specifier()?;
        let name = self.at;
        let variable = self.variable(&qualifiers, &ty)?;
        let value = self.tree.variables[variable.index()].initializer.take().ok_or_else(|| self.unexpected())?;
        let target = self.add_expression(ExprKind::Variable(variable), ty.clone(), name)?;
        self.tree.exprs[target.index()].tokens.end = name + 1;
        let assignment =
            self.add_expression(ExprKind::Assign { op: None, target, value, token: name + 1 }, ty, name)?;
        self.expect(end).map(|()| assignment)
    }
}
