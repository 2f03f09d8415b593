//! A place at which the copy records, and how its record lies in the slots.

use super::path::Path;
use super::sources::Sources;
use crate::language::Version;
use crate::rewrite::component;
use crate::tree::{FunctionId, Scalar, Shape, Tokens, VariableId};

/// A record starts with this plus its site's number. No value is likely to, so a trace can be read from its middle.
pub const FIRST_MARK: f32 = 1_000_000.25;

#[derive(Clone, Debug)]
pub enum Kind {
    Input(VariableId),
    /// `added` is what `i++` adds after it has given its value.
    Assignment {
        variable: VariableId,
        is_whole: bool,
        added: f64,
    },
    Parameter {
        variable: VariableId,
        function: FunctionId,
        position: usize,
    },
    Return(FunctionId),
    /// A call is about to work out its arguments. The path holds the names of the opaque ones, parted by commas.
    CallStart {
        function: FunctionId,
        arguments: Vec<(Sources, Option<VariableId>)>,
    },
    Call(FunctionId),
    /// Of a lookup or a store. With `has_slopes`, its derivatives in x and y follow it.
    Argument {
        has_slopes: bool,
    },
    /// `arguments` are sites.
    Lookup {
        function: &'static str,
        sampler: Option<VariableId>,
        arguments: Vec<usize>,
    },
    Store {
        image: Option<VariableId>,
        texel: usize,
    },
    Output,
    Discard,
}

#[derive(Clone, Debug)]
pub struct Site {
    pub kind: Kind,
    pub path: Path,
    pub shape: Option<Shape>,
    pub tokens: Tokens,
    pub sources: Sources,
}

/// Whether each component takes two floats, since one holds only 24 bits.
pub fn is_split(shape: Shape, version: Version) -> bool {
    matches!(shape.scalar, Scalar::Int | Scalar::Uint) && version.at_least(130, 300)
}

impl Site {
    pub fn new(kind: Kind, path: Path, shape: Option<Shape>, tokens: &Tokens) -> Self {
        Self { kind, path, shape, tokens: tokens.clone(), sources: Sources::default() }
    }

    pub fn from(self, sources: Sources) -> Self {
        Self { sources, ..self }
    }

    pub fn has_slopes(&self) -> bool {
        matches!(self.kind, Kind::Argument { has_slopes: true })
    }

    /// The mark, the indices, then the value.
    pub fn floats(&self, version: Version) -> usize {
        let each = |shape| if self.has_slopes() { 3 } else { 1 + usize::from(is_split(shape, version)) };
        1 + self.path.indices.len() + self.shape.map_or(0, |shape| usize::from(shape.components()) * each(shape))
    }

    /// The name and the definition of the function that records it, and gives the value back.
    pub fn recorder(&self, version: Version) -> (String, String) {
        let indices: Vec<_> = (0..self.path.indices.len()).map(|at| format!("i{at}")).collect();
        let mut parameters: Vec<_> =
            ["mark"].into_iter().chain(indices.iter().map(String::as_str)).map(str::to_owned).collect();
        let mut floats = parameters.clone();
        parameters.iter_mut().for_each(|it| it.insert_str(0, "float "));
        let ty = self.shape.map_or("float".to_owned(), Shape::name);
        if let Some(shape) = self.shape {
            parameters.push(format!("{ty} v"));
            let values = if self.has_slopes() { &["v", "dFdx(v)", "dFdy(v)"][..] } else { &["v"] };
            for part in
                values.iter().flat_map(|value| (0..shape.components()).map(move |at| component(value, shape, at)))
            {
                match shape.scalar {
                    _ if !is_split(shape, version) => floats.push(format!("float({part})")),
                    Scalar::Uint => floats.extend([format!("float({part} >> 16u)"), format!("float({part} & 65535u)")]),
                    _ => floats.extend([format!("float({part} >> 16)"), format!("float({part} & 65535)")]),
                }
            }
        }
        floats.resize(floats.len().next_multiple_of(4), "0.0".to_owned());
        let body: String = floats.chunks(4).map(|slot| format!("glwhy_put(vec4({}));", slot.join(", "))).collect();
        let form = if self.has_slopes() {
            "sloped"
        } else if self.shape.is_some() {
            "value"
        } else {
            "mark"
        };
        let (name, result) =
            (format!("glwhy_{form}_{ty}_{}", indices.len()), if self.shape.is_some() { "v" } else { "mark" });
        let definition = format!("{ty} {name}({}) {{ {body} return {result}; }}\n", parameters.join(", "));
        (name, definition)
    }
}
