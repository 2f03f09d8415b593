//! Calls and constructors, and the choice among overloads.

use super::Parser;
use super::types::sized_like;
use crate::front::built_ins::{self, BuiltInFunction};
use crate::front::failure::Outcome;
use crate::front::symbols::Symbol;
use crate::front::typing::{ASSIGNMENT, conversion_cost};
use crate::tree::{Callee, ExprId, ExprKind, FunctionId, Storage, Type};
use std::sync::Arc;

impl Parser<'_> {
    /// Whether this word, which comes next and before a `(` or `[`, names a function or a constructor.
    pub(super) fn starts_call(&self, name: Symbol) -> bool {
        let binding = self.binding(name);
        match (binding.variable, self.ahead(1)) {
            (Some(variable), "(") => self.subroutine_result(&self.tree[variable].ty).is_none(),
            (Some(_), _) => binding.ty.is_some() && self.ahead(self.after_brackets(1)) == "(",
            (None, "(") => true,
            (None, _) => built_ins::variable(self.peek(), self.tree.stage).is_none(),
        }
    }

    pub(super) fn call(&mut self) -> Outcome<ExprId> {
        let start = self.at;
        let name = self.word_ahead(0).ok_or_else(|| self.unexpected())?;
        let ty = if self.is_constructor(name) { Some(self.type_specifier()?) } else { self.word().map(|_| None)? };
        let arguments = self.arguments()?;
        match ty {
            Some(ty) => self.construct(&ty, arguments, start),
            None => self.add_call(name, arguments, start),
        }
    }

    fn is_constructor(&mut self, name: Symbol) -> bool {
        // A subroutine type has no constructor, so a function may share its name.
        self.type_named(name).is_some_and(|ty| self.subroutine_result(&ty).is_none()) || self.keyword() == "unsigned"
    }

    fn arguments(&mut self) -> Outcome<Vec<ExprId>> {
        self.expect("(")?;
        if self.peek() == "void" && self.ahead(1) == ")" {
            self.at += 1;
        }
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.expression(ASSIGNMENT)?);
        }
        Ok(arguments)
    }

    /// An array takes the lengths that `ty` leaves open from the arguments.
    pub(super) fn construct(&mut self, ty: &Type, arguments: Vec<ExprId>, start: u32) -> Outcome<ExprId> {
        let first = arguments.first().ok_or_else(|| self.failure(start, "is given no value"))?;
        let ty = match ty {
            Type::Array(..) => {
                sized_like(ty, &Type::Array(Arc::new(self.tree[*first].ty.clone()), Some(arguments.len() as u32)))
            }
            _ => ty.clone(),
        };
        self.add_expression(ExprKind::Call(Callee::Constructor, arguments.into()), ty, start)
    }

    fn add_call(&mut self, name: Symbol, arguments: Vec<ExprId>, start: u32) -> Outcome<ExprId> {
        let overloads = self.meanings[name.index()].overloads.iter();
        let best = overloads.filter_map(|&id| Some((self.call_cost(id, &arguments)?, id))).min();
        let built_in = || built_ins::function(self.symbols.text(name));
        // On the desktop a shader's own function hides the built-in ones of its name. In ES it only adds to them.
        let called = match best {
            Some((cost, id)) if cost == 0 || !self.tree.version.es || built_in().is_none() => {
                Some((Callee::Function(id), self.tree[id].result.clone()))
            }
            _ => built_in().and_then(|function| self.built_in_call(function, &arguments)),
        };
        let (callee, ty) = called.ok_or_else(|| self.failure(start, "is not a known function of such arguments"))?;
        self.add_expression(ExprKind::Call(callee, arguments.into()), ty, start)
    }

    fn built_in_call(&self, function: BuiltInFunction, arguments: &[ExprId]) -> Option<(Callee, Type)> {
        let types = arguments.iter().map(|&id| &self.tree[id].ty);
        let mixes_integers = || {
            self.tree.version.at_least(450, 310)
                || self.tree.directives.iter().any(|line| line.contains("_integer_mix"))
        };
        Some((Callee::BuiltIn(function.name), function.result(types, mixes_integers)?))
    }

    /// `None` if the function cannot take these arguments.
    fn call_cost(&self, function: FunctionId, arguments: &[ExprId]) -> Option<u32> {
        let parameters = Some(&self.prototypes[function.index()]).filter(|all| all.len() == arguments.len())?;
        let costs = parameters.iter().zip(arguments).map(|(parameter, &argument)| match parameter.storage {
            Storage::OutParameter => conversion_cost(&parameter.ty, &self.tree[argument].ty),
            _ => conversion_cost(&self.tree[argument].ty, &parameter.ty),
        });
        costs.sum()
    }

    fn subroutine_result(&self, ty: &Type) -> Option<&Type> {
        match ty {
            Type::Opaque(name) => self.subroutines.get(name),
            _ => None,
        }
    }

    pub(super) fn subroutine_call(&mut self, uniform: ExprId, start: u32) -> Outcome<ExprId> {
        let result = self.subroutine_result(&self.tree[uniform].ty).cloned().ok_or_else(|| self.unexpected())?;
        let arguments = self.arguments()?;
        self.add_expression(ExprKind::Call(Callee::Subroutine(uniform), arguments.into()), result, start)
    }
}
