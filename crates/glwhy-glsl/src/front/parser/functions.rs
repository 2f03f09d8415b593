//! Prototypes and definitions of functions.

use super::Parser;
use crate::front::failure::Outcome;
use crate::front::limits;
use crate::front::symbols::Symbol;
use crate::tree::{Function, FunctionId, Qualifiers, Storage, Type, Variable};
use std::sync::Arc;

impl Parser<'_> {
    /// From the name on. The declaration began at the token `start`.
    pub(super) fn function_declaration(&mut self, start: u32, qualifiers: &Qualifiers, result: Type) -> Outcome<()> {
        let name_token = self.at;
        let name = self.word()?;
        let parameters = self.parameters()?;
        let is_subroutine = qualifiers.has("subroutine");
        let is_prototype = self.eat(";");
        // A function that is a subroutine lists its types in parentheses.
        if is_subroutine && is_prototype && qualifiers.tokens.clone().all(|token| self.tree.spelling(token) != "(") {
            let ty: Arc<str> = self.symbols.text(name).into();
            self.subroutines.insert(ty.clone(), result);
            self.rebind(name).ty = Some(Type::Opaque(ty));
            return Ok(());
        }
        let function = Function {
            name: self.symbols.text(name).into(),
            result,
            parameters: Vec::new(),
            body: None,
            is_subroutine,
            name_token,
            tokens: start..self.at,
        };
        let id = self.overload(name, function, &parameters)?;
        if is_prototype {
            return Ok(());
        }
        if self.function.is_some() || self.tree[id].body.is_some() {
            return Err(self.failure(name_token, "is defined twice, or within a function"));
        }
        self.definition(id, parameters)?;
        let function = &mut self.tree.functions[id.index()];
        function.is_subroutine |= is_subroutine;
        (function.name_token, function.tokens) = (name_token, start..self.at);
        Ok(())
    }

    fn parameters(&mut self) -> Outcome<Vec<Variable>> {
        self.expect("(")?;
        let mut parameters = Vec::new();
        while !self.eat(")") {
            if !parameters.is_empty() {
                self.expect(",")?;
            }
            let qualifiers = self.qualifiers()?;
            let base = self.type_specifier()?;
            if base == Type::Void {
                self.expect(")")?;
                break;
            }
            let start = self.at;
            let name = if self.word_ahead(0).is_some() { self.symbols.text(self.word()?) } else { "" };
            let ty = self.dimensions(base)?;
            let storage = match (qualifiers.has("in"), qualifiers.has("out")) {
                (true, true) => Storage::InOutParameter,
                (false, true) => Storage::OutParameter,
                _ if qualifiers.has("inout") => Storage::InOutParameter,
                _ => Storage::InParameter,
            };
            parameters.push(Variable { qualifiers, tokens: start..self.at, ..self.plain_variable(name, ty, storage) });
        }
        Ok(parameters)
    }

    /// The function of this name with these types of parameters. It is `new` if there was none.
    fn overload(&mut self, name: Symbol, new: Function, parameters: &[Variable]) -> Outcome<FunctionId> {
        let overloads = &self.meanings[name.index()].overloads;
        let is_same = |id: &&FunctionId| {
            self.prototypes[id.index()].iter().map(|known| &known.ty).eq(parameters.iter().map(|given| &given.ty))
        };
        if let Some(&id) = overloads.iter().find(is_same) {
            return Ok(id);
        }
        self.check(&limits::OVERLOADS, overloads.len() + 1)?;
        let id = FunctionId(self.tree.functions.len() as u32);
        self.tree.functions.push(new);
        self.prototypes.push(parameters.to_vec());
        self.meanings[name.index()].overloads.push(id);
        Ok(id)
    }

    fn definition(&mut self, id: FunctionId, parameters: Vec<Variable>) -> Outcome<()> {
        let scope = self.open_scope();
        self.function = Some(id);
        for parameter in parameters {
            let parameter = Variable { function: Some(id), ..parameter };
            let variable = match self.symbols.find(&parameter.name) {
                Some(name) => self.declare(name, parameter),
                None => self.add_variable(parameter),
            };
            self.tree.functions[id.index()].parameters.push(variable);
        }
        if self.peek() != "{" {
            return Err(self.unexpected());
        }
        self.tree.functions[id.index()].body = Some(self.statement()?);
        self.function = None;
        self.close_scope(scope);
        Ok(())
    }

    /// Gives each function that has only a prototype the parameters of that.
    pub(super) fn add_undefined_parameters(&mut self) {
        for (id, parameters) in self.tree.function_ids().zip(std::mem::take(&mut self.prototypes)) {
            if self.tree[id].body.is_none() {
                let add = |parameter| self.add_variable(Variable { function: Some(id), ..parameter });
                self.tree.functions[id.index()].parameters = parameters.into_iter().map(add).collect();
            }
        }
    }
}
