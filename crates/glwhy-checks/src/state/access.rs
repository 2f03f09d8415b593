//! Whether a shader reads or writes its blocks and images.

use super::flow::group_length;
use glwhy_glsl::{Scan, Token};
use std::ops::BitOr;

/// What a shader's text does with a resource, in any branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub reads: bool,
    pub writes: bool,
    /// Atomic operations, which need no order among themselves.
    pub updates: bool,
}

impl Access {
    pub const READ: Self = Self { reads: true, writes: false, updates: false };
    pub const WRITE: Self = Self { reads: false, writes: true, updates: false };
    pub const UPDATE: Self = Self { reads: false, writes: false, updates: true };

    pub fn is_none(self) -> bool {
        self == Self::default()
    }

    pub fn changes(self) -> bool {
        self.writes || self.updates
    }

    /// Of a uniform or storage block, by its block name.
    pub fn of_block(scan: &Scan, name: &str) -> Self {
        let Some(block) = scan.block(name) else { return Self::default() };
        let roots: Vec<_> =
            block.instance.map_or_else(|| block.members.iter().map(|it| it.name).collect(), |it| vec![it]);
        roots
            .into_iter()
            .flat_map(|root| uses(scan, root))
            .map(|at| Self::at(&scan.tokens, at))
            .fold(Self::default(), Self::bitor)
    }

    /// Of an image or an atomic counter.
    pub fn of_opaque(scan: &Scan, name: &str) -> Self {
        let Some(declared) = scan.variable(name) else { return Self::default() };
        let by_callee = |at: usize| match callee(&scan.tokens, at) {
            "imageSize" | "imageSamples" => Self::default(),
            "imageLoad" | "atomicCounter" => Self::READ,
            "imageStore" => Self::WRITE,
            other if other.starts_with("imageAtomic") || other.starts_with("atomicCounter") => Self::UPDATE,
            _ if declared.qualifiers.has("writeonly") => Self::WRITE,
            _ => Self::READ,
        };
        uses(scan, declared.name).map(by_callee).fold(Self::default(), Self::bitor)
    }

    /// Of the expression, such as `name[i].x`, that starts at a token.
    fn at(tokens: &[Token], start: usize) -> Self {
        let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
        let mut next = start + 1;
        loop {
            match text(next) {
                "." if text(next + 1) == "length" && text(next + 2) == "(" => return Self::default(),
                "." => next += 2,
                "[" => next += group_length(&tokens[next..]),
                "=" => return Self::WRITE,
                "," if callee(tokens, start).starts_with("atomic") => return Self::UPDATE,
                "==" | "!=" | "<=" | ">=" => return Self::READ,
                operator => {
                    let steps = [operator, text(start.wrapping_sub(1))].iter().any(|it| matches!(*it, "++" | "--"));
                    return Self { writes: steps || operator.ends_with('='), ..Self::READ };
                }
            }
        }
    }
}

impl BitOr for Access {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            reads: self.reads | other.reads,
            writes: self.writes | other.writes,
            updates: self.updates | other.updates,
        }
    }
}

/// The indices of the tokens, inside functions, that name a global. A local of the same name ends the search.
pub(super) fn uses<'s>(scan: &'s Scan, declared: Token<'s>) -> impl Iterator<Item = usize> {
    let is_in_function = |token: &Token| {
        scan.functions.iter().any(|it| it.body.as_ref().is_some_and(|body| body.contains(&token.offset)))
    };
    let named = (1..scan.tokens.len()).filter(move |&at| {
        scan.tokens[at].text == declared.text && scan.tokens[at - 1].text != "." && is_in_function(&scan.tokens[at])
    });
    named.take_while(|&at| !scan.tokens[at - 1].is_word() || matches!(scan.tokens[at - 1].text, "return" | "else"))
}

/// The function that has the token at `index` at the start of its first argument.
fn callee<'a>(tokens: &[Token<'a>], index: usize) -> &'a str {
    match tokens[..index] {
        [.., name, open] if open.text == "(" => name.text,
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glwhy_glsl::{ShaderStage, Source};

    #[test]
    fn each_kind_of_use_is_told_apart() {
        let cases = [
            ("a[i].x = 1.0;", Access::WRITE),
            ("x = a[i] + 1.0;", Access::READ),
            ("a[i] *= 2.0;", Access::READ | Access::WRITE),
            ("atomicAdd(n, 1u);", Access::UPDATE),
            ("x = a.length() + other.n;", Access::default()),
            ("uint n = 3u; n = 4u;", Access::default()),
        ];
        for (body, access) in cases {
            let text = format!("buffer B {{ uint n; vec4 a[]; }}; void main() {{ {body} }}");
            assert_eq!(Access::of_block(&Source::from_text(ShaderStage::Compute, &text).scan(), "B"), access, "{body}");
        }
    }
}
