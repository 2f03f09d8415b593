//! Scopes, and what a name stands for.

use super::{Binding, Parser, StructNote};
use crate::front::built_ins;
use crate::front::symbols::Symbol;
use crate::tree::{Member, Qualifiers, Storage, Struct, StructId, Type, Variable, VariableId};
use std::sync::Arc;

impl Parser<'_> {
    /// Gives what [`Self::close_scope`] takes.
    pub(super) fn open_scope(&self) -> usize {
        self.replaced.len()
    }

    pub(super) fn close_scope(&mut self, scope: usize) {
        for (name, binding) in self.replaced.drain(scope..).rev() {
            self.meanings[name.index()].binding = binding;
        }
    }

    pub(super) fn binding(&self, name: Symbol) -> &Binding {
        &self.meanings[name.index()].binding
    }

    /// For a declaration that lasts to the end of the scope.
    pub(super) fn rebind(&mut self, name: Symbol) -> &mut Binding {
        let binding = &mut self.meanings[name.index()].binding;
        self.replaced.push((name, binding.clone()));
        binding
    }

    pub(super) fn is_declared(&self, name: Symbol) -> bool {
        let meaning = &self.meanings[name.index()];
        meaning.binding.variable.is_some() || meaning.binding.ty.is_some() || !meaning.overloads.is_empty()
    }

    /// The next token, or nothing if it is a name of the shader's own.
    pub(super) fn keyword(&self) -> &str {
        if self.word_ahead(0).is_some_and(|word| self.is_declared(word)) { "" } else { self.peek() }
    }

    pub(super) fn add_variable(&mut self, variable: Variable) -> VariableId {
        self.tree.variables.push(variable);
        VariableId(self.tree.variables.len() as u32 - 1)
    }

    /// A second declaration of a global, which sizes an array or qualifies a built-in, changes the first.
    pub(super) fn declare(&mut self, name: Symbol, mut variable: Variable) -> VariableId {
        variable.hides = self.binding(name).variable;
        if let (Some(first), None) = (variable.hides, self.function) {
            let initializer = variable.initializer.or(self.tree[first].initializer);
            self.tree.variables[first.index()] = Variable { hides: None, initializer, ..variable };
            return first;
        }
        let id = self.add_variable(variable);
        self.rebind(name).variable = Some(id);
        id
    }

    /// A variable with no more than a name, a type and a storage, in the function that is being read.
    pub(super) fn plain_variable(&self, name: &str, ty: Type, storage: Storage) -> Variable {
        Variable {
            name: name.into(),
            ty,
            storage,
            qualifiers: Qualifiers::default(),
            initializer: None,
            tokens: 0..0,
            function: self.function,
            block: None,
            hides: None,
        }
    }

    /// A built-in one enters the tree when it is first named.
    pub(super) fn variable_named(&mut self, name: Symbol) -> Option<VariableId> {
        if let Some(id) = self.binding(name).variable {
            return Some(id);
        }
        let text = self.symbols.text(name);
        let (ty, storage) = built_ins::variable(text, self.tree.stage)?;
        let ty = self.built_in_type(ty)?;
        let mut variable = Variable { function: None, ..self.plain_variable(text, ty, storage) };
        variable.qualifiers.words.extend((storage == Storage::Private).then_some("const"));
        let id = self.add_variable(variable);
        self.meanings[name.index()].binding.variable = Some(id);
        Some(id)
    }

    pub(super) fn type_named(&mut self, name: Symbol) -> Option<Type> {
        match &self.binding(name).ty {
            Some(ty) => Some(ty.clone()),
            None if self.is_declared(name) => None,
            None => self.built_in_type(self.symbols.text(name)),
        }
    }

    /// Also an array, as the table of built-in variables writes it.
    fn built_in_type(&mut self, text: &str) -> Option<Type> {
        if let Some((element, length)) = text.strip_suffix(']').and_then(|text| text.rsplit_once('[')) {
            return Some(Type::Array(Arc::new(self.built_in_type(element)?), length.parse().ok()));
        }
        if !text.starts_with("gl_") {
            return built_ins::type_named(text);
        }
        if let Some(&id) = self.built_in_structs.iter().find(|&&id| &*self.tree[id].name == text) {
            return Some(Type::Struct(id));
        }
        let member = |(name, ty): (&str, &str)| {
            Some(Member {
                name: name.into(),
                ty: self.built_in_type(ty)?,
                qualifiers: Qualifiers::default(),
                tokens: 0..0,
            })
        };
        let members = built_ins::struct_members(text)?.map(member).collect::<Option<_>>()?;
        let id = self.add_struct(Struct { name: text.into(), members, tokens: 0..0 });
        self.built_in_structs.push(id);
        Some(Type::Struct(id))
    }

    pub(super) fn add_struct(&mut self, definition: Struct) -> StructId {
        let depth_of = |member: &Member| match member.ty.innermost() {
            Type::Struct(id) => self.struct_notes[id.index()].depth,
            _ => 0,
        };
        let depth = 1 + definition.members.iter().map(depth_of).max().unwrap_or(0);
        let ends = definition.members.iter().scan(0u32, |end, member| {
            *end = end.checked_add(self.component_count(&member.ty)?)?;
            Some(*end)
        });
        let offsets = std::iter::once(0).chain(ends).collect();
        self.struct_notes.push(StructNote { depth, offsets });
        self.tree.structs.push(definition);
        StructId(self.tree.structs.len() as u32 - 1)
    }

    /// How many scalars a value of this type holds.
    pub(super) fn component_count(&self, ty: &Type) -> Option<u32> {
        match ty {
            Type::Numeric(shape) => Some(shape.components().into()),
            Type::Array(element, length) => self.component_count(element)?.checked_mul((*length)?),
            Type::Struct(id) => self.struct_notes[id.index()].offsets.get(self.tree[*id].members.len()).copied(),
            Type::Void | Type::Opaque(_) => None,
        }
    }
}
