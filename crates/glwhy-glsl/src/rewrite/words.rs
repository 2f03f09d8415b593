//! The pieces of GLSL that differ by version, and that every copy needs.

use super::Edits;
use crate::language::Version;
use crate::tree::{Shape, Tree};

/// Takes a float apart with arithmetic alone, for a target of four bytes. It needs `bool glwhy_is_nan(float)`.
const BYTES: &str = "
vec4 glwhy_bytes(float v) {
    float size = abs(v), exponent = clamp(floor(log2(max(size, 2e-38))), -126.0, 126.0), rest = size * exp2(-exponent);
    if (rest >= 2.0) { rest *= 0.5; exponent += 1.0; }
    if (rest < 1.0) { rest *= 2.0; exponent -= 1.0; }
    exponent += 127.0;
    rest = floor((rest - 1.0) * 8388608.0 + 0.5);
    if (size < 2e-38) { exponent = 0.0; rest = 0.0; }
    if (size > 3.4e38) { exponent = 255.0; rest = 0.0; }
    if (glwhy_is_nan(v)) { exponent = 255.0; rest = 4194304.0; }
    float high = floor(rest / 65536.0), middle = floor((rest - high * 65536.0) / 256.0), top = floor(exponent / 2.0);
    return vec4(top + (v < 0.0 ? 128.0 : 0.0), (exponent - top * 2.0) * 128.0 + high, middle,
        rest - high * 65536.0 - middle * 256.0) / 255.0;
}
";

/// Fills in the names that start with `$` and are the same in all copies.
pub fn expand(text: &str, version: Version) -> String {
    let is_modern = version.at_least(130, 300);
    let words = [
        ("$BYTES", BYTES),
        ("$IS_NAN", if is_modern { "isnan(v)" } else { "v != v" }),
        ("$OUT", if is_modern { "out" } else { "varying" }),
        ("$IN", if is_modern { "in" } else { "varying" }),
        ("$COLOUR", if is_modern { "glwhy_colour" } else { "gl_FragColor" }),
    ];
    words.into_iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
}

/// A value must reach the host whole.
pub fn raise_precision(tree: &Tree, edits: &mut Edits) {
    for token in (0..tree.tokens.len() as u32).filter(|_| tree.version.es) {
        if matches!(tree.spelling(token), "lowp" | "mediump") {
            edits.replace(token, "highp");
        }
    }
}

/// One scalar of a value.
pub fn component(name: &str, shape: Shape, at: u8) -> String {
    match shape.components() {
        1 => name.to_owned(),
        _ if shape.is_matrix() => format!("{name}[{}][{}]", at / shape.rows, at % shape.rows),
        _ => format!("{name}[{at}]"),
    }
}
