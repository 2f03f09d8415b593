//! Variables, functions, structs and blocks.

use super::{BlockId, ExprId, FunctionId, StmtId, StructId, Tokens, Type, VariableId};

/// Where a variable lives. `attribute` and `varying` count as what they mean in the shader's stage, and built-in
/// variables have theirs too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Storage {
    /// A local, or a global that only this invocation sees.
    #[default]
    Private,
    Input,
    /// Also a fragment output that is `inout`.
    Output,
    Uniform,
    Buffer,
    Shared,
    InParameter,
    OutParameter,
    InOutParameter,
}

#[derive(Clone, Debug, Default)]
pub struct Qualifiers {
    /// As written, such as `const`, `flat`, `in`, `highp` and `readonly`.
    pub words: Vec<&'static str>,
    /// The items of `layout(...)`, each with its value.
    pub layout: Vec<(Box<str>, Option<i64>)>,
    /// Where there are none, the empty run before the type.
    pub tokens: Tokens,
}

impl Qualifiers {
    pub fn has(&self, word: &str) -> bool {
        self.words.contains(&word)
    }

    pub fn has_layout(&self, key: &str) -> bool {
        self.layout.iter().any(|(name, _)| &**name == key)
    }

    pub fn layout_value(&self, key: &str) -> Option<i64> {
        self.layout.iter().rfind(|(name, _)| &**name == key)?.1
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// Empty for a parameter that has none.
    pub name: Box<str>,
    pub ty: Type,
    pub storage: Storage,
    /// Those of `a` in `out vec4 a, b;` are also those of `b`.
    pub qualifiers: Qualifiers,
    pub initializer: Option<ExprId>,
    /// From its name to the end of its dimensions or initialiser. Empty for a built-in variable that is only used.
    pub tokens: Tokens,
    /// The function whose parameter or local it is.
    pub function: Option<FunctionId>,
    /// The block whose instance it is, or whose member it is where the block has no instance name.
    pub block: Option<BlockId>,
    /// The variable of an outer scope that has the same name.
    pub hides: Option<VariableId>,
}

impl Variable {
    pub fn is_built_in(&self) -> bool {
        self.name.starts_with("gl_")
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Box<str>,
    pub result: Type,
    /// Those of the definition, if there is one.
    pub parameters: Vec<VariableId>,
    /// A [`StmtKind::Block`](super::StmtKind::Block). `None` if another shader of the program defines it.
    pub body: Option<StmtId>,
    /// Whether a subroutine uniform may stand for it.
    pub is_subroutine: bool,
    pub name_token: u32,
    /// The whole definition, or else the first prototype.
    pub tokens: Tokens,
}

#[derive(Clone, Debug)]
pub struct Struct {
    /// Empty for a struct that has none.
    pub name: Box<str>,
    pub members: Vec<Member>,
    /// From `struct`, or a block's name, to the closing brace. Empty for a built-in one.
    pub tokens: Tokens,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: Box<str>,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    /// From its name to the end of its dimensions.
    pub tokens: Tokens,
}

/// An interface block.
#[derive(Clone, Debug)]
pub struct Block {
    /// Has the block's name and its members.
    pub members: StructId,
    pub storage: Storage,
    pub qualifiers: Qualifiers,
    pub instance: Option<VariableId>,
}
