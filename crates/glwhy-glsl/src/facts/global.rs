//! A global variable's declaration, and where the code names it.

use super::{Facts, KeptGlobal, Place};
use crate::flow::{Runs, Use};
use crate::tree::{Storage, Type, Variable};

/// A global variable, a block's instance, a member of a block that has none, or a built-in variable that is used.
#[derive(Clone, Copy)]
pub struct Global<'a> {
    pub(super) facts: Facts<'a>,
    pub(super) kept: &'a KeptGlobal,
}

impl<'a> Facts<'a> {
    pub fn global(self, name: &str) -> Option<Global<'a>> {
        Some(Global { facts: self, kept: self.kept.globals.get(name)? })
    }

    /// In the order of the text.
    pub fn globals(self) -> impl Iterator<Item = Global<'a>> {
        let ids = self.shader.variable_ids().filter(move |&id| self.shader[id].function.is_none());
        ids.filter_map(move |id| self.global(&self.shader[id].name).filter(|it| it.kept.id == id))
    }

    /// Its own inputs outside blocks.
    pub fn inputs(self) -> impl Iterator<Item = Global<'a>> {
        self.plain(Storage::Input)
    }

    /// Its own outputs outside blocks.
    pub fn outputs(self) -> impl Iterator<Item = Global<'a>> {
        self.plain(Storage::Output)
    }

    /// Its own uniforms outside blocks.
    pub fn uniforms(self) -> impl Iterator<Item = Global<'a>> {
        self.plain(Storage::Uniform)
    }

    fn plain(self, storage: Storage) -> impl Iterator<Item = Global<'a>> {
        let is_plain = move |it: &Variable| it.storage == storage && it.block.is_none() && !it.is_built_in();
        self.globals().filter(move |it| is_plain(it.variable()))
    }
}

impl<'a> Global<'a> {
    pub fn name(self) -> &'a str {
        &self.variable().name
    }

    /// As GLSL spells it, without the dimensions of an array.
    pub fn type_name(self) -> String {
        self.facts.shader.type_name(self.variable().ty.innermost())
    }

    pub fn is_array(self) -> bool {
        matches!(self.variable().ty, Type::Array(..))
    }

    pub fn is_input(self) -> bool {
        self.variable().storage == Storage::Input
    }

    pub fn is_sampler(self) -> bool {
        matches!(self.variable().ty.innermost(), Type::Opaque(name) if name.contains("sampler"))
    }

    /// Its own, or its block's.
    pub fn has_qualifier(self, word: &str) -> bool {
        let variable = self.variable();
        variable.qualifiers.has(word) || variable.block.is_some_and(|it| self.facts.shader[it].qualifiers.has(word))
    }

    pub fn has_layout(self, key: &str) -> bool {
        self.variable().qualifiers.has_layout(key)
    }

    pub fn layout_value(self, key: &str) -> Option<i64> {
        self.variable().qualifiers.layout_value(key)
    }

    pub fn has_initializer(self) -> bool {
        self.variable().initializer.is_some()
    }

    /// The name in its declaration. `None` for a built-in variable that is not redeclared.
    pub fn place(self) -> Option<Place> {
        self.variable().tokens.clone().next().map(|name| self.facts.place_of_token(name))
    }

    /// Whether any code names it, even code that never runs.
    pub fn is_used(self) -> bool {
        !self.uses().is_empty()
    }

    /// Whether every invocation runs code that names it.
    pub fn is_certainly_used(self) -> bool {
        self.certain_uses().next().is_some()
    }

    pub fn is_written(self) -> bool {
        self.facts.shader.is_written(self.kept.id)
    }

    /// Its name in the last code that writes it.
    pub fn last_write(self) -> Option<Place> {
        let last = self.uses().iter().rfind(|it| it.writes)?;
        Some(self.facts.place(self.facts.shader[last.name].tokens.clone()))
    }

    pub(super) fn variable(self) -> &'a Variable {
        &self.facts.shader[self.kept.id]
    }

    pub(super) fn uses(self) -> &'a [Use] {
        self.facts.shader.uses(self.kept.id)
    }

    pub(super) fn certain_uses(self) -> impl Iterator<Item = &'a Use> {
        self.uses().iter().filter(move |it| self.facts.shader.runs(it.name) == Runs::Always)
    }
}
