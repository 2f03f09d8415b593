//! From the text of a shader that compiled to its [`Tree`].

use crate::Source;
use crate::tree::Tree;

/// The error says why the shader is not understood.
pub(crate) fn parse(_source: &Source) -> Result<Tree, String> {
    Err("there is no parser".into())
}
