//! How a shader multiplies vectors by its 4 x 4 matrix uniforms.

use glwhy_glsl::{Scan, Token};
use std::ops::Range;

/// An expression such as `projection * view * vec4(position, 1.0)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Product {
    /// The uniforms, as written from left to right. A local variable stands for what it was made from.
    pub matrices: Vec<String>,
    /// Whether the vector comes first, which applies the transpose of each matrix.
    pub is_row_vector: bool,
    /// Whether it is assigned to `gl_Position`.
    pub is_position: bool,
    pub span: Range<usize>,
}

/// The plain products of a shader. Any other use of a matrix is left out.
pub fn products(scan: &Scan) -> Vec<Product> {
    let tokens = &scan.tokens;
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let uniforms = scan.uniforms().filter(|it| it.ty.text == "mat4" && it.array.is_none());
    let mut matrices: Vec<(&str, Vec<String>)> = uniforms.map(|it| (it.name.text, vec![it.name.text.into()])).collect();
    let is_vector = |operand: &[Token]| match operand {
        [name] => {
            name.text == "gl_Vertex" || tokens.windows(2).any(|it| it[0].text == "vec4" && it[1].text == name.text)
        }
        [name, .., last] => name.text == "vec4" && last.text == ")",
        [] => false,
    };
    let mut found = Vec::new();
    for start in (1..tokens.len()).filter(|&at| matches!(text(at - 1), "=" | "(" | "," | "return")) {
        let Some((operands, end)) = chain(tokens, start) else { continue };
        let uniforms_of = |operands: &[&[Token]]| {
            let known = |it: &&[Token]| matrices.iter().find(|known| it.len() == 1 && known.0 == it[0].text);
            Some(operands.iter().map(|it| Some(known(it)?.1.clone())).collect::<Option<Vec<_>>>()?.concat())
        };
        let target = if text(start - 1) == "=" { text(start.wrapping_sub(2)) } else { "" };
        let last = operands.len() - 1;
        let (factors, is_row_vector) = match (uniforms_of(&operands[..last]), uniforms_of(&operands[1..])) {
            (Some(_), Some(_)) if text(start.wrapping_sub(3)) == "mat4" => {
                matrices.extend(uniforms_of(&operands).map(|factors| (target, factors)));
                continue;
            }
            (Some(factors), None) if is_vector(operands[last]) => (factors, false),
            (None, Some(factors)) if is_vector(operands[0]) => (factors, true),
            _ => continue,
        };
        let span = tokens[start].offset..tokens[end - 1].end();
        found.push(Product { matrices: factors, is_row_vector, is_position: target == "gl_Position", span });
    }
    found
}

/// The two or more operands of a whole expression that only multiplies, and the index of the token after it.
fn chain<'t, 'a>(tokens: &'t [Token<'a>], start: usize) -> Option<(Vec<&'t [Token<'a>]>, usize)> {
    const LONGEST: usize = 100;
    let (mut operands, mut from, mut depth) = (Vec::new(), start, 0);
    for (at, token) in tokens.iter().enumerate().skip(start).take(LONGEST) {
        match (token.text, depth) {
            ("*" | ";" | "," | ")", 0) => {
                operands.push(&tokens[from..at]);
                from = at + 1;
                if token.text != "*" {
                    return (operands.len() > 1).then_some((operands, at));
                }
            }
            ("(" | "[", _) => depth += 1,
            (")" | "]", _) => depth -= 1,
            (other, 0) if !token.is_word() && other != "." => return None,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use glwhy_glsl::{ShaderStage, Source};

    fn read(body: &str) -> Vec<(String, bool, bool)> {
        let text = format!("uniform mat4 p, v; in vec4 at; void main() {{ {body} }}");
        let found = products(&Source::from_text(ShaderStage::Vertex, &text).scan());
        found.into_iter().map(|it| (it.matrices.concat(), it.is_row_vector, it.is_position)).collect()
    }

    #[test]
    fn the_side_of_the_vector_is_found() {
        assert_eq!(read("gl_Position = p * v * vec4(at.xy * 2.0, 0, 1);"), [("pv".into(), false, true)]);
        assert_eq!(read("vec3 eye = (at * v).xyz;"), [("v".into(), true, false)]);
        assert_eq!(read("mat4 both = v * p; gl_Position = at * both;"), [("vp".into(), true, true)]);
    }

    #[test]
    fn other_uses_are_left_out() {
        assert_eq!(read("gl_Position = transpose(p) * at;"), []);
        assert_eq!(read("gl_Position = p * unknown();"), []);
    }
}
