//! What rules see of a shader that compiled, and that the front end understands.

use crate::flow::{Holder, Lack, Shader, Unset};
use crate::tree::{ExprId, StmtId, StmtKind, Storage, Tokens, VariableId};
use crate::{Attached, Compilation, ShaderStage, Source};
use glwhy_report::ShaderLine;

/// One rule makes no more findings than this about a shader.
const MOST_OF_A_KIND: usize = 5;

#[derive(Clone, Copy)]
pub(crate) struct Accepted<'a> {
    pub source: &'a Source,
    pub shader: &'a Shader,
    pub label: &'a str,
}

impl<'a> Accepted<'a> {
    pub fn new(source: &'a Source, label: &'a str) -> Option<Self> {
        Some(Self { source, shader: source.shader()?, label })
    }

    /// `None` unless all the shaders of the stage are understood.
    pub fn of_stage(shaders: &[Attached<'a>], stage: ShaderStage) -> Option<Vec<Self>> {
        let own = shaders.iter().filter(|it| it.source.stage() == Some(stage));
        own.map(|it| (it.compilation == Compilation::Succeeded).then(|| Self::new(it.source, it.label))?).collect()
    }

    /// The first few variables of a kind whose lack of a value may do harm, the proven ones first.
    pub fn lacking(&self, storage: Storage) -> Vec<(VariableId, &'a Unset, &'a Lack)> {
        let own = self.shader.lacks().filter_map(|(unset, lack)| match unset.holder {
            Holder::Variable(id) if self.shader[id].storage == storage => Some((id, unset, lack)),
            _ => None,
        });
        first_few(own, |it| it.1.is_proven)
    }

    pub fn quote(&self, tokens: Tokens, message: impl Into<String>) -> ShaderLine {
        self.source.quote(self.label, self.shader.place(tokens), message)
    }

    pub fn quote_token(&self, token: u32, message: impl Into<String>) -> ShaderLine {
        self.quote(token..token + 1, message)
    }

    pub fn quote_expr(&self, expr: ExprId, message: impl Into<String>) -> ShaderLine {
        self.quote(self.shader[expr].tokens.clone(), message)
    }

    /// The name in a declaration. A built-in variable has none.
    pub fn quote_variable(&self, variable: VariableId, message: impl Into<String>) -> Option<ShaderLine> {
        Some(self.quote_token(self.shader[variable].tokens.clone().next()?, message))
    }

    /// A statement, or the closing brace of a function's body.
    pub fn quote_exit(&self, exit: StmtId, message: impl Into<String>) -> ShaderLine {
        let stmt = &self.shader[exit];
        match stmt.kind {
            StmtKind::Block(_) => self.quote_token(stmt.tokens.end - 1, message),
            _ => self.quote(stmt.tokens.clone(), message),
        }
    }

    /// The declaration of a local that has the variable's name, and gets a value in its place.
    pub fn quote_namesake(&self, variable: VariableId) -> Option<ShaderLine> {
        let message = format!("this declares a second `{}`, which hides the first", self.shader[variable].name);
        self.quote_variable(self.shader.namesake(variable)?, message)
    }

    /// A variable or a part of one, by its own name even where a macro stands for it.
    pub fn name_of(&self, read: ExprId) -> String {
        let (text, name) = (self.text_of(read), self.shader.root(read).map_or("", |it| &self.shader[it].name));
        if text.starts_with(name) { text } else { name.into() }
    }

    /// An expression as the source has it, on one line. One that is long, or part of a macro, is given by its tokens.
    pub fn text_of(&self, expr: ExprId) -> String {
        const LONGEST: usize = 60;
        let (shader, tokens) = (self.shader, self.shader[expr].tokens.clone());
        let written = self.source.text().get(shader.place(tokens.clone())).unwrap_or_default();
        let place = |token: u32| &shader.tokens[token as usize].place;
        let is_in_macro = tokens.len() > 1 && place(tokens.start) == place(tokens.end - 1);
        if written.len() <= LONGEST && !is_in_macro && !written.contains("//") {
            return written.split_whitespace().collect::<Vec<_>>().join(" ");
        }
        let spelt: String = tokens.take(LONGEST).map(|token| shader.spelling(token)).collect();
        if spelt.len() < LONGEST { spelt } else { format!("{}...", &spelt[..spelt.floor_char_boundary(LONGEST)]) }
    }
}

/// As many as one rule reports, the proven ones first.
pub(crate) fn first_few<T>(all: impl Iterator<Item = T>, is_proven: impl Fn(&T) -> bool) -> Vec<T> {
    let (proven, others): (Vec<_>, Vec<_>) = all.partition(is_proven);
    proven.into_iter().chain(others).take(MOST_OF_A_KIND).collect()
}
