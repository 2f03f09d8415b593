//! Declarations of variables and blocks.

use super::Parser;
use super::types::sized_like;
use crate::ShaderStage;
use crate::front::built_ins;
use crate::front::failure::Outcome;
use crate::front::typing::{self, ASSIGNMENT};
use crate::tree::{Block, BlockId, ExprId, Qualifiers, Storage, Type, Variable, VariableId};

impl Parser<'_> {
    /// Whether a declaration comes next, rather than an expression.
    pub(super) fn starts_declaration(&self) -> bool {
        let Some(first) = self.word_ahead(0) else { return false };
        if self.word_ahead(1).is_some() {
            return true;
        }
        let is_type = || self.binding(first).ty.is_some() || built_ins::type_named(self.keyword()).is_some();
        match self.ahead(1) {
            "[" => is_type() && self.word_ahead(self.after_brackets(1)).is_some(),
            "(" => self.keyword() == "layout",
            "{" => true,
            ";" | "," => self.binding(first).variable.is_none() && is_type(),
            _ => false,
        }
    }

    /// How far ahead the run of `[...]` that starts `ahead` ends.
    pub(super) fn after_brackets(&self, mut ahead: u32) -> u32 {
        let mut open = 0;
        loop {
            match self.ahead(ahead) {
                "[" => open += 1,
                "]" if open > 0 => open -= 1,
                "" | ";" => return ahead,
                _ if open == 0 => return ahead,
                _ => {}
            }
            ahead += 1;
        }
    }

    /// Any declaration, with its `;` or its body. Gives the variables that it lists.
    pub(super) fn declaration(&mut self) -> Outcome<Vec<VariableId>> {
        let start = self.at;
        if self.keyword() == "precision" {
            self.at += 2;
            self.type_specifier()?;
            return self.expect(";").map(|()| Vec::new());
        }
        let qualifiers = self.qualifiers()?;
        let is_qualified = !qualifiers.tokens.is_empty();
        if is_qualified && self.eat(";") {
            self.tree.defaults.push(qualifiers);
        } else if is_qualified && self.ahead(1) == "{" && self.peek() != "struct" {
            self.interface_block(qualifiers)?;
        } else if is_qualified && self.requalifies() {
            self.requalify(&qualifiers)?;
        } else {
            let ty = self.type_specifier()?;
            if self.ahead(1) != "(" || self.word_ahead(0).is_none() {
                return self.variables(&qualifiers, &ty);
            }
            self.function_declaration(start, &qualifiers, ty)?;
        }
        Ok(Vec::new())
    }

    /// Whether names follow the qualifiers with no type, as in `invariant gl_Position;`.
    fn requalifies(&mut self) -> bool {
        matches!(self.ahead(1), ";" | ",") && self.word_ahead(0).is_some_and(|name| self.variable_named(name).is_some())
    }

    fn requalify(&mut self, qualifiers: &Qualifiers) -> Outcome<()> {
        loop {
            let name = self.word()?;
            let id = self.variable_named(name).ok_or_else(|| self.failure(self.at - 1, "is not declared"))?;
            let words = &mut self.tree.variables[id.index()].qualifiers.words;
            for word in &qualifiers.words {
                words.extend((!words.contains(word)).then_some(word));
            }
            if !self.eat(",") {
                return self.expect(";");
            }
        }
    }

    fn storage(&self, qualifiers: &Qualifiers) -> Storage {
        // `varying in` and `varying out` say the direction in their second word.
        let storage = qualifiers.words.iter().rev().find_map(|&word| match word {
            "in" | "attribute" => Some(Storage::Input),
            "varying" if self.tree.stage == ShaderStage::Fragment => Some(Storage::Input),
            "out" | "inout" | "varying" => Some(Storage::Output),
            "uniform" => Some(Storage::Uniform),
            "buffer" => Some(Storage::Buffer),
            "shared" => Some(Storage::Shared),
            _ => None,
        });
        storage.unwrap_or_default()
    }

    fn variables(&mut self, qualifiers: &Qualifiers, base: &Type) -> Outcome<Vec<VariableId>> {
        let mut declared = Vec::new();
        while !self.eat(";") {
            if !declared.is_empty() || self.peek() == "," {
                self.expect(",")?;
            }
            declared.push(self.variable(qualifiers, base)?);
        }
        Ok(declared)
    }

    /// A name with its dimensions and its initialiser.
    pub(super) fn variable(&mut self, qualifiers: &Qualifiers, base: &Type) -> Outcome<VariableId> {
        let start = self.at;
        let name = self.word()?;
        let mut ty = self.dimensions(base.clone())?;
        let initializer = if self.eat("=") { Some(self.initializer(&ty)?) } else { None };
        if let Some(value) = initializer {
            ty = sized_like(&ty, &self.tree[value].ty);
        }
        let text = self.symbols.text(name);
        // A built-in may be redeclared without its storage.
        let storage =
            built_ins::variable(text, self.tree.stage).map_or_else(|| self.storage(qualifiers), |known| known.1);
        let plain = self.plain_variable(text, ty, storage);
        Ok(self
            .declare(name, Variable { qualifiers: qualifiers.clone(), initializer, tokens: start..self.at, ..plain }))
    }

    fn initializer(&mut self, ty: &Type) -> Outcome<ExprId> {
        let start = self.at;
        if !self.eat("{") {
            return self.expression(ASSIGNMENT);
        }
        self.descend()?;
        let mut items = Vec::new();
        while !self.eat("}") {
            let item = match ty {
                Type::Struct(id) => self.tree[*id].members.get(items.len()).map(|member| member.ty.clone()),
                _ => typing::element(ty),
            };
            let item = item.ok_or_else(|| self.unexpected())?;
            items.push(self.initializer(&item)?);
            if self.peek() != "}" {
                self.expect(",")?;
            }
        }
        self.nesting -= 1;
        self.construct(ty, items, start)
    }

    fn interface_block(&mut self, qualifiers: Qualifiers) -> Outcome<()> {
        let start = self.at;
        let name = self.symbols.text(self.word()?);
        let members = self.struct_body(name, start)?;
        let storage = self.storage(&qualifiers);
        let block = Some(BlockId(self.tree.blocks.len() as u32));
        let mut instance = None;
        if self.peek() == ";" {
            for member in self.tree[members].members.clone() {
                let plain = self.plain_variable(&member.name, member.ty, storage);
                let name = self.lexemes[member.tokens.start as usize].symbol;
                self.declare(name, Variable { qualifiers: member.qualifiers, tokens: member.tokens, block, ..plain });
            }
        } else {
            let id = self.variable(&qualifiers, &Type::Struct(members))?;
            self.tree.variables[id.index()].block = block;
            instance = Some(id);
        }
        self.tree.blocks.push(Block { members, storage, qualifiers, instance });
        self.expect(";")
    }
}
