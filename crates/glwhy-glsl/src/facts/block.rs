//! Uniform blocks and storage blocks.

use super::Facts;
use crate::flow::{Runs, Use};
use crate::tree::{self, BlockId, ExprId, ExprKind, Member, Storage, Type, VariableId};

#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub(super) facts: Facts<'a>,
    pub(super) id: BlockId,
}

impl<'a> Facts<'a> {
    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> {
        let all = self.shader.block_ids().map(move |id| Block { facts: self, id });
        all.filter(|it| matches!(it.declared().storage, Storage::Uniform | Storage::Buffer))
    }

    /// By the name before its braces.
    pub fn block(self, name: &str) -> Option<Block<'a>> {
        self.blocks().find(|it| it.name() == name)
    }
}

impl<'a> Block<'a> {
    pub fn name(self) -> &'a str {
        &self.facts.shader[self.declared().members].name
    }

    pub fn instance_name(self) -> Option<&'a str> {
        Some(&self.facts.shader[self.declared().instance?].name)
    }

    pub fn is_storage(self) -> bool {
        self.declared().storage == Storage::Buffer
    }

    pub fn has_layout(self, key: &str) -> bool {
        self.declared().qualifiers.has_layout(key)
    }

    /// Whether every invocation runs code that names it or a member.
    pub fn is_certainly_used(self) -> bool {
        self.uses().any(|it| self.facts.shader.runs(it.name) == Runs::Always)
    }

    /// The name of its array with no size, if the index is `gl_GlobalInvocationID.x`: at a use that is sure to run, or
    /// else at every use.
    pub fn array_indexed_by_invocation(self, at_certain_use: bool) -> Option<&'a str> {
        let (facts, shader) = (self.facts, self.facts.shader);
        let array = &self.members().last().filter(|it| matches!(it.ty, Type::Array(_, None)))?.name;
        let least = if at_certain_use { Runs::Always } else { Runs::Perhaps };
        let mentions = self.mentions_of(array).filter(|&(member, _)| shader.runs(member) >= least);
        let indices: Vec<_> = mentions.filter_map(|(member, _)| facts.index_into(member)).collect();
        let ids = indices.iter().filter(|&&(_, index)| facts.is_copy_of(index, "gl_GlobalInvocationID")).count();
        (ids > 0 && (at_certain_use || ids == indices.len())).then_some(array)
    }

    /// Each use of a member, with the expression that stands for the whole member.
    pub(super) fn mentions_of(self, name: &str) -> impl Iterator<Item = (ExprId, &'a Use)> {
        let shader = self.facts.shader;
        let position = self.members().iter().position(|it| &*it.name == name);
        let (instance, own) = (self.declared().instance, self.facts.global(name).map(|it| it.kept.id));
        let uses = position.and(instance.or(own)).map_or(&[][..], |it| shader.uses(it));
        uses.iter().filter_map(move |it| {
            if instance.is_none() {
                return Some((it.name, it));
            }
            let (member, at) = self.facts.selectors_of(it).find_map(|expr| match shader[expr].kind {
                ExprKind::Member(_, at) => Some((expr, at as usize)),
                _ => None,
            })?;
            (Some(at) == position).then_some((member, it))
        })
    }

    pub(super) fn uses(self) -> impl Iterator<Item = &'a Use> {
        let shader = self.facts.shader;
        let is_own = move |&it: &VariableId| shader[it].block == Some(self.id);
        shader.variable_ids().filter(is_own).flat_map(|it| shader.uses(it))
    }

    fn declared(self) -> &'a tree::Block {
        &self.facts.shader[self.id]
    }

    fn members(self) -> &'a [Member] {
        &self.facts.shader[self.declared().members].members
    }
}
