//! Facts about a shader as a whole.

use super::{Facts, Place};
use crate::Version;
use crate::flow::Runs;
use crate::tree::{Callee, ExprId, ExprKind, Qualifiers, StmtId, StmtKind, Storage, Tree};

pub(super) fn all_qualifiers(tree: &Tree) -> impl Iterator<Item = &Qualifiers> {
    let members = tree.structs.iter().flat_map(|it| &it.members).map(|it| &it.qualifiers);
    let variables = tree.variables.iter().map(|it| &it.qualifiers);
    tree.defaults.iter().chain(tree.blocks.iter().map(|it| &it.qualifiers)).chain(variables).chain(members)
}

impl<'a> Facts<'a> {
    pub fn version(self) -> Version {
        self.shader.version
    }

    /// Whether its code names this global variable or built-in function.
    pub fn uses(self, name: &str) -> bool {
        self.kept.built_in_calls.contains(name) || self.global(name).is_some_and(|it| it.is_used())
    }

    /// Whether any declaration has this qualifier, such as `coherent`.
    pub fn has_qualifier(self, word: &str) -> bool {
        self.kept.qualifiers.contains(word)
    }

    /// Whether any `layout(...)` has this item.
    pub fn has_layout(self, key: &str) -> bool {
        self.kept.layout_keys.contains(key)
    }

    /// Where a `layout(...)` has this item.
    pub fn layout_item(self, key: &str) -> Option<Place> {
        let mut tokens = all_qualifiers(self.shader).find(|it| it.has_layout(key))?.tokens.clone();
        Some(self.place_of_token(tokens.find(|&token| self.shader.spelling(token) == key)?))
    }

    pub fn has_subroutines(self) -> bool {
        self.has_qualifier("subroutine") || self.shader.functions.iter().any(|it| it.is_subroutine)
    }

    /// Whether it declares a uniform, a uniform block or a storage block.
    pub fn declares_uniforms(self) -> bool {
        let mut own = self.shader.variables.iter().filter(|it| !it.is_built_in());
        own.any(|it| matches!(it.storage, Storage::Uniform | Storage::Buffer))
    }

    /// Whether all that it reads is constants, and uniforms of numbers that lie outside blocks.
    pub fn reads_only_plain_uniforms(self) -> bool {
        self.shader.variable_ids().filter(|&id| !self.shader.uses(id).is_empty()).all(|id| {
            let variable = &self.shader[id];
            match variable.storage {
                Storage::Input | Storage::Buffer => false,
                Storage::Uniform => {
                    variable.block.is_none() && !variable.is_built_in() && variable.ty.innermost().shape().is_some()
                }
                _ => true,
            }
        })
    }

    /// The name in the declaration of a global variable, a block or a struct.
    pub fn declaration(self, name: &str) -> Option<Place> {
        self.global(name).and_then(|it| it.place()).or_else(|| {
            let mut tokens = self.shader.structs.iter().find(|it| &*it.name == name)?.tokens.clone();
            Some(self.place_of_token(tokens.find(|&token| self.shader.spelling(token) == name)?))
        })
    }

    /// Whether a block or a struct has this name.
    pub fn declares_type(self, name: &str) -> bool {
        self.shader.structs.iter().any(|it| &*it.name == name)
    }

    /// Whether a block or a struct of its own has a member of this name.
    pub fn declares_member(self, name: &str) -> bool {
        let own = self.shader.structs.iter().filter(|it| !it.tokens.is_empty());
        own.flat_map(|it| &it.members).any(|it| &*it.name == name)
    }

    /// The name in the definition of `main`.
    pub fn main(self) -> Option<Place> {
        Some(self.place_of_token(self.shader[self.shader.main()?].name_token))
    }

    pub fn last_discard(self) -> Option<Place> {
        let discards = self.shader.stmts.iter().filter(|it| matches!(it.kind, StmtKind::Discard));
        discards.map(|it| self.place_of_token(it.tokens.start)).max()
    }

    /// The expressions that may be evaluated, operands first.
    pub(super) fn running(self) -> impl Iterator<Item = ExprId> + use<'a> {
        self.shader.expr_ids().filter(move |&it| self.shader.runs(it) != Runs::Never)
    }

    /// Whether an `if`, a `switch`, a `?:` or a `mix` may drop a value.
    pub(super) fn has_choices(self) -> bool {
        *self.kept.has_choices.get_or_init(|| self.running().any(|it| self.is_choice(it)))
    }

    /// Whether it is a `?:` or a `mix`, or decides an `if` or a `switch`. An `if` that only discards leaves every other
    /// fragment as it was.
    pub(super) fn is_choice(self, expr: ExprId) -> bool {
        let shader = self.shader;
        let decides = |stmt: StmtId| match shader[stmt].kind {
            StmtKind::If { condition, then, .. } => condition == expr && !self.starts_with_discard(then),
            StmtKind::Switch { selector, .. } => selector == expr,
            _ => false,
        };
        matches!(shader[expr].kind, ExprKind::Select { .. } | ExprKind::Call(Callee::BuiltIn("mix"), _))
            || (shader[expr].value.is_none() && shader.statement_of(expr).is_some_and(decides))
    }

    fn starts_with_discard(self, stmt: StmtId) -> bool {
        match &self.shader[stmt].kind {
            StmtKind::Block(body) => body.first().is_some_and(|&first| self.starts_with_discard(first)),
            kind => matches!(kind, StmtKind::Discard),
        }
    }
}
