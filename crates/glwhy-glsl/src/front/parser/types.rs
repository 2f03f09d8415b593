//! Qualifiers, types, dimensions and structs, as declarations write them.

use super::Parser;
use crate::front::failure::Outcome;
use crate::front::typing::{self, ASSIGNMENT};
use crate::front::{built_ins, limits};
use crate::tree::{Member, Qualifiers, Scalar, Struct, StructId, Type};
use std::sync::Arc;

impl Parser<'_> {
    pub(super) fn next_qualifier(&self) -> Option<&'static str> {
        // Before a brace it is the name of a block.
        built_ins::qualifier(self.keyword()).filter(|_| self.ahead(1) != "{")
    }

    pub(super) fn qualifiers(&mut self) -> Outcome<Qualifiers> {
        let (start, mut qualifiers) = (self.at, Qualifiers::default());
        while let Some(word) = self.next_qualifier() {
            self.at += 1;
            if word == "layout" {
                self.layout(&mut qualifiers)?;
                continue;
            }
            // The subroutine types that a function belongs to.
            if word == "subroutine" && self.eat("(") {
                while self.word().is_ok() && self.eat(",") {}
                self.expect(")")?;
            }
            qualifiers.words.push(word);
            self.check(&limits::QUALIFIERS, qualifiers.words.len())?;
        }
        qualifiers.tokens = start..self.at;
        Ok(qualifiers)
    }

    fn layout(&mut self, qualifiers: &mut Qualifiers) -> Outcome<()> {
        self.expect("(")?;
        loop {
            // Desktop GLSL ignores their case.
            let key = self.symbols.text(self.word()?).to_ascii_lowercase();
            let value = if self.eat("=") { self.integer_constant()? } else { None };
            qualifiers.layout.push((key.into(), value));
            self.check(&limits::QUALIFIERS, qualifiers.layout.len())?;
            if !self.eat(",") {
                return self.expect(")");
            }
        }
    }

    /// `None` where the value is the driver's, such as `gl_MaxLights`, or was not worked out.
    fn integer_constant(&mut self) -> Outcome<Option<i64>> {
        let id = self.expression(ASSIGNMENT)?;
        Ok(self.tree[id].value.map(|value| value as i64))
    }

    /// With the dimensions that follow it.
    pub(super) fn type_specifier(&mut self) -> Outcome<Type> {
        let ty = match self.keyword() {
            "struct" => Type::Struct(self.struct_definition()?),
            "unsigned" if self.ahead(1) == "int" => {
                self.at += 2;
                typing::scalar(Scalar::Uint)
            }
            _ => {
                let name = self.word()?;
                self.type_named(name).ok_or_else(|| self.failure(self.at - 1, "is not a known type"))?
            }
        };
        self.dimensions(ty)
    }

    /// Makes an array of `element` for each `[...]` that follows.
    pub(super) fn dimensions(&mut self, element: Type) -> Outcome<Type> {
        let mut lengths = Vec::new();
        while self.eat("[") {
            let length = if self.peek() == "]" { None } else { self.integer_constant()? };
            lengths.push(length.and_then(|length| u32::try_from(length).ok()).filter(|&length| length > 0));
            self.expect("]")?;
            self.check(&limits::DIMENSIONS, lengths.len() + dimension_count(&element))?;
        }
        Ok(lengths.into_iter().rfold(element, |element, length| Type::Array(Arc::new(element), length)))
    }

    fn struct_definition(&mut self) -> Outcome<StructId> {
        let start = self.at;
        self.at += 1;
        let name = if self.peek() == "{" { None } else { Some(self.word()?) };
        let id = self.struct_body(name.map_or("", |name| self.symbols.text(name)), start)?;
        if let Some(name) = name {
            self.rebind(name).ty = Some(Type::Struct(id));
        }
        Ok(id)
    }

    /// The braces of a struct or a block, whose definition began at the token `start`.
    pub(super) fn struct_body(&mut self, name: &str, start: u32) -> Outcome<StructId> {
        // A level of structs takes more stack than any other.
        self.nesting += 2;
        self.descend()?;
        self.expect("{")?;
        let mut members = Vec::new();
        while !self.eat("}") {
            self.members(&mut members)?;
        }
        self.nesting -= 3;
        let id = self.add_struct(Struct { name: name.into(), members, tokens: start..self.at });
        self.check(&limits::STRUCT_DEPTH, self.struct_notes[id.index()].depth)?;
        Ok(id)
    }

    fn members(&mut self, members: &mut Vec<Member>) -> Outcome<()> {
        let qualifiers = self.qualifiers()?;
        let base = self.type_specifier()?;
        loop {
            let start = self.at;
            let name = self.symbols.text(self.word()?).into();
            let ty = self.dimensions(base.clone())?;
            members.push(Member { name, ty, qualifiers: qualifiers.clone(), tokens: start..self.at });
            self.check(&limits::MEMBERS, members.len())?;
            if !self.eat(",") {
                return self.expect(";");
            }
        }
    }
}

fn dimension_count(ty: &Type) -> usize {
    match ty {
        Type::Array(element, _) => 1 + dimension_count(element),
        _ => 0,
    }
}

/// `declared`, with each length that it leaves open taken from the type of its value.
pub(super) fn sized_like(declared: &Type, value: &Type) -> Type {
    match (declared, value) {
        (Type::Array(element, length), Type::Array(given, count)) => {
            Type::Array(Arc::new(sized_like(element, given)), length.or(*count))
        }
        _ => declared.clone(),
    }
}
